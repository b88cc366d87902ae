//! Python's codecs, which are stricter than a browser's and have other names.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::identify::evidence;
use crate::read::charset::{Charset, Content, Piece, StreamDecoder};

/// Made by `tools/assets/make_python_codecs.py`.
static CODECS: LazyLock<Vec<Codec>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/clients/python-codecs.json"))
        .expect("the asset is valid")
});

#[derive(Debug, Deserialize)]
pub struct Codec {
    pub name: String,
    aliases: Vec<String>,
    /// A single-byte codec's 256 characters, with U+FFFD where it has none.
    table: Option<String>,
    /// Or the nearest of our encodings, and the sequences on which it departs from that.
    like: Option<String>,
    #[serde(default)]
    rejected: Vec<[u32; 2]>,
    #[serde(default)]
    changed: HashMap<u32, String>,
}

/// Text as `errors="replace"` gives it, and the offset at which `errors="strict"` raises.
pub struct Lenient {
    pub text: String,
    pub first_fault: Option<usize>,
}

impl Codec {
    /// As `codecs.lookup` finds it.
    pub fn lookup(label: &str) -> Option<&'static Self> {
        let words = label
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
            .filter(|word| !word.is_empty());
        let key = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        CODECS.iter().find(|codec| codec.aliases.contains(&key))
    }

    pub fn named(name: &str) -> &'static Self {
        Self::lookup(name).expect("a codec that the code names exists")
    }

    /// The codecs that go by the name of `charset`, the usual one first.
    pub fn for_charset(charset: Charset) -> impl Iterator<Item = &'static Self> {
        let name = match charset.name() {
            "GBK" => "gb18030",
            "CESU-8" => "UTF-8",
            "ISO-8859-8-I" => "ISO-8859-8",
            name => name,
        };
        let is_kin = move |codec: &&Self| match &codec.like {
            Some(like) => like == name,
            None => {
                codec.table.is_some()
                    && codec
                        .aliases
                        .iter()
                        .any(|alias| Charset::for_name(alias).is_ok_and(|own| own.name() == name))
            }
        };
        CODECS.iter().filter(is_kin)
    }

    /// The codec that comes nearest to reading `body` as we read it in `charset`.
    pub fn nearest(body: &[u8], charset: Charset) -> &'static Self {
        let text = charset.decode(body).text;
        let intended = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
        let faults = |codec: &&Self| {
            codec.decode(body).map_or(usize::MAX, |decoded| differences(&decoded.text, intended))
        };
        // These two take either byte order from the mark.
        let by_mark = evidence::signature(body)
            .filter(|(marked, _)| *marked == charset)
            .and_then(|_| Self::lookup(&format!("utf-{}", 8 * charset.code_unit())));
        Self::for_charset(charset)
            .chain(by_mark)
            .min_by_key(faults)
            .unwrap_or(Self::named("latin-1"))
    }

    /// `None` for a codec that we have no decoder for.
    pub fn decode(&self, bytes: &[u8]) -> Option<Lenient> {
        if let Some(table) = &self.table {
            let table: Vec<char> = table.chars().collect();
            let text = bytes.iter().map(|&byte| table[usize::from(byte)]).collect();
            return Some(Lenient {
                text,
                first_fault: bytes.iter().position(|&byte| table[usize::from(byte)] == '\u{FFFD}'),
            });
        }
        let like = Charset::for_name(self.like.as_ref()?).ok()?;
        if !like.is_unicode() && !like.has_escapes() {
            return Some(self.decode_double_byte(like, bytes));
        }
        let takes_bom = ["utf-8-sig", "utf-16", "utf-32"].contains(&self.name.as_str());
        let marked = evidence::signature(bytes)
            .filter(|(marked, _)| takes_bom && marked.code_unit() == like.code_unit());
        let (charset, skipped) = marked.map_or((like, 0), |(marked, len)| (marked, len as usize));
        let (mut text, mut first_fault) = (String::new(), None);
        StreamDecoder::starting_at(charset, skipped as u64).feed(
            &bytes[skipped..],
            Piece::Last,
            &mut text,
            |span, _| {
                first_fault.get_or_insert(span.start as usize);
            },
        );
        Some(Lenient { text, first_fault })
    }

    fn decode_double_byte(&self, like: Charset, bytes: &[u8]) -> Lenient {
        let (mut decoded, mut at) = (Lenient { text: String::new(), first_fault: None }, 0);
        while at < bytes.len() {
            let (len, content) = like.first_unit(&bytes[at..]);
            let number =
                bytes[at..at + len].iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
            let is_rejected = number >= 0x80
                && self.rejected.iter().any(|&[first, last]| (first..=last).contains(&number));
            if content == Content::Malformed || is_rejected {
                // Python gives up on the first byte only, and tries again from the next.
                decoded.first_fault.get_or_insert(at);
                decoded.text.push('\u{FFFD}');
                at += 1;
                continue;
            }
            match self.changed.get(&number) {
                Some(own) => decoded.text += own,
                None => decoded.text.extend(content.chars()),
            }
            at += len;
        }
        decoded
    }
}

/// Roughly how many characters differ, without lining the texts up again after a gap.
pub fn differences(got: &str, meant: &str) -> usize {
    let (got_len, meant_len) = (got.chars().count(), meant.chars().count());
    match got_len.abs_diff(meant_len) {
        0 => got.chars().zip(meant.chars()).filter(|(one, other)| one != other).count(),
        excess => excess.max(got.matches('\u{FFFD}').count()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(label: &str, bytes: &[u8]) -> (String, Option<usize>) {
        let decoded = Codec::lookup(label).unwrap().decode(bytes).unwrap();
        (decoded.text, decoded.first_fault)
    }

    #[test]
    fn python_is_stricter_than_the_web() {
        assert_eq!(decode("Windows-1252", b"\x80\x9d"), ("€\u{FFFD}".into(), Some(1)));
        assert_eq!(decode("ISO-8859-1", b"\x80"), ("\u{80}".into(), None));
        assert_eq!(decode("shift_jis", b"\x81\x60\x87\x41"), ("〜\u{FFFD}A".into(), Some(2)));
        assert_eq!(decode("cp932", b"\x81\x60\x87\x41"), ("～②".into(), None));
        assert_eq!(decode("utf-16", b"\xfe\xff\0a"), ("a".into(), None));
        assert!(Codec::lookup("windows-874").is_none() && Codec::lookup("x-sjis").is_none());
    }

    #[test]
    fn every_real_encoding_has_a_codec() {
        for charset in Charset::all().filter(|&charset| charset < Charset::USER_DEFINED) {
            assert!(Codec::for_charset(charset).next().is_some(), "{charset}");
        }
    }
}

//! What a header's value holds: encoded words and parameters. No label is trusted here.

use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode;
use regex::bytes::Regex;

use super::transfer::{from_base64, from_quoted_printable};
use crate::read::container::member::HeaderWord;
use crate::read::input::header_text;

/// Its label, its manner and its text.
pub const ENCODED_WORD: &str = r"=\?([-[:word:].:]+)(?:\*[-[:word:]]+)?\?([bBqQ])\?([^?]*)\?=";

pub fn unfolded(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect()
}

/// A character that is split between two words is whole again.
pub fn words(value: &[u8]) -> Vec<HeaderWord> {
    static ENCODED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("(?-u){ENCODED_WORD}")).expect("the pattern is valid")
    });
    let value = unfolded(value);
    let (mut words, mut passed) = (Vec::<HeaderWord>::new(), 0);
    for found in ENCODED.captures_iter(&value) {
        let spaced = || found[3].iter().map(|&byte| if byte == b'_' { b' ' } else { byte });
        let decoded = match found[2] {
            [b'b' | b'B'] => from_base64(&found[3]),
            _ => Some(from_quoted_printable(&spaced().collect::<Vec<_>>())),
        };
        let (Some(bytes), whole) = (decoded, found.get_match()) else { continue };
        let (between, label) =
            (&value[passed..whole.start()], Some(header_text(&found[1]).to_lowercase()));
        if !between.trim_ascii().is_empty() {
            words.push(HeaderWord { label: None, bytes: between.into() });
        }
        // Each word of ISO-2022-JP ends in an escape, and two in a row are a fault.
        match words.last_mut().filter(|last| last.label == label && !bytes.starts_with(b"\x1b")) {
            Some(last) => last.bytes.extend(bytes),
            None => words.push(HeaderWord { label, bytes }),
        }
        passed = whole.end();
    }
    words.push(HeaderWord { label: None, bytes: value[passed..].trim_ascii_end().into() });
    words
}

/// A parameter, which may be written in several pieces (RFC 2231).
pub struct Parameter {
    /// Each piece in the header's value, from its semicolon on.
    pieces: Vec<Range<usize>>,
    pub bytes: Vec<u8>,
    label: Option<String>,
}

impl Parameter {
    pub fn find(value: &[u8], name: &str) -> Option<Self> {
        static PIECE: LazyLock<Regex> = LazyLock::new(|| {
            let key = r"([^\s=;*]+)(?:\*(\d+))?(\*)?";
            let pattern = format!(r#"(?s-u);\s*{key}\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))"#);
            Regex::new(&pattern).expect("the pattern is valid")
        });
        let mut pieces: Vec<_> = PIECE.captures_iter(value).collect();
        pieces.retain(|piece| piece[1].eq_ignore_ascii_case(name.as_bytes()));
        let ranges = pieces.iter().map(|piece| piece.get_match().range()).collect();
        let mut found = Self { pieces: ranges, bytes: Vec::new(), label: None };
        let number = |piece: &regex::bytes::Captures| {
            header_text(piece.get(2)?.as_bytes()).parse::<usize>().ok()
        };
        // A plain value beside an extended one is only for old readers.
        pieces
            .sort_by_key(|piece| (number(piece).is_none(), number(piece), piece.get(3).is_none()));
        let numbered = pieces.iter().filter_map(number).count();
        for (index, piece) in pieces.iter().take(numbered.max(1)).enumerate() {
            let text = match piece.get(4) {
                Some(quoted) => unescaped(&unfolded(quoted.as_bytes())),
                None => unfolded(piece[5].trim_ascii()),
            };
            let fields: Vec<_> = text.splitn(3, |&byte| byte == b'\'').collect();
            match (piece.get(3), &fields[..]) {
                (None, _) => found.bytes.extend(&text),
                (Some(_), [label, _language, text]) if index == 0 => {
                    found.label = Some(header_text(label).to_lowercase());
                    found.bytes.extend(percent_decode(text));
                }
                (Some(_), _) => found.bytes.extend(percent_decode(&text)),
            }
        }
        (!pieces.is_empty()).then_some(found)
    }

    /// The `value` that it was found in, without it.
    pub fn cut_from(&self, value: &[u8]) -> Vec<u8> {
        let mut rest = value.to_vec();
        self.pieces.iter().rev().for_each(|piece| drop(rest.drain(piece.clone())));
        let rest = rest.trim_ascii_end();
        rest.strip_suffix(b";").unwrap_or(rest).into()
    }

    /// Many programs put encoded words here, though the standard does not.
    pub fn words(&self) -> Vec<HeaderWord> {
        match &self.label {
            Some(_) => vec![HeaderWord { label: self.label.clone(), bytes: self.bytes.clone() }],
            None => words(&self.bytes),
        }
    }
}

/// A backslash before anything else is part of a Windows path, or of a character of Shift_JIS.
pub fn unescaped(quoted: &[u8]) -> Vec<u8> {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\\(["\\()])"#).expect("the pattern is valid"));
    ESCAPE.replace_all(quoted, &b"$1"[..]).into_owned()
}

//! Mending one header. Only its words for people change, and never an address.

use std::sync::LazyLock;

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;

use crate::identify::names;
use crate::issues::members::diagnose_name;
use crate::read::charset::Charset;
use crate::read::container::mail::{self, HeaderWord, MailField, Parameter};
use crate::repair::Chain;
use crate::write::changes::ChangeReason;
use crate::write::remark::HeaderDoubt;

const ADDRESSES: &str = "from to cc bcc sender reply-to list-id mail-followup-to mail-reply-to \
    disposition-notification-to return-receipt-to errors-to x-original-from";
/// Programs match these by their bytes. One that ends in `-` stands for all that start so.
const FOR_PROGRAMS: &str = "received date message-id references in-reply-to return-path content- \
    delivered-to list- dkim- arc- authentication-results snapshot-content-location";
/// In bytes of text, so that an encoded word fits on a line with a header's name.
const WORD_BYTES: usize = 36;
/// Python puts a space between two encoded words of a name, and other readers none, so a name is one word.
const NAME_BYTES: usize = 600;

pub struct Mending {
    /// As people read it.
    pub before: String,
    pub after: String,
    pub reasons: Vec<ChangeReason>,
    /// The new value, with `\n` where it is folded.
    pub(super) written: String,
}

/// What the rest of a message says about its headers.
#[derive(Default)]
pub struct HeaderContext {
    /// The legacy charset of its bodies.
    pub label: Option<String>,
    /// The repairs that its bodies have needed.
    pub chains: Vec<Chain>,
    pub skips_repair: bool,
}

impl HeaderContext {
    pub fn examine(&self, field: &MailField) -> (Option<Mending>, Option<HeaderDoubt>) {
        let name = field.name.to_ascii_lowercase();
        let is_in = |list: &str| {
            let name = name.strip_prefix("resent-").unwrap_or(&name);
            list.split(' ').any(|own| own == name || own.ends_with('-') && name.starts_with(own))
        };
        let write: fn(&mut Mender, &str) -> String = match &*name {
            "content-type" if field.value.to_ascii_lowercase().starts_with(b"multipart/") => {
                return (None, None);
            }
            "content-type" => |mender, value| mender.parameter(value, "name"),
            "content-disposition" => |mender, value| mender.parameter(value, "filename"),
            _ if is_in(ADDRESSES) => |mender, value| mender.addresses(value),
            _ if is_in(FOR_PROGRAMS) && name != "content-description" => return (None, None),
            _ => |mender, value| mender.prose(value),
        };
        if !field.value.iter().any(|byte| matches!(byte, 0x1B | b'?' | b'%' | 0x80..)) {
            return (None, None);
        }
        let mending =
            Mending { before: "".into(), after: "".into(), reasons: vec![], written: "".into() };
        let mut mender = Mender { context: self, mending, doubt: None, is_raw_legacy: false };
        // First, since the second byte of a character can look like a quote or a comma.
        let value = mender.raw_text(mail::unfolded(field.value));
        mender.mending.written = write(&mut mender, &value);
        let is_mended = !mender.mending.reasons.is_empty();
        match mender.doubt {
            Some(HeaderDoubt::Unreadable) => (None, mender.doubt),
            doubt => (is_mended.then_some(mender.mending), doubt),
        }
    }
}

struct Mender<'a> {
    context: &'a HeaderContext,
    mending: Mending,
    doubt: Option<HeaderDoubt>,
    is_raw_legacy: bool,
}

impl Mender<'_> {
    fn note(&mut self, reason: ChangeReason) {
        if !self.mending.reasons.contains(&reason) {
            self.mending.reasons.push(reason);
        }
    }

    fn suspect(&mut self, doubt: HeaderDoubt) {
        if !matches!(self.doubt, Some(HeaderDoubt::Unreadable)) {
            self.doubt = Some(doubt);
        }
    }

    /// The text, and what it was in, unless that is ASCII.
    fn read(&mut self, word: &HeaderWord) -> (String, Option<Charset>) {
        let document = names::identify(word);
        let charset = document.as_ref().map(|document| document.reading(None));
        let guess = document.as_ref().and_then(|document| document.deciding_guess());
        if let Some(guess) = guess.filter(|guess| !guess.differences.is_empty()) {
            self.suspect(HeaderDoubt::CloseCall(Box::new(guess.clone())));
        }
        let text = charset.unwrap_or(Charset::UTF_8).decode(&word.bytes).text;
        if text.contains(char::REPLACEMENT_CHARACTER) {
            self.suspect(HeaderDoubt::Unreadable);
        }
        (text, charset)
    }

    /// Raw UTF-8 is allowed (RFC 6532).
    fn raw_text(&mut self, bytes: Vec<u8>) -> String {
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\x1b')) {
            return text.into();
        }
        let (text, charset) = self.read(&HeaderWord { label: self.context.label.clone(), bytes });
        if let Some(charset) = charset.filter(|&charset| charset != Charset::UTF_8) {
            self.is_raw_legacy = true;
            self.note(ChangeReason::Unlabelled(charset));
        }
        text
    }

    /// The right text of `words`, unless readers get that from them as they are.
    fn mended(&mut self, words: &[HeaderWord]) -> Option<String> {
        let (mut text, mut is_sound) = (String::new(), true);
        for word in words {
            let (own, charset) = self.read(word);
            let labelled = word.label.as_deref().and_then(Charset::for_mail_label);
            let as_labelled = labelled.map(|labelled| labelled.decode(&word.bytes).text);
            let reason = match (&word.label, charset) {
                (_, None) => None,
                (_, Some(Charset::UTF_8)) if word.label.is_none() || labelled == charset => None,
                (Some(_), Some(charset)) if as_labelled.as_ref() == Some(&own) => {
                    Some(ChangeReason::Converted(charset))
                }
                (Some(label), Some(charset)) if !label.is_empty() => {
                    Some(ChangeReason::Mislabelled { label: label.clone(), charset })
                }
                (_, Some(charset)) => Some(ChangeReason::Unlabelled(charset)),
            };
            is_sound &= reason.is_none() && (own.is_ascii() || !self.is_raw_legacy);
            self.mending.before +=
                as_labelled.as_ref().filter(|_| reason.is_some()).unwrap_or(&own);
            reason.into_iter().for_each(|reason| self.note(reason));
            text += &own;
        }
        if let Some(diagnosis) = diagnose_name(&text).filter(|_| !self.context.skips_repair) {
            let likely = || diagnosis.repairs().filter(|repair| repair.is_likely);
            let as_in_body = || likely().find(|repair| self.context.chains.contains(&repair.chain));
            match diagnosis.sure.as_ref().or_else(as_in_body).filter(|sure| sure.gaps(&text) == 0) {
                Some(repair) => {
                    self.note(ChangeReason::Repair(repair.chain.clone()));
                    (text, is_sound) = (repair.result(&text), false);
                }
                None if likely().next().is_some() => self.suspect(HeaderDoubt::MayBeGarbled),
                None => {}
            }
        }
        self.mending.after += &text;
        (!is_sound).then_some(text)
    }

    fn keep(&mut self, syntax: &str, written: &mut String) {
        for text in [&mut self.mending.before, &mut self.mending.after, written] {
            *text += syntax;
        }
    }

    fn prose(&mut self, value: &str) -> String {
        let mended = self.mended(&mail::words(value.as_bytes()));
        mended.map_or(value.into(), |text| encoded_words(&text, WORD_BYTES))
    }

    fn addresses(&mut self, value: &str) -> String {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let (quoted, comment) = (r#""(?:\\.|[^"\\])*""#, r"\((?:\\.|[^()\\]|\([^()]*\))*\)");
            let phrase = format!(r#"(?:{}|{quoted}|[^,;:<("])+"#, mail::ENCODED_WORD);
            Regex::new(&format!("(?s)<[^>]*>|{comment}|(?<phrase>{phrase})|."))
                .expect("the pattern is valid")
        });
        let mut written = String::new();
        for found in TOKEN.captures_iter(value) {
            let (whole, next) = (&found[0], &value[found.get_match().end()..]);
            let is_address = whole.contains('@') && !next.starts_with(['<', ':']);
            let is_name = found.name("phrase").is_some() && !is_address;
            let comment = whole.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let Some(inner) = comment.or(is_name.then(|| whole.trim_ascii())) else {
                self.keep(whole, &mut written);
                // So that a long list stays within the length of a line.
                let is_folded = whole == "," && !next.is_empty();
                written += if !is_folded {
                    ""
                } else if next.starts_with(' ') {
                    "\n"
                } else {
                    "\n "
                };
                continue;
            };
            let (opening, closing) = whole.split_once(inner).unwrap_or_default();
            self.keep(opening, &mut written);
            let plain = if is_name { unquoted(inner) } else { mail::unescaped(inner.as_bytes()) };
            match self.mended(&mail::words(&plain)) {
                Some(text) if is_name && closing.is_empty() => {
                    written += &(encoded_words(&text, NAME_BYTES) + " ")
                }
                Some(text) => written += &encoded_words(&text, NAME_BYTES),
                None => written += inner,
            }
            self.keep(closing, &mut written);
        }
        written
    }

    fn parameter(&mut self, value: &str, name: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        const PIECE_BYTES: usize = 18;
        let Some(parameter) = Parameter::find(value.as_bytes(), name) else { return value.into() };
        let Some(text) = self.mended(&parameter.words()) else { return value.into() };
        let pieces = pieces(&text, PIECE_BYTES);
        let written = pieces.iter().enumerate().map(|(index, piece)| {
            let number = if pieces.len() > 1 { format!("*{index}") } else { String::new() };
            let label = if index == 0 { "utf-8''" } else { "" };
            format!(";\n {name}{number}*={label}{}", utf8_percent_encode(piece, ESCAPED))
        });
        String::from_utf8_lossy(&parameter.cut_from(value.as_bytes())).into_owned()
            + &written.collect::<String>()
    }
}

fn unquoted(phrase: &str) -> Vec<u8> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)"((?:\\.|[^"\\])*)""#).expect("the pattern is valid"));
    mail::unescaped(QUOTED.replace_all(phrase, "$1").as_bytes())
}

/// Of whole characters.
fn pieces(mut text: &str, most_bytes: usize) -> Vec<&str> {
    let next = || {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(most_bytes));
        Some(piece).filter(|piece| !piece.is_empty())
    };
    std::iter::from_fn(next).collect()
}

fn encoded_words(text: &str, most_bytes: usize) -> String {
    let word =
        |piece| format!("=?utf-8?b?{}?=", base64::engine::general_purpose::STANDARD.encode(piece));
    pieces(text, most_bytes).into_iter().map(word).collect::<Vec<_>>().join("\n ")
}

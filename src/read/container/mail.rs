//! Messages and mailboxes: each leaf part is a member.

use std::io::BufRead;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use mailparse::{MailHeaderMap, ParsedMail};
use regex::bytes::Regex;

use super::{Content, DEEPEST, Entry, Fault, LARGEST_HELD, Name, Visitor};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::error::{Cause, Damage};
use crate::read::input::{Input, header_text};
use crate::read::source::Source;

/// A run of a header's text, with the charset that it says it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub label: Option<String>,
    pub bytes: Vec<u8>,
}

pub(super) fn starts(head: &[u8]) -> bool {
    let after_envelope = head
        .strip_prefix(b"From ")
        .and_then(|rest| Some(&rest[memchr::memchr(b'\n', rest)? + 1..]));
    let mut lines = after_envelope
        .unwrap_or(head)
        .split(|&byte| byte == b'\n')
        .take_while(|line| !line.trim_ascii().is_empty());
    let mut known = 0;
    let are_headers = lines.all(|line| {
        let name = line.split(|&byte| byte == b':').next().unwrap_or_default();
        known += usize::from(
            ["from", "received", "message-id", "mime-version", "return-path"]
                .iter()
                .any(|own| name.eq_ignore_ascii_case(own.as_bytes())),
        );
        line[0].is_ascii_whitespace() || name.iter().all(u8::is_ascii_graphic)
    });
    // A note can have "From:" and "Received:" too, but no address and no body below them.
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?si-u)(?:@|mime-version:).*\n\r?\n").expect("the pattern is valid")
    });
    are_headers
        && known + usize::from(after_envelope.is_some()) >= 2
        && (head.len() >= super::HEAD as usize || SIGNS.is_match(head))
}

/// Not every program quotes a paragraph that starts with "From ".
fn is_envelope(source: &Source, line: u64) -> bool {
    static DATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\AFrom .* \d?\d:\d\d.*\n[!-9;-~]+:").expect("the pattern is valid")
    });
    let head = source.peek(Span::at(line, super::HEAD));
    line == 0 || DATED.is_match(&head) || starts(&head)
}

/// Whether it has parts, and not the line that follows the last.
fn is_unclosed(mail: &ParsedMail) -> bool {
    mail.ctype.params.get("boundary").is_some_and(|boundary| {
        memchr::memmem::rfind(mail.raw_bytes, format!("--{boundary}--").as_bytes()).is_none()
    })
}

pub(super) fn list(source: &Source, progress: &Progress, visit: &mut Visitor) -> Result<(), Cause> {
    let mut message = |span: Span, is_in_mailbox| {
        super::report(progress, span.start, source)?;
        let bytes = (span.len() <= LARGEST_HELD)
            .then(|| source.read(span))
            .transpose()
            .map_err(|error| error.cause)?;
        let parsed = bytes
            .as_deref()
            .ok_or(Fault::TooLarge { limit: LARGEST_HELD })
            .and_then(|bytes| mailparse::parse_mail(bytes).map_err(|_| Fault::Damaged));
        match parsed {
            Ok(parsed) => {
                Message { source, start: span.start, bytes: parsed.raw_bytes, is_in_mailbox }
                    .visit_parts(&parsed, 0, visit)
            }
            Err(fault) => visit(Entry::new(
                Name::Known("message/rfc822".into()),
                0,
                Content::new(move |_| Err(fault.clone().into())),
            )),
        }
    };
    if source.peek(Span::at(0, 5)) != b"From " {
        return message(source.whole(), false);
    }
    let (mut cursor, mut start, mut follows_blank) = (source.cursor(0), None, true);
    loop {
        let (line, mut first) = (cursor.position, [0; 5]);
        let is_full = std::io::Read::read_exact(&mut cursor, &mut first).is_ok();
        cursor.position = line;
        let len = cursor.skip_until(b'\n')?;
        if len == 0 || is_full && follows_blank && first == *b"From " && is_envelope(source, line) {
            start
                .replace(cursor.position)
                .map_or(Ok(()), |start| message(Span::new(start, line), true))?;
        }
        if len == 0 {
            return Ok(());
        }
        follows_blank = len == 1 || len == 2 && first[0] == b'\r';
    }
}

/// One that is held in memory while its parts are listed.
struct Message<'a> {
    source: &'a Source,
    start: u64,
    bytes: &'a [u8],
    is_in_mailbox: bool,
}

impl Message<'_> {
    /// `depth` counts the messages that `mail` is forwarded in.
    fn visit_parts(
        &self,
        mail: &ParsedMail,
        depth: usize,
        visit: &mut Visitor,
    ) -> Result<(), Cause> {
        let subject =
            mail.headers.get_first_header("subject").map(|header| words(header.get_value_raw()));
        let cut = mail.parts().last().filter(|_| is_unclosed(mail));
        for part in mail.parts().filter(|part| part.subparts.is_empty()) {
            let damage = cut.filter(|cut| std::ptr::eq(*cut, part)).map(|_| Damage::CutShort);
            let body =
                mailparse::parse_headers(part.raw_bytes).map(|(_, len)| &part.raw_bytes[len..]);
            let is_plain = matches!(
                part.get_body_encoded(),
                mailparse::body::Body::SevenBit(_)
                    | mailparse::body::Body::EightBit(_)
                    | mailparse::body::Body::Binary(_)
            );
            if part.ctype.mimetype == "message/rfc822"
                && is_plain
                && depth < DEEPEST
                && let Ok(forwarded) = body.and_then(mailparse::parse_mail)
            {
                self.visit_parts(&forwarded, depth + 1, visit)?;
                continue;
            }
            let offset = part.raw_bytes.as_ptr().addr() - self.bytes.as_ptr().addr();
            let (span, source, is_in_mailbox) = (
                Span::at(self.start + offset as u64, part.raw_bytes.len() as u64),
                self.source.clone(),
                self.is_in_mailbox,
            );
            let content = Content::new(move |opening| {
                let bytes = source.read(span).map_err(|error| error.cause)?;
                let bytes = if is_in_mailbox { unquoted(&bytes) } else { bytes };
                let part = mailparse::parse_mail(&bytes).map_err(|_| Fault::Damaged)?;
                let body = part.get_body_raw().map_err(|_| Fault::Damaged)?;
                Ok(Input {
                    part_type: header(&part, "content-type"),
                    ..opening.keep(&source, &body[..], damage)?
                })
            });
            let name = file_name(part).map_or(Name::Known(part.ctype.mimetype.clone()), |name| {
                Name::Words(words(name.as_bytes()))
            });
            visit(Entry { subject: subject.clone(), ..Entry::new(name, span.len(), content) })?;
        }
        Ok(())
    }
}

/// A mailbox puts `>` before a line that would start a message.
fn unquoted(bytes: &[u8]) -> Vec<u8> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^>(>*From )").expect("the pattern is valid"));
    QUOTED.replace_all(bytes, &b"$1"[..]).into_owned()
}

fn header(part: &ParsedMail, name: &str) -> Option<String> {
    Some(
        header_text(part.headers.get_first_header(name)?.get_value_raw()).replace(['\r', '\n'], ""),
    )
}

fn file_name(part: &ParsedMail) -> Option<String> {
    let named =
        |field, key| mailparse::parse_content_disposition(&header(part, field)?).params.remove(key);
    named("content-disposition", "filename")
        .or_else(|| named("content-type", "name"))
        .filter(|name| !name.is_empty())
}

/// The library would trust each label, and would lose a character that is split between two words.
fn words(value: &[u8]) -> Vec<Word> {
    static ENCODED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)=\?([-\w.:]+)(?:\*[-\w]+)?\?([bBqQ])\?([^?]*)\?=")
            .expect("the pattern is valid")
    });
    let lenient = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let value: Vec<u8> = value.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
    let (mut words, mut passed) = (Vec::<Word>::new(), 0);
    for found in ENCODED.captures_iter(&value) {
        let decoded = match found[2] {
            [b'b' | b'B'] => {
                GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(&found[3]).ok()
            }
            _ => quoted_printable::decode(
                header_text(&found[3]).replace(['_', ' '], "=20"),
                quoted_printable::ParseMode::Robust,
            )
            .ok(),
        };
        let (Some(bytes), whole) = (decoded, found.get_match()) else { continue };
        let (between, label) =
            (&value[passed..whole.start()], Some(header_text(&found[1]).to_lowercase()));
        if !between.trim_ascii().is_empty() {
            words.push(Word { label: None, bytes: between.into() });
        }
        // Each word of ISO-2022-JP ends in an escape, and two in a row are a fault.
        match words.last_mut().filter(|last| last.label == label && !bytes.starts_with(b"\x1b")) {
            Some(last) => last.bytes.extend(bytes),
            None => words.push(Word { label, bytes }),
        }
        passed = whole.end();
    }
    words.push(Word { label: None, bytes: value[passed..].trim_ascii_end().into() });
    words
}

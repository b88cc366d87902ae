//! The parts of a message, each with its place in the bytes.
//!
//! `mailparse` gives no places, takes a boundary for any other that starts like it, and reads a
//! body as headers if no blank line comes first.

use std::ops::Range;

use super::header::{Parameter, unfolded};
use super::transfer::Transfer;
use crate::read::container::{DEEPEST, HeaderWord, StoredName};
use crate::read::input::header_text;

/// How many parts can be inside each other.
const MOST_LEVELS: usize = 50;

pub struct MailField<'a> {
    pub name: &'a str,
    pub value: &'a [u8],
    /// Of the value, which has no white space at either end.
    pub range: Range<usize>,
    /// Of all its lines, with their ends.
    pub lines: Range<usize>,
}

pub struct MailPart<'a> {
    pub fields: Vec<MailField<'a>>,
    /// Up to any blank line.
    pub head: Range<usize>,
    pub body: Range<usize>,
    /// In lower case, and without parameters.
    pub media_type: String,
    /// The place among the parts of the message that it belongs to, which may be a forwarded one.
    pub message: usize,
    /// Whether it has no parts of its own.
    pub is_leaf: bool,
    /// Whether a signature covers its bytes.
    pub is_signed: bool,
    /// Whether the message breaks off in it.
    pub is_cut: bool,
}

impl<'a> MailPart<'a> {
    pub fn field(&self, name: &str) -> Option<&MailField<'a>> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }

    fn parameter(&self, field: &str, name: &str) -> Option<Parameter> {
        Parameter::find(self.field(field)?.value, name).filter(|found| !found.bytes.is_empty())
    }

    /// The charset that it says it is in.
    pub fn label(&self) -> Option<String> {
        Some(header_text(&self.parameter("content-type", "charset")?.bytes))
    }

    pub fn file_name(&self) -> Option<Vec<HeaderWord>> {
        let name = self.parameter("content-disposition", "filename");
        Some(name.or_else(|| self.parameter("content-type", "name"))?.words())
    }

    pub fn name(&self) -> StoredName {
        self.file_name()
            .map_or_else(|| StoredName::Known(self.media_type.clone()), StoredName::Words)
    }

    pub fn content_type(&self) -> Option<String> {
        Some(header_text(&unfolded(self.field("content-type")?.value)))
    }

    pub fn transfer(&self) -> Transfer {
        Transfer::named(self.field("content-transfer-encoding").map_or(&[], |field| field.value))
    }
}

/// What a part has from those around it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    message: usize,
    level: usize,
    forwardings: usize,
    is_signed: bool,
    is_in_digest: bool,
}

/// In the order in which they start, so the message itself is the first.
pub fn parts(message: &[u8]) -> Vec<MailPart<'_>> {
    let mut parts = Vec::new();
    add(message, 0..message.len(), Surroundings::default(), &mut parts);
    parts
}

fn add<'a>(
    bytes: &'a [u8],
    range: Range<usize>,
    around: Surroundings,
    parts: &mut Vec<MailPart<'a>>,
) {
    let (fields, head, body) = split_head(bytes, range);
    let Surroundings { message, is_signed, .. } = around;
    let (media_type, is_leaf, is_cut) = (String::new(), true, false);
    let mut part = MailPart { fields, head, body, media_type, message, is_leaf, is_signed, is_cut };
    let stated = part.content_type().unwrap_or_default().to_lowercase();
    part.media_type = match stated.split([';', ' ', '\t', '(']).next() {
        Some(stated) if stated.contains('/') => stated.into(),
        _ if around.is_in_digest => "message/rfc822".into(),
        _ => "text/plain".into(),
    };
    let mut inner = Surroundings {
        level: around.level + 1,
        is_signed: is_signed
            || matches!(&*part.media_type, "multipart/signed" | "multipart/encrypted"),
        is_in_digest: part.media_type == "multipart/digest",
        ..around
    };
    let is_forwarded = matches!(&*part.media_type, "message/rfc822" | "message/global");
    let (children, is_cut) = match part.parameter("content-type", "boundary") {
        _ if inner.level > MOST_LEVELS => (Vec::new(), false),
        Some(boundary) if part.media_type.starts_with("multipart/") => {
            split_at_boundary(bytes, part.body.clone(), boundary.bytes.trim_ascii_end())
        }
        _ if is_forwarded && part.transfer().is_plain() && around.forwardings < DEEPEST => {
            (inner.message, inner.forwardings) = (parts.len() + 1, around.forwardings + 1);
            let envelope = lines(bytes, part.body.clone()).next();
            let envelope = envelope.filter(|(_, line)| line.starts_with(b"From "));
            let start = part.body.start + envelope.map_or(0, |(_, line)| line.len());
            (Vec::from_iter(Some(start..part.body.end)), false)
        }
        _ => (Vec::new(), false),
    };
    parts.push(MailPart { is_leaf: children.is_empty(), ..part });
    children.into_iter().for_each(|child| add(bytes, child, inner, parts));
    parts.last_mut().into_iter().for_each(|last| last.is_cut |= is_cut);
}

/// Each with its offset.
fn lines(bytes: &[u8], range: Range<usize>) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = range.start;
    bytes[range].split_inclusive(|&byte| byte == b'\n').map(move |line| {
        end += line.len();
        (end - line.len(), line)
    })
}

/// The name of the header that `line` starts, and where its value may start.
pub(super) fn field_name(line: &[u8]) -> Option<(&str, usize)> {
    let colon = memchr::memchr(b':', line)?;
    let name = line[..colon].trim_ascii_end();
    let is_name = !name.is_empty() && name.iter().all(u8::is_ascii_graphic);
    Some((str::from_utf8(name).ok().filter(|_| is_name)?, colon + 1))
}

fn is_blank(line: &[u8]) -> bool {
    matches!(line, b"\n" | b"\r\n")
}

/// The headers, the bytes that they take, and those of the body.
fn split_head(
    bytes: &[u8],
    range: Range<usize>,
) -> (Vec<MailField<'_>>, Range<usize>, Range<usize>) {
    let (mut fields, mut ends) = (Vec::<MailField>::new(), [range.end; 2]);
    // A line that is no header starts the body, unless one of these is still to come.
    let is_usual = |line: &[u8]| {
        let usual = ["content-type", "content-transfer-encoding", "mime-version", "message-id"];
        field_name(line).is_some_and(|(name, _)| usual.contains(&&*name.to_ascii_lowercase()))
    };
    let last_usual = lines(bytes, range.clone())
        .take_while(|(_, line)| !is_blank(line) && !line.starts_with(b"--"))
        .filter(|(_, line)| is_usual(line))
        .last();
    for (start, line) in lines(bytes, range.clone()) {
        let end = start + line.len();
        match (fields.last_mut(), field_name(line)) {
            (Some(field), _) if b" \t".contains(&line[0]) && field.lines.end == start => {
                (field.range.end, field.lines.end) = (end, end)
            }
            (_, Some((name, len))) => fields.push(MailField {
                name,
                value: &[],
                range: start + len..end,
                lines: start..end,
            }),
            _ if last_usual.is_some_and(|(usual, _)| start < usual) => {}
            _ => {
                ends = [start, if is_blank(line) { end } else { start }];
                break;
            }
        }
    }
    for field in &mut fields {
        let padded = bytes[field.range.clone()].trim_ascii_end();
        field.value = padded.trim_ascii_start();
        let end = field.range.start + padded.len();
        field.range = end - field.value.len()..end;
    }
    (fields, range.start..ends[0], ends[1]..range.end)
}

/// The parts of a body, and whether the line that follows the last is missing.
fn split_at_boundary(
    bytes: &[u8],
    body: Range<usize>,
    boundary: &[u8],
) -> (Vec<Range<usize>>, bool) {
    let (mut parts, mut open) = (Vec::new(), None);
    for (start, line) in lines(bytes, body.clone()) {
        let rest = line.strip_prefix(b"--").and_then(|line| line.strip_prefix(boundary));
        let Some(rest @ (b"" | b"--")) = rest.map(<[u8]>::trim_ascii_end) else { continue };
        parts.extend(open.replace(start + line.len()).map(|open| {
            // The line end before a boundary belongs to it.
            let part = &bytes[open..start];
            let part = part.strip_suffix(b"\r\n").or(part.strip_suffix(b"\n")).unwrap_or(part);
            open..open + part.len()
        }));
        if rest == b"--" {
            return (parts, false);
        }
    }
    parts.extend(open.map(|open| open..body.end).filter(|last| !last.is_empty()));
    (parts, true)
}

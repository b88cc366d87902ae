//! The encoding in `<?xml version="1.0" encoding="…"?>`.

use std::ops::Range;

use super::{Evidence, EvidenceKind, Remark, bom};
use crate::base::span::Span;
use crate::read::charset::Charset;

/// A declaration in UTF-16 gives itself away by its first bytes, whatever its label says.
pub(super) fn find_wide(head: &[u8]) -> Option<Evidence> {
    let start = bom::signature(head).map_or(0, |(_, len)| len);
    let charset = match head[start as usize..] {
        [b'<', 0, b'?', 0, b'x', 0, ..] => Charset::UTF_16LE,
        [0, b'<', 0, b'?', 0, b'x', ..] => Charset::UTF_16BE,
        _ => return None,
    };
    let text = charset.decode(&head[start as usize..head.len().min(512)]).text;
    let named = label(text.as_bytes()).filter(|label| text[..label.end].is_ascii());
    let len = named.as_ref().map_or(3, |label| label.end + 1) as u64 * 2;
    Some(Evidence {
        label: named.map_or(charset.name(), |label| &text[label]).into(),
        charset: Some(charset),
        remarks: vec![Remark::WrittenIn(charset)],
        ..Evidence::new(EvidenceKind::Xml, Some(Span::at(start, len)))
    })
}

pub(super) fn find(head: &[u8]) -> Option<Evidence> {
    let label = label(head)?;
    let name = memchr::memmem::rfind(&head[..label.start], b"encoding")?;
    let evidence =
        Evidence::embedded(EvidenceKind::Xml, &head[label.clone()], (name..label.end + 1).into());
    let start = bom::signature(head).map_or(0, |(_, len)| len as usize);
    Some(match head[start..].starts_with(b"<?xml") {
        true if head[label].iter().any(|&byte| byte <= b' ') => {
            evidence.near_miss(Remark::SpacesInLabel)
        }
        true => evidence,
        false => evidence.near_miss(Remark::SpaceBefore),
    })
}

pub(super) fn label(head: &[u8]) -> Option<Range<usize>> {
    let start = bom::signature(head).map_or(0, |(_, len)| len as usize);
    let end = memchr::memchr(b'>', head)?;
    let inside = head
        .get(start..end)?
        .trim_ascii_start()
        .strip_prefix(b"<?xml")
        .filter(|rest| !rest.starts_with(b"-"))?;
    let after_name = &inside[memchr::memmem::find(inside, b"encoding")? + 8..];
    let value = after_name.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let [quote @ (b'"' | b'\''), quoted @ ..] = value else { return None };
    let start = end - quoted.len();
    Some(start..start + memchr::memchr(*quote, quoted)?)
}

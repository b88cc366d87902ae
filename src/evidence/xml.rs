//! The encoding in `<?xml version="1.0" encoding="…"?>`.

use std::ops::Range;

use super::{Evidence, Kind, bom};

pub(super) fn find(head: &[u8]) -> Option<Evidence> {
    let label = label(head)?;
    Some(Evidence::embedded(Kind::Xml, &head[label.clone()], label.into()))
}

pub(super) fn label(head: &[u8]) -> Option<Range<usize>> {
    let start = bom::signature(head).map_or(0, |(_, len)| len as usize);
    let end = memchr::memchr(b'>', head)?;
    let inside = head.get(start..end)?.strip_prefix(b"<?xml")?;
    let after_name = &inside[memchr::memmem::find(inside, b"encoding")? + 8..];
    let value = after_name.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let [quote @ (b'"' | b'\''), quoted @ ..] = value else { return None };
    let start = end - quoted.len();
    Some(start..start + memchr::memchr(*quote, quoted)?)
}

//! `@charset "…";`, which counts only when spelled exactly so, at the very start.

use std::ops::Range;

use super::{Evidence, Kind, bom};

pub(super) fn find(head: &[u8]) -> Option<Evidence> {
    let label = label(head)?;
    Some(Evidence::embedded(Kind::Css, &head[label.clone()], label.into()))
}

pub(super) fn label(head: &[u8]) -> Option<Range<usize>> {
    let head = &head[..head.len().min(1024)];
    let after_bom = bom::signature(head).map_or(0, |(_, len)| len as usize);
    let quoted = head[after_bom..].strip_prefix(b"@charset \"")?;
    let len = memchr::memchr(b'"', quoted)?;
    let start = head.len() - quoted.len();
    quoted[len..].starts_with(b"\";").then_some(start..start + len)
}

//! `@charset "…";`, which counts only when spelled exactly so, at the very start.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Evidence, EvidenceKind, PRESCAN_BYTES, Remark, bom};

pub(super) fn find(head: &[u8]) -> Option<Evidence> {
    let label = label(head)?;
    let evidence =
        Evidence::embedded(EvidenceKind::Css, &head[label.clone()], label.clone().into());
    let start = bom::signature(head).map_or(0, |(_, len)| len as usize);
    if head[start..label.start] == *b"@charset \"" && head[label.end..].starts_with(b"\";") {
        return Some(evidence);
    }
    Some(evidence.near_miss(Remark::InexactRule))
}

/// The label of a rule that counts, or nearly does.
pub(super) fn label(head: &[u8]) -> Option<Range<usize>> {
    static RULE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)@charset\s*["']([^"';]*)"#).expect("the pattern is valid")
    });
    Some(RULE.captures(&head[..head.len().min(PRESCAN_BYTES as usize)])?.get(1)?.range())
}

//! The byte order mark, and other signatures at the start.

use super::{Discouraged, Evidence, EvidenceKind, EvidenceStatus, Form, PRESCAN_BYTES, Remark};
use crate::base::span::Span;
use crate::read::charset::Charset;

/// The encoding whose BOM starts `head`, and the BOM's length. The web knows no UTF-32.
pub fn signature(head: &[u8]) -> Option<(Charset, u64)> {
    match head {
        [0xEF, 0xBB, 0xBF, ..] => Some((Charset::UTF_8, 3)),
        [0xFF, 0xFE, 0, 0, ..] => Some((Charset::UTF_32LE, 4)),
        [0, 0, 0xFE, 0xFF, ..] => Some((Charset::UTF_32BE, 4)),
        [0xFF, 0xFE, ..] => Some((Charset::UTF_16LE, 2)),
        [0xFE, 0xFF, ..] => Some((Charset::UTF_16BE, 2)),
        _ => None,
    }
}

pub(super) fn find(head: &[u8]) -> Option<Evidence> {
    let mark = |charset: Charset, span| Evidence {
        label: charset.name().into(),
        charset: Some(charset),
        ..Evidence::new(EvidenceKind::Bom, Some(span))
    };
    if let Some((discouraged, len)) = Discouraged::for_signature(head) {
        let mut evidence = Evidence {
            form: Form::Signature,
            label: discouraged.name.into(),
            discouraged: Some(discouraged),
            ..Evidence::new(EvidenceKind::Bom, Some(Span::from(0..len)))
        };
        if head.starts_with(b"\xFF\xFE") {
            evidence.charset = Some(Charset::UTF_16LE);
            evidence.remarks.push(Remark::TakenForUtf16);
        } else {
            evidence.rule(EvidenceStatus::Ignored, Remark::UnsupportedSignature(discouraged.name));
        }
        return Some(evidence);
    }
    if let Some((charset, len)) = signature(head) {
        return Some(mark(charset, Span::at(0, len)));
    }
    let start = memchr::memmem::find(
        &head[..head.len().min(PRESCAN_BYTES as usize)],
        "\u{FEFF}".as_bytes(),
    )?;
    // Further into the text it is a stray character, not an attempt to declare.
    head[..start].trim_ascii().is_empty().then(|| {
        mark(Charset::UTF_8, Span::at(start as u64, 3)).near_miss(Remark::MarkAfter(start as u64))
    })
}

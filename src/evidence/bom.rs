//! The byte order mark.

use super::{Evidence, Kind, Status};
use crate::charset::Charset;
use crate::span::Span;

/// The encoding whose BOM starts `head`, and the BOM's length.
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
    let (charset, len) = signature(head)?;
    let note = match charset {
        Charset::UTF_32LE => "Browsers do not read UTF-32, and mistake this mark for UTF-16LE.",
        Charset::UTF_32BE => "Browsers do not read UTF-32, and miss this mark.",
        _ => "",
    };
    Some(Evidence {
        kind: Kind::Bom,
        label: charset.name().into(),
        charset: Some(charset),
        status: Status::Decides,
        span: Some(Span::at(0, len)),
        note: note.into(),
    })
}

//! Data that is not text in any encoding.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText {
    /// Completes "This is …".
    pub what: &'static str,
    pub advice: &'static str,
}

impl NotText {
    pub(super) const UNKNOWN: Self = Self {
        what: "binary data",
        advice: "It is full of control bytes, which text does not have.",
    };
}

pub(super) fn known_format(head: &[u8]) -> Option<NotText> {
    const SAVE_AS: &str = "Open it in its own program and save it as CSV or text.";
    const UNPACK: &str = "Unpack it, then open what is inside.";
    const NO_TEXT: &str = "It has no text encoding to inspect.";
    let (what, advice) = match head {
        [b'P', b'K', 3, 4, ..] => (
            "a ZIP archive or an Office file",
            "Unpack it, or save it from its own program as CSV or text.",
        ),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => ("an old Office file", SAVE_AS),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF", "Copy its text and paste that here."),
        [0x1F, 0x8B, 8, ..] => ("gzip data", UNPACK),
        _ if head.get(257..262) == Some(b"ustar") => ("a tar archive", UNPACK),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ("zstd data", UNPACK),
        [0x89, b'P', b'N', b'G', ..]
        | [0xFF, 0xD8, 0xFF, 0xDB | 0xE0..=0xEF, ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ("an image", NO_TEXT),
        [0x7F, b'E', b'L', b'F', ..] => ("a program", NO_TEXT),
        _ => return None,
    };
    Some(NotText { what, advice })
}

/// A control byte that text files do not use. Logs have bells, backspaces and escapes.
fn is_foreign_control(byte: u8) -> bool {
    matches!(byte, 1..=6 | 0x10..=0x19)
}

pub(super) fn is_mostly_controls(head: &[u8]) -> bool {
    let nuls = memchr::memchr_iter(0, head).count();
    let controls = head.iter().filter(|&&byte| is_foreign_control(byte)).count();
    // One byte in 16 of random data is such a control. Some exports separate fields with them,
    // but those are valid UTF-8; others pad with NULs, but have text between.
    let is_utf8 = str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none());
    let has_noise = controls >= 3 && controls * 40 > head.len() - nuls && (nuls > 0 || !is_utf8);
    has_noise || nuls >= 8 && nuls * 10 > head.len() * 9
}

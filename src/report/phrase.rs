//! Numbers, sizes and causes as people write them.

use std::io;

use crate::base::span::Span;
use crate::read::error::is_locked;
pub use crate::text::unicode::capitalised;

/// `1234567` as `1,234,567`.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 byte`, `2 bytes`: for nouns whose plural adds an s.
pub fn count(value: u64, noun: &str) -> String {
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(value))
}

/// To follow the first of so many. It is empty for one.
pub fn and_more(all: u64) -> String {
    if all > 1 { format!(" (and {} more)", number(all - 1)) } else { String::new() }
}

pub fn size(bytes: u64) -> String {
    [("GiB", 1 << 30), ("MiB", 1 << 20)]
        .into_iter()
        .find(|&(_, unit)| bytes >= unit)
        .map(|(name, unit): (_, u64)| format!("{:.1} {name}", bytes as f64 / unit as f64))
        .unwrap_or_else(|| count(bytes, "byte"))
}

/// `byte 7` or `bytes 7–9`. People count the last byte in.
pub fn bytes(span: Span) -> String {
    if span.len() <= 1 {
        format!("byte {}", number(span.start))
    } else {
        format!("bytes {}–{}", number(span.start), number(span.end - 1))
    }
}

pub fn hex(bytes: &[u8]) -> String {
    let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    pairs.join(" ")
}

/// Why a file operation failed, without the operating system's error number.
pub fn cause(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        _ if is_locked(error) => {
            "it is open in another program, such as Excel. Close it there and try again".into()
        }
        NotFound => "there is no such file or folder".into(),
        PermissionDenied => "you do not have permission".into(),
        IsADirectory => "it is a folder, not a file".into(),
        NotADirectory => "part of the path is a file, not a folder".into(),
        StorageFull => "the disk is full".into(),
        QuotaExceeded => "your disk quota is used up".into(),
        ReadOnlyFilesystem => "the disk is read-only".into(),
        UnexpectedEof => "it became shorter while it was open".into(),
        _ => {
            let text = error.to_string();
            let words = text.split(" (os error").next().unwrap_or_default();
            words.to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(number(999), "999");
        assert_eq!(count(1, "byte"), "1 byte");
        assert_eq!(size(1_024), "1,024 bytes");
        assert_eq!(size(4 << 30), "4.0 GiB");
        assert_eq!(bytes(Span::new(1_023, 1_026)), "bytes 1,023–1,025");
    }
}

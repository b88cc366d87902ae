//! Data that is not text in any encoding.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotText {
    Workbook,
    Zip,
    OldOffice,
    Pdf,
    Gzip,
    Tar,
    Zstd,
    OtherArchive,
    Image,
    Media,
    Sqlite,
    Dbase,
    Program,
    Unknown,
}

pub(super) fn known_format(head: &[u8]) -> Option<NotText> {
    Some(match head {
        [b'P', b'K', 3, 4, ..] if memchr::memmem::find(head, b"xl/").is_some() => NotText::Workbook,
        [b'P', b'K', 3, 4, ..] => NotText::Zip,
        [0xD0, 0xCF, 0x11, 0xE0, ..] => NotText::OldOffice,
        [b'%', b'P', b'D', b'F', b'-', ..] => NotText::Pdf,
        [0x1F, 0x8B, 8, ..] => NotText::Gzip,
        _ if matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")) => NotText::Tar,
        [0x28, 0xB5, 0x2F, 0xFD, ..] => NotText::Zstd,
        [0x89, b'P', b'N', b'G', ..]
        | [0xFF, 0xD8, 0xFF, 0xDB | 0xE0..=0xEF, ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => NotText::Image,
        [b'R', b'I', b'F', b'F', _, _, _, 0..=0x1F, ..]
        | [0, 0, _, _, b'f', b't', b'y', b'p', ..]
        | [b'I', b'I', 42, 0, ..]
        | [b'M', b'M', 0, 42, ..] => NotText::Media,
        [b'7', b'z', 0xBC, 0xAF, ..]
        | [0xFD, b'7', b'z', b'X', b'Z', ..]
        | [b'R', b'a', b'r', b'!', 0x1A, ..]
        | [b'B', b'Z', b'h', _, 0x31, 0x41, 0x59, ..] => NotText::OtherArchive,
        _ if head.starts_with(b"SQLite format 3\0") => NotText::Sqlite,
        [b'M', b'Z', _, 0 | 1, ..] if head.get(0x3E..0x40) == Some(&[0, 0]) => NotText::Program,
        [0x7F, b'E', b'L', b'F', ..]
        | [0xCF, 0xFA, 0xED, 0xFE, ..]
        | [0xCA, 0xFE, 0xBA, 0xBE, 0, ..]
        | [0, b'a', b's', b'm', ..] => NotText::Program,
        _ if is_dbase(head) => NotText::Dbase,
        _ => return None,
    })
}

/// It has no signature, but a date, two lengths, and then a description of each column.
fn is_dbase(head: &[u8]) -> bool {
    let [version, _year, 0..=12, 0..=31, _, _, _, _, low, high, _, _, 0, 0, ..] = *head else {
        return false;
    };
    // Level 7 has longer names, after a longer head.
    let (start, name_len) = if matches!(version, 0x04 | 0x8C) { (68, 32) } else { (32, 11) };
    let Some([name @ .., kind]) = head.get(start..=start + name_len) else { return false };
    usize::from(u16::from_le_bytes([low, high])) > start + 32
        && name[0] > b' '
        && name.contains(&0)
        && b"BCDFGILMNOPQTVWY@+".contains(kind)
}

/// A control byte that text files do not use. Logs have bells, backspaces and escapes.
fn is_foreign_control(byte: u8) -> bool {
    matches!(byte, 1..=6 | 0x10..=0x19)
}

pub(super) fn is_mostly_controls(head: &[u8]) -> bool {
    // A log that was cut off may end in NULs.
    let head = head
        .iter()
        .rposition(|&byte| byte != 0)
        .filter(|&last| last >= 64)
        .map_or(head, |last| &head[..=last]);
    let nuls = memchr::memchr_iter(0, head).count();
    let mut seen = [0; 32];
    head.iter()
        .filter(|&&byte| is_foreign_control(byte))
        .for_each(|&byte| seen[usize::from(byte)] += 1);
    // The commonest may be a separator.
    let controls = seen.iter().sum::<usize>() - seen.iter().max().unwrap_or(&0);
    let is_utf8 = str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none());
    // One byte in 16 of random data is such a control.
    let has_noise = controls >= 3 && controls * 40 > head.len() - nuls && (nuls > 0 || !is_utf8);
    // Records may be padded with NULs, but then words lie between them.
    let letters = head.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    has_noise || nuls >= 8 && nuls * 2 > head.len() && letters * 2 <= head.len() - nuls
}

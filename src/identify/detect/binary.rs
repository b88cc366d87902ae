//! Data that is not text in any encoding.

use super::sample::count_bytes;
use crate::read::charset::Charset;
use crate::text::language;

/// In bits a byte. Noise costs 8 at best, and writing far less.
pub(super) const MOST_LIKE_NOISE: f32 = 7.5;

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

/// A match overrules all other evidence, so no text may match. That rules out `infer::get`, which
/// takes text that starts with `BM`, `MZ`, `ID3` or `GIF`, or that mentions `%PDF`, for data. Where
/// its test is that loose, the one here asks for more.
pub(super) fn known_format(head: &[u8]) -> Option<NotText> {
    use infer::{app, archive, image};
    let is_any = |tests: &[fn(&[u8]) -> bool]| tests.iter().any(|test| test(head));
    Some(match head {
        _ if archive::is_zip(head) && memchr::memmem::find(head, b"xl/").is_some() => {
            NotText::Workbook
        }
        _ if archive::is_zip(head) => NotText::Zip,
        _ if archive::is_msi(head) => NotText::OldOffice,
        [b'%', b'P', b'D', b'F', b'-', ..] => NotText::Pdf,
        _ if archive::is_gz(head) => NotText::Gzip,
        _ if matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")) => NotText::Tar,
        _ if archive::is_zst(head) => NotText::Zstd,
        _ if image::is_png(head) => NotText::Image,
        [0xFF, 0xD8, 0xFF, 0xDB | 0xE0..=0xEF, ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => NotText::Image,
        [0, 0, 1 | 2, 0, 1..=0xFF, 0, _, _, _, 0, 0 | 1, 0, ..] => NotText::Image,
        _ if is_any(&[image::is_tiff, image::is_cr2]) => NotText::Media,
        [b'R', b'I', b'F', b'F', _, _, _, 0..=0x1F, ..] if head.contains(&0) => NotText::Media,
        [0, 0, _, _, b'f', b't', b'y', b'p', ..] => NotText::Media,
        _ if is_any(&[archive::is_7z, archive::is_xz, archive::is_rar]) => NotText::OtherArchive,
        [b'B', b'Z', b'h', _, 0x31, 0x41, 0x59, ..] => NotText::OtherArchive,
        _ if head.starts_with(b"SQLite format 3\0") => NotText::Sqlite,
        [b'M', b'Z', _, 0 | 1, ..] if head.get(0x3E..0x40) == Some(&[0, 0]) => NotText::Program,
        _ if is_any(&[app::is_elf, app::is_wasm]) => NotText::Program,
        // In text, which has no zeros, their signatures are letters of windows-1251 or GBK.
        _ if head.contains(&0) && is_any(&[app::is_mach, app::is_java]) => NotText::Program,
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
    // Without an early exit inside a chunk, the compiler can use vectors.
    let has_any = |chunk: &[u8]| {
        chunk.iter().fold(false, |any, &byte| any | (byte < 7) | (byte.wrapping_sub(0x10) < 10))
    };
    if !head.chunks(256).any(has_any) {
        return false;
    }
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

/// Whether `head` has the controls of data, or none of the spaces of text, and even its `best` reading
/// is no writing. That is how keys, hashes and pixels look, which have no signature.
pub(super) fn is_no_writing(head: &[u8], best: Charset) -> bool {
    const JUDGED_BYTES: usize = 256;
    let is_odd = |byte: &&u8| matches!(**byte, 0..=8 | 11 | 14..=0x19 | 0x1C..=0x1F);
    let start = &head[..head.len().min(16 * JUDGED_BYTES)];
    let has_controls = count_bytes(start, |byte| is_odd(&&byte)) * 100 > start.len();
    let is_unbroken =
        start.len() > JUDGED_BYTES && !start.iter().any(|byte| b" \n\r,;<".contains(byte));
    let reads_as_noise = || {
        // Controls may separate fields, and NULs may pad them.
        let fields = start.split(|byte| is_odd(&byte)).filter(|field| !field.is_empty());
        let bytes: Vec<u8> =
            fields.flat_map(|field| field.iter().chain(b" ")).copied().take(JUDGED_BYTES).collect();
        let beyond_ascii = bytes.iter().filter(|byte| !byte.is_ascii()).count();
        beyond_ascii * 6 > bytes.len()
            && language::identify(&best.decode(&bytes).text).1
                > bytes.len() as f32 * MOST_LIKE_NOISE
    };
    // White pixels are a cheap run of one character to the model.
    let is_blank =
        start.first_chunk::<64>().is_some_and(|first| first.iter().all(|&byte| byte == 0xFF));
    is_blank || (has_controls || is_unbroken) && reads_as_noise()
}

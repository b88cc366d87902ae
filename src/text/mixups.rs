//! Which encodings get mistaken for which. Each figure is in bits, judged and not measured.

use std::sync::LazyLock;

use super::misreading::Misreading;
use crate::read::charset::Charset;

const fn reader(name: &str, rarity: f32) -> (Charset, f32) {
    (Charset::called(name), rarity)
}

/// What UTF-8 gets read as. windows-1252 stands for Latin-1 too, and has to be first.
pub const UTF8_READERS: [(Charset, f32); 27] = [
    reader("windows-1252", 0.0),
    reader("windows-1251", 3.0),
    reader("windows-1250", 3.0),
    reader("macintosh", 3.0),
    reader("IBM437", 3.5),
    reader("IBM850", 3.5),
    reader("ISO-8859-15", 4.0),
    reader("windows-1254", 4.0),
    reader("ISO-8859-2", 4.0),
    reader("windows-1257", 4.0),
    reader("windows-1253", 4.0),
    reader("windows-1256", 4.0),
    reader("windows-1255", 4.0),
    reader("windows-874", 4.0),
    reader("IBM866", 4.0),
    reader("KOI8-R", 4.0),
    reader("IBM852", 6.0),
    reader("windows-1258", 7.0),
    reader("ISO-8859-5", 8.0),
    reader("ISO-8859-7", 8.0),
    reader("KOI8-U", 8.0),
    reader("x-mac-cyrillic", 8.0),
    reader("GBK", 4.0),
    reader("Shift_JIS", 4.0),
    reader("Big5", 5.0),
    reader("EUC-KR", 5.0),
    reader("EUC-JP", 8.0),
];

pub fn rarity_of_reader(read_as: Charset) -> f32 {
    UTF8_READERS.iter().find(|reader| reader.0 == read_as).map_or(0.0, |reader| reader.1)
}

/// Read as, then what was written: a name, and how rare that mix-up is.
const LEGACY: &str = "
ISO-8859-1: windows-1252 0
windows-1252: windows-1251 3, windows-1250 4, windows-1254 4, windows-1253 5, windows-1255 5, windows-1256 5, windows-874 5, GBK 5, Shift_JIS 5, EUC-KR 5, Big5 6, EUC-JP 6, KOI8-R 6, macintosh 6, IBM850 6, ISO-8859-2 7, windows-1257 8, IBM866 8, IBM437 9, ISO-8859-7 9, KOI8-U 9, ISO-8859-5 10, IBM852 11, ISO-8859-15 9
windows-1251: windows-1252 5, KOI8-R 5, IBM866 5, KOI8-U 8, ISO-8859-5 8, x-mac-cyrillic 10, windows-1250 9
KOI8-R: windows-1251 5, IBM866 8, windows-1252 9, ISO-8859-5 10
IBM866: windows-1251 5, KOI8-R 8, windows-1252 9
x-mac-cyrillic: windows-1251 9
ISO-8859-5: windows-1251 9
macintosh: windows-1252 5, windows-1251 9, windows-1250 10, Shift_JIS 9, GBK 10, EUC-KR 10
IBM437: windows-1252 5, Shift_JIS 6, GBK 6, IBM866 7, windows-1251 8, EUC-KR 8, Big5 8, IBM850 9, IBM852 10
IBM850: windows-1252 5, Shift_JIS 7, GBK 8, IBM866 8, windows-1251 8, EUC-KR 9, Big5 9, IBM852 11
windows-1250: ISO-8859-2 4, windows-1252 8, IBM852 8, windows-1251 9
ISO-8859-2: windows-1250 5, windows-1252 10
IBM852: windows-1250 8
windows-1253: windows-1252 9, ISO-8859-7 8, cp737 10
windows-1255: windows-1252 9, IBM862 10
windows-1256: windows-1252 8
GBK: Shift_JIS 6, Big5 6, EUC-KR 6, EUC-JP 8, windows-1252 10, windows-1251 10
Shift_JIS: EUC-JP 6, GBK 8, EUC-KR 9, Big5 10, windows-1252 10
Big5: GBK 7, Shift_JIS 8, windows-1252 10
EUC-KR: Shift_JIS 8, GBK 9
EUC-JP: GBK 10, EUC-KR 10
";

pub struct LegacyReader {
    pub read_as: Charset,
    pub written_as: Vec<(Charset, f32)>,
}

pub static LEGACY_READERS: LazyLock<Vec<LegacyReader>> = LazyLock::new(|| {
    let written = |item: &str| {
        let (name, rarity) = item.split_once(' ')?;
        Some((Charset::called(name), rarity.parse().ok()?))
    };
    let rows = LEGACY.lines().filter_map(|row| row.split_once(": "));
    rows.map(|(name, items)| LegacyReader {
        read_as: Charset::called(name),
        written_as: items.split(", ").filter_map(written).collect(),
    })
    .collect()
});

/// How rare a swap between legacy encodings is, if it is among those that are tried.
pub fn rarity_of_swap(swap: Misreading) -> Option<f32> {
    let readers = LEGACY_READERS.iter().filter(|reader| reader.read_as == swap.read_as);
    let mut written = readers.flat_map(|reader| &reader.written_as);
    written.find(|(written_as, _)| *written_as == swap.written_as).map(|&(_, rarity)| rarity)
}

const fn wide(written_as: Charset, read_as: Charset, rarity: f32) -> (Misreading, f32) {
    (Misreading { written_as, read_as }, rarity)
}

/// These change ASCII too, so they hold for all of a text or none.
pub const WIDE: [(Misreading, f32); 6] = [
    wide(Charset::UTF_16LE, Charset::WINDOWS_1252, 10.0),
    wide(Charset::UTF_16BE, Charset::WINDOWS_1252, 12.0),
    wide(Charset::UTF_16LE, Charset::UTF_16BE, 12.0),
    wide(Charset::UTF_8, Charset::UTF_16LE, 10.0),
    wide(Charset::WINDOWS_1252, Charset::UTF_16LE, 12.0),
    wide(Charset::UTF_8, Charset::UTF_16BE, 14.0),
];

//! The encodings that are read as one, but written apart.
//!
//! Browsers read `gb2312` as GBK and `euc-kr` as cp949, and so do we. A program that asks for one
//! of them by name may take no more than that name's own standard has.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer};

use super::names::squeezed;
use super::repertoire::{Repertoire, bytes_of};
use super::{Charset, NameError, user_defined};

pub(super) struct Variant {
    /// What people call it, and its table's name.
    pub title: &'static str,
    /// For declarations, so browsers must know it.
    pub label: &'static str,
    pub read_as: Charset,
    /// Parts of the names that mean it. The empty one takes every other name of `read_as`.
    marks: &'static [&'static str],
    /// Whether Windows has private-use characters for its user-defined codes.
    is_of_windows: bool,
}

const fn variant(
    title: &'static str,
    label: &'static str,
    read_as: &str,
    marks: &'static [&'static str],
    is_of_windows: bool,
) -> Variant {
    Variant { title, label, read_as: Charset::called(read_as), marks, is_of_windows }
}

/// The first that fits a name is the one that it means.
#[rustfmt::skip]
static VARIANTS: [Variant; 17] = [
    // Of its labels, only this one is known to browsers, Python and iconv alike.
    variant("cp932", "ms932", "Shift_JIS", &["932", "31j"], true),
    variant("shift_jis", "Shift_JIS", "Shift_JIS", &[""], false),
    variant("euc-jp", "EUC-JP", "EUC-JP", &["euc", "ujis", "unix"], false),
    variant("iso-2022-jp", "ISO-2022-JP", "ISO-2022-JP", &["2022jp", "jis"], false),
    variant("gbk", "GBK", "GBK", &["gbk", "936"], true),
    variant("gb2312", "GB2312", "GBK", &[""], false),
    variant("cp949", "windows-949", "EUC-KR", &["949", "uhc"], false),
    variant("euc-kr", "EUC-KR", "EUC-KR", &[""], false),
    variant("big5-hkscs", "Big5-HKSCS", "Big5", &["hkscs"], false),
    // Browsers know no label of its own, and Windows and iconv mean it by this one.
    variant("cp950", "Big5", "Big5", &["950"], true),
    variant("big5", "Big5", "Big5", &[""], false),
    variant("ISO-8859-9", "ISO-8859-9", "windows-1254", &["8859", "latin5", "l5", "148"], false),
    variant("ISO-8859-11", "ISO-8859-11", "windows-874", &["8859", "thai"], false),
    variant("TIS-620", "TIS-620", "windows-874", &["tis", "166"], false),
    variant("KOI8-RU", "KOI8-RU", "KOI8-U", &["ru"], false),
    variant("UCS-2LE", "UTF-16LE", "UTF-16LE", &["ucs2"], false),
    variant("UCS-2BE", "UTF-16BE", "UTF-16BE", &["ucs2"], false),
];

/// From here on each variant has two numbers. The second is for [`Charset::keeps_codes`].
const FIRST_VARIANT: u8 = 128;

impl Charset {
    /// What a person means by `name` as the encoding to write.
    pub fn for_output(name: &str) -> Result<Self, NameError> {
        let (read_as, name) = (Self::for_name(name)?, squeezed(name));
        let is_meant = |variant: &Variant| {
            variant.read_as == read_as && variant.marks.iter().any(|mark| name.contains(mark))
        };
        Ok(Self::variants().find(|found| found.variant().is_some_and(is_meant)).unwrap_or(read_as))
    }

    /// Those that are only written. [`Self::all`] has none of them.
    pub fn variants() -> impl Iterator<Item = Self> {
        (0..VARIANTS.len() as u8).map(|index| Self(FIRST_VARIANT + 2 * index))
    }

    /// Those to choose from for an output. A name that browsers take more widely means its own standard here.
    pub fn outputs() -> impl Iterator<Item = Self> {
        let is_own =
            |charset: &Self| Self::for_output(charset.name()).is_ok_and(|meant| meant == *charset);
        Self::all()
            .filter(is_own)
            .chain(Self::variants())
            .filter(|charset| charset.can_be_written())
    }

    pub(super) fn variant(self) -> Option<&'static Variant> {
        VARIANTS.get(usize::from(self.0.checked_sub(FIRST_VARIANT)? / 2))
    }

    /// Whether the text was read in this same encoding, so that a character goes back to its code
    /// even where readers differ on what that code is.
    pub(super) fn keeps_codes(self) -> bool {
        self.0 >= FIRST_VARIANT && self.0 % 2 == 1
    }

    /// How to read a `source` and how to write it in this encoding, so that codes which the two
    /// share stay as they are.
    pub fn with_source(self, source: Self) -> (Self, Self) {
        let family = if source == Self::BIG5_EUDC { Self::BIG5 } else { source };
        match self.variant().filter(|variant| variant.read_as == family) {
            Some(variant) if variant.label == "Big5" => (Self::BIG5_EUDC, Self(self.0 | 1)),
            Some(_) => (source, Self(self.0 | 1)),
            None => (source, self),
        }
    }
}

/// The encoding that a recipe writes. The window's names are those of the web's wider encodings.
pub fn stored_output<'de, D: Deserializer<'de>>(stored: D) -> Result<Option<Charset>, D::Error> {
    let name = String::deserialize(stored)?;
    let found = match Charset::all().find(|charset| charset.name() == name) {
        Some(_) if name == "Shift_JIS" => Charset::for_output("cp932"),
        Some(_) if name == "EUC-KR" => Charset::for_output("cp949"),
        Some(listed) => Ok(listed),
        None => Charset::for_output(&name),
    };
    found.map(Some).map_err(serde::de::Error::custom)
}

impl Variant {
    fn repertoire(&self) -> Option<&'static Repertoire> {
        static LOADED: [OnceLock<Option<Repertoire>>; VARIANTS.len()] =
            [const { OnceLock::new() }; VARIANTS.len()];
        let index = VARIANTS.iter().position(|variant| std::ptr::eq(variant, self))?;
        LOADED[index].get_or_init(|| Repertoire::load(self.title)).as_ref()
    }

    pub fn holds(&self, c: char, keeps_codes: bool) -> bool {
        match self.repertoire() {
            Some(strict) => self.code(strict, c, keeps_codes).is_some(),
            None => c.len_utf16() == 1,
        }
    }

    fn code(&self, strict: &Repertoire, c: char, keeps_codes: bool) -> Option<u32> {
        strict.code(c).or_else(|| {
            let is_private = user_defined::is_private(c);
            let reading = match self.read_as {
                _ if !(keeps_codes || is_private && self.is_of_windows) => return None,
                Charset::BIG5 => Charset::BIG5_EUDC,
                Charset::ISO_2022_JP => const { Charset::called("EUC-JP") },
                other => other,
            };
            let code = reading.origins().of(c)?.fold(0, |code, byte| code << 8 | u32::from(byte));
            let code = if self.read_as.has_escapes() { code & 0x7F7F } else { code };
            // No single byte is in dispute, but lenient readings make up characters for them.
            (code > 0xFF && (is_private || strict.has_code(code))).then_some(code)
        })
    }

    pub fn encode(&self, text: &str, keeps_codes: bool) -> Option<Vec<u8>> {
        let Some(strict) = self.repertoire() else {
            let fits = text.chars().all(|c| self.holds(c, keeps_codes));
            return self.read_as.encode(text).filter(|_| fits);
        };
        let codes = text.chars().map(|c| self.code(strict, c, keeps_codes));
        if self.read_as.has_escapes() { with_escapes(codes) } else { bytes_of(codes) }
    }
}

/// ISO-2022-JP, whose table marks the two signs of JIS X 0201 with a high bit.
fn with_escapes(codes: impl Iterator<Item = Option<u32>>) -> Option<Vec<u8>> {
    const ASCII: &[u8] = b"\x1b(B";
    let (mut bytes, mut current) = (Vec::new(), ASCII);
    for code in codes {
        let [.., lead, last] = code?.to_be_bytes();
        let escape: &[u8] = match (lead, last) {
            (0, ..0x80) => ASCII,
            (0, _) => b"\x1b(J",
            _ => b"\x1b$B",
        };
        if std::mem::replace(&mut current, escape) != escape {
            bytes.extend(escape);
        }
        bytes.extend((lead > 0).then_some(lead).into_iter().chain([last & 0x7F]));
    }
    bytes.extend(if current == ASCII { &[] } else { ASCII });
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::named;

    fn output(name: &str) -> Charset {
        Charset::for_output(name).unwrap()
    }

    #[test]
    fn a_name_has_no_more_than_its_own_standard() {
        for (narrow, wide, text) in [
            ("latin5", "cp1254", "€"),
            ("tis-620", "iso-8859-11", "\u{A0}"),
            ("iso-8859-11", "cp874", "…"),
            ("ks_c_5601-1987", "uhc", "햏"),
            ("csGB2312", "cp936", "堃"),
            ("gbk", "gb18030", "€"),
            ("sjis", "windows-31j", "㈱髙～"),
            ("cp932", "sjis", "〜−"),
            ("euc-jp", "cp51932", "①"),
            ("iso-2022-jp", "cp50220", "①"),
            ("big5", "cp950", "碁€\u{E000}"),
            ("cp950", "big5-hkscs", "嘅𨋢"),
            ("koi8-u", "koi8-ru", "ў"),
            ("cp1252", "latin1", "\u{81}"),
            ("ucs-2", "utf-16", "🍵"),
        ] {
            assert_eq!(output(narrow).lacking(text).collect::<String>(), text, "{narrow}");
            assert_eq!(output(wide).with_question_marks(text), text, "{wide}");
            assert!(output(wide).encode(text).is_some(), "{wide}");
        }
    }

    #[test]
    fn every_variant_is_found_by_its_title_and_declared_to_browsers() {
        for charset in Charset::variants() {
            let variant = charset.variant().unwrap();
            assert_eq!(output(variant.title), charset);
            assert_eq!(Charset::for_web_label(variant.label.as_bytes()), Some(variant.read_as));
            assert_eq!(variant.repertoire().is_none(), charset.is_unicode(), "{charset}");
        }
    }

    #[test]
    fn codes_stay_within_their_own_encoding() {
        for (name, bytes) in [
            ("shift_jis", &b"\x81\x60\x81\x7c\xf0\x40"[..]),
            ("euc-jp", b"\xa1\xc1"),
            ("iso-2022-jp", b"a\x1b$B!A\x1b(J\\\x1b(B"),
            ("gb2312", b"\xa1\xa4\xaa\xa1"),
            ("big5", b"\xa1\x45\x81\x40\x8e\x69\xc6\xa1\xfa\x40"),
        ] {
            let (read, written) = output(name).with_source(named(name));
            assert_eq!(written.encode(&read.decode(bytes).text).as_deref(), Some(bytes), "{name}");
        }
        assert_eq!(output("sjis").with_source(named("sjis")).1.encode("①"), None);
    }

    #[test]
    fn a_vietnamese_letter_is_a_byte_and_a_tone_mark() {
        assert_eq!(output("cp1258").encode("éễự"), Some(b"\xe9\xea\xde\xfd\xf2".into()));
    }
}

//! Our [`Charset`] type: decoding with spans, by position or as a stream.

mod bytewise;
mod catalogue;
mod encode;
mod lookup;
mod names;
mod output;
mod passage;
mod reader;
mod regions;
mod repertoire;
mod shifting;
mod step;
mod stream;
#[cfg(test)]
mod tests;
mod user_defined;

use std::fmt;
use std::sync::OnceLock;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use catalogue::{CATALOGUE, CatalogueRow, Scheme, row};
pub use encode::Origins;
pub use names::{NameError, NamedCharset};
pub use output::stored_output;
pub use passage::Passage;
pub use reader::Reader;
pub use regions::{Mix, Region};
pub use stream::{Piece, StreamDecoder};

use crate::base::span::Span;

/// A row of the catalogue or, beyond those, one of the [`output`] variants of a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Charset(u8);

/// What a few bytes stand for. Units tile their input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Char(char),
    /// Four Big5 sequences stand for a letter and a mark.
    Pair(char, char),
    /// Bytes that only switch the character set.
    Escape,
    Malformed,
}

impl Content {
    /// The characters that a decoder writes for this: U+FFFD if it is malformed.
    pub fn chars(self) -> impl Iterator<Item = char> {
        let chars = match self {
            Self::Char(c) => [Some(c), None],
            Self::Pair(letter, mark) => [Some(letter), Some(mark)],
            Self::Escape => [None, None],
            Self::Malformed => [Some(char::REPLACEMENT_CHARACTER), None],
        };
        chars.into_iter().flatten()
    }
}

/// Text decoded in bulk, with U+FFFD for each malformed sequence.
#[derive(Debug, Default)]
pub struct Decoded {
    pub text: String,
    pub malformed: u64,
}

impl Charset {
    pub const UTF_8: Self = Self(row("UTF-8"));
    pub const UTF_16LE: Self = Self(row("UTF-16LE"));
    pub const UTF_16BE: Self = Self(row("UTF-16BE"));
    pub const UTF_32LE: Self = Self(row("UTF-32LE"));
    pub const UTF_32BE: Self = Self(row("UTF-32BE"));
    pub const WINDOWS_1252: Self = Self(row("windows-1252"));
    pub const LATIN_1: Self = Self(row("ISO-8859-1"));
    pub const ISO_2022_JP: Self = Self(row("ISO-2022-JP"));
    pub const ISO_2022_KR: Self = Self(row("ISO-2022-KR"));
    pub const HZ: Self = Self(row("HZ-GB-2312"));
    pub const UTF_7: Self = Self(row("UTF-7"));
    pub const CESU_8: Self = Self(row("CESU-8"));
    pub const GB18030: Self = Self(row("gb18030"));
    pub const BIG5: Self = Self(row("Big5"));
    pub const BIG5_EUDC: Self = Self(row("Big5-EUDC"));
    pub const USER_DEFINED: Self = Self(row("x-user-defined"));
    pub const REPLACEMENT: Self = Self(row("replacement"));

    /// By its exact name, for tables that are made at compile time.
    pub const fn called(name: &str) -> Self {
        Self(row(name))
    }

    /// Commonest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CATALOGUE.len() as u8).map(Self)
    }

    fn entry(self) -> &'static CatalogueRow {
        &CATALOGUE[self.index()]
    }

    /// WHATWG's name, or IANA's where WHATWG has none. It is the one that a declaration gives.
    pub fn name(self) -> &'static str {
        self.variant().map_or(self.entry().name, |variant| variant.label)
    }

    /// The name that tells it from every other.
    fn title(self) -> &'static str {
        self.variant().map_or(self.entry().name, |variant| variant.title)
    }

    pub fn languages(self) -> &'static str {
        self.entry().languages
    }

    pub fn index(self) -> usize {
        self.variant().map_or(self, |variant| variant.read_as).0.into()
    }

    /// In bits, if it is one of the encodings that are told apart by language.
    pub fn rarity(self) -> Option<f32> {
        self.entry().rarity
    }

    pub fn is_ebcdic(self) -> bool {
        self.languages().starts_with("EBCDIC")
    }

    /// Whether what a byte means depends on an earlier escape.
    pub fn has_escapes(self) -> bool {
        matches!(
            self.entry().scheme,
            Scheme::Iso2022Jp | Scheme::Iso2022Kr | Scheme::Hz | Scheme::Utf7
        )
    }

    pub fn is_unicode(self) -> bool {
        self == Self::UTF_8 || self.code_unit() > 1
    }

    pub fn is_single_byte(self) -> bool {
        self.table()[0].is_some()
    }

    /// The bytes in a code unit: 2 for UTF-16, 4 for UTF-32, else 1.
    pub fn code_unit(self) -> u64 {
        match self.entry().scheme {
            Scheme::Utf16(_) => 2,
            Scheme::Utf32(_) => 4,
            _ => 1,
        }
    }

    fn from_whatwg(encoding: &'static Encoding) -> Self {
        Self(row(encoding.name()))
    }

    /// The decoder to use in bulk, where `encoding_rs` has one.
    fn whatwg(self) -> Option<&'static Encoding> {
        match self.entry().scheme {
            Scheme::SingleByte(encoding) | Scheme::MultiByte(encoding) => Some(encoding),
            Scheme::Utf8 => Some(encoding_rs::UTF_8),
            Scheme::Utf32(_) | Scheme::Latin1 | Scheme::Ascii | Scheme::Dos(_) => None,
            // It would report one bad byte and swallow the rest, which leaves nothing to show.
            Scheme::Replacement => None,
            _ => Encoding::for_label_no_replacement(self.entry().name.as_bytes()),
        }
    }

    /// What each byte means, in a single-byte encoding. Other encodings map no byte here.
    pub fn table(self) -> &'static [Option<char>; 256] {
        static TABLES: [OnceLock<[Option<char>; 256]>; 128] = [const { OnceLock::new() }; 128];
        TABLES[self.index()]
            .get_or_init(|| std::array::from_fn(|byte| single(self.entry().scheme, byte as u8)))
    }

    /// The character for `byte` in a single-byte encoding.
    pub fn char_for(self, byte: u8) -> Option<char> {
        self.table()[usize::from(byte)]
    }

    /// The byte for `c` in a single-byte encoding.
    pub fn byte_for(self, c: char) -> Option<u8> {
        self.table().iter().position(|&mapped| mapped == Some(c)).map(|byte| byte as u8)
    }

    /// The length and content of the unit that starts `bytes`, in an encoding without escapes.
    pub fn first_unit(self, bytes: &[u8]) -> (usize, Content) {
        step::step(self, &mut shifting::Shift::default(), bytes)
    }

    /// Decodes all of `bytes`. A BOM is a character like any other.
    pub fn decode(self, bytes: &[u8]) -> Decoded {
        let mut decoded = Decoded::default();
        // For a word or two, setting up a decoder would take the longest.
        if bytes.len() <= 64 && self.is_single_byte() {
            let table = self.table();
            decoded.text.reserve(2 * bytes.len());
            for c in bytes.iter().map(|&byte| table[usize::from(byte)]) {
                decoded.text.push(c.unwrap_or(char::REPLACEMENT_CHARACTER));
                decoded.malformed += u64::from(c.is_none());
            }
            return decoded;
        }
        let Decoded { text, malformed } = &mut decoded;
        StreamDecoder::new(self).feed(bytes, Piece::Last, text, |_, _| *malformed += 1);
        decoded
    }
}

fn single(scheme: Scheme, byte: u8) -> Option<char> {
    match scheme {
        Scheme::SingleByte(encoding) => {
            let bytes = [byte];
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes)?;
            text.chars().next()
        }
        Scheme::Table(table) => step::look_up(table, byte.into()),
        Scheme::Latin1 => Some(char::from(byte)),
        Scheme::Ascii => byte.is_ascii().then_some(char::from(byte)),
        Scheme::Dos(number) => DECODING_TABLE_CP_MAP.get(&number)?.decode_char_checked(byte),
        _ => None,
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.title())
    }
}

impl fmt::Debug for Charset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.title())
    }
}

impl<'de> serde::Deserialize<'de> for Charset {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::for_name(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl serde::Serialize for Charset {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.title())
    }
}

/// `text` in `charset`, for tests that need input. What the encoding lacks is dropped.
#[cfg(test)]
pub fn encode(text: &str, charset: Charset) -> Vec<u8> {
    let fits = |c: &char| charset.encode(&c.to_string()).is_some();
    match charset.encode("a") {
        Some(_) => charset.encode(&text.chars().filter(fits).collect::<String>()).unwrap(),
        // Their own tests have real input. Here they get UTF-8, as noise.
        None => text.into(),
    }
}

#[cfg(test)]
pub fn named(name: &str) -> Charset {
    Charset::for_name(name).unwrap()
}

//! The character sets of MySQL and PostgreSQL.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::tokens::is_among;
use crate::read::charset::Charset;

/// The names that mean something else, or nothing, outside a database.
const MYSQL: &str = "latin1=cp1252 latin7=iso-8859-13 ujis=euc-jp eucjpms=euc-jp macce=mac-latin2 \
                     hp8=hp-roman8 utf8mb3=utf-8 utf8mb4=utf-8";
const POSTGRES: &str = "latin6=iso-8859-10 latin7=iso-8859-13 latin8=iso-8859-14 latin9=iso-8859-15 \
                        latin10=iso-8859-16 win866=cp866 euc_cn=gbk uhc=euc-kr unicode=utf-8";
/// All that MySQL has.
const INTRODUCED: &str = "armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 \
    dec8 eucjpms euckr gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 \
    latin5 latin7 macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 utf8 utf8mb3 utf8mb4";
/// Those in which the server has every character that our table has.
const EXACT: &str =
    "latin1 latin2 latin9 cp1250 cp1251 cp1257 cp850 cp852 koi8r win1250 win1251 win1252";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SqlCharset {
    /// In lower case.
    name: String,
    is_mysql: bool,
    decoder: Option<Charset>,
}

impl SqlCharset {
    pub(super) fn new(name: &str, is_mysql: bool) -> Self {
        let name = name.to_ascii_lowercase();
        let mut pairs = if is_mysql { MYSQL } else { POSTGRES }.split_whitespace();
        let usual = pairs.find_map(|pair| pair.strip_prefix(name.as_str())?.strip_prefix('='));
        Self { decoder: Charset::for_name(usual.unwrap_or(&name)).ok(), name, is_mysql }
    }

    /// The one that a word such as `_latin1` names for the string after it.
    pub(super) fn introduced_by(word: &[u8]) -> Option<Self> {
        let name = str::from_utf8(word.strip_prefix(b"_")?).ok()?;
        is_among(name, INTRODUCED).then(|| Self::new(name, true))
    }

    /// The name of each of MySQL's collations starts with that of its character set.
    pub(super) fn of_collation(collation: &str) -> Self {
        Self::new(collation.split('_').next().unwrap_or_default(), true)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn decoder(&self) -> Option<Charset> {
        self.decoder
    }

    /// Whether it takes bytes as they come.
    pub fn is_bytes(&self) -> bool {
        matches!(self.name(), "binary" | "sql_ascii")
    }

    /// MySQL's `utf8` has no emoji.
    pub fn is_short_unicode(&self) -> bool {
        self.is_mysql && matches!(self.name(), "utf8" | "utf8mb3" | "ucs2")
    }

    pub fn is_legacy(&self) -> bool {
        !self.is_bytes() && !["utf", "ucs", "unicode"].iter().any(|own| self.name.starts_with(own))
    }

    /// Whether it surely has the characters of `new`, given that it has those of `old`.
    pub fn has_letters_of(&self, new: &str, old: &str) -> bool {
        let mut doubtful = new.chars().filter(|&c| !self.has(c)).peekable();
        doubtful.peek().is_none() || {
            let known: HashSet<char> = old.chars().collect();
            doubtful.all(|c| known.contains(&c))
        }
    }

    fn has(&self, c: char) -> bool {
        if !self.is_legacy() {
            return c.len_utf16() == 1 || !self.is_short_unicode();
        }
        let is_exact = || EXACT.split(' ').any(|exact| exact == self.name);
        let is_assigned = !c.is_control() || self.name == "latin1";
        c.is_ascii()
            || is_assigned
                && is_exact()
                && self.decoder.is_some_and(|own| own.byte_for(c).is_some())
    }

    /// The most that one character takes.
    pub(super) fn width(&self) -> u64 {
        match self.name() {
            "utf8" | "utf8mb3" | "ujis" | "eucjpms" => 3,
            "big5" | "cp932" | "euckr" | "gb2312" | "gbk" | "sjis" | "ucs2" => 2,
            "utf8mb4" | "utf16" | "utf16le" | "utf32" | "gb18030" => 4,
            _ => 1,
        }
    }

    /// Where the second byte of a character can be ASCII: the ranges of its first byte, and of a
    /// second that is not ASCII.
    pub(super) fn double_bytes(&self) -> Option<[RangeInclusive<u8>; 3]> {
        match self.name() {
            "sjis" | "cp932" => Some([0x81..=0x9F, 0xE0..=0xFC, 0x80..=0xFC]),
            "gbk" | "gb18030" => Some([0x81..=0xFE, 0x81..=0xFE, 0x80..=0xFE]),
            "big5" => Some([0xA1..=0xF9, 0xA1..=0xF9, 0xA1..=0xFE]),
            _ => None,
        }
    }
}

//! Keys: the values that a reader tells things apart by, and when it takes two of them to be equal.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Kin;

/// The last two stand for many collations, so they take more for equal than any one of those does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equality {
    Exact,
    /// The text is a line of settings, and its key is what comes before `=` or `:`.
    Setting,
    /// The same in Java's properties, where a space also ends the key.
    Property,
    /// The text is a line of code, and has its [`quoted_keys`].
    Entry,
    /// Spaces at the end do not count.
    Padded,
    /// Nor do case and accents, but `å`, `ä` and `ö` are letters of their own, and `ü` is `y`.
    Swedish,
    Loose,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// No two keys with the same scope may become equal.
    pub scope: Kin,
    /// Where a key has several parts: the row that they share.
    pub row: Option<u64>,
    /// That of its value.
    pub kin: Kin,
    pub equality: Equality,
    /// How many characters count, if not all.
    pub prefix: Option<u64>,
}

/// A key or a part of one, and its place in the text that was segmented.
#[derive(Clone, Debug)]
pub struct KeyPart {
    pub key: Key,
    pub written: Range<usize>,
}

impl Key {
    pub(super) fn within(scope: Kin) -> Self {
        Self { scope, row: None, kin: Kin::default(), equality: Equality::Exact, prefix: None }
    }
}

impl Equality {
    /// For a column of a database.
    pub fn of_collation(collation: Option<&str>) -> Self {
        match collation {
            None => Self::Padded,
            Some(name)
                if name.ends_with("_bin")
                    || name.starts_with("latin") && name.ends_with("general_cs") =>
            {
                Self::Padded
            }
            Some(name) if name.ends_with("swedish_ci") || name.ends_with("danish_ci") => {
                Self::Swedish
            }
            Some(_) => Self::Loose,
        }
    }

    /// Equal texts give the same. `None` for a line that has no key.
    pub fn reduce(self, text: &str) -> Option<Cow<'_, str>> {
        static LINES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [
                r"^\s*(\[.*\]|[^#;!=:\s][^=:]*?)\s*(?:[=:]|$)",
                r"^[ \t\f]*([^#!=: \t\f](?:\\.|[^=: \t\f])*)",
            ]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        });
        let in_line = |pattern: &Regex| Some(pattern.captures(text)?.get(1)?.as_str().into());
        match self {
            Self::Exact => Some(text.into()),
            Self::Setting => in_line(&LINES[0]),
            Self::Property => in_line(&LINES[1]),
            Self::Entry => quoted_keys(text).next(),
            Self::Padded => Some(text.trim_end_matches(' ').into()),
            Self::Swedish | Self::Loose => Some(base_letters(text, self == Self::Swedish).into()),
        }
    }
}

/// The strings in `text` that are written as keys are in JSON, in PostgreSQL's `hstore` and in most programs.
pub fn quoted_keys(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["']([^"']*)["']\]?\s*(?::|=>|->|=[^=])"#).expect("the pattern is valid")
    });
    KEY.captures_iter(text).map(|found| {
        let (_, [key]) = found.extract();
        let unescaped =
            key.contains('\\').then(|| serde_json::from_str(&format!("\"{key}\"")).ok());
        unescaped.flatten().map_or(key.into(), Cow::Owned)
    })
}

/// What no collation tells from another letter, or spells with two, is reduced to one.
fn base_letters(text: &str, is_swedish: bool) -> String {
    let swedish = |c: char| match c {
        _ if !is_swedish => c,
        'å' | 'Å' | '\u{212B}' => '[',
        'ä' | 'Ä' | 'æ' | 'Æ' => '\\',
        'ö' | 'Ö' | 'ø' | 'Ø' => ']',
        'ü' | 'Ü' | 'ű' | 'Ű' => 'y',
        _ => c,
    };
    let is_ignored = |c: &char| {
        is_combining_mark(*c)
            || c.is_control() && !c.is_ascii_whitespace()
            || matches!(c, '\u{AD}' | '\u{640}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
    };
    let mut letters = String::with_capacity(text.len());
    for c in text.chars().map(swedish) {
        match c.is_ascii() {
            true => letters.push(c.to_ascii_lowercase()),
            false => letters.extend(
                [c].into_iter().nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase),
            ),
        }
    }
    let mut reduced = String::with_capacity(letters.len());
    for c in letters.chars().filter(|c| c.is_ascii_graphic() || !is_ignored(c)) {
        let base = match c {
            'æ' => 'a',
            'ø' | 'œ' => 'o',
            'ð' | 'đ' => 'd',
            'ħ' => 'h',
            'ł' => 'l',
            'þ' | 'ŧ' => 't',
            'ґ' => 'г',
            'ぁ' | 'ぃ' | 'ぅ' | 'ぇ' | 'ぉ' | 'っ' | 'ゃ' | 'ゅ' | 'ょ' | 'ゎ' => {
                shifted(c, 1)
            }
            'ァ' | 'ィ' | 'ゥ' | 'ェ' | 'ォ' | 'ッ' | 'ャ' | 'ュ' | 'ョ' | 'ヮ' => {
                shifted(c, 1 - 0x60)
            }
            'ア'..='ヶ' => shifted(c, -0x60),
            // A digit of any script equals its value. India's scripts have their zero at …6.
            '\u{660}'..'\u{2000}' if c.is_numeric() => {
                let zero = if ('\u{900}'..'\u{E00}').contains(&c) { 6 } else { 0 };
                char::from_digit((u32::from(c) - zero) % 16, 10).unwrap_or(c)
            }
            // The usual collations have one weight for all emoji.
            '\u{10000}'.. => char::REPLACEMENT_CHARACTER,
            _ => c,
        };
        let is_second_half = matches!(
            (reduced.chars().next_back(), base),
            (Some('a' | 'o' | 'u'), 'e') | (Some('s'), 's') | (Some('t'), 'h')
        );
        reduced.extend(Some(base).filter(|_| !is_second_half));
    }
    reduced.truncate(reduced.trim_end_matches(' ').len());
    reduced
}

fn shifted(c: char, by: i32) -> char {
    char::from_u32(u32::from(c).wrapping_add_signed(by)).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use super::Equality::*;

    #[test]
    fn each_reader_has_its_own_idea_of_equal() {
        for (equality, one, other, are_equal) in [
            (Exact, "Jörg", "Jörg ", false),
            (Padded, "Jörg", "Jörg ", true),
            (Padded, "Jörg", "jörg", false),
            (Loose, "Strauß", "STRAUSS", true),
            (Loose, "Jörg", "Jorg", true),
            (Loose, "Jörg", "Joerg", true),
            (Loose, "tea 🍵", "tea 🍰", true),
            (Loose, "Jörg", "Jürg", false),
            (Loose, "bus ۷, ४", "Bus 7, 4", true),
            (Property, "größe eins", "größe=2", true),
            (Property, r"größe\ eins", "größe=2", false),
            (Swedish, "Jürg", "Jurg", false),
            (Swedish, "Jürg", "jyrg", true),
            (Setting, "größe = 1", " größe: 2", true),
            (Entry, "'größe' => 1,", "\"größe\": 2", true),
            (Entry, "'größe' => 1,", "'höhe' => 1,", false),
        ] {
            assert_eq!(equality.reduce(one) == equality.reduce(other), are_equal, "{one} {other}");
        }
        assert_eq!((Setting.reduce("# größe = 1"), Entry.reduce("größe = 1")), (None, None));
    }
}

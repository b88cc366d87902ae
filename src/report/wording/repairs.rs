//! Words for what happened to a text.

use std::fmt;

use crate::read::font::{Font, UnknownFont};
use crate::repair::{Alteration, Chain, Escape, Layer, Mangling, Misreading, Outcome};
use crate::text::unicode;

impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misread(Misreading { written_as, read_as }) => {
                write!(formatter, "written as {written_as}, read as {read_as}")
            }
            Self::Escaped { escaped_as } => {
                write!(formatter, "written with {}", escaped_as.title())
            }
            Self::Font { font } => write!(formatter, "typed in the {} font", font.title()),
            Self::Altered { altered_by } => formatter.write_str(match altered_by {
                Alteration::Lowercased => "put in lower case",
                Alteration::Uppercased => "put in upper case",
                Alteration::Titlecased => "put in title case",
                Alteration::Nfkc => "normalised to NFKC",
                Alteration::PlainQuotes => "given plain quotes and dashes",
                Alteration::NoAccents => "stripped of its accents",
                Alteration::PlainBoxes => "given plain signs for its box drawing",
                Alteration::Trimmed => "trimmed",
                Alteration::NoControls => "stripped of its control characters",
            }),
            Self::Mangled { mangled_by } => formatter.write_str(match mangled_by {
                Mangling::LowBytes => "cut to the low byte of each character",
                Mangling::NoEscapeBytes => "ISO-2022-JP stripped of its ESC bytes",
                Mangling::VisualOrder => "stored in visual order",
                Mangling::SpacingAccents => "copied from a PDF, with its accents apart",
                Mangling::GlyphNumbers => "copied from a PDF, as the numbers of its glyphs",
            }),
        }
    }
}

/// In the order in which it happened.
impl fmt::Display for Chain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |same: &[Layer]| {
            let saved = if matches!(same[0], Layer::Misread(_)) { " and saved again" } else { "" };
            match same.len() {
                1 => format!("{}{saved}", same[0]),
                2 => format!("{}{saved}, twice over", same[0]),
                times => format!("{}{saved}, {times} times over", same[0]),
            }
        };
        let events: Vec<_> =
            self.0.chunk_by(|one, other| one == other).rev().map(describe).collect();
        formatter.write_str(&events.join("; then "))
    }
}

impl Chain {
    /// For a title, as in `UTF-8 read as windows-1252, twice`.
    pub fn brief(&self) -> String {
        let describe = |same: &[Layer]| {
            let once = match same[0] {
                Layer::Misread(Misreading { written_as, read_as }) => {
                    format!("{written_as} read as {read_as}")
                }
                other => other.to_string(),
            };
            match same.len() {
                1 => once,
                2 => format!("{once}, twice"),
                times => format!("{once}, {times} times"),
            }
        };
        let events: Vec<_> =
            self.0.chunk_by(|one, other| one == other).rev().map(describe).collect();
        events.join(", then ")
    }
}

impl Outcome {
    /// For someone who asks about this very text.
    pub fn sentence(&self) -> String {
        const LONGEST_QUOTED: usize = 200;
        let found = match self.suggestions[..self.believable].first() {
            _ if !self.steps.0.is_empty() => format!("It was {}.", self.steps),
            Some(other) if other.len() <= LONGEST_QUOTED => {
                format!("No repair is sure, but it may be “{}”.", unicode::inert(other.trim_end()))
            }
            Some(_) => "No repair is sure, but there is a suggestion.".into(),
            None if self.lossy => "Nothing in it can be repaired.".into(),
            None => "Nothing was found to repair.".into(),
        };
        found
            + if self.lossy { " It has lost characters, which only the original has." } else { "" }
    }
}

impl Escape {
    pub fn title(self) -> &'static str {
        match self {
            Self::Percent => "percent escapes",
            Self::Entity => "HTML entities",
            Self::Backslash => "backslash escapes",
            Self::SurrogateBytes => "surrogates for its bytes",
            Self::EncodedWord => "the encoded words of mail headers",
            Self::QuotedPrintable => "quoted-printable escapes",
            Self::AngleBytes => "its bytes in angle brackets",
            Self::AngleCodePoint => "its code points in angle brackets",
            Self::LostBackslash => "escapes that have lost their backslash",
            Self::ImapUtf7 => "the UTF-7 of mail folders",
            Self::Utf7 => "UTF-7",
            Self::MetaKeys => "the M- notation of cat -v and syslog",
            Self::MarkupEntity => "the HTML entities of plain signs",
        }
    }
}

impl fmt::Display for UnknownFont {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "the fonts are {}",
            Font::all().map(Font::name).collect::<Vec<_>>().join(", ")
        )
    }
}

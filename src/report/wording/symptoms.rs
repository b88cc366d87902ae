//! Words for what is wrong: what each problem is called, why it matters, and what was found.

use crate::base::span::Span;
use crate::format::{Path, Place};
use crate::issues::{Detail, Problem, Symptom};
use crate::read::charset::Reader;
use crate::report::phrase;
use crate::text::unicode::{self, clean::drawn};

impl Problem {
    pub const KINDS: [&str; 14] = [
        "malformed",
        "lost",
        "mojibake",
        "escapes",
        "declaration",
        "build",
        "table",
        "syntax",
        "invisible",
        "bidi",
        "lookalike",
        "normalisation",
        "line-ends",
        "spreadsheet",
    ];

    /// The name that scripts know it by.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Malformed | Self::MixedEncodings => "malformed",
            Self::Lost => "lost",
            Self::Mojibake | Self::Doubtful => "mojibake",
            Self::Escaped => "escapes",
            Self::Declaration => "declaration",
            Self::Build => "build",
            Self::Shape | Self::RepeatedHeader | Self::OpenQuote => "table",
            Self::Invisible
            | Self::InnerBom
            | Self::Control
            | Self::OddSpace
            | Self::SoftHyphen => "invisible",
            Self::Syntax | Self::SplitPair => "syntax",
            Self::Bidi => "bidi",
            Self::Lookalike | Self::ArabicInPersian | Self::SecondDot => "lookalike",
            Self::NotNfc | Self::DrawnForms => "normalisation",
            Self::LineEnds | Self::DoubledCr => "line-ends",
            Self::NoBom | Self::Limit | Self::Hazard(_) => "spreadsheet",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Malformed => "Malformed bytes",
            Self::OpenQuote => "A quote that is never closed",
            Self::Lost => "Lost characters",
            Self::Mojibake => "Garbled text",
            Self::Doubtful => "Possibly garbled text",
            Self::MixedEncodings => "More than one encoding",
            Self::Declaration => "Declaration faults",
            Self::Build => "What breaks a build",
            Self::Syntax => "Broken syntax",
            Self::Shape => "Rows that do not fit",
            Self::RepeatedHeader => "A repeated header",
            Self::Invisible => "Invisible characters",
            Self::InnerBom => "Byte order marks inside the text",
            Self::Control => "Controls and stray joiners",
            Self::OddSpace => "Odd spaces",
            Self::SoftHyphen => "Soft hyphens",
            Self::Bidi => "Direction controls",
            Self::Lookalike => "Look-alike letters",
            Self::NotNfc => "Text not in NFC",
            Self::LineEnds => "Mixed line ends",
            Self::Escaped => "Escapes in place of characters",
            Self::SplitPair => "A character written as two halves",
            Self::DrawnForms => "Text as a PDF draws it",
            Self::ArabicInPersian => "Arabic letters in Persian text",
            Self::SecondDot => "A second dot on an i",
            Self::DoubledCr => "Doubled line ends",
            Self::NoBom => "No byte order mark",
            Self::Limit => "Too large for Excel",
            Self::Hazard(hazard) => hazard.title(),
        }
    }

    /// Why it matters, as a clause.
    pub fn harm(self) -> &'static str {
        match self {
            Self::Malformed => "a strict program stops here, and a lenient one loses the character",
            Self::Lost => "only the original has it, so go back to that",
            Self::Mojibake | Self::Doubtful => "readers see nonsense, and a search misses it",
            Self::MixedEncodings => "no single encoding reads all of the file right",
            Self::Declaration => "programs that trust it can garble the text",
            Self::Build => "the program is not built, or does not start",
            Self::OpenQuote => "the rows after it become one cell",
            Self::Syntax => "a program may refuse it, and garbled text near it may be missed",
            Self::RepeatedHeader => "joining files leaves one, and it is then taken for data",
            Self::Shape => "cells can land in the wrong column",
            Self::Invisible | Self::Control | Self::SoftHyphen => {
                "the text looks right, but a search or a lookup does not match it"
            }
            Self::InnerBom => "joining files leaves one, and it becomes part of the text after it",
            Self::OddSpace => "it looks like a space, but does not match or split as one",
            Self::Bidi => "it can make text show in another order than a program reads it",
            Self::Lookalike => "the word looks right, but matches nothing and can deceive",
            Self::NotNfc => "it does not compare equal to the same text as typed",
            Self::LineEnds => "some programs join such lines, or keep a CR in the text",
            Self::Escaped => "readers see the code, and a search misses the word",
            Self::SplitPair => "XML parsers refuse it, and browsers show two �",
            Self::DrawnForms => {
                "copying from a PDF leaves this, and a search or another font fails on it"
            }
            Self::ArabicInPersian => {
                "Persian has its own yeh and kaf, so a search or a lookup does not match it"
            }
            Self::SecondDot => {
                "lower-casing a Turkish İ leaves it, and the word then matches nothing"
            }
            Self::DoubledCr => {
                "writing CRLF in text mode on Windows gives this, and most programs then show an empty line after each"
            }
            Self::NoBom => "without one, Excel garbles everything beyond plain English",
            Self::Limit => "Excel leaves the rest out",
            Self::Hazard(hazard) => hazard.effect(),
        }
    }
}

impl Symptom {
    /// What was found, and why that matters there. `reader` has its bytes.
    pub fn note(&self, reader: &Reader) -> String {
        let (found, harm) = (self.found(reader), self.problem.harm());
        match (&self.detail, self.problem) {
            (Detail::Note(_) | Detail::Cause(_) | Detail::Garbled { .. }, _) => found,
            (_, Problem::OpenQuote) => format!("{found}, so {harm}"),
            (
                Detail::Characters { is_in_number: true, .. },
                Problem::OddSpace | Problem::Invisible,
            ) => {
                format!("{found}: it makes the number beside it fail to parse")
            }
            _ => format!("{found}: {harm}"),
        }
    }

    pub fn found(&self, reader: &Reader) -> String {
        match (&self.detail, self.problem) {
            (Detail::Note(note) | Detail::Cause(note), _) => note.clone(),
            (Detail::Garbled { found, meant, chain }, problem) => {
                let verb = if problem == Problem::Doubtful { "may be" } else { "is" };
                format!("“{found}” {verb} “{meant}”, {chain}")
            }
            (Detail::Characters { found, .. }, Problem::NotNfc) => {
                format!("“{found}” is spelled {}", unicode::code_points(found))
            }
            (Detail::Characters { found, .. }, Problem::DrawnForms) => match found {
                _ if found.contains(drawn::is_thai_glyph) => {
                    "a Thai mark is stored as a font's private glyph".into()
                }
                _ if found.contains(drawn::is_drawn_first) => {
                    "a vowel sign is stored before the consonant that it follows".into()
                }
                _ => "Arabic words are stored as the shapes of their letters".into(),
            },
            (Detail::Characters { .. }, Problem::SecondDot) => {
                "an i has a combining dot above (U+0307)".into()
            }
            (Detail::Characters { found, .. }, _) => named(found),
            (Detail::Flaw(flaw) | Detail::Row(flaw, _), _) => flaw.to_string(),
            (Detail::Mended(how), _) => how.fault().into(),
            (Detail::QuestionMark, _) => "a question mark seems to stand for a letter".into(),
            (Detail::Remains(text), _) => format!("“{text}” is what is left of a lost character"),
            (Detail::Damaged(text), _) => {
                format!("“{text}” looks like garbled text that has lost bytes since")
            }
            (Detail::Cell(text), _) => format!("“{text}”"),
            (Detail::LineEnd { .. }, Problem::DoubledCr) => "this line ends in CR CR LF".into(),
            (Detail::LineEnd { found, usual }, _) => {
                let name = |end: &str| end.replace('\r', "CR").replace('\n', "LF");
                format!("this line ends in {} and the first in {}", name(found), name(usual))
            }
            (Detail::Limit(limit), _) => format!("this table has more than {limit}"),
            (Detail::None, Problem::Malformed) => {
                let hex = phrase::hex(&reader.source().peek(self.span));
                format!("{hex} cannot be read as {}", reader.charset_at(self.span.start))
            }
            (Detail::None, Problem::NoBom) => "this table has no byte order mark".into(),
            (Detail::None, _) => "a character was replaced by �".into(),
        }
    }

    /// Its place and its bytes, for a heading.
    pub fn whereabouts(&self) -> String {
        let cell = match &self.place {
            Place::Line(_) => String::new(),
            Place::Cell { .. } => format!("Cell {}, ", self.place.key()),
            Place::Path { path, .. } if *path == Path::default() => String::new(),
            Place::Path { path, .. } => {
                format!("{}, ", Place::Path { path: path.clone(), line: 1 })
            }
        };
        let (line, byte) = (phrase::number(self.line), phrase::bytes(Span::at(self.span.start, 1)));
        phrase::capitalised(&format!("{cell}line {line}, {byte}"))
    }
}

/// By its first character.
fn named(found: &str) -> String {
    let first = found.chars().next().unwrap_or(' ');
    format!("{} ({})", unicode::name(first).to_lowercase(), unicode::code_point(first))
}

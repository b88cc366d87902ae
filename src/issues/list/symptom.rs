//! What shows that something is wrong, and where.

use crate::base::span::Span;
use crate::format::table::{BrokenRow, Hazard, Limit, RowFix};
use crate::format::{FlawKind, Place};
use crate::repair::Chain;
use crate::text::unicode::clean::Step;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symptom {
    pub problem: Problem,
    pub span: Span,
    pub line: u64,
    /// In characters, from 1.
    pub column: u64,
    pub place: Place,
    pub detail: Detail,
}

impl Symptom {
    /// One that has no place of its own.
    pub fn of_whole(problem: Problem, detail: Detail) -> Self {
        Self { problem, span: Span::default(), line: 1, column: 1, place: Place::Line(1), detail }
    }
}

/// What it takes to put a symptom into words. The texts in it are shortened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    Garbled {
        found: String,
        meant: String,
        chain: Chain,
    },
    /// A question mark in place of a letter.
    QuestionMark,
    /// What is left of one character.
    Remains(String),
    /// Garbled text that has lost bytes since.
    Damaged(String),
    Characters {
        found: String,
        is_in_number: bool,
    },
    Cell(String),
    LineEnd {
        found: &'static str,
        usual: &'static str,
    },
    Flaw(FlawKind),
    /// For the window, which offers the ways to mend it.
    Row(FlawKind, Box<BrokenRow>),
    Mended(RowFix),
    Limit(Limit),
    /// It was known before the run, and comes with its words.
    Note(String),
    /// The same, for one of the reasons why all of the text comes out wrong.
    Cause(String),
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Problem {
    Malformed,
    OpenQuote,
    Lost,
    Mojibake,
    Escaped,
    Doubtful,
    MixedEncodings,
    Declaration,
    Build,
    Syntax,
    SplitPair,
    Shape,
    RepeatedHeader,
    Invisible,
    InnerBom,
    Control,
    OddSpace,
    SoftHyphen,
    Bidi,
    DrawnForms,
    Lookalike,
    ArabicInPersian,
    SecondDot,
    NotNfc,
    LineEnds,
    DoubledCr,
    NoBom,
    Limit,
    Hazard(Hazard),
}

impl Problem {
    pub fn remedy(self) -> Option<Step> {
        match self {
            Self::Invisible | Self::InnerBom => Some(Step::Invisible),
            Self::OddSpace => Some(Step::Spaces),
            Self::SoftHyphen => Some(Step::SoftHyphens),
            Self::Bidi => Some(Step::BidiMarks),
            Self::DrawnForms => Some(Step::DrawnForms),
            Self::Lookalike | Self::ArabicInPersian | Self::SecondDot => Some(Step::Lookalikes),
            Self::NotNfc => Some(Step::Nfc),
            Self::RepeatedHeader => Some(Step::RepeatedHeaders),
            Self::LineEnds | Self::DoubledCr => Some(Step::LineEnds),
            _ => None,
        }
    }

    /// Whether text is missing or unreadable, and not just at risk.
    pub fn is_grave(self) -> bool {
        self <= Self::Mojibake
    }
}

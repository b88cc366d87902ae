//! The kinds of finding: what each is called, why it matters, and what mends it.

use crate::format::table::Hazard;
use crate::text::unicode::clean::Step;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Malformed,
    OpenQuote,
    Lost,

    Mojibake,
    Doubtful,
    MixedEncodings,
    Declaration,
    Syntax,
    Shape,
    RepeatedHeader,
    Invisible,
    InnerBom,
    Control,
    OddSpace,
    SoftHyphen,
    Bidi,
    Lookalike,
    NotNfc,
    LineEnds,
    NoBom,
    Limit,
    Hazard(Hazard),
}

impl Group {
    pub const KINDS: [&str; 12] = [
        "malformed",
        "lost",
        "mojibake",
        "declaration",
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
            Self::Declaration => "declaration",
            Self::Shape | Self::RepeatedHeader | Self::OpenQuote => "table",
            Self::Invisible
            | Self::InnerBom
            | Self::Control
            | Self::OddSpace
            | Self::SoftHyphen => "invisible",
            Self::Syntax => "syntax",
            Self::Bidi => "bidi",
            Self::Lookalike => "lookalike",
            Self::NotNfc => "normalisation",
            Self::LineEnds => "line-ends",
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
            Self::NoBom => "without one, Excel garbles everything beyond plain English",
            Self::Limit => "Excel leaves the rest out",
            Self::Hazard(hazard) => hazard.effect(),
        }
    }

    pub fn remedy(self) -> Option<Step> {
        match self {
            Self::Invisible | Self::InnerBom => Some(Step::Invisible),
            Self::OddSpace => Some(Step::Spaces),
            Self::SoftHyphen => Some(Step::SoftHyphens),
            Self::Bidi => Some(Step::BidiMarks),
            Self::Lookalike => Some(Step::Lookalikes),
            Self::NotNfc => Some(Step::Nfc),
            Self::RepeatedHeader => Some(Step::RepeatedHeaders),
            Self::LineEnds => Some(Step::LineEnds),
            _ => None,
        }
    }

    /// Whether text is missing or unreadable, and not just at risk.
    pub fn is_grave(self) -> bool {
        self <= Self::Mojibake
    }
}

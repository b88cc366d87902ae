//! What can be wrong with the syntax around the values.

use std::ops::Range;

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    /// A quote that runs to the end, or over a line end and into another cell's quote.
    UnclosedQuote {
        line: u64,
    },
    RowTooLong {
        line: u64,
    },
    /// A quoted cell whose lines look like rows of their own.
    SwallowedRows {
        line: u64,
    },
    /// Quotes that do not pair up, and are kept as text.
    StrayQuotes,
    /// A byte order mark before a row.
    StrayMark,
    /// The Ctrl-Z with which DOS programs end a file.
    EndMark,
    RepeatedHeader,
    Ragged {
        cells: usize,
        usual: usize,
    },
    Syntax {
        fault: SyntaxFault,
        line: u64,
    },
    /// Why a page has no table to give.
    Page(PageFault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxFault {
    UnclosedString,
    Unexpected,
    CutShort,
    TooDeep,
    /// From here on, the text is taken as lines.
    TooLong,
    /// A PHP-serialised value whose lengths fit its strings in no way.
    WrongLengths,
    /// Bytes in a dump that are no text, so that converting them would spoil them.
    BinaryData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageFault {
    NoSuchTable { tables: usize },
    PageTooLarge,
    TableTooLarge,
}

/// How a row has been mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowFix {
    QuoteIsText,
    Unwrapped,
    Answered,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub kind: FlawKind,
    pub range: Range<usize>,
    pub place: Place,
}

//! Words for where a value is, and for what is wrong with the syntax around it.

use std::fmt;

use crate::format::page::{LONGEST_PAGE, MOST_CELLS, MOST_FILLED_BYTES, PageTable};
use crate::format::table::{LONGEST_ROW, column_name};
use crate::format::{DEEPEST, FlawKind, LONGEST_HELD, PageFault, Path, Place, SyntaxFault};
use crate::report::phrase::{self, count, number};

impl Place {
    /// As a spreadsheet names it, if it is a cell: `B7`.
    pub fn cell_name(&self) -> Option<String> {
        let Self::Cell { row, column, .. } = self else { return None };
        Some(format!("{}{}", column_name(*column), row + 1))
    }

    /// As scripts know it: `B7`, `/items/3/name` or `line 12`.
    pub fn key(&self) -> String {
        match self {
            Self::Line(line) => format!("line {line}"),
            Self::Cell { .. } => self.cell_name().unwrap_or_default(),
            Self::Path { path, .. } => path.pointer(),
        }
    }
}

/// The end of a long path tells more than its start.
fn short_path(path: &Path) -> String {
    const MOST_STEPS: usize = 4;
    let steps = path.steps();
    let left_out = steps.len().saturating_sub(MOST_STEPS);
    let end: String = steps[left_out..].iter().map(|step| step.pointer()).collect();
    if left_out > 0 { format!("…{end}") } else { end }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = self.cell_name().unwrap_or_default();
        match self {
            Self::Line(line) => write!(formatter, "line {}", number(*line)),
            Self::Path { path, line } if *path == Path::default() => {
                Self::Line(*line).fmt(formatter)
            }
            Self::Path { path, line: 1 } => formatter.write_str(&short_path(path)),
            Self::Path { path, line } => {
                write!(formatter, "{} on line {}", short_path(path), number(*line))
            }
            Self::Cell { row, line, .. } if row + 1 == *line => write!(formatter, "cell {cell}"),
            Self::Cell { line, .. } => {
                write!(formatter, "cell {cell}, on line {} of the source", number(*line))
            }
        }
    }
}

impl fmt::Display for FlawKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::UnclosedQuote { line } => {
                format!("the quote that opens on line {line} is never closed")
            }
            Self::RowTooLong { line } => format!(
                "the row on line {line} takes more than {}",
                phrase::size(LONGEST_ROW as u64)
            ),
            Self::SwallowedRows { line } => format!(
                "the quote that opens on line {line} runs on over lines that look like rows"
            ),
            Self::StrayQuotes => "the quotes in this cell do not pair up".into(),
            Self::StrayMark => "a byte order mark before a row".into(),
            Self::Syntax { fault, line } => syntax_fault(*fault, &number(*line)),
            Self::Page(fault) => page_fault(*fault),
            Self::RepeatedHeader => "this row repeats the header".into(),
            Self::EndMark => "a DOS end mark".into(),
            Self::Ragged { cells, usual } => {
                format!("this row has {} where most have {usual}", count(*cells as u64, "cell"))
            }
        })
    }
}

fn syntax_fault(fault: SyntaxFault, line: &str) -> String {
    match fault {
        SyntaxFault::UnclosedString => {
            format!("what opens with a quote or a comment sign on line {line} is never closed")
        }
        SyntaxFault::Unexpected => format!("the syntax is broken on line {line}"),
        SyntaxFault::CutShort => format!("the text is cut short on line {line}"),
        SyntaxFault::TooDeep => format!(
            "line {line} is nested more than {DEEPEST} deep, and what lies deeper has no place of its own"
        ),
        SyntaxFault::TooLong => format!(
            "what starts on line {line} is longer than {}, so the rest is read as plain lines",
            phrase::size(LONGEST_HELD as u64)
        ),
        SyntaxFault::WrongLengths => {
            format!("a PHP-serialised value on line {line} is damaged, so its text is not repaired")
        }
        SyntaxFault::BinaryData => {
            format!("line {line} has binary data, which a change of encoding spoils")
        }
    }
}

fn page_fault(fault: PageFault) -> String {
    match fault {
        PageFault::NoSuchTable { tables: 0 } => "this page has no table".into(),
        PageFault::NoSuchTable { tables } => {
            format!("this page has only {}", count(tables as u64, "table"))
        }
        PageFault::PageTooLarge => format!(
            "tables are found only in a page of up to {}",
            phrase::size(LONGEST_PAGE as u64)
        ),
        PageFault::TableTooLarge => format!(
            "with their spans filled in, the tables of a page can have up to {} and {} of text",
            count(MOST_CELLS as u64, "cell"),
            phrase::size(MOST_FILLED_BYTES as u64)
        ),
    }
}

impl PageTable {
    /// `number` counts from 0.
    pub fn title(&self, number: usize) -> String {
        let size = match self.is_too_large {
            true => "too large".into(),
            false => format!(
                "{}, {}",
                count(self.rows.len() as u64, "row"),
                count(self.columns as u64, "column")
            ),
        };
        format!("Table {}: {size}", number + 1)
    }
}

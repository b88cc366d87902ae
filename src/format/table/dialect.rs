//! Which character separates the cells, and where the header is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Quotes;
use crate::text::misreading::without_classic;

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// What the user has said about a table's broken rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowAnswers {
    /// Whether even the sure mendings are left out.
    pub skips_sure: bool,
    /// Whole lines as a file has them, without the last line end, and the rows that they are to be.
    pub by_text: Arc<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub separator: u8,
    pub quotes: Quotes,
    /// The first line is Excel's `sep=;`, which is not a row.
    pub has_sep_line: bool,
    /// Each row is as wide as the first, though the empty cells at its end may not be written.
    pub is_sheet: bool,
    /// How many cells most rows have.
    pub columns: usize,
    /// Rows before this line are titles.
    pub header_line: u64,
    /// The header's number among the rows, from 0.
    pub header_row: u64,
    /// The header's cells.
    pub headings: Vec<String>,
    /// The first cell of each title row.
    pub titles: Vec<String>,
    /// Another separator that fits as well, and the first line that has it.
    pub rival: Option<(u8, u64)>,
    /// Each row ends in a separator.
    pub has_trailing_separator: bool,
    /// The header, and so each row, is written as one quoted cell.
    pub is_wrapped: bool,
    /// `None` where no row is mended, as when the table is written as text.
    pub answers: Option<RowAnswers>,
}

impl Dialect {
    pub fn plain(separator: u8) -> Self {
        Self {
            separator,
            quotes: Quotes::Doubled,
            headings: Vec::new(),
            has_sep_line: false,
            is_sheet: false,
            columns: 1,
            header_line: 0,
            header_row: 0,
            titles: Vec::new(),
            rival: None,
            has_trailing_separator: false,
            is_wrapped: false,
            answers: None,
        }
    }

    /// Whether a space follows each separator of the header.
    pub fn has_spaced_cells(&self) -> bool {
        self.headings.len() > 1 && self.headings[1..].iter().all(|own| own.starts_with(' '))
    }

    /// What each column is known by in another file too: its heading in lower case, if that is its own.
    pub fn column_keys(&self) -> Vec<Option<String>> {
        let key = |heading: &String| {
            without_classic(heading).as_ref().unwrap_or(heading).trim().to_lowercase()
        };
        let mut seen = std::collections::BTreeSet::new();
        self.headings
            .iter()
            .map(key)
            .map(|key| (!key.is_empty() && seen.insert(key.clone())).then_some(key))
            .collect()
    }
}

//! Tables: their dialect, their cells, and writing them so that cells stay text.

mod amount;
mod cells;
mod column;
mod date;
mod detect;
mod dialect;
mod dotted;
mod formula;
pub mod hazard;
mod marks;
mod mending;
mod number;
mod parser;
mod quotes;
mod write;

pub use super::RowFix;
pub use amount::Amount;
pub(super) use cells::recognise;
pub use cells::{Cells, LONGEST_ROW};
pub use column::{Ambiguity, Census, ColumnType, Conventions, FigureSpelling, column_types};
pub use date::{Date, DateOrder};
pub use dialect::{Dialect, RowAnswers, SEPARATORS};
pub use formula::looks_like_formula;
pub use hazard::{Hazard, Limit, hazard, marked_hazard};
pub use marks::Marks;
pub use mending::{BrokenRow, MendingWay, split_rows};
pub use number::{DecimalMark, Number};
pub use parser::{Parser, Row};
pub use quotes::Quotes;
pub use write::{RowWriter, quote_leading_id};

/// A spreadsheet's name for a column that counts from 0: `A`, `B`, … `AA`.
pub fn column_name(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26).checked_sub(1).map_or(last.into(), |rest| format!("{}{last}", column_name(rest)))
}

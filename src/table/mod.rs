//! Tables: their dialect, their cells, and writing them so that cells stay text.

mod dialect;
mod index;
mod parser;
mod write;

pub use dialect::{Dialect, separator_name};
pub use index::RowIndex;
pub use parser::{Parser, Row, UnclosedQuote};
pub use write::{RowWriter, looks_like_formula};

//! Any row of a table, found by its number, for a view.

use crate::issues::Plan;
use index::RowIndex;
use page_rows::PageRows;
use rows::Rows;

pub(super) mod index;
pub(super) mod page_rows;
pub(super) mod rows;

/// Starts to look for them in the background.
pub fn rows_of(plan: &Plan) -> Box<dyn Rows> {
    match plan.choices.table {
        Some(number) => Box::new(PageRows::start(plan.reader(), number)),
        None => Box::new(RowIndex::start(plan.reader(), &plan.choices)),
    }
}

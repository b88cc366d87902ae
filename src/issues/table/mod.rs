//! Any row of a table, found by its number, for a view.

pub(super) mod index;
pub(super) mod page_rows;
pub(super) mod rows;

//! What decisions know a column by: its heading, or else its letter in brackets.

use std::sync::Arc;

use crate::format::Place;
use crate::format::table::column_name;
use crate::issues::Site;

/// For each column, its heading if that is its own.
#[derive(Clone)]
pub struct ColumnKeys(pub(in crate::issues) Arc<[Option<String>]>);

impl ColumnKeys {
    pub fn get(&self, column: usize) -> String {
        let heading = self.0.get(column).cloned().flatten();
        heading.unwrap_or_else(|| format!("({})", column_name(column).to_lowercase()))
    }

    pub(in crate::issues) fn of(&self, site: &Site) -> Option<String> {
        let Place::Cell { column, .. } = site.value.label.place else { return None };
        Some(self.get(column))
    }
}

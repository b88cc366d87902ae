//! Knowing a row again in another file, and making sure that no other row is taken for it.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::Place;
use crate::issues::decisions::column_keys::ColumnKeys;
use crate::issues::decisions::neighbours::fields;
use crate::issues::{AnswerContext, Site};

/// A key that is made from a wider row has its first cells.
const MOST_CELLS: usize = 64;
/// In bytes. A longer text is kept as its start and a checksum.
const LONGEST_CELL: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowKey {
    /// The first two other cells of the row with ` | ` between them, or the value's path.
    Leading(String),
    /// Other cells of the row or members of the record, by their names.
    Cells(BTreeMap<String, String>),
}

impl RowKey {
    pub fn of_cells(cells: impl Iterator<Item = (String, impl AsRef<str>)>) -> Self {
        Self::Cells(cells.map(|(name, text)| (name, abridged(text.as_ref()))).collect())
    }

    /// By the rest of its row, if that has any text.
    pub(in crate::issues) fn of(site: &Site, columns: &ColumnKeys) -> Option<Self> {
        let cells: Vec<_> = fields(site, columns).take(MOST_CELLS).collect();
        let has_text = cells.iter().any(|(_, text)| !text.trim().is_empty());
        has_text.then(|| Self::of_cells(cells.into_iter()))
    }

    /// For a value that has no row to go by: its path, or else its own text alone.
    pub(in crate::issues) fn without_row(site: &Site) -> Self {
        match &site.value.label.place {
            Place::Path { path, .. } => Self::Leading(path.pointer()),
            Place::Cell { .. } | Place::Line(_) => Self::Cells(BTreeMap::new()),
        }
    }
}

fn abridged(text: &str) -> String {
    if text.len() <= LONGEST_CELL {
        return text.into();
    }
    let mut sum = flate2::Crc::new();
    sum.update(text.as_bytes());
    format!("{}… {:08x}", &text[..text.floor_char_boundary(LONGEST_CELL / 2)], sum.sum())
}

/// The sets of cells that some keys name. They are few, however many the keys are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::issues) struct Shapes {
    names: BTreeSet<Vec<String>>,
    has_leading: bool,
}

impl Shapes {
    pub fn add(&mut self, key: &RowKey) {
        match key {
            RowKey::Leading(_) => self.has_leading = true,
            RowKey::Cells(cells) => _ = self.names.insert(cells.keys().cloned().collect()),
        }
    }

    /// Each context with a key of these shapes that `site` is in, the most particular first.
    pub fn contexts(&self, site: &Site, columns: &ColumnKeys) -> Vec<AnswerContext> {
        let mut keys = Vec::new();
        if !self.names.is_empty() {
            let all: BTreeMap<_, _> = fields(site, columns).collect();
            keys.extend(self.names.iter().filter_map(|names| {
                let cell = |name: &String| Some((name.clone(), abridged(all.get(name)?)));
                names.iter().map(cell).collect::<Option<BTreeMap<_, _>>>()
            }));
            keys.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        }
        let leading = self.has_leading.then(|| site.leading_key()).flatten().map(RowKey::Leading);
        let column = columns.of(site);
        let columns = [Some(column.clone()), column.map(|_| None)];
        let in_columns = |key: RowKey| {
            let columns = columns.clone().into_iter().flatten();
            columns.map(move |column| AnswerContext { column, row: Some(key.clone()) })
        };
        keys.into_iter().map(RowKey::Cells).chain(leading).flat_map(in_columns).collect()
    }
}

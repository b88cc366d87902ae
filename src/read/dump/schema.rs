//! The tables that a dump creates.

use std::collections::HashMap;
use std::ops::Range;

use super::SqlCharset;
use crate::base::span::Span;

#[derive(Default)]
pub struct Schema {
    /// Those of all tables, so that a number names one.
    pub columns: Vec<Column>,
    pub(super) tables: Vec<DumpTable>,
    /// By the last part of their names.
    by_name: HashMap<String, Vec<usize>>,
}

#[derive(Default)]
pub(super) struct DumpTable {
    pub name: String,
    pub columns: Range<usize>,
    pub indexes: Vec<Index>,
    /// MySQL's, in lower case.
    pub engine: String,
    pub has_old_row_format: bool,
}

pub(super) struct Index {
    /// Each column, and how many characters of it count if not all.
    pub parts: Vec<(usize, Option<u64>)>,
    pub is_full_text: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColumnContent {
    Text,
    Bytes,
    /// One or some of the values that its type lists.
    Choice,
    #[default]
    Other,
}

/// A column's part in a unique key.
#[derive(Clone, Copy)]
pub struct KeyUse {
    /// It tells the keys of a table apart.
    pub key: usize,
    pub prefix: Option<u64>,
    /// Whether the key is on an expression, such as `lower(name)`.
    pub is_derived: bool,
}

#[derive(Default)]
pub struct Column {
    pub name: String,
    pub table: usize,
    pub content: ColumnContent,
    /// `None` if the dump does not say, or its database has one for all columns.
    pub charset: Option<SqlCharset>,
    /// Where it names none: one that it may turn out to have.
    pub(super) presumed: Option<SqlCharset>,
    /// In lower case. `None` where equal means the same characters.
    pub collation: Option<String>,
    pub keys: Vec<KeyUse>,
    /// The first of the columns that foreign keys join it to, or itself.
    pub linked: usize,
    /// Whether a check, a generated column or the partitions could come out otherwise for another text.
    pub is_computed_with: bool,
    /// Whether something else in the dump depends on its character set.
    pub(super) is_tied: bool,
    /// In lower case, with the number in its brackets.
    pub(super) type_name: String,
    pub(super) size: Option<u64>,
    pub(super) written: DefinitionSpans,
}

/// Where the parts of a column's definition are.
#[derive(Default)]
pub(super) struct DefinitionSpans {
    pub type_name: Span,
    pub type_end: u64,
    pub charset: Option<Span>,
    pub collation: Option<Span>,
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Schema {
    pub(super) fn add_table(&mut self, name: String) -> usize {
        let (number, end) = (self.tables.len(), self.columns.len());
        self.by_name.entry(last_part(&name).to_lowercase()).or_default().push(number);
        self.tables.push(DumpTable { name, columns: end..end, ..DumpTable::default() });
        number
    }

    /// The latest of that name among the first `created`, since a dump can have several databases.
    pub(super) fn table_called(&self, name: &str, created: usize) -> Option<usize> {
        let all = self.by_name.get(&last_part(name).to_lowercase())?;
        let mut earlier = all[..all.partition_point(|&table| table < created)].iter().rev();
        earlier.clone().find(|&&table| self.tables[table].name == name).or(earlier.next()).copied()
    }

    pub(super) fn column_called(&self, table: usize, name: &str) -> Option<usize> {
        let mut columns = self.tables[table].columns.clone();
        let exact = columns.clone().find(|&column| self.columns[column].name == name);
        exact.or_else(|| {
            columns.find(|&column| self.columns[column].name.eq_ignore_ascii_case(name))
        })
    }

    /// Such as `orders.city`.
    pub fn full_name(&self, column: usize) -> String {
        let column = &self.columns[column];
        format!("{}.{}", self.tables[column.table].name, column.name)
    }

    /// `column`, if there is one of that number, and the later ones that foreign keys join to it.
    pub fn linked_to(&self, column: usize) -> impl Iterator<Item = usize> {
        let is_tied = self.columns.get(column).map(|own| own.is_tied);
        let end =
            is_tied.map_or(0, |is_tied| if is_tied { self.columns.len() } else { column + 1 });
        (column..end).filter(move |&other| self.columns[other].linked == column)
    }

    /// Whether an index or another column depends on it.
    pub fn is_key(&self, column: usize) -> bool {
        let own = &self.columns[column];
        let mut indexes = self.tables[own.table].indexes.iter().filter(|index| !index.is_full_text);
        own.is_tied || indexes.any(|index| index.parts.iter().any(|(part, _)| *part == column))
    }

    fn first_linked(&self, mut column: usize) -> usize {
        while self.columns[column].linked != column {
            column = self.columns[column].linked;
        }
        column
    }

    /// Joins each pair of columns.
    pub(super) fn link(&mut self, pairs: Vec<[usize; 2]>) {
        for pair in pairs {
            let [one, other] = pair.map(|column| self.first_linked(column));
            self.columns[one.max(other)].linked = one.min(other);
            pair.into_iter().for_each(|column| self.columns[column].is_tied = true);
        }
        for column in 0..self.columns.len() {
            let first = self.first_linked(column);
            self.columns[column].linked = first;
            self.columns[first].is_computed_with |= self.columns[column].is_computed_with;
        }
    }
}

impl Column {
    /// Whether it can take `new`, given that it could take `old`.
    pub fn has_letters_of(&self, new: &str, old: &str) -> bool {
        let charset = self.charset.as_ref().or(self.presumed.as_ref());
        charset.is_none_or(|charset| charset.has_letters_of(new, old))
    }

    /// The same for its length. A column that `is_widened` holds as many characters as before.
    pub fn has_room_for(&self, new: &str, old: &str, is_widened: bool) -> bool {
        let is_legacy = self.charset.as_ref().is_some_and(SqlCharset::is_legacy);
        let width = self.charset.as_ref().map_or(1, SqlCharset::width) as usize;
        let len = |text: &str| match self.most_bytes() {
            Some(_) if !is_legacy => text.len(),
            Some(_) if !is_widened => text.chars().map(|c| c.len_utf8().min(width)).sum(),
            _ => text.chars().count(),
        };
        let most = self.most_bytes().or(self.size).filter(|_| self.content == ColumnContent::Text);
        most.is_none_or(|most| len(new) <= len(old).max(most as usize))
    }

    /// MySQL measures these types in bytes.
    pub(super) fn most_bytes(&self) -> Option<u64> {
        let bytes =
            ["tinytext", "text", "mediumtext"].iter().position(|own| *own == self.type_name)?;
        self.charset.as_ref().map(|_| (1 << (8 * (bytes + 1))) - 1)
    }
}

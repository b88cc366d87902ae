//! Making one of MySQL's columns `utf8mb4`, where its table allows that.

use std::collections::BTreeSet;

use super::schema::DumpTable;
use super::{ByteEdit, Column, ColumnContent, Schema, SqlCharset};
use crate::base::span::Span;

/// In bytes: the limits of a row, of InnoDB's part of it that lies in one page, and of a key.
const LONGEST_ROW: u64 = 65_535;
const LONGEST_IN_PAGE: u64 = 8_000;
const LONGEST_KEY: u64 = 3_072;
const LONGEST_MYISAM_KEY: u64 = 1_000;
const LONGEST_OLD_KEY_PART: u64 = 767;
/// In bytes: what InnoDB keeps in the page of a value that can be longer than [`LONGEST_INLINE`].
const POINTER: u64 = 40;
const LONGEST_INLINE: u64 = 255;
/// In bytes: enough for a number, a date or the pointer to a long text.
const OTHER_VALUE: u64 = 12;

impl Schema {
    /// Adds `column` to those that are `widened`, with the others of any full-text index on it, unless
    /// one of them is `barred` or the table would not load.
    pub fn widen(&self, column: usize, widened: &mut BTreeSet<usize>, barred: &BTreeSet<usize>) {
        let table = &self.tables[self.columns[column].table];
        let mut added = BTreeSet::from([column]);
        let full_text = || table.indexes.iter().filter(|index| index.is_full_text);
        for index in full_text().flat_map(|_| full_text()) {
            if index.parts.iter().any(|(part, _)| added.contains(part)) {
                added.extend(index.parts.iter().map(|(part, _)| part));
            }
        }
        let is_free = |column: &usize| {
            let Column { content, is_tied, .. } = self.columns[*column];
            content == ColumnContent::Text && !is_tied && !barred.contains(column)
        };
        let is_wide = |column| widened.contains(&column) || added.contains(&column);
        if added.iter().all(is_free) && self.loads(table, is_wide) {
            widened.extend(added);
        }
    }

    fn loads(&self, table: &DumpTable, is_wide: impl Fn(usize) -> bool) -> bool {
        let bytes = |column: usize, prefix: Option<u64>, is_wide: bool| {
            let Column { content, size, charset, .. } = &self.columns[column];
            let width = if is_wide { 4 } else { charset.as_ref().map_or(1, SqlCharset::width) };
            let characters = prefix.or(*size).filter(|_| *content != ColumnContent::Other);
            // A decimal takes four bytes for nine digits.
            let other = OTHER_VALUE.max(size.unwrap_or(0).min(65) / 2);
            characters.map_or(other, |characters| characters.saturating_mul(width).min(1 << 32))
        };
        let is_innodb = matches!(table.engine.as_str(), "" | "innodb");
        let longest = if is_innodb { LONGEST_KEY } else { LONGEST_MYISAM_KEY };
        let longest_part = if table.has_old_row_format { LONGEST_OLD_KEY_PART } else { longest };
        let mut affected = table.indexes.iter().filter(|index| {
            !index.is_full_text && index.parts.iter().any(|&(column, _)| is_wide(column))
        });
        let keys_fit = affected.all(|index| {
            let parts =
                index.parts.iter().map(|&(column, prefix)| bytes(column, prefix, is_wide(column)));
            parts.clone().all(|part| part <= longest_part) && parts.sum::<u64>() <= longest
        });
        let row = |is_wide: &dyn Fn(usize) -> bool, counted: fn(u64) -> u64| -> u64 {
            table
                .columns
                .clone()
                .map(|column| counted(bytes(column, None, is_wide(column))) + 2)
                .sum()
        };
        let in_page = |bytes| if bytes > LONGEST_INLINE { POINTER } else { bytes };
        keys_fit
            && row(&is_wide, |bytes| bytes) <= LONGEST_ROW
            && (!is_innodb
                || row(&is_wide, in_page) <= LONGEST_IN_PAGE.max(row(&|_| false, in_page)))
    }
}

impl Column {
    /// The collation of `utf8mb4` that is most like its own.
    pub fn wide_collation(&self) -> String {
        let own = self.collation.as_deref().unwrap_or_default();
        let is_legacy = self.charset.as_ref().is_some_and(SqlCharset::is_legacy);
        let kind = match own.split_once('_').map_or("general_ci", |(_, kind)| kind) {
            kind if !is_legacy && !kind.contains("mysql500") => kind,
            kind if kind.ends_with("bin") || kind.ends_with("_cs") => "bin",
            kind @ ("swedish_ci" | "danish_ci" | "german2_ci" | "spanish_ci" | "turkish_ci") => {
                kind
            }
            _ => "general_ci",
        };
        format!("utf8mb4_{kind}")
    }

    /// What makes it `utf8mb4`. A type that is measured in bytes grows, so as to hold as many characters.
    pub fn widening(&self) -> Vec<ByteEdit> {
        let (written, collation) = (&self.written, self.wide_collation());
        let is_legacy = self.charset.as_ref().is_some_and(SqlCharset::is_legacy);
        let larger = match self.type_name.as_str() {
            "tinytext" => Some("text"),
            "text" => Some("mediumtext"),
            "mediumtext" => Some("longtext"),
            _ => None,
        };
        let grown = larger.filter(|_| is_legacy).map(|name| (written.type_name, name.into()));
        let mut edits: Vec<ByteEdit> = grown.into_iter().collect();
        match (written.charset, written.collation) {
            (charset, Some(own)) => {
                edits.extend(charset.map(|span| (span, "utf8mb4".into())));
                edits.push((own, collation));
            }
            (Some(span), None) => edits.push((span, format!("utf8mb4 COLLATE {collation}"))),
            (None, None) => edits.push((
                Span::at(written.type_end, 0),
                format!(" CHARACTER SET utf8mb4 COLLATE {collation}"),
            )),
        }
        edits
    }
}

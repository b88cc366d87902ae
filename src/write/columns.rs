//! Giving the columns that have one heading the same type in every workbook of a batch.

use std::collections::BTreeMap;

use super::remark::ExportRemark;
use crate::format::table::{self, Ambiguity, Census, ColumnType, Conventions};
use crate::issues::{Plan, Tally};

type Typing = Result<ColumnType, Ambiguity>;

/// What is known of each table's columns.
#[derive(Default)]
pub(super) struct Censuses(Vec<TableCensus>);

struct TableCensus {
    headings: Vec<Option<String>>,
    censuses: Vec<Census>,
    conventions: Conventions,
    separator: u8,
}

/// One table's column.
struct ColumnTyping {
    alone: Typing,
    /// With the cells of all tables as evidence.
    joined: Typing,
    is_ambiguous: bool,
    separator: u8,
}

impl TableCensus {
    fn heading(&self, column: usize) -> Option<&str> {
        self.headings.get(column)?.as_deref()
    }
}

impl Censuses {
    pub fn add(&mut self, plan: &Plan, tally: Tally) {
        self.0.extend(plan.rows().map(|dialect| TableCensus {
            headings: dialect.column_keys(),
            censuses: tally.table.censuses,
            conventions: plan.choices.conventions,
            separator: dialect.separator,
        }));
    }

    /// By heading, for the columns that would not be alike by themselves.
    pub fn shared_types(&self, remark: &dyn Fn(ExportRemark)) -> BTreeMap<String, ColumnType> {
        let mut all = BTreeMap::<&str, Census>::new();
        for table in &self.0 {
            for (column, census) in table.censuses.iter().enumerate() {
                table
                    .heading(column)
                    .into_iter()
                    .for_each(|key| all.entry(key).or_default().absorb(census));
            }
        }
        let mut columns = BTreeMap::<&str, Vec<ColumnTyping>>::new();
        for table in &self.0 {
            let own = table.censuses.iter().enumerate();
            let joined: Vec<_> = own
                .map(|(column, own)| table.heading(column).map_or(own, |key| &all[key]).clone())
                .collect();
            let [alone, joined] = [&table.censuses, &joined]
                .map(|censuses| table::column_types(censuses, table.conventions, table.separator));
            for (column, (alone, joined)) in alone.into_iter().zip(joined).enumerate() {
                let Some(key) = table.heading(column) else { continue };
                let is_ambiguous = table.censuses[column].ambiguity().is_some();
                let separator = table.separator;
                columns.entry(key).or_default().push(ColumnTyping {
                    alone,
                    joined,
                    is_ambiguous,
                    separator,
                });
            }
        }
        let shared = columns.into_iter().filter_map(|(key, columns)| {
            let typing = shared_type(&columns)?;
            remark(ExportRemark::Column(key, typing));
            Some((key.into(), typing.unwrap_or(ColumnType::Text)))
        });
        shared.collect()
    }
}

/// `None` if they are alike already, though one file may write `0,5` and another `0.5`.
fn shared_type(columns: &[ColumnTyping]) -> Option<Typing> {
    let kind = |column: &ColumnTyping| column.alone.map(|kind| std::mem::discriminant(&kind));
    if columns.iter().all(|column| kind(column) == kind(&columns[0])) {
        return None;
    }
    let Some(shared) = columns.iter().find_map(|column| column.joined.ok()) else {
        return Some(columns[0].joined);
    };
    // What `1.500` means in one file is no evidence about a file with other habits.
    let has_one_separator = columns.iter().all(|column| column.separator == columns[0].separator);
    let agrees = |column: &ColumnTyping| {
        column.joined.is_err_and(|_| has_one_separator) || column.joined == Ok(shared)
    };
    let keeps_values = |column: &ColumnTyping| {
        !column.is_ambiguous || column.alone.map_or(has_one_separator, |own| own == shared)
    };
    let is_safe = columns.iter().all(|column| agrees(column) && keeps_values(column));
    Some(Ok(if is_safe { shared } else { ColumnType::Text }))
}

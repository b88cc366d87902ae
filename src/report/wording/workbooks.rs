//! Words for what is done to a whole workbook.

use std::fmt;

use crate::format::table::column_name;
use crate::report::phrase::{self, count};
use crate::report::warnings::{self, Concern};
use crate::write::{Hindrance, MacroFault, RepairedWorkbook};

/// A warning counts any further cells.
const MOST_NAMED: usize = 8;

impl RepairedWorkbook {
    pub fn summary(&self) -> String {
        let cells = format!(
            "{} changed in {}",
            count(self.changed, "cell"),
            count(self.sheets.len() as u64, "sheet")
        );
        match self.followed {
            0 => cells,
            places => format!(
                "{cells}, and {} where a formula, a rule or a list quotes such text",
                count(places, "place")
            ),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let sheets = self.sheets.iter().flat_map(|(plan, tally)| {
            let name = plan.reader().source().origin().sheet().unwrap_or_default();
            warnings::of_export(plan, tally)
                .filter(|warning| warning.concern != Concern::Formulas)
                .map(move |warning| format!("in {name}, {warning}"))
        });
        let left = self.left.iter().map(|(why, cells)| {
            let state = if *why == Hindrance::Cleaning { "uncleaned" } else { "unchanged" };
            format!(
                "{} left {state} ({}), since {}",
                count(cells.len() as u64, "cell"),
                named(cells),
                why.cause()
            )
        });
        let stale = (!self.stale.is_empty()).then(|| {
            format!(
                "the result of {} may change with the text ({}). It is left for a spreadsheet to work out when it opens the copy",
                count(self.stale.len() as u64, "formula"),
                named(&self.stale)
            )
        });
        let macros = self
            .drops_macros
            .then(|| "its macros are left out, since this kind of file holds none".into());
        sheets.chain(left).chain(stale).chain(macros).collect()
    }
}

fn named(cells: &[(String, (u32, u32))]) -> String {
    let name = |(sheet, (row, column)): &(String, (u32, u32))| {
        format!("{sheet}!{}{}", column_name(*column as usize), row + 1)
    };
    let names = cells.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
    match cells.len().saturating_sub(MOST_NAMED) {
        0 => names,
        more => format!("{names} and {} more", phrase::number(more as u64)),
    }
}

impl Hindrance {
    /// Completes "since …".
    fn cause(self) -> &'static str {
        match self {
            Self::NoText => "a formula's result, a number and a blank are not rewritten",
            Self::Heading => "a table, a pivot table or a macro knows a column by that heading",
            Self::Cleaning => {
                "a formula or a filter looks at the text, and could find something else"
            }
            Self::Copies => "the same text stays in another cell, and a formula may match the two",
            Self::Merges => {
                "a table or a pivot table has the new text already, and cannot have it twice"
            }
            Self::MergesKeys => {
                "a formula searches cells that have the new text already, and would find something else"
            }
            Self::Sorted => "a lookup there relies on the order of the texts",
            Self::Quoted => "a formula uses the text in a way that cannot follow the change",
        }
    }
}

impl fmt::Display for MacroFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Macros => "the workbook has macros, which this kind of file cannot hold. End the name in .xlsm to keep them (on the command line, --allow-loss leaves them out)",
            Self::MacroSheets => "the workbook has sheets of macros, which this kind of file cannot hold. End the name in .xlsm",
        })
    }
}

pub(super) fn uncalculated(cells: u64, (row, column): (u32, u32)) -> String {
    format!(
        "the workbook was saved without the result of {} (see cell {}{}). Open it in a spreadsheet and save it again",
        count(cells, "formula"),
        column_name(column as usize),
        row + 1
    )
}

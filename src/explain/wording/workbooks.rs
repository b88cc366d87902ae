//! Words for what is done to a whole workbook.

use crate::explain::phrase::count;
use crate::fix::export::Repaired;
use crate::format::table::column_name;

impl Repaired {
    pub fn summary(&self) -> String {
        format!(
            "{} changed in {}",
            count(self.changed, "cell"),
            count(self.sheets.len() as u64, "sheet")
        )
    }

    pub fn warnings(&self) -> Vec<String> {
        let sheets = self.sheets.iter().flat_map(|(plan, tally)| {
            let name = plan.reader().source().origin().sheet().unwrap_or_default();
            tally.warnings(plan).into_iter().map(move |warning| format!("in {name}, {warning}"))
        });
        let left = (self.left > 0).then(|| format!("{} left unchanged: a formula's result, a heading of an Excel table and a blank are not rewritten", count(self.left, "cell")));
        sheets.chain(left).collect()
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

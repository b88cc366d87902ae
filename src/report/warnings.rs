//! All that may be wrong in an exported text, for the window, the command line and the library alike.

use std::fmt;

use crate::format::table::Ambiguity;
use crate::issues::{Plan, Tally};

const OUTDATED_RESULTS: &str = "the results of this sheet’s formulas were worked out from the garbled \
    text, and may be wrong. Repair the workbook whole, and let a spreadsheet work them out again";

/// What a warning is about, so that each front end can add its own way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    /// Another encoding reads nearly as well.
    Encoding,
    /// Something stays wrong or unsure in the output.
    Output,
    /// A sheet is written as a table, with results that its repair has outdated.
    Formulas,
    /// A column of a workbook can be read in two ways.
    Column(Ambiguity),
    /// Excel would alter the CSV that is meant for it.
    Spreadsheet,
}

pub struct Warning {
    pub concern: Concern,
    text: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

pub fn of_export(plan: &Plan, tally: &Tally) -> impl Iterator<Item = Warning> + use<> {
    let about = |concern| move |text| Warning { concern, text };
    let guess = plan.opened.document.deciding_guess().filter(|_| plan.opened.chosen.is_none());
    let rival = guess.and_then(|guess| guess.close_call());
    let encoding = rival.map(|rival| format!("the encoding is a close call, since {rival}"));
    let is_outdated = plan.opened.document.input.formulas > 0
        && tally.repairs.garbled + tally.decisions.answered > 0;
    let formulas = is_outdated.then(|| OUTDATED_RESULTS.into());
    let columns = tally.ambiguities(plan).into_iter();
    (encoding.into_iter().map(about(Concern::Encoding)))
        .chain(tally.warnings(plan).into_iter().map(about(Concern::Output)))
        .chain(formulas.map(about(Concern::Formulas)))
        .chain(columns.map(|(why, text)| Warning { concern: Concern::Column(why), text }))
        .chain(tally.spreadsheet_warnings(plan).into_iter().map(about(Concern::Spreadsheet)))
}

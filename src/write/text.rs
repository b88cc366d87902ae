//! Exporting one text.

use std::io::Write;

use super::changes::ChangeLog;
use super::delivery::{DeliveryError, deliver};
use super::workbook;
use crate::base::job::Progress;
use crate::issues::{Format, Plan, Recorder, Tally};

/// To the plan's file, or to `stream` if it has none.
pub fn write(
    plan: &Plan,
    changes: &mut ChangeLog,
    stream: &mut dyn Write,
    progress: &Progress,
) -> Result<Tally, DeliveryError> {
    changes.ensure_apart(plan.reader().source(), &plan.destination)?;
    let export = |recorder: Option<&mut Recorder>| {
        plan.refusal.clone().map_or(Ok(()), Err)?;
        deliver(&plan.destination, plan.reader().source().access(), stream, |out| {
            let tally = match plan.format {
                Format::Xlsx => workbook::write(plan, out, recorder, progress)?,
                Format::Csv | Format::Text => plan.run_writing(out, recorder, progress)?,
            };
            progress.report(1, 1)?;
            Ok(tally)
        })
    };
    changes
        .recording(plan.reader().source().origin(), export)
        .map_err(DeliveryError::at(&plan.destination))
}

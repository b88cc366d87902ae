//! Exporting one text.

use std::io::Write;

use super::changes::ChangeLog;
use super::delivery::{DeliveryError, deliver};
use super::workbook;
use crate::base::job::Progress;
use crate::issues::{Format, Plan, Recorder, Stop, Tally};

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
            let tally = fill(plan, out, recorder, progress)?;
            progress.report(1, 1)?;
            Ok(tally)
        })
    };
    changes
        .recording(plan.reader().source().origin(), export)
        .map_err(DeliveryError::at(&plan.destination))
}

fn fill(
    plan: &Plan,
    out: &mut dyn Write,
    recorder: Option<&mut Recorder>,
    progress: &Progress,
) -> Result<Tally, Stop> {
    if plan.format == Format::Xlsx {
        return workbook::write(plan, out, recorder, progress);
    }
    plan.run_writing(out, recorder, progress)
}

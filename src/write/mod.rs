//! Writing an export: all of it or nothing.

mod archive;
mod book;
mod changes;
mod codes;
mod columns;
mod draft;
mod item;
mod landing;
pub mod mail;
mod many;
mod modes;
mod paths;
mod ready;
mod remark;
mod subject;
mod workbook;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub use archive::rename_members;
pub use book::{Hindrance, MacroFault};
pub use book::{Repaired, repair_workbook};
pub use changes::{Alteration, ChangeList, Changes, Listed, Reason, Spot, Unlanded};
pub use draft::{WriteFault, discard_drafts, is_locked, is_same_file};
pub use item::{Item, items_of};
pub use many::{Folder, Outcome, Report, Skip};
#[cfg(any(test, feature = "internals"))]
pub use paths::Paths;
pub use remark::Remark;
pub use subject::{LeftOut, Subject, Unfit, Wanted};

use crate::base::job::Progress;
use crate::issues::{Destination, Format, Plan, Recorder, Refusal, Stop, Tally};
use crate::read::source::{Access, Source};

/// A stream cannot take anything back, so up to this much is held until all of it is made.
const HELD_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub struct ExportError {
    pub destination: Destination,
    pub stop: Box<Stop>,
}

/// To the plan's file, or to `stream` if it has none.
pub fn write(
    plan: &Plan,
    changes: &mut Changes,
    stream: &mut dyn Write,
    progress: &Progress,
) -> Result<Tally, ExportError> {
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
        .map_err(ExportError::at(&plan.destination))
}

impl ExportError {
    pub fn at<S: Into<Stop>>(destination: &Destination) -> impl Fn(S) -> Self {
        |stop| Self { destination: destination.clone(), stop: Box::new(stop.into()) }
    }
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

/// Has `write` fill the destination's file, or `stream` if it has none. A new file gets that `access`.
fn deliver<T>(
    destination: &Destination,
    access: Access,
    stream: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Some(path) = destination.path() else { return to_stream(stream, write) };
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => to_stream(&mut File::create(path)?, write),
        found => draft::replace(path, access, |draft| {
            let written = write(draft)?;
            // A power cut must not cost the old file. With none to lose, waiting for the disk is only slow.
            if found.is_ok() {
                draft.sync_all()?;
            }
            Ok(written)
        }),
    }
}

/// Passes nothing on until it has had more than [`HELD_BYTES`].
struct Holding<'a> {
    held: Option<Vec<u8>>,
    out: &'a mut dyn Write,
}

impl Write for Holding<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(held) = self.held.take_if(|held| held.len().max(bytes.len()) > HELD_BYTES) {
            self.out.write_all(&held)?;
        }
        match &mut self.held {
            Some(held) => held.write(bytes),
            None => self.out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_stream<T>(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut holding = Holding { held: Some(Vec::new()), out };
    let written = write(&mut holding)?;
    holding.out.write_all(&holding.held.unwrap_or_default())?;
    holding.out.flush()?;
    Ok(written)
}

/// Writes a picture or a recipe, though not over any of the `open` inputs.
pub fn save<'a>(
    bytes: &[u8],
    path: &Path,
    mut open: impl Iterator<Item = &'a Source>,
) -> Result<(), ExportError> {
    let destination = Destination::File(path.into());
    let written = match fs::metadata(path) {
        _ if open.any(|source| destination.is_source(source)) => Err(Refusal::OntoSource.into()),
        Ok(found) if !found.is_file() => Err(WriteFault::NoPlainFile.into()),
        _ => draft::replace(path, Access::default(), |draft| Ok(draft.write_all(bytes)?)),
    };
    written.map_err(|stop| ExportError { destination, stop: Box::new(stop) })
}

//! Listing what an export would change.

use std::path::Path;

use super::export::{ExportError, ExportOptions};
use crate::base::job::Progress;
use crate::issues::{Destination, Format, Issue, Plan};
use crate::read::source::Origin;
use crate::write::{self, ChangeLog, Listed, Subject};

/// A cell, line or other value that an export changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Such as `B7`, `Orders!B7`, `/items/3/name`, `line 12` or `message 1, Subject`.
    pub place: String,
    /// The value as the source has it.
    pub before: String,
    /// The value as it is exported.
    pub after: String,
    /// Why, in words for people.
    pub reason: String,
}

/// Lists in order what [`export()`](crate::export()) would change, and writes nothing.
///
/// Of a workbook it takes the first sheet that is not hidden, unless the options name a member.
///
/// # Errors
///
/// Those of an export, apart from the ones that concern its destination.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let source = folder.path().join("in.csv");
/// std::fs::write(&source, "id,name\n1,Ana\n2,JosÃ©\n")?;
///
/// let changes = mojiscope::changes(&source, &Default::default())?;
/// assert_eq!(changes.len(), 1);
/// assert_eq!([&changes[0].place, &changes[0].after], ["B3", "José"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn changes(
    source: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<Vec<Change>, ExportError> {
    let source = source.as_ref();
    let mut changes = Vec::new();
    let mut list = |origin: &Origin, change: Listed| {
        let [place, before, after, reason] = change.fields(origin);
        changes.push(Change { place, before, after, reason });
        Ok(())
    };
    let format = options
        .choices()
        .format
        .map(|format| if format == Format::Xlsx { Format::Csv } else { format });
    let listed = match options.subject(source, &Destination::Undecided, format)? {
        Subject::Text(opened, _) => {
            let plan = Plan::new(opened, options.choices(), Destination::Undecided);
            let mut record =
                |entry: &Issue| list(plan.reader().source().origin(), Listed::Value(entry));
            plan.run_writing(&mut std::io::sink(), Some(&mut record), &Progress::default())
                .map(drop)
                .map_err(write::DeliveryError::at(&Destination::Undecided))
        }
        Subject::Whole(members, writer) => {
            let passed = &mut ChangeLog::passing_to(&mut list);
            options.write_back(&members, writer, &Destination::Undecided, passed).map(drop)
        }
    };
    listed.map(|()| changes).map_err(|error| ExportError::of(source, &error))
}

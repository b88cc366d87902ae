//! Making one table of several files.

use std::cell::RefCell;
use std::path::Path;

use super::export::{ExportError, ExportErrorKind, ExportOptions};
use crate::base::job::Progress;
use crate::identify::request::Target;
use crate::issues::recipe::Replay;
use crate::issues::{Destination, Format};
use crate::report::warnings;
use crate::write::combine::{Combination, Uncombined};
use crate::write::{ChangeLog, Item};

/// What [`combine()`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Combined {
    /// Each table's name in the last column, and how many rows it gave.
    pub tables: Vec<(String, u64)>,
    /// What was left out, and what was done to the columns, in words for people.
    pub changes: Vec<String>,
    /// What could make a total wrong, in words for people.
    pub warnings: Vec<String>,
}

/// Writes one table of all those in some files, folders, archives or workbooks, as `mojiscope export --combine` does.
///
/// # Errors
///
/// A table that cannot be read whole is named, and the destination is as it was.
///
/// ```
/// use mojiscope::{ExportFormat, ExportOptions};
///
/// let folder = tempfile::tempdir()?;
/// let [north, south, all] = ["north.csv", "south.csv", "all.csv"].map(|name| folder.path().join(name));
/// std::fs::write(&north, "item,kg\nnails,2.5\n")?;
/// std::fs::write(&south, "KG;Item\n0,75;glue\n")?;
///
/// let options = ExportOptions::default().format(ExportFormat::CsvForPrograms);
/// let combined = mojiscope::combine([&north, &south], &all, &options)?;
/// assert_eq!(combined.tables, [("north.csv".into(), 1), ("south.csv".into(), 1)]);
/// assert_eq!(
///     std::fs::read_to_string(&all)?,
///     "item,kg,source\r\nnails,2.5,north.csv\r\nglue,0.75,south.csv\r\n"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn combine(
    sources: impl IntoIterator<Item = impl AsRef<Path>>,
    destination: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<Combined, ExportError> {
    let (choices, said) = (options.choices(), RefCell::new(Vec::new()));
    if choices.format == Some(Format::Text) || options.has_member() {
        let message = "a combination takes every member, and is a CSV or a workbook";
        return Err(ExportError::new(ExportErrorKind::Usage, message.into(), None));
    }
    let requests =
        sources.into_iter().map(|path| options.request(Target::File(path.as_ref().into())));
    let items: Vec<_> =
        requests.map(|request| request.map(Item::named)).collect::<Result<_, _>>()?;
    let combination = Combination {
        choices: &choices,
        destination: &Destination::File(destination.as_ref().into()),
        choose: &|opened| Replay { opened, choices: choices.clone(), mismatches: Vec::new() },
        name_charset: None,
        takes_error_pages: options.allows_error_page,
        report: &|plan, tally, _| {
            let name = plan.reader().source().origin().full_name();
            let own = warnings::of_export(plan, tally).map(|warning| format!("{name}: {warning}"));
            said.borrow_mut().extend(own);
        },
        progress: &Progress::default(),
    };
    let written = combination.write(&items, &mut ChangeLog::default(), &mut std::io::sink());
    let (gathered, arrangement) = written.map_err(|error| match &error {
        Uncombined::Stopped(origin, cause) => {
            let name = origin.as_ref().map(|origin| origin.full_name()).unwrap_or_default();
            ExportError::stopped(&name, &cause.stop, &error, cause.destination.path())
        }
        _ => ExportError::new(ExportErrorKind::Table, error.to_string(), None),
    })?;
    let of_columns = arrangement
        .warnings(&gathered, combination.format())
        .into_iter()
        .map(|(_, warning)| warning);
    Ok(Combined {
        tables: gathered.tables.iter().map(|table| (table.name.clone(), table.rows)).collect(),
        changes: gathered.omissions().chain(arrangement.changes(&gathered)).collect(),
        warnings: said.take().into_iter().chain(of_columns).collect(),
    })
}

//! Listing the texts inside a container.

use std::path::Path;

use super::export::ExportError;
use crate::base::job::Progress;
use crate::identify::request::{Request, Target};
use crate::issues::members::Members;

/// A file in a ZIP, a sheet of a workbook, a part of a message, or a response in a HAR or WARC.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// From 1. [`ExportOptions::member`](crate::ExportOptions::member) takes it.
    pub index: usize,
    /// Decoded and repaired. It comes from the container, so it is not safe to use as a path.
    pub name: String,
    /// Whether it is a sheet that its spreadsheet does not show.
    pub hidden: bool,
}

/// Lists the members of a ZIP, a workbook, a message, a mailbox, a HAR or a WARC.
///
/// # Errors
///
/// [`ExportErrorKind::Read`](crate::ExportErrorKind::Read) if the file cannot be read to its end, or is no container.
///
/// ```
/// use mojiscope::{ExportFormat, ExportOptions};
///
/// let folder = tempfile::tempdir()?;
/// let [table, book, copy] = ["in.csv", "book.xlsx", "out.csv"].map(|name| folder.path().join(name));
/// std::fs::write(&table, "city,country\nMálaga,Spain\n")?;
/// mojiscope::export(&table, &book, &ExportOptions::default())?;
///
/// let sheets = mojiscope::members(&book)?;
/// let options = ExportOptions::default().member(sheets[0].index);
/// mojiscope::export(&book, &copy, &options.format(ExportFormat::CsvForPrograms))?;
/// assert_eq!(std::fs::read_to_string(&copy)?, "city,country\r\nMálaga,Spain\r\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn members(source: impl AsRef<Path>) -> Result<Vec<Member>, ExportError> {
    let (request, progress) =
        (Request::new(Target::File(source.as_ref().into())), Progress::default());
    let mut found = Vec::new();
    let listed = Members::open(&request, &progress).and_then(|members| {
        members.each(&progress, |member| {
            found.push(Member { index: member.index, name: member.name, hidden: member.is_hidden });
            true
        })
    });
    listed.map(|_| found).map_err(|error| ExportError::unread(&error))
}

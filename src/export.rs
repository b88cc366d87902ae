//! Writing an export: all of it or nothing, and never onto the source.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::charset::Reader;
use crate::job::Progress;
use crate::phrase;
use crate::pipeline::{self, Recipe, Stop, Tally};
use crate::source::Origin;

const SPOOLED_IN_MEMORY: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(
        "cannot write {0}: it is the source, which Mojiscope never changes. Choose another name"
    )]
    OntoSource(String),
    #[error("cannot write {name}: {}", phrase::cause(.cause))]
    Write { name: String, cause: io::Error },
    #[error(transparent)]
    Stopped(Stop),
}

impl ExportError {
    fn writing(name: &str, stop: Stop) -> Self {
        match stop {
            Stop::Write(cause) => Self::Write { name: name.to_owned(), cause },
            other => Self::Stopped(other),
        }
    }
}

/// Whether `path` leads to the file that `reader` reads.
pub fn is_source(reader: &Reader, path: &Path) -> bool {
    // An editor may have saved a new file under the source's name since it was opened.
    let has_its_name = |file: &Handle| matches!(reader.source().origin(), Origin::File(source) if regular_file(source).as_ref() == Some(file));
    regular_file(path)
        .is_some_and(|file| reader.source().is_same_file(&file) || has_its_name(&file))
}

/// Whether `path` leads to the file that standard output is redirected to, as `/dev/stdout` may.
pub fn is_stdout(path: &Path) -> bool {
    regular_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|stdout| stdout == file))
}

/// Opening a pipe to identify it would block.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// The separator that the name of an output file asks for.
pub fn separator_for(path: &Path) -> Option<u8> {
    has_extension(path, "tsv").then_some(b'\t')
}

/// Text under such a name would be a file that no spreadsheet opens.
pub fn names_a_workbook(path: &Path) -> bool {
    ["xlsx", "xls", "ods"].iter().any(|extension| has_extension(path, extension))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn to_file(
    reader: &Reader,
    recipe: &Recipe,
    path: &Path,
    progress: &Progress,
) -> Result<Tally, ExportError> {
    let name = path.display().to_string();
    if is_source(reader, path) {
        return Err(ExportError::OntoSource(name));
    }
    let written = match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => File::create(path)
            .map_err(Stop::from)
            .and_then(|mut device| spool(reader, recipe, &mut device, progress)),
        found => replace(reader, recipe, path, found.ok(), progress),
    };
    written.map_err(|stop| ExportError::writing(&name, stop))
}

/// `out` is standard output, or something that leads there.
pub fn to_stdout(
    reader: &Reader,
    recipe: &Recipe,
    out: &mut dyn Write,
) -> Result<Tally, ExportError> {
    const NAME: &str = "standard output";
    let is_a_file =
        |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
    if Handle::stdout()
        .is_ok_and(|stdout| is_a_file(&stdout) && reader.source().is_same_file(&stdout))
    {
        return Err(ExportError::OntoSource(NAME.into()));
    }
    spool(reader, recipe, out, &Progress::default())
        .map_err(|stop| ExportError::writing(NAME, stop))
}

/// A stream cannot take anything back, so nothing is sent until all of it is made.
fn spool(
    reader: &Reader,
    recipe: &Recipe,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<Tally, Stop> {
    let mut spooled = tempfile::spooled_tempfile(SPOOLED_IN_MEMORY);
    let tally = pipeline::run(reader, recipe, &mut spooled, progress)?;
    spooled.rewind()?;
    io::copy(&mut spooled, out)?;
    out.flush()?;
    Ok(tally)
}

fn replace(
    reader: &Reader,
    recipe: &Recipe,
    path: &Path,
    old: Option<fs::Metadata>,
    progress: &Progress,
) -> Result<Tally, Stop> {
    let permissions = old.map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only").into());
    }
    // Through a symbolic link, so that the link stays one.
    let path: PathBuf = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // `create_new` gives the usual permissions, where a temporary file's would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".mojiscope-")
        .make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    let tally = pipeline::run(reader, recipe, draft.as_file_mut(), progress)?;
    draft.as_file().sync_all()?;
    progress.report(1, 1)?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(tally)
}

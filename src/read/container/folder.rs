//! The files in a folder.

use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::read::error::ReadError;
use crate::read::source::Origin;

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// By name, and without links and the entries whose names start with a dot.
pub fn files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, ReadError>> + use<> {
    let entries = walk(folder, |walk| _ = walk.filter_entry(|entry| !is_hidden(entry)));
    entries.filter_map(|entry| entry.map(|(path, kind)| kind.is_file().then_some(path)).transpose())
}

/// What [`files`] leaves out. A hidden folder stands for all that is in it.
pub fn left_out(folder: &Path) -> impl Iterator<Item = (PathBuf, FileType)> + use<> {
    let hides = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_reached =
        move |entry: &DirEntry| entry.depth() == 1 || !entry.path().parent().is_some_and(hides);
    let entries = walk(folder, move |walk| _ = walk.filter_entry(is_reached)).skip(1).flatten();
    entries.filter(move |(path, kind)| hides(path) || !kind.is_file() && !kind.is_dir())
}

/// Every entry that the filters which `choose` sets let through, by name.
pub fn walk<F: FnOnce(&mut WalkBuilder)>(
    folder: &Path,
    choose: F,
) -> impl Iterator<Item = Result<(PathBuf, FileType), ReadError>> + use<F> {
    // To `ignore`, a bare `-` is standard input.
    let prefix = Path::new(if folder == Path::new("-") { "." } else { "" });
    let (mut walk, folder) = (WalkBuilder::new(prefix.join(folder)), folder.to_owned());
    choose(walk.standard_filters(false).sort_by_file_name(Ord::cmp));
    walk.build().filter_map(move |entry| match entry {
        Ok(entry) => {
            let path = entry.path().strip_prefix(prefix).unwrap_or(entry.path());
            Some(Ok((path.into(), entry.file_type()?)))
        }
        // A pattern that cannot be read in a `.gitignore` is none, as for git.
        Err(error) if error.io_error().is_none() => None,
        Err(error) => {
            let path =
                if let ignore::Error::WithPath { path, .. } = &error { path } else { &folder };
            let origin = Origin::File(path.into());
            let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
            Some(Err(ReadError::new(&origin, cause)))
        }
    })
}

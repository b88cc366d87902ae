//! The files in a folder.

use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::read::error::ReadError;
use crate::read::source::Origin;

/// By name, and without links and the entries whose names start with a dot.
pub fn files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, ReadError>> {
    // To `ignore`, a bare `-` is standard input.
    let prefix = Path::new(if folder == Path::new("-") { "." } else { "" });
    let mut walk = WalkBuilder::new(prefix.join(folder));
    walk.standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    walk.build().filter_map(move |entry| match entry {
        Ok(entry) => {
            let path = entry.path().strip_prefix(prefix).unwrap_or(entry.path());
            entry.file_type()?.is_file().then(|| Ok(path.into()))
        }
        Err(error) => {
            let path =
                if let ignore::Error::WithPath { path, .. } = &error { path } else { folder };
            let origin = Origin::File(path.into());
            let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
            Some(Err(ReadError::new(&origin, cause)))
        }
    })
}

//! The files of a project, as `check` and `fix` take them.

pub mod history;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use settings::{ProjectRules, RuleBook};

use super::container::folder;
use super::error::ReadError;

/// What version control keeps for itself.
const STORES: [&str; 5] = [".git", ".hg", ".svn", ".jj", ".bzr"];
/// How the name of a file starts while it is being written.
pub const DRAFT_PREFIX: &str = ".mojiscope-";

#[derive(Clone)]
pub struct ProjectFile {
    pub path: PathBuf,
    pub rules: Arc<ProjectRules>,
    /// Otherwise it was found in a folder.
    pub is_named: bool,
}

/// Whether `.gitignore` and `.ignore` files count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IgnoreFiles {
    Obeyed,
    Disregarded,
}

/// The file at `place`, or those under it by name: as ripgrep finds them, and hidden ones too.
/// Only `mojiscope.toml` can exclude a file that is named, since a hook names every file.
pub fn files(
    place: &Path,
    book: &Arc<RuleBook>,
    ignore_files: IgnoreFiles,
) -> impl Iterator<Item = Result<ProjectFile, ReadError>> + use<> {
    let (is_named, for_walk, book) = (!place.is_dir(), Arc::clone(book), Arc::clone(book));
    let is_wanted = move |entry: &ignore::DirEntry| {
        let (name, is_folder) =
            (entry.file_name(), entry.file_type().is_some_and(|own| own.is_dir()));
        let is_own = STORES.iter().any(|store| name == *store)
            || name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
        !(is_own || is_folder && matches!(for_walk.for_path(entry.path(), true), Ok(None)))
    };
    let found = (!is_named).then(|| {
        let entries = folder::walk(place, move |walk| {
            walk.standard_filters(ignore_files == IgnoreFiles::Obeyed)
                .hidden(false)
                .filter_entry(is_wanted);
        });
        entries.filter_map(|entry| {
            entry.map(|(path, kind)| kind.is_file().then_some(path)).transpose()
        })
    });
    let paths = is_named.then(|| Ok(place.into())).into_iter().chain(found.into_iter().flatten());
    let mut last_fault = None;
    paths.filter_map(move |path: Result<PathBuf, _>| {
        let path = match path {
            Ok(path) => path,
            Err(error) => return Some(Err(error)),
        };
        match book.for_path(&path, false) {
            Ok(rules) => Some(Ok(ProjectFile { path, rules: rules?, is_named })),
            // A mistake in the rules stops all their files, and is told once.
            Err(error) => (last_fault.replace(error.origin.clone()).as_ref()
                != Some(&error.origin))
            .then_some(Err(error)),
        }
    })
}

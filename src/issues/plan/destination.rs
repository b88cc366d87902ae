//! Where an export goes, and what its name asks for.

use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::identify::evidence::Media;
use crate::issues::Format;
use crate::read::container::dbase::companions_of;
use crate::read::source::{Origin, Source};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    /// For a preview or a scan.
    #[default]
    Undecided,
    File(PathBuf),
    StandardOutput,
    Clipboard,
}

impl Destination {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Undecided | Self::StandardOutput | Self::Clipboard => None,
        }
    }

    pub fn has_extension(&self, wanted: &str) -> bool {
        self.path().and_then(Path::extension).is_some_and(|own| own.eq_ignore_ascii_case(wanted))
    }

    pub fn format(&self) -> Option<Format> {
        if self.has_extension("xlsx") {
            return Some(Format::Xlsx);
        }
        let media = Media::of_file(self.path()?)?;
        Some(if media == Media::Table { Format::Csv } else { Format::Text })
    }

    pub fn separator(&self) -> Option<u8> {
        self.has_extension("tsv").then_some(b'\t')
    }

    /// Whether it is named as a kind of workbook that is not written.
    pub fn is_other_workbook(&self) -> bool {
        ["xls", "xlsm", "xltx", "xltm", "ods"].iter().any(|extension| self.has_extension(extension))
    }

    /// Whether it leads to the file that `source` was read from.
    pub fn is_source(&self, source: &Source) -> bool {
        let is_a_file =
            |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
        let file = match self {
            Self::File(path) => regular_file(path),
            Self::StandardOutput => Handle::stdout().ok().filter(is_a_file),
            Self::Undecided | Self::Clipboard => None,
        };
        // An editor may have saved a new file under the source's name since it was opened.
        let has_its_name = |file: &Handle| matches!(source.origin(), Origin::File(name) if regular_file(name).as_ref() == Some(file));
        file.is_some_and(|file| source.is_same_file(&file) || has_its_name(&file))
            || source.origin().file().is_some_and(|file| self.replaces(file))
    }

    /// Whether it leads to `file`, or to one that belongs to it, as its memos do to a dBase table.
    pub fn replaces(&self, file: &Path) -> bool {
        self.path().and_then(regular_file).is_some_and(|own| {
            let mut files = companions_of(file).chain([file.into()]);
            files.any(|file| regular_file(&file).as_ref() == Some(&own))
        })
    }

    /// For a path on the command line: `-` is standard output, and `/dev/stdout` may lead there.
    pub fn typed(path: &Path) -> Self {
        let is_stdout = |file: Handle| Handle::stdout().is_ok_and(|stdout| stdout == file);
        match path == Path::new("-") || regular_file(path).is_some_and(is_stdout) {
            true => Self::StandardOutput,
            false => Self::File(path.into()),
        }
    }
}

/// Opening a pipe to identify it would block.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

//! Where bytes came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a container's members are. The rest of the program goes by this, and not by the container's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// Named by a path, in an encoding that may not be stated.
    File,
    /// Rows of cells.
    Sheet,
    /// Of a message. It is named by its file name, or else by its media type.
    Part,
    /// An HTTP response, named by its URL.
    Response,
}

impl MemberKind {
    /// Whether each comes with headers that declare its encoding.
    pub fn has_headers(self) -> bool {
        matches!(self, Self::Part | Self::Response)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(PathBuf),
    /// Without its credentials.
    Url(String),
    StandardInput,
    /// Text, not bytes: it is held as UTF-8.
    PastedText,
    /// The bytes that pasted text spelled.
    PastedBytes,
    Bundled(String),
    Member {
        container: Arc<Origin>,
        kind: MemberKind,
        name: String,
    },
}

impl Origin {
    /// The file that it is, or that it is in.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Member { container, .. } => container.file(),
            _ => None,
        }
    }

    /// Its name, if it is a sheet of a workbook.
    pub fn sheet(&self) -> Option<&str> {
        match self {
            Self::Member { kind: MemberKind::Sheet, name, .. } => Some(name),
            _ => None,
        }
    }

    /// The file, for the one table that a dBase file has.
    pub fn dbase_file(&self) -> Option<&Self> {
        let Self::Member { container, kind: MemberKind::Sheet, .. } = self else { return None };
        container.file_name()?.extension()?.eq_ignore_ascii_case("dbf").then_some(container)
    }

    /// The name that tells the kind of text, so without a `.gz` or the like.
    pub fn file_name(&self) -> Option<&Path> {
        let name = Path::new(match self {
            Self::File(path) => path.file_name()?,
            Self::Url(url) | Self::Member { name: url, kind: MemberKind::Response, .. } => url
                .split(['?', '#', ';'])
                .next()?
                .rsplit('/')
                .next()
                .filter(|name| !name.is_empty())?
                .as_ref(),
            Self::Bundled(name) => name.as_ref(),
            Self::Member { name, .. } => name.rsplit('/').next()?.as_ref(),
            _ => return None,
        });
        let is_packed = name
            .extension()
            .is_some_and(|extension| ["gz", "br", "zst"].iter().any(|packed| extension == *packed));
        if is_packed { name.file_stem().map(Path::new) } else { Some(name) }
    }
}

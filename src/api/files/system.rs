//! The system's own errors, for programs that tell them apart.

use std::io;
use std::path::{Path, PathBuf};

use crate::issues::Stop;
use crate::read::error::{ReadCause, ReadError};

/// What the system said about a file that could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemFault {
    /// The file, if it is one that was named.
    pub path: Option<PathBuf>,
    /// Such as `NotFound`.
    pub kind: io::ErrorKind,
    /// As [`io::Error::raw_os_error`] gives it.
    pub code: Option<i32>,
}

impl SystemFault {
    pub(crate) fn new(path: Option<&Path>, error: &io::Error) -> Self {
        Self { path: path.map(Into::into), kind: error.kind(), code: error.raw_os_error() }
    }

    pub(crate) fn in_reading(error: &ReadError) -> Option<Self> {
        let ReadCause::System(cause) = &error.cause else { return None };
        Some(Self::new(error.origin.as_ref().and_then(|origin| origin.file()), cause))
    }

    pub(crate) fn behind(stop: &Stop, destination: Option<&Path>) -> Option<Self> {
        match stop {
            Stop::Read(error) => Self::in_reading(error),
            Stop::Write(cause) => Some(Self::new(destination, cause)),
            Stop::Refused(_) | Stop::Cancelled(_) => None,
        }
    }
}

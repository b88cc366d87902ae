//! Why an input could not be read, or is not whole.

use std::io;
use std::sync::Arc;

use super::container;
use super::input::{FetchFault, Packing};
use super::source::Origin;

#[derive(Clone, Debug, thiserror::Error)]
pub struct ReadError {
    /// `None` for an address that is too broken to be shown without its password.
    pub origin: Option<Box<Origin>>,
    pub cause: Cause,
}

impl ReadError {
    pub fn new(origin: &Origin, cause: impl Into<Cause>) -> Self {
        Self { origin: Some(Box::new(origin.clone())), cause: cause.into() }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    System(Arc<io::Error>),
    Device,
    Cancelled,
    /// Another program wrote to the file while it was being read.
    Changed,
    TooLarge {
        limit: u64,
    },
    UnpacksTooLarge {
        limit: u64,
    },
    TooDamaged(Packing),
    Fetch(FetchFault),
    Container(container::Fault),
    /// It is the body of an error or of a redirect, with this status line, and was not asked for.
    ErrorPage(String),
}

/// A cause that has passed through a stream as an `io::Error` comes out as it went in.
impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| Self::System(Arc::new(other)))
    }
}

/// Why a body is only a part of what was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    MissingChunk,
    /// The container ends in it, or the crawler stopped early.
    CutShort,
    BrokenPacking {
        packing: Packing,
        after: u64,
    },
    /// A sheet has formulas whose results were not saved. The first one's row and column count from 0.
    Uncalculated {
        cells: u64,
        first: (u32, u32),
    },
}

/// What another program has done to a file since it was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileChange {
    Gone,
    Replaced,
    CutShort,
    AddedTo,
    Rewritten,
}

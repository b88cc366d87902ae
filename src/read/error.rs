//! Why an input could not be read, or is not whole.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::origin::{MemberKind, Origin};

#[derive(Clone, Debug, thiserror::Error)]
pub struct ReadError {
    /// `None` for an address that is too broken to be shown without its password.
    pub origin: Option<Box<Origin>>,
    pub cause: ReadCause,
}

impl ReadError {
    pub fn new(origin: &Origin, cause: impl Into<ReadCause>) -> Self {
        Self { origin: Some(Box::new(origin.clone())), cause: cause.into() }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadCause {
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
    Container(Fault),
    /// It is the body of an error or of a redirect, with this status line, and was not asked for.
    ErrorPage(String),
}

/// A cause that has passed through a stream as an `io::Error` comes out as it went in.
impl From<io::Error> for ReadCause {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| Self::System(Arc::new(other)))
    }
}

/// Why a container, or a member of one, cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    NotAContainer,
    NoSuchMember {
        wanted: String,
        members: usize,
    },
    TooMany,
    TooDeep,
    TooLarge {
        limit: u64,
    },
    TooManyCells {
        limit: u64,
    },
    Damaged,
    UnreadWorkbook,
    /// Nothing after this many members can be made out.
    BreaksOff {
        members: usize,
    },
    /// An archive's list of its members is missing, so these are the ones that were found.
    NoDirectory,
    Encrypted,
    /// With the number that ZIP gives the method.
    UnknownPacking(Option<u16>),
    /// A later member of the archive has the same name.
    Shadowed,
    /// The encoding that was taken for an archive's names cannot read one of them.
    UnreadName,
    /// The HAR has no body for it.
    NotRecorded,
    /// Two names of an archive would become this one.
    SameName(String),
    /// The comment on this member of an archive would be garbled in a copy.
    LegacyComment(String),
    /// One text is wanted, and it has several that would do.
    SeveralTexts(MemberKind),
    NoText(MemberKind),
    /// Every sheet is hidden.
    AllHidden,
    /// The destination is named as a crawl, which is not written. With the name of its format.
    NotWritten(&'static str),
}

impl From<Fault> for ReadCause {
    fn from(fault: Fault) -> Self {
        Self::Container(fault)
    }
}

#[derive(Clone, Debug)]
pub enum FetchFault {
    /// With the cause in words.
    InvalidUrl(String),
    InvalidRedirect(String),
    OtherScheme(String),
    RedirectToOtherScheme(String),
    TooManyRedirects(usize),
    Host(String, HostFault),
    /// This variable names no HTTP proxy.
    UnusableProxy(&'static str),
}

#[derive(Clone, Debug)]
pub enum HostFault {
    Unknown,
    /// For this long.
    Silent(Duration),
    Refused,
    ClosedEarly,
    /// With the library's own words.
    NotHttp(String),
    /// A proxy would not connect to it, likewise.
    NoTunnel(String),
    Tls(TlsFault),
    Connection(Arc<io::Error>),
}

#[derive(Clone, Debug)]
pub enum TlsFault {
    Expired,
    OtherName,
    Untrusted,
    NotSpoken,
    /// With the library's own words.
    Other(String),
}

/// Why a header cannot be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderFault {
    NoColon,
    InvalidName,
    InvalidValue,
    /// It announces a body, for which the request would wait.
    OfABody,
}

/// A compression of HTTP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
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
    /// So many texts of a dBase table are in a memo file that is missing or damaged.
    MissingMemos(u64),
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

/// Windows' `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
pub fn is_locked(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

/// A library's error that does not come from the system means that the container is damaged.
pub(super) fn damage_or(cause: ReadCause) -> ReadCause {
    match cause {
        ReadCause::System(error)
            if error.raw_os_error().is_none() && error.kind() != io::ErrorKind::BrokenPipe =>
        {
            Fault::Damaged.into()
        }
        other => other,
    }
}

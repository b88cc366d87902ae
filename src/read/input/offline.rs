//! Stands in for `fetch` in a build without the program, since the library takes no URL.

/// No header can be made.
pub use std::convert::Infallible as RequestHeader;
use std::io::{Error, ErrorKind};

use super::response::Hop;
use crate::base::job::Progress;
use crate::read::error::ReadError;
use crate::read::source::Source;

pub(super) fn fetch(
    _: &str,
    _: &[RequestHeader],
    _: u64,
    _: &Progress,
) -> Result<(Vec<Hop>, Source), ReadError> {
    Err(ReadError { origin: None, cause: Error::from(ErrorKind::Unsupported).into() })
}

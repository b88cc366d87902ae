//! A stream with a limit.

use std::io::{self, Read};

use crate::base::job::Progress;
use crate::read::error::ReadCause;

/// Fails once more than `limit` bytes have passed, or the job is cancelled.
pub struct Metered<'a, R> {
    pub inner: R,
    pub read: u64,
    pub limit: u64,
    pub progress: &'a Progress,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(0, 1).map_err(|_| io::Error::other(ReadCause::Cancelled))?;
        let len = self.inner.read(buffer)?;
        self.read += len as u64;
        if self.read > self.limit {
            Err(io::Error::other(ReadCause::TooLarge { limit: self.limit }))
        } else {
            Ok(len)
        }
    }
}

//! A source as a stream that can seek, for the libraries that read containers.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use super::Source;
use crate::base::span::Span;

const BUFFER_BYTES: u64 = 16 << 10;

#[derive(Clone)]
pub struct SourceCursor {
    source: Source,
    pub position: u64,
    /// Some of the bytes, and their offset.
    buffer: (u64, Vec<u8>),
}

impl Source {
    pub fn cursor(&self, position: u64) -> SourceCursor {
        SourceCursor { source: self.clone(), position, buffer: Default::default() }
    }
}

impl BufRead for SourceCursor {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if !Span::at(self.buffer.0, self.buffer.1.len() as u64).contains(self.position) {
            let bytes =
                self.source.read(Span::at(self.position.min(self.source.len()), BUFFER_BYTES));
            self.buffer = (self.position, bytes.map_err(|error| io::Error::other(error.cause))?);
        }
        Ok(&self.buffer.1[(self.position - self.buffer.0) as usize..])
    }

    fn consume(&mut self, len: usize) {
        self.position += len as u64;
    }
}

impl Read for SourceCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl Seek for SourceCursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(distance) => self.source.len().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position
            .filter(|&position| position <= i64::MAX as u64)
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

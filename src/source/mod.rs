//! Bytes by offset, from a file, a paste or standard input. They are never changed.

pub mod spelled;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use same_file::Handle;

use crate::phrase;
use crate::span::Span;

/// A stream longer than this is kept in a temporary file.
const MEMORY_LIMIT: u64 = 16 << 20;

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot read {name}: {cause}")]
pub struct ReadError {
    name: String,
    cause: String,
}

impl ReadError {
    fn new(origin: &Origin, error: &io::Error) -> Self {
        Self { name: origin.full_name(), cause: phrase::cause(error) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(PathBuf),
    StandardInput,
    /// Text, not bytes: it is held as UTF-8.
    PastedText,
    /// The bytes that pasted text spelled.
    PastedBytes,
    Sample(&'static str),
}

impl Origin {
    pub fn full_name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::StandardInput => "standard input".into(),
            Self::PastedText => "pasted text".into(),
            Self::PastedBytes => "pasted bytes".into(),
            Self::Sample(name) => (*name).into(),
        }
    }

    pub fn file_name(&self) -> Option<&Path> {
        match self {
            Self::File(path) => path.file_name().map(Path::new),
            Self::Sample(name) => Some(Path::new(name)),
            _ => None,
        }
    }

    pub fn short_name(&self) -> String {
        self.file_name().map_or_else(|| self.full_name(), |name| name.display().to_string())
    }
}

enum Store {
    Memory(Vec<u8>),
    /// Read by position. A memory map would kill us if another program cut the file short.
    File(File),
}

struct Shared {
    origin: Origin,
    store: Store,
    len: u64,
    identity: Option<Handle>,
    fault: OnceLock<ReadError>,
}

/// Cheap to clone and to send to a worker.
#[derive(Clone)]
pub struct Source(Arc<Shared>);

impl Source {
    pub fn from_bytes(origin: Origin, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let len = bytes.len() as u64;
        Self::new(origin, (Store::Memory(bytes), len), None)
    }

    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let (origin, opened) = if path == Path::new("-") {
            let stored = store_stream(io::stdin().lock());
            (Origin::StandardInput, stored.map(|stored| (stored, Handle::stdin().ok())))
        } else {
            (Origin::File(path.to_owned()), store_file(path))
        };
        match opened {
            Ok((stored, identity)) => Ok(Self::new(origin, stored, identity)),
            Err(error) => Err(ReadError::new(&origin, &error)),
        }
    }

    fn new(origin: Origin, (store, len): (Store, u64), identity: Option<Handle>) -> Self {
        Self(Arc::new(Shared { origin, store, len, identity, fault: OnceLock::new() }))
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub fn len(&self) -> u64 {
        self.0.len
    }

    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.0.len)
    }

    /// Whether `other` is the very file that these bytes came from, under any name or link.
    pub fn is_same_file(&self, other: &Handle) -> bool {
        self.0.identity.as_ref() == Some(other)
    }

    /// The part of `span` that lies in the source.
    pub fn read(&self, span: Span) -> Result<Vec<u8>, ReadError> {
        let span = span.within(self.whole());
        match &self.0.store {
            Store::Memory(bytes) => Ok(bytes[span.start as usize..span.end as usize].to_vec()),
            Store::File(file) => {
                let mut bytes = vec![0; span.len() as usize];
                match read_exact_at(file, &mut bytes, span.start) {
                    Ok(()) => Ok(bytes),
                    Err(error) => {
                        let fault = || ReadError::new(self.origin(), &error);
                        Err(self.0.fault.get_or_init(fault).clone())
                    }
                }
            }
        }
    }

    /// For views, which cannot stop for an error: nothing, and then [`Self::fault`] says why.
    pub fn peek(&self, span: Span) -> Vec<u8> {
        self.read(span).unwrap_or_default()
    }

    /// The first read that failed, if any did.
    pub fn fault(&self) -> Option<&ReadError> {
        self.0.fault.get()
    }
}

fn store_file(path: &Path) -> io::Result<((Store, u64), Option<Handle>)> {
    let metadata = fs::metadata(path).map_err(|error| explain_url(path, error))?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if is_device(&metadata) {
        return Err(io::Error::other("it is a device, not a file"));
    }
    let file = File::open(path)?;
    let identity = Handle::from_file(file.try_clone()?).ok();
    // Pipes have no length, and files under /proc and /sys misreport theirs as 0 or a page.
    if metadata.is_file() && metadata.len() > 4096 {
        Ok(((Store::File(file), metadata.len()), identity))
    } else {
        Ok((store_stream(file)?, identity))
    }
}

fn explain_url(path: &Path, error: io::Error) -> io::Error {
    if path.starts_with("http:") || path.starts_with("https:") {
        io::Error::other("Mojiscope does not fetch URLs; save the page and open the file")
    } else {
        error
    }
}

fn store_stream(mut stream: impl Read) -> io::Result<(Store, u64)> {
    let mut head = Vec::new();
    let len = stream.by_ref().take(MEMORY_LIMIT).read_to_end(&mut head)? as u64;
    if len < MEMORY_LIMIT {
        return Ok((Store::Memory(head), len));
    }
    let mut file = tempfile::tempfile()?;
    let len = io::copy(&mut head.as_slice().chain(stream), &mut file)?;
    Ok((Store::File(file), len))
}

#[cfg(unix)]
fn is_device(metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    metadata.file_type().is_char_device() || metadata.file_type().is_block_device()
}

#[cfg(windows)]
fn is_device(_: &fs::Metadata) -> bool {
    false
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    use std::os::windows::fs::FileExt;
    let mut filled = 0;
    while filled < buffer.len() {
        match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => filled += read,
        }
    }
    Ok(())
}

#[cfg(test)]
pub fn of(bytes: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(Origin::PastedBytes, bytes.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stream_spills_to_disk_whole() {
        let stream = io::repeat(b'a').take(MEMORY_LIMIT + 5).chain(&b"end"[..]);
        let source = Source::new(Origin::StandardInput, store_stream(stream).unwrap(), None);
        assert!(matches!(source.0.store, Store::File(_)));
        assert_eq!(source.peek(Span::at(MEMORY_LIMIT + 4, 99)), b"aend");
    }

    #[test]
    fn a_file_cut_short_while_open_is_a_named_fault() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(10_000).unwrap();
        let source = Source::open(file.path()).unwrap();
        file.as_file().set_len(10).unwrap();
        assert!(source.peek(Span::at(5_000, 4)).is_empty());
        assert!(source.fault().unwrap().to_string().contains("became shorter"));
    }
}

//! Bytes by offset, from a file, a paste or standard input. They are never changed.

mod access;
mod cursor;
pub mod spelled;
mod stamp;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use access::Access;
pub use cursor::SourceCursor;
use same_file::Handle;
use stamp::Stamp;

use super::error::{Damage, FileChange, ReadCause, ReadError};
pub use super::origin::Origin;
use crate::base::job::{self, Progress};
use crate::base::span::Span;

/// A stream longer than this is kept in a temporary file.
const MEMORY_LIMIT: u64 = 16 << 20;

enum Store {
    Memory(Vec<u8>),
    /// Read by position. A memory map would kill us if another program cut the file short.
    File(File),
    /// A temporary file of our own.
    Spilled(File),
}

struct SharedBytes {
    origin: Origin,
    store: Store,
    len: u64,
    identity: Option<Arc<Handle>>,
    /// The version of the file that was opened.
    stamp: Option<Stamp>,
    damage: Option<Damage>,
    access: Access,
    fault: OnceLock<ReadError>,
    /// For a member of an archive: those that belong to it, by their extensions.
    companions: OnceLock<Vec<(&'static str, Source)>>,
}

/// Cheap to clone and to send to a worker.
#[derive(Clone)]
pub struct Source(Arc<SharedBytes>);

/// Only its clones are equal to a source.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.origin().fmt(formatter)
    }
}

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
            Err(error) => Err(ReadError::new(&origin, error)),
        }
    }

    fn new(origin: Origin, (store, len): (Store, u64), identity: Option<Handle>) -> Self {
        let metadata = identity.as_ref().and_then(|handle| handle.as_file().metadata().ok());
        // The length has to be that of the version which is stamped.
        let len = metadata
            .as_ref()
            .filter(|_| matches!(store, Store::File(_)))
            .map_or(len, fs::Metadata::len);
        let file = metadata.as_ref().filter(|found| found.is_file() && origin.file().is_some());
        let access = file.map(Access::of).unwrap_or_default();
        let (stamp, identity) = (metadata.as_ref().and_then(Stamp::of), identity.map(Arc::new));
        Self(Arc::new(SharedBytes {
            origin,
            store,
            len,
            identity,
            stamp,
            damage: None,
            access,
            fault: OnceLock::new(),
            companions: OnceLock::new(),
        }))
    }

    pub fn from_stream(origin: Origin, stream: impl Read) -> Result<Self, ReadError> {
        let stored = store_stream(stream).map_err(|error| ReadError::new(&origin, error))?;
        Ok(Self::new(origin, stored, None))
    }

    /// Other bytes from the same origin, such as these unpacked. `damage` says what is missing.
    pub fn derive(&self, stream: impl Read, damage: Option<Damage>) -> Result<Self, ReadError> {
        self.derive_as(self.origin(), self.access(), stream, damage)
    }

    /// Like [`Self::derive`], for bytes with an `origin` of their own.
    pub fn derive_as(
        &self,
        origin: &Origin,
        access: Access,
        stream: impl Read,
        damage: Option<Damage>,
    ) -> Result<Self, ReadError> {
        let identity = &self.0.identity;
        let stored = store_stream(stream);
        self.ensure_unchanged()?;
        let (store, len) = stored.map_err(|error| ReadError::new(origin, error))?;
        let (origin, identity, damage) =
            (origin.clone(), identity.clone(), self.0.damage.or(damage));
        Ok(Self(Arc::new(SharedBytes {
            origin,
            store,
            len,
            identity,
            stamp: None,
            damage,
            access,
            fault: OnceLock::new(),
            companions: OnceLock::new(),
        })))
    }

    pub fn accompany(&self, companions: Vec<(&'static str, Self)>) {
        self.0.companions.get_or_init(|| companions);
    }

    /// The file beside it that has its name with another `extension`, in either case.
    pub fn companion(&self, extension: &str) -> Result<Option<Self>, ReadError> {
        let Origin::File(path) = self.origin() else {
            let mut known = self.0.companions.get().into_iter().flatten();
            return Ok(known.find(|(own, _)| *own == extension).map(|(_, source)| source.clone()));
        };
        let names = [path.with_extension(extension), path.with_extension(extension.to_uppercase())];
        names.iter().find(|name| name.is_file()).map(|name| Self::open(name)).transpose()
    }

    /// Why these bytes are only a part of what was sent, if they are.
    pub fn damage(&self) -> Option<Damage> {
        self.0.damage
    }

    pub fn access(&self) -> Access {
        self.0.access
    }

    pub fn error(&self, cause: ReadCause) -> ReadError {
        ReadError::new(self.origin(), cause)
    }

    /// The bytes of `spans`, one after another.
    pub fn stream(&self, spans: Vec<Span>) -> impl Read + use<> {
        Stream { source: self.clone(), spans: spans.into() }
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// Such text has been decoded already, so its bytes are ours and not the original's.
    pub fn is_pasted_text(&self) -> bool {
        self.0.origin == Origin::PastedText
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
        self.0.identity.as_deref() == Some(other)
    }

    /// What another program has done to the file of that name since it was opened, if anything.
    pub fn change_on_disk(&self) -> Option<FileChange> {
        let (Origin::File(path), Some(stamp)) = (self.origin(), self.0.stamp) else { return None };
        let Ok(metadata) = fs::metadata(path) else { return Some(FileChange::Gone) };
        let is_another = || Handle::from_path(path).is_ok_and(|named| !self.is_same_file(&named));
        match Stamp::of(&metadata) {
            Some(now) if !is_another() => stamp.change_to(now),
            _ => Some(FileChange::Replaced),
        }
    }

    /// Fails unless all that has been read so far is of the version that was opened. A file that is
    /// saved anew under the same name does no harm, since the old one stays open.
    pub fn ensure_unchanged(&self) -> Result<(), ReadError> {
        let Store::File(file) = &self.0.store else { return Ok(()) };
        let now = file.metadata().map_err(|error| self.error(error.into()))?;
        let change =
            self.0.stamp.zip(Stamp::of(&now)).and_then(|(opened, now)| opened.change_to(now));
        change.map_or(Ok(()), |_| Err(self.error(ReadCause::Changed)))
    }

    /// The part of `span` that lies in the source.
    pub fn read(&self, span: Span) -> Result<Vec<u8>, ReadError> {
        let span = span.within(self.whole());
        match &self.0.store {
            Store::Memory(bytes) => Ok(bytes[span.start as usize..span.end as usize].to_vec()),
            Store::File(file) | Store::Spilled(file) => {
                let mut bytes = vec![0; span.len() as usize];
                match read_exact_at(file, &mut bytes, span.start) {
                    Ok(()) => Ok(bytes),
                    Err(error) => {
                        let fault = || ReadError::new(self.origin(), error);
                        Err(self.0.fault.get_or_init(fault).clone())
                    }
                }
            }
        }
    }

    /// The offset of the first byte that is not UTF-8, found as fast as the bytes can be read.
    pub fn first_invalid_utf8(&self, progress: &Progress) -> Result<Option<u64>, ReadError> {
        const BLOCK: u64 = 256 << 10;
        let check = |start: u64| {
            progress
                .report(start, self.len())
                .map_err(|_| Err(self.error(ReadCause::Cancelled)))?;
            let bytes = self.read(Span::at(start, BLOCK + 4)).map_err(Err)?;
            let is_trail = |byte: &&u8| **byte & 0xC0 == 0x80;
            let skipped =
                if start == 0 { 0 } else { bytes.iter().take(3).take_while(is_trail).count() };
            let valid = simdutf8::compat::from_utf8(&bytes[skipped..])
                .map_or_else(|error| skipped + error.valid_up_to(), |_| usize::MAX);
            if valid as u64 <= BLOCK { Err(Ok(start + valid as u64)) } else { Ok(()) }
        };
        job::in_order((0..self.len()).step_by(BLOCK as usize), check, |checked| checked)
            .err()
            .transpose()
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
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if is_device(&metadata) {
        return Err(io::Error::other(ReadCause::Device));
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

struct Stream {
    source: Source,
    spans: std::collections::VecDeque<Span>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.spans.pop_front_if(|span| span.is_empty()).is_some() {}
        let Some(span) = self.spans.front_mut() else { return Ok(0) };
        let wanted = Span::at(span.start, buffer.len() as u64).within(*span);
        let bytes = self.source.read(wanted).map_err(|error| io::Error::other(error.cause))?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        span.start = wanted.end;
        Ok(bytes.len())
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
    Ok((Store::Spilled(file), len))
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
        assert!(matches!(source.0.store, Store::Spilled(_)));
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

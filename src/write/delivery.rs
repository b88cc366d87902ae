//! Getting finished bytes to a file or a stream, whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::draft::WriteFault;
use super::landing;
use crate::issues::{Destination, Refusal, Stop};
use crate::read::source::{Access, Source};

/// A stream cannot take anything back, so up to this much is held until all of it is made.
pub(super) const HELD_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub struct DeliveryError {
    pub destination: Destination,
    pub stop: Box<Stop>,
}

impl DeliveryError {
    pub fn at<S: Into<Stop>>(destination: &Destination) -> impl Fn(S) -> Self {
        |stop| Self { destination: destination.clone(), stop: Box::new(stop.into()) }
    }
}

/// Has `write` fill the destination's file, or `stream` if it has none. A new file gets that `access`.
pub(super) fn deliver<T>(
    destination: &Destination,
    access: Access,
    stream: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Some(path) = destination.path() else { return to_stream(stream, write) };
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => to_stream(&mut File::create(path)?, write),
        found => landing::replace(path, access, |draft| {
            let written = write(draft)?;
            // A power cut must not cost the old file. With none to lose, waiting for the disk is only slow.
            if found.is_ok() {
                draft.sync_all()?;
            }
            Ok(written)
        }),
    }
}

/// Passes nothing on until it has had more than [`HELD_BYTES`].
struct Holding<'a> {
    held: Option<Vec<u8>>,
    out: &'a mut dyn Write,
}

impl Write for Holding<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(held) = self.held.take_if(|held| held.len().max(bytes.len()) > HELD_BYTES) {
            self.out.write_all(&held)?;
        }
        match &mut self.held {
            Some(held) => held.write(bytes),
            None => self.out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_stream<T>(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut holding = Holding { held: Some(Vec::new()), out };
    let written = write(&mut holding)?;
    holding.out.write_all(&holding.held.unwrap_or_default())?;
    holding.out.flush()?;
    Ok(written)
}

/// Writes a picture or a recipe, though not over any of the `open` inputs.
pub fn save<'a>(
    bytes: &[u8],
    path: &Path,
    mut open: impl Iterator<Item = &'a Source>,
) -> Result<(), DeliveryError> {
    let destination = Destination::File(path.into());
    let written = match fs::metadata(path) {
        _ if open.any(|source| destination.is_source(source)) => Err(Refusal::OntoSource.into()),
        Ok(found) if !found.is_file() => Err(WriteFault::NoPlainFile.into()),
        _ => landing::replace(path, Access::default(), |draft| Ok(draft.write_all(bytes)?)),
    };
    written.map_err(|stop| DeliveryError { destination, stop: Box::new(stop) })
}

/// Like [`save`], for files that are all written or none.
pub fn save_together(files: &[(&[u8], &Path)], source: &Source) -> Result<(), DeliveryError> {
    let together = landing::Together::begin();
    files.iter().try_for_each(|(bytes, path)| save(bytes, path, [source].into_iter()))?;
    together.land().map_err(|(path, stop)| DeliveryError::at(&Destination::File(path))(stop))
}

/// Writes a report or a summary, which is no more public than the files that it is about, and replaces none.
pub fn save_about<'a>(
    text: &mut dyn io::Read,
    path: &Path,
    sources: impl Iterator<Item = &'a Path>,
) -> Result<(), DeliveryError> {
    let (destination, mut access) = (Destination::typed(path), Access::default());
    for source in sources.collect::<BTreeSet<_>>() {
        if destination.replaces(source) {
            return Err(DeliveryError::at(&destination)(Refusal::OntoSource));
        }
        access =
            fs::metadata(source).map_or(access, |found| access.shared_with(Access::of(&found)));
    }
    let write = |out: &mut dyn Write| Ok(io::copy(text, out).map(drop)?);
    deliver(&destination, access, &mut io::stdout(), write).map_err(DeliveryError::at(&destination))
}

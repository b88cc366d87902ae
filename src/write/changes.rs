//! Writing the list of changes, which has only those of the exports that succeed.

use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

use super::delivery::{DeliveryError, HELD_BYTES, deliver};
use super::draft::{self, is_same_file};
use super::item::Item;
use super::landing::Together;
use crate::format::Place;
use crate::format::table::ColumnType;
use crate::identify::request::Target;
use crate::issues::{Destination, Issue, Recorder, Refusal, RowContext, Stop};
use crate::read::charset::Charset;
use crate::read::source::{Access, Origin, Source};
use crate::repair::Chain;

type Wording = dyn Fn(&Origin, Listed) -> String + Send + Sync;
pub type Lister<'a> = dyn FnMut(&Origin, Listed) -> Result<(), Stop> + 'a;

/// One line of the list.
pub enum Listed<'a> {
    Value(&'a Issue),
    /// In the part of a message that has this number.
    InPart(usize, &'a Issue),
    Other(ContainerChange<'a>),
    Respelled(&'a Respelling),
}

/// A number or a date that a combination writes in the way of its column.
pub struct Respelling {
    /// In the combination.
    pub place: Place,
    pub before: String,
    pub after: String,
    pub kind: ColumnType,
    pub context: RowContext,
}

/// A change to a container itself.
pub struct ContainerChange<'a> {
    pub spot: ContainerPlace<'a>,
    pub before: &'a str,
    pub after: &'a str,
    pub reasons: &'a [ChangeReason],
}

/// All of the numbers count from 1.
#[derive(Clone, Copy)]
pub enum ContainerPlace<'a> {
    Start,
    /// Of the message with this number.
    Header(u64, &'a str),
    /// The charset of this part.
    Label(usize),
    /// Of this entry of an archive.
    Name(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeReason {
    Converted(Charset),
    Unlabelled(Charset),
    Mislabelled {
        label: String,
        charset: Charset,
    },
    Repair(Chain),
    /// A name was garbled, decomposed, or had backslashes.
    Respelled,
    /// A BOM or blank lines came before a message.
    LeadIn,
}

impl ChangeReason {
    /// Whether readers got it wrong before.
    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Converted(_))
    }
}

/// Why neither an export nor its list has been written.
#[derive(Debug, thiserror::Error)]
pub struct Unlanded(pub Stop);

pub struct ChangeList {
    pub destination: Destination,
    /// What it starts with, and how it gives one change.
    pub heading: String,
    pub line: Box<Wording>,
}

/// The default keeps no list.
#[derive(Default)]
pub struct ChangeLog<'a> {
    kept: Option<(&'a ChangeList, SpooledTempFile)>,
    /// Takes each change as it is made, in place of a list.
    lister: Option<&'a mut Lister<'a>>,
    /// The list quotes its sources, so it is as private as they are.
    access: Access,
}

impl<'a> ChangeLog<'a> {
    /// Nothing that `lister` has had is taken back if the export fails.
    pub fn passing_to(lister: &'a mut Lister<'a>) -> Self {
        Self { lister: Some(lister), ..Self::default() }
    }

    /// Like [`Self::listing_beside`], for `work` that writes only files.
    pub fn listing<T, E: From<DeliveryError>>(
        list: Option<&'a ChangeList>,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        Self::listing_beside(list, &mut io::sink(), |changes, _| work(changes))
    }

    /// Nothing that `work` writes reaches its file or the `stream` until all of the `list` is written,
    /// and the list does not take its place unless they do.
    pub fn listing_beside<T, E: From<DeliveryError>>(
        list: Option<&'a ChangeList>,
        stream: &mut dyn Write,
        work: impl FnOnce(&mut Self, &mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(list) = list else { return work(&mut Self::default(), stream) };
        let destination = &list.destination;
        destination.path().map_or(Ok(()), draft::probe).map_err(DeliveryError::at(destination))?;
        let [lines, mut held] = [(); 2].map(|()| tempfile::spooled_tempfile(HELD_BYTES));
        let mut changes = Self { kept: Some((list, lines)), ..Self::default() };
        let together = Together::begin();
        let done = work(&mut changes, &mut held)?;
        let unlanded =
            |at: &Destination, stop| DeliveryError::at(at)(io::Error::other(Unlanded(stop)));
        let pass_on = |spool: &mut SpooledTempFile, out: &mut dyn Write| {
            spool.rewind()?;
            io::copy(spool, out)?;
            Ok(out.flush()?)
        };
        let write = |out: &mut dyn Write| {
            out.write_all(list.heading.as_bytes())?;
            changes.kept.iter_mut().try_for_each(|(_, lines)| pass_on(lines, out))
        };
        deliver(destination, changes.access, &mut io::stdout(), write)
            .map_err(|stop| unlanded(destination, stop))?;
        pass_on(&mut held, stream).map_err(|stop| unlanded(&Destination::StandardOutput, stop))?;
        together
            .land()
            .map_err(|(path, stop)| DeliveryError::at(&Destination::File(path))(stop))?;
        Ok(done)
    }

    /// The list must not take the place of a `source` or of an `export`.
    pub(super) fn ensure_apart(
        &mut self,
        source: &Source,
        export: &Destination,
    ) -> Result<(), DeliveryError> {
        let Some((ChangeList { destination, .. }, _)) = self.kept else { return Ok(()) };
        self.access = self.access.shared_with(source.access());
        let place = |path: &Path| {
            Some((
                fs::canonicalize(std::path::absolute(path).ok()?.parent()?).ok()?,
                path.file_name()?.to_owned(),
            ))
        };
        let is_same = |(own, other): (&Path, &Path)| {
            place(own).is_some_and(|own| Some(own) == place(other)) || is_same_file(own, other)
        };
        let is_export =
            destination == export || destination.path().zip(export.path()).is_some_and(is_same);
        let refusal = destination
            .is_source(source)
            .then_some(Refusal::OntoSource)
            .or(is_export.then_some(Refusal::OntoExport));
        refusal.map_or(Ok(()), |refusal| Err(DeliveryError::at(destination)(refusal)))
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.kept.is_some() || self.lister.is_some()
    }

    /// Neither the list nor the `export` may take the place of a file among the `items`, read or not, or of
    /// one that was `left_out` of their folders.
    pub fn ensure_spared(
        &self,
        items: &[Item],
        left_out: &[PathBuf],
        export: &Destination,
    ) -> Result<(), DeliveryError> {
        let files = items.iter().filter_map(|item| match &item.request.target {
            Target::File(path) => Some(path),
            _ => None,
        });
        let files = files.chain(left_out);
        let list = self.kept.iter().map(|(list, _)| &list.destination);
        let is_onto = |written: &&Destination| files.clone().any(|file| written.replaces(file));
        let onto = list.chain([export]).find(is_onto);
        onto.map_or(Ok(()), |onto| Err(DeliveryError::at(onto)(Refusal::OntoSource)))
    }

    /// What `work` records of the text from `origin` is taken back if it fails.
    pub(super) fn recording<T>(
        &mut self,
        origin: &Origin,
        work: impl FnOnce(Option<&mut Recorder>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if !self.is_wanted() {
            return work(None);
        }
        self.noting(|list| work(Some(&mut |entry| list(origin, Listed::Value(entry)))))
    }

    /// Like [`Self::recording`], for any kind of change.
    pub(super) fn noting<T>(
        &mut self,
        work: impl FnOnce(&mut Lister) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if let Some(lister) = &mut self.lister {
            return work(lister);
        }
        let Some((list, lines)) = &mut self.kept else { return work(&mut |_, _| Ok(())) };
        let (start, mut out) = (lines.stream_position()?, BufWriter::new(&mut *lines));
        let done =
            work(&mut |origin, change| Ok(out.write_all((list.line)(origin, change).as_bytes())?));
        out.flush()?;
        drop(out);
        if done.is_err() {
            lines.set_len(start)?;
            lines.seek(io::SeekFrom::Start(start))?;
        }
        done
    }
}

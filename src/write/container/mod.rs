//! Writing a container back in its own format.
//!
//! To add one, implement [`ContainerWriter`] in a new module, and list it in [`WRITERS`]. The
//! members of a container that has no writer are exported one by one.

mod archive;
pub mod book;
pub mod mail;

use std::io::Write;

use super::changes::ChangeLog;
use super::delivery::DeliveryError;
use super::remark::ExportRemark;
use crate::base::job::Progress;
use crate::identify::request::Opened;
use crate::issues::members::Members;
use crate::issues::{Choices, Destination, Format, Refusal};
use crate::read::charset::Charset;
use crate::read::container::Container;

static WRITERS: &[&dyn ContainerWriter] =
    &[&archive::ArchiveWriter, &book::BookWriter, &mail::MailWriter];

pub trait ContainerWriter: Sync {
    fn writes(&self, container: &Container) -> bool;

    /// Whether an export in that `format` to `destination` means all of the container, and not one member.
    fn is_asked_for(&self, format: Option<Format>, destination: &Destination) -> bool;

    /// To the destination's file, or to `stream` if it has none. Call it through [`WriteBack::run`].
    fn write(
        &self,
        job: &WriteBack,
        destination: &Destination,
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<Rewritten, DeliveryError>;
}

pub fn writer_of(container: &Container) -> Option<&'static dyn ContainerWriter> {
    WRITERS.iter().copied().find(|writer| writer.writes(container))
}

/// Gives the reading and the choices for one member.
pub type Prepare<'a> = dyn Fn(Opened) -> (Opened, Choices) + 'a;

/// A container to write back, and what the user has said about it.
pub struct WriteBack<'a> {
    pub members: &'a Members,
    pub prepare: &'a Prepare<'a>,
    /// For what is in no member, such as the headers of mail.
    pub skips_repair: bool,
    pub allows_loss: bool,
    pub remark: &'a dyn Fn(ExportRemark),
    pub progress: &'a Progress,
}

impl WriteBack<'_> {
    /// Has `writer` do it, unless that would overwrite the source or the list of changes.
    pub fn run(
        &self,
        writer: &dyn ContainerWriter,
        destination: &Destination,
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<Rewritten, DeliveryError> {
        let source = &self.members.container.source;
        changes.ensure_apart(source, destination)?;
        if destination.is_source(source) {
            return Err(DeliveryError::at(destination)(Refusal::OntoSource));
        }
        writer.write(self, destination, changes, stream)
    }
}

/// What has changed in a container.
pub enum Rewritten {
    /// Only so many of its names, which were read as that.
    Names(u64, Charset),
    Workbook(book::RepairedWorkbook),
    Mail(mail::Mended),
}

impl Rewritten {
    /// The main encoding that it was read as.
    pub fn charset(&self) -> Charset {
        match self {
            Self::Names(_, charset) => *charset,
            Self::Workbook(_) => Charset::UTF_8,
            Self::Mail(mended) => mended.charset.unwrap_or(Charset::UTF_8),
        }
    }
}

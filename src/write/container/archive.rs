//! Saving a ZIP file again, with its names in UTF-8 and its contents as they are packed.

use std::collections::HashSet;
use std::io::{self, Seek, Write};

use zip::{ZipArchive, ZipWriter};

use super::{ContainerWriter, Rewritten, WriteBack};
use crate::issues::{Destination, Format, Stop};
use crate::read::charset::Charset;
use crate::read::container::archive::{self, DirectoryEntry, Zip};
use crate::read::container::{Container, Fault, StoredName};
use crate::read::error::ReadCause;
use crate::read::source::{Source, SourceCursor};
use crate::write::changes::{ChangeLog, ChangeReason, ContainerChange, ContainerPlace, Listed};
use crate::write::delivery::{DeliveryError, HELD_BYTES, deliver};

pub struct ArchiveWriter;

impl ContainerWriter for ArchiveWriter {
    fn writes(&self, container: &Container) -> bool {
        container.is::<Zip>()
    }

    fn is_asked_for(&self, _: Option<Format>, destination: &Destination) -> bool {
        destination.has_extension("zip")
    }

    fn write(
        &self,
        job: &WriteBack,
        destination: &Destination,
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<Rewritten, DeliveryError> {
        let renamed = rename_members(job, destination, changes, stream)?;
        Ok(Rewritten::Names(renamed, job.members.name_charset))
    }
}

pub(super) type ArchiveCopy = ZipWriter<tempfile::SpooledTempFile>;

/// Has `fill` put the entries of `source` into another archive, which then goes to `destination`.
pub(super) fn rewrite<T>(
    source: &Source,
    destination: &Destination,
    stream: &mut dyn Write,
    fill: impl FnOnce(&mut ZipArchive<SourceCursor>, &mut ArchiveCopy) -> Result<T, Stop>,
) -> Result<T, DeliveryError> {
    let write = |out: &mut dyn Write| {
        let (mut archive, mut copy) = (
            archive::open(source).map_err(|cause| source.error(cause))?,
            ZipWriter::new(tempfile::spooled_tempfile(HELD_BYTES)),
        );
        copy.set_raw_comment(archive.comment().into()).map_err(io::Error::from)?;
        let filled = fill(&mut archive, &mut copy)?;
        source.ensure_unchanged()?;
        let mut bytes = copy.finish().map_err(io::Error::from)?;
        bytes.rewind()?;
        io::copy(&mut bytes, out)?;
        Ok(filled)
    };
    deliver(destination, source.access(), stream, write).map_err(DeliveryError::at(destination))
}

/// Gives how many of the names have other bytes now.
fn rename_members(
    &WriteBack { members, progress, .. }: &WriteBack,
    destination: &Destination,
    changes: &mut ChangeLog,
    stream: &mut dyn Write,
) -> Result<u64, DeliveryError> {
    let source = &members.container.source;
    let refused = |fault: Fault| Err(source.error(fault.into()).into());
    rewrite(source, destination, stream, |archive, copy| {
        let (mut renamed, mut listed, entries) = (0, 0, archive.len());
        let mut taken = HashSet::new();
        members.container.list(u64::MAX, progress, &mut |_| {
            listed += 1;
            Ok(())
        })?;
        for index in 0..entries {
            progress.report(index as u64, entries as u64)?;
            let file = archive
                .by_index_raw(index)
                .map_err(|error| source.error(ReadCause::from(error)))?;
            let entry = DirectoryEntry::read(&mut source.cursor(file.central_header_start()));
            let Some(entry) = entry.map_err(|cause| source.error(cause))? else {
                return refused(Fault::Damaged);
            };
            let (old, stored) = (file.name_raw(), entry.name(file.name_raw()));
            listed -= usize::from(!old.ends_with(b"/")).min(listed);
            let (name, before) = (members.archive_name(&stored), String::from_utf8_lossy(old));
            let is_legacy = matches!(stored, StoredName::Unlabelled(_))
                && members.name_charset != Charset::UTF_8;
            let was_lossy =
                str::from_utf8(old).is_ok_and(|old| old.contains(char::REPLACEMENT_CHARACTER));
            // The library writes the same bytes only for a name that stays.
            let stays = old.is_ascii() && name.as_bytes() == old;
            if file.encrypted() {
                return refused(Fault::Encrypted);
            } else if name.contains(char::REPLACEMENT_CHARACTER) && !was_lossy {
                return refused(Fault::UnreadName);
            } else if !stays && file.comment().as_bytes() != entry.comment() {
                return refused(Fault::LegacyComment(name));
            } else if !taken.insert(name.clone()) {
                return refused(Fault::SameName(name));
            }
            if name.as_bytes() != old {
                renamed += 1;
                let reason = if is_legacy {
                    ChangeReason::Converted(members.name_charset)
                } else {
                    ChangeReason::Respelled
                };
                let (spot, reasons) = (ContainerPlace::Name(index + 1), &[reason]);
                let change = ContainerChange { spot, before: &before, after: &name, reasons };
                changes.noting(|list| list(source.origin(), Listed::Other(change)))?;
            }
            let copied = if stays {
                copy.raw_copy_file(file)
            } else {
                copy.raw_copy_file_rename(file, name)
            };
            copied.map_err(io::Error::from)?;
        }
        // The copy would lack one of two members that have the same name.
        if listed > 0 { refused(Fault::Shadowed) } else { Ok(renamed) }
    })
}

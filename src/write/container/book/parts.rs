//! The parts of a workbook that are read, and the edits that are made in them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use zip::ZipArchive;
use zip::write::SimpleFileOptions;

use crate::base::job::Progress;
use crate::issues::Stop;
use crate::read::container::{Fault, package};
use crate::read::error::ReadCause;
use crate::read::source::{Source, SourceCursor};
use crate::write::container::archive::ArchiveCopy;

pub(super) type Replacements = Vec<(Range<usize>, String)>;

pub(super) fn replaced(text: &str, mut replacements: Replacements) -> String {
    replacements.sort_by_key(|(range, _)| range.start);
    // Two sheets of a damaged workbook can be the same part.
    replacements.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    crate::format::replaced(text, &replacements)
}

struct BookPart {
    /// In the archive.
    index: usize,
    name: String,
    xml: String,
    line_ends: OnceCell<Vec<usize>>,
    edits: Replacements,
}

#[derive(Default)]
pub(super) struct Parts {
    loaded: Vec<BookPart>,
    /// The indices of those that the copy is not to have.
    pub dropped: BTreeSet<usize>,
}

impl Parts {
    /// Gives the number that it goes by here.
    pub fn load(
        &mut self,
        archive: &mut ZipArchive<SourceCursor>,
        name: &str,
    ) -> Result<usize, ReadCause> {
        let index = package::index_of(archive, name).ok_or(Fault::UnreadWorkbook)?;
        if let Some(known) = self.loaded.iter().position(|part| part.index == index) {
            return Ok(known);
        }
        let xml = package::part(archive, name)?;
        self.loaded.push(BookPart {
            index,
            name: name.into(),
            xml,
            line_ends: OnceCell::new(),
            edits: Vec::new(),
        });
        Ok(self.loaded.len() - 1)
    }

    pub fn name(&self, part: usize) -> &str {
        &self.loaded[part].name
    }

    /// As it was read, without its edits.
    pub fn xml(&self, part: usize) -> &str {
        &self.loaded[part].xml
    }

    /// The one that `offset` is on, from 1.
    pub fn line(&self, part: usize, offset: usize) -> u64 {
        let BookPart { xml, line_ends, .. } = &self.loaded[part];
        let ends = line_ends.get_or_init(|| memchr::memchr_iter(b'\n', xml.as_bytes()).collect());
        ends.partition_point(|&end| end < offset) as u64 + 1
    }

    pub fn edit(&mut self, part: usize, edits: Replacements) {
        self.loaded[part].edits.extend(edits);
    }

    pub fn are_unchanged(&self) -> bool {
        self.dropped.is_empty() && self.loaded.iter().all(|part| part.edits.is_empty())
    }

    /// What has no edits is copied as it is packed.
    pub fn write(
        mut self,
        source: &Source,
        archive: &mut ZipArchive<SourceCursor>,
        copy: &mut ArchiveCopy,
        progress: &Progress,
    ) -> Result<(), Stop> {
        for index in (0..archive.len()).filter(|index| !self.dropped.contains(index)) {
            progress.report(index as u64, archive.len() as u64)?;
            let file = archive.by_index_raw(index).map_err(|error| source.error(error.into()))?;
            match self.loaded.iter_mut().find(|part| part.index == index && !part.edits.is_empty())
            {
                Some(BookPart { xml, edits, .. }) => {
                    let name = String::from_utf8_lossy(file.name_raw());
                    copy.start_file(name, SimpleFileOptions::default()).map_err(io::Error::from)?;
                    copy.write_all(replaced(xml, std::mem::take(edits)).as_bytes())?;
                }
                None => copy.raw_copy_file(file).map_err(io::Error::from)?,
            }
        }
        Ok(())
    }
}

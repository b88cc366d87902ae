//! Exporting many texts into a folder, each by its own name.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::changes::ChangeLog;
use super::columns::Censuses;
use super::container::{ContainerWriter, Rewritten, WriteBack, writer_of};
use super::delivery::DeliveryError;
use super::draft::{self, WriteFault};
use super::item::{Item, Reached, Skip, in_batches};
use super::paths::{Paths, split_extension};
use super::ready::{Choose, Ready, each_ready};
use super::remark::ExportRemark;
use super::{modes, text};
use crate::base::job::Progress;
use crate::format::table::ColumnType;
use crate::identify::request::{Opened, Target};
use crate::issues::members::Members;
use crate::issues::recipe::Replay;
use crate::issues::{Choices, Destination, Format, Plan, Refusal, Stop, Tally};
use crate::read::charset::Charset;
use crate::read::container::{Container, MemberKind};
use crate::read::error::ReadError;
use crate::read::source::{Access, Origin, Source};

pub enum ItemOutcome {
    Text(Box<(Plan, Tally)>),
    Whole(Rewritten),
    Skipped(Skip),
    Failed(DeliveryError),
}

pub struct Report {
    /// `None` if it could not be read.
    pub origin: Option<Origin>,
    pub destination: Destination,
    /// Whether it could not have its own name.
    pub is_renamed: bool,
    pub outcome: ItemOutcome,
}

impl Report {
    fn unwritten(origin: Option<Origin>, outcome: ItemOutcome) -> Self {
        Self { origin, destination: Destination::Undecided, is_renamed: false, outcome }
    }
}

pub struct Folder<'a, 'b> {
    pub path: &'a Path,
    /// Whether everything is done but the writing.
    pub is_dry_run: bool,
    /// Whether a workbook is written as its sheets.
    pub splits_workbooks: bool,
    /// Whether a message in a folder or an archive is written as its parts, as one that is named always is.
    pub splits_mail: bool,
    /// Whether tables may become workbooks, so that their columns have to be compared first.
    pub compares_columns: bool,
    pub takes_error_pages: bool,
    /// For mail as a whole, which has no choices of its own.
    pub skips_repair: bool,
    pub allows_loss: bool,
    /// That of the names in archives, if the user has said.
    pub name_charset: Option<Charset>,
    pub choose: &'a Choose<'a>,
    /// It is called before the report of the text that it is about.
    pub remark: &'a dyn Fn(ExportRemark),
    pub changes: &'a mut ChangeLog<'b>,
    pub progress: &'a Progress,
    pub report: &'a mut dyn FnMut(Report),
}

/// What all of one run shares.
#[derive(Default)]
struct RunState {
    paths: Paths,
    sources: HashSet<PathBuf>,
    /// By heading.
    column_types: BTreeMap<String, ColumnType>,
    /// That of each folder above the source that is being exported.
    folders: Vec<Access>,
}

impl Folder<'_, '_> {
    /// One failure does not stop the rest. The members of a lone container go straight into the folder.
    pub fn export(&mut self, items: &[Item]) {
        let file = |item: &Item| match &item.request.target {
            Target::File(path) => fs::canonicalize(path).ok(),
            Target::Member(origin, _) => fs::canonicalize(origin.file()?).ok(),
            Target::Url(_) | Target::Held(_) => None,
        };
        let mut state =
            RunState { sources: items.iter().filter_map(file).collect(), ..RunState::default() };
        // Each text reports its own progress, which would hide that of the whole.
        let each = self.progress.for_a_part();
        let repeatable: Vec<_>;
        let items = if self.compares_columns {
            let held =
                |item: &Item| Item { request: item.request.repeatable(&each), ..item.clone() };
            repeatable = items.iter().map(held).collect();
            let mut censuses = Censuses::default();
            self.count_columns(&repeatable, items.len() == 1, &mut censuses, &each);
            state.column_types = censuses.shared_types(self.remark);
            &repeatable
        } else {
            items
        };
        let mut done = 0;
        let _ = each_ready(items, (self.choose, self.takes_error_pages), &each, |item, ready| {
            self.progress.report(done, items.len() as u64)?;
            let is_alone = items.len() == 1 && !item.name.contains('/');
            let under = if is_alone { "" } else { split_extension(&item.name).0 };
            state.folders = item.folders();
            self.item(item, ready, under, &mut state, &each);
            done += 1;
            Ok(())
        });
    }

    /// A fault shows again when they are exported.
    fn count_columns(
        &self,
        items: &[Item],
        is_alone: bool,
        censuses: &mut Censuses,
        progress: &Progress,
    ) {
        let _ =
            each_ready(items, (self.choose, self.takes_error_pages), progress, |item, ready| {
                match ready {
                    Ok(Ready::Text(plan, _)) if plan.format == Format::Xlsx && !is_alone => {
                        let tally = plan.run_writing(&mut std::io::sink(), None, progress);
                        tally.into_iter().for_each(|tally| censuses.add(&plan, tally));
                    }
                    Ok(Ready::Members(container))
                        if self.writer_for(item, &container).is_none() =>
                    {
                        let members = self.members_of(item, container, progress);
                        let _ = in_batches(&members, "", progress, |items| {
                            self.count_columns(&items, false, censuses, progress);
                            true
                        });
                    }
                    Ok(_) | Err(_) => {}
                }
                Ok(())
            });
    }

    /// `None` if its members are exported one by one.
    fn writer_for(
        &self,
        item: &Item,
        container: &Container,
    ) -> Option<&'static dyn ContainerWriter> {
        writer_of(container).filter(|_| match container.kind {
            MemberKind::Sheet => !self.splits_workbooks,
            MemberKind::Part => !self.splits_mail && item.reached != Reached::ByName,
            MemberKind::File | MemberKind::Response => false,
        })
    }

    fn members_of(&self, item: &Item, container: Container, progress: &Progress) -> Members {
        let mut members = Members::of(container, &item.request, progress);
        members.name_charset = self.name_charset.unwrap_or(members.name_charset);
        members
    }

    /// Its members, if it has any, go `under` that name.
    fn item(
        &mut self,
        item: &Item,
        ready: Result<Ready, ReadError>,
        under: &str,
        state: &mut RunState,
        progress: &Progress,
    ) {
        let done = ready.and_then(|ready| match ready {
            Ready::Text(plan, mismatches) => {
                mismatches.iter().map(ExportRemark::Mismatch).for_each(self.remark);
                Ok(Some(self.text(item, &plan, state, progress)))
            }
            Ready::Skipped(origin, skip) => {
                Ok(Some(Report::unwritten(Some(origin), ItemOutcome::Skipped(skip))))
            }
            Ready::Members(container) => {
                let members = self.members_of(item, container, progress);
                if let Some(writer) = self.writer_for(item, &members.container) {
                    return Ok(Some(self.whole(item, &members, writer, state, progress)));
                }
                self.members(&members, under, state, progress).map(|()| None)
            }
        });
        match done {
            Ok(report) => report.into_iter().for_each(&mut self.report),
            Err(error) => {
                let error = DeliveryError::at(&Destination::Undecided)(error);
                (self.report)(Report::unwritten(None, ItemOutcome::Failed(error)))
            }
        }
    }

    /// Those before a fault in the container are exported too.
    fn members(
        &mut self,
        members: &Members,
        under: &str,
        state: &mut RunState,
        progress: &Progress,
    ) -> Result<(), ReadError> {
        let records = in_batches(members, under, progress, |items| {
            let exported = each_ready(
                &items,
                (self.choose, self.takes_error_pages),
                progress,
                |item, ready| {
                    self.item(item, ready, split_extension(&item.name).0, state, progress);
                    Ok(())
                },
            );
            exported.is_ok()
        })?;
        (self.remark)(ExportRemark::OtherRecords(members.container.source.origin(), &records));
        Ok(())
    }

    fn text(
        &mut self,
        item: &Item,
        plan: &Plan,
        state: &mut RunState,
        progress: &Progress,
    ) -> Report {
        let input = &plan.opened.document.input;
        let own = if input.unannounced.is_some()
            || input.language_byte().is_some() && plan.format == Format::Text
        {
            split_extension(&item.name).0
        } else {
            &item.name
        };
        let name = match (plan.format, Destination::File(own.into()).format()) {
            (Format::Text, Some(Format::Xlsx)) => format!("{own}.txt"),
            (Format::Text, _) | (Format::Csv, Some(Format::Csv)) => own.to_owned(),
            (Format::Csv, _) => format!("{}.csv", split_extension(own).0),
            (Format::Xlsx, _) => format!("{}.xlsx", split_extension(own).0),
        };
        let mut choices = Choices { format: Some(plan.format), ..plan.choices.clone() };
        for heading in
            plan.rows().map(|dialect| dialect.column_keys()).into_iter().flatten().flatten()
        {
            if let Some(&shared) = state.column_types.get(&heading) {
                choices.column_types.entry(heading).or_insert(shared);
            }
        }
        self.write(plan.reader().source(), &name, state, |folder, destination| {
            let plan = plan.with(choices, destination.clone());
            let tally = match folder.is_dry_run {
                true => plan
                    .run_writing(&mut std::io::sink(), None, progress)
                    .map_err(DeliveryError::at(destination))?,
                false => text::write(&plan, folder.changes, &mut std::io::sink(), progress)?,
            };
            Ok(ItemOutcome::Text(Box::new((plan, tally))))
        })
    }

    fn whole(
        &mut self,
        item: &Item,
        members: &Members,
        writer: &dyn ContainerWriter,
        state: &mut RunState,
        progress: &Progress,
    ) -> Report {
        let source = &members.container.source;
        // It has been unpacked.
        let is_packed = [".gz", ".br", ".zst"].contains(&split_extension(&item.name).1);
        let name = if is_packed { split_extension(&item.name).0 } else { &item.name };
        self.write(source, name, state, |folder, destination| {
            let destination = if folder.is_dry_run { &Destination::Undecided } else { destination };
            let (choose, remark, sink) = (folder.choose, folder.remark, &mut std::io::sink());
            let prepare = &|opened: Opened| {
                let Replay { opened, choices, mismatches } = choose(opened);
                mismatches.iter().map(ExportRemark::Mismatch).for_each(remark);
                (opened, choices)
            };
            let (skips_repair, allows_loss) = (folder.skips_repair, folder.allows_loss);
            let job = WriteBack { members, prepare, skips_repair, allows_loss, remark, progress };
            job.run(writer, destination, folder.changes, sink).map(ItemOutcome::Whole)
        })
    }

    fn write(
        &mut self,
        source: &Source,
        name: &str,
        state: &mut RunState,
        write: impl FnOnce(&mut Self, &Destination) -> Result<ItemOutcome, DeliveryError>,
    ) -> Report {
        let relative = state.paths.claim(name);
        let destination = Destination::File(self.path.join(&relative));
        let written = self
            .make_way(&relative, source.access(), state)
            .map_err(DeliveryError::at(&destination))
            .and_then(|()| write(self, &destination));
        let is_renamed = !relative.iter().eq(name.split('/'));
        let origin = Some(source.origin().clone());
        Report {
            origin,
            destination,
            is_renamed,
            outcome: written.unwrap_or_else(ItemOutcome::Failed),
        }
    }

    fn make_way(&self, relative: &Path, access: Access, state: &RunState) -> Result<(), Stop> {
        let path = self.path.join(relative);
        if fs::canonicalize(&path).is_ok_and(|path| state.sources.contains(&path)) {
            return Err(Refusal::OntoSource.into());
        }
        let is_link = |part: &Path| {
            fs::symlink_metadata(self.path.join(part)).is_ok_and(|found| {
                found.is_symlink() || found.is_file() && draft::has_other_names(&found)
            })
        };
        if relative.ancestors().any(|part| part != Path::new("") && is_link(part)) {
            return Err(WriteFault::Link.into());
        }
        if self.is_dry_run {
            return Ok(());
        }
        modes::follow(&path, access);
        let mut folders: Vec<_> = path.ancestors().skip(1).take(relative.iter().count()).collect();
        folders.reverse();
        for (folder, &access) in
            folders.iter().zip(&state.folders).filter(|(folder, _)| !folder.exists())
        {
            folder.parent().map_or(Ok(()), fs::create_dir_all)?;
            modes::create_folder(folder, access)?;
        }
        Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
    }
}

//! Exporting all of a list, or its container as a whole.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Batch;
use super::sharing::prepared;
use crate::base::job::Job;
use crate::base::span::Span;
use crate::identify::request::Opened;
use crate::issues::members::Members;
use crate::issues::recipe::Replay;
use crate::issues::{Choices, Destination, Format, Preset};
use crate::read::container::MemberKind;
use crate::read::source::Source;
use crate::report::phrase::{self, capitalised};
use crate::report::verdict::Tone;
use crate::report::{change_list, warnings};
use crate::window::state::{Notice, Session, Settings, changes_path};
use crate::write::{
    self, ChangeList, ChangeLog, DeliveryError, ExportRemark, Folder, Item, ItemOutcome, Report,
    WriteBack,
};

/// The counts go on.
const MOST_NOTES: usize = 2_000;

#[derive(Default)]
pub struct Summary {
    pub folder: PathBuf,
    pub written: u64,
    pub skipped: u64,
    pub refused: u64,
    pub was_cancelled: bool,
    /// On each file that is not simply written, the worst first.
    pub notes: Vec<Notice>,
}

pub struct ExportAll {
    pub suggested: PathBuf,
    pub summary: Option<Summary>,
    job: Option<Job<Summary>>,
}

impl ExportAll {
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::fraction)
    }
}

/// Members can share a name, as the bodies in a mailbox do.
fn likeness(source: &Source) -> (String, u64, Vec<u8>) {
    (source.origin().full_name(), source.len(), source.peek(Span::at(0, 4 << 10)))
}

pub(super) fn list_beside(export: &Path, is_wanted: bool) -> Option<ChangeList> {
    is_wanted.then(|| change_list::to(Destination::File(changes_path(export)), b','))
}

/// A notice has room for no more.
fn first_few(mut warnings: Vec<String>) -> Vec<String> {
    const MOST: usize = 3;
    let more = warnings.len().saturating_sub(MOST) as u64;
    warnings.truncate(MOST);
    warnings
        .extend((more > 0).then(|| format!("and {}", phrase::count(more, "more such warning"))));
    warnings
}

impl Summary {
    fn remark(&mut self, remark: &ExportRemark) {
        let tone = if remark.is_warning() { Tone::Fixable } else { Tone::Neutral };
        let said = remark.sentences().into_iter().take(MOST_NOTES.saturating_sub(self.notes.len()));
        let notes: Vec<_> =
            said.map(|sentence| Notice { tone, text: capitalised(&sentence) + "." }).collect();
        self.notes.extend(notes);
    }

    fn add(&mut self, Report { origin, destination, is_renamed, outcome }: Report) {
        let (tone, mut notes) = match outcome {
            ItemOutcome::Skipped(skip) => (Tone::Neutral, vec![format!("skipped, since {skip}")]),
            ItemOutcome::Failed(error) => (Tone::Damaged, vec![error.to_string()]),
            ItemOutcome::Whole(done) => (Tone::Fixable, done.warnings()),
            ItemOutcome::Text(done) => (
                Tone::Fixable,
                warnings::of_export(&done.0, &done.1).map(|said| said.to_string()).collect(),
            ),
        };
        *match tone {
            Tone::Neutral => &mut self.skipped,
            Tone::Damaged => &mut self.refused,
            Tone::Fine | Tone::Fixable => &mut self.written,
        } += 1;
        let own_place = destination
            .path()
            .and_then(|path| path.strip_prefix(&self.folder).ok())
            .filter(|_| is_renamed && tone == Tone::Fixable);
        notes.extend(own_place.map(|path| format!("written as {}", path.display())));
        let name = origin.map(|origin| origin.short_name() + ": ");
        if !notes.is_empty() && (self.notes.len() < MOST_NOTES || tone == Tone::Damaged) {
            let said = notes.join("; ");
            self.notes.push(Notice {
                tone,
                text: name.map_or(capitalised(&said), |name| name + &said) + ".",
            });
        }
    }
}

impl Batch {
    pub(super) fn suggested(&self, suffix: &str) -> PathBuf {
        let mut name = self.base.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// What the button that saves it whole says, and where to, if it can be.
    pub fn container_copy(&self) -> Option<(&'static str, PathBuf)> {
        let container = &self.members.as_ref()?.container;
        write::writer_of(container)?;
        let extension =
            container.source.origin().file_name().and_then(|name| name.extension()).unwrap_or(
                if container.kind == MemberKind::Part { "eml" } else { "xlsx" }.as_ref(),
            );
        let repaired = self.suggested(&format!("-repaired.{}", extension.display()));
        match container.kind {
            MemberKind::File => Some(("Save with UTF-8 names…", self.suggested("-utf8.zip"))),
            MemberKind::Sheet => Some(("Save a repaired workbook…", repaired)),
            MemberKind::Part => Some(("Save as repaired mail…", repaired)),
            MemberKind::Response => None,
        }
    }

    /// A file that the user has worked on has its own choices, and the rest any that are shared.
    pub(super) fn preparation(
        &self,
        shown: Option<&Session>,
    ) -> impl Fn(Opened) -> (Opened, Choices) + Send + Sync + use<> {
        let own = |session: &Session| {
            (
                likeness(session.source()),
                (session.decoding.opened.chosen, session.output.choices.clone()),
            )
        };
        let own: HashMap<_, _> =
            self.sessions().chain(shown.filter(|session| session.has_choices())).map(own).collect();
        let shared = self.shared.clone();
        move |opened| match own.get(&likeness(opened.reader.source())) {
            Some((chosen, choices)) => {
                (Opened::new(opened.document, chosen.or(opened.chosen)), choices.clone())
            }
            None => prepared(opened, shared.as_deref()),
        }
    }

    pub(super) fn prepare_export(&mut self) {
        self.exporting =
            Some(ExportAll { suggested: self.suggested("-utf8"), summary: None, job: None });
    }

    pub(super) fn export(
        &mut self,
        path: PathBuf,
        tables: Preset,
        lists_changes: bool,
        shown: Option<&Session>,
        settings: &Settings,
    ) {
        let item = |item: &Item| Item { request: settings.limiting(&item.request), ..item.clone() };
        let items: Vec<_> = self.files.iter().map(|file| item(&file.found.item)).collect();
        let (as_decided, fault) = (self.preparation(shown), self.fault.clone());
        let is_workbook = |session: &Session| session.output.choices.format == Some(Format::Xlsx);
        let compares_columns =
            tables == Preset::Workbook || self.sessions().chain(shown).any(is_workbook);
        let omission = self
            .omission
            .iter()
            .map(|said| Notice { tone: Tone::Neutral, text: capitalised(said) + "." });
        let notes = fault.into_iter().chain(omission).collect();
        let choose = move |opened| {
            let (opened, choices) = as_decided(opened);
            let is_usual = tables == Preset::CsvForExcel || choices.format.is_some();
            let is_table = opened.document.is_table();
            let choices = if is_table && !is_usual { choices.with_preset(tables) } else { choices };
            Replay { opened, choices, mismatches: Vec::new() }
        };
        let Some(exporting) = &mut self.exporting else { return };
        exporting.job = Some(Job::spawn(move |progress| {
            let summary =
                RefCell::new(Summary { folder: path.clone(), notes, ..Summary::default() });
            let report = &mut |report| {
                if progress.for_a_part().report(0, 1).is_ok() {
                    summary.borrow_mut().add(report)
                }
            };
            let listed =
                ChangeLog::listing(list_beside(&path, lists_changes).as_ref(), |changes| {
                    Folder {
                        path: &path,
                        is_dry_run: false,
                        splits_workbooks: false,
                        splits_mail: false,
                        compares_columns,
                        takes_error_pages: false,
                        skips_repair: false,
                        allows_loss: false,
                        name_charset: None,
                        choose: &choose,
                        remark: &|remark| summary.borrow_mut().remark(&remark),
                        changes,
                        progress,
                        report,
                    }
                    .export(&items);
                    Ok::<_, DeliveryError>(())
                });
            let mut summary = summary.into_inner();
            if let Err(error) = listed {
                (summary.written, summary.refused) = (0, summary.written + summary.refused);
                summary.notes.push(Notice::failure(error));
            }
            summary.was_cancelled = progress.report(1, 1).is_err();
            summary
                .notes
                .sort_by_key(|note| (note.tone != Tone::Damaged, note.tone != Tone::Fixable));
            summary
        }));
    }

    /// A run that is cancelled still tells what it has done.
    pub(super) fn cancel_export(&mut self) {
        match self.exporting.as_ref().and_then(|exporting| exporting.job.as_ref()) {
            Some(job) => job.cancel(),
            None => self.exporting = None,
        }
    }

    pub(super) fn save_container(
        &mut self,
        path: PathBuf,
        lists_changes: bool,
        shown: Option<&Session>,
    ) {
        let (Some(members), prepare) = (self.members.clone(), self.preparation(shown)) else {
            return;
        };
        let Some(writer) = write::writer_of(&members.container) else { return };
        self.saving = Some(Job::spawn(move |progress| {
            let list = list_beside(&path, lists_changes);
            let (destination, sink) = (Destination::File(path), &mut std::io::sink());
            let warnings = RefCell::new(Vec::new());
            let job = WriteBack {
                members: &members,
                prepare: &prepare,
                skips_repair: false,
                allows_loss: false,
                remark: &|remark| warnings.borrow_mut().extend(remark.sentences()),
                progress,
            };
            let saved = ChangeLog::listing(list.as_ref(), |changes| {
                job.run(writer, &destination, changes, sink)
            })
            .map(|done| {
                [vec![done.summary()], done.warnings(), first_few(warnings.take())].concat()
            });
            saved.map_or_else(Notice::failure, |notes| Notice {
                tone: if notes.len() > 1 { Tone::Fixable } else { Tone::Fine },
                text: format!("Saved as {destination}: {}.", notes.join("; ")),
            })
        }));
    }

    pub(super) fn poll_writing(&mut self, shown: Option<&mut Session>) -> Option<Notice> {
        let holds_texts = |members: &Members| members.container.kind != MemberKind::File;
        let saves_decisions = self.members.as_ref().is_some_and(holds_texts);
        let mut notice =
            Job::finish(&mut self.saving).map(|done| done.unwrap_or_else(Notice::failure));
        let mut is_saved =
            saves_decisions && notice.as_ref().is_some_and(|notice| notice.tone != Tone::Damaged);
        if let Some(exporting) = &mut self.exporting
            && let Some(done) = Job::finish(&mut exporting.job)
        {
            is_saved |=
                done.as_ref().is_ok_and(|summary| summary.refused == 0 && !summary.was_cancelled);
            exporting.summary = done.map_err(|crash| notice = Some(Notice::failure(crash))).ok();
        }
        if is_saved {
            self.mark_saved(shown);
        }
        notice
    }

    /// Once what the user has decided in each file is in an export.
    pub(super) fn mark_saved(&mut self, shown: Option<&mut Session>) {
        for session in
            self.files.iter_mut().filter_map(|file| file.kept.as_deref_mut()).chain(shown)
        {
            session.output.saved = session.output.choices.decisions.clone();
        }
    }
}

//! An export, from choosing where it goes until it is written.

use std::path::{Path, PathBuf};

use super::decoding::encodings;
use super::settings::TableExport;
use super::{Inspector, Notice, Session};
use crate::base::job::Job;
use crate::format::table::SEPARATORS;
use crate::identify::evidence::Media;
use crate::issues::{Choices, Destination, Format, Plan, Preset, Tally};
use crate::report::verdict::Tone;
use crate::report::warnings::{self, Concern};
use crate::report::{change_list, phrase};
use crate::write::{self, ChangeLog, DeliveryError};

#[derive(Default)]
pub struct Exporting {
    /// Why the last try failed.
    pub failure: Option<String>,
    pub lists_changes: bool,
    /// The page's table that it is of, if it is of one.
    pub(super) table: Option<usize>,
    /// What the user has asked for. It is written once the encoding is beyond doubt.
    plan: Option<Plan>,
    job: Option<Job<Result<Tally, DeliveryError>>>,
}

impl Exporting {
    pub fn progress(&self) -> Option<f32> {
        self.plan.as_ref().map(|_| self.job.as_ref().map_or(0.0, Job::fraction))
    }

    /// The plan and what it did, once it is written.
    fn poll(&mut self, session: &Session) -> Option<(Plan, Tally)> {
        let plan = self.plan.as_ref()?;
        // Only the last look finds a dump's tables and binary values.
        let is_in_doubt = (plan.opened.chosen.is_none() || plan.segmenter.is_dump())
            && !session.decoding.looking.is_done();
        let written = match Job::finish(&mut self.job) {
            Some(Ok(written)) => written.map_err(Notice::failure),
            Some(Err(crash)) => Err(Notice::failure(crash)),
            None if self.job.is_some() || is_in_doubt => return None,
            None if encodings(plan.reader()) != encodings(session.reader()) => {
                let (charset, mix) = encodings(session.reader());
                Err(Notice::failure(format!(
                    "a closer look shows that this is {}, so nothing was written. Check the preview, and export again",
                    mix.unwrap_or(charset.to_string())
                )))
            }
            None => {
                let plan = match plan.segmenter.is_dump() {
                    true => {
                        session.output.plan.with(plan.choices.clone(), plan.destination.clone())
                    }
                    false => plan.clone(),
                };
                let list = plan.destination.path().filter(|_| self.lists_changes).map(|export| {
                    change_list::to(Destination::File(changes_path(export)), plan.separator)
                });
                self.job = Some(Job::spawn(move |progress| {
                    ChangeLog::listing(list.as_ref(), |changes| {
                        write::write(&plan, changes, &mut std::io::sink(), progress)
                    })
                }));
                return None;
            }
        };
        let plan = self.plan.take()?;
        self.failure = written.as_ref().err().map(|notice| notice.text.clone());
        Some((plan, written.ok()?))
    }
}

impl Drop for Exporting {
    /// The worker removes its unfinished file, unless the program ends first.
    fn drop(&mut self) {
        if let Some(job) = self.job.take() {
            job.cancel_and_wait();
        }
    }
}

/// Where the list of changes goes, for an export to `export`.
pub fn changes_path(export: &Path) -> PathBuf {
    export.with_file_name(format!(
        "{}-changes.csv",
        export.file_stem().unwrap_or_default().to_string_lossy()
    ))
}

pub(super) fn documents_folder() -> Option<PathBuf> {
    directories::UserDirs::new()
        .map(|user| user.document_dir().unwrap_or(user.home_dir()).to_owned())
}

impl Session {
    /// A new name beside the source.
    pub fn suggested_export_path(&self) -> PathBuf {
        let origin = self.source().origin();
        let name = origin.file_name().unwrap_or(Path::new("text"));
        let folder = match origin.file() {
            Some(path) => {
                std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.to_owned()))
            }
            None => documents_folder(),
        };
        let extension = self.export_extension(&self.output.plan);
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        let kind = self.output.plan.choices.table.map_or_else(
            || self.output.plan.encoding.name().to_lowercase().replace("utf-", "utf"),
            |table| format!("table-{}", table + 1),
        );
        folder.unwrap_or_default().join(format!("{stem}-{kind}.{extension}"))
    }

    /// One that asks for what `plan` writes.
    pub fn export_extension(&self, plan: &Plan) -> String {
        let name = self.source().origin().file_name().filter(|_| self.supply.input.hops.is_empty());
        let holds_text = |name: &&Path| {
            let named = Destination::File(name.into());
            !named.is_other_workbook() && named.format().is_none_or(|format| format == Format::Text)
        };
        match (plan.format, name.filter(holds_text).and_then(Path::extension)) {
            (Format::Xlsx, _) => "xlsx".into(),
            (Format::Csv, _) if plan.separator == b'\t' => "tsv".into(),
            (Format::Csv, _) => "csv".into(),
            (Format::Text, Some(own)) => own.to_string_lossy().into(),
            (Format::Text, None) if self.document().ladder.media == Media::Html => "html".into(),
            (Format::Text, None) => "txt".into(),
        }
    }

    /// The source's name with another `extension`, beside the export.
    pub(super) fn suggested_beside(&self, extension: &str) -> PathBuf {
        let stem = self.source().origin().file_name().and_then(Path::file_stem);
        let name =
            format!("{}.{extension}", stem.unwrap_or("mojiscope".as_ref()).to_string_lossy());
        self.suggested_export_path().with_file_name(name)
    }
}

impl Inspector {
    /// The format of the last table that was exported, if the open one is to start with that.
    pub(super) fn remembered_export(&self) -> Option<TableExport> {
        let session = self.session.as_ref()?;
        let is_first = !session.output.has_own_format && session.document().is_table();
        self.settings.table_export.filter(|_| is_first)
    }

    pub(super) fn prepare_export(&mut self, preset: Option<Preset>) {
        let last = self.remembered_export();
        let Some(session) = &mut self.session else { return };
        let mut choices = session.output.choices.clone();
        if let Some(preset) = preset.or(last.map(|last| last.preset)) {
            let is_last = |&byte: &u8| last.is_some_and(|last| last.separator == Some(byte.into()));
            choices = choices.with_preset(preset);
            let separator = choices.separator.or(SEPARATORS.into_iter().find(is_last));
            // Whether a CSV will do for Excel depends on this table, and not on the last.
            let is_open = preset == Preset::CsvForExcel && session.document().is_table();
            let format = choices.format.filter(|_| !is_open);
            choices = Choices { format, separator, ..choices };
        }
        session.output.enter_dialog(choices);
        // An input that arrived now would take the window over, and cancel the export.
        (self.opening, self.shows_playground) = (None, false);
        let mut exporting = Exporting::default();
        exporting.table = session.output.plan.choices.table;
        self.exporting = Some(exporting);
    }

    pub(super) fn prepare_table_export(&mut self, table: usize) {
        self.session.iter_mut().for_each(|session| session.focus_on(Some(table)));
        self.prepare_export(None);
    }

    pub fn suggested_path(&self, extension: &str) -> PathBuf {
        match self.shown() {
            Some(session) => session.suggested_beside(extension),
            None => documents_folder().unwrap_or_default().join(format!("mojiscope.{extension}")),
        }
    }

    /// Gives whether it was saved. `noun` says what it is.
    pub(super) fn save_file(&mut self, noun: &str, path: &Path, bytes: &[u8]) -> bool {
        let sources = self.session.iter().chain(&self.previous).map(Session::source);
        let saved = write::save(bytes, path, sources);
        let (is_saved, text) = (saved.is_ok(), format!("Saved the {noun} as {}.", path.display()));
        self.notice =
            Some(saved.map_or_else(Notice::failure, |()| Notice { tone: Tone::Fine, text }));
        is_saved
    }

    pub(super) fn start_export(&mut self, path: PathBuf) {
        if let (Some(exporting), Some(session)) = (&mut self.exporting, &mut self.session) {
            session.output.aim_at(Destination::File(path));
            exporting.plan = Some(session.output.plan.clone());
            exporting.failure = None;
        }
    }

    /// The name that was typed no longer has a say in the format.
    pub(super) fn close_export(&mut self, written: Option<&Plan>) {
        if let (Some(_), Some(session)) = (self.exporting.take(), &mut self.session) {
            session.output.leave_dialog(written);
        }
    }

    pub(super) fn poll_export(&mut self) -> Option<(&'static str, f32)> {
        let (exporting, session) = (self.exporting.as_mut()?, self.session.as_ref()?);
        let Some((plan, tally)) = exporting.poll(session) else {
            return exporting.progress().map(|fraction| ("Exporting", fraction));
        };
        let list = plan.destination.path().filter(|_| exporting.lists_changes).map(changes_path);
        let is_as_proposed = session.output.proposes_workbook() && plan.format == Format::Xlsx;
        self.notice = Some(exported(&plan, &tally, list));
        self.session
            .iter_mut()
            .for_each(|session| session.output.saved = plan.choices.decisions.clone());
        self.close_export(Some(&plan));
        if plan.opened.document.is_table() && plan.format != Format::Text && !is_as_proposed {
            let chosen = TableExport {
                preset: plan.preset(),
                separator: plan.choices.separator.map(char::from),
            };
            self.change_settings(|settings| settings.table_export = Some(chosen));
        }
        None
    }
}

/// The dialog has listed the changes, so only what is still wrong is said again.
fn exported(plan: &Plan, tally: &Tally, list: Option<PathBuf>) -> Notice {
    let (for_excel, others): (Vec<_>, Vec<_>) = warnings::of_export(plan, tally)
        .partition(|warning| warning.concern == Concern::Spreadsheet);
    let mut warnings: Vec<_> = others.iter().map(ToString::to_string).collect();
    if !for_excel.is_empty() {
        warnings.push("Excel will still alter some cells, which only a workbook prevents".into());
    }
    let told: String =
        warnings.iter().map(|warning| format!(" {}.", phrase::capitalised(warning))).collect();
    let tone = if told.is_empty() { Tone::Fine } else { Tone::Fixable };
    let list = list
        .and_then(|list| Some(format!(", with {} beside it", list.file_name()?.display())))
        .unwrap_or_default();
    Notice { tone, text: format!("Exported to {}{list}.{told}", plan.destination) }
}

//! Fixing files where they lie: finding what would change, writing what is ticked, and undoing that.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Inspector, Notice, Session};
use crate::base::job::{self, Cancelled, Job, Progress};
use crate::identify::request::{Opened, Target};
use crate::issues::{ChangeExcerpt, Decisions, Problem};
use crate::read::project::{self, IgnoreFiles, ProjectFile, RuleBook};
use crate::report::phrase::{capitalised, count};
use crate::report::verdict::Tone;
use crate::write::fix::{Correction, FileFix, FixFault, Fixer, Undone, changed_lines, is_binary};

/// Of each file, so many changed lines are shown.
const MOST_SHOWN_LINES: usize = 200;

#[derive(Clone, Debug)]
pub enum FixCommand {
    /// For the file that is shown.
    PrepareOne,
    /// For all that was opened together.
    PrepareAll,
    Convert(bool),
    /// One file by its number, or all.
    Tick(Option<usize>, bool),
    Write,
    Undo,
    Close,
}

pub struct ProposedFix {
    pub name: String,
    pub summary: String,
    pub is_ticked: bool,
    /// Each with its number, before and after.
    pub lines: Vec<(usize, [ChangeExcerpt; 2])>,
    pub more_lines: usize,
    path: PathBuf,
    correction: Arc<Correction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FixStage {
    #[default]
    Proposed,
    Written,
    Undone,
}

/// What the dialog shows.
#[derive(Default)]
pub struct FixSheet {
    pub stage: FixStage,
    pub files: Vec<ProposedFix>,
    pub notes: Vec<Notice>,
    /// The files that have just been changed.
    pub changed: Vec<PathBuf>,
    /// The folder of their originals.
    run: Option<PathBuf>,
}

#[derive(Default)]
pub struct Fixing {
    pub sheet: FixSheet,
    pub is_of_one: bool,
    pub converts: bool,
    job: Option<Job<FixSheet>>,
}

impl Fixing {
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::fraction)
    }

    fn start(
        &mut self,
        stage: FixStage,
        work: impl FnOnce(&mut FixSheet, &Progress) + Send + 'static,
    ) {
        self.sheet = FixSheet { stage, ..FixSheet::default() };
        self.job = Some(Job::spawn(move |progress| {
            let mut sheet = FixSheet { stage, ..FixSheet::default() };
            work(&mut sheet, progress);
            sheet
        }));
    }
}

impl Session {
    /// Its file, unless it was pasted, fetched or unpacked.
    pub fn fixable_file(&self) -> Option<&Path> {
        let Target::File(path) = &self.supply.request.target else { return None };
        let is_plain = path != Path::new("-") && !self.supply.input.is_wrapped();
        (is_plain && self.decoding.opened.not_text().is_none()).then_some(path)
    }
}

/// A file that the user has open, with what they have decided in it.
type OpenFile = (PathBuf, Opened, Decisions);

impl FixSheet {
    fn propose(
        &mut self,
        places: &[PathBuf],
        fixer: &Fixer,
        open: &[OpenFile],
        progress: &Progress,
    ) {
        let book = Arc::new(RuleBook::new(&Problem::KINDS));
        let files =
            places.iter().flat_map(|place| project::files(place, &book, IgnoreFiles::Obeyed));
        let files: Vec<_> = files.take_while(|_| progress.report(0, 1).is_ok()).collect();
        let (all, mut done, each) = (files.len() as u64, 0, progress.for_a_part());
        if all == 0 {
            self.note(Tone::Neutral, "all of it is excluded, by mojiscope.toml or .gitignore");
        }
        let fix = |file: ProjectFile| match open.iter().find(|(path, ..)| *path == file.path) {
            Some((path, opened, decisions)) if !is_binary(opened) => {
                fixer.fix_opened(path, opened.clone(), decisions.clone(), &file.rules, &each)
            }
            _ => fixer.fix(&file, &each),
        };
        let _: Result<(), Cancelled> = job::in_order(
            files.into_iter(),
            |file| fix(file?),
            |fix: Result<_, FixFault>| {
                match fix {
                    Ok(fix) => self.add(fix, places),
                    Err(fault) => self.notes.push(Notice::failure(fault)),
                }
                done += 1;
                progress.report(done, all)
            },
        );
    }

    fn note(&mut self, tone: Tone, text: impl ToString) {
        self.notes.push(Notice { tone, ..Notice::failure(text) });
    }

    fn add(&mut self, fix: FileFix, places: &[PathBuf]) {
        let within = places.iter().find_map(|place| fix.path.strip_prefix(place).ok());
        let name =
            within.filter(|own| *own != Path::new("")).or(fix.path.file_name().map(Path::new));
        let name = name.unwrap_or(&fix.path).display().to_string();
        let stays = fix
            .remaining
            .iter()
            .map(|left| format!("In {name}, line {} stays: {left}", left.first.line));
        let stays =
            stays.chain(fix.impediment.iter().map(|why| format!("No change to {name}: {why}")));
        stays.for_each(|text| self.note(Tone::Fixable, text));
        let summary = capitalised(&fix.changes().join(", "));
        let Some(correction) = fix.correction else { return };
        let texts =
            [0, 1].map(|side| correction.charsets[side].decode(&correction.bytes[side]).text);
        let mut lines =
            changed_lines(texts.each_ref().map(|text| text.trim_start_matches('\u{FEFF}')));
        let shown = lines.by_ref().take(MOST_SHOWN_LINES);
        let shown = shown.map(|(number, [old, new])| {
            (number, ChangeExcerpt::pair(old.trim_start(), new.trim_start()))
        });
        let (lines, more_lines, correction) = (shown.collect(), lines.count(), correction.into());
        self.files.push(ProposedFix {
            name,
            summary,
            is_ticked: true,
            lines,
            more_lines,
            path: fix.path,
            correction,
        });
    }
}

impl Inspector {
    pub(super) fn fix(&mut self, command: FixCommand) {
        let originals = self.originals.clone();
        match (command, &mut self.fixing) {
            // What is being written is seen through, so that its undo is not lost.
            (_, Some(fixing))
                if fixing.job.is_some() && fixing.sheet.stage != FixStage::Proposed => {}
            (FixCommand::PrepareOne, _) => self.propose_fixes(true, false),
            (FixCommand::PrepareAll, _) => self.propose_fixes(false, false),
            (FixCommand::Convert(converts), &mut Some(Fixing { is_of_one, .. })) => {
                self.propose_fixes(is_of_one, converts)
            }
            (FixCommand::Tick(number, is_ticked), Some(fixing)) => {
                let files = fixing.sheet.files.iter_mut().enumerate();
                let meant = files.filter(|(own, _)| number.is_none_or(|number| number == *own));
                meant.for_each(|(_, file)| file.is_ticked = is_ticked);
            }
            (FixCommand::Write, Some(fixing)) => {
                let mut files = std::mem::take(&mut fixing.sheet.files);
                files.retain(|file| file.is_ticked);
                fixing.start(FixStage::Written, move |sheet, progress| {
                    let (mut run, all) = (originals.run(), files.len() as u64);
                    for (_, file) in
                        (0..).zip(files).take_while(|(done, _)| progress.report(*done, all).is_ok())
                    {
                        match run.replace(
                            &file.path,
                            file.correction.bytes.each_ref().map(Vec::as_slice),
                        ) {
                            Ok(()) => sheet.changed.push(file.path),
                            Err(fault) => sheet.note(
                                Tone::Damaged,
                                format!("No change to {}: {fault}", file.name),
                            ),
                        }
                    }
                    sheet.run = run.folder().map(Into::into);
                });
            }
            (FixCommand::Undo, fixing) if let Some(run) = self.last_fix.clone() => {
                fixing.get_or_insert_default().start(FixStage::Undone, move |sheet, _| {
                    for file in
                        originals.undo(&run).unwrap_or_else(|fault| vec![Undone::Failed(fault)])
                    {
                        match file {
                            Undone::GivenBack(path) => sheet.changed.push(path),
                            Undone::AsItWas(_) => {}
                            other => sheet.note(Tone::Damaged, other),
                        }
                    }
                });
            }
            (FixCommand::Close, _) => self.fixing = None,
            (
                FixCommand::Convert(_)
                | FixCommand::Tick(..)
                | FixCommand::Write
                | FixCommand::Undo,
                _,
            ) => {}
        }
    }

    fn propose_fixes(&mut self, is_of_one: bool, converts: bool) {
        let places = match is_of_one {
            true => {
                self.shown().and_then(Session::fixable_file).map(Into::into).into_iter().collect()
            }
            false => self.batch.as_ref().map(|batch| batch.places.clone()).unwrap_or_default(),
        };
        let sessions =
            self.session.iter().chain(self.batch.iter().flat_map(|batch| batch.sessions()));
        let open = |own: &Session| {
            Some((
                own.fixable_file()?.into(),
                own.decoding.opened.clone(),
                own.output.choices.decisions.clone(),
            ))
        };
        let open: Vec<OpenFile> = sessions.filter_map(open).collect();
        let fixer = Fixer { to_utf8: converts, ..Fixer::default() };
        let fixing = self.fixing.insert(Fixing { is_of_one, converts, ..Fixing::default() });
        fixing.start(FixStage::Proposed, move |sheet, progress| {
            sheet.propose(&places, &fixer, &open, progress)
        });
    }

    pub fn can_undo_fix(&self) -> bool {
        self.last_fix.is_some()
    }

    pub(super) fn poll_fixing(&mut self) -> Option<(&'static str, f32)> {
        let fixing = self.fixing.as_mut()?;
        match Job::finish(&mut fixing.job) {
            None => return fixing.progress().map(|fraction| ("Fixing", fraction)),
            Some(Err(crash)) => fixing.sheet.notes.push(Notice::failure(crash)),
            Some(Ok(sheet)) => fixing.sheet = sheet,
        }
        let (sheet, converts) = (&fixing.sheet, fixing.converts);
        self.last_fix = match sheet.stage {
            FixStage::Undone if sheet.notes.is_empty() => None,
            _ => sheet.run.clone().or(self.last_fix.take()),
        };
        let changed: std::collections::HashSet<_> =
            sheet.changed.iter().filter_map(|own| own.canonicalize().ok()).collect();
        let has_changed = |path: &Path| {
            !changed.is_empty() && path.canonicalize().is_ok_and(|own| changed.contains(&own))
        };
        self.batch.iter_mut().for_each(|batch| batch.judge_again(has_changed));
        let session =
            self.session.as_mut().filter(|own| own.fixable_file().is_some_and(has_changed))?;
        // The answers are in the file now.
        session.answer(|decisions| (decisions.answers, decisions.fillings) = Default::default());
        session.output.saved = session.output.choices.decisions.clone();
        if converts {
            session.choose(None);
        }
        self.reload();
        Some(("Opening", 0.0))
    }
}

impl FixSheet {
    /// What has been done, once it has.
    pub fn outcome(&self) -> String {
        let files = count(self.changed.len() as u64, "file");
        match (self.stage, &self.run) {
            (FixStage::Written, Some(run)) => {
                format!("Fixed {files}. The originals are in {}.", run.display())
            }
            (FixStage::Undone, _) => format!("Gave back {files}."),
            _ => "No file has changed.".into(),
        }
    }
}

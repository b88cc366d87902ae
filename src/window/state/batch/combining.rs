//! Making one table of a list: reading all of it, arranging the columns as the user says, and writing it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Batch;
use super::writing::list_beside;
use crate::base::job::{Job, Progress};
use crate::format::table::Limit;
use crate::identify::request::{Opened, Target};
use crate::issues::recipe::{Mismatch, Recipe, Replay};
use crate::issues::{Choices, Destination, Format, Plan, Preset, Stop, Tally};
use crate::read::source::Origin;
use crate::report::phrase::capitalised;
use crate::report::verdict::Tone;
use crate::report::warnings;
use crate::window::state::settings::RecipeFit;
use crate::window::state::{Notice, Session, Settings};
use crate::write::combine::{Arrangement, Combination, Gathered, Uncombined};
use crate::write::{ChangeLog, Item};

const MOST_NOTES: usize = 200;

#[derive(Clone, Debug)]
pub enum CombineCommand {
    Prepare,
    Choose(Box<Choices>),
    /// Takes the file at this place in the list, or leaves it out.
    Take(usize, bool),
    /// And whether it is to come with the list of its changes.
    Write(PathBuf, bool),
    Close,
}

/// What reading all of the tables has shown.
pub struct ReadTables {
    pub gathered: Gathered,
    /// What stays wrong in each.
    pub warnings: Vec<FileRemark>,
    /// How many rows each place in the list gives.
    pub rows: HashMap<usize, u64>,
}

/// A warning, or why there is no combination, and the place of the file that it is about.
pub type FileRemark = (String, Option<usize>);

/// It outlasts its dialog, so that the user can go and mend a file.
#[derive(Default)]
pub struct CombineSheet {
    pub is_open: bool,
    pub choices: Choices,
    pub left_out: BTreeSet<usize>,
    pub read: Option<ReadTables>,
    pub arrangement: Option<Arrangement>,
    pub blocked: Option<FileRemark>,
    /// What came of the last thing that was saved or applied.
    pub outcome: Option<Notice>,
    /// The recipe that was last used for such tables, until one is applied.
    pub offered_recipe: Option<PathBuf>,
    recipe: Option<Recipe>,
    is_due: bool,
    reading: Option<Job<Result<ReadTables, FileRemark>>>,
    writing: Option<Job<Notice>>,
}

impl CombineSheet {
    pub fn progress(&self) -> Option<f32> {
        let running =
            self.reading.as_ref().map(Job::fraction).or(self.writing.as_ref().map(Job::fraction));
        running.or(self.is_due.then_some(0.0))
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// A workbook, which no spreadsheet misreads, unless the user has chosen or it would not hold the rows.
    pub fn preset(&self) -> Preset {
        let is_too_long =
            |read: &ReadTables| Limit::exceeded_by(read.gathered.rows() + 1, 1).is_some();
        match (self.choices.format, self.choices.bom) {
            (Some(Format::Csv), Some(false)) => Preset::CsvForPrograms,
            (Some(Format::Csv), _) => Preset::CsvForExcel,
            (None, _) if self.read.as_ref().is_some_and(is_too_long) => Preset::CsvForExcel,
            _ => Preset::Workbook,
        }
    }

    /// What tells a recipe that it has met such tables before.
    pub(in crate::window::state) fn fits(&self) -> Vec<RecipeFit> {
        let tables = self.read.iter().flat_map(|read| &read.gathered.tables);
        tables.map(|table| RecipeFit::of(&table.headings, true)).collect()
    }

    fn arrange(&mut self) {
        let Some(read) = &self.read else { return };
        let arranged = Arrangement::of(&read.gathered, &self.choices);
        self.blocked = arranged.as_ref().err().map(|error| (Notice::failure(error).text, None));
        self.arrangement = arranged.ok();
    }
}

impl Drop for CombineSheet {
    /// The worker removes its unfinished file, unless the program ends first.
    fn drop(&mut self) {
        self.writing.take().into_iter().for_each(Job::cancel_and_wait);
    }
}

/// All that a worker needs to read the tables as the user has decided.
struct CombineJob {
    items: Vec<Item>,
    /// The place of each in the list, by its full name.
    places: HashMap<String, usize>,
    choices: Choices,
    choose: Box<dyn Fn(Opened) -> Replay + Send + Sync>,
}

impl CombineJob {
    fn place_of(&self, origin: &Origin) -> Option<usize> {
        self.places.get(&origin.full_name()).copied().or_else(|| match origin {
            Origin::Member { container, .. } => self.place_of(container),
            _ => None,
        })
    }

    /// Gives the warnings about each table too.
    fn run<T>(
        &self,
        destination: &Destination,
        progress: &Progress,
        work: impl FnOnce(&Combination) -> Result<T, Uncombined>,
    ) -> Result<(T, Vec<FileRemark>), FileRemark> {
        let said = RefCell::new(Vec::new());
        let report = &|plan: &Plan, tally: &Tally, mismatches: &[Mismatch]| {
            let (name, mut said) =
                (plan.reader().source().origin().short_name(), said.borrow_mut());
            let own = warnings::of_export(plan, tally).map(|warning| warning.to_string());
            let all = mismatches.iter().map(ToString::to_string).chain(own);
            let room = MOST_NOTES.saturating_sub(said.len());
            let place = self.place_of(plan.reader().source().origin());
            said.extend(all.take(room).map(|warning| (format!("{name}: {warning}."), place)));
        };
        let (choices, choose) = (&self.choices, &*self.choose);
        let done = work(&Combination {
            choices,
            destination,
            choose,
            name_charset: None,
            takes_error_pages: false,
            report,
            progress,
        });
        let place = |error: &Uncombined| self.place_of(error.origin()?);
        let blocked = |error| (format!("Nothing is combined: {error}."), place(&error));
        Ok((done.map_err(blocked)?, said.take()))
    }
}

impl Batch {
    /// Going by the names of its first files.
    pub fn has_several_tables(&self) -> bool {
        self.files
            .iter()
            .take(1_000)
            .filter(|file| file.found.item.is_named_as_table())
            .nth(1)
            .is_some()
    }

    pub fn suggested_combination(&self, extension: &str) -> PathBuf {
        self.suggested(&format!("-combined.{extension}"))
    }

    fn combine_job(
        &self,
        choices: Choices,
        shown: Option<&Session>,
        settings: &Settings,
    ) -> CombineJob {
        let taken = self
            .files
            .iter()
            .enumerate()
            .filter(|(place, _)| !self.combining.left_out.contains(place));
        let taken = taken.map(|(place, file)| (place, &file.found.item));
        let name = |(place, item): (usize, &Item)| match &item.request.target {
            Target::File(path) => Some((path.display().to_string(), place)),
            Target::Member(origin, _) => Some((origin.full_name(), place)),
            Target::Url(_) | Target::Held(_) => None,
        };
        let (as_decided, recipe, cleaning) =
            (self.preparation(shown), self.combining.recipe.clone(), choices.cleaning.clone());
        let choose = move |opened| {
            let (opened, choices) = as_decided(opened);
            let mut replay = match &recipe {
                Some(recipe) => recipe.replay(opened, choices),
                None => Replay { opened, choices, mismatches: Vec::new() },
            };
            replay.choices.cleaning.extend(&cleaning);
            replay
        };
        let limited = |(_, item): (_, &Item)| Item {
            request: settings.limiting(&item.request),
            ..item.clone()
        };
        CombineJob {
            places: taken.clone().filter_map(name).collect(),
            items: taken.map(limited).collect(),
            choices,
            choose: Box::new(choose),
        }
    }

    pub(super) fn combine(
        &mut self,
        command: CombineCommand,
        shown: Option<&Session>,
        settings: &Settings,
    ) {
        let sheet = &mut self.combining;
        sheet.outcome = None;
        match command {
            CombineCommand::Prepare => (sheet.is_open, sheet.is_due) = (true, true),
            CombineCommand::Choose(choices) => {
                sheet.is_due |= choices.cleaning != sheet.choices.cleaning;
                sheet.choices = *choices;
                sheet.arrange();
            }
            CombineCommand::Take(place, is_taken) => {
                _ = if is_taken {
                    sheet.left_out.remove(&place)
                } else {
                    sheet.left_out.insert(place)
                };
                sheet.is_due = true;
            }
            CombineCommand::Write(path, lists_changes) => {
                let destination = Destination::File(path.clone());
                let choices =
                    sheet.choices.clone().with_preset(sheet.preset()).yielding_to(&destination);
                let (list, format) = (
                    list_beside(&path, lists_changes),
                    choices.format.or(destination.format()).unwrap_or(Format::Csv),
                );
                let job = self.combine_job(choices, shown, settings);
                self.combining.writing = Some(Job::spawn(move |progress| {
                    let written = job.run(&destination, progress, |combination| {
                        ChangeLog::listing(list.as_ref(), |changes| {
                            combination.write(&job.items, changes, &mut std::io::sink())
                        })
                    });
                    written.map_or_else(
                        |(text, _)| Notice { tone: Tone::Damaged, text },
                        |((gathered, arrangement), _)| {
                            let warning =
                                arrangement.warnings(&gathered, format).into_iter().next();
                            let warning =
                                warning.map(|(_, warning)| format!(" {}.", capitalised(&warning)));
                            let tone = if warning.is_some() { Tone::Fixable } else { Tone::Fine };
                            Notice {
                                tone,
                                text: format!(
                                    "Wrote {} to {destination}.{}",
                                    gathered.sum(),
                                    warning.unwrap_or_default()
                                ),
                            }
                        },
                    )
                }));
            }
            CombineCommand::Close => {
                (sheet.is_open, sheet.is_due, sheet.reading) = (false, false, None);
                sheet.writing.take().into_iter().for_each(Job::cancel_and_wait);
            }
        }
    }

    pub(in crate::window::state) fn combine_by(&mut self, recipe: Recipe, path: &Path) {
        let (sheet, mut combining) =
            (&mut self.combining, recipe.combining().cloned().unwrap_or_default());
        let without = std::mem::take(&mut combining.without);
        let is_unwanted = |place: &usize| without.contains(&self.files[*place].found.item.name);
        sheet.left_out.extend((0..self.files.len()).filter(is_unwanted));
        sheet.choices =
            Choices { combining: Some(combining.into()), ..recipe.added_to(Choices::default()) };
        (sheet.recipe, sheet.offered_recipe, sheet.is_open, sheet.is_due) =
            (Some(recipe), None, true, true);
        let text =
            format!("The recipe {} is applied.", path.file_name().unwrap_or_default().display());
        sheet.outcome = Some(Notice { tone: Tone::Fine, text });
    }

    /// What makes the recipe of the combination, with what the user has decided in each file.
    pub(in crate::window::state) fn combination_recipe(
        &self,
        shown: Option<&Session>,
    ) -> impl FnOnce(&Progress) -> Result<Recipe, Stop> + Send + use<> {
        let worked_on = self.sessions().chain(shown.filter(|session| session.has_choices()));
        let plans: Vec<_> = worked_on.map(|session| session.output.plan.clone()).collect();
        let (sheet, applied) = (&self.combining, self.combining.recipe.clone());
        let mut choices = sheet.choices.clone().with_preset(sheet.preset());
        let left_out =
            sheet.left_out.iter().map(|&place| self.files[place].found.item.name.clone());
        choices.combining.get_or_insert_default().without = left_out.collect();
        move |progress| {
            let own = plans.iter().map(|plan| Recipe::of(plan, progress));
            let tables = applied.map(Ok).into_iter().chain(own).collect::<Result<_, _>>()?;
            Ok(Recipe::of_combination(&choices, tables))
        }
    }

    /// Gives whether it has just been written.
    pub(super) fn poll_combining(&mut self, shown: Option<&Session>, settings: &Settings) -> bool {
        if self.combining.is_due && self.is_whole() {
            let choices =
                Choices { cleaning: self.combining.choices.cleaning.clone(), ..Choices::default() };
            let job =
                self.combine_job(choices.with_preset(Preset::CsvForPrograms), shown, settings);
            let (fault, sheet) = (self.fault.clone(), &mut self.combining);
            sheet.is_due = false;
            sheet.reading = Some(Job::spawn(move |progress| {
                fault.map_or(Ok(()), |fault| {
                    Err((format!("Nothing is combined. {}", fault.text), None))
                })?;
                let (gathered, warnings) =
                    job.run(&Destination::Undecided, progress, |all| all.survey(&job.items))?;
                let mut rows = HashMap::new();
                for table in &gathered.tables {
                    job.place_of(&table.origin)
                        .into_iter()
                        .for_each(|place| *rows.entry(place).or_default() += table.rows);
                }
                Ok(ReadTables { gathered, warnings, rows })
            }));
        }
        let sheet = &mut self.combining;
        if let Some(read) = Job::finish(&mut sheet.reading) {
            let read = read.unwrap_or_else(|crash| Err((crash.to_string(), None)));
            (sheet.blocked, sheet.arrangement) = (read.as_ref().err().cloned(), None);
            sheet.read = read.ok();
            sheet.arrange();
            // The recipe may hold the very mending that a file is stopped for.
            let fits = if sheet.read.is_some() {
                sheet.fits()
            } else {
                vec![RecipeFit::of_any_combination()]
            };
            sheet.offered_recipe = settings.recipe_for(&fits).filter(|_| sheet.recipe.is_none());
        }
        let Some(written) = Job::finish(&mut sheet.writing) else { return false };
        sheet.outcome.insert(written.unwrap_or_else(Notice::failure)).tone != Tone::Damaged
    }
}

//! Saving the user's decisions as a recipe, and replaying one.

use std::path::{Path, PathBuf};

use super::settings::RecipeFit;
use super::{Batch, Inspector, Notice, Session, TableMode};
use crate::base::job::Job;
use crate::issues::Decisions;
use crate::issues::recipe::{LARGEST, Mismatch, Recipe};
use crate::report::phrase;
use crate::report::verdict::Tone;
use crate::write;

const MOST_NAMED_STEPS: usize = 6;

/// It gives the file, and the decisions that are now in it.
pub(super) type Saving = Job<Result<(PathBuf, Decisions), Notice>>;

impl Session {
    pub(super) fn replay(&mut self, recipe: &Recipe) -> Vec<Mismatch> {
        let (replay, was_unsaved) = (
            recipe.replay(self.decoding.opened.clone(), self.output.choices.clone()),
            self.output.is_unsaved(),
        );
        let circumstances = &replay.opened.document.ladder.circumstances;
        if circumstances.font != self.document().ladder.circumstances.font {
            self.suppose(circumstances.clone());
        }
        if replay.opened.chosen != self.decoding.opened.chosen {
            self.choose(replay.opened.chosen);
        }
        self.set_choices(replay.choices);
        if !was_unsaved {
            self.output.saved = self.output.choices.decisions.clone();
        }
        self.output.has_own_format = true;
        replay.mismatches
    }

    pub fn suggested_recipe_path(&self) -> PathBuf {
        self.suggested_beside("recipe.toml")
    }
}

impl Inspector {
    /// The name of an input with decisions that are neither exported nor saved.
    pub fn unsaved(&self) -> Option<String> {
        let mut sessions = self
            .session
            .iter()
            .chain(&self.previous)
            .chain(self.batch.iter().flat_map(|batch| batch.sessions()));
        sessions
            .find(|session| session.output.is_unsaved())
            .map(|session| session.source().origin().short_name())
    }

    /// The list, while it is being combined.
    fn combined(&self) -> Option<&Batch> {
        self.batch.as_ref().filter(|batch| batch.combining.is_open)
    }

    /// The tables that a recipe would be for now.
    fn recipe_fits(&self) -> Vec<RecipeFit> {
        let Some(batch) = self.combined() else {
            let dialect = self.session.as_ref().and_then(|session| session.output.plan.rows());
            let headings = dialect.map(|dialect| &dialect.headings).filter(|own| !own.is_empty());
            return Vec::from_iter(headings.map(|headings| RecipeFit::of(headings, false)));
        };
        [batch.combining.fits(), vec![RecipeFit::of_any_combination()]].concat()
    }

    pub(super) fn offer_recipe(&mut self) {
        let is_untouched = self.session.as_ref().is_some_and(|session| !session.has_choices());
        self.offered_recipe =
            is_untouched.then(|| self.settings.recipe_for(&self.recipe_fits())).flatten();
    }

    fn remember_recipe(&mut self, path: &Path) {
        let fits = self.recipe_fits();
        self.change_settings(|settings| settings.remember_recipe(&fits, path));
        self.offered_recipe = None;
    }

    pub(super) fn save_recipe(&mut self, path: PathBuf) {
        let plan = self.session.as_ref().map(|session| session.output.plan.clone());
        let combination =
            self.combined().map(|batch| batch.combination_recipe(self.session.as_ref()));
        self.saving = Some(Job::spawn(move |progress| {
            let recipe = match (combination, &plan) {
                (Some(make), _) => make(progress),
                (None, Some(plan)) => Recipe::of(plan, progress),
                (None, None) => return Err(Notice::failure("nothing is open to make a recipe of")),
            };
            let recipe = recipe.map_err(Notice::failure)?;
            let text = Some(recipe.text()).filter(|text| text.len() as u64 <= LARGEST);
            let text = text.ok_or_else(|| {
                Notice::failure(format!(
                    "a recipe holds up to {}, so this one was not saved",
                    phrase::size(LARGEST)
                ))
            })?;
            write::save(text.as_bytes(), &path, plan.iter().map(|plan| plan.reader().source()))
                .map_err(Notice::failure)?;
            Ok((path, plan.map(|plan| plan.choices.decisions).unwrap_or_default()))
        }));
    }

    pub(super) fn replay_recipe(&mut self, path: &Path) {
        let recipe = match Recipe::open(path) {
            Ok(recipe) => recipe,
            Err(error) => return self.tell_of_recipe(Notice::failure(error)),
        };
        let combines = |batch: &&mut Batch| batch.combining.is_open || recipe.combining().is_some();
        if let Some(batch) = self.batch.as_mut().filter(combines) {
            batch.combine_by(recipe, path);
        } else if let Some(session) = &mut self.session {
            session.output.replayed = Some(session.replay(&recipe));
            session.display.table_mode = TableMode::Exported;
        }
        self.remember_recipe(path);
    }

    /// The dialog of a combination covers the window's own notices.
    fn tell_of_recipe(&mut self, notice: Notice) {
        match self.batch.as_mut().filter(|batch| batch.combining.is_open) {
            Some(batch) => batch.combining.outcome = Some(notice),
            None => self.notice = Some(notice),
        }
    }

    pub(super) fn poll_recipes(&mut self) -> Option<(&'static str, f32)> {
        match Job::finish(&mut self.saving)
            .map(|done| done.unwrap_or_else(|crash| Err(Notice::failure(crash))))
        {
            Some(Ok((path, decisions))) => {
                self.session
                    .iter_mut()
                    .for_each(|session| session.output.saved = decisions.clone());
                self.remember_recipe(&path);
                self.tell_of_recipe(Notice {
                    tone: Tone::Fine,
                    text: format!(
                        "Saved the recipe as {}. It is offered for tables with the same headings, and File › Apply a recipe uses it on any file.",
                        path.display()
                    ),
                });
            }
            Some(Err(notice)) => self.tell_of_recipe(notice),
            None => {}
        }
        self.notice = self.session.as_mut().and_then(replay_outcome).or(self.notice.take());
        self.saving.as_ref().map(|job| ("Saving", job.fraction()))
    }
}

/// Once all of the text has been surveyed with a recipe's steps.
fn replay_outcome(session: &mut Session) -> Option<Notice> {
    let output = &mut session.output;
    let survey = output.preview.survey.as_ref().filter(|_| output.preview.is_whole())?;
    let mut notes: Vec<_> = output.replayed.take()?.iter().map(ToString::to_string).collect();
    let idle = survey.tally.idle_steps(&output.plan);
    if !idle.is_empty() {
        let more = if idle.len() > MOST_NAMED_STEPS { "; and more" } else { "" };
        notes.push(format!(
            "{} found nothing to do: {}{more}",
            phrase::count(idle.len() as u64, "step"),
            idle[..idle.len().min(MOST_NAMED_STEPS)].join("; ")
        ));
    }
    let told: String =
        notes.iter().map(|note| format!(" {}.", phrase::capitalised(note))).collect();
    Some(Notice {
        tone: if notes.is_empty() { Tone::Fine } else { Tone::Neutral },
        text: format!("The recipe is applied.{told}"),
    })
}

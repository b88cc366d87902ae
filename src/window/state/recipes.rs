//! Saving the user's decisions as a recipe, and replaying one.

use std::path::{Path, PathBuf};

use super::{Inspector, Notice, Session, TableMode};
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

    pub(super) fn save_recipe(&mut self, path: PathBuf) {
        let Some(plan) = self.session.as_ref().map(|session| session.output.plan.clone()) else {
            return;
        };
        self.saving = Some(Job::spawn(move |progress| {
            let recipe = Recipe::of(&plan, progress).map_err(Notice::failure)?;
            let text = Some(recipe.text()).filter(|text| text.len() as u64 <= LARGEST);
            let text = text.ok_or_else(|| {
                Notice::failure(format!(
                    "a recipe holds up to {}, so this one was not saved",
                    phrase::size(LARGEST)
                ))
            })?;
            write::save(text.as_bytes(), &path, [plan.reader().source()].into_iter())
                .map_err(Notice::failure)?;
            Ok((path, plan.choices.decisions))
        }));
    }

    pub(super) fn replay_recipe(&mut self, path: &Path) {
        let Some(session) = &mut self.session else { return };
        let recipe = match Recipe::open(path) {
            Ok(recipe) => recipe,
            Err(error) => return self.notice = Some(Notice::failure(error)),
        };
        session.output.replayed = Some(session.replay(&recipe));
        session.display.table_mode = TableMode::Exported;
    }

    pub(super) fn poll_recipes(&mut self) -> Option<(&'static str, f32)> {
        match Job::finish(&mut self.saving)
            .map(|done| done.unwrap_or_else(|crash| Err(Notice::failure(crash))))
        {
            Some(Ok((path, decisions))) => {
                self.session
                    .iter_mut()
                    .for_each(|session| session.output.saved = decisions.clone());
                self.notice = Some(Notice {
                    tone: Tone::Fine,
                    text: format!(
                        "Saved the recipe as {}. File › Apply a recipe uses it on another file.",
                        path.display()
                    ),
                });
            }
            Some(Err(notice)) => self.notice = Some(notice),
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

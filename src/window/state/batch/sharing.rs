//! Using one file's recipe for all that are like it.

use super::Batch;
use crate::base::job::Job;
use crate::identify::evidence::Media;
use crate::identify::request::Opened;
use crate::issues::recipe::Recipe;
use crate::issues::{Choices, Plan};
use crate::read::charset::Charset;
use crate::report::verdict::Tone;
use crate::window::state::{Notice, Session};

pub(super) struct Shared {
    recipe: Recipe,
    likeness: FileLikeness,
    /// What the file was taken to be in, if the user has chosen another encoding for it.
    overruled: Option<Charset>,
}

/// The kind of text, and a table's headings.
type FileLikeness = (Media, Vec<Option<String>>);

fn likeness(opened: &Opened) -> FileLikeness {
    let mut columns =
        Plan::usual(opened.clone()).rows().map(|dialect| dialect.column_keys()).unwrap_or_default();
    columns.sort();
    (opened.document.ladder.media, columns)
}

impl Shared {
    fn recipe_for(&self, opened: &Opened) -> Option<&Recipe> {
        let as_chosen = self
            .overruled
            .and(self.recipe.encoding())
            .map(|chosen| Opened::new(opened.document.clone(), Some(chosen)));
        let is_like = self.overruled.is_none_or(|best| opened.document.best == Some(best))
            && likeness(as_chosen.as_ref().unwrap_or(opened)) == self.likeness;
        is_like.then_some(&self.recipe)
    }
}

pub(super) fn prepared(opened: Opened, shared: Option<&Shared>) -> (Opened, Choices) {
    let Some(recipe) = shared.and_then(|shared| shared.recipe_for(&opened)) else {
        return (opened, Choices::default());
    };
    let replay = recipe.replay(opened, Choices::default());
    (replay.opened, replay.choices)
}

impl Batch {
    pub(super) fn share(&mut self, session: &Session) {
        let plan = session.output.plan.clone();
        self.sharing = Some(Job::spawn(move |progress| {
            let (mut recipe, overruled) = (
                Recipe::of(&plan, progress).map_err(Notice::failure)?,
                plan.opened.chosen.and(plan.opened.document.best),
            );
            if overruled.is_none() {
                recipe.forget_encoding();
            }
            Ok(Shared { recipe, likeness: likeness(&plan.opened), overruled })
        }));
    }

    /// For a file that has just been opened.
    pub(in crate::window::state) fn apply_shared(&self, session: &mut Session) {
        if let Some(recipe) =
            self.shared.as_ref().and_then(|shared| shared.recipe_for(&session.decoding.opened))
        {
            session.replay(recipe);
        }
    }

    pub(super) fn poll_sharing(&mut self) -> Option<Notice> {
        let shared = match Job::finish(&mut self.sharing)?
            .unwrap_or_else(|crash| Err(Notice::failure(crash)))
        {
            Ok(shared) => shared,
            Err(notice) => return Some(notice),
        };
        for file in &mut self.files {
            match &mut file.kept {
                Some(session) => {
                    _ = shared
                        .recipe_for(&session.decoding.opened)
                        .map(|recipe| session.replay(recipe))
                }
                None => file.is_awaited = file.found.size.is_some(),
            }
        }
        let like = if shared.likeness.1.is_empty() {
            "of the same kind"
        } else {
            "with the same headings"
        };
        let read =
            shared.overruled.map(|best| format!(" that looks like {best}")).unwrap_or_default();
        (self.shared, self.judge) = (Some(shared.into()), None);
        Some(Notice {
            tone: Tone::Fine,
            text: format!(
                "This recipe now holds for every {} {like}{read}. Edits and answers about lost letters hold only where the whole row is the same.",
                self.noun()
            ),
        })
    }
}

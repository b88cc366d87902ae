//! Editing one value, which first has to be found.

use super::{Session, TableMode};
use crate::base::job::{Crashed, Job};
use crate::issues::{Answer, Corrector, Located, Purpose, Question, Suggestion};
use crate::report::phrase;

/// In bytes: a text field is slow with more.
const LONGEST_EDITED: usize = 96 << 10;

pub(super) enum Intent {
    /// With a question, what is typed answers it: for all equal values, unless they have lost letters.
    Edit(Option<Box<Question>>),
    Revert,
}

pub struct Editor {
    pub value: Located,
    pub suggestions: Vec<Suggestion>,
    pub question: Option<Box<Question>>,
}

#[derive(Default)]
pub struct Editing {
    pub editor: Option<Editor>,
    search: Option<Job<(Option<Located>, Intent)>>,
}

impl Editing {
    pub(super) fn progress(&self) -> Option<f32> {
        self.search.as_ref().map(Job::fraction)
    }
}

impl Session {
    pub(super) fn look_up(&mut self, offset: u64, intent: Intent) {
        let plan = self.output.plan.clone();
        self.editing.search = Some(Job::repairing(self.source().len(), move |progress| {
            (Corrector::new(&plan, Purpose::Export).locate(offset, progress), intent)
        }));
    }

    /// Gives a word for the user, if the value that was looked for cannot be had.
    pub(super) fn poll_editing(&mut self) -> Result<Option<String>, Crashed> {
        let Some((found, intent)) = Job::finish(&mut self.editing.search).transpose()? else {
            return Ok(None);
        };
        let Some(value) = found else {
            return Ok(Some(format!(
                "There is no {} there to change.",
                self.output.plan.value_noun()
            )));
        };
        let source = self.source().clone();
        match intent {
            Intent::Revert => self.answer(|decisions| {
                if !decisions.answers.withdraw(&value) {
                    decisions.answers.give_at(
                        &source,
                        value.span.start,
                        value.before,
                        Answer::Untouched,
                    )
                }
            }),
            Intent::Edit(_) if value.before.len() > LONGEST_EDITED => {
                return Ok(Some(format!(
                    "Only up to {} can be edited here.",
                    phrase::size(LONGEST_EDITED as u64)
                )));
            }
            Intent::Edit(question) => {
                let questions = &self.review.questions;
                let options = match &question {
                    Some(question) => questions.options(question),
                    None => questions.vocabulary.fillings(value.kin, &value.after),
                };
                self.editing.editor =
                    Some(Editor { value, suggestions: options.suggestions, question });
            }
        }
        Ok(None)
    }

    pub(super) fn finish_editing(&mut self, typed: Option<String>) {
        let Some((Editor { value, question, .. }, text)) = self.editing.editor.take().zip(typed)
        else {
            return;
        };
        if question.is_some() || text != value.after {
            self.display.table_mode = TableMode::Exported;
            let (source, answer) = (self.source().clone(), Answer::Text(text));
            self.answer(|decisions| match question.filter(|asked| !asked.has_lost_letters()) {
                Some(question) => question.answer(answer, &source, decisions),
                None => decisions.answers.give_at(&source, value.span.start, value.before, answer),
            });
        }
    }
}

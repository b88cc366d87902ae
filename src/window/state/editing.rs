//! Editing one value, which first has to be found.

use crate::base::job::Job;
use crate::issues::{Located, Question, Suggestion};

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
    pub(super) search: Option<Job<(Option<Located>, Intent)>>,
}

impl Editing {
    pub(super) fn progress(&self) -> Option<f32> {
        self.search.as_ref().map(Job::fraction)
    }
}

//! The queue of the issues that need a person.

use std::sync::Arc;

use crate::issues::{Candidates, Cause, Decisions, Doubt, Question, Questions, Support, Survey};
use crate::read::search::Direction;
use crate::read::source::Source;
use crate::report::verdict::Standing;

#[derive(Clone, Debug)]
pub enum ReviewCommand {
    Move(Direction),
    /// To the open question with this position.
    GoTo(usize),
    /// Answers every question that has one candidate.
    UseAllWithOne,
    /// Takes this text, which another file has, for the current question's first value.
    UseFound(String),
    /// Takes one of the current question's suggestions.
    Use(usize),
    /// Takes the proposal, or lets the user type if there is none.
    UseBest,
    UseForAll,
    Keep,
    KeepAll,
    TypeAnother,
    /// Opens the editor on the current question, or on the value that is selected.
    Edit,
    /// What has been typed in the editor, or `None` to close it.
    Type(Option<String>),
    /// Takes back the user's answer for the value that starts there, or else leaves it as in the source.
    Revert(u64),
    RevertAll(Cause),
}

/// The question that is being asked.
pub struct Current {
    /// Among the open ones.
    pub position: usize,
    pub options: Candidates,
    /// How many values are like it, with its own.
    pub alike: u64,
}

/// The lists of the last survey. They stay until the next is whole, so that an answer shows at once.
#[derive(Default)]
pub struct Review {
    pub questions: Arc<Questions>,
    pub is_whole: bool,
    pub has_asked: bool,
    /// The numbers of the questions that have no answer yet.
    pub open: Vec<usize>,
    pub current: Option<Current>,
    /// Questions that are answered for their first value alone. The next survey asks about the rest.
    partly_answered: u64,
    /// Where the current question is, or the last one was.
    offset: u64,
    pub(super) has_moved: bool,
}

impl Review {
    pub fn question(&self) -> Option<&Question> {
        Some(&self.questions.list[self.open[self.current.as_ref()?.position]])
    }

    pub fn unanswered(&self) -> u64 {
        self.open.len() as u64 + self.unlisted()
    }

    fn unlisted(&self) -> u64 {
        self.questions.unlisted + self.partly_answered
    }

    /// Whether another spelling may yet turn up, further on in the text.
    fn is_premature(&self, question: &Question) -> bool {
        !self.is_whole && !matches!(question.doubt, Doubt::Offer(..))
    }

    pub(super) fn adopt(&mut self, survey: &Survey) {
        let is_whole = survey.only_first.is_none();
        if self.is_whole && !is_whole {
            return;
        }

        let old = std::mem::replace(&mut self.questions, Arc::clone(&survey.issues.questions));
        // Freeing long lists takes longer than a frame.
        if old.list.len() > 5_000 {
            std::thread::spawn(move || drop(old));
        }
        (self.is_whole, self.partly_answered) = (is_whole, 0);
        self.has_asked |= !self.questions.list.is_empty();
        self.open = (0..self.questions.list.len()).collect();
        self.go_on();
    }

    pub(super) fn drop_answered(&mut self, source: &Source, decisions: &Decisions) {
        self.open.retain(|&number| {
            let question = &self.questions.list[number];
            let is_open = question.is_open(source, decisions);
            let has_more = !is_open && question.count > 1 && !question.is_settled(decisions);
            self.partly_answered += u64::from(has_more);
            is_open
        });
        self.go_on();
    }

    /// To the first open question from where the user was, going round the end.
    fn go_on(&mut self) {
        self.go_to(
            self.open.partition_point(|&number| self.questions.list[number].start() < self.offset),
        );
    }

    pub(super) fn go_to(&mut self, position: usize) {
        let is_first = self.current.is_none();
        self.current = position.checked_rem(self.open.len()).map(|position| {
            let question = &self.questions.list[self.open[position]];
            self.has_moved |=
                std::mem::replace(&mut self.offset, question.start()) != self.offset || is_first;
            let mut options = self.questions.options(question);
            if self.is_premature(question) && options.support != Support::Several {
                options.support = Support::Unknown;
            }
            let alike = self.questions.like(question, &self.open);
            Current {
                position,
                options,
                alike: alike.map(|other| other.count + other.unlisted).sum(),
            }
        });
    }

    pub(super) fn step(&mut self, direction: Direction) {
        let steps =
            if direction == Direction::Forward { 1 } else { self.open.len().saturating_sub(1) };
        self.go_to(self.current.as_ref().map_or(0, |current| current.position + steps));
        self.has_moved = true;
    }

    /// How many open questions have one candidate. Until all is surveyed, another may turn up.
    pub fn with_one_candidate(&self) -> usize {
        let has_one = |&&number: &&usize| self.questions.list[number].sole.is_some();
        if self.is_whole { self.open.iter().filter(has_one).count() } else { 0 }
    }

    pub(super) fn standing(&self) -> Standing {
        let mut standing = Standing {
            unlisted: self.unlisted(),
            has_asked: self.has_asked,
            ..Standing::default()
        };
        for &number in &self.open {
            let question = &self.questions.list[number];
            standing.unlisted -= question.unlisted;
            *match question.doubt {
                Doubt::Offer(..) => &mut standing.offers,
                Doubt::Lost => &mut standing.lost,
                Doubt::Undecodable => &mut standing.undecodable,
            } += 1 + question.unlisted;
        }
        standing
    }
}

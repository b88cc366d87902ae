//! What the user can do about an issue: answer it, edit its value, or take a change back.

use super::editing::{Editor, Intent};
use super::review::ReviewCommand;
use super::{Inspector, Session, TableMode, View};
use crate::base::job::{Crashed, Job};
use crate::format::table::RowFix;
use crate::issues::{Answer, Candidates, Cause, Corrector, Decisions, Purpose, Ruling};
use crate::report::phrase;

/// In bytes: a text field is slow with more.
const LONGEST_EDITED: usize = 96 << 10;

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

    pub(super) fn start_review(&mut self) {
        self.review.has_moved = true;
    }

    /// Selects the current question, if it is another than before.
    pub(super) fn follow_review(&mut self) {
        if let Some(span) = self.review.question().map(|question| question.at.span)
            && std::mem::take(&mut self.review.has_moved)
        {
            self.reveal(span);
        }
    }

    /// Changes the decisions, and leaves the switches as they are.
    pub(super) fn answer(&mut self, change: impl FnOnce(&mut Decisions)) {
        let mut choices = self.output.choices.clone();
        change(&mut choices.decisions);
        self.set_choices(choices);
    }

    fn revert_all(&mut self, cause: Cause) {
        let mut choices = self.output.choices.clone();
        match cause {
            Cause::Answer => choices.decisions.answers.drop_texts(),
            Cause::Repair(chain) => choices.decisions.rule(&chain, Ruling::Rejected),
            Cause::Mending(RowFix::Answered) => choices.decisions.rows.by_text = Default::default(),
            Cause::Mending(_) => choices.decisions.rows.skips_sure = true,
            Cause::Unescaped => choices.unescapes = false,
            Cause::Cleaning(step) => _ = choices.cleaning.insert(step, false),
            Cause::Guard => choices.skips_guard = true,
            Cause::StoredAsText => {}
            Cause::Undecodable | Cause::Unfit => choices.allows_loss = false,
        }
        self.set_choices(choices);
    }
}

impl Inspector {
    pub(super) fn review(&mut self, command: ReviewCommand) {
        let Some(session) = &mut self.session else { return };
        let (review, mut decisions) = (&session.review, session.output.choices.decisions.clone());
        let asked = review.question().filter(|_| self.view == View::Issues);
        let (source, options) = (session.source(), review.current.as_ref().map(|own| &own.options));
        let suggestion = |number: usize| asked.zip(options?.suggestions.get(number));
        let best = asked.zip(options.and_then(Candidates::proposal));
        match command {
            ReviewCommand::Move(direction) => return session.review.step(direction),
            ReviewCommand::GoTo(position) => return session.review.go_to(position),
            ReviewCommand::UseAllWithOne if review.is_whole => {
                review.questions.answer_all_with_one(&review.open, source, &mut decisions)
            }
            ReviewCommand::Use(number) if let Some((question, chosen)) = suggestion(number) => {
                let answer = Answer::Text(chosen.text.clone());
                match best {
                    Some(_) => question.answer(answer, source, &mut decisions),
                    None => question.answer_first(answer, source, &mut decisions),
                }
            }
            ReviewCommand::UseBest if let Some((question, chosen)) = best => {
                question.answer(Answer::Text(chosen.text.clone()), source, &mut decisions)
            }
            ReviewCommand::UseFound(text) => {
                let Some(question) = asked else { return };
                question.answer_first(Answer::Text(text), source, &mut decisions)
            }
            ReviewCommand::Use(_) | ReviewCommand::UseAllWithOne => {}
            ReviewCommand::UseBest | ReviewCommand::TypeAnother => {
                let Some(question) = asked.cloned() else { return };
                return session.look_up(question.start(), Intent::Edit(Some(question.into())));
            }
            ReviewCommand::UseForAll => best.into_iter().for_each(|(question, chosen)| {
                review.questions.answer_alike(question, chosen, &review.open, &mut decisions)
            }),
            ReviewCommand::Keep => asked
                .into_iter()
                .for_each(|question| question.answer(Answer::Seen, source, &mut decisions)),
            ReviewCommand::KeepAll => asked.into_iter().for_each(|question| {
                review.questions.keep_alike(question, &review.open, &mut decisions)
            }),
            ReviewCommand::Edit => {
                let Some(selected) =
                    session.cursor.selection.as_ref().map(|selection| selection.head)
                else {
                    return self.remark =
                        Some("Select a cell, a value or a line to edit first.".into());
                };
                let question =
                    asked.filter(|question| question.at.span.overlaps(selected)).cloned();
                return session.look_up(selected.start, Intent::Edit(question.map(Box::new)));
            }
            ReviewCommand::Type(text) => {
                self.remark = text.is_some().then(|| {
                    "Edited. The export will have it, and the source stays as it is.".into()
                });
                return session.finish_editing(text);
            }
            ReviewCommand::Revert(offset) => return session.look_up(offset, Intent::Revert),
            ReviewCommand::RevertAll(cause) => return session.revert_all(cause),
        }
        session.answer(|own| *own = decisions);
    }
}

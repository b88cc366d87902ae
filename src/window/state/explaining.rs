//! What happened to the garbled text: the explanations on offer, and the rows that show the current one.

use std::sync::Arc;

use crate::base::span::Span;
use crate::issues::{Case, Decisions};
use crate::read::search::Direction;
use crate::repair::ExpectedWord;
use crate::report::explanations::{self, Explanation, Supposition};
use crate::window::alignment::Alignment;

#[derive(Default)]
pub struct Explaining {
    pub cases: Arc<Vec<Case>>,
    /// One for each case.
    pub alignments: Vec<Alignment>,
    /// Which case the explanations are of: the last that was selected.
    pub subject: usize,
    pub explanations: Vec<Explanation>,
    pub current: usize,
    /// Whether the user has put that before what was found.
    pub(super) is_chosen: bool,
    /// Those that all of this was made with.
    decisions: Decisions,
}

impl Explaining {
    pub fn neighbour(&self, direction: Direction) -> Option<Supposition> {
        let step = if direction == Direction::Forward { 1 } else { -1 };
        Some(self.explanations.get(self.current.checked_add_signed(step)?)?.supposition.clone())
    }

    pub fn case_at(&self, span: Span) -> Option<usize> {
        self.cases.iter().position(|case| case.span().overlaps(span))
    }

    pub(super) fn follow(&mut self, found: &Arc<Vec<Case>>, decisions: &Decisions, selected: Span) {
        let has_pair = |decisions: &Decisions| {
            decisions.expected.as_ref().and_then(ExpectedWord::pair).is_some()
        };
        // A survey with the user's pair does not say what is found without it.
        let is_new = !Arc::ptr_eq(&self.cases, found)
            && (self.cases.is_empty() || !has_pair(decisions) && !found.is_empty());
        let is_stale = is_new
            || (&self.decisions.by_chain, &self.decisions.expected)
                != (&decisions.by_chain, &decisions.expected);
        if is_new {
            self.cases = Arc::clone(found);
            self.subject = self.cases.iter().position(Case::is_suspect).unwrap_or(0);
        }
        let subject = self.case_at(selected).unwrap_or(self.subject);
        if is_stale {
            self.decisions = decisions.clone();
            let align = |case: &Case| {
                Alignment::of_repair(&case.text, &case.spans, case.repair_under(decisions).as_ref())
            };
            self.alignments = self.cases.iter().map(align).collect();
        }
        if (std::mem::replace(&mut self.subject, subject) != subject || is_stale)
            && let Some(case) = self.cases.get(subject)
        {
            let supposed = Supposition::under(case, decisions);
            self.explanations = explanations::rank(case, decisions);
            self.current =
                self.explanations.iter().position(|each| each.supposition == supposed).unwrap_or(0);
            self.is_chosen = supposed != Supposition::under(case, &Decisions::default());
        }
    }
}

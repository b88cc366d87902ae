//! What happened to the garbled text: the explanations on offer, and the rows that show the current one.

use std::sync::Arc;

use super::Session;
use crate::base::span::Span;
use crate::issues::{Case, Decisions, Ruling};
use crate::read::search::Direction;
use crate::repair::ExpectedWord;
use crate::report::explanations::{self, Explanation, Supposition};
use crate::report::verdict::Verdict;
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
    is_chosen: bool,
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

    fn follow(&mut self, found: &Arc<Vec<Case>>, decisions: &Decisions, selected: Span) {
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

impl Session {
    /// Text that looks garbled in an encoding that the user has chosen only wants another encoding.
    pub fn has_explanations(&self) -> bool {
        let opened = &self.decoding.opened;
        !self.explaining.cases.is_empty() && opened.document.best == Some(self.charset())
    }

    /// Or may be, by what was found or on the user's word.
    pub fn is_garbled(&self) -> bool {
        self.has_explanations()
            && (self.explaining.is_chosen || self.explaining.cases.iter().any(Case::is_suspect))
    }

    /// Whether the Bytes view has the bytes that garbled text once was, and not those that it is stored as.
    pub fn shows_original(&self) -> bool {
        self.is_garbled() && !self.display.shows_stored && self.decoding.pinned.is_none()
    }

    pub fn verdict(&self) -> Verdict {
        let (explaining, is_pasted) = (&self.explaining, self.source().is_pasted_text());
        let is_overruled = |chosen: &&Explanation| {
            explaining.is_chosen
                && self.has_explanations()
                && (is_pasted
                    || explaining.cases[explaining.subject].sure.is_some()
                    || matches!(chosen.supposition, Supposition::Pair(_)))
        };
        match explaining.explanations.get(explaining.current).filter(is_overruled) {
            Some(chosen) => self.check.verdict.supposing(chosen, is_pasted),
            None => self.check.verdict.clone(),
        }
    }

    /// Of a paste it is supposed for all the text, and else for all that is garbled as the subject is.
    pub(super) fn explain_as(&mut self, supposition: &Supposition) {
        let (cases, subject) = (Arc::clone(&self.explaining.cases), self.explaining.subject);
        let concerned = if self.source().is_pasted_text() {
            Some(&cases[..])
        } else {
            cases.get(subject..=subject)
        };
        let ruling = if *supposition == Supposition::AsWritten {
            Ruling::Rejected
        } else {
            Ruling::Accepted
        };
        self.decide(ruling, |decisions| {
            supposition.impose(concerned.unwrap_or_default(), decisions)
        });
    }

    pub(super) fn follow_explanations(&mut self) {
        let (issues, selected) = (&self.check.issues, self.selected());
        if issues.is_complete
            && issues.cases.is_empty()
            && self.output.choices.decisions.expected.is_none()
        {
            self.explaining = Explaining::default();
        } else {
            self.explaining.follow(&issues.cases, &self.output.choices.decisions, selected);
        }
    }
}

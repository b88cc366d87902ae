//! Which explanation of garbled text the window goes by.

use std::sync::Arc;

use crate::issues::{Case, Ruling};
use crate::report::explanations::{Explanation, Supposition};
use crate::report::verdict::Verdict;
use crate::window::state::Session;
use crate::window::state::explaining::Explaining;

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

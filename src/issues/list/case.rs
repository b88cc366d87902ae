//! A value that is or may be garbled, kept with its repairs so that it can be explained.

use crate::base::span::Span;
use crate::format::Place;
use crate::issues::{Decisions, Ruling, Site};
use crate::repair::{Diagnosis, Repair};

pub const MOST_CASES: usize = 100;
/// In bytes: how much of a value is kept, and how much of that may come before its first repair.
const KEPT: usize = 400;
const KEPT_OF_A_PASTE: usize = 2 << 10;
const LEAD_IN: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub place: Place,
    pub text: String,
    /// The bytes of each of its characters.
    pub spans: Vec<Span>,
    /// Whether the value has more text than this.
    pub is_cut: bool,
    pub sure: Option<Repair>,
    pub offers: Vec<Repair>,
    /// Which of the offers is put to the user.
    pub proposed: Option<usize>,
}

impl Case {
    pub(in crate::issues) fn new(
        site: &Site,
        diagnosis: &Diagnosis,
        proposed: Option<&Repair>,
        is_pasted: bool,
    ) -> Self {
        let whole = site.value.text.trim_end_matches(['\r', '\n']);
        let kept = if is_pasted { KEPT_OF_A_PASTE } else { KEPT };
        let first =
            diagnosis.sure.as_ref().or(proposed).map_or(0, |repair| repair.edits[0].range.start);
        let start = if whole.len() > kept {
            whole.floor_char_boundary(first.saturating_sub(LEAD_IN))
        } else {
            0
        };
        let range = start..whole.floor_char_boundary(start + kept);
        let part = |repair: &Repair| repair.within(whole, range.clone());
        let offers: Vec<_> = diagnosis.offers.iter().filter_map(part).collect();
        let text = &whole[range.clone()];
        let span =
            |(index, c): (usize, char)| site.span_of(start + index..start + index + c.len_utf8());
        Self {
            place: site.place(),
            spans: text.char_indices().map(span).collect(),
            text: text.into(),
            is_cut: text.len() < whole.len(),
            sure: diagnosis.sure.as_ref().and_then(part),
            proposed: proposed
                .and_then(part)
                .and_then(|proposed| offers.iter().position(|offer| *offer == proposed)),
            offers,
        }
    }

    pub fn span(&self) -> Span {
        self.spans.iter().copied().reduce(Span::joined).unwrap_or_default()
    }

    pub fn is_suspect(&self) -> bool {
        self.sure.is_some() || self.proposed.is_some()
    }

    pub fn repairs(&self) -> impl Iterator<Item = &Repair> {
        self.sure.iter().chain(&self.offers)
    }

    /// The repair to show it with: the user's, or else the best that they have not rejected.
    pub fn repair_under(&self, decisions: &Decisions) -> Option<Repair> {
        if let Some(by_hand) =
            decisions.expected.as_ref().filter(|expected| expected.pair().is_some())
        {
            return by_hand.repair(&self.text);
        }
        let ruling = |repair: &Repair| decisions.by_chain.get(&repair.chain).copied();
        let mut usual = self.sure.iter().chain(self.proposed.map(|place| &self.offers[place]));
        let accepted = self.repairs().find(|repair| ruling(repair) == Some(Ruling::Accepted));
        accepted.or_else(|| usual.find(|repair| ruling(repair).is_none())).cloned()
    }
}

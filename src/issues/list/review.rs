//! Examples of the repairs with each chain, for the user to look through.

use std::ops::Range;

use crate::format::{Place, Rewritten};
use crate::issues::{Decisions, Ruling, Settlement, Site};
use crate::repair::{self, Chain, Diagnosis, Fidelity, Repair};

const MOST_EXAMPLES: usize = 200;
const MOST_CHAINS: usize = 40;

/// A value from shortly before its first change, with the changed parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    pub marks: Vec<Range<usize>>,
}

impl Excerpt {
    /// Each with the part in which it differs from the other.
    pub fn pair(before: &str, after: &str) -> [Self; 2] {
        let changes = Rewritten::between(before, after.into()).changes;
        [(before, 0), (after, 1)]
            .map(|(text, side)| Self::of(text, changes.iter().map(|change| change[side].clone())))
    }

    fn of(text: &str, marks: impl Iterator<Item = Range<usize>>) -> Self {
        const LEAD_IN: usize = 24;
        const BYTES: usize = 480;
        let mut marks = marks.peekable();
        let first = marks.peek().map_or(0, |mark| mark.start);
        let start = text[..first].char_indices().rev().nth(LEAD_IN).map_or(0, |(index, _)| index);
        let end = text.floor_char_boundary(start + BYTES);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let moved = |index: usize| index - start + dots(start > 0).len();
        Self {
            text: [
                dots(start > 0),
                text[start..end].trim_end_matches(['\r', '\n']),
                dots(end < text.len()),
            ]
            .concat(),
            marks: marks
                .take_while(|mark| mark.start < end)
                .map(|mark| moved(mark.start)..moved(mark.end))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub place: Place,
    /// The offset at which the value starts.
    pub start: u64,
    pub before: Excerpt,
    pub after: Excerpt,
}

impl Change {
    pub fn by_repair(site: &Site, text: &str, repair: &Repair) -> Self {
        let before = Excerpt::of(text, repair.edits.iter().map(|edit| edit.range.clone()));
        Self {
            place: site.place(),
            start: site.span().start,
            before,
            after: Excerpt::of(&repair.result(text), repair::places_after(&repair.edits)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub change: Change,
    pub is_sure: bool,
    pub is_applied: bool,
    /// The worst among its edits.
    pub fidelity: Fidelity,
    pub if_accepted: Settlement,
    pub if_rejected: Settlement,
}

/// Which text of a value a diagnosis is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::issues) enum Judged {
    AsRead,
    /// Its parts are no longer where the bytes have them.
    AfterCleaning,
}

/// The repairs that share a chain.
#[derive(Clone, Debug)]
pub struct ChainGroup {
    pub chain: Chain,
    pub count: u64,
    pub sure: u64,
    pub likely: u64,
    pub applied: u64,
    /// Of the examples, those that undoing the chain on all of the text does not repair.
    pub beyond_code: u64,
    /// Garbled text that the chain undoes whole.
    pub specimen: Option<String>,
    pub examples: Vec<Proposal>,
}

#[derive(Clone, Debug, Default)]
pub struct Review {
    /// In the order in which they turn up.
    pub chains: Vec<ChainGroup>,
}

impl Review {
    pub(in crate::issues) fn note_repairs(
        &mut self,
        site: &Site,
        text: &str,
        judged: Judged,
        diagnosis: &Diagnosis,
        picked: Option<&Repair>,
        decisions: &Decisions,
    ) {
        let is_picked = |repair: &Repair| picked.is_some_and(|picked| picked.edits == repair.edits);
        // What was decided about a line can be a repair that none of its cells is offered.
        let own = picked.filter(|_| !diagnosis.repairs().any(is_picked));
        let offered = diagnosis
            .repairs()
            .filter(|repair| is_picked(repair) || !repair.is_remote && judged == Judged::AsRead);
        let mut listed: Vec<&Chain> = Vec::new();
        for repair in own.into_iter().chain(offered) {
            if listed.contains(&&repair.chain) {
                continue;
            }
            listed.push(&repair.chain);
            let Some(group) = self.chain_group(&repair.chain) else { continue };
            let (is_sure, is_applied) =
                (diagnosis.sure.as_ref() == Some(repair), is_picked(repair));
            group.count += 1;
            group.sure += u64::from(is_sure);
            group.likely += u64::from(repair.is_likely);
            group.applied += u64::from(is_applied);
            if group.examples.len() == MOST_EXAMPLES {
                continue;
            }
            group.beyond_code += u64::from(!repair.replays_whole(text));
            group.specimen = group.specimen.take().or_else(|| repair.specimen(text));
            let fallback = diagnosis.sure.as_ref().filter(|sure| {
                sure.chain != repair.chain && decisions.ruling(sure) != Some(Ruling::Rejected)
            });
            let [if_accepted, if_rejected] = match judged {
                Judged::AsRead => [Some(repair), fallback]
                    .map(|chosen| Settlement::new(site, diagnosis, chosen, &repair.chain)),
                Judged::AfterCleaning => {
                    [Settlement::automatic(site), Settlement::keeping_all(site, &repair.chain)]
                }
            };
            group.examples.push(Proposal {
                change: Change::by_repair(site, text, repair),
                is_sure,
                is_applied,
                fidelity: repair.fidelity(),
                if_accepted,
                if_rejected,
            });
        }
    }

    fn chain_group(&mut self, chain: &Chain) -> Option<&mut ChainGroup> {
        if self.chains.len() < MOST_CHAINS && self.chains.iter().all(|group| group.chain != *chain)
        {
            self.chains.push(ChainGroup {
                chain: chain.clone(),
                count: 0,
                sure: 0,
                likely: 0,
                applied: 0,
                beyond_code: 0,
                specimen: None,
                examples: Vec::new(),
            });
        }
        self.chains.iter_mut().find(|group| group.chain == *chain)
    }

    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        for other in later.chains {
            let Some(group) = self.chain_group(&other.chain) else { continue };
            group.count += other.count;
            group.sure += other.sure;
            group.likely += other.likely;
            group.applied += other.applied;
            group.beyond_code += other.beyond_code;
            group.specimen = group.specimen.take().or(other.specimen);
            group
                .examples
                .extend(other.examples.into_iter().take(MOST_EXAMPLES - group.examples.len()));
        }
    }
}

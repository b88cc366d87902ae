//! What the user has decided about the text: by its bytes, by a chain, or by a whole value.
//!
//! Those by bytes hold nothing of how the text is split, so they outlive a change of separator or format.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::base::span::Span;
use crate::issues::{Answers, Context, Site};
use crate::repair::{Chain, Diagnosis, Edit, ExpectedWord, Repair};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    Rejected,
}

/// A decision that is tied to no place, and so can hold for another file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Chain(Chain),
    Offers(Offers),
    Value(String, Context),
}

/// The repairs with one chain that are left to the user in one column, or outside a table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offers {
    pub column: Option<String>,
    pub chain: Chain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Decision {
    span: Span,
    /// What the bytes said. Where they now say something else, the decision is set aside.
    before: String,
    /// `None` keeps them as they are. Its range means nothing here.
    edit: Option<Edit>,
    /// That of the repair which the user ruled on.
    chain: Chain,
}

/// The decisions that give one value one result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settlement {
    span: Span,
    decisions: Vec<Decision>,
}

impl Settlement {
    /// Applies `chosen`, and keeps all else that `diagnosis` would change. `chain` was ruled on.
    pub(in crate::issues) fn new(
        site: &Site,
        diagnosis: &Diagnosis,
        chosen: Option<&Repair>,
        chain: &Chain,
    ) -> Self {
        let edits = chosen.map_or(&[][..], |chosen| &chosen.edits);
        let others = diagnosis.repairs().flat_map(|repair| &repair.edits);
        let mut kept: Vec<_> =
            others.map(|edit| edit.range.clone()).filter(|range| !touches(edits, range)).collect();
        kept.sort_by_key(|range| range.start);
        kept.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        let made = edits.iter().map(|edit| (edit.range.clone(), Some(edit.clone())));
        let mut parts: Vec<_> = kept.into_iter().map(|range| (range, None)).chain(made).collect();
        parts.sort_by_key(|(range, _)| range.start);
        Self::of_parts(site, parts, chain)
    }

    /// Leaves the value to the automatic repair.
    pub(in crate::issues) fn automatic(site: &Site) -> Self {
        Self { span: site.span(), decisions: Vec::new() }
    }

    pub(in crate::issues) fn keeping_all(site: &Site, chain: &Chain) -> Self {
        Self::of_parts(site, vec![(0..site.value.text.len(), None)], chain)
    }

    fn of_parts(site: &Site, parts: Vec<(Range<usize>, Option<Edit>)>, chain: &Chain) -> Self {
        let decision = |(range, edit): (Range<usize>, _)| Decision {
            span: site.span_of(range.clone()),
            before: site.value.text[range].into(),
            edit,
            chain: chain.clone(),
        };
        Self { span: site.span(), decisions: parts.into_iter().map(decision).collect() }
    }
}

/// Whether any of `edits`, which are in order, overlaps `range`.
pub(in crate::issues) fn touches(edits: &[Edit], range: &Range<usize>) -> bool {
    let next = edits.get(edits.partition_point(|edit| edit.range.end <= range.start));
    next.is_some_and(|edit| edit.range.start < range.end)
}

/// The decisions about one value, in its own terms.
#[derive(Default)]
pub(in crate::issues) struct Decided {
    pub edits: Vec<Edit>,
    /// These change nothing.
    pub kept: Vec<Edit>,
}

impl Decided {
    pub fn len(&self) -> usize {
        self.edits.len() + self.kept.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The user's edits, with those of `automatic` that are out of their way.
    pub fn over(&self, automatic: Option<&Repair>) -> Option<Repair> {
        let is_free =
            |edit: &&Edit| !touches(&self.edits, &edit.range) && !touches(&self.kept, &edit.range);
        let free = automatic.iter().flat_map(|repair| &repair.edits).filter(is_free);
        let mut edits: Vec<_> = free.chain(&self.edits).cloned().collect();
        edits.sort_by_key(|edit| edit.range.start);
        Repair::of(edits)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decisions {
    /// In order, and apart.
    by_span: Arc<Vec<Decision>>,
    pub by_chain: BTreeMap<Chain, Ruling>,
    pub taken_offers: BTreeSet<Offers>,
    pub answers: Answers,
    /// The chain that leads to the word that the user expects.
    pub expected: Option<ExpectedWord>,
}

impl Decisions {
    /// For every repair with this chain.
    pub fn rule(&mut self, chain: &Chain, ruling: Ruling) {
        Arc::make_mut(&mut self.by_span).retain(|decision| decision.chain != *chain);
        self.taken_offers.retain(|offers| offers.chain != *chain);
        self.by_chain.insert(chain.clone(), ruling);
    }

    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        let values = self
            .answers
            .for_texts()
            .map(|(before, context, _)| Rule::Value(before.clone(), context.clone()));
        let offers = self.taken_offers.iter().cloned().map(Rule::Offers);
        self.by_chain.keys().cloned().map(Rule::Chain).chain(offers).chain(values)
    }

    /// It replaces what was decided about the same bytes.
    pub fn settle(&mut self, settlement: &Settlement) {
        let replaced = self.overlapping(settlement.span);
        Arc::make_mut(&mut self.by_span).splice(replaced, settlement.decisions.iter().cloned());
    }

    /// How many are tied to bytes.
    pub fn placed(&self) -> u64 {
        self.by_span.len() as u64 + self.answers.placed()
    }

    pub(in crate::issues) fn concern(&self, span: Span) -> bool {
        !self.overlapping(span).is_empty()
    }

    fn overlapping(&self, span: Span) -> Range<usize> {
        let first = self.by_span.partition_point(|decision| decision.span.end <= span.start);
        first
            ..first
                + self.by_span[first..].partition_point(|decision| decision.span.start < span.end)
    }

    pub(in crate::issues) fn at(&self, site: &Site) -> Decided {
        let mut decided = Decided::default();
        // Finding a value's bytes takes time in most encodings.
        if !self.concern(site.block.span) {
            return decided;
        }
        let (own, text) = (site.span(), site.value.text);
        for decision in &self.by_span[self.overlapping(own)] {
            let range = site.index_of(decision.span.start)..site.index_of(decision.span.end);
            let (part, is_inside) =
                (&text[range.clone()], decision.span.within(own) == decision.span);
            match &decision.edit {
                Some(edit) if part == decision.before => {
                    decided.edits.push(Edit { range, ..edit.clone() })
                }
                // What was kept of a line stays kept in each of its cells.
                None if part == decision.before
                    || !is_inside && !part.is_empty() && decision.before.contains(part) =>
                {
                    decided.kept.push(Edit::keeping(text, range))
                }
                Some(_) | None => {}
            }
        }
        decided
    }

    pub(in crate::issues) fn accept_escapes(&self) -> bool {
        self.by_chain
            .iter()
            .any(|(chain, ruling)| *ruling == Ruling::Accepted && chain.has_escapes())
            || self.taken_offers.iter().any(|offers| offers.chain.has_escapes())
    }

    pub(in crate::issues) fn ruling(&self, repair: &Repair) -> Option<Ruling> {
        self.by_chain.get(&repair.chain).copied()
    }
}

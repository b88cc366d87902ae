//! The repairs that are found for a text.

use std::ops::Range;

use super::chain::Chain;
use super::edit::{Edit, Fidelity, apply};
use super::gaps::gaps;

pub(super) const MOST_OFFERS: usize = 3;

/// One way to repair a line or a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// In order, and never empty.
    pub edits: Vec<Edit>,
    /// The longest of their chains.
    pub chain: Chain,
    /// Whether it reads clearly better than leaving the text alone.
    pub is_likely: bool,
    /// Whether it reads clearly worse, so that only someone who knows of a fault would want it.
    pub is_remote: bool,
}

impl Repair {
    /// One that is likely.
    pub fn of(edits: Vec<Edit>) -> Option<Self> {
        let chain =
            edits.iter().rev().map(|edit| &edit.chain).max_by_key(|chain| chain.0.len())?.clone();
        Some(Self { edits, chain, is_likely: true, is_remote: false })
    }

    /// How many characters it gets back.
    pub fn recovered(&self) -> u64 {
        self.edits.iter().map(Edit::recovered).sum()
    }

    /// How many characters are lost in its result.
    pub fn gaps(&self, text: &str) -> u64 {
        let change = |edit: &Edit| gaps(&edit.text) as i64 - gaps(&text[edit.range.clone()]) as i64;
        gaps(text).saturating_add_signed(self.edits.iter().map(change).sum())
    }

    /// Whether undoing its chain on all of `text` gives the same result.
    pub fn replays_whole(&self, text: &str) -> bool {
        self.chain.undo(text) == Some(self.result(text))
    }

    /// A short part of `text` on which all of the chain can be replayed.
    pub fn specimen(&self, text: &str) -> Option<String> {
        self.edits.iter().filter(|edit| edit.chain == self.chain).find_map(|edit| {
            let garbled = &text[edit.range.clone()];
            let starts = garbled
                .char_indices()
                .filter(|(_, c)| !c.is_ascii() || self.chain.has_escapes())
                .map(|(index, _)| index);
            let parts = starts.take(2).flat_map(|start| {
                garbled[start..]
                    .char_indices()
                    .take(48)
                    .map(move |(index, c)| &garbled[start..start + index + c.len_utf8()])
            });
            let is_undone = |part: &&str| {
                self.chain.undo(part).is_some_and(|undone| {
                    undone != *part && edit.text.contains(&undone) && !undone.is_ascii()
                })
            };
            parts.into_iter().find(is_undone).map(str::to_owned)
        })
    }

    /// What it does to `range` of `text`, in the terms of that part.
    pub fn within(&self, text: &str, range: Range<usize>) -> Option<Self> {
        let inside = |edit: &Edit| {
            let start = edit.range.start.checked_sub(range.start)?;
            if edit.range.end <= range.end {
                return Some(Edit { range: start..edit.range.end - range.start, ..edit.clone() });
            }
            // Of one that goes on past the end, as much as is whole.
            let garbled = text.get(edit.range.start..range.end)?;
            garbled.char_indices().rev().take(32).filter(|&(len, _)| len > 0).find_map(
                |(len, _)| {
                    let text = edit
                        .chain
                        .undo(&garbled[..len])
                        .filter(|undone| edit.text.starts_with(undone))?;
                    Some(Edit { range: start..start + len, text, ..edit.clone() })
                },
            )
        };
        let edits: Vec<_> = self.edits.iter().filter_map(inside).collect();
        (!edits.is_empty()).then(|| Self { edits, chain: self.chain.clone(), ..*self })
    }

    /// The worst among its edits.
    pub fn fidelity(&self) -> Fidelity {
        self.edits.iter().map(|edit| edit.fidelity).max().unwrap_or(Fidelity::Exact)
    }

    /// With U+FFFD for what is lost.
    pub fn result(&self, text: &str) -> String {
        apply(text, 0..text.len(), &self.edits)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub sure: Option<Repair>,
    /// What could stand in place of `sure`, best first.
    pub offers: Vec<Repair>,
    /// Where the text looks like mojibake that has lost bytes since, and nothing can be undone.
    pub damage: Vec<Range<usize>>,
}

impl Diagnosis {
    pub const NONE: &Self = &Self { sure: None, offers: Vec::new(), damage: Vec::new() };

    pub fn repairs(&self) -> impl Iterator<Item = &Repair> {
        self.sure.iter().chain(&self.offers)
    }

    /// The best offer that someone should look at, other than undoing escapes.
    pub fn suspicion(&self) -> Option<&Repair> {
        let deserves_a_look =
            |offer: &&Repair| offer.is_likely || !offer.is_remote && self.sure.is_none();
        self.offers.iter().filter(|offer| !offer.chain.has_escapes()).find(deserves_a_look)
    }
}

//! Chains of misreadings, found and undone. `docs/repair.md` gives the method.

mod chain;
mod column;
mod edit;
mod outcome;
mod propose;
mod score;
#[cfg(test)]
mod tests;
mod triage;

use std::ops::Range;

pub use chain::{Chain, Layer};
pub use column::kin::{Gathered, JudgedValues};
pub use column::precedents::Precedents;
pub use edit::{Edit, Fidelity, apply, places_after};
pub use outcome::Outcome;
pub use propose::altered::Alteration;
use propose::attempt::Attempt;
pub use propose::escapes::{Escape, may_have_escapes};
pub use propose::expected::ExpectedWord;
pub use propose::fonts::FontEvidence;
pub use propose::mangled::Mangling;
use score::decide::misreadings;
#[cfg(feature = "internals")]
pub use score::fitting::{MEASURE_NAMES, describe_candidates};
pub use triage::gaps::{blank_length, gaps, may_have_question_gaps, question_gaps};
pub use triage::sampled::{Disguises, PlainSample};
pub use triage::settled::settled;

pub use crate::text::misreading::Misreading;
use crate::text::mixups;
use crate::text::unicode::clean;
use propose::{altered, fonts, mangled};
use triage::cleared;

const MOST_OFFERS: usize = 3;
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a text that someone asks about: offer whatever is believable.
    Thorough,
    /// For every line of a file, most of which are clean: offer only what is nearly sure.
    Bulk,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub effort: Effort,
    pub precedents: &'a Precedents,
    pub font: FontEvidence,
    /// Whether even plain text may have been mangled.
    pub seeks_manglings: bool,
    pub offers_escapes: bool,
    /// The markers of escapes that have been undone already. What still looks like one is meant so.
    pub undone_escapes: &'a [u8],
}

impl Options<'_> {
    pub const ALONE: Self = Self {
        effort: Effort::Thorough,
        precedents: Precedents::NONE,
        font: FontEvidence::Unknown,
        seeks_manglings: true,
        offers_escapes: true,
        undone_escapes: b"",
    };
}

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

    /// Adds an offer of another kind than a misreading. If it is likely it leads, and then a swap is no longer sure.
    fn add_rival(&mut self, text: &str, rival: Repair, gain: f32) {
        /// In bits: a remote one with less takes no other offer's place.
        const WORTH_A_PLACE: f32 = 5.0;
        let result = rival.result(text);
        if self.repairs().any(|other| other.result(text) == result)
            || gain < WORTH_A_PLACE && !rival.is_likely && self.offers.len() == MOST_OFFERS
        {
            return;
        }
        if rival.is_likely {
            let is_swap = |sure: &mut Repair| {
                sure.chain.misreadings().any(|layer| !layer.written_as.is_unicode())
            };
            self.offers.splice(..0, self.sure.take_if(is_swap));
            self.damage.clear();
        }
        let stays_ahead = |offer: &Repair| {
            if rival.is_remote { !offer.is_remote } else { offer.is_likely && !rival.is_likely }
        };
        let place = self.offers.iter().take_while(|offer| stays_ahead(offer)).count();
        // The last place is kept for it, but not from an offer that is worth a look.
        self.offers.insert(
            if rival.is_remote { place.max(self.offers.len().min(MOST_OFFERS - 1)) } else { place },
            rival,
        );
        self.offers.truncate(MOST_OFFERS);
    }

    /// The best offer that someone should look at, other than undoing escapes.
    pub fn suspicion(&self) -> Option<&Repair> {
        let deserves_a_look =
            |offer: &&Repair| offer.is_likely || !offer.is_remote && self.sure.is_none();
        self.offers.iter().filter(|offer| !offer.chain.has_escapes()).find(deserves_a_look)
    }
}

/// The cheap test: whether there is surely nothing to find, nor any gap.
pub fn is_ordinary(text: &str, options: Options) -> bool {
    if_ordinary(text, options).is_some()
}

/// The same, with the cleaning steps that may have work in such a text.
#[inline]
pub fn if_ordinary(text: &str, options: Options) -> Option<clean::Steps> {
    let may_pass = options.effort == Effort::Bulk
        && options.precedents.has_only_classic()
        && options.font == FontEvidence::Absent
        && !options.seeks_manglings
        && !(options.offers_escapes && may_have_escapes(text));
    may_pass.then(|| cleared::if_ordinary(text))?
}

/// Judges a line or a cell, each part of which is evidence for the rest.
pub fn diagnose(text: &str, options: Options) -> Diagnosis {
    let mut diagnosis = misreadings(text, options);
    let covered = |repair: &Repair| repair.edits.iter().map(|edit| edit.range.len()).sum::<usize>();
    if let Some(repair) = recomposed(text, options)
        .filter(|repair| covered(repair) > diagnosis.sure.as_ref().map_or(0, covered))
    {
        diagnosis = Diagnosis { sure: Some(repair), ..Diagnosis::default() };
    }
    let is_whole = |sure: &Repair| {
        sure.fidelity() == Fidelity::Exact && cleared::reads_as_writing(&sure.result(text))
    };
    let is_settled = diagnosis.sure.as_ref().is_some_and(is_whole);
    if !is_settled && (options.effort == Effort::Thorough || !cleared::needs_no_search(text)) {
        altered::consider(text, &mut diagnosis);
    }
    if !is_settled || options.font.is_sure() {
        fonts::consider(text, options.font, &mut diagnosis);
    }
    if diagnosis.sure.is_none() && (options.seeks_manglings || !cleared::needs_no_search(text)) {
        mangled::consider(text, options.effort == Effort::Thorough, &mut diagnosis);
    }
    if options.offers_escapes && may_have_escapes(text) {
        let offers = unescaped(text, options);
        diagnosis.offers.splice(..0, offers);
        diagnosis.offers.truncate(MOST_OFFERS);
    }
    diagnosis
}

/// Whether `text` is ASCII with no control but tabs and line ends.
pub fn is_plain(text: &str) -> bool {
    // Without an early exit inside a chunk, the compiler can use vectors.
    let is_plain = |byte: u8| {
        (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\r') | (byte == b'\t')
    };
    text.as_bytes()
        .chunks(64)
        .all(|chunk| chunk.iter().fold(true, |all, &byte| all & is_plain(byte)))
}

/// The sure repair of mojibake whose accents were taken apart afterwards, as macOS does to names.
fn recomposed(text: &str, options: Options) -> Option<Repair> {
    // Every accent of that kind starts with one of these bytes.
    memchr::memchr2(0xCC, 0xCD, text.as_bytes())?;
    let fixes = clean::fixes(clean::Step::Nfc, text, clean::WideSpaces::AreOdd).into_iter();
    let composing: Vec<_> =
        fixes.map(|(range, new)| Edit::new(range, new.into(), Fidelity::Exact)).collect();
    let composed = apply(text, 0..text.len(), &composing);
    let inner = (!composing.is_empty()).then(|| misreadings(&composed, options).sure)??;
    let mut edits = edit::stack(&composing, &composed, &inner.edits);
    edits.retain(|edit| !edit.chain.0.is_empty());
    Repair::of(edits)
}

/// The escapes undone, with the sure repair of what they hid and then its rivals.
fn unescaped(text: &str, options: Options) -> Vec<Repair> {
    let (mut edits, mut plain) = (Vec::new(), text.to_owned());
    for escaped_as in Escape::all().filter(|kind| !options.undone_escapes.contains(&kind.marker()))
    {
        let mut found = escaped_as.find(&plain);
        if !found.is_empty() {
            edit::label(&mut found, Layer::Escaped { escaped_as });
            edits = edit::stack(&edits, &plain, &found);
            plain = apply(&plain, 0..plain.len(), &found);
        }
    }
    if edits.is_empty() {
        return Vec::new();
    }
    let Diagnosis { sure, offers, .. } = misreadings(&plain, options);
    let first =
        Repair::of(edit::stack(&edits, &plain, sure.as_ref().map_or(&[], |sure| &sure.edits)));
    let rival = |offer: Repair| {
        Some(Repair {
            is_likely: false,
            is_remote: !offer.is_likely,
            ..Repair::of(edit::stack(&edits, &plain, &offer.edits))?
        })
    };
    first
        .into_iter()
        .chain(offers.into_iter().filter(|offer| !offer.is_remote).filter_map(rival))
        .collect()
}

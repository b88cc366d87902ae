//! Which misreadings the values of a column bear out.
//!
//! Doubts must not add up to a precedent: a letter that the model finds odd is odd in every value.
//! So the question is asked of characters. A misreading is established if most of the values that
//! have them are garbled by it, each judged alone, or if those values are when judged as one text.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::repair::column::judged::JudgedValue;
use crate::repair::score::measures::Candidate;
use crate::repair::score::search::{self, Effort, Query};
use crate::repair::{Misreading, mixups};

/// A character tells of a misreading by how far past this share of its values that explains.
const TELLING_SHARE: f32 = 0.4;
/// The characters together have to tell this much.
const LEAST_TOLD: f32 = 0.4;
/// Values are judged as one text if they have a character with this much of the highest share, and
/// there are enough of them.
const NEAR_HIGHEST: f32 = 0.3;
const LEAST_SHARE: f32 = 0.05;
const LEAST_TOGETHER: usize = 3;
const MOST_TOGETHER: usize = 24;

pub(super) fn established(values: &[JudgedValue]) -> BTreeSet<Misreading> {
    let mut having: HashMap<char, f32> = HashMap::default();
    let mut shares: BTreeMap<Misreading, BTreeMap<char, f32>> = BTreeMap::new();
    let mut likely_words: BTreeMap<Misreading, BTreeSet<&str>> = BTreeMap::new();
    for value in values {
        // A letter that stands alone says nothing, for or against.
        if value.candidates.first().is_none_or(Candidate::is_in_writing) {
            value.letters.iter().for_each(|&c| *having.entry(c).or_default() += 1.0);
        }
        let chances = Candidate::chances(value.candidates.iter().map(|each| each.odds));
        for candidate in value.candidates.iter().filter(|each| each.is_in_writing()) {
            let Some(family) = candidate.family() else { continue };
            // Swaps that give the same result are all borne out by it.
            let same = value.candidates.iter().zip(&chances);
            let chance: f32 =
                same.filter(|each| each.0.result == candidate.result).map(|each| each.1).sum();
            let explained = shares.entry(family).or_default();
            candidate.removed.iter().for_each(|&c| *explained.entry(c).or_default() += chance);
            let words = likely_words.entry(family).or_default();
            words.extend((chance > 0.5).then_some(&*candidate.words));
        }
    }
    shares.retain(|misreading, shares| {
        // One value more, so that a single one tells little.
        shares
            .iter_mut()
            .for_each(|(c, explained)| *explained /= having.get(c).unwrap_or(&0.0) + 1.0);
        let told: f32 = shares.values().map(|share| (share - TELLING_SHARE).max(0.0)).sum();
        told >= LEAST_TOLD && likely_words[misreading].len() > 1
            || is_sure_together(*misreading, shares, values)
    });
    shares.into_keys().collect()
}

/// `Muðla` could be Icelandic, and so could `Aydýn`, but a list of such words is Turkish.
fn is_sure_together(
    swap: Misreading,
    shares: &BTreeMap<char, f32>,
    values: &[JudgedValue],
) -> bool {
    let highest = shares.values().copied().fold(0.0, f32::max);
    // Among thousands of ideographs, some always look telling.
    let is_single_byte = swap.written_as.is_single_byte() && swap.read_as.is_single_byte();
    if highest < LEAST_SHARE || !is_single_byte || mixups::rarity_of_swap(swap).is_none() {
        return false;
    }
    let is_telling = |c: &char| shares.get(c).is_some_and(|&share| share >= NEAR_HIGHEST * highest);
    let chosen = values.iter().filter(|value| value.letters.iter().any(is_telling));
    let texts: Vec<_> = chosen.map(|value| value.text.as_str()).take(MOST_TOGETHER).collect();
    if texts.len() < LEAST_TOGETHER {
        return false;
    }
    let query = Query { effort: Effort::Thorough, last: None, swaps: &[swap] };
    let candidates = search::candidates(&texts.join(" "), query);
    search::is_sure(&candidates)
        && candidates[0].family() == Some(swap)
        && candidates[0].is_in_writing()
        && candidates[0].attempt.is_whole()
        && candidates[0].removed.len() > 1
}

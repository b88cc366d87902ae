//! The values of one column or file, gathered as evidence about each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::job;
use crate::repair::column::spellings::{Spellings, fingerprint};
use crate::repair::propose::search::{self, Query};
use crate::repair::propose::words::ends_word;
use crate::repair::score::decide;
use crate::repair::score::measures::Candidate;
use crate::repair::triage::cleared;
use crate::repair::{Effort, Misreading, mixups};
use crate::text::language::{Language, WordJudge, is_letter};

/// How many distinct values of a column are kept to be judged, and how much of each.
const MOST_KEPT: usize = 600;
const KEPT_BYTES: usize = 512;
/// So many of them get the attention of a text that is asked about alone, and as many again of those
/// with the rarest characters.
const JUDGED_THOROUGHLY: usize = 32;
/// So many are enough, if this share of them surely has one and the same swap.
const ENOUGH_IF_ALIKE: usize = 96;
const ALIKE_SHARE: f32 = 0.9;
/// So many distinct words show a language, if knowing it saves this many bits on each.
const SHOWING_WORDS: [usize; 2] = [8, 32];
const SAVING_A_WORD: f32 = 3.0;
/// A swap is tried on all values if it is among the best few, and accounts for this many.
const MOST_SWAPS: usize = 4;
const LEAST_SUSPECTED: f32 = 0.1;
/// How many sure layers come off a value, so that a swap beneath them is seen.
const MOST_LAYERS: usize = 3;
/// Among this many values in ASCII, a single one beyond it is an exception.
const MANY_PLAIN: u64 = 20;

/// The spellings of all the values beyond ASCII, and a fair sample of them whole. The sample is those
/// with the lowest fingerprints, so it is the same in whatever order they are gathered.
#[derive(Clone, Default)]
pub struct Gathered {
    spellings: Spellings,
    kept: BTreeMap<u64, String>,
    plain: u64,
}

impl Gathered {
    pub fn add(&mut self, text: &str) {
        if text.is_ascii() {
            self.plain += u64::from(!text.is_empty());
        } else {
            let text = &text[..text.floor_char_boundary(KEPT_BYTES)];
            self.spellings.add(text);
            self.keep(fingerprint(text), text);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.plain += other.plain;
        self.spellings.absorb(&other.spellings);
        other.kept.iter().for_each(|(&fingerprint, text)| self.keep(fingerprint, text));
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    fn keep(&mut self, fingerprint: u64, text: &str) {
        let is_full = self.kept.len() == MOST_KEPT;
        if !is_full || self.kept.last_key_value().is_some_and(|(&last, _)| fingerprint < last) {
            self.kept.entry(fingerprint).or_insert_with(|| text.into());
            if self.kept.len() > MOST_KEPT {
                self.kept.pop_last();
            }
        }
    }

    /// Judges no more than `most` of the values.
    pub fn judged(self, most: usize) -> JudgedValues {
        let Self { spellings, kept, plain } = self;
        // A full sample is as large a part of the values as its fingerprints are of all there can be.
        let part =
            kept.keys().nth(MOST_KEPT - 1).map_or(1.0, |&last| last as f32 / u64::MAX as f32);
        let distinct = kept.len() as f32 / part;
        let mut texts = with_efforts(kept.into_values().take(most).collect());
        let judge = |texts: &[(String, Effort)], swaps: &[Misreading]| -> Vec<JudgedValue> {
            let stages = job::map_in_parallel(texts, |(text, effort)| {
                JudgedValue::stages(text, Query { effort: *effort, last: None, swaps })
            });
            stages.into_iter().flatten().collect()
        };
        let first = texts.len().min(ENOUGH_IF_ALIKE);
        let mut values = judge(&texts[..first], &[]);
        if are_garbled_alike(&values) {
            texts.truncate(first);
        }
        values.extend(judge(&texts[first..], &[]));
        let swaps = suspected_swaps(&values);
        JudgedValues {
            values: if swaps.is_empty() { values } else { judge(&texts, &swaps) },
            scale: distinct / texts.len().max(1) as f32,
            spellings: Arc::new(spellings.sorted()),
            is_alone: distinct < 2.0 && plain < MANY_PLAIN,
        }
    }
}

/// Distinct values, each with its candidates.
pub struct JudgedValues {
    pub(in crate::repair) values: Vec<JudgedValue>,
    /// How many distinct values each of them stands for.
    pub(in crate::repair) scale: f32,
    pub(in crate::repair) spellings: Arc<Spellings>,
    /// Whether the only value beyond ASCII has too few others around it to be an exception.
    pub(in crate::repair) is_alone: bool,
}

impl JudgedValues {
    pub(in crate::repair) fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut gathered = Gathered::default();
        texts.for_each(|text| gathered.add(text));
        gathered.judged(2 * JUDGED_THOROUGHLY)
    }
}

pub(in crate::repair) struct JudgedValue {
    pub text: String,
    /// Its distinct characters beyond ASCII.
    pub letters: Vec<char>,
    pub candidates: Vec<Candidate>,
}

impl JudgedValue {
    /// The value, and what it is after each layer of misread UTF-8 that surely comes off.
    fn stages(text: &str, mut query: Query) -> Vec<Self> {
        let (mut stages, mut next) = (Vec::new(), Some(text.to_owned()));
        while let Some(text) = next.take().filter(|_| stages.len() <= MOST_LAYERS) {
            let is_ordinary = query.effort == Effort::Bulk
                && query.swaps.is_empty()
                && cleared::needs_no_search(&text);
            let candidates =
                if is_ordinary { Vec::new() } else { search::candidates(&text, query) };
            if decide::is_sure(&candidates) && candidates[0].attempt.has_structure() {
                next = Some(candidates[0].result.clone());
                query.last = Some(candidates[0].attempt.misreading.family());
            }
            let mut letters: Vec<char> = text.chars().filter(|c| !c.is_ascii()).collect();
            letters.sort_unstable();
            letters.dedup();
            stages.push(Self { text, letters, candidates });
        }
        stages
    }
}

fn are_garbled_alike(values: &[JudgedValue]) -> bool {
    let sure = values
        .iter()
        .filter(|value| decide::is_sure(&value.candidates))
        .map(|value| &value.candidates[0]);
    let swaps: Vec<_> = sure.filter(|best| !best.has_structure()).map(Candidate::family).collect();
    swaps.iter().filter(|&swap| *swap == swaps[0]).count() as f32
        > ALIKE_SHARE * values.len() as f32
}

/// The language in which the words beyond ASCII of the ordinary `texts` are real words, if there is one.
fn shown_language(texts: &[String]) -> Option<Language> {
    let ordinary = texts.iter().filter(|text| cleared::needs_no_search(text));
    let mut words = Vec::new();
    for word in ordinary.flat_map(|text| text.split(ends_word)).filter(|word| !word.is_ascii()) {
        words.extend((!words.contains(&word)).then_some(word));
        if words.len() == SHOWING_WORDS[1] {
            break;
        }
    }
    let fit =
        (words.len() >= SHOWING_WORDS[0]).then(|| WordJudge::new("").fit(&words.join(" ")))?;
    (fit.saving >= SAVING_A_WORD * words.len() as f32 && !fit.language.is_mix())
        .then_some(fit.language)
}

fn with_efforts(texts: Vec<String>) -> Vec<(String, Effort)> {
    let mut counts: HashMap<char, usize> = HashMap::default();
    for c in texts.iter().flat_map(|text| text.chars()).filter(|c| !c.is_ascii()) {
        *counts.entry(c).or_default() += 1;
    }
    let rarest = |text: &str| text.chars().filter_map(|c| counts.get(&c)).min().copied();
    let mut by_rarity: Vec<usize> = (0..texts.len()).collect();
    by_rarity.sort_by_cached_key(|&index| rarest(&texts[index]));
    by_rarity.truncate(JUDGED_THOROUGHLY);
    // Ordinary words in the letters of the column's own language need no second look.
    let language = shown_language(&texts);
    let is_native = |text: &str| {
        language
            .is_some_and(|language| text.chars().all(|c| !is_letter(c) || language.has_letter(c)))
            && cleared::needs_no_search(text)
    };
    let effort = |index, text: &str| match (index < JUDGED_THOROUGHLY || by_rarity.contains(&index))
        && !is_native(text)
    {
        true => Effort::Thorough,
        false => Effort::Bulk,
    };
    let with_effort = |(index, text): (usize, String)| {
        let effort = effort(index, &text);
        (text, effort)
    };
    texts.into_iter().enumerate().map(with_effort).collect()
}

fn suspected_swaps(values: &[JudgedValue]) -> Vec<Misreading> {
    let mut shares: BTreeMap<Misreading, f32> = BTreeMap::new();
    for value in values {
        let chances = Candidate::chances(value.candidates.iter().map(|each| each.odds));
        for (candidate, chance) in value.candidates.iter().zip(chances) {
            *shares.entry(candidate.attempt.misreading).or_default() += chance;
        }
    }
    let mut swaps: Vec<_> = (shares.into_iter())
        .filter(|&(swap, share)| share >= LEAST_SUSPECTED && mixups::rarity_of_swap(swap).is_some())
        .collect();
    swaps.sort_by(|one, other| other.1.total_cmp(&one.1));
    swaps.into_iter().take(MOST_SWAPS).map(|(swap, _)| swap).collect()
}

//! Searching the sampled values of a column for their candidates.
//!
//! Most columns are clean or have only the classic misreading. A quick look, at the values that are
//! in doubt, tells those from the columns that have to be judged in full.

use std::collections::BTreeMap;

use crate::base::job;
use crate::repair::propose::words::ends_word;
use crate::repair::score::measures::Candidate;
use crate::repair::score::search::{self, Effort, Query};
use crate::repair::{Misreading, mixups, triage};
use crate::text::language::{Language, WordJudge, is_letter};
use crate::text::memo;

/// So many values get the attention of a text that is asked about alone, and as many again of those
/// with the rarest characters.
pub(super) const JUDGED_THOROUGHLY: usize = 32;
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
/// A swap that accounts for this many of the first values ends the quick look.
const CLEARLY_SUSPECTED: f32 = 4.0;
/// In bits: a word is in doubt if, alone, it has a repair with these odds.
const FAINTEST_DOUBT: f32 = -6.0;
/// A candidate with this chance has the other values with its characters tried under its swap.
const LEAST_CHANCE: f32 = 0.02;

pub(super) struct JudgedValue {
    pub text: String,
    /// Its distinct characters beyond ASCII.
    pub letters: Vec<char>,
    pub candidates: Vec<Candidate>,
    /// Whether they come from a search for [`Query::USUAL`], which its diagnosis need not repeat.
    pub had_usual_search: bool,
}

impl JudgedValue {
    fn new(text: String, candidates: Vec<Candidate>, had_usual_search: bool) -> Self {
        // Dropping most repeats first leaves less to sort.
        let mut seen = ['\0'; 256];
        let is_new =
            |&c: &char| !c.is_ascii() && std::mem::replace(&mut seen[c as usize % 256], c) != c;
        let mut letters: Vec<char> = text.chars().filter(is_new).collect();
        letters.sort_unstable();
        letters.dedup();
        Self { text, letters, candidates, had_usual_search }
    }

    /// The value, and what it is after each layer of misread UTF-8 that surely comes off. Work that is
    /// cancelled gets none.
    fn stages(text: &str, mut query: Query) -> Vec<Self> {
        let (mut stages, mut next) = (Vec::new(), Some(text.to_owned()));
        while let Some(text) =
            next.take().filter(|_| stages.len() <= MOST_LAYERS && !job::is_cancelled())
        {
            let is_ordinary = query.effort == Effort::Bulk
                && query.swaps.is_empty()
                && triage::needs_no_search(&text);
            let candidates =
                if is_ordinary { Vec::new() } else { search::candidates(&text, query) };
            let had_usual_search = !is_ordinary && query == Query::USUAL;
            if search::is_sure(&candidates) && candidates[0].attempt.has_structure() {
                next = Some(candidates[0].result.clone());
                query.last = candidates[0].family();
            }
            stages.push(Self::new(text, candidates, had_usual_search));
        }
        stages
    }

    /// The same, but structure alone settles the classic, and only a doubtful word earns more effort.
    fn quick_stages(text: &str, mut query: Query) -> Vec<Self> {
        if job::is_cancelled() {
            return Vec::new();
        }
        let classic = (!triage::needs_no_search(text)).then(|| search::classic_by_structure(text));
        let classic = classic.flatten().map(|attempt| Candidate::beyond_doubt(text, attempt));
        let inner = classic.as_ref().map_or(text, |classic| &classic.result);
        query.last = classic.as_ref().and_then(Candidate::family);
        if query.effort == Effort::Thorough && (classic.is_some() || !has_doubtful_word(inner)) {
            query.effort = Effort::Bulk;
        }
        let mut stages = Self::stages(inner, query);
        stages.splice(..0, classic.map(|classic| Self::new(text.into(), vec![classic], false)));
        stages
    }
}

fn has_doubtful_word(text: &str) -> bool {
    let is_doubtful = |word: &str| {
        let found = search::candidates(word, Query { effort: Effort::Thorough, ..Query::USUAL });
        found.first().is_some_and(|best| best.odds > FAINTEST_DOUBT)
    };
    (text.split(ends_word).filter(|word| !word.is_ascii()))
        .any(|word| memo::remembered(("doubt", word), || is_doubtful(word).into()) != 0)
}

/// The quick look. `None` as soon as it is clear that the column has a swap.
pub(super) fn where_in_doubt(texts: &[(String, Effort)]) -> Option<Vec<JudgedValue>> {
    // Threads cost more than a few such values do.
    let judge = |texts: &[(String, Effort)]| -> Vec<JudgedValue> {
        let runs = job::map_in_parallel(&Vec::from_iter(texts.chunks(ENOUGH_IF_ALIKE)), |run| {
            Vec::from_iter(run.iter().flat_map(|(text, effort)| {
                JudgedValue::quick_stages(text, Query { effort: *effort, ..Query::USUAL })
            }))
        });
        runs.into_iter().flatten().collect()
    };
    let (first, rest) = texts.split_at(texts.len().min(ENOUGH_IF_ALIKE));
    let mut values = judge(first);
    if suspected_swaps(&values).first().is_some_and(|best| best.1 >= CLEARLY_SUSPECTED) {
        return None;
    }
    values.extend(judge(rest));
    let suspected = suspected_swaps(&values);
    let telling: Vec<_> =
        suspected.iter().map(|&(swap, _)| (swap, telling_characters(&values, swap))).collect();
    for value in values.iter_mut().filter(|value| value.candidates.is_empty()) {
        let swaps: Vec<_> = (telling.iter())
            .filter(|(_, telling)| value.letters.iter().any(|c| telling.contains(c)))
            .map(|(swap, _)| *swap)
            .collect();
        if !swaps.is_empty() {
            value.candidates =
                search::candidates(&value.text, Query { swaps: &swaps, ..Query::USUAL });
            value.had_usual_search = false;
        }
    }
    Some(values)
}

/// Of each value that may have `swap`, the character that goes and that the fewest values have.
fn telling_characters(values: &[JudgedValue], swap: Misreading) -> Vec<char> {
    let having = |c: &&char| values.iter().filter(|value| value.letters.contains(c)).count();
    let mut telling = Vec::new();
    for value in values.iter().filter(|value| !value.candidates.is_empty()) {
        let chances = Candidate::chances(value.candidates.iter().map(|each| each.odds));
        let possible = (value.candidates.iter().zip(chances)).filter(|(each, chance)| {
            each.attempt.misreading() == Some(swap) && *chance >= LEAST_CHANCE
        });
        telling.extend(possible.filter_map(|(each, _)| each.removed.iter().min_by_key(having)));
    }
    telling
}

/// With how many of `texts` it took.
pub(super) fn in_full(mut texts: &[(String, Effort)]) -> (Vec<JudgedValue>, usize) {
    let judge = |texts: &[(String, Effort)], swaps: &[Misreading]| -> Vec<JudgedValue> {
        let stages = job::map_in_parallel(texts, |(text, effort)| {
            JudgedValue::stages(text, Query { effort: *effort, last: None, swaps })
        });
        stages.into_iter().flatten().collect()
    };
    let first = texts.len().min(ENOUGH_IF_ALIKE);
    let mut values = judge(&texts[..first], &[]);
    if are_garbled_alike(&values) {
        texts = &texts[..first];
    }
    values.extend(judge(&texts[first..], &[]));
    let swaps: Vec<_> = suspected_swaps(&values).into_iter().map(|(swap, _)| swap).collect();
    (if swaps.is_empty() { values } else { judge(texts, &swaps) }, texts.len())
}

fn are_garbled_alike(values: &[JudgedValue]) -> bool {
    let sure = values
        .iter()
        .filter(|value| search::is_sure(&value.candidates))
        .map(|value| &value.candidates[0]);
    let swaps: Vec<_> =
        sure.filter(|best| !best.has_structure()).filter_map(Candidate::family).collect();
    swaps.iter().filter(|&swap| *swap == swaps[0]).count() as f32
        > ALIKE_SHARE * values.len() as f32
}

/// The language in which the words beyond ASCII of the ordinary `texts` are real words, if there is one.
fn shown_language(texts: &[String]) -> Option<Language> {
    let ordinary = texts.iter().filter(|text| triage::needs_no_search(text));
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

/// The places of those `texts` that have the rarest characters, unless all are judged thoroughly anyway.
fn with_rarest_characters(texts: &[String]) -> Vec<usize> {
    fn slots(text: &str) -> impl Iterator<Item = usize> {
        text.chars().filter(|c| !c.is_ascii()).map(|c| usize::from(c as u16))
    }
    if texts.len() <= JUDGED_THOROUGHLY {
        return Vec::new();
    }
    let mut counts = vec![0_u16; 1 << 16];
    for slot in texts.iter().flat_map(|text| slots(text)) {
        counts[slot] = counts[slot].saturating_add(1);
    }
    let mut places: Vec<usize> = (0..texts.len()).collect();
    places.sort_by_cached_key(|&place| slots(&texts[place]).map(|slot| counts[slot]).min());
    places.truncate(JUDGED_THOROUGHLY);
    places
}

/// Each text with the effort that it is worth.
pub(super) fn with_efforts(texts: Vec<String>) -> Vec<(String, Effort)> {
    let by_rarity = with_rarest_characters(&texts);
    // Ordinary words in the letters of the column's own language need no second look.
    let language = shown_language(&texts);
    let is_native = |text: &str| {
        language
            .is_some_and(|language| text.chars().all(|c| !is_letter(c) || language.has_letter(c)))
            && triage::needs_no_search(text)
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

/// Each with how many of the values it accounts for, the most first.
fn suspected_swaps(values: &[JudgedValue]) -> Vec<(Misreading, f32)> {
    let mut shares: BTreeMap<Misreading, f32> = BTreeMap::new();
    for value in values.iter().filter(|value| !value.candidates.is_empty()) {
        let chances = Candidate::chances(value.candidates.iter().map(|each| each.odds));
        for (candidate, chance) in value.candidates.iter().zip(chances) {
            if let Some(misreading) =
                candidate.attempt.misreading().filter(|_| candidate.is_in_writing())
            {
                *shares.entry(misreading).or_default() += chance;
            }
        }
    }
    let mut swaps: Vec<_> = (shares.into_iter())
        .filter(|&(swap, share)| share >= LEAST_SUSPECTED && mixups::rarity_of_swap(swap).is_some())
        .collect();
    swaps.sort_by(|one, other| other.1.total_cmp(&one.1));
    swaps.truncate(MOST_SWAPS);
    swaps
}

//! Weighing each misreading by how much better it makes the text read. Every figure is in bits.

use std::ops::Range;

use super::cost::{
    Assessor, cost_in, ends_word, is_formula, is_just_typeset, is_notation, usual_cost,
};
use super::edit::{self, Edit, Fidelity};
use super::odds::Scored;
use super::{Effort, Layer, Misreading, Options, cleared, legacy, sequences};
use crate::charset::Charset;
use crate::language::{self, Language};

/// Layers of one kind can pile up without end, so the search goes past the usual three.
pub(super) const MOST_LAYERS: usize = 8;
/// How much of the changed words is scored.
const SCORED_BYTES: usize = 120;
/// The prior of a layer like the one that has just come off, and what any other gains there.
const REPEATED: f32 = -2.0;
const UNDER_ANOTHER: f32 = -3.0;
/// With this gain from undoing all of a text, nothing else is tried.
const SETTLED: f32 = 30.0;
/// The gain of an attempt whose structure leaves the model nothing to decide.
const OBVIOUS: f32 = 60.0;

/// A misreading applied wherever it can be.
pub(super) struct Attempt {
    pub misreading: Misreading,
    pub prior: f32,
    pub edits: Vec<Edit>,
    /// The places beyond ASCII that it cannot explain.
    pub strays: usize,
}

impl Attempt {
    /// How much of the text it explains without doubt.
    pub fn bytes(&self) -> usize {
        self.edits
            .iter()
            .filter(|edit| edit.fidelity == Fidelity::Exact)
            .map(|edit| edit.range.len())
            .sum()
    }

    /// Western text has no sequence but a letter before closing signs, and never several in a row.
    fn is_beyond_chance(&self, text: &str) -> bool {
        let is_telling = |edit: &Edit| {
            let after_small = text[..edit.range.start].ends_with(|c: char| c.is_ascii_lowercase());
            edit.recovered() > 2 || after_small && text[edit.range.start..].starts_with('Ã')
        };
        let is_usual = |edit: &Edit| {
            edit.fidelity == Fidelity::Exact
                && (edit.recovered() > 1
                    || edit.text.starts_with(|c| matches!(c, ..'\u{180}' | '–'..='™')))
        };
        self.misreading.read_as == Charset::WINDOWS_1252
            && self.edits.iter().all(is_usual)
            && self.edits.iter().any(is_telling)
    }

    pub fn has_structure(&self) -> bool {
        matches!(self.misreading.written_as, Charset::UTF_8 | Charset::CESU_8) && !self.is_wide()
    }

    pub fn is_wide(&self) -> bool {
        self.misreading.read_as.code_unit() > 1 || self.misreading.written_as.code_unit() > 1
    }
}

/// One layer taken off.
pub(super) struct Step {
    pub misreading: Misreading,
    pub edits: Vec<Edit>,
    pub result: String,
    pub gain: f32,
    /// Of two kinds of nonsense, one always reads better. That is no reason to be sure of it.
    pub is_nonsense: bool,
    /// The steps from `result`, best first, if they have been looked for.
    pub next: Option<Vec<Step>>,
}

impl Step {
    fn new(text: &str, Attempt { misreading, mut edits, .. }: Attempt, gain: f32) -> Self {
        let misreading = misreading.named_for(edits.iter().map(|edit| &text[edit.range.clone()]));
        edit::label(&mut edits, Layer::Misread(misreading));
        let result = edit::apply(text, 0..text.len(), &edits);
        Self { misreading, edits, result, gain, is_nonsense: false, next: None }
    }

    pub fn best_next(&self) -> Option<&Self> {
        self.next.as_ref()?.first().filter(|next| next.total() > 0.0)
    }

    pub fn total(&self) -> f32 {
        self.gain + self.best_next().map_or(0.0, Self::total)
    }

    pub fn outcome(&self) -> &str {
        self.best_next().map_or(&self.result, Self::outcome)
    }
}

/// The steps from `text`, best first. `undone` are the layers that have come off it.
pub(super) fn steps(text: &str, undone: &[Misreading], options: Options) -> Vec<Step> {
    let has_rhythm = legacy::has_wide_rhythm(text);
    if text.is_ascii() && !has_rhythm || undone.len() == MOST_LAYERS {
        return Vec::new();
    }
    if options.effort == Effort::Bulk
        && let Some(step) = classic_step(text)
    {
        return vec![step];
    }
    let is_swap = |misreading: &Misreading| misreading.family().written_as != Charset::UTF_8;
    let usual_swap = options
        .precedents
        .established()
        .map(|(misreading, _)| misreading)
        .find(is_swap)
        .filter(|_| !undone.iter().any(is_swap));
    let has_swaps = usual_swap.is_some();
    let is_familiar = !has_swaps
        && !has_rhythm
        && (options.effort == Effort::Bulk
            || !undone.is_empty()
            || !text.contains(is_easily_swapped))
        && language::is_familiar(text);
    let mut search =
        Search { text, undone, options, assessor: Assessor::new(text), known: Vec::new() };
    let mut attempts = sequences::attempts(text);
    if attempts.iter().any(|attempt| attempt.strays == 0 && attempt.bytes() > 0) {
        attempts.retain(|attempt| attempt.strays == 0);
    }
    attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.bytes()));
    let is_unrivalled = attempts.len() == 1;
    let mut steps: Vec<_> = attempts
        .into_iter()
        .take(4)
        .filter_map(|attempt| search.step(attempt, is_unrivalled))
        .collect();
    if !is_familiar && !steps.iter().any(|step| step.total() > SETTLED && step.next.is_some()) {
        let words = legacy::telling_words(text);
        if has_rhythm || text.contains('\0') {
            steps.extend(
                legacy::wide_attempts(text)
                    .into_iter()
                    .filter_map(|attempt| search.step(attempt, false)),
            );
        } else if let Some(step) = usual_swap.and_then(|usual| search.settled_by(usual, &words)) {
            steps.push(step);
        } else if let Some(slack) = search.slack(&words).or(has_swaps.then_some(8.0)) {
            let attempts = legacy::attempts(text, &words, slack, options.precedents)
                .into_iter()
                .chain(legacy::wide_attempts(text));
            steps.extend(attempts.filter_map(|attempt| search.step(attempt, false)));
        }
    }
    steps.sort_by(|one, other| other.total().total_cmp(&one.total()));
    steps
}

/// Most mojibake in a large file is the classic, and needs no model once it reads as writing.
fn classic_step(text: &str) -> Option<Step> {
    let attempt = sequences::attempt(text, Charset::WINDOWS_1252, 0.0)
        .filter(|attempt| attempt.strays == 0 && attempt.is_beyond_chance(text))?;
    let step = Step { next: Some(Vec::new()), ..Step::new(text, attempt, OBVIOUS) };
    cleared::needs_no_search(&step.result).then_some(step)
}

/// A wrong Latin accent, Cyrillic capital or ideograph often makes a word that could be real.
fn is_easily_swapped(c: char) -> bool {
    matches!(c, 'a'..='z' | '\u{80}'..'\u{250}' | 'Ѐ'..='Я' | '\u{2000}'..'\u{3000}' | '\u{4E00}'..)
}

struct Search<'a> {
    text: &'a str,
    undone: &'a [Misreading],
    options: Options<'a>,
    assessor: Assessor<'a>,
    /// Most attempts change the same words.
    known: Vec<(String, (f32, Language))>,
}

struct Gain {
    bits: f32,
    /// That of the result.
    language: Language,
    is_nonsense: bool,
}

/// A word, and which of an attempt's edits lie in it.
struct Changed {
    word: Range<usize>,
    edits: Range<usize>,
}

impl Search<'_> {
    fn cost(&mut self, words: &str) -> (f32, Language) {
        if let Some((_, cost)) = self.known.iter().find(|known| known.0 == words) {
            return *cost;
        }
        let cost = self.assessor.cost(words);
        self.known.push((words.into(), cost));
        cost
    }

    /// How much worse a swap may look at first sight. Words that cost no more than writing
    /// usually does cannot gain much, so for those none is tried.
    fn slack(&mut self, words: &[Range<usize>]) -> Option<f32> {
        let mut joined = String::new();
        for word in words.iter().map(|range| &self.text[range.clone()]) {
            if joined.len() < SCORED_BYTES {
                joined.extend([&word[..word.floor_char_boundary(SCORED_BYTES)], " "]);
            }
        }
        let usual = usual_cost(&joined);
        let is_typeset = words.iter().all(|word| is_just_typeset(&self.text[word.clone()]));
        let effort = self.options.effort;
        let mut excess = || self.cost(&joined).0 - usual;
        match effort {
            _ if words.is_empty() => None,
            Effort::Thorough if is_typeset => Some(20.0),
            Effort::Thorough => Some(excess())
                .filter(|&excess| excess > -12.0)
                .map(|excess| (12.0 + excess).clamp(11.0, 20.0)),
            Effort::Bulk => (!is_typeset && excess() > 12.0).then_some(4.0),
        }
    }

    /// In a file full of one swap, most lines need no other tried.
    fn settled_by(&mut self, usual: Misreading, words: &[Range<usize>]) -> Option<Step> {
        let attempt = legacy::attempt(self.text, words, usual, 0.0);
        let is_whole = attempt.strays == 0 && !attempt.edits.is_empty() && !attempt.is_wide();
        is_whole
            .then(|| self.step(attempt, false))?
            .filter(|step| step.gain > SETTLED && !step.is_nonsense)
    }

    fn step(&mut self, mut attempt: Attempt, is_unrivalled: bool) -> Option<Step> {
        let is_whole = attempt.strays == 0 && attempt.has_structure();
        if attempt.has_structure() {
            self.part_words(&mut attempt);
        }
        let is_obvious = is_unrivalled && is_whole && attempt.is_beyond_chance(self.text);
        let Gain { bits: mut gain, language, mut is_nonsense } = if is_obvious {
            Gain { bits: OBVIOUS, language: Language::ENGLISH, is_nonsense: false }
        } else {
            self.gain(&attempt)
        };
        let mut next = None;
        if is_whole && (attempt.bytes() > 0 || gain > 0.0) {
            let result = edit::apply(self.text, 0..self.text.len(), &attempt.edits);
            next =
                Some(steps(&result, &[self.undone, &[attempt.misreading]].concat(), self.options));
        }
        let goes_on =
            next.as_ref().and_then(|next| next.first()).is_some_and(|step| step.total() > 0.0);
        if !goes_on
            && !is_obvious
            && !attempt.is_wide()
            && let Some(fewer) = self.without_clean_words(&attempt, language, gain)
        {
            let better = self.gain(&fewer);
            if better.bits > gain || attempt.strays > 0 {
                (attempt, gain, is_nonsense, next) = (fewer, better.bits, better.is_nonsense, None);
            }
        }
        if attempt.edits.is_empty() {
            return None;
        }
        Some(Step { is_nonsense, next, ..Step::new(self.text, attempt, gain) })
    }

    fn changed_words(&self, edits: &[Edit]) -> Vec<Changed> {
        const REACH: usize = 40;
        let mut words: Vec<Changed> = Vec::new();
        for (index, Edit { range, .. }) in edits.iter().enumerate() {
            let (from, to) = (
                self.text.ceil_char_boundary(range.start.saturating_sub(REACH)),
                self.text.floor_char_boundary(range.end + REACH),
            );
            let start = self.text[from..range.start]
                .rfind(ends_word)
                .map_or(from, |index| from + index + 1);
            let end =
                self.text[range.end..to].find(ends_word).map_or(to, |index| range.end + index);
            match words.last_mut() {
                Some(last) if start < last.word.end => {
                    (last.word.end, last.edits.end) = (end, index + 1)
                }
                _ => words.push(Changed { word: start..end, edits: index..index + 1 }),
            }
        }
        words
    }

    /// How much better the changed words read, less how unlikely the misreading is.
    fn gain(&mut self, attempt: &Attempt) -> Gain {
        let (mut before, mut after, mut scored_edits) = (String::new(), String::new(), Vec::new());
        for Changed { word, edits } in self.changed_words(&attempt.edits) {
            if before.len() >= SCORED_BYTES {
                break;
            }
            // A word says no more for being said again.
            if before.split(' ').any(|earlier| earlier == &self.text[word.clone()]) {
                continue;
            }
            scored_edits.extend_from_slice(&attempt.edits[edits.clone()]);
            before.extend([&self.text[word.clone()], " "]);
            after.extend([&edit::apply(self.text, word, &attempt.edits[edits]), " "]);
        }
        let scored =
            Scored { text: self.text, before: &before, after: &after, edits: &scored_edits };
        let (cost, language) =
            if attempt.is_wide() { Assessor::new("").cost(&after) } else { self.cost(&after) };
        let rarity = match self.undone.last() {
            Some(last) if last.family() == attempt.misreading.family() => REPEATED,
            Some(_) if scored.is_dense() => attempt.prior + UNDER_ANOTHER,
            _ => attempt.prior,
        };
        let gain = scored.weigh(attempt, self.cost(&before).0 - cost);
        let is_nonsense = !attempt.has_structure() && cost > 1.7 * usual_cost(&after) + 20.0;
        Gain {
            bits: gain - self.options.precedents.prior(attempt.misreading, rarity),
            language,
            is_nonsense,
        }
    }

    /// The attempt without the words that read better as they are, if there are any.
    fn without_clean_words(
        &mut self,
        attempt: &Attempt,
        language: Language,
        gain: f32,
    ) -> Option<Attempt> {
        let words = self.changed_words(&attempt.edits);
        let is_dense = |changed: &Changed| {
            self.text[changed.word.clone()].chars().filter(|c| ('À'..='ÿ').contains(c)).count() > 3
        };
        if words.len() < 2
            || gain < -30.0
            || gain < -8.0 && !attempt.has_structure() && !words.iter().any(is_dense)
        {
            return None;
        }
        let mut is_garbled = Vec::with_capacity(words.len());
        for Changed { word, edits } in &words {
            let (before, edits) = (&self.text[word.clone()], &attempt.edits[edits.clone()]);
            let after = edit::apply(self.text, word.clone(), edits);
            let is_long = match attempt.has_structure() {
                true => edits
                    .iter()
                    .any(|edit| edit.fidelity == Fidelity::Exact && edit.recovered() > 2),
                false => {
                    gain > SETTLED
                        && before.len() > 7
                        && before.chars().all(|c| ('\u{A1}'..='ÿ').contains(&c))
                }
            };
            // How much worse a word may read and still go with the rest.
            let tolerated = match (attempt.has_structure(), attempt.strays) {
                (true, 0) => 16.0,
                (true, _) if before.starts_with('Ã') && !before.contains('’') => 12.0,
                (true, _)
                    if edits.iter().all(|edit| {
                        edit.fidelity != Fidelity::Exact && !edit.text.starts_with('à')
                    }) =>
                {
                    -6.0
                }
                (true, _) => 0.0,
                (false, 0) => 8.0,
                (false, _) => 6.0,
            };
            let is_spared = attempt.strays > 0
                && !attempt.has_structure()
                && is_notation(before)
                && !is_formula(before);
            is_garbled.push(
                is_long
                    || !is_spared && {
                        let (own, cost) = (self.assessor.cost(before).0, cost_in(language, &after));
                        own + tolerated > cost
                            || attempt.has_structure()
                                && own + tolerated > self.assessor.cost(&after).0 + 4.0
                    },
            );
        }
        // A clean word seldom stands alone between garbled ones with nothing but spaces around it.
        for index in 1..words.len() - 1 {
            let is_spaced = |left: &Changed, right: &Changed| {
                &self.text[left.word.end..right.word.start] == " "
            };
            is_garbled[index] |= !attempt.has_structure()
                && is_garbled[index - 1]
                && is_garbled[index + 1]
                && is_spaced(&words[index - 1], &words[index])
                && is_spaced(&words[index], &words[index + 1]);
        }
        let kept = words.iter().zip(&is_garbled).filter(|(_, is_garbled)| **is_garbled);
        let edits: Vec<_> =
            kept.flat_map(|(word, _)| &attempt.edits[word.edits.clone()]).cloned().collect();
        (edits.len() < attempt.edits.len()).then(|| Attempt {
            edits,
            strays: attempt.strays + 1,
            ..*attempt
        })
    }

    /// The space that was the end of `à` may have merged with the one after it: `voilÃ le`.
    fn part_words(&mut self, attempt: &mut Attempt) {
        let text = self.text;
        let is_flat = |edit: &Edit| edit.fidelity == Fidelity::Restored && edit.text == "à";
        if attempt.edits.iter().any(|edit| is_flat(edit) && text[edit.range.end..].starts_with(' '))
        {
            return;
        }
        for index in 0..attempt.edits.len() {
            if !is_flat(&attempt.edits[index])
                || !text[attempt.edits[index].range.end..].starts_with(char::is_alphanumeric)
            {
                continue;
            }
            let near = index.saturating_sub(3)..attempt.edits.len().min(index + 4);
            let words = self.changed_words(&attempt.edits[near.clone()]);
            let (start, end) = (words[0].word.start, words[words.len() - 1].word.end);
            let mut cost = |edits: &[Edit]| {
                self.assessor
                    .cost(
                        &edit::apply(text, start..end, &edits[near.clone()])
                            .replace(ends_word, " "),
                    )
                    .0
            };
            let joined = cost(&attempt.edits);
            attempt.edits[index].text.push(' ');
            let doubt =
                if text[..attempt.edits[index].range.start].ends_with(' ') { -1.0 } else { 2.0 };
            let is_elided = text[attempt.edits[index].range.end..]
                .chars()
                .nth(1)
                .is_some_and(|c| c == '\'' || c == '’');
            if !is_elided && cost(&attempt.edits) + doubt > joined {
                attempt.edits[index].text.pop();
            }
        }
    }
}

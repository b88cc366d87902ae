//! Measuring an attempt, by three of the four questions in `docs/repair.md`.

use unicode_normalization::UnicodeNormalization;

use crate::read::charset::Charset;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::sequences;
use crate::repair::propose::words::{
    ChangedWord, changed_words, ends_in_signs, is_far_from_latin, is_in_writing,
    rests_on_one_ending, usual_cost,
};
use crate::repair::score::weights::{Kind, Measures};
use crate::repair::{Attempt, Layer, Mangling, Misreading};
use crate::text::language::{Language, WordFit, WordJudge, character_cost, fold, is_letter};
use crate::text::odds::{count, damped};
use crate::text::unicode;

/// How much of the changed words is judged as words.
const JUDGED_BYTES: usize = 120;
/// The gain of a text that says those words again and again counts for no more than this many times.
const MOST_REPEATS: f32 = 8.0;
/// In bits: what a character that is lost would have cost. Else a loss would read better than any text.
const FOR_A_GAP: f32 = 6.0;
const IN_ORDER_BY_CHANCE: usize = 5;
/// In bits a character: the range in which an excess tells anything.
const LEAST_EXCESS: f32 = -1.5;
const MOST_EXCESS: f32 = 12.0;

/// An attempt with its result and its odds.
#[derive(Clone)]
pub(in crate::repair) struct Candidate {
    pub attempt: Attempt,
    pub result: String,
    pub kind: Kind,
    pub measures: Measures,
    /// In bits: how much likelier it is right than the text is as it was written.
    pub odds: f32,
    /// That of the result.
    pub language: Language,
    /// The first of the changed words, as the text has them and as the result has.
    pub words: String,
    pub new_words: String,
    /// The distinct characters beyond ASCII that go from those words, and that come into them.
    pub removed: Vec<char>,
    pub added: Vec<char>,
    pub rests_on_one_ending: bool,
}

impl Candidate {
    /// For misread UTF-8 that is sure by its structure, and so is not measured.
    pub fn beyond_doubt(text: &str, attempt: Attempt) -> Self {
        const ODDS: f32 = 24.0;
        let ChangedWords { before, after, .. } = ChangedWords::of(text, &attempt);
        Self {
            result: attempt.result(text),
            attempt,
            kind: Kind::Utf8AsWestern,
            measures: Measures::default(),
            odds: ODDS,
            language: Language::ENGLISH,
            removed: only_in(&before, &after),
            added: only_in(&after, &before),
            words: before,
            new_words: after,
            rests_on_one_ending: false,
        }
    }

    /// `None` unless it is a misreading and no more.
    pub fn family(&self) -> Option<Misreading> {
        self.attempt
            .misreading()
            .filter(|_| self.attempt.altered_by.is_none())
            .map(Misreading::family)
    }

    /// Whether it changes more than characters that stand alone, and gives more than one such character.
    pub fn is_in_writing(&self) -> bool {
        let is_spelled = self.attempt.has_structure() && self.attempt.was_read_bytewise();
        let gives_a_stray_ideograph = matches!(self.added[..], [only] if is_far_from_latin(only))
            && self.new_words.contains(|c: char| c.is_ascii_alphabetic())
            && self.family() != Some(Misreading::CLASSIC);
        (self.measures.input_stands_alone == 0.0 || is_spelled) && !gives_a_stray_ideograph
    }

    /// Whether clean text could hardly have its bytes. No text has the controls of Latin-1.
    pub fn has_structure(&self) -> bool {
        self.attempt.has_structure() || self.kind == Kind::Controls
    }

    /// From the odds of a text's candidates, the chance that each is right.
    pub fn chances(odds: impl Iterator<Item = f32>) -> Vec<f32> {
        let odds: Vec<f32> = odds.collect();
        let most = odds.iter().copied().fold(0.0, f32::max);
        let total = odds.iter().chain(&[0.0]).map(|odds| (odds - most).exp2()).sum::<f32>();
        odds.iter().map(|odds| (odds - most).exp2() / total).collect()
    }
}

/// Measures the attempts on one text.
pub(in crate::repair) struct Gauge<'a> {
    text: &'a str,
    /// The layer that has just come off the text.
    last: Option<Misreading>,
    /// How many characters the text spells as misread UTF-8, if all of it does.
    spelled: usize,
    cost: Option<f32>,
    /// That of the cheapest result that all of the text gives as misread UTF-8.
    lowest_cost: Option<f32>,
    judge: WordJudge<'a>,
    /// Most attempts change the same words.
    known: Vec<(String, JudgedWord)>,
}

#[derive(Clone, Copy)]
struct JudgedWord {
    fit: WordFit,
    /// In bits: beyond what writing usually costs.
    excess: f32,
    characters: f32,
}

impl JudgedWord {
    fn of(words: &str, judge: &mut WordJudge) -> Self {
        let (fit, words) = (judge.fit(words), words.replace('\u{FFFD}', ""));
        let excess = character_cost(&words) - fit.saving.max(0.0) - usual_cost(&words);
        Self { fit, excess, characters: words.chars().count() as f32 + 1.0 }
    }

    /// Past these bounds a character is no odder for costing more, and no better for costing less.
    fn excess_each(&self) -> f32 {
        (self.excess / self.characters).clamp(LEAST_EXCESS, MOST_EXCESS)
    }
}

impl<'a> Gauge<'a> {
    pub fn new(text: &'a str, last: Option<Misreading>) -> Self {
        Self {
            text,
            last,
            spelled: 0,
            cost: None,
            lowest_cost: None,
            judge: WordJudge::new(text),
            known: Vec::new(),
        }
    }

    /// Takes note of the ways in which the text is misread UTF-8, to measure all attempts against.
    pub fn compare_with(&mut self, spellings: &[Attempt]) {
        let whole: Vec<_> =
            spellings.iter().filter(|each| each.strays == 0 && !each.has_drops).collect();
        let edits = whole.first().into_iter().flat_map(|first| &first.edits);
        self.spelled = edits.map(|edit| edit.recovered() as usize).sum();
        let costs = whole
            .iter()
            .filter(|_| whole.len() > 1)
            .map(|each| character_cost(&each.result(self.text)));
        self.lowest_cost = costs.reduce(f32::min);
    }

    /// In bits: how much more some words of the text cost than writing usually does.
    pub fn excess(&mut self, words: &str) -> f32 {
        self.judged(words).excess
    }

    fn judged(&mut self, words: &str) -> JudgedWord {
        if let Some((_, judged)) = self.known.iter().find(|known| known.0 == words) {
            return *judged;
        }
        let judged = JudgedWord::of(words, &mut self.judge);
        self.known.push((words.into(), judged));
        judged
    }

    pub fn measure(&mut self, attempt: Attempt) -> Candidate {
        let text = self.text;
        let result = attempt.result(text);
        let ChangedWords { before, after, words, garbled, recovered } =
            ChangedWords::of(text, &attempt);
        let input = self.judged(&before);
        let output = match attempt.is_wide() {
            true => JudgedWord::of(&after, &mut WordJudge::new("")),
            false => self.judged(&after),
        };
        let (removed, added) = (only_in(&before, &after), only_in(&after, &before));
        let cost =
            character_cost(&result) + FOR_A_GAP * attempt.having(Fidelity::Lost).count() as f32;
        let changed: usize = attempt.edits.iter().map(|edit| edit.range.len()).sum();
        let counted = (MOST_REPEATS * before.len() as f32 / changed as f32).min(1.0);
        let character_gain =
            (*self.cost.get_or_insert_with(|| character_cost(text)) - cost) * counted;
        let left = |of_letters: bool| {
            let among =
                |text: &str| beyond_ascii(text).filter(|&c| is_letter(c) == of_letters).count();
            count(among(&after).saturating_sub(among(&recovered)))
        };
        let is_spelled =
            attempt.has_structure() && !attempt.has_drops && attempt.altered_by.is_none();
        let is_kept = |edit: &&Edit| matches!(edit.fidelity, Fidelity::Exact | Fidelity::Guessed);
        let spelling = attempt.edits.iter().filter(is_kept).filter(|_| attempt.has_structure());
        let longest_run = spelling.map(|edit| trail_bytes(&edit.text)).max().unwrap_or(0);
        let lost = |is_bare: bool| {
            let remains = attempt.having(Fidelity::Lost).map(|edit| &text[edit.range.clone()]);
            count(remains.filter(|remains| (beyond_ascii(remains).count() < 2) == is_bare).count())
        };
        let is_junk = |c: &&char| c.is_control() || !unicode::is_assigned(**c);
        let misreading = attempt.misreading();
        let legacy = misreading.map(|both| both.written_as).filter(|own| own.rarity().is_some());
        let is_inside = |edit: &Edit| is_in_brackets(text, edit);
        let measures = Measures {
            base: 1.0,
            rarity: attempt.rarity,
            own_evidence: damped(attempt.evidence),
            under_a_layer: self.last.is_some().into(),
            under_the_same: (self.last.is_some()
                && self.last == misreading.map(Misreading::family))
            .into(),
            input_excess_each: input.excess_each(),
            input_excess: damped(input.excess),
            input_words: damped(input.fit.saving.max(0.0)),
            input_non_words: damped(-input.fit.saving.min(0.0)),
            input_only_signs: (!removed.iter().copied().any(is_letter)).into(),
            input_ends_in_signs: attempt.edits.iter().all(|edit| ends_in_signs(text, edit)).into(),
            input_stands_alone: (!text.is_ascii()
                && !attempt.is_wide()
                && !attempt.edits.iter().any(|edit| is_in_writing(text, edit)))
            .into(),
            input_in_brackets: attempt.edits.iter().take(4).all(is_inside).into(),
            input_in_capitals: (!text.contains(|c: char| c.is_ascii_lowercase())
                && text.contains(|c: char| c.is_ascii_uppercase()))
            .into(),
            input_in_order: count(longest_in_order(&before).saturating_sub(IN_ORDER_BY_CHANCE)),
            input_spells_utf8: if is_spelled { 0.0 } else { count(self.spelled) },
            result_excess_each: output.excess_each(),
            result_excess: damped(output.excess),
            result_words: damped(output.fit.saving.max(0.0)),
            result_non_words: damped(-output.fit.saving.min(0.0)),
            result_unsuited: legacy
                .is_some_and(|own| !output.fit.language.is_written_in(own))
                .into(),
            result_signs: count(added.iter().filter(|&&c| !is_letter(c)).count()),
            result_junk: count(added.iter().filter(is_junk).count()),
            result_is_western: (!recovered.is_ascii()
                && Charset::WINDOWS_1252.encode(&recovered).is_some())
            .into(),
            result_mixes_scripts: mixes_scripts(&after).into(),
            result_is_narrow_kana: recovered.contains(|c| ('ｦ'..='ﾟ').contains(&c)).into(),
            result_goes_on: count(further_sequences(&attempt, &result)),
            character_gain: damped(character_gain),
            total_gain: damped(
                character_gain + output.fit.saving.max(0.0) - input.fit.saving.max(0.0),
            ),
            behind_the_best: damped(self.lowest_cost.map_or(0.0, |lowest| cost - lowest).max(0.0)),
            distinct_characters: count(only_in(&recovered, &garbled).len()),
            distinct_words: count(words),
            trail_bytes: if longest_run > 0 { count(trail_bytes(&recovered)) } else { 0.0 },
            trail_bytes_in_a_run: count(longest_run),
            has_strays: (attempt.strays > 0).into(),
            stray_share: attempt.strays as f32 / (attempt.strays + attempt.edits.len()) as f32,
            letters_left: left(true),
            signs_left: left(false),
            spares_words: (attempt.spared > 0).into(),
            restored: count(attempt.having(Fidelity::Restored).count()),
            gaps: lost(false),
            bare_gaps: lost(true),
            gaps_before_spaces: (attempt.has_drops
                && attempt
                    .having(Fidelity::Lost)
                    .all(|edit| text[edit.range.end..].starts_with(' ')))
            .into(),
            keeps_controls: (attempt.has_drops
                && garbled.contains(|c: char| c > 'ÿ' || c.is_control()))
            .into(),
            nothing_exact: (attempt.bytes() == 0).into(),
        };
        let kind = kind(&attempt, &added, trail_bytes(&recovered));
        Candidate {
            odds: measures.odds(kind as usize),
            language: output.fit.language,
            rests_on_one_ending: self.last.is_none() && rests_on_one_ending(text, &attempt),
            words: before,
            new_words: after,
            attempt,
            result,
            kind,
            measures,
            removed,
            added,
        }
    }
}

/// Those of each distinct character. One said again is no more evidence.
fn trail_bytes(text: &str) -> usize {
    only_in(&text[..text.floor_char_boundary(JUDGED_BYTES)], "")
        .iter()
        .map(|c| c.len_utf8() - 1)
        .sum()
}

fn beyond_ascii(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !c.is_ascii() && c != '\u{FFFD}')
}

/// The distinct characters beyond ASCII that `one` has and `other` lacks.
fn only_in(one: &str, other: &str) -> Vec<char> {
    let mut chars: Vec<char> = beyond_ascii(one).collect();
    chars.sort_unstable();
    chars.dedup();
    chars.retain(|&c| !other.contains(c));
    chars
}

/// Lists of letters go by their codes, or by the plain letters under their accents.
fn longest_in_order(text: &str) -> usize {
    let letters: Vec<char> = text.chars().map(fold).collect();
    let plain = |c: char| c.nfd().next().unwrap_or(c);
    let goes_on = |&one: &char, &next: &char| {
        !one.is_ascii()
            && !next.is_ascii()
            && one != next
            && (one < next || plain(one) == plain(next))
    };
    letters.chunk_by(goes_on).map(<[char]>::len).max().unwrap_or(0)
}

/// Whether `edit` lies in a short stretch between brackets that has no word, as a face is.
fn is_in_brackets(text: &str, edit: &Edit) -> bool {
    const LONGEST_FACE: usize = 32;
    let from = text.floor_char_boundary(edit.range.start.saturating_sub(LONGEST_FACE));
    let to = text.ceil_char_boundary(edit.range.end + LONGEST_FACE);
    let ends = text[from..edit.range.start]
        .rfind(['(', '（'])
        .zip(text[edit.range.end..to].find([')', '）']));
    ends.is_some_and(|(open, close)| {
        let inside = &text.as_bytes()[from + open..edit.range.end + close];
        !inside.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
    })
}

/// Whether a plain letter touches one of another alphabet.
fn mixes_scripts(text: &str) -> bool {
    let is_other = |c: char| ('\u{370}'..'\u{1E00}').contains(&c) && is_letter(c);
    let mut pairs = text.chars().zip(text.chars().skip(1));
    pairs.any(|(one, other)| {
        one.is_ascii_alphabetic() && is_other(other) || is_other(one) && other.is_ascii_alphabetic()
    })
}

fn further_sequences(attempt: &Attempt, result: &str) -> usize {
    if !attempt.has_structure() || attempt.has_drops {
        return 0;
    }
    let whole = sequences::attempts(result).into_iter().find(Attempt::is_whole);
    whole.iter().flat_map(|next| &next.edits).map(|edit| edit.recovered() as usize).sum()
}

fn kind(attempt: &Attempt, added: &[char], trail_bytes: usize) -> Kind {
    const BEYOND_CHANCE: usize = 3;
    let Misreading { written_as, read_as } = match attempt.layer {
        Layer::Misread(misreading) => misreading,
        Layer::Mangled { mangled_by: Mangling::NoEscapeBytes } => return Kind::NoEscapeBytes,
        Layer::Mangled { mangled_by: Mangling::VisualOrder } => return Kind::VisualOrder,
        Layer::Mangled { mangled_by: Mangling::SpacingAccents } => return Kind::SpacingAccents,
        Layer::Mangled { .. } => return Kind::Renumbered,
        _ => return Kind::Font,
    };
    match attempt.has_structure() {
        _ if let Some(alteration) = attempt.altered_by => match alteration.can_be_sure() {
            true => Kind::Recased,
            false => Kind::Flattened,
        },
        true if attempt.has_drops => Kind::Utf8WithDrops,
        true if read_as.is_single_byte() && trail_bytes >= BEYOND_CHANCE && attempt.is_whole() => {
            Kind::Utf8BeyondChance
        }
        true if read_as == Charset::WINDOWS_1252 => Kind::Utf8AsWestern,
        true if read_as.is_single_byte() => Kind::Utf8AsSingleByte,
        true => Kind::Utf8AsDoubleByte,
        false if attempt.is_wide() => Kind::Utf16,
        false if read_as == Charset::LATIN_1 => Kind::Controls,
        false if !written_as.is_single_byte() => Kind::SwapToDoubleByte,
        false if added.iter().any(|c| ('\u{370}'..'\u{1E00}').contains(c)) => Kind::SwapToAlphabet,
        false => Kind::SwapToLatin,
    }
}

/// The first distinct words that an attempt changes.
#[derive(Default)]
struct ChangedWords {
    before: String,
    after: String,
    words: usize,
    /// What the edits in them take out and put in.
    garbled: String,
    recovered: String,
}

impl ChangedWords {
    fn of(text: &str, attempt: &Attempt) -> Self {
        let mut excerpt = Self::default();
        for ChangedWord { range, edits } in changed_words(text, &attempt.edits) {
            if excerpt.before.len() >= JUDGED_BYTES {
                break;
            }
            // A word says no more for being said again.
            if excerpt.before.split(' ').any(|earlier| earlier == &text[range.clone()]) {
                continue;
            }
            let edits = &attempt.edits[edits];
            excerpt.before.extend([&text[range.clone()], " "]);
            excerpt.after.extend([&edit::apply(text, range, edits), " "]);
            excerpt.garbled.extend(edits.iter().map(|edit| &text[edit.range.clone()]));
            excerpt.recovered.extend(edits.iter().map(|edit| edit.text.as_str()));
            excerpt.words += 1;
        }
        excerpt
    }
}

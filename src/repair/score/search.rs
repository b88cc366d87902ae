//! The ways in which one layer could come off a text, with their odds, and whether the best is sure.

use crate::read::charset::Charset;
use crate::repair::edit::{Edit, Fidelity, apply};
use crate::repair::propose::fonts::{self, FontEvidence};
use crate::repair::propose::words::{self, telling_words};
use crate::repair::propose::{altered, dropped, legacy, mangled, sequences};
use crate::repair::score::measures::{Candidate, Gauge};
use crate::repair::triage;
use crate::repair::{Attempt, Misreading, mixups};
use crate::text::language;

/// In bits: the odds at which a repair is applied. A swap needs more, since on text unlike any in the
/// fitting it has only the model to go by, where misread UTF-8 has its structure too.
pub(in crate::repair) const SURE_WITH_STRUCTURE: f32 = 4.0;
const SURE: f32 = 5.0;
/// And by how much it has to beat every other result.
const LEAD_WITH_STRUCTURE: f32 = 0.25;
const LEAD: f32 = 2.0;
const MOST_READERS: usize = 4;
/// In bits: with these odds for misread UTF-8 throughout a text, no swap is tried.
const SETTLED: f32 = 16.0;
/// How many of the best attempts are tried again without their clean words.
const MOST_SPARING: usize = 2;
/// How much of the words beyond ASCII decides whether swaps are worth trying.
const GLANCED_BYTES: usize = 120;
/// In bits: how far beyond usual writing words have to cost for swaps to be tried in bulk.
const LEAST_EXCESS_IN_BULK: f32 = 10.0;
/// In bits: how much worse than the text a swap may look by its single characters.
const SLACK_IN_BULK: f32 = 4.0;
const SLACK_ALONE: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a text that someone asks about: offer whatever is believable.
    Thorough,
    /// For every line of a file, most of which are clean: offer only what is nearly sure.
    Bulk,
}

impl Effort {
    /// A short file or column gets the attention of a text that is asked about alone.
    pub fn for_bytes(bytes: u64) -> Self {
        if bytes <= 1 << 10 { Self::Thorough } else { Self::Bulk }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::repair) struct Query<'a> {
    pub effort: Effort,
    /// The layer that has just come off.
    pub last: Option<Misreading>,
    /// Tried however the text reads, because its kin have them.
    pub swaps: &'a [Misreading],
}

impl Query<'_> {
    /// What is asked of most values that fail the cheap test.
    pub const USUAL: Self = Self { effort: Effort::Bulk, last: None, swaps: &[] };
}

/// Best first, each judged without the text's kin.
pub(in crate::repair) fn candidates(text: &str, query: Query) -> Vec<Candidate> {
    let has_rhythm = legacy::has_wide_rhythm(text);
    if text.is_ascii() && !has_rhythm {
        return Vec::new();
    }
    let mut gauge = Gauge::new(text, query.last);
    let spellings = misread_utf8(text);
    gauge.compare_with(&spellings);
    let mut found: Vec<_> = spellings.into_iter().map(|attempt| gauge.measure(attempt)).collect();
    let settles = |found: &Candidate| {
        found.attempt.is_whole() && !found.attempt.has_drops && found.odds > SETTLED
    };
    if !found.iter().any(settles) {
        let others = match has_rhythm || text.contains('\0') {
            true => legacy::wide_attempts(text),
            false => swaps(text, query, &mut gauge),
        };
        found.extend(others.into_iter().map(|attempt| gauge.measure(attempt)));
    }
    found.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    for place in (0..found.len().min(MOST_SPARING)).rev() {
        let Candidate { attempt, language, .. } = &found[place];
        let Some(sparing) = words::sparing_clean_words(text, attempt, *language) else { continue };
        let mut spared = attempt.edits.iter().filter(|edit| !sparing.edits.contains(edit));
        // A word's ending spells UTF-8 by chance, and gains nothing from the words that do so surely.
        if attempt.has_structure() && spared.all(|edit| words::is_word_ending(text, edit)) {
            found.remove(place);
        }
        found.push(gauge.measure(sparing));
    }
    for Candidate { attempt, result, .. } in &mut found {
        // Such a result can be a stage on the way, if a further layer surely takes the intruders away.
        let goes_on = || {
            let last =
                attempt.misreading().map(Misreading::family).filter(|_| query.last.is_none());
            let further =
                last.map(|_| candidates(result, Query { last, ..query })).unwrap_or_default();
            is_sure(&further) && !further[0].result.contains(words::is_far_from_latin)
        };
        // A small accented letter before a question mark is how many a question ends.
        let is_a_question = |edit: &Edit| {
            let mut remains = text[edit.range.clone()].chars();
            edit.fidelity == Fidelity::Lost
                && remains.next().is_some_and(char::is_lowercase)
                && remains.as_str().is_ascii()
        };
        attempt.is_a_guess |= attempt.edits.iter().all(is_a_question)
            || rests_on_intruders(text, attempt) && !goes_on();
    }
    // An unlikely explanation that gives no text back is not worth an offer.
    found.retain(|own| own.odds > 0.0 || own.result.contains(|c| c != '\u{FFFD}'));
    found.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    found
}

/// The explanations other than a misreading that are worth their time.
#[derive(Clone, Copy)]
pub(in crate::repair) struct FurtherKinds {
    pub altered: bool,
    pub mangled: bool,
    pub font: FontEvidence,
}

/// Puts those among the `candidates` for `text`, unless a misreading has settled it.
pub(in crate::repair) fn add_further(
    text: &str,
    kinds: FurtherKinds,
    candidates: &mut Vec<Candidate>,
) {
    let is_settled = is_sure(candidates)
        && candidates[0].attempt.edits.iter().all(|edit| edit.fidelity == Fidelity::Exact)
        && triage::reads_as_writing(&candidates[0].result);
    if is_settled {
        return;
    }
    let mut attempts = if kinds.altered { altered::attempts(text) } else { Vec::new() };
    attempts.extend(kinds.mangled.then(|| mangled::attempts(text)).into_iter().flatten());
    attempts.extend(fonts::attempt(text, kinds.font));
    attempts.retain(|new| candidates.iter().all(|known| known.result != new.result(text)));
    if !attempts.is_empty() {
        let mut gauge = Gauge::new(text, None);
        gauge.compare_with(&sequences::attempts(text));
        candidates.extend(attempts.into_iter().map(|attempt| gauge.measure(attempt)));
        candidates.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    }
}

/// Most mojibake is the classic, and needs no model once its result reads as writing.
pub(in crate::repair) fn obvious_classic(text: &str) -> Option<Attempt> {
    classic_by_structure(text).filter(|attempt| triage::reads_as_writing(&attempt.result(text)))
}

/// The classic, if it explains all of `text` and clean text could not look so.
pub(in crate::repair) fn classic_by_structure(text: &str) -> Option<Attempt> {
    whole_classic(text).filter(|attempt| is_beyond_chance(text, attempt))
}

/// The classic, if it explains all of `text` exactly.
pub(in crate::repair) fn whole_classic(text: &str) -> Option<Attempt> {
    let is_exact = |edit: &Edit| edit.fidelity == Fidelity::Exact;
    sequences::attempt(text, Charset::WINDOWS_1252, 0.0)
        .filter(|attempt| attempt.strays == 0 && attempt.edits.iter().all(is_exact))
}

/// Western text has no sequence but a letter before closing signs, and never several in a row.
pub(in crate::repair) fn is_beyond_chance(text: &str, classic: &Attempt) -> bool {
    let is_telling = |edit: &Edit| {
        let after_small = text[..edit.range.start].ends_with(|c: char| c.is_ascii_lowercase());
        edit.recovered() > 2 || after_small && text[edit.range.start..].starts_with('Ã')
    };
    classic.edits.iter().all(Edit::is_usual) && classic.edits.iter().any(is_telling)
}

fn misread_utf8(text: &str) -> Vec<Attempt> {
    let mut attempts = sequences::attempts(text);
    if attempts.iter().any(Attempt::is_whole) {
        attempts.retain(|attempt| attempt.strays == 0);
    }
    attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.bytes()));
    attempts.truncate(MOST_READERS);
    let with_drops = dropped::attempt(text)
        .filter(|_| !attempts.iter().any(|attempt| loses_nothing(text, attempt)))
        .filter(|dropped| attempts.iter().all(|attempt| attempt.edits != dropped.edits));
    attempts.iter_mut().for_each(|attempt| words::restore_merged_spaces(text, attempt));
    attempts.extend(with_drops);
    for attempt in &mut attempts {
        let is_by_chance = |edit: &Edit| words::splits_a_latin_word(text, edit);
        let by_chance = attempt.edits.iter().filter(|edit| is_by_chance(edit)).count();
        if (1..attempt.edits.len()).contains(&by_chance) && rests_on_intruders(text, attempt) {
            attempt.edits.retain(|edit| !is_by_chance(edit));
            attempt.strays += by_chance;
        }
    }
    attempts
}

/// Whether it explains all of `text`, and the bytes that it puts back for spaces make ordinary words.
fn loses_nothing(text: &str, attempt: &Attempt) -> bool {
    let is_ordinary = |word: words::ChangedWord| {
        let edits = &attempt.edits[word.edits];
        edits.iter().all(|edit| edit.fidelity == Fidelity::Exact)
            || triage::needs_no_search(&apply(text, word.range, edits))
    };
    attempt.strays == 0
        && attempt.having(Fidelity::Lost).next().is_none()
        && words::changed_words(text, &attempt.edits).into_iter().all(is_ordinary)
}

/// Whether it brings in a script far from Latin, and only as single characters inside Latin words.
fn rests_on_intruders(text: &str, attempt: &Attempt) -> bool {
    let mut far =
        attempt.edits.iter().filter(|edit| edit.text.contains(words::is_far_from_latin)).peekable();
    far.peek().is_some() && far.all(|edit| words::splits_a_latin_word(text, edit))
}

fn swaps(text: &str, query: Query, gauge: &mut Gauge) -> Vec<Attempt> {
    let words = telling_words(text);
    let named = query.swaps.iter().map(|&swap| {
        legacy::attempt(text, &words, swap, mixups::rarity_of_swap(swap).unwrap_or_default())
    });
    let mut attempts: Vec<_> = named.filter(|attempt| !attempt.edits.is_empty()).collect();
    let is_alone = query.effort == Effort::Thorough && query.last.is_none();
    if !(is_alone && text.contains(is_easily_swapped)) && language::is_familiar(text) {
        return attempts;
    }
    let mut glanced = String::new();
    for word in words.iter().map(|range| &text[range.clone()]) {
        if glanced.len() < GLANCED_BYTES {
            glanced.extend([&word[..word.floor_char_boundary(GLANCED_BYTES)], " "]);
        }
    }
    let slack = match query.effort {
        Effort::Thorough => SLACK_ALONE,
        Effort::Bulk if text.contains(char::is_control) => SLACK_IN_BULK,
        Effort::Bulk if gauge.excess(&glanced) > LEAST_EXCESS_IN_BULK => SLACK_IN_BULK,
        Effort::Bulk => return attempts,
    };
    let mut others = legacy::attempts(text, slack);
    others.retain(|other| attempts.iter().all(|named| named.edits != other.edits));
    attempts.extend(others.into_iter().chain(legacy::wide_attempts(text)));
    attempts
}

/// A wrong Latin accent, Cyrillic capital or ideograph often makes a word that could be real.
fn is_easily_swapped(c: char) -> bool {
    matches!(c, 'a'..='z' | '\u{80}'..'\u{250}' | 'Ѐ'..='Я' | '\u{2000}'..'\u{3000}' | '\u{4E00}'..)
}

/// Whether the first candidate beats leaving the text alone, and every other result, by enough.
pub(in crate::repair) fn is_sure(candidates: &[Candidate]) -> bool {
    let Some(best) = candidates.first() else { return false };
    // Where bytes were dropped and no character is whole, there is nothing to undo.
    if best.attempt.is_a_guess || best.attempt.has_drops && best.attempt.bytes() == 0 {
        return false;
    }
    let (least, lead) = match best.has_structure() {
        true => (SURE_WITH_STRUCTURE, LEAD_WITH_STRUCTURE),
        false => (SURE, LEAD),
    };
    let rival = candidates.iter().find(|other| other.result != best.result);
    best.odds >= least && rival.is_none_or(|rival| best.odds - rival.odds >= lead)
}

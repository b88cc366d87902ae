//! Only the sure repair, for programs that want the result and no offers.
//!
//! The cheap test of `triage` passes a swap whose words could be real, which a text that is judged
//! alone does not. So here each word that reads at all oddly is searched, once, and is remembered.

use super::layers::{is_one_part, parts};
use super::propose::{legacy, sequences, words};
use super::score::measures::Candidate;
use super::score::search::{self, FurtherKinds, Query};
use super::{
    DisguiseSample, Disguises, Edit, Effort, FontEvidence, KinSample, Options, Precedents,
    diagnose, is_ordinary, is_plain, settled, triage,
};
use crate::base::job;
use crate::text::memo;

/// Escapes are only ever offered.
const ALONE: Options = Options { offers_escapes: false, ..Options::ALONE };
/// In bits: what a word may cost beyond usual writing, and not be searched.
const MOST_EXCESS: f32 = 4.0;
/// In bits: the odds for a word alone at which its line is searched, at which it is more likely
/// garbled than not, and at which it speaks for the line.
const DOUBTFUL: f32 = -6.0;
const LIKELY: f32 = 0.0;
const CLEAR: f32 = 8.0;

/// What [`super::Outcome::of`] makes of `text`, if that is anything else. Rarely it leaves a swap
/// that only the whole line shows, and none of its words.
pub fn sure_result(text: &str) -> Option<String> {
    if let Some(result) = plain_classic(text) {
        return Some(result);
    }
    let mut wanted = parts(text).take_while(|_| !job::is_cancelled());
    wanted.find(|(_, part)| may_be_garbled(part))?;
    diagnose(text, ALONE).sure.map(|sure| sure.result(text))
}

/// The result of the classic, if it has no rival and leaves nothing to do.
fn plain_classic(text: &str) -> Option<String> {
    // Clean text seldom starts its first stretch beyond ASCII with a letter that leads, and goes on.
    let stretch = &text.as_bytes()[text.bytes().position(|byte| !byte.is_ascii())?..];
    if !matches!(stretch, [0xC3, _, 0x80..=0xFF, ..])
        || !is_one_part(text)
        || has_loose_accents(text)
    {
        return None;
    }
    let attempt = search::whole_classic(text)?;
    let result = attempt.result(text);
    let is_obvious = search::is_beyond_chance(text, &attempt);
    if is_obvious && triage::reads_as_writing(&result) {
        return Some(result);
    }
    let is_usual = attempt.edits.iter().all(Edit::is_usual)
        || attempt.edits.iter().any(|edit| edit.recovered() > 2);
    // The full search may spare an ending, as that of `NESTLÉ®`.
    let is_clear = is_obvious
        || is_usual
            && odds_of_words(text).flatten().any(|odds| odds > CLEAR)
            && !attempt.edits.iter().any(|edit| words::is_word_ending(text, edit));
    let has_rival = || sequences::attempts(text).iter().filter(|each| each.strays == 0).count() > 1;
    (is_clear && !may_be_garbled(&result) && !has_rival()).then_some(result)
}

fn has_loose_accents(text: &str) -> bool {
    memchr::memchr2(0xCC, 0xCD, text.as_bytes()).is_some()
}

fn may_be_garbled(part: &str) -> bool {
    let is_likely = |best: Candidate| best.odds > LIKELY;
    legacy::has_wide_rhythm(part)
        || odds_of_words(part).flatten().reduce(f32::max).is_some_and(|odds| {
            odds > CLEAR || odds > DOUBTFUL && best_candidate(part).is_some_and(is_likely)
        })
}

/// For each word that is not plain ASCII.
fn odds_of_words(text: &str) -> impl Iterator<Item = Option<f32>> {
    let words = text.split_ascii_whitespace().filter(|word| !is_plain(word));
    words.map(|word| memo::remembered_bits(("sure", word), || odds_of_word(word)))
}

#[cold]
fn odds_of_word(word: &str) -> Option<f32> {
    // These show only in the whole line.
    if word.contains('\0') || has_loose_accents(word) {
        return Some(f32::MAX);
    }
    let is_ordinary = triage::needs_no_search(word);
    let is_usual = is_ordinary && words::excess_cost(word) <= MOST_EXCESS;
    // An apostrophe swaps for a vowel, and many a French word then reads as another language.
    let is_elision = |best: &Candidate| is_ordinary && best.removed == ['’'];
    let best = (!is_usual).then(|| best_candidate(word)).flatten().filter(|best| !is_elision(best));
    // The space after a capital could be its last byte.
    let open_end = word.ends_with(|c| matches!(c, 'Â'..='Þ')).then_some(LIKELY);
    best.map(|best| best.odds).into_iter().chain(open_end).reduce(f32::max)
}

/// Of those that could be sure.
fn best_candidate(text: &str) -> Option<Candidate> {
    let mut found = search::candidates(text, Query { effort: Effort::Thorough, ..Query::USUAL });
    let kinds = FurtherKinds { altered: true, mangled: false, font: FontEvidence::Absent };
    search::add_further(text, kinds, &mut found);
    found.into_iter().find(|candidate| !candidate.attempt.is_a_guess)
}

/// What the values of one column say about each other.
pub struct ColumnEvidence {
    effort: Effort,
    precedents: Precedents,
    disguises: Disguises,
}

impl ColumnEvidence {
    pub fn of<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let (mut kin, mut sample, mut bytes) = (KinSample::default(), DisguiseSample::default(), 0);
        for value in values {
            kin.add(value);
            sample.add(value);
            bytes += value.len() as u64 + 1;
        }
        Self {
            effort: Effort::for_bytes(bytes),
            precedents: kin.precedents(usize::MAX),
            disguises: sample.judged(),
        }
    }

    /// The sure repair of one of the values, if it has one.
    pub fn sure_result(&self, value: &str) -> Option<String> {
        let options = Options {
            effort: self.effort,
            precedents: &self.precedents,
            font: self.disguises.font,
            seeks_manglings: self.disguises.is_mangled,
            is_cell: true,
            ..ALONE
        };
        if !options.font.is_sure() && is_plain(value) || is_ordinary(value, options) {
            return None;
        }
        let diagnosis = settled(value, options).unwrap_or_else(|| diagnose(value, options));
        diagnosis.sure.map(|sure| sure.result(value))
    }
}

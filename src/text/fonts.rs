//! How much better a text reads once it is taken to be typed in a legacy font.

use std::ops::Range;

use super::language::{self, Language, Prepared};
use super::memo;
use crate::base::span::start_in;
use crate::read::font::Font;

/// In bits: what the model of characters spends on the two ends of a line, which a word does not have.
const LINE_ENDS: f32 = 5.0;
/// In bytes. No language has longer words, and base64 does.
const LONGEST_WORD: usize = 160;
/// In characters: a longer run of plain characters is a key or a hash.
const LONGEST_PLAIN_WORD: usize = 30;
/// In bits for each character: plain words that cost less as they are need no font.
const ORDINARY: f32 = 4.6;

/// A word that a font draws as another.
pub struct Redrawn {
    pub range: Range<usize>,
    pub text: String,
    /// In bits: how much likelier that is than the word as it stands.
    pub gain: f32,
}

pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split([' ', '\t', '\r', '\n', '\u{A0}']).filter(|word| !word.is_empty()).map(move |word| {
        let start = start_in(text, word);
        start..start + word.len()
    })
}

/// In bits, in whichever language or in none.
pub fn cost_as_it_stands(word: &str) -> f32 {
    (language::character_cost(word) - LINE_ENDS).min(language::identify(&format!("{word} ")).1)
}

/// In bits, if its characters are drawn by chance from the smallest usual set that has them. Hashes,
/// keys and product codes cost no more than this, however unlike words they are.
pub fn cost_as_a_code(word: &str) -> f32 {
    const END: f32 = 6.0;
    const BEYOND_ASCII: f32 = 12.0;
    let each_plain = match word {
        _ if word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && word.contains(|c: char| c.is_ascii_digit()) =>
        {
            4.2
        }
        _ if word
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-') =>
        {
            5.3
        }
        _ => 6.2,
    };
    END + word.chars().map(|c| if c.is_ascii() { each_plain } else { BEYOND_ASCII }).sum::<f32>()
}

/// The cheap test: whether `text` is ASCII and reads as English, or nearly as well.
pub fn is_ordinary_ascii(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(120)];
    let cost = |word: &str| {
        let in_english = || {
            let prepared = Prepared::new(word);
            Some(Language::ENGLISH.cost(&prepared) + prepared.oddness)
        };
        memo::remembered_bits(("english", word), in_english).unwrap_or_default()
    };
    start.is_ascii()
        && start.split_inclusive(' ').map(cost).sum::<f32>() < ORDINARY * start.len() as f32
}

/// Whether `text` is in Latin letters and reads as well in some language.
pub fn is_ordinary_latin(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(120)];
    start.chars().all(|c| c < '\u{250}' || c == '’')
        && language::identify(start).1 < ORDINARY * start.chars().count() as f32
}

/// What `font` draws for `word` and in bits what that costs, unless it leaves the word as it is.
fn drawn(font: Font, word: &str) -> Option<(String, f32)> {
    let text = (word.len() <= LONGEST_WORD && font.redraws(word))
        .then(|| font.convert(word))
        .filter(|text| text != word)?;
    let prepared = Prepared::new(&format!("{text} "));
    let cost = Language::named(font.language())?.cost(&prepared) + prepared.oddness;
    Some((text, cost))
}

/// In bits: how much more than `cost` the `word` costs as it is, but no less than `least`.
fn gain(word: &str, cost: f32, least: f32) -> f32 {
    let over_a_code = cost_as_a_code(word) - cost;
    // Most words end here, before the slow search for their language.
    if over_a_code <= least {
        return least;
    }
    (cost_as_it_stands(word) - cost).clamp(least, over_a_code)
}

pub fn redraw(font: Font, text: &str) -> impl Iterator<Item = Redrawn> {
    words(text).filter_map(move |range| {
        let word = &text[range.clone()];
        let (text, cost) = drawn(font, word)?;
        Some(Redrawn { range, text, gain: gain(word, cost, f32::MIN) })
    })
}

/// In bits: what the first distinct words of `text` say for `font`. A word of another language says
/// only a little against it, and a number nothing.
pub fn evidence(font: Font, text: &str) -> f32 {
    const MOST_WORDS: usize = 12;
    /// The words are given up on once they have said this much against it.
    const HOPELESS: f32 = -20.0;
    let (mut seen, mut total) = (Vec::new(), 0.0);
    for word in
        words(text).map(|range| &text[range]).filter(|word| word.contains(char::is_alphabetic))
    {
        if seen.len() == MOST_WORDS || total < HOPELESS {
            break;
        }
        if !seen.contains(&word)
            && let Some(said) =
                memo::remembered_bits(("font", font, word), || word_evidence(font, word))
        {
            seen.push(word);
            total += said;
        }
    }
    total
}

/// In bits, unless `font` leaves `word` as it is.
fn word_evidence(font: Font, word: &str) -> Option<f32> {
    const MOST_AGAINST: f32 = -8.0;
    /// A word that is sound as it stands may be of a language that the model lacks.
    const MOST_IF_SOUND: f32 = 0.25;
    let (_, cost) = drawn(font, word)?;
    let is_a_key = word.bytes().filter(u8::is_ascii).count() > LONGEST_PLAIN_WORD
        || word.len() > 5 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let said = if is_a_key { MOST_AGAINST } else { gain(word, cost, MOST_AGAINST) };
    Some(if said > MOST_IF_SOUND && font.is_sound_without(word) { MOST_IF_SOUND } else { said })
}

/// The font that `text` speaks for most, and in bits by how much.
pub fn likeliest(text: &str) -> Option<(Font, f32)> {
    let is_ordinary = is_ordinary_ascii(text);
    let fonts = Font::all().filter(|_| !is_ordinary);
    fonts
        .map(|font| (font, evidence(font, text)))
        .filter(|found| found.1 != 0.0)
        .max_by(|one, other| one.1.total_cmp(&other.1))
}

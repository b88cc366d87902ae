//! The cheapest test of all: whether each pair of letters in a word is common in some one language.

use std::sync::{LazyLock, OnceLock};

use super::shape::{Class, Shape};
use super::{Language, table};

/// In bits: the most that a letter usually costs after another, and an ideograph or syllable alone.
const USUAL: [f32; 2] = [7.0, 13.0];
/// The same, for one in each word.
const UNUSUAL: [f32; 2] = [9.0, 16.0];
const SLOTS: usize = 1 << 15;
/// In bits: against a pair of capitals.
const TWO_CAPITALS: f32 = 1.5;
/// In bits: how far past unusual a letter and the one before it may be, for a language to be tried.
const LETTER_SLACK: f32 = 2.0;
const EARLIER_SLACK: f32 = 4.0;

/// A bit for each language. Two of the rarer ones can share a bit, which only makes the test milder.
type Languages = u64;

#[derive(Clone, Copy)]
struct Pair {
    chars: [char; 2],
    /// The languages in which it is usual, and those in which it is no more than unusual.
    languages: [Languages; 2],
    ends_in_letter: bool,
}

impl Pair {
    /// Pairs are kept by open addressing, for as long as there is room near their place.
    #[inline]
    fn of(chars: [char; 2]) -> Self {
        const PROBES: usize = 8;
        static KNOWN: LazyLock<Vec<OnceLock<Pair>>> =
            LazyLock::new(|| vec![OnceLock::new(); SLOTS + PROBES]);
        let key = u64::from(chars[0]) << 32 | u64::from(chars[1]);
        let place = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize % SLOTS;
        let mut near =
            KNOWN[place..][..PROBES].iter().map(|slot| slot.get_or_init(|| Self::work_out(chars)));
        near.find(|pair| pair.chars == chars).copied().unwrap_or_else(|| Self::work_out(chars))
    }

    #[cold]
    fn work_out(chars: [char; 2]) -> Self {
        let [before, this] = chars.map(Shape::of);
        let languages =
            languages_with(before, if this.is_letter() { this } else { Shape::of(' ') });
        Self { chars, languages, ends_in_letter: this.is_letter() }
    }
}

/// Whether every word that goes beyond ASCII is ordinary writing.
pub fn is_familiar(text: &str) -> bool {
    // The languages in which the word so far has no unusual pair, and at most one.
    let mut word = [Languages::MAX; 2];
    let (mut before, mut was_digit, mut chars) = (' ', false, text.chars());
    while let Some(c) = chars.next() {
        let mut is_letter = c.is_ascii_alphabetic();
        if !c.is_ascii() || !before.is_ascii() {
            let Pair { languages: [usual, unusual], ends_in_letter, .. } = Pair::of([before, c]);
            // Without spaces a word is a whole phrase, and may have any unusual pairs but two in a row.
            let is_unspaced =
                matches!(c, '\u{E00}'..'\u{10A0}' | '\u{1780}'..'\u{1800}' | '\u{3040}'..);
            word = [word[usize::from(is_unspaced)] & usual, word[0] & unusual | word[1] & usual];
            is_letter = ends_in_letter;
            if word[1] == 0 || was_digit && is_letter && c < '\u{600}' {
                return false;
            }
        }
        if is_letter {
            // Ideographs and syllables are judged alone, so any one stands for them all.
            (before, was_digit) =
                (if ('\u{3040}'..='\u{D7FF}').contains(&c) { '\u{4E00}' } else { c }, false);
        } else if matches!(c, ' '..='\x7F' | '\t' | '\n' | '\r')
            || is_in_place(before, c, chars.clone().next().unwrap_or(' '))
        {
            (word, before, was_digit) = ([Languages::MAX; 2], ' ', c.is_ascii_digit());
        } else {
            return false;
        }
    }
    let [usual, unusual] =
        if before.is_ascii() { [Languages::MAX; 2] } else { Pair::of([before, ' ']).languages };
    word[0] & unusual | word[1] & usual != 0
}

/// `before` is a space unless it is a letter.
fn is_in_place(before: char, sign: char, after: char) -> bool {
    match sign {
        '、'
        | '。'
        | '，'
        | '（'
        | '）'
        | '：'
        | '；'
        | '・'
        | '「'
        | '」'
        | '\u{200B}'..='\u{200D}' => before == ' ' || !before.is_ascii(),
        '۔' | '،' | '؛' | '؟' | '।' | '။' | '၊' | '។' | '፣' | '።' | '՝' | '։' | '׳' | '״' => {
            !before.is_ascii() || before == ' '
        }
        '‐' => before != ' ' && after < '\u{2000}' && Shape::of(after).is_letter(),
        '’' => before.is_ascii_alphabetic() && after <= 'ÿ' && Shape::of(after).is_latin(),
        '–' | '—' | '€' | '£' | '₹' | '¥' | '°' => {
            before == ' ' && (after == ' ' || after.is_ascii_digit())
        }
        _ => false,
    }
}

fn languages_with(before: Shape, this: Shape) -> [Languages; 2] {
    if before.class == Class::Lower && this.class == Class::Upper
        || before.is_letter() && this.is_letter() && !before.shares_script(this)
    {
        return [0; 2];
    }
    let is_wide = |shape: Shape| shape.folded >= '\u{3040}' && !('ｦ'..='ﾟ').contains(&shape.folded);
    // The model has no opinion on these.
    if !before.is_letter() && !this.is_letter()
        || before.is_unmodelled()
        || this.is_unmodelled()
        || is_wide(before) && !is_wide(this)
    {
        return [Languages::MAX; 2];
    }
    let alone = super::RoughCosts::of_char(if this.folded.is_ascii() {
        before.folded
    } else {
        this.folded
    });
    let (kind, mut found) = (usize::from(is_wide(this)), [0; 2]);
    // Swapping windows-1251 and KOI8-R gives capitals, so those have to be more convincing.
    let extra =
        if (before.class, this.class) == (Class::Upper, Class::Upper) { TWO_CAPITALS } else { 0.0 };
    let earlier = super::RoughCosts::of_char(if is_wide(this) || before.folded.is_ascii() {
        ' '
    } else {
        before.folded
    });
    let has_both = |&language: &Language| {
        alone(language) < UNUSUAL[kind] + LETTER_SLACK
            && earlier(language) < UNUSUAL[0] + EARLIER_SLACK
            && !language.is_mix()
    };
    for language in Language::all().filter(has_both) {
        let cost = match is_wide(this) {
            true => alone(language),
            false => table::GramKey::of(language.0)
                .then(before.folded)
                .then(this.folded)
                .find()
                .bits()
                .map_or(f32::MAX, |bits| bits + extra),
        };
        for (languages, most) in found.iter_mut().zip([USUAL[kind], UNUSUAL[kind]]) {
            *languages |= u64::from(cost < most) << (language.index() % 64);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_passes_and_mojibake_does_not() {
        for text in ["Käse für 5 €", "чёрный чай", "お茶、ください", "मसाला चाय", "ሰላም", "plain"]
        {
            assert!(is_familiar(text), "{text}");
        }
        for text in
            ["KÃ¤se", "Ãœber", "оПХБЕР", "Am茅rica", "Dziêkujê bêdzie ¿ona", "縺薙ｓ", "a\0"]
        {
            assert!(!is_familiar(text), "{text}");
        }
    }
}

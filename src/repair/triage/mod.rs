//! The cheap test, which spares most texts the search: a look at each word, which is remembered.

use crate::repair::propose::words::{ends_word, excess_cost};
use crate::repair::propose::{dropped, sequences};
use crate::text::unicode::clean::{self, Steps};
use crate::text::{language, memo, unicode};

const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
const LONGEST_WORD: usize = 64;
/// In bits: the most that an unfamiliar word costs beyond usual writing, and more for each ideograph.
const MOST_EXCESS: f32 = 9.0;
const IDEOGRAPH_EXCESS: f32 = 4.0;

/// What is known of a word, beside the bits of the cleaning steps.
const NEEDS_SEARCH: u16 = 1 << 15;
const IS_UNJUDGED: u16 = 1 << 14;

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

pub(in crate::repair) fn needs_no_search(text: &str) -> bool {
    if_ordinary(text).is_some()
}

/// The cleaning steps that may have work in `text`, unless it needs a search.
pub(in crate::repair) fn if_ordinary(text: &str) -> Option<Steps> {
    facts_of_words(text).map(|all| Steps::from_bits(all & !IS_UNJUDGED))
}

/// A word can need no search for its script alone. That does not make it a good result of a repair.
pub(in crate::repair) fn reads_as_writing(text: &str) -> bool {
    facts_of_words(text).is_some_and(|all| {
        all & IS_UNJUDGED == 0
            || words(text).all(|word| language::is_familiar(word) || is_cleared(word))
    })
}

fn facts_of_words(text: &str) -> Option<u16> {
    odd_words(text).try_fold(0, |all, word| {
        Some(all | word.remembered(0, facts)).filter(|all| all & NEEDS_SEARCH == 0)
    })
}

/// What lies between two spaces, and is not plain ASCII.
#[derive(Clone, Copy)]
pub(in crate::repair) struct OddWord<'a> {
    text: &'a str,
    start: usize,
    end: usize,
    fingerprint: u64,
}

impl OddWord<'_> {
    /// Each way to `work_out` something about a word has its own number for a `question`.
    #[inline]
    pub fn remembered(self, question: u64, work_out: impl FnOnce(&str) -> u16) -> u16 {
        let fingerprint = self.fingerprint ^ question.wrapping_mul(MIXER);
        memo::WORDS.answer(fingerprint, || work_out(&self.text[self.start..self.end]))
    }
}

#[inline]
pub(in crate::repair) fn odd_words(text: &str) -> impl Iterator<Item = OddWord<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        while next < text.len() {
            let (start, Word { end, fingerprint, is_plain }) =
                (next, Word::at(text.as_bytes(), next));
            next = end + 1;
            if !is_plain {
                return Some(OddWord { text, start, end, fingerprint });
            }
        }
        None
    })
}

/// What lies between two spaces.
struct Word {
    end: usize,
    fingerprint: u64,
    /// Whether it is ASCII with no control.
    is_plain: bool,
}

impl Word {
    /// Every value of a file goes through here, so it takes eight bytes at a time.
    #[inline(always)]
    fn at(bytes: &[u8], mut end: usize) -> Self {
        const EACH: u64 = u64::MAX / 0xFF;
        const SPACES: u64 = 0x20 * EACH;
        const HIGH: u64 = 0x80 * EACH;
        let (mut fingerprint, mut odd) = (0x243F_6A88_85A3_08D3, 0);
        loop {
            let eight = match (bytes[end..].first_chunk(), bytes.last_chunk()) {
                (Some(&eight), _) => u64::from_le_bytes(eight) ^ SPACES,
                (None, Some(&last)) => (u64::from_le_bytes(last) ^ SPACES)
                    .unbounded_shr(8 * (end + 8 - bytes.len()) as u32),
                (None, None) => {
                    bytes[end..].iter().rfold(0, |eight, &byte| eight << 8 | u64::from(byte ^ b' '))
                }
            };
            // A space, and all past the end, is now zero.
            let len = (eight.wrapping_sub(EACH) & !eight & HIGH).trailing_zeros() / 8;
            let own = eight & !u64::MAX.unbounded_shl(8 * len);
            odd |= (own | (own ^ SPACES).wrapping_sub(SPACES)) & HIGH;
            let product = u128::from(fingerprint ^ own) * u128::from(MIXER);
            fingerprint = product as u64 ^ (product >> 64) as u64;
            end += len as usize;
            if len < 8 {
                return Self { end, fingerprint, is_plain: odd == 0 };
            }
        }
    }
}

#[cold]
fn facts(spaced: &str) -> u16 {
    let judge = |word| match word {
        _ if dropped::gain_by_refilling(word) > 0.0 => NEEDS_SEARCH,
        _ if language::is_familiar(word) => 0,
        _ if is_beyond_legacy(word) => IS_UNJUDGED,
        _ if is_cleared(word) => 0,
        _ => NEEDS_SEARCH,
    };
    words(spaced).map(judge).fold(clean::concerned(spaced).bits(), |all, facts| all | facts)
}

/// Those that are not plain ASCII.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(ends_word).filter(|word| !word.is_ascii() || word.contains(|c| c < ' '))
}

/// Whether it is all in one of the scripts that no legacy encoding here has, so no misreading shows.
fn is_beyond_legacy(word: &str) -> bool {
    let first =
        word.chars().next().filter(|c| matches!(c, '\u{900}'..'\u{E00}' | '\u{E80}'..'\u{1800}'));
    let script = first.map(unicode::script).filter(|_| first.is_some_and(unicode::is_assigned));
    script.is_some()
        && word.chars().all(|c| {
            Some(unicode::script(c)) == script || matches!(c, '।' | '\u{200B}'..='\u{200D}')
        })
}

/// Whether an unfamiliar word, on a closer look, gives no reason to search its line.
fn is_cleared(word: &str) -> bool {
    // The space after it could be its last byte.
    let spaced = format!("{word} ");
    let is_telling = |c: char| c.is_control() || c == '\u{FFFD}' || matches!(c, 'Â'..='Å');
    let ideographs = word.chars().filter(|&c| c >= '\u{3040}').count() as f32;
    word.len() <= LONGEST_WORD
        && !word.contains(is_telling)
        && sequences::attempts(&spaced).is_empty()
        && dropped::attempt(word).is_none()
        && excess_cost(word) < MOST_EXCESS + IDEOGRAPH_EXCESS * ideographs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::unicode::clean::Step;

    #[test]
    fn a_word_is_the_same_wherever_it_stands() {
        for word in ["é", "déjà", "crèmerie", "привет", "a\u{1}", "tea"] {
            let alone = Word::at(word.as_bytes(), 0);
            assert_eq!(alone.is_plain, word == "tea");
            for (before, after) in [("", " and then more"), ("some long start ", ""), ("a ", " b")]
            {
                let inside = Word::at(format!("{before}{word}{after}").as_bytes(), before.len());
                assert_eq!(
                    (inside.end - before.len(), inside.fingerprint, inside.is_plain),
                    (word.len(), alone.fingerprint, alone.is_plain)
                );
            }
        }
    }

    #[test]
    fn a_jumble_in_a_script_that_no_misreading_shows_is_left_but_is_no_result() {
        assert!(needs_no_search("ఞఊఀఞఊఀ") && !reads_as_writing("ఞఊఀఞఊఀ"));
    }

    #[test]
    fn a_second_look_says_what_the_first_did() {
        for _ in 0..2 {
            assert!(!needs_no_search("une crÃ¨me") && !needs_no_search("bell\u{7}"));
            assert!(
                if_ordinary("une crème\tbrûlée").is_some_and(|steps| !steps.has(Step::Invisible))
            );
            assert!(if_ordinary("tea \u{200B}cup").is_some_and(|steps| steps.has(Step::Invisible)));
        }
    }
}

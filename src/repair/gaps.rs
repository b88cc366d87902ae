//! The marks that a lost character leaves.

use std::ops::Range;

use crate::base::span::start_in;
use crate::text::language::{Language, Prepared};
use crate::text::memo;

/// How many characters of `text` stand for a lost one.
pub fn gaps(text: &str) -> u64 {
    if text.bytes().fold(false, |has_lead, byte| has_lead | (byte == 0xEF)) {
        text.matches('\u{FFFD}').count() as u64
    } else {
        0
    }
}

/// The length of a value that is only question marks, and more than one.
pub fn blank_length(text: &str) -> Option<usize> {
    (text.len() > 1 && text.bytes().all(|byte| byte == b'?')).then_some(text.len())
}

/// The cheap test for [`question_gaps`].
pub fn may_have_question_gaps(text: &str) -> bool {
    let goes_on = |next: &u8| *next == b'?' || next.is_ascii_lowercase();
    memchr::memchr_iter(b'?', text.as_bytes())
        .any(|index| text.as_bytes().get(index + 1).is_some_and(goes_on))
}

/// Question marks that stand where letters were: `Gem?se`, or whole words of them.
pub fn question_gaps(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !may_have_question_gaps(text) {
        return found;
    }
    let is_blank = |word: &&str| blank_length(word.trim_end_matches([',', '.'])).is_some();
    let has_blanks =
        text.split_ascii_whitespace().filter(is_blank).map(str::len).sum::<usize>() > 3;
    for word in text.split_ascii_whitespace() {
        let start = start_in(text, word);
        let letters = word.trim_end_matches([',', '.', '!', '?']);
        let is_word = letters.chars().all(|c| c.is_ascii_alphabetic() || c == '?')
            && letters.starts_with(char::is_alphabetic);
        let inner = letters.find('?').filter(|&index| {
            is_word && letters[index..].trim_start_matches('?').starts_with(char::is_lowercase)
        });
        match inner {
            Some(index) => found.push(start + index..start + index + 1),
            None if has_blanks && is_blank(&word) => found.push(start..start + word.len()),
            None => {}
        }
    }
    found
}

/// The question marks of a value in which each word starts with a capital or a lost letter, as in a
/// name and unlike in a question.
pub fn marks_in_a_name(text: &str) -> Vec<Range<usize>> {
    const LONGEST_NAME: usize = 80;
    let starts_well = |word: &str| {
        word.starts_with(|c: char| c.is_uppercase() || c == '?')
            && word.contains(char::is_alphabetic)
    };
    let is_name = text.len() <= LONGEST_NAME
        && text.chars().all(|c| c.is_alphabetic() && c < 'ɐ' || " ?-.'’".contains(c))
        && !text.contains("???")
        && text.split_whitespace().all(starts_well);
    text.match_indices('?').filter(|_| is_name).map(|(index, _)| index..index + 1).collect()
}

/// How far the question marks in `value` speak for its column having lost letters, or against that.
///
/// One that a letter follows is hardly meant. One at the end of a name speaks for it if the word reads
/// about as well with an accented letter more, and one at the end of a sentence speaks against it.
pub fn weight_of_marks(value: &str) -> i64 {
    let marked = || value.split_whitespace().filter_map(|word| word.split_once('?'));
    match marks_in_a_name(value).is_empty() {
        true => -i64::from(value.ends_with('?') && question_gaps(value).is_empty()),
        false if marked().any(|(_, after)| after.contains(char::is_alphabetic)) => 3,
        false if marked().any(|(word, _)| wants_an_ending(word)) => 1,
        false => -1,
    }
}

fn wants_an_ending(word: &str) -> bool {
    /// In bits: what a letter more may cost, and what another language saves on a whole word of its own.
    const FOR_A_LETTER: f32 = 3.5;
    const WHOLE_WORD: f32 = 5.0;
    const ENDINGS: [(&str, &str); 8] = [
        ("fr", "éë"),
        ("es", "éáóíú"),
        ("pt", "ãéáó"),
        ("it", "àò"),
        ("de", "ß"),
        ("pl", "ńłś"),
        ("cs", "šříá"),
        ("tr", "üşçı"),
    ];
    let cost = |language: Language, ending: &str| {
        language.cost(&Prepared::new(&format!("{word}{ending} ")))
    };
    let work_out = || {
        let languages = ENDINGS
            .map(|(tag, letters)| (Language::named(tag).unwrap_or(Language::ENGLISH), letters));
        let in_english = cost(Language::ENGLISH, "");
        let fits = |(own, letters): &(Language, &str)| {
            letters.matches(|_| true).any(|letter| cost(*own, letter) < in_english + FOR_A_LETTER)
        };
        let is_foreign_word =
            languages.iter().any(|(own, _)| cost(*own, "") < in_english - WHOLE_WORD);
        (!is_foreign_word && languages.iter().any(fits)).into()
    };
    memo::remembered(("ending", word), work_out) != 0
}

//! The marks that a lost character leaves.

use std::ops::Range;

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
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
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

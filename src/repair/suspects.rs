//! Finding characters that spell a UTF-8 sequence, and telling mojibake from chance.
//!
//! Real text spells one when an accented letter meets punctuation, as in `IRMÃ”` or `é »`.

use std::ops::Range;

use icu_properties::props::Script;

use crate::charset::Charset;
use crate::unicode::{self, Look};

/// These follow a word in real text.
const CLOSERS: &str = "”»›“«‹‘™®©°¹²³¼½¾†‡";
/// These may also stand between two words, or inside one.
const JOINERS: &str = "’–—…´·•\u{a0}\u{ad}ŠšŽž";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Sure(char),
    Plausible(char),
    /// One of its bytes became `?` or U+FFFD.
    Lost,
}

pub(super) struct Suspect {
    pub range: Range<usize>,
    pub finding: Finding,
}

struct Sequence {
    range: Range<usize>,
    /// None if a byte is lost.
    spells: Option<char>,
    is_sure: bool,
}

pub(super) fn find(text: &str) -> Vec<Suspect> {
    let (mut sequences, strays) = sequences(text);
    for run in sequences.chunk_by_mut(|left, right| left.range.end == right.range.start) {
        if run.iter().any(|sequence| sequence.is_sure) || spells_a_word(run) {
            run.iter_mut().for_each(|sequence| sequence.is_sure = true);
        }
    }
    // With no clean accent anywhere, the text went through the misreading as a whole.
    let all_garbled = strays == 0 && sequences.iter().any(|sequence| sequence.is_sure);
    let judge = |Sequence { range, spells, is_sure }| {
        let finding = match spells {
            Some(c) if is_sure || all_garbled => Finding::Sure(c),
            None if is_sure || all_garbled => Finding::Lost,
            Some(c) if strays == 0 && fits_between(text, &range, c) => Finding::Plausible(c),
            _ => return None,
        };
        Some(Suspect { range, finding })
    };
    sequences.into_iter().filter_map(judge).collect()
}

/// The sequences in `text`, and the count of non-ASCII characters outside them.
fn sequences(text: &str) -> (Vec<Sequence>, usize) {
    let (mut found, mut strays, mut resume) = (Vec::new(), 0, 0);
    for (start, lead) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
        if start < resume {
            continue;
        }
        match sequence_at(text, start, lead) {
            Some(sequence) => {
                resume = sequence.range.end;
                found.push(sequence);
            }
            None => strays += 1,
        }
    }
    (found, strays)
}

fn sequence_at(text: &str, start: usize, lead: char) -> Option<Sequence> {
    let len = match lead {
        'Â'..='ß' => 2,
        'à'..='ï' => 3,
        'ð'..='ô' => 4,
        _ => return None,
    };
    let mut bytes = [lead as u8, 0, 0, 0];
    let mut rest = text[start + lead.len_utf8()..].chars();
    let mut is_whole = true;
    for byte in &mut bytes[1..len] {
        match rest.next()? {
            '?' | '\u{FFFD}' => is_whole = false,
            trail => *byte = trail_byte(trail)?,
        }
    }
    let spells = match is_whole {
        true => str::from_utf8(&bytes[..len]).ok()?.chars().next(),
        false => None,
    };
    let range = start..text.len() - rest.as_str().len();
    let is_sure = is_telling(text, &range, lead, spells);
    Some(Sequence { range, spells, is_sure })
}

/// The byte from 80 to BF that windows-1252 or Latin-1 shows as `c`.
fn trail_byte(c: char) -> Option<u8> {
    match c {
        '\u{80}'..='\u{BF}' => Some(c as u8),
        'Œ'..='™' => Charset::WINDOWS_1252.byte_for(c),
        _ => None,
    }
}

fn neighbours(text: &str, range: &Range<usize>) -> (char, char) {
    let before = text[..range.start].chars().next_back();
    (before.unwrap_or(' '), text[range.end..].chars().next().unwrap_or(' '))
}

/// Whether real text would hardly have these characters here.
fn is_telling(text: &str, range: &Range<usize>, lead: char, spells: Option<char>) -> bool {
    let (before, after) = neighbours(text, range);
    let trails = &text[range.start + lead.len_utf8()..range.end];
    if trails.contains(char::is_control) {
        return true;
    }
    if spells.is_some_and(|c| !fits_between(text, range, c)) {
        return false;
    }
    let is_quoted_letter =
        "«»“„‘‹\"".contains(before) && trails.starts_with(|c| "»«”“’›".contains(c));
    if lead == '×' || is_quoted_letter {
        return false;
    }
    // A capital in the middle of a word.
    if lead.is_uppercase() && before.is_lowercase() {
        return true;
    }
    // `Â` ends no word, and `Ã` only a Portuguese one in capitals.
    let is_lone = !before.is_uppercase() || lead == 'Â' && !trails.contains(char::is_alphabetic);
    if matches!(lead, 'Â' | 'Ã') && is_lone && (spells.is_some() || after.is_alphabetic()) {
        return true;
    }
    let is_natural = |c| {
        // `Åžirket`, but not `Úžasný`: only a small letter after the pair gives it away.
        let is_miscased = matches!(c, 'Š' | 'Ž') && after.is_lowercase()
            || matches!(c, 'š' | 'ž') && (after.is_uppercase() || matches!(lead, 'Å' | 'Ã' | 'Ä'));
        let splits_a_word = lead.is_uppercase()
            && after.is_lowercase()
            && !before.is_alphabetic()
            && matches!(lead, 'Ä' | 'Å')
            && c != '\u{a0}';
        matches!(c, '?' | '\u{FFFD}')
            || JOINERS.contains(c) && !is_miscased && !splits_a_word
            || CLOSERS.contains(c) && !after.is_alphabetic()
    };
    !trails.chars().all(is_natural) || trails.starts_with("†’")
}

/// Whether `c` is a believable character to find in place of `range`.
fn fits_between(text: &str, range: &Range<usize>, c: char) -> bool {
    let (before, after) = neighbours(text, range);
    let touches_latin = before.is_ascii_alphabetic() || after.is_ascii_alphabetic();
    let is_foreign_alphabet = ('\u{400}'..'\u{1000}').contains(&c);
    let is_phonetic = ('\u{250}'..'\u{2B0}').contains(&c) && before.is_ascii_uppercase();
    let is_loose_mark = unicode::look(c) == Look::Mark && before.is_whitespace();
    let is_out_of_place = touches_latin && is_foreign_alphabet || is_phonetic || is_loose_mark;
    unicode::is_assigned(c) && !is_out_of_place
}

/// Chance gives one sequence at a time, not two letters of one script side by side.
fn spells_a_word(run: &[Sequence]) -> bool {
    let script =
        |sequence: &Sequence| sequence.spells.filter(|c| c.is_alphabetic()).map(unicode::script);
    run.windows(2).any(|pair| {
        script(&pair[0])
            .is_some_and(|first| first != Script::Unknown && Some(first) == script(&pair[1]))
    })
}

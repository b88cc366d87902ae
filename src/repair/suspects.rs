//! Finding characters that spell a UTF-8 sequence, and telling mojibake from chance.
//!
//! Real text spells one when an accented letter meets punctuation, as in `IRMÃ”` or `é »`.

use std::ops::Range;

use icu_properties::props::Script;

use crate::charset::Charset;
use crate::unicode::{self, Look};

/// Real text has these straight after a letter.
const WORD_FOLLOWERS: &str = "”»›“«‹‘’™®©°¹²³¼½¾†‡–—…´·•\u{a0}\u{ad}ŠšŽž?\u{FFFD}";
/// And these between a letter and a number.
const NUMBER_LEADERS: &str = "€£¥¢±§";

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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// It spells nothing that could stand there.
    Misfit,
    None,
    /// Odd for real text, but a clean accent on the same line outweighs it.
    Weak,
    Strong,
}

struct Sequence {
    range: Range<usize>,
    /// None if a byte is lost.
    spells: Option<char>,
    sign: Sign,
}

pub(super) fn find(text: &str) -> Vec<Suspect> {
    let (mut sequences, strays) = sequences(text);
    for run in sequences.chunk_by_mut(|left, right| left.range.end == right.range.start) {
        if run.iter().any(|sequence| sequence.sign == Sign::Strong) || spells_a_word(run) {
            run.iter_mut().for_each(|sequence| sequence.sign = Sign::Strong);
        }
    }
    // With no clean accent anywhere, the text went through the misreading as a whole.
    let all_garbled = strays == 0 && sequences.iter().any(|sequence| sequence.sign >= Sign::Weak);
    let judge = |Sequence { range, spells, sign }| {
        let is_sure = sign == Sign::Strong || all_garbled && sign != Sign::Misfit;
        let finding = match spells {
            Some(c) if is_sure => Finding::Sure(c),
            None if is_sure => Finding::Lost,
            Some(c) if sign != Sign::Misfit && (strays == 0 || c < '\u{250}') => {
                Finding::Plausible(c)
            }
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
    Some(Sequence { sign: sign(text, &range, lead, spells), range, spells })
}

/// The byte from 80 to BF that windows-1252 or Latin-1 shows as `c`.
fn trail_byte(c: char) -> Option<u8> {
    match c {
        '\u{80}'..='\u{BF}' => Some(c as u8),
        'Œ'..='™' => Charset::WINDOWS_1252.byte_for(c),
        _ => None,
    }
}

/// How unlike real text the sequence in `range` is.
fn sign(text: &str, range: &Range<usize>, lead: char, spells: Option<char>) -> Sign {
    let before = text[..range.start].chars().next_back().unwrap_or(' ');
    let after = text[range.end..].chars().next().unwrap_or(' ');
    let trails = &text[range.start + lead.len_utf8()..range.end];
    let last = trails.chars().next_back().unwrap_or(' ');
    if trails.contains(char::is_control) {
        return Sign::Strong;
    }
    if spells.is_some_and(|c| !fits_between(before, c, after)) {
        return Sign::Misfit;
    }
    let is_quoted_letter = "«»“„‘‹\"".contains(before) && "»«”“’›".contains(last);
    if lead == '×' || is_quoted_letter {
        return Sign::None;
    }
    let unexplained = match after.is_ascii_digit() {
        true => trails.strip_suffix(|c| NUMBER_LEADERS.contains(c)).unwrap_or(trails),
        false => trails,
    };
    let is_capital_in_word = lead.is_uppercase() && before.is_lowercase();
    // `Â` ends no word, and `Ã` only a Portuguese one in capitals.
    let is_stranded = match lead {
        'Â' => !before.is_uppercase() || !last.is_alphabetic(),
        'Ã' => !before.is_uppercase(),
        _ => false,
    };
    if is_capital_in_word
        || is_stranded && (spells.is_some() || after.is_alphabetic())
        || unexplained.contains(|c| !WORD_FOLLOWERS.contains(c))
        || trails.starts_with("†’") && lead == 'â'
    {
        return Sign::Strong;
    }
    // What is left is a letter and punctuation. Only a Latin letter that mends a word is a sign.
    let mends_a_word = spells.is_some_and(|c| unicode::script(c) == Script::Latin)
        && matches!(lead, 'Ã' | 'Ä' | 'Å' | 'Æ' | 'È' | 'á')
        && match last {
            'š' | 'ž' => lead != 'á',
            'Š' | 'Ž' => after.is_lowercase(),
            '\u{a0}' | '·' => false,
            '’' | '–' | '—' | '…' if lead == 'á' => false,
            _ => after.is_alphabetic(),
        };
    if mends_a_word { Sign::Weak } else { Sign::None }
}

/// Whether `c` is a believable character to find between the two others.
fn fits_between(before: char, c: char, after: char) -> bool {
    let touches_latin = before.is_ascii_alphabetic() || after.is_ascii_alphabetic();
    let is_foreign_alphabet = ('\u{400}'..'\u{1E00}').contains(&c);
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

//! Text that lost half of its bytes, its order or its font. No such repair is sure, so each is offered.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::read::charset::Charset;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::attempt::Attempt;
use crate::repair::propose::words::{self, excess_cost};
use crate::repair::{Layer, Mangling};
use crate::text::language::{Language, Prepared, RoughCosts, WordJudge, is_letter};
use crate::text::{fonts, unicode};

/// Where every character is a guess, fewer distinct ones than this fit anything.
const LEAST_LETTERS: usize = 9;
/// In bytes: how much of a text its variants are judged by, and the longest that is tried.
const JUDGED: usize = 160;
const LONGEST_TEXT: usize = 16 << 10;
/// The accents that stand beside a letter.
const SPACING: &str = "´`ˆ˜¯˘˙¨˚˝ˇ¸˛";

impl Mangling {
    const ALL: [Self; 5] = [
        Self::LowBytes,
        Self::NoEscapeBytes,
        Self::VisualOrder,
        Self::SpacingAccents,
        Self::GlyphNumbers,
    ];

    pub(in crate::repair) fn undo(self, text: &str) -> Option<String> {
        let (_, edits) = self.best_variant(text.trim_end_matches(['\r', '\n']))?;
        Some(edit::apply(text, 0..text.len(), &edits))
    }

    /// The cost and the edits of the one that reads best.
    fn best_variant(self, text: &str) -> Option<(f32, Vec<Edit>)> {
        let variants = match self {
            Self::LowBytes => low_bytes(text),
            Self::NoEscapeBytes => vec![no_escape_bytes(text)],
            Self::VisualOrder => vec![visual_order(text)],
            Self::SpacingAccents => spacing_accents(text),
            Self::GlyphNumbers => glyph_numbers(text),
        };
        let costed = variants
            .into_iter()
            .filter(|edits| !edits.is_empty())
            .map(|edits| (cost(&edit::apply(text, 0..text.len(), &edits), text), edits));
        costed.min_by(|one, other| one.0.total_cmp(&other.0))
    }
}

/// In bits, of as much of `result` as stands for the judged start of `text`.
fn cost(result: &str, text: &str) -> f32 {
    let share = (JUDGED as f32 / text.len() as f32).min(1.0);
    words::cost(
        &result[..result.floor_char_boundary((result.len() as f32 * share).ceil() as usize)],
        &mut WordJudge::new(""),
    )
}

/// The models know Hebrew in either order, so its order is judged by the one for Hebrew as it is typed.
fn cost_as_hebrew(text: &str) -> f32 {
    Language::named("he").map_or(0.0, |hebrew| hebrew.cost(&Prepared::new(&format!("{text} "))))
}

fn cost_as_codes(text: &str) -> f32 {
    let start = &text[..text.floor_char_boundary(JUDGED)];
    fonts::words(start).map(|word| fonts::cost_as_a_code(&start[word])).sum()
}

fn is_odd(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(JUDGED)];
    excess_cost(start) > 0.6 * start.chars().count() as f32
}

/// The cheap test for a likely attempt. `is_writing` says that the words beyond ASCII are usual ones.
pub(in crate::repair) fn may_be_likely(text: &str, is_writing: bool) -> bool {
    let is_telling = |c: char| matches!(c, '$' | 'א'..='ת') || !c.is_ascii() && SPACING.contains(c);
    let has_enough_letters = || {
        let distinct: BTreeSet<_> = text.chars().filter(|&c| c != ' ').collect();
        distinct.len() >= LEAST_LETTERS
    };
    let is_no_byte = |c: char| matches!(c, '\u{500}'..'\u{2000}' | '\u{2600}'..'\u{F000}');
    text.contains(is_telling) || !is_writing && !text.contains(is_no_byte) && has_enough_letters()
}

/// The best variant of each mangling that `text` allows.
pub(in crate::repair) fn attempts(text: &str) -> Vec<Attempt> {
    let text = text.trim_end_matches(['\r', '\n']);
    let (is_odd, as_it_stands) = (
        LazyCell::new(|| is_odd(text)),
        LazyCell::new(|| cost(text, text).min(cost_as_codes(text))),
    );
    let is_worth_trying = |mangling: &Mangling| {
        (4..=LONGEST_TEXT).contains(&text.len())
            && (!matches!(mangling, Mangling::LowBytes | Mangling::GlyphNumbers) || *is_odd)
    };
    let attempt = |mangled_by: Mangling| {
        let (result_cost, edits) = mangled_by.best_variant(text)?;
        let gain = match mangled_by {
            Mangling::VisualOrder => {
                cost_as_hebrew(text) - cost_as_hebrew(&edit::apply(text, 0..text.len(), &edits))
            }
            _ => *as_it_stands - result_cost,
        };
        Some(Attempt::guess(Layer::Mangled { mangled_by }, edits, gain))
    };
    Mangling::ALL.into_iter().filter(is_worth_trying).filter_map(attempt).collect()
}

/// An edit for each character of `text` that is another in `meant`.
fn each_character(text: &str, meant: impl Iterator<Item = char>) -> Vec<Edit> {
    let edit = |((index, old), new): ((usize, char), char)| {
        (old != new)
            .then(|| Edit::new(index..index + old.len_utf8(), new.into(), Fidelity::Guessed))
    };
    text.char_indices().zip(meant).filter_map(edit).collect()
}

/// An alphabet lies within 256 code points, so one high byte serves for all of a text.
fn low_bytes(text: &str) -> Vec<Vec<Edit>> {
    const MOST_KEPT: usize = 3;
    /// The living letters of Greek, Cyrillic, Armenian, Hebrew, Arabic, Devanagari, Bengali, Thai, Georgian and kana.
    const ALPHABETS: [(u32, u32); 10] = [
        (0x386, 0x3CE),
        (0x401, 0x45F),
        (0x531, 0x587),
        (0x5D0, 0x5EA),
        (0x621, 0x6D2),
        (0x901, 0x94D),
        (0x981, 0x9DF),
        (0xE01, 0xE4C),
        (0x10D0, 0x10F0),
        (0x3041, 0x30FC),
    ];
    let readers = ["windows-1252", "windows-1251", "windows-1250", "IBM437", "IBM866", "macintosh"]
        .map(Charset::called);
    let mut variants = Vec::new();
    for reader in readers.into_iter().take(if text.is_ascii() { 1 } else { readers.len() }) {
        let byte = |c: char| match c.is_ascii() {
            true => Some(c as u8),
            false => reader.bytes_behind(c.encode_utf8(&mut [0; 4])).map(|bytes| bytes[0]),
        };
        let Some(bytes) = text.chars().map(byte).collect::<Option<Vec<_>>>() else { continue };
        for (first, last) in ALPHABETS {
            let meant = |(index, &byte): (usize, &u8)| {
                let letter = Some(first & !0xFF | u32::from(byte))
                    .filter(|code| (first..=last).contains(code))
                    .and_then(char::from_u32);
                // These signs stand where they usually do, or else for letters.
                let is_sign = byte == b' '
                    || b",.!".contains(&byte)
                        && bytes.get(index + 1).is_none_or(|&next| next == b' ');
                letter
                    .filter(|&letter| is_letter(letter) && !is_sign)
                    .or((b' '..=b'~').contains(&byte).then_some(byte.into()))
            };
            let changes_most = |result: &String| {
                text.chars().zip(result.chars()).filter(|(old, new)| old != new).count() * 2
                    > bytes.len()
            };
            let result = bytes.iter().enumerate().map(meant).collect::<Option<String>>();
            variants.extend(
                result
                    .filter(changes_most)
                    .map(|result| (RoughCosts::of(&result).lowest(), result)),
            );
        }
    }
    variants.sort_by(|one, other| one.0.total_cmp(&other.0));
    variants.dedup_by(|later, earlier| later.1 == earlier.1);
    let edits = |(_, result): &(f32, String)| each_character(text, result.chars());
    variants.iter().take(MOST_KEPT).map(edits).collect()
}

/// ISO-2022-JP, with `$B` and `(B` left of its escape sequences.
fn no_escape_bytes(text: &str) -> Vec<Edit> {
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$[B@]((?:[!-~]{2})+?)\([BJ]").expect("the pattern is valid")
    });
    let edit = |run: regex::Captures| {
        let decoded =
            Charset::called("ISO-2022-JP").decode(format!("\x1B$B{}\x1B(B", &run[1]).as_bytes());
        (decoded.malformed == 0)
            .then(|| Edit::new(run.get_match().range(), decoded.text, Fidelity::Exact))
    };
    if text.contains('$') { RUN.captures_iter(text).filter_map(edit).collect() } else { Vec::new() }
}

/// The line is turned round, but for its numbers and Latin words.
fn visual_order(text: &str) -> Vec<Edit> {
    static KEPT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[A-Za-z0-9]+(?:[.,:/@_-][A-Za-z0-9]+| [A-Za-z]+)*%?|(?s).")
            .expect("the pattern is valid")
    });
    if !text.contains(|c| matches!(c, 'א'..='ת')) || text.contains('\n') {
        return Vec::new();
    }
    let mirrored = |part| {
        ["(", ")", "[", "]", "{", "}", "<", ">"]
            .as_chunks::<2>()
            .0
            .iter()
            .find(|pair| pair.contains(&part))
            .map_or(part, |pair| pair[usize::from(pair[0] == part)])
    };
    let (start, line) = (text.len() - text.trim_start().len(), text.trim());
    let parts: Vec<_> = KEPT.find_iter(line).map(|part| mirrored(part.as_str())).collect();
    let turned: String = parts.into_iter().rev().collect();
    (turned != line)
        .then(|| Edit::new(start..start + line.len(), turned, Fidelity::Guessed))
        .into_iter()
        .collect()
}

/// TeX draws an accent and its letter apart, and a PDF reader gives them in either order.
fn spacing_accents(text: &str) -> Vec<Vec<Edit>> {
    const COMBINING: &str = "\u{301}\u{300}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}\u{328}";
    // Alone, a backquote is code.
    if !text.contains(|c: char| !c.is_ascii() && SPACING.contains(c)) {
        return Vec::new();
    }
    let chars: Vec<_> = text.char_indices().collect();
    let joined = |accent: usize, letter: usize| {
        let ((at, accent), (letter_at, letter)) = (chars[accent], *chars.get(letter)?);
        let mark = COMBINING.chars().nth(SPACING.chars().position(|spacing| spacing == accent)?)?;
        let composed: String =
            [if letter == 'ı' { 'i' } else { letter }, mark].into_iter().nfc().collect();
        let range = at.min(letter_at)..(at + accent.len_utf8()).max(letter_at + letter.len_utf8());
        let is_plain = |c: &char| c.is_ascii_alphabetic();
        let word = text[..range.start].chars().rev().take_while(is_plain).count()
            + text[range.end..].chars().take_while(is_plain).count();
        ((is_plain(&letter) || letter == 'ı')
            && word > 0
            && composed.chars().count() == 1
            && composed.chars().all(unicode::is_assigned))
        .then(|| Edit::new(range, composed, Fidelity::Guessed))
    };
    let variant = |sides: [isize; 2]| {
        let found = (0..chars.len()).filter_map(|accent| {
            sides.into_iter().find_map(|side| joined(accent, accent.checked_add_signed(side)?))
        });
        let mut edits: Vec<Edit> = found.collect();
        edits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        edits
    };
    vec![variant([1, -1]), variant([-1, 1])]
}

/// A font's glyphs are often numbered in the order of ASCII, from some other start than its own.
fn glyph_numbers(text: &str) -> Vec<Vec<Edit>> {
    /// Those of the commonest orders of glyphs.
    const OFFSETS: [i32; 2] = [29, 31];
    let lowest = text.bytes().min().map(|lowest| 32 - i32::from(lowest));
    let mut offsets: Vec<_> = OFFSETS
        .into_iter()
        .chain(lowest)
        .filter(|&offset| offset != 0 && text.is_ascii())
        .collect();
    offsets.sort_unstable();
    offsets.dedup();
    let variant = |offset: i32| {
        let has_own_space = text.bytes().any(|byte| i32::from(byte) + offset == 32);
        let meant = text.chars().map(|c| match c {
            ' ' if !has_own_space => Some(c),
            _ => char::from_u32((c as i32 + offset) as u32).filter(|c| (' '..='~').contains(c)),
        });
        Some(each_character(text, meant.collect::<Option<Vec<_>>>()?.into_iter()))
    };
    offsets.into_iter().filter_map(variant).collect()
}

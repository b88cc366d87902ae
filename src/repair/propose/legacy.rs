//! Misreadings that leave no structure to go by. Single characters pick the few worth scoring.

use std::ops::Range;

use crate::read::charset::Charset;
use crate::repair::edit::{Edit, Fidelity};
use crate::repair::mixups::{LEGACY_READERS, WIDE};
use crate::repair::propose::words::telling_words;
use crate::repair::{Attempt, Misreading};
use crate::text::language::RoughCosts;

const MOST_ATTEMPTS: usize = 6;
/// How many bytes of garbled words the first pick looks at.
const SAMPLE_BYTES: usize = 64;
const LONGEST_WIDE: usize = 4 << 10;
/// In bits: against a swap that cannot have made all of the words.
const BESIDE_OTHER_SCRIPT: f32 = 4.0;
/// A swap is tried within this many bits of the most promising, and this share of its promise.
const REACH: f32 = 24.0;
const REACH_SHARE: f32 = 0.3;
/// In bits: how much worse than the text undoing UTF-16 may look.
const WIDE_SLACK: f32 = 4.0;
/// In bits: against taking plain letters and digits for UTF-16.
const EACH_TABLE_CHARACTER: f32 = 8.0;

/// `slack` is how much worse than the text a reading may look at first sight.
pub(in crate::repair) fn attempts(text: &str, slack: f32) -> Vec<Attempt> {
    let words = &telling_words(text);
    let mut picks: Vec<(f32, Misreading, f32)> = Vec::new();
    let (mut bytes, mut shown) = (Vec::new(), String::new());
    for reader in LEGACY_READERS.iter() {
        let read_as = reader.read_as;
        let held = sample(text, words, read_as, &mut bytes, &mut shown);
        if held == 0 {
            continue;
        }
        let before = RoughCosts::of(&shown).lowest();
        let plain = RoughCosts::default()
            .with(bytes.iter().copied().filter(u8::is_ascii_graphic).map(char::from));
        // Beside clean text in another script, only the commonest mix-ups are believable.
        let apart = if held < words.len() { BESIDE_OTHER_SCRIPT } else { 0.0 };
        for &(written_as, rarity) in &reader.written_as {
            let misreading = Misreading { written_as, read_as };
            if let Some(after) = rough_cost(&bytes, written_as, &plain, &shown) {
                let promise = before - after - apart - rarity;
                picks.extend((promise > -slack).then_some((promise, misreading, rarity)));
            }
        }
    }
    picks.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut found: Vec<Attempt> = Vec::new();
    let floor = picks.first().map_or(0.0, |best| best.0 - REACH - best.0.abs() * REACH_SHARE);
    for (_, misreading, rarity) in picks.into_iter().take_while(|pick| pick.0 > floor) {
        let attempt = attempt(text, words, misreading, rarity);
        if !attempt.edits.is_empty() && found.iter().all(|earlier| earlier.edits != attempt.edits) {
            found.push(attempt);
        }
        if found.len() == MOST_ATTEMPTS {
            break;
        }
    }
    found
}

pub(in crate::repair) fn attempt(
    text: &str,
    words: &[Range<usize>],
    misreading: Misreading,
    rarity: f32,
) -> Attempt {
    let mut attempt = Attempt::new(misreading, rarity);
    for range in words {
        match misreading.undo(&text[range.clone()]) {
            Some(word) if word == text[range.clone()] => {}
            Some(word) => attempt.edits.push(Edit::new(range.clone(), word, Fidelity::Exact)),
            None => attempt.strays += 1,
        }
    }
    attempt
}

/// Gathers the first words that `read_as` can show, and their bytes. Counts all such words.
fn sample(
    text: &str,
    words: &[Range<usize>],
    read_as: Charset,
    bytes: &mut Vec<u8>,
    shown: &mut String,
) -> usize {
    let origins = read_as.origins();
    let is_held = |word: &&str| word.chars().all(|c| c.is_ascii() || origins.of(c).is_some());
    bytes.clear();
    shown.clear();
    let mut held = 0;
    for word in words.iter().map(|range| &text[range.clone()]).filter(is_held) {
        held += 1;
        if bytes.len() < SAMPLE_BYTES {
            for c in word.chars().take(SAMPLE_BYTES).chain([' ']) {
                shown.push(c);
                match origins.of(c) {
                    Some(origin) => bytes.extend(origin),
                    None => bytes.push(c as u8),
                }
            }
        }
    }
    held
}

/// `plain` is the cost of the ASCII among `bytes`. `None` if they are malformed or read as `shown`.
fn rough_cost(bytes: &[u8], written_as: Charset, plain: &RoughCosts, shown: &str) -> Option<f32> {
    if !written_as.is_single_byte() {
        let decoded = written_as.decode(bytes);
        let allowed = u64::from(bytes.len() > SAMPLE_BYTES / 2);
        return (decoded.malformed <= allowed).then(|| RoughCosts::of(&decoded.text).lowest());
    }
    let (table, mut is_same, mut shown) = (written_as.table(), true, shown.chars());
    for &byte in bytes {
        is_same &= shown.next() == Some(table[usize::from(byte)]?);
    }
    let beyond_ascii =
        bytes.iter().filter(|byte| !byte.is_ascii()).filter_map(|&byte| table[usize::from(byte)]);
    (!is_same).then(|| plain.clone().with(beyond_ascii).lowest())
}

/// Whether every other byte is a control, as when an alphabet in UTF-16 is read byte by byte.
pub(in crate::repair) fn has_wide_rhythm(text: &str) -> bool {
    let controls = text.bytes().filter(|&byte| byte < 0x20).count();
    controls >= 2 && controls * 3 >= text.chars().count() && text.contains(|c: char| c > ' ')
}

pub(in crate::repair) fn wide_attempts(text: &str) -> Vec<Attempt> {
    // Read as UTF-16, a gap would give two bytes that were never there.
    if text.len() > LONGEST_WIDE || text.contains('\u{FFFD}') {
        return Vec::new();
    }
    // PHP writes the name of a property that is not public after its class, or `*`, between two NULs.
    if text.starts_with('\0') && text.matches('\0').count() == 2 {
        return Vec::new();
    }
    let (count, ascii) = (text.chars().count(), text.bytes().filter(u8::is_ascii).count());
    let has_rhythm = has_wide_rhythm(text) || text.contains('\0') && count > 3;
    let is_possible = |misreading: Misreading| match misreading.read_as.code_unit() {
        1 => {
            count.is_multiple_of(2)
                && (has_rhythm || text.contains('\0') || !text.contains(' ') && count > 3)
        }
        _ => ascii * 8 <= count && count > 1,
    };
    let attempt = |(misreading, rarity): (Misreading, f32)| {
        let undone = is_possible(misreading).then(|| misreading.undo(text))??;
        let is_junk = |c: char| {
            c.is_control() && !c.is_ascii_whitespace() || !crate::text::unicode::is_assigned(c)
        };
        if undone.contains(is_junk)
            || has_wide_rhythm(&undone)
            || !has_rhythm
                && RoughCosts::of(&undone).lowest() > RoughCosts::of(text).lowest() + WIDE_SLACK
        {
            return None;
        }
        // Digits and letters between tabs are Devanagari in UTF-16, but more often a table.
        let is_table = text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || "-.,".contains(c));
        let rarity = if is_table { rarity + EACH_TABLE_CHARACTER * count as f32 } else { rarity };
        let edits = vec![Edit::new(0..text.len(), undone, Fidelity::Exact)];
        Some(Attempt { edits, ..Attempt::new(misreading, rarity) })
    };
    WIDE.into_iter().filter_map(attempt).collect()
}

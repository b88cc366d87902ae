//! Undoing the classic mojibake: UTF-8 that was read as windows-1252 or Latin-1.

mod suspects;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use suspects::{Finding, Suspect};

use crate::charset::Charset;

const MOST_LAYERS: usize = 3;

/// One layer of mojibake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Misreading {
    pub written_as: Charset,
    pub read_as: Charset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Count, and change nothing.
    Nothing,
    /// Undo what is sure. The remains of a lost character stay.
    Sure,
    /// Also write U+FFFD for the remains of a lost character.
    MarkingLoss,
    /// Also undo what is only plausible.
    Plausible,
}

#[derive(Debug, Default)]
pub struct Repair<'a> {
    pub text: Cow<'a, str>,
    /// The layers that were found, outermost first.
    pub layers: Vec<Misreading>,
    /// Characters that a repair surely gets back.
    pub garbled: u64,
    /// Characters that were lost before the text got here.
    pub lost: u64,
    /// Of the lost, those that left remains other than a single U+FFFD.
    pub remains: u64,
    /// Suspected mojibake that is still in `text`, in order.
    pub left: Vec<Range<usize>>,
    /// Characters that may be garbled too, but not surely.
    pub doubtful: u64,
}

/// Repairs a line or a cell, each part of which is evidence for the rest.
pub fn repair(original: &str, reach: Reach) -> Repair<'_> {
    let mut repair = Repair { text: original.into(), ..Repair::default() };
    if original.is_ascii() {
        return repair;
    }
    let mut found = suspects::find(original);
    let untouched = (reach == Reach::Nothing).then(|| merged(Vec::new(), &found));
    // A repair removes the evidence that its neighbours are remains, so they are carried along.
    let mut remains = Vec::new();
    loop {
        remains = merged(remains, found.iter().filter(|suspect| suspect.finding == Finding::Lost));
        let undone = |suspect: &Suspect| match suspect.finding {
            Finding::Sure(c) => Some(c),
            Finding::Plausible(c) if reach == Reach::Plausible => Some(c),
            _ => None,
        };
        let edits: Vec<_> =
            found.iter().filter_map(|s| Some((s.range.clone(), undone(s)?))).collect();
        if edits.is_empty() || repair.layers.len() == MOST_LAYERS {
            break;
        }
        // An inner layer joins characters that the outer one has already counted.
        let joined: usize = edits.iter().map(|(_, c)| c.len_utf8()).sum();
        repair.garbled = repair.garbled.saturating_sub(joined as u64) + edits.len() as u64;
        repair.layers.push(misreading(&repair.text, &edits));
        shift(&mut remains, &edits);
        repair.text = apply(&repair.text, edits).into();
        found = suspects::find(&repair.text);
    }
    repair.doubtful =
        found.iter().filter(|s| matches!(s.finding, Finding::Plausible(_))).count() as u64;
    let marks: Vec<_> = remains.iter().map(|range| (range.clone(), '\u{FFFD}')).collect();
    repair.remains = marks.len() as u64;
    let marked = (repair.remains > 0).then(|| apply(&repair.text, marks));
    repair.lost = marked.as_deref().unwrap_or(&repair.text).matches('\u{FFFD}').count() as u64;
    if let (Some(marked), Reach::MarkingLoss | Reach::Plausible) = (marked, reach) {
        (found, remains) = (suspects::find(&marked), Vec::new());
        repair.text = marked.into();
    }
    repair.left = merged(remains, &found);
    match untouched {
        Some(left) => Repair { text: original.into(), left, ..repair },
        None => repair,
    }
}

/// What `text` turns into when its UTF-8 is read as `charset`.
pub fn misread(text: &str, charset: Charset) -> String {
    charset.decode(text.as_bytes()).text
}

/// `ranges` and those of `found`, in order and without overlaps.
fn merged<'a>(
    mut ranges: Vec<Range<usize>>,
    found: impl IntoIterator<Item = &'a Suspect>,
) -> Vec<Range<usize>> {
    ranges.extend(found.into_iter().map(|suspect| suspect.range.clone()));
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| later.start < earlier.end);
    ranges
}

/// Moves `ranges` to where they are after `edits`, which lie outside them.
fn shift(ranges: &mut [Range<usize>], edits: &[(Range<usize>, char)]) {
    let (mut edits, mut removed) = (edits.iter().peekable(), 0);
    for range in ranges {
        while let Some((edit, c)) = edits.next_if(|(edit, _)| edit.end <= range.start) {
            removed += edit.len() - c.len_utf8();
        }
        *range = range.start - removed..range.end - removed;
    }
}

fn misreading(text: &str, edits: &[(Range<usize>, char)]) -> Misreading {
    let mut garbled = edits.iter().flat_map(|(range, _)| text[range.clone()].chars());
    let is_latin_1 = |c: char| c.is_control() && Charset::WINDOWS_1252.byte_for(c).is_none();
    let read_as = if garbled.any(is_latin_1) { Charset::LATIN_1 } else { Charset::WINDOWS_1252 };
    Misreading { written_as: Charset::UTF_8, read_as }
}

fn apply(text: &str, edits: Vec<(Range<usize>, char)>) -> String {
    let (mut changed, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, c) in edits {
        changed += &text[copied..range.start];
        changed.push(c);
        copied = range.end;
    }
    changed + &text[copied..]
}

//! What a segmenter has found in one stretch of text.

use std::collections::BTreeMap;
use std::ops::Range;

use super::quoting::{FIXED, Meaning};
use super::value::{Escape, Mapping};
use super::{
    Ending, Flaw, FlawKind, Key, KeyPart, Kin, Label, Place, Role, SyntaxFault, Value, seam,
};
use crate::text::unicode::lines::LineEnds;

/// A longer value is taken in pieces, so that memory does not grow with it.
pub const LONGEST_WHOLE: usize = 96 << 10;
/// Short enough that no scrap is left over, which would have too little evidence of its own.
pub(super) const LONGEST_PIECE: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowSpan {
    /// From 0.
    pub number: u64,
    pub line: u64,
    /// Without its line end.
    pub written: Range<usize>,
    /// Which of the values are its cells.
    pub cells: Range<usize>,
    /// How many cells most rows have.
    pub columns: usize,
    /// As where two files have been joined.
    pub repeats_header: bool,
}

/// A number in the text that says how many bytes a later part has, and has to follow it.
#[derive(Clone, Debug)]
pub struct Length {
    pub digits: Range<usize>,
    pub measured: Range<usize>,
    /// What that part has as it stands, in UTF-8 and with its escapes undone.
    pub bytes: usize,
    pub kin: Kin,
}

struct Entry {
    label: Label,
    written: Range<usize>,
    /// Without its quotes.
    inside: Range<usize>,
    /// Where its escapes end among all of them, and its text among those that had any.
    ends: (usize, usize),
}

/// All ranges are in the text that was segmented, and each list is in order.
#[derive(Default)]
pub struct Segments {
    entries: Vec<Entry>,
    escapes: Vec<Escape>,
    unescaped: String,
    /// The line ends before an index.
    counted: (LineEnds, usize),
    pub rows: Vec<RowSpan>,
    pub flaws: Vec<Flaw>,
    /// Names of the encoding, each with what it has to be once the text is UTF-8.
    pub declarations: Vec<(Range<usize>, &'static str)>,
    /// One that lies inside another's part comes before it.
    pub lengths: Vec<Length>,
    pub keys: Vec<KeyPart>,
    /// Which of a page's tables the rows are, from 0, and how many it has.
    pub page_table: Option<(usize, usize)>,
}

impl Segments {
    /// For a stretch that comes after these `lines`.
    pub fn after(lines: LineEnds) -> Self {
        Self { counted: (lines, 0), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has_fonts(&self) -> bool {
        self.entries.iter().any(|entry| entry.label.font.is_some())
    }

    pub fn has_escapes(&self) -> bool {
        !self.escapes.is_empty()
    }

    pub fn value<'a>(&'a self, source: &'a str, index: usize) -> Value<'a> {
        let Entry { label, written, inside, ends } = &self.entries[index];
        let starts = index.checked_sub(1).map_or((0, 0), |last| self.entries[last].ends);
        let escapes = &self.escapes[starts.0..ends.0];
        let text = if escapes.is_empty() {
            &source[inside.clone()]
        } else {
            &self.unescaped[starts.1..ends.1]
        };
        Value {
            text,
            label,
            written: written.clone(),
            source,
            mapping: Mapping { start: inside.start, escapes },
            skipped: 0,
        }
    }

    /// The place of the value that holds `index`, or that ends there.
    pub fn place_at(&self, index: usize) -> Option<&Place> {
        let passed = self.entries.partition_point(|entry| entry.written.start <= index);
        let entry = self.entries[..passed].last().filter(|entry| index <= entry.written.end)?;
        Some(&entry.label.place)
    }

    /// Which of the values lie in `range`.
    pub fn values_in(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.entries.partition_point(|entry| entry.written.start < range.start);
        first..self.entries.partition_point(|entry| entry.written.end <= range.end).max(first)
    }

    /// The innermost that `range` lies in.
    pub fn key_at(&self, range: &Range<usize>) -> Option<Key> {
        let next = self.keys.get(self.keys.partition_point(|part| part.written.end < range.end))?;
        (next.written.start <= range.start).then_some(next.key)
    }

    /// Whether a length counts `range`.
    pub fn is_measured(&self, range: &Range<usize>) -> bool {
        let next =
            self.lengths.get(self.lengths.partition_point(|own| own.measured.end < range.end));
        next.is_some_and(|length| length.measured.start <= range.start)
    }

    /// The digits that have to change, among the lengths that `follow` their kin's values. `growth`
    /// says by how many bytes what is at each index of `text` has grown, with its escapes undone.
    pub fn new_lengths(
        &self,
        text: &str,
        mut growth: BTreeMap<usize, isize>,
        follow: impl Fn(Kin) -> bool,
    ) -> Vec<(Range<usize>, String)> {
        let mut changed = Vec::new();
        for Length { digits, measured, bytes, .. } in
            self.lengths.iter().filter(|own| follow(own.kin))
        {
            let grown = growth.range(measured.clone()).map(|(_, by)| by).sum();
            let now = bytes.saturating_add_signed(grown);
            if text[digits.clone()].parse() != Ok(now) {
                growth.insert(digits.start, now.to_string().len() as isize - digits.len() as isize);
                changed.push((digits.clone(), now.to_string()));
            }
        }
        changed
    }

    /// One that is too long to be one value is too long to be a key.
    pub(super) fn push_key(&mut self, key: Key, written: Range<usize>) {
        self.keys.extend((written.len() <= LONGEST_WHOLE).then_some(KeyPart { key, written }));
    }

    /// The line that `index` is on. It never goes back, so that each line end is counted once.
    pub(super) fn line_at(&mut self, text: &str, index: usize) -> u64 {
        let (ends, passed) = &mut self.counted;
        if let Some(between) = text.as_bytes().get(*passed..index) {
            ends.count(between);
            *passed = index;
        }
        ends.line()
    }

    /// A fault at the character at `index`, or at the last one. It lies on `line`, if not its own.
    pub(super) fn report(
        &mut self,
        text: &str,
        index: usize,
        fault: SyntaxFault,
        line: Option<u64>,
    ) {
        let start = text.floor_char_boundary(index.min(text.len().saturating_sub(1)));
        let line = line.unwrap_or_else(|| self.line_at(text, start));
        let (kind, range) =
            (FlawKind::Syntax { fault, line }, start..text.ceil_char_boundary(start + 1));
        self.flaws.push(Flaw { kind, range, place: Place::Line(line) });
    }

    /// A value that is written as itself.
    pub(super) fn push(&mut self, written: Range<usize>, label: Label) {
        self.push_entry(written.clone(), written, label);
    }

    /// `escapes` gives each one's part of `text`, and what it means.
    pub(super) fn push_escaped<M: IntoIterator<Item = char>>(
        &mut self,
        text: &str,
        [written, inside]: [Range<usize>; 2],
        escapes: impl Iterator<Item = (Range<usize>, M)>,
        label: Label,
    ) {
        let (start, earlier, mut copied) = (self.unescaped.len(), self.escapes.len(), inside.start);
        for (written, meaning) in escapes {
            self.unescaped += &text[copied..written.start];
            let before = self.unescaped.len() - start;
            self.unescaped.extend(meaning);
            copied = written.end;
            self.escapes.push(Escape { meaning: before..self.unescaped.len() - start, written });
        }
        if self.escapes.len() > earlier {
            self.unescaped += &text[copied..inside.end];
        }
        self.push_entry(written, inside, label);
    }

    fn push_entry(&mut self, written: Range<usize>, inside: Range<usize>, label: Label) {
        let ends = (self.escapes.len(), self.unescaped.len());
        self.entries.push(Entry { label, written, inside, ends });
    }

    /// A value in its label's quoting, or several if it has escapes that pass through.
    fn push_quoted(&mut self, text: &str, range: Range<usize>, label: &Label) {
        let (mut start, mut known) = (range.start, Vec::new());
        let last = std::iter::once((range.end..range.end, Meaning::Unknown));
        for (written, meaning) in label.quoting.escapes(text, range.clone()).chain(last) {
            if meaning != Meaning::Unknown {
                known.push((written, if let Meaning::Char(c) = meaning { Some(c) } else { None }));
                continue;
            }
            let part = std::mem::replace(&mut start, written.end)..written.start;
            if !part.is_empty() {
                self.push_escaped(text, [part.clone(), part], known.drain(..), label.clone());
            }
        }
    }

    /// A value of any length, which ends with `range` only if `ending` is the last. Gives how far it
    /// has been taken. Where it is cut depends on its own text alone.
    pub(super) fn push_pieces(
        &mut self,
        text: &str,
        mut range: Range<usize>,
        ending: Ending,
        label: &Label,
    ) -> usize {
        let seam = |range: &Range<usize>, len: usize| {
            let most = text.floor_char_boundary(range.start + len);
            let looked_at =
                range.start..text.floor_char_boundary(range.end.min(range.start + LONGEST_WHOLE));
            let (plain, escapes) = label.quoting.undo(text, looked_at, most);
            let index =
                Mapping { start: range.start, escapes: &escapes }.index(seam::near_end(&plain));
            if index > range.start { index } else { most }
        };
        while range.len() > LONGEST_WHOLE {
            let end = seam(&range, LONGEST_PIECE);
            self.push_quoted(text, range.start..end, label);
            range.start = end;
        }
        match ending {
            // Half a value is better than nothing only where there is nothing else.
            Ending::Cut if self.entries.is_empty() => range.end = seam(&range, range.len()),
            Ending::Cut | Ending::More => return range.start,
            Ending::Last => {}
        }
        self.push_quoted(text, range.clone(), label);
        range.end
    }

    /// A comment or the like, in which garbled text is reported and left to the user.
    pub(super) fn push_fixed(&mut self, text: &str, range: Range<usize>) {
        if !text[range.clone()].is_ascii() {
            let label = Label::on_line(self.line_at(text, range.start), Role::Code, &FIXED);
            self.push_whole(text, range, &label);
        }
    }

    /// A value that is all there.
    pub(super) fn push_whole(&mut self, text: &str, range: Range<usize>, label: &Label) {
        self.push_pieces(text, range, Ending::Last, label);
    }
}

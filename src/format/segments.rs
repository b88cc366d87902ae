//! What a segmenter has found in one stretch of text.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::quoting::{EscapedPart, FIXED, Meaning};
use super::seam::{LONGEST_PIECE, LONGEST_WHOLE};
use super::value::Mapping;
use super::{
    Ending, Flaw, FlawKind, Key, KeyPart, Kin, Label, Place, Role, RowFix, SyntaxFault, Value, seam,
};
use crate::text::unicode::lines::LineEnds;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowSpan {
    /// From 0.
    pub number: u64,
    pub line: u64,
    /// Without its line end.
    pub written: Range<usize>,
    /// Which of the values are its cells.
    pub cells: Range<usize>,
    /// How many empty cells at its end are not written, as in a sheet that is mostly empty.
    pub omitted: usize,
    /// How many cells most rows have.
    pub columns: usize,
    /// As where two files have been joined.
    pub repeats_header: bool,
}

/// Lines that are not taken as they are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MendedRow {
    pub written: Range<usize>,
    pub after: String,
    pub how: RowFix,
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

/// An index into a text that is held in memory. The limits keep those far below 4 GiB.
#[inline]
pub(super) fn narrow(index: usize) -> u32 {
    u32::try_from(index).expect("no text that is held has 4 GiB")
}

#[inline]
pub(super) fn widen([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}

/// Where a value is. Every value has one, so it is kept small.
struct Extent {
    written: [u32; 2],
    /// Without its quotes.
    inside: [u32; 2],
    /// Where its escapes end among all of them, and its text among those that had any.
    ends: [u32; 2],
    label: SharedLabel,
}

/// The cells of a row share one label, and so do plain lines.
#[derive(Clone, Copy)]
pub(super) struct SharedLabel {
    number: u32,
    /// How many cells or lines after that label's place the value is.
    steps: u32,
}

impl SharedLabel {
    #[inline]
    pub fn after(self, steps: usize) -> Self {
        Self { steps: steps as u32, ..self }
    }
}

/// All ranges are in the text that was segmented, and each list is in order.
#[derive(Default)]
pub struct Segments {
    extents: Vec<Extent>,
    labels: Vec<Label>,
    /// One for each value. They are made only once a value that shares its label is asked for.
    own_labels: OnceCell<Vec<Label>>,
    escapes: Vec<EscapedPart>,
    unescaped: String,
    /// The line ends before an index.
    counted: (LineEnds, usize),
    pub rows: Vec<RowSpan>,
    pub mended: Vec<MendedRow>,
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
    /// For a stretch that comes after these `lines`, and may have about so many `values`.
    pub fn after(lines: LineEnds, values: usize) -> Self {
        Self { counted: (lines, 0), extents: Vec::with_capacity(values), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.extents.len()
    }

    pub fn has_fonts(&self) -> bool {
        self.labels.iter().any(|label| label.font.is_some())
    }

    pub fn has_escapes(&self) -> bool {
        !self.escapes.is_empty()
    }

    #[inline]
    pub fn value<'a>(&'a self, source: &'a str, index: usize) -> Value<'a> {
        self.labelled_value(source, index, self.kept_label(index))
    }

    /// For looking at a few values without making the labels of all. `label` is [`Self::label`].
    #[inline]
    pub fn labelled_value<'a>(
        &'a self,
        source: &'a str,
        index: usize,
        label: &'a Label,
    ) -> Value<'a> {
        let Extent { written, inside, ends, .. } = self.extents[index];
        let starts = self.starts(index);
        Value {
            text: self.text(source, index).0,
            label,
            written: widen(written),
            source,
            mapping: Mapping {
                start: inside[0] as usize,
                escapes: &self.escapes[widen([starts[0], ends[0]])],
            },
            skipped: 0,
        }
    }

    /// A value's text. If it has no escapes, also where it is written, with any quotes.
    #[inline(always)]
    pub fn text<'a>(&'a self, source: &'a str, index: usize) -> (&'a str, Option<Range<usize>>) {
        let (extent, starts) = (&self.extents[index], self.starts(index));
        if starts[0] == extent.ends[0] {
            (&source[widen(extent.inside)], Some(widen(extent.written)))
        } else {
            (&self.unescaped[widen([starts[1], extent.ends[1]])], None)
        }
    }

    #[inline]
    fn starts(&self, index: usize) -> [u32; 2] {
        index.checked_sub(1).map_or([0, 0], |last| self.extents[last].ends)
    }

    #[inline]
    pub fn label(&self, index: usize) -> Label {
        let SharedLabel { number, steps } = self.extents[index].label;
        self.labels[number as usize].after(steps)
    }

    #[inline]
    fn kept_label(&self, index: usize) -> &Label {
        let all = || (0..self.len()).map(|index| self.label(index)).collect();
        match self.extents[index].label {
            SharedLabel { number, steps: 0 } => &self.labels[number as usize],
            _ => &self.own_labels.get_or_init(all)[index],
        }
    }

    /// The place of the value that holds `index`, or that ends there.
    pub fn place_at(&self, index: usize) -> Option<&Place> {
        let passed = self.extents.partition_point(|own| widen(own.written).start <= index);
        let last = passed.checked_sub(1)?;
        (index <= widen(self.extents[last].written).end).then(|| &self.kept_label(last).place)
    }

    /// Which of the values lie in `range`.
    pub fn values_in(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.extents.partition_point(|own| widen(own.written).start < range.start);
        first..self.extents.partition_point(|own| widen(own.written).end <= range.end).max(first)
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
        let label = self.share(label);
        self.push_extent([written.clone(), written], label);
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
            self.escapes
                .push(EscapedPart { meaning: before..self.unescaped.len() - start, written });
        }
        if self.escapes.len() > earlier {
            self.unescaped += &text[copied..inside.end];
        }
        let label = self.share(label);
        self.push_extent([written, inside], label);
    }

    #[inline]
    pub(super) fn share(&mut self, label: Label) -> SharedLabel {
        self.own_labels.take();
        self.labels.push(label);
        SharedLabel { number: narrow(self.labels.len() - 1), steps: 0 }
    }

    #[inline]
    pub(super) fn push_extent(&mut self, [written, inside]: [Range<usize>; 2], label: SharedLabel) {
        let end = narrow(written.end);
        self.extents.push(Extent {
            written: [written.start as u32, end],
            inside: [inside.start as u32, inside.end as u32],
            ends: [self.escapes.len() as u32, self.unescaped.len() as u32],
            label,
        });
    }

    /// Takes back the values from number `len` on, which have no escapes.
    pub(super) fn truncate(&mut self, len: usize) {
        self.extents.truncate(len);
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
            Ending::Cut if self.extents.is_empty() => range.end = seam(&range, range.len()),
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

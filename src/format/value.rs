//! A value: the text that repair and cleaning see, with none of the syntax around it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::quoting::{CODE, EscapedPart, PLAIN, Quoting};
use super::seam::{LONGEST_PIECE, LONGEST_WHOLE};
use super::{Path, seam};

/// Where a value is, as a person would look for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Line(u64),
    /// `row` and `column` count from 0. `line` is the one on which the row starts.
    Cell {
        row: u64,
        column: usize,
        line: u64,
    },
    Path {
        path: Path,
        line: u64,
    },
}

/// Values with the same kin are evidence about each other, as the cells of a column are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kin(u64);

impl Kin {
    pub const fn of_column(column: usize) -> Self {
        Self(column as u64)
    }

    /// Beyond any table's columns, for kin of another kind.
    pub fn column(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }

    /// That of the values which have this `name` within this kin.
    pub(super) fn within(self, name: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.0, name).hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Prose,
    /// It names its kin.
    Heading,
    /// A question mark in it may well be meant.
    Code,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub place: Place,
    pub kin: Kin,
    pub role: Role,
    pub quoting: &'static Quoting,
    /// The legacy font that its face name stands for.
    pub font: Option<crate::read::font::Font>,
}

impl Label {
    /// For a value that is known by its line and has no kin in particular.
    pub(super) fn on_line(line: u64, role: Role, quoting: &'static Quoting) -> Self {
        Self { place: Place::Line(line), kin: Kin::default(), role, quoting, font: None }
    }

    /// `line` is the one on which the row starts.
    #[inline]
    pub(super) fn of_cell(row: u64, column: usize, line: u64, role: Role) -> Self {
        let (place, kin) = (Place::Cell { row, column, line }, Kin::of_column(column));
        Self { place, kin, role, quoting: &PLAIN, font: None }
    }

    /// That of the value which is so many cells or lines further on.
    #[inline]
    pub(super) fn after(&self, steps: u32) -> Self {
        match self.place {
            Place::Cell { row, column, line } if steps > 0 => {
                Self::of_cell(row, column + steps as usize, line, self.role)
            }
            Place::Line(line) => Self { place: Place::Line(line + u64::from(steps)), ..*self },
            Place::Cell { .. } | Place::Path { .. } => self.clone(),
        }
    }
}

#[derive(Clone)]
pub struct Value<'a> {
    /// With the format's escapes undone.
    pub text: &'a str,
    pub label: &'a Label,
    /// Its part of the text that was segmented, with any quotes that are its own.
    pub written: Range<usize>,
    pub(super) source: &'a str,
    pub(super) mapping: Mapping<'a>,
    /// For a piece, how much of the mapped text comes before it.
    pub(super) skipped: usize,
}

/// From a text with its escapes undone to the text that was segmented.
#[derive(Clone, Copy)]
pub(super) struct Mapping<'a> {
    /// Where its first character is written.
    pub start: usize,
    pub escapes: &'a [EscapedPart],
}

impl Mapping<'_> {
    /// `passed` of the escapes come before `index`.
    fn after(self, passed: usize, index: usize) -> usize {
        let found = match self.escapes[..passed].last() {
            Some(escape) => escape.written.end + index - escape.meaning.end,
            None => self.start + index,
        };
        self.escapes.get(passed).map_or(found, |next| found.min(next.written.start))
    }

    pub fn index(self, index: usize) -> usize {
        self.after(self.escapes.partition_point(|escape| escape.meaning.end <= index), index)
    }

    /// Without what stands for nothing at either end, such as a tag.
    pub fn range(self, Range { start, end }: Range<usize>) -> Range<usize> {
        let passed = self
            .escapes
            .partition_point(|escape| escape.meaning.end <= end && escape.meaning.start < end);
        self.index(start)..self.after(passed, end).max(self.index(start))
    }
}

impl<'a> Value<'a> {
    /// Where the character at `index` is in the text that was segmented.
    pub fn written_index(&self, index: usize) -> usize {
        self.mapping.index(self.skipped + index)
    }

    pub fn written_range(&self, range: Range<usize>) -> Range<usize> {
        self.mapping.range(self.skipped + range.start..self.skipped + range.end)
    }

    /// Of at most [`LONGEST_WHOLE`] each. They are for reading and repairing: only the whole is written back.
    pub fn pieces(&self) -> impl Iterator<Item = Self> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = Some(&self.text[start..]).filter(|rest| !rest.is_empty())?;
            let most = rest.floor_char_boundary(LONGEST_PIECE);
            let len = match rest.len() > LONGEST_WHOLE {
                true => Some(seam::near_end(&rest[..most])).filter(|&len| len > 0).unwrap_or(most),
                false => rest.len(),
            };
            start += len;
            Some(self.part(start - len..start))
        })
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let (written, skipped) = (self.written_range(range.clone()), self.skipped + range.start);
        Self { text: &self.text[range], written, skipped, ..*self }
    }

    pub fn labelled(self, label: &'a Label) -> Self {
        Self { label, ..self }
    }

    /// The characters beyond ASCII that are written as escapes.
    pub fn escaped_characters(&self) -> impl Iterator<Item = Range<usize>> {
        let meanings = self.mapping.escapes.iter().map(|escape| escape.meaning.clone());
        meanings.filter(|meaning| meaning.len() > 1)
    }

    /// Those of them that are written as two references, one for each half in UTF-16.
    pub fn split_pairs(&self) -> impl Iterator<Item = Range<usize>> {
        let is_split = |escape: &&EscapedPart| self.source[escape.written.clone()].contains(";&#");
        self.mapping.escapes.iter().filter(is_split).map(|escape| escape.meaning.clone())
    }

    fn escapes_in(&self, range: Range<usize>) -> impl Iterator<Item = &'a EscapedPart> {
        let all = self.mapping.escapes;
        let later = &all[all.partition_point(|escape| escape.meaning.start < range.start)..];
        later.iter().take_while(move |escape| escape.meaning.end <= range.end)
    }

    /// The line breaks within `range` that stand for a space: where each is in the text, and how it is written.
    pub(super) fn folds(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        let spaces = self.escapes_in(range).filter(|escape| escape.meaning.len() == 1);
        let written =
            spaces.map(|escape| (escape.meaning.start, &self.source[escape.written.clone()]));
        written.filter(|(_, written)| written.starts_with(['\r', '\n']))
    }

    /// How each other ASCII character that is escaped within `range` is spelled.
    pub(super) fn ascii_escapes(&self, range: Range<usize>) -> BTreeMap<char, &'a str> {
        let within = self.escapes_in(range);
        // An entity with no semicolon would run into what follows it.
        let is_closed = |written: &str| !written.starts_with('&') || written.ends_with(';');
        let spelling = |escape: &EscapedPart| {
            (
                char::from(self.text.as_bytes()[escape.meaning.start]),
                &self.source[escape.written.clone()],
            )
        };
        within
            .filter(|escape| escape.meaning.len() == 1)
            .map(spelling)
            .filter(|(_, written)| is_closed(written) && !written.starts_with(['\r', '\n']))
            .collect()
    }

    /// A value that holds JSON has that syntax to keep as well.
    pub(super) fn reserved(&self) -> &'static str {
        let own = self.label.quoting;
        let holds_json = !own.markers.is_empty()
            && ["{\"", "[{\"", "[\""].iter().any(|start| self.text.starts_with(start));
        if holds_json && own.reserved.is_empty() { CODE.reserved } else { own.reserved }
    }
}

/// Whether `old` and `new` have the same ones of the `reserved` characters, in the same order.
pub fn keeps_reserved(reserved: &str, old: &str, new: &str) -> bool {
    let is_reserved = |byte: &u8| reserved.as_bytes().contains(byte);
    reserved.is_empty() || old.bytes().filter(is_reserved).eq(new.bytes().filter(is_reserved))
}

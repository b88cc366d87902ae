//! Text as a reader sees it, which knows where in the page each character is written.

use std::ops::Range;

use crate::format::markup::entities::HTML_TEXT;
use crate::format::quoting::{EscapedPart, Meaning};
use crate::format::value::Mapping;

/// With its white space collapsed, and a line feed where the page breaks the line.
#[derive(Clone, Default)]
pub struct Phrase {
    pub text: String,
    /// From its first character to its last.
    pub written: Range<usize>,
    pub(super) escapes: Vec<EscapedPart>,
    /// What comes before the next character, if one comes.
    pending: String,
    /// Whether a digit that comes next must not join one that came last.
    parts_digits: bool,
}

/// Whether white space counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    Collapsed,
    Preformatted,
}

impl Phrase {
    /// An empty one.
    pub(super) fn at(index: usize) -> Self {
        Self { written: index..index, ..Self::default() }
    }

    /// Where a part of its text is written.
    pub fn written_range(&self, range: Range<usize>) -> Range<usize> {
        Mapping { start: self.written.start, escapes: &self.escapes }.range(range)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn space(&mut self) {
        if self.pending.is_empty() {
            self.pending.push(' ');
        }
    }

    pub(super) fn part_digits(&mut self) {
        self.parts_digits = self.text.ends_with(|c: char| c.is_ascii_digit());
    }

    /// As `<br>` does.
    pub(super) fn break_line(&mut self) {
        if self.pending == " " {
            self.pending.clear();
        }
        self.pending.push('\n');
    }

    /// As a block does, which adds no empty line.
    pub(super) fn end_line(&mut self) {
        if !self.pending.contains('\n') {
            self.break_line();
        }
    }

    pub(super) fn append(&mut self, page: &str, range: Range<usize>, spacing: Spacing) {
        let mut at = range.start;
        for (written, meaning) in HTML_TEXT.escapes(page, range.clone()) {
            self.append_plain(page, at..written.start, spacing);
            at = written.end;
            match meaning {
                Meaning::Char(c) if c.is_ascii_whitespace() && spacing == Spacing::Collapsed => {
                    self.space()
                }
                Meaning::Char(c) => self.push(page, written, c.encode_utf8(&mut [0; 4])),
                _ => self.push(page, written.clone(), &htmlize::unescape(&page[written])),
            }
        }
        self.append_plain(page, at..range.end, spacing);
    }

    fn append_plain(&mut self, page: &str, range: Range<usize>, spacing: Spacing) {
        let is_gap = |c: char| {
            if spacing == Spacing::Collapsed {
                c.is_ascii_whitespace()
            } else {
                c == '\n' || c == '\r'
            }
        };
        let mut at = range.start;
        for part in page[range].split_inclusive(is_gap) {
            let word = part.strip_suffix(is_gap).unwrap_or(part);
            if !word.is_empty() {
                self.push(page, at..at + word.len(), word);
            }
            match spacing {
                Spacing::Collapsed if word.len() < part.len() => self.space(),
                Spacing::Preformatted if part.ends_with('\n') => self.pending.push('\n'),
                Spacing::Collapsed | Spacing::Preformatted => {}
            }
            at += part.len();
        }
    }

    fn push(&mut self, page: &str, written: Range<usize>, meaning: &str) {
        if std::mem::take(&mut self.parts_digits)
            && meaning.starts_with(|c: char| c.is_ascii_digit())
        {
            self.space();
        }
        let pending = std::mem::take(&mut self.pending);
        if self.text.is_empty() {
            self.written.start = written.start;
        } else {
            self.add(page, self.written.end..written.start, &pending);
        }
        self.written.end = written.end;
        self.add(page, written, meaning);
    }

    fn add(&mut self, page: &str, written: Range<usize>, meaning: &str) {
        let start = self.text.len();
        self.text += meaning;
        if page[written.clone()] != *meaning {
            self.escapes.push(EscapedPart { meaning: start..self.text.len(), written });
        }
    }
}

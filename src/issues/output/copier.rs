//! An output that is mostly its input, and is copied in stretches as long as possible.

use std::ops::Range;

pub(super) struct Copier<'a> {
    source: &'a str,
    out: String,
    /// The part of the source that comes after `out`.
    pending: Range<usize>,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, out: String::with_capacity(source.len() * 9 / 8), pending: 0..0 }
    }

    /// Appends a part of the source.
    #[inline]
    pub fn copy(&mut self, range: Range<usize>) {
        if range.start != self.pending.end {
            self.text();
            self.pending.start = range.start;
        }
        self.pending.end = range.end;
    }

    /// Appends an ASCII character, which is often the next one in the source.
    #[inline]
    pub fn push(&mut self, ascii: u8) {
        if self.source.as_bytes().get(self.pending.end) == Some(&ascii) {
            self.pending.end += 1;
        } else {
            self.text().push(char::from(ascii));
        }
    }

    /// All so far, to be added to.
    #[inline]
    pub fn text(&mut self) -> &mut String {
        if !self.pending.is_empty() {
            self.out += &self.source[self.pending.clone()];
            self.pending.start = self.pending.end;
        }
        &mut self.out
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.out.len() + self.pending.len()
    }
}

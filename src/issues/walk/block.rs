//! A stretch of decoded text that knows its values and its bytes.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::format::{Label, Segments};
use crate::issues::Site;
use crate::issues::Stop;
use crate::issues::walk::blocks::{BLOCK_BYTES, text_span};
use crate::read::charset::{Charset, Passage, Reader};
use crate::read::error::ReadError;
use crate::text::unicode::first_boundary;
use crate::text::unicode::lines::LineEnds;

/// A value can lie in two parts, and a view can show the end of one and the start of the next.
const MAPPED_PARTS: usize = 3;

/// Where a block starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockStart {
    pub lines: LineEnds,
    /// The characters before it on its line.
    pub column: u64,
}

impl BlockStart {
    pub fn after(mut self, text: &str) -> Self {
        self.lines.count(text.as_bytes());
        let line_start = memchr::memrchr2(b'\n', b'\r', text.as_bytes()).map(|index| index + 1);
        self.column = line_start.map_or(self.column, |_| 0)
            + text[line_start.unwrap_or(0)..].chars().count() as u64;
        self
    }
}

pub struct Block {
    pub span: Span,
    pub text: String,
    /// Where each U+FFFD for malformed bytes is in the text, and those bytes.
    pub faults: Vec<(usize, Span)>,
    pub start: BlockStart,
    /// The line ends up to its own end, once a walk has counted them.
    pub lines_to_end: LineEnds,
    pub segments: Segments,
    pub(in crate::issues) cancellation: Arc<AtomicBool>,
    pub(in crate::issues) reader: Reader,
    /// The pieces that it was decoded in, by where each starts in the text.
    parts: Vec<(usize, Span)>,
    /// The parts that were looked into last.
    mapped: RefCell<Vec<(usize, Passage)>>,
}

impl Block {
    pub(in crate::issues) fn read(reader: &Reader, span: Span) -> Result<Self, ReadError> {
        let mut faults = Vec::new();
        let text = reader.read(span, |bytes, index| faults.push((index, bytes)));
        // After the read, so that no byte of a later version gets through.
        reader.source().ensure_unchanged()?;
        Ok(Self {
            span,
            text: text?,
            faults,
            start: BlockStart::default(),
            lines_to_end: LineEnds::default(),
            segments: Segments::default(),
            cancellation: Arc::default(),
            reader: reader.clone(),
            parts: vec![(0, span)],
            mapped: RefCell::default(),
        })
    }

    /// All of the text in the first `limit` bytes, with no segments.
    pub fn up_to(reader: &Reader, limit: u64, progress: &Progress) -> Result<Self, Stop> {
        let all = text_span(reader).within(Span::new(0, limit));
        let mut block = Self::read(reader, Span::at(all.start, 0))?;
        for near in (all.start..all.end).step_by(BLOCK_BYTES as usize) {
            progress.report(near, all.end)?;
            let end = reader.boundary(all.end.min(near + BLOCK_BYTES));
            block.append(Self::read(reader, Span::new(block.span.end, end))?);
        }
        Ok(block)
    }

    /// Those of the values in `range`, until nobody wants the result.
    pub fn sites_in(&self, range: Range<usize>) -> impl Iterator<Item = Site<'_>> {
        let wanted = range.take_while(|_| !self.is_cancelled());
        wanted.map(|index| Site {
            value: self.segments.value(&self.text, index),
            index,
            block: self,
        })
    }

    pub(in crate::issues) fn is_cancelled(&self) -> bool {
        self.cancellation.load(Relaxed)
    }

    /// One value, without the cost of labelling the others. `label` is [`Segments::label`].
    pub(in crate::issues) fn site<'a>(&'a self, index: usize, label: &'a Label) -> Site<'a> {
        Site { value: self.segments.labelled_value(&self.text, index, label), index, block: self }
    }

    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.sites_in(0..self.segments.len())
    }

    /// Its faults, but for those whose numbers are in one of the `ranges`.
    pub(in crate::issues) fn faults_outside(
        &self,
        ranges: Vec<Range<usize>>,
    ) -> impl Iterator<Item = &(usize, Span)> {
        let mut is_outside = vec![true; self.faults.len()];
        ranges.into_iter().for_each(|range| is_outside[range].fill(false));
        self.faults
            .iter()
            .zip(is_outside)
            .filter_map(|(fault, is_outside)| is_outside.then_some(fault))
    }

    pub fn is_at_end(&self) -> bool {
        self.span.end == self.reader.source().len()
    }

    fn is_verbatim(&self) -> bool {
        self.reader.is_utf8() && self.faults.is_empty()
    }

    /// The offset in the source of the character at `index`.
    pub fn offset_of(&self, index: usize) -> u64 {
        if self.is_verbatim() {
            return self.span.start + index as u64;
        }
        let part = self.parts.partition_point(|&(start, _)| start <= index) - 1;
        let (start, span) = self.parts[part];
        let mut mapped = self.mapped.borrow_mut();
        let known = mapped.iter().position(|(known, _)| *known == part).unwrap_or_else(|| {
            mapped.truncate(MAPPED_PARTS - 1);
            mapped.insert(0, (part, self.reader.passage(span)));
            0
        });
        mapped[known].1.offset_of(index - start)
    }

    /// The first character that starts at `offset` or later.
    pub fn index_of(&self, offset: u64) -> usize {
        let part = self.parts.partition_point(|(_, span)| span.start <= offset).saturating_sub(1);
        let start = self.parts[part].0;
        let end = self.parts.get(part + 1).map_or(usize::MAX, |next| next.0).min(self.text.len());
        start
            + first_boundary(&self.text[start..end], |index| {
                self.offset_of(start + index) >= offset
            })
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        Span::new(self.offset_of(range.start), self.offset_of(range.end))
    }

    /// Like [`Self::offset_of`], and quick where little follows `index`.
    fn offset_near_end(&self, index: usize) -> u64 {
        let (tail, charset) = (&self.text[index..], self.reader.charset());
        let is_regular =
            self.reader.mix().is_none() && self.faults.last().is_none_or(|fault| fault.0 < index);
        let len = match charset {
            _ if tail.is_empty() => Some(0),
            _ if !is_regular => None,
            Charset::UTF_8 => Some(tail.len()),
            Charset::UTF_16LE | Charset::UTF_16BE => Some(2 * tail.encode_utf16().count()),
            _ => charset.is_single_byte().then(|| tail.chars().count()),
        };
        if let Some(len) = len {
            return self.span.end - len as u64;
        }
        // No encoding takes more than this for a byte of UTF-8, escapes and all.
        let reach = tail.len() as u64 * 6 + 16;
        let end = (reach < self.span.len())
            .then(|| self.reader.passage(Span::new(self.span.end - reach, self.span.end)));
        let found =
            end.and_then(|end| Some(end.offset_of(end.text.len().checked_sub(tail.len())?)));
        found.unwrap_or_else(|| self.offset_of(index))
    }

    /// The part from `index` on, which does not know yet where it starts.
    pub(in crate::issues) fn split_off(&mut self, index: usize) -> Self {
        let offset = self.offset_near_end(index);
        let moved = |(start, span): (usize, Span)| (start.saturating_sub(index), span);
        let faults = self.faults.split_off(self.faults.partition_point(|fault| fault.0 < index));
        let later = &self.parts[self.parts.partition_point(|part| part.0 <= index) - 1..];
        let mut parts: Vec<_> = later.iter().copied().map(moved).collect();
        parts[0].1.start = offset;
        let (text, span) = (self.text.split_off(index), Span::new(offset, self.span.end));
        self.span.end = offset;
        let (start, reader) = (BlockStart::default(), self.reader.clone());
        Self {
            span,
            text,
            faults: faults.into_iter().map(moved).collect(),
            start,
            lines_to_end: LineEnds::default(),
            segments: Segments::default(),
            cancellation: Arc::clone(&self.cancellation),
            reader,
            parts,
            mapped: RefCell::default(),
        }
    }

    pub(in crate::issues) fn append(&mut self, next: Self) {
        if self.span.is_empty() {
            *self = Self { start: self.start, ..next };
            return;
        }
        let moved = |(index, span): (usize, Span)| (index + self.text.len(), span);
        self.faults.extend(next.faults.into_iter().map(moved));
        self.parts.extend(next.parts.into_iter().map(moved));
        self.text += &next.text;
        self.span.end = next.span.end;
    }
}

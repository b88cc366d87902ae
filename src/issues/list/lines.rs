//! From a line to its bytes and back, in the part of a source that has been surveyed.

use std::sync::Arc;

use crate::base::span::Span;
use crate::read::charset::Reader;
use crate::text::unicode::lines::{self, LineEnds};

const STRIDE: u64 = 32 << 10;

#[derive(Clone, Debug, Default)]
pub struct LineIndex {
    /// All that have been passed.
    pub ends: LineEnds,
    /// Where each block starts, and the line ends before that.
    checkpoints: Arc<Vec<(u64, LineEnds)>>,
    seen: u64,
}

impl LineIndex {
    /// `ends` are those up to the end of the next block, which is at `end`.
    pub(in crate::issues) fn add(&mut self, end: u64, ends: LineEnds) {
        Arc::make_mut(&mut self.checkpoints).push((self.seen, self.ends));
        (self.seen, self.ends) = (end, ends);
    }

    /// The line that holds `offset`.
    pub fn line_at(&self, reader: &Reader, offset: u64) -> Option<u64> {
        let (start, mut ends) =
            self.checkpoint(|&(start, _)| start <= offset).filter(|_| offset < self.seen)?;
        for from in (start..offset).step_by(STRIDE as usize) {
            ends.count(reader.text(Span::new(from, offset.min(from + STRIDE))).text.as_bytes());
        }
        Some(ends.line_of(reader.unit_at(offset)?.content.chars().next().unwrap_or(' ')))
    }

    /// The first unit of `line`.
    pub fn line_start(&self, reader: &Reader, line: u64) -> Option<Span> {
        let (start, mut ends) = self.checkpoint(|(_, ends)| ends.line() < line)?;
        for from in (start..self.seen).step_by(STRIDE as usize) {
            let mut after = ends;
            after.count(reader.text(Span::at(from, STRIDE)).text.as_bytes());
            if after.line() >= line {
                let passage = reader.passage(Span::at(from, STRIDE + 16));
                let mut index = 0;
                let found = lines::split(&passage.text).find(|text| {
                    let is_it = ends.line_of(text.chars().next().unwrap_or(' ')) == line;
                    ends.count(text.as_bytes());
                    index += if is_it { 0 } else { text.len() };
                    is_it
                });
                return found.and(passage.unit_at(index)).map(|unit| unit.span);
            }
            ends = after;
        }
        None
    }

    fn checkpoint(&self, is_before: impl Fn(&(u64, LineEnds)) -> bool) -> Option<(u64, LineEnds)> {
        let checkpoints = &self.checkpoints;
        checkpoints.get(checkpoints.partition_point(is_before).saturating_sub(1)).copied()
    }
}

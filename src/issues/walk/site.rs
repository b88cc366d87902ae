//! A value together with the bytes that it came from.

use std::ops::Range;

use crate::base::span::Span;
use crate::format::{Place, Value};
use crate::issues::Block;

pub struct Site<'a> {
    pub value: Value<'a>,
    /// Among the block's values.
    pub(in crate::issues) index: usize,
    pub block: &'a Block,
}

impl<'a> Site<'a> {
    pub fn place(&self) -> Place {
        self.value.label.place.clone()
    }

    pub fn span(&self) -> Span {
        self.block.span_of(self.value.written.clone())
    }

    /// The rest of its row: each cell's column and text.
    pub(in crate::issues) fn other_cells(
        &self,
    ) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let (first, own) = match self.value.label.place {
            Place::Cell { row, column, .. } => (self.index - column, (row, column)),
            Place::Path { .. } | Place::Line(_) => (usize::MAX, (0, 0)),
        };
        let in_row = move |cell: Site<'a>| match cell.value.label.place {
            Place::Cell { row, column, .. } if row == own.0 => Some((column, cell.value.text)),
            _ => None,
        };
        let cells = self.block.sites_in(first..self.block.segments.len()).map_while(in_row);
        cells.filter(move |(column, _)| *column != own.1)
    }

    /// The first two other cells of its row, or its path.
    pub(in crate::issues) fn leading_key(&self) -> Option<String> {
        if let Place::Path { path, .. } = &self.value.label.place {
            return Some(path.pointer());
        }
        let others: Vec<_> = self.other_cells().take(2).map(|(_, text)| text).collect();
        (!others.is_empty()).then(|| others.join(" | "))
    }

    /// Which of the block's malformed sequences are in it.
    pub(in crate::issues) fn faults(&self) -> Range<usize> {
        let before = |index| self.block.faults.partition_point(|fault| fault.0 < index);
        before(self.value.written.start)..before(self.value.written.end)
    }

    /// The bytes behind a part of the value's text.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        self.block.span_of(self.value.written_range(range))
    }
}

//! A table of a page in little memory: where its cells are written, and not their text.

use std::ops::Range;

use super::PageTable;
use super::grid::PageCell;
use crate::format::segments::{narrow, widen};

const NO_CELL: u32 = u32::MAX;

pub(super) struct PackedCell {
    written: [u32; 2],
    /// Where its escapes end among the table's.
    escapes_end: u32,
    /// Of its text.
    pub len: u32,
    pub is_heading: bool,
    pub is_blank: bool,
}

impl PackedCell {
    pub fn written(&self) -> Range<usize> {
        widen(self.written)
    }
}

#[derive(Default)]
pub(super) struct PackedTable {
    cells: Vec<PackedCell>,
    /// Where each is written, and where its meaning is in `meanings`.
    escapes: Vec<[[u32; 2]; 2]>,
    meanings: String,
    /// The numbers of the cells, row after row.
    slots: Vec<u32>,
    row_ends: Vec<u32>,
    /// How many cells have text.
    pub filled: usize,
    pub columns: usize,
    pub start: usize,
    pub is_too_large: bool,
}

impl PackedTable {
    pub fn push_cell(&mut self, PageCell { phrase, is_heading }: &PageCell) {
        let packed = |range: &Range<usize>| [range.start, range.end].map(narrow);
        for escape in &phrase.escapes {
            let start = self.meanings.len();
            self.meanings += &phrase.text[escape.meaning.clone()];
            self.escapes.push([packed(&escape.written), packed(&(start..self.meanings.len()))]);
        }
        let is_blank = phrase.is_blank();
        self.filled += usize::from(!is_blank);
        self.cells.push(PackedCell {
            written: packed(&phrase.written),
            escapes_end: narrow(self.escapes.len()),
            len: narrow(phrase.text.len()),
            is_heading: *is_heading,
            is_blank,
        });
    }

    pub fn push_row(&mut self, cells: impl Iterator<Item = Option<usize>>) {
        self.slots.extend(cells.map(|number| number.map_or(NO_CELL, narrow)));
        self.row_ends.push(narrow(self.slots.len()));
    }

    /// `table` has been filled in, and still has its last cell.
    pub fn finish(&mut self, table: PageTable) {
        table.cells.iter().for_each(|cell| self.push_cell(cell));
        (self.columns, self.start) = (table.columns, table.written.start);
        self.is_too_large = table.is_too_large;
    }

    pub fn height(&self) -> usize {
        self.row_ends.len()
    }

    /// The cell in each column, with its number. A row may be shorter than the table is wide.
    pub fn row(&self, row: usize) -> impl Iterator<Item = Option<(usize, &PackedCell)>> {
        let start = row.checked_sub(1).map_or(0, |last| self.row_ends[last]);
        let numbers = self.slots[widen([start, self.row_ends[row]])].iter();
        numbers.map(|&number| Some((number as usize, self.cells.get(number as usize)?)))
    }

    pub fn cells_of(&self, row: usize) -> impl Iterator<Item = &PackedCell> {
        self.row(row).flatten().map(|(_, cell)| cell)
    }

    /// The parts of a cell that are not written as themselves, and what they mean.
    pub fn escapes_of(&self, cell: usize) -> impl Iterator<Item = (Range<usize>, &str)> {
        let start = cell.checked_sub(1).map_or(0, |last| self.cells[last].escapes_end);
        let own = self.escapes[widen([start, self.cells[cell].escapes_end])].iter();
        own.map(|&[written, meaning]| (widen(written), &self.meanings[widen(meaning)]))
    }
}

//! A table of a page, with its spanned rows and columns filled in.

use std::ops::Range;

use super::Phrase;
use crate::format::markup::tokens::StartTag;

/// As in the HTML Standard. A greater span counts as this.
pub const MOST_COLSPAN: usize = 1_000;
pub const MOST_ROWSPAN: usize = 65_534;

pub struct PageCell {
    pub phrase: Phrase,
    pub is_heading: bool,
}

/// How many columns and rows a cell covers.
#[derive(Clone, Copy)]
pub(super) struct Spans {
    columns: u16,
    rows: u16,
}

impl Spans {
    pub fn of(page: &str, tag: &StartTag) -> Self {
        let span = |name| {
            let value = tag.attribute(page, name)?.trim_ascii_start().trim_start_matches('+');
            let digits = &value[..value.bytes().take_while(u8::is_ascii_digit).count()];
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        Self {
            columns: span("colspan").unwrap_or(1).clamp(1, MOST_COLSPAN) as u16,
            // 0 means all that are left of the group.
            rows: span("rowspan")
                .map_or(1, |rows| if rows == 0 { MOST_ROWSPAN } else { rows.min(MOST_ROWSPAN) })
                as u16,
        }
    }
}

/// A browser shows them in this order, wherever they are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TableSection {
    Head,
    Body,
    Foot,
}

#[derive(Default)]
pub struct PageTable {
    pub caption: Phrase,
    pub cells: Vec<PageCell>,
    /// Each row's cells by their numbers. A row may be shorter than the table is wide.
    pub rows: Vec<Vec<Option<usize>>>,
    pub columns: usize,
    /// Whether filling it in would go past what a page may have, so that it has no rows here.
    pub is_too_large: bool,
    /// Whether it only arranges the page, and is better read as running text.
    pub is_layout: bool,
    /// The parts of the page that are inside it.
    pub parts: Range<usize>,
    pub written: Range<usize>,
}

impl PageTable {
    /// `groups` has the cells of each row as they were written. Takes what it fills from `room`.
    /// `keep` gets each row's cells by their numbers.
    pub(super) fn fill_in(
        &mut self,
        mut groups: Vec<(TableSection, Vec<Range<usize>>)>,
        spans: &[Spans],
        room: &mut usize,
        mut keep: impl FnMut(&mut Self, &mut dyn Iterator<Item = Option<usize>>),
    ) {
        let mut height = 0;
        groups.sort_by_key(|(section, _)| *section);
        for (_, rows) in groups {
            // For each column, the cell that reaches down into it and for how many more rows.
            let mut reaching: Vec<(usize, usize)> = Vec::new();
            for numbers in rows {
                let mut column = 0;
                for number in numbers {
                    let cell = spans[number];
                    column += reaching[column..].iter().take_while(|(_, rows)| *rows > 0).count();
                    let end = column + usize::from(cell.columns);
                    if end > *room {
                        return self.give_up(room);
                    }
                    reaching.resize(reaching.len().max(end), (0, 0));
                    reaching[column..end]
                        .iter_mut()
                        .filter(|(_, rows)| *rows == 0)
                        .for_each(|slot| *slot = (number, cell.rows.into()));
                    column = end;
                }
                self.columns = self.columns.max(reaching.len());
                height += 1;
                if height * self.columns > *room {
                    return self.give_up(room);
                }
                keep(
                    self,
                    &mut reaching.iter().map(|&(number, rows)| (rows > 0).then_some(number)),
                );
                reaching.iter_mut().for_each(|(_, rows)| *rows = rows.saturating_sub(1));
            }
        }
        *room -= height * self.columns;
        self.is_layout |= self.columns < 2;
    }

    /// The work that was done counts, so that many such tables cannot take long together.
    fn give_up(&mut self, room: &mut usize) {
        *room /= 2;
        self.rows = Vec::new();
        self.is_too_large = true;
        self.is_layout = true;
    }

    pub fn cell(&self, row: usize, column: usize) -> Option<&PageCell> {
        Some(&self.cells[(*self.rows.get(row)?.get(column)?)?])
    }
}

//! The cells of one of a page's tables as values.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::packed::PackedTable;
use super::{LONGEST_PAGE, builder};
use crate::format::table::Dialect;
use crate::format::{
    Ending, Flaw, FlawKind, Label, PageFault, Place, Role, RowSpan, Segmenter, Segments,
};

/// Of a table's text, once spans are filled in.
pub const MOST_FILLED_BYTES: usize = 128 << 20;

/// Its values come row by row, which need not be in the order of the text.
#[derive(Clone)]
pub struct TableOfPage {
    /// From 0. `None` is the largest.
    wanted: Option<usize>,
    dialect: Dialect,
    found: Option<Arc<FoundTable>>,
    /// That of the whole page, which every pass over it shares.
    whole: Arc<OnceLock<Arc<FoundTable>>>,
    /// How many rows, and how much of the page, have been dealt with.
    given: usize,
    passed: usize,
}

struct FoundTable {
    table: PackedTable,
    /// Its number from 0, and how many the page has.
    among: (usize, usize),
    /// For each row, where the last cell that is written in it or above it ends.
    reach: Vec<usize>,
    /// Where the page can be cut, with all of so many rows before that and all of the others after it.
    cuts: Vec<(usize, usize)>,
}

impl FoundTable {
    fn of(text: &str, wanted: Option<usize>) -> Result<Self, PageFault> {
        if text.len() > LONGEST_PAGE {
            return Err(PageFault::PageTooLarge);
        }
        let mut all = builder::tables(text);
        let tables = all.len();
        let number = wanted.or((0..tables).rev().max_by_key(|&number| all[number].filled));
        let number =
            number.filter(|&number| number < tables).ok_or(PageFault::NoSuchTable { tables })?;
        let table = all.swap_remove(number);
        let filled = (0..table.height()).flat_map(|row| table.cells_of(row));
        if table.is_too_large
            || filled.map(|cell| cell.len as usize).sum::<usize>() > MOST_FILLED_BYTES
        {
            return Err(PageFault::TableTooLarge);
        }
        let further = |reach: &mut usize, row| {
            *reach = table.cells_of(row).fold(*reach, |end, cell| end.max(cell.written().end));
            Some(*reach)
        };
        let reach: Vec<_> = (0..table.height()).scan(table.start, further).collect();
        Ok(Self { cuts: cuts(&table, &reach), table, among: (number, tables), reach })
    }

    /// `text` starts after `passed` bytes of the page.
    fn push_row(&self, row: usize, text: &str, passed: usize, out: &mut Segments) {
        let moved = |range: Range<usize>| range.start - passed..range.end - passed;
        // A cell that reaches down from above is written earlier than the row.
        let own_end = self.table.cells_of(row).map(|cell| cell.written().end).max();
        let end = own_end.unwrap_or(self.reach[row]) - passed;
        let (number, first, line) = (row as u64, out.len(), out.line_at(text, end));
        let mut cells = self.table.row(row);
        for column in 0..self.table.columns {
            let cell = cells.next().flatten();
            let is_heading = cell.is_some_and(|(_, cell)| cell.is_heading);
            let role = if is_heading { Role::Heading } else { Role::Prose };
            let label = Label::of_cell(number, column, line, role);
            let written = cell.map_or(end..end, |(_, cell)| moved(cell.written()));
            match cell.filter(|(_, cell)| !cell.is_blank) {
                Some((cell, _)) => {
                    let escapes = self.table.escapes_of(cell);
                    let escapes = escapes.map(|(range, meaning)| (moved(range), meaning.chars()));
                    out.push_escaped(text, [written.clone(), written], escapes, label);
                }
                None => out.push(written.start..written.start, label),
            }
        }
        out.rows.push(RowSpan {
            number,
            line,
            written: end..end,
            cells: first..out.len(),
            omitted: 0,
            columns: self.table.columns,
            repeats_header: false,
        });
    }
}

fn cuts(table: &PackedTable, reach: &[usize]) -> Vec<(usize, usize)> {
    let (mut cuts, mut later) = (Vec::new(), usize::MAX);
    for row in (1..table.height()).rev() {
        let Some(start) = table.cells_of(row).map(|cell| cell.written().start).min() else {
            continue;
        };
        later = later.min(start);
        // Headings that follow each other are compared, so they stay together.
        let neighbours = [table.cells_of(row - 1).last(), table.cells_of(row).next()];
        let parts_headings = neighbours.iter().all(|cell| cell.is_some_and(|cell| cell.is_heading));
        cuts.extend((later > reach[row - 1] && !parts_headings).then_some((later, row)));
    }
    cuts.reverse();
    cuts
}

impl TableOfPage {
    pub fn new(wanted: Option<usize>) -> Self {
        let dialect = Dialect::plain(b',');
        Self { wanted, dialect, found: None, whole: Arc::default(), given: 0, passed: 0 }
    }
}

impl Segmenter for TableOfPage {
    fn look_ahead(&mut self, ending: Ending, read: &dyn Fn(usize) -> Option<String>) {
        let known = self.whole.get().filter(|_| ending == Ending::Last).cloned();
        let find = || FoundTable::of(&read(LONGEST_PAGE)?, self.wanted).ok().map(Arc::new);
        self.found = known.or_else(find);
        if let Some(whole) = self.found.as_ref().filter(|_| ending == Ending::Last) {
            self.whole.get_or_init(|| Arc::clone(whole));
        }
    }

    fn segment(&mut self, text: &str, ending: Ending, out: &mut Segments) -> usize {
        let found = match &self.found {
            Some(found) => Arc::clone(found),
            None if ending == Ending::More && text.len() <= LONGEST_PAGE => return 0,
            None => match FoundTable::of(text, self.wanted) {
                Ok(found) => Arc::new(found),
                Err(fault) => {
                    let (kind, place) = (FlawKind::Page(fault), Place::Line(1));
                    out.flaws.extend((ending != Ending::Cut).then_some(Flaw {
                        kind,
                        range: 0..0,
                        place,
                    }));
                    return text.len();
                }
            },
        };
        let seen = self.passed + text.len();
        let (end, rows) = match found.reach.last() {
            Some(&last) if last >= seen && ending == Ending::More => {
                let near = &found.cuts[..found.cuts.partition_point(|cut| cut.0 <= seen)];
                near.last().copied().unwrap_or_default()
            }
            _ => (seen, found.table.height()),
        };
        (self.given..rows).for_each(|row| found.push_row(row, text, self.passed, out));
        out.page_table = Some(found.among);
        self.given = rows;
        end - std::mem::replace(&mut self.passed, end)
    }

    fn is_code(&self) -> bool {
        false
    }

    fn dialect(&self) -> Option<&Dialect> {
        Some(&self.dialect)
    }
}

//! The items of a page, wrapped to a width and remembered.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use egui::Ui;

use crate::format::page::{PartStyle, Phrase};
use crate::window::state::{PageItem, Readable};
use crate::window::ui::typeset::Paragraph;

pub const TEXT_SIZE: f32 = 15.0;
pub const ROW_HEIGHT: f32 = 27.0;
pub const PADDING: f32 = 8.0;
const INDENT: f32 = 22.0;
const NARROWEST_COLUMN: f32 = 56.0;
/// The widths of a table's columns are measured on this many rows at its top, and as many spread over it.
const MEASURED_ROWS: usize = 30;
/// The most that a column is widened by, for the rows that were not measured.
const MOST_SPARE: f32 = 80.0;
const MOST_REMEMBERED: usize = 300;
/// In bytes: more than fits in a cell, or than a caption should have.
const SHOWN_BYTES: usize = 400;

/// An item, and one of the lines that it is wrapped to.
pub type PagePosition = (usize, usize);

pub struct WrappedItem {
    pub paragraph: Paragraph,
    pub lines: Vec<Range<usize>>,
    pub look: PartStyle,
    pub indent: f32,
    pub line_height: f32,
    /// The room above its first line.
    pub gap: f32,
}

#[derive(Default)]
pub struct PageLayout {
    /// The page's revision and the width that the rest was made for.
    made_for: (u64, f32),
    wrapped: HashMap<usize, Rc<WrappedItem>>,
    widths: HashMap<usize, Rc<[f32]>>,
}

/// The start of a cell or a caption on one line. Each character keeps its index.
pub fn one_line(phrase: &Phrase) -> String {
    phrase.text[..phrase.text.floor_char_boundary(SHOWN_BYTES)].replace('\n', " ")
}

fn fitting_columns(room: f32) -> usize {
    ((room / NARROWEST_COLUMN) as usize).max(1)
}

impl PageLayout {
    /// How many of a table's `columns` there is no room for.
    pub fn left_out(&self, columns: usize) -> usize {
        columns.saturating_sub(fitting_columns(self.made_for.1))
    }

    pub fn prepare(&mut self, revision: u64, width: f32) {
        if self.made_for != (revision, width) || self.wrapped.len() > MOST_REMEMBERED {
            *self = Self { made_for: (revision, width), ..Self::default() };
        }
    }

    /// `None` for a row of a table.
    pub fn wrapped<'a>(
        &mut self,
        ui: &Ui,
        readable: &'a Readable,
        item: usize,
    ) -> Option<(Rc<WrappedItem>, &'a Phrase)> {
        let (look, phrase) = match readable.items[item] {
            PageItem::Part(part) => {
                (readable.page.parts[part].look, &readable.page.parts[part].phrase)
            }
            PageItem::Caption { table } => {
                (PartStyle::Heading(6), &readable.page.tables[table].caption)
            }
            PageItem::Row { .. } => return None,
        };
        let width = self.made_for.1;
        let wrapped = self.wrapped.entry(item).or_insert_with(|| {
            let (size, gap, indent) = match look {
                PartStyle::Title => (13.0, 0.0, 0.0),
                PartStyle::Heading(level) => ((26.0 - 3.0 * f32::from(level)).max(16.0), 12.0, 0.0),
                PartStyle::Paragraph => (TEXT_SIZE, 7.0, 0.0),
                PartStyle::Item(depth) => (TEXT_SIZE, 2.0, INDENT * depth.min(6) as f32),
            };
            let paragraph = match readable.items[item] {
                PageItem::Part(_) => Paragraph::of_prose(ui, &phrase.text, size),
                PageItem::Caption { .. } | PageItem::Row { .. } => {
                    Paragraph::of_prose(ui, &one_line(phrase), size)
                }
            };
            let lines = paragraph.wrap(width - indent);
            Rc::new(WrappedItem {
                paragraph,
                lines,
                look,
                indent,
                line_height: (size * 1.6).round(),
                gap,
            })
        });
        Some((Rc::clone(wrapped), phrase))
    }

    /// Those of as many of the table's columns as fit.
    pub fn widths(&mut self, ui: &Ui, readable: &Readable, table: usize) -> Rc<[f32]> {
        let (room, own) = (self.made_for.1, &readable.page.tables[table]);
        Rc::clone(self.widths.entry(table).or_insert_with(|| {
            let wanted = |column| {
                let spread = (0..own.rows.len()).rev().step_by(own.rows.len() / MEASURED_ROWS + 1);
                let cells =
                    (0..MEASURED_ROWS).chain(spread).filter_map(|row| own.cell(row, column));
                let widths = cells.map(|cell| {
                    Paragraph::of_prose(ui, &one_line(&cell.phrase), TEXT_SIZE).width()
                });
                (widths.fold(0.0, f32::max) + 2.0 * PADDING + 2.0).ceil()
            };
            let wanted: Vec<f32> =
                (0..own.columns.min(fitting_columns(room))).map(wanted).collect();
            // Only the widest columns give way.
            let (mut sorted, mut left, mut widest) = (wanted.clone(), room, f32::MAX);
            sorted.sort_by(f32::total_cmp);
            for (narrower, width) in sorted.iter().enumerate() {
                let share = left / (sorted.len() - narrower) as f32;
                if *width > share {
                    widest = share.floor();
                    break;
                }
                left -= width;
            }
            let spare = if widest == f32::MAX {
                (left / wanted.len() as f32).floor().min(MOST_SPARE)
            } else {
                0.0
            };
            wanted.into_iter().map(|width| width.min(widest) + spare).collect()
        }))
    }

    fn lines(&mut self, ui: &Ui, readable: &Readable, item: usize) -> usize {
        self.wrapped(ui, readable, item).map_or(1, |(wrapped, _)| wrapped.lines.len().max(1))
    }

    /// The room above the line, and its own height.
    pub fn extent(
        &mut self,
        ui: &Ui,
        readable: &Readable,
        (item, line): PagePosition,
    ) -> (f32, f32) {
        match self.wrapped(ui, readable, item) {
            Some((wrapped, _)) => (if line == 0 { wrapped.gap } else { 0.0 }, wrapped.line_height),
            None if matches!(readable.items[item], PageItem::Row { row: 0, .. }) => {
                (10.0, ROW_HEIGHT)
            }
            None => (0.0, ROW_HEIGHT),
        }
    }

    pub fn next(
        &mut self,
        ui: &Ui,
        readable: &Readable,
        (item, line): PagePosition,
    ) -> Option<PagePosition> {
        match line + 1 < self.lines(ui, readable, item) {
            true => Some((item, line + 1)),
            false => (item + 1 < readable.items.len()).then_some((item + 1, 0)),
        }
    }

    /// By as many of `lines` as there are.
    pub fn moved(
        &mut self,
        ui: &Ui,
        readable: &Readable,
        mut position: PagePosition,
        lines: i64,
    ) -> PagePosition {
        for _ in 0..lines.unsigned_abs() {
            position = match position {
                _ if lines > 0 => self.next(ui, readable, position).unwrap_or(position),
                (0, 0) => break,
                (item, 0) => (item - 1, self.lines(ui, readable, item - 1) - 1),
                (item, line) => (item, line - 1),
            };
        }
        position
    }

    /// The top line at which the page's last is in sight.
    pub fn lowest(&mut self, ui: &Ui, readable: &Readable, mut height: f32) -> PagePosition {
        let last = readable.items.len() - 1;
        let mut top = (last, self.lines(ui, readable, last) - 1);
        let mut tried = top;
        loop {
            let (gap, own) = self.extent(ui, readable, tried);
            height -= gap + own;
            if height < 0.0 || std::mem::replace(&mut top, tried) == (0, 0) {
                return top;
            }
            tried = self.moved(ui, readable, top, -1);
        }
    }
}

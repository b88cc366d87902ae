//! The Table view: the cells, under a fixed first row.

use std::borrow::Cow;

use egui::{Align2, FontId, Frame, Margin, Rect, ScrollArea, Sense, StrokeKind, Ui, pos2, vec2};

use super::surface::{Motion, Surface, bringing_into_view, keeping_in_view};
use crate::inspector::{Command, Inspector, Session};
use crate::phrase;
use crate::pipeline::{self, Tally};
use crate::span::Span;
use crate::table::{Row, RowIndex, separator_name};
use crate::ui::theme::{self, Palette};
use crate::ui::typeset::{self, Paragraph};
use crate::ui::{Outbox, widgets};

const ROW_HEIGHT: f32 = 26.0;
const SIZE: f32 = 14.0;
const PADDING: f32 = 8.0;
const WIDTHS: std::ops::RangeInclusive<f32> = 44.0..=300.0;
const MOST_COLUMNS: usize = 500;

#[derive(Default)]
pub struct TableView {
    /// How many rows are scrolled out of sight, under the first.
    scrolled: u64,
    /// An offset to scroll to, once the index reaches it.
    awaited: Option<u64>,
    shows_export: bool,
    /// They only grow, so that columns hold still while scrolling.
    widths: Vec<f32>,
    /// What `widths` were measured for.
    measured: Option<(crate::charset::Charset, bool)>,
    /// The last row of the page that was measured last.
    measured_row: Option<u64>,
}

struct Cell {
    text: String,
    span: Span,
    is_changed: bool,
}

impl TableView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        session: &Session,
        reveal: Option<u64>,
        out: &mut Outbox,
    ) {
        let Some(index) = &session.table else { return };
        self.caption(ui, index);
        let surface = Surface::new(ui, inspector, out);
        // The first row and the sideways scrollbar take a row each.
        let page = ((surface.rect.height() / ROW_HEIGHT) as u64).saturating_sub(2).max(1);
        let mut first = self.scrolled.saturating_add_signed(surface.scrolled_rows(ui, ROW_HEIGHT));
        let mut followed = None;
        self.awaited = reveal.or(self.awaited);
        if let Some(row) = self.awaited.and_then(|offset| index.row_at(offset)) {
            first = bringing_into_view(first, page, row.saturating_sub(1));
            followed = self.awaited.take();
        }
        if let Some((motion, extend)) = surface.motion(ui, page as usize)
            && let Some((row, span)) = destination(index, session, motion)
        {
            out.send(Command::Select { span, extend });
            first = keeping_in_view(first, page, row.saturating_sub(1));
            followed = Some(span.start);
        }
        let last = index.len().saturating_sub(1 + page);
        self.scrolled = surface.scrollbar(ui, first, last, page).unwrap_or(first).min(last);
        let numbers = [0].into_iter().chain(1 + self.scrolled..);
        let rows =
            index.rows(0, 1).into_iter().chain(index.rows(1 + self.scrolled, page as usize + 1));
        let rows: Vec<_> = numbers.zip(rows.map(|row| self.cells(session, &row))).collect();
        self.measure(ui, session, &rows);
        let gutter = phrase::number(index.len()).len() as f32 * 7.0 + 2.0 * PADDING;
        let (numbers, cells) = surface.rect.split_left_right_at_x(surface.rect.left() + gutter);
        paint_numbers(ui, numbers, &rows);
        let pointing = surface.pointing(ui);
        let mut grid = ui.new_child(egui::UiBuilder::new().max_rect(cells));
        ScrollArea::horizontal().auto_shrink(false).animated(false).show(&mut grid, |ui| {
            let (area, _) = ui.allocate_exact_size(
                vec2(self.widths.iter().sum(), ui.available_height()),
                Sense::hover(),
            );
            for (line, (number, cells)) in rows.iter().enumerate() {
                let mut corner = area.min + vec2(0.0, line as f32 * ROW_HEIGHT);
                for (cell, &width) in cells.iter().zip(&self.widths) {
                    let rect = Rect::from_min_size(corner, vec2(width, ROW_HEIGHT));
                    corner.x += width;
                    if followed
                        .is_some_and(|offset| (cell.span.start..=cell.span.end).contains(&offset))
                    {
                        ui.scroll_to_rect(rect, None);
                    }
                    if ui.is_rect_visible(rect) {
                        paint_cell(ui, rect, cell, *number == 0, session);
                    }
                    if let Some((_, extend)) = pointing.filter(|(at, _)| rect.contains(*at)) {
                        out.send(Command::Select { span: cell.span, extend });
                    }
                }
            }
        });
    }

    fn caption(&mut self, ui: &mut Ui, index: &RowIndex) {
        Frame::new().inner_margin(Margin::symmetric(12, 4)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.checkbox(&mut self.shows_export, "Show as exported").on_hover_text("With the repair, the cleaning and the formula guard. Changed cells are underlined.");
                let so_far = if index.is_whole() { "" } else { " so far" };
                let separator = separator_name(index.dialect.separator);
                ui.label(widgets::muted(format!("{}{so_far}, separated by {separator}", phrase::count(index.len(), "row"))));
            });
            if let Some(line) = index.unclosed_quote() {
                let warning = format!("The quote that opens on line {line} is never closed, so all the rest is one cell.");
                ui.colored_label(Palette::of(ui).red.ink, warning);
            }
        });
    }

    fn cells(&self, session: &Session, row: &Row) -> Vec<Cell> {
        let cell = |(text, span): (Cow<str>, Span)| {
            let shown = match self.shows_export {
                true => pipeline::mend_cell(&text, &session.recipe, &mut Tally::default()),
                false => Cow::Borrowed(&*text),
            };
            Cell {
                is_changed: shown != text,
                text: shown[..shown.floor_char_boundary(400)].to_owned(),
                span,
            }
        };
        row.cells().take(MOST_COLUMNS).map(cell).collect()
    }

    fn measure(&mut self, ui: &Ui, session: &Session, rows: &[(u64, Vec<Cell>)]) {
        let reading = Some((session.charset(), self.shows_export));
        if std::mem::replace(&mut self.measured, reading) != reading || session.pasted.is_some() {
            (self.widths, self.measured_row) = (Vec::new(), None);
        }
        let last_row = rows.last().map(|row| row.0);
        let is_wider = rows.iter().any(|row| row.1.len() > self.widths.len());
        if std::mem::replace(&mut self.measured_row, last_row) == last_row && !is_wider {
            return;
        }
        for (_, cells) in rows {
            self.widths.resize(self.widths.len().max(cells.len()), *WIDTHS.start());
            for (cell, width) in
                cells.iter().zip(&mut self.widths).filter(|(_, width)| **width < *WIDTHS.end())
            {
                let wanted = Paragraph::of_text(ui, &cell.text, SIZE).width() + 2.0 * PADDING;
                *width = wanted.ceil().clamp(*width, *WIDTHS.end());
            }
        }
    }
}

fn paint_numbers(ui: &Ui, gutter: Rect, rows: &[(u64, Vec<Cell>)]) {
    for (line, (number, _)) in rows.iter().enumerate() {
        let place = pos2(gutter.right() - PADDING, gutter.top() + (line as f32 + 0.5) * ROW_HEIGHT);
        let font = FontId::monospace(theme::SMALL);
        ui.painter().text(
            place,
            Align2::RIGHT_CENTER,
            phrase::number(number + 1),
            font,
            Palette::of(ui).muted,
        );
    }
}

fn paint_cell(ui: &Ui, rect: Rect, cell: &Cell, is_header: bool, session: &Session) {
    let palette = Palette::of(ui);
    let selected = session.selection.as_ref().map(|selection| selection.span());
    let fill = match selected {
        Some(selected) if selected.overlaps(cell.span) || selected == cell.span => {
            palette.highlight()
        }
        _ if cell.is_changed => palette.green.fill,
        _ if is_header => palette.button,
        _ => palette.page,
    };
    ui.painter().rect(rect, 0.0, fill, (0.5, palette.line), StrokeKind::Inside);
    let inner = rect.shrink2(vec2(PADDING, 2.0));
    if cell.is_changed {
        ui.painter().hline(inner.x_range(), inner.bottom(), (1.0, palette.green.ink));
    }
    typeset::paint(ui, inner, &cell.text, SIZE, palette.text);
    widgets::describe(ui, rect, cell.span, || cell.text.clone());
}

/// The number of the row to move to, and the bytes of the cell in it.
fn destination(index: &RowIndex, session: &Session, motion: Motion) -> Option<(u64, Span)> {
    let spans = |number| {
        Some(index.rows(number, 1).pop()?.cells().map(|(_, span)| span).collect::<Vec<_>>())
    };
    let Some(offset) = session.selection.as_ref().map(|selection| selection.head.start) else {
        return Some((0, *spans(0)?.first()?));
    };
    let (row, last_row) = (index.row_at(offset)?, index.len().checked_sub(1)?);
    let column = spans(row)?.partition_point(|span| span.start <= offset).saturating_sub(1);
    let (row, column) = match motion {
        Motion::Left => (row, column.saturating_sub(1)),
        Motion::Right => (row, column + 1),
        Motion::Vertical(rows) => (row.saturating_add_signed(rows).min(last_row), column),
        Motion::RowStart => (row, 0),
        Motion::RowEnd => (row, usize::MAX),
        Motion::First => (0, 0),
        Motion::Last => (last_row, usize::MAX),
    };
    let cells = spans(row)?;
    let blank_line = || Some(Span::at(index.rows(row, 1).pop()?.start, 0));
    Some((row, cells.get(column).or(cells.last()).copied().or_else(blank_line)?))
}

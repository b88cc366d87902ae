//! The Table view: the cells, under a fixed header.

mod controls;

use std::collections::HashMap;
use std::rc::Rc;

use egui::{
    Align2, CursorIcon, FontId, Frame, Margin, Rect, Role, ScrollArea, Sense, StrokeKind, Ui,
    WidgetInfo, pos2, vec2,
};

use super::surface::{Motion, Surface, bringing_into_view, keeping_in_view};
use crate::base::span::Span;
use crate::format::table::column_name;
use crate::issues::Rows;
use crate::report::phrase;
use crate::window::state::cells::{self, CellMark, ShownCell};
use crate::window::state::{Command, Inspector, Session, TableMode};
use crate::window::ui::theme::{self, Palette, Tint};
use crate::window::ui::typeset::{self, Paragraph};
use crate::window::ui::{Action, Outbox, widgets};

const ROW_HEIGHT: f32 = 26.0;
const SIZE: f32 = 14.0;
const PADDING: f32 = 8.0;
/// The room for a column's letter before its heading.
const LETTER_WIDTH: f32 = 18.0;
const WIDTHS: std::ops::RangeInclusive<f32> = 44.0..=300.0;
const CACHED_ROWS: usize = 400;

/// A row's number, and its cells.
type Shown = (u64, Rc<[ShownCell]>);

#[derive(Default)]
pub struct TableView {
    /// How many rows are scrolled out of sight, under the header.
    scrolled: u64,
    /// An offset to scroll to, once the index reaches it.
    awaited: Option<u64>,
    is_filtered: bool,
    /// They only grow, so that columns hold still while scrolling.
    widths: Vec<f32>,
    /// Those that the user has dragged.
    set_widths: HashMap<usize, f32>,
    rows: HashMap<u64, Rc<[ShownCell]>>,
    /// What `rows` were made with, by the session's count of scans and of previews.
    made_with: Option<(TableMode, u64, u64)>,
}

/// Which rows are listed under the header, by their places in the list.
enum ShownRows<'a> {
    /// Every row but the first.
    All {
        rows: u64,
    },
    Flagged(&'a [u64]),
}

impl ShownRows<'_> {
    fn len(&self) -> u64 {
        match self {
            Self::All { rows } => rows.saturating_sub(1),
            Self::Flagged(rows) => rows.len() as u64,
        }
    }

    fn row(&self, place: u64) -> u64 {
        match self {
            Self::All { .. } => place + 1,
            Self::Flagged(rows) => rows[place as usize],
        }
    }

    fn place(&self, row: u64) -> u64 {
        match self {
            Self::All { .. } => row.saturating_sub(1),
            Self::Flagged(rows) => rows.partition_point(|&flagged| flagged < row) as u64,
        }
    }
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
        let Some(index) = session.check.table.as_deref() else { return };
        Frame::new().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
            controls::show(ui, inspector, session, index, &mut self.is_filtered, out)
        });
        if !inspector.is_presenting {
            self.selected_change(ui, session);
        }
        let surface = Surface::new(ui, inspector, out);
        let (header, scale) = (index.dialect().header_row, self.scale(&surface, index));
        let row_height = ROW_HEIGHT * scale;
        let listing = match self.is_filtered {
            true => ShownRows::Flagged(&session.check.issues.flagged_rows),
            false => ShownRows::All { rows: index.len() },
        };
        // The header and the sideways scrollbar take a row each.
        let page = ((surface.rect.height() / row_height) as u64).saturating_sub(2).max(1);
        let mut first = self.scrolled.saturating_add_signed(surface.scrolled_rows(ui, row_height));
        let mut followed = None;
        self.awaited = reveal.or(self.awaited);
        if let Some(row) = self.awaited.and_then(|offset| index.row_at(offset)) {
            first = bringing_into_view(first, page, listing.place(row));
            followed = self.awaited.take();
        }
        if let Some((motion, reach)) = surface.motion(ui, page as usize)
            && let Some((row, span)) = destination(index, &listing, session, motion)
        {
            out.send(Command::Select { span, reach });
            first = keeping_in_view(first, page, listing.place(row));
            followed = Some(span.start);
        }
        let last = listing.len().saturating_sub(page);
        self.scrolled = surface.scrollbar(ui, first, last, page).unwrap_or(first).min(last);
        let places = self.scrolled..listing.len().min(self.scrolled + page + 1);
        // Title rows scroll away, and then the header stays.
        let top = if self.is_filtered { header } else { header.min(self.scrolled) };
        let rows = self.fetch(
            ui,
            session,
            index,
            [top].into_iter().chain(places.map(|place| listing.row(place))),
        );
        let gutter = phrase::number(index.len()).len() as f32 * 7.0 + 2.0 * PADDING;
        let (numbers, cells) = surface.rect.split_left_right_at_x(surface.rect.left() + gutter);
        paint_numbers(ui, numbers, row_height, &rows);
        let pointing = surface.pointing(ui);
        if surface.response.double_clicked() {
            out.act(Action::Edit);
        }
        let mut grid = ui.new_child(egui::UiBuilder::new().max_rect(cells));
        let widths: Vec<f32> = self
            .widths
            .iter()
            .enumerate()
            .map(|(column, width)| *self.set_widths.get(&column).unwrap_or(&(width * scale)))
            .collect();
        ScrollArea::horizontal().auto_shrink(false).animated(false).show(&mut grid, |ui| {
            let (area, _) = ui.allocate_exact_size(
                vec2(widths.iter().sum::<f32>() + PADDING, ui.available_height()),
                Sense::hover(),
            );
            for (line, (number, cells)) in rows.iter().enumerate() {
                let mut corner = area.min + vec2(0.0, line as f32 * row_height);
                for (column, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
                    let rect = Rect::from_min_size(corner, vec2(width, row_height));
                    corner.x += width;
                    if followed
                        .is_some_and(|offset| (cell.span.start..=cell.span.end).contains(&offset))
                    {
                        ui.scroll_to_rect(rect, None);
                    }
                    if ui.is_rect_visible(rect) {
                        paint_cell(ui, rect, cell, (line, column, *number == header), session);
                    }
                    if let Some((_, reach)) = pointing.filter(|(at, _)| rect.contains(*at)) {
                        out.send(Command::Select { span: cell.span, reach });
                    }
                }
            }
            let header_line = rows.iter().position(|row| row.0 == header).unwrap_or(0);
            self.edges(ui, area.translate(vec2(0.0, header_line as f32 * row_height)), &widths);
        });
    }

    /// Before a class, a small table takes the room that it has.
    fn scale(&self, surface: &Surface, index: &dyn Rows) -> f32 {
        const NUMBERS: f32 = 48.0;
        let by_width = (surface.rect.width() - NUMBERS) / self.widths.iter().sum::<f32>();
        let by_height = surface.rect.height() / ROW_HEIGHT / (index.len() as f32 + 1.1);
        if surface.is_presented {
            (by_width.min(by_height).clamp(1.0, 3.0) * 10.0).floor() / 10.0
        } else {
            1.0
        }
    }

    /// The handles between the header's cells.
    fn edges(&mut self, ui: &Ui, area: Rect, widths: &[f32]) {
        let mut right = area.left();
        for (column, width) in widths.iter().enumerate() {
            right += width;
            let rect = Rect::from_min_size(pos2(right - 4.0, area.top()), vec2(8.0, ROW_HEIGHT));
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let edge = ui
                .interact(rect, ui.scope_id().with(("edge", column)), Sense::CLICK | Sense::DRAG)
                .on_hover_cursor(CursorIcon::ResizeColumn);
            edge.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Splitter,
                    true,
                    format!("Width of column {}", column_name(column)),
                )
            });
            if edge.double_clicked() {
                self.set_widths.remove(&column);
            } else if let Some(pointer) = edge.interact_pointer_pos().filter(|_| edge.dragged()) {
                self.set_widths.insert(column, (pointer.x - right + width).max(24.0));
                ui.ctx().request_repaint();
            }
        }
    }

    /// Before and after, for the selected cell, so that the keyboard gets them too.
    fn selected_change(&self, ui: &mut Ui, session: &Session) {
        let mut cells = self.rows.values().flat_map(|cells| cells.iter());
        if let Some(mark) = cells
            .find(|cell| {
                cell.span.contains(session.selected().start) && !session.selected().is_empty()
            })
            .and_then(|cell| cell.mark.as_ref())
        {
            let frame =
                Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(10, 3));
            egui::Panel::bottom("change").frame(frame).show(ui, |ui| change(ui, mark));
        }
    }

    fn fetch(
        &mut self,
        ui: &Ui,
        session: &Session,
        index: &dyn Rows,
        numbers: impl Iterator<Item = u64>,
    ) -> Vec<Shown> {
        let now =
            (session.display.table_mode, session.check.rescans, session.output.preview.revision);
        let before = self.made_with.replace(now);
        if before != Some(now) || self.rows.len() > CACHED_ROWS {
            self.rows.clear();
        }
        if before.is_none_or(|before| (before.0, before.1) != (now.0, now.1)) {
            self.widths.clear();
        }
        let numbers: Vec<_> = numbers.collect();
        let missing: Vec<_> =
            numbers.iter().copied().filter(|number| !self.rows.contains_key(number)).collect();
        for run in missing.chunk_by(|row, next| row + 1 == *next) {
            for (&number, row) in run.iter().zip(index.rows(run[0], run.len())) {
                let cells: Rc<[ShownCell]> =
                    cells::of(session, index, &row, number, session.display.table_mode).into();
                self.measure(
                    ui,
                    &cells,
                    if number <= index.dialect().header_row { LETTER_WIDTH } else { 0.0 },
                );
                self.rows.insert(number, cells);
            }
        }
        numbers
            .into_iter()
            .filter_map(|number| Some((number, Rc::clone(self.rows.get(&number)?))))
            .collect()
    }

    fn measure(&mut self, ui: &Ui, cells: &[ShownCell], indent: f32) {
        self.widths.resize(self.widths.len().max(cells.len()), *WIDTHS.start());
        for (cell, width) in
            cells.iter().zip(&mut self.widths).filter(|(_, width)| **width < *WIDTHS.end())
        {
            let wanted = Paragraph::of_text(ui, &cell.text, SIZE).width() + 2.0 * PADDING + indent;
            *width = wanted.ceil().clamp(*width, *WIDTHS.end());
        }
    }
}

fn change(ui: &mut Ui, (_, [before, after], reason): &(CellMark, [String; 2], String)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let sides = [("before", before), ("after", after)];
    for (caption, text) in sides.into_iter().filter(|_| before != after) {
        ui.horizontal(|ui| {
            let caption = ui.label(widgets::muted(caption));
            ui.add_space((38.0 - caption.rect.width()).max(0.0));
            typeset::label(ui, text, SIZE, Palette::of(ui).text);
        });
    }
    if !reason.is_empty() {
        ui.label(widgets::muted(reason));
    }
}

fn paint_numbers(ui: &Ui, gutter: Rect, row_height: f32, rows: &[Shown]) {
    for (line, (number, _)) in rows.iter().enumerate() {
        let place = pos2(gutter.right() - PADDING, gutter.top() + (line as f32 + 0.5) * row_height);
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

fn paint_cell(
    ui: &Ui,
    rect: Rect,
    cell: &ShownCell,
    (line, column, is_header): (usize, usize, bool),
    session: &Session,
) {
    let palette = Palette::of(ui);
    // Green says that a cell is right, which before the change it is not.
    let change_tint =
        if session.display.table_mode == TableMode::Source { palette.amber } else { palette.green };
    let tint = cell.mark.as_ref().map(|(mark, ..)| match mark {
        CellMark::Doubtful => palette.amber,
        CellMark::Changed => change_tint,
        CellMark::Cleaned => Tint { fill: palette.page, ..change_tint },
        CellMark::Altered | CellMark::Lost => palette.red,
    });
    let fill = match (session.cursor.selection.as_ref().map(|selection| selection.span()), tint) {
        (Some(selected), _) if selected.overlaps(cell.span) || selected == cell.span => {
            palette.highlight()
        }
        (_, Some(tint)) => tint.fill,
        _ if is_header => palette.button,
        _ => palette.page,
    };
    ui.painter().rect(rect, 0.0, fill, (0.5, palette.line), StrokeKind::Inside);
    let mut inner = rect.shrink2(vec2(PADDING, 2.0));
    if line == 0 {
        let letter = ui.painter().text(
            inner.left_center(),
            Align2::LEFT_CENTER,
            column_name(column),
            FontId::monospace(theme::SMALL),
            palette.muted,
        );
        inner.min.x = letter.right() + 5.0;
    }
    if let Some(tint) = tint {
        paint_mark(ui, inner, cell, tint);
    }
    if !super::regions::others(session, Span::at(cell.span.start, cell.span.len().min(64)))
        .is_empty()
    {
        super::regions::paint_bar(ui, rect);
    }
    typeset::paint(
        ui,
        inner,
        &cell.text,
        (SIZE * rect.height() / ROW_HEIGHT).round(),
        palette.text,
    );
    let response = widgets::describe(ui, rect, (line, cell.span), || cell.text.clone());
    if let Some(mark) = cell.mark.as_ref().filter(|_| response.contains_pointer()) {
        response.on_hover_ui(|ui| {
            ui.set_width(340.0);
            change(ui, mark);
        });
    }
}

/// Solid for a change, dashed for a doubt and double for a loss, so that colour is not all that tells.
fn paint_mark(ui: &Ui, inner: Rect, cell: &ShownCell, tint: Tint) {
    let (ends, stroke) =
        ([inner.left_bottom(), inner.right_bottom()], egui::Stroke::new(1.0, tint.ink));
    match cell.mark.as_ref().map(|(mark, ..)| mark) {
        Some(CellMark::Doubtful) => {
            ui.painter().extend(egui::Shape::dashed_line(&ends, stroke, 4.0, 3.0))
        }
        Some(CellMark::Altered | CellMark::Lost) => [0.0, 2.5].into_iter().for_each(|above| {
            _ = ui.painter().hline(inner.x_range(), inner.bottom() - above, stroke)
        }),
        _ => _ = ui.painter().line_segment(ends, stroke),
    }
}

/// The number of the row to move to, and the bytes of the cell in it.
fn destination(
    index: &dyn Rows,
    listing: &ShownRows,
    session: &Session,
    motion: Motion,
) -> Option<(u64, Span)> {
    let spans = |number| {
        Some(index.rows(number, 1).pop()?.cells().map(|(_, span)| span).collect::<Vec<_>>())
    };
    let Some(offset) = session.cursor.selection.as_ref().map(|selection| selection.head.start)
    else {
        return Some((0, *spans(0)?.first()?));
    };
    let (row, last_row) = (index.row_at(offset)?, index.len().checked_sub(1)?);
    let column = spans(row)?.partition_point(|span| span.start <= offset).saturating_sub(1);
    let (row, column) = match motion {
        Motion::Left => (row, column.saturating_sub(1)),
        Motion::Right => (row, column + 1),
        Motion::Vertical(rows) if matches!(listing, ShownRows::Flagged(_)) => (
            listing.row(
                listing.place(row).saturating_add_signed(rows).min(listing.len().checked_sub(1)?),
            ),
            column,
        ),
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

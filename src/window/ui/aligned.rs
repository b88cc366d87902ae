//! Drawing an [`Alignment`], at any size.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::theme::Palette;
use super::typeset::{self, Paragraph};
use super::widgets;
use crate::read::charset::Content;
use crate::window::alignment::{
    Across, AlignedCell, AlignedMark, AlignedRow, Alignment, RowKind, overlap,
};

/// The width of a column in the views.
pub const USUAL_COLUMN: f32 = 30.0;
/// In columns: the height of a row, and that of the gap between lines.
const ROW: f32 = 0.92;
const TALLEST_ROW: f32 = 1.9;
const GAP: f32 = 0.45;

pub struct Drawing<'a> {
    alignment: &'a Alignment,
    lines: Vec<Across>,
    column: f32,
    row: f32,
    gutter: f32,
    /// Whether each label has its encoding under it.
    is_large: bool,
}

impl<'a> Drawing<'a> {
    /// In lines that fit `width`.
    pub fn wrapped(alignment: &'a Alignment, width: f32, column: f32) -> Self {
        let gutter = 4.2 * column;
        let lines = alignment.lines(((width - gutter) / column).floor().max(2.0));
        Self {
            alignment,
            lines,
            column,
            row: (ROW * column).round(),
            gutter,
            is_large: column > 1.2 * USUAL_COLUMN,
        }
    }

    /// As large as fits `room`, if that leaves it legible. It depends on the last row alone.
    pub fn filling(alignment: &'a Alignment, room: Vec2, widest_column: f32) -> Option<Self> {
        const NARROWEST_COLUMN: f32 = 21.0;
        const GUTTER: f32 = 96.0;
        let rows = alignment.rows.len() as f32;
        let with_columns = |columns: usize| {
            let lines = alignment.lines(columns as f32);
            let longest = lines.iter().map(|line| line.end - line.start).fold(1.0, f32::max);
            let (count, gaps) =
                (lines.len().max(1) as f32, GAP * lines.len().saturating_sub(1) as f32);
            let column = ((room.x - GUTTER) / longest)
                .min(room.y / (count * rows * ROW + gaps))
                .min(widest_column)
                .floor();
            let row = ((room.y - gaps * column) / (count * rows)).min(TALLEST_ROW * column).floor();
            Self { alignment, lines, column, row, gutter: GUTTER, is_large: true }
        };
        // One line reads best, so another has to make it a good deal larger.
        let merit = |drawing: &Self| drawing.column / (drawing.lines.len() as f32).powf(0.3);
        let most = ((room.x - GUTTER) / NARROWEST_COLUMN) as usize;
        let best =
            (4..=most).map(with_columns).max_by(|one, other| merit(one).total_cmp(&merit(other)));
        best.filter(|best| best.column >= NARROWEST_COLUMN)
    }

    fn line_height(&self) -> f32 {
        self.row * self.alignment.rows.len() as f32 + GAP * self.column
    }

    pub fn size(&self) -> Vec2 {
        let longest = self.lines.iter().map(|line| line.end - line.start).fold(0.0, f32::max);
        vec2(
            self.gutter + longest * self.column,
            (self.line_height() * self.lines.len() as f32 - GAP * self.column).max(0.0),
        )
    }

    /// The character that was meant where `offset` from the corner is.
    pub fn meant_at(&self, offset: Vec2) -> Option<&'a AlignedCell> {
        let line =
            self.lines.get((offset.y / self.line_height()) as usize).filter(|_| offset.y >= 0.0)?;
        let column = line.start + (offset.x - self.gutter) / self.column;
        self.alignment
            .meant()
            .iter()
            .find(|cell| line.contains(&column) && cell.across.contains(&column))
    }

    /// All the rows of `across`, on the first line that has any of it.
    pub fn rect_of(&self, corner: Pos2, across: &Across) -> Option<Rect> {
        let place = self.lines.iter().position(|line| overlap(line, across))?;
        let top = self.rect(corner, place, 0, across);
        Some(top.with_max_y(top.top() + self.row * self.alignment.rows.len() as f32))
    }

    fn rect(&self, corner: Pos2, line: usize, row: usize, across: &Across) -> Rect {
        let own = &self.lines[line];
        let x = |column: f32| {
            corner.x + self.gutter + (column.clamp(own.start, own.end) - own.start) * self.column
        };
        let top = corner.y + line as f32 * self.line_height() + row as f32 * self.row;
        Rect::from_x_y_ranges(x(across.start)..=x(across.end), top..=top + self.row)
    }

    /// What is `selected` gets a frame in every row, and what is `hovered` a tint.
    pub fn paint(
        &self,
        ui: &Ui,
        corner: Pos2,
        selected: Option<&Across>,
        hovered: Option<&Across>,
    ) {
        let (palette, rows) = (Palette::of(ui), &self.alignment.rows);
        let first_row = rows.iter().position(|row| !row.cells.is_empty()).unwrap_or(0);
        let last_row = rows.iter().rposition(|row| !row.label.is_empty()).unwrap_or(0);
        for (place, line) in self.lines.iter().enumerate() {
            let all_rows = |across| {
                self.rect(corner, place, first_row, across)
                    .union(self.rect(corner, place, last_row, across))
            };
            if !ui.is_rect_visible(all_rows(line)) {
                continue;
            }
            if let Some(hovered) = hovered.filter(|hovered| overlap(hovered, line)) {
                ui.painter().rect_filled(all_rows(hovered), 6.0, palette.button);
            }
            for (number, row) in rows.iter().enumerate().filter(|(_, row)| !row.label.is_empty()) {
                self.paint_label(ui, self.rect(corner, place, number, line), row);
                for cell in row.within(line) {
                    let is_shown_here = line.contains(&cell.across.start);
                    self.paint_cell(
                        ui,
                        self.rect(corner, place, number, &cell.across),
                        row.kind,
                        cell,
                        is_shown_here,
                    );
                }
            }
            if let Some(selected) = selected.filter(|selected| overlap(selected, line)) {
                ui.painter().rect_stroke(
                    all_rows(selected),
                    6.0,
                    (2.0, palette.accent.fill),
                    StrokeKind::Inside,
                );
            }
        }
    }

    /// Names each character that can be seen, for screen readers and tests.
    pub fn describe(&self, ui: &Ui, corner: Pos2) {
        for (place, AlignedCell { across, .. }) in self.alignment.meant().iter().enumerate() {
            if let Some(rect) =
                self.rect_of(corner, across).filter(|&rect| ui.is_rect_visible(rect))
            {
                let told = |row: &AlignedRow| format!("{}: {}", row.label, row.text_within(across));
                let shown = self.alignment.rows.iter().filter(|row| !row.label.is_empty());
                widgets::describe(ui, rect, ("aligned", place), || {
                    shown.clone().map(told).collect::<Vec<_>>().join("; ")
                });
            }
        }
    }

    fn paint_label(&self, ui: &Ui, row_rect: Rect, row: &AlignedRow) {
        let size =
            if self.is_large { (self.row * 0.3).clamp(11.0, 16.0) } else { 0.39 * self.column };
        let charset = row
            .charset
            .filter(|_| self.is_large && row.kind != RowKind::Bytes && self.row > 2.3 * size);
        let colour = Palette::of(ui).muted;
        let galley = |text: &str, size: f32| {
            let mut job = egui::text::LayoutJob::simple(
                text.into(),
                FontId::proportional(size.floor()),
                colour,
                self.gutter - 10.0,
            );
            job.halign = egui::Align::RIGHT;
            ui.painter().layout_job(job)
        };
        let texts: Vec<_> = [galley(row.label, size)]
            .into_iter()
            .chain(charset.map(|charset| galley(charset.name(), size * 0.75)))
            .collect();
        let mut top =
            row_rect.center().y - texts.iter().map(|text| text.size().y).sum::<f32>() / 2.0;
        for text in texts {
            let height = text.size().y;
            ui.painter().galley(pos2(row_rect.left() - 10.0, top), text, colour);
            top += height;
        }
    }

    fn paint_cell(&self, ui: &Ui, rect: Rect, kind: RowKind, cell: &AlignedCell, has_text: bool) {
        let (palette, inner) = (Palette::of(ui), rect.shrink(1.0 + self.column / 40.0));
        let ink = match (kind, cell.mark) {
            (_, AlignedMark::Lost) => palette.red.ink,
            (RowKind::Garbled, AlignedMark::Changed | AlignedMark::Guessed) => palette.pinned.ink,
            (RowKind::Bytes, AlignedMark::Plain) if !self.is_large => palette.muted,
            _ => palette.text,
        };
        match (kind, cell.mark) {
            (_, AlignedMark::Lost) => {
                _ = ui.painter().rect(
                    inner,
                    0.0,
                    palette.red.fill,
                    (1.5, palette.red.ink),
                    StrokeKind::Inside,
                )
            }
            (RowKind::Meant, AlignedMark::Changed | AlignedMark::Guessed) => {
                _ = ui.painter().rect_filled(inner, 6.0, palette.blue.fill)
            }
            _ => {}
        }
        if cell.mark == AlignedMark::Guessed && kind != RowKind::Garbled {
            let ends = [inner.left_bottom(), inner.right_bottom()];
            ui.painter().extend(egui::Shape::dashed_line(
                &ends,
                Stroke::new(2.0, palette.amber.ink),
                4.0,
                3.0,
            ));
        }
        if kind == RowKind::Bytes {
            let font = FontId::monospace(
                (rect.width().min(self.column) * if self.is_large { 0.6 } else { 0.44 })
                    .max(4.0)
                    .floor(),
            );
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, &cell.text, font, ink);
        } else if has_text {
            self.paint_text(ui, rect, &cell.text, ink);
        }
    }

    fn paint_text(&self, ui: &Ui, rect: Rect, text: &str, ink: Color32) {
        let size = (self.row * 0.62).min(self.column * 0.95).floor();
        let wanted = Paragraph::of_text(ui, text, size).width();
        let size = (size * (rect.width() / wanted).clamp(0.4, 1.0)).floor();
        match text {
            " " => typeset::paint_unit(ui, rect, Content::Char(' '), size, ink),
            _ => typeset::paint_centred(ui, rect, text, size, ink),
        }
    }
}

/// As a part of a page: it takes the height that it needs.
pub fn show(ui: &mut Ui, alignment: &Alignment, column: f32) -> Rect {
    let drawing = Drawing::wrapped(alignment, ui.available_width(), column);
    let (rect, response) = ui.allocate_exact_size(drawing.size(), egui::Sense::hover());
    let hovered = response.hover_pos().and_then(|pointer| drawing.meant_at(pointer - rect.min));
    drawing.paint(ui, rect.min, None, hovered.map(|cell| &cell.across));
    drawing.describe(ui, rect.min);
    rect
}

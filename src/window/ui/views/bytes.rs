//! The Bytes view: each character directly under the bytes that make it.

use egui::{
    Align2, Color32, CornerRadius, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::surface::{Motion, Surface, bringing_into_view, keeping_in_view};
use super::{
    PRESCAN_LABEL, evidence_tint, paint_evidence, paint_prescan_flag, prescan_limit, regions,
};
use crate::base::span::Span;
use crate::read::charset::{Content, Reader, Unit};
use crate::report::{phrase, wording};
use crate::window::state::{Command, Reach, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::typeset::paint_unit;
use crate::window::ui::{Outbox, widgets};

const HEX_HEIGHT: f32 = 20.0;
const PILL_HEIGHT: f32 = 27.0;
const ROW_GAP: f32 = 9.0;
const NARROWEST_CELL: f32 = 31.0;
const WIDEST_CELL: f32 = 46.0;

struct ByteGrid {
    /// The top left corner of the first visible byte.
    origin: Pos2,
    cell_width: f32,
    row_height: f32,
    columns: u64,
    /// The rows that fit whole.
    page: u64,
    first_row: u64,
    offset_digits: usize,
}

pub fn show(
    ui: &Ui,
    surface: &Surface,
    session: &Session,
    top: &mut u64,
    reveal: Option<u64>,
    out: &mut Outbox,
) {
    let len = session.source().len();
    let mut grid = ByteGrid::new(surface.rect, session, *top);
    let last_first_row = len.div_ceil(grid.columns).saturating_sub(grid.page);
    let resting_row = grid.first_row.min(last_first_row);
    let mut row = resting_row.saturating_add_signed(surface.scrolled_rows(ui, grid.row_height));
    if let Some(offset) = reveal {
        row = bringing_into_view(row, grid.page, offset / grid.columns);
    }
    if let Some((motion, reach)) = surface.motion(ui, grid.page as usize) {
        let offset = grid.destination(session, motion).min(len - 1);
        select(session, offset, reach, out);
        row = keeping_in_view(row, grid.page, offset / grid.columns);
    }
    grid.first_row =
        surface.scrollbar(ui, row, last_first_row, grid.page).unwrap_or(row).min(last_first_row);
    if grid.first_row != resting_row {
        *top = grid.first_row * grid.columns;
    }
    if let Some((position, reach)) = surface.pointing(ui) {
        select(session, grid.offset_at(surface.rect.clamp(position)).min(len - 1), reach, out);
    }
    grid.paint(ui, session);
}

fn select(session: &Session, offset: u64, reach: Reach, out: &mut Outbox) {
    out.commands.extend(
        session.reader().unit_at(offset).map(|unit| Command::Select { span: unit.span, reach }),
    );
}

impl ByteGrid {
    fn new(rect: Rect, session: &Session, top: u64) -> Self {
        let offset_digits = format!("{:06X}", session.source().len().saturating_sub(1)).len();
        let gutter = offset_digits as f32 * 7.0 + 20.0;
        let room = rect.width() - gutter - 4.0;
        let columns = [32, 16, 8]
            .into_iter()
            .find(|&columns| columns as f32 * NARROWEST_CELL <= room)
            .unwrap_or(4);
        let row_height = HEX_HEIGHT
            + PILL_HEIGHT * if session.decoding.pinned.is_some() { 2.0 } else { 1.0 }
            + ROW_GAP;
        Self {
            origin: rect.min + vec2(gutter, ROW_GAP),
            cell_width: (room / columns as f32).min(WIDEST_CELL).floor(),
            row_height,
            columns,
            page: (((rect.height() - ROW_GAP / 2.0) / row_height) as u64).max(1),
            first_row: top / columns,
            offset_digits,
        }
    }

    fn visible(&self) -> Span {
        Span::at(self.first_row * self.columns, (self.page + 1) * self.columns)
    }

    fn offset_at(&self, position: Pos2) -> u64 {
        let from_origin = position - self.origin + vec2(0.0, ROW_GAP / 2.0);
        let column = ((from_origin.x / self.cell_width) as u64).min(self.columns - 1);
        (self.first_row + (from_origin.y / self.row_height) as u64) * self.columns + column
    }

    fn destination(&self, session: &Session, motion: Motion) -> u64 {
        let head = session.cursor.selection.as_ref().map(|selection| selection.head);
        // An empty cell selects no bytes.
        let head = head.map(|head| Span::at(head.start, head.len().max(1)));
        match (motion, head) {
            (Motion::First, _) => 0,
            (Motion::Last, _) => u64::MAX,
            (Motion::Vertical(rows), None) if rows > 1 => self.visible().end,
            (_, None) => self.visible().start,
            (Motion::Left, Some(head)) => head.start.saturating_sub(1),
            (Motion::Right, Some(head)) => head.end,
            (Motion::RowStart, Some(head)) => (head.end - 1) / self.columns * self.columns,
            (Motion::RowEnd, Some(head)) => (head.start / self.columns + 1) * self.columns - 1,
            (Motion::Vertical(rows), Some(head)) => {
                // From the middle, so that the selection does not drift left as it snaps to units.
                head.start.midpoint(head.end - 1).saturating_add_signed(rows * self.columns as i64)
            }
        }
    }

    /// The place of `span`, which lies in one visible row, on the line `below` the row's top.
    fn rect(&self, span: Span, below: f32, height: f32) -> Rect {
        let (row, column) = (span.start / self.columns - self.first_row, span.start % self.columns);
        let corner = self.origin
            + vec2(column as f32 * self.cell_width, row as f32 * self.row_height + below);
        Rect::from_min_size(corner, vec2(span.len() as f32 * self.cell_width, height))
    }

    fn paint(&self, ui: &Ui, session: &Session) {
        let palette = Palette::of(ui);
        let visible = self.visible().within(session.source().whole());
        for start in (visible.start..visible.end).step_by(self.columns as usize) {
            self.paint_row(ui, session, start);
        }
        let units = session.reader().units(visible);
        let (mut is_plain, others) = (Vec::new(), regions::others(session, visible));
        for unit in &units {
            let plain = matches!(unit.content, Content::Char(c) if c.is_ascii());
            is_plain.extend(std::iter::repeat_n(plain, unit.span.within(visible).len() as usize));
        }
        for ((offset, byte), is_plain) in
            (visible.start..).zip(session.source().peek(visible)).zip(is_plain)
        {
            let span = Span::at(offset, 1);
            let rect = self.rect(span, 0.0, HEX_HEIGHT - 1.0);
            let ink = if session.selected().contains(offset) {
                ui.painter().rect_filled(rect, 0.0, palette.accent.fill);
                palette.accent.ink
            } else if let Some(tint) = evidence_tint(ui, session, span) {
                paint_evidence(ui, rect, tint);
                tint.ink
            } else if is_plain && !session.display.hides_characters {
                palette.muted
            } else {
                palette.text
            };
            if others.iter().any(|region| region.contains(offset)) {
                regions::paint_bar(ui, rect);
            }
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                format!("{byte:02X}"),
                FontId::monospace(12.5),
                ink,
            );
        }
        let main = Lane {
            below: HEX_HEIGHT,
            pill: palette.blue.fill,
            ink: palette.text,
            size: theme::CONTENT,
        };
        if session.display.hides_characters {
            return;
        }
        self.paint_lane(ui, &main, session.reader(), &units, session.selected());
        if let Some(pinned) = &session.decoding.pinned {
            let tint = palette.pinned;
            let lane = Lane {
                below: HEX_HEIGHT + PILL_HEIGHT,
                pill: tint.fill,
                ink: tint.ink,
                size: theme::CONTENT - 1.0,
            };
            // Only where it differs, so that the differences stand out.
            let mut differing = pinned.units(visible);
            differing.retain(|unit| !units.contains(unit));
            self.paint_lane(ui, &lane, pinned, &differing, Span::default());
        }
        if let Some(limit) = prescan_limit(session).filter(|&limit| visible.contains(limit)) {
            let row = self.rect(Span::at(limit, self.columns), -ROW_GAP / 2.0, 0.0);
            ui.painter().extend(Shape::dashed_line(
                &[row.left_top(), row.right_top()],
                (1.5, palette.green.ink),
                6.0,
                3.0,
            ));
            paint_prescan_flag(ui, row.right_top(), PRESCAN_LABEL);
        }
    }

    fn paint_row(&self, ui: &Ui, session: &Session, start: u64) {
        let palette = Palette::of(ui);
        let row = self.rect(Span::at(start, self.columns), 0.0, HEX_HEIGHT);
        let (label, place) = (
            format!("{start:0width$X}", width = self.offset_digits),
            pos2(row.left() - 10.0, row.center().y),
        );
        let label = ui.painter().text(
            place,
            Align2::RIGHT_CENTER,
            label,
            FontId::monospace(11.5),
            palette.muted,
        );
        if start + self.columns < session.source().len() {
            let y = (row.top() + self.row_height - ROW_GAP / 2.0).round() - 0.5;
            ui.painter().hline(
                label.left()..=row.right(),
                y,
                (1.0, palette.line.gamma_multiply(0.6)),
            );
        }
    }

    fn paint_lane(&self, ui: &Ui, lane: &Lane, reader: &Reader, units: &[Unit], selected: Span) {
        let palette = Palette::of(ui);
        for unit in units {
            // A unit may run over a row's end. Its pill is then open on that side.
            let shown = unit.span.within(self.visible());
            let (first, second) = {
                let row_end = (shown.start / self.columns + 1) * self.columns;
                (Span::new(shown.start, shown.end.min(row_end)), Span::new(row_end, shown.end))
            };
            let (fill, edge) = match unit.content {
                Content::Malformed => (palette.red.fill, palette.red.ink),
                Content::Escape => (palette.button, Color32::TRANSPARENT),
                _ if unit.span.len() > 1 => (lane.pill, lane.ink.gamma_multiply(0.15)),
                _ => (Color32::TRANSPARENT, Color32::TRANSPARENT),
            };
            let edge = match unit.span.overlaps(selected) {
                true => Stroke::new(1.5, palette.accent.fill),
                false => Stroke::new(1.0, edge),
            };
            let wider = if second.len() > first.len() { second } else { first };
            for part in [first, second].into_iter().filter(|part| !part.is_empty()) {
                let rect = self.rect(part, lane.below, PILL_HEIGHT).shrink(1.0);
                let [left, right] = [part.start == unit.span.start, part.end == unit.span.end]
                    .map(|is_end| if is_end { 7 } else { 0 });
                let corners = CornerRadius { nw: left, sw: left, ne: right, se: right };
                ui.painter().rect(rect, corners, fill, edge, StrokeKind::Inside);
                if part == wider {
                    paint_unit(ui, rect, unit.content, lane.size, lane.ink);
                    widgets::describe(ui, rect, (lane.below as u32, unit.span), || {
                        format!(
                            "{}, {}, {}",
                            wording::unit_name(unit.content),
                            phrase::bytes(unit.span),
                            reader.charset_at(unit.span.start)
                        )
                    });
                } else {
                    ui.painter().text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        "···",
                        FontId::proportional(theme::SMALL),
                        palette.muted,
                    );
                }
            }
        }
    }
}

/// One line of characters under the bytes.
struct Lane {
    below: f32,
    pill: Color32,
    ink: Color32,
    size: f32,
}

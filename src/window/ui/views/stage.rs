//! The Bytes view before a class: a few bytes, as large as the room allows.

use egui::{Shape, Ui, vec2};

use super::surface::{Motion, Surface};
use super::{PRESCAN_LABEL, original, paint_prescan_flag, prescan_limit};
use crate::base::span::Span;
use crate::report::phrase;
use crate::window::alignment::{Alignment, RowKind};
use crate::window::state::{Command, Inspector, Session};
use crate::window::ui::Outbox;
use crate::window::ui::aligned::Drawing;
use crate::window::ui::theme::{self, Palette};

/// A longer text is shown this many bytes at a time.
const MOST_BYTES: u64 = 24;
const PAGE_BYTES: u64 = 16;
const WIDEST_COLUMN: f32 = 96.0;

pub fn show(
    ui: &mut Ui,
    surface: &Surface,
    inspector: &Inspector,
    session: &Session,
    out: &mut Outbox,
) {
    let (explaining, mut room) = (&session.explaining, surface.rect.shrink(8.0));
    let (stored, span) = (stored_rows(inspector, session), shown_span(session));
    let heading = room.left_top();
    if span != session.source().whole() {
        room.min.y += theme::SMALL + 6.0;
    }
    let original =
        explaining.alignments.get(explaining.subject).filter(|_| session.shows_original());
    let alignment = original.unwrap_or(&stored);
    let Some(drawing) = Drawing::filling(alignment, room.size(), WIDEST_COLUMN) else {
        return original::show(ui, surface, session, None, out);
    };
    let corner = (room.center() - drawing.size() / 2.0).round();
    original::interact(ui, surface, session, alignment, &drawing, corner, out);
    if original.is_some() {
        original::follow_keys(ui, surface, session, &explaining.alignments, out);
        return;
    }
    follow_keys(ui, surface, session, out);
    if span != session.source().whole() {
        let place = phrase::capitalised(&format!(
            "{} of {}",
            phrase::bytes(span),
            phrase::number(session.source().len())
        ));
        ui.painter().text(
            heading,
            egui::Align2::LEFT_TOP,
            place,
            egui::FontId::proportional(theme::SMALL),
            Palette::of(ui).muted,
        );
    }
    let limit = prescan_limit(session)
        .and_then(|limit| drawing.rect_of(corner, &alignment.place_of(Span::at(limit, 1))?));
    if let Some(rect) = limit {
        ui.painter().extend(Shape::dashed_line(
            &[rect.left_top(), rect.left_bottom()],
            (3.0, Palette::of(ui).green.ink),
            8.0,
            4.0,
        ));
        paint_prescan_flag(ui, rect.left_top() + vec2(-4.0, 8.0), PRESCAN_LABEL);
    }
}

/// With room for a wrong reading if one may come, so that the bytes stay where they are.
fn stored_rows(inspector: &Inspector, session: &Session) -> Alignment {
    let mut alignment = inspector.stored_rows(session, shown_span(session));
    let may_be_misread = inspector
        .tour_on_path()
        .is_none_or(|tour| tour.sample_ever(|step| step.read_as.or(step.pin).is_some()));
    if alignment.rows[0].kind == RowKind::Bytes && may_be_misread {
        alignment.keep_room_above();
    }
    alignment
}

fn shown_span(session: &Session) -> Span {
    let (whole, selected) = (session.source().whole(), session.selected());
    let page = Span::at(selected.start / PAGE_BYTES * PAGE_BYTES, PAGE_BYTES);
    let span = match prescan_limit(session) {
        _ if whole.len() <= MOST_BYTES => whole,
        // The line stays, and the text slides across it.
        Some(limit)
            if (limit - 3 * PAGE_BYTES..limit + PAGE_BYTES).contains(&selected.start)
                && selected.len() > 1 =>
        {
            Span::at(limit - 12, PAGE_BYTES)
        }
        _ if selected.end <= page.end => page,
        _ => Span::at(selected.start, PAGE_BYTES),
    };
    let [start, end] =
        [span.start, span.end].map(|offset| session.reader().boundary(offset.min(whole.end)));
    Span::new(start, end)
}

fn follow_keys(ui: &Ui, surface: &Surface, session: &Session, out: &mut Outbox) {
    let Some((motion, reach)) = surface.motion(ui, 1) else { return };
    let offset = match (motion, session.cursor.selection.as_ref().map(|selection| selection.head)) {
        (Motion::Last | Motion::RowEnd, _) => u64::MAX,
        (Motion::First | Motion::RowStart, _) | (_, None) => 0,
        (Motion::Left, Some(head)) => head.start.saturating_sub(1),
        (Motion::Right, Some(head)) => head.end,
        (Motion::Vertical(pages), Some(head)) => {
            head.start.saturating_add_signed(pages * PAGE_BYTES as i64)
        }
    };
    let unit = session.reader().unit_at(offset.min(session.source().len() - 1));
    out.commands.extend(unit.map(|unit| Command::Select { span: unit.span, reach }));
}

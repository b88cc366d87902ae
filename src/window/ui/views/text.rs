//! The Text view: running text, shaped and in reading order.

use egui::{Rect, Ui, pos2, vec2};

use super::rows::{TextRow, TextRows};
use super::surface::{Motion, Surface};
use super::{evidence_tint, paint_evidence, paint_prescan_flag, prescan_limit, regions};
use crate::base::span::Span;
use crate::window::state::{Command, Session, cluster_at};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::typeset::Paragraph;
use crate::window::ui::{Outbox, widgets};

const LINE_SPACING: f32 = 1.8;

pub fn show(
    ui: &Ui,
    surface: &Surface,
    session: &Session,
    top: &mut u64,
    reveal: Option<u64>,
    out: &mut Outbox,
) {
    let area = surface.rect.shrink2(vec2(14.0, 6.0));
    let size = text_size(ui, surface, session, area.size());
    let row_height = (size * LINE_SPACING).round();
    let rows = TextRows { ui, reader: session.reader(), width: area.width(), size };
    let (len, fitting) = (session.source().len(), ((area.height() / row_height) as usize).max(1));
    // One more than fits shows in part, and tells whether there is more.
    let page_from = |first: TextRow| {
        let page = rows.page(first, fitting + 1);
        match fitting.saturating_sub(page.len()) {
            missing if missing == 0 || page[0].span.start == 0 => page,
            missing => rows.page(rows.moved(page[0].clone(), -(missing as i64)), fitting + 1),
        }
    };
    let shown = |page: &[TextRow]| page[0].span.joined(page[page.len().min(fitting) - 1].span);
    let mut page = page_from(rows.at(*top));
    let resting = page[0].span.start;
    let mut first = match surface.scrolled_rows(ui, row_height) {
        0 => None,
        count => Some(rows.moved(page[0].clone(), count)),
    };
    if let Some(offset) = reveal.filter(|&offset| !shown(&page).contains(offset) && offset < len) {
        first = Some(rows.moved(rows.at(offset), -(fitting as i64) / 3));
    }
    if let Some((motion, reach)) = surface.motion(ui, fitting)
        && let Some(span) = destination(&rows, session, motion, resting)
    {
        out.send(Command::Select { span, reach });
        if !shown(&page).contains(span.start) {
            first = Some(rows.moved(
                rows.at(span.start),
                if span.start < resting { 0 } else { 1 - fitting as i64 },
            ));
        }
    }
    let hidden = len.saturating_sub(shown(&page).len());
    if let Some(offset) = surface.scrollbar(ui, resting, hidden, shown(&page).len()) {
        first = Some(rows.at(if offset == hidden { len - 1 } else { offset }));
    }
    if let Some(first) = first {
        page = page_from(first);
        *top = page[0].span.start;
    }
    let spare =
        if surface.is_presented { area.height() - page.len() as f32 * row_height } else { 0.0 };
    let area = area.translate(vec2(0.0, (spare / 2.0).max(0.0).round()));
    let pointing = surface.pointing(ui);
    let pointed_row =
        pointing.map(|(at, _)| (((at.y - area.top()) / row_height) as usize).min(page.len() - 1));
    for (index, row) in page.iter().enumerate() {
        let (line, indent) = row.line(ui, area.width());
        let rect = Rect::from_min_size(
            area.min + vec2(indent, index as f32 * row_height),
            vec2(line.width, row_height),
        );
        paint_marks(ui, session, rect, &line.boxes);
        line.paint(ui, rect.left_center(), Palette::of(ui).text);
        widgets::describe(ui, rect, row.span, || {
            session.reader().passage(row.span).text.trim_end().to_owned()
        });
        if let (Some((at, reach)), true) = (pointing, pointed_row == Some(index)) {
            out.commands.extend(
                line.span_at(at.x - rect.left()).map(|span| Command::Select { span, reach }),
            );
        }
    }
}

/// Before a class, a short text takes the room that it has.
fn text_size(ui: &Ui, surface: &Surface, session: &Session, room: egui::Vec2) -> f32 {
    const SHORT_BYTES: u64 = 512;
    const LARGEST: f32 = 84.0;
    if !surface.is_presented || session.source().len() > SHORT_BYTES {
        return theme::CONTENT;
    }
    let text = session.reader().text(session.source().whole()).text;
    let widest = text
        .lines()
        .map(|line| Paragraph::of_text(ui, line, theme::CONTENT).width())
        .fold(1.0, f32::max);
    let by_width = theme::CONTENT * 0.92 * room.x / widest;
    by_width
        .min(room.y / LINE_SPACING / text.lines().count().max(1) as f32 - 1.0)
        .clamp(theme::CONTENT, LARGEST)
        .floor()
}

/// The evidence, the selection and byte 1,024, behind a row.
fn paint_marks(ui: &Ui, session: &Session, row: Rect, boxes: &[(Span, egui::Rangef)]) {
    let palette = Palette::of(ui);
    let others = regions::others(
        session,
        boxes.iter().map(|(span, _)| *span).reduce(Span::joined).unwrap_or_default(),
    );
    for &(span, place) in boxes {
        let edges = (row.left() + place.min).round()..=(row.left() + place.max).round();
        let rect = Rect::from_x_y_ranges(edges, row.y_range().shrink(2.0));
        if span.overlaps(session.selected()) {
            ui.painter().rect_filled(rect, 0.0, palette.highlight());
        } else if let Some(tint) = evidence_tint(ui, session, span) {
            paint_evidence(ui, rect, tint);
        }
        if others.iter().any(|region| region.overlaps(span)) {
            regions::paint_bar(ui, rect);
        }
        if prescan_limit(session).is_some_and(|limit| span.contains(limit)) {
            ui.painter().vline(rect.left(), row.y_range(), (2.0, palette.green.ink));
            let right = (rect.left() + 26.0).clamp(
                ui.clip_rect().left() + 56.0,
                ui.clip_rect().right().max(ui.clip_rect().left() + 56.0),
            );
            paint_prescan_flag(ui, pos2(right, row.top() + 1.0), "byte 1,024");
        }
    }
}

fn destination(
    rows: &TextRows,
    session: &Session,
    motion: Motion,
    first_shown: u64,
) -> Option<Span> {
    let (reader, last) = (rows.reader, rows.reader.source().len() - 1);
    let cluster = |offset: u64| cluster_at(reader, offset.min(last)).map(|(span, _)| span);
    let head = session.cursor.selection.as_ref().map(|selection| selection.head);
    match (motion, head) {
        (Motion::First, _) => cluster(0),
        (Motion::Last, _) => cluster(last).or(reader.unit_at(last).map(|unit| unit.span)),
        (Motion::Vertical(count), None) if count > 1 => {
            cluster(rows.moved(rows.at(first_shown), count).span.start)
        }
        (_, None) => cluster(first_shown),
        // An escape sequence belongs to no cluster, so look further back.
        (Motion::Left, Some(head)) => (1..=8)
            .filter_map(|back| cluster(head.start.saturating_sub(back)))
            .find(|span| span.start < head.start),
        (Motion::Right, Some(head)) => cluster(head.end),
        (Motion::RowStart, Some(head)) => cluster(rows.at(head.start).span.start),
        (Motion::RowEnd, Some(head)) => cluster(rows.at(head.start).span.end - 1),
        (Motion::Vertical(count), Some(head)) => {
            let row = rows.at(head.start);
            let (line, indent) = row.line(rows.ui, rows.width);
            let own_box = line.boxes.iter().find(|(span, _)| span.overlaps(head));
            let x = indent + own_box.map_or(0.0, |(_, place)| place.center());
            let (line, indent) = rows.moved(row, count).line(rows.ui, rows.width);
            line.span_at(x - indent)
        }
    }
}

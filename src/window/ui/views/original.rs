//! The Bytes view of garbled text: what is seen, over the bytes that it was, over what they said.

use egui::{Pos2, ScrollArea, Sense, Ui, vec2};

use super::surface::{Motion, Surface};
use crate::base::span::Span;
use crate::issues::MOST_CASES;
use crate::report::phrase::capitalised;
use crate::text::unicode::inert;
use crate::window::alignment::Alignment;
use crate::window::state::{Command, Session};
use crate::window::ui::aligned::{Drawing, USUAL_COLUMN};
use crate::window::ui::{Outbox, widgets};

pub fn show(
    ui: &mut Ui,
    surface: &Surface,
    session: &Session,
    reveal: Option<u64>,
    out: &mut Outbox,
) {
    let explaining = &session.explaining;
    let moved = follow_keys(ui, surface, session, &explaining.alignments, out);
    let followed = moved.or(reveal.map(|offset| Span::at(offset, 1)));
    let is_all = explaining.cases.len() == 1 && session.source().is_pasted_text();
    ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
        for (place, (case, alignment)) in
            explaining.cases.iter().zip(&explaining.alignments).enumerate()
        {
            ui.add_space(8.0);
            if !is_all || case.is_cut {
                let part = if case.is_cut { ", in part" } else { "" };
                ui.horizontal(|ui| {
                    ui.add_space(10.0);
                    widgets::heading(
                        ui,
                        &format!("{}{part}", inert(&capitalised(&case.place.to_string()))),
                    );
                });
            }
            let drawing = Drawing::wrapped(alignment, ui.available_width() - 8.0, USUAL_COLUMN);
            let (rect, _) = ui.allocate_exact_size(drawing.size(), Sense::hover());
            let wanted =
                followed.and_then(|span| drawing.rect_of(rect.min, &alignment.place_of(span)?));
            wanted
                .into_iter()
                .for_each(|wanted| ui.scroll_to_rect(wanted.expand2(vec2(0.0, 30.0)), None));
            if ui.is_rect_visible(rect) {
                let child = ui.new_child(egui::UiBuilder::new().id_salt(place).max_rect(rect));
                interact(&child, surface, session, alignment, &drawing, rect.min, out);
            }
        }
        if explaining.cases.len() == MOST_CASES {
            ui.add_space(8.0);
            ui.vertical_centered(|ui| {
                ui.label(widgets::muted(format!(
                    "Only the first {MOST_CASES} are shown. The Issues tab has more."
                )))
            });
        }
    });
}

/// Paints a drawing, and selects what the pointer is on.
pub(super) fn interact(
    ui: &Ui,
    surface: &Surface,
    session: &Session,
    alignment: &Alignment,
    drawing: &Drawing,
    corner: Pos2,
    out: &mut Outbox,
) {
    if let Some((pointer, reach)) = surface.pointing(ui) {
        let span =
            drawing.meant_at(pointer - corner).and_then(|cell| alignment.span_of(&cell.across));
        out.commands.extend(span.map(|span| Command::Select { span, reach }));
    }
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| surface.response.contains_pointer());
    let hovered = pointer.and_then(|pointer| drawing.meant_at(pointer - corner));
    // Half of a garbled character lights all that it stands for.
    let selected = alignment.place_of(session.selected()).and_then(|across| {
        let mut meant = alignment.rows.last()?.within(&across).map(|cell| cell.across.clone());
        let first = meant.next()?;
        Some(first.start..meant.last().map_or(first.end, |last| last.end))
    });
    drawing.paint(ui, corner, selected.as_ref(), hovered.map(|cell| &cell.across));
    drawing.describe(ui, corner);
}

/// Left and Right step through what was meant, and Up and Down from one value to the next.
pub(super) fn follow_keys(
    ui: &Ui,
    surface: &Surface,
    session: &Session,
    alignments: &[Alignment],
    out: &mut Outbox,
) -> Option<Span> {
    let (motion, reach) = surface.motion(ui, 1)?;
    let head = session.cursor.selection.as_ref().map(|selection| selection.head);
    let spans = |alignment: &Alignment| {
        alignment
            .meant()
            .iter()
            .filter_map(|cell| alignment.span_of(&cell.across))
            .collect::<Vec<_>>()
    };
    let ends_before = |alignment: &Alignment| {
        alignment
            .span_of(&(0.0..alignment.width()))
            .zip(head)
            .is_some_and(|(own, head)| own.end <= head.start)
    };
    let place = alignments.partition_point(ends_before).min(alignments.len().checked_sub(1)?);
    let of = |place: usize| alignments.get(place).map(spans).unwrap_or_default();
    let span = match (motion, head) {
        (Motion::Last, _) => of(alignments.len() - 1).pop(),
        (Motion::First, _) | (_, None) => of(0).first().copied(),
        (Motion::Right, Some(head)) => {
            of(place).into_iter().chain(of(place + 1)).find(|span| span.start >= head.end)
        }
        (Motion::Left, Some(head)) => of(place.wrapping_sub(1))
            .into_iter()
            .chain(of(place))
            .rfind(|span| span.end <= head.start),
        (Motion::RowStart, _) => of(place).first().copied(),
        (Motion::RowEnd, _) => of(place).pop(),
        (Motion::Vertical(step), _) => {
            of(place.wrapping_add_signed(step as isize)).first().copied()
        }
    }?;
    out.send(Command::Select { span, reach });
    Some(span)
}

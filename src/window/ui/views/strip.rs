//! The strip beside a view that shows where the issues are.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::issues::STRIP;
use crate::window::state::{Command, Session};
use crate::window::ui::Outbox;
use crate::window::ui::theme::Palette;

pub const WIDTH: f32 = 10.0;

/// A click goes to the nearest.
pub fn show(ui: &Ui, rect: Rect, session: &Session, out: &mut Outbox) {
    let (palette, track) = (Palette::of(ui), rect.shrink2(vec2(0.0, 4.0)));
    let response = ui
        .interact(rect, egui::Id::unique("strip"), Sense::CLICK)
        .on_hover_text("Where the issues are. Click to go to one.");
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Overview of the issues"));
    ui.painter().rect_filled(rect, 0.0, palette.panel);
    for (&place, &is_grave) in &session.check.issues.marks {
        // The grave ones are wider as well as red.
        let (ink, width) =
            if is_grave { (palette.red.ink, WIDTH) } else { (palette.amber.ink, WIDTH / 2.0) };
        let centre = pos2(
            track.center().x,
            track.top() + track.height() * (place as f32 + 0.5) / STRIP as f32,
        );
        ui.painter().rect_filled(Rect::from_center_size(centre, vec2(width, 3.0)), 0.0, ink);
    }
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
        return;
    };
    let len = session.source().len();
    let offset = (f64::from(((pointer.y - track.top()) / track.height()).clamp(0.0, 1.0))
        * len as f64) as u64;
    let kept = session.check.issues.listed().flat_map(|issue| &issue.symptoms).map(|own| own.span);
    let nearest = kept
        .filter(|span| !span.is_empty() && span.start.abs_diff(offset) <= len / 32 + 8)
        .min_by_key(|span| span.start.abs_diff(offset));
    out.commands.extend(
        nearest
            .or_else(|| Some(session.reader().unit_at(offset.min(len - 1))?.span))
            .map(Command::Reveal),
    );
}

//! A lesson's sentences, wrapped, and set from the side on which their language starts.

use egui::{Color32, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::Paragraph;
use crate::window::lesson::Caption;

const LEADING: f32 = 1.3;

/// A label that is as wide as its text, or wraps in the room that is left.
pub fn caption(ui: &mut Ui, caption: &Caption, size: f32, color: Color32) -> Response {
    let paragraph = Paragraph::of_caption(ui, caption, size);
    let room = ui.available_width();
    show(ui, caption, &paragraph, vec2(room.min(paragraph.width().ceil() + 2.0), 0.0), color)
}

/// One that takes all of the width. With a `height`, it shrinks from `size` until it fits.
pub fn wide_caption(
    ui: &mut Ui,
    caption: &Caption,
    mut size: f32,
    height: Option<f32>,
    color: Color32,
) -> Response {
    let room = vec2(ui.available_width(), height.unwrap_or(0.0));
    loop {
        let paragraph = Paragraph::of_caption(ui, caption, size);
        let needed = paragraph.wrap(room.x).len() as f32 * size * LEADING;
        if size <= 8.0 || height.is_none_or(|height| needed <= height) {
            return show(ui, caption, &paragraph, room, color);
        }
        size -= 1.0;
    }
}

fn show(
    ui: &mut Ui,
    caption: &Caption,
    paragraph: &Paragraph,
    least: Vec2,
    color: Color32,
) -> Response {
    let (rows, pitch) = (paragraph.wrap(least.x), paragraph.size * LEADING);
    let size = least.max(vec2(0.0, rows.len().max(1) as f32 * pitch));
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    for (place, row) in rows.into_iter().enumerate() {
        let line = paragraph.line(ui, row);
        let left = if paragraph.is_right_to_left { rect.right() - line.width } else { rect.left() };
        line.paint(ui, pos2(left, rect.top() + (place as f32 + 0.5) * pitch), color);
    }
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, caption.to_string()));
    response
}

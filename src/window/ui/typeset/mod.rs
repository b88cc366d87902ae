//! The one place that draws the user's text: shaped, in reading order, with nothing hidden.

mod badge;
mod cluster;
mod line;
mod memo;
mod paragraph;
mod prose;

use std::ops::Range;

use egui::{Color32, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

pub use badge::{Badge, BadgeStyle};
pub use line::TypesetLine;
pub use paragraph::Paragraph;
pub use prose::{caption, wide_caption};

use super::theme::{Palette, Tint};
use crate::issues::ChangeExcerpt;
use crate::read::charset::Content;

/// In bytes: more than fits on any one line.
const LONGEST_LABEL: usize = 800;

/// Paints `text` on one line in `rect`, with an ellipsis if it does not fit.
pub fn paint(ui: &Ui, rect: Rect, text: &str, size: f32, color: Color32) {
    paint_marked(ui, rect, text, size, color, &[], Color32::TRANSPARENT);
}

/// Like [`paint`], with `fill` behind some parts of the text.
pub fn paint_marked(
    ui: &Ui,
    rect: Rect,
    text: &str,
    size: f32,
    color: Color32,
    marks: &[Range<usize>],
    fill: Color32,
) {
    let line = Paragraph::of_text(ui, &text[..text.floor_char_boundary(LONGEST_LABEL)], size)
        .fitted(ui, rect.width());
    for (_, place) in line
        .boxes
        .iter()
        .filter(|(span, _)| marks.iter().any(|mark| span.overlaps(mark.clone().into())))
    {
        let behind = Rect::from_x_y_ranges(
            rect.left() + place.min..=rect.left() + place.max,
            rect.y_range(),
        );
        ui.painter().rect_filled(behind, 0.0, fill);
    }
    line.paint(ui, pos2(rect.left(), rect.center().y), color);
}

/// Paints a character or a cluster in the middle of `rect`.
pub fn paint_centred(ui: &Ui, rect: Rect, text: &str, size: f32, color: Color32) {
    let line = Paragraph::of_text(ui, text, size).fitted(ui, f32::INFINITY);
    line.paint(ui, rect.center() - vec2(line.width / 2.0, 0.0), color);
}

/// A one-line label that fills the width.
pub fn label(ui: &mut Ui, text: &str, size: f32, color: Color32) -> Response {
    labelled(ui, text, size, |ui, rect| paint(ui, rect, text, size, color))
}

/// Like [`label`], with some parts tinted.
pub fn marked_label(
    ui: &mut Ui,
    text: &str,
    size: f32,
    marks: &[Range<usize>],
    tint: Tint,
) -> Response {
    let fill = tint.fill.lerp_to_gamma(tint.ink, 0.12);
    labelled(ui, text, size, |ui, rect| {
        paint_marked(ui, rect, text, size, Palette::of(ui).text, marks, fill)
    })
}

/// A text before and after a change, side by side on one line.
pub fn change_label(ui: &mut Ui, [before, after]: [&ChangeExcerpt; 2], size: f32) -> Response {
    const ARROW: f32 = 32.0;
    labelled(ui, &format!("{} → {}", before.text, after.text), size, |ui, rect| {
        let palette = Palette::of(ui);
        let width = (Paragraph::of_text(ui, &before.text, size).width().ceil() + 1.0)
            .min((rect.width() - ARROW) / 2.0);
        let (left, rest) = rect.split_left_right_at_x(rect.left() + width);
        let (arrow, right) = rest.split_left_right_at_x(rest.left() + ARROW);
        paint_centred(ui, arrow, "→", size, palette.muted);
        for (rect, excerpt, tint) in [(left, before, palette.amber), (right, after, palette.green)]
        {
            paint_marked(
                ui,
                rect,
                &excerpt.text,
                size,
                palette.text,
                &excerpt.marks,
                tint.fill.lerp_to_gamma(tint.ink, 0.12),
            );
        }
    })
}

fn labelled(ui: &mut Ui, text: &str, size: f32, paint: impl FnOnce(&Ui, Rect)) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), size * 1.5), Sense::hover());
    if ui.is_rect_visible(rect) {
        paint(ui, rect);
    }
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

/// Paints what a unit stands for in the middle of `rect`.
pub fn paint_unit(ui: &Ui, rect: Rect, content: Content, size: f32, color: Color32) {
    match content {
        Content::Malformed => {
            Badge::new("BAD", BadgeStyle::Malformed).paint(ui, rect.center(), size)
        }
        Content::Escape => Badge::new("SHIFT", BadgeStyle::Quiet).paint(ui, rect.center(), size),
        Content::Char(' ') => {
            let corner = |x: f32, y: f32| rect.center() + vec2(x, y) * size;
            let open_box =
                vec![corner(-0.2, 0.15), corner(-0.2, 0.3), corner(0.2, 0.3), corner(0.2, 0.15)];
            ui.painter().line(open_box, Stroke::new((size / 18.0).max(1.0), Palette::of(ui).muted));
        }
        _ => paint_centred(ui, rect, &content.chars().collect::<String>(), size, color),
    }
}

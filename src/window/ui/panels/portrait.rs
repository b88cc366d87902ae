//! One character, large, beside its name.

use egui::{Sense, StrokeKind, Ui, vec2};

use crate::read::charset::{Content, Unit};
use crate::report::{phrase, wording};
use crate::text::unicode;
use crate::window::ui::theme::Palette;
use crate::window::ui::typeset;
use crate::window::ui::widgets::{bold, muted};

pub(super) fn portrait(ui: &mut Ui, unit: &Unit) {
    let palette = Palette::of(ui);
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(68.0, 68.0), Sense::hover());
        ui.painter().rect(rect, 8.0, palette.page, (1.0, palette.line), StrokeKind::Inside);
        typeset::paint_unit(ui, rect, unit.content, 38.0, palette.text);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let Some(text) = text_of(unit) else {
                ui.label(bold(phrase::capitalised(&wording::unit_name(unit.content))));
                return;
            };
            ui.label(bold(unicode::code_points(&text)));
            ui.label(wording::unit_name(unit.content));
            ui.label(muted(text.chars().map(wording::category).collect::<Vec<_>>().join(", ")));
        });
    });
}

pub(super) fn text_of(unit: &Unit) -> Option<String> {
    matches!(unit.content, Content::Char(_) | Content::Pair(..))
        .then(|| unit.content.chars().collect())
}

//! The empty window: what to do, samples to try, and recent files.

use egui::{Label, Rect, ScrollArea, Ui, UiBuilder, vec2};

use crate::inspector::{Command, Inspector, SAMPLES};
use crate::ui::theme::Palette;
use crate::ui::widgets::{self, bold, muted};
use crate::ui::{Action, Outbox};
use crate::unicode::inert;

const WIDTH: f32 = 600.0;

pub fn show(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let room = ui.available_rect_before_wrap();
        let corner =
            room.center_top() + vec2(-WIDTH / 2.0, ((room.height() - 480.0) / 2.5).max(16.0));
        let column = Rect::from_min_size(corner.round(), vec2(WIDTH, room.height()));
        ui.scope_builder(UiBuilder::new().max_rect(column), |ui| contents(ui, inspector, out));
    });
}

fn contents(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    ui.label(bold("See what went wrong with garbled text").size(26.0));
    let paste = Action::Paste.shortcut_text(ui.ctx());
    ui.label(format!(
        "Drop a file here, or paste text or the output of curl -i with {paste}. Mojiscope shows the bytes behind it, says what \
         happened, and exports a clean copy. Your file is never changed."
    ));
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(14.0, 7.0);
        Action::Open.button(ui, widgets::primary_button(ui, &Action::Open.title()), out);
        for action in [Action::Paste, Action::OpenUrl, Action::TypeText, Action::OpenPath] {
            action.plain_button(ui, out);
        }
    });
    ui.add_space(16.0);
    widgets::heading(ui, "Or try a sample");
    for sample in &SAMPLES {
        let card = widgets::card(ui, Palette::of(ui).panel, Some(sample.title), |ui| {
            ui.add_space(2.0);
            ui.label(bold(sample.title));
            ui.weak(sample.story);
            ui.add_space(2.0);
        });
        if card.clicked() {
            out.send(Command::OpenSample(sample));
        }
    }
    if !inspector.settings.recent.is_empty() {
        ui.add_space(12.0);
        widgets::heading(ui, "Recent files");
    }
    for path in inspector.settings.recent.iter().take(5) {
        ui.horizontal(|ui| {
            if ui.link(inert(&path.file_name().unwrap_or_default().to_string_lossy())).clicked() {
                out.send(Command::open(path));
            }
            let folder = inert(&path.parent().unwrap_or(path).display().to_string());
            ui.add(Label::new(muted(folder)).truncate());
        });
    }
}

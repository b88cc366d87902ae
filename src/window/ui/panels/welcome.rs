//! The empty window: what to do, samples and lessons to try, and recent files.

use egui::{Label, Rect, ScrollArea, Ui, UiBuilder, vec2};

use crate::text::unicode::inert;
use crate::window::lesson;
use crate::window::state::{Command, EXAMPLES, Inspector, View};
use crate::window::ui::theme::Palette;
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, icon, reading_order};

const WIDEST: f32 = 800.0;

pub fn show(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let room = ui.available_rect_before_wrap();
        let width = WIDEST.min(room.width() - 40.0);
        let corner =
            room.center_top() + vec2(-width / 2.0, ((room.height() - 520.0) / 2.5).max(12.0));
        let column = Rect::from_min_size(corner.round(), vec2(width, room.height()));
        ui.scope_builder(UiBuilder::new().max_rect(column), |ui| {
            invitation(ui, out);
            ui.add_space(12.0);
            ui.spacing_mut().item_spacing.x = 24.0;
            ui.columns_const(|[left, right]| {
                [&left, &right].into_iter().for_each(|ui| {
                    reading_order::column(ui, ui.max_rect().with_max_y(f32::MAX).expand(1.0))
                });
                left.vertical(|ui| inputs(ui, inspector, out));
                right.vertical(|ui| lessons(ui, out));
            });
        });
    });
}

/// Gives whether it was clicked.
fn offer(ui: &mut Ui, title: &str, story: &str) -> bool {
    let card = widgets::card(ui, Palette::of(ui).panel, Some(title), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(bold(title));
        ui.label(muted(story).size(12.0));
    });
    card.clicked()
}

fn lessons(ui: &mut Ui, out: &mut Outbox) {
    ui.spacing_mut().item_spacing = vec2(8.0, 3.0);
    widgets::heading(ui, "Learn or teach how it happens");
    for (number, lesson) in lesson::bundled().iter().enumerate() {
        if offer(ui, &Action::Lesson(number).title(), &lesson.summary) {
            out.act(Action::Lesson(number));
        }
    }
    ui.horizontal(|ui| {
        Action::Playground.plain_button(ui, out);
        Action::Show(View::Chart).button(ui, egui::Button::new("Code-page chart"), out);
    });
}

fn invitation(ui: &mut Ui, out: &mut Outbox) {
    ui.horizontal(|ui| {
        icon::show(ui, 36.0);
        ui.label(bold("See what went wrong with garbled text").size(26.0));
    });
    let paste = Action::Paste.shortcut_text(ui.ctx());
    ui.label(format!(
        "Drop files or a folder here, or paste text or the output of curl -i with {paste}. Mojiscope shows the bytes behind it, says what \
         happened, and exports a clean copy. Your file changes only if you ask to fix it, and that can be undone."
    ));
    ui.add_space(8.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = vec2(14.0, 7.0);
        Action::Open.button(ui, widgets::primary_button(ui, &Action::Open.title()), out);
        for action in
            [Action::OpenFolder, Action::Paste, Action::OpenUrl, Action::TypeText, Action::OpenPath]
        {
            action.plain_button(ui, out);
        }
    });
}

fn inputs(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    ui.spacing_mut().item_spacing = vec2(8.0, 3.0);
    widgets::heading(ui, "Try a sample");
    for sample in &EXAMPLES {
        if offer(ui, sample.title, sample.story) {
            out.send(Command::OpenExample(sample));
        }
    }
    ui.add_space(12.0);
    widgets::heading(ui, "For your own class");
    ui.horizontal(|ui| {
        Action::MakeLesson.plain_button(ui, out);
        Action::Exercises.plain_button(ui, out);
    });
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

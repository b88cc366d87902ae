//! Asking for the caption of a step, beside the steps that the lesson has so far.

use egui::{Context, Id, Label, Modal, ScrollArea, Ui};

use crate::text::unicode::inert;
use crate::window::lesson::{LONGEST_SENTENCE, LONGEST_TITLE, LessonDraft};
use crate::window::state::{Command, Inspector, RecordingCommand};
use crate::window::ui::action::Action;
use crate::window::ui::{Outbox, text_box, widgets};

#[derive(Default)]
pub struct StepDialog {
    pub is_showing: bool,
    wants_focus: bool,
    caption: String,
}

impl StepDialog {
    pub fn open(&mut self) {
        *self = Self { is_showing: true, wants_focus: true, caption: String::new() };
    }

    pub fn show(&mut self, ctx: &Context, inspector: &Inspector, out: &mut Outbox) {
        if self.is_showing {
            let modal = Modal::new(Id::unique("step")).frame(widgets::dialog_frame(ctx));
            self.is_showing =
                !modal.show(ctx, |ui| self.contents(ui, inspector, out)).should_close();
        }
    }

    fn contents(&mut self, ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
        ui.set_width(540.0);
        ui.heading("Add this as a step");
        ui.label(
            "The step keeps the text, the view, the encoding and the selection that are on show.",
        );
        steps(ui, &inspector.recording.draft, out);
        let label = widgets::heading(ui, "Caption");
        let field = widgets::field(&mut self.caption, "One sentence about what the class sees")
            .char_limit(LONGEST_SENTENCE);
        let field = text_box::add(ui, field.id(Id::unique("caption")).desired_width(f32::INFINITY))
            .labelled_by(label.id);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let is_ready = !self.caption.trim().is_empty();
        ui.horizontal(|ui| {
            if ui.add_enabled(is_ready, widgets::primary_button(ui, "Add the step")).clicked()
                || is_ready && widgets::submitted(ui, &field)
            {
                out.send(Command::Record(RecordingCommand::AddStep(self.caption.clone())));
                ui.close();
            }
            if inspector.recording.has_steps()
                && ui
                    .add_enabled(!is_ready, egui::Button::new(Action::SaveLesson.title()))
                    .clicked()
            {
                out.act(Action::SaveLesson);
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}

fn steps(ui: &mut Ui, draft: &LessonDraft, out: &mut Outbox) {
    let (label, mut title) = (widgets::heading(ui, "Title of the lesson"), draft.title.clone());
    let field =
        widgets::field(&mut title, "").char_limit(LONGEST_TITLE).desired_width(f32::INFINITY);
    if text_box::add(ui, field).labelled_by(label.id).changed() {
        out.send(Command::Record(RecordingCommand::Rename(title)));
    }
    ScrollArea::vertical().max_height(150.0).stick_to_bottom(true).show(ui, |ui| {
        for (place, caption) in draft.captions().enumerate() {
            ui.horizontal(|ui| {
                if ui
                    .small_button("Remove")
                    .accessible_name(format!("Remove step {}", place + 1))
                    .clicked()
                {
                    out.send(Command::Record(RecordingCommand::RemoveStep(place)));
                }
                ui.add(Label::new(format!("{}. {}", place + 1, inert(&caption))).truncate());
            });
        }
    });
}

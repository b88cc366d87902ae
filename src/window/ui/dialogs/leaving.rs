//! Asking before the window closes on edits that would be lost.

use egui::{Context, Id, Modal, ViewportCommand};

use crate::text::unicode::inert;
use crate::window::state::Inspector;
use crate::window::ui::{Action, Outbox, widgets};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LeavingDialog {
    #[default]
    Hidden,
    Asking,
    Confirmed,
}

impl LeavingDialog {
    pub fn show(&mut self, ctx: &Context, inspector: &Inspector, out: &mut Outbox) {
        let is_wanted =
            ctx.input(|input| input.viewport().close_requested()) && *self != Self::Confirmed;
        let at_stake = || {
            let edits = inspector.unsaved().map(|name| {
                format!(
                    "Your edits to {} are neither exported nor saved as a recipe.",
                    inert(&name)
                )
            });
            let lesson = "The lesson that you have made is not saved.";
            let lesson = inspector.recording.is_unsaved.then(|| lesson.into());
            edits.into_iter().chain(lesson).reduce(|edits, lesson| format!("{edits} {lesson}"))
        };
        let Some(at_stake) = (is_wanted || *self == Self::Asking).then(at_stake).flatten() else {
            return;
        };
        if is_wanted {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            *self = Self::Asking;
        }
        let modal =
            Modal::new(Id::unique("leaving")).frame(widgets::dialog_frame(ctx)).show(ctx, |ui| {
                ui.set_width(520.0);
                ui.heading("Close, and lose your edits?");
                ui.label(at_stake);
                ui.horizontal_wrapped(|ui| {
                    let stay = ui.add(widgets::primary_button(ui, "Go back"));
                    if ui.memory(|memory| memory.focused().is_none()) {
                        stay.request_focus();
                    }
                    if stay.clicked() {
                        ui.close();
                    }
                    let is_shown =
                        inspector.shown().is_some_and(|session| session.output.is_unsaved());
                    let lesson = inspector.recording.is_unsaved.then_some(Action::SaveLesson);
                    for action in [Action::Export, Action::SaveRecipe]
                        .into_iter()
                        .filter(|_| is_shown)
                        .chain(lesson)
                    {
                        if ui.button(action.title()).clicked() {
                            out.act(action);
                            ui.close();
                        }
                    }
                    if ui.button("Close without saving").clicked() {
                        *self = Self::Confirmed;
                        ctx.send_viewport_cmd(ViewportCommand::Close);
                    }
                });
            });
        if modal.should_close() {
            *self = Self::Hidden;
        }
    }
}

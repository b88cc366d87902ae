//! Typing another text for a cell, a value or a line.

use egui::{Context, Id, Key, KeyboardShortcut, Modal, Modifiers, ScrollArea, TextEdit, Ui};

use crate::report::phrase;
use crate::text::unicode::inert;
use crate::window::state::{Command, Editor, Inspector, ReviewCommand};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, text_box, typeset, widgets};

#[derive(Default)]
pub struct EditDialog {
    /// `None` until the field has been given the keyboard.
    typed: Option<String>,
}

impl EditDialog {
    pub fn show(&mut self, ctx: &Context, inspector: &Inspector, out: &mut Outbox) {
        let Some(editor) =
            inspector.session.as_ref().and_then(|session| session.editing.editor.as_ref())
        else {
            return self.typed = None;
        };
        let modal = Modal::new(Id::unique("edit"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| self.contents(ui, editor));
        let is_cancelled = modal.should_close() && !modal.backdrop_response.clicked();
        if modal.inner.is_some() || is_cancelled {
            out.send(Command::Review(ReviewCommand::Type(modal.inner)));
        }
    }

    /// Gives the text once the user has accepted it.
    fn contents(
        &mut self,
        ui: &mut Ui,
        Editor { value, suggestions, question }: &Editor,
    ) -> Option<String> {
        let palette = Palette::of(ui);
        ui.set_width(520.0);
        ui.heading(format!("Correct {}", inert(&value.place.to_string())));
        if let Some(question) = question {
            let others = phrase::count(question.count - 1, "other place");
            if question.count > 1 {
                ui.label(match question.has_lost_letters() {
                    true => format!("It goes for this place alone. You will be asked about the {others} with the same text."),
                    false => format!("It also goes for {others} with the same text."),
                });
            }
            widgets::neighbours(ui, question);
        }
        ui.label(widgets::muted("The source has"));
        typeset::label(ui, &value.before, 16.0, palette.text);
        let mut text = self.typed.clone().unwrap_or_else(|| {
            question.as_ref().map_or(&value.after, |question| &question.current).clone()
        });
        let line_break = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
        let field = ScrollArea::vertical()
            .max_height(160.0)
            .show(ui, |ui| {
                let field = TextEdit::multiline(&mut text)
                    .font(egui::FontId::proportional(16.0))
                    .desired_rows(1)
                    .desired_width(f32::INFINITY)
                    .return_key(line_break);
                text_box::add(ui, field).accessible_name("New text")
            })
            .inner;
        if self.typed.is_none() {
            widgets::focus_and_select(&field, &text);
        }
        // The field hides what is invisible.
        if !text.is_ascii() {
            ui.label(widgets::muted("The export will have"));
            typeset::label(ui, &text, 16.0, palette.text);
        }
        if !suggestions.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label("It could be");
                for suggestion in suggestions {
                    if widgets::suggestion(ui, "", suggestion).clicked() {
                        text.clone_from(&suggestion.text);
                        field.request_focus();
                    }
                }
            });
        }
        let fits = value.takes(&text);
        if !fits {
            ui.colored_label(palette.red.ink, "Here a sign or a line break would be taken for part of the file’s syntax, so keep those as they are.");
        }
        let is_submitted = field.has_focus()
            && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
        let is_saved = ui.horizontal(|ui| {
            let save = ui.add_enabled(fits, widgets::primary_button(ui, "Use this text"));
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            ui.label(widgets::muted("Shift+Enter breaks the line."));
            save.clicked()
        });
        self.typed = (!ui.is_sizing_pass()).then(|| text.clone());
        (fits && (is_saved.inner || is_submitted)).then_some(text)
    }
}

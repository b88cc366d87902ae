//! Asking for the words of a sheet of exercises, above what becomes of them.

use std::sync::Arc;

use egui::{ComboBox, Context, Id, Modal, ScrollArea, TextEdit, Ui};

use crate::report::exercises::{self, Difficulty, Exercises};
use crate::window::lesson::Caption;
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{text_box, typeset, widgets};

#[derive(Clone, Default, PartialEq)]
struct ExerciseOrder {
    words: String,
    level: Option<Difficulty>,
    seed: String,
}

#[derive(Default)]
pub struct ExerciseDialog {
    pub is_showing: bool,
    wants_focus: bool,
    /// Kept when the dialog closes, for the next sheet.
    order: ExerciseOrder,
    made: Option<(ExerciseOrder, Result<Arc<Exercises>, String>)>,
}

impl ExerciseDialog {
    pub fn open(&mut self) {
        (self.is_showing, self.wants_focus) = (true, true);
        if self.order.seed.is_empty() {
            self.order.seed = exercises::fresh_seed().to_string();
        }
    }

    /// Gives the exercises that the user wants saved.
    pub fn show(&mut self, ctx: &Context) -> Option<Arc<Exercises>> {
        self.is_showing.then_some(())?;
        let modal = Modal::new(Id::unique("exercises")).frame(widgets::dialog_frame(ctx));
        let modal = modal.show(ctx, |ui| self.contents(ui));
        self.is_showing = !modal.should_close();
        modal.inner
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<Arc<Exercises>> {
        let room = ui.ctx().content_rect().size();
        ui.set_width((room.x - 80.0).min(760.0));
        ui.heading("Make exercises");
        ui.label("Each of your words becomes a garbled text. The class works out what happened to it, and what it said.");
        let height = (room.y - 270.0).min(300.0);
        let area = |name| {
            ScrollArea::vertical()
                .id_salt(name)
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink(false)
        };
        ui.columns_const(|[left, right]| {
            let label = widgets::heading(left, "Your words, one on each line");
            area("words").show(left, |ui| {
                let field = TextEdit::multiline(&mut self.order.words)
                    .hint_text("In any language: names, places, short phrases")
                    .desired_width(f32::INFINITY)
                    .min_size(egui::vec2(0.0, height - 4.0));
                let field = text_box::add(ui, field).labelled_by(label.id);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                    field.request_focus();
                }
            });
            widgets::heading(right, "On the sheet");
            area("sheet").show(right, |ui| preview(ui, self.made()));
        });
        ui.horizontal(|ui| self.settings(ui));
        let made = self.made().clone().ok();
        let buttons = ui.horizontal(|ui| {
            let save = widgets::primary_button(ui, "Save the sheet and its key…");
            let is_wanted = ui.add_enabled(made.is_some(), save).clicked();
            if ui.button("Close").clicked() || is_wanted {
                ui.close();
            }
            is_wanted
        });
        made.filter(|_| buttons.inner)
    }

    fn settings(&mut self, ui: &mut Ui) {
        let title = |level: Option<Difficulty>| level.map_or("All three levels", Difficulty::title);
        let choice = ComboBox::from_id_salt("level")
            .selected_text(title(self.order.level))
            .show_ui(ui, |ui| {
                for level in [None].into_iter().chain(Difficulty::ALL.map(Some)) {
                    ui.selectable_value(&mut self.order.level, level, title(level));
                }
            });
        choice.response.accessible_name("Levels");
        let label = ui.label("Seed");
        text_box::add(ui, widgets::field(&mut self.order.seed, "").desired_width(70.0))
            .labelled_by(label.id)
            .on_hover_text("The same words, levels and seed give the same sheet.");
        if ui.button("Another seed").clicked() {
            self.order.seed = exercises::fresh_seed().to_string();
        }
    }

    fn made(&mut self) -> &Result<Arc<Exercises>, String> {
        let order = &self.order;
        self.made.take_if(|(before, _)| before != order);
        let make = || {
            let seed = order
                .seed
                .trim()
                .parse()
                .map_err(|_| "The seed has to be a whole number of up to nine digits.")?;
            Exercises::new(&order.words, order.level, seed).map(Arc::new)
        };
        &self.made.get_or_insert_with(|| (order.clone(), make())).1
    }
}

fn preview(ui: &mut Ui, made: &Result<Arc<Exercises>, String>) {
    let palette = Palette::of(ui);
    let tell = |ui: &mut Ui, text: &str| {
        typeset::caption(ui, &Caption::plain(text), theme::BODY, palette.amber.ink);
    };
    let made = match made {
        Ok(made) => made,
        Err(cause) => return tell(ui, cause),
    };
    made.left_out.iter().for_each(|reason| tell(ui, &format!("Left out: {reason}")));
    for level in made.all.chunk_by(|one, other| one.level == other.level) {
        ui.label(widgets::muted(level[0].level.title()));
        for exercise in level {
            typeset::label(ui, &exercise.garbled, theme::BODY, palette.text);
        }
    }
}

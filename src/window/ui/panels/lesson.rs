//! The bar that tells a lesson: what the step says, its slider or question, and the way on.

use egui::{Align, Layout, Ui};

use crate::read::search::Direction::{Backward, Forward};
use crate::report::verdict::Tone;
use crate::window::lesson::{Caption, Goal, LessonStep, Quiz, Scene, Slider};
use crate::window::state::{Answered, Command, Inspector, LessonCommand, Tour};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold};
use crate::window::ui::{Action, Outbox, text_box, typeset};

const SIZE: f32 = 16.0;
/// The same for every step, so that the stage stays as it is.
const CAPTION_HEIGHT: f32 = 56.0;

#[derive(Default)]
pub struct LessonBar {
    /// Whether the slider has the arrow keys.
    pub is_sliding: bool,
    typed: String,
    /// The opening that `typed` was typed in.
    opening: u64,
}

impl LessonBar {
    pub fn show(&mut self, ui: &mut Ui, inspector: &Inspector, tour: &Tour, out: &mut Outbox) {
        let send = |out: &mut Outbox, command| out.send(Command::Lesson(command));
        if std::mem::replace(&mut self.opening, tour.opening) != tour.opening {
            self.typed.clear();
        }
        self.is_sliding = false;
        let is_covered = inspector.shows_playground && tour.step().scene != Scene::Playground;
        if inspector.tour_on_path().is_none() || is_covered {
            ui.horizontal(|ui| {
                ui.label("You have opened something else. The lesson will wait.");
                if ui.button("Back to the step").clicked() {
                    send(out, LessonCommand::GoToStep(tour.index));
                }
            });
        } else {
            let (size, height) =
                if inspector.is_presenting { (21.0, Some(CAPTION_HEIGHT)) } else { (SIZE, None) };
            let said = typeset::wide_caption(ui, &tour.said, size, height, Palette::of(ui).text);
            ui.ctx().accesskit_node_builder(said.id, |node| {
                node.set_live(egui::accesskit::Live::Polite)
            });
            let slid =
                tour.step().slider.as_ref().and_then(|slider| self.slide(ui, slider, tour.padding));
            let asked =
                tour.step().question.as_ref().and_then(|question| self.ask(ui, tour, question));
            let has_controls = |step: &LessonStep| step.slider.is_some() || step.question.is_some();
            if inspector.is_presenting
                && !has_controls(tour.step())
                && tour.sample_ever(has_controls)
            {
                ui.allocate_space(egui::vec2(0.0, ui.spacing().interact_size.y + 2.0));
            }
            slid.into_iter().chain(asked).for_each(|command| send(out, command));
        }
        // Its own id, so that Next keeps the keyboard while the rows above come and go.
        ui.scope_builder(
            egui::UiBuilder::new().scope_id(egui::Id::unique("lesson controls")),
            |ui| controls(ui, inspector, tour, out),
        );
    }

    fn slide(&mut self, ui: &mut Ui, slider: &Slider, mut padding: u16) -> Option<LessonCommand> {
        let row = ui.horizontal(|ui| {
            let label = typeset::caption(
                ui,
                &Caption::plain(&slider.label),
                theme::BODY,
                Palette::of(ui).text,
            );
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).min(360.0);
            ui.visuals_mut().widgets.inactive.bg_fill = Palette::of(ui).page;
            let handle = egui::Slider::new(&mut padding, slider.range.clone())
                .suffix(" bytes")
                .smart_aim(false);
            ui.add(handle).labelled_by(label.id)
        });
        self.is_sliding = row.inner.has_focus();
        row.inner.changed().then_some(LessonCommand::Slide(padding))
    }

    fn ask(&mut self, ui: &mut Ui, tour: &Tour, question: &Quiz) -> Option<LessonCommand> {
        let mut command = None;
        ui.horizontal(|ui| {
            if !tour.has_open_question() {
                let is_right = tour.answered == Answered::Right;
                widgets::tone_sign(ui, if is_right { Tone::Fine } else { Tone::Neutral });
                let start = if is_right { "Right" } else { "The answer" };
                let parts =
                    vec![(format!("{start}: "), tour.answer.clone()), (".".into(), String::new())];
                typeset::caption(ui, &Caption(parts), SIZE, Palette::of(ui).text);
                return;
            }
            if matches!(question.goal, Goal::Type { .. }) {
                let field = widgets::field(&mut self.typed, "Your answer")
                    .desired_width(150.0)
                    .id_salt(self.opening);
                let field = text_box::add(ui, field).accessible_name("Your answer");
                let is_ready = !self.typed.trim().is_empty();
                let is_submitted = widgets::submitted(ui, &field);
                if ui.add_enabled(is_ready, egui::Button::new("Check")).clicked()
                    || is_submitted && is_ready
                {
                    command = Some(LessonCommand::Answer(self.typed.clone()));
                    widgets::focus_and_select(&field, &self.typed);
                }
            }
            if ui.button("Show the answer").clicked() {
                command = Some(LessonCommand::ShowAnswer);
            }
            if tour.answered == Answered::Wrong {
                ui.label(bold("Not yet."));
            }
            if let Some(hint) = &question.hint {
                typeset::caption(ui, &Caption::plain(hint), theme::BODY, Palette::of(ui).muted);
            }
        });
        command
    }
}

fn controls(ui: &mut Ui, inspector: &Inspector, tour: &Tour, out: &mut Outbox) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let onward = match inspector.step_towards(Forward) {
                Some(LessonCommand::Start(_)) => "Next lesson",
                Some(LessonCommand::Leave) => "Finish",
                _ => "Next",
            };
            Action::LessonStep(Forward).button(
                ui,
                widgets::primary_button(ui, onward).min_size(egui::vec2(92.0, 0.0)),
                out,
            );
            Action::LessonStep(Backward).button_if_possible(ui, "Back", inspector, out);
            ui.add_space(8.0);
            Action::LeaveLesson.button(ui, egui::Button::new("Leave"), out);
            if !inspector.is_presenting {
                Action::EditLesson.button(ui, egui::Button::new("Edit lesson"), out);
                Action::LessonHandout.button(ui, egui::Button::new("Handout…"), out);
            }
            if !inspector.is_presenting || inspector.tour_on_path().is_some() {
                Action::Present.button(
                    ui,
                    egui::Button::new(if inspector.is_presenting {
                        "Stop presenting"
                    } else {
                        "Present"
                    }),
                    out,
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let place = format!("Step {} of {}", tour.index + 1, tour.lesson.steps.len());
                ui.label(bold(place).size(12.5).weak());
                typeset::label(ui, &tour.lesson.title, 12.5, Palette::of(ui).muted);
            });
        });
    });
}

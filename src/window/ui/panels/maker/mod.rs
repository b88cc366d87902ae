//! The panel in which a lesson is made, under the view that its steps are taken from.

mod step;

use egui::{Align, Button, Layout, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use crate::window::lesson::LONGEST_TITLE;
use crate::window::state::{Command, Inspector, Recording, RecordingCommand};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, text_box, typeset};

/// It stays the same, so that the view above does not move.
pub const HEIGHT: f32 = 172.0;
const ROW_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct LessonMaker {
    /// The recording's `additions` as of the last frame.
    additions: u64,
    /// The step that the list last scrolled to, and how many there were.
    listed: (usize, usize),
}

impl LessonMaker {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        recording: &Recording,
        out: &mut Outbox,
    ) {
        ui.spacing_mut().item_spacing = vec2(6.0, 5.0);
        if recording.waiting.is_some() {
            return giving_way(ui, out);
        }
        heading(ui, inspector, recording, out);
        let is_new =
            std::mem::replace(&mut self.additions, recording.additions) != recording.additions;
        ui.horizontal_top(|ui| {
            let room = vec2((ui.available_width() * 0.3).clamp(200.0, 400.0), ui.available_height());
            ui.allocate_ui_with_layout(room, Layout::top_down(Align::Min), |ui| {
                ui.set_width(room.x);
                self.list(ui, recording, out);
                ui.add_enabled_ui(Action::AddStep.is_possible(inspector), |ui| {
                    let title = Action::AddStep.title();
                    Action::AddStep.button(ui, widgets::primary_button(ui, &title), out)
                });
            });
            ui.add_space(6.0);
            ui.vertical(|ui| match recording.step() {
                Some(shown) => step::show(ui, recording, shown, is_new, out),
                None => {
                    ui.label(
                        "Open, paste or type a text, or open the playground. Choose the view, the \
                         encoding and the selection that the class should see, then add it as a step.",
                    );
                    if recording.can_undo() {
                        button(ui, "Undo", true, RecordingCommand::Undo, out);
                    }
                }
            });
        });
    }

    fn list(&mut self, ui: &mut Ui, recording: &Recording, out: &mut Outbox) {
        let (steps, palette) = (&recording.lesson.steps, Palette::of(ui));
        let now = (recording.current, steps.len());
        let has_moved = std::mem::replace(&mut self.listed, now) != now;
        let height = 4.0 * ROW_HEIGHT + 6.0;
        let area = ScrollArea::vertical().max_height(height).auto_shrink(false).animated(false);
        egui::Frame::new().fill(palette.page).corner_radius(5).show(ui, |ui| {
            area.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, step) in steps.iter().enumerate() {
                    let size = vec2(ui.available_width(), ROW_HEIGHT);
                    let (rect, row) = ui.allocate_exact_size(size, Sense::click());
                    let (is_current, number) =
                        (place == recording.current, (place + 1).to_string());
                    let said = Some(step.say.text()).filter(|text| !text.trim().is_empty());
                    let said = said.unwrap_or("(no sentence yet)");
                    row.widget_info(|| {
                        WidgetInfo::selected(
                            Role::ListBoxOption,
                            true,
                            is_current,
                            format!("Step {number}: {said}"),
                        )
                    });
                    if is_current && has_moved || row.gained_focus() {
                        row.scroll_to_me(None);
                    }
                    if row.clicked() {
                        out.send(Command::Record(RecordingCommand::GoToStep(place)));
                    }
                    if !ui.is_rect_visible(rect) {
                        continue;
                    }
                    if is_current {
                        ui.painter().rect_filled(rect, 4.0, palette.blue.fill);
                        widgets::paint_current_bar(ui, rect);
                    }
                    let (left, right) =
                        rect.shrink2(vec2(8.0, 0.0)).split_left_right_at_x(rect.left() + 30.0);
                    typeset::paint(ui, left, &number, theme::BODY, palette.muted);
                    typeset::paint(ui, right, said, theme::BODY, palette.text);
                }
            })
        });
    }
}

fn button(
    ui: &mut Ui,
    title: &str,
    is_possible: bool,
    command: RecordingCommand,
    out: &mut Outbox,
) -> egui::Response {
    let response = ui.add_enabled(is_possible, Button::new(title));
    if response.clicked() {
        out.send(Command::Record(command));
    }
    response
}

fn heading(ui: &mut Ui, inspector: &Inspector, recording: &Recording, out: &mut Outbox) {
    ui.horizontal(|ui| {
        let label = ui.label(bold("Lesson title"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, "Hide", true, RecordingCommand::Show(false), out)
                .on_hover_text("Learn › Make a lesson brings it back.");
            button(ui, "New", recording.step().is_some(), RecordingCommand::New, out);
            Action::LessonHandout.button_if_possible(ui, "Handout…", inspector, out);
            Action::SaveLessonAs.button_if_possible(ui, "Save as…", inspector, out);
            Action::SaveLesson.button_if_possible(ui, "Save", inspector, out);
            button(ui, "Play", recording.step().is_some(), RecordingCommand::Play, out)
                .on_hover_text("Shows this step as the class will see it.");
            ui.label(muted(if recording.is_unsaved { "Not saved" } else { "" }));
            let mut title = recording.lesson.title.clone();
            let field = widgets::field(&mut title, "").id(egui::Id::unique("lesson title"));
            let field = field.char_limit(LONGEST_TITLE).desired_width(f32::INFINITY);
            if text_box::add(ui, field).labelled_by(label.id).changed() {
                out.send(Command::Record(RecordingCommand::Rename(title)));
            }
        });
    });
}

fn giving_way(ui: &mut Ui, out: &mut Outbox) {
    ui.label(bold("The lesson that you were making is not saved."));
    ui.label("Only one lesson can be edited at a time.");
    ui.horizontal(|ui| {
        Action::SaveLesson.button(ui, widgets::primary_button(ui, "Save it first"), out);
        button(ui, "Go on editing it", true, RecordingCommand::GiveWay(false), out);
        button(ui, "Discard it", true, RecordingCommand::GiveWay(true), out);
    });
}

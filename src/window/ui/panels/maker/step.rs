//! The current step of a lesson that is being made: its sentence, its place and its question.

use egui::{Align, ComboBox, Id, Label, Layout, Response, RichText, Ui};

use super::button;
use crate::identify::clients;
use crate::read::charset::Charset;
use crate::read::search::Direction::{Backward, Forward};
use crate::window::lesson::{
    Goal, LONGEST_HINT, LONGEST_SENTENCE, LessonStep, Pointed, Quiz, Scene, Sentence,
};
use crate::window::state::{Command, Recording, RecordingCommand};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold};
use crate::window::ui::{Outbox, text_box};

const FACTS: [(&str, &str); 7] = [
    ("The selected text", "{text}"),
    ("Its bytes, in hex", "{hex}"),
    ("How many bytes it takes", "{bytes}"),
    ("How many characters it has", "{characters}"),
    ("Its code points", "{code}"),
    ("Its Unicode name", "{name}"),
    ("The encoding", "{encoding}"),
];

const QUESTIONS: [&str; 4] =
    ["No question", "They type the answer", "They pick the encoding", "They click the selection"];

/// A step that `is_new` gets the keyboard.
pub fn show(
    ui: &mut Ui,
    recording: &Recording,
    shown: &LessonStep,
    is_new: bool,
    out: &mut Outbox,
) {
    let (mut step, place) = (shown.clone(), recording.current);
    ui.horizontal(|ui| sentence(ui, &mut step.say, place, is_new));
    ui.horizontal(|ui| {
        let is_last = place + 1 == recording.lesson.steps.len();
        button(ui, "Move up", place > 0, RecordingCommand::MoveStep(Backward), out);
        button(ui, "Move down", !is_last, RecordingCommand::MoveStep(Forward), out);
        button(ui, "Use this view", true, RecordingCommand::Retake, out)
            .on_hover_text("The step keeps its sentence, and shows what is on show now.");
        button(ui, "Remove step", true, RecordingCommand::RemoveStep, out);
        button(ui, "Undo", recording.can_undo(), RecordingCommand::Undo, out)
            .on_hover_text("Takes back the last change to the steps.");
    });
    ui.horizontal(|ui| question(ui, &mut step, place));
    ui.horizontal(|ui| match recording.doubt() {
        Some(doubt) => {
            let doubt = RichText::new(doubt).size(theme::SMALL).color(Palette::of(ui).red.ink);
            ui.add(Label::new(doubt).wrap());
        }
        None => staging(ui, &mut step),
    });
    if step != *shown {
        // Before the command that moves on from this step.
        out.commands.insert(0, Command::Record(RecordingCommand::ChangeStep(Box::new(step))));
    }
}

/// Each step has its own, so that undoing in a field never brings another step's words.
fn field(
    ui: &mut Ui,
    text: &mut String,
    [name, hint]: [&str; 2],
    place: usize,
    longest: usize,
    width: f32,
) -> Response {
    let field = widgets::field(text, hint).id(Id::unique(("step field", name, place)));
    text_box::add(ui, field.char_limit(longest).desired_width(width)).accessible_name(name)
}

fn sentence(ui: &mut Ui, say: &mut Sentence, place: usize, is_new: bool) {
    ui.label(bold(format!("Step {}", place + 1)));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (mut text, mut added) = (say.text().to_owned(), None);
        let menu = ui.menu_button("Add a fact", |ui| {
            for (title, fact) in FACTS {
                if ui.add(egui::Button::new(title).shortcut_text(fact)).clicked() {
                    added = Some(fact);
                }
            }
        });
        menu.response.on_hover_text("Mojiscope fills it in when the step is played.");
        text += added
            .filter(|fact| text.chars().count() + fact.len() <= LONGEST_SENTENCE)
            .unwrap_or("");
        let words = ["Sentence", "One sentence about what the class sees"];
        let field = field(ui, &mut text, words, place, LONGEST_SENTENCE, f32::INFINITY);
        if is_new || added.is_some() {
            field.request_focus();
            let mut state = egui::TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            let end = egui::text::CCursor::new(text.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
            state.store(ui.ctx(), field.id);
        }
        if text != say.text() {
            *say = Sentence::typed(text);
        }
    });
}

fn question(ui: &mut Ui, step: &mut LessonStep, place: usize) {
    let current = match step.question.as_ref().map(|question| &question.goal) {
        None => 0,
        Some(Goal::Type { .. }) => 1,
        Some(Goal::ReadAs(_)) => 2,
        Some(Goal::Select(_)) => 3,
    };
    let mut kind = current;
    let is_possible =
        [true, true, step.scene != Scene::Playground, current == 3 || step.select.is_some()];
    let choice =
        ComboBox::from_id_salt("question").selected_text(QUESTIONS[kind]).show_ui(ui, |ui| {
            for (own, title) in QUESTIONS.into_iter().enumerate() {
                ui.add_enabled_ui(is_possible[own], |ui| {
                    ui.selectable_value(&mut kind, own, title)
                });
            }
        });
    choice.response.accessible_name("Question");
    if kind != current {
        change_question(step, kind);
    }
    let Some(Quiz { goal, hint }) = &mut step.question else { return };
    match goal {
        Goal::Type { answer, .. } => {
            let mut text = answer.text().to_owned();
            if field(ui, &mut text, ["Right answer"; 2], place, LONGEST_SENTENCE, 130.0).changed() {
                *answer = Sentence::typed(text);
            }
        }
        Goal::ReadAs(right) => {
            let is_readable = |charset| charset != Charset::REPLACEMENT;
            *right = widgets::charset_picker(ui, "Right encoding", *right, is_readable)
                .unwrap_or(*right);
        }
        Goal::Select(_) => {}
    }
    let mut text = hint.clone().unwrap_or_default();
    if field(ui, &mut text, ["Hint", "A hint, if you like"], place, LONGEST_HINT, f32::INFINITY)
        .changed()
    {
        *hint = Some(text).filter(|text| !text.is_empty());
    }
}

/// `kind` is a place in [`QUESTIONS`]. A selection that is asked for is not shown.
fn change_question(step: &mut LessonStep, kind: usize) {
    let (old, hint) = step.question.take().map(|old| (old.goal, old.hint)).unzip();
    if let Some(Goal::Select(part)) = old {
        step.select = Some(part);
    }
    let goal = match kind {
        1 => Some(Goal::Type {
            answer: Sentence::default(),
            about: step.select.clone(),
            also: Vec::new(),
        }),
        2 => {
            // A class that is presented to needs the encodings in sight.
            step.point = step.point.or(Some(Pointed::Encodings));
            Some(Goal::ReadAs(step.sample.encoding))
        }
        3 => step.select.take().map(Goal::Select),
        _ => None,
    };
    step.question = goal.map(|goal| Quiz { goal, hint: hint.flatten() });
}

fn staging(ui: &mut Ui, step: &mut LessonStep) {
    let title = |point: Option<Pointed>| match point {
        None => "Point at nothing".into(),
        Some(Pointed::Client(key)) => format!("Point at {key}"),
        Some(part) => format!("Point at the {}", part.key()),
    };
    let clients = clients::keys().filter(|_| step.scene == Scene::Clients).map(Pointed::Client);
    let points: Vec<_> = Pointed::PANELS.into_iter().chain(clients).map(Some).collect();
    if step.scene != Scene::Playground {
        let choice = ComboBox::from_id_salt("point").selected_text(title(step.point));
        let choice = choice.show_ui(ui, |ui| {
            for point in [None].into_iter().chain(points) {
                ui.selectable_value(&mut step.point, point, title(point));
            }
        });
        choice.response.accessible_name("Point at");
    }
    let mut is_alone = step.scene == Scene::BytesAlone;
    if (is_alone || step.scene == Scene::Bytes)
        && ui.checkbox(&mut is_alone, "Hide the characters").changed()
    {
        step.scene = if is_alone { Scene::BytesAlone } else { Scene::Bytes };
    }
}

//! The verdict, and under it any notice.

use egui::text::LayoutJob;
use egui::{Align, FontId, Frame, Layout, Margin, Panel, RichText, TextFormat, Ui};

use crate::read::search::Direction;
use crate::report::verdict::{PasteAnswer, Tone, Verdict};
use crate::text::unicode::inert;
use crate::window::state::{
    BatchCommand, Command, Inspector, LessonCommand, Notice, Session, View,
};
use crate::window::ui::theme::Palette;
use crate::window::ui::typeset::Paragraph;
use crate::window::ui::{Outbox, fonts, typeset, widgets};

const SIZE: f32 = 14.0;

pub fn verdict(ui: &mut Ui, inspector: &Inspector, session: &Session, out: &mut Outbox) {
    if session.display.is_quizzed {
        let text = "The verdict is hidden until the question is answered.";
        return band(ui, "verdict", Tone::Neutral, ["", text], None, out);
    }
    let (verdict, issues) = (&session.verdict(), &session.check.issues);
    if let Some(found) = &verdict.answer {
        return answer(ui, verdict, found, out);
    }
    let (garbled, is_asking) = (issues.garbled, session.review.unanswered() > 0);
    let to_issues = ("Show the issues", Command::Show(View::Issues));
    let next_step = if session.supply.holds.is_some() {
        Some(("Open what is inside", Command::Batch(BatchCommand::Enter)))
    } else if inspector.view == View::Issues
        || !View::Issues.has_tab(session) && !View::Clients.has_tab(session)
    {
        None
    } else if garbled > 0
        && View::Page.applies_to(session)
        && !(is_asking && session.cursor.selection.is_some())
    {
        Some((if garbled == 1 { "Show it" } else { "Show the next" }, Command::ShowGarbled))
    } else if is_asking || garbled > 0 {
        Some(to_issues)
    } else if verdict.tone == Tone::Fixable
        && session.document().ladder.essence.is_some()
        && inspector.view != View::Clients
    {
        Some(("Show the clients", Command::Show(View::Clients)))
    } else {
        (!issues.is_empty()).then_some(to_issues)
    };
    band(ui, "verdict", verdict.tone, [&verdict.headline, &verdict.advice], next_step, out);
}

pub fn notices(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    if let Some(session) = &inspector.session {
        if let Some(fault) = session.source().fault() {
            let reload = Some(("Reload", Command::Reload));
            band(ui, "fault", Tone::Damaged, ["", &Notice::failure(fault).text], reload, out);
        } else if let Some(change) = inspector.change_on_disk() {
            let text = format!(
                "The file has been {change} since it was opened, so what you see may be out of date."
            );
            band(ui, "fault", Tone::Neutral, ["", &text], Some(("Reload", Command::Reload)), out);
        }
    }
    if let Some((activity, _)) = inspector.activity.filter(|_| inspector.is_opening()) {
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            out.send(Command::CancelOpening);
        }
        band(
            ui,
            "opening",
            Tone::Neutral,
            ["", &format!("{activity}…")],
            Some(("Cancel", Command::CancelOpening)),
            out,
        );
    }
    let is_untouched =
        inspector.shown().is_some_and(|session| !session.output.can_retrace(Direction::Backward));
    if let Some(recipe) = inspector.offered_recipe.as_ref().filter(|_| is_untouched) {
        let name = recipe.file_name().unwrap_or_default().display();
        let text = format!("For a table with these headings, you last used the recipe {name}.");
        band(
            ui,
            "recipe",
            Tone::Neutral,
            ["", &text],
            Some(("Apply it", Command::ReplayRecipe(recipe.clone()))),
            out,
        );
    }
    if let Some(offer) = inspector.offered_lesson.as_ref().filter(|_| inspector.shown().is_some()) {
        let start = ("Start the lesson", Command::Lesson(LessonCommand::Load(offer.path.clone())));
        match &offer.found {
            Ok(()) => band(
                ui,
                "lesson file",
                Tone::Neutral,
                ["", "This file is a lesson."],
                Some(start),
                out,
            ),
            Err(mistake) => band(ui, "lesson file", Tone::Fixable, ["", mistake], None, out),
        }
    }
    if let Some(notice) = &inspector.notice {
        band(
            ui,
            "notice",
            notice.tone,
            ["", &notice.text],
            Some(("Dismiss", Command::Notify(None))),
            out,
        );
    }
}

/// The verdict on a paste and what it says, in one line if they fit.
fn answer(ui: &mut Ui, verdict: &Verdict, answer: &PasteAnswer, out: &mut Outbox) {
    const ANSWER_SIZE: f32 = 19.0;
    let palette = Palette::of(ui);
    let job = sentences(ui, [&verdict.headline, &verdict.advice]);
    let wanted = ui.painter().layout_job(job.clone()).size().x
        + Paragraph::of_text(ui, &answer.text, ANSWER_SIZE).width().min(420.0);
    let is_one_line = wanted + 220.0 < ui.available_width();
    let frame =
        Frame::new().fill(palette.tone(verdict.tone).fill).inner_margin(Margin::symmetric(12, 5));
    let says = |ui: &mut Ui, out: &mut Outbox| {
        ui.label(RichText::new(if answer.is_sure { "It says:" } else { "It may say:" }).size(SIZE));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add(widgets::primary_button(ui, "Copy"))
                .on_hover_text("Copies all of the text, repaired.")
                .clicked()
            {
                out.send(Command::CopyAnswer(answer.chain.clone()));
            }
            typeset::label(ui, &answer.text, ANSWER_SIZE, palette.text);
        });
    };
    Panel::top("answer").frame(frame).show(ui, |ui| {
        let row = egui::vec2(ui.available_width(), 1.5 * ANSWER_SIZE);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            widgets::tone_sign(ui, verdict.tone);
            ui.add(egui::Label::new(job).wrap());
            if is_one_line {
                says(ui, out);
            }
        });
        if !is_one_line {
            ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
                says(ui, out)
            });
        }
    });
}

fn sentences(ui: &Ui, [strong, plain]: [&str; 2]) -> LayoutJob {
    let (mut job, colour) = (LayoutJob::default(), Palette::of(ui).text);
    if !strong.is_empty() {
        job.append(
            &(inert(strong) + " "),
            0.0,
            TextFormat::simple(FontId::new(SIZE, fonts::bold()), colour),
        );
    }
    job.append(&inert(plain), 0.0, TextFormat::simple(FontId::proportional(SIZE), colour));
    job
}

pub(super) fn band(
    ui: &mut Ui,
    id: &str,
    tone: Tone,
    [strong, plain]: [&str; 2],
    button: Option<(&str, Command)>,
    out: &mut Outbox,
) {
    let palette = Palette::of(ui);
    let frame = Frame::new().fill(palette.tone(tone).fill).inner_margin(Margin::symmetric(12, 7));
    let job = sentences(ui, [strong, plain]);
    Panel::top(id).frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some((title, command)) = button
                && ui.button(title).clicked()
            {
                out.send(command);
            }
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                widgets::tone_sign(ui, tone);
                ui.vertical(|ui| {
                    ui.set_min_height(24.0);
                    ui.add_space(2.0);
                    ui.label(job);
                });
            });
        });
    });
}

//! The card under the list that puts one question at a time.

use egui::{Button, Context, Frame, Key, Margin, Modifiers, Panel, Ui};

use crate::issues::{ChangeExcerpt, Question, Suggestion};
use crate::read::search::Direction::{Backward, Forward};
use crate::report::phrase::{self, capitalised};
use crate::text::unicode::{inert, shortened};
use crate::window::state::{Command, ReviewCommand, Session};
use crate::window::ui::theme::Palette;
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, typeset};

const TEXT_SIZE: f32 = 17.0;

/// It has to come before the list of encodings takes the arrows.
pub fn keys(ui: &Ui, out: &mut Outbox) {
    let is_free = |ctx: &Context| {
        ctx.memory(|memory| memory.focused().is_none_or(|id| id == super::super::surface::id()))
    };
    if ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    let bindings = [
        (Modifiers::SHIFT, Key::Enter, ReviewCommand::UseForAll),
        (Modifiers::NONE, Key::Enter, ReviewCommand::UseBest),
        (Modifiers::SHIFT, Key::K, ReviewCommand::KeepAll),
        (Modifiers::NONE, Key::K, ReviewCommand::Keep),
        (Modifiers::NONE, Key::ArrowDown, ReviewCommand::Move(Forward)),
        (Modifiers::NONE, Key::ArrowUp, ReviewCommand::Move(Backward)),
    ];
    let numbers = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5]
        .into_iter()
        .enumerate()
        .map(|(number, key)| (Modifiers::NONE, key, ReviewCommand::Use(number)));
    for (modifiers, key, command) in bindings.into_iter().chain(numbers) {
        if (key == Key::K || is_free(ui.ctx())) && widgets::take_key(ui, modifiers, key) {
            out.send(Command::Review(command));
        }
    }
}

pub fn card(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let review = &session.review;
    let Some((question, current)) = review.question().zip(review.current.as_ref()) else { return };
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(12, 8));
    Panel::bottom("review").frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let (mut is_to_be_shown, mut wants_other_file) = (false, false);
        let mut send = |command| out.send(Command::Review(command));
        ui.horizontal_wrapped(|ui| {
            for (title, direction, hint) in
                [("‹", Backward, "Previous question (Up)"), ("›", Forward, "Next question (Down)")]
            {
                if ui
                    .add_enabled(review.open.len() > 1, Button::new(title))
                    .accessible_name(hint)
                    .on_hover_text(hint)
                    .clicked()
                {
                    send(ReviewCommand::Move(direction));
                }
            }
            let so_far = if review.is_whole { "" } else { " so far" };
            ui.label(format!(
                "{} of {}{so_far} ·",
                phrase::number(current.position as u64 + 1),
                phrase::number(review.unanswered())
            ));
            let place = ui.link(bold(inert(&capitalised(&question.at.place.to_string()))));
            is_to_be_shown = place.on_hover_text("Show it in its place").clicked();
            if question.count > 1 {
                ui.label(format!(
                    "and {}",
                    phrase::count(
                        question.count - 1,
                        &format!("equal {}", session.output.plan.value_noun())
                    )
                ));
            }
        });
        let best = current.options.proposal();
        proposal(ui, question, best);
        widgets::neighbours(ui, question);
        ui.label(muted(inert(&question.reason(&current.options))));
        ui.horizontal_wrapped(|ui| {
            if best.is_some() && ui.add(widgets::primary_button(ui, "Use it (Enter)")).clicked() {
                send(ReviewCommand::Use(0));
            }
            let all = format!("Use it for all {} like it", phrase::number(current.alike));
            if best.is_some()
                && current.alike > question.count
                && ui.button(all).on_hover_text("Shift+Enter").clicked()
            {
                send(ReviewCommand::UseForAll);
            }
            for (number, other) in
                current.options.suggestions.iter().enumerate().skip(best.is_some().into())
            {
                if widgets::suggestion(ui, &format!("{}: ", number + 1), other).clicked() {
                    send(ReviewCommand::Use(number));
                }
            }
            let filling = session.output.choices.decisions.fillings.get(&question.start());
            for found in
                filling.filter(|own| own.before == question.value).iter().flat_map(|own| &own.found)
            {
                if ui.button(inert(&format!("{}, from {found}", shortened(&found.text)))).clicked()
                {
                    send(ReviewCommand::UseFound(found.text.clone()));
                }
            }
            if ui.button("Keep (K)").clicked() {
                send(ReviewCommand::Keep);
            }
            let all = format!("Keep all {} like it", phrase::number(current.alike));
            if current.alike > question.count && ui.button(all).on_hover_text("Shift+K").clicked() {
                send(ReviewCommand::KeepAll);
            }
            let typing = match current.options.suggestions.is_empty() {
                true => widgets::primary_button(ui, "Type it (F2)"),
                false => Button::new("Type another (F2)"),
            };
            if ui.add(typing).clicked() {
                send(ReviewCommand::TypeAnother);
            }
            wants_other_file =
                question.has_lost_letters() && ui.button(Action::FillIn.title()).clicked();
        });
        if wants_other_file {
            out.act(Action::FillIn);
        }
        if is_to_be_shown {
            out.send(Command::Reveal(question.at.span));
        }
    });
}

fn proposal(ui: &mut Ui, question: &Question, best: Option<&Suggestion>) {
    let palette = Palette::of(ui);
    let Some(best) = best else {
        return drop(typeset::label(ui, &question.current, TEXT_SIZE, palette.text));
    };
    let [before, after] = ChangeExcerpt::pair(&question.current, &best.text);
    typeset::change_label(ui, [&before, &after], TEXT_SIZE);
}

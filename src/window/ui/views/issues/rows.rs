//! The rows of the Issues tab. A list can be long, so only those in sight are drawn.

use egui::{Button, Label, Rect, RichText, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use crate::format::Place;
use crate::format::table::column_name;
use crate::issues::{Cause, ChangeExcerpt, Detail, Hold, Issue, Problem, Question, Status};
use crate::report::phrase::{self, capitalised};
use crate::text::unicode::inert;
use crate::window::state::{Address, Command, ReviewCommand, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, typeset, widgets};

const HEIGHT: f32 = 28.0;
const PLACE_WIDTH: f32 = 150.0;
const TEXT_SIZE: f32 = 14.0;
/// So many are listed until the user asks for all.
const FIRST_SHOWN: usize = 4;

/// Lists `len` of `count` rows. Until all are asked for, those around `current` are shown.
pub fn list(
    ui: &mut Ui,
    [len, count]: [u64; 2],
    current: usize,
    mut row: impl FnMut(&mut Ui, usize),
) {
    let (id, len) = (ui.scope_id().with("shows all"), len as usize);
    let is_long = len > FIRST_SHOWN + 1;
    let shows_all = !is_long || ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let (first, shown) = match shows_all {
        true => (0, len),
        false => (current.saturating_sub(1).min(len - FIRST_SHOWN), FIRST_SHOWN),
    };
    let switch = |ui: &mut Ui, title: String| {
        if ui.link(RichText::new(title).size(theme::SMALL)).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !shows_all));
        }
    };
    if shows_all && is_long {
        switch(ui, "Show fewer".into());
    }
    let (_, all) = ui.allocate_space(vec2(ui.available_width(), HEIGHT * shown as f32));
    let place_at = |y: f32| ((y - all.top()) / HEIGHT).max(0.0) as usize;
    let in_sight = match shown > 4 * FIRST_SHOWN {
        true => place_at(ui.clip_rect().top())..shown.min(place_at(ui.clip_rect().bottom()) + 1),
        false => 0..shown,
    };
    for place in in_sight {
        let rect = Rect::from_min_size(
            all.min + vec2(0.0, HEIGHT * place as f32),
            vec2(all.width(), HEIGHT),
        );
        ui.painter().hline(rect.x_range(), rect.top(), (0.5, Palette::of(ui).line));
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let mut ui =
            ui.new_child(UiBuilder::new().id_salt(first + place).max_rect(rect).layout(layout));
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().button_padding.y = 1.0;
        row(&mut ui, first + place);
    }
    if !shows_all {
        switch(ui, format!("Show all {}", phrase::number(count)));
    } else if count > len as u64 {
        let listed = phrase::number(len as u64);
        ui.label(widgets::muted(format!("Only the first {listed} are listed.")));
    }
}

pub fn question(
    ui: &mut Ui,
    question: &Question,
    position: usize,
    is_current: bool,
    out: &mut Outbox,
) {
    let (palette, rect) = (Palette::of(ui), ui.max_rect());
    let place = capitalised(&inert(&question.at.place.to_string()));
    let row = ui.interact(rect, ui.scope_id().with("row"), Sense::CLICK);
    row.widget_info(|| {
        WidgetInfo::selected(egui::Role::Button, true, is_current, format!("Ask about {place}"))
    });
    if is_current || row.hovered() {
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 1.0)), 3.0, palette.button);
    }
    if row.clicked() {
        out.send(Command::Review(ReviewCommand::GoTo(position)));
    }
    let more =
        (question.count > 1).then(|| format!(" and {} more", phrase::number(question.count - 1)));
    let place = place + &more.unwrap_or_default();
    in_column(ui, |ui| {
        ui.add(Label::new(RichText::new(place).size(theme::SMALL)).truncate().selectable(false))
    });
    let [before, after] =
        ChangeExcerpt::pair(&question.current, question.sole.as_ref().unwrap_or(&question.current));
    match question.sole {
        Some(_) => typeset::change_label(ui, [&before, &after], TEXT_SIZE),
        None => typeset::label(ui, &before.text, TEXT_SIZE, palette.text),
    };
}

pub fn issue(ui: &mut Ui, session: &Session, issue: &Issue, out: &mut Outbox) {
    let (change, symptom) = (&issue.change, issue.symptom());
    let small = |text: &str| RichText::new(text).size(theme::SMALL);
    let place = match (&change.place, symptom.map(|symptom| symptom.problem)) {
        (Place::Cell { column, .. }, Some(Problem::Hazard(_))) if issue.count > 1 => {
            format!("column {}, {}", column_name(*column), phrase::count(issue.count, "cell"))
        }
        (place, _) if issue.count > 1 => {
            format!("{place} and {} more", phrase::number(issue.count - 1))
        }
        (place, _) => place.to_string(),
    };
    let place = inert(&place);
    if in_column(ui, |ui| {
        let link = RichText::new(capitalised(&place))
            .size(theme::SMALL)
            .color(ui.visuals().hyperlink_color);
        ui.add(Button::new(link).frame(false).truncate()).on_hover_text(format!("Go to {place}"))
    })
    .clicked()
    {
        out.send(match issue.span.is_empty() {
            true => Command::GoTo(Address::Offset(change.start)),
            false => Command::Reveal(symptom.map_or(issue.span, |symptom| symptom.span)),
        });
    }
    let note = symptom.map(|symptom| capitalised(&symptom.note(session.output.plan.reader())));
    let ink = Palette::of(ui).text;
    if issue.hold == Some(Hold::Reverted) {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button(small("Restore")).accessible_name(format!("Restore {place}")).clicked() {
                out.send(Command::Review(ReviewCommand::Revert(change.start)));
            }
            typeset::label(ui, &change.before.text, TEXT_SIZE, ink);
        });
    } else if issue.status == Status::WillChange && !issue.causes.is_empty() {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_stored_as_text = issue.causes == [Cause::StoredAsText]
                || issue.causes == [Cause::Guard] && session.output.expects_workbook;
            let (after, reason) = match is_stored_as_text {
                true => (&change.before, Cause::StoredAsText.to_string()),
                false => (&change.after, issue.reason()),
            };
            // A row is no value, so it is taken back with Undo or with all of its kind.
            if !is_stored_as_text
                && !matches!(issue.causes[..], [Cause::Mending(_)])
                && ui.button(small("Revert")).accessible_name(format!("Revert {place}")).clicked()
            {
                out.send(Command::Review(ReviewCommand::Revert(change.start)));
            }
            let decisions = &session.output.choices.decisions;
            if let Some(found) = decisions.source_of_answer(session.source(), change.start) {
                let label = Label::new(widgets::muted(inert(&format!("From {found}")))).truncate();
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() / 3.0);
                    ui.add(label)
                });
            }
            typeset::change_label(ui, [&change.before, after], TEXT_SIZE)
                .on_hover_text(capitalised(&reason) + ".");
        });
    } else {
        // The heading has said why it matters.
        let text = match symptom.map(|symptom| (&symptom.detail, symptom)) {
            Some((Detail::Garbled { .. }, _)) => change.before.text.clone(),
            Some((_, symptom)) if change.before.text.is_empty() => {
                symptom.found(session.output.plan.reader())
            }
            Some((_, symptom)) => format!(
                "{}  ·  {}",
                change.before.text,
                symptom.found(session.output.plan.reader())
            ),
            None => change.before.text.clone(),
        };
        typeset::label(ui, &text, TEXT_SIZE, ink).on_hover_text(inert(&note.unwrap_or(text)));
    }
}

fn in_column<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(PLACE_WIDTH.min(ui.available_width() / 3.0), HEIGHT);
    let shown = ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
        ui.set_min_width(size.x);
        add(ui)
    });
    shown.inner
}

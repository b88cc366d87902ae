//! What stands in for the toolbar and the side panels while presenting.

use egui::accesskit::Role;
use egui::{Align, Button, Label, Layout, Rect, RichText, Sense, Ui, WidgetInfo, vec2};

use super::readings::ReadingList;
use crate::read::charset::Charset;
use crate::report::{phrase, wording};
use crate::text::unicode;
use crate::text::unicode::inert;
use crate::window::lesson::Pointed;
use crate::window::state::{CHOICES, Command, Inspector, Session, View};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::bold;
use crate::window::ui::{Action, Outbox, typeset, views, widgets};

pub fn bar(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    let session = inspector.shown();
    ui.horizontal(|ui| {
        ui.set_min_height(28.0);
        if let Some(session) = session {
            views::tabs::show(ui, inspector.view, session, out);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            Action::Present.button(
                ui,
                Button::new(RichText::new("Stop presenting").size(theme::SMALL)),
                out,
            );
            let is_named = |session: &&Session| {
                inspector.view != View::Bytes && !session.display.hides_characters
            };
            if let Some(session) = session.filter(is_named) {
                ui.add(Label::new(bold(session.charset().name())).truncate());
            }
        });
    });
}

/// What a step points at, or else the selection. It has one height, so that the stage stays as it is.
pub fn aside(
    ui: &mut Ui,
    inspector: &Inspector,
    session: &Session,
    readings: &ReadingList,
    out: &mut Outbox,
) {
    match inspector.pointed() {
        Some(Pointed::Verdict) if session.display.is_quizzed => {}
        Some(Pointed::Verdict) => {
            let verdict = session.verdict();
            ui.horizontal_centered(|ui| {
                widgets::tone_sign(ui, verdict.tone);
                widgets::fitted_label(
                    ui,
                    &inert(&format!("{} {}", verdict.headline, verdict.advice)),
                    16.0,
                );
            });
        }
        Some(Pointed::Encodings) => encodings(ui, session, readings, out),
        Some(Pointed::Evidence) => evidence(ui, session, out),
        Some(Pointed::Character) => selection(ui, inspector.view, session),
        None if inspector.tour.is_none() => selection(ui, inspector.view, session),
        Some(Pointed::Client(_)) | None => {}
    }
}

/// Side by side, each a title over a line. Gives the one that was clicked.
fn cards(ui: &mut Ui, cards: &[([String; 2], bool)], sense: Sense) -> Option<usize> {
    let (palette, room, mut clicked) = (Palette::of(ui), ui.available_rect_before_wrap(), None);
    let need =
        |[title, line]: &[String; 2]| title.len().max(line.chars().count()).clamp(12, 24) as f32;
    let total = cards.iter().map(|(texts, _)| need(texts)).sum::<f32>().max(60.0);
    let mut corner = room.min;
    for (place, (texts @ [title, line], is_current)) in cards.iter().enumerate() {
        let width = room.width() * need(texts) / total;
        let rect = Rect::from_min_size(corner, vec2(width - 6.0, room.height()));
        corner.x += width;
        let response = ui.interact(rect, ui.scope_id().with(title), sense);
        response.widget_info(|| {
            WidgetInfo::selected(Role::ListBoxOption, true, *is_current, format!("{title}: {line}"))
        });
        ui.painter().rect_filled(
            rect,
            6.0,
            if *is_current { palette.blue.fill } else { palette.panel },
        );
        if *is_current {
            widgets::paint_current_bar(ui, rect);
        }
        let (upper, lower) = rect.shrink2(vec2(9.0, 2.0)).split_top_bottom_at_fraction(0.5);
        typeset::paint(ui, upper, title, 14.0, palette.text);
        typeset::paint(
            ui,
            lower,
            line,
            15.0,
            if *is_current { palette.blue.ink } else { palette.muted },
        );
        clicked = response.clicked().then_some(place).or(clicked);
    }
    clicked
}

fn encodings(ui: &mut Ui, session: &Session, readings: &ReadingList, out: &mut Outbox) {
    let entries = readings.entries(session);
    let current = entries.iter().position(|entry| entry.charset == session.charset()).unwrap_or(0);
    let shown = entries.chunks(CHOICES).nth(current / CHOICES).unwrap_or_default();
    let texts = shown.iter().map(|entry| {
        (
            [entry.charset.to_string(), entry.reading.preview.clone()],
            entry.charset == session.charset(),
        )
    });
    let clicked = cards(ui, &texts.collect::<Vec<_>>(), Sense::click());
    out.commands.extend(clicked.map(|place| Command::ReadAs(shown[place].charset)));
}

/// A question about the evidence can be answered with a click on the declaration that wins.
fn evidence(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let rungs = session.rungs();
    let texts = rungs.iter().map(|rung| ([rung.title.clone(), rung.finding.clone()], rung.decides));
    let is_asked = rungs.iter().any(|rung| rung.charset.is_some());
    let clicked = cards(
        ui,
        &texts.collect::<Vec<_>>(),
        if is_asked { Sense::click() } else { Sense::hover() },
    );
    out.commands.extend(clicked.and_then(|place| rungs[place].charset).map(Command::ReadAs));
}

fn selection(ui: &mut Ui, view: View, session: &Session) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (text, bytes) = match session
        .cursor
        .selection
        .as_ref()
        .map(|selection| (selection, &selection.units[..]))
    {
        Some((_, [(unit, bytes)])) => {
            let code = unicode::code_points(&unit.content.chars().collect::<String>());
            (
                format!(
                    "{}  ·  {code}  ·  {}",
                    phrase::hex(bytes),
                    wording::unit_name(unit.content)
                ),
                &bytes[..],
            )
        }
        Some((selection, _)) => {
            let over = if selection.counts_are_partial { "over " } else { "" };
            let characters = phrase::count(selection.code_points, "character");
            (
                format!("{}  ·  {over}{characters}", phrase::count(selection.span().len(), "byte")),
                &[][..],
            )
        }
        None if !view.has_surface() => ("Up and Down step through the encodings.".into(), &[][..]),
        None if session.shows_original() => (
            "Left and Right step through the characters, Up and Down through the explanations."
                .into(),
            &[][..],
        ),
        None => (
            "Left and Right step through the characters, Up and Down through the encodings.".into(),
            &[][..],
        ),
    };
    ui.add(Label::new(RichText::new(text).size(16.0)).truncate());
    if session.charset() == Charset::UTF_8 && str::from_utf8(bytes).is_ok() {
        ui.label(super::character::bit_pattern(bytes, 16.0, Palette::of(ui)));
    }
}

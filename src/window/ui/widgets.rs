//! Small widgets that several panels use.

use egui::{
    Button, Color32, Frame, Margin, Response, RichText, Role, Sense, Stroke, TextEdit, Ui,
    UiBuilder, WidgetInfo,
};

use super::fonts;
use super::theme::{self, Palette};
use crate::issues::{Question, Suggestion};
use crate::read::charset::Charset;
use crate::read::search::Direction;
use crate::report::phrase;
use crate::report::verdict::Tone;
use crate::text::unicode::inert;
use crate::text::unicode::shortened;
use crate::window::ui::text_box;

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(fonts::bold())
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).size(theme::SMALL).weak()
}

pub fn heading(ui: &mut Ui, text: &str) -> Response {
    ui.label(bold(text).size(12.5).weak())
}

pub fn primary_button(ui: &Ui, text: &str) -> Button<'static> {
    let accent = Palette::of(ui).accent;
    Button::new(RichText::new(text).color(accent.ink))
        .fill(accent.fill)
        .stroke(Stroke::new(1.0, accent.fill))
}

pub fn field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .hint_text(RichText::new(hint).size(12.5).italics())
        .margin(Margin::symmetric(6, 3))
}

pub fn submitted(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Gives a field the keyboard, with its text selected so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let ends = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
    state.store(&field.ctx, field.id);
}

/// A box as wide as its parent. With a `button_name`, all of it is one button.
pub fn card(
    ui: &mut Ui,
    fill: Color32,
    button_name: Option<&str>,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    let sense = if button_name.is_some() { Sense::click() } else { Sense::hover() };
    let scope = ui.scope_builder(UiBuilder::new().sense(sense), |ui| {
        let is_lit =
            button_name.is_some() && (ui.response().hovered() || ui.response().has_focus());
        let edge = if is_lit { Palette::of(ui).muted } else { Color32::TRANSPARENT };
        let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, edge)).corner_radius(6);
        frame.inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 18.0;
            contents(ui);
        });
    });
    let Some(name) = button_name else { return scope.response };
    scope.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    scope.response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// A button that names a spelling, and how often it comes.
pub fn suggestion(ui: &mut Ui, key: &str, suggestion: &Suggestion) -> Response {
    ui.button(
        key.to_owned()
            + &inert(&match &suggestion.word {
                Some((word, count)) => format!("{word} ({}×)", phrase::number(*count)),
                None => shortened(&suggestion.text),
            }),
    )
}

/// What tells whose value it is, where that decides how it is spelled.
pub fn neighbours(ui: &mut Ui, question: &Question) {
    let text = question.at.neighbours.to_string();
    if question.has_lost_letters() && !text.is_empty() {
        super::typeset::label(ui, &text, theme::BODY, Palette::of(ui).text)
            .on_hover_text(inert(&text));
    }
}

pub fn code(ui: &mut Ui, code: &str) {
    card(ui, Palette::of(ui).page, None, |ui| {
        drop(
            ui.add(
                egui::Label::new(RichText::new(code).monospace().size(theme::SMALL))
                    .wrap()
                    .selectable(true),
            ),
        )
    });
}

/// Names something painted, for screen readers and tests.
pub fn describe(
    ui: &Ui,
    rect: egui::Rect,
    key: impl std::hash::Hash + std::fmt::Debug,
    name: impl Fn() -> String,
) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(key), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, name()));
    response
}

/// Takes a key press for ourselves. An arrow would otherwise move the focus as well.
pub fn take_key(ui: &Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    let is_pressed = ui.input_mut(|input| input.consume_key(modifiers, key));
    if is_pressed {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    is_pressed
}

/// Whether no widget and no dialog has the keyboard.
pub fn keys_are_unclaimed(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
}

pub fn dialog_frame(ctx: &egui::Context) -> Frame {
    Frame::popup(&ctx.global_style()).inner_margin(16).corner_radius(10)
}

/// Lets the keys scroll the area that `ui` is in, for a page that has nothing to move between.
pub fn scroll_by_keys(ui: &Ui) {
    use egui::Key::{ArrowDown, ArrowUp, PageDown, PageUp};
    let page = ui.clip_rect().height() * 0.85;
    for (key, distance) in [(ArrowDown, -40.0), (ArrowUp, 40.0), (PageDown, -page), (PageUp, page)]
    {
        if take_key(ui, egui::Modifiers::NONE, key) {
            ui.scroll_with_delta(egui::vec2(0.0, distance));
        }
    }
}

/// A shape for each tone, so that none is told by its colour alone.
pub fn tone_sign(ui: &mut Ui, tone: Tone) {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(18.0, 23.0), Sense::hover());
    let (tint, painter) = (Palette::of(ui).tone(tone), ui.painter());
    let at = |x: f32, y: f32| rect.center() + egui::vec2(x, y);
    let line = |points: &[(f32, f32)]| {
        painter.line(points.iter().map(|&(x, y)| at(x, y)).collect(), Stroke::new(2.0, tint.fill))
    };
    match tone {
        Tone::Fixable => painter.add(egui::Shape::convex_polygon(
            vec![at(0.0, -9.0), at(9.5, 8.0), at(-9.5, 8.0)],
            tint.ink,
            Stroke::NONE,
        )),
        Tone::Damaged => painter.rect_filled(rect.shrink2(egui::vec2(1.0, 3.5)), 3.0, tint.ink),
        Tone::Fine | Tone::Neutral => painter.circle_filled(rect.center(), 8.5, tint.ink),
    };
    let (name, strokes): (_, &[&[_]]) = match tone {
        Tone::Fine => ("Fine", &[&[(-4.0, 0.0), (-1.0, 3.0), (4.0, -3.0)]]),
        Tone::Neutral => ("Note", &[&[(0.0, -5.0), (0.0, -3.0)], &[(0.0, -1.0), (0.0, 5.0)]]),
        Tone::Fixable => ("Needs fixing", &[&[(0.0, -3.0), (0.0, 2.5)], &[(0.0, 4.0), (0.0, 6.0)]]),
        Tone::Damaged => ("Fault", &[&[(-3.5, -3.5), (3.5, 3.5)], &[(3.5, -3.5), (-3.5, 3.5)]]),
    };
    for points in strokes {
        line(points);
    }
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
}

/// A choice among the encodings that `fit`, with a search. Gives a new choice.
pub fn charset_picker(
    ui: &mut Ui,
    name: &str,
    current: Charset,
    fit: fn(Charset) -> bool,
) -> Option<Charset> {
    picker_among(
        ui,
        name,
        current,
        Charset::all().filter(|&charset| fit(charset)),
        Charset::for_name,
    )
}

pub fn output_picker(ui: &mut Ui, name: &str, current: Charset) -> Option<Charset> {
    picker_among(ui, name, current, Charset::outputs(), Charset::for_output)
}

fn picker_among<E>(
    ui: &mut Ui,
    name: &str,
    current: Charset,
    all: impl Iterator<Item = Charset>,
    meant_by: fn(&str) -> Result<Charset, E>,
) -> Option<Charset> {
    let (id, mut picked) = (ui.scope_id().with(name), None);
    let choice = egui::ComboBox::from_id_salt(name)
        .selected_text(current.to_string())
        .height(300.0)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let choice = choice.show_ui(ui, |ui| {
        ui.set_min_width(190.0);
        let typed: Option<String> = ui.data(|data| data.get_temp(id));
        let mut query = typed.clone().unwrap_or_default();
        let search = text_box::add(ui, field(&mut query, "Name or language").desired_width(180.0))
            .accessible_name("Name or language");
        if typed.is_none() {
            search.request_focus();
        }
        let named = meant_by(&query).ok();
        let mut found: Vec<_> = all
            .filter(|&charset| {
                query.is_empty() || charset.matches(&query) || Some(charset) == named
            })
            .collect();
        found.sort_by_key(|&charset| Some(charset) != named);
        picked = found.first().copied().filter(|_| !query.is_empty() && submitted(ui, &search));
        if found.is_empty() {
            ui.weak("None that fits here.");
        }
        for charset in found {
            let option = ui
                .selectable_label(charset == current, charset.to_string())
                .on_hover_text(charset.languages());
            picked = picked.or(option.clicked().then_some(charset));
        }
        if !ui.is_sizing_pass() {
            ui.data_mut(|data| data.insert_temp(id, query));
        }
        if picked.is_some() {
            ui.close();
        }
    });
    if choice.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    choice.response.accessible_name(name);
    picked
}

pub fn take_up_or_down(ui: &Ui) -> Option<Direction> {
    let keys =
        [(egui::Key::ArrowDown, Direction::Forward), (egui::Key::ArrowUp, Direction::Backward)];
    keys.into_iter()
        .find(|&(key, _)| take_key(ui, egui::Modifiers::NONE, key))
        .map(|(_, direction)| direction)
}

/// Marks the current entry of a list by a shape as well as its colour.
pub fn paint_current_bar(ui: &Ui, entry: egui::Rect) {
    let bar = entry.with_max_x(entry.left() + 3.0).shrink2(egui::vec2(0.0, 8.0));
    ui.painter().rect_filled(bar, 1.5, Palette::of(ui).accent.fill);
}

/// A label as large as fits the room that is left, up to `largest`.
pub fn fitted_label(ui: &mut Ui, text: &str, largest: f32) -> Response {
    let (room, colour) = (ui.available_size(), Palette::of(ui).text);
    let set = |size: u8| {
        ui.painter().layout(text.into(), egui::FontId::proportional(size.into()), colour, room.x)
    };
    let fitting = (9..=largest as u8).rev().map(set).find(|galley| galley.size().y <= room.y);
    let galley = fitting.unwrap_or_else(|| set(8));
    ui.label(galley)
}

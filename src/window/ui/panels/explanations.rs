//! "What happened": the explanations of garbled text, ranked.

use egui::accesskit::Role;
use egui::{Color32, ScrollArea, Sense, Ui, WidgetInfo};

use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::report::explanations::{Explanation, Supposition};
use crate::text::unicode::inert;
use crate::window::state::{Command, Inspector, Session, View};
use crate::window::ui::action::Action;
use crate::window::ui::theme::Palette;
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Outbox, typeset};

pub fn show(ui: &mut Ui, inspector: &Inspector, session: &Session, out: &mut Outbox) {
    let explaining = &session.explaining;
    super::readings::clues(ui, session, out);
    let list = ui.interact(
        ui.available_rect_before_wrap(),
        ui.scope_id().with("list"),
        Sense::focusable_noninteractive(),
    );
    list.widget_info(|| WidgetInfo::labeled(Role::ListBox, true, "Explanations"));
    // In a table, the arrows are wanted for the cells.
    let has_arrows =
        matches!(inspector.view, View::Bytes | View::Text) && widgets::keys_are_unclaimed(ui);
    if let Some(direction) =
        (list.has_focus() || has_arrows).then(|| widgets::take_up_or_down(ui)).flatten()
    {
        out.act(Action::Explanation(direction));
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        if let Some(case) = explaining
            .cases
            .get(explaining.subject)
            .filter(|_| explaining.cases.len() > 1 || !session.source().is_pasted_text())
        {
            ui.label(muted(format!("For example, {}:", inert(&case.place.to_string()))));
        }
        for (place, explanation) in explaining.explanations.iter().enumerate() {
            if entry(ui, explanation, place == explaining.current).clicked() {
                out.send(Command::ExplainAs(explanation.supposition.clone()));
                list.request_focus();
            }
        }
        pair(ui, session, out);
    });
}

fn entry(
    ui: &mut Ui,
    Explanation { title, result, standing, .. }: &Explanation,
    is_current: bool,
) -> egui::Response {
    let (palette, name) = (Palette::of(ui), format!("{title} ({standing}): {result}"));
    let card = widgets::card(
        ui,
        if is_current { palette.blue.fill } else { Color32::TRANSPARENT },
        Some(&name),
        |ui| {
            ui.label(bold(title).size(13.0));
            typeset::label(ui, result, 15.0, palette.text);
            ui.label(muted(standing));
        },
    );
    card.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_current, &name));
    if is_current {
        widgets::paint_current_bar(ui, card.rect);
    }
    if card.gained_focus() {
        card.scroll_to_me(None);
    }
    card
}

fn pair(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let explaining = &session.explaining;
    let mut tried = |pair| out.send(Command::ExplainAs(Supposition::Pair(pair)));
    let pair =
        match explaining.explanations.get(explaining.current).map(|current| &current.supposition) {
            Some(Supposition::Pair(pair)) => *pair,
            current => {
                let found = match current {
                    Some(Supposition::Found(chain)) => chain
                        .misreadings()
                        .next()
                        .filter(|found| fits(found.read_as) && fits(found.written_as)),
                    _ => None,
                };
                if ui.button("Try another pair…").clicked() {
                    tried(found.unwrap_or(Misreading::CLASSIC));
                }
                return;
            }
        };
    ui.label(muted("It was written as"));
    widgets::charset_picker(ui, "It was written as", pair.written_as, fits)
        .into_iter()
        .for_each(|written_as| tried(Misreading { written_as, ..pair }));
    ui.label(muted("and read as"));
    widgets::charset_picker(ui, "It was read as", pair.read_as, fits)
        .into_iter()
        .for_each(|read_as| tried(Misreading { read_as, ..pair }));
}

/// A pair is undone a word at a time, so both have to keep ASCII as it is.
fn fits(charset: Charset) -> bool {
    charset.code_unit() == 1
        && !charset.is_ebcdic()
        && !charset.has_escapes()
        && charset.can_be_written()
}

//! The menus, and the main buttons.

use egui::containers::menu::MenuState;
use egui::{Align, Key, Layout, MenuBar, Modifiers, Popup, Response, ScrollArea, Ui};

use crate::issues::Problem;
use crate::text::unicode::inert;
use crate::window::state::{Command, Inspector, Session};
use crate::window::ui::Action::{Export, Open, Paste, SaveReport};
use crate::window::ui::action::Action::{ExportAll, FixAll, FixFile, SaveContainer};
use crate::window::ui::action::menus::{self, Menu, MenuPart};
use crate::window::ui::{Outbox, widgets};

/// A wish for the keyboard to go to the first menu.
pub struct MenuFocus;

pub fn show(ui: &mut Ui, inspector: &Inspector, focus: Option<MenuFocus>, out: &mut Outbox) {
    let button_style = ui.style().clone();
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let open = |listed: &Menu| {
            ui.menu_button(listed.title, |ui| menu(ui, listed, inspector, out)).response
        };
        let titles: Vec<_> = menus::all().iter().map(open).collect();
        if focus.is_some() {
            titles[0].request_focus();
        }
        follow_arrows(ui, &titles);
        ui.set_style(button_style);
        if inspector.shown().is_some() || inspector.batch.is_some() {
            buttons(ui, inspector, out);
        }
    });
}

fn buttons(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    ui.add_space(8.0);
    Open.plain_button(ui, out);
    Paste.plain_button(ui, out);
    let copy =
        inspector.batch.as_ref().and_then(|batch| batch.container_copy()).map(|(title, _)| title);
    let is_workbook =
        inspector.shown().is_some_and(|session| session.source().origin().sheet().is_some());
    let has_list = inspector.batch.is_some();
    let is_from_the_web =
        |session: &Session| session.document().is_page() || !session.supply.input.hops.is_empty();
    let is_page = inspector.shown().is_some_and(is_from_the_web) && !has_list;
    let main = match copy {
        _ if inspector.shown().is_none() => ExportAll,
        Some(_) if is_workbook => SaveContainer,
        _ => Export,
    };
    let fix = match inspector.shown() {
        Some(session) => {
            let (issues, answers) = (session.issues(), &session.output.choices.decisions.answers);
            (issues.garbled + answers.placed() + issues.showing(Problem::MixedEncodings) > 0)
                .then_some(FixFile)
        }
        None => Some(FixAll),
    };
    let has_room =
        !(has_list || is_page) || inspector.shown().is_none() || ui.available_width() > 440.0;
    // From the right. Export is always the first, so that it never moves.
    let exports = [
        Some((Export, Export.title())),
        has_list.then(|| (ExportAll, ExportAll.title())),
        copy.filter(|_| is_workbook || ui.available_width() > 440.0)
            .map(|title| (SaveContainer, title.into())),
        fix.filter(|fix| has_room && fix.is_possible(inspector)).map(|fix| (fix, fix.title())),
        is_page.then(|| (SaveReport, SaveReport.title())),
    ];
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for (action, title) in exports.into_iter().flatten() {
            let button = if action == main {
                widgets::primary_button(ui, &title)
            } else {
                egui::Button::new(title)
            };
            ui.add_enabled_ui(action.is_possible(inspector), |ui| action.button(ui, button, out));
        }
    });
}

/// Down opens a menu, and Left and Right go on to its neighbours.
fn follow_arrows(ui: &Ui, titles: &[Response]) {
    let (ctx, pressed) = (ui.ctx(), |key| widgets::take_key(ui, Modifiers::NONE, key));
    let popups: Vec<_> = titles.iter().map(Popup::default_response_id).collect();
    let wanted = match popups.iter().position(|&popup| Popup::is_id_open(ctx, popup)) {
        None => titles.iter().position(Response::has_focus).filter(|_| pressed(Key::ArrowDown)),
        Some(open) if !MenuState::is_deepest_open_sub_menu(ctx, popups[open]) => None,
        Some(open) if pressed(Key::ArrowRight) => Some((open + 1) % titles.len()),
        Some(open) if pressed(Key::ArrowLeft) => Some((open + titles.len() - 1) % titles.len()),
        Some(_) => None,
    };
    if let Some(place) = wanted {
        titles[place].request_focus();
        Popup::open_id(ctx, popups[place]);
        ctx.request_repaint();
    }
}

fn menu(ui: &mut Ui, menu: &Menu, inspector: &Inspector, out: &mut Outbox) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.ctx().content_rect().height() - 50.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (place, part) in menu.parts.iter().enumerate() {
            match part {
                MenuPart::Group(actions) => {
                    if place > 0 {
                        ui.separator();
                    }
                    actions.iter().for_each(|action| action.menu_item(ui, inspector, out));
                }
                MenuPart::Submenu(title, actions) => {
                    ui.menu_button(*title, |ui| {
                        actions.iter().for_each(|action| action.menu_item(ui, inspector, out))
                    });
                }
                MenuPart::RecentFiles => {
                    ui.add_enabled_ui(!inspector.settings.recent.is_empty(), |ui| {
                        ui.menu_button("Recent files", |ui| recent_files(ui, inspector, out));
                    });
                }
            }
        }
    });
}

fn recent_files(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    for path in &inspector.settings.recent {
        if ui.button(inert(&path.display().to_string())).clicked() {
            out.send(Command::open(path));
            ui.close();
        }
    }
    ui.separator();
    if ui.button("Clear the list").clicked() {
        out.send(Command::ClearRecent);
        ui.close();
    }
}

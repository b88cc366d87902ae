//! The row above the views: a tab for each that applies, and small buttons.

use egui::accesskit::Role;
use egui::{Align, Button, Layout, RichText, Ui, WidgetInfo, vec2};

use crate::issues::Status;
use crate::read::search::Direction;
use crate::report::phrase;
use crate::window::state::{Command, Session, View};
use crate::window::ui::action::{Action, Mode};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, widgets};

const LEAST_TAB_PADDING: f32 = 3.0;
const MORE_WIDTH: f32 = 56.0;

pub fn show(ui: &mut Ui, current: View, session: &Session, out: &mut Outbox) {
    let palette = Palette::of(ui);
    let (views, more) = session.tabs(current);
    let font = egui::TextStyle::Button.resolve(ui.style());
    let spare = |titles: &[String]| {
        let widths = titles.iter().map(|title| {
            ui.painter().layout_no_wrap(title.clone(), font.clone(), palette.text).size().x
        });
        let kept = if more.is_empty() { 0.0 } else { MORE_WIDTH };
        (ui.available_width() - kept - widths.sum::<f32>()) / (2 * titles.len()) as f32 - 1.0
    };
    let counted: Vec<_> = views.iter().map(|&view| counted_title(view, session)).collect();
    let plain: Vec<_> = views.iter().map(|&view| title(view, session)).collect();
    let Some(titles) =
        [counted, plain].into_iter().find(|titles| spare(titles) >= LEAST_TAB_PADDING)
    else {
        return view_picker(ui, current, session, out);
    };
    let padding = spare(&titles).min(7.0).floor();
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = padding;
    for (view, shown) in views.into_iter().zip(titles) {
        let (action, is_current) = (Action::Show(view), view == current);
        let shown = if is_current { RichText::new(shown) } else { RichText::new(shown).weak() };
        let tab = ui.add(Button::new(shown).frame_when_inactive(false).min_size(vec2(0.0, 26.0)));
        tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, title(view, session)));
        if is_current {
            ui.painter().hline(
                tab.rect.x_range().shrink(6.0),
                tab.rect.bottom() + 2.0,
                (2.5, palette.accent.fill),
            );
        }
        if tab.on_hover_text(action.shortcut_text(ui.ctx())).clicked() {
            out.act(action);
        }
    }
    if !more.is_empty() {
        let button = Button::new(RichText::new("More…").weak()).frame_when_inactive(false);
        egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| {
            for view in more {
                if ui
                    .button(counted_title(view, session))
                    .accessible_name(title(view, session))
                    .clicked()
                {
                    out.act(Action::Show(view));
                }
            }
        });
    }
}

/// A packed file or a dBase table has the same view as a response, without the headers.
fn title(view: View, session: &Session) -> String {
    match view {
        View::Response if session.supply.input.hops.is_empty() => "Unpacking".into(),
        _ => Action::Show(view).title(),
    }
}

fn counted_title(view: View, session: &Session) -> String {
    let tables = session
        .page
        .readable
        .as_ref()
        .filter(|_| session.document().is_page())
        .map(|readable| readable.page.tables.len());
    let standing = session.check.standing.unwrap_or_else(|| session.standing());
    match (view, standing.count(Status::NeedsYou), tables) {
        (View::Issues, open @ 1.., _) => format!("Issues ({})", phrase::number(open)),
        (View::Table, _, Some(tables)) => format!("Tables ({tables})"),
        _ => title(view, session),
    }
}

/// For when the tabs do not fit.
fn view_picker(ui: &mut Ui, current: View, session: &Session, out: &mut Outbox) {
    let picker =
        egui::ComboBox::from_id_salt("view").height(300.0).selected_text(title(current, session));
    let picker = picker.show_ui(ui, |ui| {
        for view in View::ALL.into_iter().filter(|view| view.applies_to(session)) {
            if ui.selectable_label(view == current, title(view, session)).clicked() {
                out.act(Action::Show(view));
            }
        }
    });
    picker.response.accessible_name("View to show");
}

fn bytes_switch(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let choices = [
        (true, "As stored", "The bytes that the garbled text has now."),
        (false, "Original bytes", "The bytes that it had before it was garbled."),
    ];
    for (is_stored, title, hint) in choices {
        let title = RichText::new(title).size(12.0);
        if ui
            .selectable_label(is_stored != session.shows_original(), title)
            .on_hover_text(hint)
            .clicked()
        {
            out.send(Command::ShowStored(is_stored));
        }
    }
}

/// Small buttons after the tabs, as many as fit.
pub fn jumps(ui: &mut Ui, current: View, session: &Session, out: &mut Outbox) {
    let palette = Palette::of(ui);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let small = |text: String| Button::new(RichText::new(text).size(theme::SMALL));
        if current == View::Bytes && session.is_garbled() {
            return bytes_switch(ui, session, out);
        }
        let find = Action::Search(Mode::Text);
        if ui.available_width() > 36.0 {
            find.button(ui, small("Find".into()), out);
        }
        let jumps = [
            (
                Action::Malformed(Direction::Forward),
                "Malformed ›",
                session.check.issues.first_malformed.is_some(),
            ),
            (Action::Issue(Direction::Forward), "Issue ›", !session.check.issues.marks.is_empty()),
            (
                Action::NonAscii(Direction::Forward),
                "Non-ASCII ›",
                session.check.issues.has_non_ascii || !session.check.issues.is_complete,
            ),
        ];
        let pinned = session
            .decoding
            .pinned
            .as_ref()
            .filter(|_| current == View::Bytes && ui.available_width() > 190.0);
        let kept = if pinned.is_some() { 170.0 } else { 0.0 };
        for (jump, title, is_useful) in jumps {
            if is_useful && current.has_surface() && ui.available_width() > kept + 76.0 {
                jump.button(ui, small(title.into()), out);
            }
        }
        if let Some(pinned) = pinned {
            ui.add_space(6.0);
            ui.label(
                RichText::new(pinned.charset().name()).size(theme::SMALL).color(palette.pinned.ink),
            );
            ui.label(widgets::muted(format!("{} over", session.charset())));
        }
    });
}

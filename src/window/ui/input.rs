//! Input that belongs to no panel: shortcuts, the clipboard and dropped files.

use egui::{Align2, Context, Event, FontId, Id, Key, LayerId, Modifiers, Order, Ui};

use super::desktop::Desktop;
use super::layout::Layout;
use super::theme::Palette;
use super::{Action, Outbox, fonts, widgets};
use crate::read::search::Direction::{Backward, Forward};
use crate::window::state::{Command, CopyAs, Inspector, LessonCommand, Notice, Session, View};

/// A paste event turns CRLF into LF, where the clipboard has the original.
pub fn restore_line_ends(ctx: &Context, desktop: &mut dyn Desktop) {
    ctx.input_mut(|input| {
        for event in &mut input.events {
            let Event::Paste(text) = event else { continue };
            let is_same = |exact: &String| exact.replace("\r\n", "\n") == *text;
            if let Some(exact) =
                text.contains('\n').then(|| desktop.clipboard_text()).flatten().filter(is_same)
            {
                *text = exact;
            }
        }
    });
}

/// The pastes, drops and shortcuts that no text field has a claim to.
pub fn gather(ctx: &Context, out: &mut Outbox) {
    let is_typing = ctx.text_edit_focused();
    ctx.input_mut(|input| {
        let form = if input.modifiers.shift { CopyAs::Hex } else { CopyAs::Text };
        let command = |event: &mut Event| match event {
            Event::Paste(text) => Some(Command::Paste(std::mem::take(text))),
            Event::PasteImage(_) => Some(paste(None)),
            Event::Copy => Some(Command::Copy(form)),
            _ => None,
        };
        out.commands.extend(input.events.iter_mut().filter(|_| !is_typing).filter_map(command));
        if !input.raw.dropped_files.is_empty() {
            out.send(Command::open_all(input.raw.dropped_files.iter().map(|file| file.path())));
        }
    });
    out.actions.extend(std::iter::from_fn(|| Action::pressed(ctx)));
}

/// While a lesson is being made, the usual keys for saving save that.
pub fn maker_keys(ui: &Ui, out: &mut Outbox) {
    if !ui.input(|input| input.modifiers.shift) && widgets::take_key(ui, Modifiers::COMMAND, Key::S)
    {
        out.act(Action::SaveLesson);
    }
}

/// The bare keys of a presenter and their remote control.
pub fn presenter_keys(ui: &Ui, inspector: &Inspector, layout: &Layout, out: &mut Outbox) {
    if egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    let is_typing = ui.ctx().text_edit_focused();
    let mut bind = |key, action| {
        if widgets::take_key(ui, Modifiers::NONE, key) {
            out.act(action);
        }
    };
    if inspector.tour.is_some() {
        bind(Key::PageDown, Action::LessonStep(Forward));
        bind(Key::PageUp, Action::LessonStep(Backward));
    }
    if is_typing {
        return;
    }
    bind(Key::Escape, Action::Present);
    if inspector.tour.is_some() && !layout.lesson.is_sliding {
        bind(Key::ArrowRight, Action::LessonStep(Forward));
        bind(Key::ArrowLeft, Action::LessonStep(Backward));
    }
    if let Some(tour) = inspector.tour_on_path()
        && let Some(slider) = &tour.step().slider
    {
        for (key, change) in [(Key::ArrowUp, 1), (Key::ArrowDown, -1)] {
            let padding = tour.padding.saturating_add_signed(change);
            if widgets::take_key(ui, Modifiers::NONE, key) && slider.range.contains(&padding) {
                out.send(Command::Lesson(LessonCommand::Slide(padding)));
            }
        }
    } else {
        let is_explained =
            inspector.view == View::Bytes && inspector.shown().is_some_and(Session::shows_original);
        let step = if is_explained { Action::Explanation } else { Action::Encoding };
        bind(Key::ArrowDown, step(Forward));
        bind(Key::ArrowUp, step(Backward));
    }
}

pub fn paste(clipboard: Option<String>) -> Command {
    match clipboard.filter(|text| !text.is_empty()) {
        Some(text) => Command::Paste(text),
        None => Command::Notify(Some(Notice::failure("the clipboard holds no text"))),
    }
}

pub fn show_drop_target(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let painter =
        ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("drop target")));
    let (screen, tint) = (ui.ctx().content_rect(), Palette::of(ui).blue);
    painter.rect_filled(screen, 0.0, tint.fill.gamma_multiply(0.9));
    painter.text(
        screen.center(),
        Align2::CENTER_CENTER,
        "Drop to inspect",
        FontId::new(28.0, fonts::bold()),
        tint.ink,
    );
}

//! Input that belongs to no panel: shortcuts, the clipboard and dropped files.

use egui::{Align2, Context, Event, FontId, Id, LayerId, Order, Ui};

use super::desktop::Desktop;
use super::theme::Palette;
use super::{Action, Outbox, fonts};
use crate::inspector::{Command, CopyAs, Notice};

pub fn gather(ctx: &Context, desktop: &mut dyn Desktop, has_dialog: bool, out: &mut Outbox) {
    let is_typing = ctx.text_edit_focused();
    ctx.input_mut(|input| {
        for event in &mut input.events {
            if let Event::Paste(text) = event {
                let is_same = |exact: &String| exact.replace("\r\n", "\n") == *text;
                if let Some(exact) =
                    text.contains('\n').then(|| desktop.clipboard_text()).flatten().filter(is_same)
                {
                    *text = exact;
                }
            }
            match event {
                _ if is_typing || has_dialog => {}
                Event::Paste(text) => out.send(Command::Paste(std::mem::take(text))),
                Event::PasteImage(_) => out.send(paste(None)),
                Event::Copy => out.send(Command::Copy(if input.modifiers.shift {
                    CopyAs::Hex
                } else {
                    CopyAs::Text
                })),
                _ => {}
            }
        }
        if let (Some(file), false) = (input.raw.dropped_files.first(), has_dialog) {
            out.send(Command::open(file.path()));
            if input.raw.dropped_files.len() > 1 {
                out.send(Command::Remark("Only the first of the dropped files is opened.".into()));
            }
        }
    });
    if !has_dialog {
        out.actions.extend(std::iter::from_fn(|| Action::pressed(ctx, is_typing)));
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

//! The editor for pasted text, and the offer to read it as the bytes or the file that it names.

use egui::text::LayoutJob;
use egui::{FontId, ScrollArea, TextBuffer, TextEdit, TextFormat, Ui};

use crate::report::phrase;
use crate::text::unicode::{self, Look};
use crate::window::state::{Command, Pasted};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, text_box, widgets};

/// A text field lays out all of its text on every keystroke.
const LONGEST_EDITABLE: usize = 256 << 10;

/// `opening` tells one paste from the next, so that undo stays inside it.
pub fn show(ui: &mut Ui, pasted: &Pasted, opening: u64, out: &mut Outbox) {
    if pasted.text.len() > LONGEST_EDITABLE {
        let limit = phrase::size(LONGEST_EDITABLE as u64);
        ui.weak(format!("Pasted text can be edited here only up to {limit}."));
    } else {
        ui.push_id(opening, |ui| editor(ui, pasted, out));
    }
    if let Some(place) = &pasted.place {
        let (statement, button) = match place.to_str().is_some_and(crate::read::input::is_url) {
            true => ("This is a URL.", "Fetch it"),
            false => ("This is the path of a file.", "Open the file"),
        };
        if offer(ui, statement, button) {
            out.send(Command::open(place));
        }
    }
    if let Some(spelled) = &pasted.spelled {
        let (notation, bytes) =
            (spelled.notation, phrase::count(spelled.bytes.len() as u64, "byte"));
        let (statement, button) = match pasted.as_bytes {
            true => (format!("Showing the {bytes} that this spells."), "Read as text".into()),
            false => (format!("This looks like {notation}."), format!("Read as {bytes}")),
        };
        if offer(ui, &statement, &button) {
            out.send(Command::ReadPastedAsBytes(!pasted.as_bytes));
        }
    } else if pasted.as_bytes
        && offer(ui, "This spells no bytes yet, so the last ones stay.", "Read as text")
    {
        out.send(Command::ReadPastedAsBytes(false));
    }
}

fn editor(ui: &mut Ui, pasted: &Pasted, out: &mut Outbox) {
    const HEIGHT: f32 = 64.0;
    let mut text = pasted.text.clone();
    ScrollArea::vertical()
        .max_height(HEIGHT)
        .min_scrolled_height(if text.lines().nth(1).is_some() || text.chars().nth(60).is_some() {
            HEIGHT
        } else {
            26.0
        })
        .show(ui, |ui| {
            let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width| {
                let job = with_markers(ui, text.as_str(), width);
                ui.fonts_mut(|fonts| fonts.layout_job(job))
            };
            let editor = TextEdit::multiline(&mut text)
                .hint_text("Type or paste text here")
                .layouter(&mut lay_out);
            let editor = text_box::add(ui, editor.desired_rows(1).desired_width(f32::INFINITY))
                .accessible_name("Pasted text");
            step_out_of_crlf(ui, editor.id, &text);
            if pasted.text.is_empty()
                && ui.memory(|memory| memory.focused().is_none())
                && !editor.lost_focus()
            {
                editor.request_focus();
            }
        });
    if text != pasted.text {
        out.send(Command::EditPasted(text));
    }
}

/// egui puts the end of a line between its CR and its LF, where typing would split them.
fn step_out_of_crlf(ui: &Ui, editor: egui::Id, text: &str) {
    let Some(mut state) = TextEdit::load_state(ui.ctx(), editor) else { return };
    let Some(mut range) = state.cursor.char_range() else { return };
    let index: usize = range.primary.index.into();
    if index == 0 || !text.chars().skip(index - 1).take(2).eq(['\r', '\n']) {
        return;
    }
    let is_forward = ui.input(|input| input.key_pressed(egui::Key::ArrowRight));
    let moved = egui::text::CCursor::new(if is_forward { index + 1 } else { index - 1 });
    if range.is_empty() {
        range.secondary = moved;
    }
    range.primary = moved;
    state.cursor.set_char_range(Some(range));
    state.store(ui.ctx(), editor);
}

/// Draws a marker for each character that has no glyph. One for one, so that the cursor holds.
fn with_markers(ui: &Ui, text: &str, width: f32) -> LayoutJob {
    let palette = Palette::of(ui);
    let plain = TextFormat::simple(FontId::proportional(theme::BODY), palette.text);
    let marker =
        TextFormat { color: palette.amber.ink, background: palette.amber.fill, ..plain.clone() };
    let is_marked = |c| unicode::look(c) == Look::Control || !unicode::is_assigned(c);
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    for (index, part) in text.split(is_marked).enumerate() {
        if index > 0 {
            job.append("•", 0.0, marker.clone());
        }
        job.append(part, 0.0, plain.clone());
    }
    job
}

fn offer(ui: &mut Ui, statement: &str, button: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(statement);
        ui.add(widgets::primary_button(ui, button)).clicked()
    });
    row.inner
}

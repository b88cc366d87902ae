//! The Response view: each hop's headers, and what was done to get at the body.

use egui::text::LayoutJob;
use egui::{FontId, Frame, Label, ScrollArea, TextFormat, Ui};

use crate::identify::evidence::EvidenceKind;
use crate::read::input::Hop;
use crate::report::phrase;
use crate::text::unicode::inert;
use crate::window::state::{Command, Session};
use crate::window::ui::Outbox;
use crate::window::ui::theme::Palette;
use crate::window::ui::widgets::{self, bold, muted};

const LONGEST_VALUE: usize = 600;
const MOST_HEADERS: usize = 200;
/// The headers that bear on how the body is read.
const TELLING: [&str; 4] = ["content-type", "content-encoding", "transfer-encoding", "location"];

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let input = &session.supply.input;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(10).show(ui, |ui| {
            for step in &input.steps {
                ui.label(step.to_string());
            }
            let mut shows_raw = session.supply.shows_raw;
            let title = format!(
                "Inspect the {} as they came, instead of the body",
                phrase::size(input.raw.len())
            );
            if input.raw.len() != input.body.len() && ui.checkbox(&mut shows_raw, title).changed() {
                out.send(Command::ShowRaw(shows_raw));
            }
            for (index, hop) in input.hops.iter().enumerate() {
                let turn = if index + 1 == input.hops.len() { Turn::Final } else { Turn::Earlier };
                widgets::card(ui, Palette::of(ui).panel, None, |ui| headers(ui, hop, turn));
            }
        });
    });
}

/// Only the final response's headers apply to the body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Earlier,
    Final,
}

fn headers(ui: &mut Ui, hop: &Hop, turn: Turn) {
    ui.label(bold(inert(&hop.status_line)));
    if let Some(url) = &hop.url {
        ui.label(muted(inert(url)));
    }
    if turn == Turn::Earlier {
        ui.label(muted("Another response follows, so these headers do not apply to the body."));
    }
    for (name, value) in hop.headers.iter().take(MOST_HEADERS) {
        let value = if is_cookie(name) { "(hidden)" } else { value };
        ui.add(Label::new(line(ui, name, value, turn)).selectable(true).wrap());
    }
    for (oddity, line) in hop.oddities.iter().take(MOST_HEADERS) {
        ui.colored_label(Palette::of(ui).amber.ink, oddity.to_string());
        let line = if is_cookie(line) { "Set-Cookie: (hidden)" } else { line };
        ui.add(Label::new(muted(inert(line)).monospace()).truncate());
    }
    if turn == Turn::Final
        && hop.header("content-type").is_none_or(|value| !value.to_lowercase().contains("charset"))
    {
        ui.colored_label(Palette::of(ui).amber.ink, "No header here names a charset.");
    }
}

/// It can be someone's login, and this view ends up in screenshots.
fn is_cookie(line: &str) -> bool {
    line.to_ascii_lowercase().starts_with("set-cookie")
}

fn line(ui: &Ui, name: &str, value: &str, turn: Turn) -> LayoutJob {
    let (palette, key) = (Palette::of(ui), name.to_lowercase());
    let plain = TextFormat::simple(
        FontId::monospace(12.5),
        if TELLING.contains(&&*key) { palette.text } else { palette.muted },
    );
    let tint = palette.evidence(EvidenceKind::Header);
    let marked = TextFormat {
        color: tint.ink,
        background: tint.fill,
        underline: (1.0, tint.ink).into(),
        ..plain.clone()
    };
    let cut = if value.len() > LONGEST_VALUE { "…" } else { "" };
    let text =
        inert(&format!("{name}: {}{cut}", &value[..value.floor_char_boundary(LONGEST_VALUE)]));
    let start = text
        .to_ascii_lowercase()
        .find("charset")
        .filter(|_| turn == Turn::Final && key == "content-type")
        .unwrap_or(text.len());
    let end = text[start..].find(';').map_or(text.len(), |len| start + len);
    let mut job = LayoutJob::default();
    for (part, format) in
        [(&text[..start], &plain), (&text[start..end], &marked), (&text[end..], &plain)]
    {
        job.append(part, 0.0, format.clone());
    }
    job
}

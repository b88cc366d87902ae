//! The character panel: one character in full, or a table of the selection.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Layout, Rect, RichText, Sense, TextFormat, Ui, vec2};

use crate::read::charset::{Charset, Content, Unit};
use crate::report::phrase::{self, count};
use crate::report::wording;
use crate::text::misreading::misread;
use crate::text::unicode::{self, Look};
use crate::window::state::{Command, Selection, Session};
use crate::window::ui::panels::portrait::{portrait, text_of};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, muted};
use crate::window::ui::{Outbox, fonts, typeset};

const MOST_ROWS: usize = 64;

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    if let Some((alignment, meant)) = super::story::subject(session) {
        return super::story::show(ui, alignment, meant);
    }
    match session.cursor.selection.as_ref().map(|selection| (selection, &selection.units[..])) {
        Some((selection, [(unit, bytes)])) => {
            widgets::heading(ui, "Character");
            portrait(ui, unit);
            facts(ui, session, unit, bytes, &selection.cluster);
        }
        Some((selection, [_, ..])) => table(ui, session, selection, out),
        _ => {
            widgets::heading(ui, "Character");
            ui.weak("Click a character to see its name and its bytes, or drag over several.");
        }
    }
}

fn fact(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(64.0, 18.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(64.0);
            ui.label(RichText::new(name).size(12.5).weak());
        });
        ui.vertical(value);
    });
}

fn facts(ui: &mut Ui, session: &Session, unit: &Unit, bytes: &[u8], cluster: &str) {
    let (palette, charset) =
        (Palette::of(ui), session.reader().charset_at(session.selected().start));
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 18.0;
    let plain = |ui: &mut Ui, name, value: RichText| fact(ui, name, |ui| drop(ui.label(value)));
    let code = |value: String| RichText::new(value).monospace();
    let sample = |ui: &mut Ui, name, text: &str, color, remark: &str| {
        fact(ui, name, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            typeset::label(ui, text, theme::BODY + 1.0, color);
            ui.label(muted(remark));
        });
    };
    let Some((text, first)) = text_of(unit).zip(unit.content.chars().next()) else {
        plain(ui, "Bytes", code(phrase::hex(bytes)));
        ui.label(match unit.content {
            Content::Escape => "These bytes are no character. They switch the table for the bytes after them.".into(),
            _ => format!("{charset} has no character for this. The encoding is another, or the data is damaged."),
        });
        if unit.content == Content::Malformed && charset != Charset::WINDOWS_1252 {
            sample(
                ui,
                "Could be",
                &Charset::WINDOWS_1252.decode(bytes).text,
                palette.text,
                "in windows-1252",
            );
        }
        return;
    };
    if lacks_glyph(ui, first) {
        ui.label(muted("No font here can draw this character. It was decoded correctly."));
    }
    plain(ui, "Bytes here", code(phrase::hex(bytes)));
    plain(ui, "UTF-8", code(phrase::hex(text.as_bytes())));
    fact(ui, "Bits", |ui| drop(ui.label(bit_pattern(text.as_bytes(), 10.0, palette))));
    plain(ui, "UTF-16", code(utf16(&text)));
    plain(ui, "Script", unicode::script_name(first).into());
    plain(ui, "Block", unicode::block(first).into());
    if let Some((parts, is_loose)) = unicode::decomposition(first) {
        let form = if is_loose { "NFKD" } else { "NFD" };
        sample(
            ui,
            "Splits into",
            &spaced(&parts),
            palette.text,
            &format!("{} ({form})", unicode::code_points(&parts)),
        );
    }
    if cluster != text && cluster.contains(first) {
        sample(ui, "Cluster", cluster, palette.text, &unicode::code_points(cluster));
    }
    if !text.is_ascii() {
        let pinned = session.pinned_charset();
        let wrong =
            pinned.filter(|&pinned| pinned != Charset::UTF_8).unwrap_or(Charset::WINDOWS_1252);
        sample(
            ui,
            "Misread",
            &misread(&text, wrong),
            palette.pinned.ink,
            &format!("its UTF-8, read as {wrong}"),
        );
        if charset != Charset::UTF_8 && charset.code_unit() == 1 {
            sample(
                ui,
                "",
                &Charset::UTF_8.decode(bytes).text,
                palette.pinned.ink,
                "its bytes here, read as UTF-8",
            );
        }
    }
}

fn lacks_glyph(ui: &Ui, c: char) -> bool {
    let text = c.to_string();
    let has_font =
        || fonts::family_for(ui.ctx(), &text).or_else(|| fonts::last_resort_for(&text)).is_some();
    matches!(unicode::look(c), Look::Glyph | Look::Mark) && !(unicode::is_assigned(c) && has_font())
}

/// The characters apart, so that marks do not join their letters again.
fn spaced(text: &str) -> String {
    text.chars().map(String::from).collect::<Vec<_>>().join(" + ")
}

fn utf16(text: &str) -> String {
    text.encode_utf16().map(|unit| format!("{unit:04X}")).collect::<Vec<_>>().join(" ")
}

/// The bits that only frame a sequence are faint, and those of the code point are underlined.
pub(super) fn bit_pattern(bytes: &[u8], size: f32, palette: &Palette) -> LayoutJob {
    let format = |color: Color32| TextFormat::simple(FontId::monospace(size), color);
    let mut job = LayoutJob::default();
    for byte in bytes {
        let bits = format!("{byte:08b}");
        let (frame, payload) = bits.split_at(byte.leading_ones() as usize + 1);
        job.append(frame, 0.0, format(palette.muted));
        job.append(
            payload,
            0.0,
            TextFormat { underline: (1.0, palette.blue.ink).into(), ..format(palette.blue.ink) },
        );
        job.append(" ", 0.0, format(palette.muted));
    }
    job
}

fn table(ui: &mut Ui, session: &Session, selection: &Selection, out: &mut Outbox) {
    widgets::heading(ui, "Selection");
    let over = if selection.counts_are_partial { "over " } else { "" };
    let (code_points, clusters) =
        (count(selection.code_points, "code point"), count(selection.clusters, "cluster"));
    ui.label(format!(
        "{} · {over}{code_points} · {over}{clusters}",
        count(selection.span().len(), "byte")
    ));
    ui.spacing_mut().item_spacing.y = 0.0;
    let palette = Palette::of(ui);
    for (unit, bytes) in selection.units.iter().take(MOST_ROWS) {
        let name = wording::unit_name(unit.content);
        let row = widgets::card(ui, Color32::TRANSPARENT, Some(&name), |ui| {
            let (rect, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::hover());
            if !ui.is_rect_visible(rect) {
                return;
            }
            let (glyph, words) = rect.split_left_right_at_x(rect.left() + 38.0);
            let (upper, lower) = words.split_top_bottom_at_fraction(0.5);
            typeset::paint_unit(
                ui,
                Rect::from_min_size(glyph.min, vec2(30.0, 30.0)),
                unit.content,
                18.0,
                palette.text,
            );
            typeset::paint(ui, upper, &name, 12.0, palette.text);
            let code_points =
                text_of(unit).map(|text| unicode::code_points(&text) + " · ").unwrap_or_default();
            typeset::paint(
                ui,
                lower,
                &(code_points + &phrase::hex(bytes)),
                theme::SMALL,
                palette.muted,
            );
        });
        let row = row.on_hover_ui(|ui| {
            ui.set_width(280.0);
            portrait(ui, unit);
            facts(ui, session, unit, bytes, "");
        });
        if row.clicked() {
            out.send(Command::Reveal(unit.span));
        }
    }
    if selection.units.len() > MOST_ROWS {
        ui.label(muted(format!("Only the first {MOST_ROWS} are listed.")));
    }
}

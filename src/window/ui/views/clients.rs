//! The Clients view: what each browser and library makes of the bytes, with a fix to copy.

use egui::{Button, ComboBox, Frame, Label, RichText, ScrollArea, Ui};

use crate::identify::clients::{Fate, WindowsRegion};
use crate::report::clients::{Prediction, Predictions};
use crate::report::verdict::Tone;
use crate::text::unicode::{capitalised, inert};
use crate::window::lesson::Pointed;
use crate::window::state::{Command, Inspector, Session};
use crate::window::ui::spotlight::Spotlight;
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, typeset};

pub fn show(
    ui: &mut Ui,
    inspector: &Inspector,
    session: &Session,
    spotlight: Spotlight,
    out: &mut Outbox,
) {
    let Some(predictions) = &session.clients.predictions else {
        ui.centered_and_justified(|ui| ui.weak("Working out what each client does…"));
        return;
    };
    let own = inspector.settings.client.as_deref();
    let pointed =
        predictions.rows.iter().find(|row| spotlight.on == Some(Pointed::Client(row.client.key)));
    if inspector.is_presenting {
        Frame::new().inner_margin(12).show(ui, |ui| presented(ui, predictions, pointed));
        return;
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(10).show(ui, |ui| {
            causes(ui, session, out);
            ui.horizontal_wrapped(|ui| {
                own_client(ui, predictions, own, out);
                regions(ui, session, out);
            });
            for note in &predictions.notes {
                ui.label(muted(inert(note)));
            }
            for rows in predictions.groups(pointed.map(|row| row.client.key).or(own)) {
                let rect = ui.push_id(rows[0].client.key, |ui| group(ui, &rows, out)).inner;
                spotlight.mark(ui, Pointed::Client(rows[0].client.key), rect);
            }
            ui.add_space(8.0);
            if !predictions.owner_fixes.is_empty() {
                widgets::heading(ui, "If it is yours, fix it at the source");
            }
            for fix in &predictions.owner_fixes {
                widgets::card(ui, Palette::of(ui).panel, None, |ui| {
                    ui.label(bold(fix.place));
                    copyable(ui, &fix.fix, fix.place, out);
                    ui.label(muted(fix.why));
                });
            }
        });
    });
}

/// Who must fix what, and the ways to tell them.
fn causes(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let causes = &session.check.verdict.causes.list;
    for cause in causes {
        widgets::card(ui, Palette::of(ui).panel, None, |ui| {
            ui.label(bold(inert(&format!("{}.", capitalised(&cause.statement())))));
            ui.label(inert(&format!("Fix in {}: {}.", cause.party.noun(), cause.fix)));
            if let Some(code) = &cause.code {
                copyable(ui, code, &cause.title, out);
            }
        });
    }
    ui.horizontal(|ui| {
        [Action::CopyReport, Action::SaveReport].map(|action| action.plain_button(ui, out))
    });
    ui.separator();
}

fn own_client(ui: &mut Ui, predictions: &Predictions, own: Option<&str>, out: &mut Outbox) {
    let (label, rows) = (ui.weak("I work in"), &predictions.rows);
    let title = rows
        .iter()
        .find(|row| Some(row.client.key) == own)
        .map_or("Choose a client", |row| row.client.title);
    let choice =
        ComboBox::from_id_salt("client").height(460.0).selected_text(title).show_ui(ui, |ui| {
            for Prediction { client, .. } in rows {
                if ui.selectable_label(Some(client.key) == own, client.title).clicked() {
                    out.send(Command::SetClient(client.key));
                }
            }
        });
    choice.response.labelled_by(label.id).on_hover_text("It comes first, here and the next time.");
}

fn regions(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let label = ui.weak("Reader's region");
    let choice = ComboBox::from_id_salt("region")
        .height(400.0)
        .selected_text(session.clients.region.title)
        .show_ui(ui, |ui| {
            for region in WindowsRegion::ALL {
                if ui.selectable_label(region == session.clients.region, region.title).clicked() {
                    out.send(Command::SetRegion(region));
                }
            }
        });
    choice
        .response
        .labelled_by(label.id)
        .on_hover_text("It decides what undeclared text falls back to.");
}

/// What a client ends up with: in a word, and a line of it.
fn outcome(ui: &mut Ui, row: &Prediction, size: f32) {
    let palette = Palette::of(ui);
    let tone = match row.fate {
        Fate::Right if row.is_guess => Tone::Neutral,
        Fate::Right => Tone::Fine,
        Fate::Bom | Fate::Garbled => Tone::Fixable,
        Fate::Lost | Fate::Raises => Tone::Damaged,
    };
    ui.horizontal(|ui| {
        widgets::tone_sign(ui, tone);
        ui.label(bold(capitalised(&row.outcome())).size(size).color(palette.tone(tone).ink));
        if row.result.is_ok() {
            typeset::label(ui, &row.excerpt, size, palette.text);
        }
    });
}

/// Clients that end up alike, and the rule and the fix of one of them.
fn group(ui: &mut Ui, rows: &[&Prediction], out: &mut Outbox) -> egui::Rect {
    let id = ui.scope_id().with("opened");
    let opened = ui.data(|data| data.get_temp::<&str>(id));
    let row = rows.iter().find(|row| Some(row.client.key) == opened).unwrap_or(&rows[0]);
    let card = widgets::card(ui, Palette::of(ui).panel, None, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 3.0);
        outcome(ui, row, 15.0);
        ui.horizontal_wrapped(|ui| {
            for each in rows {
                let title = format!(
                    "{}{}",
                    each.client.title,
                    if each.is_guess { " (probably)" } else { "" }
                );
                let button = ui.add(
                    Button::new(title)
                        .selected(each.client == row.client)
                        .wrap_mode(egui::TextWrapMode::Extend),
                );
                if button
                    .accessible_name(format!("{}: {}", each.client.title, each.outcome()))
                    .clicked()
                {
                    ui.data_mut(|data| data.insert_temp(id, each.client.key));
                }
            }
        });
        if row.result.is_err() {
            ui.label(RichText::new(inert(&row.excerpt)).monospace().color(Palette::of(ui).red.ink));
        }
        let version = row.client.version;
        let word = if version.starts_with(|c: char| c.is_ascii_digit()) { "version " } else { "" };
        ui.label(
            muted(inert(&format!("{} (As of {word}{version})", row.explanation()))).size(12.0),
        );
        if row.needs_fix() {
            if let Some(fix) = row.package_fix() {
                copyable(ui, &fix, &format!("the package with {}", row.client.title), out);
            }
            copyable(ui, &row.fix, row.client.title, out);
        }
    });
    card.rect
}

/// The client that a step is about, or else all of them in brief.
fn presented(ui: &mut Ui, predictions: &Predictions, pointed: Option<&Prediction>) {
    if let Some(row) = pointed {
        ui.add_space(ui.available_height() * 0.12);
        ui.label(bold(row.client.title).size(32.0));
        ui.label(RichText::new(capitalised(&row.outcome())).size(22.0));
        typeset::label(ui, &row.excerpt, 56.0, Palette::of(ui).text);
        widgets::fitted_label(ui, &inert(&row.explanation()), 20.0);
        return;
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for rows in predictions.groups(None) {
            outcome(ui, rows[0], 19.0);
            let name = |row: &&Prediction| {
                format!("{} ({})", row.client.title, row.encoding.as_deref().unwrap_or("none"))
            };
            ui.label(rows.iter().map(name).collect::<Vec<_>>().join(" · "));
        }
    });
}

fn copyable(ui: &mut Ui, code: &str, whose: &str, out: &mut Outbox) {
    ui.add_space(2.0);
    ui.horizontal_top(|ui| {
        let copy = ui.add(Button::new(RichText::new("Copy fix").size(theme::SMALL)).small());
        if copy.accessible_name(format!("Copy the fix for {whose}")).clicked() {
            out.send(Command::CopyFix(code.into()));
        }
        ui.add(
            Label::new(RichText::new(inert(code)).monospace().color(Palette::of(ui).blue.ink))
                .wrap(),
        );
    });
}

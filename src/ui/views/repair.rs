//! The Repair view: the switches, and each change before and after.

use egui::{Frame, ScrollArea, Ui};

use crate::inspector::{Command, Place, Session};
use crate::phrase::{self, capitalised};
use crate::pipeline::{Change, Format, Survey};
use crate::ui::theme::Palette;
use crate::ui::widgets::{self, muted};
use crate::ui::{Outbox, steps, typeset};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let Some(survey) = &session.survey else { return };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(12).show(ui, |ui| {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                steps::show(ui, &session.recipe, survey, out);
            });
            if session.document.ladder.media.is_code() && session.recipe.format == Format::Text {
                ui.label(muted(
                    "Cleaning starts off for markup and code, where it can change the meaning.",
                ));
            }
            for warning in survey.tally.warnings(&session.recipe).iter().chain(&survey.obstacle) {
                ui.colored_label(Palette::of(ui).red.ink, capitalised(warning) + ".");
            }
            ui.separator();
            changes(ui, session, survey, out);
        });
    });
}

fn changes(ui: &mut Ui, session: &Session, survey: &Survey, out: &mut Outbox) {
    let tally = &survey.tally;
    let noun = if session.recipe.format == Format::Csv { "cell" } else { "line" };
    let scope = survey
        .only_first
        .map(|seen| format!(" in the first {}", phrase::size(seen)))
        .unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        if ui.button("Copy the result").clicked() {
            out.send(Command::CopyResult);
        }
        ui.label(match tally.changed {
            0 => format!("Nothing needs changing{scope}."),
            changed => format!("{} will change{scope}.", phrase::count(changed, noun)),
        });
    });
    for change in &tally.examples {
        example(ui, change, out);
    }
    if tally.changed > tally.examples.len() as u64 {
        ui.label(muted(format!("Only the first {} are shown.", tally.examples.len())));
    }
}

fn example(ui: &mut Ui, change: &Change, out: &mut Outbox) {
    let (palette, line) = (Palette::of(ui), phrase::number(change.line));
    let card = widgets::card(ui, palette.panel, Some(&format!("Go to line {line}")), |ui| {
        for (caption, text, ink) in [
            (format!("Line {line}"), &change.before, palette.pinned.ink),
            ("becomes".into(), &change.after, palette.text),
        ] {
            ui.horizontal(|ui| {
                let caption = ui.label(muted(caption));
                ui.add_space((56.0 - caption.rect.width()).max(0.0));
                typeset::label(ui, text, 15.0, ink);
            });
        }
        if change.has_loss {
            ui.label(
                muted("A character here is lost, and cannot be repaired.").color(palette.red.ink),
            );
        }
    });
    if card.clicked() {
        out.send(Command::GoTo(Place::Line(change.line)));
    }
}

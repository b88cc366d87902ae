//! The finding that the selection is on.

use egui::Ui;

use crate::report::findings::Group;
use crate::report::phrase::capitalised;
use crate::text::unicode::inert;
use crate::window::state::{Command, Session, View};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, typeset, widgets};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let Some(finding) = session
        .check
        .findings
        .within(session.selected())
        .find(|finding| finding.group != Group::Declaration)
    else {
        return;
    };
    let palette = Palette::of(ui);
    widgets::heading(ui, "This finding");
    widgets::card(ui, palette.page, None, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.label(widgets::bold(finding.group.title()));
        if let Some((change, chain)) = finding.repair.as_deref() {
            typeset::marked_label(
                ui,
                &change.before.text,
                15.0,
                &change.before.marks,
                palette.amber,
            );
            typeset::marked_label(ui, &change.after.text, 15.0, &change.after.marks, palette.green);
            ui.label(format!("{}.", capitalised(&chain.to_string())));
        } else {
            ui.label(format!("{}.", capitalised(&inert(&finding.note))));
        }
        ui.label(widgets::muted(inert(&finding.whereabouts())));
        if finding.repair.is_some() && ui.button("Review the repairs").clicked() {
            out.send(Command::Show(View::Repair));
        }
    });
    ui.add_space(8.0);
}

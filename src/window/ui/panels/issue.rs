//! The issue that the selection is on.

use egui::Ui;

use crate::issues::{Problem, Status};
use crate::report::phrase::capitalised;
use crate::text::unicode::inert;
use crate::window::state::{Command, Session, View};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, typeset, widgets};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let found = session.check.issues.within(session.selected());
    let found = found.filter(|(_, symptom)| symptom.problem != Problem::Declaration);
    let Some((issue, symptom)) = found.min_by_key(|(_, symptom)| symptom.problem) else { return };
    let palette = Palette::of(ui);
    widgets::heading(ui, "This issue");
    widgets::card(ui, palette.page, None, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.label(widgets::bold(symptom.problem.title()));
        if issue.status == Status::WillChange && issue.is_repair() {
            for (excerpt, tint) in
                [(&issue.change.before, palette.amber), (&issue.change.after, palette.green)]
            {
                typeset::marked_label(ui, &excerpt.text, 15.0, &excerpt.marks, tint);
            }
            ui.label(format!("{}.", capitalised(&issue.reason())));
        } else {
            ui.label(format!(
                "{}.",
                capitalised(&inert(&symptom.note(session.output.plan.reader())))
            ));
        }
        ui.label(widgets::muted(inert(&symptom.whereabouts())));
        if ui.link(format!("Listed under “{}”", issue.status.title())).clicked() {
            out.send(Command::Show(View::Issues));
        }
    });
    ui.add_space(8.0);
}

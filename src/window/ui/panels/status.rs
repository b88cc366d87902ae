//! The status bar.

use egui::{Sides, Ui};

use crate::report::phrase;
use crate::text::unicode::inert;
use crate::window::state::{Command, Inspector, Session};
use crate::window::ui::widgets::{bold, muted};
use crate::window::ui::{Outbox, theme};

pub fn show(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    let session = inspector.session.as_ref();
    let left = |ui: &mut Ui| {
        ui.label(muted(session.map(facts).unwrap_or_default()));
    };
    Sides::new().shrink_left().truncate().show(ui, left, |ui| {
        ui.spacing_mut().item_spacing.x = 20.0;
        if let Some(remark) = &inspector.remark {
            ui.label(bold(remark).size(theme::SMALL));
        } else if let Some(selection) =
            session.and_then(|session| session.cursor.selection.as_ref())
        {
            let line = selection.line.map(|line| format!(", line {}", phrase::number(line)));
            ui.label(muted(format!(
                "Selected: {}{}",
                phrase::bytes(selection.span()),
                line.unwrap_or_default()
            )));
        }
        if let Some((activity, fraction)) = inspector.activity {
            let is_search = inspector.is_searching();
            if is_search
                && (ui.small_button("Cancel").clicked()
                    || ui.input(|input| input.key_pressed(egui::Key::Escape)))
            {
                out.send(Command::CancelSearch);
            }
            let percent =
                if fraction > 0.0 { format!(" {:.0}%", fraction * 100.0) } else { String::new() };
            ui.label(muted(format!("{activity}…{percent}")));
        }
    });
}

fn facts(session: &Session) -> String {
    let (source, issues) = (session.source(), &session.check.issues);
    let mut facts = vec![inert(&source.origin().short_name()), phrase::count(source.len(), "byte")];
    if issues.is_complete {
        facts.extend([phrase::count(issues.characters, "character"), issues.lines.ends.kinds()]);
    }
    facts.retain(|fact| !fact.is_empty());
    facts.join("  ·  ")
}

//! How text with one chain came to be garbled, and the same repair as code.

use egui::{Button, CollapsingHeader, Ui};

use crate::issues::ChainUse;
use crate::repair::{Chain, Edit, Fidelity, Repair};
use crate::report::phrase::{self, capitalised};
use crate::report::snippet::{self, CodeLanguage};
use crate::window::alignment::Alignment;
use crate::window::state::{Command, Session};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, aligned, widgets};

pub fn show(ui: &mut Ui, session: &Session, chain: &Chain, out: &mut Outbox) {
    let used = session.issues().garbling.chains.get(chain).cloned().unwrap_or_default();
    let is_taught = session.supply.is_from_lesson || session.supply.pasted.is_some();
    CollapsingHeader::new("How it happened").default_open(is_taught).show_unindented(ui, |ui| {
        ui.label(format!("{}.", capitalised(&chain.to_string())));
        used.specimen.iter().for_each(|specimen| picture(ui, chain, specimen));
    });
    CollapsingHeader::new("The same repair as code")
        .show_unindented(ui, |ui| code(ui, chain, &used, session.output.plan.value_noun(), out));
}

/// `specimen` is garbled text that `chain` undoes.
fn picture(ui: &mut Ui, chain: &Chain, specimen: &str) {
    let edit = |text| Edit {
        range: 0..specimen.len(),
        text,
        fidelity: Fidelity::Exact,
        chain: chain.clone(),
    };
    let repair = Repair::of(chain.undo(specimen).map(edit).into_iter().collect());
    aligned::show(ui, &Alignment::of_repair(specimen, &[], repair.as_ref()), aligned::USUAL_COLUMN);
}

fn code(ui: &mut Ui, chain: &Chain, used: &ChainUse, noun: &str, out: &mut Outbox) {
    let id = ui.scope_id().with("language");
    let mut language = ui.data(|data| data.get_temp(id)).unwrap_or(CodeLanguage::Python);
    let code = snippet::code(chain, language);
    ui.horizontal_wrapped(|ui| {
        CodeLanguage::ALL
            .into_iter()
            .for_each(|option| drop(ui.radio_value(&mut language, option, option.title())));
        if ui.add_enabled(code.is_ok(), Button::new("Copy the code")).clicked() {
            out.commands.extend(code.clone().map(Command::CopyFix));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, language));
    match code {
        Ok(code) => {
            if used.beyond_code > 0 {
                let amount = phrase::count(used.beyond_code, noun);
                let warning = format!("For at least {amount}, {}.", snippet::SHORTFALL);
                ui.colored_label(Palette::of(ui).amber.ink, warning);
            }
            widgets::code(ui, &code)
        }
        Err(reason) => drop(ui.label(reason + ".")),
    }
}

//! The switches for repair and cleaning, in bold where they have work to do.

use egui::Ui;

use super::{Outbox, widgets};
use crate::issues::{Format, Survey};
use crate::report::phrase;
use crate::text::unicode::clean::{Step, Steps};
use crate::window::state::{Command, Session};

pub fn show(ui: &mut Ui, session: &Session, survey: &Survey, out: &mut Outbox) {
    let (mut choices, plan, tally) =
        (session.output.choices.clone(), &session.output.plan, &survey.tally);
    // Gives whether it was flipped.
    let mut switch = |mut is_on: bool, title: &str, count: u64, explanation: &str| {
        // What a step that is on does is among the issues that will change.
        let text = match is_on || count == 0 {
            true => title.to_owned(),
            false => format!("{title} ({} found)", phrase::number(count)),
        };
        let text = if count > 0 { widgets::bold(text) } else { text.into() };
        ui.checkbox(&mut is_on, text).on_hover_text(explanation).changed()
    };
    let explanation = "Undoes text that was once read in the wrong encoding, where that is sure or you accept it.";
    let repaired = tally.repairs.by_chain.iter().filter(|(chain, _)| !chain.has_escapes());
    let garbled = if choices.skips_repair {
        tally.repairs.garbled
    } else {
        repaired.map(|(_, count)| count).sum()
    };
    choices.skips_repair ^=
        switch(!choices.skips_repair, "Repair garbled characters", garbled, explanation);
    if tally.repairs.escaped > 0 || choices.unescapes {
        let explanation = "Writes out %C3%A9, &eacute; and \\u00e9 as characters. Escapes of ASCII stay, so JSON and HTML stay valid.";
        choices.unescapes ^=
            switch(choices.unescapes, "Undo escapes", tally.repairs.escaped, explanation);
    }
    // The steps that start off are listed only where they have something to do.
    let is_listed = |step: &Step| match step {
        Step::EmptyRows => plan.format != Format::Text,
        _ => Steps::usual().has(*step) || tally.cleaning[*step] > 0 || plan.cleaning.has(*step),
    };
    for step in Step::ALL.into_iter().filter(is_listed) {
        let is_on = plan.cleaning.has(step);
        if switch(is_on, step.title(), tally.cleaning[step], step.explanation()) {
            choices.cleaning.insert(step, !is_on);
        }
    }
    if plan.format == Format::Csv {
        let explanation = "A leading ' stops a spreadsheet from running the cell. It becomes part of the cell's text.";
        choices.skips_guard ^=
            switch(plan.guards, "Keep formulas as text", tally.table.formulas, explanation);
    }
    if choices != session.output.choices {
        out.send(Command::SetChoices(choices));
    }
}

/// The command that switches one cleaning step the other way.
pub fn flip(session: &Session, step: Step) -> Command {
    let mut choices = session.output.choices.clone();
    choices.cleaning.insert(step, !session.output.plan.cleaning.has(step));
    Command::SetChoices(choices)
}

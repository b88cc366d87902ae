//! The switches for repair and cleaning, each with its count.

use egui::Ui;

use super::{Outbox, widgets};
use crate::inspector::Command;
use crate::phrase;
use crate::pipeline::{Format, Recipe, Survey};
use crate::unicode::clean::Step;

pub fn show(ui: &mut Ui, current: &Recipe, survey: &Survey, out: &mut Outbox) {
    let (mut recipe, tally) = (current.clone(), &survey.tally);
    let mut switch = |is_on: &mut bool, title: &str, count: u64, explanation: &str| {
        let more = if survey.only_first.is_some() { " so far" } else { "" };
        let text = format!("{title}: {}{more}", phrase::number(count));
        let text = if count > 0 { widgets::bold(text) } else { text.into() };
        ui.checkbox(is_on, text).on_hover_text(explanation);
    };
    let explanation = "Undoes UTF-8 that was read as windows-1252 or Latin-1, where that is sure.";
    switch(&mut recipe.repair, "Repair garbled characters", tally.garbled, explanation);
    for step in Step::ALL {
        switch(
            recipe.cleaning.switch(step),
            step.title(),
            tally.cleaning[step],
            step.explanation(),
        );
    }
    if recipe.format == Format::Csv {
        let explanation = "A leading ' stops a spreadsheet from running the cell. It becomes part of the cell's text.";
        switch(&mut recipe.guard, "Keep formulas as text", tally.formulas, explanation);
    }
    if recipe != *current {
        out.send(Command::SetRecipe(recipe));
    }
}

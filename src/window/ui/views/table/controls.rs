//! What stands above the table: how it is shown, split and filtered.

use egui::{ComboBox, Ui};

use crate::format::table::{Dialect, SEPARATORS};
use crate::issues::{Choices, Format, MOST_FLAGGED_ROWS, Rows};
use crate::report::phrase;
use crate::report::wording::separator_name;
use crate::text::unicode::clean::Step;
use crate::text::unicode::inert;
use crate::window::state::{Command, Session, TableMode};
use crate::window::ui::theme::Palette;
use crate::window::ui::views::page;
use crate::window::ui::{Outbox, steps, widgets};

pub fn show(
    ui: &mut Ui,
    inspector: &crate::window::state::Inspector,
    session: &Session,
    rows: &dyn Rows,
    is_filtered: &mut bool,
    out: &mut Outbox,
) {
    let (dialect, plan, mode) = (rows.dialect(), &session.output.plan, session.display.table_mode);
    ui.horizontal_wrapped(|ui| {
        mode_picker(ui, mode, out);
        match plan.choices.table {
            Some(table) => page::tables::heading(ui, session, table, out),
            None if inspector.is_presenting => {}
            None => {
                separator_picker(ui, session, dialect, out);
                filter(ui, session, rows, is_filtered);
            }
        }
    });
    if let Some(note) = dialect.title_note() {
        let mut drops = plan.cleaning.has(Step::TitleRows);
        if ui.checkbox(&mut drops, format!("Drop the {} on export", inert(&note))).changed() {
            out.send(steps::flip(session, Step::TitleRows));
        }
    }
    for warning in rows.flaw().map(|flaw| flaw.to_string()).into_iter().chain(dialect.doubt()) {
        ui.colored_label(Palette::of(ui).red.ink, phrase::capitalised(&warning) + ".");
    }
    let input = &session.document().input;
    let records =
        input.steps.last().filter(|_| input.language_byte().is_some()).map(ToString::to_string);
    let habits =
        dialect.habits(plan.cleaning.has(Step::Trim)).map(|habit| phrase::capitalised(habit) + ".");
    records.into_iter().chain(habits).for_each(|note| drop(ui.label(widgets::muted(note))));
    match mode.legend() {
        Some(_) if plan.format == Format::Xlsx => drop(ui.label(widgets::muted(
            "The export is a workbook, so Excel shows each cell as it is written.",
        ))),
        Some(legend) => drop(ui.label(widgets::muted(legend))),
        None => {}
    }
}

fn mode_picker(ui: &mut Ui, current: TableMode, out: &mut Outbox) {
    let mut option = |ui: &mut Ui, mode: TableMode| {
        if ui.selectable_label(mode == current, mode.title()).clicked() {
            out.send(Command::ShowTable(mode));
        }
    };
    let (sides, predictions) = TableMode::ALL.split_at(2);
    sides.iter().for_each(|&mode| option(ui, mode));
    let title = if predictions.contains(&current) { current.title() } else { "In Excel" };
    let list = ComboBox::from_id_salt("table_mode")
        .width(0.0)
        .selected_text(title)
        .show_ui(ui, |ui| predictions.iter().for_each(|&mode| option(ui, mode)));
    list.response.accessible_name("Show the table");
}

fn separator_picker(ui: &mut Ui, session: &Session, dialect: &Dialect, out: &mut Outbox) {
    if session.source().origin().sheet().is_some() {
        return;
    }
    let title = |separator| format!("Split at {}", separator_name(separator));
    let list = ComboBox::from_id_salt("separator").selected_text(title(dialect.separator)).show_ui(
        ui,
        |ui| {
            for separator in SEPARATORS {
                if ui.selectable_label(separator == dialect.separator, title(separator)).clicked() {
                    let choices = session.output.choices.clone();
                    out.send(Command::SetChoices(Choices {
                        input_separator: Some(separator),
                        ..choices
                    }));
                }
            }
        },
    );
    list.response.accessible_name("Separator to read");
}

fn filter(ui: &mut Ui, session: &Session, rows: &dyn Rows, is_filtered: &mut bool) {
    let issues = &session.check.issues;
    let flagged = issues.flagged_rows.len();
    let first = if flagged == MOST_FLAGGED_ROWS { "the first " } else { "" };
    *is_filtered &= flagged > 0 || !issues.is_complete;
    let title = format!("Only rows with issues: {first}{}", phrase::number(flagged as u64));
    ui.add_enabled(flagged > 0, egui::Checkbox::new(is_filtered, title));
    let so_far = if rows.is_whole() { "" } else { " so far" };
    ui.add(
        egui::Label::new(widgets::muted(format!(
            "of {}{so_far}",
            phrase::count(rows.len(), "row")
        )))
        .extend(),
    );
}

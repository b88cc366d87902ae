//! The type of each column of a workbook, for the user to see and change.

use egui::{ComboBox, Grid, Ui};

use crate::format::table::{ColumnType, column_name};
use crate::issues::Survey;
use crate::report::phrase::capitalised;
use crate::text::unicode::inert;
use crate::text::unicode::shortened;
use crate::window::state::{Command, Session};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, widgets};

const MOST_COLUMNS: usize = 300;

pub fn show(ui: &mut Ui, session: &Session, survey: &Survey, out: &mut Outbox) {
    let (plan, tally) = (&session.output.plan, &survey.tally);
    let headings = plan.rows().map_or(&[][..], |dialect| &dialect.headings);
    widgets::heading(ui, "Column types");
    for (_, note) in tally.ambiguities(plan).into_iter().take(3) {
        ui.colored_label(
            Palette::of(ui).amber.ink,
            format!("{}. Choose its type here.", capitalised(&note)),
        );
    }
    let types =
        tally.table.column_types(plan).into_iter().zip(&tally.table.censuses).take(MOST_COLUMNS);
    Grid::new("column types").max_col_width(190.0).show(ui, |ui| {
        for (column, (found, census)) in types.enumerate() {
            let (letter, current) = (column_name(column), found.unwrap_or(ColumnType::Text));
            let heading =
                headings.get(column).map(|heading| inert(&shortened(heading))).unwrap_or_default();
            ui.add(egui::Label::new(format!("{letter}  {heading}")).wrap_mode(
                if heading.len() > 20 {
                    egui::TextWrapMode::Truncate
                } else {
                    egui::TextWrapMode::Extend
                },
            ));
            let list = ComboBox::from_id_salt(column)
                .width(150.0)
                .selected_text(current.title())
                .show_ui(ui, |ui| {
                    for kind in census.possible_types() {
                        if ui.selectable_label(kind == current, kind.title()).clicked() {
                            let mut choices = session.output.choices.clone();
                            choices.column_types.insert(plan.column_keys.get(column), kind);
                            out.send(Command::SetChoices(choices));
                        }
                    }
                });
            list.response.accessible_name(format!("Type of column {letter}"));
            if column % 2 == 1 {
                ui.end_row();
            }
        }
    });
    ui.separator();
}

//! The rows that do not fit their table, each with the ways to mend it, drawn as rows.

use std::sync::Arc;

use egui::{Frame, Grid, Margin, RichText, ScrollArea, TextEdit, Ui};

use crate::format::table::{BrokenRow, Dialect, MendingWay, Quotes, split_rows};
use crate::issues::{Detail, TopicIssues};
use crate::report::phrase::{self, capitalised, count};
use crate::text::unicode::{inert, shortened};
use crate::window::state::{Command, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, text_box, widgets};

/// The next ones move up as these are mended.
const MOST_SHOWN: usize = 3;
const MOST_CELLS: usize = 60;

pub fn show(ui: &mut Ui, session: &Session, listed: &TopicIssues, out: &mut Outbox) {
    let Some(dialect) = session.output.plan.rows() else { return };
    let symptoms = listed.first.iter().flat_map(|issue| &issue.symptoms);
    let broken: Vec<_> = symptoms
        .filter_map(|symptom| match &symptom.detail {
            Detail::Row(flaw, row) => Some((symptom.line, flaw, &**row)),
            _ => None,
        })
        .collect();
    let mut answers = Vec::new();
    for &(line, flaw, row) in broken.iter().take(MOST_SHOWN) {
        let alike = |way: MendingWay| {
            let options = broken
                .iter()
                .filter_map(move |own| own.2.options.iter().find(|option| option.way == way));
            options.map(|option| (option.before.clone(), option.after.clone())).collect()
        };
        ui.push_id((line, &row.text), |ui| {
            ui.separator();
            ui.label(format!("Line {}: {flaw}.", phrase::number(line)));
            answers.extend(options(ui, dialect, row, line, alike));
            answers.extend(editor(ui, dialect, row, line).map(|typed| (row.text.clone(), typed)));
        });
    }
    if !answers.is_empty() {
        let mut choices = session.output.choices.clone();
        Arc::make_mut(&mut choices.decisions.rows.by_text).extend(answers);
        out.send(Command::SetChoices(choices));
    }
}

fn cell(ui: &mut Ui, text: &str) {
    let palette = Palette::of(ui);
    let frame = Frame::new()
        .fill(palette.page)
        .stroke((1.0, palette.line))
        .inner_margin(Margin::symmetric(5, 1));
    frame.show(ui, |ui| {
        ui.add(egui::Label::new(inert(&shortened(&text.replace('\n', " ¶ ")))).extend())
    });
}

/// Gives the answers that the user has picked. `alike` has those of one way for all the listed rows.
fn options(
    ui: &mut Ui,
    dialect: &Dialect,
    row: &BrokenRow,
    line: u64,
    alike: impl Fn(MendingWay) -> Vec<(String, String)>,
) -> Vec<(String, String)> {
    let mut picked = Vec::new();
    ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("options").spacing([4.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
            ui.label("");
            for heading in dialect.headings.iter().take(MOST_CELLS) {
                ui.add(egui::Label::new(widgets::muted(inert(&shortened(heading)))).extend());
            }
            ui.end_row();
            for option in &row.options {
                let (title, all) = (inert(&option.way.title(&dialect.headings)), alike(option.way));
                ui.horizontal(|ui| {
                    if ui.button(&title).accessible_name(format!("{title}, line {line}")).clicked()
                    {
                        picked = vec![(option.before.clone(), option.after.clone())];
                    }
                    let for_all = RichText::new(format!("in all {}", all.len())).size(theme::SMALL);
                    if all.len() > 2
                        && ui
                            .link(for_all)
                            .on_hover_text(format!("{title}, in each listed row that allows it."))
                            .clicked()
                    {
                        picked = all;
                    }
                });
                let cells = split_rows(&option.after, dialect.separator, Quotes::Doubled);
                cells.iter().flatten().take(MOST_CELLS).for_each(|text| cell(ui, text));
                ui.end_row();
            }
        });
    });
    picked
}

/// Gives what the user has typed, once they accept it.
fn editor(ui: &mut Ui, dialect: &Dialect, row: &BrokenRow, line: u64) -> Option<String> {
    let id = ui.scope_id().with("typed");
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| row.text.clone());
    let field = TextEdit::multiline(&mut text)
        .font(egui::TextStyle::Monospace)
        .desired_rows(1)
        .desired_width(f32::INFINITY);
    if text_box::add(ui, field).accessible_name(format!("Text of line {line}")).changed() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    if text == row.text {
        ui.label(widgets::muted("Or edit the line above, which is as the file has it."));
        return None;
    }
    let rows = split_rows(&text, dialect.separator, Quotes::Doubled);
    let misfit =
        rows.iter().map(Vec::len).find(|&cells| cells != dialect.columns && !text.is_empty());
    let used = ui.horizontal(|ui| {
        let button = ui.add_enabled(misfit.is_none(), widgets::primary_button(ui, "Use this line"));
        if let Some(cells) = misfit {
            let said =
                format!("it has {}, and needs {}.", count(cells as u64, "cell"), dialect.columns);
            ui.label(widgets::muted(capitalised(&said)));
        }
        button.clicked()
    });
    used.inner.then_some(text)
}

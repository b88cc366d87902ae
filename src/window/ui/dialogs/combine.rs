//! Making one table of a list: its rows, its columns, what is in doubt, and where it goes.

use std::path::PathBuf;

use egui::{ComboBox, Context, Grid, Id, Label, Modal, ProgressBar, ScrollArea, Ui};

use super::browsing::Browsing;
use super::export_formats::PRESETS;
use super::path::PathUse;
use crate::format::table::{Ambiguity, ColumnType, DateOrder, DecimalMark};
use crate::issues::{Choices, Combining, Format, Preset};
use crate::report::phrase::{capitalised, count};
use crate::report::verdict::Tone;
use crate::text::unicode::clean::Step;
use crate::text::unicode::{inert, shortened};
use crate::window::state::{
    Batch, BatchCommand, CombineCommand, CombineSheet, Command, View, changes_path, typed,
};
use crate::window::ui::desktop::{Desktop, WantedPath};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, text_box, widgets};
use crate::write::combine::{Arrangement, Gathered, JoinedColumn, Unsettled};

const MOST_LISTED: usize = 300;
const MOST_QUESTIONS: usize = 8;

#[derive(Default)]
pub struct CombineDialog {
    /// What the user typed or picked. Until then the name follows the format.
    typed: Option<String>,
    lists_changes: bool,
    pub browsing: Browsing,
    /// The height of all but the scrolled part, in the last frame.
    fixed_height: Option<f32>,
}

fn send(out: &mut Outbox, command: CombineCommand) {
    out.send(Command::Batch(BatchCommand::Combine(command)));
}

fn change(sheet: &CombineSheet, out: &mut Outbox, change: impl FnOnce(&mut Combining)) {
    let mut choices = sheet.choices.clone();
    change(choices.combining.get_or_insert_default());
    send(out, CombineCommand::Choose(choices.into()));
}

fn signed(ui: &mut Ui, tone: Tone, text: &str) {
    ui.horizontal_top(|ui| {
        widgets::tone_sign(ui, tone);
        ui.add(Label::new(inert(text)).wrap());
    });
}

impl CombineDialog {
    /// Gives what a path is wanted for, if the user has asked for a recipe.
    pub fn show(
        &mut self,
        ctx: &Context,
        batch: Option<&Batch>,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) -> Option<PathUse> {
        let Some(batch) = batch.filter(|batch| batch.combining.is_open) else {
            *self = Self::default();
            return None;
        };
        self.typed = self.browsing.poll().or(self.typed.take());
        let (sheet, room, mut scrolled) = (&batch.combining, ctx.content_rect().size(), 0.0);
        let most = (room.y - 16.0 - self.fixed_height.unwrap_or(260.0)).max(40.0);
        let area =
            Modal::default_area(Id::unique("combine")).anchor(egui::Align2::CENTER_TOP, [0.0, 8.0]);
        let modal = Modal::new(Id::unique("combine"))
            .area(area)
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width((room.x - 80.0).min(760.0));
                ui.heading("Combine into one table");
                ui.add_enabled_ui(!sheet.is_writing(), |ui| {
                    standing(ui, sheet, out);
                    let details = ScrollArea::vertical()
                        .max_height(most)
                        .min_scrolled_height(most)
                        .auto_shrink([false, true])
                        .show(ui, |ui| {
                            widgets::scroll_by_keys(ui);
                            let arranged = sheet.read.as_ref().zip(sheet.arrangement.as_ref());
                            if let Some((read, arrangement)) = arranged {
                                questions(ui, sheet, &read.gathered, arrangement, out);
                                for (warning, place) in &read.warnings {
                                    signed(ui, Tone::Fixable, warning);
                                    open_button(ui, *place, out);
                                }
                            }
                            files(ui, batch, out);
                            arranged.into_iter().for_each(|(read, arrangement)| {
                                columns(ui, sheet, &read.gathered, arrangement, out)
                            });
                            answers(ui, sheet, out);
                        });
                    scrolled = details.inner_rect.height();
                    ui.separator();
                    self.formats(ui, sheet, out);
                });
                self.destination(ui, batch, desktop, out)
            });
        let fixed = (modal.response.rect.height() - scrolled).round();
        if self.fixed_height.replace(fixed).is_none_or(|before| (before - fixed).abs() > 1.0) {
            ctx.request_repaint();
        }
        if modal.should_close() && !modal.backdrop_response.clicked() {
            send(out, CombineCommand::Close);
        }
        modal.inner
    }

    fn formats(&mut self, ui: &mut Ui, sheet: &CombineSheet, out: &mut Outbox) {
        let mut choose = |choices: Choices| send(out, CombineCommand::Choose(choices.into()));
        ui.horizontal_wrapped(|ui| {
            for (title, preset) in PRESETS.into_iter().filter(|(_, preset)| *preset != Preset::Text)
            {
                if ui.radio(sheet.preset() == preset, title).clicked() {
                    let renamed = |typed: &String| {
                        PathBuf::from(typed).with_extension(extension(preset)).display().to_string()
                    };
                    self.typed = self.typed.as_ref().map(renamed);
                    choose(sheet.choices.clone().with_preset(preset));
                }
            }
            let mut trims = sheet.choices.cleaning.get(&Step::Trim) == Some(&true);
            if ui
                .checkbox(&mut trims, Step::Trim.title())
                .on_hover_text(Step::Trim.explanation())
                .changed()
            {
                let mut choices = sheet.choices.clone();
                choices.cleaning.insert(Step::Trim, trims);
                choose(choices);
            }
        });
    }

    fn destination(
        &mut self,
        ui: &mut Ui,
        batch: &Batch,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) -> Option<PathUse> {
        let (sheet, mut wanted) = (&batch.combining, None);
        let suggested = batch.suggested_combination(extension(sheet.preset()));
        let mut text = self.typed.clone().unwrap_or_else(|| suggested.display().to_string());
        ui.horizontal(|ui| {
            let label = ui.label("Save as");
            let field = widgets::field(&mut text, "").desired_width(ui.available_width() - 96.0);
            if text_box::add(ui, field).labelled_by(label.id).changed() {
                self.typed = Some(text.clone());
            }
            self.browsing.button(ui, desktop, WantedPath::Destination(typed::path(&text)));
        });
        self.browsing.note(ui);
        let path = suggested.with_file_name("").join(typed::path(text.trim()));
        let list = changes_path(&path);
        let title = format!(
            "Also list every change in {}",
            inert(&list.file_name().unwrap_or_default().to_string_lossy())
        );
        ui.checkbox(&mut self.lists_changes, title);
        sheet.outcome.iter().for_each(|outcome| signed(ui, outcome.tone, &outcome.text));
        let is_arranged = sheet.arrangement.is_some() && sheet.progress().is_none();
        ui.horizontal(|ui| {
            let replaces = path.is_file() || self.lists_changes && list.is_file();
            let button = widgets::primary_button(
                ui,
                if replaces { "Replace the existing file" } else { "Combine" },
            );
            if ui.add_enabled(is_arranged && !text.trim().is_empty(), button).clicked() {
                send(out, CombineCommand::Write(path.clone(), self.lists_changes));
            }
            if ui.add_enabled(is_arranged, egui::Button::new("Save a recipe…")).clicked() {
                wanted = Some(PathUse::NewRecipe {
                    suggested: batch.suggested_combination("recipe.toml"),
                });
            }
            if ui.add_enabled(!sheet.is_writing(), egui::Button::new("Apply a recipe…")).clicked()
            {
                wanted = Some(PathUse::Recipe);
            }
            if ui.button(if sheet.is_writing() { "Cancel" } else { "Close" }).clicked() {
                ui.close();
            }
            sheet
                .progress()
                .into_iter()
                .for_each(|fraction| drop(ui.add(ProgressBar::new(fraction).show_percentage())));
        });
        wanted
    }
}

fn extension(preset: Preset) -> &'static str {
    if preset == Preset::Workbook { "xlsx" } else { "csv" }
}

fn open_button(ui: &mut Ui, place: Option<usize>, out: &mut Outbox) {
    if let Some(place) = place
        && ui.button("Open that file").clicked()
    {
        send(out, CombineCommand::Close);
        out.send(Command::Batch(BatchCommand::Open(place)));
        out.send(Command::Show(View::Issues));
    }
}

/// The sum of the rows, or why there is none.
fn standing(ui: &mut Ui, sheet: &CombineSheet, out: &mut Outbox) {
    match (&sheet.blocked, &sheet.read) {
        (Some((cause, place)), _) => {
            signed(ui, Tone::Damaged, cause);
            open_button(ui, *place, out);
        }
        (None, Some(read)) => drop(ui.label(widgets::bold(format!("{}.", read.gathered.sum())))),
        (None, None) => drop(ui.label("Reading the tables…")),
    }
    if let Some(recipe) = &sheet.offered_recipe {
        ui.horizontal_wrapped(|ui| {
            let name = recipe.file_name().unwrap_or_default().to_string_lossy();
            ui.label(format!("Last time you used the recipe {}.", inert(&name)));
            if ui.button("Apply it").clicked() {
                out.send(Command::ReplayRecipe(recipe.clone()));
            }
        });
    }
}

fn questions(
    ui: &mut Ui,
    sheet: &CombineSheet,
    gathered: &Gathered,
    arrangement: &Arrangement,
    out: &mut Outbox,
) {
    for pair in arrangement.lookalikes.iter().take(MOST_QUESTIONS) {
        let [one, other] = pair.map(|column| &arrangement.columns[column].heading);
        ui.horizontal_wrapped(|ui| {
            widgets::tone_sign(ui, Tone::Neutral);
            ui.label(inert(&format!("“{other}” and “{one}” look like one column.")));
            if ui
                .button("Make them one")
                .accessible_name(inert(&format!("Make them one: {other}")))
                .clicked()
            {
                change(sheet, out, |combining| {
                    _ = combining.matches.insert(other.clone(), one.clone())
                });
            }
        });
    }
    // Those that the user can settle come last, above their buttons.
    let format = if sheet.preset() == Preset::Workbook { Format::Xlsx } else { Format::Csv };
    let mut warnings = arrangement.warnings(gathered, format);
    warnings.sort_by_key(|(open, _)| open.is_some());
    for (_, warning) in warnings {
        signed(ui, Tone::Fixable, &(capitalised(&warning) + "."));
    }
    let mut open = Vec::new();
    for &unsettled in arrangement.columns.iter().flat_map(|column| &column.unsettled) {
        if let (table, Unsettled::Ambiguous(why)) = unsettled
            && open.len() < MOST_QUESTIONS
            && !open.contains(&(table, why))
        {
            open.push((table, why));
        }
    }
    for (table, why) in open {
        let name = &gathered.tables[table].name;
        let readings = match why {
            Ambiguity::Numbers => [DecimalMark::Point, DecimalMark::Comma].map(ColumnType::Number),
            Ambiguity::Dates => [DateOrder::DayFirst, DateOrder::MonthFirst].map(ColumnType::Date),
        };
        ui.horizontal_wrapped(|ui| {
            ui.add_space(26.0);
            ui.label(inert(&format!("{name} has")));
            for reading in readings {
                if ui
                    .button(reading.title())
                    .accessible_name(inert(&format!("{} in {name}", reading.title())))
                    .clicked()
                {
                    change(sheet, out, |combining| {
                        match (reading, combining.files.entry(name.clone()).or_default()) {
                            (ColumnType::Number(mark), own) => own.decimal_mark = Some(mark),
                            (ColumnType::Date(order), own) => own.date_order = Some(order),
                            (ColumnType::Text, _) => {}
                        }
                    });
                }
            }
        });
    }
}

fn files(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let sheet = &batch.combining;
    widgets::heading(ui, &capitalised(&format!("{}s", batch.noun())));
    let culprit = sheet.blocked.as_ref().and_then(|blocked| blocked.1);
    let is_listed = |place: &usize| {
        *place < MOST_LISTED || culprit == Some(*place) || sheet.left_out.contains(place)
    };
    Grid::new("combined files").min_row_height(18.0).max_col_width(460.0).show(ui, |ui| {
        for place in (0..batch.files.len()).filter(is_listed) {
            let mut is_taken = !sheet.left_out.contains(&place);
            if ui.checkbox(&mut is_taken, inert(&batch.files[place].found.name)).changed() {
                send(out, CombineCommand::Take(place, is_taken));
            }
            match sheet.read.as_ref().map(|read| read.rows.get(&place)) {
                Some(Some(&rows)) => ui.label(count(rows, "row")),
                Some(None) => ui.colored_label(Palette::of(ui).amber.ink, "left out"),
                None => ui.label(""),
            };
            ui.end_row();
        }
    });
    if batch.files.len() > MOST_LISTED {
        ui.label(widgets::muted(format!("Only the first {MOST_LISTED} are listed.")));
    }
    let omissions = sheet.read.iter().flat_map(|read| read.gathered.omissions()).take(MOST_LISTED);
    for omission in omissions.chain(batch.omission.clone()) {
        ui.label(widgets::muted(inert(&(capitalised(&omission) + "."))));
    }
}

fn columns(
    ui: &mut Ui,
    sheet: &CombineSheet,
    gathered: &Gathered,
    arrangement: &Arrangement,
    out: &mut Outbox,
) {
    widgets::heading(ui, "Columns");
    let title = |column: &JoinedColumn| match column.heading.is_empty() {
        true => "(no heading)".into(),
        false => inert(&shortened(&column.heading)),
    };
    let listed = || arrangement.columns.iter().take(MOST_LISTED).enumerate();
    Grid::new("combined columns").min_row_height(18.0).max_col_width(230.0).show(ui, |ui| {
        for (number, column) in listed() {
            ui.label(title(column));
            ui.label(widgets::muted(match column.kind {
                ColumnType::Text => "Text",
                ColumnType::Number(_) => "Numbers",
                ColumnType::Date(_) => "Dates",
            }));
            ui.label(widgets::muted(inert(&column.absence(gathered).unwrap_or_default())));
            let others = || {
                listed()
                    .map(|own| own.1)
                    .filter(|other| column.can_join(other) && other.can_join(column))
            };
            if others().next().is_some() {
                let list =
                    ComboBox::from_id_salt(number).selected_text("Match with…").show_ui(ui, |ui| {
                        for other in others().filter(|other| ui.button(title(other)).clicked()) {
                            change(sheet, out, |combining| {
                                combining.matches.insert(
                                    combining.column_of(&column.heading),
                                    other.heading.clone(),
                                );
                            });
                        }
                    });
                list.response.accessible_name(format!("Match {} with", title(column)));
            }
            ui.end_row();
        }
        ui.label(&arrangement.source_heading);
        ui.label(widgets::muted("Text"));
        ui.label(widgets::muted("where each row is from"));
    });
}

/// What the user has said, each with a way to take it back.
fn answers(ui: &mut Ui, sheet: &CombineSheet, out: &mut Outbox) {
    for (name, said) in sheet.choices.combining.iter().flat_map(|combining| &combining.files) {
        let readings = said
            .decimal_mark
            .map(ColumnType::Number)
            .into_iter()
            .chain(said.date_order.map(ColumnType::Date));
        let readings: Vec<_> = readings.map(|reading| reading.title().to_lowercase()).collect();
        ui.horizontal_wrapped(|ui| {
            ui.label(inert(&format!("{name} has {}.", readings.join(" and "))));
            if ui
                .button("Take that back")
                .accessible_name(inert(&format!("Take that back: {name}")))
                .clicked()
            {
                change(sheet, out, |combining| _ = combining.files.remove(name));
            }
        });
    }
    for (heading, target) in sheet.choices.combining.iter().flat_map(|combining| &combining.matches)
    {
        ui.horizontal_wrapped(|ui| {
            ui.label(inert(&format!("“{heading}” and “{target}” are one column.")));
            if ui
                .button("Part them")
                .accessible_name(inert(&format!("Part them: {heading}")))
                .clicked()
            {
                change(sheet, out, |combining| _ = combining.matches.remove(heading));
            }
        });
    }
}

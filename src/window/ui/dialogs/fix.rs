//! Fixing files where they lie: each one's before and after, a tick for each, and the way back.

use egui::{Align, Checkbox, Context, Id, Label, Layout, Modal, ProgressBar, ScrollArea, Ui, vec2};

use crate::report::phrase::{self, count};
use crate::text::unicode::inert;
use crate::window::state::{Command, FixCommand, FixSheet, FixStage, Fixing, Inspector};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Outbox, typeset};

const ROW_HEIGHT: f32 = 24.0;
const NUMBER_WIDTH: f32 = 84.0;
/// Of each of several files, so many lines show until all are asked for.
const FIRST_LINES: usize = 3;
const MOST_NOTES: usize = 200;

pub fn show(ctx: &Context, inspector: &Inspector, out: &mut Outbox) {
    let Some(fixing) = &inspector.fixing else { return };
    let mut send = |command| out.send(Command::Fix(command));
    let modal = Modal::new(Id::unique("fix")).frame(widgets::dialog_frame(ctx)).show(ctx, |ui| {
        ui.set_width((ctx.content_rect().width() - 80.0).min(820.0));
        ui.heading(match fixing.sheet.stage {
            FixStage::Undone => "Undo the fix",
            _ if fixing.is_of_one => "Fix this file",
            _ => "Fix these files",
        });
        match (fixing.sheet.stage, fixing.progress()) {
            (FixStage::Proposed, _) => proposal(ui, fixing, &mut send),
            (_, Some(fraction)) => drop(ui.add(ProgressBar::new(fraction).show_percentage())),
            (stage, None) => {
                ui.label(inert(&fixing.sheet.outcome()));
                notes(ui, &fixing.sheet);
                ui.horizontal(|ui| {
                    if ui.add(widgets::primary_button(ui, "Close")).clicked() {
                        ui.close();
                    }
                    let has_written =
                        stage == FixStage::Written && !fixing.sheet.changed.is_empty();
                    if has_written
                        && inspector.can_undo_fix()
                        && ui.button("Undo the fix").clicked()
                    {
                        send(FixCommand::Undo);
                    }
                });
            }
        }
    });
    if modal.should_close() && !modal.backdrop_response.clicked() {
        send(FixCommand::Close);
    }
}

fn proposal(ui: &mut Ui, fixing: &Fixing, send: &mut dyn FnMut(FixCommand)) {
    let (sheet, mut converts) = (&fixing.sheet, fixing.converts);
    ui.label("Only the damage changes, and each original is kept so that you can undo it.");
    if !fixing.is_of_one {
        ui.label(muted(
            "Hidden files are included. Those that .gitignore or mojiscope.toml excludes are not.",
        ));
    }
    if ui.checkbox(&mut converts, "Also convert other encodings to UTF-8").changed() {
        send(FixCommand::Convert(converts));
    }
    ui.separator();
    match fixing.progress() {
        Some(fraction) => drop(ui.add(ProgressBar::new(fraction).show_percentage())),
        None if sheet.files.is_empty() => {
            drop(ui.label(bold("There is nothing that can be fixed.")))
        }
        None => files(ui, sheet, send),
    }
    notes(ui, sheet);
    ui.separator();
    let ticked = sheet.files.iter().filter(|file| file.is_ticked).count();
    ui.horizontal(|ui| {
        let write = widgets::primary_button(ui, &format!("Write {}", count(ticked as u64, "file")));
        if !sheet.files.is_empty() && ui.add_enabled(ticked > 0, write).clicked() {
            send(FixCommand::Write);
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        let is_all = ticked == sheet.files.len();
        if sheet.files.len() > 1
            && ui.button(if is_all { "Tick none" } else { "Tick all" }).clicked()
        {
            send(FixCommand::Tick(None, !is_all));
        }
    });
}

enum FixRow {
    File,
    Line(usize),
    /// Stands for so many lines, and whether they can be shown.
    More(usize, bool),
}

fn files(ui: &mut Ui, sheet: &FixSheet, send: &mut dyn FnMut(FixCommand)) {
    let unfolded_id = ui.scope_id().with("unfolded");
    let unfolded: Option<usize> = ui.data(|data| data.get_temp(unfolded_id));
    let mut rows = Vec::new();
    for (number, file) in sheet.files.iter().enumerate() {
        let is_folded =
            sheet.files.len() > 1 && unfolded != Some(number) && file.lines.len() > FIRST_LINES + 1;
        let shown = if is_folded { FIRST_LINES } else { file.lines.len() };
        let more = file.lines.len() - shown + file.more_lines;
        let own = [FixRow::File].into_iter().chain((0..shown).map(FixRow::Line));
        rows.extend(
            own.chain((more > 0).then_some(FixRow::More(more, is_folded))).map(|row| (number, row)),
        );
    }
    let room =
        ui.ctx().content_rect().height() - if sheet.notes.is_empty() { 280.0 } else { 380.0 };
    let height = room.min(rows.len() as f32 * (ROW_HEIGHT + ui.spacing().item_spacing.y));
    let area =
        ScrollArea::vertical().id_salt("files").max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_sight| {
        widgets::scroll_by_keys(ui);
        for (number, row) in &rows[in_sight] {
            let (file, size) = (&sheet.files[*number], vec2(ui.available_width(), ROW_HEIGHT));
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_height(ROW_HEIGHT);
                ui.spacing_mut().interact_size.y = ROW_HEIGHT;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                match *row {
                    FixRow::File => {
                        let mut is_ticked = file.is_ticked;
                        if ui.add(Checkbox::new(&mut is_ticked, bold(inert(&file.name)))).changed()
                        {
                            send(FixCommand::Tick(Some(*number), is_ticked));
                        }
                        ui.label(muted(inert(&file.summary)));
                    }
                    FixRow::Line(line) => {
                        let ((line, [before, after]), end) =
                            (&file.lines[line], ui.cursor().left() + NUMBER_WIDTH);
                        ui.add_space(22.0);
                        ui.label(muted(format!("Line {}", phrase::number(*line as u64))));
                        ui.add_space((end - ui.cursor().left()).max(0.0));
                        typeset::change_label(ui, [before, after], 14.0);
                    }
                    FixRow::More(more, is_folded) => {
                        let more = count(more as u64, "more line");
                        ui.add_space(22.0);
                        if !is_folded {
                            ui.label(muted(format!("And {more}")));
                        } else if ui.link(format!("Show {more}")).clicked() {
                            ui.data_mut(|data| data.insert_temp(unfolded_id, *number));
                        }
                    }
                }
            });
        }
    });
}

fn notes(ui: &mut Ui, sheet: &FixSheet) {
    let height = if sheet.files.is_empty() { 240.0 } else { 90.0 };
    ScrollArea::vertical().id_salt("notes").max_height(height).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            for note in sheet.notes.iter().take(MOST_NOTES) {
                ui.horizontal_top(|ui| {
                    widgets::tone_sign(ui, note.tone);
                    ui.add(Label::new(inert(&note.text)).wrap());
                });
            }
            if let Some(more @ 1..) = sheet.notes.len().checked_sub(MOST_NOTES) {
                ui.label(muted(format!("And {}.", count(more as u64, "more note"))));
            }
        },
    );
}

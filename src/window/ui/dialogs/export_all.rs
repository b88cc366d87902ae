//! Exporting all of a list: what it will do, how far it has come, and what it has done.

use egui::{Context, Id, Modal, ProgressBar, ScrollArea, Ui};

use super::browsing::Browsing;
use super::export_formats::PRESETS;
use crate::issues::Preset;
use crate::report::phrase::{self, count};
use crate::report::summary::{FileStanding, Grade};
use crate::text::unicode::inert;
use crate::window::state::{
    Batch, BatchCommand, Command, ExportAll, Inspector, Summary, changes_path, typed,
};
use crate::window::ui::desktop::{Desktop, WantedPath};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, text_box, widgets};

#[derive(Default)]
pub struct ExportAllDialog {
    /// `None` until the field has been given the keyboard.
    typed: Option<String>,
    pub browsing: Browsing,
    /// `None` while the user has not chosen their form.
    tables: Option<Preset>,
    lists_changes: bool,
}

impl ExportAllDialog {
    pub fn show(
        &mut self,
        ctx: &Context,
        inspector: &Inspector,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) {
        let Some((batch, exporting)) =
            inspector.batch.as_ref().and_then(|batch| Some((batch, batch.exporting.as_ref()?)))
        else {
            return *self = Self::default();
        };
        self.typed = self.browsing.poll().or(self.typed.take());
        let modal = Modal::new(Id::unique("export all")).frame(widgets::dialog_frame(ctx)).show(
            ctx,
            |ui| {
                ui.set_width((ctx.content_rect().width() - 80.0).min(640.0));
                match &exporting.summary {
                    Some(done) => summary(ui, done),
                    None => self.preparation(ui, batch, exporting, desktop, out),
                }
            },
        );
        if modal.should_close() && !modal.backdrop_response.clicked() {
            out.send(Command::Batch(BatchCommand::CancelExport));
        }
    }

    fn preparation(
        &mut self,
        ui: &mut Ui,
        batch: &Batch,
        exporting: &ExportAll,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) {
        ui.heading(format!("Export everything in “{}”", inert(&batch.title)));
        forecast(batch).into_iter().for_each(|line| drop(ui.label(format!("• {line}"))));
        let altered = batch.tables_needing_workbooks();
        let proposed = if altered > 0 { Preset::Workbook } else { Preset::CsvForExcel };
        let tables = self.tables.unwrap_or(proposed);
        ui.horizontal_wrapped(|ui| {
            ui.label("Tables become");
            for (title, preset) in PRESETS.into_iter().filter(|(_, preset)| *preset != Preset::Text)
            {
                if ui.radio(tables == preset, title).clicked() {
                    self.tables = Some(preset);
                }
            }
        });
        let harm = format!("Excel would alter cells in {}", count(altered, batch.noun()));
        if altered > 0 && self.tables.is_none() {
            ui.label(format!("Workbooks are proposed, since as CSV {harm}."));
        } else if altered > 0 && tables != Preset::Workbook {
            ui.colored_label(Palette::of(ui).amber.ink, format!("As CSV, {harm}."));
        }
        let mut text =
            self.typed.clone().unwrap_or_else(|| exporting.suggested.display().to_string());
        let field = ui
            .horizontal(|ui| {
                let label = ui.label("Into the folder");
                let field = text_box::add(
                    ui,
                    widgets::field(&mut text, "").desired_width(ui.available_width() - 96.0),
                )
                .labelled_by(label.id);
                self.browsing.button(ui, desktop, WantedPath::Folder);
                field
            })
            .inner;
        if self.typed.is_none() {
            widgets::focus_and_select(&field, &text);
        }
        self.browsing.note(ui);
        let folder = exporting.suggested.with_file_name("").join(typed::path(text.trim()));
        let has_files = folder.read_dir().is_ok_and(|mut files| files.next().is_some());
        if has_files && exporting.progress().is_none() {
            ui.colored_label(Palette::of(ui).amber.ink, "That folder has files in it. Those with the same names will be replaced. An export never changes the files that you opened.");
        }
        let list = changes_path(&folder);
        let title = format!(
            "Also list every change in {}, beside the folder",
            inert(&list.file_name().unwrap_or_default().to_string_lossy())
        );
        ui.checkbox(&mut self.lists_changes, title);
        let has_files = has_files || self.lists_changes && list.is_file();
        let is_ready =
            batch.is_whole() && !text.trim().is_empty() && exporting.progress().is_none();
        ui.horizontal(|ui| {
            let button = widgets::primary_button(
                ui,
                if has_files && is_ready { "Export and replace" } else { "Export" },
            );
            if ui.add_enabled(is_ready, button).clicked()
                || is_ready && !has_files && widgets::submitted(ui, &field)
            {
                out.send(Command::Batch(BatchCommand::Export(folder, tables, self.lists_changes)));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            exporting
                .progress()
                .into_iter()
                .for_each(|fraction| drop(ui.add(ProgressBar::new(fraction).show_percentage())));
        });
        self.typed = (!ui.is_sizing_pass()).then_some(text);
    }
}

fn forecast(batch: &Batch) -> Vec<String> {
    let shown = || batch.files.iter().filter(|file| !file.found.is_hidden());
    let judged = || shown().filter_map(|file| file.judged.as_ref());
    let having =
        |is_so: fn(&FileStanding) -> bool| judged().filter(|judged| is_so(judged)).count() as u64;
    let (all, skipped, noun) =
        (shown().count() as u64, having(|judged| judged.is_skipped), batch.noun());
    let error_pages = having(|judged| judged.is_error_page && !judged.is_skipped);
    let notes = [
        (skipped, noun, "will be skipped, as not text"),
        (batch.files.len() as u64 - all, "hidden sheet", "will be skipped"),
        (error_pages, noun, "will be left out, as an error page or a redirect"),
        (
            having(|judged| judged.worst().grade == Grade::Damaged),
            noun,
            "may be refused, as damaged or unreadable",
        ),
        (
            judged().map(|judged| judged.questions).sum(),
            "item",
            "that you have not reviewed will be left as is",
        ),
        (all - judged().count() as u64, noun, "not checked yet"),
    ];
    let main = format!(
        "{} will be written as UTF-8, repaired and cleaned where needed.",
        count(all - skipped - error_pages, noun)
    );
    let notes = notes
        .into_iter()
        .filter(|(amount, ..)| *amount > 0)
        .map(|(amount, noun, fate)| format!("{} {fate}.", count(amount, noun)));
    [main]
        .into_iter()
        .chain(notes)
        .chain((!batch.is_whole()).then(|| "The list is still being read.".into()))
        .collect()
}

fn summary(ui: &mut Ui, done: &Summary) {
    ui.heading(if done.was_cancelled { "The export was cancelled" } else { "Exported" });
    let [written, skipped, refused] =
        [done.written, done.skipped, done.refused].map(phrase::number);
    ui.label(widgets::bold(format!("{written} written, {skipped} skipped, {refused} refused.")));
    ui.label(format!("In {}", inert(&done.folder.display().to_string())));
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 240.0).show(ui, |ui| {
        widgets::scroll_by_keys(ui);
        for note in &done.notes {
            ui.horizontal_top(|ui| {
                widgets::tone_sign(ui, note.tone);
                ui.add(egui::Label::new(inert(&note.text)).wrap());
            });
        }
    });
    if ui.button("Close").clicked() {
        ui.close();
    }
}

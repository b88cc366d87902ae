//! The export dialog: format, changes, preview, consent and destination.

use std::path::PathBuf;

use egui::{Context, Id, Modal, ProgressBar, ScrollArea, Ui};

use super::browsing::Browsing;
use super::export_summary::{consent, hazards, obstacle, preview, summary};
use super::{export_columns, export_formats};
use crate::issues::{Choices, Destination, Format};
use crate::text::unicode::inert;
use crate::window::state::{Command, Exporting, Inspector, Session, changes_path, typed};
use crate::window::ui::desktop::{Desktop, WantedPath};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, steps, text_box, widgets};

#[derive(Default)]
pub struct ExportDialog {
    /// What the user typed or picked. Until then the name follows the format.
    path: Option<String>,
    pub browsing: Browsing,
    /// The suggested name that was last selected, for typing to replace it.
    selected: Option<String>,
    /// The height of all but the scrolled part, in the last frame.
    fixed_height: Option<f32>,
}

impl ExportDialog {
    pub fn show(
        &mut self,
        ctx: &Context,
        inspector: &Inspector,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) {
        let (Some(exporting), Some(session)) = (&inspector.exporting, &inspector.session) else {
            *self = Self::default();
            return;
        };
        let Some(survey) = &session.output.preview.survey else { return };
        if let Some(path) = self.browsing.poll() {
            self.name(session, path, out);
        }
        let room = ctx.content_rect().size();
        let (most, mut scrolled) =
            ((room.y - 16.0 - self.fixed_height.unwrap_or(330.0)).max(40.0), 0.0);
        let modal = Modal::new(Id::unique("export"))
            .area(
                Modal::default_area(Id::unique("export"))
                    .anchor(egui::Align2::CENTER_TOP, [0.0, 8.0]),
            )
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width((room.x - 80.0).min(760.0));
                ui.heading("Export");
                ui.add_enabled_ui(exporting.progress().is_none(), |ui| {
                    if let Some(choices) = export_formats::show(ui, session, survey, out) {
                        self.follow(session, &choices, out);
                        out.send(Command::SetChoices(choices));
                    }
                    ui.separator();
                    let details = ScrollArea::vertical()
                        .max_height(most)
                        .min_scrolled_height(most)
                        .show(ui, |ui| {
                            if session.output.plan.format == Format::Xlsx {
                                export_columns::show(ui, session, survey, out);
                            }
                            ui.columns_const(|[left, right]| {
                                left.vertical(|ui| {
                                    ui.spacing_mut().item_spacing.y = 1.0;
                                    hazards(ui, session, survey);
                                    widgets::heading(ui, "Steps");
                                    steps::show(ui, session, survey, out);
                                });
                                right.vertical(|ui| summary(ui, session, survey));
                            });
                            preview(
                                ui,
                                session.output.plan.format,
                                survey,
                                if room.y < 700.0 { 5 } else { 9 },
                            );
                        });
                    scrolled = details.inner_rect.height();
                    consent(ui, session, survey, out);
                });
                self.destination(ui, session, exporting, desktop, out);
            });
        let fixed = (modal.response.rect.height() - scrolled).round();
        if self.fixed_height.replace(fixed).is_none_or(|before| (before - fixed).abs() > 1.0) {
            ctx.request_repaint();
        }
        // A stray click outside must not throw away a write in progress.
        let is_stray = exporting.progress().is_some() && modal.backdrop_response.clicked();
        if modal.should_close() && !is_stray {
            out.send(Command::CancelExport);
        }
    }

    fn name(&mut self, session: &Session, text: String, out: &mut Outbox) {
        out.send(Command::NameExport(typed_path(session, &text)));
        self.path = Some(text);
    }

    /// Changes the end of a typed name that would overrule what has just been chosen.
    fn follow(&mut self, session: &Session, choices: &Choices, out: &mut Outbox) {
        let plan = &session.output.plan;
        if let Some(path) =
            plan.destination.path().filter(|_| choices.yielding_to(&plan.destination) != *choices)
        {
            let extension =
                session.export_extension(&plan.with(choices.clone(), Destination::Undecided));
            self.name(session, path.with_extension(extension).display().to_string(), out);
        }
    }

    fn destination(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        exporting: &Exporting,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) {
        let suggested = || session.suggested_export_path().display().to_string();
        let mut text = self.path.clone().unwrap_or_else(suggested);
        let row = ui.horizontal(|ui| {
            let label = ui.label("Save as");
            let field = widgets::field(&mut text, "").desired_width(ui.available_width() - 96.0);
            let field = text_box::add(ui, field).labelled_by(label.id);
            let is_due = self.selected.as_ref().is_none_or(|old| {
                *old != text && self.path.is_none() && field.has_focus() && !field.changed()
            });
            if !ui.is_sizing_pass() && is_due {
                self.selected = Some(text.clone());
                widgets::focus_and_select(&field, &text);
            }
            self.browsing.button(ui, desktop, WantedPath::Destination(typed::path(&text)));
            field
        });
        let path = typed_path(session, &text);
        if row.inner.changed() {
            self.name(session, text, out);
        }
        let (list, mut lists_changes) = (changes_path(&path), exporting.lists_changes);
        let title = format!(
            "Also list every change in {}",
            inert(&list.file_name().unwrap_or_default().to_string_lossy())
        );
        if ui
            .add_enabled(
                exporting.progress().is_none(),
                egui::Checkbox::new(&mut lists_changes, title),
            )
            .changed()
        {
            out.send(Command::ListChanges(lists_changes));
        }
        self.browsing.note(ui);
        let obstacle = obstacle(session, &path);
        if let Some(problem) = obstacle.as_ref().or(exporting.failure.as_ref()) {
            ui.colored_label(Palette::of(ui).red.ink, inert(problem));
        }
        let is_weighing = session.output.is_weighing_workbook();
        ui.horizontal(|ui| {
            let is_ready = obstacle.is_none() && exporting.progress().is_none() && !is_weighing;
            let replaces = path.is_file() || lists_changes && list.is_file();
            let button = widgets::primary_button(
                ui,
                if replaces { "Replace the existing file" } else { "Export" },
            );
            // Enter never replaces a file: that takes a press of the button that says so.
            let is_submitted = is_ready && !replaces && widgets::submitted(ui, &row.inner);
            if ui.add_enabled(is_ready, button).clicked() || is_submitted {
                out.send(Command::Export(path.clone()));
            }
            if widgets::submitted(ui, &row.inner) {
                row.inner.request_focus();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if let Some(fraction) = exporting.progress() {
                ui.add(ProgressBar::new(fraction).show_percentage());
            } else if is_weighing {
                ui.label(widgets::muted(
                    "Checking whether Excel would alter any cells. Choose a format to go on at once.",
                ));
            } else if replaces && is_ready {
                ui.colored_label(
                    Palette::of(ui).amber.ink,
                    if path.is_file() {
                        "A file of that name exists. Replace it, or type another name."
                    } else {
                        "That list of changes exists. Replace it, or type another name."
                    },
                );
            }
        });
    }
}

/// A bare name goes beside the source, as the suggested one does.
fn typed_path(session: &Session, text: &str) -> PathBuf {
    let typed = typed::path(text);
    if typed.as_os_str().is_empty() {
        typed
    } else {
        session.suggested_export_path().with_file_name("").join(typed)
    }
}

//! Choosing a file to open: the desktop's dialog, or a typed path.

use egui::{Context, Id, Modal};

use super::desktop::{Desktop, NO_DIALOG, Picked};
use super::{Outbox, widgets};
use crate::inspector::{Command, typed};
use crate::job::Job;

#[derive(Default)]
pub struct OpenDialog {
    browsing: Option<Job<Picked>>,
    is_showing: bool,
    wants_focus: bool,
    reason: Option<&'static str>,
    /// Kept when the dialog closes, so that a slip can be corrected.
    path: String,
}

impl OpenDialog {
    pub fn is_showing(&self) -> bool {
        self.is_showing
    }

    pub fn is_waiting(&self) -> bool {
        self.browsing.is_some()
    }

    pub fn browse(&mut self, desktop: &dyn Desktop) {
        self.browsing.get_or_insert_with(|| desktop.pick_file(None));
    }

    pub fn ask_for_path(&mut self, reason: Option<&'static str>) {
        (self.is_showing, self.wants_focus, self.reason) = (true, true, reason);
    }

    pub fn show(&mut self, ctx: &Context, out: &mut Outbox) {
        match Job::finish(&mut self.browsing) {
            Some(Ok(Picked::File(path))) => out.send(Command::open(path)),
            Some(Ok(Picked::NoDialog) | Err(_)) => self.ask_for_path(Some(NO_DIALOG)),
            Some(Ok(Picked::Cancelled)) | None => {}
        }
        if !self.is_showing {
            return;
        }
        let modal =
            Modal::new(Id::unique("open path")).frame(widgets::dialog_frame(ctx)).show(ctx, |ui| {
                ui.set_width(480.0);
                ui.heading("Open a file");
                if let Some(reason) = self.reason {
                    ui.label(reason);
                }
                let field = widgets::field(&mut self.path, "~/Downloads/export.csv")
                    .desired_width(f32::INFINITY);
                let field = ui.add(field).accessible_name("Path");
                if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                    widgets::focus_and_select(&field, &self.path);
                }
                ui.horizontal(|ui| {
                    let has_path = !self.path.trim().is_empty();
                    let open = ui.add_enabled(has_path, widgets::primary_button(ui, "Open"));
                    if open.clicked() || has_path && widgets::submitted(ui, &field) {
                        out.send(Command::open(typed::path(&self.path)));
                        ui.close();
                    }
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                });
            });
        self.is_showing = !modal.should_close();
    }
}

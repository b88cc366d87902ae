//! Choosing what to open: the desktop's dialog, or a typed path or URL.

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
    url: String,
    wants_url: bool,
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
        (self.is_showing, self.wants_focus, self.wants_url, self.reason) =
            (true, true, false, reason);
    }

    pub fn ask_for_url(&mut self) {
        self.ask_for_path(Some("Mojiscope fetches just this address, without cookies. For a page behind a login, open or paste what curl -i prints."));
        self.wants_url = true;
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
                let (title, name, hint, typed) = match self.wants_url {
                    true => ("Open a URL", "URL", "https://example.com/page", &mut self.url),
                    false => ("Open a file", "Path", "~/Downloads/export.csv", &mut self.path),
                };
                ui.heading(title);
                if let Some(reason) = self.reason {
                    ui.label(reason);
                }
                let field = ui
                    .add(widgets::field(typed, hint).desired_width(f32::INFINITY))
                    .accessible_name(name);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                    widgets::focus_and_select(&field, typed);
                }
                ui.horizontal(|ui| {
                    let typed = typed.trim();
                    let open =
                        ui.add_enabled(!typed.is_empty(), widgets::primary_button(ui, "Open"));
                    if open.clicked() || !typed.is_empty() && widgets::submitted(ui, &field) {
                        let scheme = if self.wants_url && !crate::input::is_url(typed) {
                            "https://"
                        } else {
                            ""
                        };
                        out.send(Command::open(typed::path(&format!("{scheme}{typed}"))));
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

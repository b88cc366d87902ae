//! The "Browse…" button beside a path, and the desktop's dialog that it opens.

use egui::Ui;

use crate::base::job::Job;
use crate::window::ui::desktop::{Desktop, NO_DIALOG, Picked, WantedPath};
use crate::window::ui::widgets;

#[derive(Default)]
pub struct Browsing {
    job: Option<Job<Picked>>,
    has_no_dialog: bool,
}

impl Browsing {
    pub fn is_waiting(&self) -> bool {
        self.job.is_some()
    }

    /// The path, once the user has picked one.
    pub fn poll(&mut self) -> Option<String> {
        let picked = Job::finish(&mut self.job)?.unwrap_or(Picked::NoDialog);
        self.has_no_dialog |= picked == Picked::NoDialog;
        let Picked::Files(paths) = picked else { return None };
        Some(paths.first()?.display().to_string())
    }

    pub fn button(&mut self, ui: &mut Ui, desktop: &dyn Desktop, wanted: WantedPath) {
        if ui.button("Browse…").clicked() {
            self.job.get_or_insert_with(|| desktop.pick(wanted));
        }
    }

    pub fn note(&self, ui: &mut Ui) {
        if self.has_no_dialog {
            ui.label(widgets::muted(NO_DIALOG));
        }
    }
}

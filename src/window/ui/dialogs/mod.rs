//! What opens above the window. Only one shows at a time.

mod about;
mod browsing;
mod combine;
mod compare;
mod edit;
mod exercises;
mod export;
mod export_all;
mod export_columns;
mod export_formats;
mod export_summary;
mod fix;
mod leaving;
mod palette;
mod path;
mod shortcuts;
mod url;

use egui::{Context, Id, Modal, ScrollArea, Ui};

pub use palette::CommandPalette;
pub use path::PathUse;

use super::desktop::Desktop;
use super::{Outbox, widgets};
use crate::window::state::Inspector;

pub enum Help {
    Palette(CommandPalette),
    Shortcuts,
    About,
}

#[derive(Default)]
pub struct Dialogs {
    pub path: path::PathDialog,
    pub url: url::UrlDialog,
    pub compare: compare::CompareDialog,
    pub exercises: exercises::ExerciseDialog,
    pub help: Option<Help>,
    export: export::ExportDialog,
    export_all: export_all::ExportAllDialog,
    combine: combine::CombineDialog,
    edit: edit::EditDialog,
    leaving: leaving::LeavingDialog,
}

impl Dialogs {
    pub fn is_showing(&self, inspector: &Inspector) -> bool {
        self.path.is_showing()
            || self.url.is_showing
            || self.compare.is_showing
            || self.exercises.is_showing
            || self.help.is_some()
            || inspector.exporting.is_some()
            || inspector.fixing.is_some()
            || inspector
                .batch
                .as_ref()
                .is_some_and(|batch| batch.exporting.is_some() || batch.combining.is_open)
            || self.leaving == leaving::LeavingDialog::Asking
            || inspector.session.as_ref().is_some_and(|session| session.editing.editor.is_some())
    }

    /// Whether one of the desktop's own dialogs is open.
    pub fn is_waiting(&self) -> bool {
        self.path.is_waiting()
            || self.export.browsing.is_waiting()
            || self.export_all.browsing.is_waiting()
            || self.combine.browsing.is_waiting()
    }

    pub fn show(
        &mut self,
        ctx: &Context,
        inspector: &Inspector,
        desktop: &dyn Desktop,
        out: &mut Outbox,
    ) {
        self.path.show(ctx, desktop, out);
        if !self.path.is_showing()
            && let Some(purpose) = self.combine.show(ctx, inspector.batch.as_ref(), desktop, out)
        {
            self.path.browse(desktop, purpose);
        }
        self.export.show(ctx, inspector, desktop, out);
        self.url.show(ctx, out);
        self.compare.show(ctx);
        if let Some(made) = self.exercises.show(ctx) {
            let suggested = inspector
                .suggested_path("html")
                .with_file_name(format!("exercises-{}.html", made.seed));
            self.path.browse(desktop, PathUse::Exercises { made, suggested });
        }
        self.edit.show(ctx, inspector, out);
        self.leaving.show(ctx, inspector, out);
        self.export_all.show(ctx, inspector, desktop, out);
        fix::show(ctx, inspector, out);
        self.help.take_if(|help| match help {
            Help::Palette(palette) => palette.show(ctx, inspector, out),
            Help::Shortcuts => sheet(ctx, "Keyboard shortcuts", 820.0, shortcuts::show),
            Help::About => sheet(ctx, "About Mojiscope", 620.0, about::show),
        });
    }
}

/// A page to read. Gives whether it was closed.
fn sheet(ctx: &Context, title: &str, width: f32, contents: fn(&mut Ui)) -> bool {
    let room = ctx.content_rect().size();
    let modal = Modal::new(Id::unique(title)).frame(widgets::dialog_frame(ctx)).show(ctx, |ui| {
        ui.set_width(width.min(room.x - 80.0));
        ui.heading(title);
        let height = (room.y - 140.0).min(600.0);
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                widgets::scroll_by_keys(ui);
                contents(ui)
            });
        ui.add_space(4.0);
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    modal.should_close()
}

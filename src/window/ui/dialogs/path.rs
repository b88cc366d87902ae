//! Asking for a file: with the desktop's dialog, or typed.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Id, Modal, Ui};

use crate::base::job::Job;
use crate::report::exercises::Exercises;
use crate::text::unicode::inert;
use crate::window::state::{
    BatchCommand, Command, LessonCommand, RecordingCommand, changes_path, typed,
};
use crate::window::ui::desktop::{Desktop, NO_DIALOG, Picked, WantedPath};
use crate::window::ui::{Outbox, text_box, widgets};

#[derive(Clone, Default)]
pub enum PathUse {
    #[default]
    File,
    Folder,
    /// An archive or a workbook, saved whole.
    Container {
        suggested: PathBuf,
        is_archive: bool,
        lists_changes: bool,
    },
    Lesson,
    EditedLesson,
    Handout {
        page: Arc<str>,
        suggested: PathBuf,
    },
    Exercises {
        made: Arc<Exercises>,
        suggested: PathBuf,
    },
    NewLesson {
        suggested: PathBuf,
    },
    Recipe,
    /// Another copy of the open text.
    Reference,
    NewRecipe {
        suggested: PathBuf,
    },
    Report {
        suggested: PathBuf,
    },
    Summary {
        suggested: PathBuf,
    },
    Picture {
        png: Arc<[u8]>,
        suggested: PathBuf,
    },
}

impl PathUse {
    /// The title, the field's name and its hint.
    fn words(&self) -> [&'static str; 3] {
        match self {
            Self::File => ["Open a file", "Path", "~/Downloads/export.csv"],
            Self::Folder => ["Open a folder", "Path", "~/Downloads/exports"],
            Self::Container { .. } => ["Save a copy", "Path", "~/Documents/copy.zip"],
            Self::Lesson => ["Open a lesson", "Path", "~/Documents/my-lesson.toml"],
            Self::EditedLesson => ["Edit a lesson", "Path", "~/Documents/my-lesson.toml"],
            Self::Handout { .. } => ["Save the handout", "Path", "~/Documents/handout.html"],
            Self::Exercises { .. } => ["Save the exercises", "Path", "~/Documents/exercises.html"],
            Self::NewLesson { .. } => ["Save the lesson", "Path", "~/Documents/my-lesson.toml"],
            Self::Reference => ["Fill in from another file", "Path", "~/Documents/last-month.csv"],
            Self::Recipe => ["Apply a recipe", "Path", "~/Documents/customers.recipe.toml"],
            Self::NewRecipe { .. } => {
                ["Save a recipe", "Path", "~/Documents/customers.recipe.toml"]
            }
            Self::Report { .. } => ["Save the report", "Path", "~/Documents/report.html"],
            Self::Summary { .. } => ["Save the summary", "Path", "~/Documents/summary.csv"],
            Self::Picture { .. } => ["Save the picture", "Path", "~/Documents/slide.png"],
        }
    }

    fn slot(&self) -> usize {
        match self {
            Self::File | Self::Folder | Self::Reference => 0,
            Self::Lesson | Self::EditedLesson | Self::NewLesson { .. } => 2,
            Self::Handout { .. } | Self::Exercises { .. } => 3,
            Self::Picture { .. }
            | Self::Report { .. }
            | Self::Summary { .. }
            | Self::Container { .. } => 3,
            Self::Recipe | Self::NewRecipe { .. } => 1,
        }
    }

    /// The name that is suggested, if it is for saving.
    fn suggested(&self) -> Option<&PathBuf> {
        match self {
            Self::Picture { suggested, .. }
            | Self::Handout { suggested, .. }
            | Self::Exercises { suggested, .. }
            | Self::NewLesson { suggested }
            | Self::NewRecipe { suggested }
            | Self::Report { suggested }
            | Self::Summary { suggested }
            | Self::Container { suggested, .. } => Some(suggested),
            Self::File
            | Self::Folder
            | Self::Lesson
            | Self::EditedLesson
            | Self::Recipe
            | Self::Reference => None,
        }
    }

    fn path(&self, text: &str) -> PathBuf {
        let path = typed::path(text);
        match self {
            _ if let Some(suggested) = self.suggested().filter(|_| !path.is_dir()) => {
                let path = suggested.with_file_name("").join(path);
                if path.extension().is_none() {
                    path.with_extension(suggested.extension().unwrap_or_default())
                } else {
                    path
                }
            }
            _ => path,
        }
    }

    fn command(&self, mut paths: Vec<PathBuf>) -> Option<Command> {
        Some(match self {
            Self::File | Self::Folder => Command::open_all(paths),
            Self::Container { lists_changes, .. } => {
                Command::Batch(BatchCommand::SaveContainer(paths.pop()?, *lists_changes))
            }
            Self::Lesson => Command::Lesson(LessonCommand::Load(paths.pop()?)),
            Self::EditedLesson => Command::Record(RecordingCommand::EditFile(paths.pop()?)),
            Self::Handout { page, .. } => Command::SaveHandout(paths.pop()?, Arc::clone(page)),
            Self::Exercises { made, .. } => Command::SaveExercises(paths.pop()?, Arc::clone(made)),
            Self::NewLesson { .. } => Command::Record(RecordingCommand::Save(paths.pop()?)),
            Self::Reference => Command::FillFrom(paths.pop()?),
            Self::Recipe => Command::ReplayRecipe(paths.pop()?),
            Self::NewRecipe { .. } => Command::SaveRecipe(paths.pop()?),
            Self::Report { .. } => Command::SaveReport(paths.pop()?),
            Self::Summary { .. } => Command::Batch(BatchCommand::SaveSummary(paths.pop()?)),
            Self::Picture { png, .. } => Command::SavePicture(paths.pop()?, Arc::clone(png)),
        })
    }
}

#[derive(Default)]
pub struct PathDialog {
    purpose: PathUse,
    browsing: Option<(PathUse, Option<Job<Picked>>)>,
    is_showing: bool,
    wants_focus: bool,
    has_no_dialog: bool,
    /// One for each purpose, and kept when the dialog closes, so that a slip can be corrected.
    typed: [String; 4],
}

impl PathDialog {
    pub fn is_showing(&self) -> bool {
        self.is_showing
    }

    pub fn is_waiting(&self) -> bool {
        self.browsing.is_some()
    }

    pub fn browse(&mut self, desktop: &dyn Desktop, purpose: PathUse) {
        let wanted = match &purpose {
            PathUse::File | PathUse::Reference => WantedPath::Inputs,
            PathUse::Folder => WantedPath::Folder,
            PathUse::Lesson | PathUse::EditedLesson | PathUse::Recipe => {
                WantedPath::Toml(purpose.words()[0])
            }
            PathUse::Picture { suggested, .. }
            | PathUse::Handout { suggested, .. }
            | PathUse::Exercises { suggested, .. }
            | PathUse::NewLesson { suggested }
            | PathUse::NewRecipe { suggested }
            | PathUse::Report { suggested }
            | PathUse::Summary { suggested }
            | PathUse::Container { suggested, .. } => WantedPath::Destination(suggested.clone()),
        };
        self.browsing.get_or_insert_with(|| (purpose, Some(desktop.pick(wanted))));
    }

    pub fn ask(&mut self, purpose: PathUse) {
        if let Some(suggested) = purpose.suggested() {
            self.typed[purpose.slot()] = suggested.display().to_string();
        }
        (self.purpose, self.is_showing, self.wants_focus, self.has_no_dialog) =
            (purpose, true, true, false);
    }

    pub fn show(&mut self, ctx: &Context, desktop: &dyn Desktop, out: &mut Outbox) {
        if let Some(picked) = self.browsing.as_mut().and_then(|(_, job)| Job::finish(job))
            && let Some((purpose, _)) = self.browsing.take()
        {
            match picked {
                Ok(Picked::Files(paths)) => out.commands.extend(purpose.command(paths)),
                Ok(Picked::Cancelled) => {}
                Ok(Picked::NoDialog) | Err(_) => {
                    self.ask(purpose);
                    self.has_no_dialog = true;
                }
            }
        }
        if self.is_showing {
            let modal = Modal::new(Id::unique("path")).frame(widgets::dialog_frame(ctx));
            self.is_showing = !modal.show(ctx, |ui| self.contents(ui, desktop, out)).should_close();
        }
    }

    fn contents(&mut self, ui: &mut Ui, desktop: &dyn Desktop, out: &mut Outbox) {
        let ([title, name, hint], typed) =
            (self.purpose.words(), &mut self.typed[self.purpose.slot()]);
        ui.set_width(480.0);
        ui.heading(title);
        if self.has_no_dialog {
            ui.label(NO_DIALOG);
        }
        let field = text_box::add(ui, widgets::field(typed, hint).desired_width(f32::INFINITY))
            .accessible_name(name);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, typed);
        }
        let (is_ready, path) = (!typed.trim().is_empty(), self.purpose.path(typed.trim()));
        let saves = self.purpose.suggested().is_some();
        let mut replaces = saves && path.is_file();
        let is_container = matches!(self.purpose, PathUse::Container { .. });
        if let PathUse::Container { is_archive, lists_changes, .. } = &mut self.purpose {
            let list = changes_path(&path);
            ui.checkbox(
                lists_changes,
                format!(
                    "Also list every change in {}",
                    inert(&list.file_name().unwrap_or_default().to_string_lossy())
                ),
            );
            replaces |= *lists_changes && list.is_file();
            if *is_archive {
                ui.label("Only the names become UTF-8. The contents stay as they are, with any garbled text.");
                if ui.button("Repair the contents too, into a folder…").clicked() {
                    out.send(Command::Batch(BatchCommand::PrepareExport));
                    ui.close();
                }
            }
        }
        ui.horizontal(|ui| {
            let verb = if replaces {
                "Replace the existing file"
            } else if saves {
                "Save"
            } else {
                "Open"
            };
            let is_submitted = widgets::submitted(ui, &field);
            // Enter never replaces a file: that takes a press of the button that says so.
            if ui.add_enabled(is_ready, widgets::primary_button(ui, verb)).clicked()
                || is_submitted && is_ready && !replaces
            {
                out.commands.extend(self.purpose.command(vec![path]));
                ui.close();
            } else if is_submitted {
                field.request_focus();
            }
            if is_container && !self.has_no_dialog && ui.button("Browse…").clicked() {
                self.browse(desktop, self.purpose.clone());
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}

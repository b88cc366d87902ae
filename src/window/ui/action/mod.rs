//! The one list behind menus, buttons, shortcuts, the palette and the shortcut sheet.

pub mod menus;
mod shortcuts;

use egui::{Button, Ui};

use super::Outbox;
use super::capture::CaptureArea;
use crate::read::search::Direction;
use crate::report::phrase;
use crate::window::lesson;
use crate::window::state::{CopyAs, Inspector, Side, Theme, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Open,
    OpenFolder,
    OpenPath,
    OpenUrl,
    TypeText,
    SizeLimit(u64),
    Reload,
    ReopenPrevious,
    ListedFile(Direction),
    Overview,
    Export,
    ExportAll,
    Combine,
    SaveContainer,
    FixFile,
    FixAll,
    UndoFix,
    FillIn,
    Share,
    SaveRecipe,
    ApplyRecipe,
    Edit,
    SavePicture(CaptureArea),
    SaveBytesPicture,
    Close,
    Quit,
    Retrace(Direction),
    Copy(CopyAs),
    CopyReport,
    SaveReport,
    SaveSummary,
    Paste,
    SelectAll,
    Compare,
    Search(Mode),
    FindAgain(Direction),
    Issue(Direction),
    NonAscii(Direction),
    Malformed(Direction),
    Show(View),
    Encoding(Direction),
    Explanation(Direction),
    ShowStored,
    Fold(Side),
    FindEncoding,
    TogglePin,
    Zoom(Direction),
    ActualSize,
    UseTheme(Theme),
    Lesson(usize),
    OpenLesson,
    LessonStep(Direction),
    LeaveLesson,
    MakeLesson,
    AddStep,
    EditLesson,
    EditLessonFile,
    SaveLesson,
    SaveLessonAs,
    LessonHandout,
    ViewHandout,
    Exercises,
    Playground,
    Present,
    Palette,
    FocusMenus,
    Shortcuts,
    About,
}

use Action::*;
use Direction::{Backward, Forward};

impl Action {
    pub fn title(self) -> String {
        let way = |direction| if direction == Forward { "Next" } else { "Previous" };
        match self {
            Open => "Open…".into(),
            OpenFolder => "Open a folder…".into(),
            ExportAll => "Export all…".into(),
            Combine => "Combine into one table…".into(),
            FixFile => "Fix this file…".into(),
            FixAll => "Fix these files…".into(),
            UndoFix => "Undo the last fix".into(),
            FillIn => "Fill in from another file…".into(),
            SaveContainer => "Save the archive, workbook or mail whole…".into(),
            Share => "Use as a recipe for all files like it".into(),
            OpenPath => "Open a typed path…".into(),
            OpenUrl => "Open a URL…".into(),
            TypeText => "Type text".into(),
            SizeLimit(limit) => phrase::size(limit),
            Reload => "Reload".into(),
            ReopenPrevious => "Back to the previous input".into(),
            ListedFile(direction) => format!("{} file", way(direction)),
            Overview => "Back to the overview".into(),
            Export => "Export…".into(),
            SaveRecipe => "Save a recipe…".into(),
            ApplyRecipe => "Apply a recipe…".into(),
            Edit => "Correct this cell or value…".into(),
            SavePicture(CaptureArea::View) => "Save the view as PNG…".into(),
            SavePicture(CaptureArea::Window) => "Save the window as PNG…".into(),
            SaveBytesPicture => "Save all the bytes as PNG…".into(),
            Explanation(direction) => format!("{} explanation", way(direction)),
            ShowStored => "Switch between original and stored bytes".into(),
            Fold(Side::Left) => "Fold or unfold the left panel".into(),
            Fold(Side::Right) => "Fold or unfold the right panel".into(),
            MakeLesson => "Make a lesson".into(),
            AddStep => "Add this view as a step".into(),
            EditLesson => "Edit this lesson".into(),
            EditLessonFile => "Edit a saved lesson…".into(),
            SaveLesson => "Save the lesson".into(),
            SaveLessonAs => "Save the lesson as…".into(),
            LessonHandout => "Handout of the lesson…".into(),
            ViewHandout => "Handout of this view…".into(),
            Exercises => "Make exercises…".into(),
            Close => "Close".into(),
            Quit => if cfg!(windows) { "Exit" } else { "Quit" }.into(),
            Retrace(Backward) => "Undo".into(),
            Retrace(Forward) => "Redo".into(),
            Copy(form) => format!("Copy as {}", form.title()),
            CopyReport => "Copy report".into(),
            SaveReport => "Save report…".into(),
            SaveSummary => "Save summary as CSV…".into(),
            Paste => "Paste".into(),
            SelectAll => "Select all".into(),
            Compare => "Compare two strings…".into(),
            Search(mode) => format!("{}…", mode.title()),
            FindAgain(direction) => format!("{} match", way(direction)),
            Issue(direction) => format!("{} issue", way(direction)),
            NonAscii(direction) => format!("{} non-ASCII", way(direction)),
            Malformed(direction) => format!("{} malformed", way(direction)),
            Show(view) => format!("{view:?}"),
            Encoding(direction) => format!("{} encoding", way(direction)),
            FindEncoding => "Find an encoding".into(),
            TogglePin => "Pin or unpin this encoding".into(),
            Zoom(Forward) => "Zoom in".into(),
            Zoom(Backward) => "Zoom out".into(),
            ActualSize => "Actual size".into(),
            UseTheme(theme) => format!("{theme:?} theme"),
            Lesson(number) => format!("{}. {}", number + 1, lesson::bundled()[number].title),
            OpenLesson => "Open a lesson file…".into(),
            LessonStep(direction) => format!("{} step", way(direction)),
            LeaveLesson => "Leave the lesson".into(),
            Playground => "Playground".into(),
            Present => "Presentation mode".into(),
            Palette => "Command palette…".into(),
            FocusMenus => "Go to the menus".into(),
            Shortcuts => "Keyboard shortcuts".into(),
            About => "About Mojiscope".into(),
        }
    }

    /// For a list that has no menu around it.
    pub fn long_title(self) -> String {
        match self {
            SizeLimit(_) => format!("{}: {}", menus::SIZE_LIMIT, self.title()),
            Show(View::Chart) => "Chart view, of two code pages".into(),
            Show(_) => format!("{} view", self.title()),
            Lesson(_) => format!("Lesson {}", self.title()),
            _ => self.title(),
        }
    }

    pub fn is_possible(self, inspector: &Inspector) -> bool {
        // What acts on the input waits while the playground covers it.
        let shown = inspector.shown();
        match self {
            Open | OpenFolder | OpenPath | OpenUrl | Paste | TypeText | SizeLimit(_) | Quit
            | Compare => true,
            UseTheme(_) | Lesson(_) | OpenLesson | Playground | Present => true,
            MakeLesson | EditLessonFile | Exercises => true,
            Palette | Shortcuts | About | SavePicture(_) | Show(View::Chart) => true,
            Zoom(_) | ActualSize | FocusMenus => !inspector.is_presenting,
            Retrace(direction) => {
                shown.is_some_and(|session| session.output.can_retrace(direction))
            }
            Reload => {
                inspector.reload_request().is_some() || inspector.reloadable_lesson().is_some()
            }
            Show(view) => {
                inspector.session.as_ref().is_some_and(|session| view.applies_to(session))
            }
            ExportAll | Combine => inspector.batch.is_some(),
            SaveSummary => inspector.batch.as_ref().is_some_and(|batch| batch.is_judged()),
            FixFile => shown.is_some_and(|session| session.fixable_file().is_some()),
            FixAll => inspector.batch.as_ref().is_some_and(|batch| !batch.places.is_empty()),
            UndoFix => inspector.can_undo_fix(),
            SaveContainer => {
                inspector.batch.as_ref().is_some_and(|batch| batch.container_copy().is_some())
            }
            Share => inspector.batch.as_ref().zip(shown).is_some_and(|(batch, session)| {
                session.has_choices() && batch.place_of(session).is_some()
            }),
            ReopenPrevious => inspector.has_previous(),
            ListedFile(direction) => {
                inspector.batch.as_ref().and_then(|batch| batch.neighbour(direction)).is_some()
            }
            Copy(_) => shown.is_some_and(|session| !session.selected().is_empty()),
            LessonStep(Backward) => inspector.tour.as_ref().is_some_and(|tour| tour.index > 0),
            LessonStep(Forward) | LeaveLesson | EditLesson => inspector.tour.is_some(),
            Explanation(_) => shown.is_some_and(|session| session.has_explanations()),
            ShowStored => shown.is_some_and(|session| session.is_garbled()),
            Fold(_) => !inspector.is_presenting && shown.is_some(),
            SaveLesson | SaveLessonAs => inspector.recording.step().is_some(),
            LessonHandout => inspector.tour.is_some() || inspector.recording.step().is_some(),
            Overview => inspector.batch.is_some() && inspector.overview().is_none(),
            Close if inspector.batch.is_some() => true,
            Close | AddStep | SaveBytesPicture | ViewHandout => {
                inspector.session.is_some() || inspector.shows_playground
            }
            _ => shown.is_some(),
        }
    }

    /// Whether it is on, if it is a setting.
    fn is_on(self, inspector: &Inspector) -> Option<bool> {
        match self {
            SizeLimit(limit) => Some(inspector.settings.size_limit == limit),
            UseTheme(theme) => Some(inspector.settings.theme == theme),
            _ => None,
        }
    }

    pub fn menu_item(self, ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
        let item = match self.is_on(inspector) {
            Some(is_on) => ui.radio(is_on, self.title()),
            None => {
                let button = Button::new(self.title()).shortcut_text(self.shortcut_text(ui.ctx()));
                ui.add_enabled(self.is_possible(inspector), button)
            }
        };
        if item.gained_focus() {
            item.scroll_to_me(None);
        }
        if item.clicked() {
            out.act(self);
            ui.close();
        }
    }

    pub fn button(self, ui: &mut Ui, button: Button, out: &mut Outbox) {
        let hint = format!("{}   {}", self.title(), self.shortcut_text(ui.ctx()));
        if ui.add(button).on_hover_text(hint.trim_end()).clicked() {
            out.act(self);
        }
    }

    pub fn plain_button(self, ui: &mut Ui, out: &mut Outbox) {
        self.button(ui, Button::new(self.title()), out);
    }

    /// A button that is greyed out while the action is not possible.
    pub fn button_if_possible(
        self,
        ui: &mut Ui,
        title: &str,
        inspector: &Inspector,
        out: &mut Outbox,
    ) {
        ui.add_enabled_ui(self.is_possible(inspector), |ui| {
            self.button(ui, Button::new(title), out)
        });
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Text,
    Hex,
    Offset,
    Line,
}

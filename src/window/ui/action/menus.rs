//! Every action, in its place in the menus.

use std::sync::LazyLock;

use super::Action::{self, *};
use super::Mode;
use crate::read::search::Direction::{self, Backward, Forward};
use crate::window::lesson;
use crate::window::state::{CopyAs, Side, Theme, View};
use crate::window::ui::capture::CaptureArea;

pub const SIZE_LIMIT: &str = "Size limit for fetching and unpacking";

pub struct Menu {
    pub title: &'static str,
    pub parts: Vec<MenuPart>,
}

pub enum MenuPart {
    /// With a line above it.
    Group(Vec<Action>),
    Submenu(&'static str, Vec<Action>),
    RecentFiles,
}

impl Menu {
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.parts.iter().flat_map(|part| match part {
            MenuPart::Group(actions) | MenuPart::Submenu(_, actions) => actions.iter().copied(),
            MenuPart::RecentFiles => Default::default(),
        })
    }
}

/// Every form of copy but plain text.
pub fn copies_as_code() -> Vec<Action> {
    CopyAs::ALL.into_iter().filter(|&form| form != CopyAs::Text).map(Copy).collect()
}

/// In each menu, what only a programmer wants comes last.
pub fn all() -> &'static [Menu] {
    static MENUS: LazyLock<Vec<Menu>> = LazyLock::new(|| {
        let group = |actions: &[Action]| MenuPart::Group(actions.into());
        let both = |action: fn(Direction) -> Action| group(&[action(Forward), action(Backward)]);
        let file = vec![
            group(&[Open, OpenFolder, OpenPath, OpenUrl, TypeText]),
            MenuPart::RecentFiles,
            group(&[Reload, ReopenPrevious]),
            group(&[Export, ExportAll, Combine, SaveContainer]),
            group(&[SaveReport, SaveSummary]),
            group(&[FixFile, FixAll, UndoFix]),
            group(&[SaveRecipe, ApplyRecipe, Share]),
            group(&[
                SavePicture(CaptureArea::View),
                SavePicture(CaptureArea::Window),
                SaveBytesPicture,
            ]),
            MenuPart::Submenu(
                SIZE_LIMIT,
                [100 << 20, 1 << 30, 4 << 30, 16 << 30].map(SizeLimit).into(),
            ),
            group(&[Close, Quit]),
        ];
        let edit = vec![
            group(&[Retrace(Backward), Retrace(Forward)]),
            group(&[Edit, FillIn]),
            group(&[Copy(CopyAs::Text), Paste, SelectAll]),
            group(&[Compare, CopyReport]),
            MenuPart::Group(copies_as_code()),
        ];
        let view = vec![
            MenuPart::Submenu("Show", View::ALL.map(Show).into()),
            group(&[Encoding(Forward), Encoding(Backward), FindEncoding, TogglePin]),
            group(&[Explanation(Forward), Explanation(Backward), ShowStored]),
            group(&[Fold(Side::Left), Fold(Side::Right)]),
            group(&[Present, Zoom(Forward), Zoom(Backward), ActualSize]),
            MenuPart::Submenu(
                "Theme",
                [Theme::System, Theme::Light, Theme::Dark].map(UseTheme).into(),
            ),
        ];
        let go = vec![
            group(&[Search(Mode::Text), FindAgain(Forward), FindAgain(Backward)]),
            both(Issue),
            group(&[Overview, ListedFile(Forward), ListedFile(Backward)]),
            group(&[Mode::Line, Mode::Offset, Mode::Hex].map(Search)),
            both(NonAscii),
            both(Malformed),
        ];
        let learn = vec![
            MenuPart::Group((0..lesson::bundled().len()).map(Lesson).collect()),
            group(&[OpenLesson, Playground]),
            group(&[LessonStep(Forward), LessonStep(Backward), LeaveLesson]),
            group(&[MakeLesson, AddStep, EditLesson, EditLessonFile, SaveLesson, SaveLessonAs]),
            group(&[LessonHandout, ViewHandout, Exercises]),
        ];
        let help = vec![group(&[Palette, Shortcuts, FocusMenus]), group(&[About])];
        [
            ("File", file),
            ("Edit", edit),
            ("View", view),
            ("Go", go),
            ("Learn", learn),
            ("Help", help),
        ]
        .map(|(title, parts)| Menu { title, parts })
        .into()
    });
    &MENUS
}

//! The keys of each action, by each platform's custom.

use egui::os::OperatingSystem;
use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::Action::{self, *};
use super::Mode;
use crate::read::search::Direction::{Backward, Forward};
use crate::window::state::{CopyAs, Side, View};
use crate::window::ui::capture::CaptureArea;

type Binding = (Action, Modifiers, Key);

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// A Mac's function keys need Fn, and Cmd+G finds again.
const MAC: &[Binding] = &[
    (FindAgain(Forward), COMMAND, Key::G),
    (FindAgain(Backward), COMMAND_SHIFT, Key::G),
    (Search(Mode::Offset), COMMAND, Key::J),
    (Search(Mode::Line), COMMAND_SHIFT, Key::J),
    (Issue(Forward), COMMAND, Key::CloseBracket),
    (Issue(Backward), COMMAND, Key::OpenBracket),
    (ListedFile(Forward), COMMAND.plus(ALT), Key::ArrowRight),
    (ListedFile(Backward), COMMAND.plus(ALT), Key::ArrowLeft),
    (Present, COMMAND, Key::Enter),
    (Shortcuts, COMMAND, Key::Slash),
];

const WINDOWS: &[Binding] = &[(Retrace(Forward), COMMAND, Key::Y), (Quit, ALT, Key::F4)];

const NOT_MAC: &[Binding] = &[
    (Search(Mode::Offset), COMMAND, Key::G),
    (Search(Mode::Line), COMMAND_SHIFT, Key::G),
    (Overview, ALT, Key::Home),
    (ListedFile(Forward), COMMAND, Key::PageDown),
    (ListedFile(Backward), COMMAND, Key::PageUp),
];

const EVERYWHERE: &[Binding] = &[
    (Open, COMMAND, Key::O),
    (OpenFolder, COMMAND_SHIFT, Key::O),
    (ExportAll, COMMAND_SHIFT, Key::E),
    (OpenPath, COMMAND, Key::L),
    (OpenUrl, COMMAND, Key::U),
    (TypeText, COMMAND, Key::N),
    (Reload, COMMAND, Key::R),
    (ReopenPrevious, COMMAND_SHIFT, Key::T),
    (Export, COMMAND, Key::E),
    (Export, COMMAND, Key::S),
    (SavePicture(CaptureArea::View), COMMAND_SHIFT, Key::S),
    (Close, COMMAND, Key::W),
    (Quit, COMMAND, Key::Q),
    (Retrace(Backward), COMMAND, Key::Z),
    (Retrace(Forward), COMMAND_SHIFT, Key::Z),
    (Retrace(Forward), COMMAND, Key::Y),
    (Copy(CopyAs::Text), COMMAND, Key::C),
    (Copy(CopyAs::Hex), COMMAND_SHIFT, Key::C),
    (CopyReport, COMMAND_SHIFT, Key::R),
    (Paste, COMMAND, Key::V),
    (SelectAll, COMMAND, Key::A),
    (Compare, COMMAND, Key::D),
    (Search(Mode::Text), COMMAND, Key::F),
    (Search(Mode::Hex), COMMAND_SHIFT, Key::F),
    (FindAgain(Forward), NONE, Key::F3),
    (FindAgain(Backward), SHIFT, Key::F3),
    (Issue(Forward), NONE, Key::F4),
    (Issue(Backward), SHIFT, Key::F4),
    (NonAscii(Forward), NONE, Key::F7),
    (NonAscii(Backward), SHIFT, Key::F7),
    (Malformed(Forward), NONE, Key::F8),
    (Malformed(Backward), SHIFT, Key::F8),
    (Edit, NONE, Key::F2),
    (Show(View::Page), NONE, Key::F6),
    (Show(View::Bytes), COMMAND, Key::Num1),
    (Show(View::Text), COMMAND, Key::Num2),
    (Show(View::Table), COMMAND, Key::Num3),
    (Show(View::Issues), COMMAND, Key::Num4),
    (Show(View::Issues), NONE, Key::F9),
    (Show(View::Clients), COMMAND, Key::Num6),
    (Show(View::Response), COMMAND, Key::Num7),
    (Show(View::Chart), COMMAND, Key::Num8),
    (Playground, COMMAND, Key::Num9),
    (Encoding(Forward), ALT, Key::ArrowDown),
    (Encoding(Backward), ALT, Key::ArrowUp),
    (Fold(Side::Left), COMMAND, Key::B),
    (Fold(Side::Right), COMMAND_SHIFT, Key::B),
    (AddStep, COMMAND_SHIFT, Key::A),
    (FindEncoding, COMMAND, Key::K),
    (TogglePin, COMMAND, Key::P),
    (Zoom(Forward), COMMAND, Key::Plus),
    (Zoom(Forward), COMMAND, Key::Equals),
    (Zoom(Backward), COMMAND, Key::Minus),
    (ActualSize, COMMAND, Key::Num0),
    (LessonStep(Forward), ALT, Key::ArrowRight),
    (LessonStep(Backward), ALT, Key::ArrowLeft),
    (Present, NONE, Key::F5),
    (Palette, COMMAND_SHIFT, Key::P),
    (Shortcuts, NONE, Key::F1),
    (FocusMenus, NONE, Key::F10),
];

/// The first binding of an action is the one that is shown.
fn bindings(os: OperatingSystem) -> impl Iterator<Item = &'static Binding> {
    let own = match os {
        OperatingSystem::Mac => [MAC, &[]],
        OperatingSystem::Windows => [WINDOWS, NOT_MAC],
        _ => [NOT_MAC, &[]],
    };
    own.into_iter().flatten().chain(EVERYWHERE)
}

impl Action {
    pub fn shortcut_text(self, ctx: &Context) -> String {
        let found = bindings(ctx.os()).find(|(action, ..)| *action == self);
        let text = found.map(|&(_, modifiers, key)| {
            ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key))
        });
        text.unwrap_or_default()
    }

    /// The action whose shortcut was just pressed. A text field keeps the editing keys.
    pub fn pressed(ctx: &Context) -> Option<Self> {
        let is_typing = ctx.text_edit_focused();
        let is_mac = ctx.os().is_mac();
        let edits = |action: Self| {
            matches!(action, SelectAll | Copy(_) | Paste | Retrace(_))
                || is_mac && matches!(action, LessonStep(_))
        };
        let mut free: Vec<_> =
            bindings(ctx.os()).filter(|binding| !(is_typing && edits(binding.0))).collect();
        // egui lets a shortcut match with extra Shift or Alt held, so those with more come first.
        free.sort_by_key(|(_, held, _)| {
            std::cmp::Reverse([held.shift, held.alt, held.command].map(u8::from).iter().sum::<u8>())
        });
        let found = ctx.input_mut(|input| {
            free.into_iter().find(|&&(_, modifiers, key)| input.consume_key(modifiers, key))
        })?;
        // An arrow would otherwise move the focus as well.
        ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        Some(found.0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::menus;
    use super::*;

    #[test]
    fn no_keys_have_two_meanings_and_none_is_missing_from_the_menus() {
        let listed: Vec<_> = menus::all().iter().flat_map(menus::Menu::actions).collect();
        for os in [OperatingSystem::Mac, OperatingSystem::Windows, OperatingSystem::Nix] {
            for &(action, modifiers, key) in bindings(os) {
                let rival = bindings(os)
                    .find(|other| (other.1, other.2) == (modifiers, key) && other.0 != action);
                assert_eq!(rival, None, "{action:?} on {os:?}");
                assert!(listed.contains(&action), "{action:?}");
            }
        }
    }
}

//! Right-clicks, the order of menus, and a cell's colour.

use super::*;
use crate::window::ui::theme::Palette;

const TABLE: &str = "name,city\nJosÃ©,KÃ¶ln\nAnna,Bonn\n";

impl Window {
    fn right_click(&mut self, name: &str) {
        self.node(name).click_secondary();
        self.settle();
    }

    #[track_caller]
    fn assert_in_order(&self, names: &[&str]) {
        assert!(names.iter().map(|name| self.node(name).rect().top()).is_sorted(), "{names:?}");
    }
}

#[test]
fn a_right_click_acts_on_the_cell_under_the_pointer() {
    let mut window = Window::with_file("a.csv", TABLE);
    window.click("Anna");
    window.right_click("Bonn");
    assert_eq!(window.copy_with("Copy as text"), "Bonn");
    window.press(Modifiers::COMMAND, Key::A);
    window.right_click("Anna");
    window.click("Correct this cell");
    let editor = window.harness.state().inspector.shown().unwrap().editing.editor.as_ref();
    assert_eq!(editor.unwrap().value.before, "Anna");
}

#[test]
fn a_right_click_keeps_a_selection_that_it_falls_in() {
    let mut window = Window::with_file("a.txt", "abc");
    window.click("LATIN SMALL LETTER A");
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    window.right_click("LATIN SMALL LETTER B, byte");
    assert_eq!(window.copy_with("Copy as text"), "ab");
    window.right_click("LATIN SMALL LETTER C, byte");
    assert_eq!(window.copy_with("Copy as hex"), "63");
}

#[test]
fn a_table_has_what_programmers_want_last() {
    let mut window = Window::with_file("a.csv", TABLE);
    window.right_click("Bonn");
    window.assert_in_order(&["Correct this cell", "Copy as text", "Copy for a program"]);
    window.assert_hides("Copy as hex");
    window.click("Copy for a program");
    assert_eq!(window.copy_with("Copy as hex"), "42 6F 6E 6E");
    window.click("Edit");
    window.assert_in_order(&["Correct this cell", "Copy as text", "Select all", "Copy as hex"]);
    window.key(Key::Escape);
    window.click("File");
    window.assert_in_order(&["Save a recipe…", "Apply a recipe…", "Size limit"]);
    window.assert_hides("decisions");
}

#[test]
fn a_garbled_cell_is_green_only_once_it_is_repaired() {
    let fill_of = |window: &Window, text: &str| {
        let cell = window.node(text).rect();
        window.harness.output().shapes.iter().rev().find_map(|clipped| match &clipped.shape {
            egui::Shape::Rect(drawn) if cell.expand(1.0).contains_rect(drawn.rect) => {
                Some(drawn.fill)
            }
            _ => None,
        })
    };
    let mut window = Window::with_file("a.csv", TABLE);
    let ctx = window.harness.ctx.clone();
    let ui = egui::Ui::new(ctx, egui::Id::unique("palette"), egui::UiBuilder::new());
    let palette = Palette::of(&ui);
    assert_eq!(fill_of(&window, "KÃ¶ln"), Some(palette.amber.fill));
    window.click("After");
    assert_eq!(fill_of(&window, "Köln"), Some(palette.green.fill));
}

#[test]
fn a_tooltip_goes_when_a_dialog_opens_under_it() {
    const HINT: &str = "Naming the language helps the guess.";
    let mut window = Window::with_file("a.txt", b"caf\xe9 cr\xe8me");
    window.node("Language").hover();
    window.harness.run_steps(8);
    window.assert_shows(&[HINT]);
    window.press(Modifiers::COMMAND, Key::E);
    window.assert_shows(&["Save as"]);
    window.assert_hides(HINT);
}

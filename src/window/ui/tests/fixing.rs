//! Fixing files where they lie, and filling in lost letters from another file.

use super::*;

const GARBLED: &str = "La crÃ¨me brÃ»lÃ©e\r\n";
const SOUND: &str = "La crème brûlée\r\n";

#[test]
fn the_ticked_files_of_a_folder_are_fixed_and_given_back() {
    let mut window = Window::new();
    std::fs::create_dir(window.path("in")).unwrap();
    for (name, text) in [("a.txt", GARBLED), ("b.txt", GARBLED), ("c.txt", "M\u{fffd}ller\n")] {
        window.write(&format!("in/{name}"), text);
    }
    window.drop_files(&[window.path("in")]);
    window.finish_checking();
    window.click("Fix these files…");
    window.assert_shows(&["La crÃ¨me brÃ»lÃ©e → La crème brûlée", "In c.txt, line 1 stays"]);
    window.harness.get_by_role_and_label(Role::CheckBox, "b.txt").click();
    window.settle();
    assert_eq!(window.read("in/a.txt"), GARBLED);
    window.click("Write 1 file");
    window.finish_checking();
    window.assert_shows(&["Fixed 1 file."]);
    assert_eq!([window.read("in/a.txt"), window.read("in/b.txt")], [SOUND, GARBLED]);
    window.click("Undo the fix");
    window.assert_shows(&["Gave back 1 file."]);
    assert_eq!(window.read("in/a.txt"), GARBLED);
}

#[test]
fn a_file_that_was_edited_while_the_dialog_was_open_is_left() {
    let mut window = Window::with_file("a.txt", GARBLED);
    window.click("Fix this file…");
    window.write("a.txt", "new work");
    window.click("Write 1 file");
    window.assert_shows(&["No file has changed.", "another program changed it"]);
    assert_eq!(window.read("a.txt"), "new work");
}

#[test]
fn lost_letters_are_filled_in_with_their_source_and_written_in_place() {
    let damaged = "id,name\n1,Jos\u{fffd}\n9,M\u{fffd}ller\n";
    let mut window = Window::with_file("a.csv", damaged);
    window.desktop.borrow_mut().picked =
        Some(window.write("old.csv", "id,name\n2,Müller\n1,José\n"));
    window.click("Issues");
    window.click("Fill in from another file…");
    window.finish_checking();
    window.assert_shows(&["Filled in 1 cell from old.csv.", "From old.csv, cell B3"]);
    window.click("Müller, from old.csv, cell B2");
    window.finish_checking();
    window.assert_shows(&["From old.csv, cell B2"]);
    window.command("Fix this file");
    window.click("Write 1 file");
    window.click("Close");
    window.finish_checking();
    assert_eq!(window.read("a.csv"), "id,name\n1,José\n9,Müller\n");
    assert_eq!(window.harness.state().inspector.unsaved(), None);
    window.command("Undo the last fix");
    assert_eq!(window.read("a.csv"), damaged);
}

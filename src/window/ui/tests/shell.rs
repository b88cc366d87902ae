//! What surrounds the views: menus, the palette, what is remembered, and several files.

use egui::os::OperatingSystem;

use super::*;

#[test]
fn the_palette_the_sheet_and_the_menus_share_their_commands() {
    let mut window = Window::with_file("a.txt", "é");
    window.command("view tex");
    window.assert_shows(&["Text view"]);
    window.command("no such thing");
    window.assert_shows(&["No command has those words."]);
    window.key(Key::Escape);
    window.key(Key::F1);
    window.assert_shows(&["Keyboard shortcuts", "Presentation mode", "Ctrl+Shift+P"]);
    window.key(Key::Escape);
    window.click("Help");
    window.click("About Mojiscope");
    window.assert_shows(&[env!("CARGO_PKG_VERSION"), "Noto fonts", "SIL Open Font License"]);
}

#[test]
fn the_menus_work_by_keyboard_alone() {
    let mut window = Window::with_file("a.txt", "é");
    for key in [
        Key::F10,
        Key::ArrowRight,
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowDown,
        Key::ArrowDown,
        Key::Enter,
    ] {
        window.key(key);
    }
    window.assert_shows(&["You are reading this as windows-1252"]);
}

#[test]
fn command_g_finds_again_on_a_mac_and_goes_to_an_offset_elsewhere() {
    for (os, shown) in
        [(OperatingSystem::Mac, "Selected: byte 2,"), (OperatingSystem::Windows, "Go to offset")]
    {
        let mut window =
            Window::built_by(Harness::builder().with_os(os), Rc::new(tempfile::tempdir().unwrap()));
        window.open(&window.write("a.txt", "x x x"));
        window.press(Modifiers::COMMAND, Key::F);
        window.enter("x");
        window.press(Modifiers::COMMAND, Key::G);
        window.assert_shows(&[shown]);
    }
}

#[test]
fn every_control_has_a_name() {
    let mut window = Window::new();
    let check = |window: &Window| {
        for node in window.harness.root().children_recursive() {
            let inner = node.accesskit_node();
            let is_control = inner.data().supports_action(egui::accesskit::Action::Focus);
            assert!(!is_control || !name(&node).is_empty(), "{node:?} among {:?}", window.texts());
        }
    };
    check(&window);
    window.drop_files(&[window.write("a.csv", "a,b\n007,cafÃ©\n"), window.write("b.txt", "")]);
    window.finish_checking();
    check(&window);
    window.click("a.csv");
    let screens = [
        "bytes view",
        "text view",
        "table view",
        "issues view",
        "clients view",
        "chart",
        "find text",
        "compare",
        "export",
        "shortcuts",
        "about",
        "url",
        "playground",
        "lesson 4",
        "type text",
        "presentation",
    ];
    for screen in screens {
        window.command(screen);
        window.finish_checking();
        check(&window);
        window.key(Key::Escape);
    }
}

#[test]
fn theme_zoom_size_and_export_choices_come_back_but_not_pasted_text() {
    let mut window = Window::with_file("a.csv", "a,b\n1,é\n");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("CSV for programs");
    window.click("Separator");
    window.click("With semicolons");
    window.click("Export");
    window.paste("my secret");
    window.command("dark");
    window.press(Modifiers::COMMAND, Key::Plus);
    window.harness.state_mut().remember_window();
    let stored = window.read("settings.json");
    assert!(stored.contains("\"width\": 1280") && !stored.contains("secret"), "{stored}");

    let mut window = Window::in_folder(window.folder);
    window.settle();
    assert_eq!(
        (window.harness.ctx.theme(), window.harness.ctx.zoom_factor()),
        (egui::Theme::Dark, 1.1)
    );
    window.open(&window.write("b.csv", "c,d\n2,ü\n"));
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Export");
    assert_eq!(window.read("b-utf8.csv"), "c;d\r\n2;ü\r\n");
    window.press(Modifiers::COMMAND, Key::E);
    window.enter(window.path("b.tsv").to_str().unwrap());
    assert_eq!(window.read("b.tsv"), "c\td\r\n2\tü\r\n");
}

#[test]
fn dropped_files_are_stepped_through_each_with_its_verdict() {
    let mut window = Window::new();
    let files = [
        window.write("fine.txt", "café"),
        window.write("garbled.txt", "cafÃ© crÃ¨me"),
        window.path("gone.txt"),
    ];
    window.drop_files(&files);
    window.finish_checking();
    window.assert_shows(&["2 of 3 files are damaged or garbled. 1 is sound."]);
    window.command("next file");
    window.assert_shows(&["Cannot read", "Sound · 1 file"]);
    window.click("garbled.txt");
    window.assert_shows(&["File 2 of 3", "you see: Ã©"]);
    window.assert_shows(&["garbled.txt: UTF-8", "gone.txt: cannot be read"]);
    window.click("fine.txt: UTF-8");
    window.assert_shows(&["File 1 of 3", "E WITH ACUTE"]);
}

#[test]
fn stepping_through_files_keeps_the_choices_and_the_pasted_text() {
    let mut window = Window::new();
    window.drop_files(&[window.write("a.txt", "é"), window.write("b.txt", "ü")]);
    window.finish_checking();
    window.command("next file");
    window.click("Read as");
    window.click("windows-1251");
    window.paste("mine");
    window.assert_shows(&["None of the 2 files is shown"]);
    window.command("next file");
    window.command("previous file");
    window.assert_shows(&["File 1 of 2", "CYRILLIC CAPITAL LETTER GHE"]);
    window.command("previous input");
    window.assert_shows(&["None of the 2 files is shown", "LATIN SMALL LETTER M"]);
}

#[test]
fn closing_one_window_keeps_what_another_has_stored() {
    let mut first = Window::with_file("private.txt", "a");
    let mut second = Window::in_folder(Rc::clone(&first.folder));
    second.command("dark");
    second.harness.state_mut().inspector.apply(crate::window::state::Command::ClearRecent);
    first.harness.state_mut().remember_window();
    let stored = first.read("settings.json");
    assert!(stored.contains("dark") && !stored.contains("private"), "{stored}");
}

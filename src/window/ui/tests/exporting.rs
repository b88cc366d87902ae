use super::*;

fn export_to(window: &mut Window, name: &str) {
    let path = window.path(name);
    window.fill("Save as", path.to_str().unwrap());
    window.click("Export");
}

#[test]
fn a_csv_for_excel_is_repaired_cleaned_and_guarded() {
    let source = "name,sum\nJosÃ©,=1+1\nRene\u{301}e,-5\u{200b}\n";
    let mut window = Window::with_file("list.csv", source);
    window.click("Export…");
    window.click("CSV for Excel");
    window.assert_shows(&[
        "Repaired: UTF-8 read as windows-1252 (1)",
        "Invisible character dropped (1)",
        "José,'=1+1",
    ]);
    window.click("Export");
    window.assert_shows(&["Exported to"]);
    assert_eq!(window.read("list-utf8.csv"), "\u{feff}name,sum\r\nJosé,'=1+1\r\nRenée,-5\r\n");
    assert_eq!(window.read("list.csv"), source);
}

#[test]
fn each_switch_changes_the_preview_and_the_file() {
    let mut window = Window::with_file("list.csv", "a\u{a0}b,cafÃ©,=x\n");
    window.click("Export…");
    for switch in ["CSV for programs", "Make odd spaces plain", "Repair garbled characters"] {
        window.click(switch);
    }
    window.assert_shows(&["a\u{a0}b,cafÃ©,=x", "1 garbled character left unrepaired"]);
    export_to(&mut window, "out.csv");
    assert_eq!(window.read("out.csv"), "a\u{a0}b,cafÃ©,=x\r\n");
}

#[test]
fn a_page_is_exported_in_the_chosen_reading_and_declares_utf8() {
    let mut window = Window::with_file("a.html", b"<head><title>\xa4 5</title>");
    window.find_encoding("latin9");
    window.key(Key::Enter);
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("a-utf8.html"), r#"<head><meta charset="utf-8"><title>€ 5</title>"#);
}

#[test]
fn undecodable_bytes_need_consent() {
    let mut window = Window::with_file("a.txt", b"\xc3\xa9\xc3\xa9\xff");
    window.click("Export…");
    window.click("Export");
    assert!(!window.path("a-utf8.txt").exists());
    window.click("Accept the loss: write � for 1 undecodable sequence (the first at byte 4)");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "éé\u{FFFD}");
}

#[test]
fn the_source_is_refused_and_another_file_is_replaced_only_by_name() {
    let mut window = Window::with_file("a.txt", b"caf\xe9");
    let other = window.write("other.txt", "old");
    window.click("Export…");
    // Saved again by an editor, it is a new file under the old name.
    let source = window.path("a.txt");
    std::fs::rename(window.write("draft", b"caf\xe9"), &source).unwrap();
    window.fill("Save as", source.to_str().unwrap());
    window.assert_shows(&["That is the source"]);
    window.fill("Save as", other.to_str().unwrap());
    window.key(Key::Enter);
    assert_eq!(window.read("other.txt"), "old");
    window.click("Replace the existing file");
    assert_eq!(
        (window.read("other.txt"), std::fs::read(source).unwrap()),
        ("café".into(), b"caf\xe9".into())
    );
}

#[test]
fn a_failed_write_names_its_cause_and_can_be_tried_again() {
    let mut window = Window::with_file("a.txt", "é");
    window.click("Export…");
    export_to(&mut window, "no/such/folder.txt");
    window.assert_shows(&["there is no such file or folder"]);
    export_to(&mut window, "out.txt");
    assert_eq!(window.read("out.txt"), "é");
}

/// Opens `source`, clicks each of `switches` in the export dialog, and exports to `destination`.
pub fn export_by_clicking(source: &Path, switches: &[&str], destination: &Path) {
    let mut window = Window::new();
    window.open(source);
    window.finish_checking();
    window.click("Export…");
    window.wait_for("Save as");
    switches.iter().for_each(|switch| window.click(switch));
    window.fill("Save as", destination.to_str().unwrap());
    window.click("Export");
    window.assert_shows(&["Exported to"]);
}

#[test]
fn the_preview_follows_the_name_and_the_name_follows_a_later_choice() {
    let mut window = Window::with_file("a.csv", "a,b\n1,2\n");
    window.click("Export…");
    window.fill("Save as", window.path("out.tsv").to_str().unwrap());
    window.assert_shows(&["with tabs instead of commas"]);
    window.click("Excel workbook");
    window.click("Export");
    assert!(std::fs::read(window.path("out.xlsx")).unwrap().starts_with(b"PK"));
}

#[test]
fn a_choice_outlives_a_reload_and_another_format_and_is_undone() {
    let mut window = Window::with_file("a.csv", "a,b\ncafÃ©,thÃ©\n");
    window.click("Show the issues");
    window.click("Revert cell B2");
    window.command("Reload");
    window.click("Export…");
    window.click("Text");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "a,b\ncafé,thÃ©\n");
    window.click("Undo");
    window.click("Undo");
    assert_eq!(window.copy_with("Copy the result"), "a,b\r\ncafé,thé\r\n");
}

#[test]
fn a_dump_keeps_its_binary_values_whatever_its_size() {
    for rows in [1, 12_000] {
        let dump = |names: &str, text: &[u8]| {
            let start = format!("SET NAMES {names};\nCREATE TABLE `t` (a text, b blob);\n");
            let row = [b"INSERT INTO t VALUES ('", text, b"','\xFF\xD8\x01');\n"].concat();
            [start.into_bytes(), row.repeat(rows)].concat()
        };
        let mut window = Window::with_file("a.sql", dump("latin1", b"caf\xE9"));
        window.finish_checking();
        window.click("Export…");
        window.finish_checking();
        window.click("Export");
        let written = std::fs::read(window.path("a-utf8.sql")).unwrap();
        assert!(written == dump("utf8mb4", "café".as_bytes()), "{rows}");
    }
}

#[test]
fn an_error_page_is_exported_only_when_that_is_asked_for() {
    let mut window = Window::with_file("a.http", "HTTP/1.1 404 Not Found\r\n\r\nNo such page");
    window.click("Export…");
    export_to(&mut window, "page.txt");
    assert!(!window.path("page.txt").exists());
    window.click("Export the server’s error page");
    window.click("Export");
    assert_eq!(window.read("page.txt"), "No such page");
}

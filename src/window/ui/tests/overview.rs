//! What a folder, an archive or a crawl opens on.

use std::io::{Cursor, Write};

use super::*;
use crate::report::verdict::Tone;

const SOUND: &str = "Un café crème, s’il vous plaît.\n";
const GARBLED: &str = "Un cafÃ© crÃ¨me, sâ€™il vous plaÃ®t.\n";
const LOST: &str = "Herr M\u{FFFD}ller aus Köln\n";

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

impl Window {
    /// Makes the folder `in`, and opens it.
    fn drop_folder(
        &mut self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) {
        for (name, bytes) in files {
            let name = format!("in/{}", name.as_ref());
            std::fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
            self.write(&name, bytes);
        }
        self.drop_files(&[self.path("in")]);
    }

    fn with_folder(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let mut window = Self::new();
        window.drop_folder(files);
        window.finish_checking();
        window
    }

    fn tone_of_all(&self) -> Tone {
        self.harness.state().inspector.overview().unwrap().verdict().tone
    }
}

#[test]
fn a_folder_opens_on_its_causes_worst_first_and_is_never_green_on_the_way() {
    let text = |number| match number {
        520..528 => GARBLED,
        528.. => LOST,
        _ => SOUND,
    };
    let notes = (2..=531).map(|number| (format!("notes/{number:03}.txt"), text(number)));
    let mut window = Window::new();
    window.drop_folder(notes.chain([("README.md".into(), "Read me.\n")]));
    while window.harness.state().is_busy() {
        assert_ne!(window.tone_of_all(), Tone::Fine);
        window.harness.step();
    }
    window.settle();
    window.assert_shows(&["12 of 531 files are damaged or garbled. 519 are sound."]);
    window.assert_hides("README");
    let causes = [
        "Lost letters · 4 files",
        "Garbled: UTF-8 read as windows-1252 · 8 files",
        "Sound · 519 files",
    ];
    assert!(causes.map(|cause| window.node(cause).rect().top()).is_sorted());
    window.assert_hides("notes/527.txt");
    window.click("Show 3 more");
    window.click("notes/527.txt");
    window.assert_shows(&["527.txt  ·", "in: 12 of 531 files are damaged or garbled."]);
    window.click("Back to the overview");
    window.assert_shows(&["Sound · 519 files", "notes/527.txt"]);
    window.click("Sound · 519 files");
    window.assert_shows(&["README.md"]);
    // Only the rows in sight are laid out.
    assert!(window.texts().len() < 80);
}

#[test]
fn the_keyboard_goes_to_a_file_and_back_and_on_to_the_next() {
    let mut window =
        Window::with_folder([("a.txt", SOUND), ("b.txt", GARBLED), ("c.txt", GARBLED)]);
    [Key::ArrowDown, Key::ArrowDown, Key::Enter].into_iter().for_each(|key| window.key(key));
    window.assert_shows(&["b.txt  ·"]);
    window.press(Modifiers::ALT, Key::Home);
    window.assert_shows(&["2 of 3 files are garbled. 1 is sound."]);
    [Key::ArrowDown, Key::Enter].into_iter().for_each(|key| window.key(key));
    window.assert_shows(&["c.txt  ·"]);
    window.press(Modifiers::COMMAND, Key::PageDown);
    window.assert_shows(&["a.txt  ·"]);
}

#[test]
fn an_edit_survives_a_visit_to_the_overview() {
    let mut window = Window::with_folder([("a.csv", "id,name\n1,JosÃ©\n"), ("b.txt", SOUND)]);
    window.click("Show the first");
    window.click("JosÃ©");
    window.key(Key::F2);
    window.enter("Pepe");
    window.click("Back to the overview");
    window.click("Export all…");
    window.enter(window.path("out").to_str().unwrap());
    window.wait_for("2 written");
    assert!(window.read("out/a.csv").contains("1,Pepe"));
}

#[test]
fn only_a_folder_that_is_sound_to_its_depths_is_green() {
    let with_inner = |text| {
        let inner = archive(&[("one.txt", SOUND), ("two.txt", text)]);
        Window::with_folder([("a.txt", SOUND.into()), ("inner.zip", inner)])
    };
    let window = with_inner(SOUND);
    window.assert_shows(&["All 2 files are sound."]);
    assert_eq!(window.tone_of_all(), Tone::Fine);
    with_inner(GARBLED).assert_shows(&["1 of 2 files is garbled.", "inner.zip: In two.txt:"]);
}

#[test]
fn an_archive_that_is_cut_short_is_not_green() {
    let whole = archive(&[("a.txt", SOUND), ("b.txt", SOUND), ("c.txt", SOUND)]);
    let window = Window::with_file("a.zip", &whole[..whole.len() - 30]);
    assert_eq!(window.tone_of_all(), Tone::Damaged);
}

#[test]
fn a_crawl_is_told_by_cause() {
    let record = |(page, status, charset): (&str, u16, &str)| {
        let http = format!(
            "HTTP/1.1 {status} X\r\nContent-Type: text/html; charset={charset}\r\n\r\n<p>{SOUND}"
        );
        format!(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://shop.example/{page}\r\n\
             Content-Type: application/http; msgtype=response\r\nContent-Length: {}\r\n\r\n{http}\r\n\r\n",
            http.len()
        )
    };
    let pages = [("a?p=1", 200, "utf-8"), ("a?p=2", 404, "utf-8"), ("c", 200, "iso-8859-1")];
    let mut window = Window::with_file("a.warc", pages.map(record).concat());
    window.assert_shows(&["1 of 3 responses can be misread. 1 needs a look and 1 is sound."]);
    window.assert_shows(&["Status 404 · 1 response", "Wrong header: says iso-8859-1"]);
    window.assert_shows(&["shop.example", "1 response · fix in the server"]);
    window.click("Save summary as CSV…");
    window.enter(window.path("rows.csv").to_str().unwrap());
    let rows = window.read("rows.csv");
    assert!(rows.contains("\r\nhttps://shop.example/a?p=2,shop.example,404,"), "{rows}");
    assert_eq!(rows.lines().count(), 4);
    window.click("https://shop.example/c");
    window.assert_shows(&["Response 3 of 3", "/a (no. 1)", "/a (no. 2)"]);
}

#[test]
fn a_mailbox_has_an_overview_and_one_message_or_one_file_opens_at_once() {
    let part = |text| format!("--b\nContent-Type: text/plain; charset=utf-8\n\n{text}");
    let message = format!(
        "From: a@example.com\nSubject: Tea\nContent-Type: multipart/mixed; boundary=b\n\n{}{}--b--\n",
        part(SOUND),
        part(GARBLED)
    );
    let window = Window::with_file("a.eml", &message);
    window.assert_shows(&["Part 1 of 2", "a.eml: 1 of 2 parts is garbled."]);
    let mailbox = format!("From a@example.com Mon Jan  1 00:00:00 2024\n{message}\n").repeat(2);
    Window::with_file("a.mbox", mailbox).assert_shows(&["Sound · 2 parts"]);
    let window = Window::with_file("a.zip", archive(&[("a.txt", SOUND)]));
    window.assert_shows(&["File 1 of 1"]);
    window.assert_hides("Back to the overview");
}

#[test]
fn long_paths_are_cut_to_what_differs() {
    let path = |region| format!("exports/{region}/monthly-reports/final-versions/list.txt");
    let mut window = Window::with_folder(["north", "south"].map(|region| (path(region), GARBLED)));
    window.click("Show the first");
    window.finish_checking();
    window.assert_shows(&["…north/…", "…south/…"]);
    assert!(window.node("…north/…").value().unwrap().ends_with("list.txt"));
}

#[test]
fn export_stays_in_one_place() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Tea").unwrap();
    let place = |window: &Window| window.node("Export…").rect();
    let usual = place(&Window::with_file("a.txt", SOUND));
    assert_eq!(place(&Window::with_file("a.html", "<meta charset=utf-8><p>é")), usual);
    assert_eq!(place(&Window::with_file("a.xlsx", book.save_to_buffer().unwrap())), usual);
    let mut window = Window::with_file("a.zip", archive(&[("a.txt", SOUND), ("b.txt", GARBLED)]));
    let of_all = window.node("Export all…").rect();
    assert_eq!(place(&window), usual);
    window.click("b.txt");
    assert_eq!((place(&window), window.node("Export all…").rect()), (usual, of_all));
}

#[test]
fn workbooks_are_proposed_where_excel_would_alter_a_table() {
    let tables = |code| {
        [
            ("a.csv", "town,code\nParis,75001\nLyon,69002\n".into()),
            ("b.csv", format!("town,code\nNice,{code}\nPau,64000\n")),
        ]
    };
    for (code, written) in [("06000", "out/b.xlsx"), ("16000", "out/b.csv")] {
        let mut window = Window::with_folder(tables(code));
        window.click("Export all…");
        window.enter(window.path("out").to_str().unwrap());
        window.wait_for("2 written");
        assert!(window.path(written).exists(), "{written}");
    }
    let mut window = Window::with_folder(tables("06000"));
    window.click("Export all…");
    window
        .assert_shows(&["Workbooks are proposed, since as CSV Excel would alter cells in 1 file."]);
    window.type_text(window.path("out").to_str().unwrap());
    window.click("CSV for Excel");
    window.assert_shows(&["As CSV, Excel would alter cells in 1 file."]);
    window.harness.get_all_by_label("Export").last().unwrap().click();
    window.wait_for("2 written");
    assert!(window.path("out/b.csv").exists());
}

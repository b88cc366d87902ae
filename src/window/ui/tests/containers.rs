//! Folders and archives in the window.

use std::io::{Cursor, Write};

use super::*;
use crate::read::charset::{encode, named};

const RUSSIAN: &str = "город,товар\r\nМосква,чёрный хлеб\r\nКазань,зелёный чай\r\n";
const JAPANESE: &str = "都市,商品\r\n東京,緑茶とお菓子\r\n大阪,たこ焼きのソース\r\n";

/// With its names in IBM866 and no flag, as Windows writes them.
fn legacy_archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let stand_in =
        |place: u8, name: &str| char::from(b'Q' + place).to_string().repeat(name.chars().count());
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (place, (name, bytes)) in (0..).zip(members) {
        writer.start_file(stand_in(place, name), zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    let mut archive = writer.finish().unwrap().into_inner();
    for (place, (name, _)) in (0..).zip(members) {
        let (old, new) = (stand_in(place, name), encode(name, named("ibm866")));
        while let Some(at) = archive.windows(old.len()).position(|bytes| bytes == old.as_bytes()) {
            archive[at..at + new.len()].copy_from_slice(&new);
        }
    }
    archive
}

#[test]
fn an_archive_with_legacy_names_is_listed_picked_from_and_exported() {
    let members: [(&str, &[u8]); 2] = [
        ("Письмо клиенту.txt", b"Hello"),
        ("Список товаров.csv", &encode(RUSSIAN, named("windows-1251"))),
    ];
    let mut window = Window::with_file("post.zip", legacy_archive(&members));
    window.finish_checking();
    window.assert_shows(&["1 of 2 files can be misread.", "Not UTF-8: windows-1251 · 1 file"]);
    window.assert_shows(&["Names read as"]);
    window.click("Список товаров.csv");
    window.assert_shows(&["File 2 of 2", "Список товаров.csv  ·"]);
    window.click("Export all…");
    window.enter(window.path("out").to_str().unwrap());
    window.wait_for("2 written, 0 skipped, 0 refused");
    assert_eq!(window.read("out/Список товаров.csv"), format!("\u{FEFF}{RUSSIAN}"));
}

#[test]
fn a_folder_of_tables_in_mixed_encodings_becomes_a_folder_of_right_ones() {
    let mut window = Window::new();
    std::fs::create_dir(window.path("in")).unwrap();
    window.write("in/a.csv", encode(RUSSIAN, named("windows-1251")));
    window.write("in/b.csv", encode(JAPANESE, named("shift_jis")));
    window.drop_files(&[window.path("in")]);
    window.finish_checking();
    window.click("Export all…");
    window.type_text(window.path("out").to_str().unwrap());
    window.click("CSV for programs");
    window.harness.get_all_by_label("Export").last().unwrap().click();
    window.wait_for("2 written");
    for (name, text) in [("out/a.csv", RUSSIAN), ("out/b.csv", JAPANESE)] {
        assert_eq!(window.read(name), text);
    }
}

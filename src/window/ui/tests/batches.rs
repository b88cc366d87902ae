//! Hidden sheets, mail and columns, when all of a list is exported.

use super::*;

#[test]
fn a_hidden_sheet_is_marked_and_is_neither_shown_first_nor_exported() {
    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["Pay", "Teas"] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.set_hidden(name == "Pay").set_active(name == "Teas").write(0, 0, name).unwrap();
    }
    let mut window = Window::with_file("a.xlsx", book.save_to_buffer().unwrap());
    window.finish_checking();
    window.assert_shows(&["Sheet 2 of 2", "Pay: Hidden sheet"]);
    window.click("Export all…");
    window.assert_shows(&["1 hidden sheet will be skipped"]);
    window.enter(window.path("out").to_str().unwrap());
    window.wait_for("1 written, 1 skipped");
    assert!(!window.path("out/Pay.csv").exists());
}

#[test]
fn a_message_is_saved_as_repaired_mail() {
    let head = "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n";
    let mut window = Window::with_file("a.eml", format!("{head}crÃ¨me brÃ»lÃ©e\n"));
    window.finish_checking();
    window.click("Save as repaired mail…");
    window.wait_for("Cancel");
    window.enter(window.path("b.eml").to_str().unwrap());
    window.wait_for("1 message written");
    assert_eq!(window.read("b.eml"), format!("{head}crème brûlée\n"));
}

#[test]
fn a_column_of_codes_in_one_file_is_text_in_all() {
    let mut window = Window::new();
    std::fs::create_dir(window.path("in")).unwrap();
    window.write("in/a.csv", "town,code\nParis,75001\nLyon,69002\n");
    window.write("in/b.csv", "town,code\nNice,06000\nPau,64000\n");
    window.drop_files(&[window.path("in")]);
    window.finish_checking();
    window.click("Export all…");
    window.type_text(window.path("out").to_str().unwrap());
    window.click("Excel workbook");
    window.harness.get_all_by_label("Export").last().unwrap().click();
    window.wait_for("2 written");
    let mut book: calamine::Xlsx<_> = calamine::open_workbook(window.path("out/a.xlsx")).unwrap();
    let cells = calamine::Reader::worksheet_range_at(&mut book, 0).unwrap().unwrap();
    assert_eq!(cells.get((1, 1)), Some(&calamine::Data::String("75001".into())));
}

//! An analyst's month: mending rows, combining, and the same again by a recipe.

use super::*;

/// Three branches, one of them with a name that its comma has split.
fn month(window: &mut Window, folder: &str) {
    std::fs::create_dir(window.path(folder)).unwrap();
    window.write(&format!("{folder}/a.csv"), "Name;E-Mail;Sum\nAnn;a@x;1.250,50\n");
    window.write(&format!("{folder}/b.csv"), "name,Email,sum\nRoe, Bo,b@x,2.25\nJosÃ©,j@x,1.50\n");
    window.write(&format!("{folder}/c.csv"), "Kunde;Sum\nCy;1.250\n");
    window.drop_files(&[window.path(folder)]);
    window.finish_checking();
}

#[test]
fn a_month_is_combined_with_clicks_and_the_next_by_its_recipe() {
    const WANTED: &str = "Name;E-Mail;Sum;source\r\nAnn;a@x;1.250,50;a.csv\r\nRoe, Bo;b@x;2,25;b.csv\r\nJosé;j@x;1,50;b.csv\r\nCy;;1.250;c.csv\r\n";
    let mut window = Window::new();
    month(&mut window, "may");
    window.click("b.csv");
    window.finish_checking();
    window.click("Issues");
    window.click("Join in “name”, line 2");
    window.finish_checking();
    window.click("Combine into one table…");
    window.assert_shows(&["1 + 2 + 1 = 4 rows from 3 tables", "“Sum” stays text"]);
    window.click("Make them one");
    window.click("Numbers (1,234.5) in c.csv");
    window.click("Take that back: c.csv");
    window.click("Numbers (1.234,5) in c.csv");
    window.click("Match Kunde with");
    window.click("Name");
    window.assert_hides("stays text");
    window.click("CSV for programs");
    window.click("Also list every change");
    window.click("Combine");
    window.assert_shows(&["Wrote 1 + 2 + 1 = 4 rows"]);
    assert_eq!(window.read("may-combined.csv"), WANTED);
    assert!(window.read("may-combined-changes.csv").contains(",name,José\r\n"));
    window.desktop.borrow_mut().picked = Some(window.path("month.toml"));
    window.click("Save a recipe…");
    window.wait_for("Saved the recipe");

    let mut window = Window::in_folder(Rc::clone(&window.folder));
    month(&mut window, "june");
    window.click("Combine into one table…");
    window.click("Apply it");
    window.click("Combine");
    assert_eq!(window.read("june-combined.csv"), WANTED);
}

#[test]
fn a_file_that_stops_the_combination_is_named_and_can_be_opened_or_left_out() {
    let mut window = Window::new();
    let files = [window.write("a.csv", "id,n\n1,2\n"), window.write("b.csv", "id,n\n3,\"4")];
    window.drop_files(&files);
    window.finish_checking();
    window.click("Combine into one table…");
    window.assert_shows(&["b.csv: the quote that opens on line 2 is never closed"]);
    window.click("b.csv");
    window.assert_shows(&["1 row from 1 table"]);
    window.click("b.csv");
    window.click("Open that file");
    window.finish_checking();
    window.click("Issues");
    window.click("Close the quote");
    window.finish_checking();
    window.click("Combine into one table…");
    window.assert_shows(&["1 + 1 = 2 rows"]);
}

#[test]
fn a_line_is_edited_and_its_recipe_is_offered_for_the_same_headings() {
    let mut window = Window::with_file("a.csv", "id,a,b\n1,x,y\n2,x y\n3,x,y\n");
    window.click("Issues");
    window.harness.get_by_label("Text of line 3").focus();
    window.settle();
    window.press(Modifiers::COMMAND, Key::A);
    window.type_text("2,x,y");
    window.click("Use this line");
    window.finish_checking();
    window.assert_shows(&["Row mended as you decided (1)"]);
    window.desktop.borrow_mut().picked = Some(window.path("r.toml"));
    window.command("Save a recipe");
    window.wait_for("Saved the recipe");
    window.open(&window.write("other.csv", "id,c\n1,x\n"));
    window.assert_hides("you last used the recipe");
    window.open(&window.write("b.csv", "ID,a,b\n2,x y\n4,x,y\n"));
    window.click("Apply it");
    window.finish_checking();
    window.click("Issues");
    window.assert_shows(&["Row mended as you decided (1)"]);
}

#[test]
fn export_all_and_a_workbook_come_with_their_lists_of_changes() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["id", "name"]).unwrap();
    sheet.write_row(1, 0, ["K7", "JosÃ©"]).unwrap();
    let mut window = Window::with_file("a.xlsx", book.save_to_buffer().unwrap());
    window.click("Save a repaired workbook…");
    window.click("Also list every change");
    window.click("Save");
    window.wait_for("Saved as");
    window.click("Export all…");
    window.click("Also list every change");
    window.click("Export");
    window.wait_for("1 written");
    for list in ["a-repaired-changes.csv", "a-utf8-changes.csv"] {
        assert!(window.read(list).ends_with(",name,K7\r\n"), "{list}");
    }
}

#[test]
fn saving_an_archive_says_that_its_contents_stay_and_offers_to_repair_them() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("a.txt", zip::write::SimpleFileOptions::default()).unwrap();
    let mut window = Window::with_file("a.zip", zip.finish().unwrap().into_inner());
    window.command("Save the archive");
    window.assert_shows(&["The contents stay as they are"]);
    window.click("Repair the contents too");
    window.assert_shows(&["Export everything in"]);
}

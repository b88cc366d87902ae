use super::*;

const ORDERS: &str =
    "Orders 2025\nzip;item;price\n01067;ThÃ© vert;5\u{a0}000\n10115;Tea;3\n20095;SEPT2;4\n";

#[test]
fn issues_are_grouped_explained_and_stepped_through() {
    let mut window = Window::with_file("a.csv", ORDERS);
    window.click("Issues");
    window.assert_shows(&[
        "Repaired: UTF-8 read as windows-1252 (1)",
        "Odd space made plain (1)",
        "Leading zeros (1)",
        "Codes taken for dates (1)",
    ]);
    window.click("Cell B3");
    window.key(Key::F4);
    window.assert_shows(&["makes the number beside it fail to parse", "Table view"]);
    assert_eq!(window.copy_as("code points"), "U+00A0");
    window.key(Key::F4);
    assert_eq!(window.copy_as("text"), "SEPT2");
    window.key(Key::F4);
    assert_eq!(window.copy_as("text"), "01067");
}

#[test]
fn the_table_is_filtered_previewed_and_split_another_way() {
    let mut window = Window::with_file("a.csv", ORDERS);
    window.click("ThÃ© vert");
    window.assert_shows(&["Thé vert"]);
    window.click("Only rows with issues: 1");
    window.assert_hides("10115");
    window.click("Show the table");
    window.click("As Excel will show");
    window.click("Only rows with issues");
    window.assert_shows(&["2-Sep"]);
    window.assert_hides("01067");
    window.click("Separator to read");
    window.click("Split at commas");
    window.assert_shows(&["20095;SEPT2;4"]);
}

#[test]
fn a_column_is_dragged_wider() {
    let mut window = Window::with_file("a.csv", "a,b\n1,2\n");
    let edge = |window: &Window| window.node("Width of column A").rect().center();
    let (from, to) = (edge(&window), edge(&window) + egui::vec2(90.0, 0.0));
    window.harness.hover_at(from);
    window.settle();
    window.harness.drag_at(from);
    window.settle();
    window.harness.hover_at(to);
    window.settle();
    window.harness.drop_at(to);
    window.settle();
    assert!((edge(&window).x - to.x).abs() < 2.0);
}

#[test]
fn a_title_is_dropped_and_the_separator_chosen_for_programs() {
    let mut window = Window::with_file("a.csv", "Report\nsku;sum\nA1;=1+1\n");
    window.click("Drop the 1 title row above the header (“Report”)");
    window.click("Export…");
    window.click("CSV for programs");
    window.click("Separator to write");
    window.click("With commas");
    window.assert_shows(&[
        r#"csv.reader(open("a-utf8.csv", encoding="utf-8", newline=""), delimiter=",")"#,
    ]);
    window.click("Export");
    assert_eq!(window.read("a-utf8.csv"), "sku,sum\r\nA1,=1+1\r\n");
}

#[test]
fn a_workbook_is_offered_where_a_csv_cannot_help() {
    let mut window = Window::with_file("a.csv", ORDERS);
    window.click("Export…");
    window.click("CSV for Excel");
    window.assert_shows(&["Excel would drop the leading zeros (see cell A3)"]);
    window.click("Use a workbook instead");
    window.click("Export");
    assert!(std::fs::read(window.path("a-utf8.xlsx")).unwrap().starts_with(b"PK"));
}

#[test]
fn two_strings_that_look_the_same_are_told_apart() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::D);
    window.type_text("crème 5");
    window.fill("Second string", "cre\u{300}me\u{a0}5");
    window.assert_shows(&[
        "Make odd spaces plain; Compose accents (NFC)",
        "the first has SPACE (U+0020), and the second has NO-BREAK SPACE (U+00A0)",
    ]);
}

#[test]
fn a_cell_that_an_export_leaves_wrong_says_so() {
    let mut window = Window::with_file("a.csv", "id,town\n1,WrocÅaw\n2,Bia³ystok\n");
    window.click("WrocÅaw");
    window.assert_shows(&["1 character is lost"]);
    window.click("Bia³ystok");
    window.assert_shows(&["This may be garbled"]);
}

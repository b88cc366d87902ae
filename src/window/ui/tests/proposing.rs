//! The export dialog proposes a workbook where a CSV would not do for Excel.

use super::*;

const PHONES: &str = "name,phone\nAl,+49 30 1234\nBo,+44 20 5678\n";
const PLAIN: &str = "name,town\nAl,Ulm\n";

fn export_another(window: &mut Window, name: &str, text: &str) {
    let path = window.write(name, text);
    window.open(&path);
    window.click("Export…");
}

#[test]
fn guards_and_altered_cells_each_bring_a_workbook_that_is_not_remembered() {
    let mut window = Window::new();
    for (name, text, harm) in
        [("a", PHONES, "show a ' before 2 cells"), ("b", "name,zip\nAl,01067\n", "alter 1 cell")]
    {
        export_another(&mut window, &format!("{name}.csv"), text);
        window.assert_shows(&["A workbook is proposed", harm]);
        window.click("Export");
        assert!(window.path(&format!("{name}-utf8.xlsx")).exists());
    }
    export_another(&mut window, "c.csv", PLAIN);
    window.click("Export");
    assert_eq!(window.read("c-utf8.csv"), "\u{FEFF}name,town\r\nAl,Ulm\r\n");
}

#[test]
fn a_chosen_or_typed_format_wins_and_a_remembered_one_does_not() {
    let mut window = Window::new();
    export_another(&mut window, "a.csv", PHONES);
    window.click("CSV for Excel");
    window.click("Export");
    assert!(window.read("a-utf8.csv").contains("'+49"));
    export_another(&mut window, "b.csv", PHONES);
    window.assert_shows(&["A workbook is proposed"]);
    window.fill("Save as", "typed.csv");
    window.assert_shows(&["In a CSV, Excel would show a ' before 2 cells."]);
    window.click("Export");
    assert!(window.read("typed.csv").contains("'+49"));
}

#[test]
fn a_remembered_csv_for_programs_stays_and_says_what_excel_would_do() {
    let mut window = Window::new();
    export_another(&mut window, "a.csv", PLAIN);
    window.click("CSV for programs");
    window.click("Export");
    export_another(&mut window, "b.csv", PHONES);
    window.assert_shows(&["Excel would alter 2 cells", "Use a workbook instead"]);
    window.click("Export");
    assert_eq!(window.read("b-utf8.csv"), PHONES.replace('\n', "\r\n"));
}

#[test]
fn a_cell_at_the_end_of_a_large_table_counts() {
    let text = format!("name,zip\n{}Bo,01067\n", "Alexandra Smith,81067\n".repeat(60_000));
    let mut window = Window::with_file("a.csv", text);
    window.click("Export…");
    window.wait_for("A workbook is proposed");
    window.enter("typed.csv");
    window.wait_for("Exported to");
    assert!(window.read("typed.csv").ends_with("Bo,01067\r\n"));
}

#[test]
fn the_issues_tab_describes_the_workbook_that_is_going_to_be_proposed() {
    const PROPOSED: &str = "The export proposes a workbook";
    let mut window = Window::with_file("a.csv", PHONES);
    window.click("Show the issues");
    window.assert_shows(&[PROPOSED]);
    window.assert_hides("'+49");
    window.click("Export…");
    window.click("CSV for Excel");
    window.click("Export");
    window.assert_shows(&["'+49"]);
    window.assert_hides(PROPOSED);
}

#[test]
fn cancelling_forgets_the_format_that_was_tried_and_keeps_the_switches() {
    let mut window = Window::with_file("a.csv", "name,sum\nJosÃ©,=1+1\n");
    window.click("Export…");
    window.click("CSV for programs");
    window.click("Repair garbled characters");
    window.click("Cancel");
    window.click("Export…");
    window.assert_shows(&["A workbook is proposed", "left unrepaired"]);
    window.click("Cancel");
    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Export…");
    window.assert_shows(&["A workbook is proposed", "Repaired: UTF-8"]);
}

use super::*;

const CUSTOMERS: &str = "id,name,town\n1,Anna Müller,Bia³ystok\n2,Jo M\u{FFFD}ller,Lublin\n3,Al Wh?te,Lyon\n4,JosÃ©,Lyon\n5,Jo M\u{FFFD}ller,Pau\n6,Bo Gr?n,Pau\n";

/// Does an analyst's whole job, and gives the recipe that it ends with.
pub fn review_edit_export_and_save() -> String {
    let mut window = Window::with_file("list.csv", CUSTOMERS);
    window.assert_shows(&["4 issues need you, 2 will change.", "may be garbled, lost letters"]);
    window.click("Show the issues");
    window.assert_shows(&["1 of 4", "Cell C2", "Bia³ystok → Białystok"]);
    window.key(Key::Enter);
    window.assert_shows(&["Cell B3", "and 1 equal cell", "“Müller” is in this column once"]);
    window.click("Use it (Enter)");
    window.key(Key::K);
    window.key(Key::F2);
    window.enter("Bo Grün");
    window.assert_shows(&["Needs you: 0", "You have answered every question."]);
    window.click("Table");
    window.click("Lyon");
    window.key(Key::F2);
    window.enter("Лион, \"юг\"");
    window.click("Export…");
    window.click("Also list every change in list-utf8-changes.csv");
    window.click("Export");
    assert_eq!(
        window.read("list-utf8.csv"),
        "\u{FEFF}id,name,town\r\n1,Anna Müller,Białystok\r\n2,Jo Müller,Lublin\r\n3,Al Wh?te,Lyon\r\n4,José,\"Лион, \"\"юг\"\"\"\r\n5,Jo Müller,Pau\r\n6,Bo Grün,Pau\r\n"
    );
    let list = window.read("list-utf8-changes.csv");
    assert!(
        list.lines().count() == 7 && list.contains(",B7,Bo Gr?n,Bo Grün,corrected in review"),
        "{list}"
    );
    assert_eq!(window.read("list.csv"), CUSTOMERS);
    window.command("Save a recipe");
    window.key(Key::Enter);
    window.read("list.recipe.toml")
}

#[test]
fn all_like_it_are_settled_at_once_and_that_is_undone() {
    let mut window = Window::with_file(
        "a.json",
        r#"{"n": ["Zoë Roy", "Zo\ufffd Li", "Zo\ufffd Ng", "X\ufffdy"]}"#,
    );
    window.key(Key::F9);
    window.click("Use it for all 2 like it");
    window.assert_shows(&["1 of 1", "/n/3"]);
    window.key(Key::Enter);
    window.enter("a \"b\"");
    assert_eq!(
        window.copy_with("Copy the result"),
        r#"{"n": ["Zoë Roy", "Zo\u00eb Li", "Zo\u00eb Ng", "a \"b\""]}"#
    );
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    window.assert_shows(&["3 issues need you."]);
}

#[test]
fn bytes_that_cannot_be_read_need_no_consent_once_they_are_typed_over() {
    let mut window = Window::with_file(
        "a.txt",
        ["\u{FEFF}thé café été\nnaïve \u{2603} ".as_bytes(), b"\xE2\x82\n"].concat(),
    );
    window.click("Show the issues");
    window.click("Type it (F2)");
    window.enter("5 €");
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "thé café été\n5 €\n");
}

#[test]
fn one_change_is_reverted_or_a_whole_kind() {
    let mut window = Window::with_file("a.csv", "a,b\ncafÃ©,x\u{A0}y\n,\nthÃ©,p\u{A0}q\n");
    window.click("Issues");
    window.click("Revert cell A4");
    window.click("Revert cell A3");
    window.click("Revert all: Odd space made plain");
    assert_eq!(
        window.copy_with("Copy the result"),
        "a,b\r\ncafé,x\u{A0}y\r\n,\r\nthÃ©,p\u{A0}q\r\n"
    );
}

#[test]
fn a_recipe_is_replayed_and_a_damaged_one_is_not() {
    let mut window = Window::with_file("a.csv", "id,name\n1,Gr?n\n");
    let steps =
        "version = 1\n[[value]]\nbefore = 'Gr?n'\nafter = 'Grün'\n[[value]]\nbefore = 'gone'\n";
    for (recipe, outcome) in [
        (format!("{steps}oops"), "is damaged on line 7"),
        (steps.into(), "1 step found nothing to do: “gone”"),
    ] {
        window.assert_hides("Grün");
        window.desktop.borrow_mut().picked = Some(window.write("a.toml", recipe));
        window.command("Apply a recipe");
        window.assert_shows(&[outcome]);
    }
    window.assert_shows(&["Grün"]);
}

#[test]
fn closing_on_edits_asks_first() {
    let mut window = Window::with_file("a.csv", "id,name\n1,Gr?n\n");
    let close = |window: &mut Window| {
        let viewport =
            window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        window.settle();
    };
    close(&mut window);
    window.assert_hides("lose your edits");
    window.key(Key::F9);
    window.key(Key::K);
    close(&mut window);
    window.assert_shows(&["Close, and lose your edits?", "Your edits to a.csv"]);
}

#[test]
fn the_export_dialog_has_each_column_s_type_and_the_encoding() {
    let mut window = Window::with_file("a.csv", "item;count\n€;4.500\n");
    window.click("Export…");
    window.click("Excel workbook");
    window.assert_shows(&["Column B stays text"]);
    window.click("Type of column B");
    window.click("Numbers (1.234,5)");
    window.assert_shows(&["1 column stored as numbers"]);
    window.click("CSV for programs");
    window.click("Encoding to write");
    window.enter("koi8-r");
    window.assert_shows(&["KOI8-R has no “€” (U+20AC), which is in cell A2"]);
    window.click("Accept the loss");
    window.click("Export");
    assert_eq!(window.read("a-koi8-r.csv"), "item;count\r\n?;4.500\r\n");
}

#[test]
fn a_lost_last_letter_is_found_by_its_column_and_a_tie_is_left_to_the_user() {
    let mut window =
        Window::with_file("a.csv", "id,name\n1,Groß\n2,Gro?\n3,Who is it?\n4,Bär\n5,Bør\n6,B?r\n");
    window.key(Key::F9);
    window.assert_shows(&["1 of 2", "Gro? → Groß"]);
    window.key(Key::Enter);
    window.assert_shows(&["More than one spelling"]);
    window.key(Key::Num2);
    window.assert_shows(&["B?r → Bør"]);
    window.click("Revert cell B7");
    window.assert_shows(&["1 issue needs you"]);
}

#[test]
fn all_that_have_one_candidate_are_accepted_in_one_step_and_one_undo() {
    let mut window = Window::with_file("list.csv", CUSTOMERS);
    window.key(Key::F9);
    window.click("Accept all that have one candidate (2)");
    window.assert_shows(&["2 issues need you, 5 will change.", "Jo M\u{FFFD}ller → Jo Müller"]);
    window.press(Modifiers::COMMAND, Key::Z);
    window.assert_shows(&["4 issues need you, 2 will change."]);
}

#[test]
fn the_verdict_the_tab_and_the_export_dialog_have_the_same_numbers() {
    let rows = "01067,JosÃ©,5\u{A0}000\n02826,Gr?n,a\u{1}b\n04109,RenÃ©e,=z\n";
    let mut window = Window::with_file("a.csv", format!("\u{FEFF}zip,name,note\n{rows}"));
    let numbers = "1 issue needs you, 4 will change, 2 are left as they are.";
    window.assert_shows(&[&format!("This table has garbled cells. {numbers}")]);
    window.click("Issues");
    window.assert_shows(&[
        "Needs you: 1",
        "Will change: 4",
        "Left as it is: 2",
        "Column A, 3 cells",
    ]);
    window.click("Export…");
    window.assert_shows(&["A workbook is proposed"]);
    assert_eq!(window.texts().iter().filter(|text| text.contains(numbers)).count(), 2);
}

#[test]
fn an_answer_does_not_renumber_the_spellings() {
    let mut window = Window::with_file("a.csv", "id,name\n1,Bär\n2,Bør\n3,B?r\n4,B?r\n");
    window.key(Key::F9);
    window.key(Key::Num2);
    window.key(Key::Num1);
    assert!(window.copy_with("Copy the result").ends_with("3,Bør\r\n4,Bär\r\n"));
}

#[test]
fn a_reverted_change_is_listed_as_left_and_restored() {
    let mut window = Window::with_file("a.txt", "cafÃ© noir\nthÃ© vert\n");
    window.key(Key::F9);
    window.click("Revert line 2");
    window.assert_shows(&["Reverted by you (1)", "1 issue will change, 1 is left as it is."]);
    window.click("Restore line 2");
    assert_eq!(window.copy_with("Copy the result"), "café noir\nthé vert\n");
}

#[test]
fn a_quote_that_stops_the_export_needs_you() {
    let mut window = Window::with_file("a.csv", "id,note\n1,fine\n2,fine\n3,\"open\nand cut sh");
    window.key(Key::F9);
    window.assert_shows(&[
        "Needs you: 1",
        "A quote that is never closed (1)",
        "Until that line is mended",
    ]);
}

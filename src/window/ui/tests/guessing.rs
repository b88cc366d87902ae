//! An answer about lost letters reaches only those whom it is about.

use super::*;

/// Nine of ten are Müller.
fn people(last_rows: &str) -> String {
    let known =
        (1..=10).map(|id| format!("{id},{},Ulm\n", if id < 10 { "Müller" } else { "Möller" }));
    format!("id,name,town\n{}{last_rows}", known.collect::<String>())
}

fn reviewing(name: &str, bytes: impl AsRef<[u8]>) -> Window {
    let mut window = Window::with_file(name, bytes);
    window.key(Key::F9);
    window
}

fn result(window: &mut Window) -> String {
    window.press(Modifiers::COMMAND, Key::Num4);
    window.copy_with("Copy the result").replace('\r', "")
}

#[track_caller]
fn assert_result_ends(window: &mut Window, end: &str) {
    let all = result(window);
    assert!(all.ends_with(end), "{all}");
}

fn saved_recipe(window: &mut Window) -> String {
    window.command("Save a recipe");
    window.key(Key::Enter);
    window.read("a.recipe.toml")
}

fn with_recipe(name: &str, text: &str, recipe: &str) -> Window {
    let mut window = Window::with_file(name, text);
    window.desktop.borrow_mut().picked = Some(window.write("r.toml", recipe));
    window.command("Apply a recipe");
    window
}

#[test]
fn where_two_spellings_fit_each_row_is_shown_and_nothing_is_proposed() {
    let mut window = reviewing("a.csv", people("11,M?ller,Bonn\n12,M?ller,Kiel\n13,M?ller,Jena\n"));
    window.assert_shows(&["1 of 3", "id: 11  ·  town: Bonn", "1: Müller (9×)", "2: Möller (1×)"]);
    window.assert_hides("Use it");
    window.press(Modifiers::SHIFT, Key::Enter);
    window.assert_shows(&["1 of 3"]);
    window.key(Key::Num2);
    window.assert_shows(&["1 of 2", "id: 12  ·  town: Kiel"]);
    window.key(Key::F2);
    window.enter("Mäller");
    window.assert_shows(&["1 of 1", "town: Jena"]);
    window.key(Key::Num1);
    assert_result_ends(&mut window, "11,Möller,Bonn\n12,Mäller,Kiel\n13,Müller,Jena\n");
}

#[test]
fn a_rival_counts_in_any_letter_case_and_for_any_word_of_the_value() {
    for rows in [
        "1,Müller\n2,MÖLLER\n3,M?ller\n4,M?ller\n",
        "1,Jörg Müller\n2,Al Möller\n3,J?rg M?ller\n4,J?rg M?ller\n",
    ] {
        let window = reviewing("a.csv", format!("id,name\n{rows}"));
        window.assert_shows(&["1 of 2", "More than one spelling", "Möller (1×)"]);
        window.assert_hides("Use it");
    }
}

#[test]
fn what_is_typed_goes_for_one_row_and_is_then_proposed_row_by_row() {
    let mut window = reviewing("a.csv", "id,name\n1,B?hm\n2,B?hm\n3,B?hm\n4,B?hm\n");
    window.key(Key::F2);
    window.assert_shows(&["It goes for this place alone"]);
    window.enter("Böhm");
    window.assert_shows(&["1 of 3", "You have answered “Böhm” elsewhere"]);
    window.key(Key::Enter);
    window.click("Use it for all 2 like it");
    assert_result_ends(&mut window, "1,Böhm\n2,Böhm\n3,Böhm\n4,Böhm\n");
}

#[test]
fn typing_another_spelling_ends_the_proposal_for_the_equal_cells() {
    let mut window = reviewing("a.csv", "id,name\n1,Müller\n2,M?ller\n3,M?ller\n4,M?ller\n");
    window.key(Key::F2);
    window.enter("Möller");
    window.assert_shows(&["1 of 2", "More than one spelling"]);
    window.click("Keep all 2 like it");
    window.assert_shows(&["You have answered every question."]);
    assert_result_ends(&mut window, "2,Möller\n3,M?ller\n4,M?ller\n");
}

#[test]
fn bytes_that_differ_are_different_people() {
    let rows = b"2,Jo M\x81ller\n3,Al M\x8Dller\n";
    let start = "\u{FEFF}id,name\n1,Müller ☃\n".as_bytes();
    let window = reviewing("a.csv", [start, rows].concat());
    window.assert_shows(&["1 of 2", "have other bytes", "id: 2"]);
    window.assert_hides("Use it");
}

#[test]
fn lines_and_json_values_are_asked_about_singly_with_what_is_around_them() {
    let mut window = reviewing("a.txt", "Müller\nBonn\nM?ller\nKiel\nM?ller\nMöller\n");
    window.assert_shows(&["1 of 2", "Before it: Bonn  ·  After it: Kiel"]);
    window.key(Key::Num1);
    assert_result_ends(&mut window, "Möller\nKiel\nM?ller\nMöller\n");

    let json =
        r#"[{"n":"Müller"},{"n":"Möller"},{"id":3,"n":"M?ller","q":"}\""},{"id":4,"n":"M?ller"}]"#;
    let mut window = reviewing("a.json", json);
    window.assert_shows(&["1 of 2", "id: 3  ·  q: }\""]);
    window.key(Key::Num2);
    assert_result_ends(&mut window, r#""Müller","q":"}\""},{"id":4,"n":"M?ller"}]"#);
}

#[test]
fn one_answer_for_equal_json_values_stays_under_its_own_key() {
    let json = r#"[{"a":"Bär","b":"Bør"},{"a":"B?r","b":"B?r"},{"a":"B?r","b":"x"}]"#;
    let mut window = reviewing("a.json", json);
    window.key(Key::Enter);
    assert_result_ends(&mut window, r#"{"a":"Bär","b":"B?r"},{"a":"Bär","b":"x"}]"#);
}

#[test]
fn a_recipe_knows_a_row_by_all_of_its_cells() {
    let head = "land,kind,id,name\nDE,shop,1,Müller\n";
    let mut window = reviewing("a.csv", format!("{head}DE,shop,2,M?ller\nDE,shop,3,M?ller\n"));
    window.key(Key::Enter);
    let next = "name,id,new,kind,land\nM?ller,7,x,shop,DE\nM?ller,3,x,shop,DE\n";
    let mut window = with_recipe("b.csv", next, &saved_recipe(&mut window));
    assert_result_ends(&mut window, "M?ller,7,x,shop,DE\nMüller,3,x,shop,DE\n");
}

#[test]
fn an_answer_with_no_row_to_tell_it_by_holds_for_its_own_file_alone() {
    for (name, text) in [
        ("a.csv", "land,name\nDE,Müller\nDE,Möller\nDE,M?ller\n"),
        ("a.txt", "Müller\nMöller\nM?ller\n"),
        ("a.json", "[\"Müller\",\"Möller\",\"M?ller\"]"),
    ] {
        let mut window = reviewing(name, text);
        window.key(Key::Num1);
        let (recipe, answered) = (saved_recipe(&mut window), result(&mut window));
        assert!(!answered.contains('?'));
        assert_eq!(result(&mut with_recipe(name, text, &recipe)), answered);
        let mut next = with_recipe(name, &text.replace("Mü", "Mä"), &recipe);
        next.assert_shows(&["1 answer that only the file it was saved from can take"]);
        assert!(result(&mut next).contains("M?ller"), "{name}");
    }
}

#[test]
fn a_json_value_is_known_by_its_whole_record_and_not_by_its_number() {
    let record = |id: u8| format!(r#"{{"id":{id},"name":{{"first":"Jan","last":"B?hm"}}}}"#);
    let mut window = reviewing("a.json", format!("[{}]", record(1)));
    window.key(Key::F2);
    window.enter("Böhm");
    let next = format!("[{},{}]", record(2), record(1));
    let mut window = with_recipe("b.json", &next, &saved_recipe(&mut window));
    assert_eq!(result(&mut window), format!("[{},{}]", record(2), record(1).replace('?', "ö")));
}

#[test]
fn a_reload_keeps_answers_only_while_the_rows_are_the_same() {
    let text = "id,name\n1,Müller\n2,M?ller\n3,M?ller\n4,Köhn\n5,K?hn\n";
    let mut window = reviewing("a.csv", text);
    window.key(Key::Enter);
    window.key(Key::Enter);
    window.command("Reload");
    assert!(!result(&mut window).contains('?'));
    let next = text.replace("2,", "7,").replace("3,", "8,").replace("5,", "9,");
    std::fs::rename(window.write("next", &next), window.path("a.csv")).unwrap();
    window.command("Reload");
    assert_eq!(result(&mut window), next);
}

#[test]
fn deciding_for_all_files_like_it_answers_for_no_one_else() {
    let mut window = Window::new();
    std::fs::create_dir(window.path("in")).unwrap();
    window.write("in/a.csv", "id,name\n1,Müller\n2,M?ller\n3,M?ller\n");
    window.write("in/b.csv", "id,name\n3,M?ller\n4,M?ller\n");
    window.drop_files(&[window.path("in")]);
    window.finish_checking();
    window.click("a.csv");
    window.finish_checking();
    window.key(Key::F9);
    window.click("Use it (Enter)");
    window.click("Use as a recipe for all like it");
    window.wait_for("hold only where the whole row is the same");
    window.click("b.csv");
    window.finish_checking();
    assert_eq!(result(&mut window), "id,name\n3,Müller\n4,M?ller\n");
}

#[test]
fn rows_beyond_the_list_are_counted_and_kept_with_the_rest() {
    let mut window = reviewing("a.csv", people(&"11,M?ller,Bonn\n".repeat(1_200)));
    window.finish_checking();
    window.assert_shows(&["1,200 issues need you"]);
    window.click("Keep all 1,200 like it");
    window.wait_for("You have answered every question.");
}

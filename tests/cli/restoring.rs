//! Lost letters come back from another copy, and only where it settles them.

use super::*;

/// The text as `fix` leaves it, and the notes. An export has to agree.
#[track_caller]
fn restored(name: &str, damaged: &str, reference: (&str, &[u8])) -> (String, String) {
    let shell = Shell::with(&[(name, damaged.as_bytes()), reference]);
    let exported = shell.run(&["export", name, "--to=text", "--reference", reference.0]).ok().out;
    let notes = shell.run(&["fix", "--write", name, "--reference", reference.0]).err;
    assert_eq!(exported.as_bytes(), shell.read(name));
    (exported, notes)
}

#[track_caller]
fn assert_restored(extension: &str, [damaged, reference, expected]: [&str; 3]) {
    let [name, older] = ["new", "old"].map(|stem| format!("{stem}.{extension}"));
    assert_eq!(restored(&name, damaged, (&older, reference.as_bytes())).0, expected);
}

#[test]
fn a_row_is_known_by_its_key_whatever_the_columns_are_called() {
    let damaged = "no;who;due\n8;M?ller;1\n7;M?ller;2\n5;????;3\n";
    let expected = "no;who;due\n8;Möller;1\n7;Müller;2\n5;Иван;3\n";
    let older = "Name,Number,Due\nИван,5,8\nMüller,7,7\nMöller,8,5\n";
    assert_restored("csv", [damaged, older, expected]);
    let records =
        r#"[{"no": 5, "who": "Иван"}, {"no": 7, "who": "Müller"}, {"no": 8, "who": "Möller"}]"#;
    assert_eq!(restored("a.csv", damaged, ("old.json", records.as_bytes())).0, expected);
    let page = "<table><tr><th>no<th>who<tr><td>5<td>Иван<tr><td>7<td>M&uuml;ller<tr><td>8<td>Möller</table>";
    assert_eq!(restored("a.csv", damaged, ("old.html", page.as_bytes())).0, expected);
    let shell = Shell::with(&[("old.csv", older.as_bytes())]);
    shell.run(&["export", "old.csv", "-o", "old.xlsx"]).ok();
    assert_eq!(restored("a.csv", damaged, ("old.xlsx", &shell.read("old.xlsx"))).0, expected);
}

#[test]
fn two_columns_together_can_be_the_key() {
    let form =
        |[a, b, c, d]: [&str; 4]| format!("order,item,to\n1,1,{a}\n1,2,{b}\n2,1,{c}\n2,2,{d}\n");
    let sound = form(["Олег", "Иван", "Анна", "Пётр"]);
    assert_restored("csv", [&form(["????"; 4]), &sound, &sound]);
}

#[test]
fn a_row_that_the_reference_lacks_is_only_offered() {
    let older = "id,name\n1,Müller\n2,José\n".as_bytes();
    let (text, notes) = restored("a.csv", "id,name\n2,Jos?\n9,M?ller\n", ("old.csv", older));
    assert_eq!(text, "id,name\n2,José\n9,M?ller\n");
    assert!(
        notes.contains("cell B3: “M?ller” is left, but may be “Müller” (old.csv, cell B2)"),
        "{notes}"
    );
    let form =
        |id, name| format!(r#"[{{"name": "Ana", "id": 1}}, {{"name": "{name}", "id": {id}}}]"#);
    assert_restored("json", [&form(9, "M?ller"), &form(2, "Müller"), &form(9, "M?ller")]);
    assert_restored("json", [&form(2, "M?ller"), &form(2, "Müller"), &form(2, "Müller")]);
}

#[test]
fn rows_that_were_numbered_anew_do_not_match_by_chance() {
    let damaged = "n,name\n1,?????\n2,????\n3,????\n4,???????\n5,??????\n";
    let older = "n,name\n1,Олег\n2,Иван\n3,Татьяна\n4,Сергей\n";
    assert_restored("csv", [damaged, older, damaged]);
}

#[test]
fn a_line_is_known_by_its_context() {
    let older = "msgid \"Open\"\nmsgstr \"Открыть\"\n\nmsgid \"Close\"\nmsgstr \"Закрыть\"\n";
    let form = |[close, cancel, open]: [&str; 3]| {
        format!(
            "msgid \"Close\"\nmsgstr \"{close}\"\n\nmsgid \"Perform\"\nmsgstr \"{cancel}\"\n\nmsgid \"Open\"\nmsgstr \"{open}\"\n"
        )
    };
    assert_restored("po", [&form(["???????"; 3]), older, &form(["Закрыть", "???????", "Открыть"])]);
}

#[test]
fn one_of_two_equal_lines_that_remains_is_left() {
    let damaged = "begin\n????\nend\n";
    assert_restored("txt", [damaged, "begin\nОлег\nИван\nend\n", damaged]);
}

#[test]
fn code_keeps_its_edits_and_its_own_question_marks() {
    let older = "greet(a ? 'Grüße' : 'ソフト');\nx();\n";
    let damaged = "y();\ngreet(b?.c ? 'Gr??e' : '???', 2);\n";
    assert_restored(
        "js",
        [&damaged.replace("?.", "."), older, "y();\ngreet(b.c ? 'Grüße' : 'ソフト', 2);\n"],
    );
    let lost = "greet('\u{fffd}\\\u{fffd}t\u{fffd}g');\n";
    assert_restored("c", [lost, "greet('ソフト');\n", "greet('ソフト');\n"]);
}

#[test]
fn a_sign_that_became_a_question_mark_needs_another_loss_beside_it() {
    assert_restored("txt", ["Ready?\n", "Ready…\n", "Ready?\n"]);
    assert_restored("txt", ["Ready?\nJos?\n", "Ready…\nJosé\n", "Ready…\nJosé\n"]);
}

#[test]
fn the_reference_has_to_be_text_and_is_never_written() {
    let shell = Shell::with(&[
        ("a.txt", b"M?ller"),
        ("old.txt", b"x"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    ]);
    shell
        .run(&["fix", "a.txt", "--reference", "a.png"])
        .says(2, "cannot use a.png as the reference");
    shell.run(&["fix", "a.txt", "--reference", "gone"]).says(2, "no such file");
    shell
        .run(&["export", "a.txt", "--reference", "old.txt", "-o", "old.txt"])
        .says(2, "it is the reference");
}

#[test]
fn what_the_rest_of_a_record_contradicts_is_left() {
    let older = "no,who,desk\n1,Jörg,A\n2,Günther,B\n3,Sören,C\n4,Käthe,D\n";
    let form = |[b, c, d]: [&str; 3]| format!("no,who,desk\n2,{b},B\n3,{c},C\n4,{d},D\n7,J?rg,A\n");
    let [damaged, expected] =
        [["G?nther", "S?ren", "K?the"], ["Günther", "Sören", "Käthe"]].map(form);
    assert_restored("csv", [&damaged, older, &expected]);
    let form = |[who, town]: [&str; 2]| format!("who,town\nB?hm,L?beck\n{who},{town}\n");
    let older = "who,town\nBöhm,Gießen\nJäger,Fürth\n";
    assert_restored("csv", [&form(["J?ger", "F?rth"]), older, &form(["Jäger", "Fürth"])]);
    let older = "INSERT INTO t VALUES (1,'Böhm');\nINSERT INTO t VALUES (2,'Lang');\n";
    let damaged = format!("{older}INSERT INTO t VALUES (31,'B?hm');\n");
    assert_restored("sql", [&damaged, older, &damaged]);
}

#[test]
fn a_folder_that_holds_the_reference_is_not_exported_into() {
    let older = "Jörg\nonly here\n".as_bytes();
    let shell = Shell::with(&[("new/a.txt", b"J?rg\n"), ("old/a.txt", older)]);
    let ran = shell.run(&["export", "new", "--out-dir", "old", "--reference", "old/a.txt"]);
    ran.says(2, "the reference is in it");
    assert_eq!(shell.read("old/a.txt"), older);
}

//! What happened to garbled text, as the window tells it.

use egui::{Key, Modifiers};

use super::Window;
use crate::read::charset::{Charset, encode, named};
use crate::repair::Misreading;

#[test]
fn a_paste_shows_what_happened_and_the_bytes_that_explain_it() {
    let mut window = Window::new();
    window.paste("cafÃ©");
    window.assert_shows(&[
        "This was UTF-8 read as windows-1252.",
        "UTF-8 read as windows-1252 (sure · nothing lost): café",
        "Nothing: it is as written (unlikely): cafÃ©",
        "you see: Ã©; the bytes they were: C3 A9; it said: é",
        "U+00A9, from byte A9",
    ]);
    window.click("you see: Ã©");
    window.assert_shows(&["Selected: bytes 3–6"]);
    window.click("As stored");
    window.assert_shows(&["COPYRIGHT SIGN, bytes 5–6"]);
    window.assert_hides("it said");
}

#[test]
fn the_arrows_toggle_the_explanations_and_the_result_follows() {
    let mut window = Window::new();
    window.paste("cafÃ©");
    window.key(Key::ArrowDown);
    window.assert_shows(&["You are taking this as written.", "it says: Ã"]);
    window.click("Issues");
    assert_eq!(window.copy_with("Copy the result"), "cafÃ©");
    window.click("Bytes");
    window.click("Nothing: it is");
    window.key(Key::ArrowUp);
    assert_eq!(window.copy_with("Copy"), "café");
    window.paste("next");
    window.assert_hides("Your edits");
}

#[test]
fn a_pair_is_picked_by_hand() {
    let mut window = Window::new();
    window.paste("Kaunas ir Ðiauliai");
    window.click("Try another pair");
    window.click("It was written as");
    window.enter("utf-8");
    window.assert_shows(&["it changes nothing here"]);
    window.click("It was written as");
    window.enter("cp1257");
    window.assert_shows(&[
        "windows-1257 read as windows-1252 (your pair",
        "the bytes they were: D0; it said: Š",
    ]);
    assert_eq!(window.copy_with("Copy"), "Kaunas ir Šiauliai");
}

#[test]
fn each_layer_has_its_rows() {
    let twice = |text: &str| {
        Misreading::CLASSIC.garble(&Misreading::CLASSIC.garble(text).unwrap()).unwrap()
    };
    let mut window = Window::new();
    window.paste(&twice("سوق"));
    window.assert_shows(&[
        "windows-1252, twice.",
        "the bytes they were: C3 98 C2 B3; which said: Ø³; their bytes: D8 B3; it said: س",
    ]);
}

#[test]
fn a_file_in_another_encoding_leads_with_the_encodings() {
    let window = Window::with_file("a.txt", encode("抹茶ラテを二つください。", named("sjis")));
    window.assert_shows(&["Shift_JIS", "Find an encoding"]);
    window.assert_hides("What happened");
    let mut window = Window::with_file("b.txt", "crème brûlée");
    window.key(Key::ArrowDown);
    window.assert_shows(&["You are reading this as windows-1252", "Find an encoding"]);
    window.assert_hides("What happened");
}

#[test]
fn the_verdict_names_every_chain() {
    let read_as = |charset: Charset, text: &str| charset.decode(text.as_bytes()).text;
    let lines = [
        read_as(Charset::WINDOWS_1252, "crème brûlée"),
        read_as(Charset::WINDOWS_1252, "thé à l’été"),
        read_as(named("cp1251"), "свежий хлеб"),
    ];
    let window = Window::with_file("a.txt", lines.join("\n"));
    window.assert_shows(&["The cause: UTF-8 read as windows-1252; UTF-8 read as windows-1251."]);
}

#[test]
fn a_sound_table_is_not_told_to_export_and_names_have_no_language() {
    let window =
        Window::with_file("a.csv", encode("\u{FEFF}name\tcity\nZoë\tKöln\n", Charset::UTF_16LE));
    window.assert_shows(&["This table is UTF-16LE, as its byte order mark says. No garbled"]);
    let names = "name,city\nJürgen Müller,Köln\nBjörn Köhler,Düsseldorf\n";
    for (text, has_language) in [
        (names.to_owned(), false),
        (format!("{names}Jörg,wir können ihn später noch fragen\n"), true),
    ] {
        let mut window = Window::with_file("b.csv", encode(&text, Charset::WINDOWS_1252));
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::B);
        assert_eq!(window.texts().iter().any(|text| text.contains("German")), has_language);
    }
}

#[test]
fn a_paste_in_a_font_or_damaged_again_gets_its_answer_with_no_click() {
    let mut window = Window::new();
    for (pasted, answer) in [
        ("vkt ekSle cgqr xje gS", "आज मौसम बहुत गरम है"),
        ("cafA©", "café"),
        ("itâ€TMs", "it’s"),
        ("<D0><BF>", "п"),
        ("<U+0430>", "а"),
        (r"\udcc3\udca9", "é"),
        ("cafu00e9", "café"),
        ("f´evrier", "février"),
        ("?@825B, :0: 45;0", "привет, как дела"),
    ] {
        window.paste(pasted);
        let verdict = window.harness.state().inspector.session.as_ref().unwrap().verdict();
        assert_eq!(verdict.answer.map(|answer| answer.text).as_deref(), Some(answer));
    }
}

#[test]
fn a_font_is_named_in_the_window_and_shown_word_by_word() {
    let mut window = Window::with_file("a.txt", "jke");
    window.click("Unfold Read as");
    window.click("Legacy font");
    window.click("Typed in Kruti Dev");
    window.assert_shows(&["The cause: typed in the Kruti Dev font.", "you see: jke; it said: राम"]);
}

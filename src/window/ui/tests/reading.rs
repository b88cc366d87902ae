use super::*;
use crate::read::charset::{encode, named};

#[test]
fn a_click_re_decodes_in_the_same_frame() {
    let mut window = Window::with_file("a.txt", "₹");
    window.click("Unfold Read as");
    window.node("windows-1252 (").click_accesskit();
    window.harness.step();
    window.assert_shows(&[
        "LATIN SMALL LETTER A WITH CIRCUMFLEX, byte 0, windows-1252",
        "reading this as windows-1252",
    ]);
}

#[test]
fn arrow_keys_walk_the_list_and_keep_the_place_and_the_selection() {
    let mut window = Window::with_file("a.txt", format!("{}₹", "filler ".repeat(500)));
    window.key(Key::F7);
    window.key(Key::ArrowDown);
    window.assert_shows(&[
        "SUPERSCRIPT ONE, byte 3,502, windows-1252",
        "Selected: bytes 3,500–3,502",
        "3 code points",
    ]);
    window.key(Key::ArrowUp);
    window.assert_shows(&["INDIAN RUPEE SIGN, bytes 3,500–3,502, UTF-8"]);
}

#[test]
fn entries_fold_count_faults_and_preview_the_first_difference() {
    let window = Window::with_file("a.txt", b"long ascii start, then caf\xe9 au lait");
    window.assert_shows(&["UTF-8 (1 malformed", "): caf\u{FFFD} au lait", "): café au lait"]);
    window.assert_hides("ISO-8859-1 (");
}

#[test]
fn an_encoding_is_found_by_language_or_by_another_name() {
    let mut window = Window::with_file("a.txt", encode("чай", named("cp866")));
    window.find_encoding("japanese");
    window.assert_shows(&["Shift_JIS ("]);
    window.assert_hides("KOI8-R (");
    window.find_encoding("cp866");
    window.key(Key::Enter);
    window.assert_shows(&["CYRILLIC SMALL LETTER CHE, byte 0, IBM866"]);
}

#[test]
fn a_pinned_reading_lies_under_the_same_bytes() {
    let mut window = Window::with_file("a.txt", "é");
    window.key(Key::ArrowDown);
    window.click("Pin windows-1252");
    window.click("UTF-8 (");
    let whole = window.node("LATIN SMALL LETTER E WITH ACUTE, bytes 0–1").rect();
    let [first, second] = ["LATIN CAPITAL LETTER A WITH TILDE, byte 0", "COPYRIGHT SIGN, byte 1"]
        .map(|name| window.node(name).rect());
    assert_eq!((first.left(), second.right()), (whole.left(), whole.right()));
    assert!(first.top() >= whole.bottom());
}

#[test]
fn the_header_field_moves_the_ladder_and_the_verdict() {
    let mut window = Window::with_file("a.html", "<meta charset=utf-8><p>é");
    window.assert_shows(&["This page is UTF-8, as its meta tag says."]);
    window.fill("Content-Type", "text/html; charset=latin1");
    window.assert_shows(&[
        "its header says latin1",
        "overruled",
        "Browsers read this label as windows-1252.",
    ]);
    window.fill("Content-Type", "text/html; charset=latin-one");
    window.assert_shows(&["which browsers do not know", "ignored", "no such label"]);
}

#[test]
fn a_click_on_a_late_meta_goes_to_it_beside_byte_1024() {
    let mut window = Window::with_file("a.html", format!("<p>é{:1020}<meta charset=utf-8>", ""));
    window.assert_shows(&["too late", "The tag ends 21 bytes past the first 1,024"]);
    window.assert_hides("Byte 1,024: a meta tag");
    window.click("Go to the meta tag");
    window.assert_shows(&["Selected: bytes 1,031–1,043", "Byte 1,024: a meta tag"]);
    window.click("Text");
    window.assert_shows(&["Byte 1,024: a meta tag"]);
}

#[test]
fn pairs_escapes_and_faults_each_get_their_bytes() {
    let mut window = Window::with_file("a.txt", encode("\u{feff}🍚", named("utf-16be")));
    window.click("Unfold Evidence");
    window.assert_shows(&[
        "ZERO WIDTH NO-BREAK SPACE, bytes 0–1",
        "COOKED RICE, bytes 2–5",
        "Byte order mark: UTF-16BE",
    ]);
    let window = Window::with_file("a.txt", encode("お茶", named("iso-2022-jp")));
    window.assert_shows(&["escape sequence, bytes 0–2", "HIRAGANA LETTER O, bytes 3–4"]);
    let window = Window::with_file("a.txt", b"\xc3\xa9\xc3\xa9\xe2\x82!");
    window.assert_shows(&["malformed bytes, bytes 4–5", "damaged"]);
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::with_file("a.csv", "a,b\né,2\n");
    for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4] {
        window.press(Modifiers::COMMAND, key);
        assert_eq!(window.harness.run(), 1);
    }
}

#[test]
fn an_expected_word_narrows_the_list_and_its_place_is_selected() {
    let mut window = Window::with_file("a.txt", b"one \x9b two");
    window.fill("It should say", "Ø TW");
    window.assert_shows(&["IBM850 (", "ø two"]);
    window.assert_hides("windows-1252 (");
    window.assert_shows(&["Selected: bytes 4–7", "O WITH STROKE, byte 4"]);
    window.fill("It should say", "three");
    window.assert_shows(&["No reading or repair has that word."]);
}

#[test]
fn a_close_call_shows_its_characters_and_naming_the_language_settles_it() {
    let mut window = Window::with_file("a.txt", b"\xf0a ");
    window.assert_shows(&["It is a close call"]);
    window.harness.get_by_role_and_label(Role::ComboBox, "Language").click();
    window.settle();
    window.node("In Icelandic").click_accesskit();
    window.settle();
    window.assert_shows(&["probably windows-1252", "the language that you named"]);
    window.assert_hides("It is a close call");
}

use super::*;

#[test]
fn pasted_text_gets_its_answer_at_once() {
    let mut window = Window::new();
    window.paste("Ñâåæèé õëåá êàæäîå óòðî");
    window.assert_shows(&[
        "windows-1251 read as windows-1252",
        "It says:",
        "Свежий хлеб каждое утро",
    ]);
    assert_eq!(window.copy_with("Copy"), "Свежий хлеб каждое утро");
    window.paste("th%C3%A9 vert");
    window.assert_shows(&["percent escapes", "It may say:"]);
    assert_eq!(window.copy_with("Copy"), "thé vert");
}

#[test]
fn a_repair_is_rejected_and_accepted_and_the_export_follows() {
    let mut window = Window::with_file("a.txt", "cafÃ©\nthÃ©\ncr%C3%A8me\n");
    window.click("Issues");
    window.click("How it happened");
    window.assert_shows(&[
        "Written as UTF-8, read as windows-1252 and saved again",
        "you see: Ã©; the bytes they were: C3 A9; it said: é",
    ]);
    window.click("Revert line 2");
    window.click("Use it (Enter)");
    window.assert_shows(&["Needs you: 0", "Will change: 2", "Left as it is: 1"]);
    window.assert_shows(&["An export repairs some, and leaves the rest"]);
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "café\nthÃ©\ncrème\n");
}

#[test]
fn all_that_share_a_chain_are_rejected_and_that_is_undone_and_redone() {
    let mut window = Window::with_file("a.txt", "cafÃ©\nthÃ©\n");
    window.click("Show the issues");
    window.click("Revert all");
    assert_eq!(window.copy_with("Copy the result"), "cafÃ©\nthÃ©\n");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.copy_with("Copy the result"), "café\nthé\n");
    window.click("Redo");
    window.assert_shows(&["Will change: 0", "Left as it is: 2"]);
    window.click("Repair all");
    window.assert_shows(&["Will change: 2", "Left as it is: 0"]);
}

#[test]
fn the_repair_is_offered_as_code() {
    let mut window = Window::with_file("a.txt", "cafÃ©\n");
    window.click("Show the issues");
    window.click("The same repair as code");
    let code = window.copy_with("Copy the code");
    assert!(code.find("mojiscope.repair_all(").unwrap() < code.find("def repair(").unwrap());
    window.click("MySQL");
    assert!(window.copy_with("Copy the code").contains("USING latin1"));
}

#[test]
fn what_is_lost_is_marked_and_the_user_is_sent_back() {
    let mut window = Window::new();
    window.paste("â€œHelloâ€? world");
    window.click("Issues");
    window.assert_shows(&[
        "“Hello\u{FFFD} world",
        "1 character is lost",
        "go back to the original",
    ]);
}

#[test]
fn it_should_say_searches_chains() {
    let mut window = Window::new();
    window.paste("Rîga");
    window.fill("It should say", "Rīga");
    window.assert_shows(&["a repair brings it out", "windows-1257"]);
    assert_eq!(window.copy_with("Copy the result"), "Rīga");
}

#[test]
fn regions_are_shown_each_in_its_own_encoding_until_one_is_named() {
    let mut window = Window::with_file(
        "a.txt",
        ["crème brûlée\n".as_bytes(), b"cr\xe8me fra\xeeche\n"].concat(),
    );
    window.assert_shows(&[
        "more than one encoding: UTF-8 and windows-1252",
        "GRAVE, byte 18, windows-1252",
        "GRAVE, bytes 2–3, UTF-8",
    ]);
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "crème brûlée\ncrème fraîche\n");
    window.click("Read each part in its own encoding");
    window.assert_hides("more than one encoding");
}

#[test]
fn a_doubt_in_a_file_is_counted_and_leads_to_its_offer() {
    let mut window = Window::with_file("a.txt", "Lublin\nBia³ystok\n");
    window.assert_shows(&["1 issue needs you. For you to decide: text that may be garbled."]);
    window.click("Issues");
    window.click("Use it (Enter)");
    assert_eq!(window.copy_with("Copy the result"), "Lublin\nBiałystok\n");
    window.assert_hides("issue needs you");
}

#[test]
fn text_from_a_pdf_is_named_and_mended_from_its_issue() {
    let mut window = Window::with_file("a.txt", "\u{93f}कताब और \u{93f}चट्ठी\n");
    window.click("Show the issues");
    window.assert_shows(&["Text as a PDF draws it"]);
    window.click("Mend text copied from a PDF");
    window.click("Export…");
    window.click("Export");
    assert_eq!(window.read("a-utf8.txt"), "किताब और चिट्ठी\n");
}

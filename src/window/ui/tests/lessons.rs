//! Each lesson, played to its end. The expected values come from the encodings' own tables.

use super::*;

impl Window {
    fn in_lesson(title: &str) -> Self {
        let mut window = Self::new();
        window.click(title);
        window
    }

    /// The step says `claim`, and the rest of the window bears it out with `proofs`. A `|` in one
    /// parts two things that are drawn in a row.
    #[track_caller]
    fn assert_claims(&mut self, claim: &str, proofs: &[&str]) {
        self.finish_checking();
        let said = self.harness.state().inspector.tour.as_ref().unwrap().said.to_string();
        let (sentence, rest): (Vec<_>, Vec<_>) =
            self.texts().into_iter().partition(|text| *text == said);
        assert!(sentence[0].contains(claim), "{claim:?} is not in {said:?}");
        let rest = rest
            .into_iter()
            .filter(|text| !text.contains(" malformed"))
            .collect::<Vec<_>>()
            .join("|");
        for proof in proofs {
            assert!(rest.contains(proof), "{proof:?} is not in {rest}");
        }
    }

    #[track_caller]
    fn step(&mut self, claim: &str, proofs: &[&str]) {
        self.assert_claims(claim, proofs);
        self.click("Next");
    }

    #[track_caller]
    fn answer(&mut self, wrong: &str, right: &str, praise: &str) {
        for (typed, reply) in [(wrong, "Not yet."), (right, praise)] {
            self.assert_hides("Right:");
            self.fill("Your answer", typed);
            self.key(Key::Enter);
            self.assert_shows(&[reply]);
        }
    }

    /// The lowest place where the text is drawn.
    fn place_of(&self, text: &str) -> egui::Rect {
        let all = self.drawn_texts().into_iter().filter(|drawn| drawn.0 == text);
        let found = all.max_by_key(|drawn| drawn.1.top() as i32);
        found.unwrap_or_else(|| panic!("{text} is not drawn")).1
    }

    fn click_drawn(&mut self, text: &str) {
        let (pos, button) = (self.place_of(text).center(), egui::PointerButton::Primary);
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
            self.settle();
        }
    }

    #[track_caller]
    fn go_on_to(&mut self, title: &str) {
        self.click("Next lesson");
        self.assert_shows(&["Step 1 of", title]);
    }
}

#[test]
fn characters_are_not_bytes() {
    let mut window = Window::in_lesson("1. Characters");
    window.step(
        "has 11 characters, yet it takes 20 bytes",
        &["20 bytes  ·  11 characters", "A é – ₹ ब च"],
    );
    window.step(
        "the letter A takes 1 byte, 41",
        &["Selected: byte 0", "LATIN CAPITAL LETTER A, byte 0"],
    );
    window.step(
        "é is U+00E9, which is beyond ASCII, so in UTF-8 it takes 2 bytes: C3 A9",
        &["Selected: bytes 2–3", "Bytes here|C3 A9", "points at: Character"],
    );
    window.step(
        "EN DASH, and it takes 3 bytes: E2 80 93",
        &["EN DASH, bytes 5–7", "Bytes here|E2 80 93"],
    );
    window.step("11100010 10000010 10111001", &["U+20B9", "11100010 10000010 10111001"]);
    window.step("ब च are E0 A4 AC 20 E0 A4 9A", &["7 bytes · 3 code points"]);
    window.assert_claims("how many bytes", &["TEACUP WITHOUT HANDLE, bytes 9–12"]);
    window.answer("3", "four", "Right: 4 bytes.");
    window.go_on_to("How mojibake happens");
}

#[test]
fn how_mojibake_happens() {
    let mut window = Window::in_lesson("2. How mojibake");
    window.step("as UTF-8, so é becomes the bytes C3 A9", &["Bytes here|C3 A9"]);
    window.assert_hides("E WITH ACUTE");
    window.step("these 9 bytes", &["9 bytes", "Bytes view"]);
    window.step("UTF-8, gets “café €”", &["EURO SIGN, bytes 6–8", "points at: Encodings"]);
    window.step("“cafÃ© â‚¬”", &["9 bytes  ·  9 characters", "COPYRIGHT SIGN, byte 4"]);
    window.step(
        "Ã© get bytes of their own, C3 83 C2 A9",
        &["COPYRIGHT SIGN, bytes 5–6", "has 1 garbled line"],
    );
    window.step(
        "right table: “café €”",
        &["you see: â‚¬; the bytes they were: E2 82 AC; it said: €", "Nothing is lost"],
    );
    window.step(
        "two rounds give “cafÃƒÂ©”",
        &["you see: ÃƒÂ©; bytes: C3 83 C2 A9; which said: Ã©; bytes: C3 A9; it said: é"],
    );
    window.assert_claims("read as windows-1252", &["ðÒÉ×ÅÔ"]);
    for giveaway in ["Not yet.", "best reading", "Russian ·", "KOI8-R ("] {
        window.assert_hides(giveaway);
    }
    assert!(window.node("UTF-8").rect().top() < window.node("KOI8-R").rect().top());
    window.click("windows-1251");
    window.assert_shows(&["Not yet."]);
    window.click("KOI8-R");
    window.assert_claims("Russian greeting", &["Right: KOI8-R.", "Привет, мир!"]);
    window.go_on_to("When it cannot be undone");
}

#[test]
fn when_it_cannot_be_undone() {
    let mut window = Window::in_lesson("3. When it cannot");
    window.step("“Zoë paid ?240”", &["windows-1252 cannot hold ₹", "it cannot be undone"]);
    let bytes = |window: &Window| {
        let source = window.harness.state().inspector.session.as_ref().unwrap().source();
        source.peek(source.whole()).to_vec()
    };
    let rupees = bytes(&window);
    window.step("is 3F, an ordinary QUESTION MARK", &["rupees.txt", "Bytes here|3F"]);
    assert_eq!(bytes(&window), rupees);
    window.step("has 3F there too", &["won.txt", "Bytes here|3F"]);
    window.step("“cr�me br�l�e”", &["In 3 places the bytes mean nothing in UTF-8"]);
    window.step(
        "the same 3 bytes, EF BF BD, which spell U+FFFD",
        &[
            "REPLACEMENT CHARACTER, bytes 2–4",
            "REPLACEMENT CHARACTER, bytes 10–12",
            "REPLACEMENT CHARACTER, bytes 14–16",
        ],
    );
    window.step("counts 3 characters as lost", &["3 characters are lost", "points at: Verdict"]);
    window.assert_claims("how many characters", &["The verdict is hidden"]);
    window.assert_hides("are lost");
    window.answer("15", "5", "Right: 5 characters.");
    window.assert_shows(&["5 characters are lost"]);
    window.go_on_to("Who decides");
}

#[test]
fn who_decides() {
    let mut window = Window::in_lesson("4. Who decides");
    window.step("the header decides: UTF-8", &["decides|2  Header: utf-8", "Crème brûlée – €4"]);
    window.step(
        "the meta tag decides: UTF-8",
        &["no charset|2  Header", "decides|3  Meta tag: utf-8"],
    );
    window.step(
        "EF BB BF, and that byte order mark outranks its header, so a browser reads UTF-8",
        &["decides|1  Byte order mark: UTF-8", "overruled|2  Header: windows-1252"],
    );
    window.step(
        "truly in windows-1252, as its header says: its € is 1 byte, 80",
        &["decides|2  Header: windows-1252", "EURO SIGN, byte 54"],
    );
    window.step(
        "guesses windows-1252 for its UTF-8 sees “CrÃ¨me brÃ»lÃ©e”",
        &["This page is UTF-8, but nothing says so"],
    );
    window.harness.get_by_role(Role::Slider).focus();
    // With 980 bytes of padding, the tag's > is the 1,024th byte.
    (0..2).for_each(|_| window.key(Key::ArrowRight));
    window.assert_claims(
        "marked “decides”",
        &["Bytes 1,008–1,022", "Byte 1,024: a meta tag must end"],
    );
    window.key(Key::ArrowRight);
    window.step("marked “too late”", &["too late|3  Meta tag: utf-8"]);
    window.step("here the byte order mark", &["overruled|2  Header", "overruled|3  Meta tag"]);
    window.assert_claims("disagree", &["2  Header|koi8-r|3  Meta tag|utf-8"]);
    ["overruled", "outranks", "declared"].iter().for_each(|word| window.assert_hides(word));
    window.click("KOI8-R");
    window.assert_claims(
        "visitors",
        &["Right: KOI8-R.", "decides|2  Header: koi8-r", "Zoц╚Б─≥s Shop"],
    );
    window.go_on_to("One response, many clients");
}

#[test]
fn one_response_many_clients() {
    let mut window = Window::in_lesson("5. One response");
    window.step(
        "uses UTF-8, and the text is right",
        &["A browser, over HTTP: right", "points at: browser"],
    );
    window.step(
        "assumes ISO-8859-1, and the text is garbled, reversibly",
        &["Requests: garbled, reversibly", "ZoÃ«"],
    );
    window.step("always uses UTF-8, so here the text is right", &["fetch().text(): right"]);
    window.step(
        "a browser uses windows-1252",
        &["A browser, over HTTP: right", "Reads it as windows-1252. It obeys the header"],
    );
    window.step(
        "true iso8859-1, so the text is garbled",
        &["Requests: garbled, reversibly", "Zoë\u{92}s"],
    );
    window.step(
        "byte 80 is € to a browser",
        &[
            "They differ in 27 bytes, of which this text uses 3",
            "Byte 80: EURO SIGN in windows-1252; PADDING CHARACTER in ISO-8859-1. Used 1 time",
        ],
    );
    window.assert_claims("Japanese page as Shift_JIS", &["お茶の店", "2  Header|no charset"]);
    window.assert_hides("assumes");
    window.answer("shift_jis", "latin1", "Right: ISO-8859-1.");
    window.go_on_to("A CSV in a spreadsheet");
}

#[test]
fn a_csv_in_a_spreadsheet() {
    let mut window = Window::in_lesson("6. A CSV");
    window.step("sound UTF-8", &["UTF-8 with no byte order mark", "A17|José Muñoz|€12"]);
    window.step("José Muñoz turns into JosÃ© MuÃ±oz", &["A17|JosÃ© MuÃ±oz|â‚¬12"]);
    window.step(
        "3 bytes at the very start: EF BB BF",
        &["Selected: bytes 0–2", "Bytes here|EF BB BF"],
    );
    window.step(
        "Excel reads the file as UTF-8",
        &["Excel alters the red cells", "A17|José Muñoz|€12|B20|आरव शर्मा|₹240"],
    );
    window.step("first column “ï»¿sku”", &["I WITH DIAERESIS, byte 0, windows-1252"]);
    window.step("4539148803436467 is shown as 4.53915E+15", &["Zoë Roy|4.53915E+15"]);
    window.assert_claims("Zoë’s postcode", &["Zoë Roy|02134"]);
    window.click("Show the table");
    window.click("As Excel will show");
    window.assert_claims("Zoë’s postcode", &["Zoë Roy|2134"]);
    window.answer("02134", "2134", "Right: 2134.");
    window.go_on_to("Looks the same, is not");
}

#[test]
fn looks_the_same_is_not() {
    let mut window = Window::in_lesson("7. Looks the same");
    window.step("look the same", &["crème cre\u{300}me", "not in NFC"]);
    window.step("1 character, U+00E8", &["Bytes here|C3 A8"]);
    window.step(
        "2 characters, U+0065 U+0300, which normalising to NFC joins into U+00E8",
        &["3 bytes · 2 code points · 1 cluster"],
    );
    window.step(
        "is U+0958, and NFC splits it into U+0915 U+093C",
        &["DEVANAGARI LETTER QA", "not in NFC"],
    );
    window.step(
        "NO-BREAK SPACE, U+00A0, which breaks the number until cleaning makes it U+0020",
        &["Bytes here|C2 A0", "odd space"],
    );
    window.step("ZERO WIDTH NON-JOINER is part of how the Persian word is spelt, so after cleaning it is still U+200C", &["Bytes here|E2 80 8C", "Fine|"]);
    for byte in ["20", "80"] {
        window.assert_hides("ZERO WIDTH");
        window.click_drawn(byte);
    }
    window.assert_claims("which character", &["Right: ZERO WIDTH SPACE.", "SPACE, bytes 8–10"]);
    window.click("Finish");
    window.assert_hides("Step 7");
}

#[test]
fn the_learner_leaves_the_path_and_comes_back() {
    let mut window = Window::in_lesson("1. Characters");
    window.press(Modifiers::ALT, Key::ArrowRight);
    window.paste("mine");
    window.assert_shows(&["The lesson will wait", "LATIN SMALL LETTER M"]);
    window.click("Back to the step");
    window.assert_claims("the letter A", &["Step 2 of 7", "six.txt"]);
    window.click("Leave");
    window.assert_hides("Step 2");
    window.command("previous input");
    window.assert_shows(&["LATIN SMALL LETTER M"]);
}

#[test]
fn a_teachers_lesson_names_the_line_of_a_mistake_and_reloads() {
    let lesson = |encoding: &str, said: &str| {
        format!(
            "version = 1\ntitle = 'Mine'\n[samples.a]\ntext = 'ő'\nencoding = '{encoding}'\n[[steps]]\nsample = 'a'\nsay = '{said} {{hex}}'"
        )
    };
    let mut window = Window::new();
    window.desktop.borrow_mut().picked = Some(window.write("mine.toml", lesson("latin-22", "")));
    window.command("lesson file");
    window.assert_shows(&["mine.toml has a mistake on line 5"]);
    window.write("mine.toml", lesson("latin2", "It is"));
    window.press(Modifiers::COMMAND, Key::R);
    window.assert_claims("It is F5", &["Step 1 of 1|Mine"]);
    window.write("mine.toml", lesson("utf-8", "Now it is"));
    window.press(Modifiers::COMMAND, Key::R);
    window.assert_claims("Now it is C5 91", &["2 bytes"]);
}

#[test]
fn a_class_sees_the_order_of_the_evidence_with_its_empty_places() {
    let mut window = Window::in_lesson("4. Who decides");
    window.key(Key::F5);
    let rungs = ["1  Byte order mark: none", "2  Header: utf-8: decides", "3  Meta tag: none"];
    assert!(rungs.map(|rung| window.node(rung).rect().left()).is_sorted());
    (0..7).for_each(|_| window.key(Key::PageDown));
    window.assert_shows(&["Your turn", "2  Header: koi8-r"]);
    window.assert_hides(": decides");
    window.key(Key::PageDown);
    window.assert_shows(&["2  Header: koi8-r: decides"]);
}

#[test]
fn the_stage_does_not_show_the_reading_that_is_asked_for() {
    let lesson = "version = 2\ntitle = 'T'\n[samples.a]\ntext = 'мир'\nencoding = 'koi8-r'\n\
        [[steps]]\nsample = 'a'\nread_as = 'cp1252'\nsay = 'Which?'\nquestion.read_as = 'koi8-r'";
    let mut window = Window::with_file("quiz.toml", lesson);
    window.click("Start the lesson");
    window.key(Key::F5);
    window.assert_shows(&["bytes: CD; it says: Í"]);
    window.assert_hides("м");
}

#[test]
fn a_caption_runs_from_the_right_and_its_bytes_keep_their_order() {
    let lesson = "version = 2\ntitle = 'שיעור ראשון'\n[samples.a]\ntext = '12'\n[[steps]]\n\
        sample = 'a'\nsay = 'ASCII כותב אותם כך {hex} תמיד'\n\
        question = { answer = 'x', hint = 'عد البايتات' }";
    let mut window = Window::with_file("hebrew.toml", lesson);
    window.click("Start the lesson");
    for _ in ["in the window", "before a class"] {
        let from_the_left: [&[&str]; 3] = [
            &["תמיד", "31", "32", "כך", "אותם", "כותב", "ASCII"],
            &["البايتات", "عد"],
            &["ראשון", "שיעור"],
        ];
        for words in from_the_left {
            assert!(words.iter().map(|word| window.place_of(word).left()).is_sorted(), "{words:?}");
        }
        assert!(window.place_of("ASCII").right() > 1200.0);
        window.key(Key::F5);
    }
}

#[test]
fn a_lesson_that_is_opened_as_a_file_is_offered_as_a_lesson() {
    let lesson = "\u{FEFF}version = 1\r\ntitle = 'Mine'\r\n[samples.a]\r\ntext = 'ő'\r\n\
        [[steps]]\r\nsample = 'b'\r\nsay = 'It is {hex}'";
    let mut window = Window::with_file("lesson.txt", lesson);
    window.assert_shows(&["lesson.txt has a mistake on line 6"]);
    window.write("lesson.txt", lesson.replace("'b'", "'a'"));
    window.press(Modifiers::COMMAND, Key::R);
    window.click("Start the lesson");
    window.assert_claims("It is C5 91", &["Step 1 of 1"]);
    window.assert_hides("This file is a lesson");

    Window::with_file("build.toml", "version = 1\n[[steps]]\nrun = 'make'").assert_hides("lesson");
}

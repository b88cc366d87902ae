//! Making a lesson in the window, and keeping it.

use egui::{ViewportEvent, ViewportId};

use super::*;

impl Window {
    fn add_step(&mut self, sentence: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
        self.type_text(sentence);
    }

    pub(super) fn pick(&mut self, name: &str) {
        self.desktop.borrow_mut().picked = Some(self.path(name));
    }

    fn save_lesson_as(&mut self, name: &str) {
        self.pick(name);
        self.click("Save as…");
        self.wait_for("Saved the lesson");
    }

    fn choose(&mut self, list: &str, entry: &str) {
        self.harness.get_by_role_and_label(Role::ComboBox, list).click();
        self.settle();
        self.click(entry);
    }

    fn steps(&self) -> Vec<String> {
        let is_listed = |text: &String| text.starts_with("Step ") && text.contains(':');
        self.texts().into_iter().filter(is_listed).collect()
    }

    /// Another window, which plays the lesson.
    fn class(&self, name: &str) -> Self {
        let mut class = Self::in_folder(Rc::clone(&self.folder));
        class.open(&self.path(name));
        class.click("Start the lesson");
        class
    }
}

#[test]
fn a_lesson_is_made_saved_and_played() {
    let text = b"\xA3\xF3d\xBC to du\xBFe miasto, a \xA3om\xBFa to ma\xB3e.\r\n";
    let mut window = Window::with_file("city.txt", text);
    window.command("make a lesson");
    window.fill("Lesson title", "Polish towns");
    window.click("LATIN CAPITAL LETTER L WITH STROKE, byte 23");
    window.click("Add this view as a step");
    window.type_text("One byte {each}: ");
    window.click("Add a fact");
    window.click("Its bytes, in hex");
    window.type_text(".");
    window.click("windows-1252");
    window.click("Text");
    window.add_step("As Paris sees it.");
    window.click("Paste");
    window.key(Key::Escape);
    window.paste("ZoÃ«");
    window.click("Bytes");
    window.add_step("And back.");
    window.command("playground");
    window.add_step("Try it.");
    window.save_lesson_as("mine.toml");

    let mut class = window.class("mine.toml");
    class.assert_shows(&["One byte {each}: A3.", "Selected: byte 23", "Polish towns", "CRLF"]);
    class.click("Next");
    class.assert_shows(&["As Paris sees it.", "£ód¼ to du¿e"]);
    class.click("Next");
    class.assert_shows(&["you see: Ã«; the bytes they were: C3 AB; it said: ë"]);
    class.click("Next");
    class.assert_shows(&["Try it.", "Type anything", "Step 4 of 4"]);
}

#[test]
fn steps_are_moved_reworded_replaced_removed_and_brought_back() {
    let mut window = Window::with_file("a.txt", "thé");
    ["One", "Two", "Three"].iter().for_each(|sentence| window.add_step(sentence));
    window.click("Move up");
    window.click("Move up");
    assert_eq!(window.steps(), ["Step 1: Three", "Step 2: One", "Step 3: Two"]);
    window.click("Step 2: One");
    window.fill("Sentence", "It has {bytes}");
    window.click("LATIN SMALL LETTER E WITH ACUTE");
    window.click("Use this view");
    window.click("Remove step");
    assert_eq!(window.steps(), ["Step 1: Three", "Step 2: Two"]);
    window.click("Undo");
    window.click("Play");
    window.assert_shows(&["It has 2 bytes", "Step 2 of 3"]);
    window.click("Next");
    window.click("Finish");
    window.click("Move up");
    assert_eq!(window.steps(), ["Step 1: Three", "Step 2: Two", "Step 3: It has {bytes}"]);
    window.fill("Sentence", "Sec");
    window.type_text("ond");
    window.click("Undo");
    assert_eq!(window.steps(), ["Step 1: Three", "Step 2: Two", "Step 3: It has {bytes}"]);
}

#[test]
fn each_kind_of_question_is_set_and_answered() {
    let mut window = Window::with_file("a.txt", "crème brûlée");
    window.click("LATIN SMALL LETTER U WITH CIRCUMFLEX");
    window.add_step("Which is û?");
    window.choose("Question", "They click the selection");
    window.add_step("How long is it?");
    window.choose("Question", "They type the answer");
    window.assert_shows(&["Type the right answer."]);
    window.fill("Right answer", "{bytes}");
    window.fill("Hint", "Count them.");
    window.add_step("Which table?");
    window.choose("Question", "They pick the encoding");
    window.assert_shows(&["The step shows the answer"]);
    window.find_encoding("koi8-r");
    window.key(Key::Enter);
    window.click("Use this view");
    window.assert_hides("The step shows the answer");
    window.save_lesson_as("quiz.toml");

    let mut class = window.class("quiz.toml");
    class.assert_hides("Selected:");
    class.click("LATIN SMALL LETTER U WITH CIRCUMFLEX");
    class.assert_shows(&["Right: LATIN SMALL LETTER U WITH CIRCUMFLEX."]);
    class.click("Next");
    class.assert_shows(&["Count them."]);
    class.fill("Your answer", "2");
    class.key(Key::Enter);
    class.assert_shows(&["Right: 2 bytes."]);
    class.click("Next");
    class.assert_hides("Right:");
    class.click("UTF-8");
    class.assert_shows(&["Right: UTF-8."]);
}

#[test]
fn a_saved_lesson_is_edited_and_keeps_what_the_window_cannot_set() {
    let mut window = Window::new();
    window.click("4. Who decides");
    (0..5).for_each(|_| window.click("Next"));
    window.click("Edit lesson");
    window.click("Use this view");
    window.save_lesson_as("ours.toml");
    let saved = crate::window::lesson::load(&window.path("ours.toml")).unwrap();
    let original = &crate::window::lesson::bundled()[3].steps[5];
    assert_eq!(
        (&saved.steps[5].slider, &saved.steps[5].sample),
        (&original.slider, &original.sample)
    );

    let mut later = window.class("ours.toml");
    later.click("Edit lesson");
    later.fill("Sentence", "In my words");
    later.assert_shows(&["Not saved"]);
    later.press(Modifiers::COMMAND, Key::S);
    later.assert_hides("Not saved");
    window.class("ours.toml").assert_shows(&["In my words", "Step 1 of 8"]);
}

#[test]
fn save_asks_for_a_name_where_it_would_lose_a_comment_or_another_change() {
    let lesson =
        "version = 1\ntitle = 'T'\n[samples.a]\ntext = '#é'\n[[steps]]\nsample = 'a'\nsay = 'Hi'";
    for (opened, later) in [("# Mine\n", "# Mine\n"), ("", "summary = 'New'\n")] {
        let mut window = Window::new();
        window.write("a.toml", format!("{opened}{lesson}"));
        window.pick("a.toml");
        window.command("edit a saved");
        window.desktop.borrow_mut().picked = None;
        window.write("a.toml", format!("{later}{lesson}"));
        window.fill("Sentence", "Hello");
        window.click("Save");
        window.key(Key::Enter);
        assert_eq!(window.read("a.toml"), format!("{later}{lesson}"));
        assert!(window.read("a-edited.toml").contains("Hello"));
    }
}

#[test]
fn an_unsaved_lesson_is_never_dropped_unasked() {
    let mut window = Window::with_file("a.txt", "thé");
    window.add_step("Mine");
    window.click("Hide");
    window.command("lesson 1.");
    window.click("Edit lesson");
    window.click("Go on editing it");
    assert_eq!(window.steps(), ["Step 1: Mine"]);

    let viewport = window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    viewport.events.push(ViewportEvent::Close);
    window.settle();
    window.assert_shows(&["The lesson that you have made is not saved."]);
    window.click("Go back");

    window.click("New");
    window.pick("mine.toml");
    window.click("Save it first");
    window.wait_for("Saved the lesson");
    assert!(window.steps().is_empty() && window.read("mine.toml").contains("Mine"));
}

#[test]
fn of_a_long_text_a_step_needs_a_selection() {
    let mut window = Window::with_file("long.txt", "é".repeat(2001));
    window.add_step("");
    window.assert_shows(&["from 1 to 2,000 characters, so select the part"]);
    assert!(window.steps().is_empty());
}

#[test]
fn a_typed_answer_follows_the_selection_when_its_step_is_taken_anew() {
    let mut window = Window::with_file("a.txt", "Un thé coûte 5€");
    window.click("LATIN SMALL LETTER E WITH ACUTE");
    window.add_step("How long is it?");
    window.choose("Question", "They type the answer");
    window.fill("Right answer", "{bytes}");
    window.click("EURO SIGN");
    window.click("Use this view");
    window.click("Play");
    window.fill("Your answer", "3");
    window.key(Key::Enter);
    window.assert_shows(&["Right: 3 bytes."]);
}

#[test]
fn saving_before_the_same_file_is_opened_again_keeps_what_was_saved() {
    let mut window = Window::with_file("a.txt", "thé");
    window.add_step("Old");
    window.save_lesson_as("mine.toml");
    window.fill("Sentence", "New");
    window.command("edit a saved");
    window.click("Save it first");
    assert_eq!(window.steps(), ["Step 1: New"]);
}

#[test]
fn a_question_needs_its_answer_and_a_wrong_click_is_answered() {
    let mut window = Window::with_file("a.txt", "Un thé coûte 5€");
    window.click("EURO SIGN");
    window.add_step("Where is {text}?");
    window.choose("Question", "They type the answer");
    window.pick("a.toml");
    window.click("Save as…");
    window.wait_for("type the right answer for step 1");
    window.choose("Question", "They click the selection");
    window.assert_shows(&["a fact is about all of the text"]);
    window.click("Play");
    window.assert_hides("Not yet");
    window.click("LATIN SMALL LETTER E WITH ACUTE");
    window.assert_shows(&["Not yet"]);
}

#[test]
fn the_question_about_the_order_is_not_told_by_another_tab_and_is_answered_on_stage() {
    let mut window = Window::new();
    window.click("4. Who decides");
    (0..7).for_each(|_| window.click("Next"));
    window.click("Clients");
    window.assert_hides("It obeys the header");
    window.key(Key::F5);
    window.click("2  Header: koi8-r");
    window.assert_shows(&["Right: KOI8-R."]);
}

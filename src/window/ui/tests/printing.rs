//! Handouts and exercises.

use regex::Regex;

use super::*;

impl Window {
    fn handout(&mut self, command: &str) -> String {
        self.pick("handout.html");
        self.command(command);
        self.wait_for("Saved the handout");
        self.read("handout.html")
    }
}

/// Each row of the page's tables, with a `|` after each cell and a `·` for each further column of it.
fn rows(page: &str) -> Vec<String> {
    let cell = Regex::new(r#"<t[dh](?:[^>]*colspan="(\d+)")?[^>]*>(.*?)</t[dh]>"#).unwrap();
    let tag = Regex::new("<[^>]*>").unwrap();
    let shown = |found: regex::Captures| {
        let columns: usize = found.get(1).map_or(1, |count| count.as_str().parse().unwrap());
        format!("{}{}|", tag.replace_all(&found[2], ""), "·".repeat(columns - 1))
    };
    let rows = page.lines().filter(|line| line.starts_with("<tr"));
    rows.map(|row| cell.captures_iter(row).map(shown).collect()).collect()
}

#[test]
fn a_handout_of_the_view_lines_up_the_bytes_and_keeps_text_as_text() {
    let mut window = Window::with_file("a.txt", "<i>é€\u{202E}");
    let page = window.handout("handout of this view");
    assert_eq!(
        rows(&page),
        ["bytes|3C|69|3E|C3|A9|E2|82|AC|E2|80|AE|", "it says UTF-8|&lt;|i|&gt;|é·|€··|··|"]
    );
    assert!(page.contains("data-name=\"RLO\"") && !page.contains('\u{202E}'));

    window.paste("ZoÃ«");
    window.click("Bytes");
    assert_eq!(
        rows(&window.handout("handout of this view")),
        ["you see|Z|o|Ã|«|", "the bytes they were windows-1252|5A|6F|C3|AB|", "it said|Z|o|ë·|"]
    );
}

#[test]
fn a_handout_of_a_long_text_says_which_part_it_has() {
    let page = Window::with_file("a.txt", "é".repeat(3000)).handout("handout of this view");
    assert!(page.contains("Bytes 0–1,023 of 6,000."));
}

#[test]
fn a_handout_of_a_lesson_has_each_step_as_the_class_sees_it_but_no_answer() {
    let handout = |lesson: &str| {
        let mut window = Window::new();
        window.click(lesson);
        let page = window.handout("handout of the lesson");
        window.assert_shows(&["Step 1 of"]);
        let (steps, question) = page.rsplit_once("<section").unwrap();
        (rows(steps).join("\n") + steps, rows(question).join("\n") + question)
    };
    let (steps, question) = handout("4. Who decides");
    assert!(steps.contains(
        "1  Byte order mark|2  Header|3  Meta tag|4  A guess|\nnone|utf-8: decides|none|"
    ));
    assert!(steps.contains("&lt;h1&gt;Zoë’s Shop") && steps.contains("The double line"));
    assert!(question.contains("none|koi8-r|utf-8|") && !question.contains("decides"));
    let (steps, question) = handout("6. A CSV");
    assert!(steps.contains("A17|JosÃ© MuÃ±oz|â‚¬12|") && steps.contains("Zoë Roy|4.53915E+15|"));
    assert!(question.contains("Zoë Roy|02134|") && question.contains("Your answer:"));
    let (steps, _) = handout("5. One response");
    assert!(
        steps.contains("Requests (ISO-8859-1)|garbled, reversibly|") && steps.contains("27 bytes")
    );
    let (steps, _) = handout("1. Characters");
    assert!(steps.contains("1110<u>0010</u> 10<u>000010</u> 10<u>111001</u>"));
    let (_, question) = handout("7. Looks the same");
    assert!(question.contains("64|E2|80|8B|6D") && !question.contains("ZWSP"));
}

#[test]
fn a_teachers_own_words_keep_their_direction_and_stay_text() {
    let mut window = Window::with_file("a.txt", "12");
    window.command("add this view");
    window.type_text("<b> הבתים הם {hex}");
    window.fill("Lesson title", "</title><script>");
    let page = window.handout("handout of the lesson");
    assert!(page.contains("dir=\"rtl\"><b>1.</b> &lt;b&gt; הבתים הם <bdi>31 32</bdi>"));
    assert!(!page.contains("<script>"));
}

#[test]
fn exercises_are_saved_with_a_key_and_their_seed_repeats_them() {
    let mut window = Window::new();
    let save = |window: &mut Window, seed: &str, name: &str| {
        window.fill("Seed", seed);
        window.pick(name);
        window.click("Save the sheet and its key");
        window.wait_for(name.trim_end_matches(".html"));
    };
    window.click("Make exercises");
    window.type_text("tea");
    window.assert_shows(&["“tea” is plain ASCII"]);
    ["Zoë", "Привет", "नमस्ते"].iter().for_each(|word| {
        window.key(Key::Enter);
        window.type_text(word)
    });
    window.assert_shows(&["Left out: “tea”", "Level 1", "Level 2", "Level 3"]);
    save(&mut window, "12", "first.html");
    let (sheet, key) = (window.read("first.html"), window.read("first-key.html"));
    assert!(
        ["Zoë", "Привет", "नमस्ते"].iter().all(|word| key.contains(word) && !sheet.contains(word))
    );

    window.write("taken-key.html", "Mine");
    for (seed, name) in [("12", "again.html"), ("13", "first.html"), ("13", "taken.html")] {
        window.click("Make exercises");
        save(&mut window, seed, name);
    }
    assert_eq!(window.read("again.html"), sheet);
    assert!(window.read("first-key.html").contains("Seed 13"));
    window.assert_shows(&["The key would replace"]);
    assert!(window.read("taken-key.html") == "Mine" && !window.path("taken.html").exists());
}

use super::Shell;

const FILES: [&str; 4] = ["--sheet", "sheet.html", "--key", "key.html"];

#[test]
fn a_list_gives_the_same_sheet_however_it_was_saved() {
    let words = "Łódź\r\ntea\r\n東京\r\n";
    let notepad: Vec<u8> =
        format!("\u{FEFF}{words}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shell = Shell::with(&[("plain.txt", words.as_bytes()), ("notepad.txt", &notepad)]);
    let sheets = ["plain.txt", "notepad.txt"].map(|list| {
        let ran =
            shell.run(&[&["exercises", list, "--seed", "5", "--level", "2"], &FILES[..]].concat());
        ran.says(0, "left out: “tea” is plain ASCII").says(0, "2 exercises with the seed 5");
        shell.read("sheet.html")
    });
    assert_eq!(sheets[0], sheets[1]);
    assert!(String::from_utf8(shell.read("key.html")).unwrap().contains("Łódź"));
}

#[test]
fn nothing_is_written_over_the_words_or_the_sheet() {
    let shell = Shell::with(&[("words.txt", "thé".as_bytes())]);
    shell.pipe(b"tea", &[&["exercises", "-"], &FILES[..]].concat()).says(1, "cannot be garbled");
    assert_eq!(
        shell.run(&["exercises", "words.txt", "--sheet", "words.txt", "--key", "k"]).code,
        2
    );
    assert_eq!(shell.read("words.txt"), "thé".as_bytes());
    shell
        .run(&["exercises", "words.txt", "--sheet", "a", "--key", "./a"])
        .says(2, "a file of their own");
}

#[test]
fn neither_page_is_written_unless_both_can_be() {
    let shell = Shell::with(&[("words.txt", "thé".as_bytes()), ("old.html", b"kept")]);
    for key in ["old.html", "gone/key.html", "-"] {
        let ran = shell.run(&["exercises", "words.txt", "--sheet", "old.html", "--key", key]);
        assert!(ran.code == 2 && shell.read("old.html") == b"kept", "{key}: {}", ran.err);
    }
}

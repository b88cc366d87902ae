//! What the rest of a file says about a value, where the cheap tests spare most of the search.

use super::Shell;

/// `lines` as an export gives them, from a file that is long enough for the cheap tests to apply.
fn exported(lines: &[String]) -> Vec<String> {
    let text = lines.join("\n") + "\n" + &"the rest of this file is plain\n".repeat(40);
    let out = Shell::with(&[("a.txt", text.as_bytes())]).run(&["export", "a.txt"]).ok().out;
    out.lines().take(lines.len()).map(String::from).collect()
}

#[test]
fn a_swap_is_found_where_each_word_could_be_real() {
    let meant = "crème frère très père mère après fenêtre bête tête même rêve système collège";
    let meant: Vec<String> = meant.split(' ').map(String::from).collect();
    let swapped: Vec<_> =
        meant.iter().map(|word| word.replace('è', "č").replace('ê', "ę")).collect();
    assert_eq!(exported(&swapped), meant);
}

#[test]
fn codes_that_all_differ_are_repaired_and_the_exceptions_among_them_get_their_own_answer() {
    let code = |number: usize, letters: &str| format!("lot {}{letters}{number}", number * 37);
    let lines = |letters: [&str; 2], exceptions: [&str; 3]| -> Vec<String> {
        let codes = (0..200).map(|number| code(number, letters[number % 2]));
        codes.chain(exceptions.map(String::from)).collect()
    };
    let garbled = lines(["Ã©", "Ã¼ÃŸ"], ["cafÃƒÂ© 12", "NESTLÉ® 12", "crème 12"]);
    assert_eq!(exported(&garbled), lines(["é", "üß"], ["café 12", "NESTLÉ® 12", "crème 12"]));
}

#[test]
fn detect_gives_a_verdict_only_where_the_encoding_is_in_question() {
    let page = "<!doctype html><meta charset=koi8-r><p>crème brûlée à côté";
    let shell =
        Shell::with(&[("a.txt", "un cafÃ© crÃ¨me".as_bytes()), ("a.html", page.as_bytes())]);
    let second_line =
        |name| shell.run(&["detect", name]).ok().out.lines().nth(1).unwrap().to_owned();
    assert!(second_line("a.txt").starts_with("  the bytes: UTF-8"));
    assert!(second_line("a.html").starts_with("  This page"));
}

#[test]
fn encoded_words_in_two_encodings_are_each_undone() {
    let words = "=?utf-8?Q?th=C3?= =?utf-8?B?qQ==?= =?koi8-r?Q?_=DE=C1=CA?=";
    assert_eq!(Shell::with(&[]).run(&["repair", "--unescape", words]).ok().out, "thé чай\n");
}

//! Mail that is written as mail. `tools/checks/check_mail.py` has Python read the results.

use encoding_rs::{KOI8_R, WINDOWS_1251};
use mojiscope::ExportOptions;

use super::containers::archive;
use super::*;

const LETTER: &str = "Добрый день! Высылаем вам список товаров на следующую неделю.\n";
const ENVELOPE: &str = "From a@example.com Mon Jan  1 10:00:00 2024\n";
const GARBLED: &str = "From: =?utf-8?q?Ren=C3=83=C2=A9e_L=C3=83=C2=A9vy?= <r@example.com>\n\
    Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\ncrÃ¨me brÃ»lÃ©e\n";

fn exported(name: &str, bytes: &[u8]) -> Ran {
    Shell::with(&[(name, bytes)]).run(&["export", name]).ok()
}

#[test]
fn a_body_is_converted_and_its_headers_follow() {
    let head = "Subject: Привет\r\nContent-Length: 61\r\nContent-MD5: x\r\n\
        Content-Type: text/plain; charset=\"koi8-r\"; format=flowed\r\n\r\n";
    let message = format!("{head}{}", LETTER.trim());
    assert_eq!(
        exported("a.eml", &KOI8_R.encode(&message).0).out,
        format!(
            "Subject: =?utf-8?b?0J/RgNC40LLQtdGC?=\r\nContent-Length: {}\r\n\
             Content-Type: text/plain; format=flowed; charset=utf-8\r\n\
             MIME-Version: 1.0\r\nContent-Transfer-Encoding: 8bit\r\n\r\n{}",
            LETTER.trim().len(),
            LETTER.trim()
        )
    );
}

#[test]
fn a_sound_message_is_the_same_bytes() {
    let message = "Subject: =?UTF-8?Q?th=C3=A9?= glacé\nContent-Type: multipart/mixed; boundary=b\n\nHello\n\
        --b\nContent-Type: text/html; charset=UTF8\n\n<html><p>thé\u{A0}vert\u{200B}\n\
        --b\nContent-Type: text/csv; charset=iso-8859-1\n\na,b\n=1,\"2\"\n\n--b--\nBye";
    assert_eq!(exported("a.eml", message.as_bytes()).out, message);
}

#[test]
fn what_cannot_be_mended_stays_and_is_named() {
    let signed = format!("Content-Type: multipart/signed; boundary=s\n\n--s\n{GARBLED}--s--\n");
    let attached = "Content-Type: application/octet-stream\n\ncrÃ¨me brÃ»lÃ©e\n";
    let damaged = "Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\ndGj*p\n";
    for (message, words) in [(&*signed, "signature"), (attached, "binary"), (damaged, "damaged")] {
        assert_eq!(exported("a.eml", message.as_bytes()).says(0, words).out, message);
    }
}

#[test]
fn the_command_line_and_the_library_list_and_write_the_same() {
    let shell = Shell::with(&[("a.eml", GARBLED.as_bytes())]);
    shell.run(&["export", "a.eml", "-o", "b.eml", "--changes", "list.jsonl"]).ok();
    let [source, copy] = ["a.eml", "c.eml"].map(|name| shell.0.path().join(name));
    mojiscope::export(&source, copy, &ExportOptions::default()).unwrap();
    assert_eq!(shell.read("b.eml"), shell.read("c.eml"));
    let changes = mojiscope::changes(source, &ExportOptions::default()).unwrap();
    let changes: Vec<_> = changes.iter().map(|one| (&*one.place, one.after.trim())).collect();
    assert_eq!(
        changes,
        [("part 1, line 1", "crème brûlée"), ("message 1, From", "Renée Lévy <r@example.com>")]
    );
    assert!(String::from_utf8(shell.read("list.jsonl")).unwrap().contains("RenÃ©e LÃ©vy"));
    assert_eq!(shell.run(&["export", "a.eml", "--no-repair"]).ok().out, GARBLED);
}

#[test]
fn check_and_detect_look_at_headers_and_parts_with_no_flag() {
    let shell = Shell::with(&[("in/a.eml", GARBLED.as_bytes())]);
    let found = shell.run(&["check", "--json", "in"]).json();
    let places: Vec<_> = found.iter().map(|finding| finding["place"].as_str().unwrap()).collect();
    assert_eq!(places, ["message 1, From", "line 1"]);
    assert_eq!(shell.run(&["detect", "--json", "in/a.eml"]).json()[0]["member"], "text/plain");
    shell.run(&["export", "in", "--out-dir", "out"]).ok();
    shell.run(&["check", "out"]).ok();
}

#[test]
fn the_only_message_in_an_archive_is_written_as_one() {
    let zipped = exported("a.zip", &archive(&[("a.eml", GARBLED.as_bytes())]));
    assert_eq!(zipped.out, exported("a.eml", GARBLED.as_bytes()).out);
}

#[test]
fn a_mailbox_that_lacks_a_blank_line_loses_no_body() {
    let first = format!("{ENVELOPE}Subject: a\n\nOne\n");
    let mailbox = format!("{first}{ENVELOPE}Subject: b\n{LETTER}");
    let cut = format!("{first}\n{ENVELOPE}Subject: b\n");
    let shell =
        Shell::with(&[("a.mbox", &WINDOWS_1251.encode(&mailbox).0), ("cut.mbox", cut.as_bytes())]);
    assert_eq!(shell.run(&["export", "a.mbox", "--member", "1"]).ok().out, "One\n");
    assert_eq!(shell.run(&["export", "a.mbox", "--member", "2"]).ok().out, LETTER);
    shell.run(&["check", "cut.mbox"]).says(0, "not all of");
    shell.run(&["export", "cut.mbox", "--member", "2"]).says(1, "only the start");
    assert_eq!(shell.run(&["export", "cut.mbox"]).says(0, "cut short").out, cut);
}

#[test]
fn a_soft_line_break_does_not_swallow_the_line_between_two_messages() {
    let head =
        "MIME-Version: 1.0\nContent-Transfer-Encoding: quoted-printable\nContent-Type: text/plain;";
    let message =
        |label, body| format!("{ENVELOPE}{head} charset={label}\n\n{body}=\n\n").repeat(2);
    let converted = exported("a.mbox", message("iso-8859-1", "cr=E8me").as_bytes());
    assert_eq!(converted.out, message("utf-8", "cr=C3=A8me"));
}

#[test]
fn a_table_that_is_asked_for_is_the_attached_one() {
    let message = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>Hello\n\
        --b\nContent-Type: text/csv; name=a.csv\n\na,b\n1,2\n--b--\n";
    let shell = Shell::with(&[("a.eml", message.as_bytes())]);
    shell.run(&["export", "a.eml", "-o", "a.csv"]).says(0, "left out 1 other part");
    assert_eq!(shell.read("a.csv"), "\u{FEFF}a,b\r\n1,2\r\n".as_bytes());
}

use super::CauseKind::*;
use super::Party::*;
use super::*;
use crate::identify::evidence::Circumstances;
use crate::identify::request::Opened;
use crate::read::charset::{encode, named};

const TEXT: &str = "<p>Crème brûlée, très élégante</p>";

fn causes(header: Option<&str>, body: impl AsRef<[u8]>) -> Vec<RootCause> {
    let head = header.map(|header| format!("HTTP/1.1 200 OK\r\n{header}\r\nServer: x\r\n\r\n"));
    let saved = [head.unwrap_or_default().as_bytes(), body.as_ref()].concat();
    let opened = Opened::of(saved, &Circumstances::default());
    Causes::of(&opened.document, &opened.reader, &Issues::of_first(&opened, u64::MAX, 1)).list
}

#[track_caller]
fn check(label: &str, body: impl AsRef<[u8]>, expected: &[(CauseKind, Party)]) {
    let found = causes(Some(&format!("Content-Type: text/html{label}")), body);
    let found: Vec<_> = found.iter().map(|cause| (cause.kind, cause.party)).collect();
    assert_eq!(found, expected);
}

#[test]
fn the_header_the_tag_and_the_text_are_judged_apart() {
    let (right, late) = ("; charset=utf-8", format!("<head>{:1024}<meta charset=utf-8>{TEXT}", ""));
    check(right, TEXT, &[]);
    check("", "<p>plain", &[]);
    check("", TEXT, &[(Undeclared, Server)]);
    check("", &late, &[(LateMeta, Template), (SilentHeader, Server)]);
    check("; charset=koi8-r", &late, &[(WrongLabel, Server), (LateMeta, Template)]);
    check("; charset=utf8mb4", format!("<meta charset=utf-8>{TEXT}"), &[(UnusableLabel, Server)]);
    check(
        "; charset=latin1",
        format!("<meta charset=latin1>{TEXT}"),
        &[(WrongLabel, Server), (OverruledLabel, Template)],
    );
    check(
        "",
        format!("<meta charset=utf-8>{TEXT}<p>cafÃ©"),
        &[(Mojibake, StoredData), (SilentHeader, Server)],
    );
    check(right, b"<meta charset=utf-8><p>Un caf\xC3...", &[(WrongLabel, StoredData)]);
    check("; charset=latin1", b"<p>\x93caf\xE9\x94", &[(NarrowCodec, Server)]);
    check(
        "; charset=shift_jis",
        encode("<p>手順①は毎朝の確認です", named("cp932")),
        &[(NarrowCodec, Client)],
    );
}

#[test]
fn a_second_encoding_has_a_line() {
    let page =
        [format!("<meta charset=utf-8>\n{TEXT}\n").into(), encode(TEXT, named("cp1252"))].concat();
    assert_eq!(
        causes(None, page)[0].finding,
        "it mixes UTF-8 with text in windows-1252, first on line 3"
    );
}

#[test]
fn no_header_is_told_from_no_charset() {
    let finding = |header| causes(Some(header), format!("<!doctype html>{TEXT}")).remove(0).effect;
    assert!(finding("Content-Type: text/html").contains("Its header names no charset"));
    assert!(finding("Age: 1").contains("no Content-Type header"));
}

#[test]
fn json_is_cured_only_by_plain_utf_8() {
    let fixes = |label: &str, body: &[u8]| {
        let found = causes(Some(&format!("Content-Type: application/json{label}")), body);
        Vec::from_iter(found.into_iter().map(|cause| cause.fix))
    };
    let legacy = encode(r#"["Crème brûlée, très élégante"]"#, named("cp1252"));
    assert_eq!(
        fixes("; charset=windows-1252", &legacy),
        ["encode the JSON as UTF-8, and send charset=utf-8"]
    );
    assert_eq!(fixes("", "\u{FEFF}[1]".as_bytes()), ["send it without the mark"]);
}

#[test]
fn a_wrong_mark_is_to_be_removed_and_the_right_labels_left() {
    let page = [b"\xEF\xBB\xBF".into(), encode(&TEXT.repeat(9), named("cp1252"))].concat();
    let found = causes(Some("Content-Type: text/html; charset=windows-1252"), page);
    assert!(
        found.len() == 1 && found[0].fix.starts_with("remove the byte order mark"),
        "{found:?}"
    );
}

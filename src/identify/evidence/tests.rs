use super::*;

#[track_caller]
fn check(
    head: impl AsRef<[u8]>,
    content_type: &str,
    expected: &[(EvidenceKind, Option<&str>, EvidenceStatus)],
) {
    let ladder = Ladder::climb(head.as_ref(), &Circumstances::with_header(content_type), None);
    let summary = |item: &Evidence| (item.kind, item.charset.map(Charset::name), item.status);
    assert_eq!(ladder.evidence.iter().map(summary).collect::<Vec<_>>(), expected);
    assert!(ladder.evidence.iter().all(|item| !item.note().is_empty()));
}

#[track_caller]
fn rewritten(text: &str, media: Media) -> String {
    let mut text = text.to_owned();
    declare(&mut text, media, Charset::UTF_8, Undeclared::GetsATag);
    text
}

use EvidenceKind::*;
use EvidenceStatus::*;

#[test]
fn the_bom_outranks_the_header_which_outranks_the_meta() {
    let page = "<meta charset=utf8>";
    let header = "text/html; charset=ascii";
    let (utf8, western) = (Some("UTF-8"), Some("windows-1252"));
    check(page, header, &[(Header, western, Decides), (Meta, utf8, Overruled)]);
    let expected = [(Bom, utf8, Decides), (Header, western, Overruled), (Meta, utf8, Agrees)];
    check(format!("\u{feff}{page}"), header, &expected);
}

#[test]
fn an_unknown_label_declares_nothing() {
    let page = r#"<META Content='text/html; Charset = "euc-jp"' HTTP-EQUIV=content-type>"#;
    let expected = [(Header, None, Ignored), (Meta, Some("EUC-JP"), Decides)];
    check(page, "text/html;charset=latin-1", &expected);
    check(page, "charset=utf-8", &[(Header, Some("UTF-8"), Ignored), expected[1]]);
}

#[test]
fn a_meta_must_end_within_1024_bytes() {
    let tag = "<meta charset=big5>";
    let padded = |len: usize| format!("{}{tag}", " ".repeat(len - tag.len()));
    check(padded(1024), "text/html", &[(Meta, Some("Big5"), Decides)]);
    check(padded(1025), "text/html", &[(Meta, Some("Big5"), Late)]);
}

#[test]
fn only_real_meta_tags_of_pages_count() {
    check("<!--><i title='<meta charset=gbk>'>", "text/html", &[]);
    check("<metal charset=gbk><meta charset='gbk", "text/html", &[]);
    check("<meta charset=gbk>", "text/csv", &[]);
    check("<meta content='charset=gbk'>", "text/html", &[(Meta, Some("GBK"), Ignored)]);
}

#[test]
fn xml_and_css_have_their_own_declarations() {
    check("<?xml version='1.0' encoding='koi8-u'?>", "", &[(Xml, Some("KOI8-U"), Decides)]);
    check("@charset \"utf-16\";", "", &[(Css, Some("UTF-8"), Decides)]);
}

#[test]
fn a_rewrite_changes_labels_only() {
    let old = r#"<head><meta http-equiv="content-type" content="text/html; charset=gbk; x=y">"#;
    assert_eq!(rewritten(old, Media::Html), old.replace("gbk", "utf-8"));
    assert_eq!(rewritten("<meta charset>", Media::Html), r#"<meta charset="utf-8">"#);
    assert_eq!(rewritten("<?xml encoding='UTF-16'?>", Media::Xml), "<?xml encoding='utf-8'?>");
    assert_eq!(rewritten("@charset \"l1\";", Media::Css), "@charset \"utf-8\";");
    assert_eq!(rewritten(old, Media::Plain), old);
}

#[test]
fn a_missing_or_late_meta_is_added_early() {
    let meta = r#"<meta charset="utf-8">"#;
    let padding = "x".repeat(1100);
    for (before, after) in [
        ("<!DOCTYPE html>\n<html lang=fr><head>", "<title>é</title>".to_owned()),
        ("<!doctype html>", format!("<!--{padding}--><head><meta charset=UTF-8>")),
        ("", format!("<body>{padding}<meta charset=gbk>")),
    ] {
        assert_eq!(
            rewritten(&format!("{before}{after}"), Media::Html),
            format!("{before}{meta}{after}")
        );
    }
}

#[test]
fn xml_stays_well_formed_and_keeps_its_data() {
    let data = "<files><meta charset='sjis'/></files>";
    assert_eq!(rewritten(data, Media::Xml), data);
    assert_eq!(
        rewritten("<html xmlns='x'><head>", Media::Html),
        r#"<html xmlns='x'><head><meta charset="utf-8"/>"#
    );
    for (text, media) in [
        ("<?xml version='1.0'?><rss><![CDATA[<html>]]>", Media::Xml),
        ("<!-- schema --><xs:schema>", Media::Plain),
        ("<?php start() ?>\n<html>", Media::Html),
    ] {
        assert_eq!(Media::sniff(text.as_bytes()), media, "{text}");
    }
}

#[test]
fn each_near_miss_has_its_bytes_its_reason_and_its_hint() {
    for (text, content_type, bytes, words) in [
        ("<meta charset=EUC_JP>", "text/html", "charset=EUC_JP", "Did you mean EUC-JP?"),
        ("<meta charset=ecu-jp>", "text/html", "charset=ecu-jp", "Did you mean EUC-JP?"),
        (
            "<meta http-equiv=ContentType content='charset=euc-jp'>",
            "",
            "content='charset=euc-jp'",
            "spelled exactly",
        ),
        ("<meta charest=euc-jp>", "text/html", "charest=euc-jp", "<meta charset=\"EUC-JP\">"),
        ("<html><!-- <meta charset=euc-jp> -->", "", "charset=euc-jp", "inside a comment"),
        ("<script charset=euc-jp>", "", "charset=euc-jp", "for that script's file"),
        ("<meta charset=euc-jp>", "text/plain", "charset=euc-jp", "does not count in plain text"),
        ("\n<?xml encoding='euc-jp'?>", "text/xml", "encoding='euc-jp'", "very start"),
        ("@charset 'euc-jp';", "text/css", "euc-jp", "exactly @charset \"euc-jp\";"),
        ("", "text/html; charset =euc-jp", "", "no space before"),
        ("", "text/html charset=euc-jp", "", "a semicolon"),
        ("", "text/html; charset='euc-jp'", "", "Did you mean EUC-JP?"),
    ] {
        let ladder =
            Ladder::climb(text.as_bytes(), &Circumstances::with_header(content_type), None);
        let [miss] = &ladder.evidence[..] else {
            panic!("{text} {content_type}: {:?}", ladder.evidence)
        };
        let span = miss.span.unwrap_or_default();
        assert_eq!((miss.status, &text[span.start as usize..span.end as usize]), (Ignored, bytes));
        assert!(miss.note().contains(words), "{}", miss.note());
        assert_eq!(ladder.hints()[0].name(), "EUC-JP");
    }
    check("\r\n\u{feff}<p>", "text/html", &[(Bom, Some("UTF-8"), Ignored)]);
}

#[test]
fn repeated_headers_follow_fetch() {
    check("", "text/html; charset=gbk, */*, text/html", &[(Header, Some("GBK"), Decides)]);
    check("", "text/plain; charset=gbk, text/html", &[(Header, Some("GBK"), Ignored)]);
    check("", r#"text/html; a="\",text/css"; charset=big5"#, &[(Header, Some("Big5"), Decides)]);
}

#[test]
fn an_xml_declaration_in_utf16_gives_itself_away() {
    let text = crate::read::charset::encode(
        "<?xml version='1.0' encoding='UTF-16'?><a/>",
        Charset::UTF_16BE,
    );
    check(text, "application/xml", &[(Xml, Some("UTF-16BE"), Decides)]);
}

#[test]
fn a_script_takes_its_attribute_and_then_its_page() {
    let mut circumstances = Circumstances {
        page_charset: "big5".into(),
        ..Circumstances::with_header("text/javascript")
    };
    let declared = |given: &Circumstances| {
        Ladder::climb(b"", given, None).declared().map(|(by, charset)| (by.kind, charset.name()))
    };
    assert_eq!(declared(&circumstances), Some((Page, "Big5")));
    circumstances.script_charset = "gbk".into();
    assert_eq!(declared(&circumstances), Some((Script, "GBK")));
    circumstances.switched_off = vec![Script, Page];
    assert_eq!(declared(&circumstances), None);
}

#[test]
fn discouraged_encodings_are_known_by_label_and_by_signature() {
    for (head, label, name, fate) in [
        (&b"+/v8-a"[..], "", "UTF-7", "do not support"),
        (b"\xff\xfe\0\0", "", "UTF-32", "the mark of UTF-16LE"),
        (b"\x4c\x6f\xa7\x94", "", "EBCDIC", "do not support"),
        (b"", "x-johab", "Johab", "skip this label"),
        (b"", "ISO-2022-KR", "ISO-2022-KR", "as one �"),
    ] {
        let ladder = Ladder::climb(
            head,
            &Circumstances::with_header(&format!("text/html;charset={label}")),
            None,
        );
        let (evidence, discouraged) = ladder.discouraged().unwrap();
        assert!(discouraged.name == name && evidence.note().contains(fate), "{evidence:?}");
    }
}

use super::*;

#[track_caller]
fn check(head: impl AsRef<[u8]>, content_type: &str, expected: &[(Kind, Option<&str>, Status)]) {
    let ladder = Ladder::climb(head.as_ref(), Some(content_type), None);
    let summary = |item: &Evidence| (item.kind, item.charset.map(Charset::name), item.status);
    assert_eq!(ladder.evidence.iter().map(summary).collect::<Vec<_>>(), expected);
    assert!(ladder.evidence.iter().all(|item| !item.note.is_empty()));
}

#[track_caller]
fn rewritten(text: &str, media: Media) -> String {
    let mut text = text.to_owned();
    declare_utf8(&mut text, media);
    text
}

use Kind::*;
use Status::*;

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
    check(page, "charset=utf-8", &expected);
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
    check("<!--<meta charset=gbk>--><i title='<meta charset=gbk>'>", "text/html", &[]);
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

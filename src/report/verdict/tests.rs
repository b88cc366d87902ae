use super::*;
use crate::identify::evidence::Circumstances;

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, content_type: &str, tone: Tone, words: &[&str]) {
    let verdict = Verdict::of_head(&Opened::of(bytes, &Circumstances::with_header(content_type)));
    let said = format!("{} {}", verdict.headline, verdict.advice);
    assert!(words.iter().all(|word| said.contains(word)), "{said}");
    assert_eq!(verdict.tone, tone);
}

#[test]
fn each_case_names_its_cause_and_its_fix() {
    let header = "text/html; charset=latin1";
    check(
        "<meta charset=utf-8>é",
        header,
        Tone::Fixable,
        &["header says latin1", "outranks", "charset=utf-8"],
    );
    check(
        b"<meta charset=utf-8>caf\xe9 ",
        "",
        Tone::Fixable,
        &["meta tag says utf-8", "label to windows-1252"],
    );
    check("\u{feff}<meta charset=sjis>é", "", Tone::Fixable, &["a meta tag says sjis"]);
    check("<p>é", "", Tone::Fixable, &["nothing says so"]);
    check(
        format!("<p>{:1024}<meta charset=utf-8>é", ""),
        "",
        Tone::Fixable,
        &["after the first 1,024"],
    );
    check("cafÃ©", "", Tone::Fixable, &["read as windows-1252", "1 garbled line"]);
    check("â€œhiâ€?", "", Tone::Damaged, &["1 character is lost"]);
    check(b"\xc3\xa9\xc3\xa9\xff", "", Tone::Damaged, &["at byte 4"]);
    check("é,b", "text/csv; charset=utf-8", Tone::Fixable, &["Excel"]);
    check("<meta charset=utf-8>é", "text/html", Tone::Fixable, &["names no charset", "Requests"]);
    check(
        b"\x93hi\x94",
        "text/html; charset=latin1",
        Tone::Fixable,
        &["does not mean that to Python", "\"cp1252\""],
    );
    check(
        crate::read::input::tests::gzip("é".as_bytes()),
        "",
        Tone::Fine,
        &["gzip data, not an encoding fault", "is UTF-8"],
    );
    check("+/v8-<p>", "text/html", Tone::Fixable, &["is UTF-7, which browsers"]);
    check(b"\xfb\xee\x28 text", "text/html", Tone::Damaged, &["marked as BOCU-1"]);
    check("é", "", Tone::Fine, &["is UTF-8"]);
    check("", "", Tone::Neutral, &["is empty"]);
    check("%PDF-1.4", "", Tone::Neutral, &["a PDF, not text"]);
}

#[test]
fn a_sample_is_not_passed_off_as_the_whole() {
    check("a".repeat(300_000), "", Tone::Neutral, &["Only the first 65,535 bytes checked"]);
}

#[test]
fn a_green_verdict_has_nothing_waiting() {
    check("Kraków\nGdańsk", "", Tone::Fine, &["No garbled"]);
    check("one\nBia³ystok", "", Tone::Fixable, &["1 place needs a look: line 2 may be garbled"]);
    check("th%C3%A9\nth&eacute;", "", Tone::Fixable, &["2 places need a look", "has escapes"]);
    check("WrocÅaw i ZgorzaÅa", "", Tone::Damaged, &["2 characters are lost"]);
    check("id,name\n1,??\n2,???\n", "text/csv", Tone::Damaged, &["5 characters are lost"]);
    check("id,name\n1,\"Bia³ystok\n12\"\n", "text/csv", Tone::Fixable, &["1 place needs a look"]);
    check(r#"{"a":"•\Ž¦‚·‚é”\—Í"}"#, "application/json", Tone::Fixable, &["1 place needs a look"]);
    check("https://example.org/th%C3%A9", "", Tone::Fine, &["plain ASCII"]);
    check("a,b\n??,x\ny,???\n", "text/csv", Tone::Fine, &["plain ASCII"]);
    check("id,name\n1,??\n2,??\n", "text/csv", Tone::Fine, &["plain ASCII"]);
}

//! The causes of a page, the report on it, and the summary of a crawl.

use serde_json::json;

use crate::Shell;

const PAGE: &str = "<meta charset=utf-8>\n<p>Crème brûlée</p>\n";
const GARBLED: &str = "<meta charset=utf-8>\n<p>CrÃ¨me brÃ»lÃ©e</p>\n";

fn response(charset: &str, body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Type: text/html{charset}\r\n\r\n{body}")
}

fn crawl(pages: &[(&str, String)]) -> String {
    let record = |(url, http): &(&str, String)| {
        format!(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Type: application/http\r\nContent-Length: {}\r\n\r\n{http}\r\n\r\n",
            http.len()
        )
    };
    pages.iter().map(record).collect()
}

#[test]
fn check_finds_the_header_that_makes_requests_garble_a_page() {
    let (silent, sound) = (response("", PAGE), response("; charset=utf-8", PAGE));
    let shell = Shell::with(&[("silent", silent.as_bytes()), ("sound", sound.as_bytes())]);
    let ran = shell.run(&["check", "silent"]);
    assert!(ran.code == 1 && ran.out.contains("its header names no charset"), "{}", ran.out);
    shell.run(&["check", "sound"]).ok();
}

#[test]
fn mojibake_far_into_a_page_gets_no_decoding_fix() {
    let page = response("; charset=utf-8", &(PAGE.repeat(4_000) + GARBLED));
    let out = Shell::with(&[("a", page.as_bytes())]).run(&["clients", "a"]).ok().out;
    assert!(out.contains("who:   the stored data") && !out.contains("response.encoding"), "{out}");
    assert!(out.contains("The file") && !out.contains("AddDefaultCharset"), "{out}");
}

#[test]
fn what_a_browser_has_misread_is_not_blamed_on_the_data() {
    let entry = |(charset, text): (&str, &str)| {
        let headers =
            [json!({"name": "Content-Type", "value": format!("text/html; charset={charset}")})];
        json!({"request": {"url": "https://a.example/"}, "response": {"status": 200, "headers": headers, "content": {"text": text}}})
    };
    let entries = [
        ("latin1", GARBLED),
        ("utf-8", GARBLED),
        ("shift_jis", "<p>毎朝のパン"),
        ("utf-8", "<meta charset=koi8-r><p>\u{FFFD}\u{FFFD}\u{FFFD}"),
    ]
    .map(entry);
    let har = json!({"log": {"creator": {}, "entries": entries}}).to_string();
    let shell = Shell::with(&[("a.har", har.as_bytes())]);
    let rows = shell.run(&["check", "--summary", "--json", "a.har"]).json();
    let brief = |row: &serde_json::Value| {
        json!([row["encoding"], row["causes"][0]["who"], row["causes"][1]["fix"]])
    };
    assert_eq!(
        Vec::from_iter(rows.iter().map(brief)),
        [
            json!(["UTF-8", "the server", null]),
            json!(["UTF-8", "the stored data", null]),
            json!(["Shift_JIS", null, null]),
            json!(["KOI8-R", "the server", "send charset=koi8-r"])
        ]
    );
    let report = shell.run(&["clients", "--report", "a.har", "--member", "3"]).ok().out;
    assert!(report.contains("shift_jis") && !report.contains("UTF-8"), "{report}");
}

#[test]
fn a_report_is_a_web_page_by_its_name_and_never_replaces_its_source() {
    let page = response("; charset=latin1", PAGE);
    let shell = Shell::with(&[("a.html", page.as_bytes())]);
    for (name, start) in [("r.html", "<!doctype html>"), ("r.md", "## Encoding report")] {
        shell.run(&["clients", "a.html", "--report", "-o", name]).says(0, "wrote the report");
        assert!(shell.read(name).starts_with(start.as_bytes()));
    }
    shell.run(&["clients", "a.html", "--report", "-o", "a.html"]).says(2, "it is the source");
}

#[test]
fn a_crawl_is_summed_up_by_host_and_cause_with_a_row_for_each_url() {
    let crawl = crawl(&[
        ("https://a.example/1", response("; charset=latin1", PAGE)),
        ("https://a.example/2?id=2&token=SECRET", response("; charset=latin1", PAGE)),
        ("https://b.example/", response("", &format!("{PAGE}<p>cafÃ©"))),
        ("https://c.example/", response("; charset=utf-8", PAGE)),
    ]);
    let shell = Shell::with(&[("a.warc", crawl.as_bytes())]);
    let ran =
        shell.run(&["check", "--summary", "a.warc", "-o", "rows.csv"]).says(1, "wrote 4 rows");
    let lines = [
        "b.example (1 response)",
        "      1  garbled: UTF-8 read as windows-1252",
        "         such as https://b.example/, line 3: “cafÃ©” for “café”",
        "      1  no charset in the header",
        "a.example (2 responses)",
        "      2  wrong header: says latin1",
        "         fix in the server: send charset=utf-8",
        "Of 4 responses, 1 is garbled, 2 can be misread, 1 is sound.",
    ];
    let mut printed = ran.out.lines();
    assert!(lines.iter().all(|line| printed.any(|own| own == *line)), "{}", ran.out);
    let rows = String::from_utf8(shell.read("rows.csv")).unwrap();
    let rows: Vec<_> = rows.lines().collect();
    assert_eq!(
        rows[2],
        "https://a.example/2?id=2&token=…,a.example,200,UTF-8,can be misread,wrong header: says latin1,the server,send charset=utf-8,2,CrÃ¨me,Crème,"
    );
    assert!(
        rows[3].ends_with(",no charset in the header") && rows[4].ends_with("sound,,,,,,,"),
        "{rows:?}"
    );
    shell.run(&["check", "--summary", "a.warc", "-o", "a.warc"]).says(2, "it is the source");
    let quiet = shell.run(&["check", "--summary", "--skip=declaration,mojibake", "a.warc"]).ok();
    assert_eq!(quiet.out, "Of 4 responses, 4 are sound.\n");
}

#[test]
fn a_file_name_stays_text_in_the_summary() {
    let shell = Shell::with(&[("=1+1.txt", b"a")]);
    shell.run(&["check", "--summary", "=1+1.txt", "-o", "rows.csv"]).ok();
    assert!(String::from_utf8(shell.read("rows.csv")).unwrap().contains("\r\n'=1+1.txt,"));
}

#[test]
fn a_reading_that_the_bytes_rule_out_is_no_fault_of_the_site() {
    let shell = Shell::with(&[("a", response("; charset=utf-8", PAGE).as_bytes())]);
    let out = shell.run(&["clients", "--report", "--encoding=cp1252", "a"]).ok().out;
    assert!(out.contains("its best reading is UTF-8") && !out.contains("Who must fix it"), "{out}");
}

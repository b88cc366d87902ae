use std::io::Write;

use serde_json::json;

use crate::Shell;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn clients_gives_a_row_each_and_says_what_it_assumed() {
    let shell = Shell::with(&[("a.html", "<meta charset=utf-8>é".as_bytes())]);
    let rows = shell
        .run(&["clients", "--json", "a.html"])
        .says(0, "assumed to get Content-Type: text/html")
        .json();
    let row = |client: &str| rows.iter().find(|row| row["client"] == client).unwrap();
    assert_eq!(rows.len(), 17);
    assert_eq!(
        json!([row("requests")["encoding"], row("requests")["text"]]),
        json!(["ISO-8859-1", "<meta charset=utf-8>Ã©"])
    );
    assert!(
        row("urllib")["text"].is_null()
            && row("urllib")["error"].as_str().unwrap().starts_with("TypeError")
    );
    let headerless = shell.run(&["clients", "--content-type=", "a.html"]).ok();
    assert!(headerless.out.contains("charset-normalizer guesses") && headerless.err.is_empty());
}

#[test]
fn a_file_name_stays_a_string_in_a_fix() {
    let shell = Shell::with(&[("it's #1.csv", b"a")]);
    assert!(
        shell.run(&["clients", "--json", "it's #1.csv"]).ok().json()[9]["fix"]
            .as_str()
            .unwrap()
            .contains(r#"open("it's #1.csv", "#)
    );
}

#[test]
fn offsets_count_in_the_body_and_a_flag_outranks_the_response() {
    let saved = [
        &b"HTTP/2 200\r\ncontent-type: text/html; charset=koi8-r\r\ncontent-encoding: gzip\r\n\r\n"
            [..],
        &gzip(b"<meta charset=gbk>"),
    ]
    .concat();
    let shell = Shell::with(&[("saved.txt", &saved)]);
    let found = shell.run(&["detect", "--json", "saved.txt"]).ok().json().remove(0);
    assert_eq!(
        json!([found["declared"]["encoding"], found["evidence"][1]["start"]]),
        json!(["KOI8-R", 6])
    );
    let found = shell
        .run(&["detect", "--json", "--content-type=text/html", "saved.txt"])
        .ok()
        .json()
        .remove(0);
    assert_eq!(found["declared"], json!({"encoding": "GBK", "by": "meta"}));
    assert_eq!(shell.run(&["chars", "--json", "--raw", "saved.txt"]).ok().json()[0]["text"], "H");
}

#[test]
fn a_packed_table_is_exported_within_the_limit_and_never_onto_itself() {
    let rows: String = (0..9000).map(|number| format!("{number},é\r\n")).collect();
    let packed = gzip(rows.as_bytes());
    let shell = Shell::with(&[("a.csv.gz", &packed), ("cut.gz", &packed[..packed.len() / 2])]);
    assert_eq!(
        shell.run(&["export", "a.csv.gz"]).says(0, "of gzip were unpacked").out,
        format!("\u{feff}{rows}")
    );
    shell.run(&["export", "--max-size=8K", "a.csv.gz"]).says(2, "size limit of 8,192 bytes");
    shell.run(&["export", "a.csv.gz", "-o", "a.csv.gz"]).says(2, "it is the source");
    shell.run(&["export", "cut.gz"]).says(1, "cut short");
    assert!(
        shell
            .run(&["export", "--allow-loss", "cut.gz"])
            .says(0, "warning")
            .out
            .starts_with("0,é\r\n")
    );
}

/// `tools/checks/check_clients.py` records the paragraph that each real client gave, or null if it
/// raised.
#[test]
fn every_prediction_is_what_the_real_client_gave() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let mut clients = std::collections::BTreeSet::new();
    for line in include_str!("clients-recorded.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let page = BASE64_STANDARD.decode(case["page"].as_str().unwrap()).unwrap();
        let flags = case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let args: Vec<_> = ["clients", "--json", "page.html"].into_iter().chain(flags).collect();
        for row in Shell::with(&[("page.html", &page)])
            .run(&args)
            .ok()
            .json()
            .iter()
            .filter(|row| row["guessed"] == false)
        {
            let client = row["client"].as_str().unwrap();
            let paragraph = row["text"].as_str().map(|text| {
                text.split_once("<p>")
                    .and_then(|(_, rest)| rest.rsplit_once("</p>"))
                    .map_or("", |(inside, _)| inside)
            });
            assert_eq!(case["gave"].get(client), Some(&json!(paragraph)), "{client} with {args:?}");
            clients.insert(client.to_owned());
        }
    }
    assert_eq!(clients.len(), 17);
}

#[test]
fn a_refused_header_is_not_quoted() {
    for header in [
        "Cookie SECRET",
        "Content-Length: 5",
        "Authorization: é SECRET",
        "Coo kie: SECRET",
        "Cookie: SECRET\nHost: other",
    ] {
        let ran = Shell::with(&[("a.txt", b"a")])
            .run(&["detect", "-H", header, "a.txt"])
            .says(2, "A header");
        assert!(!ran.err.contains("SECRET"));
    }
}

//! Error pages, crawls and fetching.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;

use mojiscope::{ExportErrorKind, ExportOptions};

use super::*;

fn response(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n{body}")
}

fn record(kind: &str, name: &str, block: &str) -> Vec<u8> {
    let head =
        format!("WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://a.test/{name}\r\n");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(packer, "{head}Content-Length: {}\r\n\r\n{block}\r\n\r\n", block.len()).unwrap();
    packer.finish().unwrap()
}

/// Answers one request with each of `answers`, and ends with the requests.
fn serve(answers: Vec<Vec<u8>>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let answer = move |answer: Vec<u8>| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        stream.write_all(&answer).unwrap();
        head.join("\n")
    };
    (address, std::thread::spawn(move || answers.into_iter().map(answer).collect()))
}

#[test]
fn an_error_page_is_exported_only_when_that_is_asked_for() {
    let page = response("503 Busy", "Try later");
    let shell = Shell::with(&[("saved.txt", page.as_bytes()), ("good.txt", b"kept")]);
    let (address, _) = serve(vec![page.into()]);
    for source in ["saved.txt", &format!("http://{address}/a.eml")] {
        shell.run(&["export", source, "-o", "good.txt"]).says(1, "--allow-error-page");
    }
    shell.run(&["export", "saved.txt", "--out-dir", "out"]).says(1, "503 Busy");
    let [saved, good] = ["saved.txt", "good.txt"].map(|name| shell.0.path().join(name));
    let refused = mojiscope::export(&saved, &good, &ExportOptions::default()).unwrap_err();
    assert_eq!(
        (refused.kind(), shell.read("good.txt")),
        (ExportErrorKind::ErrorPage, "kept".into())
    );
    mojiscope::export(saved, good, &ExportOptions::default().allow_error_page(true)).unwrap();
    assert_eq!(shell.read("good.txt"), b"Try later");
    assert_eq!(shell.run(&["export", "saved.txt", "--allow-error-page"]).ok().out, "Try later");
}

#[test]
fn a_crawl_gives_its_pages_and_names_the_rest() {
    let crawl = [
        record("response", "a.txt", &response("301 Moved", "Moved")),
        record("response", "a.txt", &response("200 OK", "crÃ¨me brÃ»lÃ©e")),
        record("revisit", "a.txt", ""),
    ];
    let shell = Shell::with(&[("a.warc.gz", &crawl.concat()), ("b.warc.gz", &crawl[1].repeat(2))]);
    assert!(shell.run(&["check", "a.warc.gz"]).says(1, "1 revisit").out.contains("[mojibake]"));
    assert_eq!(shell.run(&["detect", "--json", "a.warc.gz"]).says(0, "1 revisit").json().len(), 2);
    shell
        .run(&["export", "a.warc.gz", "--out-dir", "out"])
        .says(0, "301 Moved")
        .says(0, "1 revisit");
    assert_eq!(shell.read("out/a.test/a.txt"), "crème brûlée".as_bytes());
    assert_eq!(shell.run(&["export", "a.warc.gz"]).says(0, "left out 1").out, "crème brûlée");
    shell.run(&["export", "a.warc.gz", "-o", "c.warc"]).says(1, "does not rewrite");
    shell.run(&["export", "b.warc.gz"]).says(1, "several responses");
}

#[test]
fn damage_anywhere_in_a_packed_record_is_named_and_the_others_are_read() {
    let records = ["a", "b", "c"].map(|name| record("response", name, &response("200 OK", name)));
    for place in 0..records.len() {
        for offset in (10..records[place].len()).step_by(11) {
            let mut damaged = records.clone();
            damaged[place][offset] ^= 0x04;
            let shell = Shell::with(&[("a.warc.gz", &damaged.concat())]);
            let ran = shell.run(&["export", "a.warc.gz", "--out-dir", "out"]);
            let is_whole = ran.code == 0 && ran.err.contains("3 written");
            let is_named = ran.code > 0 && ran.err.contains("2 written");
            assert!(is_whole || is_named, "byte {offset} of record {place}: {}", ran.err);
        }
    }
}

#[test]
fn a_redirect_is_followed_by_its_bytes() {
    let moved = b"HTTP/1.1 302 Found\r\nLocation: /caf\xe9?q=\xe0\r\nContent-Length: 0\r\n\r\n";
    let (address, server) = serve(vec![moved.into(), response("200 OK", "tea").into()]);
    Shell::with(&[]).run(&["export", &format!("http://{address}/")]).ok();
    assert!(server.join().unwrap()[1].starts_with("GET /caf%E9?q=%E0 "));
}

#[test]
fn a_proxy_is_asked_as_curl_asks_it() {
    let refusal = response("403 Forbidden", "");
    let (proxy, server) = serve(vec![response("200 OK", "tea").into(), refusal.into()]);
    let fetch = |variable, url| {
        let mut command = cargo_bin_cmd!("mojiscope");
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command.env(variable, format!("http://ana:p%40ss@{proxy}")).args(["export", url]);
        Ran::from(command.output().unwrap())
    };
    assert_eq!(fetch("http_proxy", "http://shop.invalid:81/a?b").ok().out, "tea");
    fetch("https_proxy", "https://shop.invalid/").says(2, "the proxy would not connect");
    let requests = server.join().unwrap();
    assert!(requests[0].starts_with("GET http://shop.invalid:81/a?b HTTP/1.1\n"), "{requests:?}");
    assert!(requests[0].contains("host: shop.invalid:81"), "{requests:?}");
    assert!(requests[1].starts_with("CONNECT shop.invalid:443 "), "{requests:?}");
    assert!(requests.iter().all(|request| request.contains("Basic YW5hOnBAc3M=")), "{requests:?}");
}

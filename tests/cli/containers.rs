//! Archives, workbooks, mail, crawls and folders.

use std::io::{Cursor, Read, Write};

use encoding_rs::{KOI8_R, WINDOWS_1251};
use zip::write::SimpleFileOptions;

use super::*;

const LETTER: &str = "Добрый день! Высылаем вам список товаров на следующую неделю.\n";

pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in members {
        writer.start_file(*name, stored).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn part(archive: Vec<u8>, name: &str) -> String {
    let (mut archive, mut text) =
        (zip::ZipArchive::new(Cursor::new(archive)).unwrap(), String::new());
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn no_member_lands_outside_the_folder_or_on_another() {
    let members: [(&str, &[u8]); 4] =
        [("../up.txt", b"up"), ("Read.txt", b"one"), ("read.txt", b"two"), ("nul.txt", b"three")];
    let shell = Shell::with(&[("a.zip", &archive(&members))]);
    shell.run(&["export", "a.zip", "--out-dir", "out", "--dry-run"]).says(0, "4 would be written");
    assert!(!shell.0.path().join("out").exists());
    shell.run(&["export", "a.zip", "--out-dir", "out"]).says(0, "its own name is taken");
    let count = |folder| fs::read_dir(shell.0.path().join(folder)).unwrap().count();
    assert_eq!([count("."), count("out")], [2, 4]);
    assert_eq!(shell.read("out/Read.txt"), b"one");
    assert_eq!(shell.read("out/_nul.txt"), b"three");
}

#[test]
fn an_archive_that_is_cut_short_gives_the_members_before_the_cut() {
    let whole = archive(&[("a.txt", &WINDOWS_1251.encode(LETTER).0), ("b.txt", &[b'b'; 900])]);
    let shell = Shell::with(&[("a.zip", &whole[..600])]);
    let ran = shell.run(&["export", "a.zip", "--out-dir", "out"]);
    assert!(ran.code > 0 && ran.err.contains("b.txt"), "{}", ran.err);
    assert_eq!(shell.read("out/a.txt"), LETTER.as_bytes());
}

#[test]
fn a_workbook_is_repaired_in_its_strings_alone() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("Teas").unwrap();
    sheet.write_column(0, 0, ["Name", "thÃ© glacÃ©", "maté"]).unwrap();
    sheet.write_formula(3, 0, "=COUNTA(A1:A3)").unwrap();
    let shell = Shell::with(&[("a.xlsx", &book.save_to_buffer().unwrap())]);
    assert_eq!(shell.run(&["check", "--json", "a.xlsx"]).json()[0]["place"], "Teas!A2");
    shell.run(&["export", "a.xlsx", "-o", "b.xlsx"]).ok();
    let read = |name, inner| part(shell.read(name), inner);
    assert!(read("b.xlsx", "xl/sharedStrings.xml").contains("thé glacé"));
    assert_eq!(read("a.xlsx", "xl/styles.xml"), read("b.xlsx", "xl/styles.xml"));
    assert!(read("b.xlsx", "xl/worksheets/sheet1.xml").contains("COUNTA(A1:A3)"));
}

#[test]
fn a_part_of_a_message_is_read_with_its_own_headers() {
    let head = "From: a@example.com\nSubject: =?iso-8859-1?q?Th=E9?=\n\
        Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nHello\n--b\n\
        Content-Type: text/plain; charset=koi8-r; name=list.txt\n\n";
    let message = [head.as_bytes(), &KOI8_R.encode(LETTER).0, b"\n--b--\n"].concat();
    let shell = Shell::with(&[("a.eml", &message)]);
    let second = &shell.run(&["list", "--json", "a.eml"]).ok().json()[1];
    assert_eq!(
        [&second["name"], &second["encoding"], &second["subject"]],
        ["list.txt", "KOI8-R", "Thé"]
    );
    assert_eq!(shell.run(&["export", "a.eml", "--member", "2"]).ok().out.trim(), LETTER.trim());
    shell.run(&["export", "a.eml", "--member", "other.txt"]).says(2, "other.txt");
}

#[test]
fn a_crawl_and_a_browser_log_list_their_responses() {
    let body = [
        b"HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=koi8-r\r\n\r\n",
        &KOI8_R.encode(LETTER).0[..],
    ]
    .concat();
    let head = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.com/a\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let log = r#"{"log":{"entries":[{"request":{"url":"http://example.com/a"},"response":{"status":200,
        "headers":[],"content":{"mimeType":"text/plain; charset=windows-1252","encoding":"base64","text":"dGjp"}}}]}}"#;
    let crawl = [head.as_bytes(), &body, b"\r\n\r\n"].concat();
    let shell = Shell::with(&[("a.warc", &crawl), ("a.har", log.as_bytes())]);
    for (file, text) in [("a.warc", LETTER), ("a.har", "thé")] {
        assert_eq!(shell.run(&["export", file, "--member", "http://example.com/a"]).ok().out, text);
    }
}

#[test]
fn a_folder_is_exported_past_what_is_not_text_and_never_onto_itself() {
    let letter = WINDOWS_1251.encode(LETTER).0;
    let shell =
        Shell::with(&[("in/a.png", b"\x89PNG\r\n\x1a\n\0\0\0\0"), ("in/sub/b.txt", &letter)]);
    shell.run(&["export", "in", "--out-dir", "out"]).says(0, "1 written, 1 skipped");
    assert_eq!(shell.read("out/sub/b.txt"), LETTER.as_bytes());
    shell.run(&["export", "in", "--out-dir", "in"]);
    assert_eq!(shell.read("in/sub/b.txt"), *letter);
}

#[test]
fn neither_the_list_of_changes_nor_a_folder_inside_takes_a_source_s_place() {
    let shell = Shell::with(&[("in/a.txt", b"one"), ("in/old/a.txt", b"two")]);
    shell
        .run(&["export", "in", "--out-dir", "out", "--changes", "in/a.txt"])
        .says(2, "it is the source");
    shell.run(&["export", "in", "--out-dir", "in/old"]).says(2, "has files in it");
    assert_eq!([shell.read("in/a.txt"), shell.read("in/old/a.txt")], [b"one", b"two"]);
}

#[test]
fn what_only_looks_like_the_start_of_a_message_is_text() {
    let note = "From: Ute\nReceived: Monday\nItem: tea\n";
    let body = "Hello\n\nFrom now on we meet at 9:30\nin the hall\n";
    let mailbox = format!("From a@example.com Mon Jan  1 10:00:00 2024\nSubject: a\n\n{body}");
    let shell = Shell::with(&[("in/note", note.as_bytes()), ("in/a.mbox", mailbox.as_bytes())]);
    shell.run(&["export", "in", "--out-dir", "out"]).says(0, "2 written");
    assert_eq!(
        [shell.read("out/note"), shell.read("out/a.mbox")],
        [note.as_bytes(), mailbox.as_bytes()]
    );
    shell.run(&["export", "in/a.mbox", "--out-dir", "parts"]).says(0, "1 written");
    assert_eq!(shell.read("parts/part-1.txt"), body.as_bytes());
}

#[test]
fn a_message_is_checked_inside_its_base64_and_is_refused_if_cut() {
    let cut = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\
        Content-Transfer-Encoding: base64\n\ndGjDg8KpIGdsYWPDg8Kp\n";
    let shell =
        Shell::with(&[("cut.eml", cut.as_bytes()), ("a.eml", format!("{cut}--b--\n").as_bytes())]);
    assert!(shell.run(&["check", "a.eml"]).out.contains("[mojibake]"));
    shell.run(&["export", "cut.eml", "--out-dir", "out"]).says(1, "1 refused");
}

#[test]
fn a_record_whose_checksum_fails_is_not_passed_on() {
    let record = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.com/\r\n\
        Content-Length: 22\r\n\r\nHTTP/1.1 200 OK\r\n\r\ntea\r\n\r\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(record.as_bytes()).unwrap();
    let sound = packer.finish().unwrap();
    let mut altered = sound.clone();
    altered[sound.len() - 13] = b'n';
    let shell = Shell::with(&[("a.warc.gz", &[altered, sound].concat())]);
    shell.run(&["export", "a.warc.gz", "--member", "1"]).says(2, "damaged");
    assert_eq!(shell.run(&["export", "a.warc.gz", "--member", "2"]).ok().out, "tea");
}

#[test]
fn a_table_s_heading_stays_and_the_same_text_below_it_is_repaired() {
    let (mut book, garbled) = (rust_xlsxwriter::Workbook::new(), "thÃ©\nglacÃ©");
    let sheet = book.add_worksheet();
    sheet.write_column(1, 1, [garbled, garbled, "crÃ¨me\r\nbrÃ»lÃ©e"]).unwrap();
    sheet.add_table(1, 1, 3, 1, &rust_xlsxwriter::Table::new()).unwrap();
    let shell = Shell::with(&[("a.xlsx", &book.save_to_buffer().unwrap())]);
    shell.run(&["export", "a.xlsx", "-o", "b.xlsx", "--no-clean"]).says(0, "1 cell left unchanged");
    let cells = shell.run(&["export", "b.xlsx", "--no-repair", "--no-clean"]).ok().out;
    assert!(
        [garbled, "thé\nglacé", "crème\r\nbrûlée"].iter().all(|cell| cells.contains(cell)),
        "{cells:?}"
    );
}

#[test]
fn an_archive_is_not_saved_with_names_that_lose_characters() {
    let mut bytes = archive(&[("caf#.txt", b"tea")]);
    while let Some(at) = bytes.windows(4).position(|name| name == b"caf#") {
        bytes[at + 3] = 0xE9;
    }
    let shell = Shell::with(&[("a.zip", &bytes)]);
    let save = |names| shell.run(&["export", "a.zip", "-o", "b.zip", "--name-encoding", names]);
    save("utf-8").says(2, "would lose characters");
    save("cp1252").ok();
    assert_eq!(part(shell.read("b.zip"), "café.txt"), "tea");
}

#[test]
fn many_members_give_the_same_files_notes_and_changes_on_any_number_of_threads() {
    let table = |number: usize| match number {
        40 => b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(),
        50 => archive(&[("inner.txt", "crÃ¨me brÃ»lÃ©e".as_bytes())]),
        60 => "id,dish\n7,soup of the day\n".repeat(6_000).into(),
        _ => format!("id,dish\n{number},crÃ¨me brÃ»lÃ©e\n").into(),
    };
    // The last ones want the names of the first.
    let name = |number: usize| format!("{}{}.csv", ["t", "T"][number / 70], number % 70);
    let tables: Vec<_> = (0..80).map(|number| (name(number), table(number))).collect();
    let members: Vec<_> = tables.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    let [alone, shared] = ["1", "4"].map(|threads| {
        let shell = Shell::with(&[("a.zip", &archive(&members))]);
        let mut command = cargo_bin_cmd!("mojiscope");
        command.current_dir(shell.0.path()).env("MOJISCOPE_THREADS", threads);
        command.args(["export", "a.zip", "--out-dir", "out", "--changes", "changes.csv"]);
        let ran = Ran::from(command.output().unwrap()).says(0, "79 written, 1 skipped");
        assert_eq!(shell.read("out/t3.csv"), "\u{FEFF}id,dish\r\n3,crème brûlée\r\n".as_bytes());
        assert_eq!(shell.read("out/t50/inner.txt"), "crème brûlée".as_bytes());
        (ran.err, shell.read("changes.csv"))
    });
    assert_eq!(alone, shared);
}

//! The names in an archive, hidden sheets, and the columns of many tables.

use std::io::{Cursor, Write};

use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_8};

use super::containers::{archive, part};
use super::*;

/// With one member, whose name has no flag.
fn unlabelled(name: &str, encoding: &'static Encoding) -> Vec<u8> {
    let name = encoding.encode(name).0;
    let stand_in = "#".repeat(name.len());
    let mut bytes = archive(&[(&stand_in, b"tea")]);
    while let Some(at) = bytes.windows(name.len()).position(|found| found == stand_in.as_bytes()) {
        bytes[at..at + name.len()].copy_from_slice(&name);
    }
    bytes
}

#[test]
fn a_name_comes_out_as_it_was_meant() {
    for (name, encoding, flags) in [
        ("学校.txt", GBK, &[][..]),
        ("女.txt", GBK, &["--name-encoding=gbk"]),
        ("\u{FA19}田\u{212B}.txt", SHIFT_JIS, &["--name-encoding=cp932"]),
        ("Мир.txt", UTF_8, &[]),
        ("é.txt", UTF_8, &[]),
        ("kΩ.txt", UTF_8, &[]),
        ("Łódź.txt", UTF_8, &[]),
    ] {
        let shell = Shell::with(&[("a.zip", &unlabelled(name, encoding))]);
        shell.run(&[&["export", "a.zip", "-o", "b.zip"], flags].concat()).ok();
        assert_eq!(part(shell.read("b.zip"), name), "tea");
        shell.run(&[&["export", "a.zip", "--out-dir", "out"], flags].concat()).ok();
        assert_eq!(shell.read(&format!("out/{name}")), b"tea");
    }
}

#[test]
fn two_names_that_would_become_one_are_named() {
    let shell = Shell::with(&[("a.zip", &archive(&[("thé.txt", b"1"), ("the\u{301}.txt", b"2")]))]);
    shell.run(&["export", "a.zip", "-o", "b.zip"]).says(2, "both be called “thé.txt”");
}

#[test]
fn bzip2_is_read_and_an_unknown_packing_is_named() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    writer.start_file("a.txt", options.compression_method(zip::CompressionMethod::Bzip2)).unwrap();
    writer.write_all(b"tea").unwrap();
    let mut other = archive(&[("a.txt", b"tea")]);
    let directory = other.windows(4).position(|found| found == b"PK\x01\x02").unwrap();
    (other[8], other[directory + 10]) = (98, 98);
    let shell =
        Shell::with(&[("a.zip", &writer.finish().unwrap().into_inner()), ("b.zip", &other)]);
    assert_eq!(shell.run(&["export", "a.zip"]).ok().out, "tea");
    shell.run(&["list", "b.zip"]).says(2, "PPMd");
}

#[test]
fn a_hidden_sheet_is_written_only_by_its_name() {
    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["Pay", "Teas", "Cakes"] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.set_very_hidden(name == "Pay").set_active(name == "Teas").write(0, 0, name).unwrap();
    }
    let shell = Shell::with(&[("a.xlsx", &book.save_to_buffer().unwrap())]);
    let usual = shell.run(&["export", "a.xlsx", "--no-bom"]).says(0, "“Pay” (hidden), “Cakes”");
    assert_eq!(usual.out, "Teas\r\n");
    assert_eq!(shell.run(&["list", "--json", "a.xlsx"]).json()[0]["hidden"], true);
    shell
        .run(&["export", "a.xlsx", "--to=csv", "--out-dir", "out"])
        .says(0, "2 written, 1 skipped");
    assert_eq!(shell.run(&["export", "a.xlsx", "--member=Pay", "--no-bom"]).ok().out, "Pay\r\n");
    assert!(mojiscope::members(shell.0.path().join("a.xlsx")).unwrap()[0].hidden);
}

#[test]
fn a_column_has_one_type_in_all_of_a_batch() {
    let february =
        b"Code,day,weight,price\n06000,25/04/2024,\"2,5\",\"0,5\"\n13001,26/04/2024,3,\"1,5\"\n";
    let shell = Shell::with(&[
        ("a.csv", b"price,code,day,weight\n0.5,75001,03/04/2024,1\n1.5,69002,04/04/2024,2\n"),
        ("b.zip", &archive(&[("b.csv", february)])),
    ]);
    let piped = b"id;weight\nx;1.500\ny;2.500\n";
    let words = ["export", "a.csv", "b.zip", "--to=xlsx", "--out-dir", "out"];
    let values = |name: &str| {
        let sheet = part(shell.read(name), "xl/worksheets/sheet1.xml");
        let row = sheet.split("<row ").nth(2).unwrap().split("<v>").skip(1);
        row.map(|rest| rest.split('<').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    shell.run(&words).says(0, "“code”");
    assert_eq!(values("out/a.xlsx"), ["0.5", "45385", "1"]);
    assert_eq!(values("out/b/b.xlsx"), ["45407", "2.5", "0.5"]);
    // Between semicolons, 1.500 may well be fifteen hundred.
    shell.pipe(piped, &[&words[..], &["-"]].concat()).says(0, "3 written");
    assert_eq!(values("out/a.xlsx"), ["0.5", "45385"]);
    assert!(values("out/standard-input.xlsx").is_empty());
}

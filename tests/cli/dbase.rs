//! dBase and FoxPro tables.

use std::io::{Cursor, Write};

use super::*;

/// Each field has a name, a type and a width. Each record starts with its deletion mark.
fn table(version: u8, language: u8, fields: &[(&str, u8, u8)], records: &[&[u8]]) -> Vec<u8> {
    let len = 1 + fields.iter().map(|field| usize::from(field.2)).sum::<usize>();
    let mut bytes = vec![version, 124, 1, 9];
    bytes.extend((records.len() as u32).to_le_bytes());
    bytes.extend(
        [33 + 32 * fields.len(), len].into_iter().flat_map(|own| (own as u16).to_le_bytes()),
    );
    bytes.resize(32, 0);
    bytes[29] = language;
    for &(name, kind, width) in fields {
        let mut entry = [0; 32];
        entry[..name.len()].copy_from_slice(name.as_bytes());
        (entry[11], entry[16]) = (kind, width);
        bytes.extend(entry);
    }
    bytes.push(b'\r');
    records.iter().for_each(|record| bytes.extend(record.iter().chain(&[b' '; 255]).take(len)));
    bytes
}

fn exported(files: &[(&str, &[u8])]) -> Ran {
    Shell::with(files).run(&["export", files[0].0, "--no-bom"])
}

#[test]
fn each_type_of_field_gives_its_value_and_deleted_records_are_counted() {
    let fields = [("TOWN", b'C', 8), ("KG", b'N', 6), ("DAY", b'D', 8), ("OK", b'L', 1)];
    let bytes = table(
        3,
        0x02,
        &fields,
        &[b" K\x94ln, \"A  -.5020240229T", b"*gone", b" Ulm     ******        ?"],
    );
    let ran = exported(&[("a.dbf", &bytes)])
        .says(0, "1 deleted record left out")
        .says(0, "as its language byte says");
    assert_eq!(ran.out, "TOWN,KG,DAY,OK\r\n\"Köln, \"\"A\",-0.50,2024-02-29,TRUE\r\nUlm,,,\r\n");
    exported(&[("a.dbf", &bytes[..bytes.len() - 3])]).says(1, "only the start");
}

#[test]
fn foxpro_has_binary_numbers_and_a_memo_file_that_must_be_there() {
    let fields = [("N", b'I', 4), ("PRICE", b'Y', 8), ("AT", b'T', 8), ("NOTE", b'M', 4)];
    let moment = [2_460_370_u32, 45_296_000].map(u32::to_le_bytes).concat();
    let record = [
        &b" "[..],
        &(-7_i32).to_le_bytes(),
        &125_000_i64.to_le_bytes(),
        &moment,
        &1_u32.to_le_bytes(),
    ]
    .concat();
    let bytes = table(0x30, 0x03, &fields, &[&record]);
    let memos =
        [&[0, 0, 0, 2, 0, 0, 0, 16][..], &[0; 8], &[0, 0, 0, 1, 0, 0, 0, 4], b"caf\xE9"].concat();
    let ran = exported(&[("a.dbf", &bytes), ("a.FPT", &memos)]).ok();
    assert_eq!(ran.out, "N,PRICE,AT,NOTE\r\n-7,12.5000,2024-02-29 12:34:56,café\r\n");
    exported(&[("a.dbf", &bytes)]).says(1, "memo file");
}

#[test]
fn half_a_character_at_the_end_of_a_full_field_is_a_lost_letter() {
    let records = [" Zürich".as_bytes(), " Saint-Dié".as_bytes()];
    let ran = exported(&[("a.dbf", &table(3, 0x57, &[("TOWN", b'C', 9)], &records))]);
    assert_eq!(ran.says(0, "1 letter lost").out, "TOWN\r\nZürich\r\nSaint-Di\u{FFFD}\r\n");
    let japanese = encoding_rs::SHIFT_JIS.encode(" 東京都の千代田区").0;
    let ran = exported(&[("a.dbf", &table(3, 0x13, &[("TOWN", b'C', 9)], &[&japanese]))]);
    assert_eq!(ran.says(0, "1 letter lost").out, "TOWN\r\n東京都の?\r\n");
    let ran = exported(&[("a.dbf", &table(3, 0x57, &[("TOWN", b'C', 9)], &[b" Saint-Di\xE9"]))]);
    assert_eq!(ran.ok().out, "TOWN\r\nSaint-Dié\r\n");
}

#[test]
fn the_archive_of_a_shapefile_gives_its_table_by_its_cpg_file() {
    let bytes = table(3, 0x57, &[("TOWN", b'C', 9)], &[b" Liep\xE2ja"]);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("t.prj", &b"GEOGCS[]"[..]),
        ("t.shp", b"\0\0\x27\x0A"),
        ("t.dbf", &bytes),
        ("t.CPG", b"ANSI 1257\r\n"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let ran = exported(&[("t.zip", &zip.finish().unwrap().into_inner())]);
    assert_eq!(ran.says(0, "as its .cpg file says").out, "TOWN\r\nLiepāja\r\n");
}

#[test]
fn the_language_byte_has_its_place_and_the_file_is_never_fixed_in_place() {
    let bytes = table(3, 0xC9, &[("TOWN", b'C', 30)], &[" Ã©tÃ© à Zürich".as_bytes()]);
    let shell = Shell::with(&[("a.dbf", &bytes)]);
    assert_eq!(
        shell.run(&["detect", "--json", "a.dbf"]).json()[0]["declared"]["by"],
        "language-byte"
    );
    assert!(shell.run(&["detect", "--json", "--raw", "a.dbf"]).out.contains("29"));
    shell.run(&["fix", "--write", "--to-utf8", "a.dbf"]);
    assert_eq!(shell.read("a.dbf"), bytes);
}

#[test]
fn dbase_iii_ends_a_memo_with_a_mark_and_dbase_iv_states_its_length() {
    let fields = [("NO", b'C', 1), ("NOTE", b'M', 10)];
    let records = [&b" a         1"[..], b" b"];
    let mut marked = vec![0; 512];
    marked.extend(b"K\x94ln\x1A\x1Aleft over");
    let mut counted = vec![0; 64];
    counted[20] = 64;
    counted.extend(b"\xFF\xFF\x08\0\x0C\0\0\0K\x94lnleft over");
    for (version, memos) in [(0x83, marked), (0x8B, counted)] {
        let ran =
            exported(&[("a.dbf", &table(version, 0x02, &fields, &records)), ("a.dbt", &memos)]);
        assert_eq!(ran.ok().out, "NO,NOTE\r\na,Köln\r\nb,\r\n");
    }
}

#[test]
fn a_full_field_in_a_single_byte_encoding_is_never_taken_for_cut() {
    let towns = [" Тюмень", " Калуга", " Саратов", " Рязань"]
        .map(|own| encoding_rs::WINDOWS_1251.encode(own).0);
    let records: Vec<_> = towns.iter().map(|own| &own[..]).cycle().take(24).collect();
    let out = exported(&[("a.dbf", &table(3, 0xC9, &[("TOWN", b'C', 7)], &records))]).ok().out;
    assert!(out.contains("\nСаратов\r") && !out.contains('?'), "{out}");
    let brands = table(
        3,
        0x57,
        &[("NAME", b'C', 6)],
        &[b" BRUL\xC9\xAE", b" GLAC\xC9S", b" SAUT\xC9", b" POCH\xC9\xC9"],
    );
    assert!(exported(&[("a.dbf", &brands)]).ok().out.contains("POCHÉÉ"));
}

#[test]
fn no_odd_value_or_record_goes_unsaid() {
    let mut bytes = table(3, 0x57, &[("OK", b'L', 1), ("N", b'N', 5)], &[b" J*****", b" T   12"]);
    bytes[4] = 1;
    let ran =
        exported(&[("a.dbf", &bytes)]).says(0, "1 number left empty").says(0, "1 record kept");
    assert_eq!(ran.out, "OK,N\r\nJ,\r\nTRUE,12\r\n");
}

#[test]
fn nothing_is_written_over_the_files_that_belong_to_a_table() {
    let shell =
        Shell::with(&[("a.dbf", &table(3, 0, &[("N", b'N', 2)], &[b" 12"])), ("a.CPG", b"1252")]);
    for command in ["export --to=csv -o", "export --combine --changes", "check --summary -o"] {
        let words: Vec<_> = command.split(' ').chain(["a.CPG", "a.dbf"]).collect();
        shell.run(&words).says(2, "it is the source");
    }
}

//! `export --combine`.

use std::io::{Cursor, Write};

use calamine::{Data, Reader};

use super::*;

const BERLIN: &[u8] =
    b"Umsatz M\xE4rz\n\nArtikel;Preis;Tag\nT\xFCr;1.250,50;31.03.2025\nN\xE4gel;1.250;01.03.2025\n";
const BOSTON: &[u8] =
    "tag , PREIS,artikel,Note\n03/14/2025,\"2,000.25\",cafÃ©,x\n03/02/2025,1.125,=1,\n".as_bytes();

fn combined(shell: &Shell, words: &[&str]) -> Ran {
    shell.run(&[&["export", "--combine", "--no-bom"], words].concat())
}

fn cells(shell: &Shell, name: &str) -> Vec<Vec<Data>> {
    let mut book = calamine::Xlsx::new(Cursor::new(shell.read(name))).unwrap();
    book.worksheet_range_at(0).unwrap().unwrap().rows().map(<[Data]>::to_vec).collect()
}

#[test]
fn each_file_is_read_in_its_own_way_and_the_result_has_one() {
    let shell =
        Shell::with(&[("in/a.csv", BERLIN), ("in/b.csv", BOSTON), ("in/notes.md", b"Hello")]);
    let ran =
        combined(&shell, &["in"]).says(0, "2 + 2 = 4 rows from 2 tables").says(0, "left out in");
    let rows = [
        "Artikel;Preis;Tag;Note;source",
        "Tür;1.250,50;2025-03-31;;a.csv",
        "Nägel;1.250;2025-03-01;;a.csv",
        "café;2000,25;2025-03-14;x;b.csv",
        "'=1;1,125;2025-03-02;;b.csv",
    ];
    assert_eq!(ran.out.lines().collect::<Vec<_>>(), rows);
    let ran = combined(&shell, &["in", "--decimal=point", "--delimiter=,"]).ok();
    assert!(ran.out.contains("Tür,1250.50,") && ran.out.contains("Nägel,1250,"), "{}", ran.out);
    combined(&shell, &["in", "-o", "all.xlsx"]).ok();
    let prices: Vec<_> = cells(&shell, "all.xlsx")[1..].iter().map(|row| row[1].clone()).collect();
    assert_eq!(prices, [1250.5, 1250.0, 2000.25, 1.125].map(Data::Float));
}

#[test]
fn what_a_file_leaves_open_is_not_guessed_from_another() {
    let shell = Shell::with(&[
        ("a.csv", b"n,day\n2.5,25/03/2025\n"),
        ("b.csv", b"n,day\n1.250,03/04/2025\n"),
    ]);
    let ran = combined(&shell, &["a.csv", "b.csv"]).says(0, "--input-decimal").says(0, "--dates");
    assert!(ran.out.ends_with("1.250,03/04/2025,b.csv\r\n"));
    let ran = combined(&shell, &["a.csv", "b.csv", "--input-decimal=comma", "--dates=month-first"]);
    assert_eq!(ran.ok().out, "n,day,source\r\n2.5,2025-03-25,a.csv\r\n1250,2025-03-04,b.csv\r\n");
}

#[test]
fn a_code_in_one_file_makes_the_column_text_and_a_gap_does_not() {
    let shell =
        Shell::with(&[("a.csv", b"zip,n\n75001,2\n69002,3\n"), ("b.csv", b"zip,n\n06000,n/a\n")]);
    combined(&shell, &["a.csv", "b.csv", "-o", "c.xlsx"])
        .says(0, "“zip” stays text")
        .says(0, "leaves out 1 cell");
    assert_eq!(cells(&shell, "c.xlsx")[1][..2], [Data::String("75001".into()), Data::Float(2.0)]);
}

#[test]
fn headings_that_look_alike_are_offered_and_a_recipe_matches_them() {
    let recipe = "version = 2\n[combine]\nmatch = { Email = \"E-Mail\" }\n[[row]]\nbefore = \"2,b,c\"\nafter = '2,\"b,c\"'\n";
    let shell = Shell::with(&[
        ("x/a.csv", b"id,E-Mail\n1,a\n"),
        ("y/a.csv", b"id,Email\n2,b,c\n3,d\n"),
        ("r.toml", recipe.as_bytes()),
    ]);
    let ran =
        combined(&shell, &["x", "y"]).says(0, "--match \"Email=E-Mail\"").says(0, "no heading");
    assert!(ran.out.contains("2,,b,c,y/a.csv"), "{}", ran.out);
    let ran = shell.run(&["export", "--recipe=r.toml", "x", "y"]).ok();
    assert_eq!(
        ran.out,
        "\u{FEFF}id,E-Mail,source\r\n1,a,x/a.csv\r\n2,\"b,c\",y/a.csv\r\n3,d,y/a.csv\r\n"
    );
}

#[test]
fn a_file_that_cannot_be_taken_whole_stops_it_and_is_named() {
    for (bad, cause) in [
        (&b"id,n\n1,\"cut\nsho"[..], "never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"Goods,,Money,\nid,kind,n,tax\n7,a,1,2\n", "does not look like a header"),
        (b"7,12.50\n8,3.20\n", "does not look like a header"),
    ] {
        let shell =
            Shell::with(&[("in/a.csv", b"id,n\n1,2\n"), ("in/b.csv", bad), ("out.csv", b"kept")]);
        combined(&shell, &["in", "-o", "out.csv"]).says(1, cause).says(1, "b.csv");
        assert_eq!(shell.read("out.csv"), b"kept");
    }
    let shell = Shell::with(&[("a.csv", b"id,n\n1,2\n")]);
    combined(&shell, &[".", "-o", "a.csv"]).says(2, "it is the source");
    combined(&shell, &[".", "a.csv"]).says(0, "1 row from 1 table");
}

#[test]
fn the_sheets_of_a_workbook_in_an_archive_keep_their_numbers() {
    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["Jan", "Feb", "Old"] {
        let sheet = book.add_worksheet().set_name(name).unwrap().set_hidden(name == "Old");
        sheet.write_row(0, 0, ["id", "kg"]).unwrap().write_row(1, 0, [1.0, 1.125]).unwrap();
    }
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in
        [("a.csv", b"id;kg\n2;0,5\n".to_vec()), ("b.xlsx", book.save_to_buffer().unwrap())]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    let shell = Shell::with(&[("m.zip", &zip.finish().unwrap().into_inner())]);
    let ran = combined(&shell, &["m.zip"]).says(0, "Old, since it is hidden");
    assert_eq!(
        ran.out,
        "id;kg;source\r\n2;0,5;a.csv\r\n1;1,125;b.xlsx/Jan\r\n1;1,125;b.xlsx/Feb\r\n"
    );
}

#[test]
fn a_row_of_totals_is_kept_and_pointed_out() {
    let shell =
        Shell::with(&[("a.csv", b"id,total\n1,2\n"), ("b.csv", b"id,total\n1,2\nSumme:,2\n")]);
    let ran = combined(&shell, &["a.csv", "b.csv"]).says(0, "b.csv has a row “Summe:”");
    assert!(ran.out.ends_with("Summe:,2,b.csv\r\n") && !ran.err.contains("a.csv has a row"));
}

#[test]
fn a_recipe_leaves_a_file_out_and_says_so() {
    let recipe = b"version = 2\n[combine]\nwithout = [\"b.csv\"]\n";
    let shell =
        Shell::with(&[("in/a.csv", b"id\n1\n"), ("in/b.csv", b"id\n2\n"), ("r.toml", recipe)]);
    let ran =
        combined(&shell, &["in", "--recipe=r.toml"]).says(0, "b.csv, since the recipe says so");
    assert_eq!(ran.out, "id,source\r\n1,a.csv\r\n");
}

#[test]
fn rows_with_line_breaks_keep_their_cells_across_blocks() {
    let rows = "\"a\"\"\n,b\",7\n".repeat(40_000);
    let shell = Shell::with(&[
        ("a.csv", b"n,text\n1,x\n"),
        ("b.csv", format!("text,n\n{rows}").as_bytes()),
    ]);
    let ran = combined(&shell, &["a.csv", "b.csv"]).says(0, "40,001 rows");
    assert!(
        ran.out
            == format!(
                "n,text,source\r\n1,x,a.csv\r\n{}",
                "7,\"a\"\"\n,b\",b.csv\r\n".repeat(40_000)
            )
    );
}

#[test]
fn the_list_of_changes_names_the_column_and_the_row() {
    let shell =
        Shell::with(&[("a.csv", b"id,name\n1,Ann\n"), ("b.csv", "id,name\nK7,JosÃ©\n".as_bytes())]);
    combined(&shell, &["a.csv", "b.csv", "--changes", "c.jsonl"]).ok();
    let change: Value = serde_json::from_slice(&shell.read("c.jsonl")).unwrap();
    let fields =
        ["path", "place", "after", "column", "key"].map(|field| change[field].as_str().unwrap());
    assert_eq!(fields, ["b.csv", "B2", "José", "name", "K7"]);
}

#[test]
fn money_and_percentages_are_numbers_and_footnotes_are_not() {
    let table = b"price,share,result,note\n\"$1,200\",12 %,(45.00),(1)\n-$30,7.5%,10.00,(2)\n";
    let shell = Shell::with(&[("a.csv", table)]);
    shell.run(&["export", "a.csv", "-o", "a.xlsx"]).ok();
    let rows = cells(&shell, "a.xlsx");
    assert_eq!(rows[1][..3], [1200.0, 0.12, -45.0].map(Data::Float));
    assert_eq!(rows[2][..3], [-30.0, 0.075, 10.0].map(Data::Float));
    assert_eq!(rows[1][3], Data::String("(1)".into()));
}

#[test]
fn the_rows_before_a_table_gains_columns_are_no_titles() {
    let wider = "Kai,7,Oulu,a\nLea,8,Graz,b\nMax,9,Riga,c\nNoa,6,Bern,d\n";
    for between in ["\nwho,sum,town,desk\n", "Ole,5,Pisa,e\n"] {
        let grown = format!("who,sum\nIda,3\nJon,4\n{between}{wider}").replace(",5,", ",five,");
        let shell = Shell::with(&[("a.csv", grown.as_bytes()), ("b.csv", b"who,sum\nUte,1\n")]);
        let ran = combined(&shell, &["a.csv", "b.csv"]);
        assert!(ran.out.contains("Ida,3") || ran.out.is_empty() && ran.err.contains("a.csv"));
    }
}

#[test]
fn dollars_with_three_decimals_stay_a_number() {
    let shell = Shell::with(&[("a.csv", b"n;p\nx;2,25\n"), ("b.csv", b"n,p\ny,$4.199\nz,$1.50\n")]);
    combined(&shell, &["a.csv", "b.csv", "-o", "all.xlsx"]).ok();
    assert_eq!(cells(&shell, "all.xlsx")[2][1], Data::Float(4.199));
}

#[test]
fn codes_that_a_sheet_stores_as_text_are_not_respelled() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_column(0, 0, ["account", "6100.10", "6100.25"]).unwrap();
    let book = book.save_to_buffer().unwrap();
    let shell = Shell::with(&[("a.csv", b"account;p\n7;2,5\n"), ("b.xlsx", &book)]);
    assert!(combined(&shell, &["a.csv", "b.xlsx"]).ok().out.contains("6100.10"));
}

#[test]
fn a_row_of_totals_is_named_above_a_footer() {
    let report = b"n;p\nx;2,5\ny;1,5\nSumme;4,0\nPrinted on Monday;\n";
    let shell = Shell::with(&[("a.csv", report), ("b.csv", b"n;p\nz;1\n")]);
    combined(&shell, &["a.csv", "b.csv"]).says(0, "Summe");
}

#[test]
fn the_list_of_changes_has_each_cell_that_is_respelled() {
    let shell = Shell::with(&[
        ("a.csv", b"id,kg,day\nA1,2.5,2025-03-31\n"),
        ("b.csv", b"id;kg;day\nB1;7;30.03.2025\nB2;0,75;29.03.2025\n"),
    ]);
    combined(&shell, &["a.csv", "b.csv", "--changes", "list.csv"]).ok();
    let list = String::from_utf8(shell.read("list.csv")).unwrap();
    let lines = [
        "b.csv,C3 of the combination,30.03.2025,2025-03-30,written as year-month-day,day,B1",
        "b.csv,B4 of the combination,\"0,75\",0.75,given the decimal point of its column,kg,B2",
        "b.csv,C4 of the combination,29.03.2025,2025-03-29,written as year-month-day,day,B2",
    ];
    assert_eq!(list.lines().skip(1).collect::<Vec<_>>(), lines);
}

#[test]
fn a_column_of_text_whose_figures_are_spelled_in_two_ways_is_pointed_out() {
    let shell = Shell::with(&[
        ("a.csv", b"kg,day,code\n2.5,03/31/25,1-A\n1.5,03/04/25,2-B\nup to 3,03/05/25,3\n"),
        ("b.csv", b"kg;day;code\n2,5;31/03/25;7/C\n4,5;04/03/25;8\nca. 4;05/03/25;9\n"),
    ]);
    let ran = combined(&shell, &["a.csv", "b.csv"])
        .says(
            0,
            "“kg” stays text, as each table writes it, since in b.csv its numbers have another",
        )
        .says(0, "“day” stays text, as each table writes it, since in b.csv its dates are spelled");
    assert!(!ran.err.contains("“code”"), "{}", ran.err);
}

#[test]
fn a_minus_after_an_amount_is_its_sign() {
    let shell = Shell::with(&[("a.csv", b"id,sum\n1,2.25\n"), ("b.csv", b"id;sum\n2;3,50-\n")]);
    combined(&shell, &["a.csv", "b.csv", "-o", "all.xlsx"]).ok();
    assert_eq!(cells(&shell, "all.xlsx")[2][1], Data::Float(-3.5));
}

#[test]
fn a_match_that_cannot_be_made_is_named() {
    let shell = Shell::with(&[("a.csv", b"id,Tel\n1,x\n"), ("b.csv", b"id,Fax,Tel\n2,y,z\n")]);
    combined(&shell, &["a.csv", "b.csv", "--match", "Fax=Tel"]).says(1, "b.csv has both");
    combined(&shell, &["a.csv", "b.csv", "--match", "Fxa=Tel"])
        .says(0, "no table has a column “Fxa”");
}

#[test]
fn nothing_in_the_folder_is_replaced_even_if_it_is_left_out() {
    let kept =
        [("in/notes.md", &b"Hello"[..]), ("in/.old.csv", b"id\n9\n"), ("in/a.csv", b"id\n1\n")];
    let shell = Shell::with(&kept);
    for (name, bytes) in kept {
        combined(&shell, &["in", "-o", name]).says(2, "it is the source");
        combined(&shell, &["in", "--changes", name]).says(2, "it is the source");
        shell
            .run(&["export", "in", "--out-dir", "out", "--changes", name])
            .says(2, "it is the source");
        assert_eq!(shell.read(name), bytes);
    }
}

#[test]
fn headings_that_one_file_tells_apart_by_case_keep_their_cells() {
    let shell = Shell::with(&[("a.csv", b"id,Mb,MB\n1,8,1\n"), ("b.csv", b"id,MB,Mb\n2,2,16\n")]);
    let out = combined(&shell, &["a.csv", "b.csv"]).ok().out;
    assert_eq!(out, "id,Mb,MB,source\r\n1,8,1,a.csv\r\n2,16,2,b.csv\r\n");
}

#[test]
fn whatever_could_make_a_sum_wrong_is_a_warning() {
    let shell = Shell::with(&[
        ("a.csv", b"item,sum\nnut,$2.50\n"),
        ("b.csv", "item,sum\nbolt,1.25 €\nnail,3.00 €\n,4.25 €\n".as_bytes()),
        ("c.csv", b""),
    ]);
    combined(&shell, &["."])
        .says(0, "amounts in both $ and €")
        .says(0, "4 amounts with a currency sign")
        .says(0, "b.csv has a row “4.25 €”")
        .says(0, "c.csv is empty, so it gives no rows");
    assert!(!combined(&shell, &[".", "-o", "all.xlsx"]).ok().err.contains("currency sign"));
}

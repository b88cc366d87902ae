//! Reading the cells of workbooks, and repairing workbooks whose formulas quote their text.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use super::*;

const SHEET: &str = "xl/worksheets/sheet1.xml";
const PLAIN: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml";
const WITH_MACROS: &str = "application/vnd.ms-excel.sheet.macroEnabled.main+xml";
/// `Genève` and `Orléans`, garbled.
const GENEVA: &str = "GenÃ¨ve";
const ORLEANS: &str = "OrlÃ©ans";

fn zipped(parts: &[(&str, String)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (index, (name, xml)) in parts.iter().enumerate() {
        if parts[..index].iter().all(|(earlier, _)| earlier != name) {
            writer.start_file(*name, stored).unwrap();
            writer.write_all(xml.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn links(targets: &[(&str, &str)]) -> String {
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |(kind, target): &(&str, &str)| {
        format!(r#"<Relationship Id="{kind}" Type="{office}/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", targets.iter().map(link).collect::<String>())
}

fn main_part(after_sheets: &str) -> (&'static str, String) {
    let sheets = r#"<sheets><sheet name="S" sheetId="1" r:id="worksheet"/></sheets>"#;
    ("xl/workbook.xml", format!("<workbook>{sheets}{after_sheets}</workbook>"))
}

/// One sheet with these `rows` of cells. Style 1 is `00000`, and 2 `[h]:mm:ss`. `parts` overrule the usual ones.
fn workbook(rows: &[String], after_cells: &str, parts: &[(&str, String)]) -> Vec<u8> {
    let rows: String = rows.iter().map(|cells| format!("<row>{cells}</row>")).collect();
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs></styleSheet>"#;
    let usual = [
        (
            "[Content_Types].xml",
            format!(
                r#"<Types><Override PartName="/xl/workbook.xml" ContentType="{PLAIN}"/></Types>"#
            ),
        ),
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/_rels/workbook.xml.rels", links(&[("worksheet", "worksheets/sheet1.xml")])),
        ("xl/styles.xml", styles.into()),
        (SHEET, format!("<worksheet><sheetData>{rows}</sheetData>{after_cells}</worksheet>")),
        main_part(""),
    ];
    zipped(&[parts, &usual].concat())
}

fn text(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn formula(formula: &str, result: &str) -> String {
    let kind = if result.parse::<f64>().is_ok() { "n" } else { "str" };
    format!(r#"<c t="{kind}"><f>{formula}</f><v>{result}</v></c>"#)
}

struct Repaired(Shell, String);

impl Repaired {
    fn of(book: &[u8], flags: &[&str]) -> Self {
        let shell = Shell::with(&[("a.xlsx", book)]);
        let told = shell.run(&[&["export", "a.xlsx", "-o", "b.xlsx"], flags].concat()).ok().err;
        Self(shell, told)
    }

    #[track_caller]
    fn has(&self, name: &str, pieces: &[&str]) -> &Self {
        let xml = part(self.0.read("b.xlsx"), name).unwrap();
        pieces.iter().for_each(|piece| assert!(xml.contains(piece), "{piece} is not in {xml}"));
        self
    }

    #[track_caller]
    fn tells(&self, words: &str) {
        assert!(self.1.contains(words), "{}", self.1);
    }
}

fn part(archive: Vec<u8>, name: &str) -> Option<String> {
    let (mut archive, mut xml) =
        (zip::ZipArchive::new(Cursor::new(archive)).unwrap(), String::new());
    archive.by_name(name).ok()?.read_to_string(&mut xml).unwrap();
    Some(xml)
}

fn cells(name: &str, book: &[u8]) -> Ran {
    Shell::with(&[(name, book)]).run(&["export", name, "--to=csv", "--no-bom", "--no-guard"])
}

#[test]
fn a_cell_is_read_with_all_that_it_shows_and_holds() {
    let row = r#"<c s="1"><v>6108</v></c><c><v>98765432109876543</v></c><c><v>0.33333333333333331</v></c>
        <c s="2"><v>-1.0625</v></c><c t="e"><v>#N/A</v></c><c t="str"><f>""</f><v/></c>"#;
    let read = cells("a.xlsx", &workbook(&[row.into()], "", &[])).ok().out;
    assert_eq!(read, "06108,98765432109876543,0.3333333333333333,-25:30:00,#N/A\r\n");
}

#[test]
fn an_ods_cell_is_read_in_the_same_forms() {
    let book = |cells: &str| {
        let table = format!(
            r#"<table:table table:name="S"><table:table-row>{cells}</table:table-row></table:table>"#
        );
        zipped(&[
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
            ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
            ("content.xml", format!("<office:spreadsheet>{table}</office:spreadsheet>")),
        ])
    };
    let number = |value, shown| {
        format!(
            r#"<table:table-cell office:value-type="float" office:value="{value}"><text:p>{shown}</text:p></table:table-cell>"#
        )
    };
    let time = r#"<table:table-cell office:value-type="time" office:time-value="PT50H"/>"#;
    let row = [number("6108", "06108"), number("6108", "6.108"), time.into()].concat();
    assert_eq!(cells("a.ods", &book(&row)).ok().out, "06108,6108,50:00:00\r\n");
    let text = r#"<table:table-cell office:value-type="string"><text:p>crÃ¨me brÃ»lÃ©e</text:p></table:table-cell>"#;
    let length = number("15", "15").replacen(" ", r#" table:formula="of:=LEN([.A1])" "#, 1);
    cells("a.ods", &book(&(text.to_owned() + &length)))
        .says(0, "1 formula replaced by the stored result")
        .says(0, "worked out from the garbled text");
    cells("a.ods", &book(&(row + r#"<table:table-cell table:formula="of:=1"/>"#))).says(1, "D1");
}

#[test]
fn a_formula_with_no_result_stops_a_table_but_not_a_repair() {
    let book = workbook(&[text(GENEVA) + "<c><f>6*7</f><v/></c>"], "", &[]);
    cells("a.xlsx", &book).says(1, "B1");
    let repaired = Repaired::of(&book, &[]);
    assert!(
        !repaired.has(SHEET, &["Genève", "<f>6*7</f>"]).1.contains("warning"),
        "{}",
        repaired.1
    );
    let mut with_zeros = rust_xlsxwriter::Workbook::new();
    with_zeros.add_worksheet().write_formula(2, 0, "=6*7").unwrap();
    cells("a.xlsx", &with_zeros.save_to_buffer().unwrap()).says(1, "A3");
}

#[test]
fn what_quotes_a_text_follows_it_and_results_that_hold_stay() {
    let shared = |inside: &str, result| {
        format!(r#"<c><f t="shared" si="0" {inside}</f><v>{result}</v></c>"#)
    };
    let rows = [
        text(GENEVA)
            + &shared(&format!(r#"ref="B1:B2">COUNTIF(A1,"{GENEVA}")"#), 1)
            + &formula("A1&amp;A2", &[GENEVA, ORLEANS].concat()),
        text(ORLEANS) + &shared(">", 0) + &formula("INDEX(A:A,2)", ORLEANS),
    ];
    let rules = format!(
        r#"<autoFilter ref="A1:A2"><filterColumn colId="0"><filters><filter val='{ORLEANS}'/></filters></filterColumn></autoFilter>
        <extLst><x14:dataValidation type="list"><x14:formula1><xm:f>"{GENEVA},NÃ®mes"</xm:f></x14:formula1><xm:sqref>A1:A9</xm:sqref></x14:dataValidation></extLst>"#
    );
    let names = main_part(&format!(
        r#"<definedNames><definedName name="Home">"{GENEVA}"</definedName></definedNames>"#
    ));
    let repaired = Repaired::of(&workbook(&rows, &rules, &[names]), &["--changes", "c.jsonl"]);
    repaired
        .has(
            SHEET,
            &[
                r#""Genève")</f><v>1</v>"#,
                "<v>0</v>",
                "<v>GenèveOrléans</v>",
                "<v>Orléans</v>",
                "val='Orléans'",
                r#""Genève,Nîmes""#,
            ],
        )
        .has(
            "xl/workbook.xml",
            &[r#""Genève"</definedName></definedNames><calcPr fullCalcOnLoad="1"/>"#],
        );
    assert!(!repaired.1.contains("warning"), "{}", repaired.1);
    assert!(
        String::from_utf8(repaired.0.read("c.jsonl"))
            .unwrap()
            .contains(r#""=COUNTIF(A1,\"Genève\")""#)
    );
}

#[test]
fn a_result_that_may_be_stale_is_taken_out_with_those_that_rest_on_it() {
    let rows =
        [[text(GENEVA), formula("C1+1", "8"), formula("LEN(A1)", "7"), formula("LEN(E1)", "0")]
            .concat()];
    Repaired::of(&workbook(&rows, "", &[main_part(r#"<calcPr calcId="1"/>"#)]), &[])
        .has(SHEET, &["C1+1</f></c>", "LEN(A1)</f></c>", "LEN(E1)</f><v>0</v>"])
        .has("xl/workbook.xml", &[r#"<calcPr fullCalcOnLoad="1" calcId="1"/>"#])
        .tells("(S!B1, S!C1)");
}

#[test]
fn a_text_stays_and_is_named_where_a_lookup_would_find_something_else() {
    let sheet_name =
        ("xl/workbook.xml", main_part("").1.replace(r#""S""#, &format!(r#""{GENEVA}""#)));
    for (second, lookup, parts) in [
        ("Genève", r#"MATCH("Genève",A:A,0)"#, vec![]),
        ("Lyon", r#"MATCH("H",A:A)"#, vec![]),
        ("Lyon", r#"COUNTIF(A:A,"Gen??ve")"#, vec![]),
        ("Lyon", r#"COUNTIF(A:A,"*Ã*")"#, vec![]),
        ("Lyon", r#"COUNTIF(A:A,"*ã*")"#, vec![]),
        ("Lyon", "VLOOKUP(A1,[1]Towns!A:B,2,0)", vec![]),
        ("Lyon", r#"INDIRECT("'"&amp;A1&amp;"'!D1")"#, vec![sheet_name]),
    ] {
        let rows = [
            text(GENEVA) + &formula(lookup, "2"),
            text(second) + "<c/>" + &text("crÃ¨me brÃ»lÃ©e"),
        ];
        Repaired::of(&workbook(&rows, "", &parts), &[])
            .has(SHEET, &[GENEVA, lookup, "crème brûlée"])
            .tells("!A1), since");
    }
}

#[test]
fn a_text_that_is_looked_up_is_repaired_but_not_cleaned() {
    let key = format!("{GENEVA}\u{200B}");
    let book = workbook(
        &[text(&key) + &formula(&format!(r#"COUNTIF(A:A,"{key}")"#), "1") + &text("a\u{200B}b")],
        "",
        &[],
    );
    Repaired::of(&book, &[])
        .has(SHEET, &["<t>Genève\u{200B}</t>", "\"Genève\u{200B}\")</f><v>1</v>", "<t>ab</t>"])
        .tells("left uncleaned (S!A1)");
    Repaired::of(&book, &["--allow-loss"]).has(SHEET, &["<t>Genève</t>", "\"Genève\")"]);
}

#[test]
fn a_table_s_heading_follows_in_its_references() {
    let table = format!(
        r#"<table name="T" ref="A1:A2"><tableColumns><tableColumn id="1" name="{GENEVA}"/></tableColumns></table>"#
    );
    let parts = [
        ("xl/tables/t.xml", table),
        ("xl/worksheets/_rels/sheet1.xml.rels", links(&[("table", "../tables/t.xml")])),
    ];
    let rows = [
        text(GENEVA) + &formula(&format!("SUM(T[[#Data],[{GENEVA}]])"), "3"),
        "<c><v>3</v></c>".into(),
    ];
    Repaired::of(&workbook(&rows, "", &parts), &[])
        .has(SHEET, &["<t>Genève</t>", "T[[#Data],[Genève]])</f><v>3</v>"])
        .has("xl/tables/t.xml", &[r#"name="Genève""#]);
}

#[test]
fn a_pivot_table_s_items_follow_unless_two_would_be_one() {
    let name = "xl/pivotCache/pivotCacheDefinition1.xml";
    let cache = format!(
        r#"<pivotCacheDefinition><worksheetSource ref="A1:A3" sheet="S"/><cacheField name="CitÃ©">
        <sharedItems><s v="{GENEVA}"/><s v="{ORLEANS}"/><s v="orléans"/></sharedItems></cacheField></pivotCacheDefinition>"#
    );
    Repaired::of(&workbook(&["CitÃ©", GENEVA, ORLEANS].map(text), "", &[(name, cache)]), &[])
        .has(SHEET, &["CitÃ©", "Genève", ORLEANS])
        .has(name, &["CitÃ©", "Genève", ORLEANS])
        .tells("(S!A3)");
}

#[test]
fn a_sound_workbook_comes_out_byte_for_byte() {
    let book =
        workbook(&[text("Genève") + &formula(r#"SUBSTITUTE(A1,"Ã¨","è")"#, "Genève")], "", &[]);
    assert!(Repaired::of(&book, &[]).0.read("b.xlsx") == book);
}

#[test]
fn a_copy_is_the_kind_of_file_that_its_name_says() {
    let types = format!(
        r#"<Types><Default Extension="bin" ContentType="application/vnd.ms-office.vbaProject"/><Override PartName="/xl/workbook.xml" ContentType="{WITH_MACROS}"/></Types>"#
    );
    let parts = [
        ("[Content_Types].xml", types),
        ("xl/vbaProject.bin", "macros".into()),
        (
            "xl/_rels/workbook.xml.rels",
            links(&[("worksheet", "worksheets/sheet1.xml"), ("vbaProject", "vbaProject.bin")]),
        ),
    ];
    let shell = Shell::with(&[("a.xlsm", &workbook(&[text(GENEVA)], "", &parts))]);
    let read = |book, name| part(shell.read(book), name).unwrap_or_default();
    shell.run(&["export", "a.xlsm", "-o", "b.xlsm"]).ok();
    assert_eq!(read("b.xlsm", "xl/vbaProject.bin"), "macros");
    shell.run(&["export", "a.xlsm", "-o", "b.xlsx"]).says(2, "has macros");
    shell.run(&["export", "a.xlsm", "-o", "b.xlsx", "--allow-loss"]).says(0, "macros are left out");
    let left = ["[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/vbaProject.bin"]
        .map(|name| read("b.xlsx", name));
    assert!(
        left[0].contains(PLAIN) && !left.concat().contains("vbaProject") && left[2].is_empty(),
        "{left:?}"
    );
    shell.run(&["export", "b.xlsx", "-o", "c.xlsm"]).ok();
    assert!(read("c.xlsm", "[Content_Types].xml").contains(WITH_MACROS));
    shell.run(&["export", "b.xlsx", "--to=xlsx", "-o", "d.xltx"]).ok();
    assert!(read("d.xltx", "[Content_Types].xml").contains("spreadsheetml.template.main"));
}

#[test]
fn codes_beside_decimal_commas_are_written_as_text() {
    let shell = Shell::with(&[("a.csv", b"Konto;Betrag\n8100.30;7,25\n8100.35;19,00\n")]);
    shell.run(&["export", "a.csv", "-o", "b.xlsx"]).ok();
    assert_eq!(
        cells("b.xlsx", &shell.read("b.xlsx")).ok().out,
        "Konto,Betrag\r\n8100.30,7.25\r\n8100.35,19\r\n"
    );
}

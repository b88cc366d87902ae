mod cutting;
mod deciding;
mod dumps;
mod formats;
mod listing;
mod looking_ahead;
mod pages;
mod readers;
mod settling;

use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::base::job::Progress;
use crate::format::table::{self, RowWriter};
use crate::identify::evidence::Circumstances;
use crate::identify::request::{Opened, Request, Target};
use crate::issues::Caveat;
use crate::read::charset::{encode, named};
use crate::read::source::{Origin, Source};
use crate::seeded;
use crate::text::unicode::clean::{Step, Steps};

fn opened(bytes: &[u8], charset: Charset, content_type: &str) -> Opened {
    Opened::new(
        Opened::of(bytes, &Circumstances::with_header(content_type)).document,
        Some(charset),
    )
}

/// For a file of that name.
fn plan_for(name: &str, bytes: impl AsRef<[u8]>, choices: Choices) -> Plan {
    let source = Source::from_bytes(Origin::Bundled(name.into()), bytes.as_ref());
    let opened = Request::new(Target::Held(source)).open(&Progress::default()).unwrap();
    Plan::new(opened, Choices { bom: Some(false), ..choices }, Destination::Undecided)
}

fn output(plan: &Plan) -> Result<(String, Tally), Stop> {
    let mut out = Vec::new();
    let tally = plan.run(&mut |text| out.write_all(text.as_bytes()), &Progress::default())?;
    Ok((String::from_utf8(out).unwrap(), tally))
}

fn exported(bytes: &[u8], charset: Charset, adjust: impl Fn(&mut Choices)) -> Result<String, Stop> {
    let mut choices = Choices { bom: Some(false), ..Choices::default() };
    adjust(&mut choices);
    Ok(output(&Plan::new(opened(bytes, charset, "text/plain"), choices, Destination::Undecided))?.0)
}

fn uncleaned(choices: &mut Choices) {
    *choices = choices.clone().cleaning_only(Steps::default());
}

fn cells_of(csv: &str) -> Vec<Vec<String>> {
    let (mut parser, mut rows) = (
        table::Parser::new(&table::Dialect::plain(b','), Default::default(), usize::MAX),
        Vec::new(),
    );
    parser
        .feed(csv, |_| 0, &mut |row| rows.push(row.cells().map(|(cell, _)| cell.into()).collect()));
    rows
}

fn as_csv(choices: &mut Choices) {
    choices.format = Some(Format::Csv);
}

#[test]
fn cells_are_parsed_after_decoding_and_guarded_after_cleaning() {
    let japanese = encode("ポ|ソ\n1|2\n", named("sjis"));
    assert_eq!(exported(&japanese, named("sjis"), as_csv).unwrap(), "ポ,ソ\r\n1,2\r\n");
    let hidden = "a;\u{200b}=B2;x\u{37e}\n";
    assert_eq!(exported(hidden.as_bytes(), Charset::UTF_8, as_csv).unwrap(), "a;'=B2;\"x;\"\r\n");
}

#[test]
fn cleaning_spares_mojibake_that_stays() {
    let text = "voilÃ\u{a0}: 1\u{a0}g";
    let unrepaired =
        exported(text.as_bytes(), Charset::UTF_8, |choices| choices.skips_repair = true);
    assert_eq!(unrepaired.unwrap(), "voilÃ\u{a0}: 1 g");
    assert_eq!(exported(text.as_bytes(), Charset::UTF_8, |_| {}).unwrap(), "voilà: 1 g");
}

#[test]
fn loss_needs_consent() {
    let bytes = [&[b'a'; 70_000][..], b"\xe0\xa4"].concat();
    let refused = exported(&bytes, Charset::UTF_8, |_| {}).unwrap_err();
    assert!(matches!(refused, Stop::Refused(Refusal::Undecodable { offset: 70_000, .. })));
    let allowed = exported(&bytes, Charset::UTF_8, |choices| choices.allows_loss = true);
    assert!(allowed.unwrap().ends_with("a\u{FFFD}"));
}

#[test]
fn a_line_of_megabytes_is_repaired_across_every_cut() {
    let text = "चायकॉफ़ी".repeat(60_000);
    let garbled = crate::text::misreading::misread(&text, Charset::WINDOWS_1252);
    let repaired = exported(garbled.as_bytes(), Charset::UTF_8, uncleaned);
    assert!(repaired.unwrap() == text);
}

#[test]
fn any_table_survives_being_written_and_read() {
    let rows = prop::collection::vec(prop::collection::vec("[a1é,;\"\r\n ]{0,4}", 1..4), 0..5);
    let run = seeded(300).run(&rows, |rows| {
        let mut csv = String::new();
        rows.iter().for_each(|row| RowWriter::new(b',').write(row, &mut csv));
        let again = exported(csv.as_bytes(), Charset::UTF_8, |choices| {
            as_csv(choices);
            uncleaned(choices);
            choices.skips_guard = true;
            choices.input_separator = Some(b',');
            choices.decisions.rows.skips_sure = true;
        });
        prop_assert_eq!(cells_of(&again.unwrap()), rows);
        Ok(())
    });
    run.unwrap();
}

#[test]
fn a_utf8_mark_before_legacy_bytes_is_not_text() {
    let exported = exported(b"\xef\xbb\xbfcaf\xe9", Charset::WINDOWS_1252, |_| {});
    assert_eq!(exported.unwrap(), "café");
}

#[test]
fn a_wide_space_stays_in_any_cell_of_a_japanese_table() {
    let exported = exported("品番,AB\u{3000}12\n".as_bytes(), Charset::UTF_8, as_csv);
    assert_eq!(exported.unwrap(), "品番,AB\u{3000}12\r\n");
}

#[test]
fn exporting_an_export_changes_nothing() {
    let cell = "(ID|=|-|\\+|'|5|é| thÃ©iÃ¨re |e\u{301}|\u{200b}|\u{a0}|,|;|\"|\n| |\t){0,4}";
    let run = seeded(300).run(&prop::collection::vec([cell; 3], 1..5), |rows| {
        let mut csv = String::new();
        rows.iter().for_each(|row| RowWriter::new(b',').write(row, &mut csv));
        let export = |csv: &str| {
            exported(csv.as_bytes(), Charset::UTF_8, |choices| {
                as_csv(choices);
                choices.input_separator = Some(b',');
            })
            .unwrap()
        };
        let once = export(&csv);
        prop_assert_eq!(export(&once), once);
        Ok(())
    });
    run.unwrap();
}

#[test]
fn cells_that_run_across_blocks_stay_whole() {
    let long = format!("\"{}\"", "é, \"\"x\"\"\n".repeat(150_000));
    let csv = format!(
        "{}1,{long}\r\n{}",
        "\"a\nb\",é\r\n".repeat(50_000),
        "\"c\r\nd\",2\r\n".repeat(50_000)
    );
    for charset in [Charset::UTF_8, Charset::UTF_16LE, Charset::WINDOWS_1252] {
        assert!(exported(&encode(&csv, charset), charset, as_csv).unwrap() == csv, "{charset}");
    }
    let open = exported(
        format!("{csv}x,\"y\n{}", "z\n".repeat(200_000)).as_bytes(),
        Charset::UTF_8,
        as_csv,
    );
    assert_eq!(
        open.unwrap_err().to_string(),
        "the quote that opens on line 350002 is never closed"
    );
}

#[test]
fn empty_rows_go_and_titles_stay_unless_dropped() {
    let csv = "Sales 2025,,\n\nID,a,b\n1,2,3\n , ,\n4,5,6\n\x1a";
    assert_eq!(
        exported(csv.as_bytes(), Charset::UTF_8, as_csv).unwrap(),
        "Sales 2025,,\r\nID,a,b\r\n1,2,3\r\n4,5,6\r\n"
    );
    let untitled = exported(csv.as_bytes(), Charset::UTF_8, |choices| {
        as_csv(choices);
        choices.cleaning.insert(Step::TitleRows, true);
    });
    assert_eq!(untitled.unwrap(), "\"ID\",a,b\r\n1,2,3\r\n4,5,6\r\n");
    assert_eq!(exported(b"a\n\nb\n", Charset::UTF_8, as_csv).unwrap(), "a\r\n\r\nb\r\n");
}

#[test]
fn a_column_settles_its_doubtful_cells_and_no_other() {
    let csv = "city,who\nKÃ¶ln,JOÃO\nZÃ¼rich,MAÇÃ\nGenÃ¨ve,SÃO\nMALMÃ–,AVÃ–\nOÃ™,IRMÃ™\n";
    let corrected = exported(csv.as_bytes(), Charset::UTF_8, as_csv).unwrap();
    assert!(corrected.ends_with("MALMÖ,AVÃ–\r\nOÙ,IRMÃ™\r\n"), "{corrected}");
}

#[test]
fn unescaping_leaves_json_valid() {
    let json = r#"{"a": "\u00c3\u00a9\ud83c\udf75 \\u00e9 \u0022 \ud83c \n"}"#;
    let plain =
        exported(json.as_bytes(), Charset::UTF_8, |choices| choices.unescapes = true).unwrap();
    assert_eq!(plain, r#"{"a": "é🍵 \\u00e9 \u0022 \ud83c \n"}"#);
    assert_eq!(exported(json.as_bytes(), Charset::UTF_8, |_| {}).unwrap(), json);
}

fn exported_lines(lines: &[String]) -> Vec<String> {
    let text = exported(lines.join("\n").as_bytes(), Charset::UTF_8, |_| {}).unwrap();
    text.lines().map(str::to_owned).collect()
}

fn swapped(text: &str, written_as: &str) -> String {
    Charset::WINDOWS_1252.decode(&encode(text, crate::read::charset::named(written_as))).text
}

#[test]
fn a_swap_that_explains_a_column_settles_cells_that_are_not_sure_alone() {
    let names =
        ["Yıldız", "Doğan", "Şimşek", "Aydoğdu", "Kılıç", "Yılmaz", "Güneş", "İpek", "Işık"];
    let garbled = names.map(|name| swapped(name, "cp1254"));
    assert_eq!(exported_lines(&garbled[7..8]), garbled[7..8]);
    assert_eq!(exported_lines(&garbled), names);
}

#[test]
fn a_clean_apostrophe_stays_in_a_column_that_is_partly_swapped() {
    let garbled = "hôtel de ville,château fort,garçon poli,élève sérieux,à côté,déjà vu,île déserte,\
                   théâtre royal,pâté maison,naïve idée,août chaud";
    for clean in ["café,réservé,Noël,forêt,d’argent", "café,réservé,l’eau,coup d’état,d’argent"]
    {
        let lines = |write: fn(&str) -> String| -> Vec<_> {
            garbled.split(',').map(write).chain(clean.split(',').map(String::from)).collect()
        };
        assert_eq!(exported_lines(&lines(|text| swapped(text, "macintosh"))), lines(str::to_owned));
    }
}

#[test]
fn a_letter_that_the_model_finds_odd_is_no_precedent() {
    let names = ["Kõrve", "Rõuge", "Mõisa", "Sõmeru", "Tõrva", "Pärnu", "Jõhvi", "Väike", "Võru"];
    assert_eq!(exported_lines(&names.map(String::from)), names);
}

#[test]
fn a_right_spelling_elsewhere_settles_the_wrong_one() {
    let mut lines = vec!["Kovář".to_owned(), "Šťastný".into(), swapped("Kovář", "cp1250")];
    assert_eq!(exported_lines(&lines), lines);
    lines.insert(0, "pan Kovář".into());
    assert_eq!(exported_lines(&lines)[3], "Kovář");
}

#[test]
fn evidence_comes_from_anywhere_in_the_file() {
    let towns =
        ["Świnoujście", "Łęczyca", "Częstochowa", "Dąbrowa Górnicza", "Białogard", "Elbląg"];
    for at in [7_001, 52_345] {
        let mut lines: Vec<_> = (0..60_000).map(|row| format!("plain row {row}")).collect();
        lines[0] = swapped("Piła", "cp1250");
        lines.splice(at..at, towns.map(|town| swapped(town, "cp1250")));
        assert_eq!(exported_lines(&lines)[0], "Piła");
    }
}

#[test]
fn a_swap_is_undone_once() {
    let words = ["Größe", "Übermaß", "Straße", "Ärger", "schön", "Gemüse", "Äpfel", "weiß"];
    let dos = crate::read::charset::named("cp850");
    let garbled = words.map(|word| dos.decode(&encode(word, Charset::WINDOWS_1252)).text);
    assert_eq!(exported_lines(&garbled), words);
}

#[test]
fn no_change_to_a_cell_alters_a_table_that_is_written_as_text() {
    let as_text = |csv: &str| {
        let choices = Choices { format: Some(Format::Text), ..Choices::default() };
        output(&Plan::new(
            opened(csv.as_bytes(), Charset::UTF_8, "text/csv"),
            choices,
            Destination::Undecided,
        ))
        .unwrap()
    };
    assert_eq!(
        as_text("a;b\nπού\u{37e};\"thÃ© \"\"x\"\"\"\n\u{200b}\"q;2\n").0,
        "a;b\n\"πού;\";\"thé \"\"x\"\"\"\n\"\"\"q\";2\n"
    );
    // After a quote that is never closed, nobody knows where the cells are.
    let (text, tally) = as_text("a;b\n1;\"cafÃ©\nπού\u{37e};2\n");
    assert_eq!(
        (text.as_str(), tally.count(Caveat::Uncleaned)),
        ("a;b\n1;\"café\nπού\u{37e};2\n", 1)
    );
}

#[test]
fn rows_that_a_quote_may_have_merged_are_named() {
    let warnings = |csv: &str| {
        let plan = Plan::usual(opened(csv.as_bytes(), Charset::UTF_8, "text/csv"));
        output(&plan).unwrap().1.caveats.remove(&Caveat::SwallowedRows)?.first
    };
    for merged in ["a\tb\n0\t0\n1\t\"tall\nx\n2\t7\"\n", "a,b\n0,0\n1,\"tall\n\n2,7\"\n"] {
        assert_eq!(warnings(merged), Some(crate::format::Place::Line(3)));
    }
    assert_eq!(warnings("a,b\n0,0\n1,\"Main St\nLyon, France\"\n"), None);
}

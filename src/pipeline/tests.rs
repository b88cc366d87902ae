use proptest::prelude::*;

use super::*;
use crate::charset::{encode, named};
use crate::document::Document;
use crate::unicode::clean::Steps;
use crate::{seeded, source};

fn exported(bytes: &[u8], charset: Charset, adjust: impl Fn(&mut Recipe)) -> Result<String, Stop> {
    let source = source::of(bytes);
    let mut recipe = Recipe::usual(&Document::of(bytes, &Default::default()), None);
    adjust(&mut recipe);
    let mut out = Vec::new();
    run(&Reader::new(source, charset), &recipe, &mut out, &Progress::default())?;
    Ok(String::from_utf8(out).unwrap())
}

fn as_csv(recipe: &mut Recipe) {
    recipe.format = Format::Csv;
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
    let unrepaired = exported(text.as_bytes(), Charset::UTF_8, |recipe| recipe.repair = false);
    assert_eq!(unrepaired.unwrap(), "voilÃ\u{a0}: 1 g");
    assert_eq!(exported(text.as_bytes(), Charset::UTF_8, |_| {}).unwrap(), "voilà: 1 g");
}

#[test]
fn loss_needs_consent() {
    let bytes = [&[b'a'; 70_000][..], b"\xe0\xa4"].concat();
    let refused = exported(&bytes, Charset::UTF_8, |_| {}).unwrap_err();
    assert!(matches!(refused, Stop::Refused(Refusal::Undecodable { offset: 70_000, .. })));
    let allowed = exported(&bytes, Charset::UTF_8, |recipe| recipe.allow_loss = true);
    assert!(allowed.unwrap().ends_with("a\u{FFFD}"));
}

#[test]
fn a_line_of_megabytes_is_repaired_across_every_cut() {
    let text = "चायकॉफ़ी".repeat(60_000);
    let garbled = repair::misread(&text, Charset::WINDOWS_1252);
    let repaired =
        exported(garbled.as_bytes(), Charset::UTF_8, |recipe| recipe.cleaning = Steps::default());
    assert!(repaired.unwrap() == text);
}

#[test]
fn any_table_survives_being_written_and_read() {
    let rows = prop::collection::vec(prop::collection::vec("[a1é,;\"\r\n ]{0,4}", 1..4), 0..5);
    let run = seeded(300).run(&rows, |rows| {
        let mut csv = String::new();
        rows.iter().for_each(|row| RowWriter::new(b',').write(row, &mut csv));
        let again = exported(csv.as_bytes(), Charset::UTF_8, |recipe| {
            (recipe.format, recipe.guard, recipe.input_separator) =
                (Format::Csv, false, Some(b','));
        });
        prop_assert_eq!(again.unwrap(), csv);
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

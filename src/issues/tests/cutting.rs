//! The result does not depend on where the input is cut into blocks.

use super::*;
use crate::text::misreading::misread;

/// The output and the counts, or the refusal.
fn in_blocks_of(plan: &Plan, block_bytes: u64) -> String {
    match output(&plan.in_blocks_of(block_bytes)) {
        Ok(done) => format!("{done:?}"),
        Err(stop) => format!("{stop:?}"),
    }
}

#[test]
fn tiny_blocks_give_what_one_block_gives() {
    let text = "(a|1| |,|,|\"|\"\"|\r|\n|\r\n|\r\r\n|Ã©|thÃ© |e\u{301}|\u{37e}|\u{200b}|\u{feff}|ï»¿|表|%C3%A9|=|\x1a){0,24}";
    let charsets = prop::sample::select(vec![Charset::UTF_8, Charset::UTF_16BE, Charset::GB18030]);
    let formats = prop::sample::select(vec![
        ("text/plain", Format::Text),
        ("text/csv", Format::Text),
        ("text/csv", Format::Csv),
    ]);
    let cases = (text, charsets, formats, any::<bool>(), 1..9u64);
    let run = seeded(400).run(
        &cases,
        |(text, charset, (content_type, format), is_thorough, block_bytes)| {
            let mut choices =
                Choices { format: Some(format), unescapes: is_thorough, ..Choices::default() };
            choices.cleaning.insert(Step::LineEnds, is_thorough);
            let plan = Plan::new(
                opened(&encode(&text, charset), charset, content_type),
                choices,
                Destination::Undecided,
            );
            prop_assert_eq!(in_blocks_of(&plan, block_bytes), in_blocks_of(&plan, 1 << 20));
            Ok(())
        },
    );
    run.unwrap();
}

#[test]
fn a_long_line_has_no_seam_whatever_the_blocks() {
    for (words, read_as) in [
        ("όλοι οι άνθρωποι γεννιούνται ελεύθεροι ", "mac_roman"),
        ("всемирнаядекларация", "cp1252"),
    ] {
        let line = format!("x{}", words.repeat(110_000 / misread(words, named(read_as)).len()));
        let garbled = misread(&line, named(read_as));
        let choices = Choices::default().cleaning_only(Steps::default());
        let plan = Plan::new(
            opened(garbled.as_bytes(), Charset::UTF_8, "text/plain"),
            choices,
            Destination::Undecided,
        );
        for block_bytes in [7, 50_001] {
            assert!(
                output(&plan.in_blocks_of(block_bytes)).unwrap().0 == line,
                "{read_as} in blocks of {block_bytes}"
            );
        }
    }
}

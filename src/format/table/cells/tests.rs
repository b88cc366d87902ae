use proptest::prelude::*;

use super::*;

/// All that is found, and how much of the text is taken.
fn described(mut cells: Cells, text: &str, ending: Ending) -> String {
    let mut out = Segments::default();
    let taken = cells.segment(text, ending, &mut out);
    let values = (0..out.len()).map(|index| out.value(text, index));
    let values: Vec<_> = values
        .map(|Value { text, label, written, .. }| {
            (text, written, &label.place, label.kin, label.role)
        })
        .collect();
    format!("{taken} {} {values:?} {:?} {:?}", cells.lines.line, out.rows, out.flaws)
}

#[test]
fn simple_rows_are_what_the_parser_makes_of_them() {
    let cell = r#"(id|n|a long plain cell|é|ï»¿||"q"|""|"a,b"|"x""y"|"\\"|5"|"|"\n")"#;
    let text =
        format!("({cell},{cell}(,{cell})?(\n|\n|\r\n|\r\n|\r\r\n|\r|\n\n)|id,n\n){{0,8}}{cell}");
    let quotes = prop::sample::select(vec![Quotes::Doubled, Quotes::Backslashed, Quotes::Text]);
    let state = prop::sample::select(vec![State::Strict, State::Lenient]);
    let ending = prop::sample::select(vec![Ending::More, Ending::Cut, Ending::Last]);
    let cases = (text.as_str(), quotes, state, ending, 0..3_u64, any::<bool>());
    let run = crate::seeded(1_500).run(
        &cases,
        |(text, quotes, state, ending, header_line, has_sep_line)| {
            let headings = vec!["id".into(), "n".into()];
            let dialect = Dialect {
                quotes,
                headings,
                header_line,
                has_sep_line,
                columns: 2,
                ..Dialect::plain(b',')
            };
            let quick = Cells { state, ..Cells::new(dialect) };
            let slow = Cells { longest_simple_row: 0, ..quick.clone() };
            prop_assert_eq!(described(quick, &text, ending), described(slow, &text, ending));
            Ok(())
        },
    );
    run.unwrap();
}

//! Which character separates the cells.

use std::collections::BTreeMap;

use super::Parser;
use crate::charset::Reader;
use crate::span::Span;
use crate::unicode::lines;

const JUDGED_BYTES: u64 = 32 << 10;
/// In a tie the later one wins, since commas also turn up in numbers and prose.
const SEPARATORS: [u8; 4] = *b",|;\t";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub separator: u8,
    /// The first line is Excel's `sep=;`, which is not a row.
    pub has_sep_line: bool,
}

impl Dialect {
    pub fn detect(reader: &Reader, named: Option<u8>) -> Self {
        let text = reader.text(Span::at(0, JUDGED_BYTES)).text;
        let first_line =
            lines::split(text.trim_start_matches('\u{FEFF}')).next().unwrap_or_default();
        let announced = match first_line.trim_end_matches(['\r', '\n']).trim_matches('"').as_bytes()
        {
            [b's', b'e', b'p', b'=', separator] => Some(*separator),
            _ => None,
        };
        let steadiest = || {
            let scored = SEPARATORS.map(|separator| (steadiness(&text, separator), separator));
            let best =
                scored.into_iter().filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score);
            best.map_or(b',', |(_, separator)| separator)
        };
        let separator = named.or(announced).unwrap_or_else(steadiest);
        Self { separator, has_sep_line: announced.is_some() }
    }
}

/// How many rows in a thousand have the commonest width; 0 if that is mostly one cell.
fn steadiness(text: &str, separator: u8) -> usize {
    let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
    let mut parser = Parser::new(Dialect { separator, has_sep_line: false }, usize::MAX);
    let mut note = |row: &super::Row| *widths.entry(row.len()).or_default() += 1;
    parser.feed(text, |_| 0, &mut note);
    // An open quote here only means that the judged part ends inside a cell.
    let _ = parser.finish(0, &mut note);
    widths.remove(&0);
    let rows: usize = widths.values().sum();
    let single = widths.remove(&1).unwrap_or(0);
    match widths.into_values().max() {
        Some(commonest) if single * 2 <= rows || commonest >= 2 && single <= 4 => {
            commonest * 1000 / rows
        }
        _ => 0,
    }
}

pub fn separator_name(separator: u8) -> String {
    match separator {
        b',' => "commas".into(),
        b';' => "semicolons".into(),
        b'\t' => "tabs".into(),
        b'|' => "pipes".into(),
        other => format!("“{}”", char::from(other)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::charset::Charset;

    #[test]
    fn the_separator_is_found() {
        for (text, separator) in [
            ("a,b\n\"x;y;z\",2\n", ','),
            ("1,5;2,5\n3,5;4,5\n", ';'),
            ("Stock list\n\nitem\tprice\ntea, green\t2\n", '\t'),
            ("id,tags\n1,a|b\n2,c|d\n", ','),
            ("name\nsalt; pepper\nsugar\n", ','),
            ("sep=|\na,b\n", '|'),
        ] {
            let reader = Reader::new(crate::source::of(text), Charset::UTF_8);
            assert_eq!(char::from(Dialect::detect(&reader, None).separator), separator, "{text:?}");
        }
    }
}

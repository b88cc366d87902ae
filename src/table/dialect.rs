//! Which character separates the cells.

use std::collections::BTreeMap;

use super::Parser;
use crate::charset::Reader;
use crate::span::Span;
use crate::unicode::lines;

const JUDGED_BYTES: u64 = 32 << 10;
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
        let name = reader.source().origin().file_name().and_then(|name| name.extension());
        let is_tsv = name.is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
        let usual = if is_tsv { b'\t' } else { b',' };
        let steadiest = || {
            let scored = SEPARATORS
                .into_iter()
                .filter_map(|separator| Some((score(&text, separator)?, separator)));
            scored.max().map_or(usual, |(_, separator)| separator)
        };
        let separator = named.or(announced).unwrap_or_else(steadiest);
        Self { separator, has_sep_line: announced.is_some() }
    }
}

/// How like a table `text` is with this separator, if at all: the greater, the more.
fn score(text: &str, separator: u8) -> Option<(usize, bool, usize)> {
    let (mut widths, mut first_width) = (BTreeMap::<usize, usize>::new(), None);
    let mut parser = Parser::new(Dialect { separator, has_sep_line: false }, usize::MAX);
    let mut note = |row: &super::Row| {
        if row.len() > 0 {
            *widths.entry(row.len()).or_default() += 1;
            first_width.get_or_insert(row.len());
        }
    };
    parser.feed(text, |_| 0, &mut note);
    // An open quote here only means that the judged part ends inside a cell.
    let _ = parser.finish(0, &mut note);
    let rows: usize = widths.values().sum();
    let single = widths.remove(&1).unwrap_or(0);
    let (width, commonest) = widths.into_iter().max_by_key(|&(_, rows)| rows)?;
    // A first row without the separator is a title, or the header of one column of prose.
    let has_title = first_width == Some(1);
    let spaced = text.matches(&format!("{} ", char::from(separator))).count();
    let is_prose = has_title && spaced * 2 > text.matches(char::from(separator)).count();
    if is_prose || single * 2 > rows && (commonest < 2 || single > 4) {
        return None;
    }
    let steadiness = commonest * if has_title { 600 } else { 1000 } / rows;
    // Commas are also decimal marks, so in a tie they lose to these two however many they are.
    Some((steadiness, matches!(separator, b';' | b'\t'), width))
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
            ("1,Heat,Action|Crime\n2,Up,Family|Comedy\n", ','),
            ("title\nHome | Acme\nAbout | Acme\n", ','),
        ] {
            let reader = Reader::new(crate::source::of(text), Charset::UTF_8);
            assert_eq!(char::from(Dialect::detect(&reader, None).separator), separator, "{text:?}");
        }
    }
}

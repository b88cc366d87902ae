//! Working out a table's dialect from its text.

use std::collections::BTreeMap;

use super::dialect::{Dialect, RowAnswers, SEPARATORS};
use super::mending::{without_line_end, wrapped_text};
use super::parser::BOMS;
use super::{DecimalMark, Parser, Quotes, Row, number};
use crate::base::span::Span;
use crate::read::charset::Reader;
use crate::text::unicode::lines::{self, LineEnds};

const JUDGED_BYTES: u64 = 32 << 10;
/// How far the first telling quote is looked for.
const SEARCHED_BYTES: u64 = 2 << 20;
const MOST_TITLE_ROWS: usize = 10;

impl Dialect {
    /// For reading the rows, which mends some of them.
    pub fn for_rows(reader: &Reader, named: Option<u8>, answers: &RowAnswers) -> Self {
        let plain = Self::detect(reader, named);
        let answers = (!plain.is_sheet).then(|| answers.clone());
        let mends = answers.as_ref().is_some_and(|answers| !answers.skips_sure);
        let inner = mends.then(|| Self::inside_wrapped_rows(reader, named)).flatten();
        Self {
            answers,
            ..inner
                .filter(|inner| inner.columns > plain.columns || inner.is_wrapped)
                .unwrap_or(plain)
        }
    }

    /// Excel saves a row as one quoted cell if it has opened the file with another separator.
    fn inside_wrapped_rows(reader: &Reader, named: Option<u8>) -> Option<Self> {
        let text = reader.text(Span::at(0, JUDGED_BYTES)).text;
        let is_cut = reader.source().len() > JUDGED_BYTES;
        let text = &text[..text.rfind(['\r', '\n']).filter(|_| is_cut).unwrap_or(text.len())];
        let lines = lines::split(text.trim_start_matches('\u{FEFF}')).map(without_line_end);
        let lines: Vec<_> = lines.map(|line| (wrapped_text(line), line)).collect();
        let inner = || lines.iter().map(|(inner, line)| inner.as_deref().unwrap_or(line));
        let text = lines
            .iter()
            .any(|(inner, _)| inner.is_some())
            .then(|| inner().collect::<Vec<_>>().join("\n"))?;
        let scored = SEPARATORS.into_iter().filter_map(|own| Some((score(&text, own)?, own)));
        let mut dialect = Self::plain(named.or_else(|| Some(scored.max()?.1))?);
        dialect.find_header(&text);
        let header = lines.get((dialect.header_line as usize).checked_sub(1)?)?;
        dialect.is_wrapped = header.0.is_some();
        // One column of addresses, of lists or of numbers splits evenly too.
        let is_name = |heading: &String| {
            !heading.starts_with(' ') && !heading.starts_with(|c: char| c.is_ascii_digit())
        };
        let is_header = dialect.titles.is_empty()
            && lines.len() > 1
            && header.1.contains(char::is_alphabetic)
            && dialect.headings.iter().take(2).all(is_name);
        let is_row = |(inner, line): &(Option<String>, &str)| {
            inner.is_none() || dialect.unwrapped(line).is_some()
        };
        let fits = count_faults(&text, &dialect).0 == 0
            && lines[dialect.header_line as usize..].iter().all(is_row);
        (fits && (is_header || !dialect.is_wrapped)).then_some(dialect)
    }

    pub fn detect(reader: &Reader, named: Option<u8>) -> Self {
        let text = reader.text(Span::at(0, JUDGED_BYTES)).text;
        if reader.source().origin().sheet().is_some() {
            let mut dialect = Self { is_sheet: true, ..Self::plain(b',') };
            dialect.find_header(&text);
            return dialect;
        }
        let announced = announced_separator(&text);
        let name = reader.source().origin().file_name().and_then(|name| name.extension());
        let is_tsv = name.is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
        let usual = if is_tsv { b'\t' } else { b',' };
        let is_settled = named.or(announced).is_some();
        let candidates = SEPARATORS
            .into_iter()
            .filter(|&separator| !is_settled && text.contains(char::from(separator)));
        let mut scored: Vec<_> = candidates
            .filter_map(|separator| Some((score(&text, separator)?, separator)))
            .collect();
        scored.sort_unstable();
        let best = scored.pop();
        let separator =
            named.or(announced).or(best.map(|(_, separator)| separator)).unwrap_or(usual);
        let lone_commas =
            (!is_settled && separator == b',').then(|| commas_in_one_column(&text)).flatten();
        if let (Some(line), false) = (lone_commas, text.contains('\t')) {
            // A separator that it does not have leaves each line whole.
            return Self {
                rival: is_decimal_mark(&text, b',').then_some((b',', line)),
                ..Self::plain(b'\t')
            };
        }
        let mut dialect = Self { has_sep_line: announced.is_some(), ..Self::plain(separator) };
        dialect.find_header(&text);
        let quotes = Quotes::detect(reader, &dialect);
        if quotes != dialect.quotes {
            dialect = Self { quotes, has_sep_line: dialect.has_sep_line, ..Self::plain(separator) };
            dialect.find_header(&text);
        }
        let is_as_good = |(score, other): &(Score, u8)| {
            best.is_some_and(|(best, _)| score.0 + 20 >= best.0) && !is_decimal_mark(&text, *other)
        };
        dialect.rival = scored.pop().filter(is_as_good).and_then(|(_, other)| {
            Some((
                other,
                1 + lines::split(&text).position(|line| line.contains(char::from(other)))? as u64,
            ))
        });
        dialect
    }

    /// Whether `row` is the header again. One with a number in it may be data, which can repeat.
    pub(super) fn is_header(&self, row: &Row) -> bool {
        let is_name =
            |heading: &String| heading.is_empty() || heading.contains(char::is_alphabetic);
        let most = if self.is_sheet { row.len() } else { usize::MAX };
        let (written, omitted) = self.headings.split_at(self.headings.len().min(most));
        row.has_cells(written)
            && row.filled() > 1
            && omitted.iter().all(String::is_empty)
            && self.headings.iter().all(is_name)
    }

    fn find_header(&mut self, text: &str) {
        let (mut widths, mut first_rows) = (BTreeMap::<usize, usize>::new(), Vec::new());
        let (mut starts, mut filled_ends) = (Vec::new(), 0);
        parse(text, self, |row| {
            starts.push(row.line);
            let last = row.cells().last().filter(|_| row.len() > 1);
            filled_ends += usize::from(last.is_some_and(|(cell, _)| !cell.is_empty()));
            if row.len() > 0 {
                *widths.entry(row.len()).or_default() += 1;
            }
            if row.filled() > 0 {
                first_rows.extend((first_rows.len() <= MOST_TITLE_ROWS).then(|| row.clone()));
            }
        });
        self.columns = widths
            .into_iter()
            .max_by_key(|&(width, rows)| (width > 1, rows))
            .map_or(1, |(width, _)| width);
        // A spreadsheet pads a title with empty cells, and a report may have `Date,1 May` above a wide table.
        let is_title = |row: &&Row| {
            row.len() == 1
                || row.filled() == 1
                    && self.columns > 2
                    && row.cells().take(1).all(|(cell, _)| !cell.is_empty())
                || row.len() * 2 <= self.columns
        };
        let titles: Vec<_> = first_rows.iter().take_while(is_title).collect();
        if let Some(header) = first_rows.get(titles.len()).filter(|header| {
            header.len() == self.columns
                && self.columns > 1
                && !are_rows_of_a_table(&titles, header)
                && (titles.iter().all(|title| title.filled() == 1)
                    || header.cells().all(|(cell, _)| cell.parse::<f64>().is_err()))
        }) {
            let first_words = |row: &&Row| {
                row.cells()
                    .map(|(cell, _)| cell)
                    .find(|cell| !cell.is_empty())
                    .unwrap_or_default()
                    .chars()
                    .take(60)
                    .collect()
            };
            (self.header_line, self.titles) =
                (header.line, titles.iter().map(first_words).collect());
            self.headings = header.cells().map(|(cell, _)| cell.into()).collect();
            // The last row of a sample can be cut short.
            self.has_trailing_separator = !self.is_sheet
                && filled_ends <= usize::from(starts.len() > 50)
                && self.headings.last().is_some_and(String::is_empty);
            self.header_row = starts.partition_point(|&line| line < header.line) as u64;
        }
    }
}

/// Whether what seem to be `titles` are the first rows of a table that gains columns further down.
fn are_rows_of_a_table(titles: &[&Row], header: &Row) -> bool {
    let wide: Vec<_> = titles.iter().filter(|row| row.filled() > 1).collect();
    let is_heading = |(cell, _): (&str, _)| {
        header.cells().any(|(heading, _)| heading.trim().eq_ignore_ascii_case(cell.trim()))
    };
    let is_labelled = |row: &&&Row| row.cells().take(1).all(|(cell, _)| cell.trim().ends_with(':'));
    match wide[..] {
        [first, .., last] => {
            first.cells().all(is_heading)
                || last.line + 1 == header.line && !wide.iter().any(is_labelled)
        }
        _ => false,
    }
}

/// How steady the rows' widths are, whether the separator is seldom anything else, and the width.
type Score = (usize, bool, usize);

fn parse(text: &str, dialect: &Dialect, mut visit: impl FnMut(&Row)) {
    let mut parser = Parser::new(dialect, LineEnds::default(), usize::MAX);
    parser.feed(text, |_| 0, &mut visit);
    parser.finish(0, &mut visit);
}

fn announced_separator(text: &str) -> Option<u8> {
    let mut first_line = lines::split(text).next()?.trim_end_matches(['\r', '\n']);
    while let Some(rest) = BOMS.iter().find_map(|bom| first_line.strip_prefix(bom)) {
        first_line = rest;
    }
    // A spreadsheet that has saved it again pads it like any other row.
    let (word, [separator, padding @ ..]) =
        first_line.trim_matches('"').as_bytes().split_at_checked(4)?
    else {
        return None;
    };
    (word.eq_ignore_ascii_case(b"sep=")
        && separator.is_ascii()
        && padding.iter().all(|byte| byte == separator))
    .then_some(*separator)
}

/// The first line with a comma, if the header has none and they are decimal marks, prose or rare.
fn commas_in_one_column(text: &str) -> Option<u64> {
    let filled = || lines::split(text).filter(|line| !line.trim().is_empty());
    let with_commas = filled().filter(|line| line.contains(',')).count();
    let are_decimal =
        is_decimal_mark(text, b',') && filled().all(|line| line.matches(',').count() < 2);
    let is_prose = text.matches(", ").count() * 2 > text.matches(',').count()
        && filled()
            .nth(1)
            .is_some_and(|second| with_commas * 4 < filled().count() * 3 || second.contains(','));
    let is_one_column = !filled().next()?.contains(',')
        && !text.contains('"')
        && (are_decimal || is_prose || with_commas * 4 < filled().count());
    lines::split(text)
        .position(|line| line.contains(','))
        .filter(|_| is_one_column)
        .map(|index| index as u64 + 1)
}

fn is_decimal_mark(text: &str, separator: u8) -> bool {
    let mut figures = text
        .split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
        .filter(|figure| figure.contains(','));
    separator == b',' && figures.all(|figure| number::split(figure, DecimalMark::Comma).is_some())
}

/// How like a table `text` is with this separator, if at all: the greater, the more.
fn score(text: &str, separator: u8) -> Option<Score> {
    let (mut widths, mut first_width) = (BTreeMap::<usize, usize>::new(), None);
    parse(text, &Dialect::plain(separator), |row| {
        if row.len() > 0 {
            *widths.entry(row.len()).or_default() += 1;
            first_width.get_or_insert(row.len());
        }
    });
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

impl Quotes {
    /// The usual way, unless it breaks rows that another way reads whole.
    fn detect(reader: &Reader, dialect: &Dialect) -> Self {
        let bytes = reader.source().peek(Span::at(0, SEARCHED_BYTES));
        let around = |needle: &str| {
            let found = memchr::memmem::find(&bytes, &reader.charset().encode(needle)?)? as u64;
            let span = Span::new(found.saturating_sub(JUDGED_BYTES), found + JUDGED_BYTES);
            let mut text = reader.text(span).text;
            let is_cut = span.end < reader.source().len();
            text.truncate(text.rfind('\n').filter(|_| is_cut).unwrap_or(text.len()));
            text.drain(..lines::first_line_len(&text).filter(|_| span.start > 0).unwrap_or(0));
            Some(text)
        };
        let faults =
            |text: &str, quotes| count_faults(text, &Dialect { quotes, ..dialect.clone() });
        if around("\\\"")
            .is_some_and(|text| faults(&text, Self::Backslashed).0 < faults(&text, Self::Doubled).0)
        {
            return Self::Backslashed;
        }
        // A line break in a cell leaves lines with too few tabs.
        let is_text = |text: &String| {
            let (as_text, usual) = (faults(text, Self::Text), faults(text, Self::Doubled));
            as_text.0 == 0 && usual.1 && (usual.0 > 0 || !text.contains("\"\""))
        };
        let has_tabs = dialect.separator == b'\t' && dialect.columns > 1;
        if has_tabs && ["\t\"", "\n\""].into_iter().filter_map(around).any(|text| is_text(&text)) {
            Self::Text
        } else {
            Self::Doubled
        }
    }
}

/// How many rows are broken or of another width, and whether a quote breaks one or joins lines.
fn count_faults(text: &str, dialect: &Dialect) -> (usize, bool) {
    let (mut faults, mut joins_lines, mut widths) = (0, false, BTreeMap::<usize, usize>::new());
    parse(text, dialect, |row| {
        if row.len() == 0 || row.line < dialect.header_line {
            return;
        }
        *widths.entry(row.len()).or_default() += 1;
        // A quote that is never closed takes in rows that could each be broken.
        let swallowed = row.unclosed_quote.map_or(0, |_| {
            1 + row.cells().map(|(cell, _)| cell.matches('\n').count()).sum::<usize>()
        });
        faults += swallowed.max(usize::from(!row.stray_quotes.is_empty()));
        let is_ragged = row.len() != dialect.columns;
        joins_lines |= row.unclosed_quote.is_some()
            || row.cells().any(|(cell, _)| cell.contains('\n') || is_ragged && cell.contains('\t'));
    });
    let ragged = widths.values().sum::<usize>() - widths.values().max().unwrap_or(&0);
    (faults + ragged, joins_lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::Charset;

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
            ("Preis\n1,50\n2,75\n", '\t'),
            ("Run 7\n0.25,1.5\n0.5,2.5\n", ','),
            ("name\nRoe, Ann\nDoe, Bo\n", '\t'),
            ("Report\n\nid,sum\n1,2\n", ','),
            ("ï»¿SEP=;;\na,b;c\n", ';'),
        ] {
            let reader = Reader::new(crate::read::source::of(text), Charset::UTF_8);
            assert_eq!(char::from(Dialect::detect(&reader, None).separator), separator, "{text:?}");
        }
    }
}

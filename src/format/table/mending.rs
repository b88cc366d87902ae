//! Rows that do not fit their table: the mendings that are sure, and those that are left to the user.

use std::borrow::Cow;

use super::{DecimalMark, Dialect, Quotes, RowAnswers, RowWriter, number};
use crate::text::unicode::lines;

/// One way to mend a row: `before` and `after` make an entry of [`RowAnswers::by_text`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowOption {
    pub way: MendingWay,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MendingWay {
    QuoteIsText,
    CloseQuote,
    Unwrap,
    JoinLines,
    /// From this column on.
    JoinCells(usize),
    DropEmptyCells,
    Pad,
}

/// A row that does not fit, as it is written, with the ways to make it fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenRow {
    pub text: String,
    pub options: Vec<RowOption>,
}

type CellTexts<'a> = Vec<Cow<'a, str>>;

/// The rows of `text`, where a quote that does not enclose a cell is only text.
pub fn split_rows(text: &str, separator: u8, quotes: Quotes) -> Vec<CellTexts<'_>> {
    let ends_cell = |byte: u8| byte == separator || byte == b'\r' || byte == b'\n';
    let (mut rows, mut cells, mut rest) = (Vec::new(), Vec::new(), text);
    loop {
        let enclosed = enclosed_len(rest, quotes)
            .filter(|&len| rest.as_bytes().get(len).copied().is_none_or(ends_cell));
        let len = enclosed.or(rest.bytes().position(ends_cell)).unwrap_or(rest.len());
        cells.push(match enclosed {
            Some(_) if quotes == Quotes::Backslashed => {
                rest[1..len - 1].replace("\\\"", "\"").into()
            }
            Some(_) => rest[1..len - 1].replace("\"\"", "\"").into(),
            None => Cow::from(&rest[..len]),
        });
        rest = &rest[len..];
        if rest.as_bytes().first() != Some(&separator) {
            rows.push(std::mem::take(&mut cells));
        }
        rest = match rest.as_bytes() {
            [] | [b'\r', b'\n'] | [b'\r' | b'\n'] => return rows,
            [b'\r', b'\n', ..] => &rest[2..],
            _ => &rest[1..],
        };
    }
}

/// Up to the quote that closes the one at its start.
fn enclosed_len(text: &str, quotes: Quotes) -> Option<usize> {
    let mut rest = text.as_bytes().strip_prefix(b"\"").filter(|_| quotes != Quotes::Text)?;
    loop {
        rest = match &rest[memchr::memchr2(b'"', b'\\', rest)?..] {
            [b'\\', _, later @ ..] if quotes == Quotes::Backslashed => later,
            [b'"', b'"', later @ ..] | [b'\\', later @ ..] => later,
            closing => return Some(text.len() - closing.len() + 1),
        };
    }
}

pub(super) fn without_line_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// What is between the quotes of a `line` that is one quoted cell.
pub(super) fn wrapped_text(line: &str) -> Option<String> {
    let is_one_cell = enclosed_len(line, Quotes::Doubled) == Some(line.len());
    is_one_cell.then(|| line[1..line.len() - 1].replace("\"\"", "\""))
}

impl RowAnswers {
    /// The longest answer for the lines that `text` starts with. Unless the text `is_whole`, it can
    /// be too short to tell, which gives `Err`.
    pub(super) fn at_start_of(
        &self,
        text: &str,
        is_whole: bool,
    ) -> Result<Option<(&String, &String)>, ()> {
        let first = without_line_end(lines::split(text).next().unwrap_or_default());
        let from = (std::ops::Bound::Included(first), std::ops::Bound::Unbounded);
        let mut found = None;
        for (before, after) in self.by_text.range::<str, _>(from) {
            match text.strip_prefix(before) {
                _ if first.is_empty() || !before.starts_with(first) => break,
                _ if !is_whole && before.starts_with(text) => return Err(()),
                Some(rest) if rest.is_empty() || rest.starts_with(['\r', '\n']) => {
                    found = Some((before, after))
                }
                _ => {}
            }
        }
        Ok(found)
    }
}

impl Dialect {
    /// The cells of `text`, if it is one row.
    fn cells_of<'a>(&self, text: &'a str) -> CellTexts<'a> {
        let mut rows = split_rows(text, self.separator, self.quotes);
        if rows.len() == 1 { rows.remove(0) } else { Vec::new() }
    }

    /// Whether a separator in `text` may be the punctuation of a sentence or an address.
    pub(super) fn has_prose(&self, text: &str) -> bool {
        let mut later = self.cells_of(text).into_iter().skip(1);
        !self.has_spaced_cells() && later.any(|cell| cell.starts_with(' '))
    }

    fn written(&self, cells: &[Cow<str>]) -> String {
        let (writer, mut row) = (RowWriter::new(self.separator), String::new());
        for (column, cell) in cells.iter().enumerate() {
            writer.write_cell(cell, column, cells.len(), &mut row);
        }
        row
    }

    /// The row that a spreadsheet has surely saved as the one cell that is `written` so.
    pub(super) fn unwrapped(&self, written: &str) -> Option<String> {
        let inner = wrapped_text(written).filter(|_| self.columns > 1)?;
        // Where the header is bare, so is each row that has nothing to be quoted for.
        let is_row = || {
            let has_quoted_cell = inner.contains(&format!("{}\"", char::from(self.separator)))
                || enclosed_len(&inner, Quotes::Doubled).is_some();
            let is_number = number::split(&inner, DecimalMark::Point).is_some();
            self.cells_of(&inner).len() == self.columns
                && !self.has_prose(&inner)
                && (has_quoted_cell || self.columns > 2 && !is_number)
        };
        (self.is_wrapped || is_row()).then_some(inner)
    }

    /// The row that `head` is with its open quote as text, if the lines that the quote has `swallowed`
    /// are all rows too. One that runs `to_the_end` needs enough of them to rule out a file that is
    /// cut short inside a cell.
    pub(super) fn with_quote_as_text(
        &self,
        head: &str,
        swallowed: &str,
        to_the_end: bool,
    ) -> Option<String> {
        const JUDGED_LINES: usize = 100;
        const TELLING_SEPARATORS: usize = 4;
        let cells = Some(self.cells_of(head)).filter(|cells| cells.len() == self.columns)?;
        let (mut rows, mut prose) = (0, 0);
        let filled = lines::split(swallowed).map(without_line_end).filter(|line| !line.is_empty());
        for line in filled.take(JUDGED_LINES) {
            if self.cells_of(line).len() != self.columns {
                return None;
            }
            (rows, prose) = (rows + 1, prose + usize::from(self.has_prose(line)));
        }
        let least = if swallowed.ends_with(['\r', '\n']) { 1 } else { TELLING_SEPARATORS };
        let is_shown = !to_the_end || rows * (self.columns - 1) >= least;
        (self.columns > 1 && is_shown && prose * 2 <= rows).then(|| self.written(&cells))
    }

    /// For the row at `range` in `text`, whose lines around it may be parts of it.
    pub fn broken_row(&self, text: &str, range: std::ops::Range<usize>) -> BrokenRow {
        const MOST_JOINS: usize = 12;
        const MOST_LINES: usize = 12;
        let (own, columns, mut options) = (&text[range.clone()], self.columns, Vec::new());
        let mut offer = |way, before: &str, cells: &[Cow<str>]| {
            options.push(RowOption { way, before: before.into(), after: self.written(cells) })
        };
        let mut cells = self.cells_of(own);
        let open = cells.iter().position(|cell| cell.starts_with('"') && own.contains(&**cell));
        if cells.len() == columns {
            offer(MendingWay::QuoteIsText, own, &cells);
        }
        if let Some(extra) = cells.len().checked_sub(columns) {
            let separator = char::from(self.separator).to_string();
            let joined = |column: usize| {
                let mut joined = cells.clone();
                joined.splice(
                    column..=column + extra,
                    [cells[column..=column + extra].join(&separator).into()],
                );
                joined
            };
            if let Some(column) = open.filter(|&column| column < columns) {
                let mut closed = joined(column);
                closed[column] = closed[column][1..].to_owned().into();
                offer(MendingWay::CloseQuote, own, &closed);
            }
            if extra > 0 && cells[columns..].iter().all(|cell| cell.is_empty()) {
                offer(MendingWay::DropEmptyCells, own, &cells[..columns]);
            }
            let mut starts: Vec<_> = (0..columns).filter(|_| extra > 0).collect();
            starts.sort_by_key(|&column| !cells[column + 1].starts_with(' '));
            for column in starts.into_iter().take(MOST_JOINS) {
                offer(MendingWay::JoinCells(column), own, &joined(column));
            }
            return BrokenRow { text: own.into(), options };
        }
        let inner = wrapped_text(own).unwrap_or_default();
        if self.cells_of(&inner).len() == columns {
            offer(MendingWay::Unwrap, own, &self.cells_of(&inner));
        }
        let above = without_line_end(&text[..range.start]);
        let start_above = above.rfind(['\r', '\n']).map_or(0, |end| end + 1);
        for start in [range.start].into_iter().chain((!above.is_empty()).then_some(start_above)) {
            let (mut joined, mut end, mut fitting) = (CellTexts::new(), start, None);
            for line in lines::split(&text[start..]).take(MOST_LINES) {
                let mut later = self.cells_of(without_line_end(line)).into_iter();
                if let Some((last, first)) =
                    joined.last_mut().and_then(|last| Some((last, later.next()?)))
                {
                    *last = format!("{last}\n{first}").into();
                }
                joined.extend(later);
                end += line.len();
                if joined.len() > columns || fitting.is_some() && without_line_end(line).is_empty()
                {
                    break;
                } else if joined.len() == columns && end >= range.end {
                    fitting = Some((without_line_end(&text[start..end]), joined.clone()));
                }
            }
            fitting
                .into_iter()
                .for_each(|(before, cells)| offer(MendingWay::JoinLines, before, &cells));
        }
        if !cells.is_empty() {
            cells.resize(columns, "".into());
            offer(MendingWay::Pad, own, &cells);
        }
        BrokenRow { text: own.into(), options }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For the second line.
    fn options(text: &str) -> Vec<(String, String)> {
        let start = text.find('\n').unwrap() + 1;
        let range = start..start + text[start..].find('\n').unwrap();
        let row = Dialect { columns: 3, ..Dialect::plain(b',') }.broken_row(text, range);
        row.options.into_iter().map(|option| (option.before, option.after)).collect()
    }

    fn results(text: &str) -> Vec<String> {
        options(text).into_iter().map(|(_, after)| after).collect()
    }

    #[test]
    fn each_option_gives_the_width_of_the_table() {
        let long = ["2,\"Roe, Ann\",7", "\"2,Roe\", Ann,7", "2,Roe,\" Ann,7\""];
        assert_eq!(results("1,a,b\n2,Roe, Ann,7\n"), long);
        assert_eq!(results("1,a,b\n2,\"Roe, Ann,7\n")[0], long[0]);
        assert_eq!(results("1,a,b\n2,x,\"open\n"), ["2,x,\"\"\"open\"", "2,x,open"]);
        assert_eq!(results("1,a,b\n2,x,y,,\n")[0], "2,x,y");
        assert_eq!(
            results("1,a,b\n2,High St\nLeeds,7\n3,c,d\n"),
            ["2,\"High St\nLeeds\",7", "2,High St,"]
        );
        assert_eq!(options("1,a,first\r\nsecond\n3,c,d\n")[1].0, "1,a,first\r\nsecond");
    }
}

//! Decoded text to rows, with the place of each cell.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Dialect, Quotes};
use crate::base::span::Span;
use crate::text::unicode::lines::LineEnds;

/// A BOM would hide an opening quote, also when it is garbled.
pub(super) const BOMS: [&str; 7] = ["\u{FEFF}", "ï»¿", "Ã¯Â»Â¿", "п»ї", "ď»ż", "Ôªø", "∩╗┐"];

/// What a cell takes in memory beside its text, here and as a value.
const CELL_BYTES: usize = 128;

#[inline]
pub(super) fn leading_bom(text: &str) -> Option<&'static str> {
    text.as_bytes().first().filter(|first| !first.is_ascii())?;
    BOMS.into_iter().find(|bom| text.starts_with(bom))
}

/// Where the text of the cell at `start` is, and where the cell ends, unless it needs the parser.
#[inline]
pub(super) fn simple_cell(
    line: &[u8],
    start: usize,
    separator: u8,
    quotes: Quotes,
) -> Option<(Range<usize>, usize)> {
    if line.get(start) != Some(&b'"') || quotes == Quotes::Text {
        let end = find_from(start, separator, line);
        return Some((start..end, end));
    }
    let quoted = &line[start + 1..];
    let len = memchr::memchr2(b'"', b'\\', quoted)?;
    let is_closed =
        quoted[len] == b'"' && quoted.get(len + 1).is_none_or(|&next| next == separator);
    is_closed.then_some((start + 1..start + 1 + len, start + len + 2))
}

/// The next `wanted`, or the end. Most cells are shorter than a call of `memchr` takes to start.
#[inline]
fn find_from(mut at: usize, wanted: u8, line: &[u8]) -> usize {
    const EACH: u64 = u64::MAX / 0xFF;
    while let Some(&eight) = line[at..].first_chunk() {
        let differences = u64::from_le_bytes(eight) ^ (EACH * u64::from(wanted));
        let zeros = differences.wrapping_sub(EACH) & !differences & (EACH * 0x80);
        if zeros != 0 {
            return at + zeros.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + line[at..].iter().take_while(|&&byte| byte != wanted).count()
}

/// A blank line is a row with no cells.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// In the positions that the caller of [`Parser::feed`] uses.
    pub start: u64,
    pub line: u64,
    /// Whether the row was longer than the parser keeps.
    pub is_cut: bool,
    /// The line of a quote that ran to the end, or over a line end and into another cell's quote.
    pub unclosed_quote: Option<u64>,
    /// The cells whose quotes do not pair up.
    pub stray_quotes: Vec<usize>,
    text: Vec<u8>,
    /// Where each cell ends in `text`, and where it came from.
    cells: Vec<(usize, Span)>,
    /// For a mended row, which goes on after its last cell.
    written_end: Option<u64>,
}

impl Row {
    /// One that was found in another syntax.
    pub fn of_cells<'a>(line: u64, cells: impl Iterator<Item = (&'a str, Span)>) -> Self {
        let mut row = Self { line, ..Self::default() };
        for (text, span) in cells {
            row.text.extend_from_slice(text.as_bytes());
            row.cells.push((row.text.len(), span));
        }
        row.start = row.cells.first().map_or(0, |(_, span)| span.start);
        row
    }

    pub fn written_at(self, span: Span) -> Self {
        Self { start: span.start, written_end: Some(span.end), ..self }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = (&str, Span)> {
        // Only a row that is cut can end inside a character.
        let whole = |_| self.text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (text, mut start) = (simdutf8::basic::from_utf8(&self.text).unwrap_or_else(whole), 0);
        self.cells.iter().map(move |&(end, span)| {
            (
                text.get(std::mem::replace(&mut start, end)..end.min(text.len()))
                    .unwrap_or_default(),
                span,
            )
        })
    }

    /// Every row is asked, so the lengths are compared first.
    pub fn has_cells(&self, texts: &[String]) -> bool {
        self.len() == texts.len()
            && self.text.len() == texts.iter().map(String::len).sum::<usize>()
            && self.cells().map(|(cell, _)| cell).eq(texts)
    }

    /// Where its last cell ends.
    pub fn end(&self) -> u64 {
        self.written_end.or(self.cells.last().map(|(_, span)| span.end)).unwrap_or(self.start)
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|(cell, _)| !cell.trim_start().is_empty()).count()
    }
}

pub struct Parser {
    /// Made once a row needs it, which takes a while.
    csv: Option<csv_core::Reader>,
    separator: u8,
    quotes: Quotes,
    row: Row,
    /// The most memory that one row may take.
    keep: usize,
    skips_row: bool,
    in_row: bool,
    after_cr: bool,
    cell_start: u64,
    cell_line: u64,
    line_ends: LineEnds,
    /// The current cell as written, if it starts with a quote.
    quoted: Vec<u8>,
    is_cell_start: bool,
    /// Each with its line.
    pub dropped_boms: Vec<(Span, u64)>,
}

impl Parser {
    /// `line_ends` are those before the text that it will be fed.
    pub fn new(dialect: &Dialect, line_ends: LineEnds, keep: usize) -> Self {
        Self {
            csv: None,
            separator: dialect.separator,
            quotes: dialect.quotes,
            row: Row::default(),
            keep,
            skips_row: dialect.has_sep_line && line_ends.line() == 1,
            in_row: false,
            after_cr: false,
            cell_start: 0,
            cell_line: 1,
            line_ends,
            quoted: Vec::new(),
            is_cell_start: true,
            dropped_boms: Vec::new(),
        }
    }

    /// Parses the next piece of text. `position` turns an index into it into the caller's terms.
    pub fn feed(
        &mut self,
        text: &str,
        position: impl Fn(usize) -> u64,
        on_row: &mut impl FnMut(&Row),
    ) {
        let mut output = [0; 4096];
        let mut at = 0;
        while at < text.len() {
            if !self.in_row {
                at += self.between_rows(&text[at..], position(at), on_row);
                if self.in_row {
                    at += self.take_simple_row(
                        &text.as_bytes()[at..],
                        |index| position(at + index),
                        on_row,
                    );
                }
                continue;
            }
            let input = &text.as_bytes()[at..];
            let (result, read, written) = self.csv().read_field(input, &mut output);
            // Only a quoted cell has a line end anywhere but in its last byte.
            let is_quoted = !self.quoted.is_empty() || self.row.is_cut || input[0] == b'"';
            if is_quoted || self.is_cell_start && self.row.len() == 0 || input[read - 1] < b' ' {
                self.line_ends.count(&input[..read]);
            }
            at += read;
            self.row.is_cut |= self.row.text.len() + self.row.len() * CELL_BYTES > self.keep;
            if !self.row.is_cut {
                self.row.text.extend_from_slice(&output[..written]);
                if !self.quoted.is_empty()
                    || self.is_cell_start && input[0] == b'"' && self.quotes != Quotes::Text
                {
                    let separator = usize::from(matches!(result, ReadFieldResult::Field { .. }));
                    self.quoted.extend_from_slice(&input[..read - separator]);
                }
            }
            self.is_cell_start = false;
            if let ReadFieldResult::Field { record_end } = result {
                self.end_cell(position(at - 1));
                (self.cell_start, self.cell_line) = (position(at), self.line_ends.line());
                if record_end {
                    self.after_cr = input[read - 1] == b'\r';
                    self.end_row(on_row);
                }
            }
        }
    }

    /// Ends the last row at `end`. A row with an unclosed quote is still passed on.
    pub fn finish(&mut self, end: u64, on_row: &mut impl FnMut(&Row)) {
        if self.in_row {
            // Only inside quotes does a line end fail to end the cell.
            if !matches!(self.csv().read_field(b"\n", &mut [0; 4]).0, ReadFieldResult::Field { .. })
            {
                self.row.unclosed_quote.get_or_insert(self.cell_line);
            }
            self.end_cell(end);
            self.end_row(on_row);
        }
    }

    fn csv(&mut self) -> &mut csv_core::Reader {
        self.csv.get_or_insert_with(|| {
            ReaderBuilder::new()
                .delimiter(self.separator)
                .quoting(self.quotes != Quotes::Text)
                .escape((self.quotes == Quotes::Backslashed).then_some(b'\\'))
                .build()
        })
    }

    /// The row that the text so far leaves unfinished.
    pub fn open_row(&self) -> Option<&Row> {
        self.in_row.then_some(&self.row)
    }

    /// For whole rows that the caller has read itself. The parser is between two rows, after an LF.
    pub(super) fn skip_to_line(&mut self, line: u64) {
        self.line_ends = LineEnds::before_line(line);
    }

    /// The line that the text so far ends on.
    pub fn line(&self) -> u64 {
        self.line_ends.line()
    }

    /// Takes all of a row that has no escape and no line end in a cell, and gives its length, or else 0.
    /// Most rows are so, and this is several times as quick as going byte by byte.
    fn take_simple_row(
        &mut self,
        text: &[u8],
        position: impl Fn(usize) -> u64,
        on_row: &mut impl FnMut(&Row),
    ) -> usize {
        let longest = text.len().min(self.keep / (CELL_BYTES + 1));
        let Some(len) = memchr::memchr2(b'\n', b'\r', &text[..longest]) else { return 0 };
        let (line, mut start) = (&text[..len], 0);
        while start <= len {
            let Some((inside, end)) = simple_cell(line, start, self.separator, self.quotes) else {
                self.row.text.clear();
                self.row.cells.clear();
                return 0;
            };
            self.row.text.extend_from_slice(&line[inside]);
            self.row.cells.push((self.row.text.len(), Span::new(position(start), position(end))));
            start = end + 1;
        }
        self.line_ends.count(&text[len - 1..=len]);
        self.after_cr = text[len] == b'\r';
        self.end_row(on_row);
        len + 1
    }

    /// Takes a BOM or a line end off the start of `text`, or else starts a row there.
    fn between_rows(&mut self, text: &str, position: u64, on_row: &mut impl FnMut(&Row)) -> usize {
        if let Some(bom) = leading_bom(text) {
            self.dropped_boms.push((Span::at(position, bom.len() as u64), self.line()));
            return bom.len();
        }
        (self.row.start, self.row.line) = (position, self.line_ends.line());
        let first = text.as_bytes()[0];
        if first != b'\r' && first != b'\n' {
            (self.in_row, self.cell_start, self.cell_line) = (true, position, self.row.line);
            return 0;
        }
        // CR CR LF is what writing CRLF in text mode on Windows gives: one line end.
        if !self.after_cr || first == b'\r' && !text.starts_with("\r\n") {
            self.end_row(on_row);
        }
        self.after_cr = first == b'\r';
        self.line_ends.count(&[first]);
        1
    }

    fn end_cell(&mut self, end: u64) {
        let kept = self.row.cells.last().map_or(0, |cell| cell.0);
        if !self.row.is_cut && !self.quoted.is_empty() {
            self.keep_stray_quotes(kept);
        }
        self.quoted.clear();
        self.is_cell_start = true;
        if !self.row.is_cut || kept < self.row.text.len() {
            self.row.cells.push((self.row.text.len(), Span::new(self.cell_start, end)));
        }
    }

    /// A lenient parser drops the quotes from `"Big" Joe`. They are the user's text, so they stay.
    fn keep_stray_quotes(&mut self, cell: usize) {
        if self.quotes.enclose(&self.quoted) {
            // The parser drops every backslash, and `C:\temp` needs its own.
            if self.quotes == Quotes::Backslashed {
                let written = String::from_utf8_lossy(&self.quoted);
                let (end, mut copied) = (written.len() - usize::from(written.ends_with('"')), 1);
                self.row.text.truncate(cell);
                for (escape, meaning) in
                    self.quotes.escapes(&written, 1..end).chain([(end..end, "")])
                {
                    self.row
                        .text
                        .extend(written[copied..escape.start].bytes().chain(meaning.bytes()));
                    copied = escape.end;
                }
            }
            return;
        }
        if memchr::memchr2(b'\n', b'\r', &self.quoted).is_some() {
            self.row.unclosed_quote.get_or_insert(self.cell_line);
        }
        self.row.stray_quotes.push(self.row.len());
        self.row.text.truncate(cell);
        self.row.text.append(&mut self.quoted);
    }

    fn end_row(&mut self, on_row: &mut impl FnMut(&Row)) {
        if !std::mem::take(&mut self.skips_row) {
            on_row(&self.row);
        }
        self.row.text.clear();
        self.row.cells.clear();
        self.row.stray_quotes.clear();
        self.row.unclosed_quote = None;
        self.row.is_cut = false;
        self.in_row = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(pieces: &[&str]) -> Result<Vec<Vec<String>>, u64> {
        let (mut rows, mut unclosed) = (Vec::new(), None);
        let mut keep = |row: &Row| {
            unclosed = unclosed.or(row.unclosed_quote);
            rows.push(row.cells().map(|(text, _)| text.into()).collect())
        };
        let mut parser = Parser::new(&Dialect::plain(b','), LineEnds::default(), usize::MAX);
        pieces.iter().for_each(|piece| parser.feed(piece, |_| 0, &mut keep));
        parser.finish(0, &mut keep);
        unclosed.map_or(Ok(rows), Err)
    }

    #[test]
    fn rows_are_the_same_wherever_the_text_is_cut() {
        let text = "\u{feff}\"é\",\"x\r\n\"\"y\"\"\"\r\n\r\n\u{feff}\"b\",5\" nail,\rlast";
        let expected =
            vec![vec!["é", "x\r\n\"y\""], vec![], vec!["b", "5\" nail", ""], vec!["last"]];
        for (cut, _) in text.char_indices() {
            assert_eq!(parse(&[&text[..cut], &text[cut..]]).unwrap(), expected, "cut at {cut}");
        }
    }

    #[test]
    fn simple_rows_are_read_as_they_are_byte_by_byte() {
        let described = |quotes, pieces: Vec<&str>| {
            let mut parser = Parser::new(
                &Dialect { quotes, ..Dialect::plain(b',') },
                LineEnds::default(),
                usize::MAX,
            );
            let (mut rows, mut start) = (Vec::new(), 0);
            let mut keep = |row: &Row| rows.push(format!("{row:?}"));
            for piece in pieces {
                parser.feed(piece, |index| start + index as u64, &mut keep);
                start += piece.len() as u64;
            }
            parser.finish(start, &mut keep);
            rows
        };
        let quotes =
            proptest::sample::select(vec![Quotes::Doubled, Quotes::Backslashed, Quotes::Text]);
        let run = crate::seeded(600).run(
            &("(a|é| |,|,|\"|\"a\"|\\\\|\n|\r\n){0,16}", quotes),
            |(text, quotes)| {
                let characters = text.split_inclusive(|c| c != '\r').collect();
                proptest::prop_assert_eq!(
                    described(quotes, vec![&text]),
                    described(quotes, characters)
                );
                Ok(())
            },
        );
        run.unwrap();
    }

    #[test]
    fn quotes_that_do_not_pair_up_stay_in_the_cell() {
        let rows = parse(&[r#""Big" Joe,"said "no" twice","ok" "#]).unwrap();
        assert_eq!(rows, [[r#""Big" Joe"#, r#""said "no" twice""#, "ok "]]);
    }

    #[test]
    fn an_unclosed_quote_names_its_line() {
        assert_eq!(parse(&["a\n\"b\n\"c\"\nd\n"]), Err(2));
        assert_eq!(parse(&["a\r\n\r\n\"b\nc\",\"d\ne\n"]), Err(4));
    }
}

//! The cells of a table as values.

mod mended;

use std::ops::{ControlFlow, Range};

use super::parser::{leading_bom, simple_cell};
use super::{Dialect, Parser, Quotes, Row};
use crate::format::lines::Lines;
use crate::format::{
    Clues, Ending, Flaw, FlawKind, Label, Place, RewrittenText, Role, RowSpan, Segmenter, Segments,
    Value, keeps_reserved,
};
use crate::text::unicode::lines::{self, LineEnds};
use mended::Resumption;

pub const LONGEST_ROW: usize = 256 << 20;
/// Text can be written without knowing its cells, so it need not wait as long for a row to end.
const LONGEST_ROW_IN_TEXT: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// A row that cannot be made out is a flaw.
    Strict,
    /// From a row that cannot be made out, the rest is taken as lines.
    Lenient,
    TakingLines,
}

#[derive(Clone)]
pub struct Cells {
    dialect: Dialect,
    state: State,
    /// The number of the row that comes next.
    row: u64,
    /// It also counts the lines.
    lines: Lines,
    /// The characters that shape the table.
    syntax: String,
    /// How many cells a sheet's first row has.
    sheet_width: usize,
    /// In bytes. A longer row is left to the parser.
    longest_simple_row: usize,
    /// Whether the table goes on after the last of the text that is given.
    is_excerpt: bool,
}

pub(in crate::format) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let dialect = (clues.opened.document.is_table() || clues.separator.is_some())
        .then(|| Dialect::detect(&clues.opened.reader, clues.separator))?;
    Some(Box::new(Cells { state: State::Lenient, ..Cells::new(dialect) }))
}

impl Cells {
    pub fn new(dialect: Dialect) -> Self {
        let syntax = format!("\"\r\n{}", char::from(dialect.separator));
        Self {
            dialect,
            state: State::Strict,
            row: 0,
            lines: Lines::PROSE,
            syntax,
            sheet_width: 0,
            longest_simple_row: LONGEST_ROW_IN_TEXT / 2,
            is_excerpt: false,
        }
    }

    /// For a text that starts with that row of the table.
    pub fn starting_at(mut self, row: u64, line: u64) -> Self {
        (self.row, self.is_excerpt) = (row, true);
        self.lines.line = line;
        self
    }

    /// Takes the row at `start` if there is nothing to say about it but where its cells are, as with
    /// nearly all. Gives where the next one starts.
    #[inline]
    fn take_simple(
        &mut self,
        text: &str,
        start: usize,
        line: u64,
        out: &mut Segments,
    ) -> Option<usize> {
        let Dialect { separator, quotes, columns, header_line, ref headings, .. } = self.dialect;
        let rest = &text.as_bytes()[start..];
        let len = memchr::memchr2(b'\n', b'\r', &rest[..rest.len().min(self.longest_simple_row)])?;
        let next = match rest[len..] {
            [b'\n', ..] => start + len + 1,
            [b'\r', b'\n', ..] => start + len + 2,
            _ => return None,
        };
        if len == 0
            || line <= header_line.max(1)
            || self.sheet_width > columns
            || leading_bom(&text[start..]).is_some()
            || self.may_be_answered(&text[start..])
        {
            return None;
        }
        let (end, first) = (start + len, out.len());
        let label = out.share(Label::of_cell(self.row, 0, line, Role::Prose));
        let (row, mut at, mut column, mut is_header) = (&text.as_bytes()[..end], start, 0, true);
        while at <= end
            && column < columns
            && let Some((inside, cell_end)) = simple_cell(row, at, separator, quotes)
        {
            is_header = is_header
                && headings.get(column).is_some_and(|own| *own.as_bytes() == row[inside.clone()]);
            out.push_extent([at..cell_end, inside], label.after(column));
            (at, column) = (cell_end + 1, column + 1);
        }
        if at <= end || column < columns || is_header {
            out.truncate(first);
            return None;
        }
        out.rows.push(RowSpan {
            number: self.row,
            line,
            written: start..end,
            cells: first..out.len(),
            omitted: 0,
            columns,
            repeats_header: false,
        });
        self.row += 1;
        Some(next)
    }

    /// Takes any row that the parser has read, and reports its flaws.
    fn take(&mut self, text: &str, row: &Row, out: &mut Segments) {
        let (written, first) = (row.start as usize..row.end() as usize, out.len());
        let (number, line, usual) = (self.row, row.line, self.dialect.columns);
        if number == 0 && self.dialect.is_sheet {
            self.sheet_width = row.len();
        }
        let omitted = if row.len() > 1 { self.sheet_width.saturating_sub(row.len()) } else { 0 };
        let cells = row.len() + omitted;
        let place = |column| Place::Cell { row: number, column, line };
        let flaw = |kind, range, column| Flaw { kind, range, place: place(column) };
        let start = written.start..text.ceil_char_boundary(written.start + 1);
        if let Some(line) = row.unclosed_quote {
            let (kind, range) = (FlawKind::UnclosedQuote { line }, start_of_line(text, row, line));
            out.flaws.push(Flaw { kind, range, place: Place::Line(line) });
        } else if row.is_cut {
            out.flaws.push(flaw(FlawKind::RowTooLong { line }, start, 0));
        }
        let role = if line == self.dialect.header_line { Role::Heading } else { Role::Prose };
        // Judging a row takes as long as the row is, so only its first cell of several lines counts.
        let mut is_unjudged = true;
        for (column, (cell, span)) in row.cells().enumerate().take_while(|_| !row.is_cut) {
            let range = span.start as usize..span.end as usize;
            let label = Label::of_cell(number, column, line, role);
            if range.len() == cell.len() {
                out.push(range.clone(), label);
            } else {
                push_quoted(text, range.clone(), self.dialect.quotes, label, out);
                let is_multiline = memchr::memchr2(b'\n', b'\r', cell.as_bytes()).is_some();
                if is_multiline
                    && std::mem::take(&mut is_unjudged)
                    && self.has_swallowed_rows(cell, &text[written.clone()])
                {
                    let line =
                        line + lines::split(&text[written.start..=range.start]).count() as u64 - 1;
                    out.flaws.push(flaw(FlawKind::SwallowedRows { line }, range.clone(), column));
                }
            }
            if row.stray_quotes.binary_search(&column).is_ok() {
                out.flaws.push(flaw(FlawKind::StrayQuotes, range.clone(), column));
            }
            if column + 1 == row.len()
                && cells != usual
                && line >= self.dialect.header_line
                && row.filled() > 0
            {
                out.flaws.push(flaw(FlawKind::Ragged { cells, usual }, range, column));
            }
        }
        let repeats_header = number > self.dialect.header_row && self.dialect.is_header(row);
        if repeats_header {
            out.flaws.push(flaw(FlawKind::RepeatedHeader, written.clone(), 0));
        }
        out.rows.push(RowSpan {
            number,
            line,
            written,
            cells: first..out.len(),
            omitted,
            columns: usual,
            repeats_header,
        });
        self.row += 1;
    }

    /// Two quotes that were meant as text, such as inch marks, can look like one quoted cell.
    fn has_swallowed_rows(&self, cell: &str, row: &str) -> bool {
        let (separator, columns) = (char::from(self.dialect.separator), self.dialect.columns);
        let filled = || lines::split(row).filter(|line| !line.trim_ascii().is_empty());
        let rows = filled().filter(|line| line.matches(separator).count() + 1 == columns).count();
        let is_prose =
            cell.matches(&format!("{separator} ")).count() * 2 > cell.matches(separator).count();
        columns > 1
            && cell.contains(separator)
            && (separator == '\t' || !is_prose && rows * 3 >= filled().count() * 2)
    }
}

/// The first character of `line`, which is one of those of `row`.
fn start_of_line(text: &str, row: &Row, line: u64) -> Range<usize> {
    let earlier = lines::split(&text[row.start as usize..]).take((line - row.line) as usize);
    let start = row.start as usize + earlier.map(str::len).sum::<usize>();
    start..text.ceil_char_boundary(start + 1)
}

fn push_quoted(
    text: &str,
    written: Range<usize>,
    quotes: Quotes,
    label: Label,
    out: &mut Segments,
) {
    // Spaces after the closing quote are part of the cell.
    let inside = written.start + 1..written.end - usize::from(text[written.clone()].ends_with('"'));
    let escapes =
        quotes.escapes(text, inside.clone()).map(|(escape, meaning)| (escape, meaning.chars()));
    out.push_escaped(text, [written, inside], escapes, label);
}

impl Cells {
    /// Gives how much of `text` is dealt with, or else where a new parser has to go on.
    fn segment_from(
        &mut self,
        text: &str,
        from: usize,
        ending: Ending,
        out: &mut Segments,
    ) -> ControlFlow<usize, usize> {
        let body = if ending == Ending::Last { text.trim_end_matches('\x1a') } else { text };
        let is_lenient = self.state == State::Lenient;
        let longest = if is_lenient { LONGEST_ROW_IN_TEXT } else { LONGEST_ROW };
        let mut parser =
            Parser::new(&self.dialect, LineEnds::before_line(self.lines.line), LONGEST_ROW);
        // The start and line of the first row that is not taken.
        let (mut broken, mut restart) = (None, None);
        let mut take = |cells: &mut Self, row: &Row, out: &mut Segments| {
            let is_broken = row.unclosed_quote.is_some()
                || row.is_cut
                || (row.end() - row.start) as usize > longest;
            broken = broken.or((is_lenient && is_broken).then_some((row.start as usize, row.line)));
            if broken.is_none() && restart.is_none() {
                restart = cells.take_or_mend(body, row, ending, out).map(|restart| match restart {
                    Resumption::At(next, line) => (next, line, true),
                    Resumption::Later => (row.start as usize, row.line, false),
                });
            }
            broken.is_none() && restart.is_none()
        };
        let (mut at, mut is_sound) = (from, true);
        while at < body.len() && is_sound {
            if parser.open_row().is_none() {
                let mut line = parser.line();
                while let Some(next) = self.take_simple(body, at, line, out) {
                    (at, line) = (next, line + 1);
                }
                parser.skip_to_line(line);
            }
            let end = memchr::memchr(b'\n', &body.as_bytes()[at..])
                .map_or(body.len(), |len| at + len + 1);
            // A row that has only begun comes again, and the parser takes long to start.
            let has_only_begun = ending != Ending::Last
                && end - at < self.longest_simple_row
                && parser.open_row().is_none()
                && lines::first_line_len(&body[at..end]).is_none()
                && leading_bom(&body[at..end]).is_none();
            if has_only_begun {
                break;
            }
            let position = |index| (at + index) as u64;
            parser.feed(&body[at..end], position, &mut |row| is_sound = take(self, row, out));
            at = end;
        }
        let is_overlong =
            parser.open_row().is_some_and(|row| body.len() - row.start as usize > longest);
        if ending == Ending::Last || is_overlong {
            parser.finish(body.len() as u64, &mut |row| _ = take(self, row, out));
        }
        let unread = (at < body.len()).then(|| (at, parser.line()));
        let open = parser.open_row().map(|row| (row.start as usize, row.line)).or(unread);
        let open = restart.map(|(next, line, _)| (next, line)).or(open);
        let (end, line) = broken.or(open).unwrap_or((body.len(), parser.line()));
        self.lines.line = line;
        for &(mark, line) in parser.dropped_boms.iter().filter(|(mark, _)| mark.end <= end as u64) {
            let row = out.rows.get(out.rows.partition_point(|row| row.line < line));
            let place =
                Place::Cell { row: row.map_or(self.row, |row| row.number), column: 0, line };
            let range = mark.start as usize..mark.end as usize;
            out.flaws.push(Flaw { kind: FlawKind::StrayMark, range, place });
        }
        if let Some((next, _, true)) = restart {
            return ControlFlow::Continue(next);
        }
        out.flaws.sort_by_key(|flaw| flaw.range.start);
        if broken.is_some() {
            self.state = State::TakingLines;
            return ControlFlow::Break(self.lines.segment_from(text, end, ending, out));
        }
        if body.len() < text.len() {
            let (range, place) = (body.len()..text.len(), Place::Line(line));
            out.flaws.push(Flaw { kind: FlawKind::EndMark, range, place });
        }
        ControlFlow::Break(if open.is_some() { end } else { text.len() })
    }
}

impl Segmenter for Cells {
    fn segment(&mut self, text: &str, ending: Ending, out: &mut Segments) -> usize {
        if self.state == State::TakingLines {
            return self.lines.segment(text, ending, out);
        }
        let mut from = 0;
        loop {
            match self.segment_from(text, from, ending, out) {
                ControlFlow::Continue(next) => from = next,
                ControlFlow::Break(taken) => return taken,
            }
        }
    }

    fn write(&self, value: &Value, new: &RewrittenText, out: &mut String) {
        let new = new.text.as_str();
        let is_plain = value.written.len() == value.text.len()
            && keeps_reserved(&self.syntax, value.text, new)
            && !value.text.starts_with('"') && !new.starts_with('"')
            // A row of one empty cell would be a blank line.
            && !(new.is_empty() && self.dialect.columns == 1);
        match value.label.place {
            Place::Cell { .. } if !is_plain => self.dialect.quotes.write(new, out),
            _ => out.push_str(new),
        }
    }

    fn reserved(&self, value: &Value) -> &str {
        match value.label.place {
            Place::Cell { .. } if self.dialect.quotes == Quotes::Text => &self.syntax[1..],
            Place::Cell { .. } => "",
            _ => &self.syntax,
        }
    }

    fn is_code(&self) -> bool {
        false
    }

    fn starts_at_any_line(&self) -> bool {
        true
    }

    fn dialect(&self) -> Option<&Dialect> {
        Some(&self.dialect)
    }
}

#[cfg(test)]
mod tests;

//! Taking a row as it is meant, where that is not how it is written.

use std::ops::Range;

use super::Cells;
use crate::format::table::mending::{split_rows, without_line_end};
use crate::format::table::{Quotes, Row};
use crate::format::{
    Ending, Flaw, FlawKind, Label, MendedRow, Place, Role, RowFix, RowSpan, Segments,
};
use crate::text::unicode::lines::{self, LineEnds};

/// Where the parser has to start anew, since it has misread what follows a row.
pub(super) enum Resumption {
    /// At this index and line.
    At(usize, u64),
    /// At that row, once there is more text.
    Later,
}

impl Cells {
    /// Whether the user may have said what the row at the start of `text` is to be.
    #[inline]
    pub(super) fn may_be_answered(&self, text: &str) -> bool {
        let answers = self.dialect.answers.as_ref().filter(|own| !own.by_text.is_empty());
        answers.is_some_and(|answers| answers.at_start_of(text, false) != Ok(None))
    }

    /// Takes a `row` that the parser has read, mended if it can be.
    pub(super) fn take_or_mend(
        &mut self,
        text: &str,
        row: &Row,
        ending: Ending,
        out: &mut Segments,
    ) -> Option<Resumption> {
        let (start, end) = (row.start as usize, row.end() as usize);
        let answers = self.dialect.answers.as_ref();
        let answer = answers.filter(|own| !own.by_text.is_empty());
        let Ok(answer) =
            answer.map_or(Ok(None), |own| own.at_start_of(&text[start..], ending == Ending::Last))
        else {
            return Some(Resumption::Later);
        };
        let is_sure =
            answers.is_some_and(|own| !own.skips_sure) && row.line >= self.dialect.header_line;
        let mended = match (answer, row.unclosed_quote) {
            (Some((before, after)), _) => Some((before.len(), after.clone(), RowFix::Answered)),
            (None, Some(line)) if is_sure => {
                let count = (line - row.line) as usize + 1;
                let len = lines::split(&text[start..]).take(count).map(str::len).sum::<usize>();
                let head = without_line_end(&text[start..start + len]);
                // A row that is too long has been ended in the middle of a line.
                let reach = match ending == Ending::Last || end < text.len() {
                    true => end,
                    false => text.rfind(['\r', '\n']).map_or(0, |last| last + 1),
                };
                let swallowed = text.get(start + len..reach).unwrap_or_default();
                let to_the_end = end >= text.len() && !self.is_excerpt;
                let after = self.dialect.with_quote_as_text(head, swallowed, to_the_end);
                after.map(|after| (head.len(), after, RowFix::QuoteIsText))
            }
            (None, None) if is_sure && row.len() == 1 && !row.is_cut => {
                let after = self.dialect.unwrapped(&text[start..end]);
                after.map(|after| (end - start, after, RowFix::Unwrapped))
            }
            _ => None,
        };
        let Some((len, after, how)) = mended else {
            self.take(text, row, out);
            return None;
        };
        self.take_mended(
            text,
            MendedRow { written: start..start + len, after, how },
            row.line,
            out,
        );
        (start + len != end || row.unclosed_quote.is_some()).then(|| {
            let rest = &text[start + len..];
            let line_end =
                ["\r\r\n", "\r\n", "\n", "\r"].into_iter().find(|own| rest.starts_with(own));
            let (next, mut ends) =
                (start + len + line_end.map_or(0, str::len), LineEnds::before_line(row.line));
            ends.count(&text.as_bytes()[start..next]);
            Resumption::At(next, ends.line())
        })
    }

    fn take_mended(&mut self, text: &str, mended: MendedRow, line: u64, out: &mut Segments) {
        let (written, usual) = (mended.written.clone(), self.dialect.columns);
        let role = if line == self.dialect.header_line { Role::Heading } else { Role::Prose };
        let mut rest = written.clone();
        for cells in split_rows(&mended.after, self.dialect.separator, Quotes::Doubled) {
            let (number, first, mut last) = (self.row, out.len(), rest.start..rest.start);
            for (column, cell) in cells.iter().enumerate() {
                let label = Label::of_cell(number, column, line, role);
                last = traced(cell, text, rest.clone());
                if text[last.clone()] == **cell {
                    out.push(last.clone(), label);
                } else {
                    let all = std::iter::once((last.clone(), cell.chars()));
                    out.push_escaped(text, [last.clone(), last.clone()], all, label);
                }
                // No two cells may start at one byte.
                let separator = text[last.end..rest.end].find(char::from(self.dialect.separator));
                rest.start = last.end + separator.filter(|&gap| gap < 3).map_or(0, |gap| gap + 1);
            }
            let repeats_header = number > self.dialect.header_row && cells == self.dialect.headings;
            let kind = match cells.len() {
                _ if repeats_header => Some(FlawKind::RepeatedHeader),
                len if len == usual || cells.iter().all(|cell| cell.is_empty()) => None,
                cells => Some(FlawKind::Ragged { cells, usual }),
            };
            let place = Place::Cell { row: number, column: cells.len() - 1, line };
            out.flaws.extend(kind.map(|kind| Flaw { kind, range: last, place }));
            let (written, cells) = (written.clone(), first..out.len());
            out.rows.push(RowSpan {
                number,
                line,
                written,
                cells,
                omitted: 0,
                columns: usual,
                repeats_header,
            });
            self.row += 1;
        }
        out.mended.push(mended);
    }
}

/// The part of `text` within `range` that `cell` has come from. It is empty for one that was typed.
fn traced(cell: &str, text: &str, range: Range<usize>) -> Range<usize> {
    let (mut source, mut found) = (text[range.clone()].char_indices(), None::<Range<usize>>);
    for wanted in cell.chars() {
        let Some((index, _)) = source.find(|&(_, c)| c == wanted) else {
            return range.start..range.start;
        };
        let index = range.start + index;
        found.get_or_insert(index..index).end = index + wanted.len_utf8();
    }
    found.unwrap_or(range.start..range.start)
}

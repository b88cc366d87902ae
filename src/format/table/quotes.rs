//! What a quote means in a table.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Dialect, Parser, Row};
use crate::base::span::Span;
use crate::read::charset::Reader;
use crate::text::unicode::lines::{self, LineEnds};

/// How far the first telling quote is looked for, and how much is judged from there.
const SEARCHED_BYTES: u64 = 2 << 20;
const JUDGED_BYTES: u64 = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// They enclose a cell, and one inside it is written twice.
    Doubled,
    /// They enclose a cell, and one inside it follows a backslash.
    Backslashed,
    /// They are text like any other.
    Text,
}

impl Quotes {
    /// The usual way, unless it breaks rows that another way reads whole.
    pub(super) fn detect(reader: &Reader, dialect: &Dialect) -> Self {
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

    /// Each escape in `inside`, the part of `text` between a cell's quotes, and what it means.
    pub(super) fn escapes(
        self,
        text: &str,
        mut inside: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'static str)> {
        // Where a backslash stands alone, as in a path, two of them are two.
        let has_lone = self == Self::Backslashed
            && text[inside.clone()].replace("\\\\", "").replace("\\\"", "").contains('\\');
        let marker = if self == Self::Backslashed { b'\\' } else { b'"' };
        std::iter::from_fn(move || {
            let start =
                inside.start + memchr::memchr2(b'"', marker, &text.as_bytes()[inside.clone()])?;
            let (len, meaning) = match text.as_bytes()[start..inside.end] {
                [_, b'"', ..] => (2, "\""),
                [b'\\', b'\\', ..] => (2, if has_lone { "\\\\" } else { "\\" }),
                [b'\\', ..] => (1, "\\"),
                _ => (1, ""),
            };
            inside.start = start + len;
            Some((start..inside.start, meaning))
        })
    }

    /// Whether `cell`, which starts with a quote, is closed by its last and by no other.
    pub(super) fn enclose(self, cell: &[u8]) -> bool {
        let mut rest = cell[1..].trim_ascii_end();
        loop {
            rest = match rest {
                [b'"'] => return true,
                [b'\\', _, later @ ..] if self == Self::Backslashed => later,
                [b'"', b'"', later @ ..] => later,
                [b'"', ..] | [] => return false,
                [_, later @ ..] => later,
            };
        }
    }

    pub fn write(self, cell: &str, out: &mut String) {
        match self {
            Self::Doubled => {
                for part in cell.split('"').enumerate() {
                    out.extend([if part.0 == 0 { "\"" } else { "\"\"" }, part.1]);
                }
                out.push('"');
            }
            Self::Backslashed => {
                out.extend(["\"", &cell.replace('\\', "\\\\").replace('"', "\\\""), "\""])
            }
            Self::Text => *out += cell,
        }
    }
}

/// How many rows are broken or of another width, and whether a quote breaks one or joins lines.
fn count_faults(text: &str, dialect: &Dialect) -> (usize, bool) {
    let (mut faults, mut joins_lines, mut widths) = (0, false, BTreeMap::<usize, usize>::new());
    let mut judge = |row: &Row| {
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
    };
    let mut parser = Parser::new(dialect, LineEnds::default(), usize::MAX);
    parser.feed(text, |_| 0, &mut judge);
    parser.finish(0, &mut judge);
    let ragged = widths.values().sum::<usize>() - widths.values().max().unwrap_or(&0);
    (faults + ragged, joins_lines)
}

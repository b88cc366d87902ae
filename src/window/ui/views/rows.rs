//! Wrapped rows of running text around any offset, with no index of the lines before it.

use std::ops::Range;
use std::rc::Rc;

use egui::Ui;

use crate::base::span::Span;
use crate::read::charset::{Content, Reader, Unit};
use crate::text::unicode::{Look, look};
use crate::window::ui::typeset::{Paragraph, TypesetLine};

/// A block this long with no line end in it ends a paragraph all the same, so that a row's
/// start is always found nearby.
const BLOCK: u64 = 4 << 10;
/// How far such a break moves on to find a space.
const SLACK: u64 = 96;

#[derive(Clone)]
pub struct TextRow {
    pub span: Span,
    paragraph: Rc<WrappedLine>,
    index: usize,
}

struct WrappedLine {
    span: Span,
    paragraph: Paragraph,
    rows: Vec<Range<usize>>,
}

impl TextRow {
    fn new(paragraph: Rc<WrappedLine>, index: usize) -> Self {
        let start = |index: usize| match paragraph.rows.get(index) {
            _ if index == 0 => paragraph.span.start,
            Some(clusters) => paragraph.paragraph.offset_of(clusters.start),
            None => paragraph.span.end,
        };
        Self { span: Span::new(start(index), start(index + 1)), paragraph, index }
    }

    /// The row's line, and how far it is indented: right-to-left text starts at the right.
    pub fn line(&self, ui: &Ui, width: f32) -> (TypesetLine, f32) {
        let WrappedLine { paragraph, rows, .. } = &*self.paragraph;
        let line = paragraph.line(ui, rows.get(self.index).cloned().unwrap_or_default());
        let indent = if paragraph.is_right_to_left { width - line.width } else { 0.0 };
        (line, indent)
    }
}

pub struct TextRows<'a> {
    pub ui: &'a Ui,
    pub reader: &'a Reader,
    pub width: f32,
    pub size: f32,
}

impl TextRows<'_> {
    /// The row that holds `offset`, which is inside the source.
    pub fn at(&self, offset: u64) -> TextRow {
        let span = paragraph_at(self.reader, offset);
        let paragraph = Paragraph::of_source(self.ui, self.reader, span, self.size);
        let rows = paragraph.wrap(self.width);
        let index =
            rows.partition_point(|row| paragraph.offset_of(row.start) <= offset).saturating_sub(1);
        TextRow::new(Rc::new(WrappedLine { span, paragraph, rows }), index)
    }

    pub fn after(&self, row: &TextRow) -> Option<TextRow> {
        if row.index + 1 < row.paragraph.rows.len() {
            return Some(TextRow::new(Rc::clone(&row.paragraph), row.index + 1));
        }
        (row.span.end < self.reader.source().len()).then(|| self.at(row.span.end))
    }

    fn before(&self, row: &TextRow) -> Option<TextRow> {
        match row.index.checked_sub(1) {
            Some(index) => Some(TextRow::new(Rc::clone(&row.paragraph), index)),
            None => row.span.start.checked_sub(1).map(|offset| self.at(offset)),
        }
    }

    /// The row `count` rows down from `row`, or as far as there are any.
    pub fn moved(&self, mut row: TextRow, count: i64) -> TextRow {
        for _ in 0..count.unsigned_abs() {
            match if count < 0 { self.before(&row) } else { self.after(&row) } {
                Some(next) => row = next,
                None => break,
            }
        }
        row
    }

    pub fn page(&self, first: TextRow, count: usize) -> Vec<TextRow> {
        std::iter::successors(Some(first), |row| self.after(row)).take(count).collect()
    }
}

fn paragraph_at(reader: &Reader, offset: u64) -> Span {
    // Most lines are short, and then a glance is enough.
    let glance = line_starts(reader, Span::new(offset.saturating_sub(256), offset + 256));
    let around = |starts: &[u64]| {
        let before = starts.iter().copied().filter(|&start| start <= offset).max()?;
        Some(Span::new(before, starts.iter().copied().filter(|&start| start > offset).min()?))
    };
    around(&glance).unwrap_or_else(|| {
        let block = offset / BLOCK;
        let window = Span::new(block.saturating_sub(3) * BLOCK, (block + 2) * BLOCK);
        let mut starts = line_starts(reader, window);
        let edges = (block.saturating_sub(2).max(1)..=block + 2).map(|block| block * BLOCK);
        let unbroken = edges.filter(|&edge| {
            !starts.iter().any(|&start| Span::new(edge - BLOCK, edge + 1).contains(start))
        });
        starts.extend(unbroken.map(|edge| forced_break(reader, edge)).collect::<Vec<_>>());
        // Only bytes that cannot be read have no break around them.
        around(&starts).unwrap_or(Span::new(0, reader.source().len()).within(window))
    })
}

/// The offsets in `window` at which lines start, counting both ends of the source.
fn line_starts(reader: &Reader, window: Span) -> Vec<u64> {
    let (units, len) =
        (reader.units(Span::new(window.start, window.end + 4)), reader.source().len());
    let ends_line = |pair: &[Unit]| match (pair[0].content, pair[1].content) {
        (Content::Char('\r'), Content::Char('\n')) => false,
        (first, _) => matches!(first, Content::Char('\r' | '\n')),
    };
    let inner = units.windows(2).filter(|pair| ends_line(pair)).map(|pair| pair[1].span.start);
    inner
        .chain((window.start == 0).then_some(0))
        .chain((window.end >= len).then_some(len))
        .collect()
}

fn forced_break(reader: &Reader, edge: u64) -> u64 {
    let units = reader.units(Span::at(edge, SLACK));
    let look_of = |unit: &Unit| unit.content.chars().next().map(look);
    let after_space = units
        .iter()
        .find(|unit| matches!(unit.content, Content::Char(' ' | '\n')))
        .map(|space| space.span.end);
    let before_glyph = || {
        units.iter().find(|unit| look_of(unit) == Some(Look::Glyph)).map(|glyph| glyph.span.start)
    };
    after_space.or_else(before_glyph).unwrap_or_else(|| reader.boundary(edge))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::Charset;

    #[test]
    fn paragraphs_tile_the_source_and_stay_short() {
        let long = |piece: &str, count| piece.repeat(count);
        let text = [
            long("चाय ", 1500),
            "\r\nshort\n\n".into(),
            long("x", 4060),
            "\r".into(),
            long("é", 9000),
            "\n".into(),
        ]
        .concat();
        let reader = Reader::new(crate::read::source::of(&text), Charset::UTF_8);
        let mut start = 0;
        while start < text.len() as u64 {
            let span = paragraph_at(&reader, start);
            assert!(span.start == start && span.len() <= 2 * BLOCK + SLACK, "{span:?}");
            assert!(text.is_char_boundary(span.end as usize));
            for inside in [span.start.midpoint(span.end), span.end - 1] {
                assert_eq!(paragraph_at(&reader, inside), span);
            }
            start = span.end;
        }
    }
}

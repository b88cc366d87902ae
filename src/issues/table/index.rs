//! Reaching any row of a table, by way of an index that grows in the background.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::base::job::{self, Crashed, Job, Progress, lock};
use crate::base::span::Span;
use crate::format::table::{Cells, Dialect, Row};
use crate::format::{Ending, FlawKind, RowSpan, Segmenter, Segments};
use crate::issues::table::rows::{Rows, correct_cells};
use crate::issues::{Block, Choices, Corrector, Tally, Walk};
use crate::read::charset::Reader;

/// A row is marked when it starts this far past the last mark.
const MARK_GAP: usize = 4 << 10;
/// How much of a row is read to show it.
const SHOWN_BYTES: u64 = 32 << 10;

#[derive(Default)]
struct RowMarks {
    /// The number, offset and line of some rows, in order.
    starts: Vec<(u64, u64, u64)>,
    rows: u64,
    unclosed_quote: Option<u64>,
}

pub(in crate::issues) struct RowIndex {
    dialect: Dialect,
    reader: Reader,
    marks: Arc<Mutex<RowMarks>>,
    job: Option<Job<()>>,
}

impl RowIndex {
    pub fn start(reader: &Reader, choices: &Choices) -> Self {
        let dialect = Dialect::for_rows(reader, choices.input_separator, &choices.decisions.rows);
        let marks = Arc::default();
        let (shared, own_reader, own_dialect) =
            (Arc::clone(&marks), reader.clone(), dialect.clone());
        let work = move |progress: &Progress| {
            job::sparing_a_core(|| index(&own_reader, &own_dialect, &shared, progress))
        };
        Self {
            dialect,
            reader: reader.clone(),
            marks,
            job: Some(Job::sized(reader.source().len(), work)),
        }
    }

    /// The rows from one mark to the next, and the number of the first.
    fn group(&self, mark: usize) -> Option<(u64, Vec<Row>)> {
        let marks = lock(&self.marks);
        let (number, start, line) = *marks.starts.get(mark)?;
        let (next, end, _) =
            marks.starts.get(mark + 1).copied().unwrap_or((marks.rows, u64::MAX, 0));
        drop(marks);
        let passage = self.reader.passage(Span::new(start, end.min(start + SHOWN_BYTES)));
        let (text, mut found) = (&passage.text, Segments::default());
        Cells::new(self.dialect.clone()).starting_at(number, line).segment(
            text,
            Ending::Last,
            &mut found,
        );
        let span = |range: Range<usize>| {
            Span::new(passage.offset_of(range.start), passage.offset_of(range.end))
        };
        let row = |row: &RowSpan| {
            let cells = row.cells.clone().map(|index| found.value(text, index));
            Row::of_cells(row.line, cells.map(|cell| (cell.text, span(cell.written))))
                .written_at(span(row.written.clone()))
        };
        let mut rows: Vec<_> = found.rows.iter().map(row).collect();
        rows.truncate((next - number) as usize);
        Some((number, rows))
    }
}

impl Rows for RowIndex {
    fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    fn corrected(
        &self,
        corrector: &Corrector,
        row: &Row,
        number: u64,
        most: usize,
    ) -> Vec<(String, Tally)> {
        let Ok(mut block) = Block::read(&self.reader, Span::new(row.start, row.end())) else {
            return Vec::new();
        };
        let mut segmenter = Cells::new(self.dialect.clone()).starting_at(number, row.line);
        segmenter.segment(&block.text, Ending::Last, &mut block.segments);
        // One answer can make several rows.
        let own = block.segments.rows.iter().find(|own| {
            own.cells
                .clone()
                .map(|index| block.segments.text(&block.text, index).0)
                .eq(row.cells().map(|(cell, _)| cell))
        });
        correct_cells(
            &block,
            own.map_or(0..block.segments.len(), |own| own.cells.clone()),
            corrector,
            most,
        )
    }

    fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        Job::finish(&mut self.job).transpose()?;
        Ok(self.job.as_ref().map(Job::fraction))
    }

    fn is_whole(&self) -> bool {
        self.job.is_none()
    }

    fn len(&self) -> u64 {
        lock(&self.marks).rows
    }

    fn flaw(&self) -> Option<FlawKind> {
        lock(&self.marks).unclosed_quote.map(|line| FlawKind::UnclosedQuote { line })
    }

    fn rows(&self, first: u64, count: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut mark =
            lock(&self.marks).starts.partition_point(|start| start.0 <= first).saturating_sub(1);
        while rows.len() < count
            && let Some((number, group)) = self.group(mark)
        {
            rows.extend(group.into_iter().skip(first.saturating_sub(number) as usize));
            mark += 1;
        }
        rows.truncate(count);
        rows
    }

    fn row_at(&self, offset: u64) -> Option<u64> {
        let marks = lock(&self.marks);
        let after = marks.starts.partition_point(|start| start.1 <= offset);
        if after == marks.starts.len() && !self.is_whole() {
            return None;
        }
        drop(marks);
        let mark = after.saturating_sub(1);
        let (number, group) = self.group(mark)?;
        Some(number + group.partition_point(|row| row.start <= offset).saturating_sub(1) as u64)
    }
}

fn index(reader: &Reader, dialect: &Dialect, marks: &Mutex<RowMarks>, progress: &Progress) {
    // A failed read ends the index, and the source keeps the cause.
    let _ =
        Walk::new(reader, &Cells::new(dialect.clone())).run(progress, mark_rows, |block, later| {
            let mut marks = lock(marks);
            let is_first = marks.rows == 0;
            marks.starts.extend(later.starts);
            marks.rows += later.rows;
            marks.unclosed_quote = marks.unclosed_quote.or(later.unclosed_quote);
            drop(marks);
            if is_first && !block.is_at_end() {
                progress.linger()?;
            }
            Ok(())
        });
}

fn mark_rows(block: &Block) -> RowMarks {
    let (mut starts, mut due) = (Vec::new(), 0);
    for row in &block.segments.rows {
        if row.written.start >= due {
            starts.push((row.number, block.offset_of(row.written.start), row.line));
            due = row.written.start + MARK_GAP;
        }
    }
    let unclosed_quote = block.segments.flaws.iter().find_map(|flaw| match flaw.kind {
        FlawKind::UnclosedQuote { line } => Some(line),
        _ => None,
    });
    RowMarks { starts, rows: block.segments.rows.len() as u64, unclosed_quote }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::{Charset, encode};

    #[test]
    fn any_row_is_reached_and_its_cells_know_their_bytes() {
        let text: String = (0..3000).map(|n| format!("{n};\"é\n{n}\"\r\n")).collect();
        let source = crate::read::source::of(encode(&text, Charset::UTF_16BE));
        let mut index =
            RowIndex::start(&Reader::new(source.clone(), Charset::UTF_16BE), &Choices::default());
        assert_eq!((index.poll().unwrap(), index.len()), (None, 3000));
        let rows = index.rows(1234, 500);
        assert_eq!(rows.len(), 500);
        for (number, row) in (1234..).zip(rows) {
            let (cell, span) = row.cells().nth(1).unwrap();
            assert_eq!(cell, format!("é\n{number}"));
            assert_eq!(source.peek(span), encode(&format!("\"{cell}\""), Charset::UTF_16BE));
            assert_eq!(index.row_at(span.start), Some(number));
        }
    }
}

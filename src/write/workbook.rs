//! Writing cells to a workbook, each with the type of its column and looking as it was written.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Seek, Write};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::delivery::HELD_BYTES;
use super::draft::WriteFault;
use crate::base::job::{self, Progress};
use crate::format::table::{Amount, ColumnType, Date, Dialect, Parser, Row};
use crate::issues::{Plan, Recorder, Stop, Tally};
use crate::text::unicode::lines::LineEnds;

const WIDTHS: std::ops::RangeInclusive<usize> = 8..=50;

struct SheetWriter<'a> {
    sheet: &'a mut Worksheet,
    types: &'a [ColumnType],
    rows: u32,
    widths: Vec<usize>,
    text: Format,
    /// By their patterns.
    formats: HashMap<String, Format>,
}

/// The types are known only at the end, so the cells wait in a temporary file.
pub(super) fn write(
    plan: &Plan,
    out: &mut dyn Write,
    recorder: Option<&mut Recorder>,
    progress: &Progress,
) -> Result<Tally, Stop> {
    let mut csv = tempfile::spooled_tempfile(HELD_BYTES);
    let tally =
        plan.run_recording(&mut |text| csv.write_all(text.as_bytes()), recorder, progress)?;
    let types: Vec<_> = tally
        .table
        .column_types(plan)
        .into_iter()
        .map(|found| found.unwrap_or(ColumnType::Text))
        .collect();
    csv.rewind()?;
    write_cells(BufReader::new(csv), &types, tally.table.rows, out, progress)?;
    Ok(tally)
}

/// `csv` has commas, and so many `rows`.
pub(super) fn write_cells(
    csv: impl BufRead,
    types: &[ColumnType],
    rows: u64,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<(), Stop> {
    let mut book = tempfile::spooled_tempfile(HELD_BYTES);
    let report = |done: u32| Ok(progress.report(done.into(), rows)?);
    let filled = job::catch_quietly(|| fill(csv, types, &mut book, report));
    // The library panics where it cannot write its temporary file.
    filled.unwrap_or_else(|_| Err(WriteFault::Workbook.into()))?;
    book.rewind()?;
    io::copy(&mut book, out)?;
    Ok(())
}

fn fill(
    mut csv: impl BufRead,
    types: &[ColumnType],
    out: impl Write + Send,
    report: impl Fn(u32) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut workbook = Workbook::new();
    let mut sheet = SheetWriter {
        sheet: workbook.add_worksheet_with_constant_memory().map_err(cause)?,
        types,
        rows: 0,
        widths: Vec::new(),
        text: Format::new().set_num_format("@"),
        formats: HashMap::new(),
    };
    let mut parser = Parser::new(&Dialect::plain(b','), LineEnds::default(), usize::MAX);
    let mut line = String::new();
    while csv.read_line(&mut line)? > 0 {
        let mut added = Ok(());
        parser.feed(&line, |_| 0, &mut |row| {
            added = std::mem::replace(&mut added, Ok(())).and_then(|()| sheet.add(row))
        });
        added.map_err(cause)?;
        report(sheet.rows)?;
        line.clear();
    }
    for (column, width) in (0..).zip(&sheet.widths) {
        sheet.sheet.set_column_width(column, *width as f64 + 2.0).map_err(cause)?;
    }
    Ok(workbook.save_to_writer(out).map_err(cause)?)
}

impl SheetWriter<'_> {
    fn add(&mut self, row: &Row) -> Result<(), XlsxError> {
        self.widths.resize(self.widths.len().max(row.len()), *WIDTHS.start());
        for ((column, (cell, _)), width) in (0..).zip(row.cells()).zip(&mut self.widths) {
            *width = cell.chars().take(*WIDTHS.end()).count().max(*width);
            match self.types.get(usize::from(column)).and_then(|&kind| figure(cell, kind)) {
                Some((value, pattern)) => {
                    let format = self
                        .formats
                        .entry(pattern)
                        .or_insert_with_key(|pattern| Format::new().set_num_format(pattern));
                    self.sheet.write_number_with_format(self.rows, column, value, format)?
                }
                None if cell.is_empty() => continue,
                None => self.sheet.write_string_with_format(self.rows, column, cell, &self.text)?,
            };
        }
        self.rows += 1;
        Ok(())
    }
}

/// The cell's value and the pattern to show it with, if it is of that `kind`.
fn figure(cell: &str, kind: ColumnType) -> Option<(f64, String)> {
    match kind {
        ColumnType::Text => None,
        ColumnType::Date(order) => Date::read(cell, order).map(|date| (date.serial, date.pattern)),
        ColumnType::Number(mark) => {
            Amount::read(cell, mark).map(|own| (own.number.value, own.pattern()))
        }
    }
}

fn cause(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(error) => error,
        other => io::Error::other(other.to_string()),
    }
}

//! Workbooks: each sheet is a member, with its cells written out as a table.

use std::io::{BufWriter, Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use calamine::{Data, DataType, Reader, SheetType, SheetVisible, Sheets};

use super::{Content, Entry, Fault, Name, Visitor, archive};
use crate::base::job;
use crate::read::error::Cause;
use crate::read::font::Font;
use crate::read::input::{CellFonts, Input, Unwrapping};
use crate::read::source::{Cursor, Source};

/// Unpacked, in bytes. Its strings are held in memory.
pub const LARGEST_WORKBOOK: u64 = 512 << 20;
/// In one sheet, from A1 to its last row and column.
pub const MOST_CELLS: u64 = 100_000_000;
const HELD_BYTES: usize = 4 << 20;

/// A cell's row and column, from 0, and its text in the table.
type Cell = ((u32, u32), String);

pub(super) fn list(source: &Source, visit: &mut Visitor) -> Result<(), Cause> {
    let unpacked = archive::open(source).ok().and_then(|archive| archive.decompressed_size());
    if unpacked.unwrap_or(source.len().into()) > LARGEST_WORKBOOK.into() {
        return Err(Fault::TooLarge { limit: LARGEST_WORKBOOK }.into());
    }
    let opened = job::catch_quietly(|| calamine::open_workbook_auto_from_rs(source.cursor(0)).ok());
    let book = opened.ok().flatten().ok_or(Fault::UnreadWorkbook)?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> =
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect();
    let book = Arc::new(Mutex::new(book));
    names.into_iter().try_for_each(|(name, is_hidden)| {
        let (sheet, book, container) = (name.clone(), Arc::clone(&book), source.clone());
        let content = Content::new(move |opening| {
            let mut fonts = CellFonts::new();
            let found = job::catch_quietly(|| {
                cells(&mut book.lock().unwrap_or_else(PoisonError::into_inner), &sheet, &mut fonts)
            });
            let mut table = BufWriter::new(tempfile::spooled_tempfile(HELD_BYTES));
            write_table(found.unwrap_or(Err(Fault::Damaged))?, &mut table)?;
            table.rewind()?;
            Ok(Input {
                steps: vec![Unwrapping::SheetAsTable],
                cell_fonts: Arc::new(fonts),
                ..opening.keep(&container, table.get_mut(), None)?
            })
        });
        visit(Entry { is_hidden, ..Entry::new(Name::Known(name), source.len(), content) })
    })
}

fn cells(
    book: &mut Sheets<Cursor>,
    sheet: &str,
    fonts: &mut CellFonts,
) -> Result<Vec<Cell>, Fault> {
    let (mut cells, mut size) = (Vec::new(), 0);
    // Any number of cells can share one long string.
    let mut add = |position, data: &Data| {
        let Some(text) = written(data) else { return Ok(()) };
        size += text.len() as u64;
        cells.push((position, text));
        if size > LARGEST_WORKBOOK {
            Err(Fault::TooLarge { limit: LARGEST_WORKBOOK })
        } else {
            Ok(())
        }
    };
    if let Sheets::Xlsx(book) = book {
        // Read as a range, two cells that are far apart would take all of the memory.
        let mut reader = book.worksheet_cells_reader(sheet).map_err(|_| Fault::Damaged)?;
        let faces: Vec<_> = reader
            .styles()
            .iter()
            .map(|style| Font::for_face(style.font.as_ref()?.name.as_ref()?))
            .collect();
        while let Some((cell, style)) =
            reader.next_cell_with_style_id().map_err(|_| Fault::Damaged)?
        {
            let (row, column) = cell.get_position();
            let is_text = cell.get_value().is_string();
            fonts.extend(
                faces
                    .get(style)
                    .copied()
                    .flatten()
                    .filter(|_| is_text)
                    .map(|font| ((row.into(), column as usize), font)),
            );
            add(cell.get_position(), &cell.get_value().clone().into())?;
        }
    } else {
        let range = book.worksheet_range(sheet).map_err(|_| Fault::Damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add((top + row as u32, left + column as u32), data)?;
        }
    }
    Ok(cells)
}

fn written(data: &Data) -> Option<String> {
    Some(match data {
        Data::Empty => return None,
        Data::String(text) if text.is_empty() => return None,
        // A spreadsheet shows 15 digits, and the rest are noise.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::Int(number) => number.to_string(),
        Data::Bool(is_true) => is_true.to_string().to_uppercase(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!(
                "{:02}:{:02}:{:02}",
                seconds / 3600,
                (seconds / 60 % 60).abs(),
                (seconds % 60).abs()
            )
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => format!("\"{}\"", other.to_string().replace('"', "\"\"")),
    })
}

/// Each cell is in its own row and column, so that it has the name that the sheet gives it.
fn write_table(mut cells: Vec<Cell>, out: &mut impl Write) -> Result<(), Cause> {
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);
    let Some(&((last_row, _), _)) = cells.last() else { return Ok(()) };
    let last_column = cells.iter().map(|((_, column), _)| *column).max().unwrap_or(0);
    if (u64::from(last_row) + 1).saturating_mul(u64::from(last_column) + 1) > MOST_CELLS {
        return Err(Fault::TooManyCells.into());
    }
    let mut cells = cells.into_iter().peekable();
    for row in 0..=last_row {
        for column in 0..=last_column {
            let text = cells
                .next_if(|cell| cell.0 == (row, column))
                .map(|cell| cell.1)
                .unwrap_or_default();
            out.write_all(text.as_bytes())?;
            out.write_all(if column == last_column { b"\r\n" } else { b"," })?;
        }
    }
    Ok(())
}

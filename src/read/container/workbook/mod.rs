//! Workbooks: each sheet is a member, with its cells written out as a table.

mod number_format;
mod ods;
pub mod package;
mod time;
mod value;
mod xls;
mod xlsx;
pub mod xml;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use calamine::{Reader, SheetType, SheetVisible, Sheets};

use self::number_format::NumberFormat;
use self::package::Position;
use self::time::Epoch;
use super::member::{Opener, StoredMember, StoredName};
use super::records::{RecordCell, Records};
use super::{ContainerFormat, Fault, Listing, MemberKind, Probe, archive};
use crate::base::job;
use crate::base::job::lock;
use crate::read::error::{Damage, ReadCause};
use crate::read::input::CellFonts;
use crate::read::source::{Source, SourceCursor};

/// Unpacked, in bytes. Its strings are held in memory.
const LARGEST_WORKBOOK: u64 = 512 << 20;
/// In one sheet, from A1 to its last row and column.
const MOST_CELLS: u64 = 100_000_000;
/// How many empty cells are written at the ends of rows: so many in all, and more for each that is filled.
const PADDING: u64 = 256 << 10;
const PADDING_FOR_EACH: u64 = 64;

/// With its text in the table.
type SheetCell = (Position, String);

#[derive(Debug)]
pub struct Xlsx;

impl ContainerFormat for Xlsx {
    fn name(&self) -> &'static str {
        "workbook"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Sheet
    }

    fn recognises(&self, file: &Probe) -> bool {
        file.is_zip() && archive::open_document_type(file).is_none()
            // One that is broken can be known only by its name.
            && archive::has_office_part(file, package::BOOK).unwrap_or(file.is_named("xlsx"))
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        list(source, listing)
    }
}

/// `.xls`, `.xlsb` or `.ods`, which cannot be written back.
#[derive(Debug)]
pub struct OtherWorkbook;

impl ContainerFormat for OtherWorkbook {
    fn name(&self) -> &'static str {
        "workbook"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Sheet
    }

    fn recognises(&self, file: &Probe) -> bool {
        match archive::open_document_type(file) {
            Some(media) => media.starts_with(b"spreadsheet"),
            None if file.is_zip() => {
                archive::has_office_part(file, "xl/workbook.bin") == Some(true)
            }
            None => file.is_compound_file() && file.is_named("xls xlsx xlsm"),
        }
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        list(source, listing)
    }
}

fn list(source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
    let unpacked = archive::open(source).ok().and_then(|archive| archive.decompressed_size());
    if unpacked.unwrap_or(source.len().into()) > LARGEST_WORKBOOK.into() {
        return Err(Fault::TooLarge { limit: LARGEST_WORKBOOK }.into());
    }
    let opened = job::catch_quietly(|| calamine::open_workbook_auto_from_rs(source.cursor(0)).ok());
    let book = opened.ok().flatten().ok_or(Fault::UnreadWorkbook)?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> =
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect();
    let book = Arc::new(Mutex::new(Book { sheets: book, source: source.clone(), details: None }));
    names.into_iter().try_for_each(|(name, is_hidden)| {
        let (sheet, book) = (name.clone(), Arc::clone(&book));
        let content = Opener::of_records(source, move |records| {
            let found = job::catch_quietly(|| lock(&book).read(&sheet));
            let Sheet { cells, fonts, damage, formulas, .. } =
                found.unwrap_or(Err(Fault::Damaged))?;
            (records.is_decoded, records.fonts, records.damage) = (true, fonts, damage);
            records.formulas = formulas;
            write_table(cells, records)
        });
        listing.add(StoredMember {
            is_hidden,
            ..StoredMember::new(StoredName::Known(name), source.len(), content)
        })
    })
}

/// What a sheet says of its cells, beyond the values that the library gives.
#[derive(Default)]
struct Details {
    /// Texts that stand in place of the library's value.
    shown: BTreeMap<Position, String>,
    formats: BTreeMap<Position, Arc<NumberFormat>>,
    formulas: u64,
    /// The formulas that have no result.
    uncalculated: BTreeSet<Position>,
    /// Whether LibreOffice saved it.
    is_from_calc: bool,
}

struct Book {
    sheets: Sheets<SourceCursor>,
    source: Source,
    /// By the sheets' names, for a file that has all of its sheets in one stream.
    details: Option<BTreeMap<String, Details>>,
}

#[derive(Default)]
struct Sheet {
    cells: Vec<SheetCell>,
    fonts: CellFonts,
    formulas: u64,
    damage: Option<Damage>,
    size: u64,
}

impl Sheet {
    /// With the cells that the `details` settle.
    fn of(details: &Details) -> Result<Self, Fault> {
        let cells = details.uncalculated.len() as u64;
        let damage =
            details.uncalculated.first().map(|&first| Damage::Uncalculated { cells, first });
        let mut sheet =
            Self { damage, formulas: details.formulas.saturating_sub(cells), ..Self::default() };
        for (&position, text) in &details.shown {
            sheet.add(position, Some(value::quoted(text)))?;
        }
        Ok(sheet)
    }

    fn add(&mut self, position: Position, text: Option<String>) -> Result<(), Fault> {
        // Any number of cells can share one long string.
        self.size += text.as_ref().map_or(0, String::len) as u64;
        self.cells.extend(text.map(|text| (position, text)));
        if self.size > LARGEST_WORKBOOK {
            Err(Fault::TooLarge { limit: LARGEST_WORKBOOK })
        } else {
            Ok(())
        }
    }
}

impl Details {
    fn settles(&self, position: Position) -> bool {
        self.shown.contains_key(&position) || self.uncalculated.contains(&position)
    }
}

impl Book {
    fn read(&mut self, name: &str) -> Result<Sheet, Fault> {
        let (names, source) = (self.sheets.sheet_names(), &self.source);
        let (is_1904, known) = match &mut self.sheets {
            Sheets::Xlsx(book) => return xlsx::read(book, source, name),
            Sheets::Xls(book) => (
                book.has_1904_epoch(),
                self.details.take().or_else(|| xls::details(source, &names)),
            ),
            Sheets::Ods(_) => (false, self.details.take().or_else(|| ods::details(source))),
            Sheets::Xlsb(book) => (book.has_1904_epoch(), Some(BTreeMap::new())),
        };
        let details =
            self.details.insert(known.ok_or(Fault::Damaged)?).entry(name.into()).or_default();
        let epoch = Epoch::of(is_1904, details.is_from_calc);
        let range = self.sheets.worksheet_range(name).map_err(|_| Fault::Damaged)?;
        let ((top, left), mut sheet) = (range.start().unwrap_or_default(), Sheet::of(details)?);
        for (row, column, data) in range.used_cells() {
            let position = (top + row as u32, left + column as u32);
            if !details.settles(position) {
                let format = details.formats.get(&position).map(Arc::as_ref);
                sheet.add(position, value::written(data, format, epoch))?;
            }
        }
        Ok(sheet)
    }
}

/// Each cell is in its own row and column, so that it has the name that the sheet gives it.
/// One cell far from the others would make that a vast table, so once the padding is used up, a row
/// ends with its last filled cell. The first row always shows the width.
fn write_table(mut cells: Vec<SheetCell>, records: &mut Records) -> Result<(), ReadCause> {
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);
    let Some(&((last_row, _), _)) = cells.last() else { return Ok(()) };
    let last_column = cells.iter().map(|((_, column), _)| *column).max().unwrap_or(0);
    if (u64::from(last_row) + 1).saturating_mul(u64::from(last_column) + 1) > MOST_CELLS {
        return Err(Fault::TooManyCells { limit: MOST_CELLS }.into());
    }
    let (mut padding, mut rest) = (PADDING + PADDING_FOR_EACH * cells.len() as u64, &cells[..]);
    for row in 0..=last_row {
        let (own, later) = rest.split_at(rest.iter().take_while(|cell| cell.0.0 == row).count());
        let reached = own.last().map_or(0, |((_, column), _)| *column);
        // With less than two cells, a row could be a blank line.
        let end = if padding > 0 { last_column } else { reached.max(1).min(last_column) };
        (padding, rest) = (padding.saturating_sub((end - reached).into()), later);
        let mut own = own.iter().peekable();
        records.push((0..=end).map(|column| {
            own.next_if(|cell| cell.0.1 == column)
                .map_or(RecordCell::Plain(""), |cell| record_cell(&cell.1))
        }))?;
    }
    Ok(())
}

/// `value` gives a text in quotes, and anything else without.
fn record_cell(field: &str) -> RecordCell<'_> {
    match field.strip_prefix('"').and_then(|field| field.strip_suffix('"')) {
        Some(text) if text.contains('"') => {
            RecordCell::Text(Cow::Owned(text.replace("\"\"", "\"").into()))
        }
        Some(text) => RecordCell::Text(text.as_bytes().into()),
        None => RecordCell::Plain(field),
    }
}

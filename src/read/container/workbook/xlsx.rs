//! The cells of a sheet in an `.xlsx` file.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use calamine::{DataType, Xlsx};
use quick_xml::Reader;
use quick_xml::events::Event;

use super::number_format::NumberFormat;
use super::package::{self, BOOK, Position};
use super::time::Epoch;
use super::xml::{attribute, each, text_of};
use super::{Details, Sheet, value};
use crate::read::container::{Fault, archive};
use crate::read::font::Font;
use crate::read::source::{Source, SourceCursor};

/// What XlsxWriter and its ports give as the version that calculated the results.
const LIBRARIES_CALC_ID: &str = "124519";

pub(super) fn read(
    book: &mut Xlsx<SourceCursor>,
    source: &Source,
    name: &str,
) -> Result<Sheet, Fault> {
    let CellExtra { details, mut long_numbers } =
        CellExtra::of(source, name).ok_or(Fault::Damaged)?;
    let (epoch, mut sheet) =
        (Epoch::of(book.has_1904_epoch(), details.is_from_calc), Sheet::of(&details)?);
    // Read as a range, two cells that are far apart would take all of the memory.
    let mut reader = book.worksheet_cells_reader(name).map_err(|_| Fault::Damaged)?;
    let styles: Vec<_> = (reader.styles().iter())
        .map(|style| {
            let face = style.font.as_ref().and_then(|font| font.name.as_deref());
            let format = style.number_format.as_ref().map(|format| {
                NumberFormat::new(format.format_id.unwrap_or_default(), &format.format_code)
            });
            (face.and_then(Font::for_face), format)
        })
        .collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(|_| Fault::Damaged)? {
        let (position, data) = (cell.get_position(), cell.get_value());
        let (font, format) =
            styles.get(style).map_or((None, None), |(font, format)| (*font, format.as_ref()));
        if let Some(font) = font.filter(|_| data.is_string()) {
            sheet.fonts.insert((position.0.into(), position.1 as usize), font);
        }
        let text = match long_numbers.remove(&position) {
            _ if details.settles(position) => None,
            Some(digits) => Some(value::number(digits, format)),
            None => value::written(&data.clone().into(), format, epoch),
        };
        sheet.add(position, text)?;
    }
    Ok(sheet)
}

/// What the XML has, and the library does not pass on.
#[derive(Default)]
struct CellExtra {
    details: Details,
    /// Whole numbers with more digits than a float keeps.
    long_numbers: BTreeMap<Position, String>,
}

#[derive(Default)]
struct RawCell {
    kind: Option<String>,
    has_formula: bool,
    has_own_string: bool,
    value: Option<String>,
}

impl CellExtra {
    fn of(source: &Source, name: &str) -> Option<Self> {
        let mut archive = archive::open(source).ok()?;
        let book = package::part(&mut archive, BOOK).ok()?;
        let said = |element, name| each(&book, 0..book.len(), element).next()?.attribute(name);
        let sheets = package::sheets(&book, &package::links(&mut archive, BOOK));
        let path = sheets.into_iter().find(|(own, _)| own == name)?.1?;
        let part = archive.by_index(package::index_of(&archive, &path)?).ok()?;
        let (mut stored, mut zeros) = (Self::default(), Some(Vec::new()));
        stored.details.is_from_calc =
            said(&["fileVersion"], "appName").is_some_and(|name| name == "Calc");
        each_cell(BufReader::new(part), |position, cell| {
            let value = cell.value.as_deref().map(str::trim);
            let is_text =
                cell.has_own_string || cell.kind.as_deref() == Some("str") && value.is_some();
            stored.details.formulas += u64::from(cell.has_formula);
            match value.unwrap_or_default() {
                _ if !cell.has_formula => {}
                "" if !is_text => drop(stored.details.uncalculated.insert(position)),
                "0" if cell.kind.is_none() => zeros.iter_mut().for_each(|all| all.push(position)),
                _ => zeros = None,
            }
            let is_number = cell.kind.as_deref().is_none_or(|kind| kind == "n");
            if let Some(digits) = value.filter(|value| is_number && value::is_long_integer(value)) {
                stored.long_numbers.insert(position, digits.into());
            }
        })?;
        // A library that cannot calculate writes 0 for every result, and asks for them to be redone.
        let asks = said(&["calcPr"], "fullCalcOnLoad").is_some_and(|is| is == "1" || is == "true")
            && said(&["calcPr"], "calcId").as_deref() == Some(LIBRARIES_CALC_ID);
        stored.details.uncalculated.extend(zeros.filter(|_| asks).unwrap_or_default());
        Some(stored)
    }
}

fn each_cell(xml: impl BufRead, mut visit: impl FnMut(Position, RawCell)) -> Option<()> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let (mut next, mut cell, mut is_in_value) = ((0_u32, 0_u32), RawCell::default(), false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "row" => {
                    let number = attribute(&tag, "r").and_then(|row| row.parse::<u32>().ok());
                    next.0 = number.map_or(next.0, |number| number.saturating_sub(1));
                }
                "c" => {
                    next = attribute(&tag, "r")
                        .and_then(|name| package::position(&name))
                        .unwrap_or(next);
                    cell = RawCell { kind: attribute(&tag, "t"), ..RawCell::default() };
                }
                "f" => cell.has_formula = true,
                "is" => cell.has_own_string = true,
                "v" => (cell.value, is_in_value) = (Some(String::new()), true),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "row" => next = (next.0.saturating_add(1), 0),
                "c" => {
                    visit(next, std::mem::take(&mut cell));
                    next.1 += 1;
                }
                "v" => is_in_value = false,
                "sheetData" => return Some(()),
                _ => {}
            },
            Event::Eof => return Some(()),
            other if is_in_value => *cell.value.get_or_insert_default() += &text_of(&other),
            _ => {}
        }
    }
}

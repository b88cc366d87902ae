//! What the cells of an `.ods` file show, where that says more than their values.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::number_format::are_thousands;
use super::xml::{attribute, text_of};
use super::{Details, value};
use crate::read::container::archive;
use crate::read::source::Source;

const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;
/// The library bounds the repeats of the cells that it reads, and passes over those with no type.
const MOST_UNTYPED_BYTES: usize = 128 << 20;

/// A cell that may be repeated.
struct OdsCell {
    rows: Range<u32>,
    columns: Range<u32>,
    kind: Option<String>,
    value: Option<String>,
    has_formula: bool,
    /// The name of its own style, or else its column.
    style: Result<String, u32>,
    shown: String,
}

impl OdsCell {
    /// Its number's digits as they are shown, if that is a whole number and all of it is shown.
    fn shown_digits(&self) -> Option<String> {
        let value = self.value.as_deref().filter(|_| self.kind.as_deref() == Some("float"))?;
        let digits: String = self.shown.chars().filter(char::is_ascii_digit).collect();
        let is_zero_amount = value == "0" && self.shown.contains(['.', ',']);
        let is_whole = digits.trim_start_matches('0') == value.trim_start_matches('0');
        (is_whole && !digits.is_empty() && !is_zero_amount).then_some(digits)
    }

    /// Whether it shows leading zeros, or signs between its digits that do not mark thousands.
    fn shows_code(&self) -> bool {
        let groups: Vec<_> = self
            .shown
            .split(|c: char| !c.is_ascii_digit())
            .filter(|group| !group.is_empty())
            .collect();
        let inside = self.shown.trim_matches(|c: char| !c.is_ascii_digit());
        let lengths = groups.iter().map(|group| group.len());
        self.shown_digits().is_some_and(|digits| {
            digits.len() > 1 && digits.starts_with('0')
                || !are_thousands(&lengths.collect::<Vec<_>>(), inside.chars())
        })
    }
}

/// By the sheets' names.
pub(super) fn details(source: &Source) -> Option<BTreeMap<String, Details>> {
    let mut archive = archive::open(source).ok()?;
    let sheets = sheets(BufReader::new(archive.by_name("content.xml").ok()?))?;
    sheets.into_iter().map(|(name, cells)| Some((name, settled(&cells)?))).collect()
}

fn settled(cells: &[OdsCell]) -> Option<Details> {
    // `K-1234` is a code if `K-0012` is, with the same style.
    let codes: BTreeSet<_> =
        cells.iter().filter(|cell| cell.shows_code()).map(|cell| &cell.style).collect();
    let (mut details, mut room) = (Details::default(), MOST_UNTYPED_BYTES);
    for cell in cells {
        details.formulas += u64::from(cell.has_formula);
        let positions =
            cell.rows.clone().flat_map(|row| cell.columns.clone().map(move |column| (row, column)));
        let text = match (&cell.kind, &cell.value) {
            (None, None) => {
                let count = cell.rows.len().checked_mul(cell.columns.len())?;
                room =
                    room.checked_sub(count.checked_mul(cell.shown.len() + size_of::<String>())?)?;
                if cell.shown.is_empty() {
                    details.uncalculated.extend(positions);
                    continue;
                }
                &cell.shown
            }
            _ if codes.contains(&cell.style) && cell.shown_digits().is_some() => cell.shown.trim(),
            (_, Some(digits)) if value::is_long_integer(digits) => digits,
            _ => continue,
        };
        details.shown.extend(positions.map(|position| (position, text.into())));
    }
    Some(details)
}

/// The name of each, and its cells that are numbers or formulas, or have no type.
fn sheets(xml: impl BufRead) -> Option<Vec<(String, Vec<OdsCell>)>> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut sheets, mut rows, mut columns) = (Vec::<(String, Vec<OdsCell>)>::new(), 0..0, 0..0);
    let after = |last: &Range<u32>, tag: &BytesStart, count, most| {
        let count = attribute(tag, count).and_then(|count| count.parse().ok()).unwrap_or(1);
        last.end..last.end.saturating_add(count).min(most)
    };
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) => tag,
            Event::Eof => return Some(sheets),
            _ => continue,
        };
        match tag.local_name().as_ref() {
            "table" => {
                sheets.push((attribute(&tag, "name").unwrap_or_default(), Vec::new()));
                rows = 0..0;
            }
            "table-row" => {
                (rows, columns) = (after(&rows, &tag, "number-rows-repeated", MOST_ROWS), 0..0);
            }
            "table-cell" | "covered-table-cell" => {
                columns = after(&columns, &tag, "number-columns-repeated", MOST_COLUMNS);
                let lines = paragraphs(&mut reader)?;
                let cell = OdsCell {
                    rows: rows.clone(),
                    columns: columns.clone(),
                    kind: attribute(&tag, "value-type"),
                    value: attribute(&tag, "value"),
                    has_formula: attribute(&tag, "formula").is_some(),
                    style: attribute(&tag, "style-name").ok_or(columns.start),
                    shown: lines.join("\n"),
                };
                // A formula that gives an empty text has an empty paragraph.
                let is_untyped = cell.kind.is_none()
                    && (cell.has_formula && lines.is_empty() || !cell.shown.is_empty());
                if is_untyped || cell.value.is_some() || cell.has_formula && cell.kind.is_some() {
                    sheets.last_mut()?.1.push(cell);
                }
            }
            _ => {}
        }
    }
}

/// Reads to the end of a cell. The text of a comment or a drawing in it is left out.
fn paragraphs(reader: &mut Reader<impl BufRead>) -> Option<Vec<String>> {
    let (mut buffer, mut lines, mut depth, mut is_own) = (Vec::new(), Vec::new(), 0, false);
    loop {
        buffer.clear();
        let text = match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) => {
                depth += 1;
                if depth == 1 {
                    is_own = tag.local_name().as_ref() == "p";
                    lines.extend(is_own.then(String::new));
                }
                match tag.local_name().as_ref() {
                    "s" => {
                        let count = attribute(&tag, "c").and_then(|count| count.parse::<u8>().ok());
                        " ".repeat(count.unwrap_or(1).into())
                    }
                    "tab" => "\t".into(),
                    "line-break" => "\n".into(),
                    _ => continue,
                }
            }
            Event::End(_) if depth == 0 => return Some(lines),
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Eof => return None,
            other => text_of(&other),
        };
        if is_own && depth > 0 {
            *lines.last_mut()? += &text;
        }
    }
}

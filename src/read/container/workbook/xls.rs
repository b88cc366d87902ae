//! The number formats of the cells in an `.xls` file, from its records as [MS-XLS] names them.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use super::number_format::NumberFormat;
use super::{Details, LARGEST_WORKBOOK};
use crate::read::charset::Charset;
use crate::read::source::Source;

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const WRITE_ACCESS: u16 = 0x005C;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const XF: u16 = 0x00E0;
const RECALC_ID: u16 = 0x01C1;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;
const BIFF_8: u16 = 0x0600;

/// For the sheets with these `names`, which are in the file's order.
pub(super) fn details(source: &Source, names: &[String]) -> Option<BTreeMap<String, Details>> {
    let Some(stream) = stream(source) else { return Some(BTreeMap::new()) };
    let (mut codes, mut styles, mut starts) = (BTreeMap::new(), Vec::new(), Vec::new());
    let (mut is_unicode, mut was_calculated, mut is_from_calc) = (true, false, false);
    for (kind, data) in records(&stream) {
        match kind {
            BOF => is_unicode = word(data, 0) == Some(BIFF_8),
            FORMAT => codes.extend(word(data, 0).zip(format_code(data, is_unicode))),
            XF => styles.push(word(data, 2).unwrap_or_default()),
            BOUND_SHEET => starts.push(u32::from_le_bytes(*data.first_chunk()?) as usize),
            WRITE_ACCESS => {
                is_from_calc = data.get(3..).is_some_and(|user| user.starts_with(b"Calc "))
            }
            RECALC_ID => was_calculated = true,
            _ => {}
        }
    }
    let format =
        |id: &u16| NumberFormat::new((*id).into(), codes.get(id).map_or("", String::as_str));
    let formats: Vec<_> = styles.iter().map(format).map(Arc::new).collect();
    let sheets = names.iter().zip(starts).map(|(name, start)| {
        let details = sheet(
            stream.get(start..).unwrap_or_default(),
            &formats,
            was_calculated || is_from_calc,
        );
        (name.clone(), Details { is_from_calc, ..details })
    });
    Some(sheets.collect())
}

fn stream(source: &Source) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (cfb::CompoundFile::open(source.cursor(0)).ok()?, Vec::new());
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name))?;
    file.open_stream(name).ok()?.take(LARGEST_WORKBOOK).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn sheet(stream: &[u8], formats: &[Arc<NumberFormat>], was_calculated: bool) -> Details {
    let (mut details, mut has_result) = (Details::default(), was_calculated);
    for (kind, data) in records(stream) {
        let Some((row, column)) = word(data, 0).zip(word(data, 2)) else { continue };
        let cells = match kind {
            NUMBER | RK | FORMULA => 1,
            MUL_RK => data.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for cell in 0..cells {
            let format = word(data, 4 + 6 * cell).and_then(|style| formats.get(usize::from(style)));
            if let Some(format) = format.filter(|format| !format.is_plain()) {
                let position = (row.into(), u32::from(column) + cell as u32);
                details.formats.insert(position, Arc::clone(format));
            }
        }
        details.formulas += u64::from(kind == FORMULA);
        match data.get(6..14).filter(|_| kind == FORMULA) {
            Some([3, .., 0xFF, 0xFF]) => {
                details.uncalculated.insert((row.into(), column.into()));
            }
            Some(_) => has_result = true,
            None => {}
        }
    }
    // A library that cannot calculate writes an empty text for every result.
    details.uncalculated.retain(|_| !has_result);
    details
}

/// The kind and the data of each, to the end of the part that `stream` starts. Those of a chart
/// inside it are left out.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, len) = word(stream, 0).zip(word(stream, 2))?;
            let data;
            (data, stream) = stream[4..].split_at_checked(len.into())?;
            depth += i32::from(kind == BOF) - i32::from(kind == EOF);
            if depth <= 1 {
                return (depth == 1).then_some((kind, data));
            }
        }
    })
}

fn word(data: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*data.get(at..)?.first_chunk()?))
}

fn format_code(data: &[u8], is_unicode: bool) -> Option<String> {
    let (charset, start) = match is_unicode {
        true if data.get(4)? & 1 == 1 => (Charset::UTF_16LE, 5),
        true => (Charset::LATIN_1, 5),
        false => (Charset::WINDOWS_1252, 3),
    };
    Some(charset.decode(data.get(start..)?).text)
}

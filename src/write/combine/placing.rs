//! Moving each table's cells into the columns of the combination. The rows are CSV of our own making,
//! so a cell is copied as it is written, unless it is a number or a date to respell.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::ops::Range;

use super::{Arrangement, Combination, Gathered, JoinedColumn};
use crate::base::job;
use crate::format::Place;
use crate::format::table::{self, Amount, ColumnType, Date, DecimalMark, RowWriter};
use crate::issues::{Format, Refusal, RowContext, Stop};
use crate::read::charset::Charset;
use crate::write::{ChangeLog, Listed, Respelling};

const BLOCK_BYTES: u64 = 256 << 10;

/// The next whole rows of `rows`, after the start of one that was `left` over.
fn next_block(rows: &mut impl Read, left: &mut Vec<u8>) -> io::Result<Vec<u8>> {
    let mut block = std::mem::take(left);
    loop {
        let wanted = BLOCK_BYTES.max(block.len() as u64);
        block.reserve(wanted as usize);
        if rows.by_ref().take(wanted).read_to_end(&mut block)? == 0 {
            return Ok(block);
        }
        let (mut quotes, mut passed) = (memchr::memchr_iter(b'"', &block).count(), block.len());
        let is_outside = |&index: &usize| {
            quotes -= memchr::memchr_iter(b'"', &block[index..passed]).count();
            passed = index;
            quotes % 2 == 0
        };
        if let Some(last) = memchr::memrchr_iter(b'\n', &block).find(is_outside) {
            *left = block.split_off(last + 1);
            return Ok(block);
        }
    }
}

/// How one table's rows become those of the combination.
struct Placing {
    /// For each column, the table's own, and the types to respell its cells from and to.
    columns: Vec<Option<(usize, Option<[ColumnType; 2]>)>>,
    /// The source, and the line end.
    ending: String,
    separator: u8,
    /// A workbook shows thousands marks by its format. In a CSV they would only be misread.
    keeps_grouping: bool,
    lists_changes: bool,
}

#[derive(Default)]
struct PlacedRows {
    text: String,
    count: u64,
    /// The row among these and the column of each, its text before and after, and its row's key.
    respelled: Vec<(u64, usize, [String; 3])>,
}

/// A cell of our own CSV as it reads.
fn unquoted(written: &str) -> Cow<'_, str> {
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) if inside.contains('"') => inside.replace("\"\"", "\"").into(),
        inside => inside.unwrap_or(written).into(),
    }
}

impl Placing {
    fn block(&self, rows: &str) -> PlacedRows {
        let mut respelled = Vec::new();
        let (mut out, mut cells) =
            (String::with_capacity(rows.len() * 3 / 2), Vec::<Range<usize>>::new());
        let (bytes, writer) = (rows.as_bytes(), RowWriter::new(self.separator));
        let (mut start, mut is_quoted, mut count) = (0, false, 0);
        for index in memchr::memchr3_iter(self.separator, b'"', b'\n', bytes) {
            is_quoted ^= bytes[index] == b'"';
            if is_quoted || bytes[index] == b'"' {
                continue;
            }
            let is_last = bytes[index] == b'\n';
            cells.push(std::mem::replace(&mut start, index + 1)..index - usize::from(is_last));
            if !is_last {
                continue;
            }
            for (column, part) in self.columns.iter().enumerate() {
                let cell = part
                    .and_then(|(own, _)| cells.get(own))
                    .map_or("", |range| &rows[range.clone()]);
                match part
                    .and_then(|(_, types)| types)
                    .and_then(|types| self.respelled(&unquoted(cell), types))
                {
                    Some(new) => {
                        writer.write_cell(&new, 0, 2, &mut out);
                        // A workbook stores a number without any mark.
                        let is_seen = !self.keeps_grouping
                            || matches!(part, Some((_, Some([ColumnType::Date(_), _]))));
                        if self.lists_changes && is_seen && new != unquoted(cell) {
                            let mut texts = cells.iter().map(|own| unquoted(&rows[own.clone()]));
                            let key = texts.find(|own| !own.trim().is_empty()).unwrap_or_default();
                            respelled.push((
                                count,
                                column,
                                [unquoted(cell).into(), new, key.into()],
                            ));
                        }
                    }
                    None => out += cell,
                }
                out.push(self.separator.into());
            }
            out += &self.ending;
            cells.clear();
            count += 1;
        }
        PlacedRows { text: out, count, respelled }
    }

    fn respelled(&self, cell: &str, types: [ColumnType; 2]) -> Option<String> {
        match types {
            [ColumnType::Date(order), _] => Date::in_iso_form(cell, order),
            [ColumnType::Number(from), ColumnType::Number(to)] => {
                let is_bare =
                    cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'-'));
                // The column's census has read each cell that has a digit, but a repeated header.
                let mut new = (is_bare || Amount::read(cell, from).is_some())
                    .then(|| self.with_mark(cell, [from, to]))?;
                // `$3,459` would be read as thousands, and `$3,4590` is not.
                if !is_bare && Amount::read(&new, to).is_none() {
                    new.insert(new.rfind(|c: char| c.is_ascii_digit())? + 1, '0');
                }
                Some(new)
            }
            _ => None,
        }
    }

    fn with_mark(&self, cell: &str, marks: [DecimalMark; 2]) -> String {
        let [[decimal, thousands], [new_decimal, new_thousands]] = marks.map(DecimalMark::signs);
        let mut new = String::with_capacity(cell.len());
        for (index, c) in cell.char_indices() {
            // The point of `kr.` is no mark.
            let is_mark = index > 0 && cell.as_bytes()[index - 1].is_ascii_digit();
            match c {
                _ if is_mark && c == decimal => new.push(new_decimal),
                _ if is_mark && c == thousands => {
                    new.extend(self.keeps_grouping.then_some(new_thousands))
                }
                other => new.push(other),
            }
        }
        new
    }
}

impl Combination<'_> {
    /// Writes the header, and then the `rows` that were gathered.
    pub(super) fn place(
        &self,
        gathered: &Gathered,
        arrangement: &Arrangement,
        rows: &mut impl Read,
        changes: &mut ChangeLog,
        out: &mut dyn Write,
    ) -> Result<(), Stop> {
        let (is_csv, separator) = (self.format() == Format::Csv, gathered.separator);
        let encoding = self.choices.encoding.filter(|_| is_csv).unwrap_or(Charset::UTF_8);
        let (writer, width) = (RowWriter::new(separator), arrangement.columns.len() + 1);
        let (writer, mut header) = (writer.for_columns(width), String::new());
        let headings = arrangement.columns.iter().map(|column| &column.heading);
        for (column, heading) in headings.chain([&arrangement.source_heading]).enumerate() {
            // Trimming may have uncovered a sign.
            writer.write_cell(&self.guarded(heading, separator), column, width, &mut header);
        }
        header += "\r\n";
        table::quote_leading_id(&mut header, separator);
        if is_csv && encoding.is_unicode() && self.choices.bom != Some(false) {
            header.insert(0, '\u{FEFF}');
        }
        let encoded = |text: String| match encoding {
            Charset::UTF_8 => Ok(text.into_bytes()),
            other => other.encode(&text).ok_or(io::Error::from(io::ErrorKind::InvalidData)),
        };
        out.write_all(&encoded(header)?)?;
        let (mut written, all) = (0, gathered.rows());
        for (number, table) in gathered.tables.iter().enumerate() {
            let mut name = self.guarded(&table.name, separator);
            if let Some(character) = encoding.lacking(&table.name).next() {
                let place = Place::Cell { row: written + 1, column: width - 1, line: written + 2 };
                if !self.choices.allows_loss {
                    return Err(Refusal::Unfit { character, place, charset: encoding }.into());
                }
                name = encoding.with_question_marks(&name).into();
            }
            let mut ending = String::new();
            writer.write_cell(&name, 0, width, &mut ending);
            let columns = arrangement.columns.iter().map(|column| {
                column
                    .parts
                    .get(&number)
                    .map(|&(own, from)| (own, from.map(|from| [from, column.kind])))
            });
            let placing = Placing {
                columns: columns.collect(),
                ending: ending + "\r\n",
                separator,
                keeps_grouping: !is_csv,
                lists_changes: changes.is_wanted(),
            };
            let (mut own, mut left, expected) =
                (rows.by_ref().take(table.len), Vec::new(), written + table.rows);
            let blocks = std::iter::repeat_with(|| next_block(&mut own, &mut left));
            let blocks = blocks.take_while(|block| !block.as_ref().is_ok_and(Vec::is_empty));
            let place = |block: io::Result<Vec<u8>>| -> io::Result<_> {
                let mut placed =
                    placing.block(simdutf8::basic::from_utf8(&block?).map_err(io::Error::other)?);
                Ok((encoded(std::mem::take(&mut placed.text))?, placed))
            };
            job::in_order(blocks, place, |placed| -> Result<(), Stop> {
                let (bytes, PlacedRows { count, respelled, .. }) = placed?;
                let mut cells = respelled.into_iter().map(|(row, column, [before, after, key])| {
                    let (row, JoinedColumn { heading, kind, .. }) =
                        (written + row + 1, &arrangement.columns[column]);
                    let (place, heading) =
                        (Place::Cell { row, column, line: row + 1 }, heading.clone());
                    Respelling {
                        place,
                        before,
                        after,
                        kind: *kind,
                        context: RowContext { heading, key },
                    }
                });
                changes.noting(|list| {
                    cells.try_for_each(|cell| list(&table.origin, Listed::Respelled(&cell)))
                })?;
                written += count;
                self.progress.report(written, all)?;
                Ok(out.write_all(&bytes)?)
            })?;
            if written != expected {
                return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
            }
        }
        Ok(())
    }

    fn guarded<'a>(&self, cell: &'a str, separator: u8) -> Cow<'a, str> {
        if self.format() != Format::Csv || self.choices.skips_guard {
            return cell.into();
        }
        let lead = if table::looks_like_formula(cell) { "'" } else { "" };
        let inside = table::hazard::with_hidden_calls_guarded(cell, separator);
        format!("{lead}{}", inside.as_deref().unwrap_or(cell)).into()
    }
}

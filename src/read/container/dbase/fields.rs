//! The fields of a dBase table, and what each holds in a record or in the memo file.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::span::Span;
use crate::read::error::ReadError;
use crate::read::source::Source;

const END_OF_FIELDS: u8 = 0x0D;
const END_OF_TEXT: u8 = 0x1A;
/// Visual FoxPro's flags for a field.
const NULLABLE: u8 = 2;
const LONGEST_MEMO: u64 = 16 << 20;

pub(super) struct DbaseField {
    pub name: Vec<u8>,
    pub kind: u8,
    has_decimals: bool,
    /// In a record.
    pub range: Range<usize>,
    /// The bits of a record that say that it is null, and that its last byte is its length.
    null_bit: Option<usize>,
    length_bit: Option<usize>,
}

pub(super) enum FieldValue<'a> {
    Text(Cow<'a, [u8]>),
    /// A number, a date or nothing.
    Plain(String),
    /// What stands for a number that did not fit, and in GIS programs for none.
    Stars,
    /// A picture or the like.
    Binary,
    MissingMemo,
}

/// `None` unless they are well formed and fill a record.
pub(super) fn described(
    head: &[u8],
    is_visual: bool,
    record_len: usize,
) -> Option<Vec<DbaseField>> {
    let entries = head.as_chunks::<32>().0.iter().take_while(|entry| entry[0] != END_OF_FIELDS);
    // Clipper and FoxPro keep the high byte of a text's length where a number has its decimals.
    let is_wide =
        1 + entries.clone().map(|entry| usize::from(entry[16])).sum::<usize>() != record_len;
    let (mut fields, mut end, mut bits) = (Vec::new(), 1, 0..);
    for entry in entries {
        let kind =
            Some(entry[11]).filter(|kind| b"0BCDFGILMNPQTVWY".contains(kind) && entry[0] > b' ')?;
        let high = if is_wide && kind == b'C' { entry[17] } else { 0 };
        let start = end;
        end += usize::from(u16::from_le_bytes([entry[16], high]));
        let mut bit_if = |has_one: bool| has_one.then(|| bits.next()).flatten();
        fields.push(DbaseField {
            name: entry[..11].split(|&byte| byte == 0).next()?.trim_ascii_end().into(),
            kind,
            has_decimals: entry[17] > 0,
            range: start..end,
            length_bit: bit_if(matches!(kind, b'V' | b'Q')),
            null_bit: bit_if(is_visual && entry[18] & NULLABLE != 0),
        });
    }
    let flags = fields.iter().find(|field| field.is_hidden()).map_or(0..0, |own| own.range.clone());
    for bit in fields.iter_mut().flat_map(|field| [&mut field.null_bit, &mut field.length_bit]) {
        *bit = bit.map(|bit| flags.start * 8 + bit).filter(|bit| *bit < flags.end * 8);
    }
    // Some writers leave a spare byte or two.
    (!fields.is_empty() && (end..end + 3).contains(&record_len)).then_some(fields)
}

impl DbaseField {
    /// Whether it only holds the flags of the others.
    pub fn is_hidden(&self) -> bool {
        self.kind == b'0'
    }

    /// Without its padding.
    pub fn text<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        // What follows a NUL is left over from the writer's memory.
        let stored = &record[self.range.clone()];
        let text = &stored[..memchr::memchr(0, stored).unwrap_or(stored.len())];
        &text[..text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
    }

    pub fn read<'a>(&self, record: &'a [u8], memos: &Memos) -> FieldValue<'a> {
        let is_set =
            |bit: Option<usize>| bit.is_some_and(|bit| record[bit / 8] >> (bit % 8) & 1 == 1);
        let (stored, word) = (&record[self.range.clone()], self.text(record).trim_ascii());
        let digits = str::from_utf8(word).ok();
        FieldValue::Plain(match (self.kind, stored) {
            _ if is_set(self.null_bit) => String::new(),
            (b'C', _) => return FieldValue::Text(self.text(record).into()),
            (b'V', [text @ .., len]) if is_set(self.length_bit) => {
                return FieldValue::Text(text[..text.len().min((*len).into())].into());
            }
            (b'V', _) => return FieldValue::Text(stored.into()),
            (b'M', &[a, b, c, d]) if stored != b"    " => {
                return memos.text(u32::from_le_bytes([a, b, c, d]));
            }
            (b'I', &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).to_string(),
            (b'B' | b'Y' | b'T', _) if let Ok(eight) = stored.try_into() => match self.kind {
                b'B' => f64::from_le_bytes(eight).to_string(),
                b'Y' => currency(i64::from_le_bytes(eight)),
                _ => moment(u64::from_le_bytes(eight)),
            },
            (b'N' | b'F', _) if word.is_empty() => String::new(),
            (b'N' | b'F', _) if word.iter().all(|&byte| byte == b'*') => return FieldValue::Stars,
            (b'N' | b'F', _) => {
                match digits.map(|own| own.replacen(',', ".", self.has_decimals.into())) {
                    Some(plain) if plain.parse::<f64>().is_ok() => number(&plain),
                    _ => return FieldValue::Text(word.into()),
                }
            }
            (b'L', _) => match word.to_ascii_uppercase()[..] {
                [b'T' | b'Y'] => "TRUE".into(),
                [b'F' | b'N'] => "FALSE".into(),
                [] | [b'?'] => String::new(),
                _ => return FieldValue::Text(word.into()),
            },
            _ if stored.iter().all(|byte| b"\0 0".contains(byte)) => String::new(),
            (b'M', _) => {
                let block = digits.and_then(|digits| digits.parse().ok());
                return block.map_or(FieldValue::MissingMemo, |block| memos.text(block));
            }
            (b'D', _) => {
                match digits.filter(|own| own.len() == 8 && word.iter().all(u8::is_ascii_digit)) {
                    Some(date) => format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]),
                    None => return FieldValue::Text(word.into()),
                }
            }
            _ => return FieldValue::Binary,
        })
    }
}

/// As a spreadsheet takes it for a number: with a zero before the point, and no more digits than it keeps.
fn number(written: &str) -> String {
    const KEPT_DIGITS: usize = 15;
    match written.split_once('.') {
        _ if written.contains(['e', 'E']) => written.parse::<f64>().unwrap_or_default().to_string(),
        Some((whole @ ("" | "-"), decimals)) => number(&format!("{whole}0.{decimals}")),
        Some(_) if written.len() > KEPT_DIGITS => {
            written.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => written.into(),
    }
}

/// It counts ten-thousandths.
fn currency(units: i64) -> String {
    let (sign, size) = (if units < 0 { "-" } else { "" }, units.unsigned_abs());
    format!("{sign}{}.{:04}", size / 10_000, size % 10_000)
}

/// A Julian day in the low half, and the milliseconds since midnight in the high half.
fn moment(stored: u64) -> String {
    const DAY: u64 = 86_400;
    let seconds = (stored & 0xFFFF_FFFF) * DAY + ((stored >> 32) + 500) / 1000;
    let (julian, time) = (seconds / DAY, seconds % DAY);
    if !(1_721_426..=5_373_484).contains(&julian) {
        return String::new();
    }
    // Richards' algorithm.
    let e = 4 * (julian + 1401 + (4 * julian + 274_277) / 146_097 * 3 / 4 - 38) + 3;
    let h = e % 1461 / 4 * 5 + 2;
    let (day, month) = (h % 153 / 5 + 1, (h / 153 + 2) % 12 + 1);
    let year = e / 1461 + (14 - month) / 12 - 4716;
    format!(
        "{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}",
        time / 3600,
        time / 60 % 60,
        time % 60
    )
}

/// The file that has a table's long texts, if it is there.
pub(super) struct Memos {
    source: Option<Source>,
    is_foxpro: bool,
    block_len: u64,
}

impl Memos {
    pub fn beside(table: &Source, version: u8) -> Result<Self, ReadError> {
        let is_foxpro = matches!(version, 0x30..=0x32 | 0xF5 | 0xFB);
        let source = table.companion(if is_foxpro { "fpt" } else { "dbt" })?;
        let head = source.as_ref().map(|source| source.peek(Span::at(0, 22))).unwrap_or_default();
        let stated = match head[..] {
            [_, _, _, _, _, _, high, low, ..] if is_foxpro => u16::from_be_bytes([high, low]),
            [.., low, high] if version != 0x83 => u16::from_le_bytes([low, high]),
            _ => 0,
        };
        Ok(Self { source, is_foxpro, block_len: if stated == 0 { 512 } else { stated.into() } })
    }

    pub fn len(&self) -> u64 {
        self.source.as_ref().map_or(0, Source::len)
    }

    fn text(&self, block: u32) -> FieldValue<'static> {
        let start = u64::from(block) * self.block_len;
        let source = match &self.source {
            _ if block == 0 => return FieldValue::Plain(String::new()),
            Some(source) if start < source.len() => source,
            _ => return FieldValue::MissingMemo,
        };
        let len = match source.peek(Span::at(start, 8))[..] {
            [0, 0, 0, 1, a, b, c, d] if self.is_foxpro => u32::from_be_bytes([a, b, c, d]),
            [0, 0, 0, 0 | 2, _, _, _, _] if self.is_foxpro => return FieldValue::Binary,
            _ if self.is_foxpro => return FieldValue::MissingMemo,
            [0xFF, 0xFF, 8, 0, a, b, c, d] => u32::from_le_bytes([a, b, c, d]).saturating_sub(8),
            // dBase III has no length, but a mark at the end.
            _ => {
                let ended = [1 << 10, 64 << 10, LONGEST_MEMO].into_iter().find_map(|reach| {
                    let mut text = source.peek(Span::at(start, reach));
                    text.truncate(memchr::memchr(END_OF_TEXT, &text)?);
                    Some(text)
                });
                return ended.map_or(FieldValue::MissingMemo, |text| FieldValue::Text(text.into()));
            }
        };
        let text = source.peek(Span::at(start + 8, LONGEST_MEMO.min(len.into())));
        if text.len() == len as usize {
            FieldValue::Text(text.into())
        } else {
            FieldValue::MissingMemo
        }
    }
}

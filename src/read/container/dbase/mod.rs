//! dBase III, IV and FoxPro tables. One holds a single table, so it is unwrapped to that and not listed.
//!
//! The crates for this format decode the text themselves, where its bytes are what is wanted here.

mod fields;

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::records::{RecordCell, Records};
use super::{MemberKind, Opening};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::read::error::{Damage, Fault, ReadCause, ReadError};
use crate::read::input::{Input, Unwrapping};
use crate::read::source::{Origin, Source};
use fields::{DbaseField, Memos};

const DOUBLE_BYTE: [Charset; 2] = [Charset::called("GBK"), Charset::called("Shift_JIS")];
/// The files beside a table that belong to it.
pub const COMPANIONS: [&str; 3] = ["cpg", "dbt", "fpt"];
pub const LANGUAGE_BYTE: usize = 29;
/// Language bytes in hex, and the code page that they name.
const LANGUAGES: &str = "01 09 0B 0D 0F 11 15 18 19 1B=cp437,02 0A 0E 10 12 14 16 1A 1D 25 37=cp850,\
    03 57 58 59=cp1252,04=macintosh,08 17 66=cp865,13 7B=cp932,1C 6C=cp863,1F 22 23 40 64 87=cp852,\
    24=cp860,26 65=cp866,4D 7A=cp936,4E 79=cp949,4F 78=cp950,50 7C=cp874,67=cp861,6A 86=cp737,\
    6B 88=cp857,7D=cp1255,7E=cp1256,96=x-mac-cyrillic,97=x-mac-ce,98=x-mac-greek,C8=cp1250,\
    C9=cp1251,CA=cp1254,CB=cp1253,CC=cp1257";

/// The files that belong to the one at `path`, if that is named as a table. They need not exist.
pub fn companions_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_table = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("dbf"));
    let extensions = COMPANIONS.into_iter().filter(move |_| is_table);
    extensions
        .flat_map(|own| [own.into(), own.to_uppercase()])
        .map(|own: String| path.with_extension(own))
}

/// The name of the encoding that a language `byte` stands for.
pub fn code_page(byte: u8) -> Option<&'static str> {
    let mut pages = LANGUAGES.split(',').filter_map(|entry| entry.split_once('='));
    pages.find(|(bytes, _)| bytes.contains(&format!("{byte:02X}"))).map(|(_, name)| name)
}

/// Whether `head` is the start of a table that is read here.
pub fn starts(head: &[u8]) -> bool {
    DbaseLayout::of(head).is_some()
}

/// Gives the encoding that some texts are read in, from their bytes and the label that is declared for them.
pub type EncodingJudge<'a> = dyn Fn(Vec<u8>, Option<&str>) -> Option<Charset> + 'a;

struct DbaseLayout {
    fields: Vec<DbaseField>,
    records: u64,
    start: u64,
    record_len: usize,
}

impl DbaseLayout {
    /// It has no signature, but a date, lengths that add up, and a description of each field.
    fn of(head: &[u8]) -> Option<Self> {
        // Level 7 has another head, and the last of these bytes says that it is encrypted.
        let [version, _, 0..=12, 0..=31, a, b, c, d, e, f, g, h, _, _, _, 0, ..] = *head else {
            return None;
        };
        let (start, record_len) = (u16::from_le_bytes([e, f]), u16::from_le_bytes([g, h]).into());
        let described = head.get(32..usize::from(start)).filter(|_| version & 7 != 4)?;
        let fields = fields::described(described, matches!(version, 0x30..=0x32), record_len)?;
        let records = u32::from_le_bytes([a, b, c, d]).into();
        Some(Self { fields, records, start: start.into(), record_len })
    }

    /// Gives `visit` each record that is not deleted. Tells how many are, and whether any is missing.
    fn each_record(
        &self,
        source: &Source,
        progress: &Progress,
        mut visit: impl FnMut(&[u8]) -> Result<(), ReadCause>,
    ) -> Result<(u64, bool), ReadCause> {
        let present = source.len().saturating_sub(self.start) / self.record_len as u64;
        let mut stream = BufReader::with_capacity(64 << 10, source.cursor(self.start));
        let (mut record, mut deleted) = (vec![0; self.record_len], 0);
        for number in 0..present {
            progress.report(number, present).map_err(|_| ReadCause::Cancelled)?;
            stream.read_exact(&mut record)?;
            match record[0] {
                b'*' => deleted += 1,
                // A program that has crashed leaves more records than it has counted.
                b' ' => visit(&record)?,
                _ if number >= self.records => break,
                0x1A => return Ok((deleted, true)),
                _ => visit(&record)?,
            }
        }
        Ok((deleted, present < self.records))
    }

    /// The encoding in which all the text is whole but for the ends of full fields, if some of those
    /// are cut. The bytes have to show that it is no encoding of single bytes.
    fn encoding_of_cuts(
        &self,
        source: &Source,
        declared: Option<Charset>,
        progress: &Progress,
    ) -> Result<Option<Charset>, ReadCause> {
        const TELLING_TEXTS: u64 = 8;
        let declared = declared.filter(|own| !own.is_single_byte() && own.code_unit() == 1);
        // Each with how many texts speak for it, and how many are cut.
        let mut fitting: Vec<_> = [Charset::UTF_8]
            .into_iter()
            .chain(declared)
            .chain(DOUBLE_BYTE)
            .map(|own| (own, 0, 0))
            .collect();
        self.each_record(source, progress, |record| {
            for field in self.fields.iter().filter(|field| field.kind == b'C') {
                let text = field.text(record);
                fitting.retain_mut(|(encoding, telling, cut)| {
                    if text.is_ascii() {
                        return true;
                    }
                    let Some((whole, rest)) = without_cut(text, *encoding) else { return false };
                    let mut pairs = whole.chars().zip(whole.chars().skip(1));
                    *telling += u64::from(match *encoding == Charset::UTF_8 {
                        true => !whole.is_ascii(),
                        false => pairs.any(|(one, next)| one.min(next) >= '\u{3000}'),
                    });
                    *cut += u64::from(rest > 0);
                    rest == 0 || text.len() == field.range.len()
                });
            }
            Ok(())
        })?;
        let is_shown = |&(encoding, telling, cut): &(Charset, u64, u64)| match encoding {
            _ if Some(encoding) == declared => telling > 0 || encoding == Charset::UTF_8,
            _ if encoding == Charset::UTF_8 => telling > 0,
            _ => telling >= TELLING_TEXTS + cut.min(telling / 2),
        };
        Ok(fitting.into_iter().find(is_shown).filter(|own| own.2 > 0).map(|own| own.0))
    }

    /// Some of the texts beyond ASCII, one a line, without what would be a cut in `encoding`.
    fn whole_texts(
        &self,
        source: &Source,
        encoding: Charset,
        progress: &Progress,
    ) -> Result<Vec<u8>, ReadCause> {
        const ENOUGH: usize = 64 << 10;
        let mut texts = Vec::new();
        self.each_record(source, progress, |record| {
            let all = self
                .fields
                .iter()
                .filter(|field| field.kind == b'C')
                .map(|field| field.text(record));
            let is_room = texts.len() < ENOUGH;
            for text in all.filter(|text| is_room && !text.is_ascii()) {
                let cut = without_cut(text, encoding).map_or(0, |(_, cut)| cut);
                texts.extend(text[..text.len() - cut].iter().chain(b"\n"));
            }
            Ok(())
        })?;
        Ok(texts)
    }
}

/// The whole characters of `text`, and how many bytes of one more follow. `None` if it is malformed.
fn without_cut(text: &[u8], charset: Charset) -> Option<(String, usize)> {
    let is_start = |rest: &[u8]| match charset {
        _ if rest.is_empty() => true,
        Charset::UTF_8 => str::from_utf8(rest)
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none()),
        _ => matches!(rest, [0x81..=0xFE]),
    };
    (0..=text.len().min(3)).find_map(|cut| {
        let (whole, rest) = text.split_at(text.len() - cut);
        let whole = is_start(rest).then(|| charset.decode(whole))?;
        (whole.malformed == 0).then_some((whole.text, cut))
    })
}

/// The name in a `.cpg` file, as other programs would spell it.
fn cpg_label(cpg: &Source) -> Option<String> {
    let text = String::from_utf8_lossy(&cpg.peek(Span::at(0, 60))).to_uppercase();
    let name = text.trim_start_matches('\u{FEFF}').lines().next()?.trim();
    let name = name.trim_start_matches("ANSI ").trim_start_matches("OEM ");
    Some(match (name, name.strip_prefix("8859")) {
        ("", _) => return None,
        ("65001", _) => "UTF-8".into(),
        (_, Some(part)) => format!("ISO-8859-{}", part.trim_start_matches(['-', '_'])),
        _ if name.parse::<u16>().is_ok() => format!("cp{name}"),
        _ => name.into(),
    })
}

/// With its records as the body, if it is such a table.
pub fn unwrapped(
    input: Input,
    judge: &EncodingJudge,
    progress: &Progress,
) -> Result<Input, ReadError> {
    let source = &input.body;
    // Most files are ruled out by their date.
    let may_be = matches!(source.peek(Span::at(0, 4))[..], [_, _, 0..=12, 0..=31]);
    let head = if may_be { source.peek(Span::at(0, 64 << 10)) } else { Vec::new() };
    let Some(layout) = DbaseLayout::of(&head) else { return Ok(input) };
    let cpg = source.companion("cpg")?.as_ref().and_then(cpg_label);
    let memos = Memos::beside(source, head[0])?;
    let read = || {
        let language = head[LANGUAGE_BYTE];
        let label = cpg.as_deref().or(code_page(language));
        let declared = label.and_then(|name| Charset::for_name(name).ok());
        let mut cut_in = layout.encoding_of_cuts(source, declared, progress)?;
        // Cyrillic of even length passes for GBK, and two Western letters can be UTF-8 by chance.
        if let Some(suspected) = cut_in.filter(|&own| Some(own) != declared) {
            let read_as = judge(layout.whole_texts(source, suspected, progress)?, label);
            let is_alike = |own: Charset| {
                !own.is_single_byte() && (own == Charset::UTF_8) == (suspected == Charset::UTF_8)
            };
            cut_in = cut_in.filter(|_| read_as.is_some_and(is_alike));
        }
        let shown = || layout.fields.iter().filter(|field| !field.is_hidden());
        let (mut records, mut cut, mut binary, mut missing) = (Records::new(), 0, 0, 0);
        records.push(shown().map(|field| RecordCell::Text(field.name[..].into())))?;
        let (mut starred, mut kept) = (0, 0_u64);
        let (deleted, is_short) = layout.each_record(source, progress, |record| {
            kept += 1;
            let cells: Vec<_> = shown().map(|field| field.read(record, &memos)).collect();
            Ok(records.push(cells.iter().zip(shown()).map(|(cell, field)| match cell {
                fields::FieldValue::Plain(plain) => RecordCell::Plain(plain),
                fields::FieldValue::Text(text) => {
                    let may_be_cut = field.kind == b'C' && text.len() == field.range.len();
                    let ending =
                        cut_in.filter(|_| may_be_cut).and_then(|own| without_cut(text, own));
                    let Some((_, rest @ 1..)) = ending else {
                        return RecordCell::Text(text[..].into());
                    };
                    cut += 1;
                    let gap = if cut_in == Some(Charset::UTF_8) { "\u{FFFD}" } else { "?" };
                    RecordCell::Text(Cow::Owned(
                        [&text[..text.len() - rest], gap.as_bytes()].concat(),
                    ))
                }
                fields::FieldValue::Stars => {
                    starred += 1;
                    RecordCell::Plain("")
                }
                other => {
                    *if matches!(other, fields::FieldValue::Binary) {
                        &mut binary
                    } else {
                        &mut missing
                    } += 1;
                    RecordCell::Plain("")
                }
            }))?)
        })?;
        let lacks_memos = (missing > 0).then_some(Damage::MissingMemos(missing));
        records.damage = is_short.then_some(Damage::CutShort).or(lacks_memos);
        let stem = source.origin().file_name().and_then(|name| name.file_stem());
        let name = stem.map_or("table".into(), |stem| stem.to_string_lossy().into());
        let container = source.origin().clone().into();
        let origin = &Origin::Member { container, kind: MemberKind::Sheet, name };
        // Any number of records can share one long memo.
        let size_limit = (source.len() + memos.len()).saturating_mul(16).max(64 << 20);
        let table = records.into_input(source, &Opening { origin, size_limit, progress })?;
        let uncounted = (kept + deleted).saturating_sub(layout.records);
        Ok((table.body, Unwrapping::Dbase { language, deleted, cut, binary, starred, uncounted }))
    };
    let (body, step) = read().map_err(|cause: ReadCause| match cause {
        ReadCause::UnpacksTooLarge { .. } => source.error(Fault::Damaged.into()),
        other => source.error(other),
    })?;
    let steps = input.steps.iter().copied().chain([step]).collect();
    Ok(Input { body, steps, cpg, ..input })
}

//! Text over its bytes over what they said, in columns. It is the model of every such picture.

use std::ops::Range;

use super::playground::Playground;
use crate::base::span::Span;
use crate::read::charset::{Charset, Content, Reader, Unit};
use crate::read::source::{Origin, Source};
use crate::repair::{Edit, Fidelity, Layer, Repair};
use crate::report::phrase;

/// A stretch of columns. A column is as wide as a byte.
pub type Across = Range<f32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlignedMark {
    /// The same in every row.
    Plain,
    Changed,
    Guessed,
    Lost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AlignedCell {
    pub across: Across,
    /// A byte is two hex digits, or `??` if it is lost.
    pub text: String,
    pub mark: AlignedMark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Garbled,
    Bytes,
    Meant,
}

#[derive(Clone, Debug)]
pub struct AlignedRow {
    pub kind: RowKind,
    /// Empty for a row that only keeps its room.
    pub label: &'static str,
    pub charset: Option<Charset>,
    pub cells: Vec<AlignedCell>,
}

/// It has a row at least, and the last one is what was meant.
#[derive(Clone, Debug)]
pub struct Alignment {
    pub rows: Vec<AlignedRow>,
    /// Which bytes of the source stand where.
    sources: Vec<(Across, Span)>,
}

pub fn overlap(one: &Across, other: &Across) -> bool {
    const ROUNDING: f32 = 0.01;
    one.start.max(other.start) + ROUNDING < one.end.min(other.end)
}

impl AlignedRow {
    fn new(
        kind: RowKind,
        label: &'static str,
        charset: Option<Charset>,
        cells: Vec<AlignedCell>,
    ) -> Self {
        Self { kind, label, charset, cells }
    }

    pub fn within(&self, across: &Across) -> impl Iterator<Item = &AlignedCell> {
        let later =
            &self.cells[self.cells.partition_point(|cell| cell.across.end <= across.start)..];
        later
            .iter()
            .take_while(|cell| cell.across.start < across.end)
            .filter(|cell| overlap(&cell.across, across))
    }

    pub fn text_within(&self, across: &Across) -> String {
        let texts: Vec<_> = self.within(across).map(|cell| cell.text.as_str()).collect();
        texts.join(if self.kind == RowKind::Bytes { " " } else { "" })
    }
}

impl Alignment {
    /// `spans` are the bytes of each character of `text`, if it is of a source.
    pub fn of_repair(text: &str, spans: &[Span], repair: Option<&Repair>) -> Self {
        let edits = repair.map_or(&[][..], |repair| &repair.edits);
        // What was altered afterwards shows as a guess in the bytes.
        let layers = repair
            .iter()
            .flat_map(|repair| &repair.chain.0)
            .filter(|layer| !matches!(layer, Layer::Altered { .. }));
        let layers = &layers.copied().collect::<Vec<_>>();
        let mut rows = vec![AlignedRow::new(RowKind::Garbled, "you see", None, Vec::new())];
        for layer in layers {
            if let Layer::Misread(misreading) = layer {
                let label = if rows.len() == 1 { "the bytes they were" } else { "their bytes" };
                rows.push(AlignedRow::new(
                    RowKind::Bytes,
                    label,
                    Some(misreading.read_as),
                    Vec::new(),
                ));
            }
            rows.push(AlignedRow::new(RowKind::Garbled, "which said", None, Vec::new()));
        }
        let last = rows.len() - 1;
        rows[last] = AlignedRow::new(
            RowKind::Meant,
            if last == 0 { "it says" } else { "it said" },
            None,
            Vec::new(),
        );
        let mut add = |part: &str, edit: Option<&Edit>| {
            let start = rows[0].cells.last().map_or(0.0, |cell| cell.across.end);
            let replayed = replay(part, start, layers, edit).filter(|cells| {
                edit.is_none_or(|edit| {
                    cells[last].iter().map(|cell| &*cell.text).collect::<String>() == edit.text
                })
            });
            let cells = replayed
                .or_else(|| Some(approximate(part, start, layers, edit?)))
                .unwrap_or_default();
            rows.iter_mut().zip(cells).for_each(|(row, cells)| row.cells.extend(cells));
        };
        let mut passed = 0;
        for edit in edits {
            add(&text[passed..edit.range.start], None);
            add(&text[edit.range.clone()], Some(edit));
            passed = edit.range.end;
        }
        add(&text[passed..], None);
        let sources = rows[0]
            .cells
            .iter()
            .map(|cell| cell.across.clone())
            .zip(spans.iter().copied())
            .collect();
        Self { rows, sources }
    }

    /// The bytes in `span` over their `right` reading, and under a `wrong` one if there is one.
    pub fn of_bytes(right: &Reader, wrong: Option<&Reader>, span: Span) -> Self {
        let bytes =
            byte_cells(&right.source().peek(span), 0.0..span.len() as f32, AlignedMark::Plain);
        let reading = |reader: &Reader| {
            let shifted = |unit: Unit| {
                let own = unit.span.within(span);
                Unit { span: Span::at(own.start - span.start, own.len()), ..unit }
            };
            over_bytes(
                &bytes,
                reader.units(span).into_iter().map(shifted).filter(|unit| !unit.span.is_empty()),
            )
        };
        let wrong_row = wrong.map(|wrong| {
            AlignedRow::new(RowKind::Garbled, "you see", Some(wrong.charset()), reading(wrong))
        });
        let right_row =
            AlignedRow::new(RowKind::Meant, "it says", Some(right.charset()), reading(right));
        let sources = bytes
            .iter()
            .zip(span.start..)
            .map(|(cell, offset)| (cell.across.clone(), Span::at(offset, 1)))
            .collect();
        let rows = wrong_row
            .into_iter()
            .chain([AlignedRow::new(RowKind::Bytes, "bytes", None, bytes), right_row]);
        Self { rows: rows.collect(), sources }
    }

    pub fn of_playground(playground: &Playground) -> Self {
        let mut rows: Vec<AlignedRow> = Vec::new();
        for (stage, layer) in playground.stages().iter().zip(&playground.layers).rev() {
            let (written, read) = (&stage.written, units(&stage.written.bytes, layer.read_as));
            let bytes = match rows.last() {
                None => {
                    byte_cells(&written.bytes, 0.0..written.bytes.len() as f32, AlignedMark::Plain)
                }
                Some(above) => {
                    let (mut shares, mut end) = (shares(&above.cells).into_iter(), 0.0);
                    let under = |unit: &Unit| {
                        let start = end;
                        end = shares
                            .by_ref()
                            .take(unit.content.chars().count())
                            .last()
                            .map_or(end, |last| last.1.end);
                        byte_cells(
                            &written.bytes[unit.span.start as usize..unit.span.end as usize],
                            start..end,
                            AlignedMark::Plain,
                        )
                    };
                    read.iter().flat_map(under).collect()
                }
            };
            if rows.is_empty() {
                rows.push(AlignedRow::new(
                    RowKind::Garbled,
                    "you see",
                    Some(layer.read_as),
                    over_bytes(&bytes, read),
                ));
            }
            let mut said = over_bytes(&bytes, written.units.iter().map(|&(unit, _)| unit));
            for (cell, _) in
                said.iter_mut().zip(&written.units).filter(|(_, (_, is_held))| !is_held)
            {
                cell.mark = AlignedMark::Lost;
            }
            rows.push(AlignedRow::new(RowKind::Bytes, "bytes", None, bytes));
            rows.push(AlignedRow::new(
                RowKind::Garbled,
                "which said",
                Some(layer.written_as),
                said,
            ));
        }
        if let [seen, .., typed] = &mut rows[..] {
            (typed.kind, typed.label) = (RowKind::Meant, "it said");
            if playground.is_brought_back {
                *seen = AlignedRow::new(
                    RowKind::Meant,
                    "brought back",
                    typed.charset,
                    brought_back(playground, typed),
                );
            }
        }
        Self { rows, sources: Vec::new() }
    }

    /// Adds an empty row on top, so that the others stay where they are when one comes there.
    pub fn keep_room_above(&mut self) {
        self.rows.insert(0, AlignedRow::new(RowKind::Garbled, "", None, Vec::new()));
    }

    pub fn meant(&self) -> &[AlignedCell] {
        self.rows.last().map_or(&[], |row| &row.cells)
    }

    pub fn width(&self) -> f32 {
        self.meant().last().map_or(0.0, |cell| cell.across.end)
    }

    pub fn span_of(&self, across: &Across) -> Option<Span> {
        self.sources
            .iter()
            .filter(|(own, _)| overlap(own, across))
            .map(|&(_, span)| span)
            .reduce(Span::joined)
    }

    pub fn place_of(&self, span: Span) -> Option<Across> {
        let mut found =
            self.sources.iter().filter(|(_, own)| own.overlaps(span)).map(|(across, _)| across);
        let first = found.next()?;
        Some(first.start..found.next_back().unwrap_or(first).end)
    }

    /// Lines of at most `columns`, which break between the characters that were meant.
    pub fn lines(&self, columns: f32) -> Vec<Across> {
        let (mut lines, mut start) = (Vec::new(), 0.0);
        while start < self.width() {
            let fitting = self.meant().partition_point(|cell| cell.across.end <= start + columns);
            let end = self.meant()[..fitting]
                .last()
                .map(|cell| cell.across.end)
                .filter(|&end| end > start);
            lines.push(start..end.unwrap_or(start + columns));
            start = end.unwrap_or(start + columns);
        }
        lines
    }
}

/// The cells of each row for `part`, by taking the layers of `edit` off. What is not edited stays.
fn replay(
    part: &str,
    start: f32,
    layers: &[Layer],
    edit: Option<&Edit>,
) -> Option<Vec<Vec<AlignedCell>>> {
    edit.is_none_or(|edit| edit.fidelity != Fidelity::Guessed).then_some(())?;
    let mut own = edit
        .iter()
        .flat_map(|edit| &edit.chain.0)
        .filter(|layer| !matches!(layer, Layer::Altered { .. }))
        .peekable();
    let mut rows = vec![seen(part, start, edit)];
    for layer in layers {
        let above = rows.last()?.clone();
        match (
            layer,
            own.next_if(|own| std::mem::discriminant(*own) == std::mem::discriminant(layer)),
        ) {
            (_, Some(Layer::Misread(misreading))) => {
                let (mut bytes, mut cells) = (Vec::new(), Vec::new());
                for (c, across) in shares(&above) {
                    let behind = misreading.read_as.bytes_behind(c.encode_utf8(&mut [0; 4]))?;
                    cells.extend(byte_cells(&behind, across, AlignedMark::Changed));
                    bytes.extend(behind);
                }
                let said = over_bytes(&cells, units(&bytes, misreading.written_as));
                rows.extend([cells, said]);
            }
            (_, Some(other)) => {
                let text = other.undo(&above.iter().map(|cell| &*cell.text).collect::<String>())?;
                let across = start..above.last()?.across.end;
                // A font reorders its glyphs, so only whole words line up.
                let is_word = matches!(other, Layer::Font { .. });
                rows.push(if is_word {
                    vec![AlignedCell { across, text, mark: AlignedMark::Changed }]
                } else {
                    spread(&text, across, AlignedMark::Changed)
                });
            }
            (Layer::Misread(_), None) => {
                let ascii = shares(&above).into_iter().filter(|(c, _)| c.is_ascii());
                rows.push(
                    ascii
                        .flat_map(|(c, across)| byte_cells(&[c as u8], across, AlignedMark::Plain))
                        .collect(),
                );
                rows.push(above);
            }
            (_, None) => rows.push(above),
        }
    }
    Some(rows)
}

/// For an edit that cannot be replayed, since a byte was lost or has been guessed.
fn approximate(part: &str, start: f32, layers: &[Layer], edit: &Edit) -> Vec<Vec<AlignedCell>> {
    let top = seen(part, start, Some(edit));
    let across = start..top.last().map_or(start, |cell| cell.across.end);
    let mark =
        if edit.fidelity == Fidelity::Lost { AlignedMark::Lost } else { AlignedMark::Guessed };
    let mut texts = vec![edit.text.clone()];
    for layer in layers.iter().skip(1).rev() {
        let later = match layer {
            Layer::Misread(misreading) if mark == AlignedMark::Guessed => {
                misreading.garble(&texts[0])
            }
            _ => None,
        };
        texts.insert(0, later.unwrap_or_else(|| texts[0].clone()));
    }
    let mut rows = vec![top];
    for (layer, text) in layers.iter().zip(texts) {
        if let Layer::Misread(misreading) = layer {
            let remains =
                |(c, across): (char, Across)| match misreading.read_as.bytes_behind(&c.to_string())
                {
                    Some(bytes) if !c.is_ascii() && rows.len() == 1 => {
                        byte_cells(&bytes, across, AlignedMark::Changed)
                    }
                    _ => vec![AlignedCell { across, text: "??".into(), mark: AlignedMark::Lost }],
                };
            let bytes = match misreading
                .written_as
                .encode(&text)
                .filter(|_| mark == AlignedMark::Guessed)
            {
                Some(bytes) => byte_cells(&bytes, across.clone(), mark),
                None => shares(&rows[0]).into_iter().flat_map(remains).collect(),
            };
            rows.push(bytes);
        }
        rows.push(spread(&text, across.clone(), mark));
    }
    rows
}

/// Each character is as wide as the bytes that it was.
fn seen(part: &str, mut end: f32, edit: Option<&Edit>) -> Vec<AlignedCell> {
    let read_as = edit.and_then(|edit| match edit.chain.0.first()? {
        Layer::Misread(misreading) => Some(misreading.read_as),
        _ => None,
    });
    let cell = |c: char| {
        let (text, start) = (c.to_string(), end);
        end += read_as
            .and_then(|charset| charset.bytes_behind(&text))
            .map_or(1, |bytes| bytes.len()) as f32;
        AlignedCell {
            across: start..end,
            text,
            mark: if edit.is_some() { AlignedMark::Changed } else { AlignedMark::Plain },
        }
    };
    part.chars().map(cell).collect()
}

fn brought_back(playground: &Playground, typed: &AlignedRow) -> Vec<AlignedCell> {
    let undone = playground.undone(&playground.result()).unwrap_or_else(|| playground.result());
    if undone.chars().count() != typed.cells.len() {
        return spread(
            &undone,
            0.0..typed.cells.last().map_or(0.0, |cell| cell.across.end),
            AlignedMark::Lost,
        );
    }
    let cell = |(c, typed): (char, &AlignedCell)| match c.to_string() {
        text if text == typed.text => typed.clone(),
        text => AlignedCell { across: typed.across.clone(), text, mark: AlignedMark::Lost },
    };
    undone.chars().zip(&typed.cells).map(cell).collect()
}

fn units(bytes: &[u8], charset: Charset) -> Vec<Unit> {
    let source = Source::from_bytes(Origin::PastedBytes, bytes);
    Reader::new(source.clone(), charset).units(source.whole())
}

/// The part of `across` that the item at `place` gets, among `count`.
fn share(across: &Across, place: usize, count: usize) -> Across {
    let at =
        |place: usize| across.start + (across.end - across.start) * place as f32 / count as f32;
    at(place)..at(place + 1)
}

fn shares(cells: &[AlignedCell]) -> Vec<(char, Across)> {
    let mut shares = Vec::new();
    for AlignedCell { across, text, .. } in cells {
        let count = text.chars().count();
        shares.extend(text.chars().enumerate().map(|(place, c)| (c, share(across, place, count))));
    }
    shares
}

/// Evenly, with a mark staying on its letter.
fn spread(text: &str, across: Across, mark: AlignedMark) -> Vec<AlignedCell> {
    let mut clusters: Vec<_> =
        unicode_segmentation::UnicodeSegmentation::graphemes(text, true).collect();
    clusters.resize(clusters.len().max(1), "");
    let cell = |(place, text): (usize, &&str)| AlignedCell {
        across: share(&across, place, clusters.len()),
        text: (*text).into(),
        mark,
    };
    clusters.iter().enumerate().map(cell).collect()
}

fn byte_cells(bytes: &[u8], across: Across, mark: AlignedMark) -> Vec<AlignedCell> {
    let cell = |(place, &byte)| AlignedCell {
        across: share(&across, place, bytes.len()),
        text: phrase::hex(&[byte]),
        mark,
    };
    bytes.iter().enumerate().map(cell).collect()
}

/// The spans of `units` count among `bytes`.
fn over_bytes(bytes: &[AlignedCell], units: impl IntoIterator<Item = Unit>) -> Vec<AlignedCell> {
    let cell = |Unit { span, content }| AlignedCell {
        across: bytes[span.start as usize].across.start..bytes[span.end as usize - 1].across.end,
        text: content.chars().collect(),
        mark: match content {
            Content::Malformed => AlignedMark::Lost,
            Content::Char(c) if c.is_ascii() && span.len() == 1 => AlignedMark::Plain,
            _ => AlignedMark::Changed,
        },
    };
    units.into_iter().filter(|unit| !unit.span.is_empty()).map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repair::{Options, diagnose};

    /// What each row has under the last character.
    fn last_column(text: &str) -> Vec<String> {
        let diagnosis = diagnose(text, Options::ALONE);
        let alignment = Alignment::of_repair(text, &[], diagnosis.repairs().next());
        let last = &alignment.meant().last().unwrap().across;
        alignment.rows.iter().map(|row| row.text_within(last)).collect()
    }

    #[test]
    fn each_layer_adds_its_rows() {
        assert_eq!(last_column("cafÃ©"), ["Ã©", "C3 A9", "é"]);
        assert_eq!(last_column("cafÃƒÂ©"), ["ÃƒÂ©", "C3 83 C2 A9", "Ã©", "C3 A9", "é"]);
        assert_eq!(last_column("caf%C3%A9"), ["%C3%A9", "é"]);
    }

    #[test]
    fn a_byte_that_is_gone_is_shown_as_such() {
        assert_eq!(last_column("â€œHelloâ€?"), ["â€?", "E2 80 ??", "\u{FFFD}"]);
    }
}

//! Decoding any window of a source, without decoding what comes before it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::catalogue::Scheme;
use super::regions::Regions;
use super::shifting::Shift;
use super::step::{LOOKAHEAD, code_unit_16, step};
use super::{Charset, Content, Decoded, Mix, Passage, Piece, Region, StreamDecoder, Unit};
use crate::base::job::lock;
use crate::base::span::Span;
use crate::read::error::ReadError;
use crate::read::source::Source;

/// How far back we look for a place where a multi-byte decoder can start afresh.
const LOOKBACK_LIMIT: u64 = 1 << 20;
/// A long walk leaves a checkpoint this often, so that the next one is short.
const CHECKPOINT_GAP: u64 = 4 << 10;

/// The start of a unit, and the decoder's state there.
#[derive(Clone, Copy, Default)]
struct Restart {
    offset: u64,
    shift: Shift,
}

/// A source, read in one encoding or in a mix. Cheap to clone.
#[derive(Clone)]
pub struct Reader {
    source: Source,
    charset: Charset,
    checkpoints: Arc<Mutex<BTreeMap<u64, Shift>>>,
    regions: Option<Arc<Regions>>,
}

impl Reader {
    pub fn new(source: Source, charset: Charset) -> Self {
        Self { source, charset, checkpoints: Arc::default(), regions: None }
    }

    pub fn mixed(self, mix: Option<Mix>) -> Self {
        let boundary_from = |source: &Source, charset, near: u64| {
            Self::new(source.clone(), charset).unit_at(near - 1).map_or(near, |unit| unit.span.end)
        };
        Self { regions: mix.map(|mix| Arc::new(Regions::new(mix, boundary_from))), ..self }
    }

    /// Whether all of it is read as UTF-8.
    pub fn is_utf8(&self) -> bool {
        self.charset == Charset::UTF_8 && self.regions.is_none()
    }

    pub fn mix(&self) -> Option<&Mix> {
        self.regions.as_ref().map(|regions| &regions.mix)
    }

    /// The regions that have a byte in `window`. There are none in a single encoding.
    pub fn regions(&self, window: Span) -> Vec<Region> {
        self.regions
            .as_ref()
            .map(|regions| regions.within(&self.source, window))
            .unwrap_or_default()
    }

    pub fn charset_at(&self, offset: u64) -> Charset {
        self.regions(Span::at(offset, 1)).first().map_or(self.charset, |region| region.charset)
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn charset(&self) -> Charset {
        self.charset
    }

    /// Every unit that has a byte in `window`.
    pub fn units(&self, window: Span) -> Vec<Unit> {
        let window = window.within(self.source.whole());
        let mut units = Vec::new();
        for Region { span, charset } in self.regions(window) {
            let bytes = self.source.peek(span);
            let (mut rest, mut offset) = (bytes.as_slice(), span.start);
            while !rest.is_empty() && offset < window.end {
                let (len, content) = charset.first_unit(rest);
                let span = Span::at(offset, len as u64);
                units.extend(span.overlaps(window).then_some(Unit { span, content }));
                (rest, offset) = (&rest[len..], span.end);
            }
        }
        if !window.is_empty() && self.regions.is_none() {
            self.walk(self.locate(window.start), window.end, |unit, _| units.push(unit));
        }
        units
    }

    pub fn unit_at(&self, offset: u64) -> Option<Unit> {
        self.units(Span::at(offset, 1)).pop()
    }

    pub fn passage(&self, window: Span) -> Passage {
        Passage::new(self.units(window))
    }

    /// The start of the unit that holds `offset`, or the end of the source.
    pub fn boundary(&self, offset: u64) -> u64 {
        match self.regions {
            Some(_) => self.unit_at(offset).map_or(self.source.len(), |unit| unit.span.start),
            None => self.locate(offset).offset,
        }
    }

    /// Decodes in bulk the units that end in `window`, so that adjoining windows share none.
    pub fn text(&self, window: Span) -> Decoded {
        let (span, mut malformed) =
            (Span::new(self.boundary(window.start), self.boundary(window.end)), 0);
        let text = self.read(span, |_, _| malformed += 1).unwrap_or_default();
        Decoded { text, malformed }
    }

    /// Decodes `span`, which is whole units, and reports the bytes and index of each U+FFFD made.
    pub fn read(
        &self,
        span: Span,
        mut on_malformed: impl FnMut(Span, usize),
    ) -> Result<String, ReadError> {
        let (bytes, mut text) = (self.source.read(span)?, String::new());
        if self.is_utf8() && bytes.is_ascii() {
            return Ok(String::from_utf8(bytes).expect("ASCII is UTF-8"));
        }
        if self.regions.is_some() {
            for Region { span: part, charset } in self.regions(span) {
                let part = part.within(span);
                let bytes = &bytes[(part.start - span.start) as usize..][..part.len() as usize];
                StreamDecoder::starting_at(charset, part.start).feed(
                    bytes,
                    Piece::Last,
                    &mut text,
                    &mut on_malformed,
                );
            }
            return self.source.fault().cloned().map_or(Ok(text), Err);
        }
        let mut decoder = StreamDecoder::starting_at(self.charset, span.start);
        if self.charset.has_escapes()
            && (self.charset != Charset::ISO_2022_JP
                || Shift::japanese_at_start_of(&bytes).is_none())
        {
            decoder.resume(self.locate(span.start).shift);
        }
        // An escape straight before another is malformed, which the span alone does not show.
        let is_doubled = self.charset == Charset::ISO_2022_JP
            && !span.is_empty()
            && self
                .unit_at(span.end.saturating_sub(1))
                .is_some_and(|unit| unit.content == Content::Malformed);
        // How a sequence that the span cuts falls apart depends on the bytes after it.
        let mut cut = (self.charset == Charset::UTF_7 || is_doubled).then_some((span.start, 0));
        if cut.is_none() {
            decoder.feed(&bytes, Piece::Last, &mut text, |fault, index| {
                match fault.end + 3 >= span.end && span.end < self.source.len() {
                    true => cut = cut.or(Some((fault.start, index))),
                    false => on_malformed(fault, index),
                }
            });
        }
        if let Some((start, index)) = cut {
            text.truncate(index);
            for unit in self.units(Span::new(start, span.end)) {
                if unit.content == Content::Malformed {
                    on_malformed(unit.span, text.len());
                }
                text.extend(unit.content.chars());
            }
        }
        Ok(text)
    }

    /// Visits the units from `from` that start before `until`, each with the state before it.
    fn walk(&self, from: Restart, until: u64, mut visit: impl FnMut(Unit, Shift)) {
        let Restart { mut offset, mut shift } = from;
        let bytes = self.source.peek(Span::new(offset, until + LOOKAHEAD as u64));
        let mut rest = bytes.as_slice();
        while offset < until && !rest.is_empty() {
            let before = shift;
            let (len, content) = step(self.charset, &mut shift, rest);
            visit(Unit { span: Span::at(offset, len as u64), content }, before);
            offset += len as u64;
            rest = &rest[len..];
        }
    }

    fn locate(&self, offset: u64) -> Restart {
        if offset >= self.source.len() {
            return Restart { offset: self.source.len(), ..Restart::default() };
        }
        let mut checkpoints = lock(&self.checkpoints);
        let mut found = self.restart_before(offset, &checkpoints);
        let mut marked = found.offset;
        self.walk(found, offset + 1, |unit, shift| {
            found = Restart { offset: unit.span.start, shift };
            if found.offset >= marked + CHECKPOINT_GAP {
                marked = found.offset;
                checkpoints.insert(marked, shift);
            }
        });
        found
    }

    /// A place at or before `offset` where a unit is sure to start.
    fn restart_before(&self, offset: u64, checkpoints: &BTreeMap<u64, Shift>) -> Restart {
        let aligned = offset - offset % self.charset.code_unit();
        let offset = match self.charset.entry().scheme {
            Scheme::Utf8 => {
                let recent = self.source.peek(Span::new(offset.saturating_sub(3), offset + 1));
                let back = recent.iter().rev().position(|byte| byte & 0xC0 != 0x80);
                offset - back.unwrap_or(0) as u64
            }
            Scheme::Utf16(endian) if aligned >= 2 => {
                match code_unit_16(endian, &self.source.peek(Span::at(aligned - 2, 2))) {
                    Some(0xD800..0xDC00) => aligned - 2,
                    _ => aligned,
                }
            }
            Scheme::Utf16(_) | Scheme::Utf32(_) | Scheme::Replacement => aligned,
            _ if self.charset.is_single_byte() => offset,
            _ => return self.look_back(offset, checkpoints),
        };
        Restart { offset, ..Restart::default() }
    }

    fn look_back(&self, offset: u64, checkpoints: &BTreeMap<u64, Shift>) -> Restart {
        // On a grid, so that neighbouring windows fall back on the same assumption.
        let limit = (offset - offset % CHECKPOINT_GAP).saturating_sub(LOOKBACK_LIMIT);
        let floor = match checkpoints.range(limit..=offset).next_back() {
            Some((&offset, &shift)) => Restart { offset, shift },
            None => Restart { offset: limit, ..Restart::default() },
        };
        let mut reach = 256;
        loop {
            let start = offset.saturating_sub(reach).max(floor.offset);
            let bytes = self.source.peek(Span::new(start, offset + 2));
            let before = ((offset - start) as usize).min(bytes.len());
            let found = if self.charset == Charset::ISO_2022_JP {
                memchr::memrchr_iter(0x1B, &bytes[..before])
                    .find(|&escape| Shift::japanese_at_start_of(&bytes[escape..]).is_some())
            } else if self.charset.has_escapes() {
                memchr::memrchr(b'\n', &bytes[..before]).map(|index| index + 1)
            } else {
                // ASCII always ends a unit, except for the digits inside gb18030's long ones.
                let ends_a_unit = |byte: &u8| byte.is_ascii() && !byte.is_ascii_digit();
                bytes[..before].iter().rposition(ends_a_unit).map(|index| index + 1)
            };
            match found {
                Some(index) => {
                    return Restart { offset: start + index as u64, ..Restart::default() };
                }
                None if start == floor.offset => return floor,
                None => reach *= 16,
            }
        }
    }
}

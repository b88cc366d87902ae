//! One source in several encodings. Each field is judged alone, so any window reads the same.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Charset;
use super::catalogue::Scheme;
use super::step::code_unit_16;
use crate::base::span::Span;
use crate::read::source::Source;

const PAGE: u64 = 4 << 10;
const CACHED_PAGES: usize = 64;

/// What a source has beside UTF-8, or instead of it.
#[derive(Clone, Debug)]
pub struct Mix {
    pub legacy: Option<Charset>,
    /// Whether a field is in that encoding.
    pub is_legacy: fn(&[u8], Charset) -> bool,
    /// UTF-16, at the start or at the end.
    pub wide: Option<Region>,
    /// Legacy encodings that follow each other. Each stands for `legacy` in its part, if there is that too.
    pub joined: Option<Arc<[Region]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub span: Span,
    pub charset: Charset,
}

impl Mix {
    /// None of these is ever the second byte of a character.
    pub fn ends_field(byte: &u8) -> bool {
        b"\n\r\t,;\"<>".contains(byte)
    }

    /// The parts of `bytes` that are judged alone: fields, or words where a field has both kinds.
    pub fn fields(bytes: &[u8], legacy: Charset) -> impl Iterator<Item = &[u8]> {
        bytes.split_inclusive(Self::ends_field).flat_map(move |field| {
            let has_both = legacy.is_single_byte()
                && str::from_utf8(field).is_err()
                && field
                    .split(|&byte| byte == b' ')
                    .any(|word| !word.is_ascii() && str::from_utf8(word).is_ok());
            field.split_inclusive(move |&byte| has_both && byte == b' ')
        })
    }

    /// What is left beside the UTF-16.
    fn narrow(&self) -> Span {
        match self.wide.map(|wide| wide.span) {
            Some(Span { start: 0, end }) => Span::new(end, u64::MAX),
            wide => Span::new(0, wide.map_or(u64::MAX, |wide| wide.start)),
        }
    }

    pub fn charsets(&self) -> impl Iterator<Item = Charset> + use<> {
        let mut all = Vec::from_iter(
            (self.legacy.is_some() || self.joined.is_none()).then_some(Charset::UTF_8),
        );
        let parts = self.joined.iter().flat_map(|parts| parts.iter()).chain(&self.wide);
        for charset in self
            .legacy
            .filter(|_| self.joined.is_none())
            .into_iter()
            .chain(parts.map(|part| part.charset))
        {
            all.extend((!all.contains(&charset)).then_some(charset));
        }
        all.into_iter()
    }

    /// The legacy encoding of the fields at `offset`.
    fn legacy_at(&self, offset: u64) -> Option<Charset> {
        let mut parts = self.joined.iter().flat_map(|parts| parts.iter());
        parts.find(|part| part.span.contains(offset)).map(|part| part.charset).or(self.legacy)
    }
}

/// The first place from an offset at which a unit starts, if all of a source is read in one encoding.
type BoundaryFrom = fn(&Source, Charset, u64) -> u64;

pub(super) struct Regions {
    pub mix: Mix,
    boundary_from: BoundaryFrom,
    pages: Mutex<HashMap<u64, Arc<[Region]>>>,
}

impl Regions {
    pub fn new(mix: Mix, boundary_from: BoundaryFrom) -> Self {
        Self { mix, boundary_from, pages: Mutex::default() }
    }

    /// Those that have a byte in `window`. Each starts and ends with a whole unit.
    pub fn within(&self, source: &Source, window: Span) -> Vec<Region> {
        let numbers =
            (window.start / PAGE).saturating_sub(1)..window.end.min(source.len()).div_ceil(PAGE);
        let pages: Vec<_> = numbers.map(|number| self.page(source, number)).collect();
        pages
            .iter()
            .flat_map(|page| page.iter().copied())
            .filter(|region| region.span.overlaps(window))
            .collect()
    }

    fn page(&self, source: &Source, number: u64) -> Arc<[Region]> {
        let lock = || self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(page) = lock().get(&number) {
            return Arc::clone(page);
        }
        let span = Span::new(self.page_start(source, number), self.page_start(source, number + 1));
        let page: Arc<[Region]> = self.judge(source, span).into();
        let mut pages = lock();
        if pages.len() == CACHED_PAGES {
            pages.clear();
        }
        pages.insert(number, Arc::clone(&page));
        page
    }

    fn page_start(&self, source: &Source, number: u64) -> u64 {
        let near = number * PAGE;
        if near == 0 || near >= source.len() {
            return near.min(source.len());
        }
        if let Some(Region { span, charset }) =
            self.mix.wide.filter(|wide| wide.span.contains(near))
        {
            let aligned = near + (near - span.start) % 2;
            let unit = match charset.entry().scheme {
                Scheme::Utf16(endian) => code_unit_16(endian, &source.peek(Span::at(aligned, 2))),
                _ => None,
            };
            return aligned + if matches!(unit, Some(0xDC00..0xE000)) { 2 } else { 0 };
        }
        let legacy = self.mix.legacy_at(near);
        if let (Some(legacy), None) = (legacy, self.mix.legacy) {
            return (self.boundary_from)(source, legacy, near);
        }
        let bytes = source.peek(Span::at(near, PAGE / 2).within(self.mix.narrow()));
        let after = |is_end: fn(&u8) -> bool| bytes.iter().position(is_end).map(|index| index + 1);
        let start = after(Mix::ends_field).or_else(|| after(|&byte| byte < b'0'));
        let is_utf8 = bytes.utf8_chunks().count() <= 4;
        if let (None, Some(legacy), false) = (start, legacy, is_utf8) {
            // Only a walk from the last ASCII tells where a double-byte character starts.
            return (self.boundary_from)(source, legacy, near);
        }
        near + start.or_else(|| bytes.iter().position(|byte| byte & 0xC0 != 0x80)).unwrap_or(0)
            as u64
    }

    fn judge(&self, source: &Source, page: Span) -> Vec<Region> {
        let Mix { legacy, is_legacy, wide, ref joined } = self.mix;
        if let (Some(parts), None) = (joined, legacy) {
            let within = parts.iter().map(|&part| Region { span: page.within(part.span), ..part });
            return within.filter(|part| !part.span.is_empty()).collect();
        }
        let narrow = page.within(self.mix.narrow());
        let mut regions: Vec<Region> = Vec::new();
        let (bytes, mut start) = (source.peek(narrow), narrow.start);
        for field in Mix::fields(&bytes, self.mix.legacy_at(start).unwrap_or(Charset::UTF_8)) {
            let span = Span::at(start, field.len() as u64);
            start = span.end;
            let charset = (self.mix.legacy_at(span.start))
                .filter(|&legacy| !field.is_ascii() && is_legacy(field, legacy))
                .unwrap_or(Charset::UTF_8);
            match regions.last_mut() {
                Some(last) if last.charset == charset => last.span.end = span.end,
                _ => regions.push(Region { span, charset }),
            }
        }
        let wide = wide.map(|wide| Region { span: page.within(wide.span), ..wide });
        regions.extend(wide.filter(|wide| !wide.span.is_empty()));
        regions.sort_by_key(|region| region.span.start);
        regions
    }
}

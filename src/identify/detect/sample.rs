//! The parts of a source that a guess rests on: all of a small one, telling parts of a large one.

use std::sync::OnceLock;

use crate::base::job::{INSTANT_BYTES, Progress};
use crate::base::span::Span;
use crate::read::charset::{Charset, Decoded, Reader};
use crate::read::source::Source;

const HEAD: u64 = 64 << 10;
const PIECE: u64 = 8 << 10;
const PIECES: u64 = 8;

/// How well an encoding holds the sampled bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fit {
    /// Valid characters beyond ASCII, apart from a BOM.
    pub non_ascii: u64,
    pub malformed: u64,
}

#[derive(Clone)]
pub struct Sample {
    source: Source,
    /// In order. The first starts at byte 0.
    pieces: Vec<(u64, Vec<u8>)>,
    /// Whether reading on could not tell more.
    is_settled: bool,
    utf8_fit: OnceLock<Fit>,
}

impl Sample {
    /// Takes the same time for any size of file.
    pub fn quick(source: &Source) -> Self {
        let mut sample = Self::head_of(source);
        if !sample.is_complete() {
            let stride = (source.len() - HEAD) / PIECES;
            for start in (1..=PIECES).map(|index| HEAD + stride * index - PIECE) {
                sample.pieces.push((start, source.peek(Span::at(start, PIECE + PIECES))));
            }
            let telling = sample.pieces().flatten().filter(|byte| !byte.is_ascii()).count();
            sample.is_settled = telling >= 1000;
        }
        sample
    }

    /// Just enough to show something until a better sample is ready.
    pub fn glance(source: &Source) -> Self {
        Self {
            source: source.clone(),
            pieces: vec![(0, source.peek(Span::at(0, 1 << 10)))],
            is_settled: false,
            utf8_fit: OnceLock::new(),
        }
    }

    /// Reads on for as long as it has seen little but ASCII.
    pub fn thorough(source: &Source, progress: &Progress) -> Self {
        let quick = Self::quick(source);
        if quick.is_settled {
            return quick;
        }
        let mut sample = Self::head_of(source);
        let (mut offset, mut kept) = (HEAD, 0);
        while offset < source.len() && kept < HEAD && progress.report(offset, source.len()).is_ok()
        {
            let Ok(block) = source.read(Span::at(offset, HEAD)) else { break };
            match first_telling(&block) {
                None => offset += HEAD,
                Some(index) => {
                    let start = offset + index.saturating_sub(128) as u64;
                    let bytes = source.peek(Span::at(start, 512));
                    match sample.pieces.last_mut() {
                        Some((last, earlier)) if *last + earlier.len() as u64 == start => {
                            earlier.extend(bytes)
                        }
                        _ => sample.pieces.push((start, bytes)),
                    }
                    (offset, kept) = (start + 512, kept + 512);
                }
            }
        }
        sample
    }

    /// With the bytes around `offset` too, unless it has them or has been widened often enough.
    pub fn widened(&self, offset: u64) -> Option<Self> {
        const MOST_PIECES: usize = 256;
        let after = self.pieces.partition_point(|(start, _)| *start <= offset);
        let (start, bytes) = &self.pieces[after - 1];
        let free = Span::new(
            start + bytes.len() as u64,
            self.pieces.get(after).map_or(u64::MAX, |next| next.0),
        );
        let span = Span::at(offset.saturating_sub(128), PIECE).within(free);
        (free.contains(offset) && self.pieces.len() < MOST_PIECES).then(|| {
            let mut wider = Self { utf8_fit: OnceLock::new(), ..self.clone() };
            wider.pieces.insert(after, (span.start, self.source.peek(span)));
            wider
        })
    }

    fn head_of(source: &Source) -> Self {
        let len = if source.len() <= INSTANT_BYTES + PIECES * PIECES { source.len() } else { HEAD };
        let pieces = vec![(0, source.peek(Span::at(0, len)))];
        Self { source: source.clone(), pieces, is_settled: true, utf8_fit: OnceLock::new() }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub(super) fn is_glance(&self) -> bool {
        self.pieces.len() == 1 && !self.is_settled && !self.is_complete()
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn is_complete(&self) -> bool {
        self.head().len() as u64 == self.source.len()
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.pieces[0].1
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(|(_, bytes)| bytes.as_slice())
    }

    /// The pieces without the characters cut at their edges, in any ASCII-based encoding.
    pub(super) fn whole_lines(&self) -> impl Iterator<Item = &[u8]> {
        const REACH: usize = 64;
        let ends_a_character = |byte: &u8| byte.is_ascii() && !byte.is_ascii_digit();
        let continues = |byte: &&u8| **byte & 0xC0 == 0x80;
        self.pieces.iter().filter_map(move |(offset, bytes)| {
            // In a long run with no ASCII to go by, at least UTF-8 is cut cleanly.
            let start = match (offset, bytes.iter().take(REACH).position(ends_a_character)) {
                (0, _) => {
                    crate::identify::evidence::signature(bytes).map_or(0, |(_, len)| len as usize)
                }
                (_, Some(index)) => index + 1,
                (_, None) => bytes.iter().take(3).take_while(continues).count(),
            };
            let dropped = match bytes.iter().rev().take(REACH).position(ends_a_character) {
                _ if offset + bytes.len() as u64 == self.source.len() => 0,
                Some(after) if bytes.last().is_some_and(|last| !last.is_ascii()) => after,
                _ if bytes.last().is_some_and(u8::is_ascii) => 0,
                _ => bytes.iter().rev().take(3).take_while(continues).count() + 1,
            };
            bytes.get(start..bytes.len().checked_sub(dropped)?)
        })
    }

    /// Whether the bytes are valid UTF-8 up to a character that the end cuts off.
    pub(super) fn is_cut_utf8(&self) -> bool {
        self.is_complete()
            && simdutf8::compat::from_utf8(self.head())
                .is_err_and(|error| error.error_len().is_none())
    }

    /// The first byte that ASCII-based encodings read differently, after any BOM if there is one.
    pub(super) fn first_telling_byte(&self) -> Option<u64> {
        self.pieces.iter().find_map(|(start, bytes)| {
            let bom = crate::identify::evidence::signature(bytes).map_or(0, |(_, len)| len);
            Some(start + bom + first_telling(&bytes[bom as usize..])? as u64)
        })
    }

    pub(super) fn first_byte_read_differently(&self, one: Charset, other: Charset) -> Option<u64> {
        let differs: [bool; 256] =
            std::array::from_fn(|byte| one.char_for(byte as u8) != other.char_for(byte as u8));
        let pieces = self.pieces.iter().filter(|_| one.is_single_byte() && other.is_single_byte());
        let mut bytes = pieces.flat_map(|(start, bytes)| (*start..).zip(bytes));
        bytes.find(|(_, byte)| differs[usize::from(**byte)]).map(|(offset, _)| offset)
    }

    pub(super) fn decode(&self, charset: Charset) -> Decoded {
        if self.is_complete() {
            return charset.decode(self.head());
        }
        let reader = Reader::new(self.source.clone(), charset);
        let mut all = Decoded::default();
        for (start, bytes) in &self.pieces {
            let piece = reader.text(Span::at(*start, bytes.len() as u64));
            all.text += &piece.text;
            all.malformed += piece.malformed;
        }
        all
    }

    pub fn reads_alike(&self, one: Charset, other: Charset) -> bool {
        one == other || self.decode(one).text == self.decode(other).text
    }

    /// The same as `fit(Charset::UTF_8)`, but quick where the bytes are far from it.
    pub(super) fn utf8_fit(&self) -> Fit {
        let leads = |text: &str| count_bytes(text.as_bytes(), |byte| byte >= 0xC0) as u64;
        *self.utf8_fit.get_or_init(|| {
            let mut fit = Fit::default();
            for lines in self.whole_lines() {
                if let Ok(text) = simdutf8::basic::from_utf8(lines) {
                    fit.non_ascii += leads(text);
                    continue;
                }
                for chunk in lines.utf8_chunks() {
                    fit.non_ascii +=
                        if chunk.valid().is_ascii() { 0 } else { leads(chunk.valid()) };
                    fit.malformed += u64::from(!chunk.invalid().is_empty());
                }
            }
            fit
        })
    }

    /// Some text from where it first goes beyond ASCII, without markup, to tell its language by.
    pub(super) fn words(&self, charset: Charset) -> String {
        const BYTES: u64 = 400;
        let telling = self.first_telling_byte().filter(|_| charset.code_unit() == 1);
        let escape = || {
            memchr::memchr3(b'+', b'~', 0x0E, self.head())
                .filter(|_| charset.has_escapes())
                .map(|index| index as u64)
        };
        let start = escape()
            .filter(|_| charset != Charset::ISO_2022_JP)
            .or(telling)
            .unwrap_or(0)
            .saturating_sub(24);
        let text = Reader::new(self.source.clone(), charset)
            .text(Span::at(start, BYTES * charset.code_unit()))
            .text;
        let outside_tags = text.split('<').map(|part| part.rsplit('>').next().unwrap_or_default());
        outside_tags
            .flat_map(|part| part.chars().chain([' ']))
            .filter(|&c| c != '\u{FEFF}')
            .take(160)
            .collect()
    }

    /// The cost of the first words that go beyond ASCII, and the most that writing would cost.
    fn cost_as_writing(&self, charset: Charset) -> (f32, f32) {
        const MOST_BITS_A_CHARACTER: f32 = 13.0;
        const MOST_BITS_IN_ASCII: f32 = 5.0;
        let text = self.decode(charset).text.replace('\u{FFFD}', "");
        let words = text
            .split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic())
            .filter(|word| !word.is_ascii());
        let words: String = words.flat_map(|word| word.chars().chain([' '])).take(160).collect();
        let plain = words.chars().filter(char::is_ascii).count() as f32;
        let others = words.chars().count() as f32 - plain;
        (
            crate::text::language::identify(&words).1,
            others * MOST_BITS_A_CHARACTER + plain * MOST_BITS_IN_ASCII,
        )
    }

    pub(super) fn reads_as_writing(&self, charset: Charset) -> bool {
        let (cost, most) = self.cost_as_writing(charset);
        cost < most
    }

    pub fn reads_better(&self, one: Charset, other: Charset) -> bool {
        self.cost_as_writing(one).0 < self.cost_as_writing(other).0
    }

    pub fn fit(&self, charset: Charset) -> Fit {
        let Decoded { text, malformed } = self.decode(charset);
        let beyond_ascii = text.trim_start_matches('\u{FEFF}').chars().filter(|c| !c.is_ascii());
        Fit { non_ascii: beyond_ascii.count() as u64 - malformed, malformed }
    }
}

/// In narrow sums, so that the compiler can use vectors.
#[inline]
pub(super) fn count_bytes(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    let of_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(is_counted(byte))).sum::<u8>();
    bytes.chunks(224).map(|chunk| usize::from(of_chunk(chunk))).sum()
}

/// The first byte beyond ASCII, or else the first escape into a double-byte set.
fn first_telling(bytes: &[u8]) -> Option<usize> {
    match bytes.is_ascii() {
        true => memchr::memmem::find(bytes, b"\x1b$"),
        false => bytes.iter().position(|byte| !byte.is_ascii()),
    }
}

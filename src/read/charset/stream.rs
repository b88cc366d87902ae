//! Decoding whole buffers, one after another: the fast way, with spans for faults only.

use encoding_rs::{Decoder, DecoderResult};

use super::shifting::Shift;
use super::step::{LOOKAHEAD, step};
use super::{Charset, Content, lookup};
use crate::base::span::Span;

/// Whether more bytes follow those that a decoder is fed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    More,
    Last,
}

pub struct StreamDecoder {
    charset: Charset,
    whatwg: Option<Decoder>,
    /// Bytes that our own decoders hold back, since a unit may go on in the next buffer.
    carried: Vec<u8>,
    shift: Shift,
    offset: u64,
    /// Whether no bytes can be held back from an earlier buffer.
    is_fresh: bool,
}

impl StreamDecoder {
    pub fn new(charset: Charset) -> Self {
        Self::starting_at(charset, 0)
    }

    pub fn starting_at(charset: Charset, offset: u64) -> Self {
        let whatwg = charset.whatwg().map(|encoding| encoding.new_decoder_without_bom_handling());
        Self {
            charset,
            whatwg,
            carried: Vec::new(),
            shift: Shift::default(),
            offset,
            is_fresh: true,
        }
    }

    /// For bytes that follow an escape.
    pub(super) fn resume(&mut self, shift: Shift) {
        let offset = self.offset;
        self.feed(shift.primer(), Piece::More, &mut String::new(), |_, _| {});
        (self.shift, self.offset) = (shift, offset);
    }

    /// Appends to `text`. Each malformed sequence is written as U+FFFD, and reported with its index.
    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        piece: Piece,
        text: &mut String,
        mut on_malformed: impl FnMut(Span, usize),
    ) {
        let is_whole = self.charset.is_single_byte() || piece == Piece::Last && self.is_fresh;
        if is_whole && lookup::decode(self.charset, bytes, text) {
            self.offset += bytes.len() as u64;
            return;
        }
        self.is_fresh = false;
        let Some(decoder) = &mut self.whatwg else {
            return self.feed_own(bytes, piece, text, on_malformed);
        };
        text.reserve(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
        let mut scratch = String::new();
        loop {
            let (result, read) = if scratch.is_empty() {
                decoder.decode_to_string_without_replacement(bytes, text, piece == Piece::Last)
            } else {
                let (result, read, written) = decoder.decode_to_str_without_replacement(
                    bytes,
                    &mut scratch,
                    piece == Piece::Last,
                );
                text.push_str(&scratch[..written]);
                (result, read)
            };
            // Going on straight into `text` would touch all of its spare room after every fault.
            if result != DecoderResult::InputEmpty && scratch.is_empty() {
                scratch = "\0".repeat(bytes.len().clamp(8, 8 << 10) * 3);
            }
            bytes = &bytes[read..];
            self.offset += read as u64;
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(len, read_past) => {
                    let end = self.offset.saturating_sub(read_past.into());
                    on_malformed(Span::new(end.saturating_sub(len.into()), end), text.len());
                    text.push(char::REPLACEMENT_CHARACTER);
                }
            }
        }
    }

    fn feed_own(
        &mut self,
        bytes: &[u8],
        piece: Piece,
        text: &mut String,
        mut on_malformed: impl FnMut(Span, usize),
    ) {
        self.carried.extend_from_slice(bytes);
        text.reserve(bytes.len());
        let mut rest = self.carried.as_slice();
        let (charset, width) = (self.charset, self.charset.code_unit() as usize);
        let is_fixed_width = charset.is_single_byte() || width > 1;
        // No unit runs past a line end, so a line is never held back.
        let is_enough = |rest: &[u8]| match is_fixed_width {
            true => rest.len() >= width,
            false => rest.len() >= LOOKAHEAD || rest.contains(&b'\n') || rest.contains(&b'\r'),
        };
        while !rest.is_empty() && (piece == Piece::Last || is_enough(rest)) {
            let (len, content) = step(charset, &mut self.shift, rest);
            if content == Content::Malformed {
                on_malformed(Span::at(self.offset, len as u64), text.len());
            }
            match content {
                Content::Char(c) => text.push(c),
                _ => text.extend(content.chars()),
            }
            self.offset += len as u64;
            rest = &rest[len..];
        }
        self.carried = rest.to_vec();
    }
}

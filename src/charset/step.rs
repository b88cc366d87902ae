//! Decoding one unit at a time, which is where spans come from.

use encoding_rs::{DecoderResult, Encoding, ISO_2022_JP};

use super::catalogue::{Endian, Scheme};
use super::{Charset, Content};

/// A step never needs more bytes than this, unless the input ends first.
pub(super) const LOOKAHEAD: usize = 8;

/// The ISO-2022-JP escape sequence in force. Other encodings have no state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shift(Option<[u8; 3]>);

impl Shift {
    pub fn at_start_of(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0x1B, b'(', b'B', ..] => Some(Self(None)),
            [0x1B, kind @ b'(', set @ (b'J' | b'I'), ..]
            | [0x1B, kind @ b'$', set @ (b'@' | b'B'), ..] => Some(Self(Some([0x1B, kind, set]))),
            _ => None,
        }
    }

    /// What puts a fresh decoder in this state.
    pub fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |escape| escape)
    }
}

/// The length and content of the unit that starts `bytes`, which is not empty.
pub(super) fn step(charset: Charset, shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match charset.entry().scheme {
        Scheme::Utf8 | Scheme::MultiByte(_) if bytes[0].is_ascii() => ascii(bytes[0]),
        Scheme::Utf8 => utf8(bytes),
        Scheme::Utf16(endian) => utf16(endian, bytes),
        Scheme::Utf32(endian) => utf32(endian, bytes),
        Scheme::MultiByte(encoding) => feed_bytewise(encoding, &[], bytes),
        Scheme::Iso2022Jp => iso_2022_jp(shift, bytes),
        _ => (1, checked(charset.char_for(bytes[0]))),
    }
}

fn ascii(byte: u8) -> (usize, Content) {
    (1, Content::Char(char::from(byte)))
}

fn checked(c: Option<char>) -> Content {
    c.map_or(Content::Malformed, Content::Char)
}

fn utf8(bytes: &[u8]) -> (usize, Content) {
    let Some(chunk) = bytes[..bytes.len().min(4)].utf8_chunks().next() else {
        return (1, Content::Malformed);
    };
    match chunk.valid().chars().next() {
        Some(c) => (c.len_utf8(), Content::Char(c)),
        None => (chunk.invalid().len(), Content::Malformed),
    }
}

pub(super) fn code_unit_16(endian: Endian, bytes: &[u8]) -> Option<u16> {
    let pair = *bytes.first_chunk()?;
    Some(match endian {
        Endian::Little => u16::from_le_bytes(pair),
        Endian::Big => u16::from_be_bytes(pair),
    })
}

fn utf16(endian: Endian, bytes: &[u8]) -> (usize, Content) {
    let Some(first) = code_unit_16(endian, bytes) else {
        return (1, Content::Malformed);
    };
    let second = code_unit_16(endian, &bytes[2..]);
    match char::decode_utf16([first].into_iter().chain(second)).next() {
        Some(Ok(c)) => (c.len_utf16() * 2, Content::Char(c)),
        // A pair cut off by the end of the input is one fault, as in the Encoding Standard.
        _ if first < 0xDC00 && second.is_none() => (bytes.len(), Content::Malformed),
        _ => (2, Content::Malformed),
    }
}

fn utf32(endian: Endian, bytes: &[u8]) -> (usize, Content) {
    let Some(&quad) = bytes.first_chunk() else {
        return (bytes.len(), Content::Malformed);
    };
    let value = match endian {
        Endian::Little => u32::from_le_bytes(quad),
        Endian::Big => u32::from_be_bytes(quad),
    };
    (4, checked(char::from_u32(value)))
}

fn iso_2022_jp(shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match (Shift::at_start_of(bytes), bytes[0]) {
        (Some(next), _) => {
            *shift = next;
            // The standard forbids two escapes in a row, which could hide text.
            let is_wasted = Shift::at_start_of(&bytes[3..]).is_some();
            (3, if is_wasted { Content::Malformed } else { Content::Escape })
        }
        (None, 0x1B) => (1, Content::Malformed),
        (None, byte @ 0x20..0x80) if shift.0.is_none() => ascii(byte),
        _ => feed_bytewise(ISO_2022_JP, shift.bytes(), bytes),
    }
}

/// A decoder reports totals only, so a fresh one is fed single bytes until it answers.
fn feed_bytewise(encoding: &'static Encoding, primer: &[u8], bytes: &[u8]) -> (usize, Content) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut output = [0; 16];
    let _ = decoder.decode_to_utf8_without_replacement(primer, &mut output, false);
    for fed in 1..=bytes.len() {
        let (input, is_last) = (&bytes[fed - 1..fed], fed == bytes.len());
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(input, &mut output, is_last);
        let mut chars = str::from_utf8(&output[..written]).unwrap_or_default().chars();
        match (chars.next(), chars.next(), result) {
            (Some(letter), Some(mark), _) => return (fed, Content::Pair(letter, mark)),
            (Some(c), None, _) => return (fed, Content::Char(c)),
            (None, _, DecoderResult::Malformed(len, _)) => return (len.into(), Content::Malformed),
            _ => {}
        }
    }
    (bytes.len(), Content::Malformed)
}

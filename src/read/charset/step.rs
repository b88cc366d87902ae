//! Decoding one unit at a time, which is where spans come from.

use super::bytewise::{ascii, feed_bytewise};
use super::catalogue::{Endian, Scheme};
use super::shifting::{self, Shift};
use super::{Charset, Content, user_defined};

/// A step never needs more bytes than this, unless the input ends first.
pub(super) const LOOKAHEAD: usize = 8;

/// Made by `tools/assets/make_charset_tables.py`: a row for each lead byte, a column for each trail
/// byte.
static JOHAB: &[u8] = include_bytes!("../../../assets/charset/johab.bin");

/// The length and content of the unit that starts `bytes`, which is not empty.
pub(super) fn step(charset: Charset, shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match charset.entry().scheme {
        Scheme::Utf8 | Scheme::MultiByte(_) | Scheme::Big5Eudc | Scheme::Johab
            if bytes[0].is_ascii() =>
        {
            ascii(bytes[0])
        }
        Scheme::Utf8 => utf8(bytes),
        Scheme::Utf16(endian) => utf16(endian, bytes),
        Scheme::Utf32(endian) => utf32(endian, bytes),
        Scheme::MultiByte(encoding) => feed_bytewise(encoding, &[], bytes),
        Scheme::Big5Eudc => user_defined::big5(bytes).map_or_else(
            || feed_bytewise(encoding_rs::BIG5, &[], bytes),
            |c| (2, Content::Char(c)),
        ),
        Scheme::Johab => johab(bytes),
        Scheme::Cesu8 => cesu8(bytes),
        Scheme::Iso2022Jp => shifting::iso_2022_jp(shift, bytes),
        Scheme::Iso2022Kr => shifting::iso_2022_kr(shift, bytes),
        Scheme::Hz => shifting::hz(shift, bytes),
        Scheme::Utf7 => shifting::utf7(shift, bytes),
        _ => (1, checked(charset.char_for(bytes[0]))),
    }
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

/// UTF-8 in which a character beyond U+FFFF may also be a surrogate pair, three bytes each.
fn cesu8(bytes: &[u8]) -> (usize, Content) {
    let [
        0xED,
        high @ 0xA0..=0xAF,
        second @ 0x80..=0xBF,
        0xED,
        low @ 0xB0..=0xBF,
        last @ 0x80..=0xBF,
        ..,
    ] = *bytes
    else {
        return utf8(bytes);
    };
    let ten_bits = |first: u8, second: u8| u32::from(first & 0x0F) << 6 | u32::from(second & 0x3F);
    (6, checked(char::from_u32(0x10000 + (ten_bits(high, second) << 10 | ten_bits(low, last)))))
}

fn johab(bytes: &[u8]) -> (usize, Content) {
    let found = match *bytes {
        [lead @ 0x84..=0xF9, trail @ 0x31..=0xFE, ..] => {
            look_up(JOHAB, usize::from(lead - 0x84) * (0xFF - 0x31) + usize::from(trail - 0x31))
        }
        _ => None,
    };
    (1 + usize::from(found.is_some()), checked(found))
}

pub(super) fn look_up(table: &[u8], index: usize) -> Option<char> {
    char::from_u32(code_unit_16(Endian::Little, table.get(index * 2..)?)?.into())
        .filter(|&c| c != '\u{FFFD}')
}

//! The 7-bit encodings, in which what a byte means depends on an earlier escape.

use encoding_rs::{EUC_KR, Encoding, GBK, ISO_2022_JP};

use super::Content;
use super::bytewise::{ascii, feed_bytewise};

/// The state that an escape left. In all but ISO-2022-JP, a line end resets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shift {
    #[default]
    Plain,
    /// The ISO-2022-JP escape sequence in force.
    Japanese([u8; 3]),
    DoubleByte,
    /// In UTF-7's base64, with the `count` low bits of `carried` still unused.
    Base64 {
        carried: u8,
        count: u8,
    },
}

impl Shift {
    pub fn japanese_at_start_of(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0x1B, b'(', b'B', ..] => Some(Self::Plain),
            [0x1B, kind @ b'(', set @ (b'J' | b'I'), ..]
            | [0x1B, kind @ b'$', set @ (b'@' | b'B'), ..] => {
                Some(Self::Japanese([0x1B, kind, set]))
            }
            _ => None,
        }
    }

    /// What puts a fresh `encoding_rs` decoder in this state.
    pub fn primer(&self) -> &[u8] {
        match self {
            Self::Japanese(escape) => escape,
            _ => &[],
        }
    }
}

pub(super) fn iso_2022_jp(shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match (Shift::japanese_at_start_of(bytes), bytes[0]) {
        (Some(next), _) => {
            *shift = next;
            // The standard forbids two escapes in a row, which could hide text.
            let is_wasted = Shift::japanese_at_start_of(&bytes[3..]).is_some();
            (3, if is_wasted { Content::Malformed } else { Content::Escape })
        }
        (None, 0x1B) => (1, Content::Malformed),
        (None, byte @ 0x20..0x80) if *shift == Shift::Plain => ascii(byte),
        _ => feed_bytewise(ISO_2022_JP, shift.primer(), bytes),
    }
}

/// RFC 1557.
pub(super) fn iso_2022_kr(shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match bytes {
        [0x1B, b'$', b')', b'C', ..] => (4, Content::Escape),
        [0x0E, ..] => escape(shift, Shift::DoubleByte, 1),
        [0x0F, ..] => escape(shift, Shift::Plain, 1),
        _ => seven_bit(EUC_KR, shift, bytes),
    }
}

/// RFC 1843.
pub(super) fn hz(shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match (*shift, bytes) {
        (Shift::Plain, [b'~', b'{', ..]) => escape(shift, Shift::DoubleByte, 2),
        (Shift::DoubleByte, [b'~', b'}', ..]) | (Shift::Plain, [b'~', b'\n', ..]) => {
            escape(shift, Shift::Plain, 2)
        }
        (Shift::Plain, [b'~', b'~', ..]) => (2, Content::Char('~')),
        (_, [b'~', ..]) => (1, Content::Malformed),
        _ => seven_bit(GBK, shift, bytes),
    }
}

fn escape(shift: &mut Shift, next: Shift, len: usize) -> (usize, Content) {
    *shift = next;
    (len, Content::Escape)
}

/// A pair of printable bytes is the pair of `eight_bit` without its high bits.
fn seven_bit(eight_bit: &'static Encoding, shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    match (*shift, bytes) {
        (_, [b'\n', ..]) => {
            *shift = Shift::Plain;
            ascii(b'\n')
        }
        (Shift::DoubleByte, [lead @ 0x21..0x7F, trail @ 0x21..0x7F, ..]) => {
            (2, feed_bytewise(eight_bit, &[], &[lead | 0x80, trail | 0x80]).1)
        }
        (Shift::DoubleByte, [0x21..=0xFF, ..]) | (_, [0x80..=0xFF, ..]) => (1, Content::Malformed),
        _ => ascii(bytes[0]),
    }
}

/// RFC 2152. Neighbouring characters share a byte, which goes to the earlier one.
pub(super) fn utf7(shift: &mut Shift, bytes: &[u8]) -> (usize, Content) {
    let (Shift::Base64 { carried, count }, Some(_)) = (*shift, sextet(bytes[0])) else {
        let was_base64 = std::mem::take(shift) != Shift::Plain;
        return match bytes {
            [b'-', ..] if was_base64 => (1, Content::Escape),
            [b'+', b'-', ..] => (2, Content::Char('+')),
            [b'+', next, ..] if sextet(*next).is_some() => {
                escape(shift, Shift::Base64 { carried: 0, count: 0 }, 1)
            }
            [b'+' | 0x80..=0xFF, ..] => (1, Content::Malformed),
            _ => ascii(bytes[0]),
        };
    };
    let (mut bits, mut count, mut len) = (u64::from(carried), count, 0);
    let mut code_unit = || {
        while count < 16 {
            bits = bits << 6 | u64::from(sextet(*bytes.get(len)?)?);
            (count, len) = (count + 6, len + 1);
        }
        count -= 16;
        Some((bits >> count) as u16)
    };
    let first = code_unit();
    let second = first.filter(|unit| (0xD800..0xDC00).contains(unit)).and_then(|_| code_unit());
    let c = char::decode_utf16(first.into_iter().chain(second)).next().and_then(Result::ok);
    // Bits that make no whole character are dropped with the bytes that held them.
    let count = if c.is_some() { count } else { 0 };
    *shift = Shift::Base64 { carried: (bits & ((1 << count) - 1)) as u8, count };
    (len, c.map_or(Content::Malformed, Content::Char))
}

fn sextet(byte: u8) -> Option<u8> {
    Some(match byte {
        b'A'..=b'Z' => byte - b'A',
        b'a'..=b'z' => byte - b'a' + 26,
        b'0'..=b'9' => byte - b'0' + 52,
        b'+' => 62,
        b'/' => 63,
        _ => return None,
    })
}

//! Decoding by table, with no branch on the bytes, which is quickest where ASCII and letters alternate.

use std::sync::{LazyLock, OnceLock};

use encoding_rs::Encoding;

use super::Charset;

/// Up to three bytes of UTF-8, then their count.
type Utf8Bytes = [u8; 4];

/// A byte that UTF-8 never has.
const NO_CHARACTER: Utf8Bytes = [0xFF, 0, 0, 1];
/// Less is decoded before a table for two bytes is made.
const LEAST_FOR_PAIRS: usize = 128 << 10;

/// Appends the text of `bytes`, which are whole units. Gives false, and adds nothing, if they are too
/// few to be worth it, or if one is malformed or not in the table.
pub(super) fn decode(charset: Charset, bytes: &[u8], text: &mut String) -> bool {
    let is_double_byte =
        |own: &&'static Encoding| own.is_ascii_compatible() && !charset.is_unicode();
    if charset.is_single_byte() {
        bytes.len() > 1 << 10 && single_bytes(charset, bytes, text)
    } else if bytes.len() < LEAST_FOR_PAIRS {
        false
    } else if charset.code_unit() == 2 {
        utf16(charset, bytes, text)
    } else {
        static TABLES: [OnceLock<Pairs>; 128] = [const { OnceLock::new() }; 128];
        let pairs = |encoding| TABLES[charset.index()].get_or_init(|| Pairs::of(encoding));
        charset.whatwg().filter(is_double_byte).is_some_and(|own| pairs(own).decode(bytes, text))
    }
}

fn single_bytes(charset: Charset, bytes: &[u8], text: &mut String) -> bool {
    let table = charset.table().map(utf8_bytes);
    let keeps_ascii = (0..0x80).all(|byte| table[usize::from(byte)][0] == byte);
    append(
        bytes,
        |chunk| (keeps_ascii && chunk.is_ascii()).then_some(chunk),
        |_, &byte| table[usize::from(byte)],
        text,
    )
}

/// Surrogates are not in the table.
fn utf16(charset: Charset, bytes: &[u8], text: &mut String) -> bool {
    static TABLE: LazyLock<Vec<Utf8Bytes>> =
        LazyLock::new(|| (0..=0xFFFF).map(|unit| utf8_bytes(char::from_u32(unit))).collect());
    let (units, odd) = bytes.as_chunks::<2>();
    let (table, turn) = (&TABLE[..=0xFFFF], if charset == Charset::UTF_16BE { 8 } else { 0 });
    let look_up = |_: &mut usize, &unit: &[u8; 2]| {
        table[usize::from(u16::from_le_bytes(unit).rotate_left(turn))]
    };
    odd.is_empty() && append(units, |_| None, look_up, text)
}

/// The characters of one and two bytes in an encoding such as Shift_JIS.
struct Pairs {
    /// By the lead byte, or 0 if there is none, and then the byte. A lead byte alone gives no text.
    table: Vec<Utf8Bytes>,
    /// Where the row of each lead byte starts in the table, and 0 for any other byte.
    rows: [u16; 256],
}

impl Pairs {
    fn of(encoding: &'static Encoding) -> Self {
        let character = |bytes: &[u8]| {
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
            text.parse::<char>().ok()
        };
        let (mut table, mut rows) = (vec![NO_CHARACTER; 0x10000], [0; 256]);
        for first in 0..=0xFF {
            if let Some(c) = character(&[first]) {
                table[usize::from(first)] = utf8_bytes(Some(c));
                continue;
            }
            let row = u16::from(first) << 8;
            (table[usize::from(first)], rows[usize::from(first)]) = ([0; 4], row);
            for second in 0x40..0xFF {
                table[usize::from(row | u16::from(second))] =
                    utf8_bytes(character(&[first, second]));
            }
        }
        Self { table, rows }
    }

    fn decode(&self, bytes: &[u8], text: &mut String) -> bool {
        let table = &self.table[..=0xFFFF];
        let look_up = |row: &mut usize, &byte: &u8| {
            let found = table[(*row | usize::from(byte)) & 0xFFFF];
            *row =
                std::hint::select_unpredictable(*row == 0, self.rows[usize::from(byte)].into(), 0);
            found
        };
        append(bytes, |chunk| chunk.is_ascii().then_some(chunk), look_up, text)
    }
}

fn utf8_bytes(c: Option<char>) -> Utf8Bytes {
    let Some(c) = c.filter(|c| c.len_utf8() < 4) else { return NO_CHARACTER };
    let mut bytes = [0; 4];
    bytes[3] = c.encode_utf8(&mut bytes).len() as u8;
    bytes
}

/// Adds what `look_up` gives for each unit, or nothing if one is no character. It keeps a state, which
/// is 0 between characters. `as_it_is` gives the chunks that are UTF-8 already.
fn append<T>(
    units: &[T],
    as_it_is: impl Fn(&[T]) -> Option<&[u8]>,
    look_up: impl Fn(&mut usize, &T) -> Utf8Bytes,
    text: &mut String,
) -> bool {
    const STRIDE: usize = 4 << 10;
    let (start, mut buffer, mut state) = (text.len(), [0; 4 * STRIDE + 4], 0);
    text.reserve(units.len() * (size_of::<T>() + 1));
    for chunk in units.chunks(STRIDE) {
        let (unchanged, mut end) = (as_it_is(chunk).filter(|_| state == 0), 0);
        for unit in if unchanged.is_some() { &[] } else { chunk } {
            let found = look_up(&mut state, unit);
            if let Some(place) = buffer[end % (4 * STRIDE)..].first_chunk_mut() {
                *place = found;
            }
            end += usize::from(found[3]);
        }
        let Ok(decoded) = simdutf8::basic::from_utf8(unchanged.unwrap_or(&buffer[..end])) else {
            text.truncate(start);
            return false;
        };
        text.push_str(decoded);
    }
    text.truncate(if state == 0 { text.len() } else { start });
    state == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::named;

    #[test]
    fn a_table_of_pairs_gives_what_the_decoder_gives_or_nothing() {
        for name in ["sjis", "euc-jp", "euc-kr", "gbk", "gb18030", "big5"] {
            let encoding = named(name).whatwg().unwrap();
            let (pairs, mut read) = (Pairs::of(encoding), 0);
            let bytes = proptest::collection::vec(proptest::num::u8::ANY, 0..7);
            let counted = std::cell::Cell::from_mut(&mut read);
            let run = crate::seeded(1_500).run(&bytes, |bytes| {
                let mut text = String::from("a");
                let is_read = pairs.decode(&bytes, &mut text);
                let expected = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
                let expected = if is_read { expected } else { Some("".into()) };
                proptest::prop_assert_eq!(Some(&text[1..]), expected.as_deref());
                counted.set(counted.get() + usize::from(is_read && !bytes.is_ascii()));
                Ok(())
            });
            run.unwrap();
            assert!(read > 20, "{name}: {read}");
        }
    }

    #[test]
    fn a_character_may_lie_across_two_chunks() {
        let text = format!("{}表{}", "a".repeat(4_095), "b".repeat(LEAST_FOR_PAIRS));
        let (charset, mut read) = (named("sjis"), String::new());
        assert!(decode(charset, &charset.encode(&text).unwrap(), &mut read) && read == text);
    }
}

//! The codes that an encoding leaves to its users, and the private-use characters that Windows has
//! for them.

/// In the order of their characters, from U+E000: the first code and the last.
const BIG5_AREAS: [[u16; 2]; 4] =
    [[0xFA40, 0xFEFE], [0x8E40, 0xA0FE], [0x8140, 0x8DFE], [0xC6A1, 0xC8FE]];
const FIRST_CHARACTER: u32 = 0xE000;

/// How many of Big5's codes come before this one.
fn big5_number(code: u16) -> Option<u32> {
    let [lead, trail] = code.to_be_bytes();
    let column = match trail {
        0x40..=0x7E => trail - 0x40,
        0xA1..=0xFE => trail - 0x62,
        _ => return None,
    };
    Some(u32::from(lead) * 157 + u32::from(column))
}

/// The character for the user-defined code that starts `bytes`, if one does.
pub(super) fn big5(bytes: &[u8]) -> Option<char> {
    let (code, mut start) = (u16::from_be_bytes(*bytes.first_chunk()?), FIRST_CHARACTER);
    for [first, last] in BIG5_AREAS {
        if (first..=last).contains(&code) {
            return char::from_u32(start + big5_number(code)? - big5_number(first)?);
        }
        start += big5_number(last)? + 1 - big5_number(first)?;
    }
    None
}

pub(super) fn is_private(c: char) -> bool {
    ('\u{E000}'..='\u{F848}').contains(&c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn big5_s_areas_start_and_end_where_windows_has_them() {
        let codes =
            [0xFA40, 0xFEFE, 0x8E40, 0xA0FE, 0x8140, 0x8DFE, 0xC6A1, 0xC8FE, 0xA440, 0xC67E];
        let read = codes.map(|code: u16| big5(&code.to_be_bytes()).map_or(0, u32::from));
        assert_eq!(read, [0xE000, 0xE310, 0xE311, 0xEEB7, 0xEEB8, 0xF6B0, 0xF6B1, 0xF848, 0, 0]);
    }
}

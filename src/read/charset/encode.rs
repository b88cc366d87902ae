//! From characters back to bytes.

use std::sync::OnceLock;

use super::catalogue::{Endian, Scheme};
use super::{Charset, Content, repertoire};

/// The bytes that a decoder must have seen to show each character.
#[derive(Clone, Copy)]
pub struct Origins(&'static [u16]);

impl Origins {
    /// One or two bytes, for a character beyond ASCII.
    #[inline]
    pub fn of(self, c: char) -> Option<impl Iterator<Item = u8>> {
        let code = *self.0.get(c as usize).filter(|&&code| code != 0)?;
        Some(code.to_be_bytes().into_iter().skip(usize::from(code < 0x100)))
    }
}

impl Charset {
    /// For an ASCII-based encoding of one or two bytes, as any of its usual decoders reads it.
    pub fn origins(self) -> Origins {
        static TABLES: [OnceLock<Vec<u16>>; 128] = [const { OnceLock::new() }; 128];
        Origins(TABLES[self.index()].get_or_init(|| self.work_out_origins()))
    }

    fn work_out_origins(self) -> Vec<u16> {
        let mut table = vec![0; 0x10000];
        let mut note = |c: char, code: u16| {
            if let Some(slot @ 0) = table.get_mut(c as usize) {
                *slot = code;
            }
        };
        for lead in 0x80..=0xFF_u8 {
            match self.first_unit(&[lead]).1 {
                Content::Char(c) => note(c, lead.into()),
                // Lenient decoders pass an unassigned byte through.
                _ if self.is_single_byte() => note(lead.into(), lead.into()),
                _ => {
                    for trail in 0x40..0xFF {
                        if let (2, Content::Char(c)) = self.first_unit(&[lead, trail]) {
                            note(c, u16::from_be_bytes([lead, trail]));
                        }
                    }
                }
            }
        }
        if self == Self::WINDOWS_1252 {
            // Text passes through it and Latin-1 by turns, so it can have both kinds of 80 to 9F.
            (0x80..0xA0_u8).for_each(|byte| note(byte.into(), byte.into()));
        } else if self.name() == "Shift_JIS" {
            // Windows shows its four unassigned bytes as private characters.
            ('\u{F8F0}'..).zip([0xA0, 0xFD, 0xFE, 0xFF]).for_each(|(c, byte)| note(c, byte));
        }
        table
    }

    /// The bytes that were read as `text`, if all of it can have come from this encoding.
    pub fn bytes_behind(self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        if self.is_unicode() {
            return self.encode(text);
        }
        let origins = self.origins();
        for c in text.chars() {
            if c.is_ascii() { bytes.push(c as u8) } else { bytes.extend(origins.of(c)?) }
        }
        Some(bytes)
    }

    pub fn can_be_written(self) -> bool {
        self != Self::REPLACEMENT && self.encode("a").is_some()
    }

    /// The characters of `text` that its readers would not get back.
    pub fn lacking(self, text: &str) -> impl Iterator<Item = char> {
        let holds_all = self.variant().is_none()
            && (self.is_unicode()
                || self.repertoire().is_none()
                    && self != Self::GB18030
                    && self.encode(text).is_some());
        let doubtful = if holds_all { "" } else { text };
        doubtful.chars().filter(move |c| self.lacks(*c))
    }

    fn lacks(self, c: char) -> bool {
        if let Some(variant) = self.variant() {
            return !variant.holds(c, self.keeps_codes());
        }
        // The web's tables fill the gaps of a code page, and differ from it in a few signs.
        match self.repertoire().map(|strict| strict.code(c)) {
            Some(Some(code)) => u8::try_from(code).is_ok_and(|byte| self.char_for(byte) != Some(c)),
            Some(None) => true,
            None if self == Self::GB18030 => repertoire::has_moved_in_gb18030(c),
            None => self.encode(c.encode_utf8(&mut [0; 4])).is_none(),
        }
    }

    pub fn with_question_marks(self, text: &str) -> String {
        text.chars().map(|c| if self.lacks(c) { '?' } else { c }).collect()
    }

    /// `None` if the encoding lacks one of the characters, or is one that we only read. It is as
    /// lenient as browsers are, so an export asks what is [`Self::lacking`] first.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        if let Some(variant) = self.variant() {
            return variant.encode(text, self.keeps_codes());
        }
        // Most Vietnamese letters are a byte and a tone mark, which the web's encoder does not know.
        let is_vietnamese = self == const { Self::called("windows-1258") };
        self.encode_by_scheme(text).or_else(|| {
            let strict = is_vietnamese.then(|| self.repertoire())??;
            repertoire::bytes_of(text.chars().map(|c| strict.code(c)))
        })
    }

    fn encode_by_scheme(self, text: &str) -> Option<Vec<u8>> {
        let wide = text.chars().map(u32::from);
        Some(match (self.entry().scheme, self.whatwg()) {
            (Scheme::Utf16(Endian::Little), _) => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            (Scheme::Utf16(Endian::Big), _) => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            (Scheme::Utf32(Endian::Little), _) => wide.flat_map(u32::to_le_bytes).collect(),
            (Scheme::Utf32(Endian::Big), _) => wide.flat_map(u32::to_be_bytes).collect(),
            (_, Some(encoding)) => {
                // Shift_JIS takes ¥ and ‾ one way only, so only a round trip tells.
                let (bytes, _, has_unmapped) = encoding.encode(text);
                (!has_unmapped && self.decode(&bytes).text == text).then(|| bytes.into_owned())?
            }
            (_, None) => text.chars().map(|c| self.byte_for(c)).collect::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::read::charset::named;

    #[test]
    fn what_an_encoding_lacks_is_refused() {
        assert_eq!(named("sjis").encode("茶"), Some(vec![0x92, 0x83]));
        assert_eq!(named("sjis").encode("¥"), None);
        assert_eq!(named("cp437").encode("€"), None);
    }

    #[test]
    fn bytes_are_found_behind_lenient_readings() {
        assert_eq!(named("cp1252").bytes_behind("a€\u{80}\u{8d}"), Some(b"a\x80\x80\x8d".into()));
        assert_eq!(named("cp1253").bytes_behind("ª"), Some(vec![0xAA]));
        assert_eq!(named("gbk").bytes_behind("茅"), Some("é".into()));
        assert_eq!(named("cp1252").bytes_behind("ж"), None);
    }
}

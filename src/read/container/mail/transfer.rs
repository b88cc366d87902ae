//! The transfer encodings of a body.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// The longest line of encoded text, without its end.
const WIDTH: usize = 76;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    SevenBit,
    EightBit,
    QuotedPrintable,
    Base64,
    /// Such as `x-uuencode`. It is not undone.
    Unknown,
}

impl Transfer {
    pub(super) fn named(value: &[u8]) -> Self {
        let name = value.split(|byte| b";(".contains(byte)).next().unwrap_or_default();
        match &name.trim_ascii().to_ascii_lowercase()[..] {
            b"" | b"7bit" | b"7-bit" => Self::SevenBit,
            b"8bit" | b"8-bit" | b"8bits" | b"binary" => Self::EightBit,
            b"quoted-printable" => Self::QuotedPrintable,
            b"base64" => Self::Base64,
            _ => Self::Unknown,
        }
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Self::SevenBit | Self::EightBit)
    }

    /// `None` if it is damaged.
    pub fn decode(self, body: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::SevenBit | Self::EightBit | Self::Unknown => Some(body.into()),
            Self::QuotedPrintable => Some(from_quoted_printable(body)),
            Self::Base64 => from_base64(body),
        }
    }

    pub fn encode(self, body: &[u8], line_end: &[u8]) -> Vec<u8> {
        match self {
            Self::SevenBit | Self::EightBit | Self::Unknown => body.into(),
            Self::QuotedPrintable => to_quoted_printable(body, line_end),
            Self::Base64 => {
                let encoded = base64::engine::general_purpose::STANDARD.encode(body);
                encoded.as_bytes().chunks(WIDTH).collect::<Vec<_>>().join(line_end)
            }
        }
    }
}

/// Some programs encode and pad each line by itself.
pub(super) fn from_base64(text: &[u8]) -> Option<Vec<u8>> {
    let lenient = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let (engine, mut bytes) = (GeneralPurpose::new(&base64::alphabet::STANDARD, lenient), vec![]);
    let text: Vec<_> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    text.split(|&byte| byte == b'=').try_for_each(|run| engine.decode_vec(run, &mut bytes)).ok()?;
    Some(bytes)
}

/// The `quoted_printable` crate drops raw bytes beyond ASCII, which careless programs do send.
pub(super) fn from_quoted_printable(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let digit = |index: usize, rest: &[u8]| char::from(*rest.get(index)?).to_digit(16);
    while let Some(sign) = memchr::memchr(b'=', text) {
        bytes.extend(&text[..sign]);
        let rest = &text[sign + 1..];
        let padding = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        text = match (digit(0, rest).zip(digit(1, rest)), &rest[padding..]) {
            (Some((high, low)), _) => {
                bytes.push((high * 16 + low) as u8);
                &rest[2..]
            }
            (None, [b'\n', next_line @ ..] | next_line @ []) => next_line,
            (None, _) => {
                bytes.push(b'=');
                rest
            }
        };
    }
    bytes.extend(text);
    bytes
}

/// No line that it writes can be taken for a boundary, or for the start of a message in a mailbox.
fn to_quoted_printable(mut body: &[u8], line_end: &[u8]) -> Vec<u8> {
    let (mut text, mut column) = (Vec::new(), 0);
    while let [byte, after @ ..] = body {
        if let Some(next_line) = body.strip_prefix(line_end) {
            text.extend(line_end);
            (body, column) = (next_line, 0);
            continue;
        }
        let is_wrapped = column + "=XX=".len() > WIDTH;
        if is_wrapped {
            text.push(b'=');
            text.extend(line_end);
            column = 0;
        }
        let is_syntax = column == 0 && (body.starts_with(b"--") || body.starts_with(b"From "))
            || is_wrapped && *byte == b'>';
        let is_literal = match byte {
            b' ' | b'\t' => !after.is_empty() && !after.starts_with(line_end),
            _ => byte.is_ascii_graphic() && *byte != b'=' && !is_syntax,
        };
        if is_literal {
            text.push(*byte);
        } else {
            text.extend(format!("={byte:02X}").bytes());
        }
        (body, column) = (after, column + if is_literal { 1 } else { 3 });
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn any_body_comes_back_and_makes_no_line_that_is_syntax() {
        let pieces = ["From ", "--b", "\n", "\r\n", "\r", " ", "=", "=41", "é", "0123456789abcdef"];
        let bodies = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40);
        let holds = |(body, line_end): (Vec<&str>, &str)| {
            let body = body.concat().into_bytes();
            for transfer in [Transfer::QuotedPrintable, Transfer::Base64] {
                let text = String::from_utf8(transfer.encode(&body, line_end.as_bytes())).unwrap();
                prop_assert_eq!(&transfer.decode(text.as_bytes()).unwrap(), &body);
                for line in text.lines() {
                    prop_assert!(line.len() <= WIDTH && line.is_ascii() && !line.ends_with(' '));
                    prop_assert!(!line.starts_with("From ") && !line.starts_with("--"));
                }
            }
            Ok(())
        };
        crate::seeded(300).run(&(bodies, prop::sample::select(vec!["\n", "\r\n"])), holds).unwrap();
    }
}

//! How a format writes the characters of a value.

use std::fmt::Write;
use std::ops::Range;

/// What can be done to a value without asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    /// A repair is only offered.
    None,
    /// It has no quotes, so what cleaning leaves could be taken for syntax.
    Repair,
    RepairAndClean,
}

/// How long an escape is, and what it stands for. One that stands for no single character ends the
/// value before it, so that it passes through.
pub(super) type Escaped = (usize, Option<char>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Char(char),
    /// It only says that the value goes on in the next line.
    Nothing,
    Unknown,
}

#[derive(Debug)]
pub struct Quoting {
    /// The bytes that can start an escape. There are three at most.
    pub markers: &'static [u8],
    /// These two are given the value from a marker on. The first reads a line break inside it.
    pub(super) fold: fn(&str) -> Option<(usize, Meaning)>,
    pub(super) read: fn(&str) -> Option<Escaped>,
    /// It is given an example of escapes to imitate, unless text beyond ASCII is to be raw.
    pub(super) write: fn(char, Option<&str>, &mut String),
    /// The characters that cannot be added or taken away without changing the syntax.
    pub(super) reserved: &'static str,
    pub leeway: Leeway,
}

pub(super) const PLAIN: Quoting = Quoting::raw("");
/// A double-byte character can swallow one of these or give one up, and cleaning can make one.
pub(super) const CODE: Quoting = Quoting::raw("\"'`\\<>&;");
pub(super) const COMMENT: Quoting = Quoting::raw("\r\n");
/// For text whose syntax is not understood well enough to change it.
pub(super) const FIXED: Quoting = Quoting { leeway: Leeway::None, ..PLAIN };

impl Quoting {
    /// With no escapes.
    pub(super) const fn raw(reserved: &'static str) -> Self {
        Self {
            markers: b"",
            fold: |_| None,
            read: |_| None,
            write: |c, _, out| out.push(c),
            reserved,
            leeway: Leeway::RepairAndClean,
        }
    }

    /// Each escape in `range` of `text`, in order.
    pub(super) fn escapes<'a>(
        &'a self,
        text: &'a str,
        mut range: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, Meaning)> + 'a {
        std::iter::from_fn(move || {
            loop {
                let rest = &text.as_bytes()[range.clone()];
                let start = range.start
                    + match *self.markers {
                        [one] => memchr::memchr(one, rest),
                        [one, two] => memchr::memchr2(one, two, rest),
                        [one, two, three] => memchr::memchr3(one, two, three, rest),
                        _ => None,
                    }?;
                let rest = &text[start..range.end];
                let found = (self.fold)(rest).or_else(|| {
                    (self.read)(rest)
                        .map(|(len, c)| (len, c.map_or(Meaning::Unknown, Meaning::Char)))
                });
                range.start = start + found.map_or(1, |(len, _)| len);
                if let Some((_, meaning)) = found {
                    return Some((start..range.start, meaning));
                }
            }
        })
    }

    /// `range` of `text` with its escapes undone, as far as the first that starts after `most`.
    pub(super) fn undo(
        &self,
        text: &str,
        range: Range<usize>,
        most: usize,
    ) -> (String, Vec<EscapedPart>) {
        let (mut plain, mut escapes, mut copied) = (String::new(), Vec::new(), range.start);
        for (written, meaning) in
            self.escapes(text, range).take_while(|(written, _)| written.start < most)
        {
            plain += &text[copied..written.start];
            let start = plain.len();
            match meaning {
                Meaning::Char(c) => plain.push(c),
                Meaning::Nothing => {}
                Meaning::Unknown => plain += &text[written.clone()],
            }
            copied = written.end;
            escapes.push(EscapedPart { meaning: start..plain.len(), written });
        }
        (plain + &text[copied..most.max(copied)], escapes)
    }
}

/// What follows the line end that `text` starts with.
pub(super) fn after_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\r', '\n']))
}

/// A backslash at the end of a line, with the indentation of the next.
pub(super) fn indented_after_backslash(text: &str) -> Option<(usize, Meaning)> {
    let next = after_line_end(text.strip_prefix('\\')?)?.trim_start_matches([' ', '\t']);
    Some((text.len() - next.len(), Meaning::Nothing))
}

/// The number in exactly `digits` hex digits at the start of `text`.
pub(super) fn hex(text: &str, digits: usize) -> Option<u32> {
    let number =
        text.get(..digits).filter(|number| number.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    u32::from_str_radix(number, 16).ok()
}

/// `\u00e9`, or two of them for a surrogate pair.
pub(super) fn read_utf16(text: &str) -> Option<Escaped> {
    let unit = |text: &str| Some(hex(text.strip_prefix("\\u")?, 4)? as u16);
    // Python writes a byte that it could not decode as a lone surrogate.
    let byte = |place: usize| {
        u8::try_from(unit(text.get(6 * place..)?)?.checked_sub(0xDC00)?)
            .ok()
            .filter(|byte| !byte.is_ascii())
    };
    let bytes: Vec<u8> = (0..4).map_while(byte).collect();
    if let Some(c) = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
        return Some((6 * c.len_utf8(), Some(c)));
    }
    let first = char::decode_utf16([unit(text)?].into_iter().chain(unit(&text[6..]))).next()?.ok();
    Some((6 * first.map_or(1, char::len_utf16), first))
}

/// `\u00e9` or `\U0001f375`.
pub(super) fn read_code_point(text: &str) -> Option<Escaped> {
    let digits = if text.starts_with("\\U") { 8 } else { text.starts_with("\\u").then_some(4)? };
    Some((2 + digits, char::from_u32(hex(&text[2..], digits)?)))
}

/// A backslash and one of `letters`, for the character at the same place in `meanings`.
/// Any other escape passes through.
pub(super) fn read_letter(text: &str, letters: &str, meanings: &str) -> Option<Escaped> {
    Some(match text[1..].chars().next().filter(char::is_ascii) {
        Some(letter) => (2, letters.find(letter).and_then(|index| meanings.chars().nth(index))),
        None => (1, None),
    })
}

/// Writes what [`read_letter`] reads, and gives whether `c` is among the `meanings`.
pub(super) fn write_letter(c: char, letters: &str, meanings: &str, out: &mut String) -> bool {
    let letter = meanings
        .chars()
        .position(|meaning| meaning == c)
        .and_then(|index| letters.chars().nth(index));
    out.extend(letter.iter().flat_map(|&letter| ['\\', letter]));
    letter.is_some()
}

/// With its hex digits in the case of those in `example`.
pub(super) fn write_hex(prefix: &str, number: u32, digits: usize, example: &str, out: &mut String) {
    let mut numbers = example
        .split(['u', 'U', 'x', 'X'])
        .skip(1)
        .flat_map(|after| after.bytes().take(4).take_while(u8::is_ascii_hexdigit));
    let _ =
        match numbers.find(u8::is_ascii_alphabetic).is_some_and(|digit| digit.is_ascii_uppercase())
        {
            true => write!(out, "{prefix}{number:0digits$X}"),
            false => write!(out, "{prefix}{number:0digits$x}"),
        };
}

fn needs_escape(c: char, example: Option<&str>) -> bool {
    c < ' ' || !c.is_ascii() && example.is_some()
}

/// Writes what [`read_utf16`] reads, where that is called for.
pub(super) fn write_utf16(c: char, example: Option<&str>, out: &mut String) {
    if !needs_escape(c, example) {
        return out.push(c);
    }
    for &mut unit in c.encode_utf16(&mut [0; 2]) {
        write_hex("\\u", unit.into(), 4, example.unwrap_or_default(), out);
    }
}

/// Writes what [`read_code_point`] reads, where that is called for.
pub(super) fn write_code_point(c: char, example: Option<&str>, out: &mut String) {
    // YAML takes some of these for line ends, and forbids the rest.
    let is_unprintable =
        c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}');
    let (prefix, digits) = if c.len_utf16() == 1 { ("\\u", 4) } else { ("\\U", 8) };
    match needs_escape(c, example) || is_unprintable {
        true => write_hex(prefix, c.into(), digits, example.unwrap_or_default(), out),
        false => out.push(c),
    }
}

/// A part of a value that is not written as itself.
#[derive(Clone, Debug)]
pub(super) struct EscapedPart {
    /// In the value's text.
    pub meaning: Range<usize>,
    /// In the text that was segmented.
    pub written: Range<usize>,
}

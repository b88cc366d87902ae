//! Character references, such as `&eacute;` and `&#233;`.

use htmlize::Context;
use unicode_normalization::UnicodeNormalization;

use crate::format::quoting::{self, Escaped, PLAIN, Quoting};

const LONGEST_NAME: usize = 32;

pub const HTML_TEXT: Quoting = Quoting {
    markers: b"&",
    read: |text| read_html(text, Context::General),
    write: |c, example, out| write_html(c, "&<>", example, out),
    ..PLAIN
};
pub const HTML_ATTRIBUTE: Quoting = Quoting {
    read: |text| read_html(text, Context::Attribute),
    write: |c, example, out| write_html(c, "&<>\"'", example, out),
    ..HTML_TEXT
};
pub const HTML_UNQUOTED: Quoting = Quoting {
    write: |c, example, out| write_html(c, "&<>\"'=` \t\r\n\x0C", example, out),
    leeway: quoting::Leeway::Repair,
    ..HTML_ATTRIBUTE
};
pub const XML_TEXT: Quoting = Quoting {
    markers: b"&",
    read: read_xml,
    write: |c, example, out| write_numeric(c, "&<>", example, out),
    ..PLAIN
};
pub const XML_ATTRIBUTE: Quoting =
    Quoting { write: |c, example, out| write_numeric(c, "&<>\"'", example, out), ..XML_TEXT };

/// The `&`, the name, and the character after it if that bears on the meaning.
fn reference(text: &str) -> &str {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let end = 1 + text[1..].bytes().take(LONGEST_NAME).take_while(is_name).count();
    &text[..end + usize::from(text[end..].starts_with([';', '=']))]
}

fn code(written: &str) -> Option<u32> {
    let digits = written.strip_prefix("&#")?.strip_suffix(';')?;
    digits
        .strip_prefix(['x', 'X'])
        .map_or(digits.parse().ok(), |hex| u32::from_str_radix(hex, 16).ok())
}

/// Programs that count in UTF-16 write a reference for each half of a character.
fn read_pair(text: &str) -> Option<Escaped> {
    let high = reference(text);
    let low = reference(Some(&text[high.len()..]).filter(|rest| rest.starts_with("&#"))?);
    let halves = [u16::try_from(code(high)?).ok()?, u16::try_from(code(low)?).ok()?];
    let c = char::decode_utf16(halves).next()?.ok().filter(|c| c.len_utf16() == 2)?;
    Some((high.len() + low.len(), Some(c)))
}

fn read_html(text: &str, context: Context) -> Option<Escaped> {
    if let Some(pair) = read_pair(text) {
        return Some(pair);
    }
    let written = reference(text);
    let meaning = htmlize::unescape_in(written, context);
    let first = meaning.chars().next().filter(|_| meaning != written)?;
    // `&copy2026` is a reference and some text.
    let after = &meaning[first.len_utf8()..];
    Some(if written.ends_with(after) {
        (written.len() - after.len(), Some(first))
    } else {
        (written.len(), None)
    })
}

/// Names beyond XML's five are defined by the document, nearly always as HTML has them.
fn read_xml(text: &str) -> Option<Escaped> {
    let written = reference(text);
    let Some(name) = written[1..].strip_suffix(';') else { return Some((1, None)) };
    let whole = |escaped: &Escaped| escaped.0 == written.len();
    match name.starts_with('#') {
        true => read_pair(text).or(Some((written.len(), code(written).and_then(char::from_u32)))),
        false => read_html(text, Context::General).filter(whole).or(Some((written.len(), None))),
    }
}

fn write_numeric(c: char, special: &str, example: Option<&str>, out: &mut String) {
    match (c, example) {
        _ if !special.contains(c) && (c.is_ascii() || example.is_none()) => return out.push(c),
        ('&', _) => *out += "&amp",
        ('<', _) => *out += "&lt",
        ('>', _) => *out += "&gt",
        ('"', _) => *out += "&quot",
        (_, Some(example)) if example.contains("&#x") || example.contains("&#X") => {
            quoting::write_hex("&#x", c.into(), 1, example, out)
        }
        _ => *out += &format!("&#{}", u32::from(c)),
    }
    out.push(';');
}

fn write_html(c: char, special: &str, example: Option<&str>, out: &mut String) {
    let has_names = example
        .is_some_and(|example| example.split('&').skip(1).any(|name| !name.starts_with('#')));
    match latin_name(c).filter(|_| has_names) {
        Some(named) => *out += &named,
        // Browsers take the numbers of these controls for those of windows-1252.
        None => write_numeric(c, special, example.filter(|_| !c.is_control()), out),
    }
}

/// The names of Latin-1's accented letters, which every browser and library knows.
fn latin_name(c: char) -> Option<String> {
    let letter = [c].into_iter().nfd().next().filter(|&letter| letter != c && c <= 'ÿ')?;
    let names = ["acute", "grave", "circ", "tilde", "uml", "cedil", "ring"]
        .map(|accent| format!("&{letter}{accent};"));
    names.into_iter().find(|named| htmlize::unescape(named).chars().eq([c]))
}

//! Formats whose lines can go on in the next: Java's properties, gettext's catalogues, vCard and
//! iCalendar. Each whole line is a value, so that no fold parts a garbled character.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::quoting::{self, Leeway, Meaning, PLAIN, Quoting};
use super::structured::{Handled, Syntax};
use super::{Clues, Ending, Equality, Key, Kin, Label, Role, Segmenter, Segments};

const PROPERTY: Quoting = Quoting {
    markers: b"\\",
    fold: quoting::indented_after_backslash,
    read: |text| quoting::read_utf16(text).or_else(|| quoting::read_letter(text, "\\", "\\")),
    write: |c, example, out| {
        if !quoting::write_letter(c, "\\", "\\", out) {
            quoting::write_utf16(c, example, out);
        }
    },
    reserved: "=:",
    leeway: Leeway::Repair,
};

/// A string that starts a line goes on from the one before.
const MESSAGE: Quoting = Quoting {
    markers: b"\"",
    fold: |text| {
        let next = quoting::after_line_end(&text[1..])?.strip_prefix('"')?;
        Some((text.len() - next.len(), Meaning::Nothing))
    },
    reserved: "\"\\\r\n",
    ..PLAIN
};

const CARD_LINE: Quoting = Quoting {
    markers: b"\r\n",
    fold: |text| {
        let next = quoting::after_line_end(text)?.strip_prefix([' ', '\t'])?;
        Some((text.len() - next.len(), Meaning::Nothing))
    },
    reserved: "\\;:,\r\n",
    ..PLAIN
};

/// Properties with all beyond ASCII in escapes. A backslash before such a character stands for nothing.
pub fn escaped_for_java(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii() {
            escaped.push(c);
            continue;
        }
        let backslashes = escaped.bytes().rev().take_while(|&byte| byte == b'\\').count();
        escaped.truncate(escaped.len() - backslashes % 2);
        quoting::write_utf16(c, Some(""), &mut escaped);
    }
    escaped
}

#[derive(Clone, Copy)]
enum Folded {
    Properties,
    Catalogue,
    Cards,
}

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let start = clues.start.trim_start_matches('\u{FEFF}');
    let starts_card = ["BEGIN:VCARD", "BEGIN:VCALENDAR"].iter().any(|own| start.starts_with(own));
    let formats = [
        (clues.has_extension("properties"), Folded::Properties),
        (clues.has_extension("po pot"), Folded::Catalogue),
        (clues.has_extension("vcf vcard vcs ics") || starts_card, Folded::Cards),
    ];
    formats.into_iter().find_map(|(is_it, format)| is_it.then(|| format.into_segmenter()))
}

impl Folded {
    fn quoting(self) -> &'static Quoting {
        match self {
            Self::Properties => &PROPERTY,
            Self::Catalogue => &MESSAGE,
            Self::Cards => &CARD_LINE,
        }
    }

    /// Where the line that starts at `at` ends, if that can be told.
    fn line_end(self, text: &str, mut at: usize, ending: Ending) -> Option<usize> {
        let quoting = self.quoting();
        while let Some(len) = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]) {
            let end = at + len;
            if ending != Ending::Last && text[end..].trim_ascii_start().is_empty() {
                return None;
            }
            let backslashes = text[at..end].bytes().rev().take_while(|&byte| byte == b'\\').count();
            let mut starts = [end, end - len.min(1)].into_iter();
            let fold = starts
                .find(|&start| quoting.markers.contains(&text.as_bytes()[start]))
                .filter(|_| !matches!(self, Self::Properties) || backslashes % 2 == 1)
                .and_then(|start| Some(start + (quoting.fold)(&text[start..])?.0));
            let Some(next) = fold else { return Some(end) };
            at = next;
        }
        (ending == Ending::Last).then_some(text.len())
    }

    fn push(self, text: &str, mut line: Range<usize>, out: &mut Segments) {
        let written = &text[line.clone()];
        let role = if matches!(self, Self::Properties) { Role::Code } else { Role::Prose };
        let label = Label::on_line(out.line_at(text, line.start), role, self.quoting());
        let key = Key::within(Kin::default());
        match self {
            Self::Properties => {
                out.push_key(Key { equality: Equality::Property, ..key }, line.clone())
            }
            Self::Catalogue if written.starts_with("msgid ") => out.push_key(key, line.clone()),
            Self::Cards if let Some(name) = own_charset(written) => {
                out.push_whole(text, line.start..line.start + name.start, &label);
                out.declarations.push((line.start + name.start..line.start + name.end, "UTF-8"));
                line.start += name.end;
            }
            Self::Catalogue | Self::Cards => {}
        }
        out.push_whole(text, line, &label);
    }
}

/// The name in a property's `CHARSET`, unless its bytes are spelled in ASCII, and so stay what they are.
fn own_charset(line: &str) -> Option<Range<usize>> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r#"(?i-u);CHARSET="?([-\w]+)"#, r"(?i-u);(ENCODING=)?(QUOTED-PRINTABLE|BASE64|B)\b"]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let (parameters, value) = line.split_once(':')?;
    let name = PATTERNS[0].captures(parameters).filter(|_| !value.is_ascii())?.get(1)?;
    (!PATTERNS[1].is_match(parameters)).then_some(name.range())
}

impl Syntax for Folded {
    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        while let Some(end) = self.line_end(text, at, ending).filter(|_| at < text.len()) {
            self.push(text, at..end, out);
            at = text.len() - quoting::after_line_end(&text[end..]).unwrap_or_default().len();
        }
        Handled::Index(at)
    }
}

//! YAML: each scalar and each line of a comment is a value, and the scalars of one key are kin.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::literal::{Backslash, Closer, End};
use super::quoting::{self, COMMENT, Leeway, Meaning, PLAIN, Quoting};
use super::structured::{Reached, Syntax};
use super::{Clues, Ending, Key, Kin, Label, Role, Segmenter, Segments, SyntaxFault};
use crate::text::unicode::lines;

const LETTERS: [&str; 2] = ["\"\\nrt_N", "\"\\\n\r\t\u{A0}\u{85}"];

const DOUBLE_QUOTED: Quoting = Quoting {
    markers: b"\\\r\n",
    fold: |text| quoting::indented_after_backslash(text).or_else(|| fold(text)),
    read: |text| {
        let byte = text
            .strip_prefix("\\x")
            .and_then(|digits| Some((4, char::from_u32(quoting::hex(digits, 2)?))));
        byte.or_else(|| text.starts_with("\\ ").then_some((2, Some(' '))))
            .or_else(|| quoting::read_code_point(text))
            .or_else(|| quoting::read_letter(text, LETTERS[0], LETTERS[1]))
    },
    write: |c, example, out| {
        if !(c.is_ascii() && quoting::write_letter(c, LETTERS[0], LETTERS[1], out)) {
            quoting::write_code_point(c, example, out);
        }
    },
    ..PLAIN
};
const SINGLE_QUOTED: Quoting = Quoting {
    markers: b"'\r\n",
    fold,
    read: |text| text.starts_with("''").then_some((2, Some('\''))),
    write: |c, _, out| out.extend(std::iter::repeat_n(c, if c == '\'' { 2 } else { 1 })),
    ..COMMENT
};
const UNQUOTED: Quoting = Quoting { leeway: Leeway::Repair, ..Quoting::raw(":#,\r\n") };
const FOLDED: Quoting = Quoting { markers: b"\r\n", fold, ..UNQUOTED };
const UNPARSED: Quoting = Quoting { leeway: Leeway::Repair, ..Quoting::raw(":#,\"'\\[]{}") };

/// One line break between two lines of text is a space. Several are syntax, and end the value.
fn fold(text: &str) -> Option<(usize, Meaning)> {
    let next = quoting::after_line_end(text)?.trim_start_matches([' ', '\t']);
    Some(match next.is_empty() || next.starts_with(['\r', '\n']) {
        true => (text.len() - next.trim_ascii_start().len(), Meaning::Unknown),
        false => (text.len() - next.len(), Meaning::Char(' ')),
    })
}

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    clues.has_extension("yaml yml").then(|| Yaml.into_segmenter())
}

#[derive(Clone)]
struct Yaml;

/// A mapping or a sequence that is open.
struct Collection {
    /// `None` in a sequence.
    is_key_next: Option<bool>,
    kin: Kin,
    /// That of its keys.
    scope: Kin,
}

impl Syntax for Yaml {
    const FALLBACK: &'static Quoting = &UNPARSED;

    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Reached {
        if ending == Ending::More {
            return Reached::Index(at);
        }
        // The parser counts in characters.
        let mut starts = text.char_indices().map(|(index, _)| index).enumerate().peekable();
        let mut byte_of = |character: usize| {
            while starts.next_if(|&(number, _)| number < character).is_some() {}
            starts.peek().map_or(text.len(), |&(_, index)| index)
        };
        let mut open =
            vec![Collection { is_key_next: None, kin: Kin::default(), scope: Kin::default() }];
        for (number, parsed) in Parser::new_from_str(text).enumerate() {
            let scope = Kin::of_column(number);
            let (event, span) = match parsed {
                Ok(parsed) => parsed,
                Err(error) => {
                    if ending == Ending::Last {
                        out.report(
                            text,
                            byte_of(error.marker().index()),
                            SyntaxFault::Unexpected,
                            Some(error.marker().line() as u64),
                        );
                    }
                    return Reached::DeadEnd(at);
                }
            };
            let Some(innermost) = open.last_mut() else { break };
            let (is_key, kin) = (innermost.is_key_next == Some(true), innermost.kin);
            if matches!(
                event,
                Event::Scalar(..)
                    | Event::Alias(_)
                    | Event::MappingStart(..)
                    | Event::SequenceStart(..)
            ) {
                innermost.is_key_next = innermost.is_key_next.map(|is_key| !is_key);
            }
            match event {
                Event::Scalar(meaning, style, ..) if !meaning.is_empty() => {
                    let range = byte_of(span.start.index())..byte_of(span.end.index());
                    let (inside, quoting) = content(text, range, style);
                    push_comments(text, at..inside.start, out);
                    if is_key {
                        innermost.kin = Kin::default().within(&meaning);
                        out.push_key(Key::within(innermost.scope), inside.clone());
                    }
                    let kin = if is_key { Kin::default() } else { kin };
                    match style {
                        ScalarStyle::Literal => push_lines(text, inside.clone(), kin, quoting, out),
                        _ => push_unindented(text, inside.clone(), kin, quoting, out),
                    }
                    at = inside.end;
                }
                Event::MappingStart(..) => {
                    open.push(Collection { is_key_next: Some(true), kin, scope })
                }
                Event::SequenceStart(..) => open.push(Collection { is_key_next: None, kin, scope }),
                Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
                _ => {}
            }
        }
        push_comments(text, at..text.len(), out);
        Reached::Index(text.len())
    }
}

/// The parser's span also has the scalar's anchor, tag, quotes or header, and a comment after it.
fn content(
    text: &str,
    mut range: Range<usize>,
    style: ScalarStyle,
) -> (Range<usize>, &'static Quoting) {
    while text[range.clone()].starts_with(['&', '!', '#']) {
        let written = &text[range.clone()];
        let ends: &[char] =
            if written.starts_with('#') { &['\r', '\n'] } else { &[' ', '\t', '\r', '\n'] };
        range.start = range.end
            - written.find(ends).map_or("", |end| written[end..].trim_ascii_start()).len();
    }
    let quoted = |closer: Closer| {
        let start = text.ceil_char_boundary(range.start + 1).min(range.end);
        let (End::Closed(end) | End::Unclosed(end) | End::Pending(end)) =
            closer.find(&text[..range.end], start, Ending::Last);
        start..end
    };
    match style {
        ScalarStyle::DoubleQuoted => {
            (quoted(Closer { backslash: Backslash::Escapes, ..Closer::new("\"") }), &DOUBLE_QUOTED)
        }
        ScalarStyle::SingleQuoted => {
            (quoted(Closer { doubles: true, ..Closer::new("'") }), &SINGLE_QUOTED)
        }
        ScalarStyle::Plain => (range, &FOLDED),
        ScalarStyle::Literal | ScalarStyle::Folded => {
            let header = lines::first_line_len(&text[range.clone()]).unwrap_or(range.len());
            (
                range.start + header..range.end,
                if style == ScalarStyle::Literal { &UNQUOTED } else { &FOLDED },
            )
        }
    }
}

/// Line ends and the indentation after them are syntax.
fn push_lines(
    text: &str,
    range: Range<usize>,
    kin: Kin,
    quoting: &'static Quoting,
    out: &mut Segments,
) {
    let mut start = range.start;
    for line in lines::split(&text[range]) {
        push_unindented(
            text,
            start..start + line.trim_end_matches(['\r', '\n']).len(),
            kin,
            quoting,
            out,
        );
        start += line.len();
    }
}

fn push_unindented(
    text: &str,
    range: Range<usize>,
    kin: Kin,
    quoting: &'static Quoting,
    out: &mut Segments,
) {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    let label = Label { kin, ..Label::on_line(out.line_at(text, start), Role::Code, quoting) };
    out.push_whole(text, start..range.end, &label);
}

/// `range` lies between two scalars.
fn push_comments(text: &str, mut range: Range<usize>, out: &mut Segments) {
    while let Some(len) = text.get(range.clone()).and_then(|between| between.find('#')) {
        let start = range.start + len + 1;
        range.start =
            text[start..range.end].find(['\r', '\n']).map_or(range.end, |len| start + len);
        if start == 1 || text[..start - 1].ends_with([' ', '\t', '\r', '\n']) {
            push_lines(text, start..range.start, Kin::default(), &COMMENT, out);
        }
    }
}

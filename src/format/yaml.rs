//! YAML: each scalar and each line of a comment is a value, and the scalars of one key are kin.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::literal::{Backslash, Closer, End};
use super::quoting::{self, COMMENT, Leeway, Meaning, PLAIN, Quoting};
use super::structured::{Handled, LONGEST_HELD, Syntax};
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
    clues.has_extension("yaml yml").then(|| Yaml::default().into_segmenter())
}

/// The parser cannot stop and go on, so it reads all of the text first, and its values follow.
#[derive(Clone, Default)]
struct Yaml {
    outline: Option<Arc<Outline>>,
    /// That of the whole text, which every pass over it shares.
    whole: Arc<OnceLock<Arc<Outline>>>,
    /// How much of the outline, and of the text, has been dealt with.
    given: usize,
    passed: usize,
}

#[derive(Default)]
struct Outline {
    /// Packed, since there can be one for every few bytes of the text.
    scalars: Vec<u8>,
    kin: Vec<Kin>,
    /// Where the parser gave up, and on which line.
    error: Option<(usize, u64)>,
    is_cut: bool,
}

struct Scalar {
    /// How far its content starts after that of the last one ends.
    gap: usize,
    len: usize,
    /// For a key, the number of its mapping. For any other, that of its kin in the outline.
    number: usize,
    is_key: bool,
    style: ScalarStyle,
}

impl Scalar {
    const STYLES: [ScalarStyle; 5] = {
        use ScalarStyle::{DoubleQuoted, Folded, Literal, Plain, SingleQuoted};
        [Plain, SingleQuoted, DoubleQuoted, Literal, Folded]
    };

    /// Each number takes seven bits to a byte, and the eighth says that more follow.
    fn pack(self, out: &mut Vec<u8>) {
        let style = Self::STYLES.iter().position(|&style| style == self.style).unwrap_or(0);
        for mut number in [self.gap, self.len, self.number, 2 * style + usize::from(self.is_key)] {
            while number >= 0x80 {
                out.push(number as u8 | 0x80);
                number >>= 7;
            }
            out.push(number as u8);
        }
    }

    /// The first in `packed`, and what follows it.
    fn unpack(mut packed: &[u8]) -> Option<(Self, &[u8])> {
        let mut next = || {
            let own = packed.split_off(..=packed.iter().position(|&byte| byte < 0x80)?)?;
            Some(own.iter().rfold(0, |number, &byte| number << 7 | usize::from(byte & 0x7F)))
        };
        let (gap, len, number, kind) = (next()?, next()?, next()?, next()?);
        let (is_key, style) = (kind % 2 == 1, Self::STYLES[kind / 2]);
        Some((Self { gap, len, number, is_key, style }, packed))
    }
}

/// A mapping or a sequence that is open.
#[derive(Default)]
struct Collection {
    /// `None` in a sequence.
    is_key_next: Option<bool>,
    kin: usize,
    number: usize,
}

impl Outline {
    fn of(text: &str, ending: Ending) -> Self {
        // The parser counts in characters.
        let mut starts = text.char_indices().map(|(index, _)| index).enumerate().peekable();
        let mut byte_of = |character: usize| {
            while starts.next_if(|&(number, _)| number < character).is_some() {}
            starts.peek().map_or(text.len(), |&(_, index)| index)
        };
        let mut outline =
            Self { kin: vec![Kin::default()], is_cut: ending != Ending::Last, ..Self::default() };
        let (mut open, mut kin_numbers) =
            (vec![Collection::default()], foldhash::HashMap::default());
        let mut last_end = 0;
        // With `<<`, a mapping has the keys of others.
        let has_merges = text.contains("<<:");
        for (number, parsed) in Parser::new_from_str(text).enumerate() {
            let number = if has_merges { 0 } else { number };
            let (event, span) = match parsed {
                Ok(parsed) => parsed,
                Err(error) => {
                    let marker = error.marker();
                    outline.error = Some((byte_of(marker.index()), marker.line() as u64));
                    break;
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
                    let Range { start, end } = content(text, range, style);
                    if is_key {
                        let named = Kin::default().within(&meaning);
                        innermost.kin = *kin_numbers.entry(named).or_insert_with(|| {
                            outline.kin.push(named);
                            outline.kin.len() - 1
                        });
                    }
                    let number = if is_key { innermost.number } else { kin };
                    let gap = start - std::mem::replace(&mut last_end, end);
                    Scalar { gap, len: end - start, number, is_key, style }
                        .pack(&mut outline.scalars);
                }
                Event::MappingStart(..) => {
                    open.push(Collection { is_key_next: Some(true), kin, number })
                }
                Event::SequenceStart(..) => {
                    open.push(Collection { is_key_next: None, kin, number })
                }
                Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
                _ => {}
            }
        }
        outline
    }

    /// `inside` is where the scalar's content is in `text`.
    fn push(&self, scalar: &Scalar, text: &str, inside: Range<usize>, out: &mut Segments) {
        if scalar.is_key {
            out.push_key(Key::within(Kin::of_column(scalar.number)), inside.clone());
        }
        let kin = if scalar.is_key { Kin::default() } else { self.kin[scalar.number] };
        let quoting = match scalar.style {
            ScalarStyle::Literal => return push_lines(text, inside, kin, &UNQUOTED, out),
            ScalarStyle::DoubleQuoted => &DOUBLE_QUOTED,
            ScalarStyle::SingleQuoted => &SINGLE_QUOTED,
            ScalarStyle::Plain | ScalarStyle::Folded => &FOLDED,
        };
        push_unindented(text, inside, kin, quoting, out);
    }
}

impl Syntax for Yaml {
    const FALLBACK: &'static Quoting = &UNPARSED;

    fn look_ahead(&mut self, ending: Ending, read: &dyn Fn(usize) -> Option<String>) {
        let known = self.whole.get().filter(|_| ending == Ending::Last).cloned();
        self.outline = known.or_else(|| Some(Arc::new(Outline::of(&read(LONGEST_HELD)?, ending))));
        if let Some(whole) = self.outline.as_ref().filter(|outline| !outline.is_cut) {
            self.whole.get_or_init(|| Arc::clone(whole));
        }
    }

    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        if ending == Ending::More && self.outline.is_none() {
            return Handled::Index(at);
        }
        let outline = self.outline.get_or_insert_with(|| Arc::new(Outline::of(text, ending)));
        while let Some((scalar, rest)) = Scalar::unpack(&outline.scalars[self.given..])
            && at + scalar.gap + scalar.len <= text.len()
        {
            let inside = at + scalar.gap..at + scalar.gap + scalar.len;
            push_comments(text, at..inside.start, out);
            at = inside.end;
            outline.push(&scalar, text, inside, out);
            self.given = outline.scalars.len() - rest.len();
        }
        let error = outline.error.map(|(index, line)| (index - self.passed, line));
        // The lines that follow a dead end have to take in its place.
        let is_passed = |(index, _)| text.get(index..).and_then(lines::first_line_len).is_some();
        if ending == Ending::More && !error.is_some_and(is_passed) {
            self.passed += at;
            return Handled::Index(at);
        }
        let Some((index, line)) = error else {
            push_comments(text, at..text.len(), out);
            return Handled::Index(text.len());
        };
        if !outline.is_cut {
            out.report(text, index, SyntaxFault::Unexpected, Some(line));
        }
        Handled::DeadEnd(at)
    }
}

/// The parser's span also has the scalar's anchor, tag, quotes or header, and a comment after it.
fn content(text: &str, mut range: Range<usize>, style: ScalarStyle) -> Range<usize> {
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
            quoted(Closer { backslash: Backslash::Escapes, ..Closer::new("\"") })
        }
        ScalarStyle::SingleQuoted => quoted(Closer { doubles: true, ..Closer::new("'") }),
        ScalarStyle::Plain => range,
        ScalarStyle::Literal | ScalarStyle::Folded => {
            let header = lines::first_line_len(&text[range.clone()]).unwrap_or(range.len());
            range.start + header..range.end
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

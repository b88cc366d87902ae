//! JSON and JSON Lines: each string is a value, and those with the same key are kin.

use super::literal::{Backslash, Closer, End, Literal};
use super::path::{self, DEEPEST, LONGEST_NAME, Path, PathStep};
use super::quoting::{self, CODE, COMMENT, PLAIN, Quoting};
use super::structured::{Handled, Syntax};
use super::{Clues, Ending, Key, Kin, Label, Place, Role, Segmenter, Segments, SyntaxFault, seam};
use crate::identify::evidence::Media;
use crate::read::charset::Charset;

/// In bytes: how much of a key, or of what has no quotes, is looked at in one go.
const LOOKAHEAD: usize = 8 * LONGEST_NAME;

const STRING: Quoting = Quoting {
    markers: b"\\",
    read: |text| {
        quoting::read_utf16(text)
            .or_else(|| quoting::read_letter(text, "\"\\bfnrt/", "\"\\\x08\x0C\n\r\t/"))
    },
    write: |c, example, out| {
        if !quoting::write_letter(c, "\"\\bfnrt", "\"\\\x08\x0C\n\r\t", out) {
            quoting::write_utf16(c, example, out);
        }
    },
    ..PLAIN
};
const QUOTE: Closer = Closer {
    text: std::borrow::Cow::Borrowed("\""),
    backslash: Backslash::Escapes,
    doubles: false,
    is_within_line: true,
};
const BLOCK_COMMENT: Quoting = Quoting::raw("*/");

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    (clues.media() == Media::Json || clues.has_extension("geojson jsonld jsonc ipynb")).then(|| {
        Json { is_in_lines: clues.has_extension("jsonl ndjson"), ..Json::at(Path::default()) }
            .into_segmenter()
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Value,
    Key,
    Colon,
    Comma,
}

/// An object or an array that is open.
#[derive(Clone)]
struct OpenBracket {
    path: Path,
    closer: u8,
    /// Which of all objects and arrays it is.
    number: usize,
    /// How many commas it has had, and in an object the latest key.
    index: u64,
    key: String,
    /// That of its values. An array's are those of its key.
    kin: Kin,
}

#[derive(Clone)]
pub(super) struct Json {
    root: Path,
    open: Vec<OpenBracket>,
    /// It starts anywhere, so that two texts in one page have other numbers.
    opened: usize,
    /// How many more are open beyond the deepest that is followed.
    excess: u64,
    expected: Expected,
    /// Whether the innermost has nothing in it yet.
    is_empty: bool,
    is_line_start: bool,
    /// Whether it is known to have one record a line.
    is_in_lines: bool,
    literal: Option<Literal>,
    /// One fault is enough for a line.
    faulty_line: u64,
}

impl Json {
    /// For a text that stands at `root` in another.
    pub fn at(root: Path) -> Self {
        Self {
            opened: Kin::default().within(root.pointer()).column() / 2,
            root,
            open: Vec::new(),
            excess: 0,
            expected: Expected::Value,
            is_empty: false,
            is_line_start: true,
            is_in_lines: false,
            literal: None,
            faulty_line: 0,
        }
    }

    fn path(&self) -> Path {
        match self.open.last() {
            Some(open) if open.closer == b'}' => {
                open.path.then(PathStep::Key(open.key.as_str().into()))
            }
            Some(open) => open.path.then(PathStep::Index(open.index)),
            None => self.root.clone(),
        }
    }

    fn kin(&self) -> Kin {
        self.open.last().map(|open| open.kin).unwrap_or_default()
    }

    fn report(&mut self, text: &str, at: usize, fault: SyntaxFault, out: &mut Segments) {
        let line = out.line_at(text, at.min(text.len().saturating_sub(1)));
        if std::mem::replace(&mut self.faulty_line, line) != line {
            out.report(text, at, fault, Some(line));
        }
    }

    /// Notes that what was `found` has come, and that `next` is due after it.
    fn step(&mut self, found: Expected, next: Expected, text: &str, at: usize, out: &mut Segments) {
        // JSON Lines has one value after another.
        let is_next_record = self.open.is_empty() && found == Expected::Value;
        if found != self.expected && !is_next_record && self.excess == 0 {
            self.report(text, at, SyntaxFault::Unexpected, out);
        }
        self.expected = next;
        self.is_empty = false;
    }

    fn enter(&mut self, closer: u8, text: &str, at: usize, out: &mut Segments) {
        // In JSON Lines, a record that was cut short does not take in the next.
        if self.is_line_start
            && (self.is_in_lines || self.expected != Expected::Value)
            && !self.open.is_empty()
        {
            let line = out.line_at(text, at).saturating_sub(1).max(1);
            if std::mem::replace(&mut self.faulty_line, line) != line {
                out.report(text, at, SyntaxFault::CutShort, Some(line));
            }
            self.open.clear();
            self.excess = 0;
        }
        self.step(
            Expected::Value,
            if closer == b'}' { Expected::Key } else { Expected::Value },
            text,
            at,
            out,
        );
        if self.open.len() < DEEPEST {
            self.opened += 1;
            self.open.push(OpenBracket {
                path: self.path(),
                closer,
                number: self.opened,
                index: 0,
                key: String::new(),
                kin: self.kin(),
            });
        } else {
            if self.excess == 0 {
                self.report(text, at, SyntaxFault::TooDeep, out);
            }
            self.excess += 1;
        }
        self.is_empty = true;
    }

    fn leave(&mut self, closer: u8, text: &str, at: usize, out: &mut Segments) {
        let is_due = self.is_empty || self.expected == Expected::Comma;
        if self.excess > 0 {
            self.excess -= 1;
        } else if self.open.pop().is_none_or(|open| open.closer != closer || !is_due) {
            self.report(text, at, SyntaxFault::Unexpected, out);
        }
        self.expected = Expected::Comma;
        self.is_empty = false;
    }

    fn comma(&mut self, text: &str, at: usize, out: &mut Segments) {
        let innermost = self.open.last_mut().filter(|_| self.excess == 0);
        let is_in_object = innermost.is_some_and(|open| {
            open.index += 1;
            open.closer == b'}'
        });
        self.step(
            Expected::Comma,
            if is_in_object { Expected::Key } else { Expected::Value },
            text,
            at,
            out,
        );
    }

    /// The quote at `at` opens a key or a string. Gives where to go on, unless more has to be seen.
    fn quote(
        &mut self,
        text: &str,
        at: usize,
        ending: Ending,
        out: &mut Segments,
    ) -> Option<usize> {
        let (line, start) = (out.line_at(text, at), at + 1);
        let mut key = None;
        let (role, kin) = if self.expected == Expected::Key {
            let seen = &text[..text.floor_char_boundary(start + LOOKAHEAD)];
            let found = QUOTE.find(
                seen,
                start,
                if seen.len() < text.len() { Ending::More } else { ending },
            );
            let end = match found {
                End::Pending(_) if seen.len() == text.len() => return None,
                End::Pending(end) | End::Closed(end) | End::Unclosed(end) => end,
            };
            let written = &text[start..end];
            let is_plain = written.bytes().all(|byte| byte.is_ascii() && byte != b'\\');
            if let Some(open) = self.open.last_mut().filter(|_| self.excess == 0) {
                let unescaped = (!is_plain).then(|| STRING.undo(text, start..end, end).0);
                path::short_name(unescaped.as_deref().unwrap_or(written)).clone_into(&mut open.key);
                open.kin = Kin::default().within(&open.key);
                key = Some(Key::within(Kin::of_column(open.number)));
            }
            self.step(Expected::Key, Expected::Colon, text, at, out);
            if is_plain && found == End::Closed(end) {
                key.into_iter().for_each(|key| out.push_key(key, start..end));
                return Some(end + 1);
            }
            (Role::Code, Kin::default())
        } else {
            self.step(Expected::Value, Expected::Comma, text, at, out);
            (Role::Prose, self.kin())
        };
        let label = Label {
            place: Place::Path { path: self.path(), line },
            kin,
            role,
            quoting: &STRING,
            font: None,
        };
        let literal = Literal::new(Some(label), QUOTE, line).or_serialised(Charset::UTF_8);
        self.literal = Some(literal.of_keys(key.into_iter().collect()));
        Some(start)
    }

    /// A number, a word such as `true`, a comment, or what does not belong.
    fn bare(&mut self, text: &str, at: usize, ending: Ending, out: &mut Segments) -> Option<usize> {
        let seen = &text[at..text.floor_char_boundary(at + LOOKAHEAD)];
        let comment =
            [("//", Closer::LINE_END, &COMMENT), ("/*", Closer::new("*/"), &BLOCK_COMMENT)];
        if seen.starts_with('/')
            && let Some((_, closer, quoting)) =
                comment.into_iter().find(|(opener, ..)| seen.starts_with(opener))
        {
            let line = out.line_at(text, at);
            self.literal =
                Some(Literal::new(Some(Label::on_line(line, Role::Code, quoting)), closer, line));
            return Some(at + 2);
        }
        let is_end = |byte: u8| {
            matches!(byte, b',' | b':' | b'"' | b'{' | b'}' | b'[' | b']' | b'\n' | b'\r')
        };
        let len = match seen.bytes().position(is_end) {
            Some(len) => len,
            None if at + seen.len() < text.len() => seam::near_end(seen),
            None => (ending == Ending::Last).then_some(seen.len())?,
        };
        let word = seen[..len].split_ascii_whitespace().next().unwrap_or_default();
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        if is_number || ["true", "false", "null", "NaN", "Infinity", "-Infinity"].contains(&word) {
            self.step(Expected::Value, Expected::Comma, text, at, out);
            return Some(at + word.len().max(1));
        }
        self.report(text, at, SyntaxFault::Unexpected, out);
        let label = Label::on_line(out.line_at(text, at), Role::Code, &CODE);
        out.push_whole(text, at..at + len, &label);
        self.expected =
            if self.expected == Expected::Key { Expected::Colon } else { Expected::Comma };
        Some(at + len)
    }
}

impl Syntax for Json {
    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        loop {
            match Literal::resume(&mut self.literal, text, at, ending, out) {
                End::Pending(taken) => return Handled::Index(taken),
                End::Closed(end) => at = end,
                End::Unclosed(end) => {
                    self.faulty_line = out.line_at(text, end);
                    at = end;
                }
            }
            let Some(&byte) = text.as_bytes().get(at) else { break };
            let mut next = Some(at + 1);
            match byte {
                b' ' | b'\t' | b'\n' | b'\r' | b'\x0C' | b'\x1E' => {}
                b'{' => self.enter(b'}', text, at, out),
                b'[' => self.enter(b']', text, at, out),
                b'}' | b']' => self.leave(byte, text, at, out),
                b',' => self.comma(text, at, out),
                b':' => self.step(Expected::Colon, Expected::Value, text, at, out),
                b'"' => next = self.quote(text, at, ending, out),
                _ => next = self.bare(text, at, ending, out),
            }
            let Some(next) = next else { return Handled::Index(at) };
            self.is_line_start = byte == b'\n';
            at = next;
        }
        if ending == Ending::Last && !self.open.is_empty() {
            self.report(text, at, SyntaxFault::CutShort, out);
        }
        Handled::Index(at)
    }
}

//! Python: strings and comments are values, and bytes literals are not.

use super::literal::{Backslash, Closer, End, Literal};
use super::quoting::{self, COMMENT, Escaped, Meaning, PLAIN, Quoting};
use super::structured::{Handled, Syntax};
use super::{Clues, Ending, Key, Kin, Label, Role, Segmenter, Segments};

const LETTERS: [&str; 2] = ["\\'\"nrt", "\\'\"\n\r\t"];
/// In bytes: enough to see a prefix such as `rb`, and that it is no end of a longer name.
const BEFORE_QUOTE: usize = 4;
/// In bytes: enough to see whether a string is the key of a dictionary.
const LOOKAHEAD: usize = 512;

const STRING: Quoting = Quoting {
    markers: b"\\",
    fold: |text| Some((text.len() - quoting::after_line_end(&text[1..])?.len(), Meaning::Nothing)),
    read: |text| {
        quoting::read_code_point(text)
            .or_else(|| read_bytes(text))
            .or_else(|| read_name(text))
            .or_else(|| quoting::read_letter(text, LETTERS[0], LETTERS[1]))
    },
    write: |c, example, out| {
        if !quoting::write_letter(c, LETTERS[0], LETTERS[1], out) {
            quoting::write_code_point(c, example, out);
        }
    },
    ..PLAIN
};
/// The expressions in braces take no escapes.
const FORMATTED: Quoting = Quoting { reserved: "{}'\"\r\n", ..STRING };
const RAW: Quoting = Quoting::raw("\\{}'\"\r\n");

/// `\xe9` alone is a letter. Several together are bytes in Python 2, and may be meant as such.
fn read_bytes(text: &str) -> Option<Escaped> {
    let byte = |at: usize| quoting::hex(text.get(at..)?.strip_prefix("\\x")?, 2);
    let (first, count) = (byte(0)?, (0..).step_by(4).map_while(byte).count());
    Some((4 * count, char::from_u32(first).filter(|_| count == 1)))
}

fn read_name(text: &str) -> Option<Escaped> {
    const LONGEST_NAME: usize = 100;
    let len =
        text.strip_prefix("\\N{")?.bytes().take(LONGEST_NAME).position(|byte| byte == b'}')?;
    Some((len + 4, None))
}

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let is_script = clues
        .start
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python"));
    (clues.has_extension("py pyw pyi") || is_script).then(|| Python::default().into_segmenter())
}

#[derive(Clone, Default)]
struct Python {
    literal: Option<Literal>,
}

impl Python {
    fn comment(&mut self, text: &str, at: usize, out: &mut Segments) -> usize {
        let line = out.line_at(text, at);
        let label = Label::on_line(line, Role::Code, &COMMENT);
        self.literal = Some(Literal::new(Some(label), Closer::LINE_END, line));
        at + 1
    }

    /// `before` is the code that leads up to the quote at `at`.
    fn string(&mut self, text: &str, before: &str, at: usize, out: &mut Segments) -> usize {
        let word = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
        let prefix = if word.len() <= 2 && word.chars().all(|c| "rbuftRBUFT".contains(c)) {
            word.to_ascii_lowercase()
        } else {
            String::new()
        };
        let quoting = match prefix {
            _ if prefix.contains('b') => None,
            _ if prefix.contains('r') => Some(&RAW),
            _ if prefix.contains(['f', 't']) => Some(&FORMATTED),
            _ => Some(&STRING),
        };
        let quote = ["\"\"\"", "'''", "\""]
            .into_iter()
            .find(|quote| text[at..].starts_with(quote))
            .unwrap_or("'");
        let closer = Closer {
            backslash: Backslash::Escapes,
            is_within_line: quote.len() == 1,
            ..Closer::new(quote)
        };
        let line = out.line_at(text, at);
        let seen = &text[..text.floor_char_boundary(at + LOOKAHEAD)];
        let is_key = matches!(closer.find(seen, at + quote.len(), Ending::Last), End::Closed(end) if seen[end + quote.len()..].starts_with(':'));
        let label = quoting.map(|quoting| Label::on_line(line, Role::Code, quoting));
        let keys = is_key.then(|| Key::within(Kin::default())).into_iter().collect();
        self.literal.insert(Literal::new(label, closer, line).of_keys(keys)).is_binary =
            quoting.is_none();
        at + quote.len()
    }
}

impl Syntax for Python {
    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        loop {
            at = Literal::resume(&mut self.literal, text, at, ending, out).index();
            if self.literal.is_some() {
                return Handled::Index(at);
            }
            let found = memchr::memchr3(b'#', b'"', b'\'', &text.as_bytes()[at..])
                .map_or(text.len(), |len| at + len);
            if ending == Ending::More && text.len() - found < LOOKAHEAD {
                return Handled::Index(
                    text.floor_char_boundary(found.saturating_sub(BEFORE_QUOTE)).max(at),
                );
            }
            at = match text.as_bytes().get(found) {
                Some(b'#') => self.comment(text, found, out),
                Some(_) => self.string(text, &text[at..found], found, out),
                None => return Handled::Index(found),
            };
        }
    }
}

//! A string or a comment, read up to what closes it, over as many stretches as that takes.

use std::borrow::Cow;

use super::{Ending, Key, LONGEST_WHOLE, Label, Segments, SyntaxFault, serialised};
use crate::read::charset::Charset;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Backslash {
    IsText,
    Escapes,
    /// It escapes a quote, unless what follows the quote is what follows a string in SQL.
    MayEscape,
}

#[derive(Clone)]
pub(super) struct Closer {
    pub text: Cow<'static, str>,
    pub backslash: Backslash,
    /// Whether two of it are one character of the value.
    pub doubles: bool,
    /// Whether a line end ends the value, closed or not.
    pub is_within_line: bool,
}

/// Where a literal ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Closed(usize),
    /// By a line end or the end of the input.
    Unclosed(usize),
    /// Not before here, as far as can be told yet.
    Pending(usize),
}

impl End {
    pub fn index(self) -> usize {
        let (Self::Pending(index) | Self::Closed(index) | Self::Unclosed(index)) = self;
        index
    }
}

impl Closer {
    pub const LINE_END: Self = Self {
        text: Cow::Borrowed(""),
        backslash: Backslash::IsText,
        doubles: false,
        is_within_line: true,
    };

    pub const fn new(text: &'static str) -> Self {
        Self {
            text: Cow::Borrowed(text),
            backslash: Backslash::IsText,
            doubles: false,
            is_within_line: false,
        }
    }

    pub fn find(&self, text: &str, mut at: usize, ending: Ending) -> End {
        let (bytes, closer) = (text.as_bytes(), self.text.as_bytes());
        let first = closer.first().copied().unwrap_or(b'\n');
        let backslash = if self.backslash == Backslash::IsText { first } else { b'\\' };
        let next = |from: &[u8]| match self.is_within_line {
            true => from.iter().position(|&byte| {
                byte == first || byte == backslash || byte == b'\n' || byte == b'\r'
            }),
            false => memchr::memchr2(first, backslash, from),
        };
        while let Some(found) = bytes.get(at..).and_then(next) {
            at += found;
            let rest = &bytes[at..];
            if ending != Ending::Last && rest.len() < closer.len() + 2 {
                return End::Pending(at);
            }
            at += match rest {
                [b'\r' | b'\n', ..] => return End::Unclosed(at),
                [b'\\', b'\'', b',' | b')' | b';' | b'\r' | b'\n', ..]
                    if self.backslash == Backslash::MayEscape =>
                {
                    1
                }
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', ..] => 2,
                _ if !rest.starts_with(closer) => 1,
                [_, second, ..] if self.doubles && *second == first => 2,
                _ => return End::Closed(at),
            };
        }
        if ending == Ending::Last { End::Unclosed(text.len()) } else { End::Pending(text.len()) }
    }
}

#[derive(Clone)]
pub(super) struct Literal {
    /// `None` if it is no value.
    label: Option<Label>,
    closer: Closer,
    line: u64,
    /// The encoding that the lengths may count in, while it may yet prove to be PHP-serialised.
    serialised: Option<Charset>,
    /// Those that it is, or is a part of.
    keys: Vec<Key>,
    /// Whether it is a string of bytes, until the first that a conversion would alter is reported.
    pub is_binary: bool,
}

impl Literal {
    /// One that opens on `line`.
    pub fn new(label: Option<Label>, closer: Closer, line: u64) -> Self {
        Self { label, closer, line, serialised: None, keys: Vec::new(), is_binary: false }
    }

    pub fn or_serialised(self, charset: Charset) -> Self {
        Self { serialised: Some(charset), ..self }
    }

    pub fn of_keys(self, keys: Vec<Key>) -> Self {
        Self { keys, ..self }
    }

    /// Takes what there is of it from `at`, and gives where the text goes on.
    pub fn read(&mut self, text: &str, at: usize, ending: Ending, out: &mut Segments) -> End {
        let found = self.closer.find(text, at, ending);
        let serialised = self.serialised.filter(|_| serialised::starts(&text[at..]));
        match (found, &self.label, serialised) {
            (End::Pending(_), Some(_), Some(_)) => return End::Pending(at),
            (End::Pending(end), Some(label), None) => {
                let taken = out.push_pieces(text, at..end, ending, label);
                self.serialised.take_if(|_| taken > at);
                self.keys.retain(|_| taken == at);
                return End::Pending(taken);
            }
            (End::Closed(end) | End::Unclosed(end), Some(label), Some(charset)) => {
                serialised::push(text, at..end, charset, label, out)
            }
            (End::Closed(end) | End::Unclosed(end), Some(label), None) => {
                out.push_whole(text, at..end, label)
            }
            (End::Pending(end), None, _) if !self.keys.is_empty() && end - at <= LONGEST_WHOLE => {
                return End::Pending(at);
            }
            (End::Pending(_), None, _) => self.keys.clear(),
            (_, None, _) => {}
        }
        if let End::Closed(end) | End::Unclosed(end) = found {
            self.keys.drain(..).for_each(|key| out.push_key(key, at..end));
        }
        match found {
            End::Closed(end) => End::Closed(end + self.closer.text.len()),
            other => other,
        }
    }

    /// Reads on in the literal in `slot`, if there is one, and empties the slot at its end.
    /// One that needs closing and is not closed is reported.
    pub fn resume(
        slot: &mut Option<Self>,
        text: &str,
        at: usize,
        ending: Ending,
        out: &mut Segments,
    ) -> End {
        let Some(literal) = slot else { return End::Closed(at) };
        let end = match literal.read(text, at, ending, out) {
            End::Unclosed(end) if literal.closer.text.trim().is_empty() => End::Closed(end),
            End::Unclosed(end) => {
                out.report(text, end, SyntaxFault::UnclosedString, Some(literal.line));
                End::Unclosed(end)
            }
            other => other,
        };
        if literal.is_binary
            && let Some(len) = text[at..end.index()].find(|c: char| !c.is_ascii())
        {
            out.report(text, at + len, SyntaxFault::BinaryData, Some(literal.line));
            literal.is_binary = false;
        }
        slot.take_if(|_| !matches!(end, End::Pending(_)));
        end
    }
}

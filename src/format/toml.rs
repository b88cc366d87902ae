//! TOML: strings and comments are values, and the strings of one key are kin.

use std::collections::BTreeMap;

use toml_parser::lexer::TokenKind;
use toml_parser::parser::{RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::quoting::{self, COMMENT, PLAIN, Quoting};
use super::structured::{Handled, Syntax};
use super::{Clues, Ending, Key, Kin, Label, Role, Segmenter, Segments, SyntaxFault};

/// The parser calls itself for each level.
const DEEPEST: u32 = 128;
const LETTERS: [&str; 2] = ["\"\\bfnrt", "\"\\\x08\x0C\n\r\t"];

const BASIC: Quoting = Quoting {
    markers: b"\\",
    fold: quoting::indented_after_backslash,
    read: |text| {
        quoting::read_code_point(text)
            .or_else(|| quoting::read_letter(text, LETTERS[0], LETTERS[1]))
    },
    write: |c, example, out| {
        if !quoting::write_letter(c, LETTERS[0], LETTERS[1], out) {
            quoting::write_code_point(c, example, out);
        }
    },
    ..PLAIN
};
const LITERAL: Quoting = Quoting::raw("'\r\n");

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    clues.has_extension("toml").then(|| Toml.into_segmenter())
}

#[derive(Clone)]
struct Toml;

/// Follows the tokens, to know which table each key is in.
#[derive(Default)]
struct Tables {
    /// That of the latest header.
    current: Kin,
    /// What the parts of the key that is being read lead to. `None` in a value.
    path: Option<Kin>,
    /// How many brackets have opened the header that is being read.
    header_brackets: usize,
    /// The arrays that are open in a value, and the inline tables.
    open: Vec<Option<Kin>>,
    /// How many tables each array of them has had.
    counts: BTreeMap<Kin, u64>,
}

impl Tables {
    /// Gives the scope of the token at `index`, if it is a part of a key.
    fn take(&mut self, kind: TokenKind, index: usize, name: &str) -> Option<Kin> {
        match (kind, self.path) {
            (TokenKind::Newline, _) if self.open.is_empty() => self.path = Some(self.current),
            (TokenKind::LeftSquareBracket, Some(_)) => {
                self.header_brackets += 1;
                self.path = Some(Kin::default());
            }
            (TokenKind::RightSquareBracket, Some(path)) => {
                let count = self.counts.entry(path).or_default();
                *count += u64::from(std::mem::take(&mut self.header_brackets) == 2);
                (self.current, self.path) = (path, None);
            }
            (TokenKind::LeftSquareBracket, None) => self.open.push(None),
            (TokenKind::LeftCurlyBracket, _) => {
                self.path = Some(Kin::default().within(index));
                self.open.push(self.path);
            }
            (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => {
                self.open.pop();
                self.path = None;
            }
            (TokenKind::Comma, _) => self.path = self.open.last().copied().flatten(),
            (TokenKind::Equals, _) => self.path = None,
            (TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString, Some(path)) => {
                let scope = path.within(self.counts.get(&path).unwrap_or(&0));
                self.path = Some(scope.within(name));
                return Some(scope);
            }
            _ => {}
        }
        None
    }
}

impl Syntax for Toml {
    fn split(&mut self, text: &str, at: usize, ending: Ending, out: &mut Segments) -> Handled {
        if ending == Ending::More {
            return Handled::Index(at);
        }
        let tokens = Source::new(text).lex().into_vec();
        let mut error: Option<ParseError> = None;
        parse_document(&tokens, &mut RecursionGuard::new(&mut (), DEEPEST), &mut error);
        let mut fault = error
            .filter(|_| ending == Ending::Last)
            .and_then(|error| Some(error.unexpected().or(error.context())?.start()));
        let (mut last_word, mut kin) = ("", Kin::default());
        let mut tables = Tables { path: Some(Kin::default()), ..Tables::default() };
        for token in &tokens {
            let range = token.span().start()..token.span().end();
            if let Some(index) =
                fault.take_if(|index| *index < range.end || token.kind() == TokenKind::Eof)
            {
                out.report(text, index, SyntaxFault::Unexpected, None);
            }
            let written = &text[range.clone()];
            let name = written.trim_matches(['"', '\'']);
            if let Some(scope) = tables.take(token.kind(), range.start, name) {
                let quote = usize::from(written.len() == name.len() + 2);
                out.push_key(Key::within(scope), range.start + quote..range.end - quote);
            }
            let (quote, quoting) = match token.kind() {
                TokenKind::BasicString => ("\"", &BASIC),
                TokenKind::MlBasicString => ("\"\"\"", &BASIC),
                TokenKind::LiteralString => ("'", &LITERAL),
                TokenKind::MlLiteralString => ("'''", &LITERAL),
                TokenKind::Comment => ("#", &COMMENT),
                TokenKind::Equals => {
                    kin = Kin::default().within(last_word);
                    continue;
                }
                TokenKind::Atom => {
                    last_word = written;
                    continue;
                }
                _ => continue,
            };
            let inside = written.strip_prefix(quote).unwrap_or_default();
            let (start, closed) = (range.end - inside.len(), inside.strip_suffix(quote));
            let label = Label::on_line(out.line_at(text, start), Role::Code, quoting);
            if closed.is_none() && quote != "#" && ending == Ending::Last {
                out.report(text, range.start, SyntaxFault::UnclosedString, None);
            }
            let kin = if quote == "#" { Kin::default() } else { kin };
            out.push_whole(
                text,
                start..start + closed.unwrap_or(inside).len(),
                &Label { kin, ..label },
            );
        }
        Handled::Index(text.len())
    }
}

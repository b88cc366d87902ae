//! A dump's bytes as tokens, and a copy of them in which some are masked.

use std::io::{self, BufWriter, Seek, Write};
use std::ops::RangeInclusive;

use tempfile::SpooledTempFile;

use super::{Flavour, Masked};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::error::{ReadCause, ReadError};
use crate::read::source::Source;

/// `known` has spaces between its words.
pub(super) fn is_among(word: &str, known: &str) -> bool {
    known.split(' ').any(|known| word.eq_ignore_ascii_case(known))
}

/// DEL is the same in every encoding of a dump, and never a part of another character.
pub const MASK: u8 = 0x7F;
const CHUNK: u64 = 256 << 10;
/// In bytes: how much of a token's text is kept.
const LONGEST_KEPT: usize = 1 << 10;
const LONGEST_NAME: usize = 128;
const HELD_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word,
    /// In quotes.
    Name,
    Text,
    Number,
    Sign(u8),
}

/// What is masked of the next token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Masking {
    Nothing,
    /// A string, which is going to be read as UTF-8.
    Value,
    /// Anything, which is going to be read as it is now.
    Statement,
}

/// How the code units of UTF-16 or UTF-32 are taken as bytes. None of them is masked.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub bytes: u64,
    pub is_big_endian: bool,
}

impl Width {
    pub fn narrowed(self, bytes: Vec<u8>) -> Vec<u8> {
        let narrow = |unit: &[u8]| {
            let low = unit[if self.is_big_endian { unit.len() - 1 } else { 0 }];
            let is_ascii = unit.iter().filter(|&&byte| byte != 0).count() == usize::from(low != 0);
            if is_ascii { low } else { low | 0x80 }
        };
        match self.bytes {
            1 => bytes,
            _ => bytes.chunks_exact(self.bytes as usize).map(narrow).collect(),
        }
    }
}

pub(super) struct Tokens<'a> {
    source: &'a Source,
    progress: &'a Progress,
    width: Width,
    buffer: Vec<u8>,
    /// The offset of the buffer's first byte, and the index of the next.
    start: u64,
    at: usize,
    is_masked: bool,
    copy: Option<BufWriter<SpooledTempFile>>,
    bare_backslashes: Vec<u64>,
    failure: Option<ReadError>,
    /// Whether the statement has named a table in double quotes.
    has_ansi_quotes: bool,
    pub flavour: Flavour,
    pub double_bytes: Option<[RangeInclusive<u8>; 3]>,
    /// The latest token: its place, and its text without any quotes and backslashes.
    pub span: Span,
    pub text: Vec<u8>,
    /// Whether it has bytes beyond ASCII, and controls that no text has.
    pub has_high_bytes: bool,
    pub has_controls: bool,
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte > 0x7F
}

/// Double quotes after such a word show that MySQL is to take them for those of names, as ANSI does.
pub fn comes_before_a_name(word: &[u8]) -> bool {
    let words =
        ["table", "tables", "into", "exists", "view", "trigger", "index", "database", "use"];
    words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// What is between the brackets of a name such as `[order lines]`, as SQLite and SQL Server write
/// one, if `text` starts with that. PostgreSQL's arrays have numbers, strings or nothing there.
pub fn bracketed_name(text: &[u8]) -> Option<&[u8]> {
    let text = text[..text.len().min(LONGEST_NAME)].strip_prefix(b"[")?;
    let len = text.iter().position(|byte| b"[]'\"$\r\n".contains(byte))?;
    (text[len] == b']' && !text[..len].iter().all(u8::is_ascii_digit)).then(|| &text[..len])
}

impl<'a> Tokens<'a> {
    /// The first `skipped` code units are a byte order mark.
    pub fn new(
        source: &'a Source,
        (width, skipped): (Width, usize),
        flavour: Flavour,
        progress: &'a Progress,
    ) -> Self {
        let mut tokens = Self {
            source,
            progress,
            width,
            buffer: Vec::new(),
            start: 0,
            at: 0,
            is_masked: false,
            copy: None,
            bare_backslashes: Vec::new(),
            failure: None,
            has_ansi_quotes: false,
            flavour,
            double_bytes: None,
            span: Span::default(),
            text: Vec::new(),
            has_high_bytes: false,
            has_controls: false,
        };
        tokens.peek(skipped);
        tokens.at = skipped.min(tokens.buffer.len());
        tokens
    }

    fn offset(&self) -> u64 {
        self.start + self.at as u64 * self.width.bytes
    }

    #[inline]
    fn peek(&mut self, ahead: usize) -> Option<u8> {
        if self.at + ahead >= self.buffer.len() && self.failure.is_none() {
            self.failure = self.read_on().err();
        }
        self.buffer.get(self.at + ahead).copied()
    }

    #[cold]
    fn read_on(&mut self) -> Result<(), ReadError> {
        let source = self.source;
        self.copy_passed().map_err(|error| source.error(error.into()))?;
        self.start = self.offset();
        self.buffer.drain(..std::mem::take(&mut self.at));
        let end = self.start + self.buffer.len() as u64 * self.width.bytes;
        self.progress.report(end, source.len()).map_err(|_| source.error(ReadCause::Cancelled))?;
        self.buffer.extend(self.width.narrowed(source.read(Span::at(end, CHUNK))?));
        Ok(())
    }

    /// A dump with nothing to mask is never copied.
    fn copy_passed(&mut self) -> io::Result<()> {
        if self.is_masked && self.copy.is_none() {
            let copy = self.copy.insert(BufWriter::new(tempfile::spooled_tempfile(HELD_BYTES)));
            io::copy(&mut self.source.stream(vec![Span::new(0, self.start)]), copy)?;
        }
        self.copy.as_mut().map_or(Ok(()), |copy| copy.write_all(&self.buffer[..self.at]))
    }

    /// For when there are no more tokens.
    pub fn finish(mut self) -> Result<Option<Masked>, ReadError> {
        self.failure.take().map_or(Ok(()), Err)?;
        let Some(mut copy) = self.copy else { return Ok(None) };
        copy.rewind().map_err(|error| self.source.error(error.into()))?;
        let source = self.source.derive(copy.get_mut(), None)?;
        Ok(Some(Masked { source, bare_backslashes: self.bare_backslashes }))
    }

    fn mask(&mut self, index: usize) {
        if self.width.bytes == 1 {
            self.buffer[index] = MASK;
            self.is_masked = true;
        }
    }

    /// Passes over `byte`, which is the next.
    #[inline]
    fn pass_byte(&mut self, byte: u8, masking: Masking) {
        if self.text.len() < LONGEST_KEPT {
            self.text.push(byte);
        }
        let is_control = byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
        if byte > 0x7F || is_control {
            self.has_high_bytes |= !is_control;
            self.has_controls |= is_control && byte != 0x1B;
            if masking == Masking::Value || masking == Masking::Statement && !is_control {
                self.mask(self.at);
            }
        }
        self.at += 1;
    }

    /// The same, with any second byte of its character.
    #[inline]
    fn pass(&mut self, byte: u8, masking: Masking) {
        self.pass_byte(byte, masking);
        let Some([first, also_first, second]) = &self.double_bytes else { return };
        let (is_first, second) =
            (first.contains(&byte) || also_first.contains(&byte), second.clone());
        let is_second = |next: &u8| (0x40..=0x7E).contains(next) || second.contains(next);
        if let Some(next) = self.peek(0).filter(|next| is_first && is_second(next)) {
            if masking == Masking::Value && next == b'\\' {
                self.bare_backslashes.push(self.offset());
            }
            if masking != Masking::Nothing {
                self.mask(self.at);
            }
            self.pass_byte(next, masking);
        }
    }

    fn pass_while(&mut self, masking: Masking, goes_on: impl Fn(u8) -> bool) {
        while let Some(byte) = self.peek(0).filter(|&byte| goes_on(byte)) {
            self.pass(byte, masking);
        }
    }

    fn is_at_bracketed_name(&mut self) -> bool {
        self.peek(LONGEST_NAME);
        bracketed_name(&self.buffer[self.at..]).is_some()
    }

    /// After `DELIMITER`: whether statements end with a semicolon again.
    pub fn is_at_usual_delimiter(&mut self) -> bool {
        self.is_at(b" ;") && self.peek(2).is_none_or(|next| next.is_ascii_whitespace())
    }

    fn is_at(&mut self, text: &[u8]) -> bool {
        text.iter().enumerate().all(|(ahead, &byte)| self.peek(ahead) == Some(byte))
    }

    fn pass_through(&mut self, closer: &[u8], masking: Masking) {
        while let Some(byte) = self.peek(0) {
            if self.is_at(closer) {
                return self.at += closer.len();
            }
            self.pass(byte, masking);
        }
    }

    /// The rows after `COPY … FROM stdin;`.
    pub fn pass_rows(&mut self) {
        self.pass_through(b"\n\\.", Masking::Nothing);
    }

    fn pass_quoted(&mut self, quote: u8, escapes: bool, masking: Masking) {
        self.at += 1;
        while let Some(byte) = self.peek(0) {
            if byte != quote && (byte != b'\\' || !escapes) {
                self.pass(byte, masking);
                continue;
            }
            self.at += 1;
            let is_unsure = self.flavour == Flavour::Unknown && byte == b'\\';
            match self.peek(0) {
                Some(b'\'')
                    if is_unsure
                        && self.peek(1).is_some_and(|after| b",);\r\n".contains(&after)) => {}
                Some(next) if byte == b'\\' || next == quote => self.pass_byte(next, masking),
                _ => return,
            }
        }
    }

    /// `$$` or `$name$`.
    fn dollar_tag(&mut self) -> Option<Vec<u8>> {
        const LONGEST_TAG: usize = 64;
        let mut tag = vec![b'$'];
        while let Some(byte) = self.peek(tag.len()).filter(|_| tag.len() < LONGEST_TAG) {
            tag.push(byte);
            match byte {
                b'$' => return Some(tag).filter(|tag| !tag[1].is_ascii_digit()),
                _ if !is_in_word(byte) => break,
                _ => {}
            }
        }
        None
    }

    /// Gives whether there was space or a comment to pass over.
    fn pass_comment(&mut self, byte: u8, masking: Masking) -> bool {
        let is_mysql = self.flavour == Flavour::MySql;
        let is_line_comment = match byte {
            b'-' => {
                self.is_at(b"--") && (!is_mysql || self.peek(2).is_none_or(|after| after <= b' '))
            }
            b'#' => is_mysql,
            _ => false,
        };
        match byte {
            _ if byte.is_ascii_whitespace() => self.at += 1,
            _ if is_line_comment => self.pass_while(masking, |byte| byte != b'\n' && byte != b'\r'),
            b'*' if self.is_at(b"*/") => self.at += 2,
            b'/' if self.is_at(b"/*") => {
                // MySQL runs what is in such a comment, unless it is for a version that cannot come.
                let opener = [&b"/*!"[..], b"/*M!"].into_iter().find(|opener| self.is_at(opener));
                let opener = opener.filter(|_| !self.is_at(b"/*M!999999"));
                self.at += opener.map_or(2, <[u8]>::len);
                match opener {
                    Some(_) => self.pass_while(masking, |byte| byte.is_ascii_digit()),
                    None => self.pass_through(b"*/", masking),
                }
            }
            _ => return false,
        }
        true
    }

    pub fn next(&mut self, masking: Masking) -> Option<Token> {
        let is_extended = self.text.eq_ignore_ascii_case(b"e") && self.span.end == self.offset();
        let is_name_next = comes_before_a_name(&self.text);
        let outside = if masking == Masking::Statement { masking } else { Masking::Nothing };
        let byte = loop {
            let byte = self.peek(0)?;
            if !self.pass_comment(byte, outside) {
                break byte;
            }
        };
        let (start, is_mysql) = (self.offset(), self.flavour == Flavour::MySql);
        self.has_ansi_quotes = self.has_ansi_quotes && byte != b';' || is_name_next && byte == b'"';
        self.text.clear();
        (self.has_high_bytes, self.has_controls) = (false, false);
        let token = match byte {
            b'\'' | b'"' if byte == b'\'' || is_mysql && !self.has_ansi_quotes => {
                self.pass_quoted(byte, self.flavour != Flavour::Standard || is_extended, masking);
                Token::Text
            }
            b'"' | b'`' => {
                if byte == b'`' && self.flavour == Flavour::Unknown {
                    self.flavour = Flavour::MySql;
                }
                self.pass_quoted(byte, false, outside);
                Token::Name
            }
            b'$' if !is_mysql && let Some(tag) = self.dollar_tag() => {
                self.at += tag.len();
                self.pass_through(&tag, outside);
                Token::Text
            }
            b'[' if !is_mysql && self.is_at_bracketed_name() => {
                self.at += 1;
                self.pass_through(b"]", outside);
                Token::Name
            }
            // A command to psql ends with its line.
            b'\\' if !is_mysql && self.peek(1).is_some_and(|next| next.is_ascii_lowercase()) => {
                self.pass_while(outside, |byte| byte != b'\n' && byte != b'\r');
                Token::Sign(b'\\')
            }
            _ if is_in_word(byte) => {
                self.pass_while(outside, is_in_word);
                if byte.is_ascii_digit() { Token::Number } else { Token::Word }
            }
            _ => {
                self.at += 1;
                Token::Sign(byte)
            }
        };
        self.span = Span::new(start, self.offset());
        Some(token)
    }
}

//! SQL dumps, read as bytes: which of them are no text, and what the tables can hold.
//!
//! This comes before the encoding is known, since binary values are no evidence of it.

mod definitions;
mod encodings;
mod follower;
mod routines;
mod scan;
mod schema;
mod tokens;
mod transfers;
mod widening;

use std::sync::LazyLock;

pub use encodings::SqlCharset;
pub use follower::Follower;
use regex::Regex;
pub use routines::Search;
pub use schema::{Column, ColumnContent, Schema};
pub use tokens::{MASK, Token, bracketed_name, comes_before_a_name, is_in_word};
pub use transfers::DataTransfer;

use super::charset::Charset;
use super::source::Source;
use crate::base::span::Span;

/// What is to stand in place of some bytes of the source.
pub type ByteEdit = (Span, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    MySql,
    /// A backslash is text, as in PostgreSQL and SQLite.
    Standard,
    /// PostgreSQL before 9.1, where it escapes.
    OldPostgres,
    Unknown,
}

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?i-u)\A\s*(?:(?:--|#)[ -~]*\s+)*(?:-- (?:MySQL|MariaDB|PostgreSQL|phpMyAdmin|Adminer)[ -~]* dump|/\*M?![0-9]{5}|SET NAMES |PRAGMA foreign_keys|INSERT INTO [ -~]*VALUES|(?:CREATE|DROP) TABLE [ -~]*[(;])",
        r"(?i-u)PostgreSQL|client_encoding|standard_conforming_strings|pg_catalog|PRAGMA foreign_keys",
        r"(?i-u)MySQL|MariaDB|phpMyAdmin|SET NAMES|/\*M?![0-9]|ENGINE=|`|\\\x22;",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

pub fn starts_like_a_dump(start: &str) -> bool {
    // Compiling the patterns would take longer than reading a small file.
    let first = start.trim_start_matches('\u{FEFF}').trim_ascii_start().as_bytes();
    let starts =
        |word: &&str| first.get(..3).is_some_and(|own| own.eq_ignore_ascii_case(word.as_bytes()));
    let is_possible = matches!(first, [b'#', ..] | [b'-', b'-', ..] | [b'/', b'*', ..])
        || ["set", "pra", "ins", "cre", "dro"].iter().any(starts);
    is_possible && PATTERNS[0].is_match(start.trim_start_matches('\u{FEFF}'))
}

impl Flavour {
    /// The first sign counts, since later ones may be inside the data.
    pub fn of(start: &str) -> Self {
        let signs = [(&PATTERNS[1], Self::Standard), (&PATTERNS[2], Self::MySql)]
            .map(|(sign, flavour)| Some((sign.find(start)?.start(), flavour)));
        let first = signs.into_iter().flatten().min_by_key(|&(index, _)| index);
        first.map_or(Self::Unknown, |(_, flavour)| flavour)
    }
}

#[derive(Default)]
pub struct Dump {
    pub schema: Schema,
    /// What it tells the server that its bytes are.
    pub charset: Option<SqlCharset>,
    /// Each place where it says so.
    pub labels: Vec<CharsetLabel>,
    /// Those that PostgreSQL is to create in a legacy encoding.
    pub databases: Vec<Database>,
    /// In order.
    pub searches: Vec<Search>,
    pub transfers: Vec<DataTransfer>,
    pub is_mysql: bool,
    pub masked: Option<Masked>,
}

pub struct CharsetLabel {
    /// What makes it say UTF-8.
    pub edit: ByteEdit,
    pub charset: SqlCharset,
}

pub struct Database {
    pub charset: SqlCharset,
    /// What makes it UTF-8.
    pub edits: Vec<ByteEdit>,
    /// Whether that takes a locale which the server may lack.
    pub needs_a_locale: bool,
}

/// The source with [`MASK`] in place of each byte that has to pass through as it is: those of binary
/// values, and of statements that name a character set of their own.
pub struct Masked {
    pub source: Source,
    /// The offsets of backslashes that are the second byte of a character, and so are not escaped.
    bare_backslashes: Vec<u64>,
}

impl Masked {
    /// Puts the bytes of the `original` back into `text`, which was made from `span`. `None` if the
    /// text has gained or lost a mask.
    pub fn restore(
        &self,
        text: &str,
        span: Span,
        original: &Source,
    ) -> Result<Option<Vec<u8>>, super::error::ReadError> {
        let (masked, bytes) = (self.source.read(span)?, original.read(span)?);
        original.ensure_unchanged()?;
        let mut parts = text.as_bytes().split(|&byte| byte == MASK);
        let mut restored = parts.next().unwrap_or_default().to_vec();
        for index in memchr::memchr_iter(MASK, &masked) {
            let Some(part) = parts.next() else { return Ok(None) };
            let is_bare = bytes[index] == b'\\'
                && self.bare_backslashes.binary_search(&(span.start + index as u64)).is_ok();
            restored.extend(std::iter::repeat_n(bytes[index], 1 + usize::from(is_bare)));
            restored.extend(part);
        }
        Ok(parts.next().is_none().then_some(restored))
    }
}

impl Dump {
    /// The encoding in which a server reads its bytes, if that is a legacy one.
    pub fn legacy_charset(&self) -> Option<Charset> {
        self.charset.as_ref().filter(|charset| charset.is_legacy())?.decoder()
    }
}

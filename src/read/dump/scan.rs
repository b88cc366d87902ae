//! One pass over a dump's bytes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::definitions::{Definitions, Lexeme, after, split_at_commas};
use super::routines::Routine;
use super::tokens::{Masking, Tokens, Width};
use super::{
    CharsetLabel, ColumnContent, Database, Dump, Flavour, Follower, SqlCharset, Token,
    starts_like_a_dump, transfers,
};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::error::ReadError;
use crate::read::source::Source;

const START_BYTES: u64 = 4 << 10;
/// Of a statement that writes no rows. The rest of a longer one is not looked at.
const MOST_LEXEMES: usize = 200_000;

/// A table's name, and the position of a value in its rows.
type ValuePosition = (String, usize);

impl Dump {
    /// `None` if neither its name nor its start is that of a dump.
    pub fn scan(source: &Source, progress: &Progress) -> Result<Option<Self>, ReadError> {
        let head = source.peek(Span::at(0, START_BYTES));
        let (bytes, is_big_endian, marks) = match head[..] {
            [0xFF, 0xFE, 0, 0, ..] => (4, false, 1),
            [0, 0, 0xFE, 0xFF, ..] => (4, true, 1),
            [0xFF, 0xFE, ..] => (2, false, 1),
            [0xFE, 0xFF, ..] => (2, true, 1),
            [_, 0, _, 0, ..] => (2, false, 0),
            [0, _, 0, _, ..] => (2, true, 0),
            [0xEF, 0xBB, 0xBF, ..] => (1, false, 3),
            _ => (1, false, 0),
        };
        let width = Width { bytes, is_big_endian };
        let head = width.narrowed(head);
        let start = String::from_utf8_lossy(&head[marks..]);
        let extension = source.origin().file_name().and_then(|name| name.extension());
        if !extension.is_some_and(|own| own.eq_ignore_ascii_case("sql"))
            && !starts_like_a_dump(&start)
        {
            return Ok(None);
        }
        let scan = |binary| {
            let tokens = Tokens::new(source, (width, marks), Flavour::of(&start), progress);
            Scan::new(tokens, bytes, binary).run()
        };
        let (dump, binary) = scan(HashSet::new())?;
        Ok(Some(if binary.is_empty() { dump } else { scan(binary)?.0 }))
    }
}

struct Scan<'a> {
    tokens: Tokens<'a>,
    /// In bytes.
    code_unit: u64,
    follower: Follower,
    definitions: Definitions,
    dump: Dump,
    statement: Vec<Lexeme>,
    routines: Vec<Routine>,
    /// The one that is being read. Under a `DELIMITER` of its own, it goes on after a semicolon.
    routine: Routine,
    has_own_delimiter: bool,
    /// The character set that the latest token names for the next, as in `_binary '…'`.
    introduced: Option<(SqlCharset, Span)>,
    /// Whether the character set has been saved, so that the next one is only for a few statements.
    is_saved: bool,
    local: Option<SqlCharset>,
    latest_local: Option<SqlCharset>,
    /// In tables that the dump does not create: the places that are known to be binary, and for the
    /// others, how many more of their values beyond ASCII look binary than not.
    binary: HashSet<ValuePosition>,
    votes: HashMap<ValuePosition, i64>,
}

impl<'a> Scan<'a> {
    fn new(tokens: Tokens<'a>, code_unit: u64, binary: HashSet<ValuePosition>) -> Self {
        Self {
            tokens,
            code_unit,
            follower: Follower::default(),
            definitions: Definitions::default(),
            dump: Dump::default(),
            statement: Vec::new(),
            routines: Vec::new(),
            routine: Routine::default(),
            has_own_delimiter: false,
            introduced: None,
            is_saved: false,
            local: None,
            latest_local: None,
            binary,
            votes: HashMap::new(),
        }
    }

    /// Also gives the places that have turned out to be binary.
    fn run(mut self) -> Result<(Dump, HashSet<ValuePosition>), ReadError> {
        loop {
            let masking = self.masking();
            let Some(token) = self.tokens.next(masking) else { break };
            self.take(token, masking);
        }
        self.end_statement();
        self.end_routine();
        let binary = self.votes.into_iter().filter(|(_, lead)| *lead > 0).map(|(place, _)| place);
        for routine in &mut self.routines {
            routine.tables = self.definitions.database_end(routine.tables);
        }
        let is_mysql = self.tokens.flavour == Flavour::MySql;
        let named = self.dump.charset.as_ref().or(self.latest_local.as_ref());
        let (mut schema, masked) =
            (self.definitions.finish(named, is_mysql), self.tokens.finish()?);
        for routine in self.routines.iter().filter(|own| is_mysql && own.names_a_narrow_collation())
        {
            for column in routine.columns(&schema).named_in(&routine.lexemes) {
                schema.columns[column].is_tied = true;
            }
        }
        let searches = self.routines.iter().flat_map(|own| own.searches(&schema)).collect();
        let transfers = transfers::all_in(&self.routines, &schema);
        Ok((Dump { schema, masked, searches, transfers, is_mysql, ..self.dump }, binary.collect()))
    }

    fn masking(&self) -> Masking {
        let (schema, own) = (&self.definitions.schema, self.dump.charset.as_ref());
        let is_foreign =
            |local: &SqlCharset| local.is_legacy() || own.is_some_and(SqlCharset::is_legacy);
        let is_binary = match (self.follower.column(schema), self.follower.place()) {
            (Some(column), _) => {
                let column = &schema.columns[column];
                let is_legacy = || column.charset.as_ref().is_some_and(SqlCharset::is_legacy);
                column.content == ColumnContent::Bytes
                    || own.is_some_and(SqlCharset::is_bytes) && is_legacy()
            }
            (None, Some((table, position))) => {
                !self.binary.is_empty() && self.binary.contains(&(table.into(), position))
            }
            (None, None) => false,
        };
        // A string that is marked as UTF-8 is like any other in a dump that is in UTF-8.
        let is_apart = self.introduced.as_ref().is_some_and(|(charset, _)| {
            !charset.name().starts_with("utf8")
                || own.is_some_and(|own| !own.name().starts_with("utf8"))
        });
        match &self.local {
            Some(local) if is_foreign(local) => Masking::Statement,
            _ if is_binary || is_apart => Masking::Value,
            _ => Masking::Nothing,
        }
    }

    fn take(&mut self, token: Token, masking: Masking) {
        let next = SqlCharset::introduced_by(&self.tokens.text).filter(|_| token == Token::Word);
        let next = next.map(|charset| (charset, self.tokens.span));
        let introduced = std::mem::replace(&mut self.introduced, next).map(|(charset, span)| {
            // A repair can bring an emoji.
            if charset.is_short_unicode()
                && masking == Masking::Nothing
                && self.tokens.has_high_bytes
            {
                let edit = (span, "_utf8mb4".into());
                self.dump.labels.push(CharsetLabel { edit, charset: charset.clone() });
            }
            charset
        });
        let is_data = self.follower.place().is_some() && !self.has_own_delimiter;
        let (bytes, is_string) = (&self.tokens.text, token == Token::Text);
        let charset = introduced.as_ref().or(self.local.as_ref()).or(self.dump.charset.as_ref());
        let (utf8, decoder) = (str::from_utf8(bytes).ok(), charset.and_then(SqlCharset::decoder));
        // A string is taken as the server reads it. A name is taken as the segmenter is likely to.
        let text = match (utf8, decoder) {
            _ if is_data && token != Token::Word => Cow::from(""),
            (Some(text), _) if !is_string || text.is_ascii() => text.into(),
            (_, Some(decoder)) => decoder.decode(bytes).text.into(),
            (_, None) => String::from_utf8_lossy(bytes),
        };
        let is_unknown = || {
            self.tokens.flavour == Flavour::MySql
                && self.follower.column(&self.definitions.schema).is_none()
        };
        if is_string
            && self.tokens.has_high_bytes
            && masking == Masking::Nothing
            && let Some((table, position)) = self.follower.place().filter(|_| is_unknown())
        {
            *self.votes.entry((table.into(), position)).or_default() +=
                if self.tokens.has_controls { 1 } else { -1 };
        }
        let span = self.tokens.span;
        if self.has_own_delimiter && self.routine.lexemes.len() < MOST_LEXEMES {
            self.routine.lexemes.push(Lexeme { token, text: text.to_string(), span });
        }
        let is_single_byte = charset.is_some_and(|own| own.is_legacy() && own.width() == 1);
        if is_string && masking == Masking::Statement && is_single_byte {
            let differing = utf8.filter(|utf8| *utf8 != text);
            self.routine.as_utf8.extend(differing.map(|utf8| (span.start, utf8.to_owned())));
        }
        self.follower.take(token, &text, &self.definitions.schema);
        match token {
            Token::Sign(b';') => self.end_statement(),
            Token::Sign(b'\\') => self.command(),
            // After `END$$`, no semicolon has ended the statement before it.
            Token::Word
                if text.eq_ignore_ascii_case("delimiter")
                    && (self.has_own_delimiter
                        || self.statement.is_empty() && !self.follower.writes_rows()) =>
            {
                self.end_statement();
                self.end_routine();
                self.has_own_delimiter = !self.tokens.is_at_usual_delimiter();
            }
            _ if self.follower.writes_rows() || self.statement.len() == MOST_LEXEMES => {}
            Token::Sign(_) if self.statement.is_empty() => {}
            _ => self.statement.push(Lexeme { token, text: text.into(), span }),
        }
    }

    fn end_statement(&mut self) {
        let statement = std::mem::take(&mut self.statement);
        if self.follower.is_copying() {
            self.tokens.pass_rows();
            return self.follower.end_statement();
        }
        let is_mysql = self.tokens.flavour == Flavour::MySql;
        match &statement[..] {
            [set, rest @ ..] if set.is("set") => {
                split_at_commas(rest).for_each(|each| self.set(each))
            }
            [create, kind, ..] if create.is("create") && kind.is("database") && !is_mysql => {
                self.dump.databases.extend(database(&statement, self.code_unit));
            }
            _ => {}
        }
        self.definitions.read(&statement, self.follower.tables, is_mysql);
        if !self.has_own_delimiter {
            if statement.first().is_some_and(|first| first.is("create alter")) {
                self.routine.lexemes = statement;
            }
            self.end_routine();
        }
    }

    fn end_routine(&mut self) {
        let routine = Routine { tables: self.follower.tables, ..std::mem::take(&mut self.routine) };
        self.routines.extend(Some(routine).filter(Routine::matters));
    }

    /// psql's `\encoding LATIN1`.
    fn command(&mut self) {
        let line = String::from_utf8_lossy(&self.tokens.text).into_owned();
        let Some(name) = line.strip_prefix("\\encoding ").map(str::trim) else { return };
        let start = line.rfind(name).unwrap_or_default() as u64;
        let span = Span::at(
            self.tokens.span.start + start * self.code_unit,
            name.len() as u64 * self.code_unit,
        );
        self.label(span, SqlCharset::new(name, false), "UTF8".into());
    }

    fn set(&mut self, assignment: &[Lexeme]) {
        let is_mysql = !matches!(self.tokens.flavour, Flavour::Standard | Flavour::OldPostgres);
        let is_filler =
            |lexeme: &&Lexeme| lexeme.token == Token::Sign(b'=') || lexeme.is("to session set");
        let words: Vec<_> = assignment.iter().filter(|lexeme| !is_filler(lexeme)).collect();
        let is_variable = |lexeme: &Lexeme| lexeme.token == Token::Sign(b'@');
        match words[..] {
            [at, _, .., saved] if is_variable(at) && saved.is("character_set_client") => {
                self.is_saved = self.dump.charset.is_some() || words[1].is("saved_cs_client");
            }
            [name, value, ..] if name.is("character_set_client") && is_variable(value) => {
                (self.is_saved, self.local) = (false, None);
            }
            [_, value, ..] if is_variable(value) || value.is("default null") => {}
            [name, value] if name.is("standard_conforming_strings") => {
                let is_off = value.text.eq_ignore_ascii_case("off");
                self.tokens.flavour = if is_off { Flavour::OldPostgres } else { Flavour::Standard };
            }
            [name, value] if name.is("character_set_client") && self.is_saved => {
                self.local = Some(SqlCharset::new(&value.text, true));
                self.latest_local = self.local.clone();
            }
            _ if self.local.is_some() => {}
            [name, value, ..]
                if name.is("names charset character client_encoding character_set_client") =>
            {
                let is_mysql = is_mysql && !name.is("client_encoding");
                let utf8 = if is_mysql { "utf8mb4" } else { "UTF8" };
                self.label(
                    value.inside(self.code_unit),
                    SqlCharset::new(&value.text, is_mysql),
                    utf8.into(),
                );
                after(assignment, "collate")
                    .and_then(<[_]>::first)
                    .inspect(|name| self.collation(name));
            }
            [name, value] if name.is("collation_connection") => self.collation(value),
            [name, value] if name.is("character_set_connection") => {
                let edit = (value.inside(self.code_unit), "utf8mb4".into());
                self.dump
                    .labels
                    .push(CharsetLabel { edit, charset: SqlCharset::new(&value.text, true) });
            }
            _ => {}
        }
        let charset = self.local.as_ref().or(self.dump.charset.as_ref());
        self.tokens.double_bytes =
            charset.and_then(SqlCharset::double_bytes).filter(|_| self.code_unit == 1);
    }

    fn label(&mut self, span: Span, charset: SqlCharset, utf8: String) {
        self.dump.charset.get_or_insert_with(|| charset.clone());
        self.dump.labels.push(CharsetLabel { edit: (span, utf8), charset });
    }

    /// That of the connection, which only strings in the dump itself have.
    fn collation(&mut self, name: &Lexeme) {
        let kind =
            if name.text.to_ascii_lowercase().ends_with("_bin") { "bin" } else { "general_ci" };
        let edit = (name.inside(self.code_unit), format!("utf8mb4_{kind}"));
        self.dump.labels.push(CharsetLabel { edit, charset: SqlCharset::of_collation(&name.text) });
    }
}

/// PostgreSQL's `CREATE DATABASE`, unless it is in UTF-8 already.
fn database(statement: &[Lexeme], code_unit: u64) -> Option<Database> {
    let option = |name| after(statement, name)?.first();
    let encoding = option("encoding")?;
    let charset = SqlCharset::new(&encoding.text, false);
    let mut edits = vec![(encoding.inside(code_unit), "UTF8".to_owned())];
    for locale in ["locale", "lc_collate", "lc_ctype"].into_iter().filter_map(option) {
        let (language, code_page) =
            locale.text.split_once(['.', '@']).unwrap_or((&locale.text, ""));
        // These go with any encoding, and so does a locale of Windows, such as `German_Germany.1252`.
        if !["C", "POSIX"].contains(&language) && code_page.parse::<u16>().is_err() {
            edits.push((locale.inside(code_unit), format!("{language}.UTF-8")));
        }
    }
    let needs_a_locale = edits.len() > 1;
    (charset.is_legacy() || charset.is_bytes()).then_some(Database {
        charset,
        edits,
        needs_a_locale,
    })
}

//! `CREATE` and `ALTER` statements, as far as they bear on what a column can hold.

use std::collections::HashSet;

use super::schema::{DefinitionSpans, Index, KeyUse};
use super::tokens::is_among;
use super::{Column, ColumnContent, Schema, SqlCharset, Token};
use crate::base::span::Span;

const TEXT_TYPES: &str =
    "char character varchar nchar nvarchar tinytext text mediumtext longtext citext json jsonb";
const MYSQL_BYTE_TYPES: &str = "binary varbinary bit tinyblob blob mediumblob longblob geometry point \
    linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection vector";
/// SQLite keeps text in a column of any type or none, and PostgreSQL has domains. So outside MySQL, a
/// type holds text unless its name has one of these.
const NOT_TEXT: &str = "int serial real floa doub numeric decimal bool date time uuid";
const CONSTRAINTS: &str = "constraint primary unique key index fulltext spatial foreign check";
/// In a check, these can come before a bracket without making anything of a column's letters.
const PLAIN_IN_CHECKS: &str = "and or not in any all json_valid";

pub(super) struct Lexeme {
    pub token: Token,
    pub text: String,
    pub span: Span,
}

pub(super) fn is_sign(lexeme: &Lexeme, signs: &[u8]) -> bool {
    matches!(lexeme.token, Token::Sign(sign) if signs.contains(&sign))
}

impl Lexeme {
    /// `words` has spaces between them.
    pub fn is(&self, words: &str) -> bool {
        self.token == Token::Word && is_among(&self.text, words)
    }

    pub fn is_name(&self) -> bool {
        matches!(self.token, Token::Word | Token::Name)
    }

    /// Without any quotes, each of which takes `quote` bytes.
    pub fn inside(&self, quote: u64) -> Span {
        let has_quotes = matches!(self.token, Token::Name | Token::Text);
        let quote = if has_quotes && self.span.len() >= 2 * quote { quote } else { 0 };
        Span::new(self.span.start + quote, self.span.end - quote)
    }
}

/// Those that are in no brackets, with their indexes. An opening bracket is one of them.
fn outside(lexemes: &[Lexeme]) -> impl Iterator<Item = (usize, &Lexeme)> {
    let mut depth = 0;
    lexemes.iter().enumerate().filter(move |(_, lexeme)| {
        let is_outside = depth == 0;
        depth += i64::from(lexeme.token == Token::Sign(b'('))
            - i64::from(lexeme.token == Token::Sign(b')'));
        is_outside
    })
}

pub(super) fn split_at_commas(lexemes: &[Lexeme]) -> impl Iterator<Item = &[Lexeme]> {
    let commas = outside(lexemes).filter(|(_, lexeme)| lexeme.token == Token::Sign(b','));
    let mut start = 0;
    let ends = commas.map(|(index, _)| index).chain([lexemes.len()]);
    ends.map(move |end| &lexemes[std::mem::replace(&mut start, end + 1)..end])
}

/// What is in the first brackets, and what follows them.
pub(super) fn brackets(lexemes: &[Lexeme]) -> Option<(&[Lexeme], &[Lexeme])> {
    let mut later = outside(lexemes).skip_while(|(_, lexeme)| lexeme.token != Token::Sign(b'('));
    let (open, _) = later.next()?;
    let end = later.next().map_or(lexemes.len(), |(index, _)| index);
    Some((lexemes.get(open + 1..end - 1)?, &lexemes[end..]))
}

/// What follows the first of these `words`, and any `=`.
pub(super) fn after<'a>(lexemes: &'a [Lexeme], words: &str) -> Option<&'a [Lexeme]> {
    let (index, _) = outside(lexemes).find(|(_, lexeme)| lexeme.is(words))?;
    let rest = &lexemes[index + 1..];
    Some(&rest[rest.iter().take_while(|lexeme| lexeme.token == Token::Sign(b'=')).count()..])
}

/// The name that `lexemes` start with, with the dots in it, and what follows.
pub(super) fn name(lexemes: &[Lexeme]) -> (String, &[Lexeme]) {
    let skipped = lexemes.iter().take_while(|lexeme| lexeme.is("if not exists only")).count();
    let (mut name, mut rest) = (String::new(), &lexemes[skipped..]);
    while let [part, others @ ..] = rest {
        name += &part.text;
        rest = others;
        let Some([_, others @ ..]) = Some(rest)
            .filter(|rest| rest.first().is_some_and(|dot| dot.token == Token::Sign(b'.')))
        else {
            break;
        };
        name.push('.');
        rest = others;
    }
    (name, rest)
}

/// A character set and a collation, as a database, a table or a column names them.
#[derive(Clone, Default)]
struct Encoding {
    charset: Option<SqlCharset>,
    collation: Option<String>,
}

fn charset_in(lexemes: &[Lexeme]) -> Option<&Lexeme> {
    let spelled_out = || after(after(lexemes, "character char")?, "set");
    after(lexemes, "charset").or_else(spelled_out)?.first()
}

impl Encoding {
    fn named_in(lexemes: &[Lexeme], usual: &Self) -> Self {
        let collation = after(lexemes, "collate").and_then(<[_]>::first);
        let collation = collation.map(|name| name.text.to_ascii_lowercase());
        let charset = charset_in(lexemes).map(|name| SqlCharset::new(&name.text, true));
        let Some(charset) = charset.or(collation.as_deref().map(SqlCharset::of_collation)) else {
            return usual.clone();
        };
        let kind = if charset.name() == "latin1" { "swedish" } else { "general" };
        let collation = collation.unwrap_or(format!("{}_{kind}_ci", charset.name()));
        Self { charset: Some(charset), collation: Some(collation) }
    }
}

#[derive(Default)]
pub(super) struct Definitions {
    pub schema: Schema,
    /// That of the database that was created last.
    usual: Encoding,
    enum_types: HashSet<String>,
    keys: usize,
    /// Each column of a foreign key, the table and the column that it refers to, and how many
    /// databases had been created by then.
    references: Vec<(usize, String, String, usize)>,
    /// The number of the first table of each database.
    databases: Vec<usize>,
}

impl Definitions {
    /// `tables` is how many have been created, with any that this `statement` creates.
    pub fn read(&mut self, statement: &[Lexeme], tables: usize, is_mysql: bool) {
        let starts = |words| statement.first().is_some_and(|first| first.is(words));
        let head = &statement[..statement.len().min(4)];
        let after_kind = |kinds| after(head, kinds).and(after(statement, kinds));
        if self.schema.tables.len() < tables {
            let (name, rest) = name(after(statement, "table").unwrap_or_default());
            let table = self.schema.add_table(name);
            self.create_table(table, rest, is_mysql);
        } else if starts("create") && after_kind("database").is_some() {
            self.usual = Encoding::named_in(statement, &Encoding::default());
            self.databases.push(tables);
        } else if let Some(rest) = after_kind("type").filter(|rest| after(rest, "enum").is_some()) {
            self.enum_types.insert(name(rest).0);
        } else if let Some(rest) = after_kind("table").filter(|_| starts("alter")) {
            let (name, rest) = name(rest);
            let Some(table) = self.schema.table_called(&name, tables) else { return };
            split_at_commas(rest).for_each(|change| self.alter(table, change));
        } else if let Some(rest) = after_kind("index").and_then(|rest| after(rest, "on")) {
            let Some(table) = self.schema.table_called(&name(rest).0, tables) else { return };
            self.index(table, head, rest);
        }
    }

    fn alter(&mut self, table: usize, change: &[Lexeme]) {
        if let Some(constraint) = after(change, "add") {
            self.constraint(table, constraint);
        } else if let Some(rest) = after(change, "modify change") {
            self.tie(table, rest, false);
        } else if after(change, "convert").is_some() {
            let columns = self.schema.tables[table].columns.clone();
            self.schema.columns[columns].iter_mut().for_each(|column| column.is_tied = true);
        } else if let Some(rest) = after(change, "partition") {
            self.tie(table, rest, true);
            let Some(part) = self.schema.table_called(&name(rest).0, usize::MAX) else { return };
            for column in self.schema.tables[part].columns.clone() {
                let whole = self.schema.column_called(table, &self.schema.columns[column].name);
                self.schema.columns[column].is_computed_with |=
                    whole.is_some_and(|whole| self.schema.columns[whole].is_computed_with);
            }
        }
    }

    fn create_table(&mut self, table: usize, body: &[Lexeme], is_mysql: bool) {
        let Some((inside, options)) = brackets(body) else { return };
        let usual = Encoding::named_in(options, &self.usual);
        // Only MySQL reserves `key` and `index`.
        let is_constraint = |item: &&[Lexeme]| {
            item.first()
                .is_none_or(|first| first.is(CONSTRAINTS) && (is_mysql || !first.is("key index")))
                || item[0].is("exclude") && item.iter().any(|word| is_sign(word, b"=&"))
        };
        let (constraints, columns): (Vec<_>, Vec<_>) =
            split_at_commas(inside).partition(is_constraint);
        for item in &columns {
            let column = self.column(table, item, Some(&usual).filter(|_| is_mysql));
            self.schema.columns.push(column);
        }
        let option = |word| Some(after(options, word)?.first()?.text.to_ascii_lowercase());
        let own = &mut self.schema.tables[table];
        own.columns.end += columns.len();
        own.engine = option("engine type").unwrap_or_default();
        own.has_old_row_format =
            option("row_format").is_some_and(|format| is_among(&format, "compact redundant"));
        for (column, item) in own.columns.clone().zip(&columns) {
            if after(&item[1..], "primary unique").is_some() {
                self.add_index(table, vec![(column, None, false)], true, false);
            }
            self.refer(&[column], item);
            self.check(table, item);
            if let Some([open, ..]) = after(item, "as")
                && is_sign(open, b"(")
            {
                self.tie(table, item, true);
            }
        }
        constraints.into_iter().for_each(|item| self.constraint(table, item));
        self.tie(table, after(options, "partition").unwrap_or_default(), true);
    }

    /// `usual` is the table's encoding, in MySQL.
    fn column(&self, table: usize, item: &[Lexeme], usual: Option<&Encoding>) -> Column {
        let is_untyped = item.get(1).is_none_or(|next| {
            next.is("not null default collate references") || next.is(CONSTRAINTS)
        });
        let (type_name, rest) =
            if is_untyped { (String::new(), &item[1..]) } else { name(&item[1..]) };
        let is_sized = rest
            .iter()
            .find(|next| !next.is("varying"))
            .is_some_and(|next| next.token == Token::Sign(b'('));
        let (size, rest) = brackets(rest).filter(|_| is_sized).unwrap_or((&[], rest));
        let is_any = |known| is_among(type_name.rsplit('.').next().unwrap_or_default(), known);
        let is_in_type = |part| type_name.to_ascii_lowercase().contains(part);
        let encoding = usual.map(|usual| Encoding::named_in(rest, usual)).unwrap_or_default();
        // `pg_dump` writes the schema of each type that is not built in, and its name says nothing.
        let is_domain = type_name.contains('.');
        let content = match &encoding.charset {
            _ if usual.is_some() && is_any(MYSQL_BYTE_TYPES) || is_any("bytea") => {
                ColumnContent::Bytes
            }
            _ if is_any("enum set") || self.enum_types.contains(&type_name) => {
                ColumnContent::Choice
            }
            Some(charset) if is_any(TEXT_TYPES) && charset.is_bytes() => ColumnContent::Bytes,
            _ if is_any(TEXT_TYPES) => ColumnContent::Text,
            _ if usual.is_none() && (is_domain || !NOT_TEXT.split(' ').any(is_in_type)) => {
                ColumnContent::Text
            }
            _ => ColumnContent::Other,
        };
        // MySQL's JSON is `utf8mb4` in any table, and a number has no character set.
        let has_charset =
            matches!(content, ColumnContent::Text | ColumnContent::Choice) && !is_any("json");
        let collate = after(&item[1..], "collate").and_then(<[_]>::first);
        let ignores_case = collate.is_some_and(|name| is_among(&name.text, "nocase"));
        let is_loose = usual.is_some() || is_any("citext") || ignores_case || is_domain;
        let collation = encoding.collation.or(is_loose.then(String::new));
        Column {
            name: item[0].text.clone(),
            table,
            content,
            presumed: None,
            charset: encoding.charset.filter(|_| has_charset),
            is_computed_with: false,
            collation: collation.filter(|_| has_charset),
            linked: self.schema.columns.len(),
            // Such a type cannot be given another character set.
            is_tied: is_any("nchar nvarchar") || after(rest, "binary").is_some(),
            size: size.first().and_then(|size| size.text.parse().ok()),
            written: DefinitionSpans {
                type_name: item.get(1).map(|name| name.span).unwrap_or_default(),
                type_end: item[item.len() - rest.len() - 1].span.end,
                charset: charset_in(rest).map(|name| name.span),
                collation: collate.map(|name| name.span),
            },
            type_name: type_name.to_ascii_lowercase(),
            keys: Vec::new(),
        }
    }

    fn columns_in(&self, table: usize, lexemes: &[Lexeme]) -> Vec<usize> {
        let names = lexemes.iter().filter(|lexeme| lexeme.is_name());
        names.filter_map(|name| self.schema.column_called(table, &name.text)).collect()
    }

    fn tie(&mut self, table: usize, expression: &[Lexeme], computes: bool) {
        for column in self.columns_in(table, expression) {
            self.schema.columns[column].is_tied = true;
            self.schema.columns[column].is_computed_with |= computes;
        }
    }

    /// One that only looks for strings has them repaired along with the values.
    fn check(&mut self, table: usize, item: &[Lexeme]) {
        let Some((expression, _)) = after(item, "check").and_then(brackets) else { return };
        let computes = expression.windows(2).any(|pair| {
            pair[0].is_name() && !pair[0].is(PLAIN_IN_CHECKS) && is_sign(&pair[1], b"(")
                || pair[1].is("regexp rlike glob")
                || is_sign(&pair[1], b"~")
        });
        if computes || expression.iter().any(|word| word.is("collate")) {
            self.tie(table, expression, computes);
        }
    }

    fn constraint(&mut self, table: usize, item: &[Lexeme]) {
        self.check(table, item);
        if after(item, "foreign").is_some() {
            let own = self.columns_in(table, brackets(item).unwrap_or_default().0);
            self.refer(&own, item);
        } else if after(item, "primary unique exclude key index fulltext").is_some() {
            self.index(table, item, item);
        }
    }

    fn refer(&mut self, own: &[usize], item: &[Lexeme]) {
        let Some((table, rest)) = after(item, "references").map(name) else { return };
        let theirs = brackets(rest).unwrap_or_default().0.iter().filter(|name| name.is_name());
        let database = self.databases.len();
        self.references.extend(
            own.iter()
                .zip(theirs)
                .map(|(&own, theirs)| (own, table.clone(), theirs.text.clone(), database)),
        );
    }

    /// `head` says what kind it is, and the first brackets in `rest` have its columns.
    fn index(&mut self, table: usize, head: &[Lexeme], rest: &[Lexeme]) {
        let (is, mut parts) = (|words| after(head, words).is_some(), Vec::new());
        // Ranges can overlap without being equal.
        let counts = |part: &&[Lexeme]| !is("exclude") || part.iter().any(|own| is_sign(own, b"="));
        for part in split_at_commas(brackets(rest).unwrap_or_default().0).filter(counts) {
            let inside = brackets(part).map(|(inside, _)| inside);
            let prefix = inside.and_then(|inside| inside.first()?.text.parse().ok());
            let is_derived =
                inside.is_some() && prefix.is_none() || after(part, "collate").is_some();
            parts.extend(
                self.columns_in(table, part).into_iter().map(|column| (column, prefix, is_derived)),
            );
        }
        self.add_index(table, parts, is("primary unique exclude"), is("fulltext"));
    }

    fn add_index(
        &mut self,
        table: usize,
        parts: Vec<(usize, Option<u64>, bool)>,
        is_unique: bool,
        is_full_text: bool,
    ) {
        let columns = &mut self.schema.columns;
        if is_unique && parts.iter().any(|part| columns[part.0].content == ColumnContent::Text) {
            self.keys += 1;
            for &(column, prefix, is_derived) in &parts {
                columns[column].keys.push(KeyUse { key: self.keys, prefix, is_derived });
            }
        }
        let parts = parts.into_iter().map(|(column, prefix, _)| (column, prefix)).collect();
        self.schema.tables[table].indexes.push(Index { parts, is_full_text });
    }

    /// How many tables there are up to the end of the database that is in use once `created` exist.
    pub fn database_end(&self, created: usize) -> usize {
        self.databases.iter().copied().find(|&first| first >= created.max(1)).unwrap_or(usize::MAX)
    }

    /// A foreign key can refer to a table that comes later in its database.
    /// `named` is a character set that the dump names, which shows what kind of server it is for.
    pub fn finish(mut self, named: Option<&SqlCharset>, is_mysql: bool) -> Schema {
        for column in self.schema.columns.iter_mut().filter(|_| named.is_some()) {
            if is_mysql {
                // It is the server's default, up to MySQL 5.7 and MariaDB 11.5.
                column.presumed =
                    column.collation.as_ref().map(|_| SqlCharset::new("latin1", true));
            } else if self.databases.is_empty() && named.is_some_and(SqlCharset::is_legacy) {
                // PostgreSQL dumps in the encoding of the database, which this dump cannot change.
                (column.presumed, column.is_tied) = (named.cloned(), true);
            }
        }
        let schema = &self.schema;
        let pairs = self.references.iter().filter_map(|(own, table, column, database)| {
            let end = self.databases.get(*database).copied().unwrap_or(usize::MAX);
            Some([*own, schema.column_called(schema.table_called(table, end)?, column)?])
        });
        let pairs = pairs.collect();
        self.schema.link(pairs);
        self.schema
    }
}

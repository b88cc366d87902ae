//! SQL dumps: each string is a value, and those of one column are kin.

mod quotings;

use std::sync::Arc;

use super::literal::{Backslash, Closer, End, Literal};
use super::path::{Path, PathStep};
use super::quoting::{FIXED, Quoting};
use super::structured::{Handled, Syntax};
use super::{
    Clues, Ending, Equality, Key, Kin, Label, Place, Role, Segmenter, Segments, SyntaxFault,
    serialised,
};
use crate::identify::evidence::Media;
use crate::read::charset::Charset;
use crate::read::dump::{
    ColumnContent, Dump, Flavour, Follower, Schema, Token, bracketed_name, comes_before_a_name,
    is_in_word, starts_like_a_dump,
};

/// In bytes: enough to see a word, a name or the tag of a dollar quote.
const LOOKAHEAD: usize = 512;

/// The kin of the strings that an enum lists, and of the others that are in no row. That of a string
/// in a row is the number of its column in the schema.
pub const CHOICES: Kin = Kin::of_column(usize::MAX);
pub const OUTSIDE_ROWS: Kin = Kin::of_column(usize::MAX - 1);

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let start = clues.start.as_str();
    if !clues.has_extension("sql") && (clues.media() != Media::Plain || !starts_like_a_dump(start))
    {
        return None;
    }
    let sql = Sql {
        flavour: Flavour::of(start),
        charset: clues.opened.reader.charset(),
        dump: clues.opened.document.input.dump.clone().unwrap_or_default(),
        follower: Follower::default(),
        prefix: Prefix::None,
        has_ansi_quotes: false,
        literal: None,
    };
    Some(sql.into_segmenter())
}

impl Label {
    /// For a value in a dump's row: its line, with `table.column` as the one step of a path. Columns
    /// that foreign keys join are named together.
    pub fn place_in(&self, schema: &Schema) -> Option<Place> {
        let Place::Line(line) = self.place else { return None };
        let names: Vec<_> =
            schema.linked_to(self.kin.column()).map(|own| schema.full_name(own)).collect();
        let step = (!names.is_empty()).then(|| PathStep::Key(names.join(" or ").into()))?;
        Some(Place::Path { path: Path::default().then(step), line })
    }
}

/// The word before a quote, or before the bracket before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefix {
    None,
    Extended,
    Binary,
    Replace,
    Unistr,
    BeforeName,
}

#[derive(Clone)]
struct Sql {
    flavour: Flavour,
    charset: Charset,
    dump: Arc<Dump>,
    follower: Follower,
    prefix: Prefix,
    /// Whether the statement has named a table in double quotes.
    has_ansi_quotes: bool,
    literal: Option<Literal>,
}

impl Sql {
    fn follow(&mut self, token: Token, text: &str) {
        self.has_ansi_quotes &= token != Token::Sign(b';');
        self.follower.take(token, text, &self.dump.schema);
    }

    /// The unique keys that the next value is a part of.
    fn keys(&self) -> Vec<Key> {
        let Some(column) = self.follower.column(&self.dump.schema) else { return Vec::new() };
        let column = &self.dump.schema.columns[column];
        let keys = column.keys.iter().map(|used| Key {
            scope: Kin::of_column(used.key),
            row: Some(self.follower.rows),
            kin: Kin::of_column(column.linked),
            equality: match used.is_derived {
                true => Equality::Loose,
                false => Equality::of_collation(column.collation.as_deref()),
            },
            prefix: used.prefix,
        });
        keys.collect()
    }

    fn open_string(&mut self, closer: Closer, quoting: &'static Quoting, line: u64) {
        let schema = &self.dump.schema;
        let column = self.follower.column(schema).map(|column| &schema.columns[column]);
        // What a foreign key joins has to be repaired alike, so it shares its evidence.
        let kin = match (column, self.follower.place()) {
            (Some(column), _) => Kin::of_column(column.linked),
            (None, Some(place)) => Kin::default().within(place),
            (None, None) if self.follower.is_among_choices() => CHOICES,
            (None, None) => OUTSIDE_ROWS,
        };
        let is_binary = self.prefix == Prefix::Binary
            || column.is_some_and(|own| own.content == ColumnContent::Bytes);
        let label = Label { kin, ..Label::on_line(line, Role::Prose, quoting) };
        let literal = Literal::new(Some(label).filter(|_| !is_binary), closer, line);
        let literal = literal.or_serialised(self.charset).of_keys(self.keys());
        self.literal.insert(literal).is_binary = is_binary;
    }

    /// Names and comments are looked at, and changed only if the user says so.
    fn open_fixed(&mut self, closer: Closer, line: u64) {
        self.literal =
            Some(Literal::new(Some(Label::on_line(line, Role::Code, &FIXED)), closer, line));
    }

    /// `seen` starts with the `quote`.
    fn quote(&mut self, quote: &'static str, seen: &str, line: u64) {
        self.has_ansi_quotes |= self.prefix == Prefix::BeforeName && quote == "\"";
        let (backslash, quoting) = match (self.flavour, quote) {
            (Flavour::MySql, "\"") if !self.has_ansi_quotes => {
                (Backslash::Escapes, &quotings::MYSQL_DOUBLE_QUOTED)
            }
            (_, "\"" | "`") => {
                self.follow(Token::Name, &quoted_name(seen, quote));
                return self.open_fixed(Closer { doubles: true, ..Closer::new(quote) }, line);
            }
            (Flavour::MySql, _) => (Backslash::Escapes, &quotings::MYSQL),
            _ if self.prefix == Prefix::Unistr => (Backslash::IsText, &quotings::UNISTR),
            (Flavour::OldPostgres, _) => (Backslash::Escapes, &quotings::EXTENDED),
            _ if self.prefix == Prefix::Extended => (Backslash::Escapes, &quotings::EXTENDED),
            (Flavour::Standard, _) => (Backslash::IsText, &quotings::STANDARD),
            (Flavour::Unknown, _) => (Backslash::MayEscape, &quotings::UNSURE),
        };
        self.open_string(Closer { backslash, doubles: true, ..Closer::new(quote) }, quoting, line);
        self.follow(Token::Text, "");
    }

    /// Opens the string at `at`, which is the first argument of `replace`, if it is serialised: what
    /// follows it says which of its bytes stand for line ends. Gives 1 then, or 0 until that is in sight.
    fn replaced_string(
        &mut self,
        text: &str,
        at: usize,
        ending: Ending,
        out: &mut Segments,
    ) -> Option<usize> {
        let is_wanted = self.prefix == Prefix::Replace && self.flavour != Flavour::MySql;
        text[at..].strip_prefix('\'').filter(|inside| is_wanted && serialised::starts(inside))?;
        let closer = Closer { doubles: true, ..Closer::new("'") };
        let rest = match closer.find(text, at + 1, ending) {
            End::Closed(end) => &text[end + 1..text.floor_char_boundary(end + 1 + LOOKAHEAD)],
            End::Pending(_) | End::Unclosed(_) => "",
        };
        if ending == Ending::More && rest.len() < LOOKAHEAD / 2 {
            return Some(0);
        }
        let line = out.line_at(text, at);
        match quotings::replaced(&rest[..rest.floor_char_boundary(LOOKAHEAD / 2)]) {
            Some(quoting) => self.open_string(closer, quoting, line),
            None => self.open_fixed(closer, line),
        }
        self.follow(Token::Text, "");
        self.prefix = Prefix::None;
        Some(1)
    }

    /// Gives the length of the word that `seen`, at `at` in `text`, starts with.
    fn word(&mut self, text: &str, at: usize, seen: &str, out: &mut Segments) -> usize {
        let len = seen.bytes().take_while(|&byte| is_in_word(byte)).count();
        let word = &seen[..len];
        let is = |known: &str| word.eq_ignore_ascii_case(known);
        let prefixes = [
            ("e", Prefix::Extended),
            ("_binary", Prefix::Binary),
            ("replace", Prefix::Replace),
            ("unistr", Prefix::Unistr),
        ];
        let other =
            if comes_before_a_name(word.as_bytes()) { Prefix::BeforeName } else { Prefix::None };
        self.prefix =
            prefixes.into_iter().find(|(known, _)| is(known)).map_or(other, |(_, prefix)| prefix);
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        if is_number {
            self.keys().into_iter().for_each(|key| out.push_key(key, at..at + len));
        }
        self.follow(if is_number { Token::Number } else { Token::Word }, word);
        if is("standard_conforming_strings") {
            let is_off = seen[len..].trim_start_matches([' ', '=', '\'']).starts_with("off");
            self.flavour = if is_off { Flavour::OldPostgres } else { Flavour::Standard };
        } else if !word.is_ascii() {
            let label = Label::on_line(out.line_at(text, at), Role::Code, &FIXED);
            out.push_whole(text, at..at + len, &label);
        }
        len
    }

    /// Gives the length of the token at `at`, or of its opening if it is a literal.
    fn token(&mut self, text: &str, at: usize, out: &mut Segments) -> usize {
        let seen = &text[at..text.floor_char_boundary(at + LOOKAHEAD)];
        let is_mysql = self.flavour == Flavour::MySql;
        let mut len = 1;
        match seen.as_bytes() {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => return 1,
            [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                return self.word(text, at, seen, out);
            }
            [b'\'', ..] => self.quote("'", seen, out.line_at(text, at)),
            [b'"', ..] => self.quote("\"", seen, out.line_at(text, at)),
            [b'`', ..] => {
                if self.flavour == Flavour::Unknown {
                    self.flavour = Flavour::MySql;
                }
                self.quote("`", seen, out.line_at(text, at));
            }
            // MySQL runs what is in such a comment, unless it is for a version that cannot come.
            [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..]
                if !seen.starts_with("/*M!999999") =>
            {
                len = seen.len()
                    - seen[3..].trim_start_matches(|c| matches!(c, '!' | '0'..='9')).len();
            }
            [b'*', b'/', ..] => len = 2,
            // A command to psql ends with its line.
            [b'\\', b'a'..=b'z', ..] if !is_mysql => {
                self.open_fixed(Closer::LINE_END, out.line_at(text, at))
            }
            [b'/', b'*', ..] => {
                self.open_fixed(Closer::new("*/"), out.line_at(text, at));
                len = 2;
            }
            [b'-', b'-', next, ..] if is_mysql && !next.is_ascii_whitespace() => {}
            [b'-', b'-', ..] => self.open_fixed(Closer::LINE_END, out.line_at(text, at)),
            [b'#', ..] if is_mysql => self.open_fixed(Closer::LINE_END, out.line_at(text, at)),
            [b'$', ..] if !is_mysql && let Some(tag) = dollar_tag(seen) => {
                self.open_string(
                    Closer { text: tag.to_owned().into(), ..Closer::new("") },
                    &quotings::DOLLAR_QUOTED,
                    out.line_at(text, at),
                );
                len = tag.len();
            }
            [b'[', ..] if !is_mysql && let Some(name) = bracketed_name(seen.as_bytes()) => {
                self.follow(Token::Name, &seen[1..1 + name.len()]);
                self.open_fixed(Closer::new("]"), out.line_at(text, at));
            }
            [b'(', ..] if matches!(self.prefix, Prefix::Replace | Prefix::Unistr) => {
                self.follow(Token::Sign(b'('), "");
                return 1;
            }
            [sign, ..] => self.follow(Token::Sign(*sign), ""),
            [] => {}
        }
        self.prefix = Prefix::None;
        len
    }

    /// Like [`Self::token`], among the rows after `COPY`.
    fn field(&mut self, text: &str, at: usize, out: &mut Segments) -> usize {
        let is_first = self.follower.place().is_some_and(|(_, position)| position == 0);
        match &text.as_bytes()[at..] {
            [b'\r' | b'\n', ..] => {
                self.follower.start_row();
                1
            }
            [b'\\', b'.', ..] if is_first => {
                self.follower.end_statement();
                2
            }
            _ => {
                self.open_string(
                    Closer { is_within_line: true, ..Closer::new("\t") },
                    &quotings::COPIED,
                    out.line_at(text, at),
                );
                self.follower.pass_field();
                0
            }
        }
    }
}

/// The name that `text` starts with, without its quotes.
fn quoted_name(text: &str, quote: &str) -> String {
    let mut parts = text.split(quote).skip(1);
    let mut name = parts.next().unwrap_or_default().to_owned();
    while let (Some(""), Some(more)) = (parts.next(), parts.next()) {
        name.extend([quote, more]);
    }
    name
}

/// `$$` or `$name$`.
fn dollar_tag(text: &str) -> Option<&str> {
    let name =
        text[1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let is_parameter = text[1..].starts_with(|c: char| c.is_ascii_digit());
    (!is_parameter && text[1 + name..].starts_with('$')).then(|| &text[..name + 2])
}

impl Syntax for Sql {
    /// A line of it may hold lengths that nothing would follow.
    const FALLBACK: &'static Quoting = &FIXED;
    const IS_DUMP: bool = true;

    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        loop {
            at = Literal::resume(&mut self.literal, text, at, ending, out).index();
            if self.literal.is_some() {
                return Handled::Index(at);
            }
            if at == text.len() || ending == Ending::More && text.len() - at < LOOKAHEAD {
                break;
            }
            at += match self.follower.is_copying() {
                true => self.field(text, at, out),
                false => match self.replaced_string(text, at, ending, out) {
                    Some(0) => break,
                    Some(len) => len,
                    None => self.token(text, at, out),
                },
            };
        }
        let is_reported = out.flaws.last().is_some_and(|flaw| flaw.range.end == at);
        let is_open = self.follower.is_copying() || self.follower.is_in_brackets();
        if ending == Ending::Last && is_open && !is_reported {
            out.report(text, at, SyntaxFault::CutShort, None);
        }
        Handled::Index(at)
    }
}

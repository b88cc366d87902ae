//! Views, triggers, routines and constraints, and the strings that they look for in columns.

use std::collections::{BTreeSet, HashMap};

use super::definitions::{Lexeme, is_sign};
use super::{ColumnContent, Schema, Token};
use crate::base::span::Span;

const MATCHING: &str = "like ilike regexp rlike glob";
/// A string after one of these words, or in the brackets after it, is compared with nothing.
const NOT_COMPARING: &str = "as default comment separator then else return do enum set concat \
    concat_ws values value";

/// A string beyond ASCII that a statement may compare with the values of columns.
pub struct Search {
    pub span: Span,
    /// As the server reads it.
    pub text: String,
    /// Whether a value has to equal it, and not only to have a part of it.
    pub is_whole: bool,
    pub columns: Vec<usize>,
    /// What it says as UTF-8, if it passes through as bytes and can be marked as that.
    pub as_utf8: Option<String>,
}

/// A statement, with all those in its body.
#[derive(Default)]
pub(super) struct Routine {
    pub lexemes: Vec<Lexeme>,
    /// By where they start: the strings that are valid UTF-8 and are read in a legacy encoding.
    pub as_utf8: HashMap<u64, String>,
    /// How many tables its database and the earlier ones have.
    pub tables: usize,
}

fn is_beyond_ascii(lexeme: &Lexeme) -> bool {
    lexeme.token == Token::Text && !lexeme.text.is_ascii()
}

/// What comes before the brackets that are open at the end of `lexemes`.
fn before_brackets(lexemes: &[Lexeme]) -> &[Lexeme] {
    const FARTHEST: usize = 2_000;
    let mut depth = 0;
    let opening = lexemes.iter().enumerate().rev().take(FARTHEST).find(|(_, lexeme)| {
        depth += i64::from(is_sign(lexeme, b")")) - i64::from(is_sign(lexeme, b"("));
        depth < 0
    });
    &lexemes[..opening.map_or(0, |(index, _)| index)]
}

/// What is compared with the string that follows `before`, and whether it has to be equal.
fn comparison(before: &[Lexeme]) -> Option<(&Lexeme, bool)> {
    let is_listed = before.last().is_some_and(|last| is_sign(last, b"(,"));
    let before = if is_listed { before_brackets(before) } else { before };
    let is_operator =
        |lexeme: &Lexeme| is_sign(lexeme, b"=<>!") || lexeme.is("not in") || lexeme.is(MATCHING);
    let subject = before.iter().rposition(|lexeme| !is_operator(lexeme))?;
    Some((&before[subject], !before[subject + 1..].last()?.is(MATCHING)))
}

impl Routine {
    /// Whether it can have any searches or transfers.
    pub fn matters(&self) -> bool {
        self.lexemes
            .iter()
            .any(|own| is_beyond_ascii(own) || own.is("view trigger procedure function event"))
    }

    /// Whether it is no table, and has a `COLLATE` that would not go with a column in `utf8mb4`.
    pub fn names_a_narrow_collation(&self) -> bool {
        let is_narrow = |words: &[Lexeme]| {
            !words[0].is("set charset")
                && words[2].is("collate")
                && !words[3].text.to_ascii_lowercase().starts_with("utf8mb4")
        };
        !self.lexemes.iter().take(4).any(|word| word.is("table"))
            && self.lexemes.windows(4).any(is_narrow)
    }

    /// The text columns of the tables that it names, by their names in lower case.
    pub fn columns(&self, schema: &Schema) -> NamedColumns {
        let names = self.lexemes.iter().filter(|lexeme| lexeme.is_name());
        let mut tables: BTreeSet<_> =
            names.filter_map(|name| self.table(&name.text, schema)).collect();
        // It may reach them through a view.
        if tables.iter().all(|&table| schema.tables[table].columns.is_empty()) {
            tables.extend(0..schema.tables.len());
        }
        let mut columns = NamedColumns::default();
        for column in tables.into_iter().flat_map(|table| schema.tables[table].columns.clone()) {
            let own = &schema.columns[column];
            if matches!(own.content, ColumnContent::Text | ColumnContent::Choice) {
                columns.0.entry(own.name.to_lowercase()).or_default().push(column);
            }
        }
        columns
    }

    /// One in its own database, or else in any.
    pub fn table(&self, name: &str, schema: &Schema) -> Option<usize> {
        schema.table_called(name, self.tables).or_else(|| schema.table_called(name, usize::MAX))
    }

    pub fn searches(&self, schema: &Schema) -> Vec<Search> {
        if !self.lexemes.iter().any(is_beyond_ascii) {
            return Vec::new();
        }
        let columns = self.columns(schema);
        let mut all_named = columns.named_in(&self.lexemes);
        // The bounds of a partition do not name their columns.
        if self.lexemes.iter().any(|word| word.is("attach")) {
            let all = columns.0.values().flatten();
            all_named.extend(all.filter(|&&column| schema.columns[column].is_computed_with));
        }
        let search = |(index, string): (usize, &Lexeme)| {
            let before = &self.lexemes[..index];
            let is_introduced =
                before.last()?.token == Token::Word && before.last()?.text.starts_with('_');
            let before = &before[..index - usize::from(is_introduced)];
            let is_argument = is_sign(before.last()?, b"(,");
            let (word, earlier) = if is_argument { before_brackets(before) } else { before }
                .split_last()
                .unwrap_or((string, &[]));
            let is_pattern = earlier.last().is_some_and(|last| last.is(MATCHING));
            let compared = comparison(before);
            if word.is(NOT_COMPARING) && !is_pattern
                || compared.is_some_and(|(subject, _)| subject.is("comment message_text"))
            {
                return None;
            }
            let subject = compared
                .map(|(subject, _)| columns.named_in(std::slice::from_ref(subject)))
                .filter(|columns| !columns.is_empty());
            let is_bare = self.lexemes.get(index + 1).is_none_or(|next| !next.is("collate"));
            let can_be_marked = subject.is_some() && is_bare && !is_introduced;
            Some(Search {
                span: string.span,
                text: string.text.clone(),
                is_whole: compared.is_some_and(|(_, is_whole)| is_whole),
                columns: subject.unwrap_or_else(|| all_named.clone()),
                as_utf8: self.as_utf8.get(&string.span.start).filter(|_| can_be_marked).cloned(),
            })
        };
        self.lexemes
            .iter()
            .enumerate()
            .filter(|(_, own)| is_beyond_ascii(own))
            .filter_map(search)
            .collect()
    }
}

#[derive(Default)]
pub(super) struct NamedColumns(HashMap<String, Vec<usize>>);

impl NamedColumns {
    /// `SELECT *` names all of them.
    pub fn named_in(&self, lexemes: &[Lexeme]) -> Vec<usize> {
        let is_all = |pair: &[Lexeme]| {
            (pair[0].is("select") || is_sign(&pair[0], b".")) && is_sign(&pair[1], b"*")
        };
        let names = lexemes.iter().filter(|lexeme| lexeme.is_name());
        let named: BTreeSet<_> = match lexemes.windows(2).any(is_all) {
            true => self.0.values().flatten().collect(),
            false => {
                names.filter_map(|name| self.0.get(&name.text.to_lowercase())).flatten().collect()
            }
        };
        named.into_iter().copied().collect()
    }
}

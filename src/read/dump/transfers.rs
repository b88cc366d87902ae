//! The columns that triggers and routines copy into other columns, and into their variables.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::definitions::{Lexeme, after, brackets, is_sign, name, split_at_commas};
use super::routines::{NamedColumns, Routine};
use super::{Schema, SqlCharset};
use crate::base::span::Span;

/// What is read from the `sources` is written to the `targets` and the `variables`.
pub struct DataTransfer {
    pub sources: Vec<usize>,
    pub targets: Vec<usize>,
    /// After the type of each: where it names its character set, or could.
    pub variables: Vec<Span>,
}

pub(super) fn all_in(routines: &[Routine], schema: &Schema) -> Vec<DataTransfer> {
    let mut arguments: HashMap<_, BTreeSet<usize>> =
        routines.iter().filter_map(|own| Some((own.signature()?.0, BTreeSet::new()))).collect();
    let columns: Vec<_> = routines.iter().map(|routine| routine.columns(schema)).collect();
    for (routine, columns) in routines.iter().zip(&columns) {
        let named = columns.named_in(&routine.lexemes);
        for word in routine.lexemes.iter().filter(|lexeme| lexeme.is_name()) {
            arguments.entry(word.text.to_lowercase()).and_modify(|given| given.extend(&named));
        }
    }
    let transfers = |(routine, columns): (&Routine, &NamedColumns)| {
        let read = match routine.signature() {
            Some((name, _)) => arguments[&name].iter().copied().collect(),
            None => columns.named_in(&routine.lexemes),
        };
        routine.transfers(schema, columns, read)
    };
    let has_body = |(routine, _): &(&Routine, _)| {
        routine.lexemes.iter().any(|own| own.is("trigger procedure function event"))
    };
    routines.iter().zip(&columns).filter(has_body).flat_map(transfers).collect()
}

impl Routine {
    /// For a procedure or a function: its name in lower case, and what follows that.
    fn signature(&self) -> Option<(String, &[Lexeme])> {
        let (name, rest) = name(after(after(&self.lexemes, "create")?, "procedure function")?);
        Some((name.rsplit('.').next()?.to_lowercase(), rest))
    }

    /// A variable can have any of the columns that are `read`, here or by a caller.
    fn transfers(
        &self,
        schema: &Schema,
        columns: &NamedColumns,
        read: Vec<usize>,
    ) -> Vec<DataTransfer> {
        let statements = || self.lexemes.split(|lexeme| is_sign(lexeme, b";"));
        let (parameters, rest) =
            self.signature().and_then(|(_, rest)| brackets(rest)).unwrap_or_default();
        let lists =
            statements().filter_map(|statement| after(statement, "declare")).chain([parameters]);
        let declared: Vec<_> = lists
            .flat_map(split_at_commas)
            .filter_map(|item| item[usize::from(item.first()?.is("in out inout"))..].split_first())
            .collect();
        let names: HashSet<_> = declared.iter().map(|(name, _)| name.text.to_lowercase()).collect();
        let is_variable = |lexeme: &Lexeme| {
            is_sign(lexeme, b"@") || lexeme.is_name() && names.contains(&lexeme.text.to_lowercase())
        };
        let transfer = |(targets, expression): (Vec<usize>, &[Lexeme])| {
            let has_variable = expression.iter().any(is_variable);
            let sources = if has_variable { read.clone() } else { columns.named_in(expression) };
            DataTransfer { sources, targets, variables: Vec::new() }
        };
        let written = statements().flat_map(|statement| {
            [self.inserted(statement, schema), assigned(statement, columns)].concat()
        });
        let types = declared.iter().map(|(_, rest)| *rest).chain(after(rest, "returns"));
        let variables = types.filter_map(narrow_charset).collect();
        let to_variables = DataTransfer { sources: read.clone(), targets: Vec::new(), variables };
        written.map(transfer).chain([to_variables]).collect()
    }

    /// The columns that an `INSERT` fills, each with what it gets.
    fn inserted<'a>(
        &self,
        statement: &'a [Lexeme],
        schema: &Schema,
    ) -> Vec<(Vec<usize>, &'a [Lexeme])> {
        let target = (1..statement.len())
            .filter(|&index| statement[index - 1].is("insert replace"))
            .find_map(|index| {
                let skipped = statement[index..]
                    .iter()
                    .take_while(|word| word.is("into ignore low_priority delayed"));
                let (table, rest) = name(&statement[index + skipped.count()..]);
                Some((self.table(&table, schema)?, rest))
            });
        let Some((table, rest)) = target else { return Vec::new() };
        let is_list = |(inside, _): &(&[Lexeme], _)| {
            is_sign(&rest[0], b"(") && after(inside, "select").is_none()
        };
        let (targets, rest): (Vec<_>, _) = match brackets(rest).filter(is_list) {
            Some((listed, rest)) => {
                let column = |item: &[Lexeme]| schema.column_called(table, &item.last()?.text);
                (split_at_commas(listed).map(column).collect(), rest)
            }
            None => (schema.tables[table].columns.clone().map(Some).collect(), rest),
        };
        match rest.split_first() {
            Some((word, _)) if word.is("set") => Vec::new(),
            Some((word, rows)) if word.is("values value") => {
                let values = split_at_commas(rows).filter_map(brackets);
                let pairs = values.flat_map(|(row, _)| targets.iter().zip(split_at_commas(row)));
                pairs.map(|(target, value)| (Vec::from_iter(*target), value)).collect()
            }
            _ => vec![(targets.into_iter().flatten().collect(), rest)],
        }
    }
}

/// The columns that `SET` or `UPDATE` assigns to, each with what it gets.
fn assigned<'a>(
    statement: &'a [Lexeme],
    columns: &NamedColumns,
) -> Vec<(Vec<usize>, &'a [Lexeme])> {
    let list = after(statement, "set").or_else(|| after(after(statement, "duplicate")?, "update"));
    let list = list.unwrap_or_default();
    let list = &list[..list.len() - after(list, "where").map_or(0, <[_]>::len)];
    let assignment = |item: &'a [Lexeme]| {
        let (target, value) = item.split_at(item.iter().position(|own| is_sign(own, b":="))?);
        Some((columns.named_in(std::slice::from_ref(target.last()?)), value))
    };
    split_at_commas(list).filter_map(assignment).collect()
}

/// `declared` starts with a type. Text that names no character set has that of its database.
fn narrow_charset(declared: &[Lexeme]) -> Option<Span> {
    let (kind, rest) = declared.split_first()?;
    let is_sized = rest.first().is_some_and(|next| is_sign(next, b"("));
    let mut rest = brackets(rest).filter(|_| is_sized).map_or(rest, |(_, rest)| rest);
    let mut span = Span::at(declared[declared.len() - rest.len() - 1].span.end, 0);
    let is_keyword = |word: &&Lexeme| word.is("character set charset collate");
    while let skipped @ 1.. = rest.iter().take_while(is_keyword).count() {
        let charset = SqlCharset::of_collation(&rest.get(skipped)?.text);
        span.end = (charset.is_legacy() || charset.is_short_unicode())
            .then_some(rest[skipped].span.end)?;
        rest = &rest[skipped + 1..];
    }
    let is_plain = rest.first().is_none_or(|next| !next.is("binary ascii unicode byte varying"));
    (kind.is("char varchar tinytext text mediumtext longtext") && is_plain).then_some(span)
}

//! The columns of a combination: which of each table's go into them, and with what type.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::{Gathered, GatheredTable, Uncombined};
use crate::format::table::{
    self, Ambiguity, Amount, Census, ColumnType, Conventions, Date, DateOrder, DecimalMark,
    FigureSpelling,
};
use crate::issues::{Choices, Combining};

/// Beyond so many columns, none are compared with each other.
const MOST_COMPARED: usize = 500;

#[derive(Clone)]
pub struct Arrangement {
    pub columns: Vec<JoinedColumn>,
    /// That of the last column, which comes after those.
    pub source_heading: String,
    /// Columns that look like one, the earlier first.
    pub lookalikes: Vec<[usize; 2]>,
    /// The tables that have no heading in common with any other.
    pub strangers: Vec<usize>,
    /// Those that the user has matched, and no table has.
    pub unknown_headings: Vec<String>,
}

#[derive(Clone)]
pub struct JoinedColumn {
    pub heading: String,
    pub kind: ColumnType,
    /// By the tables' numbers: its place there, and how its cells are read if they have to be respelled.
    pub parts: BTreeMap<usize, (usize, Option<ColumnType>)>,
    /// The tables that keep it from having a type.
    pub unsettled: Vec<(usize, Unsettled)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsettled {
    Ambiguous(Ambiguity),
    /// Another table has numbers or dates there, and this one does not.
    OtherType,
    /// It is text in all of them, but has numbers or dates that this one spells in its own way.
    OtherSpelling(Ambiguity),
}

impl JoinedColumn {
    /// For a column of numbers: each table that has cells there which are none, and how many.
    pub fn words<'a>(
        &'a self,
        gathered: &'a Gathered,
    ) -> impl Iterator<Item = (usize, u64)> + Clone + 'a {
        let parts = self.parts.iter().filter(|_| matches!(self.kind, ColumnType::Number(_)));
        let counts =
            parts.map(|(&table, &(own, _))| (table, gathered.tables[table].censuses[own].words()));
        counts.filter(|(_, words)| *words > 0)
    }

    /// Whether no table has both, so that they could be one.
    pub fn can_join(&self, other: &Self) -> bool {
        !other.heading.is_empty() && self.parts.keys().all(|table| !other.parts.contains_key(table))
    }
}

impl Arrangement {
    pub fn of(gathered: &Gathered, choices: &Choices) -> Result<Self, Uncombined> {
        let (tables, combining) = (&gathered.tables, choices.combining.clone().unwrap_or_default());
        let mut columns = matched(tables, &combining)?;
        let strangers = strangers(tables, &columns)?;
        let totals: Vec<_> = columns.iter().map(|column| column.census(tables)).collect();
        let mut censuses: Vec<_> = tables.iter().map(|table| table.censuses.clone()).collect();
        for (column, total) in columns.iter().zip(&totals) {
            column
                .parts
                .iter()
                .for_each(|(&table, &(own, _))| censuses[table][own].excuse_words(total));
        }
        let typed = |(table, censuses): (&GatheredTable, &Vec<Census>)| {
            let said = combining.files.get(&table.name).copied().unwrap_or_default();
            types_of(table, censuses, [said, choices.conventions])
        };
        let types: Vec<_> = tables.iter().zip(&censuses).map(typed).collect();
        let shown_mark =
            types.iter().flatten().zip(censuses.iter().flatten()).find_map(|pair| match pair {
                (Ok(ColumnType::Number(mark)), census) if census.has_marks() => Some(*mark),
                _ => None,
            });
        let mark = combining.decimal.or(shown_mark).unwrap_or(DecimalMark::Point);
        columns.iter_mut().for_each(|column| column.settle(&types, &censuses, mark));

        let is_taken = |name: &String| {
            columns.iter().any(|own| Combining::key(&own.heading) == Combining::key(name))
        };
        let mut names =
            ["source".to_owned()].into_iter().chain((2..).map(|number| format!("source {number}")));
        let source_heading = names.find(|name| !is_taken(name)).unwrap_or_default();
        let (lookalikes, unknown_headings) = (lookalikes(&columns), unknown(tables, &combining));
        Ok(Self { columns, source_heading, lookalikes, strangers, unknown_headings })
    }
}

/// A heading that two others are matched with need not be in any table.
fn unknown(tables: &[GatheredTable], combining: &Combining) -> Vec<String> {
    let headings = tables.iter().flat_map(|table| &table.headings);
    let known: BTreeSet<_> = headings.map(|heading| Combining::key(heading)).collect();
    let named = || combining.matches.iter().flat_map(|(heading, target)| [heading, target]);
    let is_unknown = |name: &&String| {
        let key = Combining::key(name);
        !known.contains(&key) && named().filter(|other| Combining::key(other) == key).count() == 1
    };
    named().filter(is_unknown).cloned().collect()
}

/// Those that one table spells in two ways, as `mW` and `MW`. There the spelling tells the columns apart.
fn crowded_keys(tables: &[GatheredTable]) -> BTreeSet<String> {
    let of_table = |table: &GatheredTable| {
        let spellings: BTreeSet<_> = table.headings.iter().map(|heading| heading.trim()).collect();
        let (keys, mut seen) = (spellings.into_iter().map(Combining::key), BTreeSet::new());
        Vec::from_iter(keys.filter(|key| !seen.insert(key.clone())))
    };
    tables.iter().flat_map(of_table).collect()
}

/// In the order in which they first appear. The second column with one heading goes with the second.
fn matched(
    tables: &[GatheredTable],
    combining: &Combining,
) -> Result<Vec<JoinedColumn>, Uncombined> {
    let (mut columns, mut places) = (Vec::<JoinedColumn>::new(), BTreeMap::new());
    let crowded = crowded_keys(tables);
    for (number, table) in tables.iter().enumerate() {
        let mut seen = BTreeMap::<String, Vec<&str>>::new();
        for (own, census) in table.censuses.iter().enumerate() {
            let heading = table.headings.get(own).map_or("", |heading| heading.trim());
            // As a separator at the end of each row makes one.
            if heading.is_empty() && census.is_empty() {
                continue;
            }
            let key = combining.column_of(heading);
            let alike = seen.entry(key.clone()).or_default();
            if let Some(&first) =
                alike.first().filter(|first| Combining::key(first) != Combining::key(heading))
            {
                return Err(Uncombined::BothMatched(
                    table.name.clone(),
                    [first, heading].map(Into::into),
                ));
            }
            alike.push(heading);
            let spelling = crowded.contains(&Combining::key(heading)).then_some(heading);
            let nth =
                alike.iter().filter(|&&other| spelling.is_none_or(|own| own == other)).count();
            let place = *places.entry((key, spelling, nth)).or_insert(columns.len());
            if place == columns.len() {
                let (parts, unsettled) = Default::default();
                columns.push(JoinedColumn {
                    heading: heading.into(),
                    kind: ColumnType::Text,
                    parts,
                    unsettled,
                });
            }
            columns[place].parts.insert(number, (own, None));
        }
    }
    Ok(columns)
}

/// One whose first row is data or a title is refused: it would lose that row, or all its columns.
fn strangers(tables: &[GatheredTable], columns: &[JoinedColumn]) -> Result<Vec<usize>, Uncombined> {
    let is_figure = |cell| {
        Amount::read_both_ways(cell).iter().any(Option::is_some)
            || [DateOrder::DayFirst, DateOrder::MonthFirst]
                .iter()
                .any(|&order| Date::read(cell, order).is_some())
    };
    let shared =
        columns.iter().filter(|column| column.parts.len() > 1 && !column.heading.is_empty());
    let related: BTreeSet<_> = shared
        .filter(|column| !is_figure(&column.heading))
        .flat_map(|column| column.parts.keys())
        .collect();
    let is_shared_whole = |number: usize| {
        columns
            .iter()
            .filter(|column| column.parts.contains_key(&number))
            .all(|column| column.parts.len() > 1)
            && related.contains(&number)
    };
    let is_stranger = |number: &usize| tables.len() > 1 && !related.contains(number);
    for (number, table) in tables.iter().enumerate().filter(|_| tables.len() > 1) {
        let filled = || table.headings.iter().filter(|heading| !heading.trim().is_empty());
        let is_title =
            filled().count() * 2 <= table.censuses.iter().filter(|own| !own.is_empty()).count();
        let is_price = |cell| {
            Amount::read_both_ways(cell).iter().flatten().any(|own| own.number.decimals == 2)
        };
        if is_stranger(&number) && (is_title || filled().any(|cell| is_figure(cell)))
            || filled().filter(|cell| is_price(cell)).count() == 1 && !is_shared_whole(number)
        {
            return Err(Uncombined::NoHeader(table.name.clone()));
        }
    }
    Ok((0..tables.len()).filter(is_stranger).collect())
}

/// By its own cells alone: what `1.250` means in one branch is no evidence about another. What the
/// user has `said` only settles what those leave open.
fn types_of(
    table: &GatheredTable,
    censuses: &[Census],
    said: [Conventions; 2],
) -> Vec<Result<ColumnType, Ambiguity>> {
    let mark = said[0].decimal_mark.or(said[1].decimal_mark).map(ColumnType::Number);
    let order = said[0].date_order.or(said[1].date_order).map(ColumnType::Date);
    let mut found = table::column_types(censuses, Conventions::default(), table.separator);
    // What a sheet stores as text may be codes, such as the account `4000.10`.
    for (kind, census) in found.iter_mut().zip(censuses) {
        let is_text = table.is_sheet && !census.has_stored() && census.has_marks();
        if is_text && matches!(kind, Ok(ColumnType::Number(_))) {
            *kind = Err(Ambiguity::Numbers);
        }
    }
    let settled = |(found, chosen): (Result<ColumnType, Ambiguity>, &Option<ColumnType>)| match (
        found, *chosen,
    ) {
        (_, Some(ColumnType::Text)) => Ok(ColumnType::Text),
        (Err(Ambiguity::Numbers), Some(kind @ ColumnType::Number(_)))
        | (Err(Ambiguity::Dates), Some(kind @ ColumnType::Date(_))) => Ok(kind),
        (Err(why @ Ambiguity::Numbers), _) => mark.ok_or(why),
        (Err(why @ Ambiguity::Dates), _) => order.ok_or(why),
        (found, _) => found,
    };
    found.into_iter().zip(&table.chosen).map(settled).collect()
}

impl JoinedColumn {
    pub fn census(&self, tables: &[GatheredTable]) -> Census {
        let mut total = Census::default();
        self.parts
            .iter()
            .for_each(|(&table, &(own, _))| total.absorb(&tables[table].censuses[own]));
        total
    }

    /// It has a type only if every table that has cells in it agrees. If not, no cell is respelled.
    fn settle(
        &mut self,
        types: &[Vec<Result<ColumnType, Ambiguity>>],
        censuses: &[Vec<Census>],
        mark: DecimalMark,
    ) {
        let parts = self
            .parts
            .iter()
            .map(|(&table, &(own, _))| (table, types[table][own], &censuses[table][own]));
        let parts: Vec<_> = parts.filter(|(.., census)| !census.is_empty()).collect();
        let first = parts
            .iter()
            .find_map(|(_, kind, _)| kind.ok().filter(|&kind| kind != ColumnType::Text));
        let is_other = |kind| {
            first.is_some_and(|first| {
                std::mem::discriminant(&first) != std::mem::discriminant(&kind)
            })
        };
        self.unsettled.extend(parts.iter().filter_map(|&(table, kind, _)| match kind {
            Err(why) => Some((table, Unsettled::Ambiguous(why))),
            Ok(kind) => is_other(kind).then_some((table, Unsettled::OtherType)),
        }));
        if first.is_none() && self.unsettled.is_empty() {
            for kind in [Ambiguity::Numbers, Ambiguity::Dates] {
                let spellings =
                    parts.iter().map(|(table, _, census)| (*table, census.spelling(kind)));
                let mut usual = FigureSpelling::default();
                let others = spellings.filter(|&(_, own)| !usual.take_on(own));
                self.unsettled
                    .extend(others.map(|(table, _)| (table, Unsettled::OtherSpelling(kind))));
            }
        }
        let Some(first) = first.filter(|_| self.unsettled.is_empty()) else { return };
        let is_number = matches!(first, ColumnType::Number(_));
        self.kind = if is_number { ColumnType::Number(mark) } else { first };
        let spelling = |&(_, kind, census): &(_, Result<_, _>, &Census)| {
            (census.has_order().then_some(kind), census.date_signs())
        };
        let are_dates_alike = parts.iter().all(|part| spelling(part) == spelling(&parts[0]));
        for (table, kind, census) in parts {
            let differs = if is_number {
                kind != Ok(self.kind) && census.has_marks()
            } else {
                !are_dates_alike
            };
            self.parts.entry(table).and_modify(|part| part.1 = kind.ok().filter(|_| differs));
        }
    }
}

fn lookalikes(columns: &[JoinedColumn]) -> Vec<[usize; 2]> {
    const SHORTEST_MISSPELT: usize = 5;
    let bare = |column: &JoinedColumn| -> String {
        Combining::key(&column.heading).nfd().filter(|c| c.is_alphanumeric()).collect()
    };
    let keys: Vec<_> = columns.iter().take(MOST_COMPARED).map(bare).collect();
    let is_alike = |one: &String, other: &String| {
        let digits = |key: &String| key.replace(|c: char| !c.is_numeric(), "");
        !one.is_empty() && one == other
            || one.chars().count().min(other.chars().count()) >= SHORTEST_MISSPELT
                && digits(one) == digits(other)
                && strsim::damerau_levenshtein(one, other) == 1
    };
    let pairs = (0..keys.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    pairs
        .filter(|&[one, other]| {
            columns[one].can_join(&columns[other]) && is_alike(&keys[one], &keys[other])
        })
        .collect()
}

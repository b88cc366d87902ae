//! Which cells a formula, a rule or a pivot table reads, through names and tables.

use super::area::{Area, FormulaReach};
use super::contents::{BookContents, CellReader};
use super::formula::{ArgumentRole, Edge, FormulaTarget, Traits};

#[derive(Default)]
pub(super) struct FormulaInputs {
    pub areas: Vec<(Area, ArgumentRole)>,
    /// Its own formula, and those of the names that it uses.
    pub quotes: Vec<usize>,
    pub traits: Traits,
}

impl FormulaInputs {
    pub fn of(reader: &CellReader, contents: &BookContents) -> Self {
        let mut reading = Self::default();
        let mut waiting: Vec<_> = reader
            .quote
            .map(|quote| (quote, ArgumentRole::Unknown, reader.reach))
            .into_iter()
            .collect();
        if let Some(source) = &reader.pivot_source {
            let role = ArgumentRole::Keys { edge: Edge::All, is_sorted: false };
            waiting = reading.add(source, role, reader.reach, reader, contents);
        }
        let mut seen = Vec::new();
        while let Some((quote, outer, reach)) = waiting.pop() {
            let formula = contents.quotes[quote].formula();
            let Some(formula) = formula.filter(|_| !seen.contains(&(quote, outer))) else {
                continue;
            };
            seen.push((quote, outer));
            reading.quotes.push(quote);
            reading.traits.absorb(formula.traits);
            for (target, own) in &formula.targets {
                let role = if *own == ArgumentRole::Unknown { outer } else { *own };
                waiting.extend(reading.add(target, role, reach, reader, contents));
            }
        }
        if reading.traits.is_indirect {
            reading.areas.extend(
                (0..contents.sheets.len())
                    .map(|sheet| (Area::of_sheet(sheet), ArgumentRole::Unknown)),
            );
        } else if reading.traits.strays {
            let sheets: Vec<_> = reading
                .all()
                .map(|area| (Area::of_sheet(area.sheet), ArgumentRole::Unknown))
                .collect();
            reading.areas.extend(sheets);
        }
        reading.areas.extend(reader.own.iter().map(|&area| (area, ArgumentRole::Values)));
        reading.traits.compares |= reader.results.is_empty();
        reading
    }

    /// Gives the formulas that a name stands for.
    fn add(
        &mut self,
        target: &FormulaTarget,
        role: ArgumentRole,
        reach: FormulaReach,
        reader: &CellReader,
        contents: &BookContents,
    ) -> Vec<(usize, ArgumentRole, FormulaReach)> {
        let (name, columns) = match target {
            FormulaTarget::Cells { sheet, reference } => {
                let number =
                    |name: &str| contents.sheets.iter().position(|sheet| is_same(&sheet.0, name));
                let sheets = sheet.as_ref().map_or(Some((reader.sheet, reader.sheet)), |sheet| {
                    let (first, last) = sheet.split_once(':').unwrap_or((sheet, sheet));
                    number(first).zip(number(last))
                });
                let sheets = sheets.into_iter().flat_map(|(first, last)| first..=last);
                self.areas.extend(sheets.map(|sheet| (reference.area(sheet, reach), role)));
                return Vec::new();
            }
            FormulaTarget::Name(name) => (name, &[][..]),
            FormulaTarget::Table { name, columns } => (name, &columns[..]),
        };
        let is_home =
            |area: Area| reader.results.first().is_none_or(|result| area.has(result.spot));
        for table in &contents.tables {
            if is_same(&table.name, name) || name.is_empty() && is_home(table.area) {
                let offsets = columns.iter().filter_map(|column| {
                    table.headings.iter().position(|own| is_same(own, column))
                });
                let (mut area, left) = (table.area, table.area.first.1);
                area.first.1 = offsets.clone().min().map_or(left, |offset| left + offset as u32);
                area.last.1 = offsets.max().map_or(area.last.1, |offset| left + offset as u32);
                self.areas.push((area, role));
            }
        }
        let named = contents.names.get(&name.to_lowercase()).into_iter().flatten();
        named.map(|&quote| (quote, role, FormulaReach::ANYWHERE)).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = Area> {
        self.areas.iter().map(|(area, _)| *area)
    }

    /// The cells that it searches, each with whether it takes them to be sorted.
    pub fn keys(&self) -> impl Iterator<Item = (Area, bool)> {
        self.areas.iter().filter_map(|&(area, role)| match role {
            ArgumentRole::Keys { edge, is_sorted } => {
                let last = match edge {
                    Edge::All => area.last,
                    Edge::Left => (area.last.0, area.first.1),
                    Edge::Top => (area.first.0, area.last.1),
                };
                Some((Area { last, ..area }, is_sorted))
            }
            ArgumentRole::Unknown if self.traits.compares && area.cell().is_none() => {
                Some((area, false))
            }
            ArgumentRole::Unknown | ArgumentRole::Values => None,
        })
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

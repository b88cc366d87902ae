//! Holding back the changes after which a lookup would find something else.

use std::collections::{BTreeMap, BTreeSet};

use super::area::{Area, Areas, CellAddress};
use super::contents::{BookContents, CellReader};
use super::following::{Followed, Renaming, Texts};
use super::reading::FormulaInputs;
use super::{CellChanges, Hindrance};
use crate::issues::{Cause, Issue};
use crate::repair::Chain;

/// A text that stays can hold back others. After this many rounds, all that are looked at stay.
const MOST_ROUNDS: usize = 8;

/// The cells whose letters matter to something else in the workbook.
pub(super) fn looked_at(contents: &BookContents, readings: &[FormulaInputs]) -> Areas {
    let looks = |reading: &FormulaInputs| reading.traits.compares || reading.traits.reads_letters;
    let all: Vec<_> = contents.readers.iter().zip(readings).collect();
    // A formula that passes text on matters as much as what looks at its result.
    let passes_text = |reader: &CellReader| {
        reader
            .results
            .iter()
            .any(|result| result.text.is_some() || result.element.is_none() || !result.is_ordinary)
    };
    let direct: Areas =
        readings.iter().filter(|reading| looks(reading)).flat_map(FormulaInputs::all).collect();
    let is_passed_on = all.iter().any(|(reader, _)| {
        passes_text(reader) && reader.results.iter().any(|result| direct.has(result.spot))
    });
    let counted = all
        .iter()
        .filter(|(reader, reading)| looks(reading) || is_passed_on && passes_text(reader));
    counted.flat_map(|(_, reading)| reading.all()).collect()
}

pub(super) struct Lookups<'a> {
    contents: &'a BookContents,
    readings: &'a [FormulaInputs],
    /// Those that are looked at, other than the ones that the user has edited alone.
    cells: Vec<(CellAddress, &'a str)>,
    texts: Texts<'a>,
    held: BTreeMap<&'a str, Hindrance>,
}

impl<'a> Lookups<'a> {
    pub fn new(
        contents: &'a BookContents,
        readings: &'a [FormulaInputs],
        looked_at: &Areas,
        wanted: &CellChanges,
    ) -> Self {
        let mut cells: Vec<_> = contents.texts().filter(|(spot, _)| looked_at.has(*spot)).collect();
        let is_answer = |spot| {
            wanted
                .changes
                .get(spot)
                .is_some_and(|entry: &Issue| entry.causes.contains(&Cause::Answer))
        };
        let is_heading = |spot| {
            contents
                .tables
                .iter()
                .any(|table| table.has_header_row && top_row(table.area).has(spot))
        };
        let split = split_texts(&cells, wanted);
        let edited: BTreeSet<_> = cells
            .iter()
            .filter(|(spot, text)| split.contains(text) && is_answer(spot) && !is_heading(*spot))
            .map(|(spot, _)| *spot)
            .collect();
        cells.retain(|(spot, _)| !edited.contains(spot));
        let mut texts = Texts::new();
        for (spot, text) in &cells {
            let new = wanted.changes.get(spot);
            let known = texts.entry(text).or_default();
            if known.is_none() {
                *known = new.map(|entry| Renaming {
                    text: entry.change.after.text.clone(),
                    causes: entry.causes.clone(),
                });
            }
        }
        let split = split_texts(&cells, wanted);
        let mut lookups = Self { contents, readings, cells, texts, held: BTreeMap::new() };
        lookups.hold(split, Hindrance::Copies);
        lookups
    }

    /// Takes what has to stay out of `wanted`, and gives how the rest is followed.
    pub fn settle(
        mut self,
        wanted: &mut CellChanges,
        chains: &BTreeSet<&Chain>,
        may_merge: bool,
    ) -> (Texts<'a>, Followed) {
        self.hold(self.fixed_headings(), Hindrance::Heading);
        self.hold(self.used_as_addresses(), Hindrance::Quoted);
        self.hold(self.matched_with_derived_texts(), Hindrance::Quoted);
        let sorted =
            self.readings.iter().flat_map(FormulaInputs::keys).filter(|(_, is_sorted)| *is_sorted);
        self.hold(self.texts_in(sorted.map(|(area, _)| area)), Hindrance::Sorted);
        let mut rounds = 0;
        let followed = loop {
            let mut has_held = self.hold(self.merging_names(), Hindrance::Merges);
            has_held |= !may_merge && self.hold(self.merging_keys(), Hindrance::MergesKeys);
            let (followed, stuck) =
                Followed::work_out(self.contents, self.readings, &self.texts, chains);
            if !(self.hold(stuck, Hindrance::Quoted) || has_held) {
                break followed;
            }
            rounds += 1;
            if rounds == MOST_ROUNDS {
                self.hold(self.texts.keys().copied().collect(), Hindrance::Quoted);
            }
        };
        for (spot, text) in &self.cells {
            if let Some(&why) = self.held.get(text) {
                wanted.hold(*spot, why);
            }
        }
        (self.texts, followed)
    }

    /// Gives whether any of them was to change.
    fn hold(&mut self, texts: BTreeSet<&'a str>, why: Hindrance) -> bool {
        let before = self.held.len();
        for text in texts {
            if self.texts.get_mut(text).and_then(Option::take).is_some() {
                self.held.insert(text, why);
            }
        }
        self.held.len() > before
    }

    fn texts_in(&self, areas: impl Iterator<Item = Area>) -> BTreeSet<&'a str> {
        let areas: Areas = areas.collect();
        self.cells.iter().filter(|(spot, _)| areas.has(*spot)).map(|(_, text)| *text).collect()
    }

    /// Those that something knows a column by, where that cannot be made to follow.
    fn fixed_headings(&self) -> BTreeSet<&'a str> {
        let pivots = self
            .contents
            .readers
            .iter()
            .zip(self.readings)
            .filter(|(reader, _)| reader.pivot_source.is_some());
        let mut fixed: Vec<_> =
            pivots.flat_map(|(_, reading)| reading.all()).map(top_row).collect();
        for table in self.contents.tables.iter().filter(|table| table.has_header_row) {
            for (heading, column) in table.headings.iter().zip(table.area.first.1..) {
                // Signs and line breaks decide how a formula has to spell the name.
                let signs = |text: &str| {
                    text.chars()
                        .filter(|c| c.is_ascii() && !c.is_ascii_alphanumeric())
                        .collect::<String>()
                };
                let is_alike =
                    |new: &Renaming| !new.text.is_empty() && signs(&new.text) == signs(heading);
                let spot = (table.area.sheet, (table.area.first.0, column));
                let follows =
                    self.contents.cells.get(&spot).and_then(|cell| self.contents.text(cell))
                        == Some(heading)
                        && self
                            .texts
                            .get(heading.as_str())
                            .is_some_and(|new| new.as_ref().is_some_and(is_alike))
                        && !(heading.contains(char::is_control)
                            || table.is_queried
                            || self.contents.has_programs);
                fixed.extend((!follows).then_some(Area::of_cell(spot)));
            }
        }
        let mut texts = self.texts_in(fixed.into_iter());
        // A table without a header row keeps its names, so formulas have to keep them too.
        let unheaded = self.contents.tables.iter().filter(|table| !table.has_header_row);
        texts.extend(unheaded.flat_map(|table| &table.headings).map(String::as_str));
        texts
    }

    /// Those that name a sheet, a range or a pivot item in a formula, or that are sought in another workbook.
    fn used_as_addresses(&self) -> BTreeSet<&'a str> {
        let external = self
            .readings
            .iter()
            .filter(|reading| reading.traits.is_external && reading.traits.compares);
        let mut texts = self.texts_in(external.flat_map(FormulaInputs::all));
        if self.contents.has_calculated_items {
            let items = self
                .contents
                .pivot_items
                .iter()
                .flat_map(|items| &self.contents.quotes[items.clone()]);
            texts.extend(items.map(|item| item.text.as_str()));
        }
        if self.readings.iter().any(|reading| reading.traits.is_indirect) {
            let BookContents { sheets, names, tables, .. } = self.contents;
            let all = sheets
                .iter()
                .map(|(name, _)| name)
                .chain(names.keys())
                .chain(tables.iter().map(|table| &table.name));
            let all: Vec<_> =
                all.filter(|name| !name.is_ascii()).map(|name| name.to_lowercase()).collect();
            // A name has `_` where the text that leads to it has a space.
            let has_name = |text: &str| {
                [text.to_lowercase(), text.to_lowercase().replace(' ', "_")]
                    .iter()
                    .any(|text| all.iter().any(|name| text.contains(name) || name.contains(text)))
            };
            texts.extend(
                self.texts
                    .iter()
                    .filter(|(text, new)| new.is_some() && has_name(text))
                    .map(|(text, _)| *text),
            );
        }
        texts
    }

    /// Those that may be matched with a text which does not change as they do: one that is cut out
    /// of another by position, or that comes from another workbook.
    fn matched_with_derived_texts(&self) -> BTreeSet<&'a str> {
        let all = self.contents.readers.iter().zip(self.readings);
        let comparing = self.readings.iter().filter(|reading| reading.traits.compares);
        let compared: Areas = comparing.clone().flat_map(FormulaInputs::all).collect();
        let (mut texts, mut inputs) = (BTreeSet::new(), Vec::new());
        for (reader, reading) in all.filter(|(_, own)| own.traits.cuts || own.traits.is_external) {
            let results = reader.results.iter().filter(|result| compared.has(result.spot));
            for text in
                results.filter_map(|result| result.text.as_deref()).filter(|text| !text.is_ascii())
            {
                texts.insert(text);
                inputs.extend(reading.all());
            }
        }
        let cutting =
            comparing.filter(|reading| reading.traits.cuts && reading.keys().next().is_some());
        let keys =
            self.texts_in(cutting.clone().flat_map(FormulaInputs::keys).map(|(area, _)| area));
        if keys.iter().any(|key| self.texts[key].is_some()) {
            inputs.extend(cutting.flat_map(FormulaInputs::all));
        }
        texts.extend(self.texts_in(inputs.into_iter()));
        texts
    }

    /// Excel calls a workbook corrupt if two of a table's headings or a pivot field's items are the same.
    fn merging_names(&self) -> BTreeSet<&'a str> {
        let BookContents { tables, pivot_items, quotes, .. } = self.contents;
        let headings =
            tables.iter().flat_map(|table| self.merging(table.headings.iter().map(String::as_str)));
        let items = pivot_items.iter().flat_map(|items| {
            self.merging(quotes[items.clone()].iter().map(|item| item.text.as_str()))
        });
        headings.chain(items).collect()
    }

    /// Those that would come to equal another text that formulas search on the same sheet.
    fn merging_keys(&self) -> BTreeSet<&'a str> {
        let formulas = self
            .contents
            .readers
            .iter()
            .zip(self.readings)
            .filter(|(reader, _)| !reader.results.is_empty());
        let keys: Areas =
            formulas.flat_map(|(_, reading)| reading.keys()).map(|(area, _)| area).collect();
        let sheets = self.cells.chunk_by(|one, other| one.0.0 == other.0.0);
        let merging = sheets.flat_map(|cells| {
            self.merging(cells.iter().filter(|(spot, _)| keys.has(*spot)).map(|(_, text)| *text))
        });
        let is_asked_for = |text: &&str| {
            self.texts[text].as_ref().is_some_and(|new| new.causes.contains(&Cause::Answer))
        };
        merging.filter(|text| !is_asked_for(text)).collect()
    }

    fn merging(&self, texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let after = |old: &'a str| {
            self.texts.get(old).and_then(Option::as_ref).map_or(old, |new| &new.text)
        };
        merging(texts.collect::<BTreeSet<_>>().into_iter().map(|old| (old, after(old))))
    }
}

/// Of texts before and after, those that differ and come to be the same. Lookups ignore case.
pub(super) fn merging<'a, 'b>(texts: impl Iterator<Item = (&'a str, &'b str)>) -> Vec<&'a str> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    texts.for_each(|(old, new)| groups.entry(new.to_lowercase()).or_default().push(old));
    let differ =
        |olds: &Vec<&str>| olds[1..].iter().any(|old| old.to_lowercase() != olds[0].to_lowercase());
    groups.into_values().filter(differ).flatten().collect()
}

/// Those that are the same, and would come to differ.
fn split_texts<'a>(cells: &[(CellAddress, &'a str)], wanted: &CellChanges) -> BTreeSet<&'a str> {
    let after = |&(spot, old): &(CellAddress, &'a str)| {
        (old, wanted.changes.get(&spot).map_or(old, |entry| &entry.change.after.text))
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (old, new) in cells.iter().map(after).collect::<BTreeSet<_>>() {
        groups.entry(old.to_lowercase()).or_default().push((old, new));
    }
    let differ = |group: &Vec<(&str, &str)>| {
        group.windows(2).any(|pair| {
            pair[0].0 == pair[1].0 || pair[0].1.to_lowercase() != pair[1].1.to_lowercase()
        })
    };
    groups.into_values().filter(differ).flatten().map(|(old, _)| old).collect()
}

fn top_row(area: Area) -> Area {
    Area { last: (area.first.0, area.last.1), ..area }
}

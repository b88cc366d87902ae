//! What becomes of the results that formulas have stored.
//!
//! Excel calculates again when it is asked to, but LibreOffice and most libraries trust what is
//! stored. So a result stays only if it still holds. Lookups, counts and sums hold when each text
//! has only been renamed. Any other result that depends on a change is taken out.

use std::collections::{BTreeMap, BTreeSet};

use super::area::{Areas, CellAddress, CellAddresses};
use super::contents::{BookContents, StoredResult};
use super::following::{self, Followed, Texts};
use super::lookups::merging;
use super::reading::FormulaInputs;
use super::{CellChanges, parts};

/// Each follows chains of formulas that point down the workbook by one step. After this many,
/// every result is taken out.
const MOST_PASSES: usize = 24;

#[derive(Clone, PartialEq)]
pub(super) enum ResultFate {
    Text(String),
    Stale,
}

#[derive(Default)]
pub(super) struct FormulaResults {
    /// For those that do not stay as they are.
    pub outcomes: BTreeMap<CellAddress, ResultFate>,
    /// Whether any formula changes, or reads a cell that does.
    pub are_touched: bool,
}

/// How far a cell's change goes.
#[derive(Default)]
struct Effects {
    changed: CellAddresses,
    /// Those that may have come to equal another text.
    merged: CellAddresses,
    unknown: CellAddresses,
    /// The text before and after.
    cells: BTreeMap<CellAddress, (String, String)>,
}

struct Renames<'a> {
    /// What each text that formulas read becomes: `None` where its copies differ on that.
    by_text: BTreeMap<&'a str, Option<&'a str>>,
    merged: BTreeSet<&'a str>,
    /// For each quote, its pieces that change.
    by_quote: Vec<Vec<(&'a str, &'a str)>>,
}

impl FormulaResults {
    pub fn work_out(
        contents: &BookContents,
        readings: &[FormulaInputs],
        wanted: &CellChanges,
        texts: &Texts,
        followed: &Followed,
    ) -> Self {
        let formulas: Vec<_> = contents
            .readers
            .iter()
            .zip(readings)
            .filter(|(reader, _)| !reader.results.is_empty())
            .collect();
        let read: Areas = formulas.iter().flat_map(|(_, reading)| reading.all()).collect();
        let pieces: Vec<Vec<String>> = (contents.quotes.iter())
            .map(|quote| {
                let pieces = |(_, literal): (_, String)| {
                    following::pieces(quote, &literal, texts)
                        .into_iter()
                        .map(move |range| literal[range].to_owned())
                };
                following::literals(quote).into_iter().flat_map(pieces).collect()
            })
            .collect();
        let renames = Renames::new(contents, &read, wanted, &pieces, followed);
        let (mut results, mut effects) = (Self::default(), Effects::default());
        for (&spot, entry) in wanted.changes.iter().filter(|(spot, _)| read.has(**spot)) {
            let (old, new) = (&entry.change.before.text, &entry.change.after.text);
            let is_text = contents.text(&contents.cells[&spot]).is_some();
            let is_merged = renames.merged.contains(old.as_str())
                || renames.by_text.get(old.as_str()) == Some(&None);
            effects.note(spot, is_text.then(|| (old.clone(), new.clone())), is_merged);
        }
        for pass in 0..=MOST_PASSES {
            let mut is_settled = true;
            for (reader, reading) in &formulas {
                for result in &reader.results {
                    let found = match pass {
                        MOST_PASSES => Some((Some(ResultFate::Stale), true)),
                        _ => effects.on(result, reading, &renames),
                    };
                    results.are_touched |= found.is_some();
                    let Some((Some(outcome), is_merged)) = found else { continue };
                    let old = results.outcomes.insert(result.spot, outcome.clone());
                    is_settled &= old.as_ref() == Some(&outcome);
                    let new = if let ResultFate::Text(new) = outcome { Some(new) } else { None };
                    effects.note(result.spot, result.text.clone().zip(new), is_merged);
                }
            }
            if is_settled {
                break;
            }
        }
        results
    }
}

impl<'a> Renames<'a> {
    fn new(
        contents: &'a BookContents,
        read: &Areas,
        wanted: &'a CellChanges,
        pieces: &'a [Vec<String>],
        followed: &'a Followed,
    ) -> Self {
        let of_piece = |old: &'a String| {
            (old.as_str(), followed.0.get(old).map_or(old, |new| &new.text).as_str())
        };
        let of_cell = |(spot, old): (CellAddress, &'a str)| {
            (old, wanted.changes.get(&spot).map_or(old, |entry| &entry.change.after.text))
        };
        let cells = contents.texts().filter(|(spot, _)| read.has(*spot)).map(of_cell);
        let mut pairs: BTreeSet<_> = cells.chain(pieces.iter().flatten().map(of_piece)).collect();
        let mut by_text = BTreeMap::new();
        for &(old, new) in &pairs {
            by_text.entry(old).and_modify(|known| *known = None).or_insert(Some(new));
        }
        let results = contents
            .readers
            .iter()
            .flat_map(|reader| &reader.results)
            .filter_map(|result| result.text.as_deref());
        pairs.extend(results.filter(|text| !by_text.contains_key(text)).map(|text| (text, text)));
        let changing = |pieces: &'a Vec<String>| {
            pieces.iter().map(of_piece).filter(|(old, new)| old != new).collect()
        };
        Self {
            by_text,
            merged: merging(pairs.into_iter()).into_iter().collect(),
            by_quote: pieces.iter().map(changing).collect(),
        }
    }
}

impl Effects {
    /// With no `texts`, nothing is known of what the cell has become.
    fn note(&mut self, spot: CellAddress, texts: Option<(String, String)>, is_merged: bool) {
        self.changed.insert(spot);
        if is_merged {
            self.merged.insert(spot);
        }
        match texts {
            Some(texts) => drop(self.cells.insert(spot, texts)),
            None => self.unknown.insert(spot),
        }
    }

    /// `None` if no change reaches the formula. Otherwise what becomes of its `result`, if anything
    /// does, and whether that may have come to equal another text.
    fn on(
        &self,
        result: &StoredResult,
        reading: &FormulaInputs,
        renames: &Renames,
    ) -> Option<(Option<ResultFate>, bool)> {
        let quoted: Vec<_> =
            reading.quotes.iter().flat_map(|&quote| &renames.by_quote[quote]).copied().collect();
        let reached: Vec<_> = reading.all().filter(|&area| self.changed.meets(area)).collect();
        if quoted.is_empty() && reached.is_empty() {
            return None;
        }
        let traits = reading.traits;
        let is_merged = reached.iter().any(|&area| self.merged.meets(area))
            || quoted.iter().any(|(old, _)| renames.merged.contains(old));
        let is_stale = traits.reads_letters
            || !result.is_ordinary
            || traits.compares && (is_merged || traits.joins)
            || reached.iter().any(|&area| self.unknown.meets(area));
        let Some(old) = result.text.as_deref().filter(|_| !is_stale) else {
            return Some((is_stale.then_some(ResultFate::Stale), is_merged));
        };
        let cells: Option<Vec<_>> =
            reached.iter().map(|area| self.cells.get(&area.cell()?)).collect();
        let parts = cells.map(|cells| {
            cells
                .into_iter()
                .map(|(old, new)| (old.as_str(), new.as_str()))
                .chain(quoted)
                .collect::<Vec<_>>()
        });
        let new = match (parts, renames.by_text.get(old)) {
            (Some(parts), _) if traits.joins => Some(joined_anew(old, parts)),
            (None, _) if traits.joins => None,
            (_, Some(&Some(new))) => Some(new.into()),
            // An unchanged cell with the same text could be the one that it gives.
            (Some(parts), _) if reading.areas.len() <= 1 || !renames.by_text.contains_key(old) => {
                Some(parts.iter().find(|part| part.0 == old).map_or(old, |part| part.1).into())
            }
            // It may be another formula's result, and that may have changed.
            (_, None) if old.is_ascii() => Some(old.into()),
            _ => None,
        };
        let outcome = new
            .map_or(Some(ResultFate::Stale), |new| (new != old).then_some(ResultFate::Text(new)));
        Some((outcome, is_merged || traits.joins))
    }
}

/// A `text` that was joined from `parts`, with each of them as it is after its change.
fn joined_anew(text: &str, mut parts: Vec<(&str, &str)>) -> String {
    parts.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
    let mut replacements = parts::Replacements::new();
    for (old, new) in parts.into_iter().filter(|(old, _)| !old.is_empty()) {
        for range in text.match_indices(old).map(|(start, _)| start..start + old.len()) {
            if replacements
                .iter()
                .all(|(taken, _)| taken.end <= range.start || range.end <= taken.start)
            {
                replacements.push((range, new.into()));
            }
        }
    }
    parts::replaced(text, replacements)
}

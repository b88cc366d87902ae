//! Repairing a workbook: its strings change, what quotes them follows, and the rest is copied.
//!
//! `sheets` finds what the cells are to become. `scan` and `reading` find what quotes and reads
//! them. `lookups` holds back what `following` cannot follow, `results` judges the stored results
//! of formulas, and `writing` edits the XML.

mod area;
mod contents;
mod file_type;
mod following;
mod formula;
mod lookups;
mod parts;
mod reading;
mod results;
mod scan;
mod sheets;
mod strings;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Arc;

use zip::ZipArchive;

pub use self::file_type::MacroFault;

use self::area::{Areas, CellAddress};
use self::contents::{BookContents, Quote};
use self::following::Renaming;
use self::lookups::Lookups;
use self::parts::Parts;
use self::reading::FormulaInputs;
use self::results::{FormulaResults, ResultFate};
use self::sheets::SheetChanges;
use super::{ContainerWriter, Rewritten, WriteBack, archive};
use crate::base::job::Progress;
use crate::format::Place;
use crate::issues::{
    Cause, ChangeExcerpt, Destination, Format, Issue, Plan, Recorder, Stop, Tally, ValueChange,
};
use crate::read::container::archive::open as open_archive;
use crate::read::container::package::{BOOK, Position};
use crate::read::container::{Container, MemberKind, Xlsx};
use crate::read::source::{Origin, Source, SourceCursor};
use crate::write::changes::ChangeLog;
use crate::write::delivery::{DeliveryError, deliver};

pub struct BookWriter;

impl ContainerWriter for BookWriter {
    fn writes(&self, container: &Container) -> bool {
        container.is::<Xlsx>()
    }

    fn is_asked_for(&self, format: Option<Format>, destination: &Destination) -> bool {
        let has_its_name =
            ["xlsm", "xltx", "xltm"].iter().any(|own| destination.has_extension(own));
        format.map_or(has_its_name, |format| format == Format::Xlsx)
    }

    fn write(
        &self,
        job: &WriteBack,
        destination: &Destination,
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<Rewritten, DeliveryError> {
        repair_workbook(job, destination, changes, stream).map(Rewritten::Workbook)
    }
}

/// Why a cell keeps a text that would have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hindrance {
    /// It is a formula's result, a number or a blank.
    NoText,
    /// Something knows a column by it.
    Heading,
    /// It would be cleaned, and formulas look at it.
    Cleaning,
    /// Not all of the copies that formulas look at would change alike.
    Copies,
    /// It would equal another heading of its table, or another item of a pivot table.
    Merges,
    /// It would equal another text that formulas search.
    MergesKeys,
    Sorted,
    /// A formula quotes it in a way that cannot follow.
    Quoted,
}

/// A sheet's name, and a position on it.
pub type NamedCell = (String, Position);

#[derive(Default)]
pub struct RepairedWorkbook {
    pub sheets: Vec<(Plan, Tally)>,
    /// The cells that have changed.
    pub changed: u64,
    /// The formulas, rules and the like that have changed with them.
    pub followed: u64,
    pub left: BTreeMap<Hindrance, Vec<NamedCell>>,
    /// The formulas whose results have been taken out.
    pub stale: Vec<NamedCell>,
    pub drops_macros: bool,
}

/// The changes of cells that are still to be made, and those that are not.
#[derive(Default)]
struct CellChanges {
    changes: BTreeMap<CellAddress, Issue>,
    held: BTreeMap<CellAddress, Hindrance>,
}

impl CellChanges {
    fn hold(&mut self, spot: CellAddress, why: Hindrance) {
        self.held.extend(self.changes.remove(&spot).map(|_| (spot, why)));
    }
}

fn repair_workbook(
    &WriteBack { members, prepare, progress, .. }: &WriteBack,
    destination: &Destination,
    changes: &mut ChangeLog,
    stream: &mut dyn Write,
) -> Result<RepairedWorkbook, DeliveryError> {
    let source = &members.container.source;
    let plan = || -> Result<_, Stop> {
        let sheets = SheetChanges::all(members, prepare, progress)?;
        let mut archive = open_archive(source).map_err(|cause| source.error(cause))?;
        let mut repair = BookRepair::new(source, sheets, progress);
        repair.done.drops_macros = file_type::fit(
            source,
            &mut archive,
            &mut repair.parts,
            destination,
            repair.allows_loss,
        )?;
        if repair.sheets.iter().any(|sheet| !sheet.changed.is_empty()) {
            repair.edit(&mut archive)?;
        }
        Ok(repair)
    };
    let BookRepair { sheets, parts, listed, done, .. } =
        plan().map_err(DeliveryError::at(destination))?;
    if parts.are_unchanged() {
        let copy = |out: &mut dyn Write| {
            io::copy(&mut source.cursor(0), out)?;
            Ok(source.ensure_unchanged()?)
        };
        deliver(destination, members.container.source.access(), stream, copy)
            .map_err(DeliveryError::at(destination))?;
    } else {
        archive::rewrite(source, destination, stream, |archive, copy| {
            parts.write(source, archive, copy, progress)
        })?;
    }
    for entries in listed.chunk_by(|one, other| one.0 == other.0) {
        let record = |recorder: Option<&mut Recorder>| {
            recorder.map_or(Ok(()), |recorder| {
                entries.iter().try_for_each(|(_, entry)| recorder(entry))
            })
        };
        changes.recording(&entries[0].0, record).map_err(DeliveryError::at(destination))?;
    }
    Ok(RepairedWorkbook {
        sheets: sheets.into_iter().map(|sheet| (sheet.plan, sheet.tally)).collect(),
        ..done
    })
}

struct BookRepair<'a> {
    source: &'a Source,
    progress: &'a Progress,
    sheets: Vec<SheetChanges>,
    allows_loss: bool,
    parts: Parts,
    /// For the list of changes.
    listed: Vec<(Origin, Issue)>,
    done: RepairedWorkbook,
}

impl<'a> BookRepair<'a> {
    fn new(source: &'a Source, sheets: Vec<SheetChanges>, progress: &'a Progress) -> Self {
        let allows_loss = sheets.iter().any(|sheet| sheet.plan.choices.allows_loss);
        Self {
            source,
            progress,
            sheets,
            allows_loss,
            parts: Parts::default(),
            listed: Vec::new(),
            done: RepairedWorkbook::default(),
        }
    }

    fn edit(&mut self, archive: &mut ZipArchive<SourceCursor>) -> Result<(), Stop> {
        let by_name: BTreeMap<_, _> =
            self.sheets.iter().map(|sheet| (sheet.name(), sheet)).collect();
        let is_wanted = |name: &str, position| {
            by_name.get(name).is_some_and(|sheet| sheet.changed.contains_key(&position))
        };
        let contents = BookContents::read(archive, &mut self.parts, is_wanted)
            .map_err(|cause| self.source.error(cause))?;
        let readings: Vec<_> =
            contents.readers.iter().map(|reader| FormulaInputs::of(reader, &contents)).collect();
        let looked_at = lookups::looked_at(&contents, &readings);
        let mut wanted = CellChanges::default();
        for (number, (name, _)) in contents.sheets.iter().enumerate() {
            if let Some(sheet) = by_name.get(name.as_str()) {
                self.want(number, sheet, &contents, &looked_at, &mut wanted)?;
            }
        }
        let causes = self
            .sheets
            .iter()
            .flat_map(|sheet| sheet.changed.values())
            .flat_map(|entry| &entry.causes);
        let chains: BTreeSet<_> = causes
            .filter_map(|cause| if let Cause::Repair(chain) = cause { Some(chain) } else { None })
            .collect();
        let lookups = Lookups::new(&contents, &readings, &looked_at, &wanted);
        let (texts, followed) = lookups.settle(&mut wanted, &chains, self.allows_loss);
        let results = FormulaResults::work_out(&contents, &readings, &wanted, &texts, &followed);
        self.progress.report(0, 1)?;
        writing::cells(&contents, &wanted, &mut self.parts);
        writing::results(&contents, &results, &mut self.parts);
        self.account_for(&contents, wanted, &results);
        for quote in &contents.quotes {
            if let Some(new) = followed.quote(quote, &contents, &texts) {
                writing::quote(quote, &new.text, &mut self.parts);
                self.list_quote(&contents, quote, new);
            }
        }
        if results.are_touched {
            let book = self.parts.load(archive, BOOK).map_err(|cause| self.source.error(cause))?;
            self.parts.edit(book, writing::recalculation(self.parts.xml(book)));
        }
        Ok(())
    }

    /// Adds the changes of one sheet. A cell that is `looked_at` is repaired, but not cleaned.
    fn want(
        &self,
        number: usize,
        sheet: &SheetChanges,
        contents: &BookContents,
        looked_at: &Areas,
        wanted: &mut CellChanges,
    ) -> Result<(), Stop> {
        let (is_cleaning, mut only_repaired) =
            (|cause: &Cause| matches!(cause, Cause::Cleaning(_)), None);
        for (&position, entry) in &sheet.changed {
            let spot = (number, position);
            let can_change =
                |cell| contents.text(cell).is_some() || entry.causes.contains(&Cause::Answer);
            let is_only_cleaned = entry.causes.iter().all(is_cleaning);
            if !contents.cells.get(&spot).is_some_and(can_change) {
                wanted.held.extend((!is_only_cleaned).then_some((spot, Hindrance::NoText)));
            } else if entry.causes.iter().any(is_cleaning)
                && looked_at.has(spot)
                && !self.allows_loss
            {
                wanted.held.insert(spot, Hindrance::Cleaning);
                if !is_only_cleaned && only_repaired.is_none() {
                    only_repaired = Some(sheet.only_repaired(self.progress)?);
                }
                wanted.changes.extend(
                    only_repaired
                        .as_mut()
                        .and_then(|all| all.remove(&position))
                        .map(|entry| (spot, entry)),
                );
            } else {
                wanted.changes.insert(spot, entry.clone());
            }
        }
        Ok(())
    }

    fn account_for(
        &mut self,
        contents: &BookContents,
        wanted: CellChanges,
        results: &FormulaResults,
    ) {
        let named = |(sheet, position): CellAddress| (contents.sheets[sheet].0.clone(), position);
        for (spot, why) in
            wanted.held.into_iter().filter(|(spot, _)| !results.outcomes.contains_key(spot))
        {
            self.done.left.entry(why).or_default().push(named(spot));
        }
        let stored = contents.readers.iter().flat_map(|reader| &reader.results).filter(|result| {
            result
                .element
                .as_ref()
                .is_some_and(|[_, text]| !text.is_empty() || result.text.is_some())
        });
        let stale =
            stored.filter(|result| results.outcomes.get(&result.spot) == Some(&ResultFate::Stale));
        self.done.stale = stale.map(|result| named(result.spot)).collect();
        self.done.changed = wanted.changes.len() as u64;
        let container = Arc::new(self.source.origin().clone());
        let origin = |spot| Origin::Member {
            container: Arc::clone(&container),
            kind: MemberKind::Sheet,
            name: named(spot).0,
        };
        self.listed.extend(wanted.changes.into_iter().map(|(spot, entry)| (origin(spot), entry)));
    }

    /// A cell's formula is listed by its cell, and any other quote by its part.
    fn list_quote(&mut self, contents: &BookContents, quote: &Quote, new: Renaming) {
        let (kind, name, place) = match quote.spot {
            Some((sheet, (row, column))) => {
                let place = Place::Cell {
                    row: row.into(),
                    column: column as usize,
                    line: u64::from(row) + 1,
                };
                (MemberKind::Sheet, contents.sheets[sheet].0.as_str(), place)
            }
            None => (
                MemberKind::File,
                self.parts.name(quote.part),
                Place::Line(self.parts.line(quote.part, quote.range.start)),
            ),
        };
        let sign = if quote.formula().is_some() { "=" } else { "" };
        let [before, after] = [&quote.text, &new.text]
            .map(|text| ChangeExcerpt { text: format!("{sign}{text}"), marks: Vec::new() });
        let origin = Origin::Member {
            container: Arc::new(self.source.origin().clone()),
            kind,
            name: name.into(),
        };
        self.listed.push((
            origin,
            Issue::changing(ValueChange { place, start: 0, before, after }, new.causes),
        ));
        self.done.followed += 1;
    }
}

//! Reading each table of a combination, and keeping its rows and what is known of its columns.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::PathBuf;

use super::{Combination, Uncombined};
use crate::base::job::Cancelled;
use crate::format::table::{Amount, Census, ColumnType, Conventions, Quotes, split_rows};
use crate::identify::request::Target;
use crate::issues::members::Members;
use crate::issues::recipe::{Mismatch, Replay};
use crate::issues::{Choices, Format, Plan, Recorder, Refusal, Stop};
use crate::read::container::{MemberKind, folder};
use crate::read::source::{Access, Origin};
use crate::text::unicode::clean::Step;
use crate::write::changes::ChangeLog;
use crate::write::delivery::DeliveryError;
use crate::write::item::{Item, Reached, Skip, in_batches, items_of};
use crate::write::ready::{Ready, each_ready};

/// A row of totals is sought among so many at the end, as notes may follow it.
const FOOTER_ROWS: usize = 4;

#[derive(Clone, Default)]
pub struct Gathered {
    pub tables: Vec<GatheredTable>,
    pub omitted: Vec<(Origin, Omission)>,
    /// The one that is written.
    pub separator: u8,
    pub(super) access: Access,
}

#[derive(Clone)]
pub struct GatheredTable {
    pub origin: Origin,
    /// As much of its path as tells it from the others.
    pub name: String,
    /// Without the header.
    pub rows: u64,
    /// As they are exported.
    pub headings: Vec<String>,
    /// The first text of a row near its end, if that looks like a total.
    pub total: Option<String>,
    pub(super) censuses: Vec<Census>,
    /// What the user has said of each column.
    pub(super) chosen: Vec<Option<ColumnType>>,
    /// The one that it was read with.
    pub(super) separator: u8,
    /// Whether its source tells numbers from text.
    pub(super) is_sheet: bool,
    /// How many bytes its rows take among those that are kept.
    pub(super) len: u64,
}

/// Why something in a folder or a container is no part of the combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    NoTable,
    Hidden,
    Empty,
    NamedTwice,
    Unwanted,
}

impl Gathered {
    pub fn rows(&self) -> u64 {
        self.tables.iter().map(|table| table.rows).sum()
    }
}

struct Gatherer<'a, 'b> {
    combination: &'a Combination<'a>,
    changes: &'a mut ChangeLog<'b>,
    rows: &'a mut dyn Write,
    files: HashSet<PathBuf>,
    gathered: Gathered,
}

impl Combination<'_> {
    /// Gives `rows` those of each table but its header, as CSV.
    pub(super) fn gather(
        &self,
        items: &[Item],
        changes: &mut ChangeLog,
        rows: &mut dyn Write,
    ) -> Result<Gathered, Uncombined> {
        let (files, gathered) = Default::default();
        let mut gatherer = Gatherer { combination: self, changes, rows, files, gathered };
        let (mut all, mut hidden) = (Vec::new(), Vec::new());
        for item in items {
            match &item.request.target {
                Target::File(path) if path.is_dir() => {
                    hidden.extend(folder::left_out(path).map(|(path, _)| path));
                    for found in items_of(&item.request) {
                        all.push(found.map_err(DeliveryError::at(self.destination))?);
                    }
                }
                _ => all.push(item.clone()),
            }
        }
        gatherer.changes.ensure_spared(&all, &hidden, self.destination)?;
        gatherer.gathered.omitted =
            hidden.into_iter().map(|path| (Origin::File(path), Omission::Hidden)).collect();
        gatherer.items(&all, true)?;
        let mut gathered = gatherer.gathered;
        name_sources(&mut gathered.tables);
        if gathered.tables.is_empty() { Err(Uncombined::NoTable) } else { Ok(gathered) }
    }
}

impl Gatherer<'_, '_> {
    fn items(&mut self, items: &[Item], tells_progress: bool) -> Result<(), Uncombined> {
        let combination @ &Combination { choose, takes_error_pages, progress, .. } =
            self.combination;
        let as_table = |opened| {
            let Replay { opened, choices, mismatches } = choose(opened);
            Replay { opened, choices: Choices { format: Some(Format::Csv), ..choices }, mismatches }
        };
        let (mut done, mut failure) = (0, None);
        let each = progress.for_a_part();
        let ended = each_ready(items, (&as_table, takes_error_pages), &each, |item, ready| {
            done += 1;
            if tells_progress {
                progress.report(done - 1, items.len() as u64)?;
            }
            let ready = match (self.omission(item), ready) {
                (Some(omitted), _) => {
                    self.gathered.omitted.push(omitted);
                    return Ok(());
                }
                (None, ready) => ready.map_err(DeliveryError::at(combination.destination)),
            };
            failure = ready.map_err(Into::into).and_then(|ready| self.item(item, ready)).err();
            if failure.is_some() { Err(Cancelled) } else { Ok(()) }
        });
        failure.map_or(Ok(()), Err)?;
        Ok(ended.map_err(DeliveryError::at(combination.destination))?)
    }

    /// What Excel and macOS leave beside a file has the same extension as that.
    fn omission(&mut self, item: &Item) -> Option<(Origin, Omission)> {
        let (origin, file) = match &item.request.target {
            Target::File(path) => (Origin::File(path.clone()), path.canonicalize().ok()),
            Target::Member(origin, _) => (origin.clone(), None),
            Target::Url(_) | Target::Held(_) => return None,
        };
        if self
            .combination
            .choices
            .combining
            .as_ref()
            .is_some_and(|own| own.without.contains(&item.name))
        {
            return Some((origin, Omission::Unwanted));
        }
        let name = item.name.rsplit('/').next().unwrap_or_default();
        let is_file =
            matches!(item.reached, Reached::InFolder | Reached::InContainer(MemberKind::File));
        if is_file && (name.starts_with("~$") || name.starts_with("._")) {
            return Some((origin, Omission::Hidden));
        }
        file.is_some_and(|file| !self.files.insert(file)).then_some((origin, Omission::NamedTwice))
    }

    fn item(&mut self, item: &Item, ready: Ready) -> Result<(), Uncombined> {
        let Combination { destination, name_charset, progress, .. } = *self.combination;
        let is_meant = item.reached == Reached::ByName || item.is_named_as_table();
        let omitted = match ready {
            Ready::Text(plan, mismatches) if is_meant || looks_like_table(&plan) => {
                let origin = || Some(plan.reader().source().origin().clone());
                return self
                    .table(&plan, &mismatches)
                    .map_err(|error| Uncombined::Stopped(origin(), error));
            }
            Ready::Text(plan, _) => (plan.reader().source().origin().clone(), Omission::NoTable),
            Ready::Skipped(origin, Skip::NotText(data)) if is_meant => {
                let error = DeliveryError::at(destination)(Refusal::NotText(data));
                return Err(Uncombined::Stopped(Some(origin), error));
            }
            Ready::Skipped(origin, Skip::Hidden) => (origin, Omission::Hidden),
            Ready::Skipped(origin, _) => (origin, Omission::NoTable),
            Ready::Members(container) => {
                let (each, mut taken) = (progress.for_a_part(), Ok(()));
                let mut members = Members::of(container, &item.request, &each);
                members.name_charset = name_charset.unwrap_or(members.name_charset);
                let listed = in_batches(&members, "", &each, |items| {
                    taken = std::mem::replace(&mut taken, Ok(()))
                        .and_then(|()| self.items(&items, false));
                    taken.is_ok()
                });
                return taken.and(
                    listed.map(drop).map_err(|error| DeliveryError::at(destination)(error).into()),
                );
            }
        };
        self.gathered.omitted.push(omitted);
        Ok(())
    }

    fn table(&mut self, plan: &Plan, mismatches: &[Mismatch]) -> Result<(), DeliveryError> {
        let (whole, gathered) = (self.combination, &mut self.gathered);
        let mut choices = Choices {
            format: Some(whole.format()),
            bom: Some(false),
            encoding: whole.choices.encoding,
            skips_guard: whole.choices.skips_guard,
            separator: gathered
                .tables
                .first()
                .map(|_| gathered.separator)
                .or(whole.choices.separator),
            conventions: Conventions::default(),
            combining: Some(Default::default()),
            ..plan.choices.clone()
        };
        choices.cleaning.insert(Step::TitleRows, true);
        let plan = plan.with(choices, whole.destination.clone());
        let source = plan.reader().source();
        self.changes.ensure_apart(source, whole.destination)?;
        let (mut head, mut headings, mut len, mut blank) = (String::new(), None, 0, 0);
        let mut total = None;
        let mut keep = |text: &str| {
            if !text.trim_end().is_empty() {
                let mut last_rows = text.trim_end().rsplit('\n').take(FOOTER_ROWS);
                let unnamed =
                    last_rows.clone().next().and_then(|row| unnamed_total(row, plan.separator));
                total = last_rows.find_map(|row| name_of_total(row, plan.separator)).or(unnamed);
            }
            if headings.is_some() {
                len += text.len() as u64;
                return self.rows.write_all(text.as_bytes());
            }
            head += text;
            while headings.is_none() {
                let Some(end) = first_row_len(&head) else { break };
                let cells = split_rows(&head[..end], plan.separator, Quotes::Doubled).remove(0);
                let cells: Vec<String> = cells.into_iter().map(Into::into).collect();
                headings = cells.iter().any(|cell| !cell.trim().is_empty()).then_some(cells);
                blank += u64::from(headings.is_none());
                head.drain(..end);
            }
            let rest = if headings.is_some() { &head } else { "" };
            len += rest.len() as u64;
            self.rows.write_all(rest.as_bytes())
        };
        let run = |recorder: Option<&mut Recorder>| -> Result<_, Stop> {
            plan.run_recording(&mut keep, recorder, &whole.progress.for_a_part())
        };
        let mut tally = self
            .changes
            .recording(source.origin(), run)
            .map_err(DeliveryError::at(whole.destination))?;
        (gathered.access, gathered.separator) =
            (gathered.access.shared_with(source.access()), plan.separator);
        let Some(headings) = headings else {
            gathered.omitted.push((source.origin().clone(), Omission::Empty));
            return Ok(());
        };
        let censuses = std::mem::take(&mut tally.table.censuses);
        let chosen = |column| plan.choices.column_types.get(&plan.column_keys.get(column)).copied();
        (whole.report)(&plan, &tally, mismatches);
        gathered.tables.push(GatheredTable {
            origin: source.origin().clone(),
            name: String::new(),
            rows: tally.table.rows - blank - 1,
            chosen: (0..censuses.len()).map(chosen).collect(),
            separator: plan.rows().map_or(b',', |dialect| dialect.separator),
            is_sheet: plan.rows().is_some_and(|dialect| dialect.is_sheet),
            total: total.filter(|_| tally.table.rows - blank > 1),
            headings,
            censuses,
            len,
        });
        Ok(())
    }
}

fn name_of_total(row: &str, separator: u8) -> Option<String> {
    const NAMES: &str = "total totals totale totaal totalt subtotal grand sum summe summa suma somme \
        gesamt gesamtsumme razem celkem összesen toplam yhteensä итого всего 合計 合计 总计 총계 합계";
    let first = row
        .split(char::from(separator))
        .map(|cell| cell.trim_matches([' ', '"']))
        .find(|cell| !cell.is_empty())?;
    let word = first.split([' ', ':']).next()?.to_lowercase();
    NAMES.split(' ').any(|name| name == word).then(|| first.into())
}

/// The first figure of a row that starts empty and has nothing but figures.
fn unnamed_total(row: &str, separator: u8) -> Option<String> {
    let cells = split_rows(row, separator, Quotes::Doubled).pop()?;
    let is_figure = |cell| Amount::read_both_ways(cell).iter().any(Option::is_some);
    let mut filled = cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
    let is_total = cells.first()?.trim().is_empty() && filled.clone().all(is_figure);
    filled.next().filter(|_| is_total).map(Into::into)
}

fn first_row_len(rows: &str) -> Option<usize> {
    let mut is_quoted = false;
    let is_end = |byte| {
        is_quoted ^= byte == b'"';
        !is_quoted && byte == b'\n'
    };
    Some(rows.bytes().position(is_end)? + 1)
}

/// For a text whose name does not say, such as what Excel saves as "Unicode text".
fn looks_like_table(plan: &Plan) -> bool {
    const LONGEST_HEADING: usize = 80;
    let is_heading = |cell: &String| cell.len() <= LONGEST_HEADING && !cell.starts_with(' ');
    let name = plan.reader().source().origin().file_name().unwrap_or("".as_ref());
    let is_plain = name
        .extension()
        .is_none_or(|own| own.eq_ignore_ascii_case("txt") || own.eq_ignore_ascii_case("dat"));
    plan.opened.document.is_table()
        || is_plain
            && !plan.opened.document.is_page()
            && plan.rows().is_some_and(|dialect| {
                dialect.headings.len() > 1 && dialect.headings.iter().all(is_heading)
            })
}

/// A file's path, and then the names of the members that lead to `origin`.
fn steps_to(origin: &Origin) -> Vec<String> {
    match origin {
        Origin::File(path) => {
            let path = std::path::absolute(path).unwrap_or(path.clone());
            path.iter().skip(1).map(|step| step.to_string_lossy().into()).collect()
        }
        Origin::Member { container, .. } => steps_to(container)
            .into_iter()
            .chain(origin.short_name().split('/').map(Into::into))
            .collect(),
        other => other.full_name().split('/').map(Into::into).collect(),
    }
}

/// A sheet is named only where its workbook gives more than one.
fn name_sources(tables: &mut [GatheredTable]) {
    let book = |origin: &Origin| match origin {
        Origin::Member { container, .. } if origin.sheet().is_some() => Some(steps_to(container)),
        _ => None,
    };
    let mut sheets = BTreeMap::<_, usize>::new();
    tables
        .iter()
        .filter_map(|table| book(&table.origin))
        .for_each(|book| *sheets.entry(book).or_default() += 1);
    let path = |table: &GatheredTable| match book(&table.origin) {
        Some(book) if sheets[&book] == 1 => (book, 1),
        book => (steps_to(&table.origin), 1 + usize::from(book.is_some())),
    };
    let mut paths: Vec<_> = tables.iter().map(path).collect();
    let name =
        |(steps, kept): &(Vec<String>, usize)| steps[steps.len().saturating_sub(*kept)..].join("/");
    for _ in 0..paths.iter().map(|(steps, _)| steps.len()).max().unwrap_or(0) {
        let mut uses = BTreeMap::<_, usize>::new();
        paths.iter().for_each(|path| *uses.entry(name(path)).or_default() += 1);
        paths.iter_mut().for_each(|path| path.1 += usize::from(uses[&name(path)] > 1));
    }
    tables.iter_mut().zip(&paths).for_each(|(table, path)| table.name = name(path));
}

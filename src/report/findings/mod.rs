//! The whole-file scan.

mod case;
mod characters;
mod examine;
mod group;
mod scan;
mod scope;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub use case::{Case, MOST_CASES};
pub use group::Group;
pub use scan::Scan;
pub use scope::Scope;
pub use values::shortened;

use crate::base::job::{INSTANT_BYTES, Progress};
use crate::base::span::Span;
use crate::format::{Path, Place};
use crate::identify::request::Opened;
use crate::issues::{self, Change, Plan, Stop};
use crate::read::search;
use crate::repair::Chain;
use crate::report::phrase;
use crate::text::unicode::lines::LineEnds;
use examine::Examined;

/// Of each group. The counts go on.
pub const MOST_KEPT: u64 = 1_000;
pub const MOST_FLAGGED_ROWS: usize = 100_000;
/// The places on the overview strip.
pub const STRIP: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub group: Group,
    pub span: Span,
    pub line: u64,
    /// In characters, from 1.
    pub column: u64,
    pub place: Place,
    pub note: String,
    /// For garbled text: the value before and after, and what happened to it.
    pub repair: Option<Arc<(Change, Chain)>>,
}

impl Finding {
    /// One that has no place of its own.
    fn of_whole(group: Group, note: String) -> Self {
        Self {
            group,
            span: Span::default(),
            line: 1,
            column: 1,
            place: Place::Line(1),
            repair: None,
            note,
        }
    }

    /// Its place and its bytes, for a heading.
    pub fn whereabouts(&self) -> String {
        let cell = match &self.place {
            Place::Line(_) => String::new(),
            Place::Cell { .. } => format!("Cell {}, ", self.place.key()),
            Place::Path { path, .. } if *path == Path::default() => String::new(),
            Place::Path { path, .. } => {
                format!("{}, ", Place::Path { path: path.clone(), line: 1 })
            }
        };
        phrase::capitalised(&format!(
            "{cell}line {}, {}",
            phrase::number(self.line),
            phrase::bytes(Span::at(self.span.start, 1))
        ))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub count: u64,
    pub first: Arc<Vec<Finding>>,
}

/// What is known of the first `seen` bytes.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub seen: u64,
    pub is_complete: bool,
    pub characters: u64,
    pub has_non_ascii: bool,
    pub line_ends: LineEnds,
    pub malformed: u64,
    pub first_malformed: Option<u64>,
    /// Characters that a repair surely gets back.
    pub garbled: u64,
    /// Values beyond ASCII that are as they should be.
    pub sound_values: u64,
    /// Characters that were lost before the text got here.
    pub lost: u64,
    /// Whether the verdict counts those and the malformed bytes as items to review, and need not explain them.
    pub are_losses_in_review: bool,
    pub first_garbled: Option<(Change, Chain)>,
    /// How many values each chain has surely garbled.
    pub chains: BTreeMap<Chain, u64>,
    /// The first values that are or may be garbled. Of pasted text, also any other beyond ASCII.
    pub cases: Arc<Vec<Case>>,
    /// Lines or cells with a repair that is left to the user, and the first.
    pub offered: u64,
    pub first_offer: Option<(Change, Chain)>,
    pub groups: BTreeMap<Group, Found>,
    /// The places on the strip that have a finding, and whether one is grave.
    pub marks: BTreeMap<usize, bool>,
    pub flagged_rows: Arc<Vec<u64>>,
    rows: u64,
    columns: usize,
}

impl Findings {
    /// Scans as much as is quickly done.
    pub fn of_head(opened: &Opened) -> Self {
        Self::of_first(opened, INSTANT_BYTES)
    }

    /// Scans the first `limit` bytes.
    pub fn of_first(opened: &Opened, limit: u64) -> Self {
        Self::of_start(&Scope::new(Plan::usual(opened.clone())).informed(), limit)
    }

    fn of_start(scope: &Scope, limit: u64) -> Self {
        scan(scope, limit, Some(MOST_KEPT), &Progress::default(), |_, _| Ok(())).unwrap_or_default()
    }

    /// Takes off what the user has put right, so that only this many are `lost` and `malformed`.
    pub(super) fn mend(&mut self, lost: u64, malformed: u64) {
        self.lost = self.lost.min(lost);
        self.malformed = self.malformed.min(malformed);
        self.first_malformed.take_if(|_| self.malformed == 0);
        self.groups.retain(|group, _| !matches!(group, Group::Lost | Group::Malformed));
    }

    pub fn total(&self) -> u64 {
        self.groups.values().map(|found| found.count).sum()
    }

    /// The kept findings that have a byte in `span`, the most pressing first.
    pub fn within(&self, span: Span) -> impl Iterator<Item = &Finding> {
        self.groups.values().flat_map(move |found| {
            let later = &found.first
                [found.first.partition_point(|finding| finding.span.end <= span.start)..];
            later
                .iter()
                .take_while(move |finding| finding.span.start < span.end)
                .filter(move |finding| finding.span.overlaps(span))
        })
    }

    /// The kept finding that comes next after `from`, or before it, going round the ends.
    pub fn neighbour(
        &self,
        from: Option<Span>,
        direction: search::Direction,
        only: Option<Group>,
    ) -> Option<&Finding> {
        let groups =
            self.groups.iter().filter(|(group, _)| only.is_none_or(|only| only == **group));
        let all = groups
            .flat_map(|(_, found)| found.first.iter())
            .filter(|finding| !finding.span.is_empty());
        let from = from.map(|span| span.start);
        match direction {
            search::Direction::Forward => {
                all.min_by_key(|finding| (Some(finding.span.start) <= from, finding.span.start))
            }
            search::Direction::Backward => {
                all.max_by_key(|finding| (Some(finding.span.start) < from, finding.span.start))
            }
        }
    }

    fn keep(&mut self, findings: &[Finding]) {
        for finding in findings {
            let first = &mut self.groups.entry(finding.group).or_default().first;
            if (first.len() as u64) < MOST_KEPT {
                Arc::make_mut(first).push(finding.clone());
            }
        }
    }

    fn add_unplaced(&mut self, findings: &[Finding]) {
        findings
            .iter()
            .for_each(|finding| self.groups.entry(finding.group).or_default().count += 1);
        self.keep(findings);
    }

    fn add(&mut self, block: &issues::Block, done: &mut Examined) {
        self.keep(&done.findings);
        done.counts
            .iter()
            .for_each(|(group, count)| self.groups.entry(*group).or_default().count += count);
        done.marks
            .iter()
            .for_each(|&(place, is_grave)| *self.marks.entry(place).or_default() |= is_grave);
        let room = MOST_FLAGGED_ROWS - self.flagged_rows.len();
        if room > 0 && !done.flagged_rows.is_empty() {
            Arc::make_mut(&mut self.flagged_rows).extend(done.flagged_rows.iter().take(room));
        }
        (self.seen, self.line_ends) = (block.span.end, done.end.lines);
        (self.rows, self.columns) = (self.rows + done.rows, self.columns.max(done.columns));
        self.characters += done.characters - block.faults.len() as u64;
        self.has_non_ascii |= !done.is_ascii;
        self.malformed += block.faults.len() as u64;
        self.first_malformed =
            self.first_malformed.or(block.faults.first().map(|(_, bytes)| bytes.start));
        self.garbled += done.garbled;
        for (chain, count) in std::mem::take(&mut done.chains) {
            *self.chains.entry(chain).or_default() += count;
        }
        if self.cases.len() < MOST_CASES && !done.cases.is_empty() {
            let room = MOST_CASES - self.cases.len();
            Arc::make_mut(&mut self.cases).extend(done.cases.drain(..).take(room));
        }
        self.sound_values += done.sound_values;
        self.lost += done.lost;
        self.offered += done.offered;
        self.first_garbled = self.first_garbled.take().or(done.first_garbled.take());
        self.first_offer = self.first_offer.take().or(done.first_offer.take());
    }
}

/// Scans the first `limit` bytes. After each block, `on_news` gets all that is known and the
/// findings that are new: every one, or only about the first `most` of each group.
pub fn scan(
    scope: &Scope,
    limit: u64,
    most: Option<u64>,
    progress: &Progress,
    mut on_news: impl FnMut(&Findings, &[Finding]) -> Result<(), Stop>,
) -> Result<Findings, Stop> {
    let (plan, span) = (&scope.plan, issues::text_span(scope.reader()));
    let has_bom = span.start > 0;
    let mut found =
        Findings { characters: has_bom.into(), has_non_ascii: has_bom, ..Findings::default() };
    found.add_unplaced(&scope.known);
    let mut pending = scope.known.as_slice();
    let full: Mutex<Vec<Group>> = Mutex::default();
    let lock = || full.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |block: &issues::Block| {
        let full = lock().clone();
        examine::block(block, scope, &|group| {
            if full.contains(&group) { 0 } else { most.unwrap_or(u64::MAX) }
        })
    };
    plan.walk().up_to(limit).run(progress, work, |block, mut done| {
        found.add(block, &mut done);
        *lock() = found
            .groups
            .iter()
            .filter(|(_, found)| most.is_some_and(|most| found.count >= most))
            .map(|(group, _)| *group)
            .collect();
        done.findings.splice(..0, std::mem::take(&mut pending).iter().cloned());
        on_news(&found, &done.findings)
    })?;
    if limit >= span.end {
        let last = scope.conclusions(&found);
        found.add_unplaced(&last);
        (found.seen, found.is_complete) = (span.end, true);
        on_news(&found, &[pending, &last].concat())?;
    }
    Ok(found)
}

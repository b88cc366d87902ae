//! The parts of a tally. Each counts one side of an export, and adds up over the blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::format::Place;
use crate::format::table::{self, Ambiguity, Census, ColumnType, Hazard, Limit};
use crate::identify::evidence::Rewrite;
use crate::issues::{Answer, Offers, Plan, Refusal, Rule};
use crate::read::charset::Charset;
use crate::repair::{Chain, Diagnosis, Edit, Fidelity, Repair};

/// How often something occurs, and where first.
#[derive(Clone, Debug, Default)]
pub struct Occurrences {
    pub count: u64,
    pub first: Option<Place>,
}

impl Occurrences {
    pub(in crate::issues) fn add(&mut self, count: u64, place: impl FnOnce() -> Place) {
        if self.count == 0 && count > 0 {
            self.first = Some(place());
        }
        self.count += count;
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }
}

fn add_all<K: Ord>(own: &mut BTreeMap<K, u64>, later: BTreeMap<K, u64>) {
    later.into_iter().for_each(|(key, count)| *own.entry(key).or_default() += count);
}

/// In characters, where issues are counted in values.
#[derive(Clone, Debug, Default)]
pub struct RepairCounts {
    /// Those that a sure repair gets back, whether or not it is applied.
    pub garbled: u64,
    /// Values with escapes, likewise.
    pub escaped: u64,
    /// Those that are repaired.
    pub by_chain: BTreeMap<Chain, u64>,
    pub unrepaired: u64,
    pub restored: u64,
    /// Those that were picked from several that fit.
    pub guessed: u64,
    /// Lost ones whose other bytes are still there.
    pub remains: u64,
}

impl RepairCounts {
    pub(in crate::issues) fn add(&mut self, diagnosis: &Diagnosis, picked: Option<&Repair>) {
        let made = picked.map_or(&[][..], |picked| &picked.edits);
        if let Some(sure) = &diagnosis.sure {
            self.garbled += sure.recovered();
            let left = sure.edits.iter().filter(|edit| !touches(made, &edit.range));
            self.unrepaired += left.map(Edit::recovered).sum::<u64>();
        }
        self.escaped +=
            u64::from(diagnosis.offers.first().is_some_and(|offer| offer.chain.has_escapes()));
        let Some(picked) = picked else { return };
        let having = |fidelity| made.iter().filter(|edit| edit.fidelity == fidelity).count() as u64;
        self.remains += having(Fidelity::Lost);
        self.restored += having(Fidelity::Restored);
        self.guessed += having(Fidelity::Guessed);
        match self.by_chain.get_mut(&picked.chain) {
            Some(count) => *count += picked.recovered(),
            None => drop(self.by_chain.insert(picked.chain.clone(), picked.recovered())),
        }
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.garbled += later.garbled;
        self.escaped += later.escaped;
        self.unrepaired += later.unrepaired;
        self.restored += later.restored;
        self.guessed += later.guessed;
        self.remains += later.remains;
        add_all(&mut self.by_chain, later.by_chain);
    }
}

/// Whether any of `edits`, which are in order, overlaps `range`.
fn touches(edits: &[Edit], range: &Range<usize>) -> bool {
    let next = edits.get(edits.partition_point(|edit| edit.range.end <= range.start));
    next.is_some_and(|edit| edit.range.start < range.end)
}

/// What cannot be read, what cannot be written, and what was lost before.
#[derive(Clone, Debug, Default)]
pub struct LossCounts {
    pub malformed: u64,
    pub first_malformed: Option<u64>,
    /// Those that are not counted there, since the user has seen them and they stay.
    pub kept_malformed: u64,
    /// How many of these are counted among the `gaps`.
    kept_as_lost: u64,
    /// Which of a block's malformed sequences are in values that the user has answered for.
    pub(in crate::issues) answered_faults: Vec<Range<usize>>,
    /// Characters that the encoding of the output lacks, and the first.
    pub unfit: Occurrences,
    first_unfit: Option<char>,
    /// Lost characters, with the U+FFFD of undecodable bytes, which [`Self::lost`] takes off.
    pub gaps: Occurrences,
}

impl LossCounts {
    pub(in crate::issues) fn count_answered_faults(
        &mut self,
        faults: Range<usize>,
        remain: bool,
        answer: &Answer,
    ) {
        let count = faults.len() as u64;
        self.kept_malformed += if remain { count } else { 0 };
        self.kept_as_lost += if !matches!(answer, Answer::Text(_)) { count } else { 0 };
        self.answered_faults.extend((count > 0).then_some(faults));
    }

    /// Gives whether `text` has characters that `encoding` lacks. `place` finds one of them.
    pub(in crate::issues) fn count_unfit(
        &mut self,
        encoding: Charset,
        text: &str,
        place: impl FnOnce(char) -> Place,
    ) -> bool {
        let mut lacking = encoding.lacking(text);
        let Some(first) = lacking.next() else { return false };
        self.first_unfit.get_or_insert(first);
        self.unfit.add(1 + lacking.count() as u64, || place(first));
        true
    }

    /// Characters that were lost before the text got here.
    pub fn lost(&self) -> u64 {
        self.gaps.count.saturating_sub(self.malformed + self.kept_as_lost)
    }

    pub fn unfit_refusal(&self, plan: &Plan) -> Option<Refusal> {
        Some(Refusal::Unfit {
            character: self.first_unfit?,
            place: self.unfit.first.clone()?,
            charset: plan.encoding,
        })
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.kept_malformed += later.kept_malformed;
        self.kept_as_lost += later.kept_as_lost;
        self.unfit.absorb(later.unfit);
        self.first_unfit = self.first_unfit.or(later.first_unfit);
        self.gaps.absorb(later.gaps);
    }
}

/// The changes to what is around the values, or to how they are spelled. They are no issues.
#[derive(Clone, Debug, Default)]
pub struct SyntaxCounts {
    /// Characters that were in the format's own escapes, and are now raw.
    pub written_out: u64,
    /// Characters that are written as `\u00e9` for Java.
    pub escaped_for_java: u64,
    /// Lengths in serialised data that have followed their strings.
    pub lengths: u64,
    pub rewrite: Rewrite,
    /// The columns of a dump that are made `utf8mb4`, each with its new collation.
    pub widened: Vec<(String, String)>,
}

impl SyntaxCounts {
    pub(super) fn absorb(&mut self, later: Self) {
        self.written_out += later.written_out;
        self.escaped_for_java += later.escaped_for_java;
        self.lengths += later.lengths;
        self.rewrite.relabelled += later.rewrite.relabelled;
    }
}

/// The table that is written.
#[derive(Clone, Debug, Default)]
pub struct TableCounts {
    pub rows: u64,
    pub columns: usize,
    pub formulas: u64,
    /// The cells that have each hazard.
    pub hazards: BTreeMap<Hazard, Occurrences>,
    /// For a workbook, that of each column.
    pub censuses: Vec<Census>,
    /// Which of a page's tables it is, from 0, and how many the page has.
    pub in_page: Option<(usize, usize)>,
}

impl TableCounts {
    /// The type of each column in a workbook, or why it stays text.
    pub fn column_types(&self, plan: &Plan) -> Vec<Result<ColumnType, Ambiguity>> {
        let separator = plan.rows().map_or(b',', |dialect| dialect.separator);
        let found = table::column_types(&self.censuses, plan.choices.conventions, separator);
        let chosen = |column| plan.choices.column_types.get(&plan.column_keys.get(column)).copied();
        found
            .into_iter()
            .enumerate()
            .map(|(column, found)| chosen(column).map_or(found, Ok))
            .collect()
    }

    pub(in crate::issues) fn exceeded_limit(&self) -> Option<Limit> {
        Limit::exceeded_by(self.rows, self.columns)
            .or(self.hazards.get(&Hazard::LongCell).map(|_| Limit::Characters))
    }

    /// Whether a spreadsheet would alter cells of the CSV, or show a guard, where a workbook has them as they are.
    pub fn needs_workbook(&self) -> bool {
        (self.formulas > 0 || self.hazards.keys().any(|&hazard| hazard != Hazard::LongCell))
            && self.exceeded_limit().is_none()
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.rows += later.rows;
        self.columns = self.columns.max(later.columns);
        self.formulas += later.formulas;
        self.in_page = self.in_page.or(later.in_page);
        for (hazard, cells) in later.hazards {
            self.hazards.entry(hazard).or_default().absorb(cells);
        }
        self.censuses.resize(self.censuses.len().max(later.censuses.len()), Census::default());
        self.censuses.iter_mut().zip(&later.censuses).for_each(|(own, later)| own.absorb(later));
    }
}

/// What has come of the user's decisions.
#[derive(Clone, Debug, Default)]
pub struct DecisionCounts {
    /// Values that the user has given another text.
    pub answered: u64,
    /// Answers for one place that have found their value there.
    pub(in crate::issues) fitting: u64,
    /// Whether the text has changed under some of them.
    pub has_unfit: bool,
    /// How often each rule has found something to do.
    used_rules: BTreeMap<Rule, u64>,
    /// In a survey: the mix-ups of legacy encodings that are repaired in each column unasked.
    pub swaps: BTreeSet<Offers>,
}

impl DecisionCounts {
    pub(in crate::issues) fn count_use(&mut self, rule: Rule) {
        *self.used_rules.entry(rule).or_default() += 1;
    }

    /// The rules that are meant for one row and fit more, so that they are not followed.
    pub fn spread_edits(&self) -> impl Iterator<Item = &Rule> {
        let is_spread = |(rule, uses): &(&Rule, &u64)| {
            matches!(rule, Rule::Value(_, context) if context.row.is_some()) && **uses > 1
        };
        self.used_rules.iter().filter(is_spread).map(|(rule, _)| rule)
    }

    /// The rules of `plan` that have found nothing to do.
    pub fn idle_rules(&self, plan: &Plan) -> Vec<Rule> {
        plan.choices.decisions.rules().filter(|rule| !self.used_rules.contains_key(rule)).collect()
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.answered += later.answered;
        self.fitting += later.fitting;
        self.swaps.extend(later.swaps);
        add_all(&mut self.used_rules, later.used_rules);
    }
}

//! Counting what a plan changes, so that no change is silent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::format::table::{self, Ambiguity, Census, ColumnType, Hazard, Limit};
use crate::format::{Flaw, FlawKind, Place, SyntaxFault};
use crate::identify::evidence::Rewrite;
use crate::issues::{Answer, Held, Hold, Offers, Plan, Questions, Record, Refusal, Rule};
use crate::read::charset::Charset;
use crate::repair::{Chain, Diagnosis, Edit, Fidelity, Repair};
use crate::text::unicode::clean::{Counts, Step};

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

    fn absorb(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }
}

/// In a survey, a step's count is what it finds, whether or not the plan has it on.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub malformed: u64,
    pub first_malformed: Option<u64>,
    /// Those that are not counted there, since the user has seen them and they stay.
    pub kept_malformed: u64,
    /// How many of these are counted among the lost characters.
    pub(in crate::issues) kept_as_lost: u64,
    /// Which of a block's malformed sequences are in values that the user has answered for.
    pub(in crate::issues) answered_faults: Vec<Range<usize>>,
    /// Values that the user has given another text.
    pub answered: u64,
    /// Characters that the encoding of the output lacks, and the first.
    pub unfit: Occurrences,
    pub first_unfit: Option<char>,
    /// Characters that a sure repair gets back, whether or not it is applied.
    pub garbled: u64,
    /// Values with escapes, likewise.
    pub escaped: u64,
    /// Lost characters whose other bytes are still there.
    pub remains: u64,
    pub cleaning: Counts,
    /// Values that cleaning leaves, since it would change the syntax around them.
    pub uncleaned: Occurrences,
    /// Values that stay, since their reader would lose data if they changed.
    pub held: BTreeMap<Hold, Held>,
    /// The columns of a dump that are made `utf8mb4`, each with its new collation.
    pub widened: Vec<(String, String)>,
    /// Characters that are written as `\u00e9` for Java.
    pub escaped_for_java: u64,
    pub formulas: u64,
    /// The cells of the output that have each hazard.
    pub hazards: BTreeMap<Hazard, Occurrences>,
    pub questions: Questions,
    /// That of one block. It is taken out before tallies are added up.
    pub record: Record,
    /// How often each rule has found something to do.
    pub(in crate::issues) used_rules: BTreeMap<Rule, u64>,
    /// In a survey: the mix-ups of legacy encodings that are repaired in each column.
    pub swaps: BTreeSet<Offers>,
    /// For a workbook, that of each column.
    pub censuses: Vec<Census>,
    pub repeated_headers: Occurrences,
    pub repaired: BTreeMap<Chain, u64>,
    pub unrepaired: u64,
    pub restored: u64,
    /// Characters that were picked from several that fit.
    pub guessed: u64,
    /// Values that are left although they may be garbled.
    pub doubtful: Occurrences,
    /// Includes the U+FFFD of undecodable bytes, which [`Self::lost`] takes off.
    pub lost_characters: Occurrences,
    pub(in crate::issues) fitting_decisions: u64,
    /// Whether the text has changed under some of the user's decisions.
    pub has_unfit_decisions: bool,
    pub had_bom: bool,
    pub had_end_mark: bool,
    pub row_boms: u64,
    /// Rows with more or fewer cells than most.
    pub ragged: Occurrences,
    /// Quoted cells that may be several rows.
    pub swallowing: Occurrences,
    pub stray_quotes: u64,
    /// Faults in the syntax of a text that is written as it is, and the first.
    pub broken: (u64, Option<FlawKind>),
    /// Binary strings in a dump that the conversion has altered.
    pub spoiled: Occurrences,
    /// Characters that were in the format's own escapes, and are now raw.
    pub written_out: u64,
    /// Lengths in serialised data that have followed their strings.
    pub lengths: u64,
    pub rewrite: Rewrite,
    /// Which of a page's tables was taken, from 0, and how many it has.
    pub page_table: Option<(usize, usize)>,
    pub rows: u64,
    pub columns: usize,
}

impl Tally {
    pub(in crate::issues) fn count_repair(
        &mut self,
        diagnosis: &Diagnosis,
        picked: Option<&Repair>,
    ) {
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
        match self.repaired.get_mut(&picked.chain) {
            Some(count) => *count += picked.recovered(),
            None => drop(self.repaired.insert(picked.chain.clone(), picked.recovered())),
        }
    }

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

    pub(in crate::issues) fn count_hold(&mut self, hold: Hold, place: Place) {
        self.held.entry(hold).or_default().absorb(Held { count: 1, places: vec![place] });
    }

    pub(in crate::issues) fn count_flaw(&mut self, flaw: &Flaw) {
        match flaw.kind {
            FlawKind::SwallowedRows { line } => self.swallowing.add(1, || Place::Line(line)),
            FlawKind::Ragged { .. } => self.ragged.add(1, || flaw.place.clone()),
            FlawKind::RepeatedHeader => self.repeated_headers.add(1, || flaw.place.clone()),
            FlawKind::StrayQuotes => self.stray_quotes += 1,
            FlawKind::StrayMark => self.row_boms += 1,
            FlawKind::EndMark => self.had_end_mark = true,
            FlawKind::Syntax { fault: SyntaxFault::BinaryData, .. } => {
                self.spoiled.add(1, || flaw.place.clone())
            }
            FlawKind::Syntax { .. } => {
                self.broken = (self.broken.0 + 1, self.broken.1.or(Some(flaw.kind)))
            }
            FlawKind::UnclosedQuote { .. } | FlawKind::RowTooLong { .. } | FlawKind::Page(_) => {}
        }
    }

    /// Adds the tally of the next block.
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        self.garbled += later.garbled;
        self.escaped += later.escaped;
        self.remains += later.remains;
        self.formulas += later.formulas;
        self.unrepaired += later.unrepaired;
        self.restored += later.restored;
        self.guessed += later.guessed;
        self.fitting_decisions += later.fitting_decisions;
        self.row_boms += later.row_boms;
        self.stray_quotes += later.stray_quotes;
        self.rows += later.rows;
        self.written_out += later.written_out;
        self.lengths += later.lengths;
        self.escaped_for_java += later.escaped_for_java;
        later
            .held
            .into_iter()
            .for_each(|(hold, held)| self.held.entry(hold).or_default().absorb(held));
        self.rewrite.relabelled += later.rewrite.relabelled;
        self.broken = (self.broken.0 + later.broken.0, self.broken.1.or(later.broken.1));
        self.page_table = self.page_table.or(later.page_table);
        self.spoiled.absorb(later.spoiled);
        self.columns = self.columns.max(later.columns);
        self.had_end_mark |= later.had_end_mark;
        self.lost_characters.absorb(later.lost_characters);
        self.doubtful.absorb(later.doubtful);
        self.uncleaned.absorb(later.uncleaned);
        self.ragged.absorb(later.ragged);
        self.swallowing.absorb(later.swallowing);
        Step::ALL.into_iter().for_each(|step| self.cleaning[step] += later.cleaning[step]);
        for (chain, count) in later.repaired {
            *self.repaired.entry(chain).or_default() += count;
        }
        for (hazard, cells) in later.hazards {
            self.hazards.entry(hazard).or_default().absorb(cells);
        }
        self.kept_malformed += later.kept_malformed;
        self.kept_as_lost += later.kept_as_lost;
        self.answered += later.answered;
        self.unfit.absorb(later.unfit);
        self.first_unfit = self.first_unfit.or(later.first_unfit);
        self.repeated_headers.absorb(later.repeated_headers);
        self.questions.absorb(later.questions);
        later
            .used_rules
            .into_iter()
            .for_each(|(rule, uses)| *self.used_rules.entry(rule).or_default() += uses);
        self.swaps.extend(later.swaps);
        self.censuses.resize(self.censuses.len().max(later.censuses.len()), Census::default());
        self.censuses.iter_mut().zip(&later.censuses).for_each(|(own, later)| own.absorb(later));
    }

    /// Characters that were lost before the text got here.
    pub fn lost(&self) -> u64 {
        self.lost_characters.count.saturating_sub(self.malformed + self.kept_as_lost)
    }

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

    pub fn unfit_refusal(&self, plan: &Plan) -> Option<Refusal> {
        Some(Refusal::Unfit {
            character: self.first_unfit?,
            place: self.unfit.first.clone()?,
            charset: plan.encoding,
        })
    }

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

    pub(in crate::issues) fn exceeded_limit(&self) -> Option<Limit> {
        Limit::exceeded_by(self.rows, self.columns)
            .or(self.hazards.get(&Hazard::LongCell).map(|_| Limit::Characters))
    }

    /// Whether a spreadsheet would alter cells of the CSV, or show a guard, where a workbook has them as they are.
    pub fn needs_workbook(&self) -> bool {
        (self.formulas > 0 || self.hazards.keys().any(|&hazard| hazard != Hazard::LongCell))
            && self.exceeded_limit().is_none()
    }
}

/// Whether any of `edits`, which are in order, overlaps `range`.
fn touches(edits: &[Edit], range: &Range<usize>) -> bool {
    let next = edits.get(edits.partition_point(|edit| edit.range.end <= range.start));
    next.is_some_and(|edit| edit.range.start < range.end)
}

//! Counting what a plan changes, so that no change is silent. A plain export keeps no issues, so
//! its summary comes from these counts.

use std::collections::BTreeMap;

use crate::format::table::RowFix;
use crate::format::{Flaw, FlawKind, Place, SyntaxFault};
use crate::issues::list::counts::{
    DecisionCounts, LossCounts, Occurrences, RepairCounts, SyntaxCounts, TableCounts,
};
use crate::issues::{Held, Hold, Record};
use crate::text::unicode::clean::{Counts, Step};

/// What an export comes across, and tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caveat {
    /// A value that is left although it may be garbled.
    Doubtful,
    /// A value that cleaning leaves, since it would change the syntax around it.
    Uncleaned,
    /// A fault in the syntax of a text that is written as it is.
    Broken,
    /// A binary string that the conversion alters.
    Spoiled,
    Ragged,
    Mended(RowFix),
    SwallowedRows,
    StrayQuotes,
    RepeatedHeader,
    StrayMark,
    EndMark,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub repairs: RepairCounts,
    /// In a survey, a step's count is what it finds, whether or not the plan has it on.
    pub cleaning: Counts,
    pub losses: LossCounts,
    pub syntax: SyntaxCounts,
    pub table: TableCounts,
    pub decisions: DecisionCounts,
    /// Values that stay, since their reader would lose data if they changed.
    pub held: BTreeMap<Hold, Held>,
    pub caveats: BTreeMap<Caveat, Occurrences>,
    /// The first that is [`Caveat::Broken`].
    pub first_flaw: Option<FlawKind>,
    /// That of one block. It is taken out before tallies are added up.
    pub record: Record,
}

impl Tally {
    pub fn count(&self, caveat: Caveat) -> u64 {
        self.caveats.get(&caveat).map_or(0, |found| found.count)
    }

    pub(in crate::issues) fn add(&mut self, caveat: Caveat, place: impl FnOnce() -> Place) {
        self.caveats.entry(caveat).or_default().add(1, place);
    }

    pub(in crate::issues) fn count_hold(&mut self, hold: Hold, place: Place) {
        self.held.entry(hold).or_default().absorb(Held { count: 1, places: vec![place] });
    }

    pub(in crate::issues) fn count_flaw(&mut self, flaw: &Flaw) {
        let caveat = match flaw.kind {
            FlawKind::SwallowedRows { line } => {
                return self.add(Caveat::SwallowedRows, || Place::Line(line));
            }
            FlawKind::Ragged { .. } => Caveat::Ragged,
            FlawKind::RepeatedHeader => Caveat::RepeatedHeader,
            FlawKind::StrayQuotes => Caveat::StrayQuotes,
            FlawKind::StrayMark => Caveat::StrayMark,
            FlawKind::EndMark => Caveat::EndMark,
            FlawKind::Syntax { fault: SyntaxFault::BinaryData, .. } => Caveat::Spoiled,
            FlawKind::Syntax { .. } => {
                self.first_flaw.get_or_insert(flaw.kind);
                Caveat::Broken
            }
            FlawKind::UnclosedQuote { .. } | FlawKind::RowTooLong { .. } | FlawKind::Page(_) => {
                return;
            }
        };
        self.add(caveat, || flaw.place.clone());
    }

    /// Adds the tally of the next block.
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        self.repairs.absorb(later.repairs);
        Step::ALL.into_iter().for_each(|step| self.cleaning[step] += later.cleaning[step]);
        self.losses.absorb(later.losses);
        self.syntax.absorb(later.syntax);
        self.table.absorb(later.table);
        self.decisions.absorb(later.decisions);
        for (hold, held) in later.held {
            self.held.entry(hold).or_default().absorb(held);
        }
        for (caveat, found) in later.caveats {
            self.caveats.entry(caveat).or_default().absorb(found);
        }
        self.first_flaw = self.first_flaw.or(later.first_flaw);
    }
}

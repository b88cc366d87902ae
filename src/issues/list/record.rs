//! The issues of one block, as its values are worked through.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::span::Span;
use crate::format::Place;
use crate::issues::{
    Block, BlockStart, Case, Cause, Detail, Hold, Issue, Problem, Questions, Site, Status, Symptom,
    ValueChange,
};
use crate::repair::Chain;
use crate::text::unicode::clean::Step;

/// So many symptoms of one issue are kept. `check` has no such limit.
pub(in crate::issues) const MOST_SYMPTOMS: usize = 200;

/// What is known of the value that is being worked on.
#[derive(Clone, Debug, Default)]
pub(in crate::issues) struct ValueNotes {
    pub causes: Vec<Cause>,
    pub symptoms: Vec<Symptom>,
    pub hold: Option<Hold>,
    pub is_asked: bool,
}

impl ValueNotes {
    pub fn is_empty(&self) -> bool {
        self.causes.is_empty() && self.symptoms.is_empty() && self.hold.is_none()
    }

    fn status_of(&self, problem: Problem) -> Status {
        let mends = |cause: &Cause| match cause {
            Cause::Repair(_) => (Problem::Mojibake..=Problem::Doubtful).contains(&problem),
            Cause::Unescaped => problem == Problem::SplitPair,
            Cause::Cleaning(Step::EmptyRows | Step::TitleRows | Step::RepeatedHeaders) => true,
            Cause::Mending(_) => true,
            Cause::Cleaning(step) => problem.remedy() == Some(*step),
            Cause::Undecodable => problem == Problem::Malformed,
            Cause::Answer | Cause::Guard | Cause::StoredAsText | Cause::Unfit => false,
        };
        match self.causes.iter().any(mends) {
            true => Status::WillChange,
            false if self.is_asked && problem <= Problem::Doubtful => Status::NeedsYou,
            false => Status::Left,
        }
    }
}

/// What the values with one chain show of it.
#[derive(Clone, Debug, Default)]
pub struct ChainUse {
    /// How many it has surely garbled.
    pub values: u64,
    /// Garbled text that it undoes whole.
    pub specimen: Option<String>,
    /// Of those that were tried, the ones that undoing it on all of the text does not repair.
    pub beyond_code: u64,
}

/// What a survey learns of the values, beside their issues.
#[derive(Clone, Debug, Default)]
pub struct Garbling {
    /// Values beyond ASCII that are as they should be.
    pub sound_values: u64,
    pub chains: BTreeMap<Chain, ChainUse>,
    pub first_sure: Option<(ValueChange, Chain)>,
    /// Values with a repair that is not sure, and the first.
    pub offered: u64,
    pub first_offer: Option<(ValueChange, Chain)>,
}

impl Garbling {
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        self.sound_values += later.sound_values;
        self.offered += later.offered;
        self.first_sure = self.first_sure.take().or(later.first_sure);
        self.first_offer = self.first_offer.take().or(later.first_offer);
        for (chain, later) in later.chains {
            let own = self.chains.entry(chain).or_default();
            own.values += later.values;
            own.beyond_code += later.beyond_code;
            own.specimen = own.specimen.take().or(later.specimen);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub issues: Vec<Issue>,
    pub(in crate::issues) notes: ValueNotes,
    /// How many symptoms show each problem, whether or not they are kept.
    pub(in crate::issues) problems: BTreeMap<Problem, u64>,
    pub(in crate::issues) garbling: Garbling,
    pub(in crate::issues) questions: Questions,
    pub(in crate::issues) cases: Vec<Case>,
    /// The malformed sequences that are in some value.
    pub(in crate::issues) placed_faults: Vec<Range<usize>>,
    /// Indexes whose line and column are known, so that the next costs only the step from one: the
    /// start of the last value, and the last symptom.
    counted: [Option<(usize, BlockStart)>; 2],
}

impl Record {
    pub(in crate::issues) fn note(&mut self, cause: Cause) {
        if !self.notes.causes.contains(&cause) {
            self.notes.causes.push(cause);
        }
    }

    /// Ends the work on a value.
    pub(in crate::issues) fn close(&mut self, change: ValueChange) {
        let mut notes = std::mem::take(&mut self.notes);
        let mut symptoms = [const { Vec::new() }; 3];
        for symptom in std::mem::take(&mut notes.symptoms) {
            symptoms[notes.status_of(symptom.problem) as usize].push(symptom);
        }
        let [asked, mended, left] = symptoms;
        let issue = |status, symptoms: Vec<Symptom>, change: ValueChange| {
            let span = symptoms.iter().map(|symptom| symptom.span).reduce(Span::joined);
            let plain = Issue::changing(change, Vec::new());
            Issue { status, span: span.unwrap_or(plain.span), symptoms, ..plain }
        };
        if !asked.is_empty() {
            self.issues.push(issue(Status::NeedsYou, asked, change.clone()));
        }
        let left = (!left.is_empty() || notes.hold.is_some())
            .then(|| Issue { hold: notes.hold, ..issue(Status::Left, left, change.clone()) });
        if !notes.causes.is_empty() {
            self.issues
                .push(Issue { causes: notes.causes, ..issue(Status::WillChange, mended, change) });
        }
        self.issues.extend(left);
    }

    fn position(&self, block: &Block, index: usize) -> BlockStart {
        let known = self.counted.into_iter().flatten().filter(|(known, _)| *known <= index);
        let (known, position) = known.max_by_key(|(known, _)| *known).unwrap_or((0, block.start));
        position.after(&block.text[known..index])
    }

    /// `range` is in the value's text.
    pub(in crate::issues) fn symptom_in(
        &mut self,
        site: &Site,
        found: (Problem, Detail),
        range: Range<usize>,
    ) -> Symptom {
        let (value, start) = (&site.value, site.value.written.start);
        self.counted[0] = Some((start, self.position(site.block, start)));
        self.symptom(site.block, found, value.written_range(range), Some(&value.label.place))
    }

    /// `range` is in the block's text. Without a `place`, it is its line.
    pub(in crate::issues) fn symptom(
        &mut self,
        block: &Block,
        (problem, detail): (Problem, Detail),
        range: Range<usize>,
        place: Option<&Place>,
    ) -> Symptom {
        let position = self.position(block, range.start);
        self.counted[1] = Some((range.start, position));
        let line = position.lines.line();
        let place = place.cloned().unwrap_or(Place::Line(line));
        Symptom {
            problem,
            span: block.span_of(range),
            line,
            column: position.column + 1,
            place,
            detail,
        }
    }
}

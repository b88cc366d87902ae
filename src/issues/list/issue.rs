//! The one thing that a run yields: an issue, with its place, its symptoms and its status.

use std::ops::Range;

use crate::base::span::Span;
use crate::format::table::RowFix;
use crate::format::{Place, RewrittenText};
use crate::issues::{Detail, Hold, Problem, Site, Symptom};
use crate::repair::{self, Chain, Repair};
use crate::text::unicode::clean::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// If it is about a value, its options are those of its [`Question`](crate::issues::Question).
    NeedsYou,
    WillChange,
    Left,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::NeedsYou, Self::WillChange, Self::Left];

    pub fn left_unless(is_mended: bool) -> Self {
        if is_mended { Self::WillChange } else { Self::Left }
    }
}

/// Why a value changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The user has said what the value is to be.
    Answer,
    Repair(Chain),
    /// Of a whole row.
    Mending(RowFix),
    /// The format's own escapes are written out.
    Unescaped,
    Cleaning(Step),
    Guard,
    /// What a workbook does in place of a guard. Only a survey lists it, since the text stays the same.
    StoredAsText,
    Undecodable,
    /// The encoding that is written lacks a character.
    Unfit,
}

/// What issues are listed under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Change(Cause),
    Held(Hold),
    /// Text that is or may be garbled, and is not repaired.
    Unrepaired(Problem, Chain),
    Problem(Problem),
}

/// What is wrong with one value, or with a whole column or file, and what becomes of it. A value
/// has one for each status that applies: it can be cleaned, and still have lost a letter.
#[derive(Clone, Debug)]
pub struct Issue {
    pub status: Status,
    /// For an export it has all of the value, and for a survey the part that changes.
    pub change: ValueChange,
    /// Empty if it is about the whole file.
    pub span: Span,
    pub causes: Vec<Cause>,
    /// An export does not look for them, and a survey keeps only the first few.
    pub symptoms: Vec<Symptom>,
    pub hold: Option<Hold>,
    /// How many cells or places it stands for.
    pub count: u64,
    /// For a cell in the list of changes.
    pub context: Option<Box<RowContext>>,
}

/// What a person finds a cell by, once the rows have been sorted or combined.
#[derive(Clone, Debug, Default)]
pub struct RowContext {
    pub heading: String,
    /// The first cell of its row that has any text, as it is exported.
    pub key: String,
}

impl Issue {
    pub fn changing(change: ValueChange, causes: Vec<Cause>) -> Self {
        let (status, span) = (Status::WillChange, Span::at(change.start, 0));
        Self {
            status,
            change,
            span,
            causes,
            symptoms: Vec::new(),
            hold: None,
            count: 1,
            context: None,
        }
    }

    /// One that belongs to no single value.
    pub fn of_symptom(status: Status, symptom: Symptom) -> Self {
        let [before, after] = Default::default();
        let change =
            ValueChange { place: symptom.place.clone(), start: symptom.span.start, before, after };
        Self {
            status,
            span: symptom.span,
            symptoms: vec![symptom],
            ..Self::changing(change, Vec::new())
        }
    }

    /// The most pressing.
    pub fn symptom(&self) -> Option<&Symptom> {
        self.symptoms.iter().min_by_key(|symptom| symptom.problem)
    }

    pub fn topic(&self) -> Topic {
        match (self.causes.first(), self.hold, self.symptom()) {
            (Some(cause), ..) => Topic::Change(cause.clone()),
            (_, Some(hold), _) => Topic::Held(hold),
            (.., Some(Symptom { problem, detail: Detail::Garbled { chain, .. }, .. })) => {
                Topic::Unrepaired(*problem, chain.clone())
            }
            (.., symptom) => Topic::Problem(symptom.map_or(Problem::Lost, |own| own.problem)),
        }
    }

    /// Whether it is about all of the source, as a wrong declaration is.
    pub fn is_of_the_whole(&self) -> bool {
        self.symptom().is_some_and(|own| own.span.is_empty() || own.problem == Problem::Declaration)
    }

    pub fn is_repair(&self) -> bool {
        self.causes
            .iter()
            .any(|cause| matches!(cause, Cause::Repair(chain) if !chain.has_escapes()))
    }
}

/// A value from shortly before its first change, with the changed parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangeExcerpt {
    pub text: String,
    pub marks: Vec<Range<usize>>,
}

impl ChangeExcerpt {
    /// Each with the part in which it differs from the other.
    pub fn pair(before: &str, after: &str) -> [Self; 2] {
        let changes = RewrittenText::between(before, after.into()).changes;
        [(before, 0), (after, 1)]
            .map(|(text, side)| Self::of(text, changes.iter().map(|change| change[side].clone())))
    }

    fn of(text: &str, marks: impl Iterator<Item = Range<usize>>) -> Self {
        const LEAD_IN: usize = 24;
        const BYTES: usize = 480;
        let mut marks = marks.peekable();
        let first = marks.peek().map_or(0, |mark| mark.start);
        let start = text[..first].char_indices().rev().nth(LEAD_IN).map_or(0, |(index, _)| index);
        let end = text.floor_char_boundary(start + BYTES);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let moved = |index: usize| index - start + dots(start > 0).len();
        Self {
            text: [
                dots(start > 0),
                text[start..end].trim_end_matches(['\r', '\n']),
                dots(end < text.len()),
            ]
            .concat(),
            marks: marks
                .take_while(|mark| mark.start < end)
                .map(|mark| moved(mark.start)..moved(mark.end))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueChange {
    pub place: Place,
    /// The offset at which the value starts.
    pub start: u64,
    pub before: ChangeExcerpt,
    pub after: ChangeExcerpt,
}

impl ValueChange {
    pub fn by_repair(site: &Site, text: &str, repair: &Repair) -> Self {
        let before = ChangeExcerpt::of(text, repair.edits.iter().map(|edit| edit.range.clone()));
        Self {
            place: site.place(),
            start: site.span().start,
            before,
            after: ChangeExcerpt::of(&repair.result(text), repair::places_after(&repair.edits)),
        }
    }
}

//! All the issues of a source, by status and topic. Cheap to clone, so it can be read as it grows.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::span::Span;
use crate::format::Place;
use crate::format::table::Limit;
use crate::issues::list::case::MOST_CASES;
use crate::issues::list::record::{Garbling, MOST_SYMPTOMS, Record};
use crate::issues::{
    Block, Case, Detail, Format, Issue, LineIndex, Plan, Problem, Questions, Status, Symptom,
    Tally, Topic,
};
use crate::read::charset::Charset;
use crate::read::search::Direction;

/// Past this many in all, a topic lists only its first [`LISTED_OF_EACH`]. The counts go on.
pub const MOST_LISTED: usize = 100_000;
const LISTED_OF_EACH: usize = 1_000;
pub const MOST_FLAGGED_ROWS: usize = 100_000;
/// The places on the strip beside a view.
pub const STRIP: usize = 256;

/// The issues with one status and topic.
#[derive(Clone, Debug, Default)]
pub struct TopicIssues {
    pub count: u64,
    /// In the order of the text.
    pub first: Arc<Vec<Arc<Issue>>>,
}

/// What is known of the first `seen` bytes.
#[derive(Clone, Debug, Default)]
pub struct Issues {
    pub seen: u64,
    pub is_complete: bool,
    /// How many symptoms show each problem.
    pub problems: BTreeMap<Problem, u64>,
    /// How many values are surely garbled, and how many an export repairs.
    pub garbled: u64,
    pub repairs: u64,
    pub garbling: Garbling,
    /// The values that need the user, with equal ones together. They come once the survey has ended.
    pub questions: Arc<Questions>,
    /// The first values that are or may be garbled. Of pasted text, also any other beyond ASCII.
    pub cases: Arc<Vec<Case>>,
    /// Characters that were lost before the text got here, and that the user has not put back.
    pub lost: u64,
    pub first_malformed: Option<u64>,
    pub characters: u64,
    pub has_non_ascii: bool,
    pub lines: LineIndex,
    /// The places on the strip that have an issue, and whether one is grave.
    pub marks: BTreeMap<usize, bool>,
    pub flagged_rows: Arc<Vec<u64>>,
    /// How many may be listed in all, and how many are.
    most_listed: usize,
    listed: usize,
    by_topic: BTreeMap<(Status, Topic), TopicIssues>,
    summed: BTreeMap<Sameness, Arc<Issue>>,
}

impl Issues {
    pub fn listing(most_listed: usize) -> Self {
        Self { most_listed, ..Self::default() }
    }

    pub fn topics(&self, status: Status) -> BTreeMap<Topic, TopicIssues> {
        let own = self.by_topic.iter().filter(|((own, _), _)| *own == status);
        let mut topics: BTreeMap<_, _> =
            own.map(|((_, topic), listed)| (topic.clone(), listed.clone())).collect();
        for issue in self.summed.values().filter(|issue| issue.status == status) {
            let listed = topics.entry(issue.topic()).or_default();
            listed.count += 1;
            Arc::make_mut(&mut listed.first).push(Arc::clone(issue));
        }
        topics
    }

    pub fn count(&self, status: Status) -> u64 {
        let listed = self.by_topic.iter().filter(|((own, _), _)| *own == status);
        let summed = self.summed.values().filter(|issue| issue.status == status);
        listed.map(|(_, listed)| listed.count).sum::<u64>() + summed.count() as u64
    }

    /// Those that need the user and are no question: each stops an export until it is dealt with.
    pub fn obstacles(&self) -> impl Iterator<Item = &Arc<Issue>> {
        self.summed.values().filter(|issue| issue.status == Status::NeedsYou)
    }

    pub fn is_empty(&self) -> bool {
        self.by_topic.is_empty() && self.summed.is_empty()
    }

    /// How many symptoms show `problem`.
    pub fn showing(&self, problem: Problem) -> u64 {
        self.problems.get(&problem).copied().unwrap_or(0)
    }

    pub fn listed(&self) -> impl Iterator<Item = &Issue> {
        let listed = self.by_topic.values().flat_map(|listed| listed.first.iter());
        listed.chain(self.summed.values()).map(Arc::as_ref)
    }

    /// The listed symptoms that have a byte in `span`, each with its issue.
    pub fn within(&self, span: Span) -> impl Iterator<Item = (&Issue, &Symptom)> {
        let near = self.by_topic.values().flat_map(move |TopicIssues { first, .. }| {
            let later = &first[first.partition_point(|issue| issue.span.end <= span.start)..];
            later.iter().take_while(move |issue| issue.span.start < span.end)
        });
        near.chain(self.summed.values())
            .flat_map(|issue| issue.symptoms.iter().map(move |symptom| (&**issue, symptom)))
            .filter(move |(_, symptom)| symptom.span.overlaps(span))
    }

    /// The listed symptom that comes next after `from`, or before it, going round the ends.
    pub fn neighbour(
        &self,
        from: Option<Span>,
        direction: Direction,
        only: Option<Problem>,
    ) -> Option<&Symptom> {
        let all = self.listed().flat_map(|issue| &issue.symptoms).filter(|symptom| {
            !symptom.span.is_empty() && only.is_none_or(|only| only == symptom.problem)
        });
        let from = from.map(|span| span.start);
        match direction {
            Direction::Forward => {
                all.min_by_key(|own| (Some(own.span.start) <= from, own.span.start))
            }
            Direction::Backward => {
                all.max_by_key(|own| (Some(own.span.start) < from, own.span.start))
            }
        }
    }

    /// One that the run did not find in a block.
    pub fn add_known(&mut self, issue: Issue) {
        issue.symptoms.iter().for_each(|own| *self.problems.entry(own.problem).or_default() += 1);
        self.list(issue);
    }

    fn list(&mut self, issue: Issue) {
        let listed = self.by_topic.entry((issue.status, issue.topic())).or_default();
        listed.count += 1;
        if self.listed < self.most_listed
            || listed.first.len() < LISTED_OF_EACH.min(self.most_listed)
        {
            self.listed += 1;
            let place =
                listed.first.partition_point(|earlier| earlier.span.start <= issue.span.start);
            Arc::make_mut(&mut listed.first).insert(place, Arc::new(issue));
        }
    }

    /// `tally` is that of all the blocks so far.
    pub(in crate::issues) fn add_block(
        &mut self,
        block: &Block,
        examined: Examined,
        tally: &Tally,
        len: u64,
    ) {
        let Examined { record, summed, characters, is_ascii } = examined;
        for (problem, count) in record.problems {
            *self.problems.entry(problem).or_default() += count;
        }
        let malformed =
            record.issues.iter().chain(summed.values()).flat_map(|issue| &issue.symptoms);
        let malformed = malformed.filter(|symptom| symptom.problem == Problem::Malformed);
        self.first_malformed =
            self.first_malformed.or_else(|| malformed.map(|own| own.span.start).min());
        for issue in record.issues {
            self.garbled +=
                u64::from(issue.symptoms.iter().any(|own| own.problem == Problem::Mojibake));
            self.repairs += u64::from(issue.is_repair());
            self.mark(&issue, len);
            self.flag_row(&issue.change.place);
            self.list(issue);
        }
        for (sameness, later) in summed {
            // What a whole column has says nothing about a row.
            if sameness.1.is_none() {
                self.mark(&later, len);
                later.symptoms.iter().for_each(|symptom| self.flag_row(&symptom.place));
            }
            let Some(issue) = self.summed.get_mut(&sameness).map(Arc::make_mut) else {
                self.summed.insert(sameness, Arc::new(later));
                continue;
            };
            issue.count += later.count;
            let room = MOST_SYMPTOMS.saturating_sub(issue.symptoms.len());
            issue.symptoms.extend(later.symptoms.into_iter().take(room));
        }
        self.garbling.absorb(record.garbling);
        if self.cases.len() < MOST_CASES && !record.cases.is_empty() {
            let room = MOST_CASES - self.cases.len();
            Arc::make_mut(&mut self.cases).extend(record.cases.into_iter().take(room));
        }
        (self.seen, self.lost) = (block.span.end, tally.losses.lost());
        self.lines.add(block.span.end, block.lines_to_end);
        self.characters += characters;
        self.has_non_ascii |= !is_ascii;
    }

    fn mark(&mut self, issue: &Issue, len: u64) {
        for symptom in &issue.symptoms {
            let place = (symptom.span.start as f64 / len as f64 * STRIP as f64) as usize;
            *self.marks.entry(place.min(STRIP - 1)).or_default() |= symptom.problem.is_grave();
        }
    }

    pub(in crate::issues) fn flag_row(&mut self, place: &Place) {
        if let Place::Cell { row, .. } = place
            && self.flagged_rows.len() < MOST_FLAGGED_ROWS
            && let Err(index) = self.flagged_rows.binary_search(row)
        {
            Arc::make_mut(&mut self.flagged_rows).insert(index, *row);
        }
    }

    /// Those that only all of the source can show.
    pub(in crate::issues) fn conclusions(&self, plan: &Plan, tally: &Tally) -> Vec<Issue> {
        let is_bare_utf8 = plan.reader().charset() == Charset::UTF_8
            && !plan.had_bom
            && tally.table.in_page.is_none()
            && plan.opened.document.input.language_byte().is_none()
            && !plan.opened.document.input.is_decoded();
        let is_for_excel = plan.has_bom || plan.format == Format::Xlsx;
        let no_bom = (plan.rows().is_some() && is_bare_utf8 && self.has_non_ascii && is_for_excel)
            .then_some((Status::WillChange, Problem::NoBom, Detail::None));
        let limit = Limit::exceeded_by(tally.table.rows, tally.table.columns)
            .map(|limit| (Status::Left, Problem::Limit, Detail::Limit(limit)));
        let issue = |(status, problem, detail)| {
            Issue::of_symptom(status, Symptom::of_whole(problem, detail))
        };
        let edge_marks = self.questions.edge_marks.iter().cloned();
        let edge_marks = edge_marks.map(|symptom| Issue::of_symptom(Status::NeedsYou, symptom));
        edge_marks.chain(no_bom.into_iter().chain(limit).map(issue)).collect()
    }
}

/// What a block adds to the issues.
pub(in crate::issues) struct Examined {
    pub record: Record,
    pub summed: Summed,
    pub characters: u64,
    pub is_ascii: bool,
}

/// Symptoms that share one are one issue: a problem, and for a hazard its column.
pub(in crate::issues) type Sameness = (Problem, Option<usize>);

/// The issues that stand for all the symptoms of their kind, here and in other blocks.
pub(in crate::issues) type Summed = BTreeMap<Sameness, Issue>;

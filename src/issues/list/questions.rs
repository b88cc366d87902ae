//! The values that need a person. Equal ones are one question, unless they may be different people's.

use std::collections::{BTreeMap, HashMap};

use crate::base::span::Span;
use crate::format::{Kin, Place};
use crate::issues::list::vocabulary::{
    self, Candidates, Support, Vocabulary, may_have_lost_letters,
};
use crate::issues::{
    Among, Answer, AnswerContext, Decisions, Neighbours, Offers, Plan, Site, Symptom,
};
use crate::read::source::Source;
use crate::repair::Chain;

/// The rest are only counted, and are listed once these have been answered.
const MOST_QUESTIONS: usize = 100_000;
const MOST_BYTES: usize = 32 << 20;
/// Of one kin. Most are real question marks, and must not take the room of the rest.
const MOST_EDGE_MARKS: usize = 2_000;
/// Likewise for the later places of equal values: of one value, and of all.
const MOST_REPEATS: usize = 1_000;
const MOST_REPEAT_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A repair that is not sure, and its result.
    Offer(Chain, String),
    Lost,
    Undecodable,
}

/// One place at which a value stands.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub place: Place,
    pub span: Span,
    pub neighbours: Neighbours,
    /// A question mark at the edge of a word, which is a lost letter only if its kin show that.
    pub(in crate::issues) edge_mark: Option<Box<Symptom>>,
}

impl Occurrence {
    fn of(site: &Site, plan: &Plan, edge_mark: Option<Box<Symptom>>) -> Self {
        Self {
            place: site.place(),
            span: site.span(),
            neighbours: Neighbours::of(site, &plan.column_keys, plan.opened.document.is_page()),
            edge_mark,
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.neighbours.bytes()
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    pub doubt: Doubt,
    /// As it is read.
    pub value: String,
    /// As it would be exported, with U+FFFD for what is left of a lost character.
    pub current: String,
    pub column: Option<String>,
    pub kin: Kin,
    /// The first of those that it is about.
    pub at: Occurrence,
    pub count: u64,
    /// Equal values further on, which are to be asked about singly and are not listed yet.
    pub unlisted: u64,
    /// Some of the others, until it is known whether each has to be asked about.
    repeats: Vec<Occurrence>,
    /// The bytes in it that cannot be read.
    unread: Vec<u8>,
    has_rival_bytes: bool,
    /// Its one candidate, where there is just one.
    pub sole: Option<String>,
    /// Shared by those that are alike, so that counting them costs no frame.
    group: usize,
}

/// What is wrong with one value.
pub(in crate::issues) struct Doubtful {
    pub doubt: Doubt,
    pub current: String,
    pub edge_mark: Option<Box<Symptom>>,
}

impl Question {
    fn offers(&self) -> Option<Offers> {
        let Doubt::Offer(chain, _) = &self.doubt else { return None };
        Some(Offers { column: self.column.clone(), chain: chain.clone() })
    }

    /// Whether the right text cannot be told from the value alone.
    pub fn has_lost_letters(&self) -> bool {
        match &self.doubt {
            Doubt::Offer(_, result) => {
                may_have_lost_letters(result) || may_have_lost_letters(&self.value)
            }
            Doubt::Lost | Doubt::Undecodable => true,
        }
    }

    fn likeness(&self) -> Likeness {
        self.offers().map(Likeness::Offer).unwrap_or_else(|| Likeness::Damage {
            column: self.column.clone(),
            kin: self.kin,
            text: vocabulary::only_damaged_word(&self.current).unwrap_or(&self.value).into(),
        })
    }

    /// For the values that it is about.
    pub fn answer(&self, answer: Answer, source: &Source, decisions: &mut Decisions) {
        match self.count == 1 && self.has_lost_letters() {
            true => self.answer_first(answer, source, decisions),
            false => self.answer_equals(answer, decisions),
        }
    }

    pub fn answer_first(&self, answer: Answer, source: &Source, decisions: &mut Decisions) {
        decisions.answers.give_at(source, self.start(), self.value.clone(), answer);
    }

    /// Who has lost which letter is a fact of this file, where a repair holds in any.
    fn answer_equals(&self, answer: Answer, decisions: &mut Decisions) {
        let (value, column) = (self.value.clone(), self.column.clone());
        match self.has_lost_letters() {
            true => {
                decisions.answers.give_in_this_file(value, Among::Kin(column, self.kin), answer)
            }
            false => decisions.answers.give_for(value, AnswerContext { column, row: None }, answer),
        }
    }

    pub fn start(&self) -> u64 {
        self.at.span.start
    }

    /// Whether `decisions`, which may be newer than the question, say nothing about its first value.
    pub fn is_open(&self, source: &Source, decisions: &Decisions) -> bool {
        !self.is_settled(decisions)
            && decisions.answers.at(source, self.start(), &self.value).is_none()
    }

    /// Whether they have an answer for every value that is equal to it.
    pub fn is_settled(&self, decisions: &Decisions) -> bool {
        let is_taken = !decisions.taken_offers.is_empty()
            && self.offers().is_some_and(|offers| decisions.taken_offers.contains(&offers));
        is_taken || decisions.answers.has_for_all(&self.value, &self.column, self.kin)
    }

    fn bytes(&self) -> usize {
        self.value.len() + self.current.len() + self.at.neighbours.bytes()
    }
}

/// A text that could stand in place of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub text: String,
    /// The word that it brings in, and how often its kin have that word.
    pub word: Option<(String, u64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Questions {
    /// In the order of the text.
    pub list: Vec<Question>,
    pub unlisted: u64,
    pub vocabulary: Vocabulary,
    /// The question marks at the edges of words that have turned out to be lost letters.
    pub(in crate::issues) edge_marks: Vec<Symptom>,
    edge_questions: BTreeMap<Kin, usize>,
    numbers: BTreeMap<(Kin, Option<String>, String), usize>,
    bytes: usize,
    repeat_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Offer(Offers),
    /// The one damaged word, or else all of the value.
    Damage {
        column: Option<String>,
        kin: Kin,
        text: String,
    },
}

impl Questions {
    pub(in crate::issues) fn ask(&mut self, site: &Site, plan: &Plan, doubtful: Doubtful) {
        let Doubtful { doubt, current, edge_mark } = doubtful;
        let faults = site.block.faults[site.faults()].iter();
        self.add(Question {
            doubt,
            value: site.value.text.into(),
            current,
            column: plan.column_keys.of(site),
            kin: site.value.label.kin,
            at: Occurrence::of(site, plan, edge_mark),
            count: 1,
            unlisted: 0,
            repeats: Vec::new(),
            unread: faults.flat_map(|(_, bytes)| plan.reader().source().peek(*bytes)).collect(),
            has_rival_bytes: false,
            sole: None,
            group: 0,
        });
    }

    fn add(&mut self, mut question: Question) {
        // An offer is the same for all kin outside a table.
        let kin = if question.has_lost_letters() { question.kin } else { Kin::default() };
        let key = (kin, question.column.clone(), question.value.clone());
        let mut repeats = std::mem::take(&mut question.repeats);
        let number = if let Some(&number) = self.numbers.get(&key) {
            let first = &mut self.list[number];
            first.count += question.count;
            first.has_rival_bytes |= question.has_rival_bytes || question.unread != first.unread;
            repeats.insert(0, question.at);
            number
        } else if self.list.len() < MOST_QUESTIONS
            && self.bytes < MOST_BYTES
            && self.takes_edge_mark(&question)
        {
            self.bytes += question.bytes();
            self.numbers.insert(key, self.list.len());
            self.list.push(question);
            self.list.len() - 1
        } else {
            self.unlisted += if question.at.edge_mark.is_some() { 0 } else { question.count };
            return;
        };
        let first = &mut self.list[number];
        let room = if first.offers().is_some() { 0 } else { MOST_REPEATS - first.repeats.len() };
        for repeat in repeats.into_iter().take(room) {
            // Each becomes a question, with its own copy of the value.
            self.repeat_bytes += repeat.bytes() + first.value.len() + first.current.len();
            if self.repeat_bytes < MOST_REPEAT_BYTES {
                first.repeats.push(repeat);
            }
        }
    }

    /// Counts it in, if it is about one and there is room.
    fn takes_edge_mark(&mut self, question: &Question) -> bool {
        let count = self.edge_questions.entry(question.kin).or_default();
        *count += usize::from(question.at.edge_mark.is_some());
        question.at.edge_mark.is_none() || *count <= MOST_EDGE_MARKS
    }

    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        later.list.into_iter().for_each(|question| self.add(question));
        self.unlisted += later.unlisted;
        self.vocabulary.absorb(later.vocabulary);
    }

    /// Once all of the vocabulary is known. Nothing can be added after it.
    pub(in crate::issues) fn finish(&mut self) {
        self.numbers.clear();
        self.group();
        for mut question in std::mem::take(&mut self.list) {
            let (repeats, options) =
                (std::mem::take(&mut question.repeats), self.options(&question));
            let sole = options.proposal().filter(|_| options.support == Support::Sole);
            question.sole = sole.map(|sole| sole.text.clone());
            if options.support == Support::Nothing && question.at.edge_mark.is_some() {
                continue;
            }
            let places = std::iter::once(&question.at).chain(&repeats);
            self.edge_marks.extend(places.filter_map(|at| at.edge_mark.as_deref().cloned()));
            match options.support {
                Support::Sole | Support::Nothing => self.list.push(question),
                _ if question.count == 1 => self.list.push(question),
                _ => {
                    let unlisted = question.count - 1 - repeats.len() as u64;
                    self.unlisted += unlisted;
                    question.count = 1;
                    self.list
                        .extend(repeats.into_iter().map(|at| Question { at, ..question.clone() }));
                    self.list.push(Question { unlisted, ..question });
                }
            }
        }
        self.list.sort_by_key(Question::start);
    }

    /// Numbers those that are alike, and marks the ones whose bytes show that they are not.
    fn group(&mut self) {
        let (mut groups, mut bytes) = (BTreeMap::new(), HashMap::new());
        for question in &mut self.list {
            let next = groups.len();
            question.group = *groups.entry(question.likeness()).or_insert(next);
            if question.doubt == Doubt::Undecodable {
                let (first, has_rivals) =
                    bytes.entry(question.group).or_insert((question.unread.clone(), false));
                *has_rivals |= question.has_rival_bytes || question.unread != *first;
            }
        }
        for question in &mut self.list {
            question.has_rival_bytes |= bytes.get(&question.group).is_some_and(|group| group.1);
        }
    }

    pub fn options(&self, question: &Question) -> Candidates {
        let Question { kin, current, .. } = question;
        if let Doubt::Offer(_, result) = &question.doubt {
            let word = self.vocabulary.new_word(*kin, current, result);
            let suggestions = vec![Suggestion { text: result.clone(), word }];
            return Candidates { suggestions, support: Support::Sole };
        }
        let mut options = self.vocabulary.fillings(*kin, current);
        if question.has_rival_bytes && options.support < Support::Several {
            options.support = Support::RivalBytes;
        }
        options
    }

    /// The open ones, itself among them, that have the same chain or the same damaged word in its column.
    pub fn like<'a>(
        &'a self,
        question: &'a Question,
        open: &'a [usize],
    ) -> impl Iterator<Item = &'a Question> {
        open.iter().map(|&number| &self.list[number]).filter(|other| other.group == question.group)
    }

    /// Gives all that are [`Self::like`] `question` what its `proposal` gives it.
    pub fn answer_alike(
        &self,
        question: &Question,
        proposal: &Suggestion,
        open: &[usize],
        decisions: &mut Decisions,
    ) {
        if let Some(offers) = question.offers() {
            decisions.taken_offers.insert(offers);
            return;
        }
        let word = vocabulary::only_damaged_word(&question.current).and(proposal.word.as_ref());
        for other in self.like(question, open) {
            let text = word.map_or(proposal.text.clone(), |(word, _)| {
                vocabulary::respelled(&other.current, [word.as_str()])
            });
            other.answer_equals(Answer::Text(text), decisions);
        }
    }

    /// Gives each of the `open` ones that has one candidate that candidate.
    pub fn answer_all_with_one(&self, open: &[usize], source: &Source, decisions: &mut Decisions) {
        for question in open.iter().map(|&number| &self.list[number]) {
            if let Some(sole) = &question.sole {
                question.answer(Answer::Text(sole.clone()), source, decisions);
            }
        }
    }

    pub fn keep_alike(&self, question: &Question, open: &[usize], decisions: &mut Decisions) {
        self.like(question, open).for_each(|other| other.answer_equals(Answer::Seen, decisions));
    }
}

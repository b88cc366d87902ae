//! What the user has decided about the text: by a chain, or by a whole value.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::format::table::RowAnswers;
use crate::issues::{Answer, Fillings, FoundText};
use crate::issues::{AnswerContext, Answers};
use crate::read::source::Source;
use crate::repair::{Chain, ExpectedWord, Repair};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    Rejected,
}

/// A decision that is tied to no place, and so can hold for another file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Chain(Chain),
    Offers(Offers),
    Value(String, AnswerContext),
}

/// The repairs with one chain that are left to the user in one column, or outside a table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offers {
    pub column: Option<String>,
    pub chain: Chain,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decisions {
    pub by_chain: BTreeMap<Chain, Ruling>,
    pub taken_offers: BTreeSet<Offers>,
    pub answers: Answers,
    pub rows: RowAnswers,
    /// What another copy has. Those that are sure are among the answers too.
    pub fillings: Arc<Fillings>,
    /// The chain that leads to the word that the user expects.
    pub expected: Option<ExpectedWord>,
}

impl Decisions {
    /// For every repair with this chain.
    pub fn rule(&mut self, chain: &Chain, ruling: Ruling) {
        self.taken_offers.retain(|offers| offers.chain != *chain);
        self.by_chain.insert(chain.clone(), ruling);
    }

    /// What the user has said about a value comes first.
    pub fn fill(&mut self, source: &Source, fillings: Fillings) {
        for (start, filling) in fillings {
            if self.answers.at(source, start, &filling.before).is_some() {
                continue;
            }
            if filling.is_sure {
                let answer = Answer::Text(filling.found[0].text.clone());
                self.answers.give_at(source, start, filling.before.clone(), answer);
            }
            Arc::make_mut(&mut self.fillings).insert(start, filling);
        }
    }

    /// Where another copy has `text` for the value at `start`.
    pub fn found(&self, start: u64, text: &str) -> Option<&FoundText> {
        self.fillings.get(&start)?.found.iter().find(|found| found.text == text)
    }

    /// The same for the text that the value at `start` has been given.
    pub fn source_of_answer(&self, source: &Source, start: u64) -> Option<&FoundText> {
        let answer = self.answers.at(source, start, &self.fillings.get(&start)?.before);
        let Some(Answer::Text(text)) = answer else { return None };
        self.found(start, text)
    }

    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        let values = self
            .answers
            .for_texts()
            .map(|(before, context, _)| Rule::Value(before.clone(), context.clone()));
        let offers = self.taken_offers.iter().cloned().map(Rule::Offers);
        self.by_chain.keys().cloned().map(Rule::Chain).chain(offers).chain(values)
    }

    pub(in crate::issues) fn accept_escapes(&self) -> bool {
        self.by_chain
            .iter()
            .any(|(chain, ruling)| *ruling == Ruling::Accepted && chain.has_escapes())
            || self.taken_offers.iter().any(|offers| offers.chain.has_escapes())
    }

    pub(in crate::issues) fn ruling(&self, repair: &Repair) -> Option<Ruling> {
        self.by_chain.get(&repair.chain).copied()
    }
}

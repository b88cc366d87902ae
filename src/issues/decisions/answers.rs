//! What the user has said a whole value is to be: at one place, in some of this file, or wherever it comes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::base::span::Span;
use crate::format::{Kin, Place, keeps_reserved};
use crate::issues::decisions::column_keys::ColumnKeys;
use crate::issues::decisions::row_keys::Shapes;
use crate::issues::{RowKey, Site};
use crate::read::source::Source;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    /// It is taken as it is, with no repair and no cleaning.
    Text(String),
    /// It is treated as any other value, and what is still wrong with it has been seen.
    Seen,
    /// Nothing at all is done to it.
    Untouched,
}

/// Which of the values with one text are meant, in any file. `None` leaves a part open.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnswerContext {
    pub column: Option<String>,
    pub row: Option<RowKey>,
}

/// Which of the values with one text are meant, in this file alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Among {
    /// Those of this column and kin.
    Kin(Option<String>, Kin),
    /// Those that start at these bytes, which are in order.
    Places(Arc<[u64]>),
}

impl Among {
    fn has(&self, column: &Option<String>, kin: Kin, start: impl Fn() -> u64) -> bool {
        match self {
            // What was said of a page's text holds in its tables.
            Self::Kin(None, _) if column.is_some() => true,
            Self::Kin(own_column, own_kin) => own_column == column && *own_kin == kin,
            Self::Places(starts) => starts.binary_search(&start()).is_ok(),
        }
    }
}

/// How the answer for a value was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::issues) enum Given {
    AtPlace,
    /// By its number among those for that text.
    InThisFile(usize),
    ForText(AnswerContext),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Placed {
    before: String,
    answer: Answer,
    /// After a reload, an equal value at the same byte may be someone else's.
    surroundings: u64,
}

fn surroundings(source: &Source, start: u64, text: &str) -> u64 {
    const REACH: u64 = 256;
    let span = Span::new(start.saturating_sub(REACH), start + text.len() as u64 + REACH);
    let mut hasher = DefaultHasher::new();
    source.peek(span).hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers {
    /// By the value's first byte. Each holds for as long as the value and the bytes around it stay.
    by_place: Arc<BTreeMap<u64, Placed>>,
    /// For each text, the latest last.
    in_this_file: Arc<BTreeMap<String, Vec<(Among, Answer)>>>,
    by_text: Arc<BTreeMap<String, BTreeMap<AnswerContext, Answer>>>,
    /// Those of the rows in `by_text`.
    shapes: Arc<Shapes>,
}

impl Answers {
    pub fn give_at(&mut self, source: &Source, start: u64, before: String, answer: Answer) {
        let surroundings = surroundings(source, start, &before);
        Arc::make_mut(&mut self.by_place).insert(start, Placed { before, answer, surroundings });
    }

    pub fn give_in_this_file(&mut self, before: String, among: Among, answer: Answer) {
        let answers = Arc::make_mut(&mut self.in_this_file).entry(before).or_default();
        answers.retain(|(other, _)| *other != among);
        answers.push((among, answer));
    }

    pub fn give_for(&mut self, before: String, context: AnswerContext, answer: Answer) {
        context.row.iter().for_each(|key| Arc::make_mut(&mut self.shapes).add(key));
        Arc::make_mut(&mut self.by_text).entry(before).or_default().insert(context, answer);
    }

    /// Takes back the text that a value has been given, and tells whether it had one.
    pub fn withdraw(&mut self, value: &Located) -> bool {
        let start = value.span.start;
        match &value.given_text {
            None => return false,
            Some(Given::AtPlace) => _ = Arc::make_mut(&mut self.by_place).remove(&start),
            Some(Given::InThisFile(number)) => {
                let all = Arc::make_mut(&mut self.in_this_file);
                let answers = all.entry(value.before.clone()).or_default();
                match answers.get_mut(*number) {
                    Some((Among::Places(starts), _)) if starts.len() > 1 => {
                        *starts = starts.iter().copied().filter(|&other| other != start).collect()
                    }
                    Some(_) => _ = answers.remove(*number),
                    None => {}
                }
                all.retain(|_, answers| !answers.is_empty());
            }
            Some(Given::ForText(context)) => {
                let all = Arc::make_mut(&mut self.by_text);
                all.get_mut(&value.before).and_then(|answers| answers.remove(context));
                all.retain(|_, answers| !answers.is_empty());
            }
        }
        true
    }

    pub fn drop_texts(&mut self) {
        let stays = |answer: &Answer| !matches!(answer, Answer::Text(_));
        Arc::make_mut(&mut self.by_place).retain(|_, placed| stays(&placed.answer));
        Arc::make_mut(&mut self.in_this_file).retain(|_, answers| {
            answers.retain(|(_, answer)| stays(answer));
            !answers.is_empty()
        });
        Arc::make_mut(&mut self.by_text).retain(|_, answers| {
            answers.retain(|_, answer| stays(answer));
            !answers.is_empty()
        });
    }

    pub fn has_some_for_this_file(&self) -> bool {
        !self.in_this_file.is_empty()
    }

    /// For when the file has become another.
    pub fn drop_those_for_this_file(&mut self) {
        self.in_this_file = Arc::default();
    }

    /// Those that hold in any file.
    pub fn for_texts(&self) -> impl Iterator<Item = (&String, &AnswerContext, &Answer)> {
        self.by_text.iter().flat_map(|(before, answers)| {
            answers.iter().map(move |(context, answer)| (before, context, answer))
        })
    }

    pub(in crate::issues) fn is_empty(&self) -> bool {
        self.by_place.is_empty() && self.in_this_file.is_empty() && self.by_text.is_empty()
    }

    pub fn placed(&self) -> u64 {
        self.by_place.len() as u64
    }

    /// An empty value can start where `span` ends.
    fn has_placed_in(&self, span: Span) -> bool {
        self.by_place.range(span.start..=span.end).next().is_some()
    }

    pub(in crate::issues) fn may_concern(&self, span: Span) -> bool {
        !self.by_text.is_empty() || !self.in_this_file.is_empty() || self.has_placed_in(span)
    }

    pub(in crate::issues) fn at(&self, source: &Source, start: u64, text: &str) -> Option<&Answer> {
        let placed = self.by_place.get(&start).filter(|placed| placed.before == text)?;
        (placed.surroundings == surroundings(source, start, text)).then_some(&placed.answer)
    }

    /// Whether there is one for every value of that kin with this text.
    pub(in crate::issues) fn has_for_all(
        &self,
        text: &str,
        column: &Option<String>,
        kin: Kin,
    ) -> bool {
        let all = Among::Kin(column.clone(), kin);
        self.in_this_file.get(text).is_some_and(|own| own.iter().any(|(among, _)| *among == all))
            || self.in_column(text, column).is_some()
    }

    fn in_column(&self, text: &str, column: &Option<String>) -> Option<(&AnswerContext, &Answer)> {
        let answers = self.by_text.get(text)?;
        [AnswerContext { column: column.clone(), row: None }, AnswerContext::default()]
            .iter()
            .find_map(|context| answers.get_key_value(context))
    }

    /// The answers for a value, the most particular first.
    pub(in crate::issues) fn for_site(
        &self,
        site: &Site,
        columns: &ColumnKeys,
    ) -> Vec<(Given, &Answer)> {
        let (text, mut found) = (site.value.text, Vec::new());
        // Finding a value's bytes takes time in most encodings.
        let start = || site.span().start;
        if self.has_placed_in(site.block.span) {
            let placed = self.at(site.block.reader.source(), start(), text);
            found.extend(placed.map(|answer| (Given::AtPlace, answer)));
        }
        let (own, anywhere) = (self.in_this_file.get(text), self.by_text.get(text));
        if own.is_none() && anywhere.is_none() {
            return found;
        }
        let column = columns.of(site);
        for (number, (among, answer)) in own.map_or(&[][..], Vec::as_slice).iter().enumerate().rev()
        {
            if among.has(&column, site.value.label.kin, start) {
                found.push((Given::InThisFile(number), answer));
            }
        }
        if let Some(answers) = anywhere {
            let contexts = self.shapes.contexts(site, columns);
            let for_row = contexts.iter().filter_map(|context| answers.get_key_value(context));
            let all = for_row.chain(self.in_column(text, &column));
            found.extend(all.map(|(context, answer)| (Given::ForText(context.clone()), answer)));
        }
        found
    }
}

pub struct Located {
    pub span: Span,
    pub place: Place,
    pub kin: Kin,
    /// How the user has given it another text or reverted it, if they have.
    pub(in crate::issues) given_text: Option<Given>,
    pub before: String,
    /// As it would be exported, but for a guard.
    pub after: String,
    /// The characters that a typed text has to keep as they are.
    pub reserved: String,
}

impl Located {
    pub fn takes(&self, typed: &str) -> bool {
        keeps_reserved(&self.reserved, &self.before, typed)
    }
}

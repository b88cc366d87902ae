//! The words beyond ASCII that a value's kin have, for filling in a lost letter.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::base::span::start_in;
use crate::format::Kin;
use crate::issues::Suggestion;

const MOST_WORDS: usize = 200_000;
/// In bytes. Each place in a word is a bit of a `u128`.
const LONGEST_WORD: usize = 96;
const MOST_SUGGESTIONS: usize = 5;
const GAPS: [char; 2] = ['\u{FFFD}', '?'];

/// How far the rest of the text settles what a value is to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// One result fits.
    Sole,
    /// One spelling fits, and it is known only from the user's answers.
    Answered,
    /// Not all of the words could be looked through.
    Unknown,
    /// Several spellings fit.
    Several,
    /// Values that read alike have different bytes.
    RivalBytes,
    Nothing,
}

/// What a value could be.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// The commonest first.
    pub suggestions: Vec<Suggestion>,
    pub support: Support,
}

impl Candidates {
    const NONE: Self = Self { suggestions: Vec::new(), support: Support::Nothing };

    /// There is none where another may be as right, however much rarer that is.
    pub fn proposal(&self) -> Option<&Suggestion> {
        self.suggestions.first().filter(|_| self.support <= Support::Answered)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct WordUses {
    all: u64,
    answered: u64,
}

impl WordUses {
    fn add(&mut self, other: Self) {
        self.all += other.all;
        self.answered += other.answered;
    }
}

/// Words that could be taken for each other lie together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct WordKey {
    kin: Kin,
    /// Its letters in ASCII, a space, and all of it, in lower case.
    folded: String,
    word: String,
}

impl WordKey {
    fn new(kin: Kin, word: &str) -> Self {
        Self { kin, folded: format!("{} {}", plain(word), folded(word)), word: word.into() }
    }

    fn plain(&self) -> &str {
        self.folded.split(' ').next().unwrap_or_default()
    }
}

fn plain(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
}

/// A character for each character, and none turns into ASCII.
fn folded(word: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|lower| lower.is_ascii() == c.is_ascii());
    word.chars().map(|c| lower(c).unwrap_or(c)).collect()
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    words: BTreeMap<WordKey, WordUses>,
    /// The letters in ASCII for which some words are kept and others found no room.
    incomplete: BTreeSet<(Kin, String)>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| {
        c.is_ascii() && !c.is_ascii_alphabetic() && c != '?'
            || c.is_whitespace()
            || "«»“”„‘’–—…、。".contains(c)
    };
    text.split(is_between).filter(|word| word.len() <= LONGEST_WORD)
}

/// A question mark at the end counts only in a text that has no clearer gap.
fn damaged_words(text: &str) -> impl Iterator<Item = &str> {
    let clear =
        || words(text).map(|word| word.trim_end_matches('?')).filter(|word| word.contains(GAPS));
    let is_clear = clear().next().is_some();
    clear().chain(words(text).filter(move |word| !is_clear && word.contains(GAPS)))
}

pub(in crate::issues) fn only_damaged_word(text: &str) -> Option<&str> {
    let mut damaged = damaged_words(text);
    damaged.next().filter(|_| damaged.next().is_none())
}

/// `text` with each of `spellings` in place of a damaged word, in their order.
pub(in crate::issues) fn respelled<'a>(
    text: &str,
    spellings: impl IntoIterator<Item = &'a str>,
) -> String {
    let place = |(damaged, spelling): (&str, &str)| {
        let start = start_in(text, damaged);
        (start..start + damaged.len(), spelling.to_owned())
    };
    crate::format::replaced(
        text,
        &damaged_words(text).zip(spellings).map(place).collect::<Vec<_>>(),
    )
}

/// Whether `word` could have become `damaged`. One lost letter can leave a mark for each of its bytes.
fn fits(damaged: &str, word: &str) -> bool {
    let places = |is_it: &dyn Fn(char) -> bool| {
        let found = word.chars().take(LONGEST_WORD).enumerate().filter(|&(_, c)| is_it(c));
        found.fold(0u128, |all, (place, _)| all | 1 << place)
    };
    // The places in `word` up to which it can have been matched.
    let (mut reached, mut is_in_gap, len) = (1u128, false, word.chars().count());
    for letter in damaged.chars() {
        let is_gap = GAPS.contains(&letter);
        let passed = reached & places(&|c| if is_gap { !c.is_ascii() } else { c == letter });
        reached = passed << 1 | if is_gap && is_in_gap { reached } else { 0 };
        is_in_gap = is_gap;
        if reached == 0 {
            return false;
        }
    }
    len <= LONGEST_WORD && reached >> len & 1 == 1
}

/// `word` in the letter case that `damaged` has, if one of the usual ones fits.
fn in_case_of(damaged: &str, word: &str) -> String {
    let (lower, upper) = (folded(word), word.to_uppercase());
    let title = upper.chars().take(1).chain(lower.chars().skip(1)).collect();
    let cases: [String; 4] = [word.into(), title, lower, upper];
    cases.into_iter().find(|cased| fits(damaged, cased)).unwrap_or(word.into())
}

impl Vocabulary {
    pub(in crate::issues) fn add(&mut self, kin: Kin, text: &str) {
        self.count(kin, text, WordUses { all: 1, answered: 0 });
    }

    /// Notes that a text which is added as well is the user's own.
    pub(in crate::issues) fn mark_answered(&mut self, kin: Kin, text: &str) {
        self.count(kin, text, WordUses { all: 0, answered: 1 });
    }

    fn count(&mut self, kin: Kin, text: &str, uses: WordUses) {
        for word in words(text)
            .map(|word| word.trim_end_matches('?'))
            .filter(|word| !word.is_ascii() && !word.contains(GAPS))
        {
            let key = match unicode_normalization::is_nfc(word) {
                true => WordKey::new(kin, word),
                false => WordKey::new(kin, &word.nfc().collect::<String>()),
            };
            self.words.entry(key).or_default().add(uses);
        }
    }

    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        for (key, uses) in later.words {
            if self.words.len() < MOST_WORDS || self.words.contains_key(&key) {
                self.words.entry(key).or_default().add(uses);
            } else if self.starting(key.kin, format!("{} ", key.plain())).next().is_some() {
                self.incomplete.insert((key.kin, key.plain().into()));
            }
        }
    }

    fn starting(&self, kin: Kin, start: String) -> impl Iterator<Item = (&WordKey, &WordUses)> {
        let later = self.words.range(WordKey { kin, folded: start.clone(), word: String::new() }..);
        later.take_while(move |(key, _)| key.kin == kin && key.folded.starts_with(&start))
    }

    /// The commonest word among its kin that `new` has and `old` has not.
    pub(in crate::issues) fn new_word(
        &self,
        kin: Kin,
        old: &str,
        new: &str,
    ) -> Option<(String, u64)> {
        let known = words(new)
            .filter_map(|word| Some((word.into(), self.words.get(&WordKey::new(kin, word))?.all)));
        known.filter(|(word, _): &(String, _)| !old.contains(word)).max_by_key(|(_, count)| *count)
    }

    /// `text` with words of its kin in place of all that have lost a letter, if there are such words.
    pub fn fillings(&self, kin: Kin, text: &str) -> Candidates {
        // The spellings for the damaged words so far, and how common the rarest of each list is.
        let (mut lists, mut support) = (vec![(Vec::new(), u64::MAX)], None);
        for damaged in damaged_words(text) {
            let fitting = self.fitting(kin, damaged);
            support = support.max(Some(match fitting[..] {
                [] => return Candidates::NONE,
                [_] if self.incomplete.contains(&(kin, plain(damaged))) => Support::Unknown,
                [(_, uses)] if uses.answered >= uses.all => Support::Answered,
                [_] => Support::Sole,
                _ => Support::Several,
            }));
            let longer = lists.iter().flat_map(|(list, count): &(Vec<String>, u64)| {
                fitting.iter().map(|(word, uses)| {
                    ([&list[..], std::slice::from_ref(word)].concat(), uses.all.min(*count))
                })
            });
            lists = longer.take(MOST_SUGGESTIONS).collect();
        }
        let suggest = |(list, count): (Vec<String>, u64)| Suggestion {
            text: respelled(text, list.iter().map(String::as_str)),
            word: Some((list.join(", "), count)),
        };
        support.map_or(Candidates::NONE, |support| Candidates {
            suggestions: lists.into_iter().map(suggest).collect(),
            support,
        })
    }

    /// In any letter case, the commonest in the source first, so that an answer does not renumber them.
    fn fitting(&self, kin: Kin, damaged: &str) -> Vec<(String, WordUses)> {
        let (lower, mut found) = (folded(damaged), BTreeMap::<String, WordUses>::new());
        if damaged.contains(|c| !GAPS.contains(&c)) {
            let whole_start = lower.split(GAPS).next().unwrap_or_default();
            for (key, uses) in self.starting(kin, format!("{} {whole_start}", plain(damaged))) {
                if fits(&lower, &key.folded[key.plain().len() + 1..]) {
                    found.entry(in_case_of(damaged, &key.word)).or_default().add(*uses);
                }
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.all.saturating_sub(uses.answered)));
        found.truncate(MOST_SUGGESTIONS);
        found
    }
}

pub(in crate::issues) fn may_have_lost_letters(text: &str) -> bool {
    text.contains(GAPS)
}

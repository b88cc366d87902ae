//! Exercises from a teacher's own words: garbled texts, each with one right answer among four.

mod choices;
mod sheet;
#[cfg(test)]
mod tests;

use std::time::SystemTime;

use super::phrase;
use crate::text::misreading::Misreading;
use crate::text::unicode::{self, inert};
pub use sheet::is_key;

pub const MOST_WORDS: usize = 60;
/// In characters. Two mistakes can make a text nine times as long.
pub const LONGEST_WORD: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    FromUtf8 = 1,
    FromAny,
    Twice,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::FromUtf8, Self::FromAny, Self::Twice];

    pub fn title(self) -> &'static str {
        match self {
            Self::FromUtf8 => "Level 1: UTF-8, misread once",
            Self::FromAny => "Level 2: any encoding, misread once",
            Self::Twice => "Level 3: UTF-8, misread twice",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub level: Difficulty,
    pub word: String,
    pub garbled: String,
    /// Each is some misreadings, in the order in which they happen.
    choices: Vec<Vec<Misreading>>,
    right: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exercises {
    pub seed: u32,
    /// Those that can be used, in the order in which they were given.
    words: Vec<String>,
    /// The easiest first. Never empty.
    pub all: Vec<Exercise>,
    /// A sentence for each word that is left out.
    pub left_out: Vec<String>,
}

impl Exercises {
    /// `text` has a word or a phrase on each line. With no `level`, they are dealt among all three.
    pub fn new(text: &str, level: Option<Difficulty>, seed: u32) -> Result<Self, String> {
        let (mut words, mut left_out) = usable_words(text)?;
        let (mut dice, given) =
            (Dice(seed.into()), words.iter().map(|&word| word.into()).collect());
        dice.shuffle(&mut words);
        let levels = level.map_or(Difficulty::ALL.into(), |level| vec![level]);
        // A word comes twice only to fill the levels, since its easier exercise gives the other away.
        let dealt = words.iter().cycle().zip(levels.iter().cycle());
        let mut all = Vec::new();
        for (word, &level) in dealt.take(words.len().max(levels.len())) {
            match choices::exercise(word, level, &mut dice) {
                Some(exercise) => all.push(exercise),
                None => left_out.push(format!(
                    "“{word}” has no exercise at level {} with exactly one right answer.",
                    level as u8
                )),
            }
        }
        all.sort_by_key(|exercise| exercise.level);
        match (all.is_empty(), left_out.first()) {
            (false, _) => Ok(Self { seed, words: given, all, left_out }),
            (true, None) => {
                Err("There are no words yet. Give one word or phrase on each line.".into())
            }
            (true, Some(first)) => Err(format!("None of the words can be used. {first}")),
        }
    }
}

/// Short enough to be copied from a sheet.
pub fn fresh_seed() -> u32 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    1_000 + (Dice(now.as_nanos() as u64).roll() % 9_000) as u32
}

/// Each once, and why the others are left out.
fn usable_words(text: &str) -> Result<(Vec<&str>, Vec<String>), String> {
    let mut words = Vec::new();
    for line in text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(str::trim) {
        if !line.is_empty() && !words.contains(&line) {
            words.push(line);
        }
        if words.len() > MOST_WORDS {
            return Err(format!(
                "A sheet takes at most {}.",
                phrase::count(MOST_WORDS as u64, "line")
            ));
        }
    }
    let left_out = words.iter().filter_map(|word| objection(word)).collect();
    words.retain(|word| objection(word).is_none());
    Ok((words, left_out))
}

fn objection(word: &str) -> Option<String> {
    let reason = if word.chars().count() > LONGEST_WORD {
        format!("has more than {LONGEST_WORD} characters. Split it over several lines")
    } else if word.is_ascii() {
        "is plain ASCII, which these encodings all write alike, so it cannot be garbled. \
         Use a word with an accent, or in another script"
            .into()
    } else if word.contains(char::REPLACEMENT_CHARACTER) {
        "has already lost a letter".into()
    } else {
        let control = word.chars().find(|&c| c == '\t' || unicode::steers_terminals(c))?;
        format!("has the control character {}", unicode::code_point(control))
    };
    let start: String = word.chars().take(LONGEST_WORD).collect();
    Some(format!("“{}” {reason}.", inert(&start)))
}

/// SplitMix64. A library's generator may change with its version, and a seed has to keep its sheet.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.roll() % (last as u64 + 1)) as usize);
        }
    }
}

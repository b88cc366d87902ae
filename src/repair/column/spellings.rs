//! How often each word beyond ASCII stands in a column.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::repair::propose::words::ends_word;

/// Of each value. Names and labels, which are what comes again, have no more.
const MOST_WORDS: usize = 3;

pub(in crate::repair) fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// Every value of a file gets one, so it takes eight bytes at a time.
pub(in crate::repair) fn quick_fingerprint(bytes: &[u8]) -> u64 {
    let mixed =
        |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    let (words, rest) = bytes.as_chunks::<8>();
    let hash =
        words.iter().fold(bytes.len() as u64, |hash, &word| mixed(hash, u64::from_le_bytes(word)));
    mixed(mixed(hash, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))), 1)
}

fn words(text: &str) -> impl Iterator<Item = u32> {
    let words = text.as_bytes().split(|&byte| byte.is_ascii() && ends_word(byte.into()));
    words.filter(|word| !word.is_ascii()).map(|word| quick_fingerprint(word) as u32)
}

#[derive(Clone, Debug, Default)]
pub(in crate::repair) struct Spellings(Vec<u32>);

impl Spellings {
    pub fn add(&mut self, text: &str) {
        self.0.extend(words(text).take(MOST_WORDS));
    }

    pub fn absorb(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// Has to come before [`Self::prefer`].
    pub fn sorted(mut self) -> Self {
        self.0.sort_unstable();
        self
    }

    /// Whether the column has each word of `result` more than once, and more than any of `text`.
    pub fn prefer(&self, result: &str, text: &str) -> bool {
        let count = |word: u32| {
            self.0.partition_point(|&other| other <= word)
                - self.0.partition_point(|&other| other < word)
        };
        let most = words(text).map(count).max().unwrap_or(0).max(1);
        words(result).map(count).min().is_some_and(|least| least > most)
    }
}

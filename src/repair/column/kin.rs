//! The values of one column or file, gathered as evidence about each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::judged::{self, JUDGED_THOROUGHLY};
use super::precedents::Precedents;
use super::spellings::{Spellings, fingerprint};

/// How many distinct values of a column are kept to be judged, and how much of each.
const MOST_KEPT: usize = 600;
const KEPT_BYTES: usize = 512;
/// Among this many values in ASCII, a single one beyond it is an exception. Among fewer it is judged alone.
const MANY_PLAIN: u64 = 20;

/// The spellings of all the values beyond ASCII, and a fair sample of them whole. The sample is those
/// with the lowest fingerprints, so it is the same in whatever order they are gathered.
#[derive(Clone, Default)]
pub struct KinSample {
    spellings: Spellings,
    kept: BTreeMap<u64, String>,
    plain: u64,
}

impl KinSample {
    pub fn add(&mut self, text: &str) {
        if text.is_ascii() {
            self.plain += u64::from(!text.is_empty());
        } else {
            let text = &text[..text.floor_char_boundary(KEPT_BYTES)];
            self.spellings.add(text);
            self.keep(fingerprint(text), text);
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.plain += other.plain;
        self.spellings.absorb(&other.spellings);
        if self.kept.is_empty() {
            std::mem::swap(&mut self.kept, &mut other.kept);
        }
        other.kept.iter().for_each(|(&fingerprint, text)| self.keep(fingerprint, text));
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    fn keep(&mut self, fingerprint: u64, text: &str) {
        let is_full = self.kept.len() == MOST_KEPT;
        if !is_full || self.kept.last_key_value().is_some_and(|(&last, _)| fingerprint < last) {
            self.kept.entry(fingerprint).or_insert_with(|| text.into());
            if self.kept.len() > MOST_KEPT {
                self.kept.pop_last();
            }
        }
    }

    /// What the values say, by no more than `most` of them.
    pub fn precedents(self, most: usize) -> Precedents {
        let Self { spellings, kept, plain } = self;
        // A full sample is as large a part of the values as its fingerprints are of all there can be.
        let part =
            kept.keys().nth(MOST_KEPT - 1).map_or(1.0, |&last| last as f32 / u64::MAX as f32);
        let distinct = kept.len() as f32 / part;
        if distinct < 2.0 && plain < MANY_PLAIN {
            return Precedents::default();
        }
        let texts = judged::with_efforts(kept.into_values().take(most).collect());
        let spellings = Arc::new(spellings.sorted());
        let weigh = |values, judged: usize| {
            Precedents::among(values, distinct / judged.max(1) as f32, Arc::clone(&spellings))
        };
        let quick = judged::where_in_doubt(&texts).map(|values| weigh(values, texts.len()));
        quick.filter(Precedents::has_only_classic).unwrap_or_else(|| {
            let (values, judged) = judged::in_full(&texts);
            weigh(values, judged)
        })
    }

    /// What the `parts` of one long value say about each other.
    pub(in crate::repair) fn precedents_of_parts<'a>(
        parts: impl Iterator<Item = &'a str>,
    ) -> Precedents {
        let mut sample = Self::default();
        parts.for_each(|part| sample.add(part));
        sample.precedents(2 * JUDGED_THOROUGHLY)
    }
}

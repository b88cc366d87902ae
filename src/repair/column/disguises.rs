//! What a sample of a column's values says about faults that even plain ASCII can have.

use std::collections::BTreeMap;

use crate::read::font::Font;
use crate::repair::column::spellings::quick_fingerprint;
use crate::repair::propose::mangled;
use crate::repair::score::search::{self, Effort, FurtherKinds, Query, SURE_WITH_STRUCTURE};
use crate::repair::{FontEvidence, triage};
use crate::text::fonts;

const MOST_KEPT: usize = 64;
const KEPT_BYTES: usize = 200;
/// If none of the first so many speaks for a font or a mangling, the rest are not asked.
const FIRST_ASKED: usize = 20;
/// How many values have to look mangled for all of their kin to be searched.
const LEAST_MANGLED: usize = 2;

/// The distinct values with the lowest fingerprints, so that it is the same in whatever order they come.
#[derive(Clone, Default)]
pub struct DisguiseSample {
    kept: BTreeMap<u64, String>,
    /// Once it is full, the highest of their fingerprints.
    highest: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disguises {
    pub font: FontEvidence,
    pub is_mangled: bool,
}

impl DisguiseSample {
    pub fn add(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(KEPT_BYTES)];
        // A column of numbers never fills the sample, so this is all that its cells cost.
        if text.bytes().any(|byte| byte >= b'A') {
            self.keep(quick_fingerprint(text.as_bytes()), text);
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        if self.kept.is_empty() {
            std::mem::swap(self, &mut other);
        }
        other.kept.iter().for_each(|(&fingerprint, text)| self.keep(fingerprint, text));
    }

    fn keep(&mut self, fingerprint: u64, text: &str) {
        if self.highest.is_none_or(|highest| fingerprint < highest)
            && text.contains(char::is_alphabetic)
        {
            self.kept.entry(fingerprint).or_insert_with(|| text.into());
            if self.kept.len() > MOST_KEPT {
                self.kept.pop_last();
                self.highest = self.kept.keys().next_back().copied();
            }
        }
    }

    pub fn judged(&self) -> Disguises {
        // A few values in a Vietnamese font can pass for ordinary, but not all of many.
        let is_ordinary =
            |text: &str| self.kept.len() >= FIRST_ASKED && fonts::is_ordinary_latin(text);
        let mut first = self.kept.values().take(FIRST_ASKED).filter(|text| !is_ordinary(text));
        let is_suspected =
            first.any(|text| fonts::likeliest(text).is_some_and(|(_, evidence)| evidence > 0.0));
        let spoken = self.kept.values().filter(|_| is_suspected).map(|text| font_spoken_for(text));
        let font = FontEvidence::among(&Vec::from_iter(spoken));
        let mangled = self.kept.values().take(FIRST_ASKED / 2).filter(|text| {
            !font.is_sure()
                && mangled::may_be_likely(text, has_only_usual_words(text))
                && !fonts::is_ordinary_ascii(text)
                && (text.is_ascii() || !is_ordinary(text))
                && is_likely_mangled(text)
        });
        let least = LEAST_MANGLED.min(self.kept.len().max(1));
        Disguises { font, is_mangled: mangled.take(least).count() == least }
    }
}

/// Whether it has words beyond ASCII, and all of them pass the cheap test.
fn has_only_usual_words(text: &str) -> bool {
    !text.is_ascii() && triage::needs_no_search(text)
}

fn is_likely_mangled(text: &str) -> bool {
    let (kinds, mut found) =
        (FurtherKinds { altered: false, mangled: true, font: FontEvidence::Absent }, Vec::new());
    search::add_further(text, kinds, &mut found);
    found.first().is_some_and(|best| best.odds > 0.0)
}

/// With its evidence, and whether its odds make it sure. `None` if a misreading is likelier: a font for
/// Vietnamese makes letters of the signs that a swap leaves in Western words.
fn font_spoken_for(text: &str) -> Option<(Font, f32, bool)> {
    let (font, evidence) = fonts::likeliest(text).filter(|found| found.1 > 0.0)?;
    let mut found = search::candidates(text, Query { effort: Effort::Thorough, ..Query::USUAL });
    let kinds = FurtherKinds { altered: false, mangled: false, font: FontEvidence::Unknown };
    search::add_further(text, kinds, &mut found);
    match found.first().filter(|best| best.odds > 0.0) {
        Some(best) if best.family().is_some() => None,
        best => Some((font, evidence, best.is_some_and(|best| best.odds >= SURE_WITH_STRUCTURE))),
    }
}

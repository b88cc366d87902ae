//! The word that the user expects in the text, and the readings and repairs that bring it out.

use crate::identify::detect::{Readings, Sighting};
use crate::read::charset::Charset;
use crate::read::search::Sought;
use crate::repair::ExpectedWord;

#[derive(Default)]
pub struct Expectation {
    pub word: String,
    /// Where each of the readings has it.
    pub sightings: Vec<Option<Sighting>>,
}

impl Expectation {
    pub(super) fn look_in(&mut self, readings: &Readings) {
        self.sightings = match self.target() {
            Some(Sought::Text(word)) => {
                readings.ranked.iter().map(|reading| reading.sighting(&word)).collect()
            }
            _ => Vec::new(),
        };
    }

    pub(super) fn target(&self) -> Option<Sought> {
        Some(self.word.trim()).filter(|word| !word.is_empty()).and_then(Sought::text)
    }

    /// Where no reading has the word, a chain of misreadings may lead to it from the `current` one.
    pub(super) fn chain(&self, readings: &Readings, current: Charset) -> Option<ExpectedWord> {
        let word = self.word.trim();
        let is_unseen = word.chars().count() > 1 && self.sightings.iter().all(Option::is_none);
        let reading = readings.ranked.iter().find(|reading| reading.charsets.contains(&current));
        ExpectedWord::find(word, &reading.filter(|_| is_unseen)?.text)
    }

    /// The best reading that has the word, if the `current` one lacks it.
    pub(super) fn better_reading(&self, readings: &Readings, current: Charset) -> Option<Charset> {
        let sighted = || {
            readings.ranked.iter().zip(&self.sightings).filter(|(_, sighting)| sighting.is_some())
        };
        let is_current = sighted().any(|(reading, _)| reading.charsets.contains(&current));
        sighted().next().filter(|_| !is_current).map(|(reading, _)| reading.charset())
    }
}

//! What comes of repairing one text by itself, for the command line and the library.

use serde::Serialize;

use super::alone::diagnose_alone;
use super::{
    Chain, Diagnosis, Fidelity, FontEvidence, Options, Repair, diagnose, gaps, question_gaps,
};
use crate::read::font::Font;

/// Serialised, this is an answer of `repair --jsonl`.
#[derive(Default, Serialize)]
pub struct Outcome {
    pub text: String,
    pub lossy: bool,
    /// The latest layer first.
    pub steps: Chain,
    pub suggestions: Vec<String>,
    /// How many bytes were put back where a space stood.
    pub restored: usize,
    /// How many of the suggestions read clearly better than the text.
    #[serde(skip)]
    pub likely: usize,
    /// How many are worth telling someone who asks about this very text.
    #[serde(skip)]
    pub believable: usize,
    #[serde(skip)]
    pub garbled: u64,
    #[serde(skip)]
    pub lost: u64,
}

impl Outcome {
    pub fn of(text: &str) -> Self {
        Self::after(text, &diagnose_alone(text))
    }

    /// With escapes undone too, if it `unescapes`.
    pub fn with(text: &str, font: Option<Font>, unescapes: bool) -> Self {
        let in_font =
            |font| diagnose(text, Options { font: FontEvidence::Named(font), ..Options::ALONE });
        let mut diagnosis = font.map_or_else(|| diagnose_alone(text), in_font);
        if unescapes && diagnosis.offers.first().is_some_and(|offer| offer.chain.has_escapes()) {
            diagnosis.sure = Some(diagnosis.offers.remove(0));
        }
        Self::after(text, &diagnosis)
    }

    fn after(text: &str, diagnosis: &Diagnosis) -> Self {
        let (sure, offers) = (diagnosis.sure.as_ref(), &diagnosis.offers);
        let result = sure.map_or_else(|| text.into(), |sure| sure.result(text));
        // In a font, a question mark is a letter like any other.
        let is_in_font = |offer: &Repair| !offer.is_remote && offer.chain.has_font();
        let marks = if offers.iter().any(is_in_font) { Vec::new() } else { question_gaps(&result) };
        let blanked: usize = marks.iter().map(|gap| gap.len()).sum();
        let lost = gaps(&result) + (blanked + diagnosis.damage.len()) as u64;
        let has_likely_gaps = |offer: &Repair| offer.is_likely && offer.gaps(text) > 0;
        let is_believable = |offer: &&Repair| offer.is_likely || !offer.is_remote && sure.is_none();
        let edits = sure.iter().flat_map(|sure| &sure.edits);
        Self {
            lossy: lost > 0 || sure.is_none() && offers.first().is_some_and(has_likely_gaps),
            text: result,
            steps: sure.map(|sure| sure.chain.clone()).unwrap_or_default(),
            suggestions: offers.iter().map(|offer| offer.result(text)).collect(),
            restored: edits.filter(|edit| edit.fidelity == Fidelity::Restored).count(),
            likely: offers.iter().take_while(|offer| offer.is_likely).count(),
            believable: offers.iter().take_while(is_believable).count(),
            garbled: sure.map_or(0, Repair::recovered),
            lost,
        }
    }

    /// Counts in a later line, but not its text.
    pub fn add(&mut self, later: Self) {
        self.lossy |= later.lossy;
        self.garbled += later.garbled;
        self.lost += later.lost;
        self.restored += later.restored;
        if self.steps.0.is_empty() {
            self.steps = later.steps;
        }
    }
}

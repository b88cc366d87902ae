//! The verdict while the user reviews: what is still left for them.

use super::{Tone, Verdict};
use crate::identify::request::Opened;
use crate::report::findings::Findings;
use crate::report::phrase::number;

/// How far a review has come. It counts questions, so equal values count once unless each is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub offers: u64,
    pub lost: u64,
    pub undecodable: u64,
    /// Values beyond what the list holds.
    pub unlisted: u64,
    /// Once the user has decided something: the lost characters and the malformed sequences that remain.
    pub remaining: Option<[u64; 2]>,
}

impl Standing {
    pub fn open(&self) -> u64 {
        self.offers + self.lost + self.undecodable + self.unlisted
    }
}

impl Verdict {
    pub fn in_review(opened: &Opened, findings: &Findings, standing: &Standing) -> Self {
        let mut findings = findings.clone();
        findings.first_offer = None;
        if let Some([lost, malformed]) = standing.remaining {
            findings.mend(lost, malformed);
        }
        findings.are_losses_in_review = standing.lost + standing.undecodable > 0;
        let mut verdict = Self::of(&opened.document, &opened.reader, &findings);
        let say = |amount: u64, verbs: [&str; 2]| {
            (amount > 0).then(|| format!("{} {}", number(amount), verbs[usize::from(amount > 1)]))
        };
        match say(standing.open(), ["item needs you.", "items need you."]) {
            Some(need) => {
                let kinds = [
                    say(standing.offers, ["may be garbled"; 2]),
                    say(standing.lost, ["has lost a letter", "have lost a letter"]),
                    say(
                        standing.undecodable,
                        ["has bytes that cannot be read", "have bytes that cannot be read"],
                    ),
                ];
                let kinds = kinds.into_iter().flatten().collect::<Vec<_>>().join(", ");
                let rest = if verdict.tone == Tone::Fine { "" } else { &verdict.advice };
                let tone =
                    if verdict.tone == Tone::Damaged { Tone::Damaged } else { Tone::Fixable };
                verdict = Self::new(
                    tone,
                    format!("{} {need}", verdict.headline),
                    format!("{kinds}. {rest}"),
                );
            }
            None if standing.remaining.is_some() => verdict.advice += " Nothing is left to review.",
            None => {}
        }
        verdict
    }
}

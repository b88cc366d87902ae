//! The order of the evidence in brief, as a class is shown it.

use super::Session;
use crate::identify::evidence::EvidenceStatus;
use crate::read::charset::Charset;
use crate::report::phrase::capitalised;

pub struct BriefRung {
    /// With its number.
    pub title: String,
    /// What it names and what becomes of that.
    pub finding: String,
    pub decides: bool,
    /// What it names, while a question asks for an encoding.
    pub charset: Option<Charset>,
}

impl Session {
    /// Strongest first, and the empty ones too. A question does not say which of them decides.
    pub fn rungs(&self) -> Vec<BriefRung> {
        let (ladder, tells) = (&self.document().ladder, !self.display.is_quizzed);
        let rung = |kind| {
            let items = ladder.evidence.iter().filter(|item| item.kind == kind);
            match items.min_by_key(|item| item.status == EvidenceStatus::Ignored) {
                None => (ladder.absence(kind)[0].into(), false),
                Some(item) if tells => (
                    format!("{}: {}", item.label, item.status.word()),
                    item.status == EvidenceStatus::Decides,
                ),
                Some(item) => (item.label.clone(), false),
            }
        };
        let is_guessed = tells && ladder.declared().is_none();
        let guess = if is_guessed { "all that is left" } else { "the last resort" };
        let kinds = ladder.rungs();
        let declared = kinds.iter().map(|&kind| (kind.noun(), rung(kind)));
        (1_usize..)
            .zip(declared.chain([("a guess", (guess.into(), is_guessed))]))
            .map(|(number, (noun, (finding, decides)))| BriefRung {
                title: format!("{number}  {}", capitalised(noun)),
                finding,
                decides,
                charset: kinds
                    .get(number - 1)
                    .filter(|_| !tells && self.display.quizzed[1].is_some())
                    .and_then(|&kind| {
                        ladder.evidence.iter().find(|item| item.kind == kind)?.charset
                    }),
            })
            .collect()
    }
}

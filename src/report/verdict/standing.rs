//! The three numbers that the verdict, the Issues tab and the export dialog share.

use super::{Tone, Verdict};
use crate::identify::request::Opened;
use crate::issues::{Issues, Status};
use crate::report::phrase::number;

/// Equal values that need the user count once, unless each is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub offers: u64,
    pub lost: u64,
    pub undecodable: u64,
    /// Questions beyond what the list holds.
    pub unlisted: u64,
    /// Issues that stop an export, and are no question.
    pub obstacles: u64,
    pub will_change: u64,
    pub left: u64,
    /// Whether there have been questions, answered or not.
    pub has_asked: bool,
}

impl Standing {
    pub fn count(&self, status: Status) -> u64 {
        match status {
            Status::NeedsYou => {
                self.offers + self.lost + self.undecodable + self.unlisted + self.obstacles
            }
            Status::WillChange => self.will_change,
            Status::Left => self.left,
        }
    }

    /// As in "2 issues need you, 190 will change, 4 are left as they are." Empty if there are none.
    pub fn sentence(&self) -> String {
        let mut parts = Vec::new();
        for status in Status::ALL.into_iter().filter(|&status| self.count(status) > 0) {
            let (amount, is_first) = (self.count(status), parts.is_empty());
            let [noun, verb] = match (status, amount) {
                (Status::NeedsYou, 1) => ["issue ", "needs you"],
                (Status::NeedsYou, _) => ["issues ", "need you"],
                (Status::WillChange, 1) => ["issue ", "will change"],
                (Status::WillChange, _) => ["issues ", "will change"],
                (Status::Left, 1) => ["issue ", "is left as it is"],
                (Status::Left, _) => ["issues ", "are left as they are"],
            };
            parts.push(format!("{} {}{verb}", number(amount), if is_first { noun } else { "" }));
        }
        if parts.is_empty() { String::new() } else { parts.join(", ") + "." }
    }

    fn doubts(&self) -> Option<String> {
        let doubts = [
            (self.offers, "text that may be garbled"),
            (self.lost, "lost letters"),
            (self.undecodable, "bytes that cannot be read"),
        ];
        let doubts: Vec<_> =
            doubts.into_iter().filter(|(amount, _)| *amount > 0).map(|(_, words)| words).collect();
        (!doubts.is_empty()).then(|| format!("For you to decide: {}.", doubts.join(", ")))
    }
}

impl Verdict {
    pub fn with_standing(opened: &Opened, issues: &Issues, standing: &Standing) -> Self {
        let verdict = Self::with(&opened.document, &opened.reader, issues, Some(standing));
        let headline = format!("{} {}", verdict.headline, standing.sentence()).trim_end().into();
        let causes = verdict.causes.clone();
        let told = match standing.doubts() {
            Some(doubts) if verdict.tone == Tone::Fine => {
                Self::new(Tone::Fixable, headline, doubts)
            }
            Some(doubts) => {
                Self::new(verdict.tone, headline, format!("{} {doubts}", verdict.advice))
            }
            None if standing.has_asked && standing.count(Status::NeedsYou) == 0 => Self::new(
                verdict.tone,
                headline,
                format!("{} You have answered every question.", verdict.advice),
            ),
            // "Nothing to fix" would contradict the numbers.
            None if verdict.tone == Tone::Fine && standing.will_change > 0 => {
                Self::new(Tone::Fine, headline, "")
            }
            None => Self { headline, ..verdict },
        };
        Self { causes, ..told }
    }
}

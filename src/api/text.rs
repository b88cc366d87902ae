//! Repairing and cleaning a string.

use crate::repair::Outcome;
use crate::text::unicode::clean::{self as cleaning, Counts, Step, Steps};
use crate::text::unicode::lines;

/// A text with its mojibake undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired {
    /// The input itself, except where a repair is sure. U+FFFD marks each lost character.
    pub text: String,
    /// What had happened to the first line that was repaired, in words for people.
    pub cause: Option<String>,
    /// Whether characters were lost before the text got here. Only the original has them.
    pub lossy: bool,
    /// For a text of one line: the other plausible results, best first.
    pub suggestions: Vec<String>,
}

/// Undoes mojibake where that is sure, judging each line alone. Clean text comes back unchanged.
///
/// ```
/// let repaired = mojiscope::repair("ÐŸÑ€Ð¸Ð²ÐµÑ‚\nMAÇÃ\n");
/// assert_eq!(repaired.text, "Привет\nMAÇÃ\n");
/// assert!(repaired.cause.unwrap().starts_with("written as UTF-8, read as windows-1252"));
/// assert!(!repaired.lossy);
///
/// assert!(mojiscope::repair("cafï¿½ crï¿½me").lossy);
/// ```
pub fn repair(text: &str) -> Repaired {
    let (mut repaired, mut total, mut suggestions) =
        (String::new(), Outcome::default(), Vec::new());
    for line in lines::split(text) {
        let mut outcome = Outcome::of(line);
        repaired += &outcome.text;
        if line.len() == text.len() {
            suggestions = outcome.suggestions.drain(..outcome.believable).collect();
        }
        total.add(outcome);
    }
    let cause = (!total.steps.0.is_empty()).then(|| total.steps.to_string());
    Repaired { text: repaired, cause, lossy: total.lossy, suggestions }
}

/// A text after cleaning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cleaned {
    /// The result.
    pub text: String,
    /// Each kind of change with its count, in words for people.
    pub changes: Vec<String>,
}

/// Drops invisible characters, makes odd spaces plain, and normalises to NFC.
///
/// The joiners that a script needs stay. Call [`repair()`] first: a no-break space inside mojibake
/// is a byte that the repair needs.
///
/// ```
/// let cleaned = mojiscope::clean("cre\u{300}me\u{200B} 1\u{A0}250");
/// assert_eq!(cleaned.text, "crème 1 250");
/// assert_eq!(cleaned.changes[0], "1 invisible character dropped");
/// ```
pub fn clean(text: &str) -> Cleaned {
    let (steps, mut counts) = (Steps::usual(), Counts::default());
    let text = cleaning::clean(text, &[], cleaning::Cleaning::of(steps), &mut counts).into_owned();
    let made = Step::ALL.into_iter().filter(|&step| counts[step] > 0);
    Cleaned { text, changes: made.map(|step| step.change(counts[step])).collect() }
}

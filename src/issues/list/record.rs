//! The list of the values that a plan changes, each with its causes.

use std::collections::BTreeMap;

use crate::issues::Change;
use crate::repair::Chain;
use crate::text::unicode::clean::Step;

/// A survey lists no more. Its counts go on.
pub const MOST_LISTED: usize = 250_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The user has said what the value is to be.
    Answer,
    Repair(Chain),
    /// The format's own escapes are written out.
    Unescaped,
    Cleaning(Step),
    Guard,
    Undecodable,
    /// The encoding that is written lacks a character.
    Unfit,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// For an export it has all of the value, and for a survey the part that changes.
    pub change: Change,
    pub causes: Vec<Cause>,
}

/// The entries with one cause.
#[derive(Clone, Debug, Default)]
pub struct Caused {
    pub count: u64,
    /// The numbers of those that are listed.
    pub listed: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub entries: Vec<Entry>,
    pub total: u64,
    pub by_cause: BTreeMap<Cause, Caused>,
    /// Those of the value that is being worked on.
    pub(in crate::issues) causes: Vec<Cause>,
}

impl Record {
    pub(in crate::issues) fn note(&mut self, cause: Cause) {
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
    }

    /// Ends the work on a value.
    pub(in crate::issues) fn close(&mut self, change: Change) {
        let causes = std::mem::take(&mut self.causes);
        self.entries.push(Entry { change, causes });
    }

    /// Adds the entries of the next block.
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        for entry in later.entries {
            let number = Some(self.entries.len()).filter(|&number| number < MOST_LISTED);
            for cause in &entry.causes {
                let caused = self.by_cause.entry(cause.clone()).or_default();
                caused.count += 1;
                caused.listed.extend(number);
            }
            self.total += 1;
            self.entries.extend(number.map(|_| entry));
        }
    }
}

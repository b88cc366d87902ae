//! What the user has said about making one table of several.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::format::table::{Conventions, DecimalMark};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Combining {
    /// The decimal mark to write, if not the first file's.
    pub decimal: Option<DecimalMark>,
    /// Headings, each with that of the column which it goes into.
    #[serde(rename = "match", skip_serializing_if = "BTreeMap::is_empty")]
    pub matches: BTreeMap<String, String>,
    /// The files and sheets to leave out, by the names that an export of all would give them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub without: BTreeSet<String>,
    /// By a file's name as a source: how to read what its own cells leave open.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Conventions>,
}

impl Combining {
    /// A heading without its case and spacing.
    pub fn key(heading: &str) -> String {
        let letters = heading.nfkc().filter(|c| !c.is_whitespace());
        letters.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
    }

    /// The key of the column that `heading` goes into. Matches can lead on to others, and round in a circle.
    pub fn column_of(&self, heading: &str) -> String {
        let mut way = vec![Self::key(heading)];
        loop {
            let last = &way[way.len() - 1];
            let next = self.matches.iter().find(|(own, _)| Self::key(own) == *last);
            let Some(next) = next.map(|(_, target)| Self::key(target)) else { return last.clone() };
            match way.iter().position(|passed| *passed == next) {
                Some(start) => return way.drain(start..).min().unwrap_or(next),
                None => way.push(next),
            }
        }
    }
}

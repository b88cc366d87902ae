//! What is equal in a dump has to stay equal: the values that a join compares, and those that a view,
//! a trigger or a constraint looks for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use crate::format::Kin;
use crate::issues::Site;
use crate::issues::decide::columns::{Columns, search_at};
use crate::issues::list::hold::Hold;
use crate::read::dump::{Dump, Search};

/// The default is for a text that is no dump.
#[derive(Default)]
pub(in crate::issues) struct Matches {
    pub dump: Arc<Dump>,
    /// The numbers of the searches in each column.
    pub by_kin: BTreeMap<Kin, Vec<usize>>,
    /// The new text of each search that is repaired along with the values that it finds.
    pub repaired: BTreeMap<usize, String>,
    /// The hashes of the whole values that stay somewhere.
    pub staying: HashSet<u64>,
}

/// Most collations ignore case and spaces at the end.
pub(super) fn hash(value: &str) -> u64 {
    FixedState::default().hash_one(value.trim_end_matches(' ').to_ascii_lowercase())
}

/// Whether `search`, if it says `text`, may find `value`. Of a pattern, only the words count.
pub(super) fn finds(search: &Search, text: &str, value: &str) -> bool {
    let (text, value) = (text.to_lowercase(), value.to_lowercase());
    if search.is_whole {
        return text.trim_end_matches(' ') == value.trim_end_matches(' ');
    }
    let mut words = text.split(|c: char| c.is_ascii_punctuation());
    words.any(|word| !word.is_ascii() && value.contains(word))
}

impl Matches {
    /// At first, each search is repaired if it can be.
    pub fn of(dump: &Arc<Dump>, columns: &Columns) -> Self {
        let mut matches = Self { dump: Arc::clone(dump), ..Self::default() };
        for (number, search) in dump.searches.iter().enumerate() {
            let linked = search.columns.iter().map(|&column| dump.schema.columns[column].linked);
            for kin in linked.map(Kin::of_column).collect::<BTreeSet<_>>() {
                matches.by_kin.entry(kin).or_default().push(number);
            }
            matches
                .repaired
                .extend(columns.repaired_search(number, search).map(|new| (number, new)));
        }
        matches
    }

    pub fn searches_in(&self, site: &Site) -> impl Iterator<Item = (usize, &Search)> {
        let numbers = self.by_kin.get(&site.value.label.kin).into_iter().flatten();
        numbers.map(|&number| (number, &self.dump.searches[number]))
    }

    /// The cheap test before [`Self::hold`].
    pub fn may_hold(&self, site: &Site) -> bool {
        !site.value.text.is_ascii()
            && (!self.staying.is_empty() || self.by_kin.contains_key(&site.value.label.kin))
    }

    pub fn hold(&self, site: &Site, old: &str, new: &str) -> Option<Hold> {
        let stays = |number: &usize| !self.repaired.contains_key(number);
        let is_lost = |(number, search): (usize, &Search)| {
            stays(&number) && finds(search, &search.text, old) && !finds(search, &search.text, new)
        };
        if self.searches_in(site).any(is_lost) {
            Some(Hold::Quoted)
        } else if search_at(site, &self.dump).is_some_and(|number| stays(&number)) {
            Some(Hold::Search)
        } else {
            (is_whole(site) && self.staying.contains(&hash(old))).then_some(Hold::Joined)
        }
    }
}

pub(super) fn is_whole(site: &Site) -> bool {
    !site.block.segments.is_measured(&site.value.written)
}

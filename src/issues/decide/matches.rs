//! What is equal in a dump has to stay equal: the values that a join compares, and those that a view,
//! a trigger or a constraint looks for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use crate::base::span::Span;
use crate::format::{Kin, OUTSIDE_ROWS};
use crate::issues::decide::columns::Columns;
use crate::issues::decide::holds::{Hold, Holder, Limits};
use crate::issues::{Block, Site, Stop};
use crate::read::dump::{Dump, Search};

/// The default is for a text that is no dump.
#[derive(Default)]
pub(in crate::issues) struct Matches {
    dump: Arc<Dump>,
    /// The numbers of the searches in each column.
    by_kin: BTreeMap<Kin, Vec<usize>>,
    /// The new text of each search that is repaired along with the values that it finds.
    repaired: BTreeMap<usize, String>,
    /// The hashes of the whole values that stay somewhere.
    staying: HashSet<u64>,
}

/// What a pass over the values shows.
#[derive(Default)]
struct MatchCounts {
    staying: Vec<u64>,
    /// The searches that still find a value once they are repaired, and those that lose one.
    finding: BTreeSet<usize>,
    losing: BTreeSet<usize>,
}

/// Most collations ignore case and spaces at the end.
fn hash(value: &str) -> u64 {
    FixedState::default().hash_one(value.trim_end_matches(' ').to_ascii_lowercase())
}

/// Whether `search`, if it says `text`, may find `value`. Of a pattern, only the words count.
fn finds(search: &Search, text: &str, value: &str) -> bool {
    let (text, value) = (text.to_lowercase(), value.to_lowercase());
    if search.is_whole {
        return text.trim_end_matches(' ') == value.trim_end_matches(' ');
    }
    let mut words = text.split(|c: char| c.is_ascii_punctuation());
    words.any(|word| !word.is_ascii() && value.contains(word))
}

/// The number of the search whose string `site` is in.
pub(in crate::issues) fn search_at(site: &Site, dump: &Dump) -> Option<usize> {
    let start = (site.value.label.kin == OUTSIDE_ROWS).then(|| site.span().start)?;
    let number = dump.searches.partition_point(|search| search.span.end <= start);
    dump.searches.get(number).filter(|search| search.span.start <= start).map(|_| number)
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

    fn searches_in(&self, site: &Site) -> impl Iterator<Item = (usize, &Search)> {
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

fn is_whole(site: &Site) -> bool {
    !site.block.segments.is_measured(&site.value.written)
}

impl Limits {
    /// A value that stays can keep a search from being repaired, and that keeps more values.
    pub(in crate::issues) fn settle_matches(&mut self, holder: &Holder) -> Result<(), Stop> {
        let is_needed = self.columns.has_changes()
            && (self.columns.may_hold_any()
                || !self.collisions.is_empty()
                || !self.matches.by_kin.is_empty());
        if !is_needed {
            return Ok(());
        }
        let finding = loop {
            let mut all = MatchCounts::default();
            holder.walk(
                |block| self.outcome(block, holder),
                |later| {
                    all.staying.extend(later.staying);
                    all.finding.extend(later.finding);
                    all.losing.extend(later.losing);
                },
            )?;
            let Matches { repaired, staying, .. } = &mut self.matches;
            let known = staying.len();
            staying.extend(all.staying);
            repaired.retain(|number, _| !all.losing.contains(number));
            if all.losing.is_empty() && (repaired.is_empty() || staying.len() == known) {
                break all.finding;
            }
        };
        let searches = finding.into_iter().map(|number| &self.matches.dump.searches[number]);
        let marked = searches.filter(|search| search.as_utf8.is_some());
        self.columns
            .relabel(marked.map(|search| (Span::at(search.span.start, 0), " _utf8mb4".into())));
        Ok(())
    }

    fn outcome(&self, block: &Block, holder: &Holder) -> MatchCounts {
        let (matches, mut outcome) = (&self.matches, MatchCounts::default());
        for site in block.sites().filter(|site| self.may_hold(site)) {
            let change = holder.change(&site);
            let [old, new] = change.as_ref().map_or([site.value.text; 2], |[old, new]| [old, new]);
            let hold = change.as_ref().and_then(|_| self.hold(&site, old, new));
            if hold.is_some_and(|hold| is_whole(&site) && self.columns.may_be_joined(&site, hold)) {
                outcome.staying.push(hash(old));
            }
            let own = search_at(&site, &matches.dump).filter(|_| hold.is_some());
            outcome.losing.extend(own.filter(|number| matches.repaired.contains_key(number)));
            for (number, search) in matches.searches_in(&site) {
                let Some(repaired) = matches.repaired.get(&number) else { continue };
                if finds(search, &search.text, old) {
                    match finds(search, repaired, if hold.is_some() { old } else { new }) {
                        true => outcome.finding.insert(number),
                        false => outcome.losing.insert(number),
                    };
                }
            }
        }
        outcome
    }
}

//! What all of a source shows about which of its values can change.

use std::collections::BTreeSet;

use crate::base::span::Span;
use crate::issues::decide::columns::{Columns, search_at};
use crate::issues::decide::keys::Collisions;
use crate::issues::decide::lookahead::Lookahead;
use crate::issues::decide::matches::{Matches, finds, hash, is_whole};
use crate::issues::list::hold::Hold;
use crate::issues::{Block, Site, Stop};

/// What all of the source shows.
#[derive(Default)]
pub(in crate::issues) struct Limits {
    pub columns: Columns,
    pub collisions: Collisions,
    pub(super) matches: Matches,
}

impl Limits {
    /// The cheap test before [`Self::hold`].
    pub(super) fn may_hold(&self, site: &Site) -> bool {
        self.collisions.has(site)
            || self.columns.may_hold(site.value.label.kin)
            || self.matches.may_hold(site)
    }

    /// Why the value at `site`, which its reader would get as `old`, cannot become `new`.
    pub(super) fn hold(&self, site: &Site, old: &str, new: &str) -> Option<Hold> {
        let own =
            self.columns.hold(site, old, new).or(self.collisions.has(site).then_some(Hold::Key));
        own.or_else(|| self.matches.hold(site, old, new))
    }

    /// A value that stays can keep a search from being repaired, and that keeps more values.
    pub(in crate::issues) fn settle_matches(&mut self, ahead: &Lookahead) -> Result<(), Stop> {
        let is_needed = self.columns.has_changes()
            && (self.columns.may_hold_any()
                || !self.collisions.is_empty()
                || !self.matches.by_kin.is_empty());
        if !is_needed {
            return Ok(());
        }
        let finding = loop {
            let mut all = MatchCounts::default();
            ahead.walk(
                |block| self.outcome(block, ahead),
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

    fn outcome(&self, block: &Block, ahead: &Lookahead) -> MatchCounts {
        let (matches, mut outcome) = (&self.matches, MatchCounts::default());
        for site in block.sites().filter(|site| self.may_hold(site)) {
            let change = ahead.change(&site);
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

/// What a pass over the values shows.
#[derive(Default)]
struct MatchCounts {
    staying: Vec<u64>,
    /// The searches that still find a value once they are repaired, and those that lose one.
    finding: BTreeSet<usize>,
    losing: BTreeSet<usize>,
}

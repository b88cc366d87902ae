//! Finding the keys that a change would make equal to another.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::columns::Columns;
use super::holds::Holder;
use super::{Block, Site, Stop};
use crate::format::{Key, KeyPart};

/// Two texts with the same hash can only keep a value from changing.
fn hash(of: impl Hash) -> u64 {
    FixedState::default().hash_one(of)
}

/// A column's value stays wherever it comes among its kin, so that what refers to it still does.
fn identity(site: &Site) -> u64 {
    let key = site.block.segments.key_at(&site.value.written).filter(|key| key.row.is_none());
    hash((key.map_or(site.value.label.kin, |key| key.scope), site.value.text))
}

#[derive(Default)]
pub(super) struct Collisions {
    values: HashSet<u64>,
    /// The columns in which a new collation alone would make two keys equal.
    pub columns: BTreeSet<usize>,
}

/// A key, or the parts of one that have been read so far.
struct Hashed {
    key: Key,
    /// The same only for what is the same key in the source.
    written: u64,
    /// As its reader is to compare it: before any change, and after.
    old: u64,
    new: u64,
    /// The values in it that change.
    changed: Vec<u64>,
    /// Its columns that get another collation, where that bears on its text.
    recollated: Vec<usize>,
}

impl Hashed {
    fn of(part: &KeyPart, block: &Block, holder: &Holder, columns: &Columns) -> Option<Self> {
        let (mut old, mut new, mut changed) = (String::new(), String::new(), Vec::new());
        let mut copied = part.written.start;
        for site in block.sites_in(block.segments.values_in(&part.written)) {
            let change = holder.change(&site);
            let texts =
                change.as_ref().map_or([site.value.text; 2], |texts| [&texts[0], &texts[1]]);
            let between = &block.text[copied..site.value.written.start];
            old.extend([between, texts[0]]);
            new.extend([between, texts[1]]);
            changed.extend(change.is_some().then(|| identity(&site)));
            copied = site.value.written.end;
        }
        old += &block.text[copied..part.written.end];
        new += &block.text[copied..part.written.end];
        let key = part.key;
        let recollation = columns.new_equality(key.kin);
        let reduced = |text: &str| {
            let end = key.prefix.and_then(|prefix| text.char_indices().nth(prefix as usize));
            let text = &text[..end.map_or(text.len(), |(index, _)| index)];
            Some(hash((key.scope, recollation.unwrap_or(key.equality).reduce(text)?)))
        };
        let before = reduced(&old)?;
        let after = if changed.is_empty() { before } else { reduced(&new)? };
        // Only a part of a line is its key, while no two rows of a table have the same.
        let is_in_row = key.row.is_some();
        changed.retain(|_| before != after || is_in_row);
        let is_recollated = recollation.is_some() && !old.is_ascii();
        Some(Self {
            key,
            written: if is_in_row { hash(&old) } else { before },
            old: before,
            new: after,
            changed,
            recollated: Vec::from_iter(is_recollated.then(|| key.kin.column())),
        })
    }

    fn extend(&mut self, part: Self) {
        self.written = hash((self.written, part.written));
        (self.old, self.new) = (hash((self.old, part.old)), hash((self.new, part.new)));
        self.changed.extend(part.changed);
        self.recollated.extend(part.recollated);
    }
}

/// Gives `visit` each whole key.
fn each_key(holder: &Holder, columns: &Columns, mut visit: impl FnMut(Hashed)) -> Result<(), Stop> {
    let parts = |block: &Block| -> Vec<_> {
        let parts = block.segments.keys.iter();
        parts.filter_map(|part| Hashed::of(part, block, holder, columns)).collect()
    };
    // Those of the latest row, which can go on in the next block.
    let mut open: Vec<Hashed> = Vec::new();
    holder.walk(parts, |parts| {
        for part in parts {
            if part.key.row.is_none() {
                visit(part);
                continue;
            }
            if open.first().is_some_and(|first| first.key.row != part.key.row) {
                open.drain(..).for_each(&mut visit);
            }
            match open.iter_mut().find(|own| own.key.scope == part.key.scope) {
                Some(own) => own.extend(part),
                None => open.push(part),
            }
        }
    })?;
    open.into_iter().for_each(visit);
    Ok(())
}

/// What a key that changes is going to be.
struct Claim {
    new: u64,
    written: u64,
    by: Claimant,
    is_contested: bool,
}

#[derive(PartialEq)]
enum Claimant {
    Value(u64),
    Collation(usize),
}

impl Collisions {
    /// One pass finds what the keys that change become, and another looks for those among all keys.
    pub fn find(holder: &Holder, columns: &Columns) -> Result<Self, Stop> {
        let mut claims = Vec::new();
        if columns.may_change_keys() {
            each_key(holder, columns, |Hashed { new, written, changed, recollated, .. }| {
                let collations = recollated.iter().filter(|_| changed.is_empty());
                let collations = collations.map(|&column| Claimant::Collation(column));
                let all = changed.iter().copied().map(Claimant::Value).chain(collations);
                claims.extend(all.map(|by| Claim { new, written, by, is_contested: false }));
            })?;
        }
        claims.sort_unstable_by_key(|claim| (claim.new, claim.written));
        // The same key can come very often, as in settings with many sections.
        claims.dedup_by(|one, other| {
            (one.new, one.written, &one.by) == (other.new, other.written, &other.by)
        });
        if !claims.is_empty() {
            each_key(holder, columns, |key| {
                for text in [key.old, key.new] {
                    let start = claims.partition_point(|claim| claim.new < text);
                    let same = claims[start..].iter_mut().take_while(|claim| claim.new == text);
                    // A collation is not to blame for what a change brings about.
                    let is_rival = |claim: &&mut Claim| {
                        claim.written != key.written
                            && (text == key.old || matches!(claim.by, Claimant::Value(_)))
                    };
                    same.filter(is_rival).for_each(|claim| claim.is_contested = true);
                }
            })?;
        }
        let mut found = Self::default();
        for claim in claims.into_iter().filter(|claim| claim.is_contested) {
            match claim.by {
                Claimant::Value(value) => found.values.insert(value),
                Claimant::Collation(column) => found.columns.insert(column),
            };
        }
        Ok(found)
    }

    pub fn has(&self, site: &Site) -> bool {
        !self.values.is_empty() && self.values.contains(&identity(site))
    }
}

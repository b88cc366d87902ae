//! Finding the keys that a change would make equal to another.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use crate::format::{Equality, Key, KeyPart, Kin, quoted_keys};
use crate::issues::decide::columns::{BlockChanges, Columns};
use crate::issues::decide::lookahead::Lookahead;
use crate::issues::{Block, Site, Stop};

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
pub(in crate::issues) struct Collisions {
    values: HashSet<u64>,
    /// The columns in which a new collation alone would make two keys equal.
    pub columns: BTreeSet<usize>,
}

/// A key, or the parts of one that have been read so far.
pub(in crate::issues) struct Hashed {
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
    /// The parts of keys in `block`, whose values have these `changes`.
    pub fn all_in(block: &Block, changes: &BlockChanges, columns: &Columns) -> Vec<Self> {
        let parts = block.segments.keys.iter();
        parts.flat_map(|part| Self::of(part, block, changes, columns)).collect()
    }

    fn of(part: &KeyPart, block: &Block, changes: &BlockChanges, columns: &Columns) -> Vec<Self> {
        let (mut old, mut new, mut changed) = (String::new(), String::new(), Vec::new());
        let mut copied = part.written.start;
        for site in block.sites_in(block.segments.values_in(&part.written)) {
            let change = changes.get(&site.value.written.start);
            let texts = change.map_or([site.value.text; 2], |texts| [&texts[0], &texts[1]]);
            let between = &block.text[copied..site.value.written.start];
            old.extend([between, texts[0]]);
            new.extend([between, texts[1]]);
            changed.extend(change.map(|_| identity(&site)));
            copied = site.value.written.end;
        }
        old += &block.text[copied..part.written.end];
        new += &block.text[copied..part.written.end];
        let key = part.key;
        if key.equality != Equality::Entry {
            return Vec::from_iter(Self::new(key, [&old, &new], changed, columns));
        }
        let key = Key { equality: Equality::Exact, ..key };
        let pairs = quoted_keys(&old).zip(quoted_keys(&new));
        pairs
            .filter_map(|(old, new)| Self::new(key, [&old, &new], changed.clone(), columns))
            .collect()
    }

    fn new(
        key: Key,
        [old, new]: [&str; 2],
        mut changed: Vec<u64>,
        columns: &Columns,
    ) -> Option<Self> {
        let recollation = columns.new_equality(key.kin);
        let reduced = |text: &str| {
            let end = key.prefix.and_then(|prefix| text.char_indices().nth(prefix as usize));
            let text = &text[..end.map_or(text.len(), |(index, _)| index)];
            Some(hash((key.scope, recollation.unwrap_or(key.equality).reduce(text)?)))
        };
        let before = reduced(old)?;
        let after = if changed.is_empty() { before } else { reduced(new)? };
        // Only a part of a line is its key, while no two rows of a table have the same.
        let is_in_row = key.row.is_some();
        changed.retain(|_| before != after || is_in_row);
        // Anything in the file can refer to a key that belongs to all of it.
        if !changed.is_empty() && !is_in_row && key.scope == Kin::default() {
            changed.push(hash(old));
        }
        let is_recollated = recollation.is_some() && !old.is_ascii();
        Some(Self {
            key,
            written: if is_in_row { hash(old) } else { before },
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

/// Puts together the parts of the latest row's keys, since a row can go on in the next block.
#[derive(Default)]
struct Joiner(Vec<Hashed>);

impl Joiner {
    fn add(&mut self, parts: Vec<Hashed>, mut visit: impl FnMut(Hashed)) {
        for part in parts {
            if part.key.row.is_none() {
                visit(part);
                continue;
            }
            if self.0.first().is_some_and(|first| first.key.row != part.key.row) {
                self.0.drain(..).for_each(&mut visit);
            }
            match self.0.iter_mut().find(|own| own.key.scope == part.key.scope) {
                Some(own) => own.extend(part),
                None => self.0.push(part),
            }
        }
    }
}

/// What a key that changes is going to be.
struct KeyClaim {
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

impl KeyClaim {
    fn all_of(key: Hashed) -> impl Iterator<Item = Self> {
        let Hashed { new, written, changed, mut recollated, .. } = key;
        recollated.retain(|_| changed.is_empty());
        let all = changed.into_iter().map(Claimant::Value);
        all.chain(recollated.into_iter().map(Claimant::Collation)).map(move |by| Self {
            new,
            written,
            by,
            is_contested: false,
        })
    }
}

#[derive(Default)]
pub(in crate::issues) struct KeyClaims {
    all: Vec<KeyClaim>,
    joiner: Joiner,
}

impl KeyClaims {
    /// `parts` are those of the next block.
    pub fn add(&mut self, parts: Vec<Hashed>) {
        self.joiner.add(parts, |key| self.all.extend(KeyClaim::all_of(key)));
    }

    /// Compares them with each other and then, in one more pass, with all keys as they are.
    pub fn collisions(self, ahead: &Lookahead, columns: &Columns) -> Result<Collisions, Stop> {
        let mut claims = self.all;
        claims.extend(self.joiner.0.into_iter().flat_map(KeyClaim::all_of));
        claims.sort_unstable_by_key(|claim| (claim.new, claim.written));
        // The same key can come very often, as in settings with many sections.
        claims.dedup_by(|one, other| {
            (one.new, one.written, &one.by) == (other.new, other.written, &other.by)
        });
        for same in claims.chunk_by_mut(|one, other| one.new == other.new) {
            let are_rivals = same[0].written != same[same.len() - 1].written;
            // A collation is not to blame for what a change brings about.
            let changes = same.iter_mut().filter(|claim| matches!(claim.by, Claimant::Value(_)));
            changes.for_each(|claim| claim.is_contested = are_rivals);
        }
        if !claims.is_empty() {
            let mut contest = |key: Hashed| {
                let start = claims.partition_point(|claim| claim.new < key.old);
                let same = claims[start..].iter_mut().take_while(|claim| claim.new == key.old);
                same.for_each(|claim| claim.is_contested |= claim.written != key.written);
            };
            let (plan, mut joiner) = (&ahead.corrector.plan, Joiner::default());
            let as_they_are = |block: &Block| {
                let loaded = block.sites().filter_map(|site| {
                    let text = plan.as_loaded(&site)?;
                    Some((site.value.written.start, [text.clone(), text]))
                });
                Hashed::all_in(block, &loaded.collect(), columns)
            };
            ahead.walk(as_they_are, |parts| joiner.add(parts, &mut contest))?;
            joiner.0.into_iter().for_each(contest);
        }
        let mut found = Collisions::default();
        for claim in claims.into_iter().filter(|claim| claim.is_contested) {
            match claim.by {
                Claimant::Value(value) => found.values.insert(value),
                Claimant::Collation(column) => found.columns.insert(column),
            };
        }
        Ok(found)
    }
}

impl Collisions {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether `text` is or quotes a key that stays, or links to it.
    pub fn is_named_in(&self, text: &str) -> bool {
        let mut names = text.split(['"', '\'', '`']).chain(text.split(['#', ' ', '(', ')']));
        !self.values.is_empty() && names.any(|name| self.values.contains(&hash(name)))
    }

    pub fn has(&self, site: &Site) -> bool {
        !self.values.is_empty() && self.values.contains(&identity(site))
    }
}

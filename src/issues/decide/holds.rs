//! The values that have to stay as they are, since their reader would lose data if they changed.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use crate::base::job::Progress;
use crate::format::{OUTSIDE_ROWS, Path, Place, RewrittenText};
use crate::identify::evidence::Media;
use crate::issues::decide::columns::{ChangeNeeds, Columns};
use crate::issues::decide::keys::{Collisions, Hashed, KeyClaims};
use crate::issues::decide::matches::Matches;
use crate::issues::{Block, Corrector, Site, Stop, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// The user has taken its change back.
    Reverted,
    /// It would be the same as another key.
    Key,
    /// Its column lacks the letters or the room, and cannot be given them.
    Column,
    /// It is one of the values that its column's type lists.
    Choice,
    /// A check, a generated column or the partitions are worked out from its column.
    Computed,
    /// A view, a trigger or a constraint looks for it, with a string that stays.
    Quoted,
    /// It is such a string, and finds a value that stays.
    Search,
    /// The same value stays elsewhere in the dump.
    Joined,
    /// A program seems to quote it on purpose.
    Deliberate,
    /// It is serialised, with lengths in the legacy encoding of its column.
    Lengths,
}

/// Those with one cause.
#[derive(Clone, Debug, Default)]
pub struct Held {
    pub count: u64,
    /// The first few, and the first in each of a few more columns or paths.
    pub places: Vec<Place>,
}

impl Held {
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        const MOST_NAMED: usize = 10;
        self.count += later.count;
        for place in later.places {
            let is_new = |own: &Place| path(own) != path(&place);
            let most = if self.places.iter().all(is_new) { 2 * MOST_NAMED } else { MOST_NAMED };
            if self.places.len() < most && self.places.last() != Some(&place) {
                self.places.push(place);
            }
        }
    }
}

fn path(place: &Place) -> Option<&Path> {
    let Place::Path { path, .. } = place else { return None };
    Some(path)
}

/// For the values of a block that change, by where each is written: the old text and the new.
pub(in crate::issues) type BlockChanges = BTreeMap<usize, [String; 2]>;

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
}

/// A corrector for one run, which reads ahead the first time that a change could cost something.
pub(in crate::issues) struct Holder<'a> {
    pub corrector: &'a Corrector,
    /// How many bytes of the source the run looks at.
    pub reach: u64,
    pub progress: Progress,
    limits: OnceLock<Result<Limits, Stop>>,
    deliberate: OnceLock<Result<HashSet<u64>, Stop>>,
}

impl<'a> Holder<'a> {
    pub fn new(corrector: &'a Corrector, reach: u64, progress: &Progress) -> Self {
        Self {
            corrector,
            reach,
            progress: progress.for_a_part(),
            limits: OnceLock::new(),
            deliberate: OnceLock::new(),
        }
    }

    /// `None` if the source could not be read, which [`Self::finish`] then tells.
    pub fn limits(&self) -> Option<&Limits> {
        self.limits.get_or_init(|| self.find_limits()).as_ref().ok()
    }

    pub fn finish(self) -> Result<(), Stop> {
        self.deliberate.into_inner().transpose()?;
        self.limits.into_inner().transpose().map(drop)
    }

    fn find_limits(&self) -> Result<Limits, Stop> {
        let (needs, mut claims) = self.look_ahead(&Columns::default())?;
        let mut columns = Columns::of(&self.corrector.plan, needs);
        let mut is_outdated = columns.recollates_keys();
        loop {
            if is_outdated {
                claims = self.look_ahead(&columns)?.1;
            }
            let collisions = std::mem::take(&mut claims).collisions(self, &columns)?;
            is_outdated = columns.bar(&collisions.columns);
            if !is_outdated {
                let dump = self.corrector.plan.dump();
                let matches = dump.map(|dump| Matches::of(dump, &columns)).unwrap_or_default();
                let mut limits = Limits { columns, collisions, matches };
                limits.settle_matches(self)?;
                return Ok(limits);
            }
        }
    }

    /// What the changes ask of any dump's columns, and what they make of the keys.
    fn look_ahead(&self, columns: &Columns) -> Result<(ChangeNeeds, KeyClaims), Stop> {
        let (dump, mut needs, mut claims) =
            (self.corrector.plan.dump(), ChangeNeeds::default(), KeyClaims::default());
        let work = |block: &Block| {
            let bears = |site: &Site| {
                dump.is_some() || block.segments.key_at(&site.value.written).is_some()
            };
            let change = |site: Site| Some((site.value.written.start, self.change(&site)?));
            let changes = block.sites().filter(bears).filter_map(change).collect();
            let needs = dump.map(|dump| ChangeNeeds::of_block(block, &changes, dump));
            (needs.unwrap_or_default(), Hashed::all_in(block, &changes, columns))
        };
        self.walk(work, |(later, parts)| {
            needs.absorb(later);
            claims.add(parts);
        })?;
        Ok((needs, claims))
    }

    /// One more pass over the source.
    pub fn walk<R: Send>(
        &self,
        work: impl Fn(&Block) -> R + Sync,
        mut take: impl FnMut(R),
    ) -> Result<(), Stop> {
        self.corrector.plan.walk().up_to(self.reach).run(&self.progress, work, |_, done| {
            take(done);
            Ok(())
        })
    }

    /// What its reader gets from the source and would get from the export, if those differ.
    pub(super) fn change(&self, site: &Site) -> Option<[String; 2]> {
        let (corrector, text) = (self.corrector, site.value.text);
        let loaded = corrector.plan.as_loaded(site);
        let is_left = !corrector.may_be_decided(site.block)
            && corrector.diagnoser.leaves(&site.value, corrector.plan.cleaning);
        let new = if is_left { None } else { corrector.correct(site, &mut Tally::default()) };
        if loaded.is_none() && new.is_none() {
            return None;
        }
        let [old, new] =
            [loaded, new.map(|new| new.text)].map(|own| own.unwrap_or_else(|| text.into()));
        (old != new).then_some([old, new])
    }

    /// The value's new text, if it changes.
    pub fn correct(&self, site: &Site, tally: &mut Tally) -> Option<RewrittenText> {
        let Some((hold, old)) = self.hold(site) else {
            self.corrector.count_relabelled(site, tally);
            return self.corrector.correct(site, tally);
        };
        self.corrector.hold(hold, site, tally);
        (old != site.value.text).then(|| RewrittenText::between(site.value.text, old))
    }

    /// Why it stays, and as what.
    fn hold(&self, site: &Site) -> Option<(Hold, String)> {
        // A dump's limits are known before its first table is written. Others are worth a pass only
        // once a key changes.
        let is_limited = match self.corrector.plan.dump() {
            Some(_) => self.limits()?.may_hold(site),
            None => site.block.segments.key_at(&site.value.written).is_some(),
        };
        let may_refer = self.may_refer_to_a_key(site);
        if !is_limited && !may_refer && !self.is_in_program(site) {
            return None;
        }
        let [old, new] = self.change(site)?;
        match is_limited.then(|| self.limits()?.hold(site, &old, &new)).flatten() {
            Some(hold) => Some((hold, old)),
            None if may_refer && self.limits()?.collisions.is_named_in(&old) => {
                Some((Hold::Key, old))
            }
            None => self.is_deliberate(site).then(|| (Hold::Deliberate, site.value.text.into())),
        }
    }

    /// A program's text can, and an attribute in markup.
    fn may_refer_to_a_key(&self, site: &Site) -> bool {
        let plan = &self.corrector.plan;
        let is_attribute = matches!(plan.opened.document.ladder.media, Media::Html | Media::Xml)
            && site.block.text[..site.value.written.start].ends_with(['"', '\'', '=']);
        (plan.is_program || is_attribute) && !site.value.text.is_ascii()
    }

    /// Whether it is a program's text beyond ASCII.
    pub(super) fn is_in_program(&self, site: &Site) -> bool {
        (self.corrector.plan.is_program || site.value.label.kin == OUTSIDE_ROWS)
            && !site.value.text.is_ascii()
    }

    /// What the user has said about it comes first.
    fn is_deliberate(&self, site: &Site) -> bool {
        let corrector = self.corrector;
        let all = || self.deliberate.get_or_init(|| self.find_deliberate());
        self.is_in_program(site)
            && corrector.answer(site, &mut Tally::default()).is_none()
            && all().as_ref().is_ok_and(|all| all.contains(&site.span().start))
    }
}

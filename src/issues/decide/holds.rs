//! The values that have to stay as they are, since their reader would lose data if they changed.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::base::job::Progress;
use crate::format::{OUTSIDE_ROWS, RewrittenText};
use crate::identify::evidence::Media;
use crate::issues::decide::columns::{ChangeNeeds, Columns};
use crate::issues::decide::keys::{Hashed, KeyClaims};
use crate::issues::decide::limits::Limits;
use crate::issues::decide::lookahead::Lookahead;
use crate::issues::decide::matches::Matches;
use crate::issues::list::hold::Hold;
use crate::issues::{Block, Corrector, Site, Stop, Tally};

/// A corrector for one run, which reads ahead the first time that a change could cost something.
pub(in crate::issues) struct Holder<'a> {
    pub corrector: &'a Corrector,
    pub ahead: Lookahead<'a>,
    limits: OnceLock<Result<Limits, Stop>>,
    deliberate: OnceLock<Result<HashSet<u64>, Stop>>,
}

impl<'a> Holder<'a> {
    pub fn new(corrector: &'a Corrector, reach: u64, progress: &Progress) -> Self {
        Self {
            corrector,
            ahead: Lookahead { corrector, reach, progress: progress.for_a_part() },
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
            let collisions = std::mem::take(&mut claims).collisions(&self.ahead, &columns)?;
            is_outdated = columns.bar(&collisions.columns);
            if !is_outdated {
                let dump = self.corrector.plan.dump();
                let matches = dump.map(|dump| Matches::of(dump, &columns)).unwrap_or_default();
                let mut limits = Limits { columns, collisions, matches };
                limits.settle_matches(&self.ahead)?;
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
            let change = |site: Site| Some((site.value.written.start, self.ahead.change(&site)?));
            let changes = block.sites().filter(bears).filter_map(change).collect();
            let needs = dump.map(|dump| ChangeNeeds::of_block(block, &changes, dump));
            (needs.unwrap_or_default(), Hashed::all_in(block, &changes, columns))
        };
        self.ahead.walk(work, |(later, parts)| {
            needs.absorb(later);
            claims.add(parts);
        })?;
        Ok((needs, claims))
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
        let [old, new] = self.ahead.change(site)?;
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
        (self.is_in_program(site) || site.block.segments.key_at(&site.value.written).is_some())
            && corrector.answer(site, &mut Tally::default()).is_none()
            && all().as_ref().is_ok_and(|all| all.contains(&site.span().start))
    }
}

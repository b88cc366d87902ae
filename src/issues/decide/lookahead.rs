//! Passes over a source ahead of the run that writes it.

use crate::base::job::Progress;
use crate::issues::{Block, Corrector, Site, Stop, Tally};

pub(in crate::issues) struct Lookahead<'a> {
    pub corrector: &'a Corrector,
    /// How many bytes of the source the run looks at.
    pub reach: u64,
    pub progress: Progress,
}

impl Lookahead<'_> {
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
}

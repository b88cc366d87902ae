//! Finding single values by their bytes: one to edit, or those that have been decided.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::job::{Cancelled, Progress};
use crate::issues::decide::spread::{SingleFit, fitting_several};
use crate::issues::decisions::answers::{Given, Located};
use crate::issues::list::vocabulary::may_have_lost_letters;
use crate::issues::{Answer, AnswerContext, Block, Corrector, RowKey, Site, Stop, Tally};

/// Later answers are kept for this file alone, which takes far less room.
const MOST_KEY_BYTES: usize = 4 << 20;
/// What a key takes in a recipe beside its texts: for itself, and for each cell.
const KEY_OVERHEAD: [usize; 2] = [80, 8];
/// More would not fit in a recipe.
const MOST_PLACES: usize = 4 << 20;

/// The decisions that are tied to this file, in a form that can be saved.
#[derive(Default)]
pub struct PlacedAnswers {
    /// Each with its value's text, and a context that no other value of the file is in.
    pub by_row: Vec<(String, AnswerContext, Answer)>,
    /// The rest: for each text and answer, the bytes at which such values start.
    pub by_place: BTreeMap<(String, Answer), Vec<u64>>,
}

struct Told {
    start: u64,
    before: String,
    answer: Answer,
    /// What has to hold for it to be known again in another file.
    claim: Option<SingleFit>,
}

impl Told {
    fn key_bytes(&self) -> usize {
        let cells = match &self.claim {
            Some(SingleFit::Row(_, AnswerContext { row: Some(RowKey::Cells(cells)), .. })) => {
                cells.iter().map(|(name, text)| name.len() + text.len() + KEY_OVERHEAD[1]).sum()
            }
            _ => 0,
        };
        KEY_OVERHEAD[0] + 2 * self.before.len() + cells
    }
}

impl Corrector {
    /// The value that has the byte at `offset`, or ends there.
    pub fn locate(&self, offset: u64, progress: &Progress) -> Option<Located> {
        let find = |block: &Block| {
            let is_here =
                block.span.contains(offset) || block.span.end == offset && block.is_at_end();
            let index = is_here.then(|| block.index_of(offset))?;
            let site = block
                .sites()
                .filter(|site| (site.value.written.start..=site.value.written.end).contains(&index))
                .last()?;
            let given = self.given_answer(&site, &mut Tally::default());
            Some(Located {
                span: site.span(),
                place: site.place(),
                kin: site.value.label.kin,
                given_text: given
                    .filter(|(_, answer)| **answer != Answer::Seen)
                    .map(|(given, _)| given),
                before: site.value.text.into(),
                after: self.result(&site),
                reserved: self.reserved_from_typing(&site).into(),
            })
        };
        let mut found = None;
        // A failed read ends the search, and the source keeps the cause.
        let _ = self.plan.walk().run(progress, find, |block, located| {
            found = located;
            if block.span.end > offset { Err(Cancelled.into()) } else { Ok(()) }
        });
        found
    }

    pub fn placed_answers(&self, progress: &Progress) -> Result<PlacedAnswers, Stop> {
        let (decisions, mut all) = (&self.plan.choices.decisions, PlacedAnswers::default());
        if decisions.answers.placed() == 0 && !decisions.answers.has_some_for_this_file() {
            return Ok(all);
        }
        let work = |block: &Block| {
            let is_concerned = self.may_be_decided(block);
            let sites = block.sites().take_while(|_| is_concerned);
            sites.filter_map(|site| self.told(&site)).collect::<Vec<_>>()
        };
        let (mut claimed, mut bytes, mut places) = (Vec::new(), 0, 0);
        self.plan.walk().run(progress, work, |_, found| {
            for told in found {
                if told.claim.is_some() && bytes < MOST_KEY_BYTES {
                    bytes += told.key_bytes();
                    claimed.push(told);
                } else if places < MOST_PLACES {
                    places += 1;
                    all.by_place.entry((told.before, told.answer)).or_default().push(told.start);
                }
            }
            Ok(())
        })?;
        let claims: BTreeSet<_> = claimed.iter().filter_map(|told| told.claim.clone()).collect();
        let shared = fitting_several(&claims, &self.plan, progress)?;
        for Told { start, before, answer, claim } in claimed {
            match claim.filter(|claim| !shared.contains(claim)) {
                Some(SingleFit::Row(_, context) | SingleFit::Value(_, context)) => {
                    all.by_row.push((before, context, answer))
                }
                None => all.by_place.entry((before, answer)).or_default().push(start),
            }
        }
        all.by_place.values_mut().for_each(|starts| starts.sort_unstable());
        Ok(all)
    }

    fn told(&self, site: &Site) -> Option<Told> {
        let answer = match self.given_answer(site, &mut Tally::default()) {
            Some((Given::ForText(_), _)) | None => return None,
            Some((_, answer)) => answer.clone(),
        };
        let before = site.value.text.to_owned();
        let context =
            |key| AnswerContext { column: self.plan.column_keys.of(site), row: Some(key) };
        let claim = match RowKey::of(site, &self.plan.column_keys) {
            Some(key) => Some(SingleFit::Row(site.value.label.kin, context(key))),
            // An equal text that has lost a letter may be someone else's.
            None if may_have_lost_letters(&before) || may_have_lost_letters(&self.mended(site)) => {
                None
            }
            None => Some(SingleFit::Value(before.clone(), context(RowKey::without_row(site)))),
        };
        Some(Told { start: site.span().start, before, answer, claim })
    }

    fn result(&self, site: &Site) -> String {
        self.correct(site, &mut Tally::default()).map_or(site.value.text.into(), |new| new.text)
    }

    /// By its likeliest repair, with U+FFFD for what that shows to be lost.
    fn mended(&self, site: &Site) -> String {
        let text = site.value.text;
        match self.diagnoser.diagnose(&site.value, text) {
            Some(found) if !found.damage.is_empty() => char::REPLACEMENT_CHARACTER.into(),
            Some(found) => found.repairs().next().map_or(text.into(), |best| best.result(text)),
            None => text.into(),
        }
    }
}

//! One round of repair on a value: picking among the repairs, and applying the one that is picked.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::{Leeway, RewrittenText};
use crate::issues::{Cause, Corrector, Offers, Purpose, Rule, Ruling, Site, Tally};
use crate::repair::{self, Diagnosis, Edit, Fidelity, Repair};

/// A text after one round of repair.
#[derive(Default)]
pub(in crate::issues) struct RepairRound {
    /// `None` if it is as it was.
    pub text: Option<RewrittenText>,
    /// The same with U+FFFD for what is left of each lost character, if there are any.
    pub marked: Option<String>,
    /// Where it still has suspected mojibake, whose no-break spaces a later repair needs.
    pub spared: Vec<Range<usize>>,
    pub lost: usize,
    /// The chain of a repair that is left to the user, and its result.
    pub offer: Option<(repair::Chain, String)>,
}

/// What is known of a value before a round.
#[derive(Clone, Copy)]
pub(in crate::issues) struct Round {
    /// Whether the text is still as it was read, so that its parts are where the bytes have them.
    pub is_first: bool,
    /// Whether the user has seen what is offered, and kept the value.
    pub is_seen: bool,
}

impl Corrector {
    pub(in crate::issues) fn repair(
        &self,
        site: &Site,
        text: &str,
        round: Round,
        tally: &mut Tally,
    ) -> RepairRound {
        let choices = &self.plan.choices;
        let question_gaps = self.diagnoser.question_gaps(&site.value, text);
        let blanked = question_gaps.iter().map(Range::len).sum();
        let diagnosis = self.diagnoser.diagnose(&site.value, text);
        if round.is_first && self.purpose.examines() {
            let diagnosis = diagnosis.as_deref().unwrap_or(Diagnosis::NONE);
            self.examine(site, diagnosis, &question_gaps, &mut tally.record);
        }
        let Some(diagnosis) = diagnosis.as_deref() else {
            return RepairRound { lost: blanked, ..RepairRound::default() };
        };
        let is_undecided =
            |offer: &&Repair| !round.is_seen && choices.decisions.ruling(offer).is_none();
        let offer = self
            .diagnoser
            .offer(diagnosis, text)
            .filter(is_undecided)
            .filter(|_| !choices.skips_repair);
        let picked = offer
            .filter(|offer| self.takes_offer(site, offer, tally))
            .or_else(|| self.automatic(site, diagnosis, tally));
        let sure = diagnosis.sure.as_ref();
        tally.repairs.add(diagnosis, picked);
        let is_swap = |repair: &&Repair| {
            repair.chain.misreadings().any(|layer| !layer.written_as.is_unicode())
        };
        if let Some(swap) = sure.filter(|_| picked == sure).filter(is_swap)
            && !self.takes_offer(site, swap, tally)
            && self.purpose == Purpose::Survey
        {
            tally.decisions.swaps.insert(Offers {
                column: self.plan.column_keys.of(site),
                chain: swap.chain.clone(),
            });
        }
        let gaps = picked.or(sure).map_or_else(|| repair::gaps(text), |repair| repair.gaps(text));
        let (repaired, spared) = match picked {
            Some(picked) => self.apply(text, picked),
            None => (None, suspects(diagnosis)),
        };
        if let Some((picked, _)) = picked.zip(repaired.as_ref()).filter(|(_, new)| new.text != text)
        {
            self.note(tally, || Cause::Repair(picked.chain.clone()));
        }
        RepairRound {
            text: repaired,
            marked: picked.filter(|_| gaps > 0).map(|picked| picked.result(text)),
            spared,
            lost: blanked + gaps as usize + diagnosis.damage.len(),
            offer: offer
                .filter(|_| picked == sure)
                .map(|offer| (offer.chain.clone(), offer.result(text))),
        }
    }

    fn takes_offer(&self, site: &Site, offer: &Repair, tally: &mut Tally) -> bool {
        let offers = Offers { column: self.plan.column_keys.of(site), chain: offer.chain.clone() };
        let is_taken = self.plan.choices.decisions.taken_offers.contains(&offers);
        if is_taken {
            tally.decisions.count_use(Rule::Offers(offers));
        }
        is_taken
    }

    /// The repair that applies where the user has decided nothing about the very value.
    fn automatic<'a>(
        &self,
        site: &Site,
        diagnosis: &'a Diagnosis,
        tally: &mut Tally,
    ) -> Option<&'a Repair> {
        let choices = &self.plan.choices;
        let unescapes = choices.unescapes && site.value.label.quoting.leeway > Leeway::None;
        let unescaped =
            diagnosis.offers.first().filter(|offer| unescapes && offer.chain.has_escapes());
        if choices.skips_repair {
            return unescaped.filter(|offer| {
                offer.chain.0.iter().all(|layer| matches!(layer, repair::Layer::Escaped { .. }))
            });
        }
        let ruling = |repair| choices.decisions.ruling(repair);
        let ruled = diagnosis.repairs().filter(|repair| ruling(repair).is_some());
        ruled.for_each(|repair| tally.decisions.count_use(Rule::Chain(repair.chain.clone())));
        let accepted = diagnosis.repairs().find(|repair| ruling(repair) == Some(Ruling::Accepted));
        // Text in a legacy font is no damage: it shows as it is meant for as long as it keeps that font.
        let sure =
            diagnosis.sure.iter().filter(|sure| !choices.is_in_place || !sure.chain.has_font());
        accepted
            .or_else(|| unescaped.into_iter().chain(sure).find(|repair| ruling(repair).is_none()))
    }

    /// The result, and where in it garbled text has been left.
    fn apply(&self, text: &str, picked: &Repair) -> (Option<RewrittenText>, Vec<Range<usize>>) {
        let stays = |edit: &Edit| edit.fidelity == Fidelity::Lost && !self.plan.choices.allows_loss;
        let (mut edits, mut spared) = (Cow::from(&picked.edits), Vec::new());
        if picked.edits.iter().any(stays) {
            let edits = edits.to_mut();
            for edit in edits.iter_mut().filter(|edit| stays(edit)) {
                *edit = Edit::keeping(text, edit.range.clone());
            }
            let places = repair::places_after(edits).zip(edits.iter());
            spared.extend(
                places
                    .filter(|(_, edit)| edit.text == text[edit.range.clone()])
                    .map(|(place, _)| place),
            );
        }
        let made = edits
            .iter()
            .zip(repair::places_after(&edits))
            .filter(|(edit, _)| edit.text != text[edit.range.clone()]);
        let changes = made.map(|(edit, place)| [edit.range.clone(), place]).collect();
        (
            Some(RewrittenText::new(repair::apply(text, 0..text.len(), edits.iter()), changes)),
            spared,
        )
    }
}

fn suspects(diagnosis: &Diagnosis) -> Vec<Range<usize>> {
    let likeliest =
        diagnosis.repairs().find(|repair| repair.is_likely && !repair.chain.has_escapes());
    likeliest.map_or_else(
        || diagnosis.damage.clone(),
        |repair| repair.edits.iter().map(|edit| edit.range.clone()).collect(),
    )
}

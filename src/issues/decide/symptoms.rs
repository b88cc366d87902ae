//! The symptoms in one value, from the diagnosis that its repair is picked from.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::format::Place;
use crate::issues::list::case::MOST_CASES;
use crate::issues::list::record::Record;
use crate::issues::scan::characters;
use crate::issues::{Case, Corrector, Detail, Problem, Purpose, Site, ValueChange};
use crate::read::dump::MASK;
use crate::repair::{self, Diagnosis, Fidelity, Repair};
use crate::text::unicode::shortened;

/// In each block, so many repairs with one chain are tried as code.
const MOST_TRIED: u64 = 20;

/// With where it is in the value's text.
type Found = (Problem, Detail, Range<usize>);

impl Corrector {
    /// `gaps` are the question marks that stand for letters.
    pub(in crate::issues) fn examine(
        &self,
        site: &Site,
        diagnosis: &Diagnosis,
        gaps: &[Range<usize>],
        record: &mut Record,
    ) {
        let (text, sure) = (site.value.text, diagnosis.sure.as_ref());
        let repair = sure.or(diagnosis.suspicion().filter(|offer| offer.is_likely));
        record.garbling.sound_values += u64::from(repair.is_none() && !text.is_ascii());
        self.note_garbling(site, diagnosis, record);
        let lost = |detail, range| (Problem::Lost, detail, range);
        let mut found: Vec<Found> =
            gaps.iter().map(|gap| lost(Detail::QuestionMark, gap.clone())).collect();
        let problem = if sure.is_some() { Problem::Mojibake } else { Problem::Doubtful };
        found.extend(repair.map(|repair| garbled(problem, text, repair)));
        let is_cell = matches!(site.value.label.place, Place::Cell { .. });
        let escaped = self.diagnoser.offer(diagnosis, text).filter(|offer| {
            // Running text can be about escapes, or be written in Markdown.
            is_cell && offer.chain.has_escapes() || offer.chain.has_stray_escapes()
        });
        found.extend(escaped.map(|offer| garbled(Problem::Escaped, text, offer)));
        for pair in site.value.split_pairs() {
            let written = &site.block.text[site.value.written_range(pair.clone())];
            found.push((Problem::SplitPair, Detail::Cell(written.into()), pair));
        }
        for edit in sure.iter().flat_map(|sure| &sure.edits) {
            if edit.fidelity == Fidelity::Lost || repair::gaps(&edit.text) > 0 {
                let remains = shortened(&text[edit.range.clone()]);
                found.push(lost(Detail::Remains(remains), edit.range.clone()));
            }
        }
        let (edits, damage) = (repair.map_or(&[][..], |repair| &repair.edits), &diagnosis.damage);
        if let Some((first, last)) = damage.first().zip(damage.last()) {
            let range = first.start..last.end;
            found.push(lost(Detail::Damaged(shortened(&text[range.clone()])), range));
        }
        let is_garbled = |index: usize| {
            let edit = edits.get(edits.partition_point(|edit| edit.range.end <= index));
            let remains = damage.get(damage.partition_point(|range| range.end <= index));
            let mut ranges = edit.map(|edit| &edit.range).into_iter().chain(remains);
            ranges.any(|range| range.start <= index)
        };
        for (index, gap) in text.match_indices(char::REPLACEMENT_CHARACTER) {
            let (written, range) = (site.value.written_index(index), index..index + gap.len());
            if site.block.faults.binary_search_by_key(&written, |fault| fault.0).is_ok() {
                found.push((Problem::Malformed, Detail::None, range));
            } else if sure.is_none() || !is_garbled(index) {
                found.push(lost(Detail::None, range));
            }
        }
        characters::find(text, self.plan.writing, |problem, range| {
            // An escape hides nothing, and is there on purpose.
            let written = &site.block.text[site.value.written_range(range.clone())];
            let is_escaped = written.is_ascii() && *written != text[range.clone()];
            let is_masked = self.plan.dump().is_some() && written.as_bytes() == [MASK];
            if !is_garbled(range.start) && !is_escaped && !is_masked {
                found.push((problem, characters::detail(text, range.clone()), range));
            }
        });
        self.add_symptoms(site, found, record);
    }

    fn add_symptoms(&self, site: &Site, mut found: Vec<Found>, record: &mut Record) {
        found.sort_by_key(|(.., range)| range.start);
        let mut kept = BTreeSet::new();
        for (problem, detail, range) in found {
            *record.problems.entry(problem).or_default() += 1;
            if kept.insert(problem) || record.notes.symptoms.len() < self.most_symptoms() {
                let symptom = record.symptom_in(site, (problem, detail), range);
                record.notes.symptoms.push(symptom);
            }
        }
    }

    fn note_garbling(&self, site: &Site, diagnosis: &Diagnosis, record: &mut Record) {
        let (text, garbling) = (site.value.text, &mut record.garbling);
        let first =
            |repair: &Repair| (ValueChange::by_repair(site, text, repair), repair.chain.clone());
        let offer = self.diagnoser.offer(diagnosis, text);
        if let Some(offer) = offer {
            garbling.offered += 1;
            garbling.first_offer.get_or_insert_with(|| first(offer));
        }
        if let Some(sure) = &diagnosis.sure {
            garbling.first_sure.get_or_insert_with(|| first(sure));
            for chain in sure.edits.iter().map(|edit| &edit.chain).collect::<BTreeSet<_>>() {
                garbling.chains.entry(chain.clone()).or_default().values += 1;
            }
        }
        if self.purpose == Purpose::Check {
            return;
        }
        for repair in diagnosis.sure.iter().chain(offer) {
            let known = garbling.chains.entry(repair.chain.clone()).or_default();
            if known.values <= MOST_TRIED {
                known.beyond_code += u64::from(!repair.replays_whole(text));
                known.specimen = known.specimen.take().or_else(|| repair.specimen(text));
            }
        }
        let is_pasted = self.plan.reader().source().is_pasted_text();
        let is_asked_about = is_pasted && (!text.is_ascii() || !diagnosis.offers.is_empty());
        let is_first_sound = || record.cases.iter().all(Case::is_suspect);
        if record.cases.len() < MOST_CASES
            && (diagnosis.sure.is_some() || offer.is_some() || is_asked_about && is_first_sound())
        {
            record.cases.push(Case::new(site, diagnosis, offer, is_pasted));
        }
    }
}

fn garbled(problem: Problem, text: &str, repair: &Repair) -> Found {
    let range = repair.edits[0].range.start..repair.edits[repair.edits.len() - 1].range.end;
    let detail = Detail::Garbled {
        found: shortened(&text[range.clone()]),
        meant: shortened(&repair::apply(text, range.clone(), &repair.edits)),
        chain: repair.chain.clone(),
    };
    (problem, detail, range)
}

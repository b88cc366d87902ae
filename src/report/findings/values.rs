//! The findings in one value.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::examine::Examiner;
use super::{Case, Group, MOST_CASES, MOST_KEPT, characters};
use crate::issues::{Block, Change, Site};
use crate::repair::{self, Diagnosis, Fidelity, Repair};

impl Examiner<'_> {
    pub(super) fn value(&mut self, site: &Site) {
        let (scope, text) = (self.scope, site.value.text);
        if scope.diagnoser.passes(&site.value) {
            return;
        }
        for range in scope.diagnoser.question_gaps(&site.value, text) {
            self.done.lost += range.len() as u64;
            self.report_in(site, Group::Lost, range, || {
                format!("a question mark seems to stand for a letter: {}", Group::Lost.harm())
            });
        }
        let diagnosis = scope.diagnoser.diagnose(&site.value, text);
        let diagnosis = diagnosis.as_deref().unwrap_or(Diagnosis::NONE);
        self.offer(site, diagnosis);
        self.keep_case(site, diagnosis);
        let repair =
            diagnosis.sure.as_ref().or(diagnosis.suspicion().filter(|offer| offer.is_likely));
        match (&diagnosis.sure, repair) {
            (Some(sure), _) => self.garbled(site, sure),
            (None, Some(likely)) => self.report_repair(site, Group::Doubtful, likely),
            (None, None) => self.done.sound_values += u64::from(!text.is_ascii()),
        }
        self.damage(site, &diagnosis.damage);
        let (edits, damage) = (repair.map_or(&[][..], |repair| &repair.edits), &diagnosis.damage);
        let is_garbled = |index: usize| {
            let edit = edits.get(edits.partition_point(|edit| edit.range.end <= index));
            let remains = damage.get(damage.partition_point(|range| range.end <= index));
            edit.map(|edit| &edit.range)
                .into_iter()
                .chain(remains)
                .any(|range| range.start <= index)
        };
        self.replaced(site, |index| is_garbled(index) && diagnosis.sure.is_some());
        characters::find(text, scope.plan.wide_spaces, |group, range| {
            // An escape hides nothing, and is there on purpose.
            let written = &site.block.text[site.value.written_range(range.clone())];
            let is_escaped = written.is_ascii() && *written != text[range.clone()];
            if !is_garbled(range.start) && !is_escaped {
                self.report_in(site, group, range.clone(), || characters::note(group, text, range));
            }
        });
    }

    /// Code is never repaired, but a character can hide in it as well.
    pub(super) fn between_values(&mut self, block: &Block, range: Range<usize>) {
        let (scope, text) = (self.scope, block.text.get(range.clone()).unwrap_or_default());
        if !scope.plan.segmenter.is_code() || repair::is_plain(text) {
            return;
        }
        characters::find(text, scope.plan.wide_spaces, |group, part| {
            let written = range.start + part.start..range.start + part.end;
            self.report(group, written, None, || characters::note(group, text, part));
        });
    }

    fn keep_case(&mut self, site: &Site, diagnosis: &Diagnosis) {
        let (text, is_pasted) = (site.value.text, self.scope.reader().source().is_pasted_text());
        // A scan that keeps only the first finding is for a verdict alone.
        if self.done.cases.len() == MOST_CASES || (self.room)(Group::Mojibake) < MOST_KEPT {
            return;
        }
        let proposed = self.scope.diagnoser.offer(diagnosis, text);
        let is_asked_about = is_pasted && (!text.is_ascii() || !diagnosis.offers.is_empty());
        let is_first_sound = || self.done.cases.iter().all(Case::is_suspect);
        if diagnosis.sure.is_some() || proposed.is_some() || is_asked_about && is_first_sound() {
            self.done.cases.push(Case::new(site, diagnosis, proposed, is_pasted));
        }
    }

    fn offer(&mut self, site: &Site, diagnosis: &Diagnosis) {
        let text = site.value.text;
        let Some(offer) = self.scope.diagnoser.offer(diagnosis, text) else { return };
        self.done.offered += 1;
        self.done
            .first_offer
            .get_or_insert_with(|| (Change::by_repair(site, text, offer), offer.chain.clone()));
    }

    fn report_repair(&mut self, site: &Site, group: Group, repair: &Repair) {
        let (text, verb) =
            (site.value.text, if group == Group::Mojibake { "is" } else { "may be" });
        let kept = self.kept.len();
        let range = repair.edits[0].range.start..repair.edits[repair.edits.len() - 1].range.end;
        self.report_in(site, group, range.clone(), || {
            let meant = repair::apply(text, range.clone(), &repair.edits);
            format!(
                "“{}” {verb} “{}”, {}",
                shortened(&text[range]),
                shortened(&meant),
                repair.chain
            )
        });
        if let Some((.., finding)) = self.kept.get_mut(kept) {
            finding.repair =
                Some(Arc::new((Change::by_repair(site, text, repair), repair.chain.clone())));
        }
    }

    fn garbled(&mut self, site: &Site, sure: &Repair) {
        let text = site.value.text;
        self.report_repair(site, Group::Mojibake, sure);
        self.done.garbled += sure.recovered();
        for chain in sure.edits.iter().map(|edit| &edit.chain).collect::<BTreeSet<_>>() {
            *self.done.chains.entry(chain.clone()).or_default() += 1;
        }
        self.done
            .first_garbled
            .get_or_insert_with(|| (Change::by_repair(site, text, sure), sure.chain.clone()));
        for edit in &sure.edits {
            if edit.fidelity == Fidelity::Lost || repair::gaps(&edit.text) > 0 {
                self.done.lost += repair::gaps(&edit.text);
                self.report_in(site, Group::Lost, edit.range.clone(), || {
                    let remains = shortened(&text[edit.range.clone()]);
                    format!(
                        "“{remains}” is what is left of a lost character: {}",
                        Group::Lost.harm()
                    )
                });
            }
        }
    }

    fn damage(&mut self, site: &Site, remains: &[Range<usize>]) {
        let (Some(first), Some(last)) = (remains.first(), remains.last()) else { return };
        self.done.lost += remains.len() as u64;
        self.report_in(site, Group::Lost, first.start..last.end, || {
            let garbled = shortened(&site.value.text[first.start..last.end]);
            format!(
                "“{garbled}” looks like garbled text that has lost bytes since: {}",
                Group::Lost.harm()
            )
        });
    }

    /// Each U+FFFD that was in the source, unless it `is_counted` with a repair.
    fn replaced(&mut self, site: &Site, is_counted: impl Fn(usize) -> bool) {
        for (index, gap) in site.value.text.match_indices('\u{FFFD}') {
            let written = site.value.written_index(index);
            let is_malformed =
                site.block.faults.binary_search_by_key(&written, |fault| fault.0).is_ok();
            if !is_malformed && !is_counted(index) {
                self.done.lost += 1;
                self.report_in(site, Group::Lost, index..index + gap.len(), || {
                    format!("a character was replaced by �: {}", Group::Lost.harm())
                });
            }
        }
    }

    /// `range` is in the value's text.
    fn report_in(
        &mut self,
        site: &Site,
        group: Group,
        range: Range<usize>,
        note: impl FnOnce() -> String,
    ) {
        self.report(group, site.value.written_range(range), Some(&site.value.label.place), note);
    }
}

pub fn shortened(text: &str) -> String {
    const MOST: usize = 40;
    text.char_indices().nth(MOST).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

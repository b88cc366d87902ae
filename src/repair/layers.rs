//! From the candidates that a search finds, to what is applied and what is offered.

use std::ops::Range;

use crate::base::job;
use crate::repair::column::settled;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::{dropped, legacy, mangled};
use crate::repair::score::search::{self, FurtherKinds, Query, SURE_WITH_STRUCTURE, is_sure};
use crate::repair::{
    Attempt, Diagnosis, Effort, FontEvidence, KinSample, MOST_OFFERS, Misreading, Options,
    Precedents, Repair, gaps, may_have_escapes, triage,
};

/// In bits: the odds at which a repair is likely, is worth a look, and is listed at all.
const LIKELY: f32 = 0.0;
const REMOTE: f32 = -3.0;
const FAINTEST: f32 = -30.0;
/// Within this of a sure repair, another is still offered.
const NEAR_RIVAL: f32 = 14.0;
/// Layers of one kind can pile up without end, so the search goes past the usual three.
const MOST_LAYERS: usize = 8;
/// In bytes. A longer text is judged in parts, each with the others as its kin.
const PART: usize = 1 << 10;

/// The diagnosis of `text`, if one settled layer leaves ordinary writing and nothing else is asked for.
pub fn settled(text: &str, options: Options) -> Option<Diagnosis> {
    let is_simple = options.effort == Effort::Bulk
        && options.font == FontEvidence::Absent
        && is_one_part(text)
        && !(options.offers_escapes && may_have_escapes(text));
    let layer = is_simple.then(|| settled::layer(text, options.precedents))?;
    let edits = layer.filter(|layer| layer.is_last)?.attempt.labelled(text);
    Some(Diagnosis { sure: Repair::of(edits), ..Diagnosis::default() })
}

pub(in crate::repair) fn explanations(text: &str, options: Options) -> Diagnosis {
    if is_one_part(text)
        || (legacy::has_wide_rhythm(text) || text.contains('\0')) && text.len() < 4 * PART
    {
        return diagnose_part(text, options);
    }
    let judge = |options: Options| {
        let wanted = parts(text).take_while(|_| !job::is_cancelled());
        wanted.map(|(start, part)| (start, diagnose_part(part, options))).collect::<Vec<_>>()
    };
    let mut judged = judge(options);
    let has_sure = judged.iter().any(|(_, diagnosis)| diagnosis.sure.is_some());
    let is_doubtful = |(_, diagnosis): &(usize, Diagnosis)| {
        diagnosis.sure.is_none() && diagnosis.offers.iter().any(|offer| !offer.is_remote)
    };
    if has_sure && options.precedents.is_empty() && judged.iter().any(is_doubtful) {
        let precedents = KinSample::precedents_of_parts(parts(text).map(|(_, part)| part));
        judged = judge(Options { precedents: &precedents, ..options });
    }
    let moved = |start: usize, range: &Range<usize>| start + range.start..start + range.end;
    let joined = |choose: fn(&Diagnosis) -> Option<&Repair>| {
        let chosen = judged.iter().filter_map(|(start, part)| Some((*start, choose(part)?)));
        let edits = chosen.flat_map(|(start, repair)| {
            repair
                .edits
                .iter()
                .map(move |edit| Edit { range: moved(start, &edit.range), ..edit.clone() })
        });
        Repair::of(edits.collect())
    };
    let sure = joined(|part| part.sure.as_ref());
    let likelier = joined(|part| part.repairs().find(|repair| repair.is_likely));
    let bolder = joined(|part| part.suspicion().or(part.sure.as_ref()));
    let is_likely =
        judged.iter().filter_map(|(_, part)| part.suspicion()).all(|offer| offer.is_likely);
    let mut offers: Vec<_> = likelier.into_iter().collect();
    offers.extend(bolder.map(|bolder| Repair { is_likely, ..bolder }));
    offers.dedup_by(|later, earlier| later.edits == earlier.edits);
    offers.retain(|offer| sure.as_ref().is_none_or(|sure| sure.edits != offer.edits));
    let damage = (judged.iter())
        .flat_map(|(start, part)| part.damage.iter().map(|range| moved(*start, range)));
    Diagnosis { offers, damage: damage.collect(), sure }
}

pub(in crate::repair) fn is_one_part(text: &str) -> bool {
    text.len() <= PART && memchr::memchr(b'\n', text.trim_ascii_end().as_bytes()).is_none()
}

/// Lines, and pieces of long ones that end where no sequence can go on.
pub(in crate::repair) fn parts(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text.as_bytes()[start..];
        let is_break = |index: usize| {
            rest[index] == b'\n'
                || index > PART / 2 && rest[index - 1].is_ascii() && rest[index] < b'0'
        };
        let len =
            (0..rest.len()).find(|&index| is_break(index)).map_or(rest.len(), |index| index + 1);
        start += len;
        (len > 0).then(|| (start - len, &text[start - len..start]))
    })
}

/// A text with some layers taken off.
#[derive(Clone)]
struct Peeled {
    /// From the first text to this one.
    edits: Vec<Edit>,
    text: String,
    last: Option<Misreading>,
}

impl Peeled {
    fn further(&self, attempt: &Attempt) -> Self {
        let edits = attempt.labelled(&self.text);
        Self {
            edits: if self.edits.is_empty() {
                edits
            } else {
                edit::stack(&self.edits, &self.text, &edits)
            },
            text: attempt.result(&self.text),
            last: attempt.misreading().map(Misreading::family),
        }
    }
}

/// Takes off one layer at a time, for as long as that is sure. So no layer is supposed that the
/// text does not need.
fn diagnose_part(text: &str, options: Options) -> Diagnosis {
    let Options { effort, mut precedents, font, seeks_manglings, .. } = options;
    let passes = effort == Effort::Bulk && triage::needs_no_search(text);
    let further = FurtherKinds {
        altered: !passes,
        mangled: effort == Effort::Thorough && (seeks_manglings || !triage::needs_no_search(text))
            || (seeks_manglings || !passes)
                && mangled::may_be_likely(text, false)
                && effort == Effort::Bulk,
        font,
    };
    let may_be_misread = !passes || !precedents.has_only_classic();
    let mut peeled = Peeled { edits: Vec::new(), text: text.into(), last: None };
    let (mut offers, mut damage) = (Vec::new(), Vec::new());
    for _ in 0..MOST_LAYERS {
        if effort == Effort::Bulk
            && may_be_misread
            && peeled.edits.is_empty()
            && let Some(settled) = settled::layer(text, precedents)
        {
            peeled = peeled.further(&settled.attempt);
            if settled.is_last {
                break;
            }
            if !settled.attempt.has_structure() {
                precedents = Precedents::NONE;
            }
        }
        if precedents.swaps().is_empty()
            && let Some(classic) = search::obvious_classic(&peeled.text)
        {
            peeled = peeled.further(&classic);
            break;
        }
        let query = Query { effort, last: peeled.last, swaps: precedents.swaps() };
        let mut candidates = match may_be_misread {
            true => precedents.candidates(&peeled.text, query),
            false => Vec::new(),
        };
        if peeled.edits.is_empty() {
            search::add_further(text, further, &mut candidates);
        }
        let Some(best) = candidates.first() else { break };
        // The last layer can lift a rival too. Try without it, as repairing the result anew would.
        if best.odds >= SURE_WITH_STRUCTURE && !is_sure(&candidates) && peeled.last.take().is_some()
        {
            continue;
        }
        let is_sure = is_sure(&candidates) && precedents.have_enough_for(best);
        if best.attempt.has_drops && !is_sure && best.odds > LIKELY && peeled.edits.is_empty() {
            let remains = best.attempt.having(Fidelity::Lost).map(|edit| edit.range.clone());
            // U+FFFD is counted as lost wherever it stands.
            damage.extend(remains.filter(|range| gaps(&text[range.clone()]) == 0));
        }
        if best.attempt.has_drops && best.odds > LIKELY && peeled.edits.is_empty() {
            let refilled = dropped::refilled(text, &best.attempt);
            offers.extend(refilled.map(|refilled| (LIKELY, peeled.further(&refilled))));
        }
        // An offer stands in place of the sure repair, so its odds are against that.
        let (bar, floor) = match (is_sure, effort) {
            (true, Effort::Thorough) => (best.odds, -NEAR_RIVAL),
            (true, Effort::Bulk) => (best.odds, f32::INFINITY),
            (false, Effort::Thorough) if peeled.edits.is_empty() => (0.0, FAINTEST),
            (false, Effort::Thorough) => (0.0, -NEAR_RIVAL),
            (false, Effort::Bulk) => (0.0, REMOTE),
        };
        let offered = (candidates.iter().skip(is_sure.into()))
            .filter(|other| other.odds - bar > floor && !other.attempt.has_drops);
        offers.extend(
            offered
                .take(MOST_OFFERS + 1)
                .map(|other| (other.odds - bar, peeled.further(&other.attempt))),
        );
        if !is_sure {
            break;
        }
        peeled = peeled.further(&best.attempt);
        // A swap can be undone again and again, and its kin speak only for the first time.
        if !best.has_structure() {
            precedents = Precedents::NONE;
        }
    }
    offers.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut seen = vec![peeled.text];
    offers.retain(|(_, offer)| {
        let is_new = !seen.contains(&offer.text);
        seen.push(offer.text.clone());
        is_new
    });
    let offers = offers.into_iter().take(MOST_OFFERS).filter_map(|(odds, offer)| {
        let is_likely = odds > LIKELY && damage.is_empty();
        Some(Repair { is_likely, is_remote: odds < REMOTE, ..Repair::of(offer.edits)? })
    });
    Diagnosis { sure: Repair::of(peeled.edits), offers: offers.collect(), damage }
}

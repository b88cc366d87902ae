//! Pairing the lines or values of two texts by their context.
//!
//! As in Heckel's diff, what occurs once in each text is an anchor, and the pairs spread from the
//! anchors in both directions. That takes linear time, and follows blocks that have been moved.

use foldhash::{HashMap, HashSet};

use super::loss;
use super::values::{ANY_COLUMN, HeldValues, Pairing, borne_out};

/// A run of pairs that goes on for so many more lines bears out those before them.
const CONFIRMING_LINES: usize = 3;
/// In lines: so near to an anchor in its own paragraph, a line needs nothing more.
const NEAR: u32 = 2;

/// A minified line shares words with very many, and each try takes time for all of it.
const MOST_TRIED: usize = 8;

/// What the context says that a damaged value was.
struct Proposal {
    text: String,
    other: usize,
    is_firm: bool,
}

struct Aligner<'a> {
    own: &'a HeldValues,
    other: &'a HeldValues,
    anchors: Vec<Option<usize>>,
    /// The records that have a number which the other text lacks.
    new_records: HashSet<(bool, u32)>,
    near_anchors: HashSet<usize>,
    proposals: HashMap<usize, Vec<Proposal>>,
}

pub(super) fn pair(own: &HeldValues, other: &HeldValues) -> Vec<Pairing> {
    let anchors = vec![None; own.all.len()];
    let mut aligner = Aligner {
        own,
        other,
        anchors,
        new_records: HashSet::default(),
        near_anchors: HashSet::default(),
        proposals: HashMap::default(),
    };
    aligner.anchor_by_words();
    aligner.anchor_by_remainders();
    aligner.spread(1);
    aligner.spread(-1);
    aligner.settle()
}

/// From its first word that may have lost a letter to its last, less `skipped` phrases at each end.
fn stretch(text: &str, skipped: [usize; 2]) -> &str {
    let phrases = loss::phrases(text);
    let inner =
        phrases.get(skipped[0]..phrases.len().saturating_sub(skipped[1])).unwrap_or_default();
    inner.first().zip(inner.last()).map_or("", |(first, last)| &text[first.start..last.end])
}

/// What tells its record from the others. Outside JSON and markup, that is its line.
fn record(values: &HeldValues, index: usize) -> (bool, u32) {
    let value = &values.all[index];
    (value.has_path, if value.has_path { value.group } else { value.line })
}

impl<'a> Aligner<'a> {
    /// What the value is to be if it is that one of the reference, and by which losses.
    fn fit(&self, index: usize, theirs: usize) -> Option<(String, loss::Losses)> {
        let (text, sound) = (self.own.text(index), self.other.text(theirs));
        match self.own.all[index].damaged_at {
            _ if text.trim() == sound.trim() => Some((text.into(), 0)),
            Some(_) => loss::filled(text, sound),
            None => None,
        }
    }

    fn propose(&mut self, index: usize, other: usize, text: String, is_firm: bool) {
        if self.own.all[index].damaged_at.is_some() {
            self.proposals.entry(index).or_default().push(Proposal { text, other, is_firm });
        }
    }

    /// By a whole text, a name or a number that each has in one place only.
    fn anchor_by_words(&mut self) {
        const SEVERAL: usize = usize::MAX;
        let words = |values: &'a HeldValues, index| {
            let (mut lead, text, mut trail) = (values.lead(index), values.text(index).trim(), "");
            // What comes before a record's closing brace belongs to that record.
            if values.all[index].has_path {
                lead = lead.rsplit('}').next().unwrap_or(lead);
                let next = (index + 1 < values.all.len()).then(|| values.lead(index + 1));
                trail = next.and_then(|next| next.split_once('}')).map_or("", |(own, _)| own);
            }
            let whole = text.contains(char::is_alphanumeric).then_some(text);
            [lead, text, trail].into_iter().flat_map(loss::plain_words).chain(whole)
        };
        let mut places: HashMap<&str, [Option<usize>; 2]> = HashMap::default();
        let note = |place: &mut Option<usize>, index| {
            *place = Some(if place.is_none_or(|known| known == index) { index } else { SEVERAL });
        };
        for index in 0..self.own.all.len() {
            words(self.own, index)
                .for_each(|word| note(&mut places.entry(word).or_default()[0], index));
        }
        for index in 0..self.other.all.len() {
            for word in words(self.other, index) {
                places.get_mut(word).into_iter().for_each(|own| note(&mut own[1], index));
            }
        }
        let (mut found, mut fits) = (Vec::new(), Vec::new());
        for index in 0..self.own.all.len() {
            let is_new = |word: &str| {
                word.contains(|c: char| c.is_ascii_digit())
                    && places.get(word).is_some_and(|own| own[1].is_none())
            };
            let has_new_number = match self.own.all[index].damaged_at {
                Some(_) => loss::plain_words(self.own.lead(index)).any(is_new),
                None => words(self.own, index).any(is_new),
            };
            self.new_records.extend(has_new_number.then(|| record(self.own, index)));
            let only_places = words(self.own, index).filter_map(|word| match places[word] {
                [Some(own), Some(other)] if own != SEVERAL && other != SEVERAL => Some(other),
                _ => None,
            });
            let mut named: Vec<_> = only_places.collect();
            named.sort_unstable();
            named.dedup();
            named.truncate(MOST_TRIED);
            let mut fitting =
                named.iter().filter_map(|&other| Some((other, self.fit(index, other)?)));
            match (fitting.next(), fitting.next()) {
                (Some((other, (text, 0))), None) => self.anchor(index, other, text),
                (Some((other, (text, losses))), None) => {
                    found.push((fits.len(), index, other, text));
                    fits.push(losses);
                }
                _ if self.own.all[index].damaged_at.is_some()
                    && named.iter().any(|&other| !self.other.text(other).is_ascii()) =>
                {
                    fits.push(0)
                }
                _ => {}
            }
        }
        let is_borne_out = borne_out(&fits);
        for (position, index, other, text) in found {
            if is_borne_out[position] {
                self.anchor(index, other, text);
            } else {
                self.propose(index, other, text, false);
            }
        }
    }

    fn anchor(&mut self, index: usize, other: usize, text: String) {
        self.anchors[index] = Some(other);
        self.propose(index, other, text, true);
    }

    /// By a long stretch that only one value can have left. A question may have been added beside it.
    fn anchor_by_remainders(&mut self) {
        let own = self.own;
        let stretches = |index| {
            let all = [[0, 0], [1, 0], [0, 1]].map(|skipped| stretch(own.text(index), skipped));
            all.into_iter().filter(|own| loss::is_distinctive(own))
        };
        let open: Vec<_> = own.damaged().filter(|&index| self.anchors[index].is_none()).collect();
        let wanted =
            &mut open.iter().flat_map(|&index| stretches(index)).map(|text| (text, ANY_COLUMN));
        let rivals = self.other.rivals(wanted, |text| stretch(text, [0, 0]));
        let mut found = Vec::new();
        for index in open {
            let all = stretches(index).map(|text| rivals(text, ANY_COLUMN));
            if let Some(rivals) = all.into_iter().find(|rivals| !rivals.indexes.is_empty())
                && let [other] = rivals.indexes[..]
                && let Some((text, _)) = self.fit(index, other)
            {
                found.push((index, other, text, rivals.is_repeated));
            }
        }
        let mut takers: HashMap<usize, usize> = HashMap::default();
        let taken = found.iter().map(|own| own.1).chain(self.anchors.iter().flatten().copied());
        taken.for_each(|other| *takers.entry(other).or_default() += 1);
        for (index, other, text, is_repeated) in found {
            // A second line with the same gaps may be a copy, or the same words in capitals.
            let is_only = takers[&other] == 1 && !is_repeated;
            if self.new_records.contains(&record(own, index)) {
                self.propose(index, other, text, false);
            } else if is_only {
                self.anchor(index, other, text);
            } else if loss::is_legible(own.text(index)) {
                self.propose(index, other, text, true);
            }
        }
    }

    /// From each anchor and from one end of the text, a `step` at a time for as long as the values fit.
    fn spread(&mut self, step: isize) {
        let lens = [self.own.all.len(), self.other.all.len()];
        let end = if step > 0 { [usize::MAX; 2] } else { lens };
        let anchors =
            self.anchors.iter().enumerate().filter_map(|(own, other)| Some([own, (*other)?]));
        for start in anchors.chain([end]).collect::<Vec<_>>() {
            let (mut at, mut run) = (start, Vec::new());
            let is_closed = loop {
                at = at.map(|index| index.wrapping_add_signed(step));
                let [index, other] = at;
                if index >= lens[0] || other >= lens[1] {
                    break index >= lens[0] && other >= lens[1];
                }
                if let Some(anchor) = self.anchors[index] {
                    break anchor == other;
                }
                // A record's numbers are in the syntax between its values.
                let leads = [self.own.lead(index), self.other.lead(other)].map(loss::plain_words);
                let [own_lead, other_lead] = leads;
                let is_in_step = !self.own.all[index].has_path || own_lead.eq(other_lead);
                match self.fit(index, other).filter(|_| is_in_step) {
                    Some((text, _)) => run.push((at, text)),
                    None => break false,
                }
            };
            let (mut beyond, misfit) = (0, self.own.all.get(at[0]).map(|own| own.group));
            for ([index, other], text) in run.into_iter().rev() {
                let value = &self.own.all[index];
                let is_near = self.own.all.get(start[0]).is_some_and(|anchor| {
                    anchor.group == value.group
                        && (value.has_path || anchor.line.abs_diff(value.line) <= NEAR)
                });
                // Otherwise it may belong to the line that does not fit.
                let is_near = is_near
                    && (value.has_path
                        || misfit != Some(value.group)
                        || loss::is_legible(self.own.text(index)));
                let is_firm = is_closed || is_near || !value.has_path && beyond >= CONFIRMING_LINES;
                self.near_anchors.extend(is_near.then_some(index));
                beyond += usize::from(text.contains(char::is_alphanumeric));
                self.propose(index, other, text, is_firm);
            }
        }
    }

    fn settle(mut self) -> Vec<Pairing> {
        let (own, other) = (self.own, self.other);
        let mut takers: HashMap<usize, Vec<usize>> = HashMap::default();
        for (&index, proposals) in &mut self.proposals {
            // Beside its own anchor, it owes nothing to a run that has come from elsewhere by chance.
            if self.near_anchors.contains(&index) {
                proposals.retain(|own| own.is_firm);
            }
            proposals.iter().for_each(|own| takers.entry(own.other).or_default().push(index));
        }
        let pairing = |index| {
            let proposals = self.proposals.remove(&index).unwrap_or_default();
            let is_own =
                |proposal: &Proposal| takers[&proposal.other].iter().all(|&own| own == index);
            let is_firm = proposals.iter().any(|own| own.is_firm)
                && (proposals.iter().all(is_own)
                    || self.anchors[index].is_some()
                    || loss::is_legible(own.text(index)));
            let mut texts: Vec<_> =
                proposals.into_iter().map(|own| (own.text, own.other)).collect();
            texts.dedup_by(|one, other| one.0 == other.0);
            Pairing { index, is_sure: is_firm && texts.len() == 1, texts }
        };
        let mut pairings: Vec<_> = own.damaged().map(pairing).collect();
        let open = pairings.iter().filter(|pairing| !pairing.is_sure);
        let rivals = other
            .rivals(&mut open.map(|open| (own.text(open.index).trim(), ANY_COLUMN)), str::trim);
        for Pairing { index, texts, is_sure } in pairings.iter_mut().filter(|own| !own.is_sure) {
            let text = own.text(*index);
            let all = rivals(text.trim(), ANY_COLUMN).indexes;
            let has_context = !texts.is_empty() || loss::is_distinctive(text);
            for &theirs in &all {
                let new = self.fit(*index, theirs).map(|(new, _)| (new, theirs));
                texts.extend(new.filter(|(new, _)| texts.iter().all(|(known, _)| known != new)));
            }
            // A record that the reference lacks may be someone else's.
            *is_sure = all.len() == 1
                && texts.len() == 1
                && loss::is_legible(text)
                && has_context
                && !own.all[*index].has_path
                && !self.new_records.contains(&record(own, *index));
        }
        pairings
    }
}

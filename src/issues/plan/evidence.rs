//! A first pass over a source, for what each column or other kin says about its own values.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::job::{self, Progress};
use crate::base::span::Span;
use crate::format::{Ending, Kin, Role};
use crate::issues::{Block, Walk, text_span};
use crate::repair::{
    self, DisguiseSample, Disguises, ExpectedWord, FontEvidence, KinSample, Precedents,
};
use crate::text::unicode::lines;

/// A source is read whole up to this size. Of a larger one, as much is read in stretches spread
/// evenly over it, so that the pass takes the same short time.
const MOST_BYTES: u64 = 16 << 20;
const STRETCHES: u64 = 512;
const LONGEST_BOM: u64 = 4;
/// The rest speak only as part of the whole.
const MOST_KIN: usize = 256;
/// How many values are judged in all, and at least of each kin.
const JUDGED: usize = 2_400;
const LEAST_JUDGED: usize = 24;

#[derive(Default)]
pub(in crate::issues) struct KinEvidence {
    document: Precedents,
    by_kin: BTreeMap<Kin, Precedents>,
    /// Of the kin that have any.
    disguises: BTreeMap<Kin, Disguises>,
    marks: QuestionMarks,
}

#[derive(Default)]
struct QuestionMarks {
    /// Of the values that are only question marks.
    lengths: BTreeSet<(Kin, usize)>,
    has_heading: bool,
    /// How far the other question marks of each kin speak for lost letters.
    weights: BTreeMap<Kin, i64>,
}

impl KinEvidence {
    pub fn gather(walk: Walk, expected: Option<&ExpectedWord>) -> Self {
        let Values { mut by_kin, others: mut all, samples, mut marks } = values(walk);
        marks.weights.retain(|_, weight| *weight > 0);
        let filled = by_kin.values().filter(|values| !values.is_empty()).count();
        let most = (JUDGED / filled.max(1)).max(LEAST_JUDGED);
        let expected = expected.into_iter();
        let assumed: Vec<_> = expected.flat_map(|expected| expected.chain.misreadings()).collect();
        let weigh = |values: KinSample| {
            let mut precedents = values.precedents(most);
            assumed.iter().for_each(|&misreading| precedents.assume(misreading));
            precedents
        };
        if filled <= 1 {
            std::mem::take(&mut by_kin).into_values().for_each(|values| all.merge(values));
        }
        by_kin.values().for_each(|values| all.merge(values.clone()));
        let by_kin = by_kin.into_iter().map(|(kin, values)| (kin, weigh(values))).collect();
        Self { document: weigh(all), by_kin, disguises: disguises(&samples), marks }
    }

    pub fn has_disguises(&self) -> bool {
        !self.disguises.is_empty()
    }

    pub fn disguises_of(&self, kin: Kin) -> Disguises {
        self.disguises.get(&kin).copied().unwrap_or_default()
    }

    /// Whether the values of `kin` that are only question marks were text. A placeholder for
    /// "unknown" would have one length, and would not be a heading.
    pub fn is_blanked(&self, kin: Kin) -> bool {
        self.marks.has_heading
            || self.marks.lengths.range((kin, 0)..(kin, usize::MAX)).nth(1).is_some()
    }

    /// The columns of names in which a question mark is a lost letter even at the edge of a word.
    pub fn with_lost_letters(&self) -> impl Iterator<Item = Kin> {
        self.marks.weights.keys().copied()
    }

    /// Those of `kin`, or of the whole document where it has too little to say, and which it is.
    pub fn for_kin(&self, kin: Kin) -> (Option<Kin>, &Precedents) {
        let own = self.by_kin.get(&kin).filter(|own| own.is_telling());
        own.map_or((None, &self.document), |own| (Some(kin), own))
    }
}

/// It keeps the lowest kin apart, so it is the same in whatever order it is gathered.
#[derive(Default)]
struct Values {
    by_kin: BTreeMap<Kin, KinSample>,
    others: KinSample,
    samples: BTreeMap<Kin, DisguiseSample>,
    marks: QuestionMarks,
}

impl Values {
    fn of_block(block: &Block) -> Self {
        let mut values = Self::default();
        values.add(block);
        values
    }

    fn add_stretch(&mut self, walk: Walk, near: Span) -> Option<()> {
        let (reader, is_first) = (walk.reader, near.start <= LONGEST_BOM);
        let mut block =
            Block::read(reader, Span::new(reader.boundary(near.start), reader.boundary(near.end)))
                .ok()?;
        if !is_first {
            block.text.drain(..lines::first_line_len(&block.text).unwrap_or(0));
        }
        dyn_clone::clone_box(walk.segmenter).segment(&block.text, Ending::Cut, &mut block.segments);
        let had_heading = self.marks.has_heading;
        self.add(&block);
        self.marks.has_heading &= is_first || had_heading;
        Some(())
    }

    fn add(&mut self, block: &Block) {
        let has_marks = block.text.contains('?');
        for site in block.sites() {
            let (text, label) = (site.value.text, site.value.label);
            self.of_kin(label.kin).add(text);
            if label.role == Role::Prose
                && let Some(sample) = self.sample_of(label.kin)
            {
                sample.add(text);
            }
            if let Some(len) = repair::blank_length(text) {
                self.marks.lengths.insert((label.kin, len));
                self.marks.has_heading |= label.role == Role::Heading;
            } else if has_marks && label.role == Role::Prose && text.contains('?') {
                let weight = self.marks.weights.entry(label.kin).or_default();
                // So much settles it, and a file of nothing but questions stays quick.
                *weight += if weight.abs() < 50 { repair::weight_of_marks(text) } else { 0 };
            }
        }
    }

    fn of_kin(&mut self, kin: Kin) -> &mut KinSample {
        if self.by_kin.len() == MOST_KIN && !self.by_kin.contains_key(&kin) {
            match self.by_kin.last_entry().filter(|last| *last.key() > kin) {
                Some(last) => self.others.merge(last.remove()),
                None => return &mut self.others,
            }
        }
        self.by_kin.entry(kin).or_default()
    }

    fn sample_of(&mut self, kin: Kin) -> Option<&mut DisguiseSample> {
        if self.samples.len() == MOST_KIN && !self.samples.contains_key(&kin) {
            self.samples.last_entry().filter(|last| *last.key() > kin)?.remove();
        }
        Some(self.samples.entry(kin).or_default())
    }

    fn absorb(&mut self, later: Self) {
        for (kin, sample) in later.samples {
            if let Some(own) = self.sample_of(kin) {
                own.merge(sample);
            }
        }
        later.by_kin.into_iter().for_each(|(kin, values)| self.of_kin(kin).merge(values));
        self.others.merge(later.others);
        self.marks.lengths.extend(later.marks.lengths);
        self.marks.has_heading |= later.marks.has_heading;
        for (kin, weight) in later.marks.weights {
            *self.marks.weights.entry(kin).or_default() += weight;
        }
    }
}

/// A font that some kin have established holds for the others that suspect it. The kin of a page
/// or of JSON can each be too few, so they are also asked together.
fn disguises(samples: &BTreeMap<Kin, DisguiseSample>) -> BTreeMap<Kin, Disguises> {
    let samples: Vec<_> = samples.iter().collect();
    // Threads cost more than a few samples do.
    let runs = job::map_in_parallel(&Vec::from_iter(samples.chunks(8)), |run| {
        Vec::from_iter(run.iter().map(|(kin, sample)| (**kin, sample.judged())))
    });
    let mut found = runs.concat();
    found.retain(|(_, disguises)| *disguises != Disguises::default());
    let mut together = DisguiseSample::default();
    samples
        .iter()
        .filter(|(kin, _)| found.iter().any(|other| other.0 == **kin))
        .for_each(|(_, sample)| together.merge((*sample).clone()));
    if let FontEvidence::Established(font) = together.judged().font {
        let suspecting =
            found.iter_mut().filter(|(_, own)| own.font == FontEvidence::Suspected(font));
        suspecting.for_each(|(_, own)| own.font = FontEvidence::Established(font));
    }
    found.into_iter().collect()
}

/// A failed read ends the pass. It ends the work that the evidence is for, too.
fn values(walk: Walk) -> Values {
    let (mut values, all) = (Values::default(), text_span(walk.reader));
    if all.len() <= MOST_BYTES || !walk.segmenter.starts_at_any_line() {
        let _ = walk.up_to(all.start + MOST_BYTES).run(
            &Progress::default(),
            Values::of_block,
            |_, later| {
                values.absorb(later);
                Ok(())
            },
        );
    } else {
        let starts: Vec<_> =
            (0..STRETCHES).map(|number| all.start + all.len() / STRETCHES * number).collect();
        let gather = |starts: &[u64]| {
            let mut values = Values::default();
            starts
                .iter()
                .try_for_each(|&start| {
                    values.add_stretch(walk, Span::at(start, MOST_BYTES / STRETCHES))
                })
                .map(|()| values)
        };
        let _ = job::in_order(starts.chunks(16), gather, |later| {
            later.map(|later| values.absorb(later)).ok_or(())
        });
    }
    values
}

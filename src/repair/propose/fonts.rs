//! Text that was typed in a legacy font: which of its words are, and whether that is sure.

use std::collections::BTreeMap;

use crate::read::font::Font;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::words::best_labels;
use crate::repair::{Diagnosis, Layer, Repair};
use crate::text::fonts::{self, Redrawn};

/// In bits: what speaks for each word of a text whose font is named, is borne out by its kin, or neither.
const FOR_A_NAMED_FONT: f32 = 20.0;
const FOR_AN_ESTABLISHED_FONT: f32 = 9.0;
const FOR_A_SUPPOSED_FONT: f32 = 5.0;
/// In bits: for going from a word in the font to one that is not, or back.
const TURN: f32 = 4.0;
/// That is for names, which read badly either way. A word that reads as English gets this share of it.
const SHARE_FOR_ENGLISH: f32 = 0.25;
/// In bits: the evidence at which a font is likely for a text alone, is worth a look, and is listed at all.
const LIKELY: f32 = 30.0;
const POSSIBLE: f32 = 18.0;
const FAINTEST: f32 = -9.0;
/// In bits: a value with this much speaks for a font.
const SPEAKING: f32 = 4.0;
/// A font is established by this many such values, with this much evidence in all.
const LEAST_SPEAKING: usize = 3;
const LEAST_EVIDENCE: f32 = 70.0;
/// They have to be this share of their kin, unless each is likely by itself.
const LEAST_SHARE: f32 = 0.5;

/// What is known about the font of a value, apart from its own text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FontEvidence {
    /// Its kin speak for none.
    #[default]
    Absent,
    /// It has no kin.
    Unknown,
    /// Too few of its kin speak for it.
    Suspected(Font),
    Established(Font),
    /// It heads kin that are in this font.
    Heading(Font),
    /// By the user, or by a face name.
    Named(Font),
}

impl FontEvidence {
    /// `values` are a fair sample of distinct kin, and what each speaks for.
    pub(in crate::repair) fn among(values: &[Option<(Font, f32)>]) -> Self {
        let mut speaking: BTreeMap<Font, Vec<f32>> = BTreeMap::new();
        for &(font, evidence) in
            values.iter().flatten().filter(|(_, evidence)| *evidence >= SPEAKING)
        {
            speaking.entry(font).or_default().push(evidence);
        }
        let total = |evidence: &[f32]| evidence.iter().sum::<f32>();
        let Some((&font, evidence)) =
            speaking.iter().max_by(|one, other| total(one.1).total_cmp(&total(other.1)))
        else {
            return Self::Absent;
        };
        let likely = evidence.iter().filter(|&&evidence| evidence >= LIKELY).count();
        let is_common = evidence.len() as f32 >= LEAST_SHARE * values.len() as f32;
        match likely >= LEAST_SPEAKING
            || is_common && evidence.len() >= LEAST_SPEAKING && total(evidence) >= LEAST_EVIDENCE
        {
            true => Self::Established(font),
            false if likely > 0 || is_common && total(evidence) >= POSSIBLE => {
                Self::Suspected(font)
            }
            false => Self::Absent,
        }
    }

    pub fn is_sure(self) -> bool {
        matches!(self, Self::Established(_) | Self::Heading(_) | Self::Named(_))
    }
}

/// Adds what a font makes of `text` to the `diagnosis` of its misreadings.
pub(in crate::repair) fn consider(text: &str, evidence: FontEvidence, diagnosis: &mut Diagnosis) {
    match evidence {
        FontEvidence::Absent => {}
        FontEvidence::Named(font) => apply(text, font, FOR_A_NAMED_FONT, diagnosis),
        FontEvidence::Established(font) => apply(text, font, FOR_AN_ESTABLISHED_FONT, diagnosis),
        FontEvidence::Heading(font) => apply(text, font, 0.0, diagnosis),
        FontEvidence::Suspected(font) => {
            offer(text, font, fonts::evidence(font, text) + SPEAKING, diagnosis)
        }
        FontEvidence::Unknown => fonts::likeliest(text)
            .into_iter()
            .for_each(|(font, evidence)| offer(text, font, evidence, diagnosis)),
    }
}

fn apply(text: &str, font: Font, bias: f32, diagnosis: &mut Diagnosis) {
    let mut best = edits(text, font, bias);
    // Text in a font can be garbled as any other can. It also spells UTF-8 by chance.
    if let Some(outer) = &diagnosis.sure {
        let middle = outer.result(text);
        let (inner, gain) = edits(&middle, font, bias);
        let cost = |text: &str| {
            fonts::words(text).map(|word| fonts::cost_as_it_stands(&text[word])).sum::<f32>()
        };
        if best.0.is_empty() || cost(&middle) - gain < cost(text) - best.1 - bias {
            best.0 = edit::stack(&outer.edits, &middle, &inner);
        }
    }
    if let Some(sure) = Repair::of(best.0) {
        *diagnosis = Diagnosis { sure: Some(sure), ..Diagnosis::default() };
    }
}

fn offer(text: &str, font: Font, evidence: f32, diagnosis: &mut Diagnosis) {
    if evidence < FAINTEST {
        return;
    }
    let bias = if evidence < POSSIBLE { FOR_A_NAMED_FONT } else { FOR_A_SUPPOSED_FONT };
    let Some(repair) = Repair::of(edits(text, font, bias).0) else { return };
    let repair = Repair { is_likely: evidence >= LIKELY, is_remote: evidence < POSSIBLE, ..repair };
    diagnosis.add_rival(text, repair, evidence);
}

/// Those for the words that read better in `font`, and in bits by how much they do.
fn edits(text: &str, font: Font, bias: f32) -> (Vec<Edit>, f32) {
    let words: Vec<Redrawn> = fonts::redraw(font, text).collect();
    let has_letters = |word: &Redrawn| {
        text[word.range.clone()].contains(|c: char| !c.is_ascii_digit() && !".,:-/+%".contains(c))
    };
    if !words.iter().any(has_letters) {
        return (Vec::new(), 0.0);
    }
    let gains: Vec<f32> = words
        .iter()
        .map(|word| {
            word.gain
                + if is_wordlike(&text[word.range.clone()]) {
                    bias * SHARE_FOR_ENGLISH
                } else {
                    bias
                }
        })
        .collect();
    let labels = best_labels(&gains, &vec![TURN; words.len() - 1]);
    let chosen: Vec<_> = words
        .into_iter()
        .zip(labels)
        .filter_map(|(word, is_in_font)| is_in_font.then_some(word))
        .collect();
    let gain = chosen.iter().map(|word| word.gain).sum();
    let mut edits: Vec<_> =
        chosen.into_iter().map(|word| Edit::new(word.range, word.text, Fidelity::Exact)).collect();
    edit::label(&mut edits, Layer::Font { font });
    (edits, gain)
}

fn is_wordlike(word: &str) -> bool {
    let letters = word.trim_end_matches(['.', ',', ':']);
    let is_acronym = letters.len() > 1 && letters.bytes().all(|byte| byte.is_ascii_uppercase());
    !letters.is_empty()
        && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (is_acronym || fonts::is_ordinary_ascii(&format!("{letters} ").to_lowercase()))
}

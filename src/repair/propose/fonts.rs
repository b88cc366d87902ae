//! Text that was typed in a legacy font: which of its words are, and whether that is sure.

use crate::read::font::Font;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::attempt::Attempt;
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
/// In bits: the evidence at which a font is suspected of many values, and is tried at all.
const POSSIBLE: f32 = 18.0;
const FAINTEST: f32 = -9.0;
/// In bits: a value with this much speaks for a font.
const SPEAKING: f32 = 4.0;
/// A font is established by this many such values, with this much evidence in all.
const LEAST_SPEAKING: usize = 3;
const LEAST_EVIDENCE: f32 = 70.0;
/// They have to be this share of their kin, or a smaller one if each is sure by itself. Markup and
/// code have a few lines that read well in some font.
const LEAST_SHARE: f32 = 0.5;
const LEAST_SURE_SHARE: f32 = 0.2;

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
    /// `values` are a fair sample of distinct kin: what each speaks for, how much, and whether it is
    /// sure by itself.
    pub(in crate::repair) fn among(values: &[Option<(Font, f32, bool)>]) -> Self {
        let speaking = |font: Font| {
            values.iter().flatten().filter(move |own| own.0 == font && own.1 >= SPEAKING)
        };
        let total = |font: Font| speaking(font).map(|own| own.1).sum::<f32>();
        let Some(font) = Font::all().max_by(|&one, &other| total(one).total_cmp(&total(other)))
        else {
            return Self::Absent;
        };
        let (count, sure) = (speaking(font).count(), speaking(font).filter(|own| own.2).count());
        let is_common = count as f32 >= LEAST_SHARE * values.len() as f32;
        match sure >= LEAST_SPEAKING && sure as f32 >= LEAST_SURE_SHARE * values.len() as f32
            || is_common && count >= LEAST_SPEAKING && total(font) >= LEAST_EVIDENCE
        {
            true => Self::Established(font),
            false if sure > 0 || is_common && total(font) >= POSSIBLE => Self::Suspected(font),
            false => Self::Absent,
        }
    }

    pub fn is_sure(self) -> bool {
        matches!(self, Self::Established(_) | Self::Heading(_) | Self::Named(_))
    }
}

/// What the font that `text` may be in makes of it.
pub(in crate::repair) fn attempt(text: &str, known: FontEvidence) -> Option<Attempt> {
    let (font, evidence) = match known {
        FontEvidence::Suspected(font) => (font, fonts::evidence(font, text) + SPEAKING),
        FontEvidence::Unknown => fonts::likeliest(text)?,
        _ => return None,
    };
    let bias = if evidence < POSSIBLE { FOR_A_NAMED_FONT } else { FOR_A_SUPPOSED_FONT };
    let edits = (evidence > FAINTEST).then(|| edits(text, font, bias).0)?;
    (!edits.is_empty()).then(|| Attempt::guess(Layer::Font { font }, edits, evidence))
}

/// Puts a font that is beyond doubt in place of the `diagnosis` of the text's misreadings.
pub(in crate::repair) fn apply_if_sure(text: &str, known: FontEvidence, diagnosis: &mut Diagnosis) {
    match known {
        FontEvidence::Named(font) => apply(text, font, FOR_A_NAMED_FONT, diagnosis),
        FontEvidence::Established(font) => apply(text, font, FOR_AN_ESTABLISHED_FONT, diagnosis),
        FontEvidence::Heading(font) => apply(text, font, 0.0, diagnosis),
        FontEvidence::Absent | FontEvidence::Unknown | FontEvidence::Suspected(_) => {}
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

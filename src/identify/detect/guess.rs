//! The outcome of detection: candidates with their confidence, and the reasons.

use super::scored::{Rendering, Scored};
use super::{Backing, Fit, Hints, Sample};
use crate::identify::evidence::EvidenceKind;
use crate::read::charset::Charset;
use crate::text::language::{self, Language};

const MOST_CANDIDATES: usize = 5;
/// A runner-up with this much confidence makes it a close call.
const CLOSE: f64 = 0.15;
/// The confidence of a rule that holds, of one that rests on little or has faults, and of one that rests
/// on little and gives no writing.
const SUREST: f64 = 0.999;
const NEARLY_SURE: f64 = 0.98;
const LIKELY: f64 = 0.9;
/// A reading with this much of the weight of the best could be right.
const POSSIBLE: f64 = 0.02;
/// How much worse than the best the declared encoding has to read, to be contradicted.
const BELYING_FACTOR: f32 = 1.3;
const BELYING_BITS: f32 = 20.0;
/// In bits: the evidence that it takes against the label of an encoding for the same language. Programs
/// and people often name one of those for another.
const BELYING_A_SIBLING: f32 = 6.0;

/// The rule that settled a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Ascii,
    /// The BOM, or the rhythm of UTF-16 or UTF-32.
    WidePattern,
    Utf8Structure,
    Escapes,
    Language,
}

#[derive(Clone, Debug)]
pub struct EncodingCandidate {
    pub charset: Charset,
    /// The chance that it gives the right text.
    pub confidence: f64,
    pub language: Option<Language>,
    pub reason: Reason,
}

impl EncodingCandidate {
    pub fn without_language(self) -> Self {
        let reason = match self.reason {
            Reason::MostLike(..) | Reason::MostLikeDespiteFaults(..) => Reason::MostLikeWriting,
            Reason::CouldBe(..) | Reason::HardlyLike(_) => Reason::LessLikeWriting,
            other => other,
        };
        Self { language: None, reason, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Declared(EvidenceKind),
    OnlyAscii,
    Rhythm { bytes: u64 },
    Escapes,
    Structure(Fit),
    InFont(crate::read::font::Font),
    MostLikeWriting,
    LessLikeWriting,
    MostLike(Language, Option<Backing>),
    MostLikeDespiteFaults(Language, Option<Backing>),
    CouldBe(Language, Option<Backing>),
    HardlyLike(Language),
    Malformed,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub charset: Charset,
    pub basis: Basis,
    /// Best first, each with another text.
    pub candidates: Vec<EncodingCandidate>,
    /// In a close call: what the best reading has, and what the runner-up has in its place.
    pub differences: Vec<(String, String)>,
    /// Whether the declared encoding makes far worse writing of the bytes.
    pub belies_declared: bool,
}

impl Guess {
    /// For text that we encoded ourselves, whatever it looks like.
    pub fn of_known_utf8(sample: &Sample) -> Self {
        let basis =
            if sample.utf8_fit().non_ascii == 0 { Basis::Ascii } else { Basis::Utf8Structure };
        Self::by_structure(sample, Charset::UTF_8, basis)
    }

    pub(super) fn by_structure(sample: &Sample, charset: Charset, basis: Basis) -> Self {
        let mut confidence = SUREST;
        let reason = match basis {
            Basis::Ascii => Reason::OnlyAscii,
            Basis::WidePattern => Reason::Rhythm { bytes: charset.code_unit() },
            Basis::Escapes => Reason::Escapes,
            _ => {
                let fit =
                    if charset == Charset::UTF_8 { sample.utf8_fit() } else { sample.fit(charset) };
                confidence = match fit.non_ascii {
                    ..3 if fit.malformed > 0 || !sample.reads_as_writing(charset) => LIKELY,
                    ..3 => NEARLY_SURE,
                    _ if fit.malformed > 0 => NEARLY_SURE,
                    _ => SUREST,
                };
                Reason::Structure(fit)
            }
        };
        let words = sample.words(charset);
        let language = words.contains(char::is_alphabetic).then(|| language::identify(&words).0);
        let candidates = vec![EncodingCandidate { charset, confidence, language, reason }];
        Self { charset, basis, candidates, differences: Vec::new(), belies_declared: false }
    }

    pub(super) fn by_language(sample: &Sample, ranked: &[Scored], hints: &Hints) -> Self {
        let best = &ranked[0];
        let weight = |scored: &Scored| f64::from(scored.odds - best.odds).exp2();
        let total: f64 = ranked.iter().map(weight).sum();
        let describe = |(place, scored): (usize, &Scored)| {
            let (charset, language) = (exact_name(sample, scored.charsets[0]), scored.language);
            let backing = hints.backing(charset, language);
            let believable = scored.believable_language();
            let reason = match (place, scored.text.matches('\u{FFFD}').count()) {
                _ if let Rendering::Font(font) = scored.rendering => Reason::InFont(font),
                (0, 0) if believable.is_none() => Reason::MostLikeWriting,
                (_, 0) if believable.is_none() => Reason::LessLikeWriting,
                (0, 0) => Reason::MostLike(language, backing),
                (0, _) => Reason::MostLikeDespiteFaults(language, backing),
                (_, 0) if weight(scored) > POSSIBLE => Reason::CouldBe(language, backing),
                (_, 0) => Reason::HardlyLike(language),
                (_, _) => Reason::Malformed,
            };
            EncodingCandidate {
                charset,
                confidence: (weight(scored) / total * SUREST * 1e4).round() / 1e4,
                language: believable,
                reason,
            }
        };
        let candidates: Vec<_> =
            ranked.iter().take(MOST_CANDIDATES).enumerate().map(describe).collect();
        let rival = ranked.get(1).filter(|_| candidates[1].confidence >= CLOSE);
        let declared = ranked.iter().find(|scored| {
            hints.declared.is_some_and(|declared| scored.charsets.contains(&declared))
        });
        // A language that we lack reads badly in its own encoding too, so the gap must be wide.
        let is_far_worse = |declared: &Scored| {
            best.text.chars().count() >= 16
                && declared.cost() > best.cost().max(0.0) * BELYING_FACTOR + BELYING_BITS
        };
        let is_for_a_sibling = |declared: &Scored| {
            let family = |charset: Charset| charset.languages().split(':').next();
            best.evidence() - declared.evidence() > BELYING_A_SIBLING
                && best.rendering == Rendering::Plain
                && hints.declared.is_some_and(|named| family(named) == family(best.charsets[0]))
        };
        let belies_declared =
            declared.is_some_and(|own| is_far_worse(own) || is_for_a_sibling(own));
        Self {
            charset: candidates[0].charset,
            basis: Basis::Language,
            differences: rival
                .map(|rival| differences(&best.text, &rival.text))
                .unwrap_or_default(),
            candidates,
            belies_declared,
        }
    }

    pub fn is_in_font(&self) -> bool {
        matches!(self.best().reason, Reason::InFont(_))
    }

    pub fn best(&self) -> &EncodingCandidate {
        &self.candidates[0]
    }
}

/// GBK and gb18030 are one decoder, but only the second name covers four-byte sequences.
fn exact_name(sample: &Sample, charset: Charset) -> Charset {
    let is_long = |pair: &[u8]| {
        pair[0] > 0x80 && pair[1].is_ascii_digit() && pair[2] > 0x80 && pair[3].is_ascii_digit()
    };
    if charset.name() == "GBK" && sample.head().windows(4).any(is_long) {
        Charset::GB18030
    } else {
        charset
    }
}

fn differences(ours: &str, theirs: &str) -> Vec<(String, String)> {
    const MOST_SHOWN: usize = 8;
    let mut pairs: Vec<(String, String)> = if ours.chars().count() == theirs.chars().count() {
        ours.chars().zip(theirs.chars()).map(|(one, other)| (one.into(), other.into())).collect()
    } else {
        ours.split(' ')
            .zip(theirs.split(' '))
            .map(|(one, other)| (one.into(), other.into()))
            .collect()
    };
    let mut seen = std::collections::HashSet::new();
    pairs.retain(|pair| pair.0 != pair.1 && seen.insert(pair.clone()));
    pairs.truncate(MOST_SHOWN);
    pairs
}

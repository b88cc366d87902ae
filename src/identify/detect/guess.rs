//! The outcome of detection: candidates with their confidence, and the reasons.

use super::legacy::Scored;
use super::{Backing, Fit, Hints, Sample};
use crate::identify::evidence::EvidenceKind;
use crate::read::charset::Charset;
use crate::text::language::{self, Language};

/// The model is surer than it should be. `tools/training/score_detection.py` shows how well this
/// mends it.
const TEMPERATURE: f32 = 1.7;
const MOST_CANDIDATES: usize = 5;
/// A runner-up with this much confidence makes it a close call.
const CLOSE: f64 = 0.15;
/// The confidence of a rule that holds, and of one that rests on little or has faults.
const SUREST: f64 = 0.999;
const NEARLY_SURE: f64 = 0.98;
/// A reading with this much of the weight of the best could be right.
const POSSIBLE: f64 = 0.02;
/// How much worse than the best the declared encoding has to read, to be contradicted.
const BELYING_FACTOR: f32 = 1.3;
const BELYING_BITS: f32 = 20.0;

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
                if fit.malformed > 0 || fit.non_ascii < 3 {
                    confidence = NEARLY_SURE;
                }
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
        let weight = |scored: &Scored| {
            let lead = (scored.cost - best.cost) / repeats(&best.text, &scored.text);
            f64::from(-lead / TEMPERATURE).exp2()
        };
        let mut likeliest: Vec<_> = ranked.iter().map(|scored| (weight(scored), scored)).collect();
        let total: f64 = likeliest.iter().map(|each| each.0).sum();
        let describe = |(place, scored): (usize, &Scored)| {
            let (charset, language) = (exact_name(sample, scored.charsets[0]), scored.language);
            let backing = hints.backing(charset, language);
            let believable = scored.believable_language();
            let reason = match (place, scored.text.matches('\u{FFFD}').count()) {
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
        likeliest.sort_by(|one, other| other.0.total_cmp(&one.0));
        let likeliest: Vec<_> = likeliest.iter().take(MOST_CANDIDATES).map(|each| each.1).collect();
        let candidates: Vec<_> = likeliest.iter().copied().enumerate().map(describe).collect();
        let rival = likeliest.get(1).filter(|_| candidates[1].confidence >= CLOSE);
        let declared = ranked.iter().find(|scored| {
            hints.declared.is_some_and(|declared| scored.charsets.contains(&declared))
        });
        // A language that we lack reads badly in its own encoding too, so the gap must be wide.
        let belies_declared = best.text.chars().count() >= 16
            && declared.is_some_and(|declared| {
                declared.cost > best.cost.max(0.0) * BELYING_FACTOR + BELYING_BITS
            });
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

    pub fn best(&self) -> &EncodingCandidate {
        &self.candidates[0]
    }
}

/// How often, on average, each difference between two readings comes. One byte that comes again and
/// again is one observation, since the model errs about it in the same way each time.
fn repeats(ours: &str, theirs: &str) -> f32 {
    if theirs.is_empty() || ours.chars().count() != theirs.chars().count() {
        return 1.0;
    }
    let pairs = ours.chars().zip(theirs.chars());
    let mut differing: Vec<char> =
        pairs.filter(|pair| pair.0 != pair.1).map(|pair| pair.0).collect();
    let all = differing.len();
    differing.sort_unstable();
    differing.dedup();
    all.max(1) as f32 / differing.len().max(1) as f32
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

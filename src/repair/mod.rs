//! Chains of misreadings, found and undone. `docs/repair.md` gives the method.
//!
//! Each folder imports only those before it: `propose`, `triage`, `score`, `column`. This file and
//! `layers` put them together.

mod alone;
mod chain;
mod column;
mod diagnosis;
mod edit;
mod gaps;
mod layers;
mod outcome;
mod propose;
mod score;
#[cfg(test)]
mod tests;
mod triage;
mod values;

pub use alone::{gives_cause, sure_result};
pub use chain::{Alteration, Chain, Escape, Layer, Mangling};
pub use column::disguises::{DisguiseSample, Disguises};
pub use column::kin::KinSample;
pub use column::precedents::Precedents;
pub use diagnosis::{Diagnosis, Repair};
pub use edit::{Edit, Fidelity, apply, places_after};
pub use gaps::{
    blank_length, gaps, marks_in_a_name, may_have_question_gaps, question_gaps, weight_of_marks,
};
pub use layers::settled;
pub use outcome::Outcome;
pub use propose::escapes::may_have_escapes;
pub use propose::expected::ExpectedWord;
pub use propose::fonts::FontEvidence;
#[cfg(feature = "internals")]
pub use score::fitting::{MEASURE_NAMES, describe_candidates};
pub use score::search::Effort;
pub use triage::is_plain;
pub use values::ColumnEvidence;

pub use crate::text::misreading::Misreading;
use crate::text::mixups;
use crate::text::unicode::clean;
use diagnosis::MOST_OFFERS;
use layers::explanations;
use propose::attempt::Attempt;
use propose::fonts;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub effort: Effort,
    pub precedents: &'a Precedents,
    pub font: FontEvidence,
    /// Whether even plain text may have been mangled.
    pub seeks_manglings: bool,
    pub offers_escapes: bool,
    /// The markers of escapes that have been undone already. What still looks like one is meant so.
    pub undone_escapes: &'a [u8],
    /// Whether it is a table's cell, in which even `&amp;` is out of place.
    pub is_cell: bool,
}

impl Options<'_> {
    pub const ALONE: Self = Self {
        effort: Effort::Thorough,
        precedents: Precedents::NONE,
        font: FontEvidence::Unknown,
        seeks_manglings: true,
        offers_escapes: true,
        undone_escapes: b"",
        is_cell: false,
    };
}

/// The cheap test: whether there is surely nothing to find, nor any gap.
pub fn is_ordinary(text: &str, options: Options) -> bool {
    if_ordinary(text, options).is_some()
}

/// The same, with the cleaning steps that may have work in such a text.
#[inline]
pub fn if_ordinary(text: &str, options: Options) -> Option<clean::Steps> {
    let may_pass = options.effort == Effort::Bulk
        && options.precedents.has_only_classic()
        && options.font == FontEvidence::Absent
        && !options.seeks_manglings
        && !(options.offers_escapes && may_have_escapes(text));
    may_pass.then(|| triage::if_ordinary(text))?
}

/// Judges a line or a cell, each part of which is evidence for the rest.
pub fn diagnose(text: &str, options: Options) -> Diagnosis {
    let mut diagnosis = explanations(text, options);
    let covered = |repair: &Repair| repair.edits.iter().map(|edit| edit.range.len()).sum::<usize>();
    if let Some(repair) = recomposed(text, options)
        .filter(|repair| covered(repair) > diagnosis.sure.as_ref().map_or(0, covered))
    {
        diagnosis = Diagnosis { sure: Some(repair), ..Diagnosis::default() };
    }
    fonts::apply_if_sure(text, options.font, &mut diagnosis);
    if options.offers_escapes && may_have_escapes(text) {
        let offers = unescaped(text, options);
        diagnosis.offers.splice(..0, offers);
        diagnosis.offers.truncate(MOST_OFFERS);
    }
    diagnosis
}

/// The sure repair of mojibake whose accents were taken apart afterwards, as macOS does to names.
fn recomposed(text: &str, options: Options) -> Option<Repair> {
    // Every accent of that kind starts with one of these bytes.
    memchr::memchr2(0xCC, 0xCD, text.as_bytes())?;
    let fixes = clean::fixes(clean::Step::Nfc, text, clean::Writing::default()).into_iter();
    let composing: Vec<_> =
        fixes.map(|(range, new)| Edit::new(range, new.into(), Fidelity::Exact)).collect();
    let composed = apply(text, 0..text.len(), &composing);
    let inner = (!composing.is_empty()).then(|| explanations(&composed, options).sure)??;
    let mut edits = edit::stack(&composing, &composed, &inner.edits);
    edits.retain(|edit| !edit.chain.0.is_empty());
    Repair::of(edits)
}

/// The escapes undone, with the sure repair of what they hid and then its rivals.
fn unescaped(text: &str, options: Options) -> Vec<Repair> {
    let (mut edits, mut plain) = (Vec::new(), text.to_owned());
    let is_out_of_place = |kind: &Escape| {
        !options.undone_escapes.contains(&kind.marker())
            && (options.is_cell || *kind != Escape::MarkupEntity)
    };
    for escaped_as in Escape::all().filter(is_out_of_place) {
        let mut found = escaped_as.find(&plain);
        if !found.is_empty() {
            edit::label(&mut found, Layer::Escaped { escaped_as });
            edits = edit::stack(&edits, &plain, &found);
            plain = apply(&plain, 0..plain.len(), &found);
        }
    }
    if edits.is_empty() {
        return Vec::new();
    }
    let Diagnosis { sure, offers, .. } = explanations(&plain, options);
    let first =
        Repair::of(edit::stack(&edits, &plain, sure.as_ref().map_or(&[], |sure| &sure.edits)));
    let rival = |offer: Repair| {
        Some(Repair {
            is_likely: false,
            is_remote: !offer.is_likely,
            ..Repair::of(edit::stack(&edits, &plain, &offer.edits))?
        })
    };
    first
        .into_iter()
        .chain(offers.into_iter().filter(|offer| !offer.is_remote).filter_map(rival))
        .collect()
}

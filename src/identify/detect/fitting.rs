//! What `tools/training/fit_detection.py` needs to know about the explanations of some bytes.

use super::excerpt::Family;
use super::scored::{self, ReadingMeasures};
use super::{Hints, Sample, legacy};
use crate::read::source::{Origin, Source};

/// In the order of the values that [`describe_readings`] gives.
pub const READING_MEASURE_NAMES: &[&str] = ReadingMeasures::NAMES;

/// For each that is weighed: its encoding, the number of its kind, and its measures.
pub fn describe_readings(bytes: Vec<u8>) -> Vec<(&'static str, usize, Vec<f32>)> {
    let sample = Sample::quick(&Source::from_bytes(Origin::PastedBytes, bytes));
    let (mut found, len) = legacy::explanations(&sample, Family::Ascii, &Hints::within(&sample));
    let listed = scored::shortlist(&mut found);
    let each = found[..listed].iter();
    each.map(|own| (own.charsets[0].name(), own.kind(), own.measures(&found[0], len).values()))
        .collect()
}

//! What `tools/training/fit_weights.py` needs to know about the candidates for a text.

use serde::Serialize;

use crate::repair::Effort;
use crate::repair::score::search::{self, Query};
use crate::repair::score::weights::Measures;

/// In the order of [`DescribedCandidate`]'s values.
pub const MEASURE_NAMES: &[&str] = Measures::NAMES;

/// A candidate's result, its kind and its measures.
#[derive(Serialize)]
pub struct DescribedCandidate(String, String, Vec<f32>);

/// `stages` are a text, and then what it is with each of its layers taken off. Gives the candidates
/// for each stage that the right candidates lead to.
pub fn describe_candidates(stages: &[String]) -> Vec<Vec<DescribedCandidate>> {
    let mut query = Query { effort: Effort::Thorough, last: None, swaps: &[] };
    let mut described = Vec::new();
    for (index, text) in stages.iter().enumerate() {
        let found = search::candidates(text, query);
        let right = found.iter().find(|found| stages.get(index + 1) == Some(&found.result));
        query.last = right.map(|right| right.attempt.misreading.family());
        let each = found.into_iter().map(|found| {
            DescribedCandidate(found.result, format!("{:?}", found.kind), found.measures.values())
        });
        described.push(each.collect());
        if query.last.is_none() {
            break;
        }
    }
    described
}

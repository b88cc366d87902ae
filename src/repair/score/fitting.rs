//! What `tools/training/fit_weights.py` needs to know about the candidates for a text.

use serde::Serialize;

use crate::repair::FontEvidence;
use crate::repair::score::search::{self, Effort, FurtherKinds, Query};
use crate::repair::score::weights::Measures;

/// In bits: a wrong candidate with these odds teaches nothing.
const HOPELESS: f32 = -24.0;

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
        let mut found = search::candidates(text, query);
        if index == 0 {
            let all = FurtherKinds { altered: true, mangled: true, font: FontEvidence::Unknown };
            search::add_further(text, all, &mut found);
        }
        let right = found.iter().find(|found| stages.get(index + 1) == Some(&found.result));
        query.last = right.and_then(|right| right.family());
        found.retain(|found| found.odds > HOPELESS || stages.contains(&found.result));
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

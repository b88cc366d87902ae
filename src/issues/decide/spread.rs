//! Making sure that an answer for one row fits no other.

use std::collections::BTreeSet;

use crate::base::job::Progress;
use crate::format::Kin;
use crate::issues::decisions::row_keys::Shapes;
use crate::issues::{AnswerContext, Block, Plan, Stop};

/// What is meant to fit one value alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::issues) enum SingleFit {
    /// One with this text, in this context.
    Value(String, AnswerContext),
    /// One of this kin in this context, whatever its text.
    Row(Kin, AnswerContext),
}

/// Those of the `claims` that fit more than one value.
pub(in crate::issues) fn fitting_several(
    claims: &BTreeSet<SingleFit>,
    plan: &Plan,
    progress: &Progress,
) -> Result<BTreeSet<SingleFit>, Stop> {
    let (mut shapes, mut texts, mut kins) = (Shapes::default(), BTreeSet::new(), BTreeSet::new());
    for claim in claims {
        let (SingleFit::Value(_, context) | SingleFit::Row(_, context)) = claim;
        context.row.iter().for_each(|key| shapes.add(key));
        match claim {
            SingleFit::Value(text, _) => texts.insert(text.as_str()),
            SingleFit::Row(kin, _) => kins.insert(*kin),
        };
    }
    let fitting = |block: &Block| {
        let mut found = Vec::new();
        for site in block.sites() {
            let (text, kin) = (site.value.text, site.value.label.kin);
            if texts.contains(text) || kins.contains(&kin) {
                for context in shapes.contexts(&site, &plan.column_keys) {
                    found.extend(claims.get(&SingleFit::Value(text.into(), context.clone())));
                    found.extend(claims.get(&SingleFit::Row(kin, context)));
                }
            }
        }
        found
    };
    let (mut once, mut again) = (BTreeSet::new(), BTreeSet::new());
    if !claims.is_empty() {
        plan.walk().run(progress, fitting, |_, found| {
            again.extend(found.into_iter().filter(|&claim| !once.insert(claim)));
            Ok(())
        })?;
    }
    Ok(again.into_iter().cloned().collect())
}

/// The answers for one row that fit several in the text of `plan`, and so hold for none.
pub(in crate::issues) fn spread_answers(plan: &Plan) -> BTreeSet<SingleFit> {
    let for_rows =
        plan.choices.decisions.answers.for_texts().filter(|(_, context, _)| context.row.is_some());
    let claims = for_rows
        .map(|(text, context, _)| SingleFit::Value(text.clone(), context.clone()))
        .collect();
    // A text that cannot be read to its end has no row that is known to be the only one.
    fitting_several(&claims, plan, &Progress::default()).unwrap_or(claims)
}

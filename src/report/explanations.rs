//! What may have happened to a value, ranked.

use super::phrase::capitalised;
use crate::issues::Case;
use crate::issues::{ChangeExcerpt, Decisions, Ruling};
use crate::repair::{Chain, ExpectedWord, Fidelity, Layer, Misreading, Repair, gaps};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Supposition {
    AsWritten,
    Found(Chain),
    /// Picked by hand.
    Pair(Misreading),
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub supposition: Supposition,
    pub title: String,
    pub result: String,
    /// How sure it is, and whether anything was lost.
    pub standing: String,
}

/// Best first. "Nothing" is always among them.
pub fn rank(case: &Case, decisions: &Decisions) -> Vec<Explanation> {
    let mut ranked: Vec<Explanation> = Vec::new();
    let mut believable = 0;
    for repair in case.repairs() {
        let supposition = Supposition::Found(repair.chain.clone());
        if ranked.iter().any(|listed| listed.supposition == supposition) {
            continue;
        }
        let is_accepted = decisions.by_chain.get(&repair.chain) == Some(&Ruling::Accepted);
        let sureness = match repair {
            _ if case.sure.as_ref() == Some(repair) => "sure",
            _ if is_accepted => "your choice",
            Repair { is_likely: true, .. } => "likely",
            Repair { is_remote: false, .. } => "possible",
            Repair { .. } => "unlikely",
        };
        let is_proposed = case.proposed.is_some_and(|place| case.offers[place] == *repair);
        if case.sure.as_ref() == Some(repair) || is_proposed {
            believable = ranked.len() + 1;
        }
        let mut listed = explanation(case, supposition, repair, sureness);
        if is_proposed && !is_accepted && case.sure.is_none() {
            listed.standing += " · not applied yet";
        }
        ranked.push(listed);
    }
    let standing = match (&case.sure, case.proposed) {
        (Some(_), _) => "unlikely",
        (None, Some(_)) => "possible",
        (None, None) => "likely",
    };
    let as_written = Explanation {
        supposition: Supposition::AsWritten,
        title: "Nothing: it is as written".into(),
        result: case.text.clone(),
        standing: standing.into(),
    };
    ranked.insert(believable, as_written);
    ranked.extend(
        decisions.expected.as_ref().and_then(ExpectedWord::pair).map(|pair| by_hand(case, pair)),
    );
    ranked
}

fn by_hand(case: &Case, pair: Misreading) -> Explanation {
    let (expected, supposition) = (ExpectedWord::by_hand(pair), Supposition::Pair(pair));
    match expected.repair(&case.text) {
        Some(repair) => explanation(case, supposition, &repair, "your pair"),
        None => Explanation {
            supposition,
            title: expected.chain.brief(),
            result: case.text.clone(),
            standing: "your pair · it changes nothing here".into(),
        },
    }
}

fn explanation(
    case: &Case,
    supposition: Supposition,
    repair: &Repair,
    sureness: &str,
) -> Explanation {
    let result = repair.result(&case.text);
    let loss = match repair.fidelity() {
        _ if gaps(&result) > 0 => "something is lost",
        Fidelity::Exact => "nothing lost",
        Fidelity::Restored | Fidelity::Guessed | Fidelity::Lost => "partly guessed",
    };
    let [_, after] = ChangeExcerpt::pair(&case.text, &result);
    Explanation {
        supposition,
        title: title(&repair.chain),
        result: after.text,
        standing: format!("{sureness} · {loss}"),
    }
}

/// An encoding keeps its own spelling.
fn title(chain: &Chain) -> String {
    if matches!(chain.0.last(), Some(Layer::Misread(_))) {
        chain.brief()
    } else {
        capitalised(&chain.brief())
    }
}

impl Supposition {
    /// The one that `case` is shown with.
    pub fn under(case: &Case, decisions: &Decisions) -> Self {
        match decisions.expected.as_ref().and_then(ExpectedWord::pair) {
            Some(pair) => Self::Pair(pair),
            None => case
                .repair_under(decisions)
                .map_or(Self::AsWritten, |repair| Self::Found(repair.chain)),
        }
    }

    /// Makes it hold for `cases`, in place of whatever was supposed about them.
    pub fn impose(&self, cases: &[Case], decisions: &mut Decisions) {
        decisions.expected.take_if(|expected| expected.pair().is_some());
        for repair in cases.iter().flat_map(Case::repairs) {
            decisions.by_chain.remove(&repair.chain);
        }
        let is_sure = |chain: &Chain| {
            cases.iter().flat_map(|case| &case.sure).any(|sure| sure.chain == *chain)
        };
        match self {
            Self::Pair(pair) => decisions.expected = Some(ExpectedWord::by_hand(*pair)),
            Self::Found(chain) if is_sure(chain) => {}
            Self::Found(chain) => decisions.rule(chain, Ruling::Accepted),
            Self::AsWritten => {
                for case in cases {
                    let proposed = case.proposed.map(|place| &case.offers[place]);
                    for repair in case.sure.iter().chain(proposed) {
                        decisions.rule(&repair.chain, Ruling::Rejected);
                    }
                }
            }
        }
    }
}

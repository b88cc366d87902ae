//! Words for the user's review: its questions, the causes of changes, and recipes.

use std::fmt;

use super::separator_name;
use crate::format::Place;
use crate::format::table::Hazard;
use crate::issues::recipe::{LARGEST, Mismatch, RecipeError, RecipeFault, VERSION};
use crate::issues::{
    Candidates, Cause, Doubt, Filling, FoundText, Hold, Issue, Neighbours, Plan, Problem, Question,
    RowKey, Rule, Status, Support, Tally, Topic,
};
use crate::report::phrase::{self, count};
use crate::text::unicode::shortened;

/// Most of last month's rows are usually gone, and a list of them would hide the other notes.
const MOST_NAMED_ROWS: u64 = 5;

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Answer => "corrected in review".into(),
            Self::Repair(chain) => format!("repaired: it was {chain}"),
            Self::Mending(how) => format!("row {}", how.fate()),
            Self::Unescaped => "escapes written out".into(),
            Self::Cleaning(step) => step.done(),
            Self::Guard => "given a leading ' so that it does not run as a formula".into(),
            Self::StoredAsText => "stored as text so that it does not run as a formula".into(),
            Self::Undecodable => "undecodable bytes written as �".into(),
            Self::Unfit => "? written for what the encoding lacks".into(),
        })
    }
}

impl Issue {
    pub fn reason(&self) -> String {
        self.causes.iter().map(Cause::to_string).collect::<Vec<_>>().join("; ")
    }
}

impl Status {
    pub fn title(self) -> &'static str {
        match self {
            Self::NeedsYou => "Needs you",
            Self::WillChange => "Will change",
            Self::Left => "Left as it is",
        }
    }
}

impl Topic {
    pub fn title(&self, status: Status) -> String {
        let is_mended = status == Status::WillChange;
        match self {
            Self::Problem(Problem::NoBom) if is_mended => "Made readable for Excel".into(),
            Self::Problem(Problem::Declaration) if is_mended => "Declaration put right".into(),
            Self::Problem(Problem::LineEnds) if is_mended => "Line ends made alike".into(),
            Self::Change(Cause::Repair(chain)) => format!("Repaired: {}", chain.brief()),
            Self::Change(Cause::Answer) => "Corrected by you".into(),
            Self::Change(Cause::Guard | Cause::StoredAsText) => {
                "Kept from running as a formula".into()
            }
            Self::Change(cause) => phrase::capitalised(&cause.to_string()),
            Self::Held(Hold::Reverted) => "Reverted by you".into(),
            Self::Held(_) => "Kept, so that no data is lost".into(),
            Self::Unrepaired(problem, chain) => format!("{}: {}", problem.title(), chain.brief()),
            Self::Problem(problem) => problem.title().into(),
        }
    }

    /// Why it matters, as a clause.
    pub fn reason(&self, plan: &Plan) -> Option<&'static str> {
        match self {
            Self::Change(Cause::Guard) => {
                Some("a CSV gets a leading ' for that, and a workbook needs none")
            }
            Self::Change(_) | Self::Held(Hold::Reverted) => None,
            Self::Held(hold) => Some(hold.cause(plan)),
            Self::Unrepaired(problem, _) | Self::Problem(problem) => Some(problem.harm()),
        }
    }
}

impl Question {
    /// Why it is asked, and what speaks for its `options`.
    pub fn reason(&self, options: &Candidates) -> String {
        let doubt = match &self.doubt {
            Doubt::Offer(chain, _) if chain.has_escapes() => {
                format!("It was {chain}, perhaps on purpose.")
            }
            Doubt::Offer(chain, _) => format!("It may have been {chain}."),
            Doubt::Lost => "A letter was lost before the text got here.".into(),
            Doubt::Undecodable => {
                "Some of its bytes cannot be read. Keeping it writes � for them.".into()
            }
        };
        let kin = match self.at.place {
            Place::Cell { .. } => "column",
            Place::Path { .. } => "kind of value",
            Place::Line(_) => "text",
        };
        let word = options.suggestions.first().and_then(|suggestion| suggestion.word.as_ref());
        let grounds = match (options.support, word) {
            (Support::Several, _) => {
                format!(
                    "More than one spelling in this {kin} fits, so each is asked about by itself."
                )
            }
            (Support::RivalBytes, _) => {
                "Others that look the same have other bytes, so each is asked about by itself."
                    .into()
            }
            (Support::Unknown, _) => {
                format!("Not all of this {kin} has been searched for spellings that fit.")
            }
            (Support::Nothing, _) => format!("No other spelling in this {kin} fits."),
            (Support::Answered, Some((word, _))) => {
                format!("You have answered “{word}” elsewhere, but this may be another word.")
            }
            (Support::Sole, Some((word, 1))) => format!("“{word}” is in this {kin} once."),
            (Support::Sole, Some((word, times))) => {
                format!("“{word}” is in this {kin} {}.", count(*times, "time"))
            }
            (Support::Sole | Support::Answered, None) => return doubt,
        };
        format!("{doubt} {grounds}")
    }
}

impl fmt::Display for Neighbours {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fields(fields) => formatter.write_str(fields),
            Self::Around(before, after) => {
                let sides = [("Before it", before), ("After it", after)].into_iter();
                let told = sides.filter(|(_, text)| !text.is_empty());
                let told: Vec<_> = told.map(|(side, text)| format!("{side}: {text}")).collect();
                formatter.write_str(&told.join("  ·  "))
            }
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let within = |column: &Option<String>| {
            column.as_ref().map(|name| format!(" in the column “{name}”")).unwrap_or_default()
        };
        formatter.write_str(&match self {
            Self::Chain(chain) => format!("text that was {chain}"),
            Self::Offers(offers) => {
                format!("text{} that was {}", within(&offers.column), offers.chain)
            }
            Self::Value(before, context) => {
                let row = context.row.as_ref().map(|key| match key {
                    RowKey::Leading(cells) => cells.clone(),
                    RowKey::Cells(cells) => {
                        cells.values().map(String::as_str).collect::<Vec<_>>().join(" | ")
                    }
                });
                let row = row
                    .filter(|row| !row.is_empty())
                    .map(|row| format!(" in the row of “{}”", shortened(&row)))
                    .unwrap_or_default();
                format!("“{}”{}{row}", shortened(before), within(&context.column))
            }
        })
    }
}

impl Tally {
    /// Why it [needs a workbook](Self::needs_workbook). `guards` is whether the CSV has guards.
    pub fn harm_in_csv(&self, guards: bool) -> String {
        let is_altering =
            |hazard: Hazard| hazard != Hazard::LongCell && !(guards && hazard == Hazard::Formula);
        let altered = self.table.hazards.iter().filter(|(hazard, _)| is_altering(**hazard));
        let altered: u64 = altered.map(|(_, cells)| cells.count).sum();
        let guarded = if guards { self.table.formulas } else { 0 };
        let harms = [
            (altered > 0).then(|| format!("alter {}", count(altered, "cell"))),
            (guarded > 0).then(|| format!("show a ' before {}", count(guarded, "cell"))),
        ];
        let harms: Vec<_> = harms.into_iter().flatten().collect();
        let told = if harms.is_empty() { "alter some cells".into() } else { harms.join(" and ") };
        format!("in a CSV, Excel would {told}")
    }

    /// The steps of a recipe that had nothing to work on.
    pub fn idle_steps(&self, plan: &Plan) -> Vec<String> {
        let keys: Vec<_> =
            (0..self.table.columns).map(|column| plan.column_keys.get(column)).collect();
        let typed = plan.choices.column_types.keys().filter(|key| !keys.contains(key));
        let is_for_row =
            |rule: &Rule| matches!(rule, Rule::Value(_, context) if context.row.is_some());
        let mut rules = self.decisions.idle_rules(plan);
        let for_rows = rules.iter().filter(|rule| is_for_row(rule)).count() as u64;
        let rows = (for_rows > MOST_NAMED_ROWS).then(|| {
            rules.retain(|rule| !is_for_row(rule));
            format!("{} for rows that are not in this file", count(for_rows, "answer"))
        });
        let rules = rules.iter().map(ToString::to_string).chain(rows);
        rules.chain(typed.map(|key| format!("the type of the column “{key}”"))).collect()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Encoding(charset) => {
                format!("the recipe reads {charset}, which this is not, so that step is left out")
            }
            Self::Overruled(charset) => format!(
                "this is read in the recipe's encoding, although it looks more like {charset}"
            ),
            Self::Separator(separator) => format!(
                "the recipe splits at {}, which this does not, so that step is left out",
                separator_name(*separator)
            ),
            Self::OtherFile { answers } => format!(
                "the recipe has {} that only the file it was saved from can take, since nothing tells those rows from others",
                count(*answers, "answer")
            ),
        })
    }
}

impl fmt::Display for RecipeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match &self.fault {
            RecipeFault::Unreadable(error) => format!("cannot be read: {}", phrase::cause(error)),
            RecipeFault::TooLarge => format!("is larger than {}", phrase::size(LARGEST)),
            RecipeFault::Later { version } => format!(
                "is from a later version of Mojiscope: it has format {version}, and this one reads up to {VERSION}"
            ),
            RecipeFault::Damaged { line, cause } => {
                let line = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                format!("is damaged{line}, or is no recipe ({cause})")
            }
        };
        write!(formatter, "the recipe {} {fault}. Nothing was applied", self.path.display())
    }
}

impl fmt::Display for FoundText {
    /// Where it is.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {}", self.origin.short_name(), self.place)
    }
}

impl fmt::Display for Filling {
    /// As an offer.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| format!("“{}”", crate::text::unicode::shortened(text.trim()));
        let texts: Vec<_> =
            self.found.iter().map(|own| format!("{} ({own})", quoted(&own.text))).collect();
        write!(formatter, "{} is left, but may be {}", quoted(&self.before), texts.join(" or "))
    }
}

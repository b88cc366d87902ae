//! A recipe as its file has it. `docs/recipes.md` describes each version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::format::table::{ColumnType, DateOrder, DecimalMark};
use crate::issues::{Answer, AnswerContext, Combining, Format, RowKey};
use crate::read::charset::Charset;
use crate::repair::{Chain, ExpectedWord};
use crate::text::unicode::clean::Step;

pub const VERSION: u32 = 2;

/// What every version has.
#[derive(Deserialize)]
pub(super) struct RecipeVersion {
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Version 2 only adds fields, so one type reads both.
    pub(super) version: u32,
    /// The [`super::fingerprint`] of the file that the steps with `at` are for.
    pub(super) source: Option<String>,
    #[serde(default)]
    pub(super) read: StoredReading,
    #[serde(default)]
    pub(super) export: StoredExport,
    #[serde(default, rename = "chain", skip_serializing_if = "Vec::is_empty")]
    pub(super) chains: Vec<ChainStep>,
    #[serde(default, rename = "value", skip_serializing_if = "Vec::is_empty")]
    pub(super) values: Vec<ValueStep>,
    #[serde(default, rename = "row", skip_serializing_if = "Vec::is_empty")]
    pub(super) rows: Vec<RowStep>,
    pub(super) combine: Option<Combining>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RowStep {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StoredReading {
    pub encoding: Option<Charset>,
    /// Whether the encoding holds even where the bytes speak against it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    pub separator: Option<Separator>,
    pub font: Option<crate::read::font::Font>,
    pub expected: Option<ExpectedWord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StoredExport {
    pub format: Option<Format>,
    #[serde(deserialize_with = "crate::read::charset::stored_output")]
    pub encoding: Option<Charset>,
    pub bom: Option<bool>,
    pub separator: Option<Separator>,
    pub repair: Option<bool>,
    pub mend: Option<bool>,
    pub guard: Option<bool>,
    pub unescape: Option<bool>,
    pub keep_declaration: Option<bool>,
    pub decimal: Option<DecimalMark>,
    pub dates: Option<DateOrder>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub clean: BTreeMap<Step, bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, ColumnType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "char", into = "char")]
pub(super) struct Separator(pub u8);

impl From<Separator> for char {
    fn from(separator: Separator) -> Self {
        separator.0.into()
    }
}

impl TryFrom<char> for Separator {
    type Error = &'static str;

    fn try_from(c: char) -> Result<Self, Self::Error> {
        let fits = c.is_ascii() && !"\"\r\n".contains(c);
        fits.then_some(Self(c as u8))
            .ok_or("a separator is one ASCII character other than a quote or a line end")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChainStep {
    pub column: Option<String>,
    pub apply: Applied,
    pub layers: Chain,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Applied {
    WhereOffered,
    Always,
    Never,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ValueStep {
    pub column: Option<String>,
    pub row: Option<String>,
    /// The bytes at which the values start, in the recipe's own source.
    pub at: Option<Vec<u64>>,
    pub before: String,
    /// Without it, the value is kept.
    pub after: Option<String>,
    /// Whether a value that is kept is not even cleaned or guarded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub untouched: bool,
    pub cells: Option<BTreeMap<String, String>>,
}

impl ValueStep {
    pub fn new(before: &str, context: &AnswerContext, answer: &Answer) -> Self {
        let (row, cells) = match context.row.clone() {
            Some(RowKey::Leading(row)) => (Some(row), None),
            Some(RowKey::Cells(cells)) => (None, Some(cells)),
            None => (None, None),
        };
        Self {
            column: context.column.clone(),
            row,
            at: None,
            before: before.into(),
            after: if let Answer::Text(text) = answer { Some(text.clone()) } else { None },
            untouched: *answer == Answer::Untouched,
            cells,
        }
    }

    pub fn answer(&self) -> Answer {
        let kept = if self.untouched { Answer::Untouched } else { Answer::Seen };
        self.after.clone().map_or(kept, Answer::Text)
    }

    pub fn context(&self) -> AnswerContext {
        let cells = self.cells.as_ref().map(|cells| {
            RowKey::of_cells(cells.iter().map(|(name, text)| (column_key(name), text)))
        });
        AnswerContext {
            column: self.column.as_deref().map(column_key),
            row: cells.or(self.row.clone().map(RowKey::Leading)),
        }
    }

    /// Whether it says in more than one way which row it is for.
    pub fn is_contradictory(&self) -> bool {
        let ways = [self.row.is_some(), self.cells.is_some(), self.at.is_some()];
        ways.into_iter().filter(|&is_used| is_used).count() > 1
    }
}

pub(super) fn column_key(heading: &str) -> String {
    heading.trim().to_lowercase()
}

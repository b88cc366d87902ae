//! What the user has said about an export. A [`crate::issues::Plan`] fills in the rest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::format::table::{ColumnType, Conventions};
use crate::issues::{Combining, Decisions, Destination};
use crate::read::charset::Charset;
use crate::text::unicode::clean::{Step, Steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Text,
    Csv,
    Xlsx,
}

/// The formats as the user chooses between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    CsvForExcel,
    CsvForPrograms,
    Workbook,
    Text,
}

/// The default has no opinion, so each `None` is whatever suits the document and the destination.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub format: Option<Format>,
    pub bom: Option<bool>,
    /// The one to write, if not UTF-8.
    pub encoding: Option<Charset>,
    pub conventions: Conventions,
    /// For a workbook, by each column's key.
    pub column_types: BTreeMap<String, ColumnType>,
    /// Which of a page's tables to write, from 0.
    pub table: Option<usize>,
    pub input_separator: Option<u8>,
    pub separator: Option<u8>,
    /// The steps that have been switched on or off.
    pub cleaning: BTreeMap<Step, bool>,
    pub skips_repair: bool,
    /// Leave cells that look like formulas without a leading `'`.
    pub skips_guard: bool,
    pub unescapes: bool,
    pub keeps_declaration: bool,
    /// Consent to U+FFFD for what cannot be decoded or is already lost.
    pub allows_loss: bool,
    /// Only damage changes, by the smallest edits, and not on a line that is marked to be ignored.
    pub is_in_place: bool,
    /// For a table that is combined with others.
    pub combining: Option<Box<Combining>>,
    pub decisions: Decisions,
}

impl Choices {
    pub fn with_preset(self, preset: Preset) -> Self {
        let (format, bom) = match preset {
            Preset::CsvForExcel => (Format::Csv, None),
            Preset::CsvForPrograms => (Format::Csv, Some(false)),
            Preset::Workbook => (Format::Xlsx, None),
            Preset::Text => (Format::Text, None),
        };
        Self { format: Some(format), bom, skips_guard: preset == Preset::CsvForPrograms, ..self }
    }

    /// With these cleaning steps on, and all others off.
    pub fn cleaning_only(self, steps: Steps) -> Self {
        Self { cleaning: Step::ALL.map(|step| (step, steps.has(step))).into(), ..self }
    }

    /// A typed name is the user's latest word, whatever was chosen before or remembered from the last time.
    pub fn yielding_to(&self, destination: &Destination) -> Self {
        let agrees = |chosen: &Format| match destination.format() {
            Some(named) => named == *chosen,
            None => !destination.is_other_workbook(),
        };
        Self {
            format: self.format.filter(agrees),
            separator: self
                .separator
                .filter(|&chosen| destination.separator().is_none_or(|named| named == chosen)),
            ..self.clone()
        }
    }

    /// Only those that bear on what is found in the text, as against what is written.
    pub fn for_reading(&self) -> Self {
        let mut decisions = Decisions::default();
        decisions.expected.clone_from(&self.decisions.expected);
        decisions.rows.clone_from(&self.decisions.rows);
        Self { input_separator: self.input_separator, decisions, ..Self::default() }
    }
}

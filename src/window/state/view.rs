//! The ways of looking at an input.

use crate::read::charset::Charset;

/// How the views show one input.
#[derive(Default)]
pub struct Display {
    pub table_mode: TableMode,
    /// A lesson can show the bytes alone.
    pub hides_characters: bool,
    /// While a lesson's question is open, the window keeps its conclusions to itself.
    pub is_quizzed: bool,
    /// The encodings that a question starts from and asks for, which have to be among its choices.
    pub(super) quizzed: [Option<Charset>; 2],
    /// Whether the Bytes view has the input's own bytes, even where it is garbled.
    pub shows_stored: bool,
    /// Made only once something shows it.
    pub chart: Option<Chart>,
    /// The encodings that the user has chosen for the chart.
    pub(super) charted: [Option<Charset>; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    Page,
    #[default]
    Bytes,
    Text,
    Table,
    Issues,
    Clients,
    Response,
    Chart,
}

impl View {
    pub const ALL: [Self; 8] = [
        Self::Page,
        Self::Bytes,
        Self::Text,
        Self::Table,
        Self::Issues,
        Self::Clients,
        Self::Response,
        Self::Chart,
    ];

    /// Whether it shows the input from end to end, with a selection that the keys move.
    pub fn has_surface(self) -> bool {
        matches!(self, Self::Page | Self::Bytes | Self::Text | Self::Table)
    }
}

/// What the Table view shows the cells as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableMode {
    #[default]
    Source,
    Exported,
    Excel,
    ExcelWithoutBom,
}

impl TableMode {
    pub const ALL: [Self; 4] = [Self::Source, Self::Exported, Self::Excel, Self::ExcelWithoutBom];

    pub fn title(self) -> &'static str {
        match self {
            Self::Source => "Before",
            Self::Exported => "After",
            Self::Excel => "As Excel will show the export",
            Self::ExcelWithoutBom => "As Excel would without the BOM",
        }
    }

    pub fn legend(self) -> Option<&'static str> {
        match self {
            Self::Source | Self::Exported => None,
            Self::Excel => Some(
                "A prediction for English (US) Windows. Excel alters the red cells, and no CSV can stop it: a workbook can.",
            ),
            Self::ExcelWithoutBom => Some(
                "A prediction for English (US) Windows, where Excel reads a CSV with no BOM as windows-1252.",
            ),
        }
    }
}

pub struct Chart {
    /// How often each byte occurs, and where first.
    pub uses: [Option<(u64, u64)>; 256],
    /// How many bytes were counted, if not all.
    pub only_first: Option<u64>,
}

//! All that a workbook has of text: its cells, and whatever quotes or reads them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::area::{Area, CellAddress, FormulaReach};
use super::formula::{Formula, FormulaTarget};

/// A cell that has no formula.
pub(super) struct ConstantCell {
    pub whole: Range<usize>,
    pub text: StoredText,
}

pub(super) enum StoredText {
    /// The number of a shared string, and where that number stands.
    Shared(usize, Range<usize>),
    /// The text, and where its runs stand.
    Inline(String, Range<usize>),
    /// A text in the form of a formula's result.
    Plain(String),
    NoText,
}

/// Some text in the XML that repeats what cells say.
pub(super) struct Quote {
    pub part: usize,
    pub range: Range<usize>,
    pub is_attribute: bool,
    pub text: String,
    pub kind: QuoteKind,
    /// The cell whose formula it is.
    pub spot: Option<CellAddress>,
}

pub(super) enum QuoteKind {
    Formula(Formula),
    /// A formula whose one literal lists the values that cells may have.
    List(Formula),
    /// All of a cell's text.
    Value,
    /// A part of it, perhaps with wildcards.
    Pattern,
}

impl Quote {
    pub fn formula(&self) -> Option<&Formula> {
        match &self.kind {
            QuoteKind::Formula(formula) | QuoteKind::List(formula) => Some(formula),
            QuoteKind::Value | QuoteKind::Pattern => None,
        }
    }
}

/// What a formula gave when the workbook was saved, in one cell.
pub(super) struct StoredResult {
    pub spot: CellAddress,
    /// Where its element stands, and where its text does.
    pub element: Option<[Range<usize>; 2]>,
    pub text: Option<String>,
    /// Whether it is a number, a truth value or a text in the usual form.
    pub is_ordinary: bool,
}

/// What reads cells: a formula in a cell, a rule, a filter or a pivot table.
#[derive(Default)]
pub(super) struct CellReader {
    pub sheet: usize,
    pub quote: Option<usize>,
    pub reach: FormulaReach,
    /// The cells that it checks or filters.
    pub own: Vec<Area>,
    /// What a pivot table is made of.
    pub pivot_source: Option<FormulaTarget>,
    pub results: Vec<StoredResult>,
}

pub(super) struct SheetTable {
    pub name: String,
    pub area: Area,
    pub headings: Vec<String>,
    pub has_header_row: bool,
    /// Whether a query fills it, which knows its columns by their names.
    pub is_queried: bool,
}

#[derive(Default)]
pub(super) struct BookContents {
    /// Each one's name, and the number of its part.
    pub sheets: Vec<(String, Option<usize>)>,
    pub cells: BTreeMap<CellAddress, ConstantCell>,
    /// The number of their part, and each one's text and the place of its runs.
    pub shared: (usize, Vec<(String, Range<usize>)>),
    pub quotes: Vec<Quote>,
    pub readers: Vec<CellReader>,
    /// The quotes of each defined name, in lower case. Each sheet can have its own.
    pub names: BTreeMap<String, Vec<usize>>,
    pub tables: Vec<SheetTable>,
    /// The quotes of each field of a pivot table, which have to differ from each other.
    pub pivot_items: Vec<Range<usize>>,
    /// Whether a pivot table has formulas that name its items.
    pub has_calculated_items: bool,
    /// Whether it has macros or connections, whose quotes cannot be seen.
    pub has_programs: bool,
}

impl BookContents {
    pub fn text<'a>(&'a self, cell: &'a ConstantCell) -> Option<&'a str> {
        match &cell.text {
            StoredText::Shared(number, _) => {
                self.shared.1.get(*number).map(|(text, _)| text.as_str())
            }
            StoredText::Inline(text, _) | StoredText::Plain(text) => Some(text),
            StoredText::NoText => None,
        }
    }

    /// Each cell that has a text of its own.
    pub fn texts(&self) -> impl Iterator<Item = (CellAddress, &str)> {
        self.cells.iter().filter_map(|(&spot, cell)| Some((spot, self.text(cell)?)))
    }
}

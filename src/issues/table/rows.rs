//! Any row of a table, for a view: of a file that is a table, or of one in a page.

use std::ops::Range;

use crate::base::job::Crashed;
use crate::format::FlawKind;
use crate::format::table::{Dialect, Row};
use crate::issues::{Block, Corrector, Site, Tally};

pub trait Rows {
    fn dialect(&self) -> &Dialect;

    /// How far it has come in finding the rows, or `None` once it has them all.
    fn poll(&mut self) -> Result<Option<f32>, Crashed>;

    fn is_whole(&self) -> bool;

    /// The rows found so far.
    fn len(&self) -> u64;

    /// The first thing that keeps the rows from being made out.
    fn flaw(&self) -> Option<FlawKind>;

    /// Up to `count` rows from row `first`, with their cells' bytes.
    fn rows(&self, first: u64, count: usize) -> Vec<Row>;

    /// The number of the row that holds `offset`, if that is known yet.
    fn row_at(&self, offset: u64) -> Option<u64>;

    /// The first `most` bytes of each cell of the row with that `number`, as they are exported.
    fn corrected(
        &self,
        corrector: &Corrector,
        row: &Row,
        number: u64,
        most: usize,
    ) -> Vec<(String, Tally)>;
}

pub(in crate::issues) fn correct_cells(
    block: &Block,
    cells: Range<usize>,
    corrector: &Corrector,
    most: usize,
) -> Vec<(String, Tally)> {
    let correct = |mut site: Site| {
        let (text, mut tally) = (site.value.text, Tally::default());
        // An answer is for all of a value.
        if corrector.answer(&site, &mut Tally::default()).is_none() {
            site.value.text = &text[..text.floor_char_boundary(most)];
        }
        (corrector.correct_cell(&site, &mut tally).into_owned(), tally)
    };
    block.sites_in(cells).map(correct).collect()
}

//! The rows of one of a page's tables, which are held in memory with the page.

use std::collections::BTreeMap;

use crate::base::job::{Crashed, Job, Progress};
use crate::format::page::{LONGEST_PAGE, TableOfPage};
use crate::format::table::{Dialect, Row};
use crate::format::{Ending, FlawKind, RowSpan, Segmenter};
use crate::issues::table::rows::{Rows, correct_cells};
use crate::issues::{Block, Corrector, Tally};
use crate::read::charset::Reader;

struct PageBlock {
    block: Block,
    /// Where each cell starts in the text, and the first row that it is in.
    starts: BTreeMap<usize, u64>,
}

pub(in crate::issues) struct PageRows {
    dialect: Dialect,
    found: Option<PageBlock>,
    job: Option<Job<Option<PageBlock>>>,
}

impl PageRows {
    pub fn start(reader: &Reader, number: usize) -> Self {
        let (len, reader) = (reader.source().len(), reader.clone());
        let work = move |progress: &Progress| {
            let mut block = Block::up_to(&reader, LONGEST_PAGE as u64, progress).ok()?;
            TableOfPage::new(Some(number)).segment(&block.text, Ending::Last, &mut block.segments);
            let mut starts = BTreeMap::new();
            for row in &block.segments.rows {
                for site in block.sites_in(row.cells.clone()) {
                    starts.entry(site.value.written.start).or_insert(row.number);
                }
            }
            Some(PageBlock { block, starts })
        };
        Self { dialect: Dialect::plain(b','), found: None, job: Some(Job::sized(len, work)) }
    }

    fn spans(&self) -> &[RowSpan] {
        self.found.as_ref().map_or(&[], |found| &found.block.segments.rows)
    }
}

impl Rows for PageRows {
    fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(found) = Job::finish(&mut self.job) {
            self.found = found?;
        }
        Ok(self.job.as_ref().map(Job::fraction))
    }

    fn is_whole(&self) -> bool {
        self.job.is_none()
    }

    fn len(&self) -> u64 {
        self.spans().len() as u64
    }

    fn flaw(&self) -> Option<FlawKind> {
        Some(self.found.as_ref()?.block.segments.flaws.first()?.kind)
    }

    fn rows(&self, first: u64, count: usize) -> Vec<Row> {
        let Some(PageBlock { block, .. }) = &self.found else { return Vec::new() };
        let row = |row: &RowSpan| {
            Row::of_cells(
                row.line,
                block.sites_in(row.cells.clone()).map(|site| (site.value.text, site.span())),
            )
        };
        self.spans().iter().skip(first as usize).take(count).map(row).collect()
    }

    fn row_at(&self, offset: u64) -> Option<u64> {
        let PageBlock { block, starts } = self.found.as_ref()?;
        Some(starts.range(..=block.index_of(offset)).next_back().map_or(0, |(_, &row)| row))
    }

    fn corrected(
        &self,
        corrector: &Corrector,
        _: &Row,
        number: u64,
        most: usize,
    ) -> Vec<(String, Tally)> {
        let found = self.found.as_ref().zip(self.spans().get(number as usize));
        found
            .map(|(found, row)| correct_cells(&found.block, row.cells.clone(), corrector, most))
            .unwrap_or_default()
    }
}

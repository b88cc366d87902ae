//! A page's readable content, worked out only once something shows it.

use crate::base::job::{Crashed, Job, Progress};
use crate::base::span::Span;
use crate::format::page::{LONGEST_PAGE, Page, PartStyle, Phrase};
use crate::issues::Block;
use crate::read::charset::Reader;

/// What the Page view lists, from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageItem {
    Part(usize),
    Caption { table: usize },
    Row { table: usize, row: usize },
}

pub struct Readable {
    pub page: Page,
    pub items: Vec<PageItem>,
    pub largest_table: Option<usize>,
    pub block: Block,
}

impl Readable {
    fn new(block: Block) -> Self {
        let (page, mut items, mut passed) = (Page::read(&block.text), Vec::new(), 0);
        for (table, own) in page.tables.iter().enumerate().filter(|(_, table)| !table.is_layout) {
            items.extend((passed..own.parts.start).map(PageItem::Part));
            items.extend((!own.caption.text.is_empty()).then_some(PageItem::Caption { table }));
            items.extend((0..own.rows.len()).map(|row| PageItem::Row { table, row }));
            passed = own.parts.end;
        }
        items.extend((passed..page.parts.len()).map(PageItem::Part));
        Self { largest_table: page.largest_table(), page, items, block }
    }

    pub fn main_heading(&self) -> Option<usize> {
        self.items.iter().position(|item| matches!(*item, PageItem::Part(part) if self.page.parts[part].look == PartStyle::Heading(1)))
    }

    /// The bytes behind a part of a phrase's text.
    pub fn span_of(&self, phrase: &Phrase, part: Span) -> Span {
        self.block.span_of(phrase.written_range(part.start as usize..part.end as usize))
    }

    /// The item that shows the byte at `offset`, and its phrase, unless a reader never sees it.
    pub fn item_at(&self, offset: u64) -> Option<(usize, &Phrase)> {
        let (index, page) = (self.block.index_of(offset), &self.page);
        let shows = |phrase: &&Phrase| phrase.written.contains(&index);
        self.items.iter().enumerate().find_map(|(place, item)| {
            let phrase = match *item {
                PageItem::Part(part) => Some(&page.parts[part].phrase).filter(shows),
                PageItem::Caption { table } => Some(&page.tables[table].caption).filter(shows),
                PageItem::Row { table, row } => {
                    let table =
                        Some(&page.tables[table]).filter(|table| table.written.contains(&index))?;
                    table.rows[row]
                        .iter()
                        .flatten()
                        .map(|&cell| &table.cells[cell].phrase)
                        .find(shows)
                }
            };
            Some((place, phrase?))
        })
    }
}

/// After a change of encoding the old content stays until the new comes, so that nothing flickers.
#[derive(Default)]
pub struct PageContent {
    pub readable: Option<Readable>,
    /// Goes up with each new content.
    pub revision: u64,
    /// The table that the Table view shows, from 0.
    pub table: Option<usize>,
    is_current: bool,
    job: Option<Job<Option<Readable>>>,
}

impl PageContent {
    pub(super) fn outdate(&mut self) {
        self.is_current = false;
        self.job = None;
    }

    pub(super) fn need(&mut self, reader: &Reader) {
        if !std::mem::replace(&mut self.is_current, true) {
            let (len, reader) = (reader.source().len(), reader.clone());
            // The source keeps the cause of a failed read.
            let work = move |progress: &Progress| {
                Block::up_to(&reader, LONGEST_PAGE as u64, progress).ok().map(Readable::new)
            };
            self.job = Some(Job::sized(len, work));
        }
    }

    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(readable) = Job::finish(&mut self.job) {
            self.revision += 1;
            self.readable = readable?;
            let tables = self.readable.as_ref().map_or(0, |readable| readable.page.tables.len());
            self.table = self.table.filter(|&table| table < tables).or((tables == 1).then_some(0));
        }
        Ok(self.job.as_ref().map(Job::fraction))
    }
}

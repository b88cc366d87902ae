//! A page as its reader sees it: its title, its running text and its tables.

mod builder;
mod grid;
mod packed;
mod phrase;
mod rows;

pub use grid::PageTable;
pub use phrase::Phrase;
pub use rows::{MOST_FILLED_BYTES, TableOfPage};

/// A page is held whole to find its tables.
pub const LONGEST_PAGE: usize = 64 << 20;
/// In all of a page's tables together, once spans are filled in.
pub const MOST_CELLS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PartStyle {
    Title,
    /// Its level, from 1.
    Heading(u8),
    #[default]
    Paragraph,
    /// How many lists it is in.
    Item(usize),
}

/// One line of the page before it is wrapped.
pub struct PagePart {
    pub look: PartStyle,
    pub phrase: Phrase,
}

#[derive(Default)]
pub struct Page {
    pub parts: Vec<PagePart>,
    /// In the order in which they start.
    pub tables: Vec<PageTable>,
}

impl Page {
    pub fn read(text: &str) -> Self {
        builder::page(text)
    }

    /// The first of those with the most cells that have text.
    pub fn largest_table(&self) -> Option<usize> {
        let filled =
            |table: &PageTable| table.cells.iter().filter(|cell| !cell.phrase.is_blank()).count();
        (0..self.tables.len()).rev().max_by_key(|&number| filled(&self.tables[number]))
    }
}

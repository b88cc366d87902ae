//! From a page's tokens to its parts and tables, with omitted end tags supplied as a browser does.

use std::collections::BTreeSet;
use std::ops::Range;

use super::grid::{PageCell, Spans, TableSection};
use super::packed::PackedTable;
use super::phrase::Spacing;
use super::{MOST_CELLS, Page, PagePart, PageTable, PartStyle, Phrase};
use crate::format::markup::tokens::{MarkupToken, StartTag, tokens};

/// A table that lies deeper is text of the one around it.
const DEEPEST_TABLE: usize = 16;
/// In bytes: running text is parted at a space after this much, so that each part is quick to draw.
const LONGEST_PART: usize = 2 << 10;
const BLOCKS: &str = "address article aside blockquote body button center dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary textarea ul";
/// What is in these is not shown.
const UNSEEN: [&str; 6] = ["script", "style", "iframe", "noembed", "noscript", "template"];

/// These need an end tag, so it is clear how far one that is hidden reaches.
const HIDEABLE: &str = "a abbr b button div em font i label nav small span strong sub sup ul";
/// A reader tells these from the text around them by their look, so digits must not run together.
const SET_APART: [&str; 6] = ["del", "ins", "s", "strike", "sub", "sup"];
const TABLE_TAGS: [&str; 8] = ["table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Table,
    Caption,
    Group,
    Row,
    Cell,
}

struct OpenTable {
    number: usize,
    within: Within,
    groups: Vec<(TableSection, Vec<Range<usize>>)>,
    /// Those of each cell.
    spans: Vec<Spans>,
    /// Those that it has had.
    sections: BTreeSet<TableSection>,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    page: Page,
    /// If only the tables are wanted: each one's cells and rows, which the page then does not keep.
    packed: Option<Vec<PackedTable>>,
    running: Phrase,
    look: PartStyle,
    tables: Vec<OpenTable>,
    /// How many more are open beyond the deepest that is followed.
    excess_tables: usize,
    cell_room: usize,
    lists: usize,
    preformatted: usize,
    /// The element whose content is not shown, and how many of its name are open.
    unseen: Option<(String, usize)>,
    /// The same for one that is marked as hidden. Tables in it still count.
    hidden: Option<(String, usize)>,
}

pub(super) fn page(text: &str) -> Page {
    build(text, None).page
}

/// In the order in which they start.
pub(super) fn tables(text: &str) -> Vec<PackedTable> {
    build(text, Some(Vec::new())).packed.unwrap_or_default()
}

fn build(text: &str, packed: Option<Vec<PackedTable>>) -> Builder<'_> {
    let mut builder = Builder { text, packed, cell_room: MOST_CELLS, ..Builder::default() };
    for (token, range) in tokens(text, 0) {
        match (token, &mut builder.unseen) {
            (MarkupToken::Start(tag), _) if tag.is_empty_in_svg() => {}
            (MarkupToken::Start(tag), Some((name, open))) if tag.name == *name => *open += 1,
            (MarkupToken::End(ended), Some((name, open))) if ended == *name => {
                *open -= 1;
                builder.unseen.take_if(|(_, open)| *open == 0);
            }
            (MarkupToken::Other, _) | (_, Some(_)) => {}
            (MarkupToken::Text, None) if builder.hidden.is_some() => {}
            (MarkupToken::Text, None) => builder.text(range),
            (MarkupToken::Start(tag), None) => builder.start(&tag, range),
            (MarkupToken::End(name), None) => builder.end(&name, range.end),
        }
    }
    while !builder.tables.is_empty() {
        builder.close_table(text.len());
    }
    builder.end_part();
    builder
}

impl Builder<'_> {
    /// Text belongs to every cell that it is in, however deep.
    fn in_cells(&mut self, change: impl Fn(&mut Phrase)) {
        for open in &self.tables {
            let table = &mut self.page.tables[open.number];
            match open.within {
                Within::Cell => {
                    table.cells.last_mut().into_iter().for_each(|cell| change(&mut cell.phrase))
                }
                Within::Caption => change(&mut table.caption),
                Within::Table | Within::Group | Within::Row => {}
            }
        }
    }

    fn text(&mut self, mut range: Range<usize>) {
        let (text, spacing) = (
            self.text,
            if self.preformatted > 0 { Spacing::Preformatted } else { Spacing::Collapsed },
        );
        self.in_cells(|phrase| phrase.append(text, range.clone(), spacing));
        // For the tables, all that counts of the running text is whether it has begun.
        while !range.is_empty() && (self.packed.is_none() || self.page.parts.is_empty()) {
            let room = LONGEST_PART.saturating_sub(self.running.text.len());
            let seen = &text[range.start
                ..text.floor_char_boundary(range.end.min(range.start + room + LONGEST_PART))];
            let line_end = seen.find('\n').filter(|_| spacing == Spacing::Preformatted);
            let gap = || {
                seen.bytes()
                    .skip(room)
                    .position(|byte| byte.is_ascii_whitespace())
                    .map(|len| room + len)
            };
            let end = range.start + line_end.or_else(gap).map_or(seen.len(), |index| index + 1);
            self.running.append(text, range.start..end, spacing);
            if end < range.end || line_end.is_some() || self.running.text.len() > 2 * LONGEST_PART {
                self.end_part();
            }
            range.start = end;
        }
    }

    fn end_part(&mut self) {
        let phrase = std::mem::take(&mut self.running);
        if !phrase.is_blank() {
            self.page.parts.push(PagePart { look: self.look, phrase });
        }
    }

    fn end_block(&mut self, next: PartStyle) {
        self.end_part();
        self.in_cells(Phrase::end_line);
        self.look = next;
    }

    /// For a tag that opens (1) or closes (-1) an element.
    fn pass(&mut self, name: &str, depth: isize) {
        if SET_APART.contains(&name) {
            self.running.part_digits();
            self.in_cells(Phrase::part_digits);
        }
        if let Some((_, open)) = self.hidden.as_mut().filter(|(hidden, _)| hidden == name) {
            *open = open.saturating_add_signed(depth);
        }
        self.hidden.take_if(|(_, open)| *open == 0 || TABLE_TAGS.contains(&name));
    }

    fn start(&mut self, tag: &StartTag, range: Range<usize>) {
        let name = tag.name.as_str();
        self.pass(name, 1);
        if tag.is_hidden(self.text)
            && !tag.is_self_closing
            && HIDEABLE.split(' ').any(|known| known == name)
        {
            self.hidden.get_or_insert((name.into(), 1));
        }
        match (name, name.as_bytes()) {
            // A title further down is a picture's.
            ("title", _) if self.page.parts.is_empty() && self.tables.is_empty() => {
                self.end_block(PartStyle::Title)
            }
            _ if name == "title" || UNSEEN.contains(&name) => self.unseen = Some((name.into(), 1)),
            ("br", _) => {
                self.end_part();
                self.in_cells(Phrase::break_line);
            }
            ("table", _) => self.open_table(range.start),
            ("caption" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th", _) => {
                self.start_in_table(tag, range.end)
            }
            ("li", _) => self.end_block(PartStyle::Item(self.lists.max(1))),
            (_, [b'h', level @ b'1'..=b'6']) => {
                self.end_block(PartStyle::Heading(level - b'0'));
                let in_cell =
                    self.tables.last().filter(|open| open.within == Within::Cell && *level <= b'2');
                in_cell.into_iter().for_each(|open| self.page.tables[open.number].is_layout = true);
            }
            _ if is_block(name) => {
                // A paragraph at the start of an item is that item.
                self.end_block(if self.running.is_blank() {
                    self.look
                } else {
                    PartStyle::Paragraph
                });
                self.lists += usize::from(matches!(name, "ul" | "ol"));
                self.preformatted += usize::from(name == "pre");
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str, at: usize) {
        self.pass(name, -1);
        let within = match name {
            "table" => return self.close_table(at),
            "br" => {
                return self.start(&StartTag { name: name.into(), ..StartTag::default() }, at..at);
            }
            "td" | "th" => Within::Row,
            "tr" => Within::Group,
            "caption" | "thead" | "tbody" | "tfoot" => Within::Table,
            _ if is_block(name) || name == "title" => {
                self.lists = self.lists.saturating_sub(matches!(name, "ul" | "ol").into());
                self.preformatted = self.preformatted.saturating_sub((name == "pre").into());
                return self.end_block(PartStyle::Paragraph);
            }
            _ => return,
        };
        // An end tag for what is not open does nothing.
        let is_open = |open: &&mut OpenTable| match within {
            Within::Row => {
                open.within == Within::Cell
                    && self.page.tables[open.number]
                        .cells
                        .last()
                        .is_some_and(|cell| cell.is_heading == (name == "th"))
            }
            Within::Group => matches!(open.within, Within::Row | Within::Cell),
            _ if name == "thead" => open.sections.contains(&TableSection::Head),
            _ if name == "tfoot" => open.sections.contains(&TableSection::Foot),
            _ => (name == "caption") == (open.within == Within::Caption),
        };
        if let Some(open) =
            self.tables.last_mut().filter(|_| self.excess_tables == 0).filter(is_open)
        {
            open.within = within;
            self.end_part();
        }
    }

    fn open_table(&mut self, at: usize) {
        // Only a cell or a caption can hold a table. Anywhere else it ends the one that is open.
        if self
            .tables
            .last()
            .is_some_and(|open| !matches!(open.within, Within::Cell | Within::Caption))
        {
            self.close_table(at);
        }
        self.end_block(PartStyle::Paragraph);
        if self.tables.len() == DEEPEST_TABLE {
            self.excess_tables += 1;
            return;
        }
        if let Some(outer) = self.tables.last() {
            self.page.tables[outer.number].is_layout = true;
        }
        self.tables.push(OpenTable {
            number: self.page.tables.len(),
            within: Within::Table,
            groups: Vec::new(),
            spans: Vec::new(),
            sections: BTreeSet::new(),
        });
        let parts = self.page.parts.len()..self.page.parts.len();
        self.page.tables.push(PageTable { parts, written: at..at, ..PageTable::default() });
        self.packed.iter_mut().for_each(|packed| packed.push(PackedTable::default()));
    }

    fn close_table(&mut self, at: usize) {
        if self.excess_tables > 0 {
            self.excess_tables -= 1;
        } else if let Some(open) = self.tables.pop() {
            self.end_block(PartStyle::Paragraph);
            let table = &mut self.page.tables[open.number];
            table.parts.end = self.page.parts.len();
            table.written.end = at;
            let (groups, spans, room) = (open.groups, &open.spans, &mut self.cell_room);
            let Some(packed) = self.packed.as_mut().map(|all| &mut all[open.number]) else {
                return table.fill_in(groups, spans, room, |own, row| own.rows.push(row.collect()));
            };
            table.fill_in(groups, spans, room, |_, row| packed.push_row(row));
            packed.finish(std::mem::take(table));
        }
    }

    fn start_in_table(&mut self, tag: &StartTag, at: usize) {
        let is_cell = matches!(tag.name.as_str(), "td" | "th");
        if self.tables.is_empty() {
            return;
        }
        self.end_part();
        self.look = PartStyle::Paragraph;
        if self.excess_tables == 0
            && let Some(open) = self.tables.last_mut()
        {
            let cells = &mut self.page.tables[open.number].cells;
            let section = match tag.name.as_str() {
                "caption" => return open.within = Within::Caption,
                "thead" => Some(TableSection::Head),
                "tbody" => Some(TableSection::Body),
                "tfoot" => Some(TableSection::Foot),
                _ => None,
            };
            if section.is_some() || matches!(open.within, Within::Table | Within::Caption) {
                // Only the first head and the first foot are moved.
                let first = section.filter(|&section| open.sections.insert(section));
                open.groups.push((first.unwrap_or(TableSection::Body), Vec::new()));
                open.within = Within::Group;
            }
            let Some((_, rows)) = open.groups.last_mut().filter(|_| section.is_none()) else {
                return;
            };
            if !is_cell || open.within == Within::Group {
                rows.push(open.spans.len()..open.spans.len());
            }
            open.within = Within::Row;
            if let Some(row) = rows.last_mut().filter(|_| is_cell) {
                if let Some(packed) = &mut self.packed {
                    cells.drain(..).for_each(|done| packed[open.number].push_cell(&done));
                }
                cells.push(PageCell { phrase: Phrase::at(at), is_heading: tag.name == "th" });
                open.spans.push(Spans::of(self.text, tag));
                row.end = open.spans.len();
                open.within = Within::Cell;
            }
        }
        self.in_cells(if is_cell { Phrase::space } else { Phrase::end_line });
    }
}

fn is_block(name: &str) -> bool {
    BLOCKS.split(' ').any(|block| block == name)
}

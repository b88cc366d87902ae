//! A [`Recipe`] applied to a source as a stream. Previews, exports and scripts all run this.

mod chunks;
mod recipe;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::{self, Write};

pub use chunks::{Chunks, LineBuffer};
pub use recipe::{Format, Recipe};
pub use tally::{Change, Tally, lost_warning};

use crate::charset::{Charset, Reader};
use crate::evidence::{self, Media};
use crate::job::{Cancelled, Progress};
use crate::repair;
use crate::source::ReadError;
use crate::span::Span;
use crate::table::{self, Dialect, Parser, Row, RowWriter};
use crate::unicode::clean;
use crate::unicode::lines::LineEnds;
use crate::{phrase, unicode};

const LONGEST_ROW: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the byte at offset {offset} (0x{offset:X}) cannot be read as {charset}")]
    Undecodable { offset: u64, charset: Charset },
    #[error("{0}")]
    Incomplete(String),
    #[error(transparent)]
    UnclosedQuote(#[from] table::UnclosedQuote),
    #[error("the row on line {line} takes more than {}", phrase::size(LONGEST_ROW as u64))]
    RowTooLong { line: u64 },
}

#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}", phrase::cause(.0))]
    Write(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What a recipe would do, found by running it with nowhere to write.
pub struct Survey {
    pub tally: Tally,
    /// The start of the output.
    pub preview: String,
    /// Why the export would fail, even with consent to loss.
    pub obstacle: Option<String>,
    /// How many bytes of the source were looked at, if not all.
    pub only_first: Option<u64>,
}

/// Writes the whole output, or stops at the first byte that would be lost without consent.
pub fn run(
    reader: &Reader,
    recipe: &Recipe,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<Tally, Stop> {
    let mut run = Run::new(reader, recipe, u64::MAX, progress);
    run.stream(&mut |text| out.write_all(text.as_bytes()))?;
    Ok(run.tally)
}

/// Looks at the first `limit` bytes of the source.
pub fn survey(reader: &Reader, recipe: &Recipe, limit: u64, progress: &Progress) -> Survey {
    const PREVIEW_BYTES: usize = 8 << 10;
    let mut preview = String::new();
    let mut run = Run::new(reader, recipe, limit, progress);
    run.refuses_loss = false;
    let ended = run.stream(&mut |text| {
        preview += &text[..text.floor_char_boundary(PREVIEW_BYTES.saturating_sub(preview.len()))];
        Ok(())
    });
    let only_first = (limit < reader.source().len()).then_some(limit);
    let obstacle = ended.err().filter(|_| only_first.is_none()).map(|stop| stop.to_string());
    Survey { tally: run.tally, preview, obstacle, only_first }
}

/// Repairs and cleans a line or a cell.
fn mend<'a>(text: &'a str, recipe: &Recipe, tally: &mut Tally) -> Cow<'a, str> {
    let repaired = repair::repair(text, recipe.reach());
    tally.garbled += repaired.garbled;
    tally.remains += repaired.remains;
    tally.has_fresh_loss = repaired.lost > 0;
    tally.doubtful += repaired.doubtful;
    tally.replacement_characters += repaired.lost;
    match clean::clean(
        &repaired.text,
        &repaired.left,
        recipe.cleaning,
        recipe.is_cjk,
        &mut tally.cleaning,
    ) {
        Cow::Owned(cleaned) => cleaned.into(),
        Cow::Borrowed(_) => repaired.text,
    }
}

/// A cell as it is exported. The guard comes last, because cleaning can uncover a `=`.
pub fn mend_cell<'a>(cell: &'a str, recipe: &Recipe, tally: &mut Tally) -> Cow<'a, str> {
    let mended = mend(cell, recipe, tally);
    let is_formula = table::looks_like_formula(&mended);
    tally.formulas += u64::from(is_formula);
    if is_formula && recipe.guard { format!("'{mended}").into() } else { mended }
}

type Sink<'a> = dyn FnMut(&str) -> io::Result<()> + 'a;

struct Run<'a> {
    reader: &'a Reader,
    recipe: &'a Recipe,
    progress: &'a Progress,
    chunks: Chunks,
    refuses_loss: bool,
    tally: Tally,
}

impl<'a> Run<'a> {
    fn new(reader: &'a Reader, recipe: &'a Recipe, limit: u64, progress: &'a Progress) -> Self {
        // A UTF-8 mark in front of other bytes is no part of their text.
        let has_stray_bom = !reader.charset().is_unicode()
            && reader.source().peek(Span::at(0, 3)) == "\u{FEFF}".as_bytes();
        let chunks = Chunks::new(reader, Span::new(if has_stray_bom { 3 } else { 0 }, limit));
        let tally = Tally { had_bom: has_stray_bom, ..Tally::default() };
        Self { reader, recipe, progress, chunks, refuses_loss: !recipe.allow_loss, tally }
    }

    fn stream(&mut self, out: &mut Sink) -> Result<(), Stop> {
        self.tally.damage = self.reader.source().damage().map(str::to_owned);
        if let (Some(damage), true) = (&self.tally.damage, self.refuses_loss) {
            return Err(Refusal::Incomplete(damage.clone()).into());
        }
        if self.recipe.bom {
            out("\u{FEFF}")?;
        }
        match self.recipe.format {
            Format::Text => self.stream_text(out),
            Format::Csv => self.stream_table(out),
        }
    }

    /// The next piece of decoded text, without the source's BOM.
    fn next_text(&mut self) -> Result<Option<String>, Stop> {
        let Some(mut chunk) = self.chunks.next().transpose()? else { return Ok(None) };
        self.progress.report(chunk.span.end, self.reader.source().len())?;
        if let Some(offset) = chunk.first_malformed {
            self.tally.malformed += chunk.malformed;
            self.tally.first_malformed.get_or_insert(offset);
            if self.refuses_loss {
                return Err(Refusal::Undecodable { offset, charset: self.reader.charset() }.into());
            }
        }
        if chunk.span.start == 0 && chunk.text.starts_with('\u{FEFF}') {
            self.tally.had_bom = true;
            chunk.text.remove(0);
        }
        Ok(Some(chunk.text))
    }

    fn stream_text(&mut self, out: &mut Sink) -> Result<(), Stop> {
        let (mut buffer, mut line_ends) = (LineBuffer::default(), LineEnds::default());
        let mut to_declare: Option<Media> = self.recipe.declaration;
        let mut mended = String::new();
        loop {
            let text = self.next_text()?;
            for line in unicode::lines::split(&buffer.take_lines(text.as_deref())) {
                let after = mend(line, self.recipe, &mut self.tally);
                self.tally.note_change(line_ends.line(), line, &after);
                line_ends.count(line.as_bytes());
                mended += &after;
            }
            // The start is held back until it can be searched for declarations.
            let has_head = text.is_none() || mended.len() as u64 >= evidence::HEAD_BYTES;
            if has_head
                && let Some(media) = to_declare.take()
                && !mended.is_empty()
            {
                self.tally.rewrite = evidence::declare_utf8(&mut mended, media);
            }
            if to_declare.is_none() {
                out(&mended)?;
                mended.clear();
            }
            if text.is_none() {
                return Ok(());
            }
        }
    }

    fn stream_table(&mut self, out: &mut Sink) -> Result<(), Stop> {
        let dialect = Dialect::detect(self.reader, self.recipe.input_separator);
        let usual = if dialect.separator == b';' { b';' } else { b',' };
        let separator = self.recipe.separator.unwrap_or(usual);
        self.tally.table = Some((dialect, separator));
        let (mut parser, writer) = (Parser::new(dialect, LONGEST_ROW), RowWriter::new(separator));
        loop {
            let text = self.next_text()?;
            let (mut written, mut too_long) = (String::new(), None);
            let mut write = |row: &Row| {
                too_long = too_long.or(row.is_cut.then_some(row.line));
                writer.write(&self.mend_row(row), &mut written);
            };
            let ended = match &text {
                Some(text) => {
                    parser.feed(text, |_| 0, &mut write);
                    Ok(())
                }
                None => parser.finish(0, &mut write),
            };
            (self.tally.row_boms, self.tally.stray_quotes) =
                (parser.dropped_boms, parser.stray_quotes);
            ended.map_err(Refusal::from)?;
            if let Some(line) = too_long {
                return Err(Refusal::RowTooLong { line }.into());
            }
            out(&written)?;
            if text.is_none() {
                return Ok(());
            }
        }
    }

    fn mend_row<'r>(&mut self, row: &'r Row) -> Vec<Cow<'r, str>> {
        self.tally.rows += 1;
        let mend_one = |(cell, _): (Cow<'r, str>, _)| {
            let after = mend_cell(&cell, self.recipe, &mut self.tally);
            self.tally.note_change(row.line, &cell, &after);
            match after {
                Cow::Owned(changed) => changed.into(),
                Cow::Borrowed(_) => cell,
            }
        };
        row.cells().map(mend_one).collect()
    }
}

//! Working through a source on every core, in blocks of whole values.

use std::sync::mpsc;

use crate::base::job::{self, Progress};
use crate::base::span::Span;
use crate::format::{Ending, Segmenter, Segments};
use crate::issues::{Block, Stop};
use crate::read::charset::Reader;

pub(in crate::issues) const BLOCK_BYTES: u64 = 256 << 10;
/// A value that has not ended is tried again once it has doubled, or grown by this much.
const LONGEST_WAIT: usize = 32 << 20;

/// All of the source after its byte order mark.
pub fn text_span(reader: &Reader) -> Span {
    // A UTF-8 mark in front of other bytes is no part of their text either.
    let has_utf8_bom = reader.source().peek(Span::at(0, 3)) == "\u{FEFF}".as_bytes()
        && reader.charset().code_unit() == 1;
    let own_bom = reader.unit_at(0).filter(|unit| unit.content.chars().eq(['\u{FEFF}']));
    Span::new(
        if has_utf8_bom { 3 } else { own_bom.map_or(0, |unit| unit.span.end) },
        reader.source().len(),
    )
}

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub(in crate::issues) reader: &'a Reader,
    pub(in crate::issues) segmenter: &'a (dyn Segmenter + 'static),
    pub(in crate::issues) limit: u64,
    pub(in crate::issues) block_bytes: u64,
    /// Whether each block is to know where it starts.
    pub(in crate::issues) counts_lines: bool,
}

/// What each block gets from the one before it. Only this step is done for one block at a time.
struct Handover {
    segmenter: Box<dyn Segmenter>,
    /// The text that the segmenter has not dealt with yet, and how long it was at the last try.
    rest: Option<Block>,
    tried: usize,
    /// How many values the last block had, which the next is likely to have too.
    values: usize,
    counts_lines: bool,
}

impl Handover {
    /// The whole values that are known once `next` has been read, if there are any.
    fn advance(&mut self, next: Block, ending: Ending) -> Option<Block> {
        let mut block = match self.rest.take() {
            Some(mut rest) => {
                rest.append(next);
                rest
            }
            None => next,
        };
        if ending == Ending::More && block.text.len() < self.tried + self.tried.min(LONGEST_WAIT) {
            self.rest = Some(block);
            return None;
        }
        let text = without_open_line_end(&block.text, ending);
        block.segments = Segments::after(block.start.lines, self.values + self.values / 8);
        let taken = self.segmenter.segment(text, ending, &mut block.segments);
        self.values = block.segments.len();
        self.tried = block.text.len() - taken;
        if taken == 0 && ending != Ending::Last {
            self.rest = Some(block);
            return None;
        }
        let mut rest = block.split_off(taken);
        if self.counts_lines {
            rest.start = block.start.after(&block.text);
            block.lines_to_end = rest.start.lines;
        }
        self.rest = Some(rest);
        Some(block)
    }
}

/// A text that goes on may end in the start of a CRLF, or of the CR CR LF that text mode makes of one.
fn without_open_line_end(text: &str, ending: Ending) -> &str {
    let is_held = |byte: &u8| *byte == b'\r' && ending != Ending::Last;
    &text[..text.len() - text.bytes().rev().take(2).take_while(is_held).count()]
}

impl<'a> Walk<'a> {
    pub fn new(reader: &'a Reader, segmenter: &'a (dyn Segmenter + 'static)) -> Self {
        Self { reader, segmenter, limit: u64::MAX, block_bytes: BLOCK_BYTES, counts_lines: true }
    }

    /// Only the values that end within the first `limit` bytes.
    pub fn up_to(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// `work` runs on any core. `take` sees each byte once, in order, without its segments.
    pub fn run<R: Send>(
        self,
        progress: &Progress,
        work: impl Fn(&Block) -> R + Sync,
        mut take: impl FnMut(&Block, R) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (to_first, mut handed) = mpsc::channel();
        let _ = to_first.send(Handover {
            segmenter: self.fresh_segmenter(progress),
            values: 0,
            rest: None,
            tried: 0,
            counts_lines: self.counts_lines,
        });
        let tasks = self.cuts().map(|cut| {
            let (to_next, next) = mpsc::channel();
            (cut, std::mem::replace(&mut handed, next), to_next)
        });
        let run = |((span, ending), from_last, to_next): (
            _,
            mpsc::Receiver<Handover>,
            mpsc::Sender<_>,
        )| {
            let mut block = Block::read(self.reader, span)?;
            block.cancellation = progress.cancellation();
            // An earlier block has failed, and the walk ends there.
            let Ok(mut handover) = from_last.recv() else { return Ok((span, None)) };
            let block = handover.advance(block, ending);
            let _ = to_next.send(handover);
            let worked = block.map(|mut block| {
                let done = work(&block);
                block.segments = Segments::default();
                (block, done)
            });
            Ok((span, worked))
        };
        job::in_order(tasks, run, |result: Result<(Span, _), Stop>| {
            let (span, worked) = result?;
            // Work that has been cancelled is not whole.
            progress.report(span.end, self.reader.source().len())?;
            worked.map_or(Ok(()), |(block, done)| take(&block, done))
        })
    }

    /// What is walked, and how that ends.
    fn reach(&self) -> (Span, Ending) {
        let all = text_span(self.reader);
        let end = self.reader.boundary(self.limit.min(all.end)).max(all.start);
        (Span::new(all.start, end), if end == all.end { Ending::Last } else { Ending::Cut })
    }

    /// If the text cannot be read ahead, the walk itself meets the cause and reports it.
    fn fresh_segmenter(&self, progress: &Progress) -> Box<dyn Segmenter> {
        let (mut segmenter, (span, ending)) = (dyn_clone::clone_box(self.segmenter), self.reach());
        let read = |most: usize| {
            let mut text = String::with_capacity(span.len().min(most as u64) as usize);
            for (part, _) in self.cuts() {
                progress.report(0, span.end).ok()?;
                text += &Block::read(self.reader, part).ok()?.text;
                if text.len() > most {
                    return None;
                }
            }
            text.truncate(without_open_line_end(&text, ending).len());
            Some(text)
        };
        if span.len() > self.block_bytes {
            segmenter.look_ahead(ending, &read);
        }
        segmenter
    }

    fn cuts(&self) -> impl Iterator<Item = (Span, Ending)> {
        let (Span { mut start, end }, last) = self.reach();
        let mut near = start;
        std::iter::from_fn(move || {
            let mut cut = start;
            while cut <= start && start < end {
                near += self.block_bytes;
                cut = self.reader.boundary(near.min(end));
            }
            let span = Span::new(std::mem::replace(&mut start, cut), cut);
            (!span.is_empty()).then_some((span, if cut == end { last } else { Ending::More }))
        })
    }
}

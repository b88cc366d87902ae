//! The lines that their author has marked to be left alone.

use std::sync::OnceLock;

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::format;
use crate::issues::{Block, Walk};
use crate::read::charset::Reader;

// In two parts, so that this line is not marked.
const MARK: &str = concat!("mojiscope", ": ignore");

/// They are looked for when they are first asked about, which in a sound text is never.
pub struct IgnoredLines {
    reader: Reader,
    found: OnceLock<Vec<Span>>,
}

impl IgnoredLines {
    pub fn of(reader: &Reader) -> Self {
        Self { reader: reader.clone(), found: OnceLock::new() }
    }

    /// Those that end at `offset` or later. They are without their line ends.
    fn from(&self, offset: u64) -> &[Span] {
        let all = self.found.get_or_init(|| Self::find(&self.reader));
        &all[all.partition_point(|line| line.end < offset)..]
    }

    /// A source that cannot be read has none, and its own run tells why.
    fn find(reader: &Reader) -> Vec<Span> {
        let marked = |block: &Block| -> Vec<_> {
            let lines = block.text.contains(MARK).then(|| block.sites()).into_iter().flatten();
            lines.filter(|line| line.value.text.contains(MARK)).map(|line| line.span()).collect()
        };
        let mut lines = Vec::new();
        let _ =
            Walk::new(reader, &format::by_lines()).run(&Progress::default(), marked, |_, found| {
                lines.extend(found);
                Ok(())
            });
        lines
    }

    fn has(&self, offset: u64) -> bool {
        self.from(offset).first().is_some_and(|line| line.start <= offset)
    }

    /// Whether `span` starts and ends in them. An empty one is about the whole file.
    pub fn cover(&self, span: Span) -> bool {
        !span.is_empty() && self.has(span.start) && self.has(span.end - 1)
    }

    /// Whether `span` has a byte in one, or is a place in one.
    pub fn touch(&self, span: Span) -> bool {
        self.from(span.start).first().is_some_and(|line| line.start < span.end.max(span.start + 1))
    }

    /// The parts of `span` outside them.
    pub fn outside(&self, span: Span) -> Vec<Span> {
        let (mut parts, mut start) = (Vec::new(), span.start);
        let later = self.from(span.start + 1);
        for line in
            later.iter().take_while(|line| line.start < span.end).map(|own| own.within(span))
        {
            parts.push(Span::new(start, line.start));
            start = line.end;
        }
        parts.push(Span::new(start, span.end));
        parts
    }
}

//! A text as clusters, and where its lines break.

use std::ops::Range;

use egui::Ui;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use crate::base::span::Span;
use crate::read::charset::{Content, Reader};
use crate::report::phrase;
use crate::text::unicode::inert;
use crate::window::lesson::Caption;
use crate::window::ui::typeset::cluster::{Cluster, Ink, LONGEST_CLUSTER, Measured, first_ink};
use crate::window::ui::typeset::memo::ClusterMemo;
use crate::window::ui::typeset::{Badge, BadgeStyle, TypesetLine};

pub struct Paragraph {
    pub(super) clusters: Vec<Cluster>,
    pub(super) size: f32,
    pub is_right_to_left: bool,
}

impl Paragraph {
    pub fn of_text(ui: &Ui, text: &str, size: f32) -> Self {
        Self::new(ui, text, size, Span::from, |_| None)
    }

    /// Running text, in which a no-break space after an ASCII character is only a space.
    pub fn of_prose(ui: &Ui, text: &str, size: f32) -> Self {
        let is_space = |index: usize| {
            text[index..].starts_with('\u{A0}')
                && !text[..index].ends_with(|c: char| !c.is_ascii() && c != '\u{A0}')
        };
        Self::new(ui, text, size, Span::from, |index| is_space(index).then_some(Ink::Blank))
    }

    /// Marks of direction do their work here, and are not drawn.
    pub fn of_caption(ui: &Ui, caption: &Caption, size: f32) -> Self {
        let mut text =
            String::from(if caption.is_right_to_left() { '\u{200F}' } else { '\u{200E}' });
        for (words, value) in &caption.0 {
            text += &format!("{}\u{2068}{}\u{2069}", inert(words), inert(value));
        }
        let is_at = |index: usize, marks: &[char]| text[index..].starts_with(marks);
        let blank = |index| is_at(index, &['\u{A0}', '\u{202F}']).then_some(Ink::Blank);
        let mut paragraph = Self::new(ui, &text, size, Span::from, blank);
        let marks = ['\u{200E}', '\u{200F}', '\u{61C}', '\u{2068}', '\u{2069}'];
        paragraph.clusters.retain(|cluster| !is_at(cluster.span.start as usize, &marks));
        paragraph
    }

    /// A line of the source. Its line end takes a little room, so that it can be selected.
    pub fn of_source(ui: &Ui, reader: &Reader, span: Span, size: f32) -> Self {
        let (passage, bytes) = (reader.passage(span), reader.source().peek(span));
        let special = |index: usize| {
            let unit = passage.unit_at(index)?;
            match unit.content {
                Content::Char('\r' | '\n') => Some(Ink::Blank),
                Content::Malformed => {
                    let start = unit.span.start.checked_sub(span.start)? as usize;
                    let hex = phrase::hex(bytes.get(start..start + unit.span.len() as usize)?);
                    Some(Ink::Badge(Badge::new(hex, BadgeStyle::Malformed)))
                }
                _ => None,
            }
        };
        Self::new(ui, &passage.text, size, |range| passage.span_of(range), special)
    }

    /// `special` may take over the character at an index of `text`.
    fn new(
        ui: &Ui,
        text: &str,
        size: f32,
        span_of: impl Fn(Range<usize>) -> Span,
        special: impl Fn(usize) -> Option<Ink>,
    ) -> Self {
        let bidi = (!text.is_ascii()).then(|| ParagraphBidiInfo::new(text, None));
        let (mut clusters, memo) =
            (Vec::with_capacity(text.len()), ClusterMemo::of(ui.ctx(), size));
        for (mut start, grapheme) in text.grapheme_indices(true) {
            let end = start + grapheme.len();
            while start < end {
                let rest = &text[start..end];
                let level = bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[start]);
                let Measured { len, ink, width, joins } = match special(start) {
                    Some(ink) => {
                        Measured::new(ui, &rest[..rest.ceil_char_boundary(1)], ink, level, size)
                    }
                    None => {
                        let rest = &rest[..rest.floor_char_boundary(LONGEST_CLUSTER)];
                        memo.get_or(rest, level, || {
                            let (len, ink) = first_ink(ui.ctx(), rest, level);
                            Measured::new(ui, &rest[..len], ink, level, size)
                        })
                    }
                };
                clusters.push(Cluster {
                    ink,
                    span: span_of(start..start + len),
                    level,
                    width,
                    joins,
                });
                start += len;
            }
        }
        Self {
            clusters,
            size,
            is_right_to_left: bidi.is_some_and(|bidi| bidi.paragraph_level.is_rtl()),
        }
    }

    /// The clusters of each row, breaking after a space where there is one.
    pub fn wrap(&self, width: f32) -> Vec<Range<usize>> {
        let (mut rows, mut start) = (Vec::new(), 0);
        while start < self.clusters.len() {
            let mut end = start + self.fitting(start, width).max(1);
            let is_blank =
                |index: usize| self.clusters.get(index).is_some_and(|c| c.ink == Ink::Blank);
            if is_blank(end) {
                // A space or a CRLF hangs in the margin rather than start a row.
                end += 1 + usize::from(is_blank(end + 1));
            } else if end < self.clusters.len() {
                let second_half = (start + end).div_ceil(2)..end;
                end =
                    second_half.rev().find(|&index| is_blank(index)).map_or(end, |space| space + 1);
            }
            rows.push(start..end);
            start = end;
        }
        rows
    }

    /// The offset at which the cluster of this number starts.
    pub fn offset_of(&self, cluster: usize) -> u64 {
        self.clusters[cluster].span.start
    }

    pub fn line(&self, ui: &Ui, row: Range<usize>) -> TypesetLine {
        TypesetLine::set(ui, &self.clusters[row], self.size)
    }

    /// All on one line, cut short with an ellipsis if it is wider than `width`.
    pub fn fitted(mut self, ui: &Ui, width: f32) -> TypesetLine {
        if self.fitting(0, width + 1.0) < self.clusters.len() {
            let mut ellipsis = Self::of_text(ui, "…", self.size).clusters.remove(0);
            ellipsis.level = if self.is_right_to_left { Level::rtl() } else { Level::ltr() };
            (ellipsis.joins, ellipsis.span) = (false, Span::default());
            self.clusters.truncate(self.fitting(0, width - ellipsis.width));
            self.clusters.push(ellipsis);
        }
        TypesetLine::set(ui, &self.clusters, self.size)
    }

    pub fn width(&self) -> f32 {
        self.clusters.iter().map(|cluster| cluster.width).sum()
    }

    fn fitting(&self, start: usize, mut room: f32) -> usize {
        let fits = |cluster: &&Cluster| {
            room -= cluster.width;
            room >= 0.0
        };
        self.clusters[start..].iter().take_while(fits).count()
    }
}

//! Cutting a paragraph into clusters, each with a font or a badge, a direction and a width.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Context, FontFamily, FontId, Ui};
use icu_properties::CodePointMapData;
use icu_properties::props::{BidiMirroringGlyph, Script};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_segmentation::UnicodeSegmentation;

use super::memo::Memo;
use super::{Badge, BadgeStyle, TypesetLine};
use crate::base::span::Span;
use crate::read::charset::{Content, Reader};
use crate::report::phrase;
use crate::text::unicode::{self, Look, look};
use crate::window::ui::fonts;

/// In bytes. A pile of marks is drawn in parts of this size.
const LONGEST_CLUSTER: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ink {
    Glyphs { text: Arc<str>, family: FontFamily },
    Badge(Badge),
    Blank,
}

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub ink: Ink,
    pub span: Span,
    pub level: Level,
    /// Its width on its own, which is close to its share of a shaped word.
    pub width: f32,
    /// Whether it can be shaped with its neighbours. The shaper takes a run's direction from its
    /// script, so whatever runs against its script is drawn alone.
    pub joins: bool,
}

/// What a cluster is like wherever it stands.
#[derive(Clone)]
pub(super) struct Measured {
    len: usize,
    ink: Ink,
    width: f32,
    joins: bool,
}

impl Measured {
    fn new(ui: &Ui, text: &str, ink: Ink, level: Level, size: f32) -> Self {
        Self {
            len: text.len(),
            width: ink.width(ui, size),
            joins: runs_with_its_script(text, level),
            ink,
        }
    }
}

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
        let (mut clusters, memo) = (Vec::with_capacity(text.len()), Memo::of(ui.ctx(), size));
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

impl Ink {
    fn width(&self, ui: &Ui, size: f32) -> f32 {
        match self {
            Self::Blank => size * 0.3,
            Self::Badge(badge) => badge.width(size),
            Self::Glyphs { text, family } => {
                let font = FontId::new(size, family.clone());
                ui.painter()
                    .layout_no_wrap(text.to_string(), font, Color32::PLACEHOLDER)
                    .intrinsic_size()
                    .x
            }
        }
    }
}

/// The longest start of `cluster` that can be drawn in one go, and how.
fn first_ink(ctx: &Context, cluster: &str, level: Level) -> (usize, Ink) {
    let first = cluster.chars().next().unwrap_or(' ');
    let badge = || (first.len_utf8(), Ink::Badge(Badge::of(first)));
    match look(first) {
        Look::Space => return (1, Ink::Blank),
        Look::Glyph | Look::Mark if unicode::is_assigned(first) => {}
        _ => return badge(),
    }
    let drawable = &cluster[..drawable_len(cluster, first)];
    let mut prefixes =
        drawable.char_indices().rev().map(|(index, c)| &drawable[..index + c.len_utf8()]);
    let drawn = prefixes.find_map(|prefix| {
        let text = displayed(prefix, first, level);
        // Unifont can pile marks on a letter, but not set one beside it.
        let is_a_pile = !prefix.chars().skip(1).any(unicode::is_spacing_mark);
        let last_resort = || is_a_pile.then(|| fonts::last_resort_for(&text)).flatten();
        let family = fonts::family_for(ctx, &text).or_else(last_resort)?;
        Some((prefix.len(), Ink::Glyphs { family, text: text.into() }))
    });
    drawn.unwrap_or_else(badge)
}

/// Joiners and selectors are part of the writing in many scripts, but after Latin they are hidden.
fn drawable_len(cluster: &str, first: char) -> usize {
    let is_plain = first.is_ascii() && !cluster.contains('\u{20E3}')
        || matches!(unicode::script(first), Script::Latin | Script::Cyrillic | Script::Greek);
    let needs_badge = |c| match look(c) {
        Look::Glyph | Look::Mark => c == '\u{FFFD}',
        Look::Invisible => is_plain || look(first) == Look::Mark,
        _ => true,
    };
    let rest = &cluster[first.len_utf8()..];
    first.len_utf8() + rest.find(needs_badge).unwrap_or(rest.len())
}

/// A lone mark sits on a dotted circle, and a bracket faces the way that its line runs.
fn displayed(cluster: &str, first: char, level: Level) -> String {
    let mirror = || CodePointMapData::<BidiMirroringGlyph>::new().get(first).mirroring_glyph;
    if look(first) == Look::Mark {
        format!("◌{cluster}")
    } else if level.is_rtl()
        && let Some(mirrored) = mirror()
    {
        format!("{mirrored}{}", &cluster[first.len_utf8()..])
    } else {
        cluster.to_owned()
    }
}

fn runs_with_its_script(cluster: &str, level: Level) -> bool {
    let is_rtl_letter =
        cluster.starts_with(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL));
    let is_rtl_script = is_rtl_letter
        || cluster.contains(|c: char| {
            !c.is_ascii() && matches!(unicode::script(c), Script::Arabic | Script::Hebrew)
        });
    if level.is_rtl() { is_rtl_letter } else { !is_rtl_script }
}

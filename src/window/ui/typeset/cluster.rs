//! Cutting a paragraph into clusters, each with a font or a badge, a direction and a width.

use std::sync::Arc;

use egui::{Color32, Context, FontFamily, FontId, Ui};
use icu_properties::CodePointMapData;
use icu_properties::props::{BidiMirroringGlyph, Script};
use unicode_bidi::{BidiClass, Level, bidi_class};

use super::Badge;
use crate::base::span::Span;
use crate::text::unicode::{self, Look, look};
use crate::window::ui::fonts;

/// In bytes. A pile of marks is drawn in parts of this size.
pub(super) const LONGEST_CLUSTER: usize = 64;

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
    pub len: usize,
    pub ink: Ink,
    pub width: f32,
    pub joins: bool,
}

impl Measured {
    pub fn new(ui: &Ui, text: &str, ink: Ink, level: Level, size: f32) -> Self {
        Self {
            len: text.len(),
            width: ink.width(ui, size),
            joins: runs_with_its_script(text, level),
            ink,
        }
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
pub(super) fn first_ink(ctx: &Context, cluster: &str, level: Level) -> (usize, Ink) {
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

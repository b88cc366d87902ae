//! One row of clusters, put in visual order and shaped a word at a time.

use std::sync::Arc;

use egui::{Color32, FontId, Galley, Pos2, Rangef, Ui, pos2};
use unicode_bidi::BidiInfo;

use super::Badge;
use super::cluster::{Cluster, Ink};
use crate::base::span::Span;

enum LinePiece {
    Word(Arc<Galley>),
    Badge(Badge),
}

pub struct TypesetLine {
    pieces: Vec<(Rangef, LinePiece)>,
    /// Each cluster's bytes and its place from the line's left edge, left to right.
    pub boxes: Vec<(Span, Rangef)>,
    pub width: f32,
    size: f32,
}

impl TypesetLine {
    pub(super) fn set(ui: &Ui, clusters: &[Cluster], size: f32) -> Self {
        let levels: Vec<_> = clusters.iter().map(|cluster| cluster.level).collect();
        let visual: Vec<_> =
            BidiInfo::reorder_visual(&levels).into_iter().map(|index| &clusters[index]).collect();
        let mut line = Self { pieces: Vec::new(), boxes: Vec::new(), width: 0.0, size };
        for word in visual.chunk_by(|left, right| share_a_word(left, right)) {
            line.push(ui, word);
        }
        line
    }

    fn push(&mut self, ui: &Ui, word: &[&Cluster]) {
        let apart: f32 = word.iter().map(|cluster| cluster.width).sum();
        let (width, piece) = match &word[0].ink {
            Ink::Blank => (apart, None),
            Ink::Badge(badge) => (apart, Some(LinePiece::Badge(badge.clone()))),
            Ink::Glyphs { family, .. } => {
                let font = FontId::new(self.size, family.clone());
                let galley =
                    ui.painter().layout_no_wrap(logical_text(word), font, Color32::PLACEHOLDER);
                (galley.intrinsic_size().x, Some(LinePiece::Word(galley)))
            }
        };
        self.pieces.extend(piece.map(|piece| (Rangef::new(self.width, self.width + width), piece)));
        // Glyphs do not match characters one to one, so a word's width is shared out instead.
        for cluster in word {
            let left = self.width;
            self.width += cluster.width * width / apart.max(f32::EPSILON);
            self.boxes.push((cluster.span, Rangef::new(left, self.width)));
        }
    }

    pub fn paint(&self, ui: &Ui, left_centre: Pos2, color: Color32) {
        let baseline = (left_centre.y + self.size * 0.35).round();
        for (place, piece) in &self.pieces {
            match piece {
                LinePiece::Badge(badge) => {
                    badge.paint(ui, pos2(left_centre.x + place.center(), left_centre.y), self.size)
                }
                LinePiece::Word(galley) => {
                    let first_glyph = galley.rows.first().and_then(|row| row.glyphs.first());
                    let top = baseline - first_glyph.map_or(0.0, |glyph| glyph.pos.y);
                    ui.painter().galley(
                        pos2(left_centre.x + place.min, top),
                        Arc::clone(galley),
                        color,
                    );
                }
            }
        }
    }

    /// The bytes of the cluster nearest to `x`.
    pub fn span_at(&self, x: f32) -> Option<Span> {
        self.boxes
            .iter()
            .find(|(_, place)| x < place.max)
            .or(self.boxes.last())
            .map(|&(span, _)| span)
    }

    /// What is drawn, from left to right.
    #[cfg(test)]
    pub fn drawn(&self) -> Vec<String> {
        let describe = |(_, piece): &(Rangef, LinePiece)| match piece {
            LinePiece::Word(galley) => galley.text().to_owned(),
            LinePiece::Badge(badge) => format!("[{:?} {}]", badge.style, badge.label),
        };
        self.pieces.iter().map(describe).collect()
    }
}

fn share_a_word(left: &Cluster, right: &Cluster) -> bool {
    let same_font = matches!((&left.ink, &right.ink),
        (Ink::Glyphs { family, .. }, Ink::Glyphs { family: other, text }) if family == other && !text.starts_with('◌'));
    same_font && left.joins && right.joins && left.level == right.level
}

fn logical_text(word: &[&Cluster]) -> String {
    let texts = word.iter().filter_map(|cluster| match &cluster.ink {
        Ink::Glyphs { text, .. } => Some(&**text),
        _ => None,
    });
    if word[0].level.is_rtl() { texts.rev().collect() } else { texts.collect() }
}

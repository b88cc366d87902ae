//! What happened to one garbled character, for the character panel.

use egui::{RichText, Sense, Ui, vec2};

use crate::base::span::Span;
use crate::read::charset::{Content, Unit};
use crate::text::unicode;
use crate::window::alignment::{AlignedCell, AlignedMark, Alignment, RowKind};
use crate::window::state::Session;
use crate::window::ui::theme::Palette;
use crate::window::ui::typeset;
use crate::window::ui::widgets::{self, muted};

const MOST_LISTED: usize = 12;

/// The one that is selected, or with no selection the first.
pub fn subject(session: &Session) -> Option<(&Alignment, &AlignedCell)> {
    let explaining = &session.explaining;
    let alignment =
        explaining.alignments.get(explaining.subject).filter(|_| session.shows_original())?;
    let is_garbled = |cell: &&AlignedCell| cell.mark != AlignedMark::Plain;
    if session.cursor.selection.is_none() {
        return Some((alignment, alignment.meant().iter().find(is_garbled)?));
    }
    let selected = alignment.place_of(session.selected())?;
    let mut meant = alignment.rows.last()?.within(&selected);
    let only = meant.next().filter(|_| meant.next().is_none()).filter(is_garbled)?;
    Some((alignment, only))
}

pub fn show(ui: &mut Ui, alignment: &Alignment, meant: &AlignedCell) {
    widgets::heading(ui, "This character");
    let (palette, across) = (Palette::of(ui), &meant.across);
    match meant.text.chars().collect::<Vec<_>>()[..] {
        [c] => super::portrait::portrait(
            ui,
            &Unit { span: Span::default(), content: Content::Char(c) },
        ),
        _ => {
            typeset::label(ui, &meant.text, 32.0, palette.text);
            ui.label(muted(unicode::code_points(&meant.text)));
        }
    }
    match meant.mark {
        AlignedMark::Lost => {
            _ = ui.label("A byte of it is gone, so only the original has this character.")
        }
        AlignedMark::Guessed => _ = ui.label("Other characters would fit too, so it is a guess."),
        AlignedMark::Plain | AlignedMark::Changed => {}
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    // In the order in which it happened.
    for (place, row) in
        alignment.rows.iter().enumerate().rev().filter(|(_, row)| row.kind == RowKind::Garbled)
    {
        let bytes = alignment.rows.get(place + 1).filter(|below| below.kind == RowKind::Bytes);
        let start = if place + 3 < alignment.rows.len() { "That was written" } else { "Written" };
        ui.add_space(4.0);
        ui.label(match bytes {
            Some(bytes) => format!(
                "{start} as {}, and shown in {} as:",
                bytes.text_within(across),
                bytes.charset.map_or("another encoding", |charset| charset.name())
            ),
            None => format!("{start} as:"),
        });
        let Some(bytes) = bytes else {
            typeset::label(ui, &row.text_within(across), 16.0, palette.pinned.ink);
            continue;
        };
        for cell in row.within(across).take(MOST_LISTED) {
            ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(34.0, 22.0), Sense::hover());
                typeset::paint_centred(ui, rect, &cell.text, 16.0, palette.pinned.ink);
                let from = bytes.text_within(&cell.across);
                let noun = if from.len() > 2 { "bytes" } else { "byte" };
                ui.label(
                    RichText::new(format!(
                        "{}, from {noun} {from}",
                        unicode::code_points(&cell.text)
                    ))
                    .size(12.0)
                    .weak(),
                );
            });
        }
    }
}

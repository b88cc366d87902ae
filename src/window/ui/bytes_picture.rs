//! A picture of all the bytes or all the rows, whatever part of them is on screen.

use egui::{ColorImage, Id, LayerId, Order, Rect, Ui, UiBuilder, pos2, vec2};

use super::aligned::Drawing;
use super::raster;
use super::theme::Palette;
use crate::report::phrase;
use crate::window::alignment::Alignment;
use crate::window::state::Inspector;

const MOST_BYTES: u64 = 4 << 10;
/// In pixels.
const WIDTH: f32 = 1560.0;
const COLUMN: f32 = 42.0;
const MARGIN: f32 = 24.0;

pub fn picture(ui: &Ui, inspector: &Inspector) -> Result<ColorImage, String> {
    let (ctx, alignments) = (ui.ctx(), alignments(inspector)?);
    let [width, column, margin] =
        [WIDTH, COLUMN, MARGIN].map(|pixels| pixels / ctx.pixels_per_point().min(1.1));
    let layer = LayerId::new(Order::Background, Id::unique("bytes picture"));
    let mut sheet =
        Ui::new(ctx.clone(), layer.id, UiBuilder::new().layer_id(layer).max_rect(ui.max_rect()));
    sheet.set_clip_rect(Rect::from_min_size(pos2(0.0, 0.0), vec2(1e6, 1e6)));
    let mut size = vec2(0.0, margin);
    for alignment in &alignments {
        let drawing = Drawing::wrapped(alignment, width - margin, column);
        drawing.paint(&sheet, pos2(0.0, size.y), None, None);
        size = vec2(size.x.max(drawing.size().x + margin), size.y + drawing.size().y + margin);
    }
    let painted = ctx.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
    Ok(raster::render(ctx, painted.all_entries().cloned().collect(), size, Palette::of(ui).page))
}

fn alignments(inspector: &Inspector) -> Result<Vec<Alignment>, String> {
    let too_long = || {
        format!(
            "a picture holds up to {}, so select the part that you want",
            phrase::size(MOST_BYTES)
        )
    };
    let alignments = match inspector.shown() {
        None => vec![Alignment::of_playground(&inspector.playground)],
        Some(session) if session.shows_original() => {
            let (all, selected) = (&session.explaining.alignments, session.selected());
            let is_long = all.iter().map(Alignment::width).sum::<f32>() > MOST_BYTES as f32;
            all.iter()
                .filter(|alignment| !is_long || alignment.place_of(selected).is_some())
                .cloned()
                .collect()
        }
        Some(session) => {
            let fitting = [session.source().whole(), session.selected()]
                .into_iter()
                .find(|span| span.len() <= MOST_BYTES);
            let span = fitting
                .filter(|span| !span.is_empty() || session.source().is_empty())
                .ok_or_else(too_long)?;
            vec![Alignment::of_bytes(session.reader(), session.decoding.pinned.as_ref(), span)]
        }
    };
    match alignments.iter().map(Alignment::width).reduce(|one, other| one + other) {
        Some(0.0) => Err("there are no bytes to make a picture of".into()),
        Some(columns) if columns <= MOST_BYTES as f32 => Ok(alignments),
        _ => Err(too_long()),
    }
}

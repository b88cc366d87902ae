//! Showing which parts of a mixed source are in which encoding.

use egui::{Frame, Margin, Rect, Ui};

use crate::base::span::Span;
use crate::window::state::{Command, Session};
use crate::window::ui::Outbox;
use crate::window::ui::theme::Palette;

pub fn legend(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let Some(mix) = session
        .document()
        .mix
        .as_ref()
        .filter(|_| session.document().best == Some(session.charset()))
    else {
        return;
    };
    Frame::new().inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let mut is_mixed = session.reader().mix().is_some();
            if ui.checkbox(&mut is_mixed, "Read each part in its own encoding").changed() {
                out.send(Command::ReadMixed(is_mixed));
            }
            for charset in mix.charsets().skip(1).filter(|_| is_mixed) {
                let name = ui.colored_label(Palette::of(ui).purple.ink, charset.name());
                paint_bar(ui, name.rect);
            }
        });
    });
}

/// The parts of `window` that are not in the first of the encodings.
pub fn others(session: &Session, window: Span) -> Vec<Span> {
    let first = session.reader().mix().and_then(|mix| mix.charsets().next());
    let regions = session.reader().regions(window).into_iter();
    regions.filter(|region| Some(region.charset) != first).map(|region| region.span).collect()
}

pub fn paint_bar(ui: &Ui, under: Rect) {
    ui.painter().hline(under.x_range(), under.bottom() - 1.0, (2.0, Palette::of(ui).purple.ink));
}

//! The views of the input, which share one selection and one place.

mod bytes;
mod chart;
mod clients;
pub mod issues;
mod original;
mod page;
mod regions;
mod response;
mod rows;
mod stage;
mod strip;
mod surface;
mod table;
pub mod tabs;
mod text;

use egui::{Rect, Ui, vec2};

use super::spotlight::Spotlight;
use super::theme::{Palette, Tint};
use super::{Outbox, widgets};
use crate::base::span::Span;
use crate::identify::evidence::{Media, PRESCAN_BYTES};
use crate::window::state::{Inspector, Session, View};
use surface::Surface;

#[derive(Default)]
pub struct Views {
    /// The first visible byte. It is kept across views and encodings.
    top: u64,
    /// The view and the session's `reveals` as of the last frame.
    shown: Option<(View, u64)>,
    table: table::TableView,
    page: page::PageView,
}

impl Views {
    /// Brings the selection into sight in the next frame.
    pub fn reveal_again(&mut self) {
        self.shown = None;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        session: &Session,
        spotlight: Spotlight,
        out: &mut Outbox,
    ) {
        let now = (inspector.view, session.cursor.reveals);
        let has_changed = self.shown.replace(now) != Some(now);
        let reveal = session
            .cursor
            .selection
            .as_ref()
            .filter(|_| has_changed)
            .map(|selection| selection.head.start);
        self.top = self.top.min(session.source().len().saturating_sub(1));
        if inspector.view.has_surface() {
            let is_whole_text = inspector.view != View::Bytes || !session.shows_original();
            if !session.check.issues.marks.is_empty() && is_whole_text && !inspector.is_presenting {
                let panel = egui::Panel::right("strip")
                    .resizable(false)
                    .exact_size(strip::WIDTH)
                    .show_separator_line(false)
                    .frame(egui::Frame::new());
                panel.show(ui, |ui| strip::show(ui, ui.max_rect(), session, out));
            }
            regions::legend(ui, session, out);
        }
        let surface = |ui: &mut Ui, out: &mut Outbox| Surface::new(ui, inspector, out);
        match inspector.view {
            View::Response => response::show(ui, session, out),
            _ if inspector.is_view_withheld() => drop(ui.centered_and_justified(|ui| {
                ui.weak("This view is hidden until the question is answered.")
            })),
            _ if session.source().is_empty() => {
                drop(ui.centered_and_justified(|ui| ui.weak("There are no bytes to show.")))
            }
            View::Bytes if inspector.is_presenting => {
                let surface = surface(ui, out);
                stage::show(ui, &surface, inspector, session, out);
            }
            View::Bytes if session.shows_original() => {
                let surface = surface(ui, out);
                original::show(ui, &surface, session, reveal, out);
            }
            View::Bytes => {
                let surface = surface(ui, out);
                bytes::show(ui, &surface, session, &mut self.top, reveal, out);
            }
            View::Issues => issues::show(ui, session, out),
            View::Text => {
                let surface = surface(ui, out);
                text::show(ui, &surface, session, &mut self.top, reveal, out);
            }
            View::Page => self.page.show(ui, inspector, session, reveal, out),
            View::Table if session.document().is_page() && session.page.table.is_none() => {
                page::tables::list(ui, session, out)
            }
            View::Table => self.table.show(ui, inspector, session, reveal, out),
            View::Clients => clients::show(ui, inspector, session, spotlight, out),
            View::Chart => chart::show(ui, inspector, session, reveal, out),
        }
    }
}

/// The colour of the declaration that `span` is part of, if any.
fn evidence_tint(ui: &Ui, session: &Session, span: Span) -> Option<Tint> {
    let mut evidence = session.document().ladder.evidence.iter();
    let found = evidence.find(|item| item.span.is_some_and(|marked| marked.overlaps(span)))?;
    Some(Palette::of(ui).evidence(found.kind))
}

/// Marks a declaration's bytes, with a line as well as a colour.
fn paint_evidence(ui: &Ui, rect: Rect, tint: Tint) {
    ui.painter().rect_filled(rect, 0.0, tint.fill);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, tint.ink));
}

/// The offset at which the search for a meta tag stops, if this input has such a search.
fn prescan_limit(session: &Session) -> Option<u64> {
    (session.document().ladder.media == Media::Html).then_some(PRESCAN_BYTES)
}

const PRESCAN_LABEL: &str = "Byte 1,024: a meta tag must end before here";

/// The label on the line that marks [`prescan_limit`].
fn paint_prescan_flag(ui: &Ui, right_centre: egui::Pos2, text: &str) {
    let tint = Palette::of(ui).green;
    let galley =
        ui.painter().layout_no_wrap(text.into(), egui::FontId::proportional(9.5), tint.ink);
    let rect =
        egui::Align2::RIGHT_CENTER.anchor_size(right_centre, vec2(galley.size().x + 8.0, 11.0));
    let rect = rect.translate(vec2((ui.clip_rect().left() - rect.left()).max(0.0), 0.0));
    ui.painter().rect_filled(rect, 3.0, tint.fill);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, tint.ink);
    widgets::describe(ui, rect, "prescan", || PRESCAN_LABEL.into());
}

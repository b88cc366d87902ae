//! Which panels show, and where.

use egui::{CentralPanel, Frame, Margin, Panel, Rect, Ui};

use super::panels::lesson::LessonBar;
use super::panels::maker::{self, LessonMaker};
use super::panels::overview::{self, Overview};
use super::panels::search::SearchBar;
use super::panels::sides::Sides;
use super::panels::{banner, pasted, playground, presenter, status, toolbar, welcome};
use super::spotlight::Spotlight;
use super::theme::Palette;
use super::views::{self, Views};
use super::{Outbox, reading_order};
use crate::window::lesson::{LessonStep, Pointed};
use crate::window::state::{Command, Inspector, Session, View};

const ASIDE_HEIGHT: f32 = 54.0;

#[derive(Default)]
pub struct Layout {
    pub search: SearchBar,
    pub sides: Sides,
    pub menu_focus: Option<toolbar::MenuFocus>,
    views: Views,
    overview: Overview,
    pub lesson: LessonBar,
    maker: LessonMaker,
    /// The inspector's `openings` that the panels' state belongs to.
    opening: u64,
    /// The room that the view had, and for how many more frames it counts as newly laid out.
    settling: (Option<Rect>, u8),
}

fn padded(ui: &Ui, x: i8, y: i8) -> Frame {
    Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(x, y))
}

fn central(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) -> Rect {
    let page = Frame::new().fill(Palette::of(ui).page);
    let rect = ui.available_rect_before_wrap();
    CentralPanel::default().frame(page).show(ui, contents);
    rect
}

impl Layout {
    /// Gives the place of the view.
    pub fn show(&mut self, ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) -> Rect {
        let is_new = std::mem::replace(&mut self.opening, inspector.openings) != inspector.openings;
        if is_new {
            (self.sides, self.views, self.settling) =
                (Sides::default(), Views::default(), (None, 2));
        }
        let spotlight = Spotlight { on: inspector.pointed(), is_new: self.settling.1 > 0 };
        self.bars(ui, inspector, spotlight, out);
        if !inspector.is_presenting && !inspector.shows_playground {
            self.sides.show(ui, inspector, spotlight, out);
        }
        reading_order::column(ui, ui.available_rect_before_wrap());
        let view = match &inspector.session {
            _ if inspector.shows_playground => {
                central(ui, |ui| playground::show(ui, inspector, out))
            }
            Some(session) => self.inspection(ui, inspector, session, spotlight, out),
            None if let Some(batch) = inspector.overview() => {
                central(ui, |ui| self.overview.show(ui, batch, out))
            }
            None => central(ui, |ui| welcome::show(ui, inspector, out)),
        };
        // A panel finds its height a frame late, and the selection and what a step points at have to stay in sight.
        let is_resized = |before: Rect| {
            before.width() != view.width() || before != view && inspector.tour_on_path().is_some()
        };
        let has_moved = self.settling.0.map_or(inspector.tour_on_path().is_some(), is_resized);
        self.settling = (Some(view), if has_moved { 2 } else { self.settling.1.saturating_sub(1) });
        if has_moved || spotlight.is_new && spotlight.on.is_some() {
            self.views.reveal_again();
            ui.ctx().request_repaint();
        }
        view
    }

    fn bars(&mut self, ui: &mut Ui, inspector: &Inspector, spotlight: Spotlight, out: &mut Outbox) {
        if inspector.is_presenting && inspector.tour_on_path().is_none() {
            Panel::top("presenter")
                .frame(padded(ui, 8, 2))
                .show(ui, |ui| presenter::bar(ui, inspector, out));
        } else if !inspector.is_presenting {
            let focus = self.menu_focus.take();
            Panel::top("toolbar")
                .frame(padded(ui, 8, 6))
                .show(ui, |ui| toolbar::show(ui, inspector, focus, out));
            Panel::bottom("status")
                .frame(padded(ui, 12, 1))
                .show(ui, |ui| status::show(ui, inspector, out));
        }
        let is_taught = inspector.is_presenting
            && (inspector.tour_on_path().is_some() || inspector.view == View::Chart);
        if let Some(batch) = inspector.overview() {
            overview::verdict(ui, batch, out);
        } else if let Some(batch) = inspector.batch.as_ref().filter(|batch| batch.has_overview())
            && inspector.shown().is_some()
            && !inspector.is_presenting
        {
            overview::way_back(ui, batch, out);
        }
        if let Some(session) = inspector.shown().filter(|_| !is_taught) {
            let top = ui.available_rect_before_wrap();
            banner::verdict(ui, inspector, session, out);
            let rect = top.with_max_y(ui.available_rect_before_wrap().top());
            spotlight.mark(ui, Pointed::Verdict, rect.shrink(4.0));
        }
        banner::notices(ui, inspector, out);
        if let Some(tour) = &inspector.tour {
            let frame = padded(ui, 14, 8).fill(Palette::of(ui).blue.fill);
            Panel::bottom("lesson")
                .frame(frame)
                .show(ui, |ui| self.lesson.show(ui, inspector, tour, out));
        }
        if let Some(recording) = inspector.shown_recording() {
            let panel = Panel::bottom("maker").resizable(false).exact_size(maker::HEIGHT);
            panel
                .frame(padded(ui, 12, 8))
                .show(ui, |ui| self.maker.show(ui, inspector, recording, out));
        }
    }

    fn inspection(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        session: &Session,
        spotlight: Spotlight,
        out: &mut Outbox,
    ) -> Rect {
        let has_aside =
            |step: &LessonStep| step.point.is_some_and(|part| !matches!(part, Pointed::Client(_)));
        if inspector.is_presenting
            && inspector
                .tour_on_path()
                .map_or(inspector.tour.is_none(), |tour| tour.sample_ever(has_aside))
        {
            let frame = padded(ui, 14, 4).fill(Palette::of(ui).page);
            Panel::bottom("aside")
                .show_separator_line(false)
                .exact_size(ASIDE_HEIGHT)
                .frame(frame)
                .show(ui, |ui| presenter::aside(ui, inspector, session, &self.sides.readings, out));
        }
        if let Some(text) = &session.supply.pasted {
            Panel::top("pasted")
                .frame(padded(ui, 10, 5))
                .show(ui, |ui| pasted::show(ui, text, inspector.openings, out));
        }
        if !inspector.is_presenting || self.search.is_open {
            Panel::top("tabs").frame(padded(ui, 8, 4).fill(Palette::of(ui).page)).show(ui, |ui| {
                if !inspector.is_presenting {
                    ui.horizontal(|ui| {
                        views::tabs::show(ui, inspector.view, session, out);
                        views::tabs::jumps(ui, inspector.view, session, out);
                    });
                }
                self.search.show(ui, inspector.remark.as_deref(), out);
            });
        }
        central(ui, |ui| {
            // Each input starts with its views scrolled to the top.
            ui.push_id(inspector.openings, |ui| {
                self.views.show(ui, inspector, session, spotlight, out)
            });
            // A right-click inside the selection acts on all of it. In a table it acts on one cell.
            if inspector.view != View::Table && ui.input(|input| input.pointer.secondary_clicked())
            {
                out.commands.retain(|command| {
                    !matches!(command, Command::Select { span, .. } if session.selected().overlaps(*span))
                });
            }
        })
    }
}

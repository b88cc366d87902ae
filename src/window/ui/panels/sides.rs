//! The two side panels, and the strips that they fold to.

use egui::accesskit::Role;
use egui::epaint::TextShape;
use egui::{
    Align, Button, FontId, Frame, Layout, Panel, RichText, ScrollArea, Sense, Ui, WidgetInfo, vec2,
};

use super::readings::ReadingList;
use super::{character, evidence, explanations, files, issue};
use crate::window::lesson::Pointed;
use crate::window::state::{Command, Inspector, Session, Side, View};
use crate::window::ui::action::Action;
use crate::window::ui::spotlight::Spotlight;
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, reading_order, theme, typeset, widgets};

const STRIP_WIDTH: f32 = 28.0;
/// In points: a narrower window has too little room for both panels.
const ROOMY: f32 = 1100.0;

/// What the left panel lists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LeftTab {
    Files,
    Explanations,
    Encodings,
}

impl LeftTab {
    fn title(self) -> &'static str {
        match self {
            Self::Files => "List",
            Self::Explanations => "What happened",
            Self::Encodings => "Read as",
        }
    }
}

#[derive(Default)]
pub struct Sides {
    pub readings: ReadingList,
    picked: Option<LeftTab>,
    is_open: [bool; 2],
}

impl Sides {
    pub fn shows(&self, side: Side) -> bool {
        self.is_open[side as usize]
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        spotlight: Spotlight,
        out: &mut Outbox,
    ) {
        let width = ui.available_width();
        // Nothing moves under a pointer that is selecting.
        if !ui.input(|input| input.pointer.any_down()) {
            self.is_open =
                [Side::Left, Side::Right].map(|side| inspector.is_open(side, width < ROOMY));
        }
        let (listed, is_searched) = (listed(inspector), self.readings.is_searched(ui));
        if is_searched || spotlight.on == Some(Pointed::Encodings) && spotlight.is_new {
            self.picked = Some(LeftTab::Encodings);
        }
        if is_searched && !self.is_open[0] {
            out.send(Command::Fold(Side::Left, false));
        }
        let Some(current) =
            self.picked.filter(|picked| listed.contains(picked)).or(listed.first().copied())
        else {
            return;
        };
        if self.is_open[0] || is_searched {
            panel(ui, Side::Left, (width * 0.185).clamp(216.0, 280.0), |ui| {
                let rect = ui.max_rect();
                self.left(ui, inspector, &listed, current, out);
                spotlight.mark(ui, Pointed::Encodings, rect.expand(2.0));
            });
        } else {
            let titles: Vec<_> = listed.iter().map(|listed| listed.title()).collect();
            self.picked =
                strip(ui, Side::Left, &titles, out).map(|place| listed[place]).or(self.picked);
            let has_arrows = current == LeftTab::Encodings
                && matches!(inspector.view, View::Bytes | View::Text | View::Page | View::Chart);
            if let Some(session) =
                inspector.session.as_ref().filter(|_| has_arrows && widgets::keys_are_unclaimed(ui))
            {
                self.readings.follow_arrows(ui, session, out);
            }
        }
        match &inspector.session {
            Some(session) if self.is_open[1] => {
                panel(ui, Side::Right, (width * 0.21).clamp(256.0, 360.0), |ui| {
                    right(ui, inspector, session, spotlight, out)
                });
            }
            Some(_) => _ = strip(ui, Side::Right, &["Evidence", "Character"], out),
            None => {}
        }
    }

    fn left(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        listed: &[LeftTab],
        current: LeftTab,
        out: &mut Outbox,
    ) {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
            for &each in listed {
                let title = if each == current {
                    widgets::bold(each.title())
                } else {
                    RichText::new(each.title()).weak()
                };
                let tab = ui.add(Button::new(title.size(12.0)).frame_when_inactive(false));
                tab.widget_info(|| {
                    WidgetInfo::selected(Role::Tab, true, each == current, each.title())
                });
                if each == current && listed.len() > 1 {
                    ui.painter().hline(
                        tab.rect.x_range().shrink(3.0),
                        tab.rect.bottom(),
                        (2.0, Palette::of(ui).accent.fill),
                    );
                }
                self.picked = tab.clicked().then_some(each).or(self.picked);
            }
            fold_button(ui, Side::Left, out);
        });
        match (current, &inspector.batch, &inspector.session) {
            (LeftTab::Files, Some(batch), _) => files::list(ui, inspector, batch, out),
            (LeftTab::Explanations, _, Some(session)) => {
                explanations::show(ui, inspector, session, out)
            }
            (LeftTab::Encodings, _, Some(session)) => {
                // It stays, even when a reading turns out to be garbled.
                self.picked = self.picked.or(session
                    .document()
                    .best
                    .filter(|&best| best != session.charset())
                    .map(|_| current));
                self.readings.show(ui, inspector, session, out);
            }
            _ => {}
        }
    }
}

/// The first leads.
fn listed(inspector: &Inspector) -> Vec<LeftTab> {
    let session = inspector.session.as_ref();
    let lists = [
        (LeftTab::Files, inspector.batch.is_some() && inspector.overview().is_none()),
        (
            LeftTab::Explanations,
            session
                .is_some_and(|session| session.has_explanations() && !session.display.is_quizzed),
        ),
        (LeftTab::Encodings, session.is_some()),
    ];
    lists.into_iter().filter_map(|(listed, applies)| applies.then_some(listed)).collect()
}

fn panel(ui: &mut Ui, side: Side, width: f32, contents: impl FnOnce(&mut Ui)) {
    let margin = if width == STRIP_WIDTH { 2 } else { 8 };
    let panel = if side == Side::Left { Panel::left("left") } else { Panel::right("right") };
    let frame =
        Frame::new().fill(Palette::of(ui).panel).inner_margin(egui::Margin::symmetric(margin, 6));
    let rect = panel
        .resizable(false)
        .exact_size(width.round())
        .frame(frame)
        .show(ui, contents)
        .response
        .rect;
    reading_order::column(ui, rect);
}

fn fold_button(ui: &mut Ui, side: Side, out: &mut Outbox) {
    let (sign, name) = if side == Side::Left {
        ("«", "Fold the left panel")
    } else {
        ("»", "Fold the right panel")
    };
    let hint = format!("{name}   {}", Action::Fold(side).shortcut_text(ui.ctx()));
    let corner = egui::Rect::from_min_size(
        egui::pos2(ui.max_rect().right() - 22.0, ui.cursor().top()),
        vec2(22.0, 22.0),
    );
    let mut corner = ui.new_child(
        egui::UiBuilder::new()
            .id_salt(name)
            .max_rect(corner)
            .layout(Layout::right_to_left(Align::Center)),
    );
    corner.spacing_mut().button_padding.x = 6.0;
    if corner
        .add(Button::new(sign).frame_when_inactive(false))
        .accessible_name(name)
        .on_hover_text(hint)
        .clicked()
    {
        out.send(Command::Fold(side, true));
    }
}

/// Gives which of the titles was clicked.
fn strip(ui: &mut Ui, side: Side, titles: &[&str], out: &mut Outbox) -> Option<usize> {
    let mut clicked = None;
    panel(ui, side, STRIP_WIDTH, |ui| {
        let palette = Palette::of(ui);
        for (place, &title) in titles.iter().enumerate() {
            let text = ui.painter().layout_no_wrap(
                title.into(),
                FontId::proportional(12.5),
                palette.muted,
            );
            let (rect, response) = ui.allocate_exact_size(
                vec2(ui.available_width(), text.size().x + 16.0),
                Sense::click(),
            );
            response
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Unfold {title}")));
            if response.hovered() {
                ui.painter().rect_filled(rect, 5.0, palette.button);
            }
            let corner = rect.center_top() + vec2(text.size().y / 2.0, 8.0);
            ui.painter().add(
                TextShape::new(corner.round(), text, palette.muted)
                    .with_angle(std::f32::consts::FRAC_PI_2),
            );
            clicked = response
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
                .then_some(place)
                .or(clicked);
        }
    });
    out.commands.extend(clicked.map(|_| Command::Fold(side, false)));
    clicked
}

fn right(
    ui: &mut Ui,
    inspector: &Inspector,
    session: &Session,
    spotlight: Spotlight,
    out: &mut Outbox,
) {
    let top = ui.max_rect();
    ScrollArea::vertical().id_salt(inspector.openings).auto_shrink(false).show(ui, |ui| {
        if (View::Page.applies_to(session) || session.is_data()) && !session.display.is_quizzed {
            issue::show(ui, session, out);
        }
        let mut parts = [
            (Pointed::Character, character::show as fn(&mut Ui, &Session, &mut Outbox)),
            (
                Pointed::Evidence,
                if session.display.is_quizzed { bare_rungs } else { evidence::show },
            ),
        ];
        if session.document().is_page() || !session.document().input.hops.is_empty() {
            parts.reverse();
        }
        for (part, show) in parts {
            let inset = Frame::new().inner_margin(if spotlight.on == Some(part) { 3 } else { 0 });
            // Its own id, so that a field keeps the keyboard while the parts above it change.
            let own = egui::UiBuilder::new()
                .scope_id(egui::Id::unique(("details", part == Pointed::Evidence)));
            let shown = ui.scope_builder(own, |ui| {
                inset.show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    show(ui, session, out)
                })
            });
            spotlight.mark(ui, part, shown.response.rect);
            ui.add_space(10.0);
        }
    });
    fold_button(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(top.translate(vec2(-6.0, -3.0)))),
        Side::Right,
        out,
    );
}

/// The evidence during a question, without the conclusions.
fn bare_rungs(ui: &mut Ui, session: &Session, _: &mut Outbox) {
    widgets::heading(ui, "Evidence, strongest first");
    for rung in session.rungs() {
        widgets::card(ui, Palette::of(ui).page, None, |ui| {
            ui.label(widgets::bold(rung.title));
            typeset::label(ui, &rung.finding, theme::BODY, Palette::of(ui).muted);
        });
    }
}

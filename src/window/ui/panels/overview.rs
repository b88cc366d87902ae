//! What a folder, an archive or a crawl opens on: its files by cause, the worst first.

use std::collections::HashSet;

use egui::{
    Button, CursorIcon, Frame, Id, Key, Label, Margin, Modifiers, Panel, Rect, Response, Role,
    ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::{banner, files};
use crate::report::phrase::{self, capitalised};
use crate::report::summary::{Grade, ListedCause, TextFault};
use crate::text::unicode::inert;
use crate::window::state::{Batch, BatchCommand, CauseGroup, Command};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, typeset};

const ROW_HEIGHT: f32 = 28.0;
const INDENT: f32 = 34.0;
/// How many of a cause's files show until all are asked for. A host's cause shows one.
const FIRST_FEW: usize = 5;

/// The banner above the overview.
pub fn verdict(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let verdict = batch.verdict();
    let worst = batch.order.groups.first().filter(|group| group.cause.grade < Grade::Unchecked);
    let button =
        worst.map(|group| ("Show the first", Command::Batch(BatchCommand::Open(group.places[0]))));
    banner::band(ui, "verdict", verdict.tone, [&verdict.headline, &verdict.rest], button, out);
}

/// The bar above one of the files, which leads back and keeps the verdict on all in sight.
pub fn way_back(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(8, 3));
    Panel::top("way back").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            let back =
                Button::new("‹ Overview").shortcut_text(Action::Overview.shortcut_text(ui.ctx()));
            if ui.add(back).accessible_name(Action::Overview.title()).clicked() {
                out.act(Action::Overview);
            }
            let verdict = batch.verdict();
            widgets::tone_sign(ui, verdict.tone);
            let text = inert(&format!("{}: {}", batch.title, verdict.headline));
            ui.add(Label::new(text).truncate());
        });
    });
}

#[derive(Clone, Copy)]
enum OverviewRow<'a> {
    /// Above the causes of one host, or of none.
    Host(Option<&'a str>),
    Cause(&'a CauseGroup),
    /// By its place in the list.
    File(&'a CauseGroup, usize),
    /// Stands for so many files that are not shown.
    More(&'a CauseGroup, usize),
}

impl OverviewRow<'_> {
    /// It holds while the rows above it come and go.
    fn id(self) -> Id {
        match self {
            Self::Cause(group) => Id::unique(("overview cause", &group.cause)),
            Self::Host(host) => Id::unique(("overview host", host)),
            Self::File(group, place) => Id::unique(("overview file", &group.cause, place)),
            Self::More(group, _) => Id::unique(("overview more", &group.cause)),
        }
    }
}

#[derive(Default)]
pub struct Overview {
    /// The `Batch::serial` that the rest belongs to.
    serial: u64,
    /// The causes that show all of their files.
    unfolded: HashSet<ListedCause>,
    /// The row that has the keyboard, or last had it.
    cursor: Option<usize>,
    scrolled: f32,
}

impl Overview {
    pub fn show(&mut self, ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
        if self.serial != batch.serial {
            *self = Self { serial: batch.serial, ..Self::default() };
        }
        Frame::new().inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| {
            heading(ui, batch, out);
            ui.spacing_mut().item_spacing.y = 0.0;
            self.list(ui, batch, out);
        });
    }

    /// How many files it shows while it is folded.
    fn first_few(group: &CauseGroup) -> usize {
        let few = if group.cause.host.is_some() { 1 } else { FIRST_FEW };
        match group.places.len() {
            _ if group.cause.grade >= Grade::Unchecked => 0,
            // A row that stands for one file might as well be that file.
            all if all <= few + 1 => all,
            _ => few,
        }
    }

    fn rows<'a>(&self, batch: &'a Batch) -> Vec<OverviewRow<'a>> {
        let (mut rows, mut last_host) = (Vec::new(), None);
        for group in &batch.order.groups {
            let host = group.cause.host.as_deref();
            rows.extend(
                (std::mem::replace(&mut last_host, host) != host)
                    .then_some(OverviewRow::Host(host)),
            );
            let all = group.places.len();
            let shown =
                if self.unfolded.contains(&group.cause) { all } else { Self::first_few(group) };
            rows.push(OverviewRow::Cause(group));
            rows.extend(group.places[..shown].iter().map(|&place| OverviewRow::File(group, place)));
            let is_cut = (1..all).contains(&shown) && host.is_none();
            rows.extend(is_cut.then(|| OverviewRow::More(group, all - shown)));
        }
        rows
    }

    /// The row that a key moves the keyboard to. `has_keys` is whether a row has it now.
    fn moved_to(&self, ui: &Ui, rows: usize, has_keys: bool) -> Option<usize> {
        if !has_keys && !widgets::keys_are_unclaimed(ui) {
            return None;
        }
        let page = (ui.available_height() / ROW_HEIGHT) as isize - 1;
        let steps = [
            (Key::ArrowDown, 1),
            (Key::ArrowUp, -1),
            (Key::PageDown, page),
            (Key::PageUp, -page),
            (Key::End, isize::MAX),
            (Key::Home, isize::MIN),
        ];
        let (_, step) =
            steps.into_iter().find(|&(key, _)| widgets::take_key(ui, Modifiers::NONE, key))?;
        let row = match self.cursor {
            Some(row) => row.saturating_add_signed(step),
            None => 0usize.saturating_add_signed(step.saturating_sub(1)),
        };
        Some(row.min(rows.checked_sub(1)?))
    }

    fn list(&mut self, ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
        let rows = self.rows(batch);
        let focused = ui.memory(|memory| memory.focused());
        let has_keys = self.cursor.and_then(|row| rows.get(row)).is_some_and(|row| {
            Some(row.id()) == focused && ui.memory(|memory| memory.top_modal_layer().is_none())
        });
        let wanted = self.moved_to(ui, rows.len(), has_keys);
        let mut area = ScrollArea::vertical().id_salt(batch.serial).auto_shrink(false);
        if let Some(row) = wanted {
            let top = row as f32 * ROW_HEIGHT;
            let least = top + ROW_HEIGHT - ui.available_height();
            area = area.vertical_scroll_offset(self.scrolled.max(least).min(top));
        }
        let shown = area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for index in shown {
                let response = self.row(ui, batch, rows[index]);
                if wanted == Some(index) {
                    response.request_focus();
                } else if response.gained_focus() && wanted.is_none() {
                    response.scroll_to_me(None);
                }
                if response.has_focus() && wanted.is_none_or(|row| row == index)
                    || response.clicked()
                {
                    self.cursor = Some(index);
                }
                if response.clicked() {
                    self.choose(rows[index], out);
                    ui.ctx().request_repaint();
                }
            }
        });
        self.scrolled = shown.state.clamped_offset().y;
    }

    fn choose(&mut self, row: OverviewRow, out: &mut Outbox) {
        match row {
            OverviewRow::Host(_) => {}
            OverviewRow::File(_, place) => out.send(Command::Batch(BatchCommand::Open(place))),
            OverviewRow::Cause(group) | OverviewRow::More(group, _) => {
                if !self.unfolded.remove(&group.cause) {
                    self.unfolded.insert(group.cause.clone());
                }
            }
        }
    }

    fn row(&self, ui: &mut Ui, batch: &Batch, row: OverviewRow) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let can_fold = |group: &CauseGroup| Self::first_few(group) < group.places.len();
        let is_button = match row {
            OverviewRow::Host(_) => false,
            OverviewRow::Cause(group) => can_fold(group),
            OverviewRow::File(..) | OverviewRow::More(..) => true,
        };
        let sense = if is_button { Sense::click() } else { Sense::focusable_noninteractive() };
        let (response, palette) = (ui.interact(rect, row.id(), sense), Palette::of(ui));
        let is_lit = is_button && response.hovered() || response.has_focus();
        if is_lit || matches!(row, OverviewRow::Cause(_)) {
            let fill = if is_lit { palette.blue.fill } else { palette.panel };
            ui.painter().rect_filled(rect.shrink2(vec2(0.0, 1.0)), 5.0, fill);
        }
        let inner = rect.with_min_x(rect.left() + INDENT).with_max_x(rect.right() - 14.0);
        let name = match row {
            OverviewRow::Cause(group) => {
                let fold = if self.unfolded.contains(&group.cause) { "Fold" } else { "Show all" };
                paint_cause(ui, inner, batch, group, if is_button { fold } else { "" })
            }
            OverviewRow::Host(host) => {
                let text = host.unwrap_or("The rest");
                typeset::paint(ui, rect.shrink2(vec2(2.0, 0.0)), text, 16.0, palette.text);
                inert(text)
            }
            OverviewRow::File(group, place) => paint_file(ui, inner, batch, group, place),
            OverviewRow::More(_, count) => {
                let text = format!("Show {} more", phrase::number(count as u64));
                typeset::paint(ui, inner, &text, theme::BODY, palette.blue.ink);
                text
            }
        };
        let role = if is_button { Role::Button } else { Role::Heading };
        response.widget_info(|| WidgetInfo::labeled(role, true, &name));
        match row {
            OverviewRow::File(_, place) => response
                .on_hover_text(files::hint(&batch.files[place]))
                .on_hover_cursor(CursorIcon::PointingHand),
            _ if is_button => response.on_hover_cursor(CursorIcon::PointingHand),
            _ => response,
        }
    }
}

fn heading(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let title = |ui: &mut Ui| {
        ui.label(bold(inert(&batch.title)).size(18.0));
    };
    egui::Sides::new().shrink_left().truncate().show(ui, title, |ui| {
        files::close_button(ui, out);
        files::combine_button(ui, batch, out);
        ui.add_enabled_ui(batch.is_judged(), |ui| Action::SaveSummary.plain_button(ui, out));
        ui.label(muted(phrase::count(batch.files.len() as u64, batch.noun())));
    });
    files::omission(ui, batch);
    files::name_controls(ui, batch, out);
    ui.add_space(4.0);
}

/// Gives the row's name.
fn paint_cause(ui: &mut Ui, rect: Rect, batch: &Batch, group: &CauseGroup, fold: &str) -> String {
    let (palette, tone) = (Palette::of(ui), group.cause.grade.tone());
    let sign = Rect::from_min_size(rect.min + vec2(8.0 - INDENT, 2.5), vec2(18.0, 23.0));
    widgets::tone_sign(&mut ui.new_child(UiBuilder::new().max_rect(sign)), tone);
    let count = phrase::count(group.places.len() as u64, batch.noun());
    let party = group.cause.party.filter(|_| group.cause.host.is_some());
    let party = party.map(|party| format!(" · fix in {}", party.noun()));
    let text = inert(&format!(
        "{} · {count}{}",
        capitalised(&group.cause.title),
        party.unwrap_or_default()
    ));
    let font = egui::FontId::proportional(theme::BODY);
    let link = ui.painter().text(
        rect.right_center(),
        egui::Align2::RIGHT_CENTER,
        fold,
        font,
        palette.blue.ink,
    );
    let title = egui::WidgetText::from(bold(&text)).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        link.left() - rect.left() - 12.0,
        egui::TextStyle::Body,
    );
    let corner = rect.left_center() - vec2(0.0, title.size().y / 2.0);
    ui.painter().galley(corner, title, palette.text);
    text
}

/// Gives the row's name.
fn paint_file(ui: &Ui, rect: Rect, batch: &Batch, group: &CauseGroup, place: usize) -> String {
    let (file, palette) = (&batch.files[place], Palette::of(ui));
    let (left, right) = rect.split_left_right_at_fraction(0.45);
    let name = files::fitted_name(ui, batch, place, left.width() - 16.0);
    typeset::paint(ui, left, &name, theme::BODY, palette.text);
    let verdict = file.judged.as_ref().map_or("", |judged| &judged.verdict);
    let example = fault_of(batch, group, place).and_then(TextFault::shown);
    typeset::paint(ui, right, example.as_deref().unwrap_or(verdict), 12.5, palette.muted);
    inert(&format!("{}: {verdict}", file.found.title()))
}

/// The one for which the file at `place` is in `group`.
fn fault_of<'a>(batch: &'a Batch, group: &CauseGroup, place: usize) -> Option<&'a TextFault> {
    batch.files[place].judged.as_ref()?.faults.iter().find(|fault| fault.title == group.cause.title)
}

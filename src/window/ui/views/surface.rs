//! What the views have in common: the pointer, the keys, the wheel and a scrollbar in `u64`.
//!
//! egui's scroll areas count in `f32`, which cannot tell rows apart in a large file.

use egui::{Key, Modifiers, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::window::state::{CopyAs, Inspector, Reach, View};
use crate::window::ui::action::menus;
use crate::window::ui::theme::Palette;
use crate::window::ui::{Action, Outbox, widgets};

const BAR_WIDTH: f32 = 14.0;
const SHORTEST_THUMB: f32 = 28.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    /// By this many rows.
    Vertical(i64),
    RowStart,
    RowEnd,
    First,
    Last,
}

pub fn id() -> egui::Id {
    egui::Id::unique("view")
}

pub struct Surface {
    /// Where the content goes: everything but the scrollbar.
    pub rect: Rect,
    pub response: Response,
    pub is_presented: bool,
}

impl Surface {
    /// Takes up the rest of `ui`.
    pub fn new(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) -> Self {
        let all = ui.available_rect_before_wrap();
        ui.shrink_clip_rect(all);
        let rect = all.with_max_x(all.right() - BAR_WIDTH);
        let response = ui.interact(rect, id(), Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Document, true, format!("{:?} view", inspector.view))
        });
        if response.is_pointer_button_down_on() || response.clicked() {
            response.request_focus();
        }
        response.context_menu(|ui| context_menu(ui, inspector, out));
        Self { rect, response, is_presented: inspector.is_presenting }
    }

    /// Where the pointer is selecting, and how much. A right-click selects what its menu will act on.
    pub fn pointing(&self, ui: &Ui) -> Option<(Pos2, Reach)> {
        if self.response.secondary_clicked() {
            return Some((self.response.interact_pointer_pos()?, Reach::Only));
        }
        let is_ours = self.response.is_pointer_button_down_on() || self.response.clicked();
        let position = self.response.interact_pointer_pos().filter(|_| is_ours)?;
        let (is_pressed, is_shifted) =
            ui.input(|input| (input.pointer.primary_pressed(), input.modifiers.shift));
        if is_pressed {
            let reach = if is_shifted { Reach::FromAnchor } else { Reach::Only };
            Some((ui.input(|input| input.pointer.press_origin()).unwrap_or(position), reach))
        } else {
            self.response
                .dragged_by(egui::PointerButton::Primary)
                .then_some((position, Reach::FromAnchor))
        }
    }

    /// The key that moves the selection, and how much it selects. A page is `rows` rows.
    pub fn motion(&self, ui: &Ui, rows: usize) -> Option<(Motion, Reach)> {
        // With nothing focused, the list of encodings has taken Up and Down already.
        if !self.response.has_focus() && !widgets::keys_are_unclaimed(ui) {
            return None;
        }
        let keys = [
            (Modifiers::COMMAND, Key::Home, Motion::First),
            (Modifiers::COMMAND, Key::End, Motion::Last),
            (Modifiers::NONE, Key::Home, Motion::RowStart),
            (Modifiers::NONE, Key::End, Motion::RowEnd),
            (Modifiers::NONE, Key::ArrowLeft, Motion::Left),
            (Modifiers::NONE, Key::ArrowRight, Motion::Right),
            (Modifiers::NONE, Key::ArrowUp, Motion::Vertical(-1)),
            (Modifiers::NONE, Key::ArrowDown, Motion::Vertical(1)),
            (Modifiers::NONE, Key::PageUp, Motion::Vertical(-(rows as i64))),
            (Modifiers::NONE, Key::PageDown, Motion::Vertical(rows as i64)),
        ];
        let is_shifted = |event: &_| matches!(event, egui::Event::Key { pressed: true, modifiers, .. } if modifiers.shift);
        let is_shifted = ui.input(|input| input.events.iter().any(is_shifted));
        let reach = if is_shifted { Reach::FromAnchor } else { Reach::Only };
        let (.., motion) =
            keys.into_iter().find(|&(modifiers, key, _)| widgets::take_key(ui, modifiers, key))?;
        self.response.request_focus();
        Some((motion, reach))
    }

    /// The rows that the wheel, or a drag past the edge, asks to scroll down by.
    pub fn scrolled_rows(&self, ui: &Ui, row_height: f32) -> i64 {
        let mut distance = 0.0;
        if ui.rect_contains_pointer(
            self.rect.expand2(vec2(BAR_WIDTH, 0.0)).intersect(ui.clip_rect()),
        ) {
            distance -= ui.input(|input| input.smooth_scroll_delta.y) * 2.0;
        }
        if let (true, Some(pointer)) =
            (self.response.dragged(), self.response.interact_pointer_pos())
        {
            distance += (pointer.y - self.rect.y_range().clamp(pointer.y)) / 4.0;
            ui.ctx().request_repaint();
        }
        ui.data_mut(|data| {
            let carried = data.get_temp_mut_or_default::<f32>(self.response.id);
            let rows = ((*carried + distance) / row_height).trunc();
            *carried += distance - rows * row_height;
            rows as i64
        })
    }

    /// Shows `position` of `0..=last`, with `page` of it in view. Gives where it was dragged to.
    pub fn scrollbar(&self, ui: &Ui, position: u64, last: u64, page: u64) -> Option<u64> {
        if last == 0 {
            return None;
        }
        let bar = Rect::from_min_size(self.rect.right_top(), vec2(BAR_WIDTH, self.rect.height()));
        let track = bar.shrink(3.0);
        let response =
            ui.interact(bar, self.response.id.with("scrollbar"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll"));
        let length =
            (track.height() * (page as f64 / (last + page) as f64) as f32).max(SHORTEST_THUMB);
        let travel = (track.height() - length).max(1.0);
        let top = track.top() + travel * (position.min(last) as f64 / last as f64) as f32;
        let thumb = Rect::from_min_size(pos2(track.left(), top), vec2(track.width(), length));
        let palette = Palette::of(ui);
        ui.painter().rect_filled(track, 4.0, palette.panel);
        ui.painter().rect_filled(
            thumb,
            4.0,
            palette.muted.gamma_multiply(if response.hovered() { 0.9 } else { 0.5 }),
        );
        let pointer = response.interact_pointer_pos()?;
        let is_pressed = ui.input(|input| input.pointer.any_pressed());
        let is_on_thumb = thumb.y_range().contains(pointer.y);
        let grip = ui.data_mut(|data| {
            let grip = data.get_temp_mut_or_default::<f32>(response.id);
            if is_pressed {
                *grip = if is_on_thumb { pointer.y - top } else { length / 2.0 };
            }
            *grip
        });
        // One pixel may be megabytes, so merely holding the thumb must not move it.
        let has_moved = response.drag_delta().y != 0.0 && !is_pressed || is_pressed && !is_on_thumb;
        let fraction = f64::from(((pointer.y - grip - track.top()) / travel).clamp(0.0, 1.0));
        has_moved.then(|| {
            ui.ctx().request_repaint();
            (fraction * last as f64).round() as u64
        })
    }
}

fn context_menu(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    for action in [Action::Edit, Action::Copy(CopyAs::Text), Action::SelectAll] {
        action.menu_item(ui, inspector, out);
    }
    ui.separator();
    let mut as_code = |ui: &mut Ui| {
        menus::copies_as_code().into_iter().for_each(|action| action.menu_item(ui, inspector, out))
    };
    if inspector.view == View::Table {
        ui.menu_button("Copy for a program", as_code);
    } else {
        as_code(ui);
    }
}

/// The first row of a view of `page` rows, moved as little as it takes to show `row`.
pub fn keeping_in_view(first: u64, page: u64, row: u64) -> u64 {
    first.clamp((row + 1).saturating_sub(page.max(1)), row)
}

/// Like [`keeping_in_view`], but a row from elsewhere lands with some context above it.
pub fn bringing_into_view(first: u64, page: u64, row: u64) -> u64 {
    if keeping_in_view(first, page, row) == first { first } else { row.saturating_sub(page / 3) }
}

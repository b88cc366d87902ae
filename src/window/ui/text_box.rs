//! Text boxes that keep right-to-left text in its direction.
//!
//! egui lays every line out from left to right. It still does the editing here, and a box with
//! right-to-left text or with marks is then painted again by our typesetter, with its cursor and selection.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Rect, Response, TextEdit, Ui, pos2, vec2};
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

use super::theme::Palette;
use super::typeset::{Paragraph, TypesetLine};
use crate::base::span::Span;

pub fn add(ui: &mut Ui, edit: TextEdit) -> Response {
    let output = edit.show(ui);
    let text = output.galley.text();
    let needs_setting = |c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL | BidiClass::NSM);
    if !text.is_ascii() && text.contains(needs_setting) {
        repaint(ui, &output);
    }
    output.response.response
}

/// One row of the box, set in reading order.
struct SetRow<'a> {
    text: &'a str,
    /// How many characters of the box come before it.
    first: usize,
    line: TypesetLine,
    rect: Rect,
    bidi: ParagraphBidiInfo<'a>,
}

impl SetRow<'_> {
    /// Where the cursor is drawn when it follows this many of the row's characters.
    fn cursor_x(&self, characters: usize) -> f32 {
        let index =
            self.text.char_indices().nth(characters).map_or(self.text.len(), |(index, _)| index);
        let beside = index.saturating_sub(1);
        let Some((_, place)) =
            self.line.boxes.iter().find(|(span, _)| span.contains(beside as u64))
        else {
            return self.rect.left();
        };
        self.rect.left()
            + if self.bidi.levels[beside].is_rtl() == (index == 0) { place.max } else { place.min }
    }

    fn cursor_at(&self, x: f32) -> CCursor {
        let distance = |&characters: &usize| (self.cursor_x(characters) - x).abs() as u32;
        CCursor::new(self.first + (0..=self.text.chars().count()).min_by_key(distance).unwrap_or(0))
    }
}

fn text_area(output: &TextEditOutput) -> Rect {
    output.response.response.rect.shrink2(vec2(5.0, 3.0))
}

fn repaint(ui: &Ui, output: &TextEditOutput) {
    let (palette, response) = (Palette::of(ui), &output.response.response);
    let (area, cursor) = (text_area(output), output.cursor_range.filter(|_| response.has_focus()));
    let mut inside = Ui::new(
        ui.ctx().clone(),
        response.id.with("set"),
        egui::UiBuilder::new().layer_id(ui.layer_id()).max_rect(area),
    );
    inside.set_clip_rect(area.expand2(vec2(2.5, 1.0)).intersect(ui.clip_rect()));
    inside.painter().rect_filled(inside.clip_rect(), 0.0, palette.page);
    let [low, high] =
        cursor.map_or([0; 2], |range| range.sorted_cursors().map(|end| end.index.into()));
    let caret: Option<usize> = cursor.map(|range| range.primary.index.into());
    for mut row in rows(&inside, output) {
        let count = row.text.chars().count();
        let caret =
            caret.and_then(|caret| caret.checked_sub(row.first)).filter(|&caret| caret <= count);
        // A long line slides, so that its cursor stays in sight.
        let x = caret.map_or(area.left(), |caret| row.cursor_x(caret));
        row.rect = row.rect.translate(vec2(area.x_range().clamp(x) - x, 0.0));
        let index = |characters: usize| {
            row.text
                .char_indices()
                .nth(characters.saturating_sub(row.first))
                .map_or(row.text.len(), |found| found.0)
        };
        for (_, place) in row
            .line
            .boxes
            .iter()
            .filter(|(span, _)| span.overlaps(Span::from(index(low)..index(high))))
        {
            let behind = Rect::from_x_y_ranges(
                row.rect.left() + place.min..=row.rect.left() + place.max,
                row.rect.y_range(),
            );
            inside.painter().rect_filled(behind, 0.0, palette.highlight());
        }
        row.line.paint(&inside, row.rect.left_center(), palette.text);
        if let Some(caret) = caret {
            inside.painter().vline(
                row.cursor_x(caret),
                row.rect.y_range(),
                ui.visuals().text_cursor.stroke,
            );
        }
        follow_pointer(ui, output, &row);
    }
}

/// Those that can be seen, broken where egui has broken them.
fn rows<'a>(ui: &Ui, output: &'a TextEditOutput) -> Vec<SetRow<'a>> {
    let (galley, area) = (&output.galley, text_area(output));
    let size = galley
        .job
        .sections
        .first()
        .map_or(super::theme::BODY, |section| section.format.font_id.size);
    let (mut rest, mut first, mut rows) = (galley.text(), 0, Vec::new());
    for (index, placed) in galley.rows.iter().enumerate() {
        // egui counts glyphs, which in these scripts can be more or fewer than the characters.
        let line = rest.split_inclusive('\n').next().unwrap_or_default();
        let is_wrapped = !placed.ends_with_newline && index + 1 < galley.rows.len();
        let glyphs =
            if is_wrapped { placed.char_count_including_newline().into() } else { usize::MAX };
        let most = if is_wrapped { line.trim_end_matches('\n').len() } else { line.len() };
        let (text, later) =
            rest.split_at(line.char_indices().nth(glyphs).map_or(most, |(end, _)| end));
        let count = text.chars().count();
        let (text, top) = (text.trim_end_matches(['\r', '\n']), output.galley_pos.y + placed.pos.y);
        if ui.is_rect_visible(Rect::from_x_y_ranges(area.x_range(), top..=top + placed.height())) {
            let paragraph = Paragraph::of_text(ui, text, size);
            let is_right_to_left = paragraph.is_right_to_left;
            let line = paragraph.fitted(ui, f32::INFINITY);
            let left = if is_right_to_left { area.right() - line.width } else { area.left() };
            let rect = Rect::from_min_size(pos2(left, top), vec2(line.width, placed.height()));
            rows.push(SetRow { text, first, line, rect, bidi: ParagraphBidiInfo::new(text, None) });
        }
        (rest, first) = (later, first + count);
    }
    rows
}

/// egui has put the cursor where its own layout has the pointer.
fn follow_pointer(ui: &Ui, output: &TextEditOutput, row: &SetRow) {
    let response = &output.response.response;
    let Some(pointer) =
        response.interact_pointer_pos().filter(|pointer| row.rect.y_range().contains(pointer.y))
    else {
        return;
    };
    let (is_pressed, is_shifted) =
        ui.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
    let (here, anchor_id) = (row.cursor_at(pointer.x), response.id.with("anchor"));
    if is_pressed {
        let kept = output.cursor_range.filter(|_| is_shifted).map(|range| range.secondary);
        ui.data_mut(|data| data.insert_temp(anchor_id, kept.unwrap_or(here)));
    }
    let anchor = ui.data(|data| data.get_temp(anchor_id)).unwrap_or(here);
    let range = match response.double_clicked() || response.triple_clicked() {
        true => CCursorRange::select_all(&output.galley),
        false => CCursorRange::two(anchor, here),
    };
    let mut state = output.state.clone();
    state.cursor.set_char_range(Some(range));
    state.store(ui.ctx(), response.id);
    ui.ctx().request_repaint();
}

//! The Page view: a page as its reader sees it, with each character tied to its bytes.

mod layout;
pub mod tables;

use egui::{Frame, Margin, Pos2, Rect, StrokeKind, Ui, vec2};

use super::surface::{Motion, Surface};
use crate::base::span::Span;
use crate::format::page::{PartStyle, Phrase};
use crate::issues::Problem;
use crate::report::phrase;
use crate::text::unicode::inert;
use crate::window::state::{Command, Inspector, PageItem, Reach, Readable, Session, View};
use crate::window::ui::theme::Palette;
use crate::window::ui::typeset::{Paragraph, TypesetLine};
use crate::window::ui::{Outbox, widgets};
use layout::{PADDING, PageLayout, PagePosition, ROW_HEIGHT, TEXT_SIZE, one_line};

#[derive(Default)]
pub struct PageView {
    top: PagePosition,
    layout: PageLayout,
    has_opened: bool,
    /// An offset to scroll to, once the page has been read.
    awaited: Option<u64>,
    /// The first table that was in sight in the last frame.
    table_in_sight: Option<usize>,
    /// The start of the selection and the page's revision, and the item that shows it.
    selected: Option<((u64, u64), Option<usize>)>,
}

/// What every line is painted with.
struct Painter<'a> {
    ui: &'a Ui,
    session: &'a Session,
    readable: &'a Readable,
    pointing: Option<(Pos2, Reach)>,
}

impl PageView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        session: &Session,
        reveal: Option<u64>,
        out: &mut Outbox,
    ) {
        self.awaited = reveal.or(self.awaited);
        let Some(readable) = &session.page.readable else {
            return drop(ui.centered_and_justified(|ui| ui.weak("Reading the page…")));
        };
        Frame::new()
            .inner_margin(Margin::symmetric(10, 4))
            .show(ui, |ui| self.toolbar(ui, session, readable, out));
        if readable.items.is_empty() {
            let text = "A reader sees no text here. A script may make it, and Mojiscope runs none.";
            return drop(ui.centered_and_justified(|ui| ui.weak(text)));
        }
        let surface = Surface::new(ui, inspector, out);
        let area = surface.rect.shrink2(vec2(16.0, 4.0));
        self.layout.prepare(session.page.revision, area.width());
        self.scroll(ui, &surface, readable, area.height());
        let painter = Painter { ui, session, readable, pointing: surface.pointing(ui) };
        let (mut next, mut y, mut table_in_sight) = (Some(self.top), area.top(), None);
        while let Some((item, line)) = next.filter(|_| y < area.bottom()) {
            let (gap, height) = self.layout.extent(ui, readable, (item, line));
            let rect = Rect::from_x_y_ranges(area.x_range(), y + gap..=y + gap + height);
            if let PageItem::Row { table, row } = readable.items[item] {
                table_in_sight.get_or_insert(table);
                painter.row(rect, table, row, &self.layout.widths(ui, readable, table), out);
            } else if let Some((wrapped, phrase)) = self.layout.wrapped(ui, readable, item) {
                painter.running(rect, &wrapped, phrase, (item, line), out);
            }
            y = rect.bottom();
            next = self.layout.next(ui, readable, (item, line));
        }
        if std::mem::replace(&mut self.table_in_sight, table_in_sight) != table_in_sight {
            ui.ctx().request_repaint();
        }
        if surface.response.double_clicked() && !session.selected().is_empty() {
            out.send(Command::Show(View::Bytes));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, session: &Session, readable: &Readable, out: &mut Outbox) {
        let key = session
            .cursor
            .selection
            .as_ref()
            .map(|selection| (selection.span().start, session.page.revision));
        if self.selected.map(|(known, _)| known) != key {
            self.selected = key.map(|key| (key, readable.item_at(key.0).map(|(item, _)| item)));
        }
        let selected_table = self.selected.and_then(|(_, item)| match readable.items[item?] {
            PageItem::Row { table, .. } | PageItem::Caption { table } => Some(table),
            PageItem::Part(_) => None,
        });
        ui.horizontal_wrapped(|ui| {
            if let Some(table) = selected_table
                .or(self.table_in_sight)
                .or(readable.largest_table)
                .filter(|&table| table < readable.page.tables.len())
            {
                tables::export_button(ui, table, out);
                if ui
                    .link(readable.page.tables[table].title(table))
                    .on_hover_text("Open it in the Table view")
                    .clicked()
                {
                    out.send(Command::OpenPageTable(Some(table)));
                }
                let left_out = self.layout.left_out(readable.page.tables[table].columns) as u64;
                if left_out > 0 && self.table_in_sight == Some(table) {
                    ui.label(widgets::muted(format!(
                        "The Table view has its {}.",
                        phrase::count(left_out, "other column")
                    )));
                }
            }
            let bytes =
                ui.add_enabled(self.selected.is_some(), egui::Button::new("Show its bytes"));
            if bytes.on_disabled_hover_text("Click some text first.").clicked() {
                out.send(Command::Show(View::Bytes));
            }
        });
        if matches!(self.selected, Some((_, None))) {
            ui.label(widgets::muted(
                "What is selected is in the markup, where a reader does not see it.",
            ));
        }
        if !readable.block.is_at_end() {
            ui.label(widgets::muted(format!(
                "Only the first {} are shown.",
                phrase::size(readable.block.span.end)
            )));
        }
    }

    fn scroll(&mut self, ui: &Ui, surface: &Surface, readable: &Readable, height: f32) {
        let (layout, page) = (&mut self.layout, (height / ROW_HEIGHT) as usize);
        let lowest = layout.lowest(ui, readable, height);
        let mut top =
            layout.moved(ui, readable, self.top.min(lowest), surface.scrolled_rows(ui, ROW_HEIGHT));
        match surface.motion(ui, page.saturating_sub(2).max(1)) {
            Some((Motion::Vertical(lines), _)) => top = layout.moved(ui, readable, top, lines),
            Some((Motion::First | Motion::RowStart, _)) => top = (0, 0),
            Some((Motion::Last | Motion::RowEnd, _)) => top = lowest,
            Some((Motion::Left | Motion::Right, _)) | None => {}
        }
        // What comes before the main heading is mostly menus.
        if !std::mem::replace(&mut self.has_opened, true) {
            top = readable
                .main_heading()
                .filter(|&item| item > page / 2)
                .map_or(top, |item| (item, 0));
        }
        if let Some(offset) = self.awaited.take()
            && let Some((item, phrase)) = readable.item_at(offset)
        {
            let line = layout.wrapped(ui, readable, item).map_or(0, |(wrapped, _)| {
                let start = |line: &std::ops::Range<usize>| {
                    readable
                        .span_of(phrase, Span::at(wrapped.paragraph.offset_of(line.start), 0))
                        .start
                };
                wrapped.lines.partition_point(|line| start(line) <= offset).saturating_sub(1)
            });
            if !(top..layout.moved(ui, readable, top, page as i64 / 2)).contains(&(item, line)) {
                top = layout.moved(ui, readable, (item, line), -(page as i64) / 3);
            }
        }
        let dragged = surface.scrollbar(ui, top.0 as u64, lowest.0 as u64, page as u64);
        self.top = dragged
            .map_or(top, |item| if item as usize == lowest.0 { lowest } else { (item as usize, 0) })
            .min(lowest);
    }
}

impl Painter<'_> {
    fn running(
        &self,
        rect: Rect,
        wrapped: &layout::WrappedItem,
        phrase: &Phrase,
        position: PagePosition,
        out: &mut Outbox,
    ) {
        let (ui, palette) = (self.ui, Palette::of(self.ui));
        let Some(clusters) = wrapped.lines.get(position.1) else { return };
        let line = wrapped.paragraph.line(ui, clusters.clone());
        let left = if wrapped.paragraph.is_right_to_left {
            rect.right() - wrapped.indent - line.width
        } else {
            rect.left() + wrapped.indent
        };
        if matches!(wrapped.look, PartStyle::Item(_)) && position.1 == 0 {
            let x = if wrapped.paragraph.is_right_to_left {
                left + line.width + 10.0
            } else {
                left - 10.0
            };
            ui.painter().circle_filled(Pos2::new(x, rect.center().y), 2.2, palette.text);
        }
        if wrapped.look == PartStyle::Title && position.1 + 1 == wrapped.lines.len() {
            ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, palette.line));
        }
        let ink = if wrapped.look == PartStyle::Title { palette.muted } else { palette.text };
        self.line(&line, phrase, rect, left, ink, out);
        let shown =
            line.boxes.iter().map(|(part, _)| *part).reduce(Span::joined).unwrap_or_default();
        widgets::describe(
            ui,
            rect.with_min_x(left).with_max_x(left + line.width),
            position,
            || {
                phrase
                    .text
                    .get(shown.start as usize..shown.end as usize)
                    .unwrap_or_default()
                    .trim_end()
                    .into()
            },
        );
    }

    fn row(&self, rect: Rect, table: usize, row: usize, widths: &[f32], out: &mut Outbox) {
        let (ui, palette, own) = (self.ui, Palette::of(self.ui), &self.readable.page.tables[table]);
        let (mut column, mut left) = (0, rect.left());
        while column < widths.len() {
            let number = own.rows[row].get(column).copied().flatten();
            let spanned = own.rows[row]
                .iter()
                .take(widths.len())
                .skip(column)
                .take_while(|other| number.is_some() && **other == number)
                .count()
                .max(1);
            let width: f32 = widths[column..column + spanned].iter().sum();
            let (place, cell) =
                (rect.with_min_x(left).with_max_x(left + width), own.cell(row, column));
            let fill = if cell.is_some_and(|cell| cell.is_heading) {
                palette.button
            } else {
                palette.page
            };
            ui.painter().rect(place, 0.0, fill, (0.5, palette.line), StrokeKind::Inside);
            if let Some(cell) = cell {
                let text = one_line(&cell.phrase);
                let line =
                    Paragraph::of_prose(ui, &text, TEXT_SIZE).fitted(ui, width - 2.0 * PADDING);
                self.line(&line, &cell.phrase, place, left + PADDING, palette.text, out);
                let response = widgets::describe(ui, place, (table, row, column), || text.clone());
                if response.contains_pointer() && line.width > width - 4.0 * PADDING {
                    response.on_hover_text(inert(&text));
                }
            }
            column += spanned;
            left += width;
        }
    }

    /// A click anywhere in `rect` selects the nearest character of the line, which starts at `left`.
    fn line(
        &self,
        line: &TypesetLine,
        phrase: &Phrase,
        rect: Rect,
        left: f32,
        ink: egui::Color32,
        out: &mut Outbox,
    ) {
        let (ui, palette, session) = (self.ui, Palette::of(self.ui), self.session);
        // An ellipsis stands for no text.
        let bytes = |part: Span| {
            Some(part)
                .filter(|part| phrase.text.get(part.start as usize..part.end as usize).is_some())
                .map(|part| self.readable.span_of(phrase, part))
        };
        let whole = self.readable.block.span_of(phrase.written.clone());
        let found = session.check.issues.within(whole).map(|(_, symptom)| symptom);
        let mut found: Vec<_> =
            found.filter(|symptom| symptom.problem <= Problem::Doubtful).collect();
        found.sort_by_key(|symptom| symptom.problem);
        for &(part, place) in
            line.boxes.iter().filter(|_| !found.is_empty() || whole.overlaps(session.selected()))
        {
            let Some(span) = bytes(part) else { continue };
            let behind = Rect::from_x_y_ranges(
                (left + place.min).round()..=(left + place.max).round(),
                rect.y_range().shrink(2.0),
            );
            let symptom = found.iter().find(|symptom| symptom.span.overlaps(span));
            let tint = symptom.map(|symptom| {
                if symptom.problem < Problem::Mojibake { palette.red } else { palette.amber }
            });
            let fill = span
                .overlaps(session.selected())
                .then(|| palette.highlight())
                .or(tint.map(|tint| tint.fill));
            fill.into_iter().for_each(|fill| _ = ui.painter().rect_filled(behind, 0.0, fill));
            tint.into_iter().for_each(|tint| {
                _ = ui.painter().hline(behind.x_range(), behind.bottom(), (1.5, tint.ink))
            });
        }
        line.paint(ui, Pos2::new(left, rect.center().y), ink);
        if let Some((at, reach)) = self.pointing.filter(|(at, _)| rect.contains(*at)) {
            let span = line.span_at(at.x - left).and_then(bytes);
            out.commands.extend(span.map(|span| Command::Select { span, reach }));
        }
    }
}

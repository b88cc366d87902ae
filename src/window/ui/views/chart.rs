//! The Chart view: two single-byte encodings over each other, with the input's bytes lit.

use egui::{
    Align2, Color32, FontId, Frame, Margin, Rect, Role, ScrollArea, Sense, StrokeKind, Ui,
    WidgetInfo, pos2, vec2,
};

use crate::base::span::Span;
use crate::read::charset::{Charset, Content};
use crate::report::{phrase, wording};
use crate::text::unicode;
use crate::window::state::{Chart, Command, Session};
use crate::window::ui::Outbox;
use crate::window::ui::theme::Palette;
use crate::window::ui::typeset::paint_unit;
use crate::window::ui::widgets::{self, muted};

const GUTTER: f32 = 24.0;
const HEADER: f32 = 16.0;

pub fn show(
    ui: &mut Ui,
    inspector: &crate::window::state::Inspector,
    session: &Session,
    reveal: Option<u64>,
    out: &mut Outbox,
) {
    let (Some(chart), pair) = (&session.display.chart, session.chart_encodings()) else { return };
    let differs = |byte: &u8| pair[0].char_for(*byte) != pair[1].char_for(*byte);
    Frame::new().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (side, name) in ["Upper encoding", "Lower encoding"].into_iter().enumerate() {
                let picked = widgets::charset_picker(ui, name, pair[side], Charset::is_single_byte);
                out.commands.extend(picked.map(|charset| Command::Chart(side, charset)));
                if side == 0 {
                    ui.label("over");
                }
            }
            let differing = (0..=u8::MAX).filter(differs);
            let used =
                differing.clone().filter(|&byte| chart.uses[usize::from(byte)].is_some()).count();
            ui.label(format!(
                "They differ in {}, of which this text uses {used}.",
                phrase::count(differing.count() as u64, "byte")
            ));
        });
        let scope = chart
            .only_first
            .map_or("this text".into(), |seen| format!("the first {}", phrase::size(seen)));
        ui.label(muted(format!(
            "Lit and framed: a byte of {scope}. Two characters: the encodings differ."
        )));
        // Where the encodings differ is the point, so ASCII comes last when they share it.
        let halves = if (0..0x80).any(|byte| differs(&byte)) { [0, 0x80] } else { [0x80, 0] };
        let (lowest, shown) = if inspector.is_presenting {
            (20.0, 1 + usize::from(halves[0] == 0))
        } else {
            (34.0, 2)
        };
        let height = ((ui.available_height() - HEADER) / 8.0).clamp(lowest, 64.0).floor();
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            let grid = ChartGrid {
                session,
                chart,
                pair,
                cell: vec2(((ui.available_width() - GUTTER) / 16.0).min(64.0).floor(), height),
                is_revealing: reveal.is_some(),
            };
            halves.into_iter().take(shown).for_each(|first| grid.half(ui, first, out));
        });
    });
}

struct ChartGrid<'a> {
    session: &'a Session,
    chart: &'a Chart,
    pair: [Charset; 2],
    cell: egui::Vec2,
    is_revealing: bool,
}

impl ChartGrid<'_> {
    /// The 128 bytes from `first`.
    fn half(&self, ui: &mut Ui, first: u8, out: &mut Outbox) {
        let (area, _) = ui.allocate_exact_size(
            vec2(GUTTER + 16.0 * self.cell.x, HEADER + 8.0 * self.cell.y),
            Sense::hover(),
        );
        let selected = self
            .session
            .source()
            .peek(Span::at(self.session.selected().start, self.session.selected().len().min(64)));
        let digit = |place, text: String| {
            ui.painter().text(
                place,
                Align2::CENTER_CENTER,
                text,
                FontId::monospace(11.5),
                Palette::of(ui).muted,
            )
        };
        for byte in first..=first + 0x7F {
            let (row, column) = ((byte - first) / 16, byte % 16);
            let corner =
                area.min + vec2(GUTTER, HEADER) + vec2(column.into(), row.into()) * self.cell;
            let rect = Rect::from_min_size(corner, self.cell);
            if row == 0 {
                digit(pos2(rect.center().x, area.top() + HEADER / 2.0), format!("_{column:X}"));
            }
            if column == 0 {
                digit(
                    pos2(area.left() + GUTTER / 2.0 - 2.0, rect.center().y),
                    format!("{:X}_", byte / 16),
                );
            }
            if self.is_revealing && selected.first() == Some(&byte) {
                ui.scroll_to_rect(rect, None);
            }
            self.byte(ui, rect, byte, &selected, out);
        }
    }

    fn byte(&self, ui: &Ui, rect: Rect, byte: u8, selected: &[u8], out: &mut Outbox) {
        let is_selected = selected.contains(&byte);
        let (palette, uses) = (Palette::of(ui), self.chart.uses[usize::from(byte)]);
        let contents = self
            .pair
            .map(|charset| charset.char_for(byte).map_or(Content::Malformed, Content::Char));
        let sense = if uses.is_some() { Sense::click() } else { Sense::hover() };
        let response = ui.interact(rect, ui.scope_id().with(byte), sense);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let description = || {
            let meaning = |side: usize| match contents[side] {
                Content::Malformed => format!("nothing in {}", self.pair[side]),
                content => format!("{} in {}", wording::unit_name(content), self.pair[side]),
            };
            let used = uses.map_or("Not used".into(), |(count, _)| {
                format!("Used {}", phrase::count(count, "time"))
            });
            format!("Byte {byte:02X}: {}; {}. {used}.", meaning(0), meaning(1))
        };
        response.widget_info(|| {
            WidgetInfo::labeled(
                if uses.is_some() { Role::Button } else { Role::Label },
                true,
                description(),
            )
        });
        if let (true, Some((_, offset))) = (response.clicked(), uses) {
            out.send(Command::Reveal(
                self.session.reader().unit_at(offset).map_or(Span::at(offset, 1), |unit| unit.span),
            ));
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let (fill, edge) = match uses {
            _ if is_selected || response.has_focus() => {
                (palette.highlight(), (2.5, palette.blue.ink))
            }
            Some(_) => (palette.blue.fill, (1.5, palette.blue.ink)),
            None => (Color32::TRANSPARENT, (0.5, palette.line)),
        };
        ui.painter().rect(rect, 0.0, fill, edge, StrokeKind::Inside);
        // A control's label is three letters wide.
        let size = |content| match content {
            Content::Char(c)
                if matches!(unicode::look(c), unicode::Look::Glyph | unicode::Look::Mark) =>
            {
                (self.cell.y * 0.38).min(self.cell.x * 0.62)
            }
            _ => (self.cell.x * 0.42).min(16.0),
        };
        let paint = |rect, content, ink| match content {
            Content::Malformed => drop(ui.painter().text(
                Rect::center(&rect),
                Align2::CENTER_CENTER,
                "none",
                FontId::proportional(9.5),
                palette.muted,
            )),
            _ => paint_unit(ui, rect, content, size(content).round(), ink),
        };
        if contents[0] == contents[1] {
            paint(rect, contents[0], if uses.is_some() { palette.text } else { palette.muted });
        } else {
            let (upper, lower) = rect.shrink(1.0).split_top_bottom_at_fraction(0.5);
            paint(upper, contents[0], palette.text);
            paint(lower, contents[1], palette.pinned.ink);
        }
        response.on_hover_ui(|ui| drop(ui.label(description())));
    }
}

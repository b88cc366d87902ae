//! One entry in the list of encodings.

use egui::{Align2, Button, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::identify::detect::{EncodingCandidate, Reading, Sighting};
use crate::issues::Problem;
use crate::read::charset::Charset;
use crate::report::phrase;
use crate::window::state::{Command, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, fonts, typeset, widgets};

const ENTRY_HEIGHT: f32 = 64.0;

pub struct ReadingEntry<'a> {
    pub session: &'a Session,
    pub charset: Charset,
    pub reading: &'a Reading,
    pub sighting: Option<&'a Sighting>,
}

impl ReadingEntry<'_> {
    pub fn show(&self, ui: &mut Ui, out: &mut Outbox) -> egui::Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ENTRY_HEIGHT), Sense::CLICK);
        let is_current = self.charset == self.session.charset();
        response.widget_info(|| {
            let details = format!(" ({})", self.details()).replace(" ()", "");
            let name = format!("{}{details}: {}", self.charset, self.preview().0);
            WidgetInfo::selected(Role::ListBoxOption, true, is_current, name)
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (palette, inner) = (Palette::of(ui), rect.shrink2(vec2(8.0, 4.0)));
        let is_pinned = self
            .session
            .decoding
            .pinned
            .as_ref()
            .is_some_and(|pinned| pinned.charset() == self.charset);
        let is_hovered = ui.rect_contains_pointer(rect);
        let fill = [
            (is_current, palette.blue.fill),
            (is_pinned, palette.pinned.fill),
            (is_hovered, palette.button),
        ];
        if let Some((_, fill)) = fill.into_iter().find(|(applies, _)| *applies) {
            ui.painter().rect_filled(rect, 6.0, fill);
        }
        if is_current {
            widgets::paint_current_bar(ui, rect);
        }
        let name_font =
            FontId::new(if inner.width() < 180.0 { 12.0 } else { theme::BODY }, fonts::bold());
        ui.painter().text(
            inner.left_top(),
            Align2::LEFT_TOP,
            self.title(),
            name_font,
            palette.text,
        );
        let row = |top: f32, height| {
            Rect::from_min_size(pos2(inner.left(), inner.top() + top), vec2(inner.width(), height))
        };
        let (preview, word) = self.preview();
        typeset::paint_marked(
            ui,
            row(19.0, 22.0),
            preview,
            14.5,
            palette.text,
            &[word],
            palette.highlight(),
        );
        let ink = if self.malformed().0 > 0 { palette.red.ink } else { palette.muted };
        typeset::paint(ui, row(41.0, 15.0), &self.details(), theme::SMALL, ink);
        if is_current || is_pinned || is_hovered {
            let verb = if is_pinned { "Unpin" } else { "Pin" };
            let place = Rect::from_min_size(inner.right_top() - vec2(40.0, 0.0), vec2(46.0, 18.0));
            let button = Button::new(egui::RichText::new(verb).size(theme::SMALL))
                .small()
                .wrap_mode(egui::TextWrapMode::Extend);
            let mut corner = ui.new_child(
                egui::UiBuilder::new()
                    .id_salt(self.charset)
                    .max_rect(place)
                    .layout(egui::Layout::right_to_left(egui::Align::Center)),
            );
            corner.spacing_mut().button_padding.x = 4.0;
            let button = corner.add(button).accessible_name(format!("{verb} {}", self.charset));
            if button
                .on_hover_text("In the Bytes view, a pinned reading shows on a second line wherever it differs.")
                .clicked()
            {
                out.send(Command::Pin((!is_pinned).then_some(self.charset)));
            }
        }
        response.on_hover_ui(|ui| self.explain(ui))
    }

    fn preview(&self) -> (&str, std::ops::Range<usize>) {
        self.sighting.map_or((&self.reading.preview, 0..0), |sighting| {
            (&sighting.text, sighting.word.clone())
        })
    }

    fn likely(&self) -> Option<&EncodingCandidate> {
        self.candidate().filter(|candidate| candidate.confidence >= 0.01)
    }

    fn title(&self) -> String {
        let chance =
            self.likely().map(|candidate| format!("  {}%", (candidate.confidence * 100.0).floor()));
        format!("{}{}", self.charset, chance.unwrap_or_default())
    }

    fn candidate(&self) -> Option<&EncodingCandidate> {
        self.session
            .decoding
            .candidates
            .iter()
            .find(|candidate| self.reading.charsets.contains(&candidate.charset))
            .filter(|_| !self.session.display.is_quizzed)
    }

    /// The count, and whether it is for the whole source.
    fn malformed(&self) -> (u64, bool) {
        let issues = &self.session.check.issues;
        if self.charset == self.session.charset() && issues.is_complete {
            (issues.showing(Problem::Malformed), true)
        } else {
            (self.reading.malformed, self.session.document().sample.is_complete())
        }
    }

    fn details(&self) -> String {
        if self.session.display.is_quizzed {
            return String::new();
        }
        let is_declared = self
            .session
            .document()
            .declared()
            .is_some_and(|declared| self.reading.charsets.contains(&declared));
        let language = self
            .likely()
            .and_then(|candidate| candidate.language)
            .or(self.reading.language)
            .filter(|_| self.session.document().best.is_some());
        let malformed = match self.malformed() {
            (0, false) => Some("sample is valid".into()),
            (count, is_exact) => Some(format!(
                "{}{} malformed",
                phrase::number(count),
                if is_exact { "" } else { "+" }
            )),
        };
        let alike = self.reading.charsets.len() - 1;
        let parts = [
            malformed,
            self.charset.is_ebcdic().then(|| "EBCDIC".into()),
            is_declared.then(|| "declared".into()),
            language.map(|language| language.name().replace(" languages", "")),
            (alike > 0).then(|| format!("+{alike}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    fn explain(&self, ui: &mut Ui) {
        if let Some(candidate) = self.candidate() {
            ui.label(candidate.reason.to_string());
        }
        ui.label(widgets::muted(format!("{}: {}.", self.charset, self.charset.languages())));
        let others: Vec<_> = self
            .reading
            .charsets
            .iter()
            .filter(|&&c| c != self.charset)
            .map(|c| c.name())
            .collect();
        if !others.is_empty() {
            let scope = if self.session.document().sample.is_complete() {
                ""
            } else {
                " in the sampled parts"
            };
            ui.label(widgets::muted(format!(
                "These give the same text{scope}: {}.",
                others.join(", ")
            )));
        }
    }
}

//! The ranked list of encodings.

use egui::{
    Align2, Button, FontId, Key, Modifiers, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2,
    vec2,
};

use crate::charset::Charset;
use crate::detect::Reading;
use crate::findings::search::Direction;
use crate::inspector::{Command, Session};
use crate::phrase;
use crate::ui::theme::{self, Palette};
use crate::ui::{Outbox, fonts, typeset, widgets};

const ENTRY_HEIGHT: f32 = 64.0;

#[derive(Default)]
pub struct ReadingList {
    query: String,
    wants_focus: bool,
    /// The entry that the list last scrolled to.
    shown: Option<Charset>,
}

impl ReadingList {
    pub fn focus_search(&mut self) {
        self.wants_focus = true;
    }

    /// The entries that match the search, each under the name that matters most just now.
    fn entries<'a>(&self, session: &'a Session) -> Vec<(Charset, &'a Reading)> {
        let named = Charset::for_name(&self.query).ok();
        let pinned = session.pinned.as_ref().map(|reader| reader.charset());
        let name_for = |reading: &Reading| {
            let preferred = [named, Some(session.charset()), pinned].into_iter().flatten();
            let mut candidates = preferred
                .filter(|c| reading.charsets.contains(c))
                .chain(reading.charsets.iter().copied());
            candidates.find(|charset| self.query.is_empty() || charset.matches(&self.query))
        };
        let mut entries: Vec<_> =
            session.readings.ranked.iter().filter_map(|r| Some((name_for(r)?, r))).collect();
        entries.sort_by_key(|&(charset, _)| Some(charset) != named);
        entries
    }

    pub fn neighbour(&self, session: &Session, direction: Direction) -> Option<Charset> {
        let entries = self.entries(session);
        let next = match (entries.iter().position(|entry| entry.0 == session.charset()), direction)
        {
            (None, _) => 0,
            (Some(current), Direction::Forward) => current + 1,
            (Some(current), Direction::Backward) => current.checked_sub(1)?,
        };
        entries.get(next).map(|entry| entry.0)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Outbox) {
        widgets::heading(ui, "Read as");
        let field = widgets::field(&mut self.query, "Find by name or language")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Find an encoding");
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.query);
        }
        let list = ui.interact(
            ui.available_rect_before_wrap(),
            ui.scope_id().with("list"),
            Sense::focusable_noninteractive(),
        );
        list.widget_info(|| WidgetInfo::labeled(Role::ListBox, true, "Encodings"));

        if list.has_focus() || field.has_focus() || widgets::keys_are_unclaimed(ui) {
            for (key, direction) in
                [(Key::ArrowDown, Direction::Forward), (Key::ArrowUp, Direction::Backward)]
            {
                if widgets::take_key(ui, Modifiers::NONE, key) {
                    out.commands.extend(self.neighbour(session, direction).map(Command::ReadAs));
                }
            }
        }
        let entries = self.entries(session);
        if widgets::submitted(ui, &field) {
            out.commands.extend(entries.first().map(|entry| Command::ReadAs(entry.0)));
        }
        if entries.is_empty() {
            ui.weak("No encoding has that name or language.");
        }
        let has_moved = self.shown.replace(session.charset()) != Some(session.charset());
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (charset, reading) in entries {
                let entry = Entry { session, charset, reading }.show(ui, out);
                if entry.clicked() {
                    out.send(Command::ReadAs(charset));
                    list.request_focus();
                }
                if has_moved && charset == session.charset() {
                    entry.scroll_to_me(None);
                }
            }
        });
    }
}

struct Entry<'a> {
    session: &'a Session,
    charset: Charset,
    reading: &'a Reading,
}

impl Entry<'_> {
    fn show(&self, ui: &mut Ui, out: &mut Outbox) -> egui::Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ENTRY_HEIGHT), Sense::CLICK);
        let is_current = self.charset == self.session.charset();
        response.widget_info(|| {
            let name = format!("{} ({}): {}", self.charset, self.details(), self.reading.preview);
            WidgetInfo::selected(Role::ListBoxOption, true, is_current, name)
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (palette, inner) = (Palette::of(ui), rect.shrink2(vec2(8.0, 4.0)));
        let is_pinned =
            self.session.pinned.as_ref().is_some_and(|pinned| pinned.charset() == self.charset);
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
            let bar =
                Rect::from_min_size(rect.min + vec2(0.0, 8.0), vec2(3.0, ENTRY_HEIGHT - 16.0));
            ui.painter().rect_filled(bar, 1.5, palette.accent.fill);
        }
        let name_font = FontId::new(theme::BODY, fonts::bold());
        ui.painter().text(
            inner.left_top(),
            Align2::LEFT_TOP,
            self.charset,
            name_font,
            palette.text,
        );
        let row = |top: f32, height| {
            Rect::from_min_size(pos2(inner.left(), inner.top() + top), vec2(inner.width(), height))
        };
        typeset::paint(ui, row(19.0, 22.0), &self.reading.preview, 14.5, palette.text);
        let ink = if self.malformed().0 > 0 { palette.red.ink } else { palette.muted };
        typeset::paint(ui, row(41.0, 15.0), &self.details(), theme::SMALL, ink);
        if is_current || is_pinned || is_hovered {
            let verb = if is_pinned { "Unpin" } else { "Pin" };
            let place = Rect::from_min_size(inner.right_top() - vec2(44.0, 0.0), vec2(46.0, 18.0));
            let button = Button::new(egui::RichText::new(verb).size(theme::SMALL))
                .small()
                .wrap_mode(egui::TextWrapMode::Extend);
            let mut corner = ui.new_child(
                egui::UiBuilder::new()
                    .id_salt(self.charset)
                    .max_rect(place)
                    .layout(egui::Layout::right_to_left(egui::Align::Center)),
            );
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

    /// The count, and whether it is for the whole source.
    fn malformed(&self) -> (u64, bool) {
        let findings = &self.session.findings;
        if self.charset == self.session.charset() && findings.is_complete {
            (findings.malformed, true)
        } else {
            (self.reading.malformed, self.session.document.sample.is_complete())
        }
    }

    fn details(&self) -> String {
        let document = &self.session.document;
        let is_listed =
            |charset: Option<Charset>| charset.is_some_and(|c| self.reading.charsets.contains(&c));
        let role = [(document.best, "best"), (document.declared(), "declared")]
            .into_iter()
            .find(|role| is_listed(role.0));
        let malformed = match self.malformed() {
            (count, true) => format!("{} malformed", phrase::number(count)),
            (0, false) => "sample is valid".into(),
            (count, false) => format!("{}+ malformed", phrase::number(count)),
        };
        let alike = self.reading.charsets.len() - 1;
        let parts = [
            role.map(|role| role.1.to_owned()),
            Some(malformed),
            (alike > 0).then(|| format!("+{alike}")),
        ];
        let details = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        // The word is left out where it would not fit a narrow panel.
        if alike > 0 && details.chars().count() <= 24 { details + " alike" } else { details }
    }

    fn explain(&self, ui: &mut Ui) {
        ui.label(self.charset.languages());
        let others: Vec<_> = self
            .reading
            .charsets
            .iter()
            .filter(|&&c| c != self.charset)
            .map(|c| c.name())
            .collect();
        if !others.is_empty() {
            let scope = if self.session.document.sample.is_complete() {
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

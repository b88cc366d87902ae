//! The ranked list of encodings, and the ways to narrow it.

use egui::{ComboBox, Role, ScrollArea, Sense, Ui, WidgetInfo};

use super::reading_entry::ReadingEntry;
use crate::identify::detect::Reading;
use crate::identify::evidence::Circumstances;
use crate::read::charset::Charset;
use crate::read::font::Font;
use crate::read::search::Direction;
use crate::text::language::Language;
use crate::window::state::{Command, Inspector, Session};
use crate::window::ui::{Outbox, text_box, widgets};

#[derive(Default)]
pub struct ReadingList {
    query: String,
    wants_focus: bool,
    /// The entry that the list last scrolled to.
    shown: Option<Charset>,
}

fn search_id() -> egui::Id {
    egui::Id::unique("encoding search")
}

impl ReadingList {
    pub fn focus_search(&mut self) {
        self.wants_focus = true;
    }

    /// Whether the user is looking for an encoding by name, which needs the list on show.
    pub fn is_searched(&self, ui: &Ui) -> bool {
        self.wants_focus
            || ui.memory(|memory| {
                memory.has_focus(search_id()) || memory.had_focus_last_frame(search_id())
            })
    }

    /// The entries that match the search, each under the name that matters most just now.
    pub fn entries<'a>(&self, session: &'a Session) -> Vec<ReadingEntry<'a>> {
        let named = (!self.query.is_empty()).then(|| Charset::for_name(&self.query).ok()).flatten();
        let pinned = session.pinned_charset();
        let name_for = |reading: &Reading| {
            let preferred = [named, Some(session.charset()), pinned].into_iter().flatten();
            let mut candidates = preferred
                .filter(|c| reading.charsets.contains(c))
                .chain(reading.charsets.iter().copied());
            candidates.find(|charset| self.query.is_empty() || charset.matches(&self.query))
        };
        let entry = |(index, reading)| {
            let sighting = match session.expectation.sightings.get(index) {
                Some(_) if session.output.choices.decisions.expected.is_some() => None,
                Some(searched) => Some(Option::as_ref(searched)?),
                None => None,
            };
            Some(ReadingEntry { session, charset: name_for(reading)?, reading, sighting })
        };
        let mut entries: Vec<_> =
            session.decoding.readings.ranked.iter().enumerate().filter_map(entry).collect();
        session.arrange_choices(&mut entries, |entry| entry.reading);
        entries.sort_by_key(|entry| Some(entry.charset) != named);
        entries
    }

    pub fn neighbour(&self, session: &Session, direction: Direction) -> Option<Charset> {
        let entries = self.entries(session);
        let next = match (
            entries.iter().position(|entry| entry.charset == session.charset()),
            direction,
        ) {
            (None, _) => 0,
            (Some(current), Direction::Forward) => current + 1,
            (Some(current), Direction::Backward) => current.checked_sub(1)?,
        };
        entries.get(next).map(|entry| entry.charset)
    }

    pub fn follow_arrows(&self, ui: &Ui, session: &Session, out: &mut Outbox) {
        let neighbour =
            widgets::take_up_or_down(ui).and_then(|direction| self.neighbour(session, direction));
        out.commands.extend(neighbour.map(Command::ReadAs));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &Inspector,
        session: &Session,
        out: &mut Outbox,
    ) {
        let expected = (!inspector.is_presenting).then(|| clues(ui, session, out));
        let field = widgets::field(&mut self.query, "Find by name or language")
            .id(search_id())
            .desired_width(f32::INFINITY);
        let field = text_box::add(ui, field).accessible_name("Find an encoding");
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.query);
        }
        let list = ui.interact(
            ui.available_rect_before_wrap(),
            ui.scope_id().with("list"),
            Sense::focusable_noninteractive(),
        );
        list.widget_info(|| WidgetInfo::labeled(Role::ListBox, true, "Encodings"));

        if list.has_focus()
            || field.has_focus()
            || expected.as_ref().is_some_and(egui::Response::has_focus)
            || widgets::keys_are_unclaimed(ui)
        {
            self.follow_arrows(ui, session, out);
        }
        let entries = self.entries(session);
        if expected.iter().chain([&field]).any(|field| widgets::submitted(ui, field)) {
            out.commands.extend(entries.first().map(|entry| Command::ReadAs(entry.charset)));
        }
        if entries.is_empty() {
            ui.weak(match (session.expectation.sightings.iter().all(Option::is_none) && !session.expectation.sightings.is_empty(), session.document().sample.is_complete()) {
                (true, true) => "No reading or repair has that word. Accents count, so paste it if you cannot type them.",
                (true, false) => "No reading has that word in the sampled parts of this large file. Try one from its start.",
                (false, _) => "No encoding has that name or language.",
            });
        }
        let has_moved = self.shown.replace(session.charset()) != Some(session.charset());
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for entry in entries {
                let (charset, entry) = (entry.charset, entry.show(ui, out));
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

/// "It should say" and the language, at the foot of the panel. Gives the field.
pub(super) fn clues(ui: &mut Ui, session: &Session, out: &mut Outbox) -> egui::Response {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
    egui::Panel::bottom("clues").frame(frame).show(ui, |ui| clue_fields(ui, session, out)).inner
}

fn clue_fields(ui: &mut Ui, session: &Session, out: &mut Outbox) -> egui::Response {
    let label = widgets::heading(ui, "It should say");
    let mut word = session.expectation.word.clone();
    let field = text_box::add(
        ui,
        widgets::field(&mut word, "A word that you expect")
            .id(egui::Id::unique("expected word"))
            .desired_width(f32::INFINITY),
    )
    .labelled_by(label.id);
    if field.changed() {
        out.send(Command::Expect(word));
    }
    if session
        .output
        .choices
        .decisions
        .expected
        .as_ref()
        .is_some_and(|expected| expected.pair().is_none())
    {
        ui.label(widgets::muted("No reading has it, but a repair brings it out."));
    }
    font_picker(ui, session, out);
    if session.source().is_pasted_text() {
        return field;
    }
    let circumstances = &session.document().ladder.circumstances;
    let title = |language: Option<Language>| {
        language.map_or("In any language".into(), |language| format!("In {}", language.name()))
    };
    let choice = ComboBox::from_id_salt("language")
        .width(ui.available_width())
        .truncate()
        .height(360.0)
        .selected_text(title(circumstances.language));
    let choice = choice.show_ui(ui, |ui| {
        let mut languages: Vec<_> = Language::all().filter(|language| !language.is_mix()).collect();
        languages.sort_by_key(|language| language.name());
        for language in [None].into_iter().chain(languages.into_iter().map(Some)) {
            if ui.selectable_label(language == circumstances.language, title(language)).clicked() {
                out.send(Command::Suppose(Circumstances { language, ..circumstances.clone() }));
            }
        }
    });
    choice
        .response
        .accessible_name("Language")
        .on_hover_text("Naming the language helps the guess.");
    field
}

fn font_picker(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let circumstances = &session.document().ladder.circumstances;
    let title = |font: Option<Font>| {
        font.map_or("No legacy font named".into(), |font| format!("Typed in {}", font.title()))
    };
    let choice = ComboBox::from_id_salt("font")
        .width(ui.available_width())
        .truncate()
        .selected_text(title(circumstances.font));
    let choice = choice.show_ui(ui, |ui| {
        for font in [None].into_iter().chain(Font::all().map(Some)) {
            if ui.selectable_label(font == circumstances.font, title(font)).clicked() {
                out.send(Command::Suppose(Circumstances { font, ..circumstances.clone() }));
            }
        }
    });
    choice.response.accessible_name("Legacy font").on_hover_text(
        "An old font can draw Hindi, Nepali, Bengali, Burmese or Vietnamese over other letters.",
    );
}

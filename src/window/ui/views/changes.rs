//! The Changes view: each value that an export changes, with its place and its reason.

use egui::{Button, ComboBox, Frame, Margin, RichText, ScrollArea, Ui};

use crate::issues::{Cause, Entry, MOST_LISTED, Record};
use crate::read::search::Direction;
use crate::report::phrase::{self, capitalised};
use crate::text::unicode::inert;
use crate::window::state::{Address, Command, ReviewCommand, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Action, Outbox, typeset, widgets};

const ROW_HEIGHT: f32 = 50.0;

/// `filter` is the cause that the list is narrowed to.
pub fn show(ui: &mut Ui, session: &Session, filter: &mut Option<Cause>, out: &mut Outbox) {
    let (record, is_whole) = (&session.review.record, session.review.is_whole);
    filter.take_if(|cause| is_whole && !record.by_cause.contains_key(cause));
    Frame::new().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
        kind_picker(ui, record, filter);
        ui.horizontal_wrapped(|ui| {
            let revert = ui
                .add_enabled(filter.is_some(), Button::new("Revert all of this kind"))
                .on_disabled_hover_text("Choose a kind above first.");
            out.commands.extend(
                filter
                    .clone()
                    .filter(|_| revert.clicked())
                    .map(|cause| Command::Review(ReviewCommand::RevertAll(cause))),
            );
            for direction in [Direction::Backward, Direction::Forward] {
                ui.add_enabled_ui(session.output.can_retrace(direction), |ui| {
                    Action::Retrace(direction).plain_button(ui, out)
                });
            }
            Action::SaveRecipe.plain_button(ui, out);
        });
        if !is_whole {
            ui.weak("Looking for changes…");
        } else if record.total == 0 {
            ui.label(format!("An export changes no {}.", session.output.plan.value_noun()));
        } else if record.total > MOST_LISTED as u64 {
            ui.label(widgets::muted(format!(
                "Only the first {} are listed here. The export can write all of them to a file.",
                phrase::number(MOST_LISTED as u64)
            )));
        }
        let narrowed = filter
            .as_ref()
            .and_then(|cause| record.by_cause.get(cause))
            .map(|caused| &caused.listed);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .id_salt(("changes", filter.as_ref().map(Cause::to_string)))
            .auto_shrink(false)
            .show_rows(
                ui,
                ROW_HEIGHT,
                narrowed.map_or(record.entries.len(), Vec::len),
                |ui, shown| {
                    for number in
                        shown.map(|place| narrowed.map_or(place, |numbers| numbers[place]))
                    {
                        ui.push_id(number, |ui| entry(ui, &record.entries[number], out));
                    }
                },
            );
    });
}

fn kind_picker(ui: &mut Ui, record: &Record, filter: &mut Option<Cause>) {
    let title = |cause: Option<&Cause>| match cause {
        Some(cause) => format!(
            "{} · {}",
            phrase::number(record.by_cause.get(cause).map_or(0, |caused| caused.count)),
            capitalised(&cause.to_string())
        ),
        None => format!("{} · All kinds of change", phrase::number(record.total)),
    };
    let picker = ComboBox::from_id_salt("kind")
        .width(ui.available_width() - 8.0)
        .truncate()
        .selected_text(title(filter.as_ref()))
        .show_ui(ui, |ui| {
            for cause in [None].into_iter().chain(record.by_cause.keys().map(Some)) {
                ui.selectable_value(filter, cause.cloned(), title(cause));
            }
        });
    picker.response.accessible_name("Kind of change");
}

fn entry(ui: &mut Ui, entry: &Entry, out: &mut Outbox) {
    let (change, palette) = (&entry.change, Palette::of(ui));
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), ROW_HEIGHT));
    ui.painter().hline(rect.x_range(), rect.top(), (0.5, palette.line));
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink2(egui::vec2(0.0, 3.0))));
    ui.spacing_mut().interact_size.y = 20.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.horizontal(|ui| {
        let (place, small) = (inert(&change.place.to_string()), |text: String| {
            RichText::new(text).size(theme::SMALL)
        });
        if ui.button(small("Revert".into())).accessible_name(format!("Revert {place}")).clicked() {
            out.send(Command::Review(ReviewCommand::Revert(change.start)));
        }
        if ui.link(small(capitalised(&place))).on_hover_text("Go there").clicked() {
            out.send(Command::GoTo(Address::Offset(change.start)));
        }
        ui.add(egui::Label::new(widgets::muted(capitalised(&entry.reason()))).truncate());
    });
    typeset::change_label(&mut ui, [&change.before, &change.after], 14.0);
}

//! The files or members that were opened together.

use egui::{Button, Color32, ComboBox, Label, ScrollArea, Ui};

use crate::read::charset::Charset;
use crate::report::phrase::{self, capitalised};
use crate::report::summary::{FileStanding, ListedCause};
use crate::text::unicode::inert;
use crate::window::state::{Batch, BatchCommand, Command, Inspector, ListedFile, Sorting};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::typeset::Paragraph;
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, typeset};

const ROW_HEIGHT: f32 = 48.0;

/// Which of them is shown.
fn place(inspector: &Inspector, batch: &Batch) -> String {
    let (count, noun) = (batch.files.len() as u64, batch.noun());
    match inspector
        .session
        .as_ref()
        .is_some_and(|session| batch.place_of(session).is_none() && !inspector.is_opening())
    {
        true => format!("None of the {} is shown", phrase::count(count, noun)),
        false => {
            format!("{} {} of {}", capitalised(noun), batch.current + 1, phrase::number(count))
        }
    }
}

pub fn list(ui: &mut Ui, inspector: &Inspector, batch: &Batch, out: &mut Outbox) {
    ui.add(Label::new(bold(inert(&batch.title))).truncate());
    ui.label(muted(place(inspector, batch)));
    if let Some(fault) = &batch.fault {
        ui.colored_label(Palette::of(ui).red.ink, inert(&fault.text));
    }
    omission(ui, batch);
    let foot = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
    egui::Panel::bottom("list").frame(foot).show(ui, |ui| close_button(ui, out));
    name_controls(ui, batch, out);
    order_controls(ui, batch, out);
    combine_button(ui, batch, out);
    if batch.files.len() > 1 && Action::Share.is_possible(inspector) {
        let share = ui.add(Button::new("Use as a recipe for all like it"));
        let hint = "Makes a recipe of what you have done to the one that is shown, and applies it to all with the same headings or of the same kind.";
        if share.on_hover_text(hint).clicked() {
            out.act(Action::Share);
        }
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let (places, id) = (&batch.order.places, ui.scope_id().with("followed"));
    let mut area = ScrollArea::vertical().auto_shrink(false);
    let followed =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), batch.current));
    if followed != batch.current && !ui.rect_contains_pointer(ui.max_rect()) {
        let above =
            places.iter().position(|&place| place == batch.current).unwrap_or(0).saturating_sub(2);
        area = area.vertical_scroll_offset(above as f32 * ROW_HEIGHT);
    }
    area.show_rows(ui, ROW_HEIGHT, places.len(), |ui, shown| {
        for &place in &places[shown] {
            ui.push_id(place, |ui| row(ui, batch, place, out));
        }
    });
}

pub(super) fn omission(ui: &mut Ui, batch: &Batch) {
    if let Some(omission) = &batch.omission {
        ui.label(muted(format!("{}.", capitalised(omission))));
    }
}

pub(super) fn combine_button(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    if batch.has_several_tables() {
        Action::Combine.plain_button(ui, out);
    }
}

pub(super) fn close_button(ui: &mut Ui, out: &mut Outbox) {
    if ui.button("Close the list").clicked() {
        out.send(Command::Batch(BatchCommand::Close));
    }
}

/// For an archive whose names do not say what encoding they are in.
pub(super) fn name_controls(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let mut send = |command| out.send(Command::Batch(command));
    if let Some(members) =
        batch.members.as_ref().filter(|members| !members.unlabelled_names.is_empty())
    {
        ui.horizontal_wrapped(|ui| {
            ui.label(muted("Names read as"));
            let fits = |charset: Charset| charset.code_unit() == 1 && !charset.is_ebcdic();
            widgets::charset_picker(ui, "Encoding of the names", members.name_charset, fits)
                .into_iter()
                .for_each(|charset| send(BatchCommand::ReadNamesAs(charset)));
            if ui.button("Show the names’ bytes").clicked() {
                send(BatchCommand::ShowNames);
            }
        });
        if batch.files.iter().any(|file| file.found.name.contains(char::REPLACEMENT_CHARACTER)) {
            ui.colored_label(
                Palette::of(ui).red.ink,
                "This encoding cannot read all of the names.",
            );
        }
    }
}

fn order_controls(ui: &mut Ui, batch: &Batch, out: &mut Outbox) {
    let (order, mut send) = (&batch.order, |command| out.send(Command::Batch(command)));
    if batch.files.len() < 2 {
        return;
    }
    let width = ui.available_width();
    let sorting = ComboBox::from_id_salt("sorting")
        .width(width)
        .selected_text(order.sorting.title())
        .show_ui(ui, |ui| {
            for sorting in Sorting::ALL {
                if ui.selectable_label(sorting == order.sorting, sorting.title()).clicked() {
                    send(BatchCommand::Sort(sorting));
                }
            }
        });
    sorting.response.accessible_name("Order of the list");
    let all = format!("All {}", phrase::count(batch.files.len() as u64, batch.noun()));
    let narrowing = ComboBox::from_id_salt("cause")
        .width(width)
        .truncate()
        .selected_text(order.cause.as_ref().map_or(all.clone(), title_of))
        .show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let causes = order.groups.iter().map(|group| {
                let count = phrase::number(group.places.len() as u64);
                (Some(&group.cause), format!("{count} · {}", title_of(&group.cause)))
            });
            for (cause, title) in [(None, all)].into_iter().chain(causes) {
                if ui.selectable_label(cause == order.cause.as_ref(), title).clicked() {
                    send(BatchCommand::Narrow(cause.cloned()));
                }
            }
        });
    narrowing.response.accessible_name("Narrow the list to a cause");
}

fn title_of(cause: &ListedCause) -> String {
    let host = cause.host.as_ref().map(|host| format!(" · {host}")).unwrap_or_default();
    inert(&(capitalised(&cause.title) + &host))
}

/// The encoding, the start of the cause, and what is left to review.
fn summary(judged: &FileStanding) -> String {
    let questions =
        (judged.questions > 0).then(|| format!("{} to review", phrase::number(judged.questions)));
    let parts = [
        judged.encoding.map(|charset| charset.name()),
        questions.as_deref(),
        judged.worst().title.split(':').next(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub(super) fn fitted_name(ui: &Ui, batch: &Batch, place: usize, room: f32) -> String {
    batch.fitted_name(place, room, |text| Paragraph::of_text(ui, text, theme::BODY).width())
}

/// Its name and its verdict, whole.
pub(super) fn hint(file: &ListedFile) -> String {
    let verdict = file.judged.as_ref().map_or("", |judged| &judged.verdict);
    format!("{}\n{}", inert(&file.found.title()), inert(verdict))
}

fn row(ui: &mut Ui, batch: &Batch, place: usize, out: &mut Outbox) {
    let (file, palette) = (&batch.files[place], Palette::of(ui));
    let name = file.found.title();
    let grade = file.grade();
    let [brief, verdict] =
        file.judged.as_ref().map_or(["Not checked yet".into(), String::new()], |judged| {
            [summary(judged), inert(&judged.verdict)]
        });
    let brief = if file.found.is_hidden() { format!("Hidden sheet · {brief}") } else { brief };
    let fill = if place == batch.current { palette.blue.fill } else { Color32::TRANSPARENT };
    let row =
        widgets::card(ui, fill, Some(&format!("{}: {brief}. {verdict}", inert(&name))), |ui| {
            ui.set_height(ROW_HEIGHT - 10.0);
            ui.horizontal_top(|ui| {
                widgets::tone_sign(ui, grade.tone());
                ui.vertical(|ui| {
                    let shown = fitted_name(ui, batch, place, ui.available_width());
                    typeset::label(ui, &shown, theme::BODY, palette.text);
                    typeset::label(ui, &brief, theme::SMALL, palette.muted);
                });
            });
        });
    if place == batch.current {
        widgets::paint_current_bar(ui, row.rect);
    }
    if row.on_hover_text(hint(file)).clicked() {
        out.send(Command::Batch(BatchCommand::Open(place)));
    }
}

//! The playground: type a text, choose how it is written and read, and watch it garble.

use egui::{Align, Button, Frame, Layout, Margin, ScrollArea, Ui};

use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::report::phrase;
use crate::report::verdict::Tone;
use crate::text::unicode::inert;
use crate::window::alignment::Alignment;
use crate::window::lesson::Scene;
use crate::window::playground::{self, LONGEST_TEXT, MOST_LAYERS, Playground};
use crate::window::state::{Command, Inspector};
use crate::window::ui::aligned::{self, Drawing};
use crate::window::ui::theme::Palette;
use crate::window::ui::widgets::{self, bold};
use crate::window::ui::{Action, Outbox, text_box};

const WIDEST_COLUMN: f32 = 48.0;
const WIDEST_PRESENTED_COLUMN: f32 = 96.0;

pub fn show(ui: &mut Ui, inspector: &Inspector, out: &mut Outbox) {
    let (shown, mut edited) = (&inspector.playground, inspector.playground.clone());
    let side = ((ui.available_width() - 1100.0) / 2.0).clamp(14.0, 120.0) as i8;
    let frame = Frame::new().inner_margin(Margin::symmetric(side, 6));
    let is_taught =
        inspector.tour_on_path().is_some_and(|tour| tour.step().scene == Scene::Playground);
    egui::Panel::bottom("outcome")
        .frame(frame.fill(Palette::of(ui).panel))
        .show(ui, |ui| outcome(ui, inspector, &mut edited, out));
    frame.show(ui, |ui| {
        ui.horizontal(|ui| {
            let label = ui.label(bold("Type anything"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !is_taught && !inspector.is_presenting {
                    Action::Playground.button(ui, Button::new("Close the playground"), out);
                    Action::Present.button(ui, Button::new("Present"), out);
                }
                if ui
                    .add_enabled(shown.layers.len() < MOST_LAYERS, Button::new("Add a layer"))
                    .clicked()
                {
                    edited.layers.push(Misreading::CLASSIC);
                }
                let field = widgets::field(&mut edited.text, "A name, a price, an emoji…")
                    .char_limit(LONGEST_TEXT)
                    .font(egui::FontId::proportional(16.0));
                let field =
                    text_box::add(ui, field.desired_width(f32::INFINITY)).labelled_by(label.id);
                if has_just_appeared(ui) && !is_taught {
                    widgets::focus_and_select(&field, &shown.text);
                }
            });
        });
        for place in 0..shown.layers.len() {
            ui.push_id(place, |ui| ui.horizontal(|ui| layer(ui, place, shown, &mut edited)));
        }
        rows(
            ui,
            shown,
            if inspector.is_presenting { WIDEST_PRESENTED_COLUMN } else { WIDEST_COLUMN },
        );
    });
    if edited != *shown {
        edited.is_brought_back &= (&edited.text, &edited.layers) == (&shown.text, &shown.layers);
        out.send(Command::Play(edited));
    }
}

fn has_just_appeared(ui: &Ui) -> bool {
    let (id, now) = (egui::Id::unique("playground shown"), ui.ctx().cumulative_pass_nr());
    let last = ui.data(|data| data.get_temp::<u64>(id));
    ui.data_mut(|data| data.insert_temp(id, now));
    last.is_none_or(|last| last + 1 < now)
}

fn layer(ui: &mut Ui, place: usize, shown: &Playground, edited: &mut Playground) {
    let (mut layer, number) = (shown.layers[place], place + 1);
    ui.label(if place == 0 { "Written as" } else { "Then saved as" });
    let name = format!("Layer {number} is written as");
    layer.written_as = widgets::charset_picker(ui, &name, layer.written_as, playground::can_write)
        .unwrap_or(layer.written_as);
    ui.label("and read as");
    let (name, is_readable) =
        (format!("Layer {number} is read as"), |charset| charset != Charset::REPLACEMENT);
    layer.read_as =
        widgets::charset_picker(ui, &name, layer.read_as, is_readable).unwrap_or(layer.read_as);
    if layer != shown.layers[place] {
        edited.layers[place] = layer;
    }
    if shown.layers.len() > 1
        && ui.button("Remove").accessible_name(format!("Remove layer {number}")).clicked()
    {
        edited.layers.remove(place);
    }
}

/// They fill the room, or scroll if that would make them too small.
fn rows(ui: &mut Ui, playground: &Playground, widest_column: f32) {
    let (alignment, room) =
        (Alignment::of_playground(playground), ui.available_rect_before_wrap().shrink(2.0));
    let Some(drawing) = Drawing::filling(&alignment, room.size(), widest_column) else {
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| aligned::show(ui, &alignment, aligned::USUAL_COLUMN));
        return;
    };
    let corner = (room.center() - drawing.size() / 2.0).round();
    let hovered =
        ui.ctx().pointer_hover_pos().and_then(|pointer| drawing.meant_at(pointer - corner));
    drawing.paint(ui, corner, None, hovered.map(|cell| &cell.across));
    drawing.describe(ui, corner);
}

/// Where something is lost, if anywhere.
fn loss(playground: &Playground) -> Option<String> {
    playground.stages().iter().zip(&playground.layers).find_map(|(stage, layer)| {
        let unheld: Vec<_> = stage.written.unheld().chars().map(String::from).collect();
        match (&unheld[..], stage.malformed) {
            ([], 0) => None,
            ([], places) => Some(format!(
                "In {} the bytes mean nothing in {}",
                phrase::count(places, "place"),
                layer.read_as
            )),
            ([_, _, _, _, _, ..], _) => {
                Some(format!("{} cannot hold {} and more", layer.written_as, unheld[..4].join(" ")))
            }
            (_, _) => Some(format!("{} cannot hold {}", layer.written_as, unheld.join(" "))),
        }
    })
}

fn outcome(ui: &mut Ui, inspector: &Inspector, edited: &mut Playground, out: &mut Outbox) {
    let (playground, result) = (&inspector.playground, inspector.playground.result());
    let (tone, text) = match playground.undone(&result) {
        _ if result == playground.text => {
            (Tone::Fine, "The text arrives as it was written.".into())
        }
        Some(undone) if undone == playground.text => match playground.is_brought_back {
            true => {
                (Tone::Fine, "The same bytes, read with the right table, bring it back.".into())
            }
            false => (Tone::Fixable, "Garbled, but nothing is lost: it can be undone.".into()),
        },
        _ => (
            Tone::Damaged,
            format!(
                "{}, so it cannot be undone.",
                loss(playground).unwrap_or("Something is lost".into())
            ),
        ),
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let title = if playground.is_brought_back { "Garble it" } else { "Bring it back" };
            edited.is_brought_back ^= ui
                .add_enabled(result != playground.text, widgets::primary_button(ui, title))
                .clicked();
            let hint = "Opens it as pasted text, to see whether Mojiscope can repair it.";
            if !inspector.is_presenting
                && ui
                    .add_enabled(!result.is_empty(), Button::new("Inspect the result"))
                    .on_hover_text(hint)
                    .clicked()
            {
                out.send(Command::Paste(result.clone()));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                widgets::tone_sign(ui, tone);
                ui.add(egui::Label::new(egui::RichText::new(inert(&text)).size(16.0)).wrap());
            });
        });
    });
}

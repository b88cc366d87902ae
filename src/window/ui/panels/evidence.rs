//! The ladder of evidence, strongest first, with a switch on each rung.

use egui::{Checkbox, Color32, RichText, Sides, Ui};

use crate::base::span::Span;
use crate::identify::document::Document;
use crate::identify::evidence::{Circumstances, EvidenceKind, EvidenceStatus};
use crate::read::container::dbase::LANGUAGE_BYTE;
use crate::report::phrase::{self, capitalised};
use crate::text::unicode::inert;
use crate::window::state::{Command, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Outbox, text_box};

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    widgets::heading(ui, "Evidence, strongest first");
    let (document, ladder) = (session.document(), &session.document().ladder);
    let mut circumstances = ladder.circumstances.clone();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let rungs = ladder.rungs();
        for (number, &kind) in (1..).zip(&rungs) {
            // One id for the rung, so that its field keeps the keyboard as evidence comes and goes.
            ui.push_id(number, |ui| {
                ui.scope(|ui| rung(ui, number, kind, document, &mut circumstances, out));
                field(ui, kind, &mut circumstances);
            });
        }
        let [title, status, note] = document.last_rung();
        widgets::card(ui, Color32::TRANSPARENT, None, |ui| {
            heading(ui, bold(format!("{}  The bytes: {title}", rungs.len() + 1)), &status, |_| {});
            ui.label(muted(inert(&note)));
        });
        if document.has_edited_header() && ui.button("Restore the response's own header").clicked()
        {
            circumstances.content_type = None;
        }
        for note in document.nonconformities() {
            widgets::card(ui, Palette::of(ui).amber.fill, None, |ui| {
                drop(ui.label(RichText::new(note).size(theme::SMALL)))
            });
        }
    });
    header_field(ui, &mut circumstances);
    if circumstances != ladder.circumstances {
        out.send(Command::Suppose(circumstances));
    }
}

fn header_field(ui: &mut Ui, circumstances: &mut Circumstances) {
    let label = widgets::heading(ui, "Content-Type");
    let mut value = circumstances.content_type.clone().unwrap_or_default();
    let field = widgets::field(&mut value, "text/html; charset=utf-8")
        .font(egui::TextStyle::Monospace)
        .id(egui::Id::unique("header"));
    let field = text_box::add(ui, field.desired_width(f32::INFINITY)).labelled_by(label.id);
    if field
        .on_hover_text("The header that came with these bytes. Edit it to see what changes.")
        .changed()
    {
        circumstances.content_type = Some(value);
    }
}

fn rung(
    ui: &mut Ui,
    number: usize,
    kind: EvidenceKind,
    document: &Document,
    circumstances: &mut Circumstances,
    out: &mut Outbox,
) {
    let (evidence, is_contradicted) =
        (&document.ladder.evidence, document.conflict && !document.is_marked_utf32());
    let mut items: Vec<_> = evidence.iter().filter(|item| item.kind == kind).collect();
    items.sort_by_key(|item| item.status == EvidenceStatus::Ignored);
    let is_on = !circumstances.switched_off.contains(&kind);
    if items.is_empty() {
        let title = RichText::new(format!("{number}  {}", capitalised(kind.noun()))).weak();
        let [status, why] = document.ladder.absence(kind);
        widgets::card(ui, Color32::TRANSPARENT, None, |ui| heading(ui, title, status, |_| {}))
            .on_hover_text(why);
    }
    for (index, item) in items.into_iter().enumerate() {
        let title =
            bold(format!("{number}  {}: {}", capitalised(item.title()), inert(&item.label)));
        let place =
            item.span.map(|span| capitalised(&phrase::bytes(span)) + ". ").unwrap_or_default();
        // A dBase table is shown as its records, so its language byte is among the bytes as they came.
        let is_unshown = item.span.is_none() && kind == EvidenceKind::LanguageByte;
        let span = item.span.or(is_unshown.then_some(Span::at(LANGUAGE_BYTE as u64, 1)));
        let button_name = span.map(|_| format!("Go to the {}", item.title()));
        let counts = !matches!(item.status, EvidenceStatus::Ignored | EvidenceStatus::Late);
        let fill =
            if counts { Palette::of(ui).evidence(kind).fill } else { Palette::of(ui).button };
        let card = widgets::card(ui, fill, button_name.as_deref(), |ui| {
            heading(ui, title, if is_on { item.status.word() } else { "off" }, |ui| {
                if index == 0 {
                    switch(ui, kind, &mut circumstances.switched_off);
                }
            });
            ui.label(muted(inert(&format!("{place}{}", item.note()))));
            if item.status == EvidenceStatus::Decides && is_contradicted {
                ui.label(
                    bold("The bytes contradict it.")
                        .size(theme::SMALL)
                        .color(Palette::of(ui).red.ink),
                );
            }
        });
        if let (true, Some(span)) = (card.clicked(), span) {
            if is_unshown {
                out.send(Command::ShowRaw(true));
            }
            out.send(Command::Reveal(span));
        }
    }
}

fn switch(ui: &mut Ui, kind: EvidenceKind, switched_off: &mut Vec<EvidenceKind>) {
    let mut is_on = !switched_off.contains(&kind);
    let switch = ui
        .add(Checkbox::without_text(&mut is_on))
        .accessible_name(format!("Count the {}", kind.noun()));
    if switch
        .on_hover_text(format!("Untick to see what would happen without the {}.", kind.noun()))
        .changed()
    {
        switched_off.retain(|&off| off != kind);
        switched_off.extend((!is_on).then_some(kind));
    }
}

/// For the rungs that lie in another file, which only the user can know.
fn field(ui: &mut Ui, kind: EvidenceKind, circumstances: &mut Circumstances) {
    let label = match kind {
        EvidenceKind::Script => &mut circumstances.script_charset,
        EvidenceKind::Page => &mut circumstances.page_charset,
        _ => return,
    };
    let field = widgets::field(label, "type a label, such as utf-8").desired_width(f32::INFINITY);
    text_box::add(ui, field)
        .accessible_name(capitalised(kind.noun()))
        .on_hover_text(kind.absence());
}

fn heading(ui: &mut Ui, title: RichText, status: &str, at_the_right: impl FnOnce(&mut Ui)) {
    let status = if status == EvidenceStatus::Decides.word() {
        bold(status).size(theme::SMALL)
    } else {
        muted(status)
    };
    Sides::new().shrink_left().wrap_mode(egui::TextWrapMode::Wrap).show(
        ui,
        |ui| ui.label(title.size(13.0)),
        |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            at_the_right(ui);
            ui.label(status);
        },
    );
}

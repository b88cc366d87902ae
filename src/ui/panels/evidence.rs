//! The ladder of evidence, strongest first.

use egui::{Color32, RichText, Sides, Ui};

use crate::evidence::{Evidence, Kind, Status};
use crate::inspector::{Command, Session};
use crate::phrase::{self, capitalised};
use crate::source::Origin;
use crate::ui::Outbox;
use crate::ui::theme::{self, Palette};
use crate::ui::widgets::{self, bold, muted};
use crate::unicode::inert;

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    widgets::heading(ui, "Evidence, strongest first");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let document = &session.document;
        let rungs = document.ladder.rungs();
        for (number, &kind) in (1..).zip(&rungs) {
            let mut items =
                document.ladder.evidence.iter().filter(|item| item.kind == kind).peekable();
            if items.peek().is_none() {
                absent(ui, number, kind);
            }
            items.for_each(|item| declaration(ui, number, item, out));
        }
        let (title, note) = match (&document.guess, document.guess_reason()) {
            _ if *session.source().origin() == Origin::PastedText => (
                "UTF-8".into(),
                "Pasted text arrives already decoded, and is held as UTF-8.".into(),
            ),
            (Ok(guess), Some(reason)) => (guess.charset.to_string(), reason),
            _ => ("not text".into(), String::new()),
        };
        widgets::card(ui, Color32::TRANSPARENT, None, |ui| {
            rung(
                ui,
                bold(format!("{}  The bytes: {title}", rungs.len() + 1)),
                document.guess_status(),
                &note,
            );
        });
    });
}

fn absent(ui: &mut Ui, number: usize, kind: Kind) {
    let title = RichText::new(format!("{number}  {}", capitalised(kind.noun()))).weak();
    widgets::card(ui, Color32::TRANSPARENT, None, |ui| rung(ui, title, "none", ""))
        .on_hover_text(kind.absence());
}

fn declaration(ui: &mut Ui, number: usize, item: &Evidence, out: &mut Outbox) {
    let title = format!("{}: {}", capitalised(item.kind.noun()), inert(&item.label));
    let place = item.span.map(|span| capitalised(&phrase::bytes(span)) + ". ").unwrap_or_default();
    let button_name = item.span.map(|_| format!("Go to the {}", item.kind.noun()));
    let fill = Palette::of(ui).evidence(item.kind).fill;
    let card = widgets::card(ui, fill, button_name.as_deref(), |ui| {
        rung(
            ui,
            bold(format!("{number}  {title}")),
            item.status.word(),
            &format!("{place}{}", item.note),
        );
    });
    if let (true, Some(span)) = (card.clicked(), item.span) {
        out.send(Command::Reveal(span));
    }
}

fn rung(ui: &mut Ui, title: RichText, status: &str, note: &str) {
    let status = if status == Status::Decides.word() {
        bold(status).size(theme::SMALL)
    } else {
        muted(status)
    };
    Sides::new().shrink_left().wrap_mode(egui::TextWrapMode::Wrap).show(
        ui,
        |ui| ui.label(title.size(13.0)),
        |ui| ui.label(status),
    );
    if !note.is_empty() {
        ui.label(muted(note));
    }
}

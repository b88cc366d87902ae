//! What the export dialog says of the result: its changes, its start, and what stands in its way.

use crate::format::table::{Dialect, Parser};
use crate::identify::detect::NotText;
use crate::issues::{Caveat, Choices, Format, Refusal, Status, Stop, Survey};
use crate::report::phrase;
use crate::report::warnings::{self, Concern};
use crate::text::unicode::clean::Step;
use crate::text::unicode::{inert, lines};
use crate::window::state::{Command, Notice, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::{Outbox, typeset, widgets};
use egui::{Frame, Ui};
use std::path::Path;

/// Why the export cannot start, if it cannot.
pub fn obstacle(session: &Session, path: &Path) -> Option<String> {
    let survey = session.output.preview.survey.as_ref()?;
    let plan = &session.output.plan;
    let error_page = session.document().input.error_page();
    if let Some(kind) = session.supply.holds {
        Some(format!(
            "This holds {}s, and is not one text. Close this, and press “Open what is inside”.",
            kind.noun()
        ))
    } else if let Some(refusal) = &plan.refusal {
        Some(match refusal {
            Refusal::OntoSource => {
                "That is the source, which an export never changes. Choose another name.".into()
            }
            Refusal::NotText(data) if *data != NotText::Dbase => format!(
                "This cannot be exported: {refusal}. If it is text, choose its encoding first."
            ),
            _ => format!("{}.", phrase::capitalised(&refusal.to_string())),
        })
    } else if let Some(Stop::Read(error)) = &survey.obstacle {
        Some(Notice::failure(error).text)
    } else if let Some(cause) = &survey.obstacle {
        Some(format!(
            "This cannot be exported: {cause}. Choose another format above, or mend the source."
        ))
    } else if survey.tally.losses.malformed > 0 && !session.output.choices.allows_loss {
        Some("Some bytes cannot be decoded. Correct them in the Issues tab, choose another encoding, or tick the box above.".into())
    } else if let Some(refusal) =
        survey.tally.losses.unfit_refusal(plan).filter(|_| !session.output.choices.allows_loss)
    {
        Some(format!("{refusal}. Correct it, choose another encoding, or tick the box above."))
    } else if let Some(damage) =
        session.source().damage().filter(|_| !session.output.choices.allows_loss)
    {
        Some(format!("This is not whole: {damage}. To export it all the same, tick the box above."))
    } else if let Some(hop) = error_page.filter(|_| !session.output.choices.allows_loss) {
        Some(format!(
            "The server answered with status {}, so this is not what was asked for. To export it all the same, tick the box above.",
            hop.status
        ))
    } else if survey.tally.count(Caveat::Spoiled) > 0 && !session.output.choices.allows_loss {
        Some(match plan.dump() {
            Some(_) => "This has binary data. Have it written in hex, as mysqldump --hex-blob does, or tick the box above.".into(),
            None => "This has raw bytes that a conversion would change. To convert it all the same, tick the box above.".into(),
        })
    } else if path.as_os_str().is_empty() {
        Some("Type a name for the new file.".into())
    } else if plan.format == Format::Xlsx
        && plan.destination.path().is_some()
        && plan.destination.format().is_none()
    {
        Some("End the name of a workbook in .xlsx, or choose another format above.".into())
    } else {
        None
    }
}

pub fn hazards(ui: &mut Ui, session: &Session, survey: &Survey) {
    let warnings = warnings::of_export(&session.output.plan, &survey.tally);
    let warnings: Vec<_> =
        warnings.filter(|warning| warning.concern == Concern::Spreadsheet).collect();
    if !warnings.is_empty() {
        widgets::heading(ui, "What a spreadsheet would still do");
    }
    for warning in warnings {
        ui.colored_label(
            Palette::of(ui).amber.ink,
            format!("• {}", phrase::capitalised(&warning.to_string())),
        );
    }
}

pub fn summary(ui: &mut Ui, session: &Session, survey: &Survey) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (palette, standing) = (Palette::of(ui), session.standing().sentence());
    let is_asking = session.review.unanswered() > 0;
    if session.issues().is_complete && !standing.is_empty() {
        let scope = if session.output.plan.is_table_of_page() { "In this table: " } else { "" };
        ui.label(widgets::bold(format!("{scope}{standing}")).color(if is_asking {
            palette.amber.ink
        } else {
            palette.text
        }));
    }
    // What the issues tell is not counted a second time, in characters.
    let mut tally = survey.tally.clone();
    (tally.repairs.by_chain, tally.decisions.answered, tally.table.formulas) = Default::default();
    Step::ALL
        .into_iter()
        .filter(|&step| step != Step::LineEnds)
        .for_each(|step| tally.cleaning[step] = 0);
    if is_asking {
        tally.caveats.remove(&Caveat::Doubtful);
        tally.losses.gaps = Default::default();
        ui.colored_label(
            palette.amber.ink,
            "What needs you is exported as it is, until you decide.",
        );
    }
    let warnings = warnings::of_export(&session.output.plan, &tally);
    for warning in warnings.filter(|own| {
        matches!(own.concern, Concern::Encoding | Concern::Output | Concern::Formulas)
    }) {
        ui.colored_label(palette.red.ink, format!("Warning: {warning}."));
    }
    match survey.only_first {
        Some(seen) => {
            widgets::heading(ui, &format!("What will change in the first {}", phrase::size(seen)))
        }
        None => widgets::heading(ui, "What will change"),
    };
    let (charset, mut changes) = (session.charset(), tally.changes(&session.output.plan));
    let topics = |status| {
        let topics = session.issues().topics(status).into_iter();
        topics.map(move |(topic, listed)| {
            format!("{} ({})", topic.title(status), phrase::number(listed.count))
        })
    };
    changes.splice(..0, topics(Status::WillChange));
    let written = session.output.plan.encoding;
    if let Some(mix) = session.reader().mix() {
        changes.insert(0, format!("converted from a mix of {} to {written}", mix.names()));
    } else if charset != written {
        changes.insert(0, format!("converted from {charset} to {written}"));
    }
    if changes.is_empty() {
        ui.label("Nothing: the copy will be the same as the source.");
    }
    let list = |ui: &mut Ui, lines: Vec<String>| {
        lines
            .iter()
            .for_each(|line| drop(ui.label(format!("• {}", phrase::capitalised(&inert(line))))));
    };
    list(ui, changes);
    if session.issues().count(Status::Left) > 0 {
        widgets::heading(ui, "What is left as it is");
        list(ui, topics(Status::Left).collect());
    }
}

/// A workbook has no separators or quotes.
fn preview_lines(format: Format, output: &str, most: usize) -> Vec<String> {
    let mut shown = Vec::new();
    if format == Format::Xlsx {
        let mut parser = Parser::new(&Dialect::plain(b','), Default::default(), usize::MAX);
        parser.feed(output, |_| 0, &mut |row| {
            shown.push(row.cells().map(|(cell, _)| cell).collect::<Vec<_>>().join("  |  "))
        });
    } else {
        shown.extend(
            lines::split(output).take(most).map(|line| line.trim_end_matches(['\r', '\n']).into()),
        );
    }
    shown.truncate(most);
    shown
}

pub fn preview(ui: &mut Ui, format: Format, survey: &Survey, rows: usize) {
    widgets::heading(ui, "Preview");
    let palette = Palette::of(ui);
    Frame::new()
        .fill(palette.page)
        .stroke((1.0, palette.line))
        .corner_radius(5)
        .inner_margin(8)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in preview_lines(format, &survey.preview, rows) {
                typeset::label(ui, &line, theme::BODY, palette.text);
            }
        });
}

pub fn consent(ui: &mut Ui, session: &Session, survey: &Survey, out: &mut Outbox) {
    let tally = &survey.tally;
    let question = match tally.losses.first_malformed {
        Some(offset) => {
            let amount = phrase::count(tally.losses.malformed, "undecodable sequence");
            let remains = if tally.repairs.remains > 0 {
                " and for what is left of lost characters"
            } else {
                ""
            };
            let unfit = if tally.losses.unfit.count > 0 {
                ", and ? for what the encoding lacks"
            } else {
                ""
            };
            widgets::bold(format!(
                "Accept the loss: write � for {amount} (the first at byte {}){remains}{unfit}",
                phrase::number(offset)
            ))
        }
        None if tally.losses.unfit.count > 0 => widgets::bold(format!(
            "Accept the loss: write ? for {} that {} lacks",
            phrase::count(tally.losses.unfit.count, "character"),
            session.output.plan.encoding
        )),
        None if session.source().damage().is_some() => {
            widgets::bold("Accept the loss: export the part that is there")
        }
        None if session.document().input.error_page().is_some() => {
            widgets::bold("Export the server’s error page")
        }
        None if tally.count(Caveat::Spoiled) > 0 => {
            widgets::bold("Accept the loss: convert the binary data as if it were text")
        }
        None if tally.repairs.remains > 0 && !session.output.choices.skips_repair => {
            "Optional: write � in place of what is left of each lost character".into()
        }
        None => return,
    };
    let mut allows_loss = session.output.choices.allows_loss;
    if ui.checkbox(&mut allows_loss, question).changed() {
        out.send(Command::SetChoices(Choices { allows_loss, ..session.output.choices.clone() }));
    }
}

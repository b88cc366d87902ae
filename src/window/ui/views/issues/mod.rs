//! The Issues tab: what needs the user, what an export changes, and what it leaves as it is.

mod broken_rows;
mod chain;
pub mod question;
mod rows;

use std::sync::Arc;

use egui::{Button, CollapsingHeader, Frame, Margin, RichText, ScrollArea, Ui};

use crate::format::table::Hazard;
use crate::issues::{Cause, Format, Preset, Problem, Ruling, Status, Topic, TopicIssues};
use crate::read::search::Direction;
use crate::report::phrase::{self, capitalised};
use crate::text::unicode::inert;
use crate::window::state::{Command, ReviewCommand, Session};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, steps};

const CLEANING_IS_OFF: &str =
    "Cleaning starts off for markup and code, where it can change the meaning.";
const ABOUT_STRAY_BYTES: &str = "Choose another encoding, or accept the loss when you export.";
const ABOUT_BROKEN_ROWS: &str =
    "Until that line is mended, the table can be exported only as text.";

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    question::card(ui, session, out);
    let (issues, standing) = (session.issues(), session.standing());
    Frame::new().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
        toolbar(ui, session, out);
        ScrollArea::vertical().id_salt("issues").auto_shrink(false).show(ui, |ui| {
            for status in Status::ALL {
                let (count, so_far) =
                    (standing.count(status), if issues.is_complete { "" } else { " so far" });
                let title = bold(format!("{}: {}{so_far}", status.title(), phrase::number(count)))
                    .size(16.0);
                if count == 0 {
                    ui.label(title.weak());
                    continue;
                }
                let group = CollapsingHeader::new(title).id_salt(status.title()).default_open(true);
                group.show_unindented(ui, |ui| match status {
                    Status::NeedsYou => needing_you(ui, session, out),
                    _ => {
                        for (topic, listed) in issues.topics(status) {
                            card(ui, topic.title(status), |ui| {
                                show_topic(ui, session, status, &topic, &listed, out)
                            });
                        }
                    }
                });
            }
            if let Some(survey) = &session.output.preview.survey {
                ui.add_space(6.0);
                CollapsingHeader::new("What an export may change").show_unindented(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    steps::show(ui, session, survey, out);
                    if session.output.plan.segmenter.is_code() {
                        ui.label(muted(CLEANING_IS_OFF));
                    }
                });
            }
        });
    });
}

fn card(ui: &mut Ui, name: impl Into<String>, add: impl FnOnce(&mut Ui)) {
    ui.push_id(name.into(), |ui| {
        widgets::card(ui, Palette::of(ui).panel, None, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            add(ui)
        })
    });
}

fn toolbar(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    ui.horizontal_wrapped(|ui| {
        let with_one = session.review.with_one_candidate();
        if with_one > 0 {
            let title =
                format!("Accept all that have one candidate ({})", phrase::number(with_one as u64));
            if ui.button(title).on_hover_text("One Undo takes all of them back.").clicked() {
                out.send(Command::Review(ReviewCommand::UseAllWithOne));
            }
        }
        for direction in [Direction::Backward, Direction::Forward] {
            ui.add_enabled_ui(session.output.can_retrace(direction), |ui| {
                Action::Retrace(direction).plain_button(ui, out)
            });
        }
        if session.review.has_asked && session.review.unanswered() == 0 {
            Action::SaveRecipe.plain_button(ui, out);
        }
        if ui.button("Copy the result").clicked() {
            out.send(Command::CopyResult);
        }
    });
}

fn needing_you(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    for issue in session.issues().obstacles() {
        let (topic, first) = (issue.topic(), Arc::new(vec![Arc::clone(issue)]));
        card(ui, topic.title(Status::NeedsYou), |ui| {
            show_topic(
                ui,
                session,
                Status::NeedsYou,
                &topic,
                &TopicIssues { count: 1, first },
                out,
            );
            ui.label(match topic {
                Topic::Problem(Problem::Malformed) => ABOUT_STRAY_BYTES,
                _ => ABOUT_BROKEN_ROWS,
            });
        });
    }
    if session.review.unanswered() > 0 {
        card(ui, "questions", |ui| questions(ui, session, out));
    }
}

fn questions(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let review = &session.review;
    let current = review.current.as_ref().map_or(0, |current| current.position);
    rows::list(ui, [review.open.len() as u64, review.unanswered()], current, |ui, position| {
        let question = &review.questions.list[review.open[position]];
        rows::question(ui, question, position, position == current, out);
    });
}

fn show_topic(
    ui: &mut Ui,
    session: &Session,
    status: Status,
    topic: &Topic,
    listed: &TopicIssues,
    out: &mut Outbox,
) {
    ui.horizontal_wrapped(|ui| {
        ui.label(bold(format!(
            "{} ({})",
            inert(&topic.title(status)),
            phrase::number(listed.count)
        )));
        if let Some((title, command)) = remedy(session, status, topic) {
            let button = ui.add(Button::new(RichText::new(title).size(theme::SMALL)));
            if button.accessible_name(format!("{title}: {}", topic.title(status))).clicked() {
                out.send(command);
            }
        }
    });
    if listed.first.iter().all(|issue| issue.is_of_the_whole()) {
        for symptom in listed.first.iter().flat_map(|issue| &issue.symptoms) {
            let note = inert(&symptom.note(session.output.plan.reader()));
            ui.label(capitalised(note.trim_end_matches('.')) + ".");
        }
        return;
    }
    if is_hazard(topic) && session.output.plan.format == Format::Xlsx {
        ui.label(muted("A workbook keeps them as they are."));
    } else if session.output.expects_workbook
        && (is_hazard(topic) || *topic == Topic::Change(Cause::Guard))
    {
        ui.label(muted("The export proposes a workbook, which keeps them as they are."));
    } else if let Some(reason) = topic.reason(&session.output.plan) {
        let lead = if is_hazard(topic) { "in a CSV, " } else { "" };
        ui.label(muted(capitalised(&format!("{lead}{reason}."))));
    }
    rows::list(ui, [listed.first.len() as u64, listed.count], 0, |ui, number| {
        rows::issue(ui, session, &listed.first[number], out)
    });
    if matches!(topic, Topic::Problem(Problem::Shape | Problem::OpenQuote)) {
        broken_rows::show(ui, session, listed, out);
    }
    if let Topic::Change(Cause::Repair(chain)) | Topic::Unrepaired(_, chain) = topic {
        chain::show(ui, session, chain, out);
    }
}

/// What the user can do about all the issues of a topic at once.
fn remedy(session: &Session, status: Status, topic: &Topic) -> Option<(&'static str, Command)> {
    let (plan, choices) = (&session.output.plan, &session.output.choices);
    match topic {
        Topic::Change(Cause::StoredAsText) => None,
        Topic::Change(Cause::Guard) if session.output.expects_workbook => None,
        Topic::Change(cause) => {
            Some(("Revert all", Command::Review(ReviewCommand::RevertAll(cause.clone()))))
        }
        Topic::Unrepaired(problem, chain) => {
            let is_rejected = choices.decisions.by_chain.get(chain) == Some(&Ruling::Rejected);
            let is_undecided = !choices.decisions.by_chain.contains_key(chain);
            (is_rejected || choices.skips_repair || *problem == Problem::Doubtful && is_undecided)
                .then(|| ("Repair all", Command::RuleOn(chain.clone(), Ruling::Accepted)))
        }
        _ if is_hazard(topic) && plan.format != Format::Xlsx => {
            Some(("Export as a workbook…", Command::PrepareExport(Some(Preset::Workbook))))
        }
        Topic::Problem(problem) if status == Status::Left => {
            let step = problem.remedy().filter(|&step| !plan.cleaning.has(step))?;
            Some((step.title(), steps::flip(session, step)))
        }
        Topic::Problem(_) | Topic::Held(_) => None,
    }
}

/// Whether it is one that a workbook is free of.
fn is_hazard(topic: &Topic) -> bool {
    matches!(topic, Topic::Problem(Problem::Hazard(hazard)) if *hazard != Hazard::LongCell)
}

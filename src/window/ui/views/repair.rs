//! The Repair view: each chain explained, and each of its repairs to accept or reject.

use egui::{Align, Button, CollapsingHeader, Frame, Layout, RichText, ScrollArea, Ui};

use crate::issues::{ChainGroup, Change, Excerpt, Proposal, Ruling, Survey};
use crate::read::search::Direction;
use crate::repair::{Chain, Edit, Fidelity, Repair};
use crate::report::phrase::{self, capitalised};
use crate::report::snippet::{self, CodeLanguage};
use crate::window::alignment::Alignment;
use crate::window::state::{Address, Command, Session};
use crate::window::ui::theme::{self, Palette, Tint};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, aligned, steps, typeset};

/// How many repairs of a chain are listed before the user asks for more.
const FIRST_SHOWN: usize = 5;

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let Some(survey) = &session.output.preview.survey else {
        ui.centered_and_justified(|ui| ui.weak("Looking for repairs…"));
        return;
    };
    let noun = session.output.plan.value_noun();
    Frame::new().inner_margin(egui::Margin::symmetric(12, 6)).show(ui, |ui| {
        toolbar(ui, session, survey, noun, out);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let review = &survey.tally.review;
            let mut chains: Vec<_> = review.chains.iter().collect();
            chains.sort_by_key(|group| std::cmp::Reverse((group.sure, group.likely)));
            let (likely, unlikely) =
                chains.split_at(chains.partition_point(|group| group.likely > 0));
            likely.iter().for_each(|group| chain_group(ui, group, noun, out));
            if !unlikely.is_empty() {
                CollapsingHeader::new(format!("Less likely repairs: {}", unlikely.len()))
                    .id_salt("unlikely")
                    .default_open(likely.is_empty())
                    .show_unindented(ui, |ui| {
                        unlikely.iter().for_each(|group| chain_group(ui, group, noun, out))
                    });
            }
            for warning in survey
                .tally
                .warnings(&session.output.plan)
                .into_iter()
                .chain(survey.obstacle.as_ref().map(ToString::to_string))
            {
                ui.colored_label(Palette::of(ui).red.ink, capitalised(&warning) + ".");
            }
            ui.add_space(6.0);
            widgets::heading(ui, "Steps");
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                steps::show(ui, session, survey, out);
            });
            if session.output.plan.segmenter.is_code() {
                ui.label(muted(
                    "Cleaning starts off for markup and code, where it can change the meaning.",
                ));
            }
        });
    });
}

fn toolbar(ui: &mut Ui, session: &Session, survey: &Survey, noun: &str, out: &mut Outbox) {
    let applied: u64 = survey.tally.review.chains.iter().map(|group| group.applied).sum();
    let scope = survey
        .only_first
        .map(|seen| format!(" in the first {}", phrase::size(seen)))
        .unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        if ui.button("Copy the result").clicked() {
            out.send(Command::CopyResult);
        }
        for direction in [Direction::Backward, Direction::Forward] {
            ui.add_enabled_ui(session.output.can_retrace(direction), |ui| {
                Action::Retrace(direction).plain_button(ui, out)
            });
        }
        ui.label(match applied {
            0 if survey.tally.lost() > 0 => format!("Nothing{scope} can surely be repaired."),
            0 if survey.tally.review.chains.is_empty() => format!("Nothing looks garbled{scope}."),
            _ => format!("{} will be repaired{scope}.", phrase::count(applied, noun)),
        });
    });
}

fn chain_group(ui: &mut Ui, group: &ChainGroup, noun: &str, out: &mut Outbox) {
    let palette = Palette::of(ui);
    ui.push_id(&group.chain, |ui| {
        widgets::card(ui, palette.panel, None, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.label(bold(capitalised(&group.chain.to_string())));
            ui.horizontal_wrapped(|ui| {
                for (title, ruling, is_due) in [
                    ("Accept all", Ruling::Accepted, group.applied < group.count),
                    ("Reject all", Ruling::Rejected, group.applied > 0),
                ] {
                    if ui.add_enabled(is_due, Button::new(title)).clicked() {
                        out.send(Command::RuleOn(group.chain.clone(), ruling));
                    }
                }
                let [sure, applied] = [group.sure, group.applied].map(phrase::number);
                ui.label(muted(format!(
                    "{}: {sure} sure, {applied} accepted",
                    phrase::count(group.count, noun)
                )));
            });
            listing(ui, "repairs", &group.examples, group.count, |ui, one| proposal(ui, one, out));
            if let Some(specimen) = &group.specimen {
                CollapsingHeader::new("How it happened")
                    .default_open(group.likely > 0)
                    .show_unindented(ui, |ui| picture(ui, &group.chain, specimen));
            }
            CollapsingHeader::new("The same repair as code")
                .show_unindented(ui, |ui| code(ui, group, noun, out));
        });
    });
}

/// `specimen` is garbled text that `chain` undoes.
fn picture(ui: &mut Ui, chain: &Chain, specimen: &str) {
    let edit = |text| Edit {
        range: 0..specimen.len(),
        text,
        fidelity: Fidelity::Exact,
        chain: chain.clone(),
    };
    let repair = Repair::of(chain.undo(specimen).map(edit).into_iter().collect());
    aligned::show(ui, &Alignment::of_repair(specimen, &[], repair.as_ref()), aligned::USUAL_COLUMN);
}

fn listing<T>(ui: &mut Ui, name: &str, items: &[T], total: u64, mut show: impl FnMut(&mut Ui, &T)) {
    let id = ui.scope_id().with(name);
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(FIRST_SHOWN).min(items.len());
    items[..shown].iter().for_each(|item| show(ui, item));
    if shown < items.len()
        && ui.button(format!("Show more ({} of {})", shown, phrase::number(total))).clicked()
    {
        ui.data_mut(|data| data.insert_temp(id, shown * 4));
    } else if shown == items.len() && total > shown as u64 {
        ui.label(muted(format!("Only the first {shown} are listed.")));
    }
}

fn proposal(ui: &mut Ui, proposal: &Proposal, out: &mut Outbox) {
    let (palette, place) = (Palette::of(ui), &proposal.change.place);
    before_and_after(ui, &proposal.change, out, |ui, out| {
        let mut is_accepted = proposal.is_applied;
        let switch = ui.checkbox(&mut is_accepted, "Accept");
        switch.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::Role::CheckBox,
                true,
                is_accepted,
                format!("Accept the repair of {place}"),
            )
        });
        if switch.changed() {
            out.send(match is_accepted {
                true => Command::Settle(proposal.if_accepted.clone(), Ruling::Accepted),
                false => Command::Settle(proposal.if_rejected.clone(), Ruling::Rejected),
            });
        }
        ui.label(muted(if proposal.is_sure { "sure" } else { "not sure" }));
    });
    match proposal.fidelity {
        Fidelity::Exact => {}
 Fidelity::Guessed => drop(ui.label(muted("Guessed: other originals would fit too, and this one reads best.").color(palette.amber.ink))),
        Fidelity::Restored => drop(ui.label(muted("Restored: a no-break space had become a plain one, and its byte is put back.").color(palette.amber.ink))),
        Fidelity::Lost => drop(ui.label(muted("Lost: � marks a character that only the original has. An export keeps what is left of it, unless you allow the mark.").color(palette.red.ink))),
    }
}

fn before_and_after(
    ui: &mut Ui,
    change: &Change,
    out: &mut Outbox,
    controls: impl FnOnce(&mut Ui, &mut Outbox),
) {
    let palette = Palette::of(ui);
    widgets::card(ui, palette.page, None, |ui| {
        ui.horizontal(|ui| {
            if ui
                .link(RichText::new(capitalised(&change.place.to_string())).size(theme::SMALL))
                .on_hover_text("Go there")
                .clicked()
            {
                out.send(Command::GoTo(Address::Offset(change.start)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| controls(ui, out));
        });
        let line = |ui: &mut Ui, caption: &str, excerpt: &Excerpt, tint: Tint| {
            ui.horizontal(|ui| {
                let caption = ui.label(muted(caption));
                ui.add_space((38.0 - caption.rect.width()).max(0.0));
                typeset::marked_label(ui, &excerpt.text, 15.0, &excerpt.marks, tint);
            });
        };
        line(ui, "before", &change.before, palette.pinned);
        line(ui, "after", &change.after, palette.green);
    });
}

fn code(ui: &mut Ui, group: &ChainGroup, noun: &str, out: &mut Outbox) {
    let id = ui.scope_id().with("language");
    let mut language = ui.data(|data| data.get_temp(id)).unwrap_or(CodeLanguage::Python);
    let code = snippet::code(&group.chain, language);
    ui.horizontal_wrapped(|ui| {
        CodeLanguage::ALL
            .into_iter()
            .for_each(|option| drop(ui.radio_value(&mut language, option, option.title())));
        if ui.add_enabled(code.is_ok(), Button::new("Copy the code")).clicked() {
            out.commands.extend(code.clone().map(Command::CopyFix));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, language));
    match code {
        Ok(code) => {
            if group.beyond_code > 0 {
                let amount = phrase::count(group.beyond_code, noun);
                let warning = format!("For at least {amount}, {}.", snippet::SHORTFALL);
                ui.colored_label(Palette::of(ui).amber.ink, warning);
            }
            widgets::code(ui, &code)
        }
        Err(reason) => drop(ui.label(reason + ".")),
    }
}

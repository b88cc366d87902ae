//! The Findings view, and the overview strip beside the others.

use egui::{
    Button, CollapsingHeader, Frame, Margin, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2,
    vec2,
};

use crate::base::span::Span;
use crate::format::table::Hazard;
use crate::issues::{Format, Preset};
use crate::read::search::Direction;
use crate::report::findings::{Finding, Found, Group, STRIP};
use crate::report::phrase::{self, capitalised};
use crate::window::state::{Command, Session, View};
use crate::window::ui::theme::{self, Palette};
use crate::window::ui::widgets::{self, bold, muted};
use crate::window::ui::{Action, Outbox, steps, typeset};

pub const ROW_HEIGHT: f32 = 42.0;
const ROWS_IN_SIGHT: f32 = 5.0;
pub const STRIP_WIDTH: f32 = 10.0;

pub fn show(ui: &mut Ui, session: &Session, out: &mut Outbox) {
    let findings = &session.check.findings;
    let scope = if findings.is_complete {
        String::new()
    } else {
        format!(" in the first {}", phrase::size(findings.seen))
    };
    Frame::new().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            Action::Compare.plain_button(ui, out);
            ui.label(match findings.total() {
                0 => format!("No problems found{scope}."),
                total => format!("{}{scope}.", phrase::count(total, "finding")),
            });
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (&kind, found) in &findings.groups {
                ui.push_id(kind, |ui| {
                    widgets::card(ui, Palette::of(ui).panel, None, |ui| {
                        group(ui, session, kind, found, out)
                    })
                });
            }
        });
    });
}

fn group(ui: &mut Ui, session: &Session, group: Group, found: &Found, out: &mut Outbox) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 3.0;
    let ink = if group.is_grave() { palette.red.ink } else { palette.text };
    ui.label(bold(format!("{}: {}", group.title(), phrase::number(found.count))).color(ink));
    ui.label(capitalised(group.harm()) + ".");
    let has_places = found.first.iter().any(|finding| !finding.span.is_empty());
    ui.horizontal_wrapped(|ui| {
        for (direction, title) in [(Direction::Backward, "Previous"), (Direction::Forward, "Next")]
            .into_iter()
            .filter(|_| has_places)
        {
            let button = ui.add(Button::new(title));
            button.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{title} of: {}", group.title()))
            });
            if button.clicked() {
                out.send(Command::GoToFinding(direction, Some(group)));
            }
        }
        remedy(ui, session, group, out);
    });
    if !matches!(group, Group::NoBom) {
        CollapsingHeader::new("Where")
            .default_open(session.check.findings.groups.len() <= 2 || !has_places)
            .show_unindented(ui, |ui| places(ui, found, out));
    }
}

fn remedy(ui: &mut Ui, session: &Session, group: Group, out: &mut Outbox) {
    let plan = &session.output.plan;
    let mut export_as = |ui: &mut Ui, title: &str, preset| {
        if ui.button(title).clicked() {
            out.send(Command::PrepareExport(Some(preset)));
        }
    };
    match (group, group.remedy()) {
        (Group::LineEnds, _) if plan.format != Format::Text => {
            drop(ui.label(muted("An exported table ends every row alike.")))
        }
        (_, Some(step)) => {
            let mut is_on = plan.cleaning.has(step);
            if ui
                .checkbox(&mut is_on, format!("{} on export", step.title()))
                .on_hover_text(step.explanation())
                .changed()
            {
                out.send(steps::flip(session, step));
            }
        }
        (Group::NoBom | Group::Hazard(Hazard::Formula), _) => {
            export_as(ui, "Export for Excel…", Preset::CsvForExcel)
        }
        (Group::Hazard(hazard), _) if hazard != Hazard::LongCell => {
            export_as(ui, "Export as a workbook…", Preset::Workbook)
        }
        (Group::Lost | Group::Malformed | Group::Doubtful, _)
            if ui.button("Review them").clicked() =>
        {
            out.send(Command::Show(View::Review))
        }
        (Group::Mojibake, _) if ui.button("Review the repairs").clicked() => {
            out.send(Command::Show(View::Repair))
        }
        _ => {}
    }
}

fn places(ui: &mut Ui, found: &Found, out: &mut Outbox) {
    if found
        .first
        .iter()
        .all(|finding| finding.span.is_empty() || finding.group == Group::Declaration)
    {
        for finding in found.first.iter().take(20) {
            ui.label(capitalised(&crate::text::unicode::inert(&finding.note)));
        }
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = ROW_HEIGHT * ROWS_IN_SIGHT.min(found.first.len() as f32);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(
        ui,
        ROW_HEIGHT,
        found.first.len(),
        |ui, shown| {
            found.first[shown].iter().for_each(|finding| {
                entry(ui, finding, &finding.whereabouts(), Span::default(), out)
            });
        },
    );
    if found.count > found.first.len() as u64 {
        ui.label(muted(format!(
            "Only the first {} are listed. mojiscope check lists them all.",
            phrase::number(found.first.len() as u64)
        )));
    }
}

pub fn entry(ui: &mut Ui, finding: &Finding, heading: &str, selected: Span, out: &mut Outbox) {
    let (palette, note) = (Palette::of(ui), capitalised(&finding.note));
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{heading}: {note}")));
    let is_lit = response.hovered() || response.has_focus() || finding.span.overlaps(selected);
    ui.painter().rect_filled(
        rect.shrink(1.0),
        4.0,
        if is_lit { palette.button } else { palette.page },
    );
    let (upper, lower) = rect.shrink2(vec2(8.0, 3.0)).split_top_bottom_at_fraction(0.45);
    typeset::paint(ui, upper, heading, theme::SMALL, palette.blue.ink);
    let change = finding
        .repair
        .as_deref()
        .map(|(change, _)| format!("{}  →  {}", change.before.text, change.after.text));
    typeset::paint(ui, lower, change.as_ref().unwrap_or(&note), theme::BODY, palette.text);
    if response.on_hover_text(crate::text::unicode::inert(&note)).clicked() {
        out.send(Command::Reveal(finding.span));
    }
}

/// Marks where in the source the findings are. A click goes to the nearest.
pub fn strip(ui: &Ui, rect: Rect, session: &Session, out: &mut Outbox) {
    let (palette, track) = (Palette::of(ui), rect.shrink2(vec2(0.0, 4.0)));
    let response = ui
        .interact(rect, egui::Id::unique("strip"), Sense::CLICK)
        .on_hover_text("Where the findings are. Click to go to one.");
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Overview of the findings"));
    ui.painter().rect_filled(rect, 0.0, palette.panel);
    for (&place, &is_grave) in &session.check.findings.marks {
        // The grave ones are wider as well as red.
        let (ink, width) = if is_grave {
            (palette.red.ink, STRIP_WIDTH)
        } else {
            (palette.amber.ink, STRIP_WIDTH / 2.0)
        };
        let centre = pos2(
            track.center().x,
            track.top() + track.height() * (place as f32 + 0.5) / STRIP as f32,
        );
        ui.painter().rect_filled(Rect::from_center_size(centre, vec2(width, 3.0)), 0.0, ink);
    }
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
        return;
    };
    let len = session.source().len();
    let offset = (f64::from(((pointer.y - track.top()) / track.height()).clamp(0.0, 1.0))
        * len as f64) as u64;
    let kept = session
        .check
        .findings
        .groups
        .values()
        .flat_map(|found| found.first.iter())
        .map(|finding| finding.span);
    let nearest = kept
        .filter(|span| !span.is_empty() && span.start.abs_diff(offset) <= len / 32 + 8)
        .min_by_key(|span| span.start.abs_diff(offset));
    out.commands.extend(
        nearest
            .or_else(|| Some(session.reader().unit_at(offset.min(len - 1))?.span))
            .map(Command::Reveal),
    );
}

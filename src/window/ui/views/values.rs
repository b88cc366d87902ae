//! The Values view: the values of JSON or XML that have findings, by their paths.

use egui::{Frame, Key, Margin, Modifiers, ScrollArea, Ui};

use super::findings::{ROW_HEIGHT, entry};
use crate::format::Place;
use crate::read::search::Direction;
use crate::report::phrase;
use crate::window::state::Session;
use crate::window::ui::{Action, Outbox, widgets};

pub fn show(ui: &mut Ui, session: &Session, reveal: Option<u64>, out: &mut Outbox) {
    for (key, direction) in
        [(Key::ArrowDown, Direction::Forward), (Key::ArrowUp, Direction::Backward)]
    {
        if widgets::keys_are_unclaimed(ui) && widgets::take_key(ui, Modifiers::NONE, key) {
            out.act(Action::Finding(direction));
        }
    }
    let findings = &session.check.findings;
    let kept = findings.groups.values().flat_map(|found| found.first.iter());
    let mut values: Vec<_> =
        kept.filter(|finding| matches!(finding.place, Place::Path { .. })).collect();
    values.sort_by_key(|finding| finding.span.start);
    // Each value is listed with the most pressing of its findings.
    values.dedup_by(|later, earlier| {
        let is_same = later.place == earlier.place;
        if is_same && later.group < earlier.group {
            *earlier = later;
        }
        is_same
    });
    let scope = if findings.is_complete {
        String::new()
    } else {
        format!(" in the first {}", phrase::size(findings.seen))
    };
    let is_all = findings.groups.values().all(|found| found.count == found.first.len() as u64);
    Frame::new().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
        ui.label(match values.len() as u64 {
            0 => format!("No value{scope} has a finding."),
            count if is_all => format!("{} with findings{scope}.", phrase::count(count, "value")),
            count => format!(
                "The first {} with findings. mojiscope check lists them all.",
                phrase::count(count, "value")
            ),
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical().auto_shrink(false);
        if let Some(offset) = reveal.filter(|_| !ui.ui_contains_pointer()) {
            let above = values.partition_point(|finding| finding.span.end <= offset);
            list = list.vertical_scroll_offset(above.saturating_sub(2) as f32 * ROW_HEIGHT);
        }
        list.show_rows(ui, ROW_HEIGHT, values.len(), |ui, shown| {
            for finding in &values[shown] {
                let heading =
                    format!("{} · line {}", finding.place.key(), phrase::number(finding.line));
                entry(ui, finding, &heading, session.selected(), out);
            }
        });
    });
}

//! The top of the export dialog: the presets, and what each needs said.

use egui::{ComboBox, Ui};

use crate::format::Need;
use crate::format::table::SEPARATORS;
use crate::issues::{Choices, Format, Preset, Survey};
use crate::read::charset::Charset;
use crate::report::phrase::capitalised;
use crate::report::wording::separator_name;
use crate::window::state::{Command, Session};
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, widgets};

pub(super) const PRESETS: [(&str, Preset); 4] = [
    ("CSV for Excel", Preset::CsvForExcel),
    ("CSV for programs", Preset::CsvForPrograms),
    ("Excel workbook", Preset::Workbook),
    ("Text", Preset::Text),
];

/// Gives the new choices, if the user has made any.
pub fn show(ui: &mut Ui, session: &Session, survey: &Survey, out: &mut Outbox) -> Option<Choices> {
    let (choices, plan, mut chosen) = (&session.output.choices, &session.output.plan, None);
    let separator = plan.separator;
    ui.horizontal_wrapped(|ui| {
        let suits =
            |(_, preset): &(&str, Preset)| *preset != Preset::Text || plan.choices.table.is_none();
        for (title, preset) in PRESETS.into_iter().filter(suits) {
            if ui.radio(plan.preset() == preset, title).clicked() {
                chosen = Some(choices.clone().with_preset(preset));
            }
        }
        if plan.format == Format::Csv {
            let title = |separator| format!("With {}", separator_name(separator));
            let list = ComboBox::from_id_salt("written").selected_text(title(separator)).show_ui(
                ui,
                |ui| {
                    for option in SEPARATORS {
                        if ui.selectable_label(option == separator, title(option)).clicked() {
                            chosen =
                                Some(Choices { separator: Some(option), ..plan.choices.clone() });
                        }
                    }
                },
            );
            list.response.accessible_name("Separator to write");
        }
        if plan.format != Format::Xlsx
            && let Some(charset) = widgets::output_picker(ui, "Encoding to write", plan.encoding)
        {
            // Consent was to what another encoding lacks.
            chosen = Some(Choices {
                encoding: Some(charset)
                    .filter(|&charset| charset != Charset::UTF_8 || plan.need.is_some()),
                allows_loss: false,
                ..choices.clone()
            });
        }
    });
    ui.label(widgets::muted(match (plan.format, plan.has_bom) {
        _ if plan.need == Some(Need::OwnEncoding) => "In its own encoding, since the program that reads such a file would get other text from UTF-8.",
        _ if plan.encoding != Charset::UTF_8 => "For a program that takes only this encoding. Most others want UTF-8.",
        (Format::Csv, true) => "UTF-8 with a byte order mark, so that Excel shows every letter right. Excel wants semicolons where the decimal mark is a comma (1,50), and commas elsewhere.",
        (Format::Csv, false) => "UTF-8 with no byte order mark, which a script would take for part of the first column’s name. Formulas are left as they are. In Python:",
        (Format::Xlsx, _) => "Each column keeps its meaning: numbers and dates keep their values, while leading zeros, long numbers and codes such as SEPT2 are kept as text, and nothing runs as a formula.",
        (Format::Text, _) => "UTF-8, with the lines as they are.",
    }));
    if (plan.format, plan.has_bom, plan.encoding) == (Format::Csv, false, Charset::UTF_8) {
        let path =
            plan.destination.path().map_or_else(|| session.suggested_export_path(), Into::into);
        let quoted = |text: &str| serde_json::to_string(text).unwrap_or_default();
        let (name, separator) = (
            quoted(&path.file_name().unwrap_or_default().to_string_lossy()),
            quoted(&char::from(separator).to_string()),
        );
        let line = format!(
            "import csv; rows = list(csv.reader(open({name}, encoding=\"utf-8\", newline=\"\"), delimiter={separator}))"
        );
        ui.horizontal(|ui| {
            if ui.button("Copy the line").clicked() {
                out.send(Command::CopyFix(line.clone()));
            }
            ui.vertical(|ui| widgets::code(ui, &line));
        });
    }
    if plan.format == Format::Xlsx && session.output.proposes_workbook() {
        ui.label(format!("A workbook is proposed, since {}.", survey.tally.harm_in_csv(true)));
    } else if plan.format == Format::Csv && survey.tally.table.needs_workbook() {
        ui.horizontal_wrapped(|ui| {
            let harm = capitalised(&survey.tally.harm_in_csv(plan.guards));
            ui.colored_label(Palette::of(ui).amber.ink, format!("{harm}."));
            if ui.button("Use a workbook instead").clicked() {
                chosen = Some(choices.clone().with_preset(Preset::Workbook));
            }
        });
    }
    chosen
}

//! The list of changes as a file: a CSV that is safe to open, or JSON Lines.

use std::sync::LazyLock;

use regex::Regex;

use crate::format::table::{self, Hazard, RowWriter};
use crate::issues::{Destination, RowContext};
use crate::read::source::Origin;
use crate::write::{ChangeList, Listed};

const FIELDS: [&str; 7] = ["path", "place", "before", "after", "reason", "column", "key"];

/// One that is a CSV has semicolons if that is the export's `separator`.
pub fn to(destination: Destination, separator: u8) -> ChangeList {
    let is_json = destination.has_extension("jsonl");
    let separator = destination.separator().unwrap_or(if separator == b';' { b';' } else { b',' });
    let line = move |origin: &Origin, change: Listed| {
        let (path, [place, before, after, reason]) =
            (origin.path_for_scripts(), change.fields(origin));
        let context = match change {
            Listed::Value(issue) | Listed::InPart(_, issue) => issue.context.as_deref().cloned(),
            Listed::Respelled(cell) => Some(cell.context.clone()),
            Listed::Other(_) => None,
        };
        let RowContext { heading, key } = context.unwrap_or_default();
        let fields = [&path, &place, &before, &after, &reason, &heading, &key].map(String::as_str);
        if is_json { json_line(fields) } else { csv_line(fields, separator) }
    };
    let heading =
        if is_json { String::new() } else { format!("\u{FEFF}{}", csv_line(FIELDS, separator)) };
    ChangeList { destination, heading, line: Box::new(line) }
}

fn json_line([path, place, before, after, reason, column, key]: [&str; 7]) -> String {
    serde_json::json!({"path": path, "place": place, "before": before, "after": after, "reason": reason, "column": column, "key": key}).to_string() + "\n"
}

/// No cell of it runs as a formula.
pub(super) fn csv_line<const N: usize>(fields: [&str; N], separator: u8) -> String {
    static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([,;|\t\r\n]"*)([-=+@＝＋－＠])"#).expect("the pattern is valid")
    });
    let (writer, mut line) = (RowWriter::new(separator), String::new());
    for (column, field) in fields.into_iter().enumerate() {
        // One that has a guard gets another, or it would look like the one that has none.
        let guard =
            if table::looks_like_formula(field.trim_start_matches('\'')) { "'" } else { "" };
        let mut cell = format!("{guard}{field}");
        if table::hazard(&cell, separator) == Some(Hazard::HiddenFormula) {
            cell = HIDDEN.replace_all(&cell, "$1'$2").into_owned();
        }
        writer.write_cell(&cell, column, fields.len(), &mut line);
    }
    line + "\r\n"
}

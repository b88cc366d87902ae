//! An alignment as tables, one for each line.

use crate::base::span::Span;
use crate::report::html::escape;
use crate::report::paper::apart;
use crate::window::alignment::{Across, AlignedMark, Alignment, RowKind, overlap};

/// So many fit across A4 and US Letter.
const COLUMNS: f32 = 24.0;
/// In millimetres.
const COLUMN: f32 = 6.4;
const LABEL: f32 = 24.0;
/// A character can share a byte's column with others, so places count in parts of one.
const PARTS: f32 = 60.0;

/// `limit` is an offset before which a line is drawn.
pub fn tables(alignment: &Alignment, selected: Span, limit: Option<u64>) -> String {
    let selected = alignment.place_of(selected).filter(|_| !selected.is_empty());
    let limit = limit.and_then(|limit| alignment.place_of(Span::at(limit, 1)));
    let table = |line| table(alignment, &line, selected.as_ref(), limit.as_ref());
    alignment.lines(COLUMNS).into_iter().map(table).collect()
}

fn table(
    alignment: &Alignment,
    line: &Across,
    selected: Option<&Across>,
    limit: Option<&Across>,
) -> String {
    let rows = || alignment.rows.iter().filter(|row| !row.label.is_empty());
    let part =
        |place: f32| ((place.clamp(line.start, line.end) - line.start) * PARTS).round() as u32;
    let cells = rows().flat_map(|row| row.within(line));
    let mut edges: Vec<_> =
        cells.flat_map(|cell| [cell.across.start, cell.across.end]).map(part).chain([0]).collect();
    edges.sort_unstable();
    edges.dedup();
    let millimetres = |parts: u32| parts as f32 / PARTS * COLUMN;
    let width = LABEL + millimetres(edges[edges.len() - 1]);
    let mut markup = format!(
        "<table class=\"aligned\" style=\"width:{width:.2}mm\"><col style=\"width:{LABEL}mm\">"
    );
    for pair in edges.windows(2) {
        markup += &format!("<col style=\"width:{:.2}mm\">", millimetres(pair[1] - pair[0]));
    }
    for row in rows() {
        let class = if row.kind == RowKind::Bytes { " class=\"hex\"" } else { "" };
        let charset = row.charset.map(|charset| format!(" <small>{charset}</small>"));
        markup +=
            &format!("\n<tr{class}><th>{}{}</th>", escape(row.label), charset.unwrap_or_default());
        let mut filled = 0;
        for cell in row.within(line) {
            let [start, end] = [cell.across.start, cell.across.end]
                .map(|place| edges.partition_point(|&edge| edge < part(place)));
            if start > filled {
                markup += &format!("<td class=\"gap\" colspan=\"{}\"></td>", start - filled);
            }
            let classes = [
                (cell.mark == AlignedMark::Changed, "changed"),
                (cell.mark == AlignedMark::Guessed, "guessed"),
                (cell.mark == AlignedMark::Lost, "lost"),
                (selected.is_some_and(|selected| overlap(selected, &cell.across)), "selected"),
                (limit.is_some_and(|limit| limit.start == cell.across.start), "limit"),
            ];
            let classes: Vec<_> =
                classes.iter().filter(|(applies, _)| *applies).map(|class| class.1).collect();
            let (classes, columns, text) = (classes.join(" "), end - start, apart(&cell.text));
            markup += &format!("<td class=\"{classes}\" colspan=\"{columns}\">{text}</td>");
            filled = end;
        }
        markup += "</tr>";
    }
    markup + "\n</table>\n"
}

//! A row's cells, as they are, as exported, or as Excel would show them.

use std::borrow::Cow;

use super::{Session, TableMode};
use crate::base::span::Span;
use crate::format::table::{self, Hazard, Limit, Row};
use crate::issues::{Cause, Caveat, Format, Rows, Tally};
use crate::read::charset::Charset;
use crate::report::phrase::capitalised;
use crate::report::wording::lost_warning;

const MOST_COLUMNS: usize = 500;
const SHOWN_BYTES: usize = 400;
const JUDGED_BYTES: usize = 2 * SHOWN_BYTES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellMark {
    Changed,
    /// In nothing but its spaces, its invisible characters or the like.
    Cleaned,
    Altered,
    Doubtful,
    Lost,
}

pub struct ShownCell {
    pub text: String,
    pub span: Span,
    /// With what it was and what it becomes, and any reason.
    pub mark: Option<(CellMark, [String; 2], String)>,
}

/// `number` counts rows from 0.
pub fn of(
    session: &Session,
    rows: &dyn Rows,
    row: &Row,
    number: u64,
    table_mode: TableMode,
) -> Vec<ShownCell> {
    let (separator, corrector) =
        (session.output.plan.separator, session.output.preview.corrector.as_ref());
    let mut corrected = corrector
        .into_iter()
        .flat_map(|corrector| rows.corrected(corrector, row, number, JUDGED_BYTES));
    let cell = |(column, (text, span)): (usize, (&str, Span))| {
        let text = &text[..text.floor_char_boundary(JUDGED_BYTES)];
        let (mended, tally) = corrected.next().unwrap_or_else(|| (text.into(), Tally::default()));
        let (before, (after, reason)) = match table_mode {
            TableMode::Excel | TableMode::ExcelWithoutBom
                if session.output.plan.format == Format::Xlsx =>
            {
                (&*mended, (Cow::from(&mended), String::new()))
            }
            TableMode::Source | TableMode::Exported => (text, (Cow::from(&mended), String::new())),
            _ if let Some(limit) = Limit::exceeded_by(number + 1, column + 1) => {
                (&*mended, ("".into(), format!("Excel opens no more than {limit}.")))
            }
            _ if span.len() > 32_000 => {
                (&*mended, (format!("{mended}…").into(), capitalised(Hazard::LongCell.effect())))
            }
            _ => (&*mended, in_excel(&mended, separator, table_mode)),
        };
        let entry = tally.record.issues.iter().find(|issue| !issue.causes.is_empty());
        let is_cleaned = entry.is_some_and(|entry| {
            entry.causes.iter().all(|cause| matches!(cause, Cause::Cleaning(_)))
        });
        let (mark, reason) = match table_mode {
            TableMode::Excel | TableMode::ExcelWithoutBom => (CellMark::Altered, reason),
            _ if tally.losses.lost() > 0 => {
                (CellMark::Lost, lost_warning(tally.losses.lost()) + ".")
            }
            _ if tally.count(Caveat::Doubtful) > 0 => {
                (CellMark::Doubtful, "This may be garbled. The Issues tab offers a repair.".into())
            }
            _ => (
                if is_cleaned { CellMark::Cleaned } else { CellMark::Changed },
                entry.map(|entry| capitalised(&entry.reason()) + ".").unwrap_or_default(),
            ),
        };
        let cut = |text: &str| text[..text.floor_char_boundary(SHOWN_BYTES)].to_owned();
        ShownCell {
            text: cut(if table_mode == TableMode::Source { text } else { &after }),
            span,
            mark: (before != after || !reason.is_empty())
                .then(|| (mark, [cut(before), cut(&after)], reason)),
        }
    };
    row.cells().enumerate().take(MOST_COLUMNS).map(cell).collect()
}

fn in_excel(cell: &str, separator: u8, table_mode: TableMode) -> (Cow<'_, str>, String) {
    match table::hazard(cell, separator) {
        _ if table_mode == TableMode::ExcelWithoutBom && !cell.is_ascii() => (
            crate::text::misreading::misread(cell, Charset::WINDOWS_1252).into(),
            "Without the BOM, Excel reads the bytes as windows-1252.".into(),
        ),
        Some(hazard) => (hazard.shown(cell).into(), capitalised(hazard.effect()) + "."),
        None => (cell.into(), String::new()),
    }
}

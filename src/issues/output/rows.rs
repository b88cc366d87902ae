//! A block of a table, written as new rows.

use std::borrow::Cow;

use super::rewrite::Done;
use crate::format::table::{self, Census, Dialect, RowWriter};
use crate::format::{FlawKind, Place, Role, RowSpan};
use crate::issues::{Answer, Block, Cause, Corrector, Format, Purpose, Refusal, Site, Tally};
use crate::text::unicode::clean::Step;

pub(super) fn as_rows(block: &Block, dialect: &Dialect, corrector: &Corrector) -> Done {
    let mut tally = Tally { page_table: block.segments.page_table, ..Tally::default() };
    let flaws = &block.segments.flaws;
    let mut text = String::with_capacity(block.text.len() * 9 / 8);
    flaws.iter().for_each(|flaw| tally.count_flaw(flaw));
    let fatal = flaws.iter().find(|flaw| {
        matches!(
            flaw.kind,
            FlawKind::UnclosedQuote { .. } | FlawKind::RowTooLong { .. } | FlawKind::Page(_)
        )
    });
    let is_sound = |row: &&RowSpan| fatal.is_none_or(|fatal| row.written.end <= fatal.range.start);
    for row in block.segments.rows.iter().take_while(is_sound) {
        write_row(block, row, dialect, corrector, &mut tally, &mut text);
    }
    Done { text: Some(text), tally, refusal: fatal.map(|flaw| Refusal::Table(flaw.kind)) }
}

fn write_row(
    block: &Block,
    row: &RowSpan,
    dialect: &Dialect,
    corrector: &Corrector,
    tally: &mut Tally,
    out: &mut String,
) {
    let plan = &corrector.plan;
    let writer = RowWriter::new(plan.separator).for_columns(row.columns);
    let is_undecided = !corrector.may_be_decided(block) && corrector.diagnoser.passes_bare_text();
    let (start, listed, mut has_content) = (out.len(), tally.record.entries.len(), false);
    for (column, site) in block.sites_in(row.cells.clone()).enumerate() {
        let is_bare = writer.is_bare(site.value.text);
        let cell = match is_bare && is_undecided && site.value.label.font.is_none() {
            true => site.value.text.into(),
            false => corrector.correct_cell(&site, tally),
        };
        has_content = has_content || !cell.trim_start().is_empty();
        if let Some(hazard) = table::hazard(&cell, plan.separator) {
            tally.hazards.entry(hazard).or_default().add(1, || site.place());
        }
        if plan.format == Format::Xlsx && row.number >= dialect.header_row && !row.repeats_header {
            tally.censuses.resize(tally.censuses.len().max(column + 1), Census::default());
            let is_heading =
                row.number == dialect.header_row || site.value.label.role == Role::Heading;
            let add = if is_heading { Census::add_heading } else { Census::add };
            add(&mut tally.censuses[column], &cell);
        }
        match cell {
            Cow::Borrowed(cell) if is_bare => writer.write_bare(cell, column, out),
            _ => writer.write_cell(&cell, column, row.cells.len(), out),
        }
    }
    *out += "\r\n";
    let step = match has_content {
        false => (row.columns > 1).then_some(Step::EmptyRows),
        true if row.repeats_header => Some(Step::RepeatedHeaders),
        true => (row.line < dialect.header_line).then_some(Step::TitleRows),
    };
    let first = step.and_then(|_| block.sites_in(row.cells.clone()).next());
    let is_kept =
        |first: &Site| corrector.answer(first, &mut Tally::default()) == Some(&Answer::Untouched);
    let step = step.filter(|_| !first.as_ref().is_some_and(is_kept));
    step.into_iter().for_each(|step| tally.cleaning[step] += 1);
    if let Some(step) = step.filter(|&step| plan.cleaning.has(step)) {
        out.truncate(start);
        tally.record.entries.truncate(listed);
        if corrector.purpose != Purpose::Export {
            let (place, before) = (
                Place::Cell { row: row.number, column: 0, line: row.line },
                &block.text[row.written.clone()],
            );
            tally.record.note(Cause::Cleaning(step));
            tally.record.close(corrector.change(
                place,
                block.offset_of(row.written.start),
                before,
                "",
            ));
        }
    } else {
        tally.rows += 1;
        tally.columns = tally.columns.max(row.cells.len());
    }
}

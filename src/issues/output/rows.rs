//! A block of a table, written as new rows.

use std::borrow::Cow;

use super::copier::Copier;
use crate::format::table::{self, Census, Dialect, Marks, Quotes, RowWriter};
use crate::format::{FlawKind, Place, Role, RowSpan};
use crate::issues::output::Done;
use crate::issues::{Answer, Block, Cause, Corrector, Format, Purpose, Refusal, Site, Tally};
use crate::text::unicode::clean::Step;

pub(super) fn as_rows(block: &Block, dialect: &Dialect, corrector: &Corrector) -> Done {
    let skips_plain = !corrector.may_be_decided(block)
        && corrector.diagnoser.passes_bare_text(block)
        && !block.segments.has_fonts();
    write_rows(block, dialect, corrector, skips_plain)
}

/// With `skips_plain`, a cell of plain ASCII is not shown to the corrector, which would leave it.
fn write_rows(block: &Block, dialect: &Dialect, corrector: &Corrector, skips_plain: bool) -> Done {
    let mut tally = Tally::default();
    tally.table.in_page = block.segments.page_table;
    let (flaws, mut out) = (&block.segments.flaws, Copier::new(&block.text));
    flaws.iter().for_each(|flaw| tally.count_flaw(flaw));
    let fatal = flaws.iter().find(|flaw| {
        matches!(
            flaw.kind,
            FlawKind::UnclosedQuote { .. } | FlawKind::RowTooLong { .. } | FlawKind::Page(_)
        )
    });
    let is_sound = |row: &&RowSpan| fatal.is_none_or(|fatal| row.written.end <= fatal.range.start);
    for row in block.segments.rows.iter().take_while(is_sound) {
        write_row(block, row, dialect, corrector, skips_plain, &mut tally, &mut out);
    }
    let text = Some(std::mem::take(out.text()));
    // The rest is not written, but what is wrong in it is still told.
    let unsound =
        block.segments.rows.iter().skip_while(is_sound).filter(|_| corrector.purpose.examines());
    for index in unsound.flat_map(|row| row.cells.clone()) {
        corrected(block, index, corrector, &mut tally);
    }
    Done { text, tally, refusal: fatal.map(|flaw| Refusal::Table(flaw.kind)) }
}

fn write_row(
    block: &Block,
    row: &RowSpan,
    dialect: &Dialect,
    corrector: &Corrector,
    skips_plain: bool,
    tally: &mut Tally,
    out: &mut Copier,
) {
    let (plan, segments, width) = (&corrector.plan, &block.segments, row.cells.len() + row.omitted);
    let writer = RowWriter::new(plan.separator).for_columns(row.columns);
    let (start, listed, mut has_content) = (out.len(), tally.record.issues.len(), false);
    let is_counted =
        plan.format == Format::Xlsx && row.number >= dialect.header_row && !row.repeats_header;
    if is_counted {
        tally.table.censuses.resize(tally.table.censuses.len().max(width), Census::default());
    }
    for (column, index) in row.cells.clone().enumerate() {
        let (mut cell, mut written) = segments.text(&block.text, index);
        let mut marks = Marks::of(cell);
        let changed;
        if !(skips_plain && marks.is_plain(cell, plan.separator))
            && let Some(new) = corrected(block, index, corrector, tally)
        {
            changed = new;
            (cell, written, marks) = (&changed, None, Marks::of(&changed));
        }
        has_content = has_content || !cell.trim_start().is_empty();
        if let Some(hazard) = table::marked_hazard(cell, marks, plan.separator) {
            tally.table.hazards.entry(hazard).or_default().add(1, || segments.label(index).place);
        }
        if is_counted {
            let is_heading =
                row.number == dialect.header_row || segments.label(index).role == Role::Heading;
            let add = if is_heading { Census::add_heading } else { Census::add };
            add(&mut tally.table.censuses[column], cell);
        }
        if column > 0 {
            out.push(plan.separator);
        }
        let is_quoted = writer.needs_quotes(cell, marks, column, width);
        match written.filter(|written| written.len() == cell.len() + 2 * usize::from(is_quoted)) {
            Some(written) => out.copy(written),
            None if is_quoted => Quotes::Doubled.write(cell, out.text()),
            None => out.text().push_str(cell),
        }
    }
    let step = match has_content {
        false => (row.columns > 1).then_some(Step::EmptyRows),
        true if row.repeats_header => Some(Step::RepeatedHeaders),
        true => (row.line < dialect.header_line).then_some(Step::TitleRows),
    };
    let first =
        step.filter(|_| !skips_plain).and_then(|_| block.sites_in(row.cells.clone()).next());
    let is_kept =
        |first: &Site| corrector.answer(first, &mut Tally::default()) == Some(&Answer::Untouched);
    let step = step.filter(|_| !first.as_ref().is_some_and(is_kept));
    step.into_iter().for_each(|step| tally.cleaning[step] += 1);
    if let Some(step) = step.filter(|&step| plan.cleaning.has(step)) {
        out.text().truncate(start);
        let of_cells = tally.record.issues.split_off(listed).into_iter();
        tally.record.notes.symptoms.extend(of_cells.flat_map(|issue| issue.symptoms));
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
        if row.omitted > 0 {
            *out.text() += &char::from(plan.separator).to_string().repeat(row.omitted);
        }
        out.push(b'\r');
        out.push(b'\n');
        tally.table.rows += 1;
        tally.table.columns = tally.table.columns.max(width);
    }
}

/// The new text of the value with that `index`, if it has one.
fn corrected(
    block: &Block,
    index: usize,
    corrector: &Corrector,
    tally: &mut Tally,
) -> Option<String> {
    let label = (!block.is_cancelled()).then(|| block.segments.label(index))?;
    match corrector.correct_cell(&block.site(index, &label), tally) {
        Cow::Borrowed(_) => None,
        Cow::Owned(new) => Some(new),
    }
}

#[cfg(test)]
mod tests;

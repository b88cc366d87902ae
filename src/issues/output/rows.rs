//! A block of a table, written as new rows.

use std::borrow::Cow;

use super::copier::Copier;
use crate::format::table::{self, Census, Dialect, Marks, Quotes, RowWriter};
use crate::format::{FlawKind, MendedRow, Place, Role, RowSpan};
use crate::issues::output::Done;
use crate::issues::{
    Answer, Block, Cause, Caveat, Corrector, Detail, Format, Issue, Problem, Purpose, Refusal,
    RowContext, Site, Tally,
};
use crate::text::misreading::without_classic;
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
    let mut mended = block.segments.mended.iter().peekable();
    for row in block.segments.rows.iter().take_while(is_sound) {
        if let Some(mended) = mended.next_if(|mended| mended.written.start == row.written.start) {
            list_mending(block, row, mended, corrector, &mut tally);
        }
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

fn list_mending(
    block: &Block,
    row: &RowSpan,
    mended: &MendedRow,
    corrector: &Corrector,
    tally: &mut Tally,
) {
    let (place, written) =
        (Place::Cell { row: row.number, column: 0, line: row.line }, &mended.written);
    tally.add(Caveat::Mended(mended.how), || Place::Line(row.line));
    if corrector.purpose == Purpose::Export {
        return;
    }
    if corrector.purpose.examines() {
        *tally.record.problems.entry(Problem::Shape).or_default() += 1;
        let found = (Problem::Shape, Detail::Mended(mended.how));
        let symptom = tally.record.symptom(block, found, written.clone(), Some(&place));
        tally.record.notes.symptoms.push(symptom);
    }
    tally.record.note(Cause::Mending(mended.how));
    let (start, before) = (block.offset_of(written.start), &block.text[written.clone()]);
    tally.record.close(corrector.change(place, start, before, &mended.after));
}

/// Gives each change that has been `listed` in a row what a person finds it by.
fn add_context(listed: &mut [Issue], dialect: &Dialect, key: &str) {
    for issue in listed {
        let Place::Cell { column, .. } = issue.change.place else { continue };
        let heading = dialect.headings.get(column).cloned().unwrap_or_default();
        let heading = without_classic(&heading).unwrap_or(heading);
        issue.context = Some(RowContext { heading, key: key.into() }.into());
    }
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
    let (trims, mut key) = (corrector.counts(Step::Trim), None);
    let is_counted = (plan.format == Format::Xlsx || plan.choices.combining.is_some())
        && row.number >= dialect.header_row
        && !row.repeats_header;
    if is_counted {
        tally.table.censuses.resize(tally.table.censuses.len().max(width), Census::default());
    }
    for (column, index) in row.cells.clone().enumerate() {
        let (mut cell, mut written) = segments.text(&block.text, index);
        let mut marks = Marks::of(cell);
        let changed;
        let is_stored =
            dialect.is_sheet && written.as_ref().is_some_and(|own| own.len() == cell.len());
        if !(skips_plain
            && marks.is_plain(cell, plan.separator)
            && !(trims && cell.trim_ascii().len() < cell.len()))
            && let Some(new) = corrected(block, index, corrector, tally)
        {
            changed = new;
            (cell, written, marks) = (&changed, None, Marks::of(&changed));
        }
        has_content = has_content || !cell.trim_start().is_empty();
        if has_content && key.is_none() && corrector.purpose == Purpose::RecordedExport {
            key = Some(cell.to_owned());
        }
        if let Some(hazard) = table::marked_hazard(cell, marks, plan.separator) {
            tally.table.hazards.entry(hazard).or_default().add(1, || segments.label(index).place);
        }
        if is_counted {
            let is_heading =
                row.number == dialect.header_row || segments.label(index).role == Role::Heading;
            let census = &mut tally.table.censuses[column];
            match (is_heading, is_stored) {
                (true, _) => census.add_heading(cell),
                (false, true) => census.add_stored(cell),
                (false, false) => census.add(cell),
            }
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
    if let Some(key) = key {
        add_context(&mut tally.record.issues[listed..], dialect, &key);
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

//! The issues of a block that belong to no single value: its syntax, its line ends and its columns.

use std::ops::Range;

use crate::base::span::Span;
use crate::format::table::{self, Dialect, Hazard, Parser};
use crate::format::{Flaw, FlawKind, Place, SyntaxFault};
use crate::issues::list::issues::{Sameness, Summed};
use crate::issues::list::record::Record;
use crate::issues::scan::characters;
use crate::issues::{Block, Corrector, Detail, Format, Issue, Preset, Problem, Purpose, Status};
use crate::read::charset::Reader;
use crate::read::dump::MASK;
use crate::repair;
use crate::text::unicode::clean::Step;
use crate::text::unicode::lines::{self, LineEnds};
use crate::text::unicode::shortened;

/// CR CR LF is what writing CRLF in text mode on Windows gives.
const LINE_ENDS: [&str; 4] = ["\r\r\n", "\r\n", "\n", "\r"];

struct Examiner<'a> {
    corrector: &'a Corrector,
    block: &'a Block,
    record: &'a mut Record,
    summed: Summed,
}

impl Corrector {
    /// After the values of `block` have been examined.
    pub(in crate::issues) fn examine_structure(
        &self,
        block: &Block,
        record: &mut Record,
    ) -> Summed {
        let mut examiner = Examiner { corrector: self, block, record, summed: Summed::new() };
        examiner.stray_faults();
        if self.plan.opened.not_text().is_none() {
            examiner.code();
            examiner.hazards();
            block.segments.flaws.iter().for_each(|flaw| examiner.flaw(flaw));
            examiner.line_ends();
        }
        examiner.summed
    }
}

impl Examiner<'_> {
    /// The malformed bytes outside the values.
    fn stray_faults(&mut self) {
        let block = self.block;
        let is_allowed = self.corrector.plan.choices.allows_loss;
        let status = if is_allowed { Status::WillChange } else { Status::NeedsYou };
        for &(index, _) in block.faults_outside(std::mem::take(&mut self.record.placed_faults)) {
            let range = index..index + char::REPLACEMENT_CHARACTER.len_utf8();
            let place = block.segments.place_at(index);
            self.add((Problem::Malformed, None), status, range, place, || Detail::None);
        }
    }

    /// Code is never repaired, but a character can hide in it as well.
    fn code(&mut self) {
        let (block, plan) = (self.block, &self.corrector.plan);
        if !plan.segmenter.is_code() || repair::is_plain(&block.text) {
            return;
        }
        let values = block.sites().map(|site| site.value.written.clone());
        let mut start = 0;
        for value in values.chain(std::iter::once(block.text.len()..block.text.len())) {
            let text = block.text.get(start..value.start).filter(|text| !repair::is_plain(text));
            let (text, mut found) = (text.unwrap_or_default(), Vec::new());
            characters::find(text, plan.writing, |problem, part| found.push((problem, part)));
            found.retain(|(_, part)| {
                plan.dump().is_none() || text.as_bytes()[part.clone()] != [MASK]
            });
            found.sort_by_key(|(_, part)| part.start);
            for (problem, part) in found {
                let written = start + part.start..start + part.end;
                self.add((problem, None), Status::Left, written, None, || {
                    characters::detail(text, part)
                });
            }
            start = value.end;
        }
    }

    /// A program reads a CSV as it is written. A sheet is judged as the workbook that it is in.
    fn hazards(&mut self) {
        let (plan, is_check) = (&self.corrector.plan, self.corrector.purpose == Purpose::Check);
        let is_for_excel = plan.preset() != Preset::CsvForPrograms;
        let is_sheet = plan.reader().source().origin().sheet().is_some();
        let Some(dialect) = plan.rows().filter(|_| is_for_excel && !is_sheet) else {
            return;
        };
        for site in self.block.sites() {
            let (value, place) = (&site.value, &site.value.label.place);
            let hazard = table::hazard(value.text, dialect.separator);
            // Each guard is an issue of its own.
            let is_guarded = |hazard: &Hazard| {
                *hazard == Hazard::Formula
                    && (plan.guards || plan.format == Format::Xlsx)
                    && !is_check
            };
            if let (Some(hazard), Place::Cell { column, .. }) =
                (hazard.filter(|own| !is_guarded(own)), place)
            {
                let detail = || Detail::Cell(shortened(value.text));
                self.add(
                    (Problem::Hazard(hazard), Some(*column)),
                    Status::Left,
                    value.written.clone(),
                    Some(place),
                    detail,
                );
            }
        }
    }

    fn flaw(&mut self, Flaw { kind, range, place }: &Flaw) {
        let plan = &self.corrector.plan;
        let (problem, changes) = match kind {
            FlawKind::UnclosedQuote { .. } => (Problem::OpenQuote, false),
            FlawKind::RowTooLong { .. }
            | FlawKind::SwallowedRows { .. }
            | FlawKind::Ragged { .. } => (Problem::Shape, false),
            FlawKind::Syntax { fault: SyntaxFault::BinaryData, .. } if plan.reader().is_utf8() => {
                return;
            }
            FlawKind::Syntax { .. } | FlawKind::Page(_) => (Problem::Syntax, false),
            // Each row that is dropped is an issue of its own.
            FlawKind::RepeatedHeader
                if plan.rows().is_some() && plan.cleaning.has(Step::RepeatedHeaders) =>
            {
                return;
            }
            FlawKind::RepeatedHeader => (Problem::RepeatedHeader, false),
            FlawKind::StrayMark => (
                Problem::InnerBom,
                plan.rows().is_some() || plan.drops_mark(&self.block.text[range.clone()]),
            ),
            // An export loses nothing by these.
            FlawKind::StrayQuotes | FlawKind::EndMark => return,
        };
        let stops_export =
            matches!(kind, FlawKind::UnclosedQuote { .. } | FlawKind::RowTooLong { .. });
        let status = if stops_export && plan.rows().is_some() {
            Status::NeedsYou
        } else {
            Status::left_unless(changes)
        };
        let (block, is_survey) = (self.block, self.corrector.purpose == Purpose::Survey);
        let detail = || {
            let mendable = plan.rows().filter(|dialect| is_survey && dialect.answers.is_some());
            let row = mendable.zip(lines_to_mend(block, *kind, range.start));
            row.map_or(Detail::Flaw(*kind), |(dialect, lines)| {
                Detail::Row(*kind, dialect.broken_row(&block.text, lines).into())
            })
        };
        self.add((problem, None), status, range.clone(), Some(place), detail);
    }

    /// In a table, only those of the rows have to agree.
    fn line_ends(&mut self) {
        let (block, text) = (self.block, self.block.text.as_str());
        if self.corrector.line_end() == "\n" && !text.contains('\r') {
            return;
        }
        if self.corrector.plan.rows().is_some() {
            let rows = block.segments.rows.iter().filter(|row| !row.cells.is_empty());
            return rows.for_each(|row| self.line_end(row.written.end));
        }
        let mut start = 0;
        for line in lines::split(text) {
            if line != "\r\n" || !text[..start].ends_with('\r') {
                self.line_end(start + line.trim_end_matches(['\r', '\n']).len());
            }
            start += line.len();
        }
    }

    fn line_end(&mut self, index: usize) {
        let (block, plan, usual) = (self.block, &self.corrector.plan, self.corrector.line_end());
        let found = line_end_at(&block.text[index..]);
        if let Some(found) = found.filter(|&found| found != usual || found == LINE_ENDS[0]) {
            let problem =
                if found == LINE_ENDS[0] { Problem::DoubledCr } else { Problem::LineEnds };
            let changes = plan.format != Format::Text || plan.cleaning.has(Step::LineEnds);
            let (range, place) = (index..index + found.len(), block.segments.place_at(index));
            self.add((problem, None), Status::left_unless(changes), range, place, || {
                Detail::LineEnd { found, usual }
            });
        }
    }

    fn add(
        &mut self,
        sameness: Sameness,
        status: Status,
        range: Range<usize>,
        place: Option<&Place>,
        detail: impl FnOnce() -> Detail,
    ) {
        *self.record.problems.entry(sameness.0).or_default() += 1;
        let symptom = || self.record.symptom(self.block, (sameness.0, detail()), range, place);
        match self.summed.get_mut(&sameness) {
            Some(issue) => {
                issue.count += 1;
                issue
                    .symptoms
                    .extend((issue.symptoms.len() < self.corrector.most_symptoms()).then(symptom));
            }
            None => {
                self.summed.insert(sameness, Issue::of_symptom(status, symptom()));
            }
        }
    }
}

/// The text that an answer would replace, for a flaw at `index`.
fn lines_to_mend(block: &Block, kind: FlawKind, index: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 16 << 10;
    let rows = &block.segments.rows;
    let row = rows[..rows.partition_point(|row| row.written.start <= index)].last()?;
    let end = match kind {
        FlawKind::Ragged { .. } => row.written.end,
        FlawKind::UnclosedQuote { .. } | FlawKind::SwallowedRows { .. } => {
            block.text[index..].find(['\r', '\n']).map_or(block.text.len(), |len| index + len)
        }
        _ => return None,
    };
    Some(row.written.start..end).filter(|lines| lines.len() <= LONGEST)
}

fn line_end_at(text: &str) -> Option<&'static str> {
    LINE_ENDS.into_iter().find(|line_end| text.starts_with(line_end))
}

/// That of the first line or row.
pub(in crate::issues) fn first_line_end(
    reader: &Reader,
    dialect: Option<&Dialect>,
) -> &'static str {
    let texts = [1 << 10, 256 << 10].into_iter().map(|len| reader.text(Span::at(0, len)).text);
    let found = texts.filter_map(|text| {
        let mut end = None;
        match dialect {
            Some(dialect) => Parser::new(dialect, LineEnds::default(), usize::MAX).feed(
                &text,
                |index| index as u64,
                &mut |row| {
                    end = end.or(row.cells().last().map(|(_, span)| span.end as usize));
                },
            ),
            None => end = text.find(['\r', '\n']),
        }
        line_end_at(&text[end?..])
    });
    found.into_iter().next().unwrap_or("\n")
}

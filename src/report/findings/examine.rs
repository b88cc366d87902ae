//! The findings in one block.

use std::collections::BTreeMap;
use std::ops::Range;

use super::values::shortened;
use super::{Finding, Group, STRIP, Scope};
use crate::format::{Flaw, FlawKind, Place, SyntaxFault, table};
use crate::issues::{Block, Change, Position};
use crate::read::charset::Charset;
use crate::read::dump::MASK;
use crate::repair::Chain;
use crate::report::phrase;
use crate::text::unicode::lines;

#[derive(Default)]
pub struct Examined {
    /// In order.
    pub findings: Vec<Finding>,
    pub(super) counts: BTreeMap<Group, u64>,
    /// Where on the overview strip there is something, and whether it is grave.
    pub(super) marks: Vec<(usize, bool)>,
    pub(super) flagged_rows: Vec<u64>,
    pub(super) rows: u64,
    pub(super) columns: usize,
    pub(super) characters: u64,
    pub(super) is_ascii: bool,
    pub(super) end: Position,
    pub(super) garbled: u64,
    pub(super) sound_values: u64,
    pub(super) lost: u64,
    pub(super) offered: u64,
    pub(super) chains: BTreeMap<Chain, u64>,
    pub(super) cases: Vec<super::Case>,
    pub(super) first_garbled: Option<(Change, Chain)>,
    pub(super) first_offer: Option<(Change, Chain)>,
}

/// `room` says how many more of a group are worth keeping.
pub(super) fn block(
    block: &Block,
    scope: &Scope,
    room: &(dyn Fn(Group) -> u64 + Sync),
) -> Examined {
    let mut examiner = Examiner { block, scope, room, done: Examined::default(), kept: Vec::new() };
    examiner.malformed();
    // A workbook keeps its cells as they are.
    let opened_as_csv =
        scope.plan.rows().filter(|_| scope.reader().source().origin().sheet().is_none());
    let mut passed = 0;
    for site in block.sites() {
        examiner.between_values(block, passed..site.value.written.start);
        passed = site.value.written.end;
        examiner.value(&site);
        if let Some(hazard) =
            opened_as_csv.and_then(|dialect| table::hazard(site.value.text, dialect.separator))
        {
            let note = || format!("“{}”: {}", shortened(site.value.text), hazard.effect());
            examiner.report(
                Group::Hazard(hazard),
                site.value.written.clone(),
                Some(&site.value.label.place),
                note,
            );
        }
    }
    examiner.between_values(block, passed..block.text.len());
    block.segments.flaws.iter().for_each(|flaw| examiner.flaw(flaw));
    examiner.line_ends();
    examiner.finish()
}

pub(super) struct Examiner<'a> {
    block: &'a Block,
    pub scope: &'a Scope,
    pub room: &'a dyn Fn(Group) -> u64,
    pub done: Examined,
    pub kept: Vec<(Range<usize>, Option<Place>, Finding)>,
}

impl Examiner<'_> {
    fn finish(self) -> Examined {
        let Self { block, mut done, mut kept, .. } = self;
        kept.sort_by_key(|(range, ..)| range.start);
        let (mut position, mut passed) = (block.start, 0);
        for (range, place, finding) in kept {
            position = position.after(&block.text[passed..range.start]);
            passed = range.start;
            let line = position.lines.line();
            let (span, place) = (block.span_of(range), place.unwrap_or(Place::Line(line)));
            done.findings.push(Finding {
                span,
                line,
                column: position.column + 1,
                place,
                ..finding
            });
        }
        done.flagged_rows.sort_unstable();
        done.flagged_rows.dedup();
        let rows = &block.segments.rows;
        Examined {
            rows: rows.len() as u64,
            columns: rows.iter().map(|row| row.cells.len()).max().unwrap_or(0),
            characters: block.text.chars().count() as u64,
            is_ascii: block.text.is_ascii(),
            end: position.after(&block.text[passed..]),
            ..done
        }
    }

    fn malformed(&mut self) {
        let (block, reader) = (self.block, self.scope.reader());
        for &(index, bytes) in &block.faults {
            let range = index..index + char::REPLACEMENT_CHARACTER.len_utf8();
            self.report(Group::Malformed, range, block.segments.place_at(index), || {
                let (hex, charset) =
                    (phrase::hex(&reader.source().peek(bytes)), reader.charset_at(bytes.start));
                format!("{hex} cannot be read as {charset}: {}", Group::Malformed.harm())
            });
        }
    }

    fn flaw(&mut self, Flaw { kind, range, place }: &Flaw) {
        let (group, joint) = match kind {
            FlawKind::UnclosedQuote { .. } => (Group::OpenQuote, ", so"),
            FlawKind::RowTooLong { .. }
            | FlawKind::SwallowedRows { .. }
            | FlawKind::Ragged { .. } => (Group::Shape, ":"),
            FlawKind::Syntax { fault: SyntaxFault::BinaryData, .. }
                if self.scope.reader().charset() == Charset::UTF_8 =>
            {
                return;
            }
            FlawKind::Syntax { .. } | FlawKind::Page(_) => (Group::Syntax, ":"),
            FlawKind::RepeatedHeader => (Group::RepeatedHeader, ":"),
            FlawKind::StrayMark => (Group::InnerBom, ":"),
            // An export loses nothing by these.
            FlawKind::StrayQuotes | FlawKind::EndMark => return,
        };
        self.report(group, range.clone(), Some(place), || {
            format!("{kind}{joint} {}", group.harm())
        });
    }

    /// In a table, only those of the rows have to agree.
    fn line_ends(&mut self) {
        let (block, text) = (self.block, self.block.text.as_str());
        if self.scope.plan.rows().is_some() {
            for row in block.segments.rows.iter().filter(|row| !row.cells.is_empty()) {
                let end = row.written.end;
                let found = ["\r\r\n", "\r\n", "\n", "\r"]
                    .into_iter()
                    .find(|found| text[end..].starts_with(found));
                self.line_end(end, found.unwrap_or_default());
            }
            return;
        }
        let mut start = 0;
        for line in lines::split(text) {
            let len = line.trim_end_matches(['\r', '\n']).len();
            self.line_end(start + len, &line[len..]);
            start += line.len();
        }
    }

    fn line_end(&mut self, index: usize, found: &str) {
        let (usual, block) = (self.scope.line_end, self.block);
        if !found.is_empty() && found != usual {
            let name = |end: &str| end.replace('\r', "CR").replace('\n', "LF");
            self.report(
                Group::LineEnds,
                index..index + found.len(),
                block.segments.place_at(index),
                || {
                    format!(
                        "this line ends in {} and the first in {}: {}",
                        name(found),
                        name(usual),
                        Group::LineEnds.harm()
                    )
                },
            );
        }
    }

    /// `range` is in the block's text. Without a `place`, it is its line.
    pub fn report(
        &mut self,
        group: Group,
        range: Range<usize>,
        place: Option<&Place>,
        note: impl FnOnce() -> String,
    ) {
        let (block, done) = (self.block, &mut self.done);
        if self.scope.plan.dump().is_some() && block.text.as_bytes()[range.clone()] == [MASK] {
            return;
        }
        let near = block.span.start as f64
            + block.span.len() as f64 * range.start as f64 / block.text.len().max(1) as f64;
        let fraction = near / self.scope.reader().source().len() as f64;
        let mark = (((fraction * STRIP as f64) as usize).min(STRIP - 1), group.is_grave());
        if !done.marks.iter().rev().take(2).any(|last| *last == mark) {
            done.marks.push(mark);
        }
        if let Some(Place::Cell { row, .. }) = place
            && done.flagged_rows.last() != Some(row)
        {
            done.flagged_rows.push(*row);
        }
        let count = done.counts.entry(group).or_default();
        *count += 1;
        if *count <= (self.room)(group) {
            self.kept.push((range, place.cloned(), Finding::of_whole(group, note())));
        }
    }
}

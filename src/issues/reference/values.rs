//! All the values of a text, held in memory so that it can be compared with another.

use std::ops::Range;

use foldhash::HashMap;

use super::loss::{self, Losses};
use crate::base::job::Progress;
use crate::format::{Leeway, Place, Role};
use crate::issues::{Block, Corrector, Plan, Stop, Tally};
use crate::read::source::Origin;

/// In bytes: how much of the syntax before a value is kept with it.
const LONGEST_LEAD: usize = 120;
/// More texts than this are too many to choose from.
const MOST_RIVALS: usize = 5;
/// In place of a column's number, for a value that may have been in any.
pub(super) const ANY_COLUMN: u32 = u32::MAX;

pub(super) struct HeldValue {
    /// Where it ends in the shared text. Its lead comes first.
    end: usize,
    lead_len: u8,
    /// Where it starts in the source, if it may have lost letters.
    pub damaged_at: Option<u64>,
    pub line: u32,
    pub column: u32,
    /// Its row, its record or its paragraph.
    pub group: u32,
    pub has_path: bool,
}

pub(super) struct HeldValues {
    pub origin: Origin,
    pub all: Vec<HeldValue>,
    /// The number of the header's row, if it is a table.
    pub header_row: Option<u32>,
    text: String,
}

/// The values of another text that fit a damaged one: one for each distinct text.
#[derive(Clone, Default)]
pub(super) struct Rivals {
    pub indexes: Vec<usize>,
    /// Whether one of those texts comes more than once.
    pub is_repeated: bool,
}

/// What another text says about one damaged value.
pub(super) struct Pairing {
    pub index: usize,
    /// Each text that it may have had, with the other's value that it comes from.
    pub texts: Vec<(String, usize)>,
    pub is_sure: bool,
}

impl HeldValues {
    pub fn new(origin: Origin, header_row: Option<u32>) -> Self {
        Self { origin, all: Vec::new(), header_row, text: String::new() }
    }

    /// With a `corrector` they are a reference, and come repaired. Without one, as they are read.
    pub fn of(
        plan: &Plan,
        corrector: Option<&Corrector>,
        progress: &Progress,
    ) -> Result<Self, Stop> {
        let header_row = plan.segmenter.dialect().map(|dialect| dialect.header_row as u32);
        let header_row = header_row.or(plan.is_table_of_page().then_some(0));
        let new = || Self::new(plan.reader().source().origin().clone(), header_row);
        let work = |block: &Block| {
            let (mut values, mut passed, mut parents) = (new(), 0, Vec::new());
            for site in block.sites() {
                let (value, label) = (&site.value, site.value.label);
                let repaired = corrector.and_then(|own| own.correct(&site, &mut Tally::default()));
                let lead = block.text.get(passed..value.written.start).unwrap_or_default();
                let lead =
                    &lead[lead.ceil_char_boundary(lead.len().saturating_sub(LONGEST_LEAD))..];
                let (line, cell, parent) = match &label.place {
                    &Place::Cell { row, column, line } => (line, [row as u32, column as u32], None),
                    Place::Path { path, line } => (*line, [0, 0], Some(path.record())),
                    Place::Line(line) => (*line, [0, 0], None),
                };
                let lead = if header_row.is_some() && label.role != Role::Code { "" } else { lead };
                let text = repaired.as_ref().map_or(value.text, |new| &new.text);
                let own = values.push(lead, text, line, cell);
                // Half of a character can be a backslash, at which its format ends the value.
                let is_cut = block.text[value.written.end..].starts_with("\\\u{FFFD}")
                    || block.text[..value.written.start].ends_with("\\\u{FFFD}");
                let is_damaged = !is_cut
                    && corrector.is_none()
                    && label.quoting.leeway > Leeway::None
                    && loss::has_gaps(text);
                own.damaged_at = is_damaged.then(|| site.span().start);
                own.has_path = parent.is_some();
                parents.extend(header_row.is_none().then_some(parent));
                passed = value.written.end;
            }
            // The last record's numbers follow its last value.
            if block.is_at_end() && values.all.last().is_some_and(|last| last.has_path) {
                let rest = block.text.get(passed..).unwrap_or_default();
                values
                    .push(&rest[..rest.floor_char_boundary(LONGEST_LEAD)], "", 0, [0, 0])
                    .has_path = true;
                parents.push(None);
            }
            (values, parents)
        };
        let (mut whole, mut last_parent, mut group) = (new(), None, 0);
        plan.walk().run(progress, work, |_, (mut later, parents)| {
            let mut last_line = whole.all.last().map_or(0, |last| last.line);
            for (index, parent) in parents.into_iter().enumerate() {
                let is_blank =
                    !later.text(index).contains(|c: char| c.is_alphanumeric() || loss::is_gap(c));
                let own = &mut later.all[index];
                let ends_paragraph = !own.has_path && (is_blank || own.line > last_line + 1);
                group += u32::from(parent != last_parent || ends_paragraph);
                (own.group, last_parent, last_line) = (group, parent, own.line);
            }
            let moved = |own: HeldValue| HeldValue { end: own.end + whole.text.len(), ..own };
            whole.all.extend(later.all.into_iter().map(moved));
            whole.text += &later.text;
            Ok(())
        })?;
        Ok(whole)
    }

    pub fn push(
        &mut self,
        lead: &str,
        text: &str,
        line: u64,
        [group, column]: [u32; 2],
    ) -> &mut HeldValue {
        self.text.extend([lead, text]);
        let (end, lead_len, line) = (self.text.len(), lead.len() as u8, line as u32);
        self.all.push_mut(HeldValue {
            end,
            lead_len,
            damaged_at: None,
            line,
            column,
            group,
            has_path: false,
        })
    }

    fn extent(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |last| self.all[last].end)..self.all[index].end
    }

    pub fn text(&self, index: usize) -> &str {
        &self.text[self.extent(index)][self.all[index].lead_len.into()..]
    }

    /// The syntax before it.
    pub fn lead(&self, index: usize) -> &str {
        &self.text[self.extent(index)][..self.all[index].lead_len.into()]
    }

    pub fn damaged(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&index| self.all[index].damaged_at.is_some())
    }

    pub fn place(&self, index: usize) -> Place {
        let HeldValue { line, column, group, .. } = self.all[index];
        match self.header_row {
            Some(_) if !self.all[index].has_path => {
                Place::Cell { row: group.into(), column: column as usize, line: line.into() }
            }
            _ => Place::Line(line.into()),
        }
    }

    /// For each `wanted` text and column, the values of which some loss leaves that text in the
    /// part that `key` picks. A value that has the same question marks is among them.
    pub fn rivals(
        &self,
        wanted: &mut dyn Iterator<Item = (&str, u32)>,
        key: fn(&str) -> &str,
    ) -> impl Fn(&str, u32) -> Rivals + use<> {
        let mut found: HashMap<String, Vec<(u32, Rivals)>> = HashMap::default();
        for (text, column) in wanted {
            let columns = found.entry(loss::evened(text)).or_default();
            if columns.iter().all(|(own, _)| *own != column) {
                columns.push((column, Rivals::default()));
            }
        }
        for index in 0..if found.is_empty() { 0 } else { self.all.len() } {
            let (text, mut last) = (key(self.text(index)), String::new());
            let mut note = |_, left: &str| {
                if last == left {
                    return;
                }
                left.clone_into(&mut last);
                for (column, rivals) in found.get_mut(&loss::evened(left)).into_iter().flatten() {
                    if ![ANY_COLUMN, self.all[index].column].contains(column) {
                        continue;
                    }
                    match rivals.indexes.iter().find(|&&known| key(self.text(known)) == text) {
                        Some(&known) => rivals.is_repeated |= known != index,
                        None if rivals.indexes.len() < MOST_RIVALS => rivals.indexes.push(index),
                        None => {}
                    }
                }
            };
            if text.contains('?') {
                note(0, text);
            }
            loss::each_remainder(text, note);
        }
        move |text, column| {
            let mut columns = found.get(&loss::evened(text)).into_iter().flatten();
            columns.find(|(own, _)| *own == column).map(|(_, own)| own.clone()).unwrap_or_default()
        }
    }
}

/// For each of the pairs, whether those around it fit too, and by a loss that it fits by. Where they
/// do not, it may fit by chance: the rows have been numbered anew, say.
pub(super) fn borne_out(fits: &[Losses]) -> Vec<bool> {
    const REACH: usize = 6;
    let misfits = fits.iter().filter(|&&losses| losses == 0).count();
    // A few values change in any table. Where many have, a neighbour's misfit is a warning.
    let allowed = if misfits > 2 && misfits * 6 > fits.len() { 0 } else { 2 };
    let is_borne_out = |index: usize| {
        let (before, after) = (&fits[index.saturating_sub(REACH)..index], &fits[index + 1..]);
        let sides = [before, &after[..REACH.min(after.len())]];
        let misfits = sides.map(|side| side.iter().filter(|&&own| own & fits[index] == 0).count());
        misfits.iter().all(|&own| own <= allowed)
            && 2 * (misfits[0] + misfits[1]) <= sides[0].len() + sides[1].len()
    };
    (0..fits.len()).map(is_borne_out).collect()
}

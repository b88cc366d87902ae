//! Rectangles of cells, and sets of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::read::container::package::{self, Position};

/// A sheet's number, and a position on it.
pub(super) type CellAddress = (usize, Position);

pub(super) const LAST: Position = ((1 << 20) - 1, (1 << 14) - 1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Area {
    pub sheet: usize,
    pub first: Position,
    pub last: Position,
}

impl Area {
    pub fn of_cell((sheet, position): CellAddress) -> Self {
        Self { sheet, first: position, last: position }
    }

    pub fn of_sheet(sheet: usize) -> Self {
        Self { sheet, first: (0, 0), last: LAST }
    }

    /// For a text such as `A1:C9` or `A:A`.
    pub fn parse(sheet: usize, text: &str) -> Option<Self> {
        Some(Reference::parse(text)?.area(sheet, FormulaReach::default()))
    }

    pub fn cell(self) -> Option<CellAddress> {
        (self.first == self.last).then_some((self.sheet, self.first))
    }

    pub fn has(self, (sheet, (row, column)): CellAddress) -> bool {
        sheet == self.sheet
            && (self.first.0..=self.last.0).contains(&row)
            && (self.first.1..=self.last.1).contains(&column)
    }
}

/// How far from the cell that it was written for a formula is used: the least and the most, in rows
/// and then in columns.
#[derive(Clone, Copy, Default)]
pub(super) struct FormulaReach([[i64; 2]; 2]);

impl FormulaReach {
    /// A defined name can be used in any cell.
    pub const ANYWHERE: Self = Self([[-1 << 20, 1 << 20]; 2]);

    pub fn of(home: Position, used: Area) -> Self {
        let from = |home: u32, ends: [u32; 2]| ends.map(|end| i64::from(end) - i64::from(home));
        Self([from(home.0, [used.first.0, used.last.0]), from(home.1, [used.first.1, used.last.1])])
    }
}

/// The rows and then the columns at the two ends, each with whether `$` fixes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reference([[(u32, bool); 2]; 2]);

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let end = |text: &str| {
            let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit());
            let head = &text[..text.len() - digits.len()];
            let letters = head.trim_matches('$');
            let row = match digits {
                "" => None,
                _ => Some((digits.parse::<u32>().ok()?.checked_sub(1)?, head.ends_with('$'))),
            };
            let column = match letters {
                "" => None,
                _ => Some((package::column(letters)?, head.starts_with('$'))),
            };
            column.is_none_or(|column| column.0 <= LAST.1).then_some((row, column))
        };
        let all = |last| [(0, true), (last, true)];
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Some(Self(match (end(first)?, end(last)?, text.contains(':')) {
            ((Some(top), Some(left)), (Some(bottom), Some(right)), _) => {
                [[top, bottom], [left, right]]
            }
            ((None, Some(left)), (None, Some(right)), true) => [all(LAST.0), [left, right]],
            ((Some(top), None), (Some(bottom), None), true) => [[top, bottom], all(LAST.1)],
            _ => return None,
        }))
    }

    /// All that it means within the `reach`.
    pub fn area(self, sheet: usize, reach: FormulaReach) -> Area {
        let bounds = |axis: usize, last: u32| {
            let moved = |by: i64| {
                self.0[axis].map(|(index, is_fixed)| {
                    (i64::from(index) + if is_fixed { 0 } else { by }).clamp(0, last.into()) as u32
                })
            };
            let [least, most] = reach.0[axis].map(moved);
            (least[0].min(least[1]), most[0].max(most[1]))
        };
        let (rows, columns) = (bounds(0, LAST.0), bounds(1, LAST.1));
        Area { sheet, first: (rows.0, columns.0), last: (rows.1, columns.1) }
    }
}

/// Any number of areas. For each sheet and run of columns: the first and last rows, in order and apart.
pub(super) struct Areas(BTreeMap<(usize, u32, u32), Vec<(u32, u32)>>);

impl FromIterator<Area> for Areas {
    fn from_iter<I: IntoIterator<Item = Area>>(areas: I) -> Self {
        let mut all = BTreeMap::<_, Vec<(u32, u32)>>::new();
        for Area { sheet, first, last } in areas.into_iter().collect::<BTreeSet<_>>() {
            let rows = all.entry((sheet, first.1, last.1)).or_default();
            match rows.last_mut() {
                Some(run) if first.0 <= run.1 + 1 => run.1 = run.1.max(last.0),
                _ => rows.push((first.0, last.0)),
            }
        }
        Self(all)
    }
}

impl Areas {
    pub fn has(&self, (sheet, (row, column)): CellAddress) -> bool {
        self.0.range((sheet, 0, 0)..=(sheet, column, u32::MAX)).any(|(&(.., right), rows)| {
            right >= column
                && rows.get(rows.partition_point(|run| run.1 < row)).is_some_and(|run| run.0 <= row)
        })
    }
}

/// Any number of cells: the rows for each sheet and column.
#[derive(Default)]
pub(super) struct CellAddresses(BTreeMap<(usize, u32), BTreeSet<u32>>);

impl CellAddresses {
    pub fn insert(&mut self, (sheet, (row, column)): CellAddress) {
        self.0.entry((sheet, column)).or_default().insert(row);
    }

    pub fn meets(&self, Area { sheet, first, last }: Area) -> bool {
        let mut columns = self.0.range((sheet, first.1)..=(sheet, last.1));
        columns.any(|(_, rows)| rows.range(first.0..=last.0).next().is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_no_dollar_moves() {
        let reach = FormulaReach::of((0, 0), Area::of_cell((0, (4, 1))));
        let moved = |text| Reference::parse(text).map(|reference| reference.area(0, reach));
        assert_eq!(moved("$A$1:B2"), Area::parse(0, "A1:C6"));
        assert_eq!(moved("$C:D"), Area::parse(0, "C1:E1048576"));
        assert_eq!(["A", "7", "1E5", "Rate", "ZZZ1"].map(moved), [None; 5]);
    }

    #[test]
    fn a_union_has_the_cells_of_each_area() {
        let areas: Areas = ["A1:B9", "A3:B4", "A20:B20", "D:D"]
            .into_iter()
            .flat_map(|text| Area::parse(1, text))
            .collect();
        let has =
            [(8, 1), (9, 1), (19, 0), (0, 2), (500, 3)].map(|position| areas.has((1, position)));
        assert_eq!((has, areas.has((0, (0, 0)))), ([true, false, true, false, true], false));
    }
}

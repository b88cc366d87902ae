//! Pairing the rows of two tables by a key, which is found from their cells.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::loss::{self, Losses};
use super::values::{ANY_COLUMN, HeldValues, Pairing, borne_out};

/// So many damaged rows show which column is the key.
const SAMPLED_ROWS: usize = 500;
/// A key that more rows share says nothing about any of them.
const MOST_ALIKE: usize = 32;
/// Of the columns whose headings differ, the key is sought among so many.
const MOST_UNNAMED: usize = 16;

/// The values of one row.
type RowCells = Range<usize>;
/// A column of the damaged table, and the same in the reference.
type ColumnPair = (usize, usize);

struct Grid<'a> {
    values: &'a HeldValues,
    rows: Vec<RowCells>,
    header: RowCells,
}

impl<'a> Grid<'a> {
    fn of(values: &'a HeldValues) -> Self {
        let (mut rows, mut header, mut start) = (Vec::new(), 0..0, 0);
        for row in values.all.chunk_by(|one, next| one.group == next.group) {
            let cells = start..start + row.len();
            if Some(row[0].group) == values.header_row {
                header = cells.clone();
            }
            start = cells.end;
            rows.push(cells);
        }
        Self { values, rows, header }
    }

    fn cell(&self, row: &RowCells, column: usize) -> &'a str {
        row.clone().nth(column).map_or("", |index| self.values.text(index).trim())
    }

    fn row_of(&self, index: usize) -> &RowCells {
        &self.rows[self.rows.partition_point(|row| row.end <= index)]
    }

    fn damaged_in(&self, row: &RowCells) -> impl Iterator<Item = usize> {
        row.clone().filter(|&index| self.values.all[index].damaged_at.is_some())
    }

    /// Whether each column is all but free of gaps, as a key has to be.
    fn whole_columns(&self) -> Vec<bool> {
        let mut gaps = vec![0; self.rows.iter().map(RowCells::len).max().unwrap_or(0)];
        for row in self.rows.iter().filter(|row| **row != self.header) {
            self.damaged_in(row).for_each(|index| gaps[index - row.start] += 1);
        }
        gaps.into_iter().map(|count| count * 100 <= self.rows.len()).collect()
    }
}

struct Join<'a> {
    own: Grid<'a>,
    other: Grid<'a>,
    /// For each column, the one that has its heading.
    columns: Vec<Option<usize>>,
    /// For each column, whether it could be a key.
    is_whole: Vec<bool>,
}

pub(super) fn pair(own: &HeldValues, other: &HeldValues) -> Vec<Pairing> {
    let (own, other) = (Grid::of(own), Grid::of(other));
    let join =
        Join { columns: same_headings(&own, &other), is_whole: own.whole_columns(), own, other };
    let key = join.key();
    let mut pairings = join.by_key(&key);
    join.settle_the_rest(&mut pairings, key.is_empty());
    pairings
}

fn same_headings(own: &Grid, other: &Grid) -> Vec<Option<usize>> {
    let is_same = |column: usize, theirs: usize| {
        let (one, another) = (own.cell(&own.header, column), other.cell(&other.header, theirs));
        one.to_lowercase() == another.to_lowercase() || loss::explaining(one, another) != 0
    };
    let (width, other_width) = (own.header.len(), other.header.len());
    let is_in_order = width == other_width && (0..width).all(|column| is_same(column, column));
    let only_one = |column| {
        let mut all = (0..other_width).filter(|&theirs| is_same(column, theirs));
        all.next().filter(|_| all.next().is_none())
    };
    (0..width).map(|column| if is_in_order { Some(column) } else { only_one(column) }).collect()
}

impl Join<'_> {
    fn column_of(&self, index: usize) -> Option<usize> {
        *self.columns.get(self.own.values.all[index].column as usize)?
    }

    /// The cells of the reference's `row` that the damaged cell at `index` may have been.
    fn counterparts(&self, index: usize, row: &RowCells) -> impl Iterator<Item = usize> + use<> {
        let (column, start) = (self.column_of(index), row.start);
        row.clone().filter(move |cell| column.is_none_or(|own| cell - start == own))
    }

    /// The one column that pairs most rows rightly, or else all those that are whole in both.
    fn key(&self) -> Vec<ColumnPair> {
        let is_whole = &self.is_whole;
        let named =
            self.columns.iter().enumerate().filter_map(|(own, other)| Some((own, (*other)?)));
        let named: Vec<_> = named.filter(|&(own, _)| is_whole[own]).collect();
        let any = (0..is_whole.len())
            .filter(|&own| is_whole[own] && self.columns.get(own).is_none_or(Option::is_none));
        let any: Vec<_> = any
            .take(MOST_UNNAMED)
            .flat_map(|own| {
                (0..self.other.header.len().min(MOST_UNNAMED)).map(move |other| (own, other))
            })
            .collect();
        let best = self.best_of(&named).or_else(|| self.best_of(&any));
        best.map_or(named, |best| vec![best])
    }

    fn best_of(&self, pairs: &[ColumnPair]) -> Option<ColumnPair> {
        let damaged = self.own.rows.iter().filter(|row| self.own.damaged_in(row).next().is_some());
        let damaged: Vec<_> = damaged.collect();
        let step = damaged.len().div_ceil(SAMPLED_ROWS).max(1);
        let sample: Vec<_> = damaged.into_iter().step_by(step).collect();
        let score = |pair: ColumnPair| {
            let rows = self.rows_by_key(&[pair], sample.iter().copied());
            let (mut paired, mut shared, mut fitting) = (0, 0, 0);
            for (row, theirs) in sample.iter().zip(rows).filter(|(_, theirs)| !theirs.is_empty()) {
                let fits = |index| {
                    let text = self.own.values.text(index);
                    let mut cells = self.counterparts(index, theirs[0]);
                    cells.any(|cell| loss::explaining(text, self.other.values.text(cell)) != 0)
                };
                (paired, shared) = (paired + 1, shared + usize::from(theirs.len() > 1));
                fitting += usize::from(self.own.damaged_in(row).any(fits));
            }
            // A column that repeats is a key only if its rows agree, as a customer's orders do.
            let is_key = shared * 10 <= paired || paired >= 5 && fitting * 10 >= paired * 9;
            (is_key && fitting > 0).then_some(((fitting, std::cmp::Reverse(shared)), pair))
        };
        pairs
            .iter()
            .rev()
            .filter_map(|&pair| score(pair))
            .max_by_key(|(score, _)| *score)
            .map(|own| own.1)
    }

    /// For each of the `rows`, the first few of the reference that have its key.
    fn rows_by_key<'a>(
        &self,
        key: &[ColumnPair],
        rows: impl Iterator<Item = &'a RowCells>,
    ) -> Vec<Vec<&RowCells>> {
        let (mut numbers, mut found) = (HashMap::default(), Vec::new());
        let number = |row| {
            let cells: Vec<_> = key.iter().map(|&(own, _)| self.own.cell(row, own)).collect();
            cells.iter().any(|cell| !cell.is_empty()).then(|| {
                let next = numbers.len();
                *numbers.entry(cells).or_insert(next)
            })
        };
        let wanted: Vec<_> = rows.map(number).collect();
        found.resize(numbers.len(), Vec::new());
        let mut cells = Vec::new();
        for row in &self.other.rows {
            cells.clear();
            cells.extend(key.iter().map(|&(_, other)| self.other.cell(row, other)));
            if let Some(&number) =
                numbers.get(&cells).filter(|&&own| found[own].len() <= MOST_ALIKE)
            {
                found[number].push(row);
            }
        }
        wanted
            .into_iter()
            .map(|number| number.map_or(Vec::new(), |own| found[own].clone()))
            .collect()
    }

    /// The columns before the key that name rows too: they never repeat, and most paired rows agree in them.
    fn other_keys(&self, key: &[ColumnPair], paired: &[(&RowCells, &RowCells)]) -> Vec<ColumnPair> {
        let &[(chosen, _)] = key else { return Vec::new() };
        let names_rows = |&(own, other): &ColumnPair| {
            let mut seen = HashSet::default();
            let agree = |(row, theirs): &&(&RowCells, &RowCells)| {
                self.own.cell(row, own) == self.other.cell(theirs, other)
            };
            self.is_whole[own]
                && paired.iter().filter(agree).count() * 2 > paired.len()
                && self.own.rows.iter().all(|row| seen.insert(self.own.cell(row, own)))
        };
        let before = self.columns.iter().take(chosen).enumerate();
        before.filter_map(|(own, other)| Some((own, (*other)?))).filter(names_rows).collect()
    }

    /// A value is sure if it is the only one of its row that fits, and its neighbours fit too.
    /// One that its row contradicts is left out.
    fn by_key(&self, key: &[ColumnPair]) -> Vec<Pairing> {
        let (own, other) = (self.own.values, self.other.values);
        let rows = || self.own.rows.iter().filter(|row| self.own.damaged_in(row).next().is_some());
        let has_same_header =
            key.iter().all(|&(own, other)| self.columns.get(own) == Some(&Some(other)));
        let (mut pairings, mut fits, mut numbers) = (Vec::new(), Vec::<Losses>::new(), Vec::new());
        let found = self.rows_by_key(key, rows());
        let paired = rows().zip(&found).filter_map(|(row, theirs)| Some((row, *theirs.first()?)));
        let other_keys = self.other_keys(key, &paired.collect::<Vec<_>>());
        for (row, mut theirs) in rows().zip(found) {
            theirs.retain(|theirs| {
                other_keys
                    .iter()
                    .all(|&(own, other)| self.own.cell(row, own) == self.other.cell(theirs, other))
            });
            if *row == self.own.header && has_same_header && !key.is_empty() {
                theirs = vec![&self.other.header];
            }
            for index in self.own.damaged_in(row) {
                let (text, mut texts, mut losses) = (own.text(index), Vec::new(), 0);
                if theirs.is_empty() || theirs.len() > MOST_ALIKE {
                    pairings.push(Pairing { index, texts, is_sure: false });
                    continue;
                }
                let cells = || theirs.iter().flat_map(|row| self.counterparts(index, row));
                if cells().any(|cell| other.text(cell) == text) {
                    continue;
                }
                let mut fitting = 0;
                for cell in cells() {
                    let (sound, fit) = (other.text(cell), loss::explaining(text, other.text(cell)));
                    (losses, fitting) = (losses | fit, fitting + usize::from(fit != 0));
                    if fit != 0 && texts.iter().all(|(known, _)| known != sound) {
                        texts.push((sound.to_owned(), cell));
                    }
                }
                let is_sure =
                    texts.len() == 1 && (fitting >= theirs.len() || loss::is_legible(text));
                // A question mark in a text that was plain is no misfit.
                if cells().any(|cell| !other.text(cell).is_ascii()) {
                    numbers.push((losses != 0).then_some(pairings.len()));
                    fits.push(losses);
                }
                pairings.extend((losses != 0).then_some(Pairing { index, texts, is_sure }));
            }
        }
        for (number, is_borne_out) in numbers.into_iter().zip(borne_out(&fits)) {
            number.into_iter().for_each(|own| pairings[own].is_sure &= is_borne_out);
        }
        pairings
    }

    /// Whether the other damaged cells of a cell's row fit the row of its `counterpart`.
    fn rows_agree(&self, index: usize, counterpart: usize) -> bool {
        let (row, theirs) = (self.own.row_of(index), self.other.row_of(counterpart));
        self.own.damaged_in(row).all(|index| {
            let text = self.own.values.text(index);
            let mut cells =
                self.counterparts(index, theirs).map(|cell| self.other.values.text(cell));
            cells.any(|sound| sound == text || loss::explaining(text, sound) != 0)
        })
    }

    /// By all of their column. With no row to go by, a value has to be legible and have no rival.
    fn settle_the_rest(&self, pairings: &mut [Pairing], has_no_key: bool) {
        let (own, other) = (self.own.values, self.other.values);
        let wanted =
            |index| (own.text(index), self.column_of(index).map_or(ANY_COLUMN, |own| own as u32));
        let open = pairings.iter().filter(|pairing| !pairing.is_sure);
        let rivals = other.rivals(&mut open.map(|pairing| wanted(pairing.index)), |text| text);
        for pairing in pairings.iter_mut().filter(|pairing| !pairing.is_sure) {
            let (text, column) = wanted(pairing.index);
            let found = rivals(text, column);
            let all = found.indexes;
            let has_row = match all[..] {
                [cell] if has_no_key => found.is_repeated || self.rows_agree(pairing.index, cell),
                _ => pairing.texts.len() == 1,
            };
            if pairing.texts.is_empty() {
                let fitting =
                    all.iter().filter(|&&cell| loss::explaining(text, other.text(cell)) != 0);
                pairing.texts.extend(fitting.map(|&cell| (other.text(cell).into(), cell)));
            }
            pairing.is_sure =
                has_row && all.len() == 1 && pairing.texts.len() == 1 && loss::is_legible(text);
        }
    }
}

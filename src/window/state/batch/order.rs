//! The order in which the list shows its files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::ListedFile;
use super::overview::{CauseGroup, by_cause};
use crate::report::summary::{Grade, ListedCause};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sorting {
    #[default]
    AsFound,
    Name,
    Encoding,
    Verdict,
    Questions,
}

impl Sorting {
    pub const ALL: [Self; 5] =
        [Self::AsFound, Self::Name, Self::Encoding, Self::Verdict, Self::Questions];

    pub fn title(self) -> &'static str {
        match self {
            Self::AsFound => "In their own order",
            Self::Name => "By name",
            Self::Encoding => "By encoding",
            Self::Verdict => "Worst first",
            Self::Questions => "Most to review first",
        }
    }
}

#[derive(Default)]
pub struct Order {
    pub sorting: Sorting,
    /// The cause that the list is narrowed to.
    pub cause: Option<ListedCause>,
    pub places: Vec<usize>,
    pub groups: Vec<CauseGroup>,
    /// How many files have each grade that any has as its worst, the worst first.
    pub grades: Vec<(Grade, usize)>,
    pub(super) is_stale: bool,
}

impl Order {
    pub(super) fn sort_by(&mut self, sorting: Sorting) {
        (self.sorting, self.is_stale) = (sorting, true);
    }

    pub(super) fn narrow(&mut self, cause: Option<ListedCause>) {
        (self.cause, self.is_stale) = (cause, true);
    }

    pub(super) fn refresh(&mut self, files: &[ListedFile]) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let judged = |place: usize| files[place].judged.as_ref();
        self.groups = by_cause(files);
        let mut grades = BTreeMap::new();
        files.iter().for_each(|file| *grades.entry(file.grade()).or_default() += 1);
        self.grades = grades.into_iter().collect();
        let is_shown =
            |group: &&CauseGroup| self.cause.as_ref().is_none_or(|cause| group.cause == *cause);
        let shown = self.groups.iter().filter(is_shown);
        let (places, mut seen) = (shown.flat_map(|group| &group.places).copied(), HashSet::new());
        self.places = places.filter(|&place| seen.insert(place)).collect();
        if self.sorting != Sorting::Verdict {
            self.places.sort();
        }
        match self.sorting {
            Sorting::AsFound => {}
            Sorting::Verdict => self.places.sort_by_key(|&place| files[place].grade()),
            Sorting::Name => {
                self.places.sort_by_cached_key(|&place| files[place].found.name.to_lowercase())
            }
            Sorting::Encoding => self.places.sort_by_key(|&place| {
                judged(place)
                    .and_then(|judged| judged.encoding)
                    .map_or("~", |charset| charset.name())
            }),
            Sorting::Questions => self
                .places
                .sort_by_key(|&place| Reverse(judged(place).map(|judged| judged.questions))),
        }
    }
}

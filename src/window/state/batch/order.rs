//! The order in which the list shows its files.

use std::cmp::Reverse;

use super::ListedFile;
use super::overview::{CauseGroup, MainCause, by_cause};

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
    pub cause: Option<MainCause>,
    pub places: Vec<usize>,
    pub groups: Vec<CauseGroup>,
    pub(super) is_stale: bool,
}

impl Order {
    pub(super) fn sort_by(&mut self, sorting: Sorting) {
        (self.sorting, self.is_stale) = (sorting, true);
    }

    pub(super) fn narrow(&mut self, cause: Option<MainCause>) {
        (self.cause, self.is_stale) = (cause, true);
    }

    pub(super) fn refresh(&mut self, files: &[ListedFile]) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let judged = |place: usize| files[place].judged.as_ref();
        self.groups = by_cause(files);
        let is_shown =
            |group: &&CauseGroup| self.cause.as_ref().is_none_or(|cause| group.cause == *cause);
        let shown = self.groups.iter().filter(is_shown);
        self.places = shown.flat_map(|group| &group.places).copied().collect();
        if self.sorting != Sorting::Verdict {
            self.places.sort();
        }
        match self.sorting {
            Sorting::AsFound | Sorting::Verdict => {}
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

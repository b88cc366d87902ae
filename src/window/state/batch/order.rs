//! The order in which the list shows its files, and their count by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Listed;
use crate::report::verdict::Tone;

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
    pub cause: Option<String>,
    pub places: Vec<usize>,
    /// The commonest first.
    pub causes: Vec<(String, u64)>,
    pub(super) is_stale: bool,
}

impl Order {
    pub(super) fn sort_by(&mut self, sorting: Sorting) {
        (self.sorting, self.is_stale) = (sorting, true);
    }

    pub(super) fn narrow(&mut self, cause: Option<String>) {
        (self.cause, self.is_stale) = (cause, true);
    }

    pub(super) fn refresh(&mut self, files: &[Listed]) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let judged = |place: usize| files[place].judged.as_ref();
        let mut causes = BTreeMap::<&str, u64>::new();
        (0..files.len())
            .filter_map(judged)
            .for_each(|judged| *causes.entry(&judged.cause).or_default() += 1);
        self.causes = causes.into_iter().map(|(cause, count)| (cause.into(), count)).collect();
        self.causes.sort_by_key(|(_, count)| Reverse(*count));
        let is_shown = |&place: &usize| {
            self.cause
                .as_ref()
                .is_none_or(|cause| judged(place).is_some_and(|judged| judged.cause == *cause))
        };
        self.places = (0..files.len()).filter(is_shown).collect();
        let gravity = |tone| {
            [Tone::Fine, Tone::Neutral, Tone::Fixable, Tone::Damaged]
                .iter()
                .position(|&other| other == tone)
        };
        match self.sorting {
            Sorting::AsFound => {}
            Sorting::Name => {
                self.places.sort_by_cached_key(|&place| files[place].found.name.to_lowercase())
            }
            Sorting::Encoding => self.places.sort_by_key(|&place| {
                judged(place)
                    .and_then(|judged| judged.encoding)
                    .map_or("~", |charset| charset.name())
            }),
            Sorting::Verdict => self
                .places
                .sort_by_key(|&place| Reverse(judged(place).map(|judged| gravity(judged.tone)))),
            Sorting::Questions => self
                .places
                .sort_by_key(|&place| Reverse(judged(place).map(|judged| judged.questions))),
        }
    }
}

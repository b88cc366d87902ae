//! Why a value stays as it is, though it is garbled.

use crate::format::{Path, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// The user has taken its change back.
    Reverted,
    /// It would be the same as another key.
    Key,
    /// Its column lacks the letters or the room, and cannot be given them.
    Column,
    /// It is one of the values that its column's type lists.
    Choice,
    /// A check, a generated column or the partitions are worked out from its column.
    Computed,
    /// A view, a trigger or a constraint looks for it, with a string that stays.
    Quoted,
    /// It is such a string, and finds a value that stays.
    Search,
    /// The same value stays elsewhere in the dump.
    Joined,
    /// A program seems to quote it on purpose.
    Deliberate,
    /// It is serialised, with lengths in the legacy encoding of its column.
    Lengths,
}

/// Those with one cause.
#[derive(Clone, Debug, Default)]
pub struct Held {
    pub count: u64,
    /// The first few, and the first in each of a few more columns or paths.
    pub places: Vec<Place>,
}

impl Held {
    pub(in crate::issues) fn absorb(&mut self, later: Self) {
        const MOST_NAMED: usize = 10;
        self.count += later.count;
        for place in later.places {
            let is_new = |own: &Place| path(own) != path(&place);
            let most = if self.places.iter().all(is_new) { 2 * MOST_NAMED } else { MOST_NAMED };
            if self.places.len() < most && self.places.last() != Some(&place) {
                self.places.push(place);
            }
        }
    }
}

fn path(place: &Place) -> Option<&Path> {
    let Place::Path { path, .. } = place else { return None };
    Some(path)
}

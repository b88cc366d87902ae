//! What another copy has for the values that have lost letters.

use std::collections::BTreeMap;

use crate::format::Place;
use crate::read::source::Origin;

/// By the value's first byte.
pub type Fillings = BTreeMap<u64, Filling>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filling {
    pub before: String,
    pub place: Place,
    /// At least one. A sure filling has just one.
    pub found: Vec<FoundText>,
    /// Otherwise it is only offered.
    pub is_sure: bool,
}

/// A text that fits, and where the other copy has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundText {
    pub text: String,
    pub origin: Origin,
    pub place: Place,
}

impl Filling {
    /// With what another text has for the same value. Two that are sure have to agree.
    pub(in crate::issues) fn joined_to(mut self, mut known: Self) -> Self {
        if self.is_sure != known.is_sure {
            return if self.is_sure { self } else { known };
        }
        self.found.retain(|new| known.found.iter().all(|own| own.text != new.text));
        known.is_sure &= self.found.is_empty();
        known.found.append(&mut self.found);
        known
    }
}

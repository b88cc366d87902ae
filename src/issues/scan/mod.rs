//! Searching values for repairs, with the rest of the text as evidence.

pub(super) mod characters;
pub(super) mod diagnoser;

//! Searching values for repairs, with the rest of the text as evidence.

pub(super) mod diagnoser;
pub(super) mod evidence;

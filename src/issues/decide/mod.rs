//! What becomes of each value.

pub(super) mod columns;
pub(super) mod corrector;
mod deliberate;
pub(super) mod holds;
pub(super) mod keys;
mod matches;
pub(super) mod picking;
pub(super) mod serialised;

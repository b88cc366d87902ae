//! What becomes of each value.

pub(super) mod columns;
pub(super) mod corrector;
pub(super) mod holds;
pub(super) mod keys;
pub(super) mod picking;
pub(super) mod serialised;

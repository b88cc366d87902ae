//! What becomes of each value.

pub(super) mod columns;
pub(super) mod corrector;
mod deliberate;
pub(super) mod holds;
pub(super) mod keys;
pub(super) mod limits;
pub(super) mod lookahead;
pub(super) mod lookup;
mod matches;
mod on_purpose;
pub(super) mod picking;
pub(super) mod serialised;
pub(super) mod spread;
pub(super) mod structure;
mod symptoms;

//! The odds of each attempt, and which of them is sure.

#[cfg(feature = "internals")]
pub(super) mod fitting;
pub(super) mod measures;
pub(super) mod search;
pub(super) mod weights;

//! The odds of each attempt, and which of them is sure.

pub(super) mod decide;
#[cfg(feature = "internals")]
pub(super) mod fitting;
pub(super) mod measures;
pub(super) mod weights;

//! Cheap tests, which spare most texts the search.

pub(super) mod cleared;
pub(super) mod gaps;
pub(super) mod sampled;
pub(super) mod settled;

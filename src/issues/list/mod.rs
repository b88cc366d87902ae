//! What a run finds and does, for those who report on it.

pub(super) mod questions;
pub(super) mod record;
pub(super) mod review;
pub(super) mod tally;
pub(super) mod vocabulary;

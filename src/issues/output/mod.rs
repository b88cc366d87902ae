//! The text that a plan gives.

pub(super) mod opening;
pub(super) mod rewrite;
mod rows;
pub(super) mod run;

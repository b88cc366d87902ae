//! The text that a plan gives.

mod copier;
pub(super) mod opening;
pub(super) mod rewrite;
mod rows;
pub(super) mod run;
pub(super) mod survey;

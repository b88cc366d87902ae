//! The text that a plan gives.

use crate::issues::{Refusal, Tally};

mod copier;
pub(super) mod opening;
pub(super) mod rewrite;
mod rows;
pub(super) mod run;
pub(super) mod splices;
pub(super) mod survey;

#[derive(Default)]
pub(in crate::issues) struct Done {
    /// `None` if it is the block's own.
    pub text: Option<String>,
    pub tally: Tally,
    pub refusal: Option<Refusal>,
}

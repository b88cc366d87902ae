//! What a run finds and does, for those who report on it.

pub(super) mod case;
pub(super) mod counts;
pub(super) mod hold;
pub(super) mod issue;
pub(super) mod issues;
pub(super) mod lines;
pub(super) mod questions;
pub(super) mod record;
pub(super) mod symptom;
pub(super) mod tally;
pub(super) mod vocabulary;

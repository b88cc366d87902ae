//! The ways in which a text could have been garbled, each undone as an attempt.

pub(super) mod altered;
pub(super) mod attempt;
pub(super) mod dropped;
pub(super) mod escapes;
pub(super) mod expected;
pub(super) mod fonts;
pub(super) mod legacy;
pub(super) mod mangled;
mod replay;
pub(super) mod sequences;
pub(super) mod words;

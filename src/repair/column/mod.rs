//! The values of a column, as evidence about each other.

pub(super) mod disguises;
mod established;
mod judged;
pub(super) mod kin;
pub(super) mod precedents;
pub(super) mod settled;
mod spellings;

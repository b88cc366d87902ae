//! The values of a column, as evidence about each other.

pub(super) mod established;
pub(super) mod kin;
pub(super) mod precedents;
pub(super) mod spellings;

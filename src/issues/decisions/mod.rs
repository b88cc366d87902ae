//! What the user has said about values, and how such a value is known again.

pub(super) mod answers;
pub(super) mod column_keys;
pub(super) mod fillings;
pub(super) mod ignored;
pub(super) mod neighbours;
pub(super) mod row_keys;
pub(super) mod rulings;

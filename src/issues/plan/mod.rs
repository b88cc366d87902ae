//! What the user has chosen, joined with a document and a destination.

pub(super) mod choices;
pub(super) mod combining;
pub(super) mod destination;
pub(super) mod evidence;
pub(super) mod resolved;

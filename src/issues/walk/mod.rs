//! Working through a source in blocks of whole values.

pub(super) mod block;
pub(super) mod blocks;
pub(super) mod site;

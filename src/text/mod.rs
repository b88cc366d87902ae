//! What is known about characters and writing, whatever they came from.

pub mod fonts;
pub mod language;
pub mod memo;
pub mod meta_keys;
pub mod misreading;
pub mod mixups;
pub mod odds;
pub mod unicode;

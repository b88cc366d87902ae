//! What is known about characters and writing, whatever they came from.

pub mod fonts;
pub mod language;
pub mod memo;
pub mod misreading;
pub mod mixups;
pub mod unicode;

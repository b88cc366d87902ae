//! From a path, a URL or a paste to bytes, and from bytes to characters.

pub mod charset;
pub mod container;
pub mod dump;
pub mod error;
pub mod font;
pub mod input;
mod origin;
#[cfg(feature = "export")]
pub mod project;
pub mod search;
pub mod source;

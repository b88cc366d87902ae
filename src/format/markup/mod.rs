//! HTML and XML: text and attributes are values, and those with the same element path are kin.

mod elements;
pub(super) mod entities;
mod faces;
pub(super) mod html;
pub(super) mod selector;
pub(super) mod tokens;
pub(super) mod xml;

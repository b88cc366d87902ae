//! The words for what the folders above find. Those hold facts, and no sentences.

mod charsets;
mod cleaning;
mod combining;
mod containers;
mod decisions;
mod declarations;
mod detection;
mod exporting;
#[cfg(feature = "cli")]
mod fixing;
mod headers;
mod mail;
mod members;
mod reading;
mod repairs;
mod symptoms;
mod syntax;
mod tables;
mod workbooks;

pub use charsets::{category, unit_name};
pub use exporting::lost_warning;
pub use tables::separator_name;

//! Everything around the views.

pub mod banner;
pub mod character;
pub mod evidence;
mod explanations;
pub mod files;
pub mod issue;
pub mod lesson;
pub mod maker;
pub mod overview;
pub mod pasted;
pub mod playground;
pub mod portrait;
pub mod presenter;
mod reading_entry;
pub mod readings;
pub mod search;
pub mod sides;
pub mod status;
mod story;
pub mod toolbar;
pub mod welcome;

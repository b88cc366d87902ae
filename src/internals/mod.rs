//! What the fuzz targets, benchmarks and tools need from inside. No part of the API.

pub mod containers;
pub mod formats;
pub mod properties;
#[cfg(feature = "internals")]
pub use crate::identify::detect::{READING_MEASURE_NAMES, describe_readings};
#[cfg(feature = "internals")]
pub use crate::repair::{MEASURE_NAMES, describe_candidates};
#[cfg(feature = "gui")]
pub use crate::window::ui::headless::Headless;

//! Finds the encoding of bytes, undoes mojibake, and writes clean UTF-8.
//!
//! These are the four jobs of the `mojiscope` program, with the same results:
//! [`detect()`], [`repair()`], [`clean()`] and [`export()`].
//! [`members()`] lists what a container holds, and [`changes()`] what an export would change.
//! [`repair_all()`] takes a column, and [`decode()`] and [`open()`] give bytes as repaired text.
//!
//! With `default-features = false` there is only what needs no file, which builds quickly. The feature
//! `export` adds the rest of the library, `cli` the command line too, and `gui` its window.
//!
//! ```
//! let scraped = "cafÃ© crÃ¨me\u{200B}";
//! let repaired = mojiscope::repair(scraped);
//! assert_eq!(mojiscope::clean(&repaired.text).text, "café crème");
//! ```

// Parts of the core serve only the window. The build with it finds dead code.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod api;
mod base;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "export")]
mod format;
mod identify;
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "export")]
mod issues;
mod read;
mod repair;
#[cfg(feature = "export")]
mod report;
/// Only the words that `detect`, `repair` and `clean` need.
#[cfg(not(feature = "export"))]
mod report {
    pub mod phrase;
    mod wording {
        mod charsets;
        mod cleaning;
        mod members;
        mod reading;
        mod repairs;
    }
}
mod text;
#[cfg(feature = "gui")]
mod window;
#[cfg(feature = "export")]
mod write;

pub use api::*;
#[cfg(feature = "cli")]
pub use cli::{export_flags, export_with_flags, run_command};

/// For `main.rs`. No part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn run() -> std::process::ExitCode {
    run_command(std::env::args_os().skip(1)).into()
}

/// A property test runner that tries the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

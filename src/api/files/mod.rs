//! The part of the library that reads and writes files.

mod changes;
mod export;
mod members;

pub use changes::{Change, changes};
pub use export::{ExportError, ExportErrorKind, ExportFormat, ExportOptions, Exported, export};
pub use members::{Member, members};

//! The part of the library that reads and writes files.

mod changes;
mod combine;
mod export;
mod members;
mod reading;
mod system;

pub use changes::{Change, changes};
pub use combine::{Combined, combine};
pub use export::{ExportError, ExportErrorKind, ExportFormat, ExportOptions, Exported, export};
pub use members::{Member, members};
pub use reading::{TextPieces, decode, open};
pub use system::SystemFault;

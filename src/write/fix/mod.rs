//! Changing files where they lie: only the damage, and only once the original is kept.

mod correction;
mod encoding;
mod glance;
mod originals;
mod patch;
mod recovery;

pub use correction::{Correction, FileFix, FixFault, Fixer, Impediment, Remaining};
pub use glance::is_binary;
pub use originals::{FixRun, KeepFault, Originals, Undone};
pub use patch::{changed_lines, patch};
pub use recovery::{Recovery, Supplier};

//! Writing an export: all of it or nothing.

mod changes;
mod codes;
mod columns;
pub mod combine;
mod container;
mod delivery;
mod draft;
#[cfg(feature = "cli")]
pub mod fix;
mod item;
mod landing;
mod many;
mod modes;
mod paths;
mod ready;
mod remark;
mod subject;
mod text;
mod workbook;

pub use changes::{
    ChangeList, ChangeLog, ChangeReason, ContainerChange, ContainerPlace, Listed, Respelling,
    Unlanded,
};
pub use container::book::{Hindrance, MacroFault, RepairedWorkbook};
pub use container::{ContainerWriter, Rewritten, WriteBack, mail, writer_of};
pub use delivery::{DeliveryError, save, save_about, save_together};
pub use draft::{WriteFault, discard_drafts, is_same_file};
pub use item::{Item, Skip, items_of};
pub use many::{Folder, ItemOutcome, Report};
#[cfg(any(test, feature = "internals"))]
pub use paths::Paths;
pub use remark::{ExportRemark, HeaderDoubt, Obstacle};
pub use subject::{LeftOut, Subject, Unfit, Wanted};
pub use text::write;

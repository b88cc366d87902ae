//! Words for containers, and for exports of many texts.

use std::fmt;

use crate::explain::phrase::{self, count, number};
use crate::format::Place;
use crate::read::container::{DEEPEST, Fault, Kind, MOST_CELLS, MOST_MEMBERS};
use crate::read::source::Origin;

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
Self::NotAContainer => "it has no members, since it is no ZIP file, workbook, message, HAR or WARC".into(),
Self::NoSuchMember { wanted, members } => format!("“{wanted}” is none of its {}. mojiscope list names them", count(*members as u64, "member")),
Self::TooMany => format!("it has more than the limit of {} members", number(MOST_MEMBERS as u64)),
Self::TooDeep => format!("it lies inside {DEEPEST} other containers, which is the limit"),
Self::TooLarge { limit } => format!("it unpacks to more than the limit of {}", phrase::size(*limit)),
Self::TooManyCells => format!("from A1 to its last cell it has more than the limit of {} cells", number(MOST_CELLS)),
Self::Damaged => "it is damaged or cut short".into(),
Self::UnreadWorkbook => "the workbook is damaged or has a password. If your spreadsheet opens it, save it as .xlsx with no password".into(),
Self::BreaksOff { members } => format!("it is damaged or cut short after {}", count(*members as u64, "member")),
Self::NoDirectory => "its end is missing or damaged, so there may have been more members".into(),
Self::Encrypted => "it is encrypted. Unpack it with its password first".into(),
Self::UnknownPacking => "it is packed in a way that Mojiscope does not read. Unpack it with another program first".into(),
Self::Shadowed => "two members of the archive have the same name. Unpack it with another program first".into(),
Self::UnreadName => "a name in it would lose characters. Choose another encoding for the names".into(),
Self::NotRecorded => "the HAR was saved without this response's body".into(),
})
    }
}

impl Kind {
    /// What one of its members is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Zip => "file",
            Self::Workbook | Self::OtherWorkbook => "sheet",
            Self::Mail => "part",
            Self::Har | Self::Warc => "response",
        }
    }
}

impl Origin {
    /// A sheet is named with its cells instead.
    pub fn path_for_scripts(&self) -> String {
        match self {
            Self::StandardInput => "-".into(),
            Self::Member { container, .. } if self.sheet().is_some() => {
                container.path_for_scripts()
            }
            other => other.full_name(),
        }
    }
}

impl Place {
    /// Like [`Self::key`], with any sheet before it.
    pub fn key_in(&self, origin: &Origin) -> String {
        origin.sheet().map_or_else(|| self.key(), |sheet| format!("{sheet}!{}", self.key()))
    }
}

//! Words for the members of containers, and for why they cannot be read.

use std::fmt;

use crate::read::container::{CONTAINERS, DEEPEST, Fault, MOST_MEMBERS, MemberKind};
use crate::report::phrase::{self, count, number};

impl MemberKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Sheet => "sheet",
            Self::Part => "part",
            Self::Response => "response",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NotAContainer => format!("it has no members, since it is no {}", any_container()),
            Self::NoSuchMember { wanted, members } => format!("“{wanted}” is none of its {}. mojiscope list names them", count(*members as u64, "member")),
            Self::TooMany => format!("it has more than the limit of {} members", number(MOST_MEMBERS as u64)),
            Self::TooDeep => format!("it lies inside {DEEPEST} other containers, which is the limit"),
            Self::TooLarge { limit } => format!("it unpacks to more than the limit of {}", phrase::size(*limit)),
            Self::TooManyCells { limit } => format!("from A1 to its last cell it has more than the limit of {} cells", number(*limit)),
            Self::Damaged => "it is damaged or cut short".into(),
            Self::UnreadWorkbook => "the workbook is damaged or has a password. If your spreadsheet opens it, save it as .xlsx with no password".into(),
            Self::BreaksOff { members } => format!("it is damaged or cut short after {}", count(*members as u64, "member")),
            Self::NoDirectory => "its end is missing or damaged, so there may have been more members".into(),
            Self::Encrypted => "it is encrypted. Unpack it with its password first".into(),
            Self::UnknownPacking(method) => format!("it is packed {} that Mojiscope does not read. Unpack it with another program first", packing(*method)),
            Self::Shadowed => "two members of the archive have the same name. Unpack it with another program first".into(),
            Self::UnreadName => "a name in it would lose characters. Choose another encoding for the names".into(),
            Self::NotRecorded => "the HAR was saved without this response's body".into(),
            Self::SameName(name) => format!("two of its members would both be called “{name}”. Export them into a folder, where one gets a number"),
            Self::LegacyComment(name) => format!("the comment on “{name}” is not UTF-8, and a copy would garble it. Export the members into a folder"),
            Self::SeveralTexts(MemberKind::File) => "it is an archive of several texts, not one text".into(),
            Self::SeveralTexts(MemberKind::Part) => "several of its parts are tables or pages".into(),
            Self::SeveralTexts(kind) => format!("it has several {}s, not one text", kind.noun()),
            Self::NoText(MemberKind::Part) => "none of its parts is the table or the page that is asked for".into(),
            Self::NoText(kind) => format!("it has no {} that is text", kind.noun()),
            Self::AllHidden => "all of its sheets are hidden".into(),
            Self::NotWritten(name) => format!("a {name} is a record of what was sent, which Mojiscope does not rewrite"),
        })
    }
}

fn packing(method: Option<u16>) -> String {
    let name = match method {
        Some(1..=6 | 10) => "an old PKZIP method",
        Some(12) => "bzip2",
        Some(14 | 95) => "LZMA",
        Some(20 | 93) => "Zstandard",
        Some(98) => "PPMd",
        Some(other) => return format!("by a method (number {other})"),
        None => return "in a way".into(),
    };
    format!("with {name}, in a way")
}

fn any_container() -> String {
    let mut names: Vec<_> = CONTAINERS.iter().map(|format| format.name()).collect();
    names.dedup();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

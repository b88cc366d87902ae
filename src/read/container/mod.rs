//! Files that hold other texts: archives, workbooks, mail and crawls.

mod archive;
pub mod folder;
mod har;
pub mod mail;
mod salvage;
mod warc;
mod workbook;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

pub use archive::{Directory, open as open_archive};
pub use mail::Word;
pub use workbook::{MOST_CELLS, package, xml};

use super::error::{Cause, Damage, ReadError};
use super::input::{Input, Metered};
use super::source::{Origin, Source};
use crate::base::job::Progress;
use crate::base::span::Span;

pub const MOST_MEMBERS: usize = 200_000;
/// How many containers can be inside each other.
pub const DEEPEST: usize = 4;
/// All of an archive may unpack to this many times the size limit.
pub const SIZE_LIMITS_IN_ALL: u64 = 16;
/// A message, or an entry of a HAR, is held in memory.
pub const LARGEST_HELD: u64 = 128 << 20;
/// How many bytes a container is recognised by.
const HEAD: u64 = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    /// `.xlsx`.
    Workbook,
    /// One whose cells can only be read.
    OtherWorkbook,
    Mail,
    Har,
    Warc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    NotAContainer,
    NoSuchMember {
        wanted: String,
        members: usize,
    },
    TooMany,
    TooDeep,
    TooLarge {
        limit: u64,
    },
    TooManyCells,
    Damaged,
    UnreadWorkbook,
    /// Nothing after this many members can be made out.
    BreaksOff {
        members: usize,
    },
    /// An archive's list of its members is missing, so these are the ones that were found.
    NoDirectory,
    Encrypted,
    /// With the number that ZIP gives the method.
    UnknownPacking(Option<u16>),
    /// A later member of the archive has the same name.
    Shadowed,
    /// The encoding that was taken for an archive's names cannot read one of them.
    UnreadName,
    /// The HAR has no body for it.
    NotRecorded,
    /// Two names of an archive would become this one.
    SameName(String),
    /// The comment on this member of an archive would be garbled in a copy.
    LegacyComment(String),
    /// One text is wanted, and it has several that would do.
    SeveralTexts(Kind),
    NoText(Kind),
    /// Every sheet is hidden.
    AllHidden,
    /// The destination is named as a crawl, which is not written.
    NotWritten(Kind),
}

/// How many records of each type a crawl has that are no responses, and so no members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OtherRecords(pub BTreeMap<&'static str, u64>);

impl From<Fault> for Cause {
    fn from(fault: Fault) -> Self {
        Self::Container(fault)
    }
}

pub enum Name {
    Known(String),
    /// An archive's, in an encoding that nothing names.
    Unlabelled(Vec<u8>),
    Words(Vec<Word>),
}

/// What is needed to get a member's bytes.
pub struct Opening<'a> {
    pub origin: &'a Origin,
    pub size_limit: u64,
    pub progress: &'a Progress,
}

type Opener = dyn Fn(&Opening) -> Result<Input, Cause> + Send + Sync;

/// Gets a member's bytes, when they are wanted. Only its clones are equal to it.
#[derive(Clone)]
pub struct Content(Arc<Opener>);

impl Content {
    pub fn new(open: impl Fn(&Opening) -> Result<Input, Cause> + Send + Sync + 'static) -> Self {
        Self(Arc::new(open))
    }

    pub fn open(&self, opening: &Opening) -> Result<Input, ReadError> {
        (self.0)(opening).map_err(|cause| ReadError::new(opening.origin, cause))
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Content")
    }
}

pub struct Entry {
    pub name: Name,
    pub subject: Option<Vec<Word>>,
    /// Roughly, in bytes.
    pub size: u64,
    /// A sheet that its spreadsheet does not show.
    pub is_hidden: bool,
    pub content: Content,
}

impl Entry {
    fn new(name: Name, size: u64, content: Content) -> Self {
        Self { name, subject: None, size, is_hidden: false, content }
    }

    fn unreadable(name: Name, fault: Fault) -> Self {
        Self::new(name, 0, Content::new(move |_| Err(fault.clone().into())))
    }
}

/// An error ends the listing.
pub type Visitor<'a> = dyn FnMut(Entry) -> Result<(), Cause> + 'a;

#[derive(Clone, Debug)]
pub struct Container {
    pub source: Source,
    pub kind: Kind,
}

impl Container {
    pub fn recognise(source: &Source) -> Option<Self> {
        let head = source.peek(Span::at(0, HEAD));
        let extension =
            source.origin().file_name().and_then(|name| name.extension()).unwrap_or_default();
        let is_named =
            |known: &str| known.split(' ').any(|known| extension.eq_ignore_ascii_case(known));
        let kind = match head[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => archive::kind(source, &head)?,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                is_named("xls xlsx xlsm").then_some(Kind::OtherWorkbook)?
            }
            _ if warc::starts(source) => Kind::Warc,
            // Its first record may be the damaged one.
            [0x1F, 0x8B, ..] => is_named("warc").then_some(Kind::Warc)?,
            _ if is_named("har") || har::starts(&head) => Kind::Har,
            _ => (is_named("eml mbox mbx mht mhtml") && mail::may_start(&head)
                || !is_named("txt csv md log patch diff") && mail::starts(&head))
            .then_some(Kind::Mail)?,
        };
        Some(Self { source: source.clone(), kind })
    }

    /// Gives `visit` each entry as it is found. After an error, those that it has had can still be read.
    pub fn list(
        &self,
        size_limit: u64,
        progress: &Progress,
        visit: &mut Visitor,
    ) -> Result<OtherRecords, ReadError> {
        let (source, mut members, mut others) = (&self.source, 0, OtherRecords::default());
        let mut counting = |entry| {
            members += 1;
            if members > MOST_MEMBERS { Err(Fault::TooMany.into()) } else { visit(entry) }
        };
        let listed = match self.kind {
            _ if depth(source.origin()) >= DEEPEST => Err(Fault::TooDeep.into()),
            Kind::Zip => archive::list(source, size_limit, progress, &mut counting),
            Kind::Workbook | Kind::OtherWorkbook => workbook::list(source, &mut counting),
            Kind::Mail => mail::list(source, progress, &mut counting),
            Kind::Har => har::list(source, progress, &mut counting),
            Kind::Warc => warc::list(source, size_limit, progress, &mut others, &mut counting),
        };
        listed.map(|()| others).map_err(|cause| match damage_or(cause) {
            Cause::Container(Fault::Damaged) if members > 0 => {
                source.error(Fault::BreaksOff { members }.into())
            }
            other => source.error(other),
        })
    }
}

fn depth(origin: &Origin) -> usize {
    if let Origin::Member { container, .. } = origin { 1 + depth(container) } else { 0 }
}

fn report(progress: &Progress, done: u64, source: &Source) -> Result<(), Cause> {
    progress.report(done, source.len()).map_err(|_| Cause::Cancelled)
}

/// A library tells of bad data with an error that does not come from the system.
fn damage_or(cause: Cause) -> Cause {
    match cause {
        Cause::System(error)
            if error.raw_os_error().is_none() && error.kind() != io::ErrorKind::BrokenPipe =>
        {
            Fault::Damaged.into()
        }
        other => other,
    }
}

impl Opening<'_> {
    /// Takes the member's bytes out of `container`.
    fn keep(
        &self,
        container: &Source,
        stream: impl Read,
        damage: Option<Damage>,
    ) -> Result<Input, Cause> {
        self.keep_with_mode(container, stream, damage, None)
    }

    /// For a member that has a Unix `mode` of its own.
    fn keep_with_mode(
        &self,
        container: &Source,
        stream: impl Read,
        damage: Option<Damage>,
        mode: Option<u32>,
    ) -> Result<Input, Cause> {
        let stream =
            Metered { inner: stream, read: 0, limit: self.size_limit, progress: self.progress };
        container
            .derive_as(self.origin, container.access().of_member(mode), stream, damage)
            .map(Input::plain)
            .map_err(|error| damage_or(error.cause))
    }
}

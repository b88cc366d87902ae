//! Files that hold other texts: archives, workbooks, mail and crawls.
//!
//! To add one, implement [`ContainerFormat`] in a new module, and list it in [`CONTAINERS`].
//! It is then read everywhere. `write/container` has those that can also be written back.

#[cfg(feature = "export")]
pub mod archive;
pub mod dbase;
#[cfg(feature = "export")]
pub mod folder;
#[cfg(feature = "export")]
mod har;
pub mod mail;
mod member;
pub mod records;
#[cfg(feature = "export")]
mod warc;
#[cfg(feature = "export")]
mod workbook;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;

pub use member::{HeaderWord, Opener, Opening, StoredMember, StoredName};
#[cfg(feature = "export")]
pub use workbook::{Xlsx, package, xml};

pub use super::error::Fault;
use super::error::{ReadCause, ReadError, damage_or};
pub use super::origin::MemberKind;
use super::source::{Origin, Source};
use crate::base::job::Progress;
use crate::base::span::Span;

/// The first that recognises a file reads it.
pub static CONTAINERS: &[&dyn ContainerFormat] = &[
    #[cfg(feature = "export")]
    &workbook::Xlsx,
    #[cfg(feature = "export")]
    &workbook::OtherWorkbook,
    #[cfg(feature = "export")]
    &archive::Zip,
    #[cfg(feature = "export")]
    &warc::Warc,
    #[cfg(feature = "export")]
    &har::Har,
    &mail::Mail,
];

pub const MOST_MEMBERS: usize = 200_000;
/// How many containers can be inside each other.
pub const DEEPEST: usize = 4;
/// All of an archive may unpack to this many times the size limit.
pub const SIZE_LIMITS_IN_ALL: u64 = 16;
/// A message, or an entry of a HAR, is held in memory.
pub const LARGEST_HELD: u64 = 128 << 20;
/// How many bytes a container is recognised by.
const HEAD: u64 = 4 << 10;

pub trait ContainerFormat: Any + Debug + Sync {
    /// What such a file is called, to follow "a".
    fn name(&self) -> &'static str;

    fn member_kind(&self) -> MemberKind;

    fn recognises(&self, file: &Probe) -> bool;

    /// Adds each member to the `listing` as it is found, without reading its content.
    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause>;

    /// Whether it wants a compressed file as it is, to unpack it a member at a time.
    fn unpacks_itself(&self) -> bool {
        false
    }
}

/// A file that may be a container.
pub struct Probe<'a> {
    pub source: &'a Source,
    /// Its first bytes.
    pub head: Vec<u8>,
}

impl Probe<'_> {
    /// Whether it has one of the `extensions`, which have spaces between them.
    fn is_named(&self, extensions: &str) -> bool {
        let own = self.source.origin().file_name().and_then(|name| name.extension());
        own.is_some_and(|own| extensions.split(' ').any(|known| own.eq_ignore_ascii_case(known)))
    }

    fn is_zip(&self) -> bool {
        matches!(self.head[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
    }

    /// As old Office files are, and workbooks with a password.
    fn is_compound_file(&self) -> bool {
        self.head.starts_with(&[0xD0, 0xCF, 0x11, 0xE0])
    }

    fn is_gzip(&self) -> bool {
        self.head.starts_with(&[0x1F, 0x8B])
    }

    /// Whether its signature rules out a format that is text, whatever its name says.
    fn is_binary(&self) -> bool {
        self.is_zip() || self.is_compound_file() || self.is_gzip()
    }
}

/// How many records of each type a crawl has that are no responses, and so no members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OtherRecords(pub BTreeMap<&'static str, u64>);

/// An error ends the listing.
type Visitor<'a> = dyn FnMut(StoredMember) -> Result<(), ReadCause> + 'a;

/// Takes the members of a container as its format finds them.
pub struct Listing<'a> {
    /// The most that one member may unpack to.
    pub size_limit: u64,
    pub progress: &'a Progress,
    pub others: OtherRecords,
    members: usize,
    visit: &'a mut Visitor<'a>,
}

impl Listing<'_> {
    pub fn add(&mut self, member: StoredMember) -> Result<(), ReadCause> {
        self.members += 1;
        if self.members > MOST_MEMBERS { Err(Fault::TooMany.into()) } else { (self.visit)(member) }
    }

    /// Fails if the listing has been cancelled.
    pub fn report(&self, offset: u64, source: &Source) -> Result<(), ReadCause> {
        self.progress.report(offset, source.len()).map_err(|_| ReadCause::Cancelled)
    }
}

#[derive(Clone, Debug)]
pub struct Container {
    pub source: Source,
    pub format: &'static dyn ContainerFormat,
    pub kind: MemberKind,
}

impl Container {
    pub fn new(source: Source, format: &'static dyn ContainerFormat) -> Self {
        Self { source, format, kind: format.member_kind() }
    }

    pub fn recognise(source: &Source) -> Option<Self> {
        let file = Probe { source, head: source.peek(Span::at(0, HEAD)) };
        let format = CONTAINERS.iter().find(|format| format.recognises(&file))?;
        Some(Self::new(source.clone(), *format))
    }

    pub fn is<F: ContainerFormat>(&self) -> bool {
        (self.format as &dyn Any).is::<F>()
    }

    /// Gives `visit` each member as it is found. After an error, those that it has had can still be read.
    pub fn list(
        &self,
        size_limit: u64,
        progress: &Progress,
        visit: &mut Visitor,
    ) -> Result<OtherRecords, ReadError> {
        let source = &self.source;
        if depth(source.origin()) >= DEEPEST {
            return Err(source.error(Fault::TooDeep.into()));
        }
        let others = OtherRecords::default();
        let mut listing = Listing { size_limit, progress, others, members: 0, visit };
        match self.format.list(source, &mut listing).map_err(damage_or) {
            Ok(()) => Ok(listing.others),
            Err(ReadCause::Container(Fault::Damaged)) if listing.members > 0 => {
                Err(source.error(Fault::BreaksOff { members: listing.members }.into()))
            }
            Err(other) => Err(source.error(other)),
        }
    }
}

fn depth(origin: &Origin) -> usize {
    if let Origin::Member { container, .. } = origin { 1 + depth(container) } else { 0 }
}

//! ZIP files.

mod salvage;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use zip::ZipArchive;
use zip::result::ZipError;

use super::dbase::COMPANIONS;
use super::member::{Opener, Opening, StoredMember, StoredName};
use super::{ContainerFormat, Fault, Listing, MOST_MEMBERS, MemberKind, Probe, SIZE_LIMITS_IN_ALL};
use crate::base::span::Span;
use crate::read::error::{ReadCause, damage_or};
use crate::read::source::{Source, SourceCursor};

/// The part that every Office file has.
const CONTENT_TYPES: &str = "[Content_Types].xml";
const IS_UTF8: u16 = 1 << 11;
/// In bytes: an entry of the central directory, up to its name.
const FIXED_PART: usize = 46;
/// Stored, deflate, deflate64, bzip2, LZMA and xz.
const READ_METHODS: [u16; 6] = [0, 8, 9, 12, 14, 95];

#[derive(Debug)]
pub struct Zip;

impl ContainerFormat for Zip {
    fn name(&self) -> &'static str {
        "ZIP file"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::File
    }

    fn recognises(&self, file: &Probe) -> bool {
        // An Office document is a ZIP file too, but its parts are no texts of the user's.
        file.is_zip()
            && open_document_type(file).is_none()
            && has_office_part(file, CONTENT_TYPES) != Some(true)
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        list(source, listing)
    }
}

impl From<ZipError> for ReadCause {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => damage_or(error.into()),
            ZipError::CompressionMethodNotSupported(method) => {
                Fault::UnknownPacking(Some(method)).into()
            }
            ZipError::UnsupportedArchive(_) => Fault::UnknownPacking(None).into(),
            _ => Fault::Damaged.into(),
        }
    }
}

pub fn open(source: &Source) -> Result<ZipArchive<SourceCursor>, ReadCause> {
    let archive = ZipArchive::new(source.cursor(0))?;
    if archive.len() > MOST_MEMBERS { Err(Fault::TooMany.into()) } else { Ok(archive) }
}

/// The start of its media type, such as `spreadsheet`, if it is an OpenDocument file.
pub(super) fn open_document_type<'a>(file: &'a Probe) -> Option<&'a [u8]> {
    let first = file.head.get(30..).filter(|_| file.is_zip())?;
    first.strip_prefix(b"mimetypeapplication/vnd.oasis.opendocument.")
}

/// Whether an Office file has this `part`. `None` for a file that is plainly none, or is broken.
pub(super) fn has_office_part(file: &Probe, part: &str) -> Option<bool> {
    let len = file.source.len();
    // Searching the end is much faster than reading a large directory.
    let tail = file.source.peek(Span::new(len.saturating_sub(1 << 20), len));
    memchr::memmem::find(&tail, CONTENT_TYPES.as_bytes())?;
    Some(open(file.source).ok()?.index_for_name(part).is_some())
}

fn number(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn name(bytes: &[u8], is_utf8: bool) -> StoredName {
    match str::from_utf8(bytes) {
        Ok(name) if is_utf8 || name.is_ascii() => StoredName::Known(name.into()),
        _ => StoredName::Unlabelled(bytes.into()),
    }
}

/// An entry of the central directory, as it is written.
pub struct DirectoryEntry {
    fixed: [u8; FIXED_PART],
    written: Vec<u8>,
    comment: Vec<u8>,
}

impl DirectoryEntry {
    /// `None` after the last.
    pub fn read(cursor: &mut SourceCursor) -> Result<Option<Self>, ReadCause> {
        let mut fixed = [0; FIXED_PART];
        if cursor.read_exact(&mut fixed).is_err() || !fixed.starts_with(b"PK\x01\x02") {
            return Ok(None);
        }
        let [mut written, mut comment] = [28, 32].map(|at| vec![0; number(&fixed, at).into()]);
        cursor.read_exact(&mut written)?;
        cursor.position += u64::from(number(&fixed, 30));
        cursor.read_exact(&mut comment)?;
        Ok(Some(Self { fixed, written, comment }))
    }

    /// `read` is the library's name, which is another only if it comes from a Unicode Path field.
    pub fn name(&self, read: &[u8]) -> StoredName {
        name(read, number(&self.fixed, 8) & IS_UTF8 != 0 || read != self.written)
    }

    pub fn comment(&self) -> &[u8] {
        &self.comment
    }

    /// That of a plain file that was packed on Unix or macOS.
    fn mode(&self) -> Option<u32> {
        let (system, mode) = (self.fixed[5], u32::from(number(&self.fixed, 40)));
        let is_plain = matches!(mode & 0o170_000, 0 | 0o100_000);
        (matches!(system, 3 | 19) && is_plain && mode & 0o777 != 0).then_some(mode & 0o777)
    }
}

fn unpacked(
    source: &Source,
    archive: &ZipArchive<SourceCursor>,
    index: usize,
    opening: &Opening,
) -> Result<Source, ReadCause> {
    Ok(opening.keep(source, archive.clone().by_index(index)?, None)?.raw)
}

/// The directory is walked here too, since the library hides the flags and all but the last of one name.
fn list(source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
    let mut archive = match open(source) {
        Err(ReadCause::Container(Fault::Damaged)) => {
            return salvage::list(source, listing);
        }
        other => other?,
    };
    let limit = listing.size_limit.saturating_mul(SIZE_LIMITS_IN_ALL);
    if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
        return Err(Fault::TooLarge { limit }.into());
    }
    let mut known = BTreeMap::new();
    for index in 0..archive.len() {
        let Ok(file) = archive.by_index_raw(index) else { continue };
        known.insert(
            file.central_header_start(),
            (index, file.name_raw().to_vec(), file.size(), file.encrypted()),
        );
    }
    let names: BTreeSet<_> = known.values().map(|(_, name, ..)| name.clone()).collect();
    let by_name = known.values().map(|(index, name, ..)| (name.to_ascii_lowercase(), *index));
    let by_name: BTreeMap<_, _> = by_name.collect();
    let mut directory = source.cursor(archive.central_directory_start());
    let shared = std::sync::Arc::new(archive);
    loop {
        let start = directory.position;
        listing.report(start, source)?;
        let Some(entry) = DirectoryEntry::read(&mut directory)? else { return Ok(()) };
        let (method, mode) = (number(&entry.fixed, 10), entry.mode());
        let Some((index, read, size, is_encrypted)) = known.remove(&start) else {
            let written = &entry.written;
            let fault = if names.contains(written) { Fault::Shadowed } else { Fault::Damaged };
            if !written.ends_with(b"/") {
                listing.add(StoredMember::unreadable(entry.name(written), fault))?;
            }
            continue;
        };
        let (source, archive) = (source.clone(), shared.clone());
        let name = read.to_ascii_lowercase();
        let companion = |extension: &'static str| {
            let wanted = [name.strip_suffix(b".dbf")?, b".", extension.as_bytes()].concat();
            Some((extension, *by_name.get(&wanted)?))
        };
        let companions: Vec<_> = COMPANIONS.into_iter().filter_map(companion).collect();
        let content = Opener::new(move |opening| {
            if is_encrypted {
                return Err(Fault::Encrypted.into());
            } else if !READ_METHODS.contains(&method) {
                return Err(Fault::UnknownPacking(Some(method)).into());
            } else if size > opening.size_limit {
                return Err(ReadCause::UnpacksTooLarge { limit: opening.size_limit });
            }
            // One byte more than is stated, so that the checksum is reached.
            let input = opening.keep_with_mode(
                &source,
                ZipArchive::clone(&archive).by_index(index)?.take(size + 1),
                None,
                mode,
            )?;
            let unpack = |&(extension, index): &(&'static str, usize)| {
                Ok((extension, unpacked(&source, &archive, index, opening)?))
            };
            input.raw.accompany(companions.iter().map(unpack).collect::<Result<_, ReadCause>>()?);
            if input.raw.len() == size { Ok(input) } else { Err(Fault::Damaged.into()) }
        });
        if !read.ends_with(b"/") {
            listing.add(StoredMember::new(entry.name(&read), size, content))?;
        }
    }
}

//! Crawls, plain or with each record gzipped: each HTTP response is a member.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::{GzDecoder, MultiGzDecoder};

use super::member::{Opener, StoredMember, StoredName};
use super::{ContainerFormat, Fault, Listing, MemberKind, Probe};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::error::{Damage, ReadCause};
use crate::read::input::{Metered, header_text, without_credentials};
use crate::read::source::Source;

const LONGEST_HEAD: u64 = 64 << 10;
const MOST_HEADERS: usize = 100;
const GZIP_START: [u8; 3] = [0x1F, 0x8B, 8];
const RECORD_TYPES: [&str; 7] =
    ["warcinfo", "request", "resource", "metadata", "revisit", "conversion", "continuation"];

#[derive(Debug)]
pub struct Warc;

impl ContainerFormat for Warc {
    fn name(&self) -> &'static str {
        "WARC"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Response
    }

    fn recognises(&self, file: &Probe) -> bool {
        // The first record of a packed one may be the damaged one.
        starts_at(file.source, 0) || file.is_gzip() && file.is_named("warc")
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        list(source, listing)
    }

    fn unpacks_itself(&self) -> bool {
        true
    }
}

/// What a record's header says.
struct Head {
    /// Only a response to an HTTP request has one here.
    url: Option<String>,
    record_type: &'static str,
    len: u64,
    is_truncated: bool,
}

fn is_packed(source: &Source) -> bool {
    source.peek(Span::at(0, 2)) == [0x1F, 0x8B]
}

/// The bytes from `start`, where a record or its packing begins.
fn record_at(source: &Source, start: u64) -> Box<dyn BufRead> {
    let cursor = source.cursor(start);
    if is_packed(source) {
        Box::new(BufReader::new(GzDecoder::new(cursor)))
    } else {
        Box::new(cursor)
    }
}

fn starts_at(source: &Source, start: u64) -> bool {
    let mut version = [0; 6];
    record_at(source, start).read_exact(&mut version).is_ok()
        && matches!(&version, b"WARC/0" | b"WARC/1")
}

/// `None` at the end of the stream.
fn read_head(stream: &mut impl BufRead) -> Result<Option<Head>, ReadCause> {
    let (mut stream, mut version, mut fields) = (stream.take(LONGEST_HEAD), Vec::new(), Vec::new());
    while version.trim_ascii().is_empty() {
        if stream.read_until(b'\n', &mut version)? == 0 {
            return Ok(None);
        }
    }
    while stream.read_until(b'\n', &mut fields)? > 2 {}
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let parsed = httparse::parse_headers(&fields, &mut headers)
        .ok()
        .filter(|_| version.trim_ascii().starts_with(b"WARC/"));
    let Some(httparse::Status::Complete((_, headers))) = parsed else {
        return Err(Fault::Damaged.into());
    };
    let field = |name: &str| {
        headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| header_text(header.value))
    };
    let url = field("warc-target-uri").map(|url| without_credentials(url.trim_matches(['<', '>'])));
    let stated = field("warc-type").ok_or(Fault::Damaged)?.to_lowercase();
    let other = if stated == "response" { "non-HTTP response" } else { "unknown" };
    Ok(Some(Head {
        url: url.filter(|url| url.to_lowercase().starts_with("http") && stated == "response"),
        record_type: RECORD_TYPES.into_iter().find(|known| *known == stated).unwrap_or(other),
        len: field("content-length")
            .and_then(|len| len.parse::<u64>().ok())
            .filter(|&len| len < 1 << 60)
            .ok_or(Fault::Damaged)?,
        is_truncated: field("warc-truncated").or(field("warc-segment-number")).is_some(),
    }))
}

/// `held` is how much of the record's block is there.
fn entry(source: &Source, start: u64, head: Head, held: u64) -> Option<StoredMember> {
    let (url, crawl, damage) = (
        head.url?,
        source.clone(),
        (head.is_truncated || held < head.len).then_some(Damage::CutShort),
    );
    let address = url.clone();
    let content = Opener::new(move |opening| {
        let mut record = record_at(&crawl, start);
        read_head(&mut record)?;
        let mut input = opening
            .keep(&crawl, record.take(held), damage)?
            .unwrapped(opening.size_limit, opening.progress)
            .map_err(|error| error.cause)?;
        input.hops.last_mut().into_iter().for_each(|hop| hop.url = Some(address.clone()));
        Ok(input)
    });
    Some(StoredMember::new(StoredName::Known(url), held, content))
}

/// What one gzip member turns out to be.
enum Packed {
    /// With how much of its block is there, which is all unless the file ends in it.
    Record(Head, u64),
    /// With the URL, if that much can be read.
    Damaged(Option<String>),
    SeveralRecords,
    Blank,
}

/// Reads to its end, since the checksum comes last and covers the head too.
fn unpack(packed: impl BufRead, limit: u64, progress: &Progress) -> Result<Packed, ReadCause> {
    let mut record = BufReader::new(GzDecoder::new(packed));
    let head = match read_head(&mut record) {
        Ok(Some(head)) => head,
        Ok(None) if record.fill_buf().is_ok_and(<[u8]>::is_empty) => return Ok(Packed::Blank),
        Ok(None) | Err(_) => return Ok(Packed::Damaged(None)),
    };
    let mut block = Metered { inner: record.by_ref().take(head.len), read: 0, limit, progress };
    let (copied, held) = (io::copy(&mut block, &mut io::sink()), block.read);
    if held > limit {
        return Err(ReadCause::UnpacksTooLarge { limit });
    }
    Ok(match copied.map(|_| read_head(&mut record)) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && held < head.len => {
            Packed::Record(head, held)
        }
        Ok(Ok(None)) => Packed::Record(head, held),
        Ok(Ok(Some(_))) => Packed::SeveralRecords,
        Ok(Err(_)) | Err(_) => Packed::Damaged(head.url),
    })
}

/// Where the first packed record after `start` begins.
fn next_packed(source: &Source, start: u64) -> Option<u64> {
    const STEP: u64 = 64 << 10;
    (start + 1..source.len()).step_by(STEP as usize).find_map(|offset| {
        let window = source.peek(Span::at(offset, STEP + GZIP_START.len() as u64));
        let mut found =
            memchr::memmem::find_iter(&window, &GZIP_START).map(|at| offset + at as u64);
        found.find(|&found| starts_at(source, found))
    })
}

/// A packed record that is damaged is a member that cannot be read, and the list goes on after it.
fn list(source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
    let Listing { size_limit, progress, .. } = *listing;
    let (mut cursor, is_packed) = (source.cursor(0), is_packed(source));
    while cursor.position < source.len() {
        let start = cursor.position;
        listing.report(start, source)?;
        let (head, held) = if is_packed {
            let unpacked = match unpack(&mut cursor, size_limit, progress)? {
                Packed::Record(head, held)
                    if held < head.len && next_packed(source, start).is_some() =>
                {
                    Packed::Damaged(head.url)
                }
                other => other,
            };
            match unpacked {
                Packed::Record(head, held) => (head, held),
                Packed::Blank => continue,
                Packed::Damaged(url) => {
                    listing.report(start, source)?;
                    let name = url.unwrap_or_else(|| format!("record-at-byte-{start}"));
                    listing
                        .add(StoredMember::unreadable(StoredName::Known(name), Fault::Damaged))?;
                    cursor.position = next_packed(source, start).unwrap_or(source.len());
                    continue;
                }
                // Packed as one, it has no place to start reading but its beginning.
                Packed::SeveralRecords => {
                    let inner = MultiGzDecoder::new(source.cursor(start));
                    let rest = Metered { inner, read: 0, limit: size_limit, progress };
                    let rest = source.derive(rest, None).map_err(|error| error.cause)?;
                    return list(&rest, listing);
                }
            }
        } else {
            let Some(head) = read_head(&mut cursor)? else { continue };
            let held = head.len.min(source.len() - cursor.position);
            cursor.position += held;
            (head, held)
        };
        let (is_cut, record_type) = (held < head.len, head.record_type);
        match entry(source, start, head, held) {
            Some(entry) => listing.add(entry)?,
            None => *listing.others.0.entry(record_type).or_default() += 1,
        }
        if is_cut {
            return Err(Fault::Damaged.into());
        }
    }
    Ok(())
}

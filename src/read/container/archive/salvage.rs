//! The members of a ZIP file that has lost its end, found by the header in front of each.

use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;

use super::{IS_UTF8, name, number};
use crate::base::span::Span;
use crate::read::container::{Fault, Listing, Opener, SIZE_LIMITS_IN_ALL, StoredMember};
use crate::read::error::{Damage, ReadCause};
use crate::read::input::Metered;
use crate::read::source::Source;

const SIGNATURE: &[u8] = b"PK\x03\x04";
const IS_ENCRYPTED: u16 = 1;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
/// In bytes: what may lie between one member's data and the next header.
const LONGEST_DESCRIPTOR: u64 = 24;

pub(super) fn list(source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
    let Listing { size_limit, progress, .. } = *listing;
    let (mut cursor, mut fixed, mut room) =
        (source.cursor(0), [0; 30], size_limit.saturating_mul(SIZE_LIMITS_IN_ALL));
    while cursor.read_exact(&mut fixed).is_ok() && fixed.starts_with(SIGNATURE) {
        let mut written = vec![0; number(&fixed, 26).into()];
        cursor.read_exact(&mut written)?;
        cursor.position += u64::from(number(&fixed, 28));
        let (flags, method, start) = (number(&fixed, 6), number(&fixed, 8), cursor.position);
        let stated = u64::from(number(&fixed, 18)) | u64::from(number(&fixed, 20)) << 16;
        let fault =
            (flags & IS_ENCRYPTED != 0)
                .then_some(Fault::Encrypted)
                .or((![STORED, DEFLATED].contains(&method))
                    .then_some(Fault::UnknownPacking(Some(method))));
        // Its length may be stated only after it, but deflated data ends by itself.
        let (size, is_whole) = if method == DEFLATED && fault.is_none() {
            let mut measured = Metered {
                inner: DeflateDecoder::new(&mut cursor),
                read: 0,
                limit: room.min(size_limit),
                progress,
            };
            let is_whole = io::copy(&mut measured, &mut io::sink()).is_ok();
            if measured.read > measured.limit {
                return Err(ReadCause::UnpacksTooLarge { limit: size_limit });
            }
            (measured.read, is_whole)
        } else {
            cursor.position += stated;
            (stated, cursor.position <= source.len())
        };
        room = room.saturating_sub(size);
        listing.report(cursor.position, source)?;
        let (archive, damage) = (source.clone(), (!is_whole).then_some(Damage::CutShort));
        let content = Opener::new(move |opening| match &fault {
            Some(fault) => Err(fault.clone().into()),
            None if method == STORED => {
                opening.keep(&archive, archive.cursor(start).take(size), damage)
            }
            None => opening.keep(
                &archive,
                DeflateDecoder::new(archive.cursor(start)).take(size),
                damage,
            ),
        });
        if !written.ends_with(b"/") {
            listing.add(StoredMember::new(name(&written, flags & IS_UTF8 != 0), size, content))?;
        }
        let after =
            source.peek(Span::at(cursor.position, LONGEST_DESCRIPTOR + SIGNATURE.len() as u64));
        cursor.position += memchr::memmem::find(&after, SIGNATURE).unwrap_or(0) as u64;
    }
    Err(Fault::NoDirectory.into())
}

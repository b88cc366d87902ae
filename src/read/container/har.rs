//! The HTTP archives that browsers save: each response is a member.

use std::cell::Cell;
use std::io::{self, Read};

use base64::Engine;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess};

use super::member::{Opener, Opening, StoredMember, StoredName};
use super::{ContainerFormat, Fault, LARGEST_HELD, Listing, MemberKind, Probe};
use crate::base::span::Span;
use crate::read::error::ReadCause;
use crate::read::input::{Hop, Input, Unwrapping, without_credentials};
use crate::read::source::{Source, SourceCursor};

#[derive(Debug)]
pub struct Har;

impl ContainerFormat for Har {
    fn name(&self) -> &'static str {
        "HAR"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Response
    }

    fn recognises(&self, file: &Probe) -> bool {
        !file.is_binary() && (file.is_named("har") || starts(&file.head))
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        list(source, listing)
    }
}

fn starts(head: &[u8]) -> bool {
    if !head
        .strip_prefix("\u{FEFF}".as_bytes())
        .unwrap_or(head)
        .trim_ascii_start()
        .starts_with(b"{")
    {
        return false;
    }
    let start =
        String::from_utf8_lossy(head).replace(|c: char| c.is_whitespace() || c == '\u{FEFF}', "");
    start.starts_with("{\"log\":{") && start.contains("\"creator\":")
}

#[derive(Deserialize)]
struct HarEntry<R> {
    request: HarRequest,
    response: R,
}

#[derive(Deserialize)]
struct HarRequest {
    url: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HarResponse {
    status: i64,
    status_text: Option<String>,
    http_version: Option<String>,
    headers: Vec<HarHeader>,
    content: HarBody,
}

#[derive(Deserialize)]
struct HarHeader {
    name: String,
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HarBody {
    size: i64,
    mime_type: Option<String>,
    encoding: Option<String>,
    text: Option<String>,
}

/// Tells how far the parser has come, which it does not say itself.
struct Counting<'a>(SourceCursor, &'a Cell<u64>);

impl Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|_| self.1.set(self.0.position))
    }
}

/// Goes down by `keys` to the list of entries, and passes on each one's URL and bytes.
struct Descent<'a> {
    keys: &'a [&'a str],
    position: &'a Cell<u64>,
    /// Gives whether to go on.
    found: &'a mut dyn FnMut(String, Span) -> bool,
}

impl<'de> DeserializeSeed<'de> for Descent<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.keys.is_empty() {
            deserializer.deserialize_seq(self)
        } else {
            deserializer.deserialize_map(self)
        }
    }
}

impl<'de> de::Visitor<'de> for Descent<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a HAR")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key == self.keys[0] {
                true => map.next_value_seed(Descent {
                    keys: &self.keys[1..],
                    position: self.position,
                    found: self.found,
                })?,
                false => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut start = self.position.get();
        while let Some(entry) = entries.next_element::<HarEntry<IgnoredAny>>()? {
            let span = Span::new(std::mem::replace(&mut start, self.position.get()), start);
            if !(self.found)(entry.request.url, span) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

fn list(source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
    let (position, mut outcome) = (Cell::new(0), Ok(()));
    let mut found = |url: String, span: Span| {
        let archive = source.clone();
        let entry = StoredMember::new(
            StoredName::Known(without_credentials(&url)),
            span.len(),
            Opener::new(move |opening| open(&archive, span, opening)),
        );
        outcome = listing.report(span.end, source).and_then(|()| listing.add(entry));
        outcome.is_ok()
    };
    let start = if source.peek(Span::at(0, 3)) == "\u{FEFF}".as_bytes() { 3 } else { 0 };
    let mut parser =
        serde_json::Deserializer::from_reader(Counting(source.cursor(start), &position));
    let parsed = Descent { keys: &["log", "entries"], position: &position, found: &mut found }
        .deserialize(&mut parser);
    outcome.and(parsed.map_err(|_| Fault::Damaged.into()))
}

fn open(archive: &Source, span: Span, opening: &Opening) -> Result<Input, ReadCause> {
    if span.len() > LARGEST_HELD {
        return Err(Fault::TooLarge { limit: LARGEST_HELD }.into());
    }
    let bytes = archive.read(span).map_err(|error| error.cause)?;
    let entry = &bytes[memchr::memchr(b'{', &bytes).unwrap_or(0)..];
    let HarEntry { request, response }: HarEntry<HarResponse> =
        serde_json::from_slice(entry).map_err(|_| Fault::Damaged)?;
    let HarBody { size, mime_type, encoding, text } = response.content;
    let text = text.or((size <= 0).then(String::new)).ok_or(Fault::NotRecorded)?;
    let (body, steps) = match encoding.as_deref() {
        Some("base64") => (
            base64::engine::general_purpose::STANDARD
                .decode(text.replace(char::is_whitespace, ""))
                .map_err(|_| Fault::Damaged)?,
            Vec::new(),
        ),
        _ => (text.into_bytes(), vec![Unwrapping::DecodedByBrowser]),
    };
    let mut headers: Vec<_> =
        response.headers.into_iter().map(|header| (header.name, header.value)).collect();
    if headers.is_empty() {
        headers.extend(mime_type.map(|kind| ("Content-Type".into(), kind)));
    }
    let status_line = format!(
        "{} {} {}",
        response.http_version.unwrap_or_default(),
        response.status,
        response.status_text.unwrap_or_default()
    );
    let hop = Hop {
        url: Some(without_credentials(&request.url)),
        status_line: status_line.trim().into(),
        status: response.status.try_into().unwrap_or(0),
        headers,
        oddities: Vec::new(),
        location: None,
    };
    Ok(Input { hops: vec![hop], steps, ..opening.keep(archive, &body[..], None)? })
}

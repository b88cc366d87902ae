//! Finding elements in a workbook's XML, with the places where they stand.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// An element of one name, with all that is inside it.
pub struct XmlElement<'a> {
    tag: BytesStart<'a>,
    pub whole: Range<usize>,
    pub inside: Range<usize>,
}

impl XmlElement<'_> {
    /// By its name without a prefix.
    pub fn attribute(&self, name: &str) -> Option<String> {
        attribute(&self.tag, name)
    }

    /// Where the value of an attribute stands, between its quotes.
    pub fn attribute_range(&self, name: &str) -> Option<Range<usize>> {
        let mut attributes = self.tag.attributes();
        let found =
            attributes.find_map(|found| found.ok().filter(|own| own.key.as_ref() == name))?;
        let offset = found.value.as_ptr().addr().checked_sub(self.tag.as_ptr().addr())?;
        let start = self.whole.start + "<".len() + offset;
        Some(start..start + found.value.len())
    }

    /// What sets an attribute to a `value` that needs no escaping.
    pub fn setting(&self, name: &str, value: &str) -> (Range<usize>, String) {
        let after_name = self.whole.start + "<".len() + self.tag.name().as_ref().len();
        self.attribute_range(name).map_or_else(
            || (after_name..after_name, format!(" {name}=\"{value}\"")),
            |range| (range, value.into()),
        )
    }

    /// That of its name, with the colon.
    pub fn prefix(&self) -> String {
        self.tag
            .name()
            .as_ref()
            .rsplit_once(':')
            .map(|(prefix, _)| format!("{prefix}:"))
            .unwrap_or_default()
    }

    /// Its start tag, with the attribute `t` set to `kind`.
    pub fn retyped(&self, kind: &str) -> String {
        let others =
            self.tag.attributes().flatten().filter(|attribute| attribute.key.as_ref() != "t");
        let others: String = others
            .map(|attribute| {
                format!(
                    " {}=\"{}\"",
                    attribute.key.as_ref(),
                    attribute.value.replace('"', "&quot;")
                )
            })
            .collect();
        format!("<{}{others} t=\"{kind}\">", self.tag.name().as_ref())
    }
}

/// Those with one of the `names` in a part of `xml`, other than those inside each other.
pub fn elements<'a>(
    xml: &'a str,
    part: Range<usize>,
    names: &'a [&str],
) -> impl Iterator<Item = (usize, XmlElement<'a>)> {
    let start = part.start + if xml[part.clone()].starts_with('\u{FEFF}') { 3 } else { 0 };
    let mut reader = Reader::from_str(&xml[start..part.end]);
    std::iter::from_fn(move || {
        loop {
            let position = |reader: &Reader<_>| start + reader.buffer_position() as usize;
            let before = position(&reader);
            let (tag, is_empty) = match reader.read_event().ok()? {
                Event::Start(tag) => (tag, false),
                Event::Empty(tag) => (tag, true),
                Event::Eof => return None,
                _ => continue,
            };
            let Some(which) = names.iter().position(|name| tag.local_name().as_ref() == *name)
            else {
                continue;
            };
            let opened = position(&reader);
            let closing = if is_empty {
                opened
            } else {
                start + reader.read_to_end(tag.name()).ok()?.end as usize
            };
            return Some((
                which,
                XmlElement { whole: before..position(&reader), inside: opened..closing, tag },
            ));
        }
    })
}

pub fn each<'a>(
    xml: &'a str,
    part: Range<usize>,
    name: &'a [&str; 1],
) -> impl Iterator<Item = XmlElement<'a>> {
    elements(xml, part, name).map(|(_, element)| element)
}

/// By its name without a prefix.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

/// The text that an `event` adds to its element.
pub(super) fn text_of(event: &Event) -> String {
    match event {
        Event::Text(text) => text.xml10_content().into(),
        Event::CData(text) => text.xml10_content().into(),
        Event::GeneralRef(name) => {
            quick_xml::escape::unescape(&format!("&{};", &**name)).unwrap_or_default().into()
        }
        _ => String::new(),
    }
}

/// All of the text in a piece of `xml`, without its tags.
pub fn text(xml: &str) -> String {
    let mut reader = Reader::from_str(xml);
    let events =
        std::iter::from_fn(|| reader.read_event().ok().filter(|event| *event != Event::Eof));
    events.map(|event| text_of(&event)).collect()
}

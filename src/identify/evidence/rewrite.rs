//! Making a document say which encoding it is now in.

use std::ops::Range;

use super::tags::TagKind;
use super::{Media, PRESCAN_BYTES, css, meta, tags, xml};
use crate::read::charset::Charset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rewrite {
    pub relabelled: u64,
    pub added_meta: bool,
    /// A byte order mark, for a page in which no tag can come early enough.
    pub added_mark: bool,
    /// Whether even the added tag ends past the bytes that browsers search.
    pub is_late: bool,
}

/// What is done with a page that has no meta tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undeclared {
    /// Its readers take it as they did before.
    Stays,
    /// It has another encoding than it had, or has lost the header or the mark that named it.
    GetsATag,
}

/// Changes the declarations in `head`, the start of a document's text, and nothing else.
pub fn declare(
    head: &mut String,
    media: Media,
    charset: Charset,
    undeclared: Undeclared,
) -> Rewrite {
    let name =
        if charset.code_unit() == 2 { "utf-16".into() } else { charset.name().to_lowercase() };
    let bytes = head.as_bytes();
    let root = tags::start_tags(bytes).next().map(|tag| &head[tag.name.start..tag.end]);
    let is_xhtml = root.is_some_and(|root| {
        root.starts_with("html") && (root.contains("xmlns=") || head.starts_with("<?xml"))
    });
    let mut labels: Vec<Range<usize>> = match media {
        Media::Xml if !is_xhtml => xml::label(bytes).into_iter().collect(),
        Media::Html | Media::Xml => {
            xml::label(bytes).into_iter().chain(meta_labels(bytes)).collect()
        }
        Media::Css => css::label(bytes).into_iter().collect(),
        _ => Vec::new(),
    };
    let wants_meta = undeclared == Undeclared::GetsATag || meta_labels(bytes).next().is_some();
    // Browsers take `utf8` for UTF-8, but XML parsers need not.
    let is_right = |label: &Range<usize>| {
        let is_for_browsers = media != Media::Xml && xml::label(bytes).as_ref() != Some(label);
        bytes[label.clone()].eq_ignore_ascii_case(name.as_bytes())
            || is_for_browsers
                && charset == Charset::UTF_8
                && Charset::for_web_label(&bytes[label.clone()]) == Some(charset)
    };
    labels.retain(|label| !is_right(label));
    // With no name in it, XML is in UTF-8 or UTF-16.
    let lacks_xml_label =
        media == Media::Xml && xml::label(bytes).is_none() && !charset.is_unicode();
    for label in labels.iter().rev() {
        // A bare `charset` attribute has no place for a value.
        let is_bare = head[..label.start].ends_with(['t', 'T']);
        head.replace_range(
            label.clone(),
            &if is_bare { format!("=\"{name}\"") } else { name.clone() },
        );
    }
    if lacks_xml_label {
        add_xml_label(head, &name);
    }
    let added_meta = media == Media::Html
        && wants_meta
        && is_whole_page(head.as_bytes())
        && !declares_in_time(head.as_bytes(), &name);
    if added_meta {
        let meta = format!("<meta charset=\"{name}\"{}>", if is_xhtml { "/" } else { "" });
        head.insert_str(place_for_meta(head.as_bytes(), meta.len()), &meta);
    }
    let is_late = added_meta && !declares_in_time(head.as_bytes(), &name);
    Rewrite {
        relabelled: labels.len() as u64 + u64::from(lacks_xml_label),
        added_meta,
        added_mark: false,
        is_late,
    }
}

fn add_xml_label(xml: &mut String, name: &str) {
    // The encoding comes straight after the version.
    let quotes = xml.match_indices(['"', '\'']).nth(1).filter(|_| xml.starts_with("<?xml "));
    match quotes.map(|(index, _)| index + 1) {
        Some(end) => xml.insert_str(end, &format!(" encoding=\"{name}\"")),
        None => xml.insert_str(0, &format!("<?xml version=\"1.0\" encoding=\"{name}\"?>")),
    }
}

/// A fragment, or a template that extends another, becomes a part of a page that has its own tag.
fn is_whole_page(html: &[u8]) -> bool {
    let first = tags::start_tags(html).next();
    let before = &html[..first.as_ref().map_or(html.len(), |tag| tag.name.start - 1)];
    let opens = |names: &[&str]| {
        first.as_ref().is_some_and(|tag| names.iter().any(|name| tag.opens(html, name)))
    };
    let has_only_comments =
        before.trim_ascii().is_empty() || before.trim_ascii().starts_with(b"<!--");
    before.windows(9).any(|word| word.eq_ignore_ascii_case(b"<!doctype"))
        || opens(&["html", "head"])
        || opens(&["meta", "title", "body", "frameset"]) && has_only_comments
}

/// A meta tag far down in the body is content, such as an example, and stays. So does one in a script.
fn meta_labels(html: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let (mut in_body, mut raw_text) = (false, None);
    let elements = tags::scan(html, 0).filter(move |tag| {
        let is_element = raw_text.is_none() && tag.kind == TagKind::Start;
        raw_text = match raw_text {
            Some(name) => {
                (tag.kind != TagKind::End || !tags::is(html, &tag.name, name)).then_some(name)
            }
            None => ["script", "style", "textarea"].into_iter().find(|name| tag.opens(html, name)),
        };
        is_element
    });
    let in_head = elements.take_while(move |tag| {
        in_body |= tag.opens(html, "body");
        !in_body || tag.end as u64 <= PRESCAN_BYTES
    });
    in_head.filter_map(|tag| label_in(html, &tag))
}

fn label_in(html: &[u8], tag: &tags::Tag) -> Option<Range<usize>> {
    meta::declaration(html, tag).filter(|found| found.flaw.is_none()).map(|found| found.label)
}

fn declares_in_time(html: &[u8], name: &str) -> bool {
    let early = &html[..html.len().min(PRESCAN_BYTES as usize)];
    let charset = |label: Range<usize>| Charset::for_web_label(&html[label]);
    // The prescan does not know a script from the rest, and takes the first that it finds.
    let first = tags::start_tags(early).find_map(|tag| charset(label_in(early, &tag)?));
    first == Charset::for_web_label(name.as_bytes())
        && meta_labels(early).any(|label| charset(label) == first)
}

/// After `<head>` if that is early enough; never before the doctype, which would change the layout.
fn place_for_meta(html: &[u8], len: usize) -> usize {
    let is_wrapper = |tag: &tags::Tag| {
        let name = &html[tag.name.clone()];
        name.eq_ignore_ascii_case(b"html") || name.eq_ignore_ascii_case(b"head")
    };
    let wrappers = tags::start_tags(html).take_while(is_wrapper).map(|tag| tag.end);
    let after_wrapper = wrappers.filter(|end| end + len <= PRESCAN_BYTES as usize).last();
    let after = |start: &[u8]| {
        let first_tag = tags::start_tags(html).next().map_or(html.len(), |tag| tag.name.start);
        let found =
            html[..first_tag].windows(start.len()).position(|w| w.eq_ignore_ascii_case(start))?;
        Some(found + memchr::memchr(b'>', &html[found..])? + 1)
    };
    after_wrapper.or_else(|| after(b"<!doctype")).or_else(|| after(b"<?xml")).unwrap_or(0)
}

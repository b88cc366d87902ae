//! `<meta>` declarations, found by the HTML Standard's prescan.

use std::ops::Range;

use super::{Evidence, Kind, Status};
use crate::charset::Charset;
use crate::phrase;

/// A meta tag counts only if it ends within this many bytes.
pub const PRESCAN_BYTES: u64 = 1024;
const MOST_LISTED: usize = 8;

pub(super) struct Tag {
    pub name: Range<usize>,
    /// Just past the `>`.
    pub end: usize,
    pub declaration: Option<Declaration>,
}

pub(super) struct Declaration {
    attribute: Range<usize>,
    pub label: Range<usize>,
    /// It is in `content`, and the `http-equiv="Content-Type"` that this needs is missing.
    pub lacks_pragma: bool,
}

pub(super) fn find(head: &[u8]) -> impl Iterator<Item = Evidence> {
    let mut listed_faulty = 0;
    tags(head).filter_map(|tag| Some(judge(head, &tag.declaration?, tag.end as u64))).filter(
        move |evidence| {
            listed_faulty += usize::from(evidence.status != Status::Decides);
            evidence.status == Status::Decides || listed_faulty <= MOST_LISTED
        },
    )
}

fn judge(head: &[u8], found: &Declaration, end: u64) -> Evidence {
    let span = found.attribute.clone().into();
    let mut evidence = Evidence::embedded(Kind::Meta, &head[found.label.clone()], span);
    if evidence.charset == Some(Charset::USER_DEFINED) {
        evidence.charset = Some(Charset::WINDOWS_1252);
        evidence.note = "In a meta tag, this label means windows-1252.".into();
    }
    if found.lacks_pragma {
        evidence.rule(Status::Ignored, "This form needs http-equiv=\"Content-Type\".");
    } else if end > PRESCAN_BYTES && evidence.charset.is_some() {
        let excess = phrase::count(end - PRESCAN_BYTES, "byte");
        let reason = format!("The tag ends {excess} past the first 1,024, where the search stops.");
        evidence.rule(Status::Late, &reason);
    }
    evidence
}

/// The start tags of `html`, skipping comments and the insides of attributes.
pub(super) fn tags(html: &[u8]) -> impl Iterator<Item = Tag> {
    let mut scanner = Scanner { html, at: 0 };
    std::iter::from_fn(move || scanner.next_tag())
}

struct Attribute {
    whole: Range<usize>,
    name: Range<usize>,
    value: Range<usize>,
}

/// Each method gives `None` when the bytes run out, which ends the scan.
struct Scanner<'a> {
    html: &'a [u8],
    at: usize,
}

impl Scanner<'_> {
    fn skip_until(&mut self, stops: impl Fn(u8) -> bool) -> Option<u8> {
        self.at += self.html.get(self.at..)?.iter().position(|&byte| stops(byte))?;
        Some(self.html[self.at])
    }

    fn next_tag(&mut self) -> Option<Tag> {
        loop {
            self.skip_until(|byte| byte == b'<')?;
            self.at += 1;
            match &self.html[self.at..] {
                [b'!', b'-', b'-', ..] => {
                    self.at += 1 + memchr::memmem::find(&self.html[self.at + 1..], b"-->")?;
                }
                [letter, ..] if letter.is_ascii_alphabetic() => return self.tag(),
                [b'/', letter, ..] if letter.is_ascii_alphabetic() => _ = self.tag()?,
                [b'!' | b'/' | b'?', ..] => _ = self.skip_until(|byte| byte == b'>')?,
                _ => {}
            }
        }
    }

    fn tag(&mut self) -> Option<Tag> {
        let start = self.at;
        let is_meta = matches!(self.html[start..].split_at_checked(4),
            Some((name, [next, ..])) if name.eq_ignore_ascii_case(b"meta")
                && (next.is_ascii_whitespace() || *next == b'/'));
        self.skip_until(|byte| {
            byte.is_ascii_whitespace() || byte == b'>' || is_meta && byte == b'/'
        })?;
        let name = start..self.at;
        let mut attributes = Vec::new();
        while self.skip_until(|byte| !byte.is_ascii_whitespace() && byte != b'/')? != b'>' {
            attributes.push(self.attribute()?);
        }
        self.at += 1;
        let declaration = if is_meta { declaration(self.html, &attributes) } else { None };
        Some(Tag { name, end: self.at, declaration })
    }

    fn attribute(&mut self) -> Option<Attribute> {
        let start = self.at;
        // The first byte belongs to the name, even if it is `=`.
        self.at += 1;
        self.skip_until(|byte| byte.is_ascii_whitespace() || b"=/>".contains(&byte))?;
        let name = start..self.at;
        if self.skip_until(|byte| !byte.is_ascii_whitespace())? != b'=' {
            return Some(Attribute { whole: name.clone(), value: name.end..name.end, name });
        }
        self.at += 1;
        let first = self.skip_until(|byte| !byte.is_ascii_whitespace())?;
        let quote_len = usize::from(first == b'"' || first == b'\'');
        self.at += quote_len;
        let value_start = self.at;
        self.skip_until(|byte| match quote_len {
            0 => byte.is_ascii_whitespace() || byte == b'>',
            _ => byte == first,
        })?;
        let value = value_start..self.at;
        self.at += quote_len;
        Some(Attribute { whole: start..self.at, name, value })
    }
}

fn declaration(html: &[u8], attributes: &[Attribute]) -> Option<Declaration> {
    let is = |range: &Range<usize>, word: &str| {
        html[range.clone()].eq_ignore_ascii_case(word.as_bytes())
    };
    let first = |name| attributes.iter().find(|attribute| is(&attribute.name, name));
    let (attribute, label, lacks_pragma) = match first("charset") {
        Some(charset) => (charset, charset.value.clone(), false),
        None => {
            let content = first("content")?;
            let has_pragma =
                first("http-equiv").is_some_and(|equiv| is(&equiv.value, "content-type"));
            (content, label_in_content(html, content.value.clone())?, !has_pragma)
        }
    };
    Some(Declaration { attribute: attribute.whole.clone(), label, lacks_pragma })
}

/// The standard's "extracting a character encoding from a meta element".
fn label_in_content(html: &[u8], content: Range<usize>) -> Option<Range<usize>> {
    let mut rest = &html[content.clone()];
    let value = loop {
        let word = rest.windows(7).position(|word| word.eq_ignore_ascii_case(b"charset"))?;
        rest = rest[word + 7..].trim_ascii_start();
        if let Some(value) = rest.strip_prefix(b"=") {
            break value.trim_ascii_start();
        }
    };
    let start = content.end - value.len();
    match value {
        [] => None,
        [quote @ (b'"' | b'\''), inside @ ..] => {
            Some(start + 1..start + 1 + memchr::memchr(*quote, inside)?)
        }
        _ => {
            let len = value.iter().position(|byte| byte.is_ascii_whitespace() || *byte == b';');
            Some(start..start + len.unwrap_or(value.len()))
        }
    }
}

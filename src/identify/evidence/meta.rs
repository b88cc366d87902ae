//! `<meta>` declarations, and the ways of nearly making one.

use std::ops::Range;

use super::tags::{self, Attribute, Tag, TagKind, is};
use super::{Evidence, EvidenceKind, EvidenceStatus, Form, LatePosition, MOST_LISTED, Remark};
use crate::read::charset::Charset;

/// A meta tag counts only if it ends within this many bytes.
pub const PRESCAN_BYTES: u64 = 1024;

pub(super) struct Declaration {
    attribute: Range<usize>,
    pub label: Range<usize>,
    /// Why its form does not count, if it does not.
    pub flaw: Option<Remark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Head,
    Body,
}

pub(super) fn find(html: &[u8]) -> Vec<Evidence> {
    let (mut found, mut section, mut raw_text) = (Vec::new(), Section::Head, None);
    for tag in tags::scan(html, 0) {
        // The prescan sees tags inside a script, but a browser's parser does not.
        match raw_text {
            Some(name) => {
                raw_text = (tag.kind != TagKind::End || !is(html, &tag.name, name)).then_some(name)
            }
            None => {
                if !belongs_in_head(html, &tag) {
                    section = Section::Body;
                }
                raw_text =
                    ["script", "style", "title"].into_iter().find(|name| tag.opens(html, name));
            }
        }
        let judged = match tag.kind {
            TagKind::Comment => in_comment(html, &tag),
            _ if tag.opens(html, "script") => on_script(html, &tag),
            _ => declaration(html, &tag).map(|declaration| judge(html, &tag, declaration, section)),
        };
        // However many near misses come first, there is room for one that counts and one that is late.
        let has_room = |new: &Evidence| {
            found.iter().filter(|old: &&Evidence| old.status == new.status).count() < MOST_LISTED
        };
        let judged = judged.filter(has_room);
        found.extend(judged);
    }
    found
}

/// Chromium keeps looking for a meta tag until it meets any other element than these.
fn belongs_in_head(html: &[u8], tag: &Tag) -> bool {
    let is_any = |names: &str| names.split(' ').any(|name| is(html, &tag.name, name));
    tag.kind == TagKind::Comment
        || is_any("script noscript style link meta object title base")
        || tag.kind == TagKind::Start && is_any("html head")
}

fn evidence(html: &[u8], found: &Declaration) -> Evidence {
    let mut evidence = Evidence::embedded(
        EvidenceKind::Meta,
        &html[found.label.clone()],
        found.attribute.clone().into(),
    );
    if evidence.charset == Some(Charset::USER_DEFINED) {
        evidence.charset = Some(Charset::WINDOWS_1252);
        evidence.remarks = vec![Remark::UserDefinedMeansWestern];
    }
    evidence
}

fn judge(html: &[u8], tag: &Tag, found: Declaration, section: Section) -> Evidence {
    let mut evidence = evidence(html, &found);
    if let Some(flaw) = found.flaw {
        return evidence.near_miss(flaw);
    }
    if let Some(excess @ 1..) = (tag.end as u64).checked_sub(PRESCAN_BYTES)
        && evidence.charset.is_some()
    {
        let position = match section {
            Section::Head => LatePosition::InHead,
            Section::Body if tag.name.start as u64 <= PRESCAN_BYTES => LatePosition::StartsInTime,
            Section::Body => LatePosition::InBody,
        };
        evidence.is_obeyed_late = position != LatePosition::InBody;
        evidence.rule(EvidenceStatus::Late, Remark::Late { excess, position });
    }
    evidence
}

fn in_comment(html: &[u8], comment: &Tag) -> Option<Evidence> {
    let found = tags::scan(&html[..comment.name.end], comment.name.start)
        .find_map(|tag| declaration(html, &tag))?;
    Some(evidence(html, &found).near_miss(Remark::InComment))
}

fn on_script(html: &[u8], script: &Tag) -> Option<Evidence> {
    let Attribute { whole, value, .. } = script.attribute(html, "charset")?;
    let evidence = Evidence {
        form: Form::ScriptAttribute,
        ..Evidence::embedded(EvidenceKind::Meta, &html[value.clone()], whole.clone().into())
    };
    Some(evidence.near_miss(Remark::OnScript))
}

/// What a meta tag declares, or tries to.
pub(super) fn declaration(html: &[u8], tag: &Tag) -> Option<Declaration> {
    if !tag.opens(html, "meta") {
        return None;
    }
    let found = |attribute: &Attribute, label, flaw| Declaration {
        attribute: attribute.whole.clone(),
        label,
        flaw,
    };
    if let Some(charset) = tag.attribute(html, "charset") {
        return Some(found(charset, charset.value.clone(), None));
    }
    let in_content = tag
        .attribute(html, "content")
        .and_then(|content| Some((content, label_in_content(html, content.value.clone())?)));
    if let Some((content, label)) = in_content {
        let flaw = match tag.attribute(html, "http-equiv") {
            Some(pragma) if is(html, &pragma.value, "content-type") => None,
            Some(_) => Some(Remark::MisspeltPragma),
            None => Some(Remark::NoPragma),
        };
        return Some(found(content, label, flaw));
    }
    // Such as `charest=utf-8`, `name=charset content=utf-8` or `content="text/html; utf-8"`.
    let hints_at_encoding = |range: &Range<usize>| {
        let word = String::from_utf8_lossy(&html[range.start..range.end.min(range.start + 16)])
            .to_lowercase();
        strsim::damerau_levenshtein(&word, "charset") <= 2
            || word == "encoding"
            || word == "content-type"
    };
    tag.attributes
        .iter()
        .find(|other| hints_at_encoding(&other.name) || hints_at_encoding(&other.value))?;
    tag.attributes.iter().find_map(|attribute| {
        let last_word =
            html[attribute.value.clone()].rsplit(|byte| b" ;=:".contains(byte)).next()?;
        let flaw = Remark::NoSuchForm(Charset::for_web_label(last_word)?);
        Some(found(
            attribute,
            attribute.value.end - last_word.len()..attribute.value.end,
            Some(flaw),
        ))
    })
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

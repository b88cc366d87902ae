//! What the bytes are declared to be: each declaration, and which one the standards obey.

mod bom;
mod css;
mod header;
mod media;
mod meta;
mod rewrite;
#[cfg(test)]
mod tests;
mod xml;

use serde::Serialize;

pub use bom::signature;
pub use media::Media;
pub use meta::PRESCAN_BYTES;
pub use rewrite::{Rewrite, declare_utf8};

use crate::charset::Charset;
use crate::span::Span;

/// How much of the input is searched for declarations.
pub const HEAD_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bom,
    Header,
    Meta,
    Xml,
    Css,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Bom => "byte order mark",
            Self::Header => "header",
            Self::Meta => "meta tag",
            Self::Xml => "XML declaration",
            Self::Css => "@charset rule",
        }
    }

    /// Why the rung of this kind is empty.
    pub fn absence(self) -> &'static str {
        match self {
            Self::Bom => "The first bytes are not a byte order mark.",
            Self::Header => "No Content-Type header names a charset.",
            Self::Meta => "No meta tag names a charset.",
            Self::Xml => "No XML declaration names an encoding.",
            Self::Css => "The style sheet does not start with @charset.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Decides,
    Agrees,
    Overruled,
    Late,
    Ignored,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Decides => "decides",
            Self::Agrees => "agrees",
            Self::Overruled => "overruled",
            Self::Late => "too late",
            Self::Ignored => "ignored",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub kind: Kind,
    pub label: String,
    /// What the label means.
    pub charset: Option<Charset>,
    pub status: Status,
    /// None for the header, which is not among the bytes.
    pub span: Option<Span>,
    pub note: String,
}

impl Evidence {
    /// A declaration that decides, unless its label is unknown or a stronger one turns up.
    fn labelled(kind: Kind, label: &[u8], span: Option<Span>) -> Self {
        const LONGEST_SHOWN: usize = 60;
        let charset = Charset::for_web_label(label);
        let label = label.trim_ascii();
        let label = String::from_utf8_lossy(&label[..label.len().min(LONGEST_SHOWN)]).into_owned();
        let note = match charset {
            None => "Browsers know no such label, so it declares nothing.".into(),
            Some(Charset::REPLACEMENT) => "Browsers refuse this encoding and show only �.".into(),
            Some(charset) if charset.name().eq_ignore_ascii_case(&label) => String::new(),
            Some(charset) => format!("Browsers read this label as {charset}."),
        };
        let status = if charset.is_some() { Status::Decides } else { Status::Ignored };
        Self { kind, label, charset, status, span, note }
    }

    /// A declaration inside the text. It was readable as ASCII, so it cannot mean UTF-16.
    fn embedded(kind: Kind, label: &[u8], span: Span) -> Self {
        let mut evidence = Self::labelled(kind, label, Some(span));
        if evidence.charset.is_some_and(|charset| charset.code_unit() > 1) {
            evidence.charset = Some(Charset::UTF_8);
            evidence.note = "Inside the text, a UTF-16 label means UTF-8.".into();
        }
        evidence
    }

    /// Sets the status and puts its reason first in the note.
    fn rule(&mut self, status: Status, reason: &str) {
        self.status = status;
        self.note = format!("{reason} {}", self.note).trim_end().to_owned();
    }
}

/// The declarations, strongest first.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub media: Media,
    pub evidence: Vec<Evidence>,
}

impl Ladder {
    pub fn climb(
        head: &[u8],
        content_type: Option<&str>,
        file_name: Option<&std::path::Path>,
    ) -> Self {
        let header = content_type.map(header::parse).unwrap_or_default();
        let media = header.media.or(file_name.and_then(Media::of_file));
        let media = media.unwrap_or_else(|| Media::sniff(head));
        let mut evidence: Vec<_> = bom::find(head).into_iter().chain(header.evidence).collect();
        match media {
            Media::Html => evidence.extend(meta::find(head).chain(xml::find(head))),
            Media::Xml => evidence.extend(xml::find(head)),
            Media::Css => evidence.extend(css::find(head)),
            _ => {}
        }
        settle(&mut evidence);
        Self { media, evidence }
    }

    /// The declaration that the standards obey, and its encoding.
    pub fn declared(&self) -> Option<(&Evidence, Charset)> {
        let decider = self.evidence.iter().find(|item| item.status == Status::Decides)?;
        Some((decider, decider.charset?))
    }

    /// The kinds of declaration that count for this input, strongest first.
    pub fn rungs(&self) -> Vec<Kind> {
        let mut kinds = vec![Kind::Bom, Kind::Header];
        kinds.extend(self.media.own_declaration());
        kinds.extend(self.evidence.iter().map(|item| item.kind).filter(|&kind| kind == Kind::Xml));
        kinds.dedup();
        kinds
    }
}

fn settle(evidence: &mut [Evidence]) {
    let mut valid = evidence.iter_mut().filter(|item| item.status == Status::Decides);
    let Some(decider) = valid.next() else { return };
    let stronger = decider.kind.noun();
    for item in valid {
        if item.charset == decider.charset {
            item.rule(Status::Agrees, &format!("It means the same as the {stronger}."));
        } else if item.kind == decider.kind {
            item.rule(Status::Overruled, &format!("Only the first {stronger} counts."));
        } else {
            item.rule(Status::Overruled, &format!("The {stronger} outranks it."));
        }
    }
    let reason = match decider.kind {
        Kind::Bom => "It outranks every other declaration.",
        Kind::Header => "Only a byte order mark could outrank it.",
        _ => "Nothing stronger names an encoding.",
    };
    decider.rule(Status::Decides, reason);
}

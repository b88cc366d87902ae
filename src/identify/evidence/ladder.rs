//! Putting the declarations in order, and finding the one that decides.

use std::path::Path;

use super::{
    Discouraged, Evidence, EvidenceKind, EvidenceStatus, Form, Media, Remark, bom, css, header,
    meta, xml,
};
use crate::read::charset::Charset;
use crate::text::language::Language;

/// What is known beside the bytes, or supposed for the sake of argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Circumstances {
    /// `None` if unknown; empty if the response had no such header.
    pub content_type: Option<String>,
    /// For a script: the `charset` attribute of its element.
    pub script_charset: String,
    /// For a script or a style sheet: the encoding of the page that loads it.
    pub page_charset: String,
    /// The language that the user says the text is in.
    pub language: Option<Language>,
    /// The legacy font that the user says it was typed in.
    pub font: Option<crate::read::font::Font>,
    /// The rungs to treat as absent.
    pub switched_off: Vec<EvidenceKind>,
}

impl Circumstances {
    pub fn with_header(content_type: &str) -> Self {
        Self { content_type: Some(content_type.into()), ..Self::default() }
    }
}

/// The declarations, strongest first.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub circumstances: Circumstances,
    pub media: Media,
    /// The header's media type without its parameters, if it has one.
    pub essence: Option<String>,
    pub evidence: Vec<Evidence>,
}

impl Ladder {
    pub fn climb(head: &[u8], circumstances: &Circumstances, file_name: Option<&Path>) -> Self {
        Self::climb_with(Vec::new(), head, circumstances, file_name)
    }

    /// With the declarations of what the text was in, which are the weakest.
    pub fn climb_with(
        outer: Vec<Evidence>,
        head: &[u8],
        circumstances: &Circumstances,
        file_name: Option<&Path>,
    ) -> Self {
        let header = circumstances.content_type.as_deref().map(header::parse).unwrap_or_default();
        let media = header
            .media
            .or(file_name.and_then(Media::of_file))
            .unwrap_or_else(|| Media::sniff(head));
        let mut evidence: Vec<_> = bom::find(head).into_iter().chain(header.evidence).collect();
        let typed = |kind, label: &str| {
            (!label.trim().is_empty()).then(|| Evidence::labelled(kind, label.as_bytes(), None))
        };
        let page = typed(EvidenceKind::Page, &circumstances.page_charset);
        match media {
            Media::Html => evidence.extend(
                xml::find_wide(head).into_iter().chain(meta::find(head)).chain(xml::find(head)),
            ),
            Media::Xml => evidence.extend(xml::find_wide(head).or_else(|| xml::find(head))),
            Media::Css => evidence.extend(css::find(head).into_iter().chain(page)),
            Media::Script => evidence.extend(
                typed(EvidenceKind::Script, &circumstances.script_charset).into_iter().chain(page),
            ),
            Media::Json | Media::Table | Media::Plain => {}
        }
        evidence.extend(out_of_place(head, media).into_iter().chain(outer));
        for item in
            evidence.iter_mut().filter(|item| circumstances.switched_off.contains(&item.kind))
        {
            item.status = EvidenceStatus::Ignored;
            item.remarks = vec![Remark::SwitchedOff];
            item.is_obeyed_late = false;
        }
        settle(&mut evidence);
        Self { circumstances: circumstances.clone(), media, essence: header.essence, evidence }
    }

    /// The declaration that the standards obey, and its encoding.
    pub fn declared(&self) -> Option<(&Evidence, Charset)> {
        let decider = self.evidence.iter().find(|item| item.status == EvidenceStatus::Decides)?;
        Some((decider, decider.charset?))
    }

    /// The declaration that browsers obey, which may be a late meta tag.
    pub fn obeyed(&self) -> Option<(&Evidence, Charset)> {
        // A meta tag outranks an XML declaration, unless that is in UTF-16.
        let strong = self
            .declared()
            .filter(|(by, charset)| by.kind != EvidenceKind::Xml || charset.code_unit() > 1);
        let late = self
            .evidence
            .iter()
            .find(|item| item.is_obeyed_late)
            .and_then(|item| Some((item, item.charset?)));
        strong.or(late).or(self.declared())
    }

    /// A media type that is safe in any snippet.
    pub fn safe_essence(&self) -> &str {
        let is_safe =
            |own: &&str| own.chars().all(|c| c.is_ascii_alphanumeric() || "/+-._".contains(c));
        self.essence.as_deref().filter(is_safe).unwrap_or(self.media.usual_type())
    }

    /// Whether no declaration is overruled by another.
    pub fn is_unanimous(&self) -> bool {
        self.evidence.iter().all(|item| item.status != EvidenceStatus::Overruled)
    }

    pub fn is_on(&self, kind: EvidenceKind) -> bool {
        !self.circumstances.switched_off.contains(&kind)
    }

    /// The encodings that near misses point to, best first.
    pub fn hints(&self) -> Vec<Charset> {
        let mut misses: Vec<_> =
            self.evidence.iter().filter(|item| self.is_on(item.kind)).collect();
        misses.retain(|item| matches!(item.status, EvidenceStatus::Late | EvidenceStatus::Ignored));
        misses.sort_by_key(|item| item.status != EvidenceStatus::Late);
        let on_the_web =
            |charset| if charset == Charset::LATIN_1 { Charset::WINDOWS_1252 } else { charset };
        misses.iter().filter_map(|item| item.charset.or(item.meant)).map(on_the_web).collect()
    }

    /// An encoding that browsers do not support, named by a signature or a label.
    pub fn discouraged(&self) -> Option<(&Evidence, &'static Discouraged)> {
        self.evidence
            .iter()
            .filter(|item| {
                self.is_on(item.kind)
                    && (item.kind == EvidenceKind::Bom || item.form == Form::Usual)
            })
            .find_map(|item| Some((item, item.discouraged?)))
    }

    /// The kinds of declaration that bear on this input, strongest first.
    pub fn rungs(&self) -> Vec<EvidenceKind> {
        let mut kinds = vec![EvidenceKind::Bom, EvidenceKind::Header];
        kinds.extend(self.media.own_declaration());
        kinds.extend((self.media == Media::Script).then_some(EvidenceKind::Script));
        kinds
            .extend(matches!(self.media, Media::Script | Media::Css).then_some(EvidenceKind::Page));
        for item in &self.evidence {
            if !kinds.contains(&item.kind) {
                kinds.push(item.kind);
            }
        }
        kinds
    }
}

/// Declarations in markup that is not served as what it is.
fn out_of_place(head: &[u8], media: Media) -> Vec<Evidence> {
    let found = match (media, Media::sniff(head)) {
        (Media::Xml, Media::Html) => meta::find(head),
        (Media::Plain, Media::Html) => {
            meta::find(head).into_iter().chain(xml::find(head)).collect()
        }
        (Media::Plain, Media::Xml) => xml::find(head).into_iter().collect(),
        _ => Vec::new(),
    };
    found
        .into_iter()
        .filter(|item| item.status == EvidenceStatus::Decides)
        .map(|item| item.near_miss(Remark::WrongMedia(media)))
        .collect()
}

fn settle(evidence: &mut [Evidence]) {
    let mut valid = evidence.iter_mut().filter(|item| item.status == EvidenceStatus::Decides);
    let Some(decider) = valid.next() else { return };

    for item in valid {
        if item.charset == decider.charset {
            item.rule(EvidenceStatus::Agrees, Remark::SameAs(decider.kind));
        } else if item.kind == decider.kind {
            item.rule(EvidenceStatus::Overruled, Remark::NotFirst(decider.kind));
        } else {
            item.rule(EvidenceStatus::Overruled, Remark::OutrankedBy(decider.kind));
        }
    }
    decider.rule(EvidenceStatus::Decides, Remark::Strongest(decider.kind));
}

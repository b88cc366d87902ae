//! The causes that only a response can have: what its header leaves out, and what its clients expect.

use super::example::first_beyond_ascii;
use super::{CauseKind, Labels, Party, RootCause};
use crate::base::job::INSTANT_BYTES;
use crate::base::span::Span;
use crate::identify::clients::{Codec, python_name, python_reads_alike};
use crate::identify::evidence::{Evidence, EvidenceKind, EvidenceStatus, HEAD_BYTES, Media};
use crate::read::charset::Charset;
use crate::report::phrase::capitalised;

impl Labels<'_> {
    fn header(&self) -> Option<&Evidence> {
        self.evidence().find(|item| item.kind == EvidenceKind::Header)
    }

    pub(super) fn in_header(&self) -> Option<RootCause> {
        match self.header() {
            _ if !self.has_response() => self.overruled(true),
            None => self.silent_header(),
            Some(item) if item.status == EvidenceStatus::Ignored => Some(self.unusable(item)),
            Some(_) => self.overruled(true),
        }
    }

    fn silent_header(&self) -> Option<RootCause> {
        let (essence, place) = (self.ladder.essence.as_deref(), (EvidenceKind::Header, None));
        let (title, finding) = match essence {
            Some(_) => ("no charset in the header", "its header names no charset"),
            None => ("no Content-Type header", "it came with no Content-Type header"),
        };
        let is_pasted = self.document.source().is_pasted_text();
        let is_undeclared_page =
            self.ladder.media == Media::Html && self.ladder.declared().is_none() && !is_pasted;
        if is_undeclared_page && self.evidence().next().is_none() {
            let [title, said, effect] = Self::undeclared_words();
            let scope = if self.document.source().len() > HEAD_BYTES {
                " in its first 256 KiB"
            } else {
                ""
            };
            let effect =
                format!("{}, and it has no meta tag{scope}. {effect}", capitalised(finding));
            return Some(self.cause(CauseKind::Undeclared, place, [title, said, effect]));
        }
        let is_text = essence.is_some_and(|essence| essence.starts_with("text/"));
        let victims = match () {
            () if is_text => "Requests, for one, then assumes ISO-8859-1",
            () if self.charset != Charset::UTF_8 => "HTTPX and fetch, for two, then assume UTF-8",
            () => return None,
        };
        let browsers = self.ladder.obeyed().filter(|_| !self.is_contradicted).map(|(by, _)| {
            format!("Browsers read its {}, but most code reads only the header: ", by.kind.noun())
        });
        let words =
            [title.into(), finding.into(), format!("{}{victims}.", browsers.unwrap_or_default())];
        let cause = self.cause(CauseKind::SilentHeader, place, words);
        let taken_for = (is_text && self.charset != Charset::LATIN_1).then_some(Charset::LATIN_1);
        Some(RootCause { taken_for: taken_for.or(cause.taken_for), ..cause })
    }

    fn first_misread_by_python(&self, label: &str) -> Option<(Span, String)> {
        let codec = Codec::lookup(label).unwrap_or(Codec::named("utf-8"));
        let bytes = self.reader.source().peek(Span::at(0, INSTANT_BYTES));
        let units = self.reader.units(Span::at(0, bytes.len() as u64)).into_iter();
        units.filter(|unit| unit.content.chars().any(|c| !c.is_ascii())).find_map(|unit| {
            let theirs =
                codec.decode(bytes.get(unit.span.start as usize..unit.span.end as usize)?)?.text;
            theirs.chars().ne(unit.content.chars()).then_some((unit.span, theirs))
        })
    }

    /// For the label that the header has, or will have once the `others` are cured.
    pub(super) fn narrow_codec(&self, others: &[RootCause]) -> Option<RootCause> {
        let is_replaced = others.iter().any(|cause| cause.party == Party::Server);
        let is_sound =
            self.reader.mix().is_none() && self.charset != Charset::UTF_8 || self.reader.is_utf8();
        let best = self.label().filter(|_| self.has_response() && is_sound)?;
        let label = if is_replaced { &best } else { &self.header()?.label };
        if self.suits_python(label) {
            return None;
        }
        let place = if is_replaced { "" } else { " in its header" };
        let words = [
            "a label that Python reads differently".into(),
            format!("“{label}”{place} does not mean that to Python"),
            "Browsers show it right, but Requests, HTTPX and aiohttp get it wrong.".into(),
        ];
        let cause = self.cause(CauseKind::NarrowCodec, (EvidenceKind::Header, None), words);
        let (span, comes_out_as) = self.first_misread_by_python(label).unzip();
        let at = span.map(|span| self.place(span));
        let cause = RootCause { taken_for: None, at, comes_out_as, ..cause };
        Some(if self.suits_python(&best) {
            cause
        } else {
            let code =
                format!("response.encoding = \"{}\"", python_name(self.document, self.charset));
            RootCause {
                party: Party::Client,
                fix: self.in_python(),
                workaround: None,
                code: Some(code),
                ..cause
            }
        })
    }

    fn suits_python(&self, label: &str) -> bool {
        self.document.input.is_decoded() || python_reads_alike(self.document, label, self.charset)
    }

    fn is_json_response(&self) -> bool {
        self.ladder.media == Media::Json && self.has_response() && !self.document.input.is_decoded()
    }

    pub(super) fn legacy_json(&self) -> Option<RootCause> {
        let words = [
            "JSON that is not UTF-8",
            "JSON has to be UTF-8",
            "Most parsers take it for UTF-8, whatever the header says.",
            "encode the JSON as UTF-8, and send charset=utf-8",
        ];
        let is_legacy =
            self.has_non_ascii && self.charset != Charset::UTF_8 && self.reader.mix().is_none();
        (self.is_json_response() && is_legacy).then(|| RootCause {
            actual: Some(self.charset),
            taken_for: Some(Charset::UTF_8),
            workaround: Some(self.in_python()),
            ..RootCause::new(CauseKind::Nonstandard, Party::Server, words.map(Into::into))
        })
    }

    pub(super) fn marked_json(&self) -> Option<RootCause> {
        let mut deciders = self.with_status(EvidenceStatus::Decides);
        let mark =
            deciders.find(|item| item.kind == EvidenceKind::Bom && self.is_json_response())?;
        let words = [
            "JSON with a byte order mark",
            "it starts with a byte order mark, which JSON must not have",
            "Many clients keep the mark in the text, and Python's json.loads then refuses it.",
            "send it without the mark",
        ];
        Some(RootCause {
            actual: Some(self.charset),
            at: Some(self.place(mark.span?)),
            ..RootCause::new(CauseKind::Nonstandard, Party::Server, words.map(Into::into))
        })
    }

    /// A byte or two are too little to change the label of a whole site for.
    pub(super) fn stray_bytes(&self) -> Option<RootCause> {
        const MOST_STRAYS: u64 = 2;
        let (by, _) = self.ladder.declared().filter(|&(_, declared)| declared == Charset::UTF_8)?;
        let is_stray = self.is_contradicted
            && self.has_response()
            && self.charset.code_unit() == 1
            && !self.document.input.is_decoded()
            && (1..=MOST_STRAYS).contains(&self.document.sample.fit(Charset::UTF_8).malformed);
        let span = is_stray.then(|| first_beyond_ascii(self.reader))??;
        let words = [
            "a byte or two that are not UTF-8".into(),
            format!("its {} says {}", by.kind.noun(), by.label),
            "Only a byte or two disagree, so one value is probably in another encoding, or is cut short.".into(),
            "store that value whole and as UTF-8, and leave the label as it is".into(),
        ];
        Some(RootCause {
            at: Some(self.place(span)),
            actual: Some(self.charset),
            ..RootCause::new(CauseKind::WrongLabel, Party::StoredData, words)
        })
    }
}

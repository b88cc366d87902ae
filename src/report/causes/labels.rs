//! The causes that lie in what a text is declared to be.

use std::borrow::Cow;

use super::{CauseKind, Party, RootCause, symptom_at};
use crate::base::span::Span;
use crate::identify::clients::python_name;
use crate::identify::document::Document;
use crate::identify::evidence::{Evidence, EvidenceKind, EvidenceStatus, Ladder, Media};
use crate::issues::{Detail, Problem, Symptom};
use crate::read::charset::{Charset, Reader};

/// The declarations of a text whose bytes are in `charset`.
pub(super) struct Labels<'a> {
    pub(super) document: &'a Document,
    pub(super) reader: &'a Reader,
    pub(super) ladder: Cow<'a, Ladder>,
    pub(super) charset: Charset,
    /// Whether the declaration that decides is wrong.
    pub(super) is_contradicted: bool,
    /// ASCII reads the same under nearly any label.
    pub(super) has_non_ascii: bool,
}

impl<'a> Labels<'a> {
    pub(super) fn of(
        document: &'a Document,
        reader: &'a Reader,
        charset: Charset,
        has_non_ascii: bool,
    ) -> Self {
        let is_contradicted = match document.declared() {
            _ if document.best == Some(charset) => document.conflict,
            declared => declared.is_some_and(|own| !document.sample.reads_alike(own, charset)),
        };
        let ladder = Cow::Borrowed(&document.ladder);
        let has_non_ascii = has_non_ascii && !document.input.is_decoded();
        Self { document, reader, ladder, charset, is_contradicted, has_non_ascii }
    }

    pub(super) fn causes(&self) -> Vec<RootCause> {
        if let Some(stray) = self.stray_bytes() {
            let as_declared = Self {
                charset: Charset::UTF_8,
                is_contradicted: false,
                ladder: self.ladder.clone(),
                ..*self
            };
            return [stray].into_iter().chain(as_declared.causes()).collect();
        }
        if let Some(legacy) = self.legacy_json() {
            return vec![legacy];
        }
        let mut causes = Vec::from_iter(self.wrong_decider().or_else(|| self.marked_json()));
        if self.has_non_ascii {
            causes.extend(self.in_text());
            causes.extend(self.in_header());
            causes.extend(self.narrow_codec(&causes));
        }
        causes
    }

    /// Pasted text has been decoded already, so its own declarations describe other bytes.
    pub(super) fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        let is_pasted = self.document.source().is_pasted_text();
        self.ladder.evidence.iter().filter(move |item| {
            self.ladder.is_on(item.kind) && (!is_pasted || item.kind == EvidenceKind::Header)
        })
    }

    pub(super) fn with_status(&self, status: EvidenceStatus) -> impl Iterator<Item = &Evidence> {
        self.evidence().filter(move |item| item.status == status)
    }

    fn is_wrong(&self, item: &Evidence) -> bool {
        item.charset.is_some_and(|own| match self.document.input.is_decoded() {
            true => own != self.charset,
            false => !self.document.sample.reads_alike(own, self.charset),
        })
    }

    /// The one to declare, unless no browser reads the encoding.
    pub(super) fn label(&self) -> Option<String> {
        let is_known = self.charset.is_on_the_web() || self.charset == Charset::LATIN_1;
        is_known.then(|| self.charset.name().to_lowercase())
    }

    pub(super) fn place(&self, span: Span) -> Symptom {
        symptom_at(self.reader, span, Problem::Declaration, Detail::None)
    }

    pub(super) fn in_python(&self) -> String {
        format!("decode it as \"{}\" in Python", python_name(self.document, self.charset))
    }

    /// One that is cured by writing the right declaration of that `rung`, where `item` is or none.
    pub(super) fn cause(
        &self,
        kind: CauseKind,
        (rung, item): (EvidenceKind, Option<&Evidence>),
        [title, finding, effect]: [String; 3],
    ) -> RootCause {
        let in_text = self.label().filter(|_| self.charset.code_unit() == 1);
        let in_text = in_text.filter(|_| self.ladder.media.own_declaration() == Some(rung));
        let in_text =
            in_text.and_then(|label| Some((self.ladder.media.declaration(&label)?, label)));
        let own = Party::for_text_of(self.document);
        let (party, fix, code) = match (rung, self.label(), in_text) {
            (EvidenceKind::Header, Some(label), _) => {
                let header =
                    format!("Content-Type: {}; charset={label}", self.ladder.safe_essence());
                (Party::Server, format!("send charset={label}"), Some(header))
            }
            (EvidenceKind::Header, None, _) => {
                (Party::Server, "convert it to UTF-8, and send charset=utf-8".into(), None)
            }
            (_, _, Some((line, label))) => {
                let fix = match kind {
                    CauseKind::WrongLabel => format!("change the label to {label}, or export it"),
                    CauseKind::OverruledLabel => format!("change that label to {label}"),
                    CauseKind::LateMeta if item.is_some_and(|item| !self.is_wrong(item)) => {
                        "move that tag to the top of the head".into()
                    }
                    _ => format!("put {line} at the very top, or export it"),
                };
                (own, fix, Some(line))
            }
            (EvidenceKind::Bom, Some(label), _)
                if self.has_response() && self.charset.code_unit() == 1 =>
            {
                (
                    own,
                    format!(
                        "remove the byte order mark, and see that the header says charset={label}"
                    ),
                    None,
                )
            }
            _ if kind == CauseKind::OverruledLabel => {
                (own, format!("remove that {}", rung.noun()), None)
            }
            _ => (own, "export it as UTF-8".into(), None),
        };
        let span = item.and_then(|item| item.span);
        let fallback =
            if self.charset == Charset::UTF_8 { Charset::WINDOWS_1252 } else { Charset::UTF_8 };
        let said = item.filter(|item| self.is_wrong(item)).and_then(|item| item.charset);
        RootCause {
            code,
            at: span.map(|span| self.place(span)),
            workaround: (party == Party::Server
                && !self.document.input.is_decoded()
                && self.reader.mix().is_none())
            .then(|| self.in_python()),
            actual: Some(self.charset),
            taken_for: said.or(Some(fallback)),
            ..RootCause::new(kind, party, [title, finding, effect, fix])
        }
    }

    fn wrong_title(item: &Evidence) -> String {
        format!("wrong {}: says {}", item.kind.noun(), item.label.trim().to_lowercase())
    }

    fn wrong_decider(&self) -> Option<RootCause> {
        let item =
            self.with_status(EvidenceStatus::Decides).next().filter(|_| self.is_contradicted)?;
        let by = item.kind.noun();
        let mut overruled = self.with_status(EvidenceStatus::Overruled);
        let effect = match overruled.find(|weaker| weaker.charset == Some(self.charset)) {
            Some(weaker) => {
                format!("The {by} outranks the {}, so browsers garble it.", weaker.kind.noun())
            }
            None if self.document.is_table() => format!("Programs that trust the {by} garble it."),
            None => format!("Browsers and programs that trust the {by} garble it."),
        };
        let words = [Self::wrong_title(item), format!("its {by} says {}", item.label), effect];
        let cause = self.cause(CauseKind::WrongLabel, (item.kind, Some(item)), words);
        Some(RootCause { taken_for: item.charset, ..cause })
    }

    /// Those that are wrong, although something stronger has the say.
    pub(super) fn overruled(&self, is_of_header: bool) -> Option<RootCause> {
        let (decider, _) = self.ladder.declared()?;
        let mut weaker = self
            .with_status(EvidenceStatus::Overruled)
            .chain(self.with_status(EvidenceStatus::Agrees).filter(|_| self.is_contradicted));
        let item = weaker.find(|item| {
            (item.kind == EvidenceKind::Header) == is_of_header && self.is_wrong(item)
        })?;
        let (stronger, by) = (decider.kind.noun(), item.kind.noun());
        let (finding, effect) = match self.is_contradicted {
            true => (
                format!("its {by} is wrong too, and says {}", item.label),
                "A program that trusts it garbles the text.".into(),
            ),
            false => (
                format!("a {by} says {}", item.label),
                format!(
                    "Browsers obey the {stronger} and get it right, but a program that trusts the wrong one garbles it."
                ),
            ),
        };
        let words = [Self::wrong_title(item), finding, effect];
        Some(self.cause(CauseKind::OverruledLabel, (item.kind, Some(item)), words))
    }

    pub(super) fn unusable(&self, item: &Evidence) -> RootCause {
        let finding = match item.charset {
            None => {
                format!("its {} says “{}”, which browsers do not know", item.title(), item.label)
            }
            Some(_) => format!("its {} does not count as it stands", item.title()),
        };
        let title = format!("a {} that does not count", item.title());
        let rung = if item.kind == EvidenceKind::Header { item.kind } else { EvidenceKind::Meta };
        self.cause(CauseKind::UnusableLabel, (rung, Some(item)), [title, finding, item.note()])
    }

    fn in_text(&self) -> Option<RootCause> {
        if self.ladder.media != Media::Html || self.document.source().is_pasted_text() {
            return self.overruled(false);
        }
        let is_undeclared = self.ladder.declared().is_none();
        let is_meta = |item: &&Evidence| item.kind == EvidenceKind::Meta;
        let mut metas = self.evidence().filter(is_meta);
        if metas.any(|item| !matches!(item.status, EvidenceStatus::Late | EvidenceStatus::Ignored))
        {
            return self.overruled(false);
        }
        if let Some(late) = self.with_status(EvidenceStatus::Late).next() {
            let label =
                if self.is_wrong(late) { format!(" says {} and", late.label) } else { "".into() };
            let effect = match is_undeclared {
                true => "Programs that stop looking there have to guess, and may garble it.",
                false => "A saved copy of the page, which has no header, may be garbled.",
            };
            let finding = format!("its meta tag{label} comes after the first 1,024 bytes");
            let words = ["a meta tag that comes too late".into(), finding, effect.into()];
            return Some(self.cause(CauseKind::LateMeta, (late.kind, Some(late)), words));
        }
        let mut misses = self.with_status(EvidenceStatus::Ignored);
        let miss = misses.find(|item| {
            is_undeclared && item.kind != EvidenceKind::Header
                || is_meta(item) && item.charset.is_none()
        });
        // Where there is a header, a charset in it cures all.
        let undeclared = || {
            (is_undeclared && !self.has_response()).then(|| {
                self.cause(
                    CauseKind::Undeclared,
                    (EvidenceKind::Meta, None),
                    Self::undeclared_words(),
                )
            })
        };
        miss.map(|item| self.unusable(item)).or_else(undeclared).or_else(|| self.overruled(false))
    }

    pub(super) fn undeclared_words() -> [String; 3] {
        ["no encoding declared", "nothing says so", "Programs have to guess, and may garble it."]
            .map(Into::into)
    }

    pub(super) fn has_response(&self) -> bool {
        let input = &self.document.input;
        input.part_type.is_none() && (self.ladder.essence.is_some() || !input.hops.is_empty())
    }
}

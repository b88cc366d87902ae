//! What a scan has to know beforehand, and the findings that need no scan.

use super::{Finding, Findings, Group};
use crate::base::span::Span;
use crate::format::Place;
use crate::format::table::{Dialect, Limit, Parser};
use crate::identify::document::Document;
use crate::identify::evidence::{Evidence, Status};
use crate::issues::{self, Diagnoser, Escapes, Plan, Position};
use crate::read::charset::{Charset, Reader};
use crate::read::input::Unwrapping;
use crate::text::unicode::lines::LineEnds;

#[derive(Clone)]
pub struct Scope {
    pub(super) plan: Plan,
    pub(super) diagnoser: Diagnoser,
    /// That of the first line or row.
    pub(super) line_end: &'static str,
    pub(super) known: Vec<Finding>,
}

impl Scope {
    /// For the values that `plan` would export.
    pub fn new(plan: Plan) -> Self {
        let reader = plan.reader();
        let doubt = plan
            .rows()
            .and_then(Dialect::doubt)
            .map(|doubt| Finding::of_whole(Group::Shape, doubt));
        let mix = reader.mix().map(|mix| {
            Finding::of_whole(
                Group::MixedEncodings,
                format!("this is a mix of {}: {}", mix.names(), Group::MixedEncodings.harm()),
            )
        });
        let steps = plan.opened.document.input.steps.iter();
        let mended = steps
            .filter(|step| matches!(step, Unwrapping::Mended(_)))
            .map(|step| Finding::of_whole(Group::Declaration, step.to_string()));
        // In markup and code, escapes are the usual way to write.
        let offers_escapes = reader.source().is_pasted_text() || !plan.segmenter.is_code();
        Self {
            diagnoser: Diagnoser::new(
                &plan,
                if offers_escapes { Escapes::Offered } else { Escapes::Ignored },
            ),
            line_end: first_line_end(reader, plan.rows()),
            known: declaration_faults(&plan.opened.document, reader)
                .into_iter()
                .chain(doubt)
                .chain(mix)
                .chain(mended)
                .collect(),
            plan,
        }
    }

    /// With a sample of the source as evidence, which takes a moment.
    pub fn informed(self) -> Self {
        Self { diagnoser: self.diagnoser.informed(&self.plan), ..self }
    }

    pub(super) fn reader(&self) -> &Reader {
        self.plan.reader()
    }

    /// Those that only all of the source can show.
    pub(super) fn conclusions(&self, found: &Findings) -> Vec<Finding> {
        let is_bare_utf8 = self.reader().charset() == Charset::UTF_8
            && issues::text_span(self.reader()).start == 0
            && !self.plan.opened.document.input.is_decoded();
        let no_bom =
            (self.plan.rows().is_some() && is_bare_utf8 && found.has_non_ascii).then(|| {
                Finding::of_whole(
                    Group::NoBom,
                    format!("this table has no byte order mark: {}", Group::NoBom.harm()),
                )
            });
        let limit = Limit::exceeded_by(found.rows, found.columns).map(|limit| {
            Finding::of_whole(
                Group::Limit,
                format!("this table has more than {limit}: {}", Group::Limit.harm()),
            )
        });
        no_bom.into_iter().chain(limit).collect()
    }
}

fn first_line_end(reader: &Reader, dialect: Option<&Dialect>) -> &'static str {
    let texts = [1 << 10, 256 << 10].into_iter().map(|len| reader.text(Span::at(0, len)).text);
    let found = texts.filter_map(|text| {
        let mut end = None;
        match dialect {
            Some(dialect) => Parser::new(dialect, LineEnds::default(), usize::MAX).feed(
                &text,
                |index| index as u64,
                &mut |row| {
                    end = end.or(row.cells().last().map(|(_, span)| span.end as usize));
                },
            ),
            None => end = text.find(['\r', '\n']),
        }
        let rest = &text[end?..];
        ["\r\r\n", "\r\n", "\n", "\r"]
            .into_iter()
            .skip(dialect.is_none().into())
            .find(|line_end| rest.starts_with(line_end))
    });
    found.into_iter().next().unwrap_or("\n")
}

fn declaration_faults(document: &Document, reader: &Reader) -> Vec<Finding> {
    if reader.source().is_pasted_text() || document.input.is_decoded() {
        return Vec::new();
    }
    let at = |item: &Evidence, note: String| {
        let span = item.span.unwrap_or_default();
        let position = Position::default().after(&reader.text(Span::new(0, span.start)).text);
        Finding {
            span,
            line: position.lines.line(),
            column: position.column + 1,
            place: Place::Line(position.lines.line()),
            ..Finding::of_whole(Group::Declaration, note)
        }
    };
    let conflict = document.ladder.declared().filter(|_| document.conflict).map(|(item, _)| {
        at(
            item,
            format!(
                "the {} says {}, but the bytes are {}: {}",
                item.kind.noun(),
                item.label,
                document.reading(None),
                Group::Declaration.harm()
            ),
        )
    });
    let is_faulty = |item: &&Evidence| match item.status {
        Status::Overruled => !document.conflict,
        Status::Late | Status::Ignored => true,
        Status::Decides | Status::Agrees => false,
    };
    let faulty = document.ladder.evidence.iter().filter(is_faulty).take(100);
    let faulty = faulty.map(|item| {
        at(item, format!("the {} says {}. {}", item.kind.noun(), item.label, item.note()))
    });
    let rules = document
        .nonconformities()
        .into_iter()
        .map(|note| Finding::of_whole(Group::Declaration, note));
    conflict.into_iter().chain(faulty).chain(rules).collect()
}

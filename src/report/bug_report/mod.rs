//! The report to hand on: each cause with its place, its bytes, who must fix it and how.

mod blocks;
#[cfg(test)]
mod tests;

use blocks::{Inline, Inlines, ReportBlock};

use crate::base::span::Span;
use crate::format::{Place, selector_at};
use crate::identify::evidence::EvidenceKind;
use crate::identify::request::Opened;
use crate::issues::{Destination, Issues, Problem, Symptom};
use crate::report::causes::{CauseExample, CauseKind, Party, RootCause, SEARCHED_BYTES};
use crate::report::clients::{Prediction, Predictions, server_settings};
use crate::report::phrase::{self, capitalised, number};
use crate::report::secrets::without_tokens;
use crate::report::verdict::Verdict;

/// Of each cause. A survey for a report has to list as many.
pub const MOST_EXAMPLES: usize = 10;

/// Only these are reported, so that no cookie or credential can be.
const REPORTED_HEADERS: [&str; 6] = [
    "content-type",
    "content-encoding",
    "transfer-encoding",
    "content-length",
    "content-language",
    "server",
];

/// All that a report is made of. They are of one reading.
pub struct BugReport<'a> {
    pub opened: &'a Opened,
    pub issues: &'a Issues,
    pub verdict: &'a Verdict,
    pub predictions: &'a Predictions,
}

fn words(text: impl Into<String>) -> Inlines {
    vec![Inline::Words(text.into())]
}

fn quoted(text: impl Into<String>) -> Inlines {
    vec![Inline::Quoted(text.into())]
}

fn sentence(clause: &str) -> Inlines {
    words(capitalised(clause) + ".")
}

fn section(title: &str, body: Vec<ReportBlock>) -> Vec<ReportBlock> {
    let heading = (!body.is_empty()).then(|| ReportBlock::Heading(2, words(title)));
    heading.into_iter().chain(body).collect()
}

fn list(items: impl IntoIterator<Item = Inlines>) -> Option<ReportBlock> {
    let items = Vec::from_iter(items);
    (!items.is_empty()).then_some(ReportBlock::List(items))
}

impl BugReport<'_> {
    /// HTML if the name of the `destination` says so, and otherwise Markdown.
    pub fn text_for(&self, destination: &Destination) -> String {
        let name = without_tokens(&self.opened.document.source().origin().short_name());
        let blocks = self.blocks(&name);
        match destination.has_extension("html") || destination.has_extension("htm") {
            true => blocks::html(&format!("Encoding report: {name}"), &blocks),
            false => blocks::markdown(&blocks),
        }
    }

    fn blocks(&self, name: &str) -> Vec<ReportBlock> {
        let Verdict { headline, advice, causes, .. } = self.verdict;
        let title = [words("Encoding report: "), quoted(name)].concat();
        // Each cause says more than the advice does.
        let rest = match causes.list.len() {
            0 => advice.clone(),
            1 => String::new(),
            all => format!("There are {all} causes, and each needs its own fix."),
        };
        let cut = (!self.issues.is_complete && !causes.list.is_empty())
            .then(|| format!(" Only the first {} were checked.", phrase::size(self.issues.seen)));
        let rest = format!(" {rest}{}", cut.unwrap_or_default()).trim_end().into();
        let lead = vec![Inline::Strong(headline.clone()), Inline::Words(rest)];
        let causes = (1..).zip(&causes.list).flat_map(|(place, cause)| self.cause(place, cause));
        let footer = format!(
            "Made by Mojiscope {}. It quotes single words of the text, and no cookie, credential or query of a URL.",
            env!("CARGO_PKG_VERSION")
        );
        let sections = [
            vec![ReportBlock::Heading(1, title), ReportBlock::Paragraph(lead)],
            section("What is wrong", causes.collect()),
            section("Evidence, strongest first", self.evidence()),
            section("What clients make of it", self.clients()),
            section("Smaller faults", Vec::from_iter(self.smaller_faults())),
            section("Response", Vec::from_iter(self.response())),
            vec![ReportBlock::Paragraph(words(footer))],
        ];
        sections.into_iter().flatten().collect()
    }

    fn cause(&self, place: usize, cause: &RootCause) -> Vec<ReportBlock> {
        let (causes, reader) = (&self.verdict.causes, &self.opened.reader);
        let examples = causes.examples(cause, (reader, self.issues), MOST_EXAMPLES);
        let whereabouts = match &cause.at {
            Some(at) => self.whereabouts(at),
            None if cause.kind == CauseKind::Undeclared && cause.party != Party::Server => {
                words("the top of the head")
            }
            None if cause.kind.is_of_a_label() => {
                [words("the response's "), quoted("Content-Type"), words(" header")].concat()
            }
            None => words("not known"),
        };
        let facts = [
            ("What", words(format!("{}. {}", capitalised(&cause.statement()), cause.effect))),
            ("Where", whereabouts),
            ("Who must fix it", vec![Inline::Strong(cause.party.noun().into())]),
            ("How", sentence(&cause.fix)),
        ];
        let code = cause.code.as_ref().map(|code| ("The line to write", quoted(code)));
        let workaround = cause.workaround.as_deref().map(|own| ("Until then", sentence(own)));
        let facts = facts.into_iter().chain(code).chain(workaround).collect();
        let title = words(format!("{place}. {}", capitalised(&cause.title)));
        let is_first_of_the_server = causes.list.iter().find(|own| own.party == Party::Server);
        let label = cause.code.as_deref().and_then(|code| code.split_once("charset="));
        let settings = label.filter(|_| is_first_of_the_server == Some(cause)).map(|(_, label)| {
            let settings = server_settings(&self.opened.document.ladder, label).into_iter().skip(1);
            let rows = settings.map(|own| vec![words(own.place), quoted(own.fix), words(own.why)]);
            ReportBlock::Table(vec!["Server", "Setting", "Where it goes"], rows.collect())
        });
        let blocks = [Some(ReportBlock::Heading(3, title)), Some(ReportBlock::Facts(facts))];
        blocks.into_iter().chain([self.examples(&examples), settings]).flatten().collect()
    }

    fn examples(&self, examples: &[CauseExample]) -> Option<ReportBlock> {
        let has_bytes = !self.opened.document.input.is_decoded();
        let row = |CauseExample { at, before, after, bytes }: &CauseExample| {
            let after = after.as_ref().map_or(words("not known"), quoted);
            let cells = [self.whereabouts(at), quoted(before), after];
            cells.into_iter().chain(has_bytes.then(|| quoted(bytes))).collect()
        };
        let headings = ["Example", "Comes out as", "Should be"].into_iter();
        let headings = headings.chain(has_bytes.then_some("Bytes at the fault")).collect();
        (!examples.is_empty())
            .then(|| ReportBlock::Table(headings, examples.iter().map(row).collect()))
    }

    /// Its element, cell or path, and its line.
    fn whereabouts(&self, at: &Symptom) -> Inlines {
        const LONGEST_TAG: u64 = 4 << 10;
        let Opened { document, reader, .. } = self.opened;
        let name = match &at.place {
            _ if document.is_page() && at.span.start < SEARCHED_BYTES => {
                let mut text = reader.text(Span::new(0, at.span.start)).text;
                let index = text.len();
                text += &reader.text(Span::at(at.span.start, LONGEST_TAG)).text;
                selector_at(&text, index)
            }
            Place::Line(_) => None,
            other => Some(other.key()),
        };
        let name = name.map(|name| [quoted(without_tokens(&name)), words(", ")].concat());
        let byte = match document.input.is_decoded() {
            true => String::new(),
            false => format!(", byte {}", number(at.span.start)),
        };
        [name.unwrap_or_default(), words(format!("line {}{byte}", number(at.line)))].concat()
    }

    fn evidence(&self) -> Vec<ReportBlock> {
        let document = &self.opened.document;
        let ladder = document.ladder_as_sent();
        let mut rows = Vec::new();
        let rungs = ladder.rungs().into_iter();
        for kind in rungs.filter(|kind| ![EvidenceKind::Script, EvidenceKind::Page].contains(kind))
        {
            let items: Vec<_> = ladder.evidence.iter().filter(|item| item.kind == kind).collect();
            // A browser drops the mark before it records a body.
            if items.is_empty() && !(kind == EvidenceKind::Bom && document.input.is_decoded()) {
                let [status, note] = ladder.absence(kind);
                rows.push([
                    words(capitalised(kind.noun())),
                    Vec::new(),
                    words(status),
                    words(note),
                ]);
            }
            rows.extend(items.into_iter().map(|item| {
                let place = item.span.map(|span| capitalised(&phrase::bytes(span)) + ". ");
                let note = words(place.unwrap_or_default() + &item.note());
                [
                    words(capitalised(item.title())),
                    quoted(&item.label),
                    words(item.status.word()),
                    note,
                ]
            }));
        }
        let [found, status, note] = document.last_rung();
        rows.push(["The bytes".into(), found, status, note].map(words));
        let rows = rows.into_iter().map(Into::into).collect();
        let table = ReportBlock::Table(vec!["Evidence", "Says", "Status", "Why"], rows);
        [table].into_iter().chain(list(document.nonconformities().into_iter().map(words))).collect()
    }

    fn clients(&self) -> Vec<ReportBlock> {
        let document = &self.opened.document;
        if !document.is_page() && document.ladder.circumstances.content_type.is_none() {
            return Vec::new();
        }
        let Predictions { rows, notes, .. } = self.predictions;
        let is_cured_by_code = self.verdict.causes.list.iter().all(|own| own.kind.is_of_a_label());
        let row = |row: &Prediction| {
            let name = format!("{} ({})", row.client.title, row.client.version);
            let fix = if row.needs_fix() { quoted(&row.fix) } else { Vec::new() };
            let cells = [name, row.encoding.clone().unwrap_or("nothing".into()), row.outcome()];
            cells.map(words).into_iter().chain(is_cured_by_code.then_some(fix)).collect()
        };
        let headings = ["Client", "Reads it as", "Result"].into_iter();
        let headings = headings.chain(is_cured_by_code.then_some("Fix for that client")).collect();
        let table = (!rows.is_empty())
            .then(|| ReportBlock::Table(headings, rows.iter().map(row).collect()));
        notes.iter().map(|note| ReportBlock::Paragraph(words(note))).chain(table).collect()
    }

    fn smaller_faults(&self) -> Option<ReportBlock> {
        let is_told = |problem: Problem| {
            problem == Problem::Declaration
                || self.verdict.causes.list.iter().any(|cause| cause.kind.problem() == problem)
        };
        let problems = self.issues.problems.iter().filter(|(problem, _)| !is_told(**problem));
        list(problems.map(|(problem, &places)| {
            words(format!(
                "{} ({}): {}.",
                problem.title(),
                phrase::count(places, "place"),
                problem.harm()
            ))
        }))
    }

    fn response(&self) -> Option<ReportBlock> {
        let input = &self.opened.document.input;
        let statuses = input.hops.iter().map(|hop| quoted(&hop.status_line));
        let headers = input.hops.last().into_iter().flat_map(|hop| &hop.headers);
        let headers =
            headers.filter(|(name, _)| REPORTED_HEADERS.contains(&name.to_lowercase().as_str()));
        let headers = headers.map(|(name, value)| quoted(format!("{name}: {value}")));
        let oddities = input.hops.iter().flat_map(|hop| &hop.oddities);
        let oddities: std::collections::BTreeSet<_> =
            oddities.map(|(oddity, _)| oddity.to_string()).collect();
        let notes = oddities.into_iter().chain(input.steps.iter().map(ToString::to_string));
        list(statuses.chain(headers).chain(notes.map(words)))
    }
}

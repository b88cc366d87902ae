//! Finding the issues of a source, with those that its declarations show before any text is read.

use crate::base::job::{INSTANT_BYTES, Progress};
use crate::base::span::Span;
use crate::format::Place;
use crate::format::table::Dialect;
use crate::identify::evidence::{Evidence, EvidenceStatus};
use crate::identify::request::Opened;
use crate::issues::{
    BlockStart, Corrector, Detail, Format, Issue, Issues, Plan, Problem, Purpose, Status, Symptom,
};
use crate::read::charset::Charset;
use crate::read::input::Unwrapping;

impl Issues {
    /// Of as much as is quickly surveyed. Only the first of each topic is listed.
    pub fn of_head(opened: &Opened) -> Self {
        Self::of_first(opened, INSTANT_BYTES)
    }

    pub fn of_first(opened: &Opened, limit: u64) -> Self {
        let plan = Plan::usual(opened.clone());
        let corrector = Corrector::new(&plan, Purpose::Check);
        corrector.survey(Self::known(&plan, 1), limit, &Progress::default()).issues
    }

    /// What a survey of `plan` starts from, if it is to list `most_listed`.
    pub fn known(plan: &Plan, most_listed: usize) -> Self {
        let mut issues = Self::listing(most_listed);
        let whole = |status, problem, note| {
            Issue::of_symptom(status, Symptom::of_whole(problem, Detail::Note(note)))
        };
        let doubt = plan.rows().and_then(Dialect::doubt);
        let mix = plan.reader().mix().map(|mix| {
            let note =
                format!("this is a mix of {}: {}", mix.names(), Problem::MixedEncodings.harm());
            whole(Status::WillChange, Problem::MixedEncodings, note)
        });
        let steps = plan.opened.document.input.steps.iter();
        let mended = steps
            .filter(|step| matches!(step, Unwrapping::Mended(_)))
            .map(|step| whole(Status::WillChange, Problem::Declaration, step.to_string()));
        let doubt = doubt.map(|doubt| whole(Status::Left, Problem::Shape, doubt));
        let known = declaration_faults(plan).into_iter().chain(doubt).chain(mix).chain(mended);
        known.for_each(|issue| issues.add_known(issue));
        issues
    }
}

fn declaration_faults(plan: &Plan) -> Vec<Issue> {
    let (document, reader) = (&plan.opened.document, plan.reader());
    if reader.source().is_pasted_text() || document.input.is_decoded() || plan.is_table_of_page() {
        return Vec::new();
    }
    let rewrites = plan.format == Format::Text && !plan.choices.keeps_declaration;
    let conforms = rewrites && plan.encoding == Charset::UTF_8 && document.ladder.essence.is_none();
    let at = |item: &Evidence, note: String| {
        let span = item.span.unwrap_or_default();
        let position = BlockStart::default().after(&reader.text(Span::new(0, span.start)).text);
        let (line, column) = (position.lines.line(), position.column + 1);
        let (problem, place, detail) =
            (Problem::Declaration, Place::Line(line), Detail::Note(note));
        // No export can change what a server sends.
        let is_rewritten = rewrites && item.span.is_some() && item.charset != Some(plan.encoding);
        let status = Status::left_unless(is_rewritten);
        Issue::of_symptom(status, Symptom { problem, span, line, column, place, detail })
    };
    let conflict = document.ladder.declared().filter(|_| document.conflict).map(|(item, _)| {
        let (by, label, reading) = (item.kind.noun(), &item.label, document.reading(None));
        let harm = Problem::Declaration.harm();
        at(item, format!("the {by} says {label}, but the bytes are {reading}: {harm}"))
    });
    let is_faulty = |item: &&Evidence| match item.status {
        EvidenceStatus::Overruled => !document.conflict,
        EvidenceStatus::Late | EvidenceStatus::Ignored => true,
        EvidenceStatus::Decides | EvidenceStatus::Agrees => false,
    };
    let faulty = document.ladder.evidence.iter().filter(is_faulty).take(100);
    let faulty = faulty.map(|item| {
        at(item, format!("the {} says {}. {}", item.kind.noun(), item.label, item.note()))
    });
    let rules = document.nonconformities().into_iter().map(|note| {
        Issue::of_symptom(
            Status::left_unless(conforms),
            Symptom::of_whole(Problem::Declaration, Detail::Note(note)),
        )
    });
    conflict.into_iter().chain(faulty).chain(rules).collect()
}

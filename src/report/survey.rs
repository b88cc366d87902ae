//! Finding the issues of a source, with those that its declarations show before any text is read.

use crate::base::job::{INSTANT_BYTES, Progress};
use crate::base::span::Span;
use crate::format::table::Dialect;
use crate::identify::evidence::{Evidence, EvidenceStatus};
use crate::identify::request::Opened;
use crate::issues::{
    Corrector, Detail, Format, Issue, Issues, Plan, Problem, Purpose, Status, Symptom,
};
use crate::read::charset::Charset;
use crate::read::input::Unwrapping;
use crate::report::causes::{CauseKind, Causes, symptom_at};

impl Issues {
    /// Of as much as is quickly surveyed. Only the first of each topic is listed.
    pub fn of_head(opened: &Opened) -> Self {
        Self::of_first(opened, INSTANT_BYTES, 1)
    }

    pub fn of_first(opened: &Opened, limit: u64, most_listed: usize) -> Self {
        let plan = Plan::usual(opened.clone());
        let corrector = Corrector::new(&plan, Purpose::Check);
        corrector.survey(Self::known(&plan, most_listed), limit, &Progress::default()).issues
    }

    /// What a survey of `plan` starts from, if it is to list `most_listed`.
    pub fn known(plan: &Plan, most_listed: usize) -> Self {
        let mut issues = Self::listing(most_listed);
        let whole = |status, problem, note| {
            Issue::of_symptom(status, Symptom::of_whole(problem, Detail::Note(note)))
        };
        let doubt = plan.rows().and_then(Dialect::doubt);
        let steps = plan.opened.document.input.steps.iter();
        let mended = steps
            .filter(|step| matches!(step, Unwrapping::Mended(_)))
            .map(|step| whole(Status::WillChange, Problem::Declaration, step.to_string()));
        let doubt = doubt.map(|doubt| whole(Status::Left, Problem::Shape, doubt));
        let known = encoding_faults(plan).into_iter().chain(doubt).chain(mended);
        known.for_each(|issue| issues.add_known(issue));
        issues
    }
}

/// The causes that need no survey, and then the declarations that are at fault but do no harm.
fn encoding_faults(plan: &Plan) -> Vec<Issue> {
    let (document, reader) = (&plan.opened.document, plan.reader());
    let has_labels = !(reader.source().is_pasted_text()
        || document.input.is_decoded()
        || plan.is_table_of_page());
    let rewrites = plan.format == Format::Text && !plan.choices.keeps_declaration;
    let conforms = rewrites && plan.encoding == Charset::UTF_8 && document.ladder.essence.is_none();
    // No export can change what a server sends.
    let is_rewritten = |span: Span| {
        let mut evidence = document.ladder.evidence.iter();
        rewrites
            && evidence.any(|item| item.span == Some(span) && item.charset != Some(plan.encoding))
    };
    let mut causes = Causes::known(document, reader);
    causes.retain(|cause| has_labels || !cause.kind.is_of_a_label());
    let mut issues = Vec::from_iter(causes.iter().map(|cause| {
        let symptom = cause.symptom();
        let is_mended = match cause.kind {
            CauseKind::Mixed => true,
            CauseKind::Undeclared => conforms,
            _ => is_rewritten(symptom.span),
        };
        Issue::of_symptom(Status::left_unless(is_mended), symptom)
    }));
    if !has_labels {
        return issues;
    }
    let is_told = |item: &Evidence| {
        let mut labels = causes.iter().filter(|cause| cause.kind.is_of_a_label());
        labels.any(|cause| cause.at.as_ref().map(|at| at.span) == item.span)
    };
    let is_faulty = |item: &&Evidence| match item.status {
        EvidenceStatus::Overruled => !document.conflict && !is_told(item),
        EvidenceStatus::Late | EvidenceStatus::Ignored => !is_told(item),
        EvidenceStatus::Decides | EvidenceStatus::Agrees => false,
    };
    issues.extend(document.ladder.evidence.iter().filter(is_faulty).take(100).map(|item| {
        let note = format!("the {} says {}. {}", item.kind.noun(), item.label, item.note());
        let span = item.span.unwrap_or_default();
        let symptom = symptom_at(reader, span, Problem::Declaration, Detail::Note(note));
        Issue::of_symptom(Status::left_unless(is_rewritten(span)), symptom)
    }));
    issues.extend(document.nonconformities().into_iter().map(|note| {
        let symptom = Symptom::of_whole(Problem::Declaration, Detail::Note(note));
        Issue::of_symptom(Status::left_unless(conforms), symptom)
    }));
    issues
}

//! `mojiscope check`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use super::args::FindingFormat;
use super::findings::{CheckResult, Finding, FindingPrinter, Findings};
use super::summary::Summariser;
use super::terminal::{Results, note, with_progress};
use super::{Failure, args};
use crate::base::job::{self, Progress};
use crate::format::Place;
use crate::identify::request::{Contents, Opened, Request, Target};
use crate::issues::members::Members;
use crate::issues::{
    Choices, Corrector, Destination, Detail, IgnoredLines, Issue, Issues, Plan, Problem, Purpose,
    Stop, Symptom,
};
use crate::read::container::MemberKind;
use crate::read::project::{self, ProjectFile, RuleBook};
use crate::read::source::Origin;
use crate::report::build;
use crate::report::causes::RootCause;
use crate::report::summary::{FileStanding, Grade, TextAddress};
use crate::report::verdict::Verdict;
use crate::write::fix::is_binary;

const MEMBERS_AT_ONCE: usize = 64;

pub(super) fn run(args: &args::CheckArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let format = if args.json { FindingFormat::Json } else { args.format };
    let mut summary = args.summary.then(|| Summariser::new(args.json, args.output.as_deref()));
    let (mut printer, mut failures) = (FindingPrinter::begin(format, out)?, Failures::default());
    let (mut has_found, mut sources) = (false, Vec::new());
    let book = Arc::new(RuleBook::new(&Problem::KINDS));
    let ended = args.files.iter().try_for_each(|place| {
        let mut is_empty = true;
        for file in project::files(place, &book, args.ignoring.files()) {
            is_empty = false;
            failures.settle(file.map_err(Failure::from).and_then(|file| {
                let checker = Checker { args, format, path: super::shown_path(&file.path), file };
                let request = args.read.request_for(&checker.file.path)?;
                sources.extend(args.output.iter().map(|_| checker.file.path.clone()));
                checker.request(&request, checker.file.is_named, &mut |checked| match (
                    checked,
                    &mut summary,
                ) {
                    (CheckResult::Finding(finding), _) if checker.skips(finding.kind) => Ok(()),
                    (CheckResult::Finding(finding), summary) => {
                        has_found = true;
                        if summary.is_some() { Ok(()) } else { printer.print(&finding) }
                    }
                    (CheckResult::Text(address, standing), summary) => summary
                        .iter_mut()
                        .try_for_each(|summary| summary.add(&address, &standing, printer.out)),
                })
            }))?;
        }
        if is_empty && place.is_dir() {
            note(&format!(
                "nothing was checked in {}: it is empty, or all in it is ignored",
                place.display()
            ));
        }
        Ok(())
    });
    let ended = ended.and_then(|()| Ok(printer.end()?));
    match ended.and_then(|()| summary.map_or(Ok(()), |summary| summary.end(&sources, out))) {
        // Whoever stopped reading has seen a finding.
        Err(Failure::ClosedPipe) => Err(Failure::Found),
        ended => {
            ended.and(failures.outcome()).and(if has_found { Err(Failure::Found) } else { Ok(()) })
        }
    }
}

/// One text that cannot be read does not stop the rest.
#[derive(Default)]
struct Failures {
    has_any: bool,
}

impl Failures {
    /// Passes on only what leaves no use in going on.
    fn settle(&mut self, outcome: Result<(), Failure>) -> Result<(), Failure> {
        match outcome {
            Err(Failure::Unusable(cause) | Failure::System(cause, _)) => note(&cause),
            Err(Failure::Reported) => {}
            other => return other,
        }
        self.has_any = true;
        Ok(())
    }

    fn outcome(&self) -> Result<(), Failure> {
        if self.has_any { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// For one file, and any members that it has.
struct Checker<'a> {
    args: &'a args::CheckArgs,
    format: FindingFormat,
    file: ProjectFile,
    /// As it is shown.
    path: String,
}

impl Checker<'_> {
    fn skips(&self, kind: &str) -> bool {
        self.args.skip.contains(&kind) || self.file.rules.skips(kind)
    }

    /// Unless it `is_named`, it is in a folder or a container, where much is expected not to be text.
    fn request(
        &self,
        request: &Request,
        is_named: bool,
        found: &mut Findings,
    ) -> Result<(), Failure> {
        let checked = self.contents(request, is_named, found);
        if let Err(Failure::Unusable(why) | Failure::System(why, _)) = &checked {
            self.sum_up(request, || FileStanding::unreadable(why.clone()), found)?;
        }
        checked
    }

    fn sum_up(
        &self,
        request: &Request,
        standing: impl FnOnce() -> FileStanding,
        found: &mut Findings,
    ) -> io::Result<()> {
        let address = match &request.target {
            _ if !self.args.summary => return Ok(()),
            Target::Member(origin, _) => TextAddress::of(origin),
            Target::Url(url) => TextAddress::of(&Origin::Url(url.clone())),
            Target::File(_) | Target::Held(_) => {
                TextAddress { name: self.path.clone(), host: None }
            }
        };
        found(CheckResult::Text(address, standing()))
    }

    fn contents(
        &self,
        request: &Request,
        is_named: bool,
        found: &mut Findings,
    ) -> Result<(), Failure> {
        let (progress, path) = (Progress::default(), &self.path);
        let input = match request.contents(&progress)? {
            Contents::Text(input) => input,
            Contents::Members(container) => {
                return self.members(
                    &self.args.read.naming(Members::of(container, request, &progress)),
                    found,
                );
            }
        };
        let opened = request.open_input(input, &progress)?;
        if let Some(hop) = opened.document.input.error_page().filter(|_| is_named) {
            note(&format!("warning: {path} is the body of the response {}", hop.status_line));
        }
        if let Some(damage) = opened.document.source().damage() {
            let name = opened.document.source().origin().full_name();
            note(&format!("warning: not all of {name} can be checked: {damage}"));
        }
        match opened.not_text() {
            Some(data) if is_named => {
                note(&format!("skipped {path}: it is {}, not text", data.what()))
            }
            _ if !is_named && is_binary(&opened) => {}
            _ => return self.text(request, opened, found),
        }
        let status = opened.document.input.hops.last().map(|hop| hop.status);
        let standing = || FileStanding {
            status,
            ..FileStanding::without_text(Grade::NoText, "not text", String::new())
        };
        Ok(self.sum_up(request, standing, found)?)
    }

    fn members(&self, members: &Members, found: &mut Findings) -> Result<(), Failure> {
        let (source, kind) = (&members.container.source, members.container.kind);
        let (mut failures, mut ended, mut is_empty) = (Failures::default(), Ok(()), true);
        if kind == MemberKind::Part {
            super::headers::check(source, &self.path, found)?;
        }
        // Small members are checked side by side, and their findings are given in order.
        let mut flush = |small: &mut Vec<Request>, large: Option<&Request>| {
            let work = |request: Request| {
                let mut own = Vec::new();
                let mut keep = |finding| {
                    own.push(finding);
                    Ok(())
                };
                (job::on_one_core(|| self.request(&request, false, &mut keep)), own)
            };
            job::in_order(small.drain(..), work, |(outcome, own)| {
                own.into_iter().try_for_each(&mut *found)?;
                failures.settle(outcome)
            })?;
            large.map_or(Ok(()), |large| failures.settle(self.request(large, false, found)))
        };
        let mut small = Vec::new();
        let records = members.each(&Progress::default(), |member| {
            is_empty = false;
            let large = (member.size > job::INSTANT_BYTES).then_some(&member.request);
            small.extend(large.is_none().then(|| member.request.clone()));
            if large.is_some() || small.len() == MEMBERS_AT_ONCE {
                ended = flush(&mut small, large);
            }
            ended.is_ok()
        });
        ended.and_then(|()| flush(&mut small, None))?;
        let records = records?;
        super::tell_of_other_records(members, &records);
        if is_empty {
            let nothing = format!(
                "nothing was checked in {}: it has no {}s",
                source.origin().full_name(),
                kind.noun()
            );
            // These do hold texts, so silence would pass for an all-clear.
            if ["resource", "conversion"].iter().any(|kind| records.0.contains_key(kind)) {
                return Err(Failure::Unusable(nothing));
            }
            note(&nothing);
        }
        failures.outcome()
    }

    fn text(&self, request: &Request, opened: Opened, found: &mut Findings) -> Result<(), Failure> {
        let choices = Choices { input_separator: self.args.input_delimiter, ..Choices::default() };
        let plan = Plan::new(opened, choices, Destination::Undecided);
        let is_one_of_many = !self.file.is_named && plan.rows().is_none();
        let is_quiet = (plan.segmenter.is_code() || is_one_of_many) && !self.args.all;
        // Such a file gets one finding of each kind.
        let (mut kinds, mut problems) = (Vec::<Finding>::new(), BTreeSet::new());
        let (survey, verdict) = with_progress("checking", Results::ToStandardOutput, |progress| {
            let (corrector, ignored) =
                (Corrector::new(&plan, Purpose::Check), IgnoredLines::of(plan.reader()));
            let mut take = |symptom: &Symptom| {
                let kind = symptom.problem.kind();
                if self.skips(kind)
                    || ignored.cover(symptom.span)
                    || is_quiet && plan.is_on_purpose(symptom)
                {
                    return Ok(());
                }
                problems.insert(symptom.problem);
                // A script wants each place that has damage.
                if !is_quiet
                    || matches!(symptom.detail, Detail::Cause(_))
                    || self.format == FindingFormat::Json && symptom.problem <= Problem::Syntax
                {
                    return found(CheckResult::Finding(self.finding(symptom, &plan)));
                }
                match kinds.iter_mut().find(|first| first.kind == kind) {
                    Some(first) => first.count += 1,
                    None => kinds.push(self.finding(symptom, &plan)),
                }
                Ok(())
            };
            build::fault(&plan.opened, self.file.rules.require_utf8)
                .iter()
                .try_for_each(&mut take)?;
            let mut take_all = |issues: &[&Issue]| -> io::Result<()> {
                let mut symptoms: Vec<_> =
                    issues.iter().flat_map(|issue| &issue.symptoms).collect();
                symptoms.sort_by_key(|symptom| (symptom.span.is_empty(), symptom.span.start));
                symptoms.into_iter().try_for_each(&mut take)
            };
            let known = Issues::known(&plan, usize::MAX);
            take_all(&known.listed().collect::<Vec<_>>())?;
            let watcher = &mut |_: &Issues, new: &[&Issue]| Ok(take_all(new)?);
            let mut survey =
                corrector.survey_watched(Issues::listing(1), u64::MAX, progress, watcher);
            known.listed().for_each(|issue| survey.issues.add_known(issue.clone()));
            let Opened { document, reader, .. } = &plan.opened;
            let is_wanted =
                self.args.summary || document.ladder.circumstances.content_type.is_some();
            let verdict = is_wanted.then(|| Verdict::of(document, reader, &survey.issues));
            // Only the text shows what a browser has misread, or that a header matters at all.
            let causes = verdict.iter().flat_map(|verdict| &verdict.causes.list);
            let labels =
                causes.filter(|cause| cause.kind.is_of_a_label() && plan.opened.chosen.is_none());
            for symptom in labels.map(RootCause::symptom) {
                if !known.listed().any(|issue| issue.symptoms.contains(&symptom)) {
                    take(&symptom)?;
                }
            }
            io::Result::Ok((survey, verdict))
        })?;
        kinds.into_iter().map(CheckResult::Finding).try_for_each(&mut *found)?;
        match survey.obstacle {
            // What would stop an export has been listed.
            None | Some(Stop::Refused(_)) => {}
            Some(Stop::Write(error)) => return Err(error.into()),
            Some(other) => return Err(Failure::Unusable(other.to_string())),
        }
        let Some(verdict) = verdict else { return Ok(()) };
        let counts = |problem: Problem| {
            // Two encodings in a recording show as garbled text.
            let is_recorded =
                problem == Problem::MixedEncodings && verdict.causes.is_misread_by_browser;
            problems.contains(&if is_recorded { Problem::Mojibake } else { problem })
                || problem == Problem::Declaration && !self.skips(problem.kind())
        };
        let standing = || FileStanding::of(&plan.opened, &survey.issues, &verdict, 0, counts);
        Ok(self.sum_up(request, standing, found)?)
    }

    fn finding(&self, symptom: &Symptom, plan: &Plan) -> Finding {
        let (Symptom { problem, span, line, column, place, .. }, origin) =
            (symptom, plan.reader().source().origin());
        Finding {
            kind: problem.kind(),
            start: span.start,
            end: span.end,
            line: *line,
            column: *column,
            cell: place.cell_name(),
            place: place.key_in(origin),
            note: symptom.note(plan.reader()),
            fix: problem.remedy().map(|step| step.key()),
            label: match place {
                Place::Cell { .. } => Some(format!("cell {}", place.key())),
                Place::Path { .. } => Some(place.key()).filter(|path| !path.is_empty()),
                Place::Line(_) => None,
            },
            ..Finding::in_file(&self.path, origin)
        }
    }
}

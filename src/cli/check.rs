//! `mojiscope check`.

use std::io::Write;
use std::path::Path;

use super::check_line::CheckLine;
use super::terminal::{Results, json_line, note, with_progress};
use super::{Failure, args};
use crate::base::job::{self, Progress};
use crate::format::Place;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{Choices, Corrector, Destination, Issue, Issues, Plan, Purpose, Stop, Symptom};
use crate::read::container::{MemberKind, folder};
use crate::read::input;
use crate::read::source::Origin;
use crate::text::unicode::inert;

const MEMBERS_AT_ONCE: usize = 64;

pub(super) fn run(args: &args::CheckArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut found, mut has_failed) = (0, false);
    let mut settle = |outcome: Result<u64, Failure>| {
        match outcome {
            Ok(count) => found += count,
            Err(Failure::Unusable(cause)) => {
                note(&cause);
                has_failed = true;
            }
            Err(Failure::Reported) => has_failed = true,
            // Whoever stopped reading has seen a finding.
            Err(Failure::ClosedPipe) => return Err(Failure::Found),
            Err(other) => return Err(other),
        }
        Ok(())
    };
    for place in &args.files {
        if place.to_str().is_some_and(input::is_url) || !place.is_dir() {
            settle(check(args, place, CheckedAs::ByName, out))?;
            continue;
        }
        for found in folder::files(place) {
            settle(
                found
                    .map_err(Failure::from)
                    .and_then(|path| check(args, &path, CheckedAs::AmongOthers, out)),
            )?;
        }
    }
    match (has_failed, found) {
        (true, _) => Err(Failure::Reported),
        (false, 0) => Ok(()),
        (false, _) => Err(Failure::Found),
    }
}

/// How a text came to be checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CheckedAs {
    ByName,
    /// In a folder or a container, where much is expected not to be text.
    AmongOthers,
}

/// Gives the number of findings.
fn check(
    args: &args::CheckArgs,
    place: &Path,
    reached: CheckedAs,
    out: &mut dyn Write,
) -> Result<u64, Failure> {
    check_request(args, &args.read.request_for(place)?, &super::shown_path(place), reached, out)
}

/// Checks a text, or each member of a container.
fn check_request(
    args: &args::CheckArgs,
    request: &Request,
    path: &str,
    reached: CheckedAs,
    out: &mut dyn Write,
) -> Result<u64, Failure> {
    let progress = Progress::default();
    let input = match request.contents(&progress)? {
        Contents::Text(input) => input,
        Contents::Members(container) => {
            let members = args.read.naming(Members::of(container, request, &progress));
            return check_members(args, &members, path, out);
        }
    };
    let opened = request.open_input(input, &progress)?;
    if let Some(hop) = opened.document.input.error_page().filter(|_| reached == CheckedAs::ByName) {
        note(&format!("warning: {path} is the body of the response {}", hop.status_line));
    }
    if let Some(damage) = opened.document.source().damage() {
        let name = opened.document.source().origin().full_name();
        note(&format!("warning: not all of {name} can be checked: {damage}"));
    }
    let Some(data) = opened.not_text() else { return check_text(args, opened, path, out) };
    if reached == CheckedAs::ByName {
        note(&format!("skipped {path}: it is {}, not text", data.what()));
    }
    Ok(0)
}

/// One that cannot be read does not stop the rest.
fn check_members(
    args: &args::CheckArgs,
    members: &Members,
    path: &str,
    out: &mut dyn Write,
) -> Result<u64, Failure> {
    let (source, kind) = (&members.container.source, members.container.kind);
    let (mut found, mut failure, mut is_empty) = (0, None, true);
    if kind == MemberKind::Part {
        found += super::headers::check(args, source, path, out)?;
    }
    let mut settle = |outcome: Result<u64, Failure>| {
        match outcome {
            Ok(count) => found += count,
            Err(Failure::Unusable(cause)) => {
                note(&cause);
                failure = Some(Failure::Reported);
            }
            Err(other) => failure = Some(other),
        }
        matches!(failure, None | Some(Failure::Reported))
    };
    let check = |request: &Request, out: &mut dyn Write| {
        check_request(args, request, path, CheckedAs::AmongOthers, out)
    };
    // Small members are checked side by side, and their lines are printed in order.
    let mut flush = |small: &mut Vec<Request>, large: Option<&Request>| {
        let work = |request: Request| {
            let mut lines = Vec::new();
            (job::on_one_core(|| check(&request, &mut lines)), lines)
        };
        let printed = job::in_order(small.drain(..), work, |(outcome, lines)| {
            let outcome = out.write_all(&lines).map_err(Failure::from).and(outcome);
            settle(outcome).then_some(()).ok_or(())
        });
        printed.is_ok() && large.is_none_or(|large| settle(check(large, out)))
    };
    let mut small = Vec::new();
    let records = members.each(&Progress::default(), |member| {
        is_empty = false;
        if member.size > job::INSTANT_BYTES {
            return flush(&mut small, Some(&member.request));
        }
        small.push(member.request);
        small.len() < MEMBERS_AT_ONCE || flush(&mut small, None)
    });
    flush(&mut small, None);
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
    failure.map_or(Ok(found), Err)
}

fn check_text(
    args: &args::CheckArgs,
    opened: Opened,
    path: &str,
    out: &mut dyn Write,
) -> Result<u64, Failure> {
    let origin = opened.reader.source().origin().clone();
    let member = if let Origin::Member { name, .. } = &origin { Some(name.as_str()) } else { None };
    let shown = inert(&if member.is_some() { origin.full_name() } else { path.into() });
    let choices = Choices { input_separator: args.input_delimiter, ..Choices::default() };
    let plan = Plan::new(opened, choices, Destination::Undecided);
    let mut count = 0;
    let mut print = |symptom: &Symptom| {
        count += 1;
        let Symptom { problem, span, line, column, place, .. } = symptom;
        let (kind, cell, note) = (problem.kind(), place.cell_name(), &symptom.note(plan.reader()));
        if args.json {
            let fix = problem.remedy().map(|step| step.key());
            json_line(
                out,
                &CheckLine {
                    path,
                    member,
                    kind,
                    start: span.start,
                    end: span.end,
                    line: *line,
                    column: *column,
                    cell,
                    place: place.key_in(&origin),
                    note,
                    fix,
                },
            )
        } else {
            let cell = match (place, place.key()) {
                (Place::Cell { .. }, name) => format!("cell {name}: "),
                (Place::Path { .. }, path) if !path.is_empty() => format!("{}: ", inert(&path)),
                _ => String::new(),
            };
            writeln!(out, "{shown}:{line}:{column}: {cell}{} [{kind}]", inert(note))
        }
    };
    let mut print_all = |issues: &[&Issue]| {
        let mut symptoms: Vec<_> = issues.iter().flat_map(|issue| &issue.symptoms).collect();
        symptoms.retain(|symptom| !args.skip.contains(&symptom.problem.kind()));
        symptoms.sort_by_key(|symptom| (symptom.span.is_empty(), symptom.span.start));
        symptoms.into_iter().try_for_each(&mut print)
    };
    print_all(&Issues::known(&plan, usize::MAX).listed().collect::<Vec<_>>())?;
    let survey = with_progress("checking", Results::ToStandardOutput, |progress| {
        let (corrector, watcher) =
            (Corrector::new(&plan, Purpose::Check), &mut |_: &Issues, new: &[&Issue]| {
                Ok(print_all(new)?)
            });
        corrector.survey_watched(Issues::default(), u64::MAX, progress, watcher)
    });
    match survey.obstacle {
        // What would stop an export has been listed.
        None | Some(Stop::Refused(_)) => Ok(count),
        Some(Stop::Write(error)) => Err(error.into()),
        Some(other) => Err(Failure::Unusable(other.to_string())),
    }
}

//! `mojiscope detect`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args, shown_path};
use crate::base::job::{self, Progress};
use crate::identify::document::Document;
use crate::identify::evidence::{EvidenceKind, EvidenceStatus};
use crate::identify::request::{Contents, Inquiry, Opened, Request};
use crate::issues::members::Members;
use crate::read::charset::Charset;
use crate::read::input::Input;
use crate::report::phrase;
use crate::report::verdict::Verdict;
use crate::text::unicode::inert;

#[derive(Serialize)]
struct DetectionJson<'a> {
    path: &'a str,
    /// In mail or a crawl, the member that this is about.
    member: Option<&'a str>,
    encoding: Option<Charset>,
    conflict: bool,
    declared: Option<Declared>,
    evidence: Vec<EvidenceJson<'a>>,
    candidates: Vec<CandidateJson>,
    nonconformities: Vec<String>,
    /// How the body was got out of a response or a compressed file.
    unwrapped: Vec<String>,
    /// Every encoding that it is in, if that is more than one.
    mixed: Vec<Charset>,
}

#[derive(Serialize)]
struct Declared {
    encoding: Charset,
    by: EvidenceKind,
}

#[derive(Serialize)]
struct EvidenceJson<'a> {
    kind: EvidenceKind,
    label: &'a str,
    encoding: Option<Charset>,
    status: EvidenceStatus,
    start: Option<u64>,
    end: Option<u64>,
    note: String,
}

#[derive(Serialize)]
struct CandidateJson {
    encoding: Charset,
    confidence: f64,
    language: Option<&'static str>,
    reason: String,
}

/// Files are examined this many at a time, so that output keeps coming and stays in order.
const BATCH: usize = 256;

enum Detected {
    Text(Vec<u8>),
    /// Mail or a crawl, whose members are described one by one.
    Members(Box<Members>),
}

pub(super) fn run(args: &args::DetectArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let mut has_failed = false;
    for batch in args.files.chunks(BATCH) {
        let describe_file = |path: &PathBuf| {
            let inquiry = if args.guess_only { Inquiry::BytesAlone } else { Inquiry::Full };
            let request = Request { inquiry, ..args.read.request_for(path)? };
            let work = || describe(args, &request, &shown_path(path), None);
            if batch.len() > 1 { job::on_one_core(work) } else { work() }
        };
        for (path, described) in batch.iter().zip(job::map_in_parallel(batch, describe_file)) {
            has_failed |= !print(args, described, &shown_path(path), out)?;
        }
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

/// Gives whether all of it could be read.
fn print(
    args: &args::DetectArgs,
    described: Result<Detected, Failure>,
    path: &str,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let members = match described {
        Ok(Detected::Text(text)) => return Ok(out.write_all(&text).map(|()| true)?),
        Ok(Detected::Members(members)) => members,
        Err(Failure::Unusable(cause) | Failure::System(cause, _)) => {
            note(&cause);
            return Ok(false);
        }
        Err(other) => return Err(other),
    };
    let (mut printed, mut is_whole, mut is_empty) = (Ok(true), true, true);
    let listed = members.each(&Progress::default(), |member| {
        printed = print(args, describe(args, &member.request, path, Some(&member.name)), path, out);
        (is_whole, is_empty) = (is_whole && matches!(printed, Ok(true)), false);
        printed.is_ok()
    });
    printed?;
    match &listed {
        Ok(records) => super::tell_of_other_records(&members, records),
        Err(error) => note(&error.to_string()),
    }
    if is_empty && listed.is_ok() {
        note(&format!("{path} has no {}s", members.container.kind.noun()));
    }
    Ok(is_whole && listed.is_ok())
}

fn describe(
    args: &args::DetectArgs,
    request: &Request,
    path: &str,
    member: Option<&str>,
) -> Result<Detected, Failure> {
    let progress = &Progress::default();
    let input = match request.contents(progress)? {
        Contents::Text(input) => input,
        Contents::Members(found) if found.kind.has_headers() => {
            return Ok(Detected::Members(Members::of(found, request, progress).into()));
        }
        Contents::Members(binary) => Input::plain(binary.source),
    };
    let opened = request.open_input(input, progress)?;
    let Opened { document, chosen, reader } = &opened;
    let is_text = document.best.or(*chosen).is_some();
    let (encoding, mut out) = (is_text.then_some(reader.charset()), Vec::new());
    if args.json {
        json_line(&mut out, &answer(path, member, document, encoding))?;
    } else {
        writeln!(
            out,
            "{}: {}",
            inert(&member.map_or(path.into(), |_| document.source().origin().full_name())),
            encoding.map_or("not text", Charset::name)
        )?;
        // A verdict would speak of declarations that were not looked at.
        if !args.guess_only && is_in_question(&opened) {
            let verdict = Verdict::of_head(&opened);
            writeln!(out, "  {} {}", inert(&verdict.headline), inert(&verdict.advice))?;
        }
        explain(document, args, &mut out)?;
    }
    Ok(Detected::Text(out))
}

/// Whether there is more to say than the encoding. The verdict that says it takes a scan for repairs.
fn is_in_question(Opened { document, reader, .. }: &Opened) -> bool {
    let ladder = &document.ladder;
    let is_served = !document.input.hops.is_empty() || ladder.circumstances.content_type.is_some();
    document.best != Some(reader.charset())
        || document.conflict
        || document.mix.is_some()
        || document.deciding_guess().is_some_and(|guess| guess.close_call().is_some())
        || document.source().damage().is_some()
        || ladder.discouraged().is_some()
        || document.is_page() && (document.declared().is_none() || !ladder.is_unanimous())
        || is_served && document.input.part_type.is_none()
}

fn answer<'a>(
    path: &'a str,
    member: Option<&'a str>,
    document: &'a Document,
    encoding: Option<Charset>,
) -> DetectionJson<'a> {
    let evidence = document.ladder.evidence.iter().map(|item| EvidenceJson {
        kind: item.kind,
        label: &item.label,
        encoding: item.charset,
        status: item.status,
        start: item.span.map(|span| span.start),
        end: item.span.map(|span| span.end),
        note: item.note(),
    });
    let candidates = document.candidates().into_iter();
    DetectionJson {
        path,
        member,
        encoding,
        conflict: document.conflict,
        declared: document
            .ladder
            .declared()
            .map(|(by, encoding)| Declared { encoding, by: by.kind }),
        evidence: evidence.collect(),
        nonconformities: document.nonconformities(),
        unwrapped: document.input.steps.iter().map(ToString::to_string).collect(),
        mixed: document.mix.iter().flat_map(|mix| mix.charsets()).collect(),
        candidates: candidates
            .map(|found| CandidateJson {
                encoding: found.charset,
                confidence: found.confidence,
                language: found.language.map(|language| language.name()),
                reason: found.reason.to_string(),
            })
            .collect(),
    }
}

fn explain(document: &Document, args: &args::DetectArgs, out: &mut dyn Write) -> io::Result<()> {
    for hop in &document.input.hops {
        writeln!(out, "  response: {}", inert(&hop.status_line))?;
    }
    let nonconformities = if args.guess_only { Vec::new() } else { document.nonconformities() };
    for remark in document.input.steps.iter().map(ToString::to_string).chain(nonconformities) {
        writeln!(out, "  {remark}")?;
    }
    for item in &document.ladder.evidence {
        let place = item.span.map(|span| format!(", {}", phrase::bytes(span))).unwrap_or_default();
        let (kind, label, status) = (item.title(), inert(&item.label), item.status.word());
        writeln!(out, "  {kind}: {label} ({status}{place}). {}", inert(&item.note()))?;
    }
    if let (Ok(guess), Some(reason)) = (&document.guess, document.guess_reason()) {
        writeln!(
            out,
            "  the bytes: {} ({}). {}",
            guess.charset,
            document.guess_status(),
            inert(&reason)
        )?;
        for candidate in guess.candidates.iter().filter(|candidate| candidate.confidence >= 0.01) {
            let language = candidate
                .language
                .map(|language| format!(", {}", language.name()))
                .unwrap_or_default();
            writeln!(
                out,
                "    {:>3.0}% {}{language}",
                (candidate.confidence * 100.0).floor(),
                candidate.charset
            )?;
        }
    }
    Ok(())
}

//! `mojiscope clients`.

use std::io::{self, Write};

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::identify::clients::Fate;
use crate::identify::request::Inquiry;
use crate::issues::{Destination, Issues};
use crate::read::container::Container;
use crate::report::bug_report::{BugReport, MOST_EXAMPLES};
use crate::report::causes::Causes;
use crate::report::clients::{self, Prediction, Predictions};
use crate::report::verdict::Verdict;
use crate::text::unicode::inert;
use crate::write;

/// Each client's text is held in memory.
const JUDGED_BYTES: u64 = 16 << 20;

#[derive(Serialize)]
struct ClientRecord<'a> {
    client: &'a str,
    encoding: Option<&'a str>,
    text: Option<&'a String>,
    error: Option<&'a String>,
    fix: &'a str,
    package_fix: Option<String>,
    version: &'a str,
    rule: &'a str,
    guessed: bool,
    result: Fate,
}

pub(super) fn run(args: &args::ClientsArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let opened = args.read.open(&args.file, Inquiry::Full)?;
    if let Some(container) =
        Container::recognise(opened.document.source()).filter(|_| !args.read.raw)
        && container.kind.has_headers()
    {
        let (name, noun) = (super::shown_path(&args.file), container.kind.noun());
        return Err(Failure::Unusable(format!("{name} holds {noun}s, so name one with --member")));
    }
    let issues = Issues::of_first(&opened, u64::MAX, MOST_EXAMPLES);
    let verdict = Verdict::of(&opened.document, &opened.reader, &issues);
    let predictions = clients::predict(&opened, &verdict.causes, args.region, JUDGED_BYTES);
    predictions.notes.iter().filter(|_| !args.report).for_each(|text| note(text));
    if args.report {
        let report = BugReport {
            opened: &opened,
            issues: &issues,
            verdict: &verdict,
            predictions: &predictions,
        };
        let destination =
            args.output.as_deref().map_or(Destination::StandardOutput, Destination::typed);
        let text = report.text_for(&destination);
        let Some(path) = destination.path() else { return Ok(out.write_all(text.as_bytes())?) };
        write::save_about(
            &mut text.as_bytes(),
            path,
            opened.reader.source().origin().file().into_iter(),
        )?;
        note(&format!("wrote the report to {destination}"));
    } else if args.json {
        predictions.rows.iter().try_for_each(|row| json_line(out, &record(row)))?;
    } else {
        writeln!(out, "{} {}", inert(&verdict.headline), inert(&verdict.advice))?;
        print(&predictions, &verdict.causes, out)?;
    }
    Ok(())
}

fn record(row: &Prediction) -> ClientRecord<'_> {
    ClientRecord {
        client: row.client.key,
        encoding: row.encoding.as_deref(),
        text: row.result.as_ref().ok(),
        error: row.result.as_ref().err(),
        fix: &row.fix,
        package_fix: row.package_fix(),
        version: row.client.version,
        rule: &row.rule,
        guessed: row.is_guess,
        result: row.fate,
    }
}

fn print(predictions: &Predictions, causes: &Causes, out: &mut dyn Write) -> io::Result<()> {
    for cause in &causes.list {
        writeln!(out, "\nCause: {}", inert(&cause.statement()))?;
        writeln!(out, "  who:   {}\n  how:   {}", cause.party.noun(), inert(&cause.fix))?;
        cause.code.iter().try_for_each(|code| writeln!(out, "  write: {}", inert(code)))?;
    }
    for row in &predictions.rows {
        writeln!(out, "\n{} ({}): {}", row.client.title, row.client.version, row.outcome())?;
        writeln!(out, "  {}\n  gives: {}", inert(&row.explanation()), inert(&row.excerpt))?;
        if row.needs_fix() {
            row.package_fix().iter().try_for_each(|fix| writeln!(out, "  fix:   {fix}"))?;
            writeln!(out, "  fix:   {}", inert(&row.fix))?;
        }
    }
    if !predictions.owner_fixes.is_empty() {
        writeln!(out, "\nIf it is yours to fix at the source:")?;
    }
    predictions
        .owner_fixes
        .iter()
        .try_for_each(|fix| writeln!(out, "  {:<12} {}", fix.place, inert(&fix.fix)))
}

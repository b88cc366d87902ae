//! `mojiscope clients`.

use std::io::{self, Write};

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::identify::clients::Fate;
use crate::identify::request::Inquiry;
use crate::read::container::Container;
use crate::report::clients::{self, Prediction, Predictions};
use crate::report::markdown;
use crate::report::verdict::Verdict;
use crate::text::unicode::inert;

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
    let verdict = Verdict::of_head(&opened);
    let predictions = clients::predict(&opened, args.region, JUDGED_BYTES);
    predictions.notes.iter().for_each(|text| note(text));
    if args.report {
        out.write_all(markdown::markdown(&opened.document, &verdict, &predictions).as_bytes())?;
    } else if args.json {
        predictions.rows.iter().try_for_each(|row| json_line(out, &record(row)))?;
    } else {
        writeln!(out, "{} {}", inert(&verdict.headline), inert(&verdict.advice))?;
        print(&predictions, out)?;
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

fn print(predictions: &Predictions, out: &mut dyn Write) -> io::Result<()> {
    for row in &predictions.rows {
        writeln!(out, "\n{} ({}): {}", row.client.title, row.client.version, row.outcome())?;
        writeln!(out, "  {}\n  gives: {}", inert(&row.explanation()), inert(&row.excerpt))?;
        if row.needs_fix() {
            row.package_fix().iter().try_for_each(|fix| writeln!(out, "  fix:   {fix}"))?;
            writeln!(out, "  fix:   {}", inert(&row.fix))?;
        }
    }
    writeln!(out, "\nIf it is yours to fix at the source:")?;
    predictions
        .owner_fixes
        .iter()
        .try_for_each(|fix| writeln!(out, "  {:<12} {}", fix.place, inert(&fix.fix)))
}

//! `mojiscope repair`.

use std::io::{self, BufRead, BufReader, Read, Write};

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::base::job;
use crate::repair::{self, Options, Outcome};
use crate::report::wording::lost_warning;
use crate::report::{phrase, snippet};

fn summarise(total: &Outcome) {
    note(&match total.steps.0.is_empty() {
        true => "found nothing that it can surely repair".into(),
        false if total.garbled == 0 => format!("it was {}", total.steps),
        false => format!("{} repaired: {}", phrase::count(total.garbled, "character"), total.steps),
    });
    if total.restored > 0 {
        note(&format!("{} restored from a space", phrase::count(total.restored as u64, "byte")));
    }
    if total.lost > 0 {
        note(&lost_warning(total.lost));
    }
}

pub(super) fn run(args: &args::RepairArgs, out: &mut dyn Write) -> Result<(), Failure> {
    if let (Some(language), Some(text)) = (args.code, &args.text) {
        let diagnosis = repair::diagnose(text, Options::ALONE);
        let best = diagnosis
            .repairs()
            .find(|repair| repair.is_likely)
            .ok_or(Failure::Refused("found nothing to repair".into()))?;
        let code = snippet::code(&best.chain, language).map_err(Failure::Refused)?;
        if snippet::result(&best.chain, text) != best.result(text) {
            note(&format!("warning: {}", snippet::SHORTFALL));
        }
        return Ok(writeln!(out, "{code}")?);
    }
    let input: Box<dyn Read> = match &args.text {
        Some(text) => Box::new(io::Cursor::new(format!("{text}\n"))),
        None => Box::new(io::stdin().lock()),
    };
    let (mut input, mut total, mut outcome, mut number) =
        (BufReader::with_capacity(256 << 10, input), Outcome::default(), Ok(()), 0);
    let outcome_of = |text: &str| Outcome::with(text, args.font, args.unescape);
    let judge = |line: &Vec<u8>| match args.jsonl {
        true => serde_json::from_slice::<String>(line).ok().map(|text| outcome_of(&text)),
        false => str::from_utf8(line).ok().map(outcome_of),
    };
    while let Some(lines) = waiting_lines(&mut input)? {
        for answer in job::map_in_parallel(&lines, judge) {
            number += 1;
            match (answer, args.jsonl) {
                (Some(answer), true) => json_line(out, &answer)?,
                (Some(answer), false) => {
                    let told = if args.text.is_some() { answer.believable } else { answer.likely };
                    answer.suggestions.iter().take(told).for_each(|other| {
                        note(&format!("line {number} may be: {}", other.trim_end()))
                    });
                    out.write_all(answer.text.as_bytes())?;
                    total.add(answer);
                }
                (None, true) => {
                    let error = format!("line {number} is not a JSON string of whole characters");
                    note(&error);
                    json_line(out, &serde_json::json!({"text": null, "error": error}))?;
                    outcome = Err(Failure::Reported);
                }
                (None, false) => {
                    return Err(Failure::Unusable(format!(
                        "cannot read standard input: line {number} is not UTF-8. To convert bytes, use mojiscope export"
                    )));
                }
            }
        }
        // The caller may be waiting for these answers before it sends more.
        out.flush()?;
    }
    if !args.jsonl {
        summarise(&total);
    }
    outcome
}

/// The next line, and those that have arrived with it.
fn waiting_lines(input: &mut BufReader<impl Read>) -> Result<Option<Vec<Vec<u8>>>, Failure> {
    let mut lines = Vec::new();
    while lines.is_empty() || input.buffer().contains(&b'\n') {
        let mut line = Vec::new();
        match input.read_until(b'\n', &mut line) {
            Ok(0) => return Ok(None),
            Ok(_) => lines.push(line),
            Err(error) => {
                return Err(Failure::Unusable(format!(
                    "cannot read standard input: {}",
                    phrase::cause(&error)
                )));
            }
        }
    }
    Ok(Some(lines))
}

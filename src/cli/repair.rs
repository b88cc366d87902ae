//! `mojiscope repair`.

use std::io::{self, BufRead, Write};

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::phrase;
use crate::pipeline::lost_warning;
use crate::repair::{Misreading, Reach, repair};
use crate::unicode::lines;

#[derive(Default, Serialize)]
struct Answer {
    text: String,
    lossy: bool,
    steps: Vec<Misreading>,
    suggestions: Vec<String>,
    #[serde(skip)]
    garbled: u64,
    #[serde(skip)]
    lost: u64,
}

impl Answer {
    fn of(text: &str) -> Self {
        let (mut answer, mut bolder) = (Self::default(), String::new());
        for line in lines::split(text) {
            let sure = repair(line, Reach::MarkingLoss);
            answer.text += &sure.text;
            answer.garbled += sure.garbled;
            answer.lost += sure.lost;
            bolder +=
                &if sure.left.is_empty() { sure.text } else { repair(line, Reach::Plausible).text };
            if sure.layers.len() > answer.steps.len() {
                answer.steps = sure.layers;
            }
        }
        answer.lossy = answer.lost > 0;
        answer.suggestions.extend((bolder != answer.text).then_some(bolder));
        answer
    }
}

pub(super) fn run(args: &args::Repair, out: &mut dyn Write) -> Result<(), Failure> {
    let input: Box<dyn BufRead> = match &args.text {
        Some(text) => Box::new(io::Cursor::new(format!("{text}\n"))),
        None => Box::new(io::stdin().lock()),
    };
    let (mut total, mut outcome) = (Answer::default(), Ok(()));
    each_line(input, |number, line| {
        if !args.jsonl {
            let answer = Answer::of(line);
            for suggestion in &answer.suggestions {
                note(&format!("line {number} may be: {}", suggestion.trim_end()));
            }
            total.garbled += answer.garbled;
            total.lost += answer.lost;
            total.steps.extend(answer.steps.first().filter(|_| total.steps.is_empty()));
            out.write_all(answer.text.as_bytes())?;
        } else {
            match serde_json::from_str::<String>(line) {
                Ok(text) => json_line(out, &Answer::of(&text))?,
                Err(_) => {
                    let error = format!("line {number} is not a JSON string of whole characters");
                    note(&error);
                    json_line(out, &serde_json::json!({"text": null, "error": error}))?;
                    outcome = Err(Failure::Reported);
                }
            }
            // The caller may be waiting for this answer before it sends the next line.
            out.flush()?;
        }
        Ok(())
    })?;
    if !args.jsonl {
        out.flush()?;
        summarise(&total);
    }
    outcome
}

fn each_line(
    mut input: impl BufRead,
    mut handle: impl FnMut(u64, &str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut line = String::new();
    for number in 1.. {
        line.clear();
        let cause = match input.read_line(&mut line) {
            Ok(0) => break,
            Ok(_) => {
                handle(number, &line)?;
                continue;
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                format!("line {number} is not UTF-8. To convert bytes, use mojiscope export")
            }
            Err(error) => phrase::cause(&error),
        };
        return Err(Failure::Unusable(format!("cannot read standard input: {cause}")));
    }
    Ok(())
}

fn summarise(total: &Answer) {
    match total.steps.first() {
        Some(Misreading { written_as, read_as }) => {
            let repaired = phrase::count(total.garbled, "character");
            note(&format!("{repaired} repaired: written as {written_as}, read as {read_as}"));
        }
        None => note("found nothing that it can surely repair"),
    }
    if total.lost > 0 {
        note(&lost_warning(total.lost));
    }
}

//! `mojiscope chars`.

use std::io::{self, Write};

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::base::span::Span;
use crate::cli::Progress;
use crate::identify::request::{Inquiry, Opened, Request, Target};
use crate::read::charset::{Content, Unit};
use crate::read::source::{Origin, Source};
use crate::report::{phrase, wording};
use crate::text::unicode::{self, Look};

const WINDOW_BYTES: u64 = 64 << 10;

#[derive(Serialize)]
struct CharRecord {
    start: u64,
    end: u64,
    text: Option<String>,
    name: String,
}

pub(super) fn run(args: &args::CharsArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let typed = |origin, bytes: Vec<u8>| {
        let target = Target::Held(Source::from_bytes(origin, bytes));
        Request { is_raw: true, ..args.read.request(target) }.open(&Progress::default())
    };
    let Opened { document, reader, .. } =
        match (&args.file, args.text.clone().unwrap_or_default().into_string()) {
            (Some(path), _) => args.read.open(path, Inquiry::AsNeeded),
            (None, Ok(text)) => typed(Origin::PastedText, text.into()),
            (None, Err(bytes)) => typed(Origin::PastedBytes, bytes.into_encoded_bytes()),
        }?;
    let source = document.source();
    document.input.steps.iter().for_each(|step| note(&step.to_string()));
    if args.file.is_some() {
        let doubt =
            document.not_text().map(|data| format!(", though it looks like {}", data.what()));
        note(&format!(
            "read as {}{}",
            reader.mix().map_or(reader.charset().to_string(), |mix| mix.names()),
            doubt.unwrap_or_default()
        ));
    }
    let mut offset = 0;
    while offset < source.len() {
        let units = reader.units(Span::at(offset, WINDOW_BYTES));
        let window = Span::new(offset, units.last().map_or(source.len(), |unit| unit.span.end));
        let bytes = source.read(window);
        source.ensure_unchanged()?;
        let bytes = bytes?;
        for unit in &units {
            if args.json {
                json_line(out, &record(unit))?;
            } else {
                print(
                    unit,
                    &bytes[(unit.span.start - offset) as usize..][..unit.span.len() as usize],
                    out,
                )?;
            }
        }
        offset = window.end;
    }
    source.fault().cloned().map_or(Ok(()), |fault| Err(fault.into()))
}

fn record(unit: &Unit) -> CharRecord {
    CharRecord {
        start: unit.span.start,
        end: unit.span.end,
        text: (unit.content != Content::Malformed).then(|| unit.content.chars().collect()),
        name: wording::unit_name(unit.content),
    }
}

fn print(unit: &Unit, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let CharRecord { start, text, name, .. } = record(unit);
    let text = text.unwrap_or_default();
    let shown = match text.chars().next().map(unicode::look) {
        Some(Look::Glyph) => text.clone(),
        Some(Look::Mark) => format!("◌{text}"),
        _ => String::new(),
    };
    let (bytes, code_points) = (phrase::hex(bytes), unicode::code_points(&text));
    writeln!(out, "{start:>8}  {bytes:<11}  {code_points:<8} {shown}\t{name}")
}

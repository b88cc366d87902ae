//! For `mojiscope check`: the findings in the headers of mail, which are in no member.

use std::io::Write;

use super::check_line::CheckLine;
use super::terminal::json_line;
use super::{Failure, args};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::container::mail;
use crate::read::source::{Origin, Source};
use crate::text::unicode::inert;
use crate::write::ContainerPlace;
use crate::write::mail::HeaderContext;

/// Gives the number of findings.
pub(super) fn check(
    args: &args::CheckArgs,
    source: &Source,
    path: &str,
    out: &mut dyn Write,
) -> Result<u64, Failure> {
    let origin = source.origin();
    let member = if let Origin::Member { name, .. } = origin { Some(name.as_str()) } else { None };
    let shown = inert(&if member.is_some() { origin.full_name() } else { path.into() });
    let (mut found, mut messages, mut lines) = (0, 0, LineCounter { source, offset: 0, line: 1 });
    mail::each_message(source, &Progress::default(), |message| {
        messages += 1;
        // One that cannot be read is reported among the members.
        let bytes = message.bytes().unwrap_or_default();
        let parts = message.parts(&bytes);
        let context = HeaderContext { label: mail::legacy_label(&parts), ..Default::default() };
        for field in parts.iter().flat_map(|part| &part.fields) {
            let (mending, doubt) = context.examine(field);
            let findings = mending.iter().flat_map(|mending| mending.findings());
            let findings = findings.chain(doubt.and_then(|doubt| doubt.finding()));
            for (kind, note) in findings.filter(|(kind, _)| !args.skip.contains(kind)) {
                found += 1;
                let [start, end] =
                    [field.lines.start, field.range.end].map(|at| message.span.start + at as u64);
                let (line, note) = (lines.line_at(start), note.as_str());
                if args.json {
                    let place = ContainerPlace::Header(messages, field.name).to_string();
                    let (column, cell, fix) = (1, None, None);
                    json_line(
                        out,
                        &CheckLine {
                            path,
                            member,
                            kind,
                            start,
                            end,
                            line,
                            column,
                            cell,
                            place,
                            note,
                            fix,
                        },
                    )?;
                } else {
                    writeln!(out, "{shown}:{line}:1: {}: {} [{kind}]", field.name, inert(note))?;
                }
            }
        }
        Ok::<_, Failure>(())
    })?;
    Ok(found)
}

/// It only goes forward.
struct LineCounter<'a> {
    source: &'a Source,
    offset: u64,
    line: u64,
}

impl LineCounter<'_> {
    fn line_at(&mut self, offset: u64) -> u64 {
        const STEP: u64 = 1 << 20;
        while self.offset < offset {
            let span = Span::new(self.offset, offset.min(self.offset + STEP));
            self.line += memchr::memchr_iter(b'\n', &self.source.peek(span)).count() as u64;
            self.offset = span.end;
        }
        self.line
    }
}

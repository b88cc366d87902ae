//! For `mojiscope check`: the findings in the headers of mail, which are in no member.

use super::Failure;
use super::findings::{CheckResult, Finding, Findings};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::container::mail;
use crate::read::source::Source;
use crate::write::ContainerPlace;
use crate::write::mail::HeaderContext;

pub(super) fn check(source: &Source, path: &str, found: &mut Findings) -> Result<(), Failure> {
    let (mut messages, mut lines) = (0, LineCounter { source, offset: 0, line: 1 });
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
            for (kind, note) in findings {
                let [start, end] =
                    [field.lines.start, field.range.end].map(|at| message.span.start + at as u64);
                found(CheckResult::Finding(Finding {
                    kind,
                    start,
                    end,
                    line: lines.line_at(start),
                    column: 1,
                    note,
                    place: ContainerPlace::Header(messages, field.name).to_string(),
                    label: Some(field.name.to_string()),
                    ..Finding::in_file(path, source.origin())
                }))?;
            }
        }
        Ok(())
    })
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

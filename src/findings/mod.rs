//! The whole-file scan, and searching.

pub mod search;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::charset::{Reader, Unit};
use crate::job::{Crashed, INSTANT_BYTES, Job, Progress};
use crate::pipeline::{Change, Chunks, LineBuffer};
use crate::repair::{self, Misreading, Reach};
use crate::span::Span;
use crate::unicode::lines::{self, LineEnds};

/// What is known of the first `seen` bytes.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub seen: u64,
    pub is_complete: bool,
    pub characters: u64,
    pub has_non_ascii: bool,
    pub line_ends: LineEnds,
    pub malformed: u64,
    pub first_malformed: Option<u64>,
    pub garbled: u64,
    /// The first garbled line, and its outermost misreading.
    pub first_garbled: Option<(Change, Misreading)>,
    replacement_characters: u64,
}

impl Findings {
    /// Scans as much as fits in a frame.
    pub fn of_head(reader: &Reader) -> Self {
        let mut scanner = Scanner::new(reader);
        scanner.scan_until(INSTANT_BYTES, &Progress::default());
        lock(&scanner.shared).findings.clone()
    }

    /// Characters that were lost before the text got here.
    pub fn lost(&self) -> u64 {
        self.replacement_characters.saturating_sub(self.malformed)
    }

    fn note_mojibake(&mut self, text: &str, line_ends: &mut LineEnds) {
        if text.is_ascii() {
            return line_ends.count(text.as_bytes());
        }
        for line in lines::split(text) {
            let repaired = repair::repair(line, Reach::Sure);
            self.garbled += repaired.garbled;
            self.replacement_characters += repaired.lost;
            if self.first_garbled.is_none()
                && let Some(&layer) = repaired.layers.first()
            {
                let (before, after) = Change::excerpts(line, &repaired.text);
                self.first_garbled = Some((
                    Change { line: line_ends.line(), before, after, has_loss: repaired.lost > 0 },
                    layer,
                ));
            }
            line_ends.count(line.as_bytes());
        }
    }
}

#[derive(Default)]
struct Shared {
    findings: Findings,
    /// The line ends before the start of each chunk.
    checkpoints: Vec<(u64, LineEnds)>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Scanner {
    len: u64,
    chunks: Chunks,
    buffer: LineBuffer,
    /// The line ends before what `buffer` holds.
    judged: LineEnds,
    findings: Findings,
    shared: Arc<Mutex<Shared>>,
}

impl Scanner {
    fn new(reader: &Reader) -> Self {
        Self {
            len: reader.source().len(),
            chunks: Chunks::new(reader, reader.source().whole()),
            buffer: LineBuffer::default(),
            judged: LineEnds::default(),
            findings: Findings::default(),
            shared: Arc::default(),
        }
    }

    /// A failed read ends the scan, and the source keeps the cause.
    fn scan_until(&mut self, limit: u64, progress: &Progress) {
        let found = &mut self.findings;
        while found.seen < limit && progress.report(found.seen, self.len).is_ok() {
            let Some(Ok(chunk)) = self.chunks.next() else { break };
            let checkpoint = (chunk.span.start, found.line_ends);
            found.seen = chunk.span.end;
            found.characters += chunk.text.chars().count() as u64 - chunk.malformed;
            found.has_non_ascii |= !chunk.text.is_ascii();
            found.line_ends.count(chunk.text.as_bytes());
            found.malformed += chunk.malformed;
            found.first_malformed = found.first_malformed.or(chunk.first_malformed);
            found.note_mojibake(&self.buffer.take_lines(Some(&chunk.text)), &mut self.judged);
            let mut shared = lock(&self.shared);
            shared.checkpoints.push(checkpoint);
            shared.findings.clone_from(found);
        }
        if found.seen == self.len {
            found.note_mojibake(&self.buffer.take_lines(None), &mut self.judged);
            found.is_complete = true;
            lock(&self.shared).findings.clone_from(found);
        }
    }
}

/// A scan in the background, whose findings can be read as they grow.
pub struct Scan {
    reader: Reader,
    shared: Arc<Mutex<Shared>>,
    job: Option<Job<()>>,
}

impl Scan {
    /// The start of the source is scanned before this returns.
    pub fn start(reader: &Reader) -> Self {
        let mut scanner = Scanner::new(reader);
        scanner.scan_until(INSTANT_BYTES, &Progress::default());
        let shared = Arc::clone(&scanner.shared);
        let job = (!scanner.findings.is_complete)
            .then(|| Job::spawn(move |progress| scanner.scan_until(u64::MAX, progress)));
        Self { reader: reader.clone(), shared, job }
    }

    /// How far the scan has come, or `None` once it has ended.
    pub fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        Job::finish(&mut self.job).transpose()?;
        Ok(self.job.as_ref().map(Job::fraction))
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn findings(&self) -> Findings {
        lock(&self.shared).findings.clone()
    }

    /// The line that holds `offset`, if the scan has come that far.
    pub fn line_at(&self, offset: u64) -> Option<u64> {
        let mut lines = self.lines_from(|&(start, _)| start <= offset)?;
        lines.find(|(unit, _)| unit.span.contains(offset)).map(|(_, line)| line)
    }

    /// The first unit of `line`, if the scan has come that far.
    pub fn line_start(&self, line: u64) -> Option<Span> {
        let mut lines = self.lines_from(|(_, ends)| ends.line() < line)?;
        lines.find(|&(_, number)| number == line).map(|(unit, _)| unit.span)
    }

    /// The units of the last chunk that `is_before`, and a few more, each with its line.
    fn lines_from(
        &self,
        is_before: impl Fn(&(u64, LineEnds)) -> bool,
    ) -> Option<impl Iterator<Item = (Unit, u64)>> {
        let shared = lock(&self.shared);
        let index = shared.checkpoints.partition_point(is_before).saturating_sub(1);
        let (start, mut ends) = *shared.checkpoints.get(index)?;
        let end = shared.checkpoints.get(index + 1).map_or(shared.findings.seen, |next| next.0);
        drop(shared);
        Some(self.reader.units(Span::new(start, end + 8)).into_iter().map(move |unit| {
            let c = unit.content.chars().next().unwrap_or(' ');
            let line = ends.line_of(c);
            ends.count(c.encode_utf8(&mut [0; 4]).as_bytes());
            (unit, line)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::charset::{Charset, encode};
    use crate::source;

    fn finished(bytes: &[u8], charset: Charset) -> Scan {
        let mut scan = Scan::start(&Reader::new(source::of(bytes), charset));
        while scan.poll().unwrap().is_some() {
            std::thread::yield_now();
        }
        scan
    }

    #[test]
    fn faults_far_into_a_file_are_counted() {
        let bytes =
            ["row\n".repeat(80_000).as_bytes(), "cafÃ© \u{FFFD}".as_bytes(), b"\xff"].concat();
        let found = finished(&bytes, Charset::UTF_8).findings();
        assert_eq!((found.garbled, found.lost(), found.malformed), (1, 1, 1));
        assert_eq!(found.first_malformed, Some(bytes.len() as u64 - 1));
        assert_eq!(found.first_garbled.unwrap().0.line, 80_001);
    }

    #[test]
    fn lines_and_offsets_lead_to_each_other() {
        // Rows of 6 bytes put a CRLF across a chunk's end.
        let scan = finished(&encode(&"é\r\n".repeat(40_000), Charset::UTF_16LE), Charset::UTF_16LE);
        for line in [1, 2, 10_923, 10_924, 21_846, 21_847, 40_000] {
            let start = (line - 1) * 6;
            assert_eq!(scan.line_start(line), Some(Span::at(start, 2)));
            assert_eq!([start, start + 5].map(|offset| scan.line_at(offset)), [Some(line); 2]);
        }
        assert_eq!(scan.line_start(40_001), None);
    }
}

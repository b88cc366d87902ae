//! A scan in the background, whose findings can be read as they grow.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Findings, Scope, scan};
use crate::base::job::{self, Crashed, INSTANT_BYTES, Job, Progress, REPAIRED_AT_ONCE};
use crate::base::span::Span;
use crate::read::charset::Reader;
use crate::text::unicode::lines::{self, LineEnds};

/// How much of a larger source is judged before the first frame.
const GLANCE: u64 = 1 << 10;
const STRIDE: u64 = 32 << 10;

#[derive(Default)]
struct Shared {
    findings: Findings,
    /// The line ends before the start of each block.
    checkpoints: Vec<(u64, LineEnds)>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Scan {
    reader: Reader,
    shared: Arc<Mutex<Shared>>,
    job: Option<Job<()>>,
}

impl Scan {
    pub fn start(scope: Scope) -> Self {
        let (reader, shared) = (scope.reader().clone(), Arc::<Mutex<Shared>>::default());
        if reader.source().len() > REPAIRED_AT_ONCE {
            lock(&shared).findings = Findings::of_start(&scope, GLANCE);
        }
        let ours = Arc::clone(&shared);
        let work = move |progress: &Progress| {
            if scope.reader().source().len() > INSTANT_BYTES && progress.linger().is_err() {
                return;
            }
            let mut checkpoint = (0, LineEnds::default());
            // A failed read ends the scan, and the source keeps the cause.
            let _ = scan(
                &scope.informed(),
                u64::MAX,
                Some(super::MOST_KEPT),
                progress,
                |findings, _| {
                    let mut shared = lock(&ours);
                    shared.checkpoints.push(std::mem::replace(
                        &mut checkpoint,
                        (findings.seen, findings.line_ends),
                    ));
                    shared.findings.clone_from(findings);
                    Ok(())
                },
            );
        };
        Self {
            job: Some(Job::repairing(reader.source().len(), |progress| {
                job::sparing_a_core(|| work(progress))
            })),
            reader,
            shared,
        }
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
        let (start, mut ends) = self.checkpoint(|&(start, _)| start <= offset)?;
        for from in (start..offset).step_by(STRIDE as usize) {
            ends.count(
                self.reader.text(Span::new(from, offset.min(from + STRIDE))).text.as_bytes(),
            );
        }
        Some(ends.line_of(self.reader.unit_at(offset)?.content.chars().next().unwrap_or(' ')))
    }

    /// The first unit of `line`, if the scan has come that far.
    pub fn line_start(&self, line: u64) -> Option<Span> {
        let (start, mut ends) = self.checkpoint(|(_, ends)| ends.line() < line)?;
        let seen = lock(&self.shared).findings.seen;
        for from in (start..seen).step_by(STRIDE as usize) {
            let mut after = ends;
            after.count(self.reader.text(Span::at(from, STRIDE)).text.as_bytes());
            if after.line() >= line {
                let passage = self.reader.passage(Span::at(from, STRIDE + 16));
                let mut index = 0;
                let found = lines::split(&passage.text).find(|text| {
                    let is_it = ends.line_of(text.chars().next().unwrap_or(' ')) == line;
                    ends.count(text.as_bytes());
                    index += if is_it { 0 } else { text.len() };
                    is_it
                });
                return found.and(passage.unit_at(index)).map(|unit| unit.span);
            }
            ends = after;
        }
        None
    }

    fn checkpoint(&self, is_before: impl Fn(&(u64, LineEnds)) -> bool) -> Option<(u64, LineEnds)> {
        let checkpoints = &lock(&self.shared).checkpoints;
        checkpoints.get(checkpoints.partition_point(is_before).saturating_sub(1)).copied()
    }
}

//! Running a plan: the one loop over the blocks, for an export or for a survey.

use std::borrow::Cow;
use std::io;

use crate::base::job::Progress;
use crate::format::Unsplit;
use crate::identify::evidence::HEAD_BYTES;
use crate::issues::decide::holds::Holder;
use crate::issues::list::issues::Examined;
use crate::issues::output::{rewrite, splices};
use crate::issues::{
    Block, Corrector, Format, IgnoredLines, Issue, Issues, Plan, Purpose, Questions, Refusal,
    Splice, Stop, Tally, Walk,
};
use crate::read::charset::Charset;
use crate::read::dump::MASK;

/// A stretch of the output that has binary data, which starts on `line`.
pub(super) struct Restored {
    bytes: Vec<u8>,
    line: u64,
}

type Sink<'a> = dyn FnMut(&str) -> io::Result<()> + 'a;
type RunOutput<'a> = dyn FnMut(&str, Option<Restored>) -> Result<(), Stop> + 'a;
pub type Recorder<'a> = dyn FnMut(&Issue) -> Result<(), Stop> + 'a;

impl Plan {
    /// Gives `out` the whole output, or stops at the first byte that would be lost without consent.
    /// For a workbook, the output is its cells as CSV.
    pub fn run(&self, out: &mut Sink, progress: &Progress) -> Result<Tally, Stop> {
        self.run_recording(out, None, progress)
    }

    /// Like [`Self::run`], and gives any `recorder` each change.
    pub fn run_recording(
        &self,
        out: &mut Sink,
        recorder: Option<&mut Recorder>,
        progress: &Progress,
    ) -> Result<Tally, Stop> {
        let mut as_text = |text: &str, restored: Option<Restored>| {
            let Some(Restored { bytes, line }) = restored else { return Ok(out(text)?) };
            match String::from_utf8_lossy(&bytes) {
                Cow::Owned(_) if !self.choices.allows_loss => {
                    Err(Refusal::BinaryData { line }.into())
                }
                text => Ok(out(&text)?),
            }
        };
        self.run_into(&mut as_text, recorder, progress)
    }

    /// Like [`Self::run_recording`], in the plan's encoding and with any binary data as it is.
    pub fn run_writing(
        &self,
        out: &mut dyn io::Write,
        recorder: Option<&mut Recorder>,
        progress: &Progress,
    ) -> Result<Tally, Stop> {
        let mut write = |text: &str, restored: Option<Restored>| {
            let bytes = match (self.encoding, restored) {
                (Charset::UTF_8, None) => Cow::from(text.as_bytes()),
                (Charset::UTF_8, Some(restored)) => restored.bytes.into(),
                (other, None) => {
                    other.encode(text).ok_or(io::Error::from(io::ErrorKind::InvalidData))?.into()
                }
                (_, Some(_)) => return Err(Refusal::OnlyUtf8.into()),
            };
            Ok(out.write_all(&bytes)?)
        };
        self.run_into(&mut write, recorder, progress)
    }

    fn run_into(
        &self,
        out: &mut RunOutput,
        recorder: Option<&mut Recorder>,
        progress: &Progress,
    ) -> Result<Tally, Stop> {
        let damage = self.reader().source().damage().filter(|_| !self.choices.allows_loss);
        if let Some(refusal) = self.refusal.clone().or(damage.map(Refusal::Incomplete)) {
            return Err(refusal.into());
        }
        let purpose = if recorder.is_some() { Purpose::RecordedExport } else { Purpose::Export };
        let corrector = &Corrector::new(self, purpose);
        let mut run = Run { corrector, recorder, surveying: None, tally: Tally::default() };
        run.stream(u64::MAX, progress, out)?;
        Ok(run.tally)
    }
}

pub(super) struct Run<'a, 'b, 'c> {
    pub corrector: &'a Corrector,
    pub recorder: Option<&'a mut Recorder<'b>>,
    pub surveying: Option<&'a mut Surveying<'c, 'b>>,
    pub tally: Tally,
}

impl Run<'_, '_, '_> {
    pub(super) fn stream(
        &mut self,
        limit: u64,
        progress: &Progress,
        out: &mut RunOutput,
    ) -> Result<(), Stop> {
        let (corrector, plan) = (self.corrector, &self.corrector.plan);
        if plan.has_bom {
            out("\u{FEFF}", None)?;
        }
        let only_converts = corrector.is_idle()
            && plan.format == Format::Text
            && !plan.segmenter.is_code()
            && plan.segmenter.dialect().is_none()
            && plan.encoding.is_unicode();
        let walk = if only_converts {
            Walk { segmenter: &Unsplit, counts_lines: false, ..plan.walk() }
        } else {
            plan.walk()
        };
        // The start is held back until it can be searched for declarations. A dump's are known.
        let mut head = plan.dump().is_none().then(String::new);
        let holder = Holder::new(corrector, limit, progress);
        let ignored = IgnoredLines::of(plan.reader());
        let work = |block: &Block| {
            let mut done = rewrite::block(block, &holder);
            let examined = corrector.purpose.examines().then(|| {
                let mut record = std::mem::take(&mut done.tally.record);
                Examined {
                    summed: corrector.examine_structure(block, &mut record),
                    record,
                    characters: (block.text.chars().count() - block.faults.len()) as u64,
                    is_ascii: block.text.is_ascii(),
                }
            });
            let text = done.text.as_mut().filter(|_| plan.choices.is_in_place);
            let splices =
                text.map(|text| splices::narrow(text, block, &ignored, plan.dump().is_some()));
            (done, examined, splices.unwrap_or_default())
        };
        let walked =
            walk.up_to(limit).run(progress, work, |block, (mut done, examined, mut splices)| {
                let refusal = self.admit(block, std::mem::take(&mut done.tally))?;
                if let Some((surveying, mut examined)) = self.surveying.as_mut().zip(examined) {
                    surveying.splices.append(&mut splices);
                    surveying.questions.absorb(std::mem::take(&mut examined.record.questions));
                    let new: Vec<_> =
                        examined.record.issues.iter().chain(examined.summed.values()).collect();
                    (surveying.watcher)(&surveying.issues, &new)?;
                    surveying.issues.add_block(
                        block,
                        examined,
                        &self.tally,
                        plan.reader().source().len(),
                    );
                    if surveying.refusal.is_some() {
                        return Ok(());
                    }
                    surveying.refusal = refusal.or(done.refusal.take());
                } else if let Some(refusal) = refusal {
                    return Err(refusal.into());
                }
                let text = done.text.as_ref().unwrap_or(&block.text);
                let is_full = |held: &mut String| {
                    (held.len() + text.len()) as u64 >= HEAD_BYTES && done.refusal.is_none()
                };
                if let Some(held) = head.take_if(is_full) {
                    // A block can be one huge value, so no more of it is copied than the start needs.
                    let missing = (HEAD_BYTES as usize).saturating_sub(held.len());
                    let (start, rest) = text.split_at(text.ceil_char_boundary(missing));
                    out(&plan.opening(held + start, &mut self.tally), None)?;
                    out(rest, None)?;
                } else if let Some(held) = &mut head {
                    *held += text;
                } else {
                    out(text, restored(plan, text, block)?)?;
                }
                Ok(done.refusal.map_or(Ok(()), Err)?)
            });
        if let Some((dump, limits)) = plan.dump().zip(plan.dump().and_then(|_| holder.limits())) {
            let named = |&column: &usize| {
                (dump.schema.full_name(column), dump.schema.columns[column].wide_collation())
            };
            self.tally.syntax.widened = limits.columns.widened.iter().map(named).collect();
            self.tally.syntax.rewrite.relabelled += limits.columns.relabelled;
        }
        let walked = holder.finish().and(walked);
        if let Some(held) = head.filter(|_| walked.is_ok()) {
            out(&plan.opening(held, &mut self.tally), None)?;
        }
        let is_whole = walked.is_ok()
            && !only_converts
            && self.tally.table.in_page.is_none()
            && limit >= plan.reader().source().len();
        self.tally.decisions.has_unfit =
            is_whole && self.tally.decisions.fitting < plan.choices.decisions.answers.placed();
        walked
    }

    /// Counts in the next block, and gives any reason not to write it.
    fn admit(&mut self, block: &Block, mut tally: Tally) -> Result<Option<Refusal>, Stop> {
        let plan = &self.corrector.plan;
        if let Some(recorder) = &mut self.recorder {
            tally.record.issues.drain(..).try_for_each(|entry| recorder(&entry))?;
        }
        let answered = std::mem::take(&mut tally.losses.answered_faults);
        let mut open = block.faults_outside(answered).map(|(_, bytes)| bytes.start);
        let first_fault = open.next();
        self.tally.losses.malformed += u64::from(first_fault.is_some()) + open.count() as u64;
        self.tally.losses.first_malformed = self.tally.losses.first_malformed.or(first_fault);
        self.tally.absorb(tally);
        let undecodable = first_fault.map(|offset| Refusal::Undecodable {
            offset,
            charset: plan.reader().charset_at(offset),
        });
        let loss = undecodable.or_else(|| self.tally.losses.unfit_refusal(plan));
        let needs_consent = !self.corrector.purpose.examines() && !plan.choices.allows_loss;
        let beyond = self.tally.table.exceeded_limit().filter(|_| plan.format == Format::Xlsx);
        Ok(loss.filter(|_| needs_consent).or(beyond.map(Refusal::BeyondWorkbook)))
    }
}

/// `text`, which was made from `block`, with the bytes that were masked in it.
fn restored(plan: &Plan, text: &str, block: &Block) -> Result<Option<Restored>, Stop> {
    let Some(masked) = plan.dump().and_then(|dump| dump.masked.as_ref()) else { return Ok(None) };
    let Some(first) = memchr::memchr(MASK, block.text.as_bytes()) else { return Ok(None) };
    let line = block.start.after(&block.text[..first]).lines.line();
    let bytes = masked.restore(text, block.span, plan.opened.reader.source())?;
    Ok(Some(Restored { bytes: bytes.ok_or(Refusal::BinaryData { line })?, line }))
}

/// What a survey has beside a run.
pub(super) struct Surveying<'a, 'b> {
    pub issues: Issues,
    pub questions: Questions,
    pub splices: Vec<Splice>,
    pub watcher: &'a mut Watcher<'b>,
    /// The first that would stop an export. The survey goes on.
    pub refusal: Option<Refusal>,
}

/// After each block it gets the issues that were known before it, and those that it adds.
pub type Watcher<'a> = dyn FnMut(&Issues, &[&Issue]) -> Result<(), Stop> + 'a;

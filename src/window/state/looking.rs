//! Making up our mind about a large input in stages, so that it shows at once.

use crate::base::job::{self, Crashed, INSTANT_BYTES, Job, Progress};
use crate::identify::detect::{EncodingCandidate, Readings, Sample};
use crate::identify::document::Document;
use crate::identify::evidence::Circumstances;
use crate::identify::request::{Inquiry, Request};
use crate::read::input::Input;

pub struct Looked {
    pub document: Document,
    pub readings: Readings,
    pub candidates: Vec<EncodingCandidate>,
}

impl Looked {
    pub fn at(document: Document) -> Self {
        Self { readings: document.readings(), candidates: document.candidates(), document }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LookStage {
    Glance,
    Quick,
    /// The answer that the command line gives.
    Final,
}

pub struct Looking {
    /// The one that has been reached, or that the job is on its way to.
    stage: LookStage,
    job: Option<Job<Option<Looked>>>,
}

impl Looking {
    pub fn start(input: Input, given: &Circumstances) -> (Self, Looked) {
        // The quick sample of a small input is all of it.
        let (stage, sample, input) = match input.body.len() > INSTANT_BYTES {
            true => (LookStage::Glance, Sample::glance(&input.body), input),
            false => {
                // The source keeps the cause of a failed read.
                let input = input.clone().with_dump(&Progress::default()).unwrap_or(input);
                (LookStage::Final, Sample::quick(input.text_bytes()), input)
            }
        };
        (Self { stage, job: None }, Looked::at(Document::new(sample, input, given)))
    }

    pub fn is_done(&self) -> bool {
        self.stage == LookStage::Final && self.job.is_none()
    }

    /// Gives a better look at `document`, when there is one.
    pub fn poll(
        &mut self,
        document: &Document,
        request: &Request,
    ) -> Result<Option<Looked>, Crashed> {
        if self.job.is_some() {
            let look = Job::finish(&mut self.job).transpose()?.flatten();
            // The user may have edited the header meanwhile.
            let is_current =
                |look: &Looked| look.document.ladder.circumstances == document.ladder.circumstances;
            return Ok(look.map(|look| match is_current(&look) {
                true => look,
                false => Looked::at(look.document.supposing(&request.circumstances)),
            }));
        }
        let stage = match self.stage {
            LookStage::Glance => LookStage::Quick,
            LookStage::Quick => LookStage::Final,
            LookStage::Final => return Ok(None),
        };
        let (input, request) =
            (document.input.clone(), Request { inquiry: Inquiry::Full, ..request.clone() });
        self.stage = stage;
        self.job = Some(Job::spawn(move |progress| {
            progress.linger().ok()?;
            Some(Looked::at(match stage {
                // The source keeps the cause of a failed read.
                LookStage::Final => {
                    job::sparing_a_core(|| request.identify(input, progress)).ok()?
                }
                LookStage::Glance | LookStage::Quick => {
                    Document::new(Sample::quick(&input.body), input, &request.circumstances)
                }
            }))
        }));
        Ok(None)
    }

    pub fn progress(&self) -> Option<f32> {
        (!self.is_done()).then(|| self.job.as_ref().map_or(0.0, Job::fraction))
    }
}

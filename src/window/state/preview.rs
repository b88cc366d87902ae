//! What the plan would do, worked out only once something shows it.

use std::sync::Arc;

use crate::base::job::{self, Crashed, Job, Progress};
use crate::issues::{Corrector, Plan, Purpose, Survey};

/// How much is surveyed before anything is shown.
const FIRST_LOOK: u64 = 32 << 10;

/// How much of the source a view needs surveyed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Start,
    Whole,
}

/// `None` if it was cancelled before it began.
type Surveyed = Option<(Arc<Corrector>, Survey)>;

/// After a change the old figures stay until the new ones come, so that nothing flickers.
#[derive(Default)]
pub struct Preview {
    pub corrector: Option<Arc<Corrector>>,
    pub survey: Option<Survey>,
    /// Goes up with each new corrector.
    pub revision: u64,
    is_current: bool,
    has_news: bool,
    job: Option<Job<Surveyed>>,
}

impl Preview {
    pub(super) fn outdate(&mut self) {
        (self.is_current, self.job) = (false, None);
    }

    /// For when the old figures are of another text.
    pub(super) fn discard(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_current && self.survey.as_ref().is_none_or(|survey| survey.only_first.is_none())
    }

    pub(super) fn need(&mut self, plan: &Plan, extent: Extent) {
        if self.job.is_some() || self.is_whole() || self.is_current && extent == Extent::Start {
            return;
        }
        let (len, plan) = (plan.reader().source().len(), plan.clone());
        let known = self.corrector.clone().filter(|_| self.is_current);
        let work = move |progress: &Progress| {
            let limit = if known.is_some() { u64::MAX } else { FIRST_LOOK };
            // Gathering evidence cannot be cancelled, so it waits to see whether the user moves on.
            if len > job::INSTANT_BYTES && !plan.has_evidence() {
                progress.linger().ok()?;
            }
            job::sparing_a_core(|| {
                let corrector =
                    known.unwrap_or_else(|| Arc::new(Corrector::new(&plan, Purpose::Survey)));
                let survey = corrector.survey(limit, progress);
                Some((corrector, survey))
            })
        };
        self.job = Some(Job::repairing(len, work));
    }

    /// The survey, the first time that it is asked for.
    pub(super) fn take_news(&mut self) -> Option<&mut Survey> {
        self.survey.as_mut().filter(|_| std::mem::take(&mut self.has_news))
    }

    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(done) = Job::finish(&mut self.job) {
            self.revision += u64::from(!self.is_current);
            // After a crash it counts as done, or it would be tried again for ever.
            (self.corrector, self.survey, self.is_current) = (None, None, true);
            (self.corrector, self.survey) = done?.unzip();
            self.has_news = true;
        }
        Ok(self.job.as_ref().map(Job::fraction))
    }
}

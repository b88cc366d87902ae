//! The survey of the plan in the background: first of the start of the source, and then of all.

use std::sync::{Arc, Mutex};

use crate::base::job::{self, Crashed, Job, Progress, lock};
use crate::issues::{Corrector, Issue, Issues, MOST_LISTED, Plan, Purpose, Survey};

/// How much is surveyed before anything is shown.
const FIRST_LOOK: u64 = 32 << 10;

/// The latest issues of a survey, until the window takes them.
type Latest = Arc<Mutex<Option<Issues>>>;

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
    latest: Latest,
}

impl Preview {
    pub(super) fn outdate(&mut self) {
        (self.is_current, self.job, self.latest) = Default::default();
    }

    /// For when the old figures are of another text.
    pub(super) fn discard(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_current && self.survey.as_ref().is_none_or(|survey| survey.only_first.is_none())
    }

    pub(super) fn is_due(&self) -> bool {
        self.job.is_none() && !self.is_whole()
    }

    fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::fraction)
    }

    pub(super) fn need(&mut self, plan: &Plan) {
        if !self.is_due() {
            return;
        }
        let (len, plan) = (plan.reader().source().len(), plan.clone());
        let known = self.corrector.clone().filter(|_| self.is_current);
        let latest = self.latest.clone();
        let work = move |progress: &Progress| {
            let limit = if known.is_some() { u64::MAX } else { FIRST_LOOK };
            // Gathering evidence cannot be cancelled, so it waits to see whether the user moves on.
            if len > job::INSTANT_BYTES && !plan.has_evidence() {
                progress.linger().ok()?;
            }
            job::sparing_a_core(|| {
                let corrector =
                    known.unwrap_or_else(|| Arc::new(Corrector::new(&plan, Purpose::Survey)));
                let tell = &mut |issues: &Issues, _: &[&Issue]| {
                    lock(&latest).get_or_insert_with(|| issues.clone());
                    Ok(())
                };
                let survey = corrector.survey_watched(
                    Issues::known(&plan, MOST_LISTED),
                    limit,
                    progress,
                    tell,
                );
                *lock(&latest) = Some(survey.issues.clone());
                Some((corrector, survey))
            })
        };
        self.job = Some(Job::repairing(len, work));
    }

    pub(super) fn take_issues(&mut self) -> Option<Issues> {
        lock(&self.latest).take()
    }

    /// The survey, the first time that it is asked for.
    pub(super) fn take_news(&mut self) -> Option<&Survey> {
        self.survey.as_ref().filter(|_| std::mem::take(&mut self.has_news))
    }

    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(done) = Job::finish(&mut self.job) {
            self.revision += u64::from(!self.is_current);
            // After a crash it counts as done, or it would be tried again for ever.
            (self.corrector, self.survey, self.is_current) = (None, None, true);
            (self.corrector, self.survey) = done?.unzip();
            self.has_news = true;
        }
        Ok(self.progress())
    }
}

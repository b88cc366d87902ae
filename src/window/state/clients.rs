//! What browsers and HTTP clients would make of the open input.

use crate::base::job::{Crashed, INSTANT_BYTES, Job, Progress};
use crate::identify::clients::WindowsRegion;
use crate::identify::request::Opened;
use crate::report::causes::Causes;
use crate::report::clients::{self, Predictions};

/// How much of the body is judged.
const PREDICTED_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Clients {
    pub region: WindowsRegion,
    /// Made only once something shows them.
    pub predictions: Option<Predictions>,
    /// Those that the predictions rest on.
    causes: Causes,
    /// A prediction that crashed is not tried again.
    has_asked: bool,
    job: Option<Job<Option<Predictions>>>,
}

impl Clients {
    /// Forgets the predictions.
    pub(super) fn restart(&mut self, region: WindowsRegion) {
        *self = Self { region, causes: std::mem::take(&mut self.causes), ..Self::default() };
    }

    /// A survey may find a cause late in the text, which no client's setting cures.
    pub(super) fn follow(&mut self, causes: &Causes) {
        let kinds = |causes: &Causes| Vec::from_iter(causes.list.iter().map(|cause| cause.kind));
        if kinds(&self.causes) != kinds(causes) {
            (self.causes, self.has_asked, self.job) = (causes.clone(), false, None);
        }
    }

    pub(super) fn need(&mut self, opened: &Opened) {
        if std::mem::replace(&mut self.has_asked, true) {
            return;
        }
        let (len, opened, region) = (opened.reader.source().len(), opened.clone(), self.region);
        let causes = self.causes.clone();
        let work = move |progress: &Progress| {
            (len <= INSTANT_BYTES || progress.linger().is_ok())
                .then(|| predict(&opened, &causes, region))
        };
        self.job = Some(Job::sized(len, work));
    }

    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(predictions) = Job::finish(&mut self.job) {
            self.predictions = predictions?;
        }
        Ok(self.job.as_ref().map(Job::fraction))
    }
}

pub(super) fn predict(opened: &Opened, causes: &Causes, region: WindowsRegion) -> Predictions {
    clients::predict(opened, causes, region, PREDICTED_BYTES)
}

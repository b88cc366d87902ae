//! What browsers and HTTP clients would make of the open input.

use crate::base::job::{Crashed, INSTANT_BYTES, Job, Progress};
use crate::identify::clients::WindowsRegion;
use crate::identify::request::Opened;
use crate::report::causes::{CauseKind, Causes};
use crate::report::clients::{self, Predictions};

/// How much of the body is judged.
const PREDICTED_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Clients {
    pub region: WindowsRegion,
    /// Made only once something shows them.
    pub predictions: Option<Predictions>,
    /// The causes that they were last asked for with. A prediction that crashed is not tried again.
    asked_with: Option<Vec<CauseKind>>,
    job: Option<Job<Option<Predictions>>>,
}

impl Clients {
    pub(super) fn in_region(region: WindowsRegion) -> Self {
        Self { region, ..Self::default() }
    }

    /// They are made again if a survey finds a cause late in the text.
    pub(super) fn need(&mut self, opened: &Opened, causes: &Causes) {
        let kinds = Vec::from_iter(causes.list.iter().map(|cause| cause.kind));
        if self.asked_with.as_ref() == Some(&kinds) {
            return;
        }
        self.asked_with = Some(kinds);
        let (len, opened, region) = (opened.reader.source().len(), opened.clone(), self.region);
        let causes = causes.clone();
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

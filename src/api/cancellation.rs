//! Stopping a long call from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::job;

/// Lets one thread stop the calls that another makes. Its clones share their state.
///
/// ```
/// let cancellation = mojiscope::Cancellation::default();
/// assert!(cancellation.run(|| mojiscope::repair_all(&["cafÃ©"])).is_some());
/// cancellation.cancel();
/// assert!(cancellation.run(|| mojiscope::repair_all(&["cafÃ©"])).is_none());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Runs `work` on this thread. Once cancelled, the library's functions in it end early, and
    /// this gives `None`. An export that ends early leaves its destination as it was.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let result = job::cancelled_by(Some(Arc::clone(&self.0)), work);
        (!self.0.load(Ordering::Relaxed)).then_some(result)
    }

    /// It cannot be taken back.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

//! Calling the core without the GIL, so that a panic is an exception and Ctrl-C is heeded.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use mojiscope::Cancellation;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// In bytes. Less work than this takes less time than getting the GIL back from a busy thread.
pub const BRIEF: usize = 256;
/// In bytes. More work than this gets a thread, so that the caller can look for signals.
const LONG: usize = 32 << 10;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How many looks cancelled work is given to remove its unfinished files, unless Ctrl-C comes again.
const TO_TIDY_UP: usize = 200;

/// Unlike PyO3's own `PanicException`, this is caught by `except Exception`.
fn crash(panic: &(dyn Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
    PyRuntimeError::new_err(format!("a fault in Mojiscope stopped this call: {cause}"))
}

/// Runs `work` here and now.
pub fn guarded<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| crash(&*panic))
}

/// Runs `work` on that many `bytes` without the GIL.
pub fn sized<T: Send + 'static>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if bytes <= LONG { py.detach(|| guarded(work)) } else { interruptible(py, work) }
}

/// What a signal's handler has raised, if one has come.
fn signalled() -> Option<PyErr> {
    Python::try_attach(|py| py.check_signals())?.err()
}

/// Runs `work` on another thread, and cancels it if a signal's handler raises.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (cancellation, (sender, receiver)) = (Cancellation::default(), mpsc::channel());
    let shared = cancellation.clone();
    thread::Builder::new().stack_size(8 << 20).spawn(move || {
        // Nobody listens once the call is cancelled.
        shared.run(|| guarded(work)).map(|result| sender.send(result))
    })?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => return Err(crash(&"its thread ended")),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Some(raised) = signalled() {
                cancellation.cancel();
                for _ in 0..TO_TIDY_UP {
                    let waited = receiver.recv_timeout(BETWEEN_LOOKS);
                    if !matches!(waited, Err(RecvTimeoutError::Timeout)) || signalled().is_some() {
                        break;
                    }
                }
                return Err(raised);
            }
        }
    })
}

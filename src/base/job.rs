//! Background work with progress, cancelled when its handle is dropped, and work on every core.
//!
//! Each call starts its own threads, and `rayon` is not used. In its shared pool a short task waits
//! for a long one (1.7 s, against 6 ms here), so a scan would stall the window. A pool for each call
//! costs half as much CPU again on small tasks. And `par_bridge` has no bound on how far it runs ahead
//! of a slow writer: 831 of 1,000 blocks waited in memory.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

/// Work on up to this many bytes fits in a frame, so it need not wait for the next one.
pub const INSTANT_BYTES: u64 = 128 << 10;

/// The same for work that looks for repairs.
pub const REPAIRED_AT_ONCE: u64 = 4 << 10;

#[derive(Debug, thiserror::Error)]
pub struct Cancelled;

#[derive(Debug, thiserror::Error)]
pub struct Crashed;

#[derive(Debug)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

thread_local!(static CANCELLATION: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) });

/// Every [`Progress`] that `work` makes on this thread is cancelled once the `flag` is set.
pub fn cancelled_by<T>(flag: Option<Arc<AtomicBool>>, work: impl FnOnce() -> T) -> T {
    let before = CANCELLATION.replace(flag);
    let result = catch_unwind(AssertUnwindSafe(work));
    CANCELLATION.set(before);
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The flag that this thread works under, to be handed on to another.
fn current_cancellation() -> Option<Arc<AtomicBool>> {
    CANCELLATION.with_borrow(Clone::clone)
}

/// For work that has no [`Progress`].
pub fn is_cancelled() -> bool {
    CANCELLATION.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Relaxed)))
}

impl Default for Progress {
    fn default() -> Self {
        let cancelled = current_cancellation().unwrap_or_default();
        Self { done: 0.into(), total: 0.into(), cancelled }
    }
}

impl Progress {
    /// Workers call this often: it is also how they learn that they should stop.
    pub fn report(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Lets the window draw first, and spares the work if the user moves on meanwhile.
    pub fn linger(&self) -> Result<(), Cancelled> {
        for _ in 0..15 {
            thread::sleep(std::time::Duration::from_millis(10));
            self.report(0, 1)?;
        }
        Ok(())
    }

    /// For work that is too deep inside to report, but should stop early.
    pub fn cancellation(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    /// One that is cancelled with it, and keeps its own count.
    pub fn for_a_part(&self) -> Self {
        Self { cancelled: self.cancellation(), ..Self::default() }
    }

    pub fn fraction(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

pub struct Job<T> {
    progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T, Crashed>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Self::sized(u64::MAX, work)
    }

    /// Like [`Self::sized`], for work that looks for repairs.
    pub fn repairing(bytes: u64, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Self::sized(if bytes <= REPAIRED_AT_ONCE { 0 } else { u64::MAX }, work)
    }

    /// Like [`Self::spawn`], but work on few `bytes` is done before this returns.
    pub fn sized(bytes: u64, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let (sender, result) = mpsc::channel();
        let shared = Arc::clone(&progress);
        let run = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared)));
            // Nobody listens once the job is dropped.
            let _ = sender.send(outcome.map_err(|_| Crashed));
        };
        if bytes <= INSTANT_BYTES {
            run();
        } else {
            thread::spawn(run);
        }
        Self { progress, result }
    }

    /// Empties `slot` and gives the result, once the job in it has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Crashed>> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }

    /// The result still comes.
    pub fn cancel(&self) {
        self.progress.cancel();
    }

    /// Cancels and gives the worker a moment to tidy up, for when the process is about to end.
    pub fn cancel_and_wait(self) {
        self.progress.cancel();
        let _ = self.result.recv_timeout(std::time::Duration::from_secs(2));
    }

    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

thread_local!(static SPARED_CORES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

/// For work that nobody is waiting for, so that the window keeps a core to itself.
pub fn sparing_a_core<T>(work: impl FnOnce() -> T) -> T {
    sparing(1, work)
}

/// For work beside which the other cores have their own.
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    sparing(usize::MAX, work)
}

fn sparing<T>(cores: usize, work: impl FnOnce() -> T) -> T {
    let before = SPARED_CORES.replace(cores);
    let result = work();
    SPARED_CORES.set(before);
    result
}

/// For a library that panics where it should fail: nothing is printed.
pub fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, Crashed> {
    thread_local!(static IS_QUIET: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                usual(panic)
            }
        }));
    });
    IS_QUIET.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    outcome.map_err(|_| Crashed)
}

/// `MOJISCOPE_THREADS` overrides the count. More than this many would only wait for the writer.
fn cores() -> usize {
    const MOST: usize = 16;
    // Asking the system reads several files.
    static CORES: LazyLock<usize> = LazyLock::new(|| {
        let named = std::env::var("MOJISCOPE_THREADS").ok().and_then(|count| count.parse().ok());
        named
            .unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
            .clamp(1, MOST)
    });
    CORES.saturating_sub(SPARED_CORES.get()).max(1)
}

/// `work` on every core, and `take` on this one in order. Only a few items are under way at once.
pub fn in_order<T: Send, R: Send, E>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    const AHEAD: usize = 3;
    let mut items = items.peekable();
    let Some(first) = items.next() else { return Ok(()) };
    let cores = if items.peek().is_some() { cores() } else { 1 };
    let mut items = std::iter::once(first).chain(items);
    if cores == 1 {
        return items.map(work).try_for_each(take);
    }
    thread::scope(|scope| {
        let start_worker = |_| {
            let ((to_worker, tasks), (to_us, results), work) =
                (mpsc::channel(), mpsc::channel(), &work);
            let serve = move || tasks.into_iter().try_for_each(|task| to_us.send(work(task)).ok());
            let flag = current_cancellation();
            scope.spawn(move || cancelled_by(flag, serve));
            (to_worker, results)
        };
        let workers: Vec<_> = (0..cores).map(start_worker).collect();
        let mut sent = 0;
        for taken in 0.. {
            for item in items.by_ref().take(taken + AHEAD * cores - sent) {
                // A worker that has panicked takes nothing, and the scope passes its panic on.
                let _ = workers[sent % cores].0.send(item);
                sent += 1;
            }
            let Some(Ok(result)) = (taken < sent).then(|| workers[taken % cores].1.recv()) else {
                break;
            };
            take(result)?;
        }
        Ok(())
    })
}

/// `work` on each of `items`, on every core, with the results in order.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        claimed.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let (cores, flag) = (cores().min(items.len()), current_cancellation());
    let help = || cancelled_by(flag.clone(), take_turns);
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (1..cores).map(|_| scope.spawn(help)).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A worker's panic is reported, and must not make what it shared unusable.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_a_job_stops_its_worker() {
        let (stopped, seen) = mpsc::channel();
        drop(Job::spawn(move |progress| {
            while progress.report(0, 1).is_ok() {
                thread::yield_now();
            }
            stopped.send(()).unwrap();
        }));
        assert!(seen.recv_timeout(std::time::Duration::from_secs(60)).is_ok());
    }

    #[test]
    fn results_come_in_order_and_a_worker_s_panic_is_passed_on() {
        let mut taken = Vec::new();
        let stopped = in_order(
            0..,
            |item| item * 2,
            |result| {
                if result < 200 {
                    taken.push(result);
                    Ok(())
                } else {
                    Err(result)
                }
            },
        );
        assert!(stopped == Err(200) && taken.into_iter().eq((0..200).step_by(2)));
        let crash = |_: &Progress| in_order(0..50, |item| assert_ne!(item, 7), Ok::<(), ()>);
        assert!(matches!(Job::finish(&mut Some(Job::sized(0, crash))), Some(Err(Crashed))));
    }

    #[test]
    fn workers_are_cancelled_with_their_caller() {
        cancelled_by(Some(Arc::new(true.into())), || {
            let on_a_worker = |_: &u8| {
                thread::sleep(std::time::Duration::from_millis(1));
                is_cancelled()
            };
            assert_eq!(map_in_parallel(&[0; 8], on_a_worker), [true; 8]);
            assert!(
                in_order(0..8, |_| is_cancelled(), |seen| seen.then_some(()).ok_or(())).is_ok()
            );
        });
    }

    #[test]
    fn a_panic_becomes_a_result() {
        let mut slot = Some(Job::<()>::sized(0, |_| panic!("on purpose")));
        assert!(matches!(Job::finish(&mut slot), Some(Err(Crashed))));
        assert!(slot.is_none());
    }
}

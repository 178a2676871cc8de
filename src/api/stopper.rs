//! Ending long work early.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::progress::Progress;

/// How long it takes to notice a [`Stopper`].
pub(super) const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Ends a [`step`](crate::Simulation::step), or other long work, early. Clones end the same work.
///
/// ```
/// use agar::{Edges, ErrorKind, Setup};
///
/// let mut board = Setup::soup(0.5, 1).rule("B2/S").size(256, 256).edges(Edges::Wrap).start()?;
/// let stopper = board.stopper();
/// std::thread::spawn(move || stopper.stop());
/// assert_eq!(board.step(1 << 60).unwrap_err().kind(), ErrorKind::Stopped);
///
/// // The board is whole, and can go on.
/// let reached = board.generation()?;
/// board.step(10)?;
/// assert_eq!(board.generation()?, reached + 10);
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Stopper {
    is_due: Arc<AtomicBool>,
    question: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl fmt::Debug for Stopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopper").field("is_due", &self.is_due).finish_non_exhaustive()
    }
}

impl Stopper {
    /// One that also ends the work when `question` says so. That is asked some 20 times a second,
    /// and only on the thread that called for the work.
    pub fn asking(question: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_due: Arc::default(), question: Some(Arc::new(question)) }
    }

    /// Ends the work that is under way, or else the next.
    pub fn stop(&self) {
        self.is_due.store(true, Relaxed);
    }

    /// For work on this thread. A stop is due only once.
    pub(super) fn progress(&self) -> Progress {
        let (stopper, caller) = (self.clone(), thread::current().id());
        let asked_at = Mutex::new(Instant::now());
        let is_time_to_ask = move || {
            let mut asked_at = asked_at.lock().unwrap_or_else(PoisonError::into_inner);
            let is_time = asked_at.elapsed() >= BETWEEN_LOOKS;
            *asked_at = if is_time { Instant::now() } else { *asked_at };
            is_time
        };
        Progress::cancelled_when(move || {
            let asks = || thread::current().id() == caller && is_time_to_ask();
            stopper.is_due.load(Relaxed) && stopper.is_due.swap(false, Relaxed)
                || stopper.question.as_ref().is_some_and(|question| asks() && question())
        })
    }

    /// For `work` that waits for other threads. It gets one of its own, so that this one can ask.
    pub(super) fn watch<T: Send>(
        &self,
        work: impl FnOnce(&Progress) -> Result<T> + Send,
    ) -> Result<T> {
        let progress = &self.progress();
        if self.question.is_none() {
            return work(progress);
        }
        thread::scope(|scope| {
            let (done, is_done) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _until_done = done;
                work(progress)
            });
            while is_done.recv_timeout(BETWEEN_LOOKS) == Err(mpsc::RecvTimeoutError::Timeout) {
                // The work hears of a stop through the same `progress`.
                let _ = progress.check();
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

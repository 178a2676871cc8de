//! Ending a long step from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Ends a [`step`](crate::Simulation::step) early. [`stopper`](crate::Simulation::stopper) makes one.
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
#[derive(Clone, Debug)]
pub struct Stopper(Arc<AtomicBool>);

impl Stopper {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// Ends the step that is under way, or else the next one.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether a stop is due, which it then no longer is.
    pub(super) fn take(&self) -> bool {
        self.0.swap(false, Relaxed)
    }
}

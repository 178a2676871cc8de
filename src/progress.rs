//! How far a long job has come, and the way to stop it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::big::Big;
use crate::error::{Error, Result};
use crate::rule::CellKind;
use crate::space::{Blocks, CellMap, Cells, Rect, Tree};

/// Clones watch the same job, from any thread.
#[derive(Clone, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Default)]
struct Counters {
    done_and_total: Mutex<(Big, Big)>,
    cancelled: AtomicBool,
    /// Each check asks it whether the job is to be cancelled.
    is_unwanted: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Progress {
    /// One that is also cancelled once `is_unwanted` says so.
    pub fn cancelled_when(is_unwanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(Counters { is_unwanted: Some(Box::new(is_unwanted)), ..Counters::default() }))
    }

    /// Starts again from 0, with `total` generations to go; 0 if that is not known.
    pub fn begin(&self, total: impl Into<Big>) {
        *self.counts() = (Big::ZERO, total.into());
    }

    pub fn add(&self, done: impl Into<Big>) {
        self.counts().0 += done;
    }

    fn counts(&self) -> MutexGuard<'_, (Big, Big)> {
        self.0.done_and_total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn exactly(&self) -> (Big, Big) {
        self.counts().clone()
    }

    /// For a bar. Where the total has more than 64 bits, both are scaled down alike.
    pub fn done_and_total(&self) -> (u64, u64) {
        let (done, total) = self.exactly();
        let scale = Big::power_of_two(total.bits().saturating_sub(64) as u32);
        ((done / &scale).saturating_u64(), (total / scale).saturating_u64())
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// An error once the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        let Counters { cancelled, is_unwanted, .. } = &*self.0;
        if !cancelled.load(Relaxed) && is_unwanted.as_ref().is_some_and(|is_unwanted| is_unwanted())
        {
            self.cancel();
        }
        if cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// `map`, but failing once the job has been cancelled, which stops a writer between tiles.
    pub fn watch<'a>(&'a self, map: &'a dyn CellMap) -> impl CellMap + 'a {
        Watched { progress: self, map }
    }
}

struct Watched<'a> {
    progress: &'a Progress,
    map: &'a dyn CellMap,
}

impl Watched<'_> {
    fn map(&self) -> Result<&dyn CellMap> {
        self.progress.check().map(|()| self.map)
    }
}

impl CellMap for Watched<'_> {
    fn kind(&self) -> CellKind {
        self.map.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        self.map()?.read(rect)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.map()?.occupied(within)
    }

    fn bounding_box(&self) -> Result<Option<Rect>> {
        self.map()?.bounding_box()
    }

    fn population(&self) -> Result<u64> {
        self.map()?.population()
    }

    fn tree(&self) -> Result<Option<Tree>> {
        self.map()?.tree()
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        self.map()?.density(blocks)
    }

    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        self.map()?.sample(blocks)
    }
}

//! How far a long job has come, and the way to stop it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::error::{Error, Result};
use crate::space::{Cells, Region, Source};

/// Clones watch the same job, from any thread.
#[derive(Clone, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Starts again from 0, with `total` generations to go; 0 if that is not known.
    pub fn begin(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub fn add(&self, done: u64) {
        self.0.done.fetch_add(done, Relaxed);
    }

    pub fn done_and_total(&self) -> (u64, u64) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// An error once the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// `source`, but failing once the job has been cancelled, which stops a writer between bands.
    pub fn watch<'a>(&'a self, source: &'a dyn Source) -> impl Source + 'a {
        struct Watched<'a>(&'a Progress, &'a dyn Source);
        impl Source for Watched<'_> {
            fn read(&self, region: Region) -> Result<Cells> {
                self.0.check()?;
                self.1.read(region)
            }

            /// The source may know where it is empty without reading it.
            fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
                region.bands().try_fold(None, |so_far: Option<Region>, band| {
                    self.0.check()?;
                    Ok(so_far
                        .into_iter()
                        .chain(self.1.bounding_box_in(band)?)
                        .reduce(Region::union))
                })
            }
        }
        Watched(self, source)
    }
}

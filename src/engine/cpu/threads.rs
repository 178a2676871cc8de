//! The threads that the engines of one backend share.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// Clones share a pool, which starts when it is first needed: a tiny job never pays for it.
#[derive(Clone)]
pub struct Threads {
    count: usize,
    pool: Arc<OnceLock<Result<ThreadPool, String>>>,
    /// The process that the pool is of. A fork of it has none of its threads.
    process: u32,
}

impl Threads {
    /// `None` is one for each core.
    pub fn new(count: Option<NonZeroUsize>) -> Self {
        let count = count.or_else(|| std::thread::available_parallelism().ok());
        Self {
            count: count.map_or(1, NonZeroUsize::get),
            pool: Arc::default(),
            process: std::process::id(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `job` where rayon's parallel iterators use these threads.
    pub fn run<T: Send>(&self, job: impl FnOnce() -> T + Send) -> Result<T> {
        if self.process != std::process::id() {
            return Self::new(NonZeroUsize::new(self.count)).run(job);
        }
        let start = || {
            let name = |index: usize| format!("stepper-{index}");
            ThreadPoolBuilder::new().num_threads(self.count).thread_name(name).build()
        };
        match self.pool.get_or_init(|| start().map_err(|error| error.to_string())) {
            Ok(pool) => Ok(pool.install(job)),
            Err(cause) => Err(Error::Device(format!(
                "cannot start {} threads ({cause}); give fewer with --threads",
                self.count
            ))),
        }
    }
}

//! Feeds a GPU with submissions that each take about the time that they may, for every family.
//!
//! The next submission is queued behind the one that is running, so the device never idles.

use std::time::{Duration, Instant};

use crate::engine::Engine;
use crate::error::Result;

/// Work that has been handed to the device.
pub struct Submission<Running> {
    pub running: Running,
    /// In the engine's own units.
    pub cost: u64,
    /// False for work that may end early, and so says nothing of how fast the device is.
    pub is_typical: bool,
}

/// The seconds that a unit of an engine's cost has taken lately.
#[derive(Clone, Copy)]
pub struct Pace(pub f64);

impl Pace {
    /// The first submission is then as small as it can be.
    pub const UNKNOWN: Self = Self(1.0);

    fn time_for(self, cost: u64) -> Duration {
        Duration::from_secs_f64((self.0 * cost as f64).min(1.0))
    }

    /// The pace may rise at once, but fall only by steps: a wait can end early by luck.
    fn learn(&mut self, cost: u64, took: Duration, slice: Duration) {
        let each = |time: Duration| time.as_secs_f64() / cost.max(1) as f64;
        self.0 = each(took).max(self.0.min(each(slice)) / 4.0);
    }
}

/// An engine whose work comes in submissions. Its generation counts all that has been submitted.
pub trait Paced: Engine {
    type Running;

    fn pace(&mut self) -> &mut Pace;

    /// Submits work towards generation `end`: about `allowance` of it, or else the least that there
    /// is. It may be `behind` work that is still running. `None` if there is none to submit now.
    fn submit(
        &mut self,
        end: u64,
        allowance: u64,
        behind: Option<&Self::Running>,
    ) -> Result<Option<Submission<Self::Running>>>;

    /// Waits for the oldest submission, and says how long it took. The one before ended at `since`.
    fn finish(&mut self, running: Self::Running, since: Instant) -> Result<Duration>;
}

/// As [`Engine::advance`]. No submission is meant to take more than the `longest` time.
pub fn advance<E: Paced>(
    engine: &mut E,
    limit: u64,
    budget: Duration,
    longest: Duration,
) -> Result<u64> {
    let (start, first) = (Instant::now(), engine.generation());
    let (end, slice) = (first.saturating_add(limit), (budget / 2).min(longest));
    let (mut running, mut since): (Option<Submission<E::Running>>, Instant) = (None, start);
    let mut has_time = true;
    loop {
        let mut queued = None;
        if has_time && engine.generation() < end {
            let allowance = (slice.as_secs_f64() / engine.pace().0) as u64;
            queued = engine.submit(end, allowance, running.as_ref().map(|it| &it.running))?;
        }
        match std::mem::replace(&mut running, queued) {
            Some(done) => {
                let took = engine.finish(done.running, since)?;
                since = Instant::now();
                if done.is_typical {
                    engine.pace().learn(done.cost, took, slice);
                }
            }
            None if running.is_none() => return Ok(engine.generation() - first),
            None => {}
        }
        let ahead = engine.pace().time_for(running.as_ref().map_or(0, |it| it.cost));
        has_time = start.elapsed() + ahead < budget;
    }
}

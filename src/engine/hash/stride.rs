//! How large a step to take.
//!
//! Steps double, so a run is always at least half way to its next whole generation, and costs
//! little more than one step would. Only a want of memory makes them smaller again.

use crate::big::Big;

/// A step that needs collections is not worth this many times the work of one of half its size.
const WASTEFUL: u64 = 6;
/// But it is given so many collections before it is judged.
const PATIENCE: u32 = 3;

#[derive(Default)]
pub struct Stride {
    /// No step is larger than 2 to this power.
    longest: u32,
    /// The work of the last step that was of the longest size then, or next to it.
    last_work: u64,
    /// Steps to go before a larger one is tried again, and how many it was the last time.
    waiting: u32,
    waited: u32,
    /// The work at which the step under way began, and the collections since.
    start: u64,
    collections: u32,
    /// The work at the last collection, and how many before it had come with no work done.
    collected_at: u64,
    idle_collections: u32,
}

impl Stride {
    /// For a new board, with so much `work` done on others.
    pub fn starting_at(work: u64) -> Self {
        Self { start: work, ..Self::default() }
    }

    /// The exponent of the next step towards `generations`, which are more than 0. Taking the
    /// lowest bits first leaves the small steps to the pattern while it is small.
    pub fn next(&self, generations: &Big) -> u32 {
        generations.trailing_zeros().unwrap_or(0).min(self.longest.into()) as u32
    }

    /// Notes that a step has ended, with so much `work` done in all.
    pub fn finish(&mut self, exponent: u32, work: u64) {
        if exponent == self.longest {
            self.last_work = work - self.start;
            self.longest += u32::from(self.waiting == 0);
            self.waiting = self.waiting.saturating_sub(1);
        }
        self.start = work;
        self.collections = 0;
    }

    /// Notes a collection, and says whether the step under way has come to cost too much.
    pub fn is_thrashing(&mut self, work: u64) -> bool {
        self.collections += 1;
        self.is_stalled(work)
            || self.collections > PATIENCE && work - self.start > WASTEFUL * self.last_work
    }

    /// Notes a collection, and says whether they have stopped leaving room for any work.
    pub fn is_stalled(&mut self, work: u64) -> bool {
        let is_idle = std::mem::replace(&mut self.collected_at, work) == work;
        self.idle_collections = if is_idle { self.idle_collections + 1 } else { 0 };
        self.idle_collections > PATIENCE
    }

    /// Gives up a step whose `exponent` is above 0.
    pub fn shorten(&mut self, exponent: u32, work: u64) {
        self.longest = exponent - 1;
        // The next is allowed what this one has had, so a pattern that has just become more
        // costly does not send the steps all the way down.
        self.last_work = self.last_work.max((work - self.start) / WASTEFUL + 1);
        self.waited = (2 * self.waited).clamp(2, 32);
        self.waiting = self.waited;
        self.start = work;
        self.collections = 0;
    }
}

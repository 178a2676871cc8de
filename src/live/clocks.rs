//! The clocks of a running board: how often it can afford a chore, and how fast it goes.

use std::time::{Duration, Instant};

pub const FRAME: Duration = Duration::from_micros(16_667);

/// Keeps a chore that takes time from stepping down to a share of it.
pub struct Throttle {
    finished: Instant,
    cost: Duration,
}

impl Default for Throttle {
    fn default() -> Self {
        Self { finished: Instant::now(), cost: Duration::ZERO }
    }
}

impl Throttle {
    /// Whether `times` the chore's cost has passed since it was last done.
    pub fn allows(&self, times: u32) -> bool {
        self.finished.elapsed() >= self.cost * times
    }

    pub fn done(&mut self, started: Instant) {
        self.done_at_cost(started.elapsed());
    }

    pub fn done_at_cost(&mut self, cost: Duration) {
        *self = Self { finished: Instant::now(), cost };
    }
}

/// Generations a second, over the last half second or 30 steps that it was told about.
#[derive(Default)]
pub struct Speedometer {
    generations: f64,
    seconds: f64,
    steps: u32,
    pub reading: f64,
}

impl Speedometer {
    pub fn add(&mut self, generations: f64, time: Duration) {
        self.generations += generations;
        self.seconds += time.as_secs_f64();
        self.steps += u32::from(generations > 0.0);
        if generations > 0.0
            && (self.seconds >= 0.5
                || self.steps >= 30
                || self.reading == 0.0 && self.generations > 1.0)
        {
            *self = Self { reading: self.generations / self.seconds, ..Self::default() };
        }
    }
}

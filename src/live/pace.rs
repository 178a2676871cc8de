//! The clocks of a running board: when to step, how often to afford a chore, how fast it goes.

use std::time::{Duration, Instant};

pub const FRAME: Duration = Duration::from_micros(16_667);

/// Hands out generations at a steady rate.
pub struct Metronome {
    pub speed: Option<f64>,
    owed: f64,
    last: Instant,
}

impl Metronome {
    pub fn new(speed: Option<f64>) -> Self {
        Self { speed, owed: 1.0, last: Instant::now() }
    }

    /// How many generations are due, or how long until some are.
    pub fn due(&mut self) -> Result<u64, Duration> {
        /// No board is stepped this fast, but one that has settled would skip to the last generation
        /// that can be numbered.
        const UNLIMITED: f64 = 1e8;
        let speed = self.speed.unwrap_or(UNLIMITED);
        let now = Instant::now();
        // A board that cannot keep up does not run up a debt to race through later.
        self.owed = (self.owed + speed * (now - self.last).as_secs_f64()).min(1.0 + speed / 10.0);
        self.last = now;
        // Above a generation a frame, a frame's worth go together.
        let batch = (speed * FRAME.as_secs_f64()).floor().max(1.0);
        match self.owed >= batch {
            true => Ok(self.owed as u64),
            false => Err(Duration::from_secs_f64((batch - self.owed) / speed)),
        }
    }

    pub fn paid(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(0.0);
    }
}

/// Keeps a chore that takes time from stepping down to a share of it.
pub struct Throttle {
    finished: Instant,
    cost: Duration,
}

impl Throttle {
    pub fn new() -> Self {
        Self { finished: Instant::now(), cost: Duration::ZERO }
    }

    /// Whether `times` the chore's cost has passed since it was last done.
    pub fn allows(&self, times: u32) -> bool {
        self.finished.elapsed() >= self.cost * times
    }

    pub fn done(&mut self, started: Instant) {
        (self.finished, self.cost) = (Instant::now(), started.elapsed());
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
    pub fn add(&mut self, generations: u64, time: Duration) {
        self.generations += generations as f64;
        self.seconds += time.as_secs_f64();
        self.steps += u32::from(generations > 0);
        if generations > 0
            && (self.seconds >= 0.5
                || self.steps >= 30
                || self.reading == 0.0 && self.generations > 1.0)
        {
            *self = Self { reading: self.generations / self.seconds, ..Self::default() };
        }
    }
}

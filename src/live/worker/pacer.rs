//! Whether the board runs, and how many generations it owes.

use std::time::{Duration, Instant};

use crate::live::clocks::{FRAME, Speedometer};

/// No board is stepped this fast, but one that has settled would otherwise skip to the last
/// generation that can be numbered.
const UNLIMITED: f64 = 1e8;

pub enum Due {
    Generations(u64),
    /// Nothing is due for this long.
    Rest(Duration),
}

pub struct Pacer {
    is_running: bool,
    /// Generations a second.
    speed: f64,
    owed: f64,
    last_asked: Instant,
    last_step: Instant,
    speedometer: Speedometer,
}

impl Pacer {
    pub fn new() -> Self {
        Self {
            is_running: false,
            speed: UNLIMITED,
            owed: 1.0,
            last_asked: Instant::now(),
            last_step: Instant::now(),
            speedometer: Speedometer::default(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn start(&mut self) {
        *self = Self { is_running: true, speed: self.speed, ..Self::new() };
    }

    pub fn pause(&mut self) {
        self.is_running = false;
    }

    pub fn set_speed(&mut self, speed: Option<f64>) {
        self.speed = speed.unwrap_or(UNLIMITED);
        self.owed = 1.0;
        self.last_asked = Instant::now();
    }

    pub fn due(&mut self) -> Due {
        if !self.is_running {
            return Due::Rest(Duration::MAX);
        }
        let now = Instant::now();
        let earned = self.speed * (now - self.last_asked).as_secs_f64();
        // A board that cannot keep up does not run up a debt to race through later.
        self.owed = (self.owed + earned).min(1.0 + self.speed / 10.0);
        self.last_asked = now;
        // Above a generation a frame, a frame's worth go together.
        let batch = (self.speed * FRAME.as_secs_f64()).floor().max(1.0);
        if self.owed >= batch {
            return Due::Generations(self.owed as u64);
        }
        let seconds = (batch - self.owed) / self.speed;
        Due::Rest(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    pub fn stepped(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(0.0);
        self.speedometer.add(generations, self.last_step.elapsed());
        self.last_step = Instant::now();
    }

    pub fn generations_per_second(&self) -> f64 {
        self.speedometer.reading
    }
}

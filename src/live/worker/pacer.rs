//! Whether the board runs, and which generation it is to come to next.

use std::time::{Duration, Instant};

use crate::big::Big;
use crate::live::clocks::{FRAME, Speedometer};
use crate::live::command::Leap;

/// No board is stepped faster unless that is asked for, as one that has settled would otherwise
/// skip to generations of no interest.
const UNLIMITED: f64 = 1e8;

/// A leap that grows doubles this often.
const BETWEEN_DOUBLINGS: Duration = Duration::from_millis(500);

/// Where the user has not chosen the steps, one should not keep the picture waiting for longer.
const SLOW_STEP: Duration = Duration::from_millis(200);

pub enum Due {
    Generation(Big),
    /// Nothing is due for this long.
    Rest(Duration),
}

/// A step that the board is to finish before it is given another.
struct Goal {
    end: Big,
    exponent: u32,
    began: Instant,
}

pub struct Pacer {
    is_running: bool,
    /// Generations a second.
    speed: f64,
    owed: f64,
    leap: Option<Leap>,
    goal: Option<Goal>,
    /// The exponent of the longest step that the `hash` engine makes in good time.
    longest: u32,
    last_doubling: Instant,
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
            leap: None,
            goal: None,
            longest: 0,
            last_doubling: Instant::now(),
            last_asked: Instant::now(),
            last_step: Instant::now(),
            speedometer: Speedometer::default(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn start(&mut self) {
        *self = Self { is_running: true, speed: self.speed, leap: self.leap, ..Self::new() };
    }

    pub fn pause(&mut self) {
        self.is_running = false;
        self.goal = None;
    }

    pub fn set_speed(&mut self, speed: Option<f64>) {
        self.speed = speed.unwrap_or(UNLIMITED);
        self.owed = 1.0;
        self.last_asked = Instant::now();
    }

    pub fn set_leap(&mut self, leap: Option<Leap>) {
        self.leap = leap;
        self.goal = None;
    }

    /// Generations a second, while it runs at a speed and not in leaps.
    pub fn speed(&self) -> Option<f64> {
        (self.is_running && self.leap.is_none()).then_some(self.speed)
    }

    /// The exponent of the leap, if there is one.
    pub fn leap(&self) -> Option<u32> {
        self.leap.map(|leap: Leap| leap.exponent)
    }

    /// Whether the board is between the two ends of a step, and will soon be at the second.
    pub fn is_mid_step(&self, now: &Big) -> bool {
        let is_young = |goal: &Goal| goal.end > *now && goal.began.elapsed() < SLOW_STEP;
        self.leap.is_some() && self.goal.as_ref().is_some_and(is_young)
    }

    /// For a board at generation `now`. One that `is_hashed` is far faster in powers of two.
    pub fn due(&mut self, now: &Big, is_hashed: bool) -> Due {
        if !self.is_running {
            return Due::Rest(Duration::MAX);
        }
        if let Some(leap) = self.leap {
            return self.next_leap(leap, now);
        }
        if let Some(goal) = self.goal.take().filter(|_| is_hashed) {
            let (is_done, time) = (goal.end <= *now, goal.began.elapsed());
            if !is_done && time < SLOW_STEP {
                return Due::Generation(self.goal.insert(goal).end.clone());
            }
            if !is_done {
                self.longest = goal.exponent.saturating_sub(1);
            } else if goal.exponent == self.longest && time < SLOW_STEP / 4 {
                self.longest += 1;
            }
        }
        let asked = std::mem::replace(&mut self.last_asked, Instant::now());
        let earned = self.speed * (self.last_asked - asked).as_secs_f64();
        // A board that cannot keep up does not run up a debt to race through later.
        self.owed = (self.owed + earned).min(1.0 + self.speed / 10.0);
        // Above a generation a frame, a frame's worth go together.
        let batch = (self.speed * FRAME.as_secs_f64()).floor().max(1.0);
        if self.owed < batch {
            let seconds = (batch - self.owed) / self.speed;
            return Due::Rest(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        }
        if is_hashed {
            return self.set_goal(now, (batch as u64).ilog2().min(self.longest));
        }
        Due::Generation(now + self.owed as u64)
    }

    fn set_goal(&mut self, now: &Big, exponent: u32) -> Due {
        let end = now + Big::power_of_two(exponent);
        self.goal = Some(Goal { end: end.clone(), exponent, began: Instant::now() });
        Due::Generation(end)
    }

    fn next_leap(&mut self, mut leap: Leap, now: &Big) -> Due {
        if let Some(goal) = &self.goal {
            if goal.end > *now {
                return Due::Generation(goal.end.clone());
            }
            if let Some(rest) = FRAME.checked_sub(goal.began.elapsed()) {
                return Due::Rest(rest);
            }
        }
        if leap.grows {
            if self.last_doubling.elapsed() >= BETWEEN_DOUBLINGS {
                self.last_doubling = Instant::now();
                leap.exponent += 1;
            }
            // A board that has been reset starts slowly again.
            leap.exponent = leap.exponent.min(now.bits() as u32).min(*Leap::EXPONENTS.end());
            self.leap = Some(leap);
        }
        self.set_goal(now, leap.exponent)
    }

    pub fn stepped(&mut self, generations: &Big) {
        self.owed = (self.owed - generations.to_f64()).max(0.0);
        self.speedometer.add(generations.to_f64(), self.last_step.elapsed());
        self.last_step = Instant::now();
    }

    pub fn generations_per_second(&self) -> f64 {
        self.speedometer.reading
    }
}

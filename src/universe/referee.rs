//! Decides for `auto` when the `hash` engine and an arena's engine change places.
//!
//! An arena's engine keeps a steady speed, so a moment's work tells what it can do. The `hash`
//! engine is slow until it has learnt a pattern, and only trying tells whether it ever will. So it
//! is given trials, which are a small share of the time that the other has taken or would take,
//! and it stays for as long as it is the faster. All generations that either makes are kept.

use std::time::Duration;

use crate::error::Result;

/// The seconds that it takes to time an engine.
const MOMENT: f64 = 0.02;
/// An arena's engine runs so many times as long as a trial, or a move between engines, takes.
const BETWEEN_TRIALS: f64 = 8.0;
/// A trial may also take this share of the time that the rest of the run would,
const SHARE_OF_THE_REST: f64 = 0.03;
/// but where someone is watching, no more seconds than this.
const LONGEST_WATCHED_TRIAL: f64 = 0.25;
/// A batch with fewer generations left gets no trial: the `hash` engine's steps double from 1, so
/// it would still be learning at the end.
const FEWEST_LEFT: f64 = 256.0;
/// The wait for the next trial stops doubling at this many seconds.
const LONGEST_WAIT: f64 = 60.0;

/// Guesses in seconds, until there are timings: for an arena's engine to step one of Life's cells,
/// and to make a generation at all; and for a cell to be moved between engines.
const TO_STEP_A_CELL: f64 = 2e-11;
const TO_MAKE_A_GENERATION: f64 = 1e-6;
const TO_MOVE_A_CELL: f64 = 1e-9;

/// What came of one call to an engine. Its numbers are of generations.
#[derive(Clone, Copy)]
pub struct Stint {
    pub time: Duration,
    pub done: f64,
    /// The generations of a step that has been begun.
    pub under_way: f64,
    /// The generations that the caller still wants.
    pub left: f64,
    /// As [`Family::cost`](crate::rule::Family::cost).
    pub cost: u32,
}

/// Generations made in some seconds.
#[derive(Clone, Copy, Default)]
struct Lap {
    seconds: f64,
    done: f64,
}

#[derive(Clone, Copy)]
pub struct Referee {
    /// Whether the run has a known end, and nobody waits for each picture.
    is_batch: bool,
    /// One of the engines has failed, so the other keeps the board.
    is_settled: bool,
    /// Whether the last stint left generations to make.
    is_behind: bool,
    lap: Lap,
    /// The seconds that the arena's engine has had since it got the board, and is to have.
    served: f64,
    wait: f64,
    /// The seconds that the `hash` engine has before it is judged.
    trial: f64,
    /// The generations a second of the arena's engine, and the area that it then had.
    arena_speed: Option<(f64, f64)>,
    /// The generations a second of `hash`, while the other engine has yet to show that it is
    /// faster.
    to_beat: Option<f64>,
    /// The seconds that loading the arena last took, which a trial that is lost costs again.
    loading: f64,
}

impl Referee {
    pub fn new(is_batch: bool) -> Self {
        Self {
            is_batch,
            is_settled: false,
            is_behind: false,
            lap: Lap::default(),
            served: 0.0,
            wait: MOMENT,
            trial: MOMENT,
            arena_speed: None,
            to_beat: None,
            loading: 0.0,
        }
    }

    /// The engine that was to have a turn has refused the board, and is not asked again soon.
    pub fn after_refusal(&self) -> Self {
        let wait = 4.0 * self.wait.max(self.trial);
        Self { wait, trial: wait, loading: self.loading, ..Self::new(self.is_batch) }
    }

    pub fn note_loading(&mut self, time: Duration) {
        self.loading = time.as_secs_f64();
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn settle(&mut self) {
        self.is_settled = true;
    }

    /// Whether the arena's engine may be about to hand the board back.
    pub fn is_on_trial(&self) -> bool {
        self.to_beat.is_some()
    }

    /// The longest that an engine may work before the referee has looked again.
    pub fn slice(&self) -> Duration {
        Duration::from_secs_f64(MOMENT.max(self.served / 4.0))
    }

    /// Notes a stint, unless it only kept up with a pace that the user has set.
    fn note(&mut self, stint: Stint) -> bool {
        let was_behind = std::mem::replace(&mut self.is_behind, stint.left > 0.0);
        let counts = self.is_batch || self.is_behind || was_behind;
        if counts {
            self.lap.seconds += stint.time.as_secs_f64();
            self.lap.done += stint.done;
            self.served += stint.time.as_secs_f64();
        }
        counts
    }

    /// The seconds that a trial deserves, for the `left` generations at an arena's `speed`.
    fn trial_for(&self, left: f64, speed: f64) -> f64 {
        let seconds = SHARE_OF_THE_REST * left / speed;
        if self.is_batch { seconds } else { seconds.min(LONGEST_WATCHED_TRIAL) }
    }

    /// Says whether the `hash` engine is to take over. `area` counts the occupied cells.
    pub fn after_arena(&mut self, stint: Stint, area: impl Fn() -> Result<f64>) -> Result<bool> {
        if !self.note(stint)
            || self.lap.seconds < MOMENT.max(self.served / 8.0)
            || self.lap.done == 0.0
        {
            return Ok(false);
        }
        let lap = std::mem::take(&mut self.lap);
        let speed = lap.done / lap.seconds;
        let is_beaten = self.to_beat.take().is_some_and(|theirs: f64| theirs > speed);
        if !is_beaten && self.served < self.wait {
            return Ok(false);
        }
        let is_near_the_end =
            stint.left / speed <= 2.0 * MOMENT || self.is_batch && stint.left < FEWEST_LEFT;
        if !is_beaten && is_near_the_end {
            return Ok(false);
        }
        let area = area()?;
        let trial = (self.served / BETWEEN_TRIALS).max(self.trial_for(stint.left, speed));
        let is_worth_it = trial > 2.0 * self.loading.max(TO_MOVE_A_CELL * area);
        if !is_beaten && !is_worth_it {
            self.wait = 1.5 * self.served;
            return Ok(false);
        }
        self.arena_speed = Some((speed, area));
        self.trial = trial.max(MOMENT / 2.0);
        self.served = 0.0;
        Ok(true)
    }

    /// Says whether the arena's engine is to take over.
    pub fn after_hash(&mut self, stint: Stint, area: impl Fn() -> Result<f64>) -> Result<bool> {
        if !self.note(stint) || self.served < self.trial || self.lap.seconds < MOMENT / 2.0 {
            return Ok(false);
        }
        // A step counts as done until it has taken longer than the other engine would.
        let ours = (self.lap.done + stint.under_way) / self.lap.seconds;
        let most = self.arena_speed.map_or(1.0 / TO_MAKE_A_GENERATION, |(speed, _)| speed);
        if ours < most {
            let area = area()?;
            let guess = TO_MAKE_A_GENERATION + area * TO_STEP_A_CELL * f64::from(stint.cost);
            // A pattern that has grown is slower in proportion.
            let theirs = self
                .arena_speed
                .map_or(1.0 / guess, |(speed, then)| speed * (then / area).min(1.0));
            self.arena_speed = Some((theirs, area));
            self.trial = self.trial.max(self.trial_for(stint.left, theirs));
            if ours < theirs && self.served >= self.trial.max(TO_MOVE_A_CELL * area) {
                self.wait = (BETWEEN_TRIALS * self.trial).max(LONGEST_WAIT.min(2.0 * self.wait));
                self.to_beat = Some(self.lap.done / self.lap.seconds);
                self.lap = Lap::default();
                self.served = 0.0;
                return Ok(true);
            }
        }
        if stint.done > 0.0 && self.lap.seconds > self.served / 4.0 {
            // What is to come is judged by itself, as the pattern may turn chaotic.
            self.lap = Lap::default();
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that `auto` takes for `total` generations, where an arena's engine makes `speed`
    /// a second, and the `hash` engine's step of n generations from generation g takes `cost(n, g)`.
    fn seconds(total: f64, speed: f64, starts_hashed: bool, cost: impl Fn(f64, f64) -> f64) -> f64 {
        let area = || Ok((1.0 / speed - TO_MAKE_A_GENERATION) / TO_STEP_A_CELL);
        let (mut referee, mut is_hashed) = (Referee::new(true), starts_hashed);
        let (mut now, mut generation, mut step, mut spent) = (0.0, 0.0, 1.0_f64, 0.0);
        while generation < total {
            let (slice, before) = (referee.slice(), generation);
            now += slice.as_secs_f64();
            if is_hashed {
                spent += slice.as_secs_f64();
                while generation < total && spent >= cost(step, generation) {
                    spent -= cost(step, generation);
                    generation += step;
                    step = (2.0 * step).min(total - generation);
                }
            } else {
                generation += speed * slice.as_secs_f64();
            }
            let (done, left) = (generation - before, (total - generation).max(0.0));
            let stint = Stint { time: slice, done, under_way: step, left, cost: 1 };
            let judge = if is_hashed { Referee::after_hash } else { Referee::after_arena };
            if judge(&mut referee, stint, area).unwrap() {
                is_hashed = !is_hashed;
                (step, spent) = (1.0, 0.0);
            }
        }
        now
    }

    #[test]
    fn a_chaotic_board_loses_little_to_trials() {
        for starts_hashed in [false, true] {
            let taken = seconds(1e5, 1e4, starts_hashed, |step, _| step / 500.0);
            assert!((10.0..12.5).contains(&taken), "{taken}");
        }
    }

    #[test]
    fn no_trial_is_made_that_a_short_run_could_not_repay() {
        // The first generations of scattered gliders are slow, as their memory is new.
        let is_tried = |left: f64, loading: u64| {
            let mut referee = Referee::new(true);
            referee.note_loading(Duration::from_secs(loading));
            let time = Duration::from_secs(1);
            let stint = Stint { time, done: 7.0, under_way: 0.0, left, cost: 1 };
            referee.after_arena(stint, || Ok(4e7)).unwrap()
        };
        assert!(!is_tried(93.0, 0) && !is_tried(300.0, 1) && is_tried(1e5, 1));
    }

    #[test]
    fn a_regular_board_goes_to_the_hash_engine_and_stays() {
        assert!(seconds(1e12, 1e5, false, |_, _| 0.01) < 0.5);
    }

    #[test]
    fn a_board_that_turns_chaotic_leaves_the_hash_engine() {
        let cost = |step: f64, generation: f64| if generation < 1e5 { 0.01 } else { step / 100.0 };
        assert!(seconds(1e6, 1e4, true, cost) < 130.0);
    }
}

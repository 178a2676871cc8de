//! Says when a log that keeps only one copy of its board is due for a new one.

use std::time::Duration;

use crate::universe::edit::Edit;

/// Copies are at least this much work apart,
const BETWEEN_COPIES: Duration = Duration::from_secs(5);
/// and this many times what one costs.
const WORK_PER_COST: u32 = 50;
/// What copying is taken to manage until it has been timed.
const BYTES_A_SECOND: f64 = 500e6;
/// Edits bring a copy forward once they take this many bytes.
const MOST_EDITED: u64 = 64 << 20;

#[derive(Default)]
pub struct Renewal {
    /// The time spent on the board, and the bytes of its edits, since a copy was last tried.
    work: Duration,
    edited: u64,
    cost: Option<Duration>,
}

impl Renewal {
    pub fn note_work(&mut self, time: Duration) {
        self.work += time;
    }

    pub fn note_edit(&mut self, edit: &Edit) {
        let cells = if let Edit::Stamp(stamp) = edit { stamp.pattern.bytes() } else { 0 };
        self.edited += size_of::<Edit>() as u64 + cells;
    }

    /// Notes what it `cost` to take a copy, or to find that there is no room for one.
    pub fn note_copy(&mut self, cost: Duration) {
        *self = Self { cost: Some(cost), ..Self::default() };
    }

    /// Whether it is time to copy a board that takes `bytes` in its engine.
    pub fn is_due(&self, bytes: u64) -> bool {
        let cost = self.cost.unwrap_or(Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND));
        self.work >= BETWEEN_COPIES.max(WORK_PER_COST * cost)
            || self.edited >= MOST_EDITED.max(bytes)
    }
}

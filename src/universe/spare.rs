//! What a board on a GPU can be made again from: a recent copy, and the changes since.

use std::time::Duration;

use crate::big::Big;
use crate::space::{Board, Cells, Offset, Point, World};

/// Copies are at least this much stepping apart,
const BETWEEN_COPIES: Duration = Duration::from_secs(5);
/// and this many times what one costs.
const WORK_PER_COST: u32 = 50;
/// What copying is taken to manage until it has been timed.
const BYTES_A_SECOND: f64 = 500e6;
/// Written cells bring a copy forward once they take this many bytes.
const MOST_WRITTEN: u64 = 64 << 20;

pub enum Change {
    Write(Point, Cells),
    World(World, Offset),
}

pub struct Spare {
    pub board: Board,
    /// Each with the generation at which it was made.
    pub changes: Vec<(Big, Change)>,
    /// The board as loaded, while it has only been stepped. No GPU has had a hand in it.
    pub origin: Option<Board>,
    /// The time spent stepping, and the bytes written, since a copy was last tried.
    work: Duration,
    written: u64,
    cost: Option<Duration>,
}

impl Spare {
    pub fn new(origin: &Board) -> Self {
        Self {
            board: origin.clone(),
            changes: Vec::new(),
            origin: Some(origin.clone()),
            work: Duration::ZERO,
            written: 0,
            cost: None,
        }
    }

    pub fn note_stepping(&mut self, time: Duration) {
        self.work += time;
    }

    pub fn note_change(&mut self, generation: Big, change: Change) {
        self.written += size_of::<(Big, Change)>() as u64;
        if let Change::Write(_, cells) = &change {
            self.written += cells.bytes();
        }
        self.origin = None;
        self.changes.push((generation, change));
    }

    /// Whether it is time to copy a board that takes `bytes` in its engine.
    pub fn is_due(&self, bytes: u64) -> bool {
        let cost = self.cost.unwrap_or(Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND));
        self.work >= BETWEEN_COPIES.max(WORK_PER_COST * cost)
            || self.written >= MOST_WRITTEN.max(bytes)
    }

    /// Takes a `copy` that `cost` so much. If there was no room for one, the last one stays.
    pub fn note_copy(&mut self, copy: Option<Board>, cost: Duration) {
        self.cost = Some(cost);
        self.work = Duration::ZERO;
        self.written = 0;
        if let Some(copy) = copy {
            self.board = copy;
            self.changes.clear();
        }
    }

    /// The board has become `board`, which may have been made on the GPU.
    pub fn note_restore(&mut self, board: &Board) {
        *self = Self { origin: None, cost: self.cost, ..Self::new(board) };
    }
}

//! The way back to the last board on which two engines agreed.

use std::time::{Duration, Instant};

use crate::big::Big;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::Board;
use crate::universe::Universe;
use crate::universe::edit::Edit;

/// A new copy of the board is made no sooner than this, nor than so many times what the last cost.
const BETWEEN_COPIES: Duration = Duration::from_secs(5);
const TIMES_ITS_COST: u32 = 50;

enum Move {
    Step(u64),
    Edit(Edit),
}

/// A copy of an earlier board that both sides had, and what has been done to them since. A copy at
/// every check would cost more than the check does.
pub struct Trail {
    start: Board,
    moves: Vec<Move>,
    /// Where the moves end.
    generation: Big,
    next_copy: Instant,
}

impl Trail {
    pub fn new(start: Board) -> Self {
        let (generation, next_copy) =
            (start.header.generation.clone(), Instant::now() + BETWEEN_COPIES);
        Self { start, moves: Vec::new(), generation, next_copy }
    }

    /// Notes that the two sides have been compared, and are the same.
    pub fn agreed(&mut self, sides: [&Universe; 2]) {
        let generation = sides[0].generation();
        if generation > self.generation {
            self.moves.push(Move::Step(sides[0].since(&self.generation)));
            self.generation = generation;
        }
        if Instant::now() >= self.next_copy && !self.moves.is_empty() {
            // A device is the slower to read.
            self.start_from(sides[usize::from(sides[0].backend().device.is_some())]);
        }
    }

    /// Without the memory for a copy, the way back only takes longer.
    pub(super) fn start_from(&mut self, side: &Universe) {
        let started = Instant::now();
        match side.board() {
            Ok(board) => *self = Self::new(board),
            Err(error) => tracing::debug!(%error, "the board that agreed was not copied"),
        }
        self.next_copy = Instant::now() + BETWEEN_COPIES.max(TIMES_ITS_COST * started.elapsed());
    }

    /// Notes an edit that both sides got at the generation at which they last agreed.
    pub fn edited(&mut self, edit: &Edit) {
        self.moves.push(Move::Edit(edit.clone()));
    }

    pub fn start(&self) -> &Board {
        &self.start
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The generation at which the sides last agreed.
    pub fn generation(&self) -> Big {
        self.generation.clone()
    }

    /// Takes `universe` from the [start](Self::start) to the end, in the same strides as before.
    pub fn replay(&self, universe: &mut Universe, progress: &Progress) -> Result<()> {
        self.moves.iter().try_for_each(|next: &Move| match next {
            Move::Step(generations) => universe.step(*generations, progress),
            Move::Edit(edit) => edit.apply(universe, 0).map(drop),
        })
    }
}

//! Takes a running board along its log. Going back, tracing a difference and outliving a device
//! all load a checkpoint, step, and make each edit again at its generation.

use std::time::Duration;

use super::{Entry, Log};
use crate::big::Big;
use crate::engine::Backend;
use crate::error::Result;
use crate::progress::Progress;
use crate::universe::owner::Universe;

impl Log {
    /// Loads the last checkpoint at or before `generation`. If that fails, the board stays.
    pub fn rewind(&mut self, universe: &mut Universe, generation: &Big) -> Result<()> {
        self.drop_lost();
        let checkpoint = self.checkpoint_for(generation);
        universe.restore(&checkpoint.board()?)?;
        self.applied = checkpoint.applied;
        Ok(())
    }

    /// The same in a new engine of `backend`. The old engine is asked nothing, so this serves after
    /// its device has failed, or a bug has left it in any state.
    pub fn recover(
        &mut self,
        universe: &mut Universe,
        backend: Backend,
        generation: &Big,
    ) -> Result<()> {
        self.drop_lost();
        let checkpoint = self.checkpoint_for(generation);
        let board = checkpoint.board()?;
        // Even if no engine takes it, the board becomes the checkpoint's.
        self.applied = checkpoint.applied;
        universe.restart(backend, &board)
    }

    /// How far the board can be stepped towards generation `end` before an edit is due.
    pub fn next_stop(&self, end: &Big) -> Big {
        self.entries.get(self.applied).map_or(end, |entry| end.min(&entry.generation)).clone()
    }

    /// Makes again the edits that were once made at the board's generation.
    pub fn make_due_edits(&mut self, universe: &mut Universe) -> Result<()> {
        let now = universe.generation();
        while let Some(entry) = self.entries.get(self.applied).filter(|it| it.generation == now) {
            entry.edit.apply(universe, 0)?;
            self.applied += 1;
        }
        Ok(())
    }

    /// Steps to generation `end`, with all the edits up to there.
    pub fn step_to(
        &mut self,
        universe: &mut Universe,
        end: &Big,
        progress: &Progress,
    ) -> Result<()> {
        self.make_due_edits(universe)?;
        while universe.generation() < *end {
            universe.step(self.next_stop(end) - universe.generation(), progress)?;
            self.make_due_edits(universe)?;
        }
        Ok(())
    }

    /// A log that starts at the last checkpoint at or before `generation`, and cannot undo.
    pub fn stretch_from(&self, generation: &Big) -> Result<Self> {
        let checkpoint = self.checkpoint_for(generation);
        let entries = self.entries[checkpoint.applied..].iter().map(Entry::inherited).collect();
        Ok(Self { entries, ..Self::new(checkpoint.board()?, self.budget) })
    }
}

/// A stretch of a board's past, stepped again beside the board.
pub struct Replay {
    universe: Universe,
    log: Log,
}

impl Replay {
    /// From the start of `log`.
    pub fn new(mut log: Log, backend: Backend) -> Result<Self> {
        let mut universe = Universe::new(backend, &log.first().board()?)?;
        log.make_due_edits(&mut universe)?;
        Ok(Self { universe, log })
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Works towards generation `end` for about `budget`.
    pub fn advance_to(&mut self, end: &Big, budget: Duration) -> Result<()> {
        self.universe.advance_to(&self.log.next_stop(end), budget)?;
        self.log.make_due_edits(&mut self.universe)
    }
}

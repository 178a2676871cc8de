//! A stretch of a board's past, stepped again beside the board.

use std::collections::VecDeque;
use std::time::Duration;

use super::history::History;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::Result;
use crate::universe::Universe;
use crate::universe::edit::Edit;

pub struct Replay {
    universe: Universe,
    /// Those still to be made, in order, each with its generation.
    edits: VecDeque<(Big, Edit)>,
}

impl Replay {
    /// From the last checkpoint at or before `generation`.
    pub(super) fn new(history: &History, generation: &Big, backend: Backend) -> Result<Self> {
        let checkpoint = history.checkpoint_for(generation);
        let later = history.entries[checkpoint.applied..].iter();
        let edits = later.map(|entry| (entry.generation.clone(), entry.edit.clone())).collect();
        let mut replay = Self { universe: Universe::new(backend, &checkpoint.board()?)?, edits };
        replay.make_due_edits()?;
        Ok(replay)
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Works towards generation `end` for about `budget`.
    pub fn advance_to(&mut self, end: &Big, budget: Duration) -> Result<()> {
        let end = self.edits.front().map_or(end, |(next, _)| end.min(next)).clone();
        self.universe.advance_to(&end, budget)?;
        self.make_due_edits()
    }

    fn make_due_edits(&mut self) -> Result<()> {
        let now = self.universe.generation();
        while let Some((_, edit)) = self.edits.pop_front_if(|(generation, _)| *generation == now) {
            edit.apply(&mut self.universe, 0)?;
        }
        Ok(())
    }
}

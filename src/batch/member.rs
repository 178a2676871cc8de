//! One board of a batch, and what is to be done with each.

use std::time::Duration;

use crate::engine::Engine;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Arena, Cells, Dense};

#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub generations: u64,
    /// Whether every generation from 0 on is a frame, and not only the last.
    pub keeps_history: bool,
    pub progress: &'a Progress,
}

impl Course<'_> {
    /// How many frames each board has.
    pub fn frames(self) -> u128 {
        if self.keeps_history { u128::from(self.generations) + 1 } else { 1 }
    }

    /// The generation of each frame.
    pub fn stops(self) -> std::ops::RangeInclusive<u64> {
        let first = if self.keeps_history { 0 } else { self.generations };
        first..=self.generations
    }

    /// Steps `engine` to generation `end`, unless it is cancelled.
    pub fn advance(self, engine: &mut dyn Engine, end: u64) -> Result<()> {
        const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
        self.progress.check()?;
        while engine.generation() < end {
            engine.advance(end - engine.generation(), BETWEEN_LOOKS)?;
            self.progress.check()?;
        }
        Ok(())
    }
}

pub struct Member<'a, T> {
    /// Its place among all the boards.
    pub number: usize,
    pub start: &'a [T],
    pub frames: &'a mut [T],
}

impl<T: Dense> Member<'_, T> {
    /// Refuses a state that the rule lacks.
    #[inline(always)]
    pub fn check(&self, arena: &Arena) -> Result<()> {
        arena.rule.check_state(T::highest(self.start), || format!("board {}", self.number))
    }

    /// Its first generation, as an engine takes it.
    pub fn cells(&self, arena: &Arena) -> Result<Cells> {
        self.check(arena)?;
        let mut cells = Cells::from_dense(arena.size, self.start)?;
        arena.clip(&mut cells, 0, 0);
        cells.with_planes(arena.rule.planes())
    }

    pub fn frame(&mut self, index: usize) -> &mut [T] {
        &mut self.frames[index * self.start.len()..][..self.start.len()]
    }
}

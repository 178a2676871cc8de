//! Placing the parts of a pattern exactly: nudging, turning and stepping one by itself.

use super::floating::{Floating, MOST_BYTES_TO_STEP};
use super::{Target, Tools};
use crate::error::{Error, Result};
use crate::live::Status;
use crate::space::{Board, Offset, World};
use crate::universe::edit::advance;
use crate::universe::edit::symmetry::Motion;

impl Tools {
    /// Whether the arrows have something to move.
    pub fn can_nudge(&self) -> bool {
        self.gesture.is_none() && (self.held.is_some() || self.selection.is_some())
    }

    /// Lifts the selection if it does not float yet, and changes it.
    fn change_selection(
        &mut self,
        target: Target<'_>,
        change: impl FnOnce(&mut Floating) -> Result<()>,
    ) -> Result<()> {
        self.check_floating(target.status);
        let floating = match self.floating.take() {
            Some(floating) => floating,
            None => Floating::lift(self.selected()?, target)?,
        };
        let floating = self.floating.insert(floating);
        change(floating)?;
        self.selection = Some(floating.frame);
        Ok(())
    }

    /// Drops what floats, if its selection or its board has gone.
    pub fn check_floating(&mut self, status: &Status) {
        self.floating.take_if(|it| self.selection != Some(it.frame) || it.board != status.board);
    }

    pub fn put_down(&mut self, target: Target<'_>) -> Result<()> {
        self.check_floating(target.status);
        if let Some(floating) = &self.floating {
            self.selection = floating.put_down(target)?;
            self.floating = None;
        }
        Ok(())
    }

    /// Moves the pattern in hand, or else the selection.
    pub fn nudge(&mut self, offset: Offset, target: Target<'_>) -> Result<()> {
        if self.held.is_some() {
            self.held_offset = self.held_offset + offset;
            return Ok(());
        }
        self.transform(Motion::Shift(offset), target)
    }

    /// Turns or flips the pattern in hand, or else the selection.
    pub fn transform(&mut self, motion: Motion, target: Target<'_>) -> Result<()> {
        if let Some(held) = &mut self.held
            && let Some(extent) = held.extent()
        {
            *held = motion.apply(held, extent, target.status.world.rule.lattice())?.0;
            return Ok(());
        }
        self.change_selection(target, |floating| floating.apply(motion, target))
    }

    /// Steps the pattern in hand, or else the selection, by itself.
    pub fn step_inside(&mut self, target: Target<'_>) -> Result<()> {
        let Some(held) = &self.held else {
            return self.change_selection(target, |floating| floating.step(target));
        };
        if held.bytes() > MOST_BYTES_TO_STEP {
            return Err(Error::Usage("The pattern is too large to step in hand.".into()));
        }
        let world = World::plane(target.status.world.rule.clone());
        let stepped = advance::stepped(&Board::new(world, held)?)?;
        let Some((old, new)) = held.extent().zip(stepped.extent()) else {
            return Err(Error::Usage("The pattern in hand would die out.".into()));
        };
        // It moves as it would on the board.
        self.held_offset = self.held_offset + (new.middle() - old.middle());
        self.held = Some(stepped);
        Ok(())
    }
}

//! Placing the parts of a pattern exactly: nudging them, and stepping one alone.

use super::Tools;
use crate::app::gesture;
use crate::error::{Error, Result};
use crate::live::Remote;
use crate::rule::Rule;
use crate::space::{Board, Offset, Rect, World};
use crate::universe::edit::Edit;
use crate::universe::edit::advance::{self, Part};
use crate::universe::edit::symmetry::Motion;

/// A pattern in hand is stepped while the window waits, so it can only be so large.
const MOST_BYTES_TO_STEP: u64 = 1 << 22;

impl Tools {
    /// Whether the arrows have something to move.
    pub fn can_nudge(&self) -> bool {
        self.gesture.is_none() && (self.held.is_some() || self.selection.is_some())
    }

    /// Moves the pattern in hand, or else the selection with its cells.
    pub fn nudge(&mut self, offset: Offset, remote: &Remote) {
        match (&self.held, &mut self.waiting_nudge, self.selection) {
            (Some(_), ..) => self.held_offset = self.held_offset + offset,
            (None, Some(waiting), _) => *waiting = *waiting + offset,
            (None, None, Some(selection)) if offset != Offset::ZERO => {
                self.waiting_nudge = Some(Offset::ZERO);
                remote.send(gesture::alone(Edit::Move(selection, Motion::Shift(offset))));
            }
            (None, None, _) => {}
        }
    }

    /// The selection's cells have gone to `rect`. One that was dropped meanwhile stays dropped.
    pub fn note_moved(&mut self, rect: Option<Rect>, remote: &Remote) {
        let Some(waiting) = self.waiting_nudge.take() else { return self.selection = rect };
        self.selection = self.selection.and(rect);
        if self.held.is_none() {
            self.nudge(waiting, remote);
        }
    }

    /// Ends all that was under way on a board that has refused an edit, or is no longer on show.
    pub fn leave_board(&mut self) {
        self.waiting_nudge = None;
        self.gesture = None;
    }

    /// Steps the pattern in hand, or else the selection, by itself.
    pub fn step_inside(&mut self, rule: &Rule, remote: &Remote) -> Result<()> {
        let Some(held) = &self.held else {
            remote.send(gesture::alone(Edit::Advance(self.selected()?, Part::Inside)));
            return Ok(());
        };
        if held.bytes() > MOST_BYTES_TO_STEP {
            return Err(Error::Usage(
                "The pattern is too large to step in hand. Place it, and step the selection."
                    .into(),
            ));
        }
        let stepped = advance::stepped(&Board::new(World::plane(rule.clone()), held)?)?;
        let Some((old, new)) = held.extent().zip(stepped.extent()) else {
            return Err(Error::Usage("The pattern in hand would die out.".into()));
        };
        // It moves as it would on the board.
        self.held_offset = self.held_offset + (new.middle() - old.middle());
        self.held = Some(stepped);
        Ok(())
    }
}

//! One part of a board, with its place in an arena.

use crate::space::{Offset, Rect};

/// The rectangles are in board coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plot {
    /// The cells that are loaded into it.
    pub input: Rect,
    /// The input with its margin: the room that it takes in the arena.
    pub slot: Rect,
    /// The cells that it answers for. No two plots' cores overlap. The rest of the slot is a halo
    /// of copies, which go wrong from the outside inwards, no faster than the rule's reach.
    pub core: Rect,
    /// From the board to the arena.
    pub shift: Offset,
}

impl Plot {
    pub fn has_halo(&self) -> bool {
        self.core != self.slot
    }

    /// A plot with no halo.
    pub fn whole(slot: Rect, shift: Offset) -> Self {
        Self { input: slot, slot, core: slot, shift }
    }
}

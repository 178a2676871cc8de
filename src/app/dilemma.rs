//! The choice that a format of one board leaves to the user.

use std::path::PathBuf;

use crate::big::Big;

/// A board of the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// What Reset gives.
    Start,
    Present,
}

/// Why a save has stopped to ask for a [`Moment`].
pub struct Dilemma {
    pub path: PathBuf,
    /// The explorer's number for the board.
    pub board: u64,
    pub generation: Big,
    /// Whether the two are one board, so that the question is only about later drawing.
    pub is_at_start: bool,
    /// Whether there is a file at the path already.
    pub replaces: bool,
    /// Whether the starting pattern holds all that was drawn.
    pub start_has_drawing: bool,
}

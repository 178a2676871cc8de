//! The questions that only a board with groups answers.

use crate::error::Result;
use crate::gpu::Later;

/// What can be asked of an engine whose cells [have groups](crate::rule::CellKind::has_groups).
pub trait Groups {
    fn tally(&self) -> Result<Later<Tally>>;

    /// The group that holds this cell of the board, or the cell alone if it is in none.
    fn unit(&self, x: u32, y: u32) -> Result<Unit>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub groups: u64,
    /// The cells in the largest group.
    pub largest: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub cells: u64,
    /// The distinct other units around it, and how many of them are alive.
    pub neighbours: u64,
    pub live_neighbours: u64,
}

//! What every family of rules must say about itself.

use std::fmt;

use super::{CellKind, Lattice, Legend, Rule};

/// The moves across a board that leave a pattern's future as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Any,
    /// Moves by an even number of cells in all, as on triangles.
    EvenInAll,
    /// Moves by an even number of cells along each axis.
    Even,
    /// Under chance, each place has its own.
    None,
}

impl Moves {
    /// Whether a move by `[dx, dy]` keeps whatever parity the rule goes by.
    pub fn keeps_parity(self, [dx, dy]: [i64; 2]) -> bool {
        match self {
            Self::Any | Self::None => true,
            Self::EvenInAll => (dx ^ dy) & 1 == 0,
            Self::Even => (dx | dy) & 1 == 0,
        }
    }
}

/// The rest of the program asks these questions, and never which family it has. None has a
/// default, so a new family must answer them all. `Display` gives the canonical string.
pub trait Family: fmt::Display {
    /// The family's name, which no other has.
    fn family(&self) -> &'static str;

    fn kind(&self) -> CellKind;

    fn lattice(&self) -> Lattice;

    /// After this many generations the rule does the same again.
    fn period(&self) -> u64;

    /// How many cells a pattern can spread in a generation.
    fn reach(&self) -> u32;

    /// Whether a cell's next state depends only on the cells within [`reach`](Self::reach) of it.
    fn is_local(&self) -> bool;

    /// Whether a pattern that is mirrored or turned, as it is stored, is known to do the same.
    fn is_symmetric(&self) -> bool;

    fn moves(&self) -> Moves;

    /// Whether empty space ever comes alive (`B0`), which no finite pattern on a plane survives.
    fn fills_empty_space(&self) -> bool;

    /// For a rule that [fills empty space](Self::fills_empty_space): the rule that tells which
    /// cells differ from that background, as Golly keeps them. `None` if there is none.
    fn against_background(&self) -> Option<Rule>;

    /// The states' own names and colours, unless they are simply dead, alive and fading.
    fn legend(&self) -> Option<&Legend>;

    /// The shortest side of a board that the rule is defined on.
    fn least_side(&self) -> u32;

    /// Roughly how many of Life's cells the `cpu` engine steps in the time of one of these.
    fn cost(&self) -> u32;

    /// The same rule as Golly spells it, if Golly has it.
    fn for_golly(&self) -> Option<String>;
}

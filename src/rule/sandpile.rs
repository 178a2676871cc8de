//! The Abelian sandpile of Per Bak, Chao Tang and Kurt Wiesenfeld. A cell's state is its grains.

use std::fmt;

pub use super::kind::MAX_GRAINS;
use super::{CellKind, Family, Lattice, Legend, Moves, Rule};

pub const PLANES: u32 = CellKind::Grains.planes();

/// A cell gets at most what the highest pile gives away, and keeps less than a toppling's worth.
/// On both lattices that never passes this.
pub const CEILING: u32 = MAX_GRAINS + 3;

/// A cell topples when it has a grain for each of its neighbours.
pub fn threshold(lattice: Lattice) -> u32 {
    lattice.sides().len() as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sandpile {
    pub lattice: Lattice,
    /// The planes that a kernel steps. A board's own rule has all [`PLANES`].
    pub planes: u32,
}

impl Sandpile {
    /// For piles whose *share*, which each neighbour gets when they topple, has at most so many
    /// `bits`. Such piles never outgrow its planes.
    pub fn with_share_bits(lattice: Lattice, bits: u32) -> Self {
        Self { lattice, planes: (bits + kept_bits(lattice)).min(PLANES) }
    }

    pub fn share_bits(self) -> u32 {
        self.planes - kept_bits(self.lattice)
    }
}

/// The bits of the most that a cell keeps when it topples.
fn kept_bits(lattice: Lattice) -> u32 {
    (threshold(lattice) - 1).ilog2() + 1
}

impl Family for Sandpile {
    fn family(&self) -> &'static str {
        "Sandpile"
    }

    fn kind(&self) -> CellKind {
        CellKind::Grains
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn period(&self) -> u64 {
        1
    }

    fn reach(&self) -> u32 {
        1
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        self.lattice == Lattice::Square
    }

    fn moves(&self) -> Moves {
        Moves::Any
    }

    fn fills_empty_space(&self) -> bool {
        false
    }

    fn against_background(&self) -> Option<Rule> {
        None
    }

    fn legend(&self) -> Option<&Legend> {
        None
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        4
    }

    fn for_golly(&self) -> Option<String> {
        None
    }
}

impl fmt::Display for Sandpile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sandpile{}", self.lattice.suffix())
    }
}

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

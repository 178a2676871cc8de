//! What a generation does to a cell: the families of rules, their strings, and a Life-like rule
//! as a Boolean circuit.

pub mod catalogue;
pub mod circuit;
pub mod entropy;
mod family;
mod isotropic;
mod kind;
mod lattice;
mod map;
mod parse;
mod print;
pub mod sandpile;
mod schedule;
#[cfg(test)]
pub mod strategy;
#[cfg(test)]
mod tests;
mod transition;

use std::fmt;
use std::ops::Deref;

pub use entropy::Entropy;
pub use family::Family;
pub use kind::CellKind;
pub use lattice::Lattice;
pub use sandpile::Sandpile;
pub use schedule::{MAX_PHASES, MAX_STATES, Phase, Schedule};
pub use transition::{CENTRE, Neighbourhood, Transition};

/// A rule of any family. It answers the questions of [`Family`], and `Display` gives the
/// canonical string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Life-like, isotropic and Generations rules.
    Life(Schedule),
    Sandpile(Sandpile),
    Entropy(Entropy),
}

impl Deref for Rule {
    type Target = dyn Family;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Life(schedule) => schedule,
            Self::Sandpile(sandpile) => sandpile,
            Self::Entropy(entropy) => entropy,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

impl Rule {
    /// A rule of the Life family with one phase.
    pub fn plain(transition: Transition, states: u16) -> Self {
        Self::Life(Schedule::plain(transition, states))
    }

    /// Conway's Life, `B3/S23`.
    pub fn life() -> Self {
        Self::plain(Transition::life(), 2)
    }

    /// `B2/S34H`, which does on hexagons much as Life does on squares.
    pub fn hex_life() -> Self {
        Self::plain(Transition::totalistic(Neighbourhood::Hex, 1 << 2, 1 << 3 | 1 << 4), 2)
    }

    pub fn sandpile(lattice: Lattice) -> Self {
        Self::Sandpile(Sandpile { lattice })
    }

    pub fn is_same_family(&self, other: &Self) -> bool {
        self.family() == other.family()
    }

    /// As [`CellKind::states`].
    pub fn states(&self) -> u16 {
        self.kind().states()
    }

    /// As [`CellKind::planes`].
    pub fn planes(&self) -> u32 {
        self.kind().planes()
    }
}

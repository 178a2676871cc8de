//! Entropy of Life, in which cells that are born again and again marry into groups.

use std::fmt;

use super::{CellKind, Family, Lattice, Legend, Moves, Rule};

/// Alive, 8 of entropy and 32 of the group's number: see [`Cell`].
pub const PLANES: u32 = CellKind::Entropy.planes();

/// The planes of a cell in no group.
pub const LONE_PLANES: u32 = 9;

/// A range of percentages, without its upper end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shares {
    pub low: u8,
    pub high: u8,
}

impl Shares {
    /// One past 100, so that a range can hold 100%.
    pub const MOST: u8 = 101;

    /// Whether `live` of `all` neighbours is a share in the range.
    pub fn holds(self, live: u64, all: u64) -> bool {
        (u64::from(self.low) * all..u64::from(self.high) * all).contains(&(100 * live))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entropy {
    pub birth: Shares,
    pub survival: Shares,
    /// A cell marries when it is born with this much entropy: 0 to 256, which is never.
    pub marriage: u16,
    /// Every cell loses 1 entropy on making a generation that is a multiple of this; 0 is never.
    pub cooling: u32,
    /// A group falls apart when its highest entropy is below this: 0, which is never, to 256.
    pub divorce: u16,
    pub lattice: Lattice,
}

impl Default for Entropy {
    fn default() -> Self {
        Self {
            birth: Shares { low: 28, high: 39 },
            survival: Shares { low: 17, high: 39 },
            marriage: 3,
            cooling: 0,
            divorce: 0,
            lattice: Lattice::Square,
        }
    }
}

impl Entropy {
    /// For the family's own engines, which are given no other rule.
    #[track_caller]
    pub fn of(rule: &Rule) -> Self {
        match rule {
            Rule::Entropy(entropy) => *entropy,
            other => panic!("{other} is not of the Entropy family"),
        }
    }

    /// Whether a unit is alive next, before any marriage or divorce.
    pub fn lives(&self, alive: bool, live_neighbours: u64, neighbours: u64) -> bool {
        if alive { self.survival } else { self.birth }.holds(live_neighbours, neighbours)
    }

    /// Whether the step that makes `generation` cools the cells.
    pub fn cools(&self, generation: u64) -> bool {
        self.cooling > 0 && generation.is_multiple_of(self.cooling.into())
    }
}

impl Family for Entropy {
    fn family(&self) -> &'static str {
        "Entropy"
    }

    fn kind(&self) -> CellKind {
        CellKind::Entropy
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// From one cooling to the next.
    fn period(&self) -> u64 {
        self.cooling.max(1).into()
    }

    /// A cell that is born beside the pattern can marry the next one out.
    fn reach(&self) -> u32 {
        2
    }

    /// A group lives or dies as one, however large it is.
    fn is_local(&self) -> bool {
        false
    }

    fn is_symmetric(&self) -> bool {
        self.lattice == Lattice::Square
    }

    fn moves(&self) -> Moves {
        Moves::Any
    }

    fn fills_empty_space(&self) -> bool {
        self.birth.holds(0, 1)
    }

    fn against_background(&self) -> Option<Rule> {
        None
    }

    fn legend(&self) -> Option<&Legend> {
        None
    }

    fn least_side(&self) -> u32 {
        3
    }

    fn cost(&self) -> u32 {
        400
    }

    fn for_golly(&self) -> Option<String> {
        None
    }
}

impl fmt::Display for Entropy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { birth: b, survival: s, marriage: m, cooling: c, divorce: d, lattice } = self;
        let suffix = lattice.suffix();
        write!(f, "Entropy/B{}-{}/S{}-{}/M{m}/C{c}/D{d}{suffix}", b.low, b.high, s.low, s.high)
    }
}

/// A cell's state, unpacked. A lone cell without entropy has the state that it has in Life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub alive: bool,
    pub entropy: u8,
    /// Groups count from 1, in the reading order of their first cells; 0 is none.
    pub group: u32,
}

impl From<u64> for Cell {
    fn from(state: u64) -> Self {
        Self { alive: state & 1 == 1, entropy: (state >> 1) as u8, group: (state >> 9) as u32 }
    }
}

impl From<Cell> for u64 {
    fn from(cell: Cell) -> Self {
        Self::from(cell.alive) | Self::from(cell.entropy) << 1 | Self::from(cell.group) << 9
    }
}

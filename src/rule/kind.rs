//! What a cell holds.

/// The meaning of a cell's bits. Two kinds may take the same number of planes, so that number
/// never tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// One of this many states, from 2 to 256. State 0 is dead.
    States(u16),
    /// A sandpile's grains.
    Grains,
    /// Whether it is alive, its entropy and its group: see `entropy::Cell`.
    Entropy,
}

impl CellKind {
    /// Dead or alive.
    pub const BINARY: Self = Self::States(2);

    /// How many bits a cell takes.
    pub const fn planes(self) -> u32 {
        match self {
            Self::States(states) => (states - 1).ilog2() + 1,
            Self::Grains => 32,
            Self::Entropy => 41,
        }
    }

    /// A cell counts in the population if it has a bit set in this many of the lowest planes.
    /// Under Entropy only the first does, as a dead cell keeps its entropy and its group.
    pub fn populated_planes(self) -> u32 {
        match self {
            Self::States(_) | Self::Grains => self.planes(),
            Self::Entropy => 1,
        }
    }

    /// How many states a pattern of a byte a cell may use. A sandpile takes them as grains, and
    /// Entropy as dead and alive.
    pub fn states(self) -> u16 {
        match self {
            Self::States(states) => states,
            Self::Grains => 256,
            Self::Entropy => 2,
        }
    }

    /// What the cells hold that a byte a cell cannot, in words.
    pub fn beyond_a_byte(self) -> Option<&'static str> {
        match self {
            Self::States(_) => None,
            Self::Grains => Some("grains"),
            Self::Entropy => Some("groups and entropy"),
        }
    }

    /// Whether cells carry the numbers of groups, which run over the whole board.
    pub fn has_groups(self) -> bool {
        match self {
            Self::States(_) | Self::Grains => false,
            Self::Entropy => true,
        }
    }
}

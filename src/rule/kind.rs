//! What a cell holds.

use super::Marks;

/// The most grains that a board may start with on one cell.
pub const MAX_GRAINS: u32 = 1 << 31;

/// The meaning of a cell's bits. Two kinds may take the same number of planes, so that number
/// never tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// One of this many states, from 2 to 256. State 0 is dead.
    States(u16),
    /// Dead or alive, and perhaps marked.
    Marked(Marks),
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
            Self::Marked(marks) => Self::States(marks.states()).planes(),
            Self::Grains => 32,
            Self::Entropy => 41,
        }
    }

    /// Which of 64 cells count in the population. `plane` gives each of their lowest `planes`, and
    /// any others are 0. A dead cell may keep a mark, or its entropy and its group.
    #[inline]
    pub fn populated(self, planes: u32, plane: impl Fn(u32) -> u64) -> u64 {
        let any = |first: u32| (first..planes).fold(0, |any, index| any | plane(index));
        match self {
            Self::States(_) | Self::Grains => any(0),
            Self::Marked(Marks::History | Marks::Super) | Self::Entropy => plane(0),
            Self::Marked(Marks::Investigator) => plane(0) & !any(1),
        }
    }

    /// Whether every cell whose state is not 0 counts in the population.
    pub fn counts_every_state(self) -> bool {
        match self {
            Self::States(_) | Self::Grains => true,
            Self::Marked(_) | Self::Entropy => false,
        }
    }

    pub fn marks(self) -> Option<Marks> {
        match self {
            Self::Marked(marks) => Some(marks),
            Self::States(_) | Self::Grains | Self::Entropy => None,
        }
    }

    /// How many states a pattern of a byte a cell may use. A sandpile takes them as grains, and
    /// Entropy as dead and alive.
    pub fn states(self) -> u16 {
        match self {
            Self::States(states) => states,
            Self::Marked(marks) => marks.states(),
            Self::Grains => 256,
            Self::Entropy => 2,
        }
    }

    /// The highest state that a user can give a cell.
    pub fn highest_state(self) -> u32 {
        match self {
            Self::States(_) | Self::Marked(_) | Self::Entropy => u32::from(self.states()) - 1,
            Self::Grains => MAX_GRAINS,
        }
    }

    /// What the cells hold that a byte a cell cannot, in words.
    pub fn beyond_a_byte(self) -> Option<&'static str> {
        match self {
            Self::States(_) | Self::Marked(_) => None,
            Self::Grains => Some("grains"),
            Self::Entropy => Some("groups and entropy"),
        }
    }

    /// Whether cells hold grains, which topple.
    pub fn topples(self) -> bool {
        match self {
            Self::States(_) | Self::Marked(_) | Self::Entropy => false,
            Self::Grains => true,
        }
    }

    /// Whether cells carry the numbers of groups, which run over the whole board.
    pub fn has_groups(self) -> bool {
        match self {
            Self::States(_) | Self::Marked(_) | Self::Grains => false,
            Self::Entropy => true,
        }
    }
}

//! What a generation does to a cell: the families of rules, their strings, and a Life-like rule
//! as a Boolean circuit.

pub mod catalogue;
pub mod chance;
pub mod circuit;
pub mod diagram;
pub mod entropy;
mod family;
pub mod find;
pub mod icons;
pub mod isotropic;
pub mod kernel;
mod kind;
mod lattice;
mod legend;
mod lookup;
mod map;
pub mod marked;
mod marks;
#[cfg(feature = "window")]
pub mod mutation;
mod names;
mod notations;
pub mod origin;
mod parse;
mod print;
pub mod program;
pub mod range;
pub mod ranged;
pub mod sandpile;
mod schedule;
mod state_set;
#[cfg(test)]
pub mod strategy;
pub mod table;
#[cfg(test)]
mod tests;
mod transition;

use std::fmt;
use std::ops::Deref;

use crate::error::{Error, Result};
pub use entropy::Entropy;
pub use family::{Family, Moves};
pub use kind::CellKind;
pub use lattice::Lattice;
pub use legend::Legend;
pub use marked::Marked;
pub use marks::Marks;
pub use origin::Origin;
pub use program::Program;
pub use ranged::Ranged;
pub use sandpile::Sandpile;
pub use schedule::{MAX_PHASES, MAX_STATES, Phase, Schedule};
pub use state_set::StateSet;
pub use table::RuleTable;
pub use transition::{CENTRE, Neighbourhood, Transition};

/// A rule of any family. It answers the questions of [`Family`], and `Display` gives the
/// canonical string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Life-like, isotropic and Generations rules.
    Life(Schedule),
    Sandpile(Sandpile),
    Entropy(Entropy),
    Table(RuleTable),
    /// Larger than Life.
    Ranged(Ranged),
    /// History, Super and Investigator rules.
    Marked(Marked),
    /// A rule in WGSL, or one that agar has put into WGSL.
    Program(Program),
}

impl Deref for Rule {
    type Target = dyn Family;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Life(schedule) => schedule,
            Self::Sandpile(sandpile) => sandpile,
            Self::Entropy(entropy) => entropy,
            Self::Table(table) => table,
            Self::Ranged(ranged) => ranged,
            Self::Marked(marked) => marked,
            Self::Program(program) => program,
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
        Self::Sandpile(Sandpile { lattice, planes: sandpile::PLANES })
    }

    pub fn is_same_family(&self, other: &Self) -> bool {
        self.family() == other.family()
    }

    #[cfg(feature = "window")]
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.legend()?.names.get(usize::from(state))?.as_deref()
    }

    /// The same rule of two states with other `marks`, or with none.
    #[cfg(feature = "window")]
    pub fn with_marks(&self, marks: Option<Marks>) -> Option<Self> {
        let transition = match self {
            Self::Life(rule) if rule.period() == 1 && rule.states() == 2 => *rule.transition_at(0),
            Self::Marked(rule) => rule.transition,
            Self::Life(_)
            | Self::Sandpile(_)
            | Self::Entropy(_)
            | Self::Table(_)
            | Self::Ranged(_)
            | Self::Program(_) => return None,
        };
        Some(
            marks.map_or(Self::plain(transition, 2), |marks| {
                Self::Marked(Marked { transition, marks })
            }),
        )
    }

    /// Whether a cell's future depends on random numbers.
    pub fn has_chance(&self) -> bool {
        self.moves() == Moves::None
    }

    /// The text that a table or a program is read from, and where that comes from.
    pub fn source(&self) -> Option<(&str, &Origin)> {
        match self {
            Self::Table(table) => Some((table.text(), table.origin())),
            Self::Program(program) => Some((program.text(), program.origin())),
            Self::Life(_)
            | Self::Sandpile(_)
            | Self::Entropy(_)
            | Self::Ranged(_)
            | Self::Marked(_) => None,
        }
    }

    /// As [`CellKind::states`].
    pub fn states(&self) -> u16 {
        self.kind().states()
    }

    /// Whether a cell is one of several states, and not just dead or alive, nor a count.
    pub fn has_several_states(&self) -> bool {
        self.states() > 2 && self.kind().beyond_a_byte().is_none()
    }

    /// Refuses a `state` that the rule lacks. `holder` says what has it.
    #[inline(always)]
    pub fn check_state(&self, state: u64, holder: impl Fn() -> String) -> Result<()> {
        let highest = self.kind().highest_state();
        if state <= highest.into() {
            return Ok(());
        }
        let holder = holder();
        Err(Error::Usage(format!(
            "{holder} has state {state}, but {self} has only states 0 to {highest}"
        )))
    }

    /// Refuses numbers of too few `bits` for its states.
    pub fn check_room(&self, bits: u32) -> Result<()> {
        if self.kind().highest_state().ilog2() < bits {
            return Ok(());
        }
        Err(Error::Usage(format!("the states of {self} take more than {bits} bits")))
    }

    /// As [`CellKind::planes`], but that an engine may narrow a sandpile to the planes in use.
    pub fn planes(&self) -> u32 {
        match self {
            Self::Sandpile(sandpile) => sandpile.planes,
            Self::Life(_)
            | Self::Entropy(_)
            | Self::Table(_)
            | Self::Ranged(_)
            | Self::Marked(_)
            | Self::Program(_) => self.kind().planes(),
        }
    }
}

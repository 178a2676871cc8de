//! What a generation does to a cell: rule strings, schedules, and a rule as a Boolean circuit.

pub mod catalogue;
pub mod circuit;
mod isotropic;
mod lattice;
mod map;
mod parse;
mod print;
#[cfg(test)]
pub mod strategy;
#[cfg(test)]
mod tests;
mod transition;

pub use lattice::Lattice;
pub use transition::{CENTRE, Neighbourhood, Transition};

pub const MAX_PHASES: usize = 64;
pub const MAX_STATES: u16 = 256;

/// One turn of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    pub transition: Transition,
    /// How long the turn lasts; at least 1.
    pub generations: u32,
}

/// Transitions that take turns for ever, over cells of `states` states.
///
/// A plain rule such as Life is a schedule of one phase. `Display` gives the canonical string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    phases: Vec<Phase>,
    states: u16,
}

impl Rule {
    /// A rule of one phase.
    pub fn plain(transition: Transition, states: u16) -> Self {
        assert!((2..=MAX_STATES).contains(&states));
        let phases = vec![Phase { transition, generations: 1 }];
        Self { phases, states }
    }

    /// `None` unless there are 1 to [`MAX_PHASES`] phases, all on one lattice.
    pub fn schedule(phases: Vec<Phase>, states: u16) -> Option<Self> {
        let first = Self::plain(phases.first()?.transition, states);
        let fits = |phase: &Phase| {
            phase.generations > 0 && phase.transition.neighbourhood().lattice() == first.lattice()
        };
        match phases.len() {
            1 => Some(first),
            count => {
                (count <= MAX_PHASES && phases.iter().all(fits)).then_some(Self { phases, states })
            }
        }
    }

    /// Conway's Life, `B3/S23`.
    pub fn life() -> Self {
        Self::plain(Transition::totalistic(Neighbourhood::Moore, 1 << 3, 1 << 2 | 1 << 3), 2)
    }

    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// How many bits a cell's state takes.
    pub fn planes(&self) -> u32 {
        (self.states - 1).ilog2() + 1
    }

    pub fn lattice(&self) -> Lattice {
        self.phases[0].transition.neighbourhood().lattice()
    }

    /// The generations in one round of the schedule.
    pub fn period(&self) -> u64 {
        self.phases.iter().map(|phase| u64::from(phase.generations)).sum()
    }

    /// The index of the phase that makes generation `generation + 1`, and how many generations
    /// of its turn are left, that one included.
    pub fn phase_at(&self, generation: u64) -> (usize, u32) {
        let mut into = generation % self.period();
        for (index, phase) in self.phases.iter().enumerate() {
            match into.checked_sub(phase.generations.into()) {
                Some(rest) => into = rest,
                None => return (index, phase.generations - into as u32),
            }
        }
        unreachable!("the phases add up to the period")
    }

    /// The transition that makes generation `generation + 1`.
    pub fn transition_at(&self, generation: u64) -> &Transition {
        &self.phases[self.phase_at(generation).0].transition
    }

    /// Whether empty space ever comes alive (`B0`), which no finite pattern on a plane survives.
    pub fn fills_empty_space(&self) -> bool {
        self.phases.iter().any(|phase| phase.transition.next(0))
    }
}

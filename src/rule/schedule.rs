//! The Life family: Life-like, isotropic and Generations rules, alone or taking turns.

use std::fmt;

use super::{CellKind, Family, Lattice, Legend, Moves, Rule, Transition, print};

pub const MAX_PHASES: usize = 64;
pub const MAX_STATES: u16 = 256;

/// One turn of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    pub transition: Transition,
    /// How long the turn lasts; at least 1.
    pub generations: u32,
}

/// Transitions that take turns for ever, over cells of `states` states. A plain rule such as
/// Life is a schedule of one phase.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schedule {
    phases: Vec<Phase>,
    states: u16,
}

impl Schedule {
    /// For the family's own engines, which are given no other rule.
    #[track_caller]
    pub fn of(rule: &Rule) -> &Self {
        match rule {
            Rule::Life(schedule) => schedule,
            other => panic!("{other} is not of the Life family"),
        }
    }

    /// A schedule of one phase.
    pub fn plain(transition: Transition, states: u16) -> Self {
        assert!((2..=MAX_STATES).contains(&states));
        Self { phases: vec![Phase { transition, generations: 1 }], states }
    }

    /// `None` unless there are 1 to [`MAX_PHASES`] phases, all on one lattice.
    pub fn new(phases: Vec<Phase>, states: u16) -> Option<Self> {
        let first = Self::plain(phases.first()?.transition, states);
        if phases.len() == 1 {
            return Some(first);
        }
        let fits = |phase: &Phase| {
            phase.generations > 0 && phase.transition.neighbourhood().lattice() == first.lattice()
        };
        (phases.len() <= MAX_PHASES && phases.iter().all(fits)).then_some(Self { phases, states })
    }

    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    pub fn states(&self) -> u16 {
        self.states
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
}

impl Family for Schedule {
    fn family(&self) -> &'static str {
        "Life"
    }

    fn kind(&self) -> CellKind {
        CellKind::States(self.states)
    }

    fn lattice(&self) -> Lattice {
        self.phases[0].transition.neighbourhood().lattice()
    }

    fn period(&self) -> u64 {
        self.phases.iter().map(|phase| u64::from(phase.generations)).sum()
    }

    fn reach(&self) -> u32 {
        1
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        self.phases.iter().all(|phase| phase.transition.is_symmetric())
    }

    fn moves(&self) -> Moves {
        Moves::Any
    }

    fn fills_empty_space(&self) -> bool {
        self.phases.iter().any(|phase| phase.transition.next(0))
    }

    fn against_background(&self) -> Option<Rule> {
        let ([phase], 2) = (&self.phases[..], self.states) else { return None };
        let turns = phase.transition.against_background().into_iter();
        Self::new(turns.map(|transition| Phase { transition, generations: 1 }).collect(), 2)
            .map(Rule::Life)
    }

    fn legend(&self) -> Option<&Legend> {
        None
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        self.kind().planes()
    }

    fn for_golly(&self) -> Option<String> {
        let [phase] = &self.phases[..] else { return None };
        Some(print::for_golly(&phase.transition, self.states))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, phase) in self.phases.iter().enumerate() {
            let bar = if index == 0 { "" } else { "|" };
            write!(f, "{bar}{}", print::canonical(&phase.transition, self.states))?;
            if phase.generations > 1 {
                write!(f, "*{}", phase.generations)?;
            }
        }
        Ok(())
    }
}

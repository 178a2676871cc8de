//! Which kernel makes which generation.

use crate::rule::{Family, Marked, Ranged, Rule, RuleTable, Transition};

/// What a rule does in one generation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// With its number of states.
    Life(Transition, u16),
    Marked(Marked),
    Table(RuleTable),
    /// With the number of the turn.
    Ranged(Ranged, usize),
}

/// A rule as turns that follow each other for ever. One that goes by the generation's parity has two.
#[derive(Clone, Debug)]
pub struct Turns {
    /// No two are equal. A turn is named by its place here.
    pub distinct: Vec<Turn>,
    /// Each phase's turn, and its number of generations.
    phases: Vec<(usize, u32)>,
}

impl Turns {
    /// Sandpiles and Entropy of Life have engines of their own, and must not ask.
    #[track_caller]
    pub fn of(rule: &Rule) -> Self {
        let phases: Vec<(Turn, u32)> = match rule {
            Rule::Life(schedule) => (schedule.phases().iter())
                .map(|phase| (Turn::Life(phase.transition, schedule.states()), phase.generations))
                .collect(),
            Rule::Marked(marked) => vec![(Turn::Marked(*marked), 1)],
            Rule::Table(table) => vec![(Turn::Table(table.clone()), 1)],
            Rule::Ranged(ranged) => (0..ranged.period() as usize)
                .map(|turn| (Turn::Ranged(ranged.clone(), turn), 1))
                .collect(),
            Rule::Sandpile(_) | Rule::Entropy(_) => panic!("{rule} has no kernel"),
        };
        let mut turns = Self { distinct: Vec::new(), phases: Vec::new() };
        for (turn, generations) in phases {
            let place = turns.distinct.iter().position(|known| *known == turn);
            turns.phases.push((place.unwrap_or(turns.distinct.len()), generations));
            turns.distinct.extend(place.is_none().then_some(turn));
        }
        turns
    }

    /// After this many generations the turns come again.
    pub fn period(&self) -> u64 {
        self.phases.iter().map(|&(_, generations)| u64::from(generations)).sum()
    }

    /// The turn that makes generation `generation + 1`, and for how many generations its phase
    /// goes on, that one included.
    pub fn at(&self, generation: u64) -> (usize, u32) {
        let mut into = generation % self.period();
        for &(turn, generations) in &self.phases {
            match into.checked_sub(generations.into()) {
                Some(rest) => into = rest,
                None => return (turn, generations - into as u32),
            }
        }
        unreachable!("the phases add up to the period")
    }
}

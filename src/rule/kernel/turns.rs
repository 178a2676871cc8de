//! Which kernel makes which generation.

use std::sync::Arc;

use crate::rule::circuit::Circuit;
use crate::rule::{Family, Marked, Neighbourhood, Ranged, Rule, RuleTable, Sandpile, Transition};

/// What a rule does in one generation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// A transition, and the rule's number of states.
    Life(Transition, u16),
    Marked(Marked),
    Table(RuleTable),
    Sandpile(Sandpile),
    /// With the number of the turn.
    Ranged(Ranged, usize),
    /// A program's, for gates of two inputs. Programs that differ only in probabilities share it.
    Circuit(Arc<Circuit>),
}

impl Turn {
    /// A circuit of two states that reads nothing else is a rule of Life's family, however its
    /// program spells it, and gets the gates that are found for those.
    fn of_circuit(circuit: &Arc<Circuit>) -> Self {
        if circuit.inputs() > 1 || circuit.reach > 1 {
            return Self::Circuit(circuit.clone());
        }
        // Each block has three rows of its own, in a column whose lowest bit is on the left.
        let rows =
            |block: u16| [6, 3, 0].map(|shift| u64::from((block >> shift).reverse_bits() >> 13));
        let next = circuit.run(&[(0..512).flat_map(rows).chain([0; 2]).collect()]).remove(0);
        let lives = |block: u16| next[3 * usize::from(block)] >> 1 & 1 == 1;
        let narrowest =
            Neighbourhood::ALL.into_iter().rev().map(|it| Transition::from_fn(it, lives));
        let mut fitting =
            narrowest.filter(|it| (0..512).all(|block| it.next(block) == lives(block)));
        Self::Life(fitting.next().expect("Moore's neighbourhood is the whole block"), 2)
    }
}

/// A rule as turns that follow each other for ever. One that goes by the generation's parity has two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turns {
    /// No two are equal. A turn is named by its place here.
    pub distinct: Vec<Turn>,
    /// Each phase's turn, and its number of generations.
    phases: Vec<(usize, u32)>,
}

impl Turns {
    /// Entropy of Life has engines of its own, and must not ask.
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
            Rule::Program(program) => {
                program.circuits().map(|it| (Turn::of_circuit(it), 1)).collect()
            }
            Rule::Sandpile(sandpile) => vec![(Turn::Sandpile(*sandpile), 1)],
            Rule::Entropy(_) => panic!("{rule} has no kernel"),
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

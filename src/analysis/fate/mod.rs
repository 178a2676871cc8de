//! What becomes of a pattern that is left alone. `docs/fate.md` has the meaning of each part.

mod by_cells;
mod by_objects;
mod cycle;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use super::census::Object;
use super::plane::PlainRule;
use super::runner::Runner;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::{Lattice, Marks, Rule};
use crate::space::{Board, Offset, Topology};
pub use cycle::Cycle;

/// How long a pattern is followed, unless the user says.
const USUAL_GENERATIONS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dies,
    Repeats,
    Settles,
    Grows,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    pub kind: Kind,
    /// How many generations it was followed for.
    pub generations: u64,
    pub lifespan: Option<u64>,
    pub period: Option<u64>,
    /// In a period.
    pub displacement: Option<Offset>,
    /// What is left, the commonest first; or the engines of what grows.
    pub objects: Vec<(Arc<Object>, u64)>,
    /// Of what repeats, unless its period is too long to go through.
    pub cycle: Option<Cycle>,
    /// The narrowest and the widest isotropic rule in which that cycle is the same.
    pub rules: Option<[Rule; 2]>,
    lattice: Lattice,
}

impl Fate {
    fn new(kind: Kind, generations: u64, lattice: Lattice) -> Self {
        let (lifespan, period, displacement, objects, cycle, rules) = Default::default();
        Self { kind, generations, lifespan, period, displacement, objects, cycle, rules, lattice }
    }
}

/// Tells fates. It keeps what it has learnt of objects from one pattern to the next.
#[derive(Default)]
pub struct Oracle {
    runner: Option<(PlainRule, Runner)>,
}

impl Oracle {
    /// Refuses a rule under which there are no fates.
    pub fn check(rule: &Rule) -> Result<()> {
        if rule.has_chance() {
            return Err(Error::Usage("under a rule with chance, no pattern has one fate".into()));
        }
        Ok(())
    }

    /// Without `within`, it also gives up after some seconds' worth of work.
    pub fn fate(
        &mut self,
        board: &Board,
        within: Option<u64>,
        progress: &Progress,
    ) -> Result<Fate> {
        let world = &board.header.world;
        Self::check(&world.rule)?;
        let plain = PlainRule::of(&world.rule).ok().filter(|_| world.topology == Topology::Plane);
        let Some(rule) = plain else { return by_cells::fate(board, within, progress) };
        let Some(cells) = by_objects::live_cells(board)? else {
            return by_cells::fate(board, within, progress);
        };
        self.runner.take_if(|(known, _)| *known != rule);
        let (_, runner) = self.runner.get_or_insert_with(|| (rule, Runner::whole(rule)));
        by_objects::fate(runner, rule, &cells, within, progress)
    }
}

/// What a state does to the live cells: 1 if it is one of them, and 0 if it is a mere mark.
fn essence(marks: Marks, state: u8) -> u8 {
    const WALL: u8 = 6;
    match marks {
        Marks::History | Marks::Super if state != WALL => marks.is_alive(state).into(),
        Marks::History | Marks::Super | Marks::Investigator => state,
    }
}

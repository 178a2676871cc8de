//! Mutants of a rule that neither die nor explode at once, each on a small board.

use std::num::NonZeroUsize;

use crate::engine::{Backend, cpu};
use crate::error::Result;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::rule::mutation::Variation;
use crate::space::{Arena, Board, CellMap, Edges, Offset, Pattern, Size, Soup, World};
use crate::universe::Universe;

/// How long a mutant is tried for.
const TRIAL: u64 = 48;

/// A rule, and the soup that it is tried on.
#[derive(Clone)]
pub struct Mutant {
    pub start: Board,
}

impl Mutant {
    /// A patch of soup in the middle of a torus, both large enough for the rule's reach.
    pub fn new(rule: Rule, seed: u64) -> Result<Self> {
        let unit = 12 * (1 + rule.reach().min(12) / 2);
        let density = if rule.reach() > 1 { 0.5 } else { 0.4 };
        let patch = Arena { size: Size::new(2 * unit, 2 * unit), rule, edges: Edges::Dead };
        let world = World::from(Arena {
            size: Size::new(6 * unit, 3 * unit),
            edges: Edges::Wrap,
            ..patch.clone()
        });
        let soup = Pattern::soup(Soup::new(density, seed), patch);
        let start = Board::new(
            world,
            &soup.shifted(Offset::new(2 * i64::from(unit), i64::from(unit) / 2)),
        )?;
        Ok(Self { start })
    }

    pub fn rule(&self) -> &Rule {
        &self.start.header.world.rule
    }

    /// Its board, ready to step on the caller's thread.
    pub fn started(&self) -> Result<Universe> {
        let backend = Backend::cpu(cpu::Options { threads: Some(NonZeroUsize::MIN), sleep: true });
        Universe::new(backend, &self.start)
    }

    /// The population at the end of its trial, as a multiple of that at the start.
    fn growth(&self) -> Result<f64> {
        let mut universe = self.started()?;
        universe.step(TRIAL, &Progress::default())?;
        Ok(universe.population()? as f64 / self.start.pattern.count()?.max(1) as f64)
    }
}

/// An endless search, which changes more of the rule as the near ones run out.
pub struct Mutants {
    parent: Mutant,
    phase: usize,
    seed: u64,
    rng: fastrand::Rng,
    /// A mutant that grows more than this explodes. The limit makes room for a parent that does.
    most_growth: f64,
    tried: Vec<Rule>,
}

impl Mutants {
    pub fn of(rule: Rule, phase: usize, seed: u64) -> Result<Self> {
        let parent = Mutant::new(rule.clone(), seed)?;
        let most_growth = (1.25 * parent.growth()?).max(2.0);
        let rng = fastrand::Rng::with_seed(seed);
        Ok(Self { parent, phase, seed, rng, most_growth, tried: vec![rule] })
    }

    /// Tries one more, and gives it if it is worth showing.
    pub fn try_one(&mut self) -> Result<Option<Mutant>> {
        const LEAST_GROWTH: f64 = 0.03;
        let variation = Variation::Mutated(1 + self.rng.u32(..2 + self.tried.len() as u32 / 40));
        let rule = self.parent.rule().varied(variation, self.phase, &mut self.rng);
        let Some(rule) = rule.filter(|rule| !self.tried.contains(rule)) else { return Ok(None) };
        self.tried.push(rule.clone());
        let mutant = Mutant::new(rule, self.seed)?;
        Ok((LEAST_GROWTH..=self.most_growth).contains(&mutant.growth()?).then_some(mutant))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_rule_has_sixteen_that_live_and_stay_small() {
        for text in ["Life", "B2o/S2m34H", "Brian's Brain", "Bosco's Rule", "B3/S23*2|B36/S23*3"] {
            let mut search = Mutants::of(text.parse().unwrap(), 0, 1).unwrap();
            let most = search.most_growth;
            let found: Vec<Mutant> =
                (0..400).filter_map(|_| search.try_one().unwrap()).take(16).collect();
            assert_eq!(found.len(), 16, "{text}");
            assert!(found.iter().map(|it| it.growth().unwrap()).all(|it| it > 0.0 && it <= most));
        }
    }

    #[test]
    fn those_that_die_or_flood_are_told_from_life() {
        let growth = |text: &str| Mutant::new(text.parse().unwrap(), 1).unwrap().growth().unwrap();
        assert!(growth("B3/S") < 0.03 && growth("B23/S23") > 2.0);
        assert!((0.03..2.0).contains(&growth("Life")));
    }
}

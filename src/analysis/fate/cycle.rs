//! What is measured over one period of a pattern that repeats.

use std::collections::HashMap;

use crate::analysis::plane::{Cell, PlainRule, Plane, block_bit};
use crate::error::Result;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::rule::range::RuleRange;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    /// The cells that change in a generation, on average.
    pub heat: f64,
    /// The least and the greatest.
    pub populations: [u64; 2],
}

#[derive(Default)]
pub struct Tally {
    populations: Vec<u64>,
    changed: u64,
}

impl Tally {
    pub fn add(&mut self, population: u64, changed: u64) {
        self.populations.push(population);
        self.changed += changed;
    }

    pub fn cycle(&self) -> Cycle {
        let ends = [self.populations.iter().min(), self.populations.iter().max()];
        Cycle {
            heat: self.changed as f64 / self.populations.len() as f64,
            populations: ends.map(|end| end.copied().unwrap_or(0)),
        }
    }
}

/// The cycle of the pattern on `plane`, and the rules in which it is the same. `None` if it has too
/// many cells in all of its phases.
pub fn go_through(
    plane: &mut Plane,
    rule: PlainRule,
    period: u64,
    progress: &Progress,
) -> Result<Option<(Cycle, Option<[Rule; 2]>)>> {
    const MOST_CELLS: u64 = 1 << 23;
    if plane.population().saturating_mul(period) > MOST_CELLS {
        return Ok(None);
    }
    let states = |plane: &Plane| -> HashMap<[i32; 2], u8> {
        plane.cells().into_iter().map(|Cell { x, y, state }| ([x, y], state)).collect()
    };
    let (mut tally, mut before, mut is_met) = (Tally::default(), states(plane), [false; 512]);
    let mask = rule.transition.neighbourhood().mask() | block_bit(0, 0);
    // Empty space must stay empty.
    is_met[0] = true;
    for _ in 0..period {
        progress.check()?;
        let mut blocks: HashMap<[i32; 2], u16> = HashMap::new();
        for (&[x, y], _) in before.iter().filter(|&(_, &state)| state == 1) {
            for (dx, dy) in (0..9).map(|way| (way % 3 - 1, way / 3 - 1)) {
                *blocks.entry([x - dx, y - dy]).or_default() |= block_bit(dx, dy) & mask;
            }
        }
        // A dying cell goes its way whatever is around it.
        let asked = blocks.iter().filter(|(at, _)| before.get(*at).is_none_or(|&state| state == 1));
        asked.for_each(|(_, &block)| is_met[usize::from(block)] = true);

        plane.advance(1);
        let after = states(plane);
        let gone = before.keys().filter(|at| !after.contains_key(*at));
        let new = after.iter().filter(|(at, state)| before.get(*at) != Some(state));
        tally.add(after.len() as u64, (gone.count() + new.count()) as u64);
        before = after;
    }
    Ok(Some((tally.cycle(), RuleRange::ends_around(rule.transition, rule.states, &is_met))))
}

//! Notices that a board has died, frozen or become periodic, without seeing every generation.
//!
//! Boards are compared with an anchor that is renewed ever more rarely, as in Brent's search for
//! cycles. A match gives a multiple of the period; stepping to each of its divisors finds the period.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::big::Big;
use crate::error::Result;
use crate::rule::{Marks, Rule};
use crate::space::{CellMap, Rect, TILE, Tree, tile_hulls};
use crate::units;
use crate::universe::Universe;

struct Anchor {
    generation: Big,
    population: Big,
    /// The cells, if they were a tree. There are then no hashes.
    tree: Option<Tree>,
    /// A hash for each tile, so that a board that differs is seldom read far.
    hashes: Vec<u64>,
}

/// A hash for each tile that holds a cell, in reading order. It depends on the cells and their
/// places alone, and not on how much empty space the engine takes to be occupied.
fn hashes(cells: &dyn CellMap) -> Result<impl Iterator<Item = Result<u64>>> {
    let hash = |tile: Rect| -> Result<Option<u64>> {
        let found = cells.read(tile)?;
        let Some(part) = found.bounding_box() else { return Ok(None) };
        let mut hasher = DefaultHasher::new();
        (Rect::from(part) + tile.corner().offset(), found.crop(part)?).hash(&mut hasher);
        Ok(Some(hasher.finish()))
    };
    let tiles = tile_hulls(cells.occupied(Rect::EVERYWHERE)?, TILE);
    Ok(tiles.into_iter().filter_map(move |tile| hash(tile).transpose()))
}

impl Anchor {
    fn new(universe: &Universe, population: Big) -> Result<Self> {
        let tree = universe.tree()?;
        let hashes =
            if tree.is_some() { Vec::new() } else { hashes(universe)?.collect::<Result<_>>()? };
        Ok(Self { generation: universe.generation(), population, tree, hashes })
    }

    fn matches(&self, universe: &Universe, population: &Big) -> Result<bool> {
        let phase =
            (universe.generation() - &self.generation) % universe.world().stepping_rule().period();
        if *population != self.population || phase != 0 {
            return Ok(false);
        }
        if let Some(tree) = &self.tree {
            return Ok(tree.differences(&Tree::of(universe)?)?.root().is_empty());
        }
        if universe.tree()?.is_some_and(|tree: Tree| tree.check_flat(Rect::EVERYWHERE).is_err()) {
            return Ok(false);
        }
        let mut known = self.hashes.iter();
        for hash in hashes(universe)? {
            if known.next() != Some(&hash?) {
                return Ok(false);
            }
        }
        Ok(known.next().is_none())
    }
}

#[derive(Default)]
pub struct Settling {
    anchor: Option<Anchor>,
    looks: u64,
    /// The look at which the anchor is next renewed.
    renewal: u64,
    /// Once the board has repeated: the periods still possible, the least last.
    candidates: Vec<Big>,
    /// Whether those leave out some divisors, as the repeat was too long to find them all.
    is_partial: bool,
    /// Whether the settling has been reported, and the user has chosen to run on.
    told: bool,
}

impl Settling {
    /// The board may have been stepped unseen, so what was noted of it no longer holds.
    pub fn resume(&mut self) {
        *self = Self { told: self.told, ..Self::default() };
    }

    /// A generation that must not be stepped past unseen.
    pub fn deadline(&self) -> Option<Big> {
        Some(&self.anchor.as_ref()?.generation + self.candidates.last()?)
    }

    /// Looks at the board; says how it has settled, once that is certain.
    pub fn observe(
        &mut self,
        universe: &Universe,
        population: impl Into<Big>,
    ) -> Result<Option<String>> {
        /// No larger divisor of a repeat is looked for.
        const SMALL: u64 = 1 << 20;
        let (generation, population) = (universe.generation(), population.into());
        let seen = self.anchor.as_ref().is_some_and(|anchor| anchor.generation == generation);
        if self.told || seen || self.deadline().is_some_and(|due| due > generation) {
            return Ok(None);
        }
        let rule = &universe.world().stepping_rule();
        // A dead group's cells may come alive when it parts, and eggs hatch.
        let may_revive = || -> Result<bool> {
            let parts = match rule {
                Rule::Entropy(entropy) => entropy.divorce > 0,
                Rule::Life(_)
                | Rule::Sandpile(_)
                | Rule::Table(_)
                | Rule::Ranged(_)
                | Rule::Program(_) => false,
                Rule::Marked(marked) => return Ok(marked.marks == Marks::Investigator),
            };
            Ok(parts && universe.tally()?.is_some_and(|tally| tally.groups > 0))
        };
        if population == 0 && !rule.fills_empty_space() && !may_revive()? {
            return Ok(self.tell("has died out", generation));
        }
        match &mut self.anchor {
            Some(anchor) if anchor.matches(universe, &population)? => {
                let repeat = &generation - &anchor.generation;
                match (self.candidates.is_empty(), repeat.saturating_u64()) {
                    (_, 1) => return Ok(self.tell("has frozen", generation)),
                    // Under a schedule only whole rounds are compared; the cells may repeat sooner.
                    (false, _)
                        if universe.world().rule.period() > 1
                            || self.is_partial && repeat > SMALL =>
                    {
                        let fate =
                            format!("comes round again every {} generations", units::count(repeat));
                        return Ok(self.tell(&fate, generation));
                    }
                    (false, _) => {
                        return Ok(self.tell(
                            &format!("repeats with period {}", units::count(repeat)),
                            generation,
                        ));
                    }
                    (true, _) => {}
                }
                self.is_partial = repeat > SMALL * SMALL;
                let small = 1..=repeat.saturating_u64().isqrt().min(SMALL);
                let small = small.filter(|&divisor: &u64| &repeat % divisor == 0);
                self.candidates =
                    small.flat_map(|divisor| [divisor.into(), &repeat / divisor]).collect();
                self.candidates.sort_unstable_by(|a, b| b.cmp(a));
                self.candidates.dedup();
                anchor.generation = generation;
            }
            _ if self.candidates.pop().is_some() => {}
            _ => {
                // Renewals grow rarer, so that any period is found in the end.
                self.looks += 1;
                if self.looks >= self.renewal {
                    self.renewal = self.looks + self.looks / 4 + 1;
                    self.anchor = Some(Anchor::new(universe, population)?);
                }
            }
        }
        Ok(None)
    }

    fn tell(&mut self, fate: &str, generation: Big) -> Option<String> {
        *self = Self { told: true, ..Self::default() };
        Some(format!("Paused at generation {}: the board {fate}.", units::count(generation)))
    }
}

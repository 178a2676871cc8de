//! Sandpiles on the GPU: tiles of bit planes, a workgroup to a tile. After each submission the
//! tiles' states come back, and say where the one after the next has work to do.

mod grid;
mod store;
mod textures;

use std::time::{Duration, Instant};

use grid::{HALO, Reach};
use store::{Kernel, MOST_GROUPS, PileStore, Round, Running};

use super::Options;
use super::pacer::{self, Pace, Paced, Submission};
use super::survey::Resident;
use crate::engine::{Engine, debug_assert_alike, occupancy};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::rule::sandpile::PLANES;
use crate::space::{Arena, Cells, Region, Source};

const MOST_PASSES: u64 = 512;

/// Passes of equally many generations over the same tiles.
struct Batch {
    kernel: Kernel,
    tiles: Vec<u32>,
    generations: u32,
    passes: u32,
    /// Only a batch of one pass is ever left part done.
    tiles_done: usize,
}

/// A submission that the device is working on.
pub struct Flight {
    running: Running,
    /// How far the board will then be ahead of the grid.
    generations: u64,
}

pub struct SandpileEngine {
    store: PileStore,
    generation: u64,
    sleep: bool,
    unfinished: Option<Batch>,
    /// For a unit of [`Self::cost`].
    pace: Pace,
    /// More rings of tiles let a submission run for longer, but their workgroups mostly find
    /// nothing to do. A real GPU has room for this many of those.
    spare_groups: usize,
}

impl SandpileEngine {
    pub fn new(gpu: Gpu, options: Options, arena: Arena) -> Result<Self> {
        Ok(Self {
            spare_groups: if gpu.is_software() { 0 } else { 1024 },
            store: PileStore::new(gpu, arena, options.limits)?,
            generation: 0,
            sleep: options.sleep,
            unfinished: None,
            pace: Pace::UNKNOWN,
        })
    }

    /// What a pass over a tile takes, roughly.
    fn cost(&self, tile: u32) -> u64 {
        self.store.grid.share_bits(tile).max(1).into()
    }

    /// The next batch of at most `limit` generations, for about `allowance` of cost. `None` if the
    /// board will never change again. The board is `lag` generations ahead of the grid.
    fn plan(&self, limit: u64, allowance: u64, lag: u64) -> Option<Batch> {
        let grid = &self.store.grid;
        let mut reach = Reach::new(grid, self.sleep);
        let bits = reach.tiles.iter().map(|&tile| grid.share_bits(tile)).max()?;
        let generations = limit.min(HALO.into());
        while reach.generations < lag + generations {
            reach.widen(grid);
        }
        let cost: u64 = reach.tiles.iter().map(|&tile| self.cost(tile)).sum();
        let wanted = (allowance / cost).clamp(1, MOST_PASSES).min(limit / generations);
        let most_tiles = (reach.tiles.len() + self.spare_groups).min(MOST_GROUPS as usize / 2);
        while reach.generations < lag + wanted * generations
            && (reach.tiles.len() < most_tiles || reach.tiles.len() == grid.states.len())
        {
            reach.widen(grid);
        }
        let fits = reach.tiles.len() <= MOST_GROUPS as usize;
        let passes = if fits { wanted.min((reach.generations - lag) / generations) } else { 1 };
        Some(Batch {
            kernel: Kernel::Step { lattice: grid.arena.rule.lattice(), bits },
            generations: generations as u32,
            passes: passes as u32,
            tiles: reach.tiles,
            tiles_done: 0,
        })
    }

    /// Submits about `allowance` of `batch`.
    fn submit_batch(&mut self, mut batch: Batch, allowance: u64) -> Result<Submission<Flight>> {
        let (mut cost, mut count) = (0, 0);
        for &tile in batch.tiles[batch.tiles_done..].iter().take(MOST_GROUPS as usize) {
            cost += self.cost(tile) * u64::from(batch.passes);
            count += 1;
            if batch.passes == 1 && cost >= allowance {
                break;
            }
        }
        let part = batch.tiles_done..batch.tiles_done + count;
        let (opens, closes) = (part.start == 0, part.end == batch.tiles.len());
        batch.tiles_done = part.end;
        let Batch { kernel, passes, generations, .. } = batch;
        let round = Round { kernel, tiles: &batch.tiles[part], passes, opens, closes };
        let running = self.store.step(round, generations, self.sleep)?;
        let generations = if closes { u64::from(passes * generations) } else { 0 };
        self.generation += generations;
        self.unfinished = (!closes).then_some(batch);
        Ok(Submission { running: Flight { running, generations }, cost, is_typical: true })
    }
}

impl Paced for SandpileEngine {
    type Running = Flight;

    fn pace(&mut self) -> &mut Pace {
        &mut self.pace
    }

    fn submit(
        &mut self,
        end: u64,
        allowance: u64,
        behind: Option<&Flight>,
    ) -> Result<Option<Submission<Flight>>> {
        // Planning from an older grid takes more rings, which only a real GPU has room for.
        if behind.is_some() && self.spare_groups == 0 {
            return Ok(None);
        }
        let (left, lag) = (end - self.generation, behind.map_or(0, |flight| flight.generations));
        let resumed = self.unfinished.take().filter(|batch| u64::from(batch.generations) <= left);
        let batch = resumed.or_else(|| self.plan(left, allowance, lag));
        if batch.is_none() {
            self.generation = end;
        }
        batch.map(|batch| self.submit_batch(batch, allowance)).transpose()
    }

    fn finish(&mut self, flight: Flight, since: Instant) -> Result<Duration> {
        self.store.finish(flight.running, since)
    }
}

impl Source for SandpileEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region, PLANES)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        let tiles = self.store.grid.occupied(region).reduce(Region::union);
        tiles.map_or(Ok(None), |tiles: Region| self.store.resident().bounding_box_in(tiles))
    }
}

impl Engine for SandpileEngine {
    fn arena(&self) -> &Arena {
        &self.store.grid.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        self.unfinished = None;
        self.store.set_arena(arena);
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.unfinished = None;
        self.store.write(Region { x, y, size: cells.size() }, cells)
    }

    /// A software driver compiles a kernel when it first runs, so each runs a pass that never shows.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        self.unfinished = None;
        (1..=3).try_for_each(|bits| {
            let kernel = Kernel::Step { lattice: self.arena().rule.lattice(), bits };
            let round = Round { kernel, tiles: &[0], passes: 1, opens: true, closes: false };
            let running = self.store.step(round, 1, self.sleep)?;
            self.store.finish(running, Instant::now()).map(drop)
        })
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        let size = self.arena().size;
        Ok(occupancy::regions(self.store.grid.occupied(size.region()), size))
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        pacer::advance(self, limit, budget, self.store.gpu.longest_submission())
    }

    fn population(&self) -> Result<u64> {
        Ok(self.store.grid.states.iter().map(|state| state.population()).sum())
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.store.resident().sample(blocks, level)
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.store.resident().density(blocks, level)
    }

    fn resident(&self) -> Option<Resident> {
        Some(self.store.resident())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::engine::gpu::TextureLimits;
    use crate::space::{Edges, Size};

    /// Each texture holds one layer of 512 tiles, and the board's last row of tiles is in a third.
    #[test]
    fn a_board_spreads_over_several_textures() {
        let gpu = crate::gpu::testing::gpu();
        let limits = Some(TextureLimits { bytes: 1, ..TextureLimits::of(&gpu.adapter) });
        let (size, rule) = (Size::new(96 * 400, 96 * 3), "Sandpile".parse().unwrap());
        let arena = Arena { size, rule, edges: Edges::Wrap };
        let options = Options { limits, ..Options::default() };
        let backends = [Backend::gpu(gpu.clone(), options), Backend::cpu(Default::default())];
        let [ours, theirs] = backends.map(|backend| {
            let mut engine = backend.engine(arena.clone()).unwrap();
            let pile = Cells::from_rows(Size::new(1, 1), PLANES, |_, row| row.fill(3000)).unwrap();
            // Where tile 511 meets 512, where 1023 meets 1024, and at the seam.
            for [x, y] in [[96 * 112, 100], [96 * 224, 195], [5, 286]] {
                engine.write(x, y, &pile).unwrap();
            }
            while engine.generation() < 60 {
                engine.advance(60 - engine.generation(), Duration::MAX).unwrap();
            }
            let blocks = Region::new(0, 0, size.width / 8, size.height / 8);
            (engine.read(size.region()).unwrap(), engine.sample(blocks, 3).unwrap())
        });
        assert!(ours == theirs && ours.0.population() > 300);

        let too_many = Arena { size: Size::new(96 * 512, 96 * 100), ..arena };
        assert!(Backend::gpu(gpu, options).engine(too_many).is_err_and(|error| error.is_refusal()));
    }

    /// A software driver gets one ring at a time, so this plans as for a real GPU. The avalanche
    /// runs at full speed, across the seam and a last tile of 5 columns.
    #[test]
    fn one_submission_follows_an_avalanche_through_many_rings() {
        let (size, rule) = (Size::new(1925, 3), "Sandpile".parse().unwrap());
        let arena = Arena { size, rule, edges: Edges::Wrap };
        let mut cells = Cells::from_rows(size, PLANES, |_, row| row.fill(3)).unwrap();
        cells.set(95, 1, 4);
        let engine =
            SandpileEngine::new(crate::gpu::testing::gpu(), Options::default(), arena.clone())
                .unwrap();
        let mut engine = SandpileEngine { spare_groups: 1024, ..engine };
        engine.write(0, 0, &cells).unwrap();
        let batch = engine.plan(576, u64::MAX, 0).unwrap();
        assert!(batch.tiles.len() < engine.store.grid.states.len());
        let flight = engine.submit_batch(batch, u64::MAX).unwrap().running;
        engine.finish(flight, Instant::now()).unwrap();
        assert_eq!(engine.generation(), 576);

        let mut judge = Backend::reference().engine(arena).unwrap();
        judge.write(0, 0, &cells).unwrap();
        judge.advance(576, Duration::MAX).unwrap();
        assert_eq!(engine.read(size.region()).unwrap(), judge.read(size.region()).unwrap());

        // With a ring at a time, each submission is planned before the last has reached its tiles.
        engine.spare_groups = 1;
        engine.pace = Pace(1e-9);
        engine.write(0, 0, &cells).unwrap();
        assert_eq!(engine.advance(576, Duration::MAX).unwrap(), 576);
        assert_eq!(engine.read(size.region()).unwrap(), judge.read(size.region()).unwrap());
        assert_eq!(engine.population().unwrap(), judge.population().unwrap());
    }
}

//! Life-like, isotropic and Generations rules on vectors.
//! `docs/engines/life-cpu.md` has the design.

mod batch;
mod kernel;
mod pass;
mod program;
mod sheet;
mod sleep;
mod store;
mod survey;
mod task;
#[cfg(test)]
mod tests;
mod tiles;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use batch::Scratch;
use kernel::Kernel;
use pass::Pass;
use sheet::Sheet;
use sleep::Sleep;
use store::Store;
use survey::Density;
use tiles::{DEPTH, Part, TILE};

use super::Threads;
use crate::engine::Engine;
use crate::engine::cpu::vector::Path;
use crate::error::Result;
use crate::space::{Cells, Region, Soup, Source, World, memory};

/// One thread does this many updates of Life's cells, or reads this many cells, in about the
/// time that it takes to wake another.
const WORTH_SHARING: u64 = 4_000_000;

/// On a board below this area a smaller circuit would seldom repay the search for it.
const WORTH_SEARCHING: u64 = 1 << 16;

pub struct Life {
    threads: Threads,
    path: Path,
    sleeps: bool,
    /// [`WORTH_SHARING`], except in tests.
    worth_sharing: u64,
    generation: u64,
    store: Store,
    /// The copy of the board that a pass writes to.
    other: Vec<Sheet>,
    sleep: Sleep,
    /// One for each phase of the rule, made when it is first needed.
    kernels: Vec<OnceLock<Kernel>>,
    unfinished: Option<Pass>,
    /// One for each thread.
    scratches: Vec<Scratch>,
}

fn kernel<'a>(kernels: &'a [OnceLock<Kernel>], world: &World, phase: usize) -> &'a Kernel {
    let (transition, area) = (&world.rule.phases()[phase].transition, world.size.area());
    kernels[phase].get_or_init(|| Kernel::new(transition, area < WORTH_SEARCHING))
}

fn defaults<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

impl Life {
    pub fn new(threads: Threads, path: Path, sleeps: bool, world: World) -> Result<Self> {
        memory::check(2 * Store::bytes(&world), || format!("a {} board", world.size))?;
        let store = Store::new(world);
        let mut engine = Self {
            path,
            sleeps,
            worth_sharing: WORTH_SHARING,
            generation: 0,
            other: defaults(store.sheets.len()),
            sleep: Sleep::new(&store.world),
            kernels: defaults(store.world.rule.phases().len()),
            unfinished: None,
            scratches: defaults(threads.count()),
            threads,
            store,
        };
        engine.forget_history();
        Ok(engine)
    }

    fn abandon_pass(&mut self) {
        if let Some(pass) = self.unfinished.take() {
            pass.abandon(&mut self.sleep, &mut self.other);
        }
    }

    /// Wakes all that might not repeat itself under another rule: all but empty space, and with
    /// `B0` that too.
    fn forget_history(&mut self) {
        self.abandon_pass();
        let fills = self.store.world.rule.fills_empty_space();
        for (block, (sheet, other)) in self.store.sheets.iter().zip(&self.other).enumerate() {
            if fills {
                self.sleep.disturb(block, self.store.grid.tiles(block));
            } else if sheet.cells().is_some() || other.cells().is_some() {
                self.sleep.disturb(block, sheet.occupied | other.occupied);
            }
        }
    }

    /// For how many generations, up to `limit`, each is made as the one two before it was.
    fn steady_for(&self, limit: u64) -> u64 {
        let rule = &self.store.world.rule;
        let (period, now) = (rule.period(), self.generation % rule.period());
        if period <= 2 {
            return limit;
        }
        let mut steady = 0;
        while steady < limit.min(period) {
            let [(before, left_then), (phase, left)] =
                [period - 2, 0].map(|back| rule.phase_at(now + steady + back));
            if rule.phases()[before].transition != rule.phases()[phase].transition {
                return steady;
            }
            steady += u64::from(left.min(left_then));
        }
        limit
    }

    /// Starts the deepest pass that `limit` allows.
    fn plan(&mut self, limit: u64) -> Pass {
        let depth = (limit.min(DEPTH.into()) as u32 - 1) | 1;
        if !self.sleeps {
            let grid = self.store.grid;
            (0..grid.blocks()).for_each(|block| self.sleep.mark_reached(block, grid.tiles(block)));
        } else if self.steady_for(depth.into()) < depth.into() {
            self.forget_history();
        }
        self.path.with(
            #[inline(always)]
            || Pass::new(depth, self.sleeps, self.store.grid, &mut self.sleep, &mut self.other),
        )
    }

    /// Makes the other copy the board, which an odd number of `generations` have made it.
    fn turn(&mut self, generations: u64) {
        if generations % 2 == 1 {
            std::mem::swap(&mut self.store.sheets, &mut self.other);
        }
        self.generation += generations;
    }

    /// Steps until generation `end` or the deadline. Unless it is `in_pool`, it moves there as
    /// soon as a pass is worth sharing, and stays, so the threads do not doze between passes.
    fn step(&mut self, end: u64, deadline: Option<Instant>, in_pool: bool) -> Result<()> {
        while self.generation < end {
            let limit = end - self.generation;
            if self.unfinished.as_ref().is_some_and(|pass| u64::from(pass.depth) > limit) {
                self.abandon_pass();
            }
            let idle = self.sleeps && self.unfinished.is_none() && self.sleep.blocks_awake() == 0;
            if idle && self.steady_for(limit) > 0 {
                self.turn(self.steady_for(limit));
            } else {
                let pass = self.unfinished.take().unwrap_or_else(|| self.plan(limit));
                let (pass, world) = (self.unfinished.insert(pass), &self.store.world);
                let kernels: Vec<&Kernel> = (self.generation..end)
                    .take(pass.depth as usize)
                    .map(|at| kernel(&self.kernels, world, world.rule.phase_at(at).0))
                    .collect();
                let work = (pass.tiles * pass::cost(&self.store, &kernels)) as u64 * TILE.area();
                let threads = (work / self.worth_sharing).clamp(1, self.threads.count() as u64);
                if threads > 1 && !in_pool {
                    return self.threads.clone().run(|| self.step(end, deadline, true))?;
                }
                let scratches = &mut self.scratches[..threads as usize];
                (pass.work(self.path, &self.store, &kernels, scratches, deadline))
                    .inspect_err(|_| self.abandon_pass())?;
                self.finish_pass();
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(())
    }

    fn finish_pass(&mut self) {
        if let Some(pass) = self.unfinished.take_if(|pass| pass.is_done()) {
            let depth = pass.depth.into();
            self.path.with(
                #[inline(always)]
                || pass.finish(&mut self.sleep, &mut self.store.sheets, &mut self.other),
            );
            self.turn(depth);
        }
    }

    /// Does `work` on each of `items`, on all threads if they have that many `cells` to share.
    fn share<T: Send>(
        &self,
        cells: u64,
        items: Vec<T>,
        work: impl Fn(T) -> Result<()> + Send + Sync,
    ) -> Result<()> {
        match cells / 2 < self.worth_sharing || self.threads.count() == 1 {
            true => items.into_iter().try_for_each(work),
            false => self.threads.run(|| items.into_par_iter().try_for_each(work))?,
        }
    }
}

impl Source for Life {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        survey::bounding_box(&self.store, region)
    }
}

impl Engine for Life {
    fn world(&self) -> &World {
        &self.store.world
    }

    fn set_world(&mut self, world: World) {
        self.kernels = defaults(world.rule.phases().len());
        self.sleep.set_edges(world.edges);
        self.store.set_world(world);
        self.forget_history();
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        let period = self.store.world.rule.period();
        if generation % period != self.generation % period {
            self.forget_history();
        }
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.abandon_pass();
        let grid = self.store.grid;
        for Part { block, local, offset } in grid.parts(Region { x, y, size: cells.size() }) {
            let sheet = &mut self.store.sheets[block];
            let from = Region { x: offset[0], y: offset[1], ..local };
            if sheet.inhabited(local).is_some() || may_have_life(cells, from) {
                sheet.open(grid.region(block).size, self.store.world.rule.planes())?;
                self.sleep.disturb(block, sheet.write(local, cells, offset));
            }
        }
        Ok(())
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.abandon_pass();
        let mut sheets = std::mem::take(&mut self.store.sheets);
        let Store { world, grid, .. } = &self.store;
        let sown = self.share(
            world.size.area(),
            sheets.iter_mut().enumerate().collect(),
            |(block, sheet)| {
                let home = grid.region(block);
                let mut cells = self.path.with(
                    #[inline(always)]
                    || soup.words(home),
                )?;
                world.clip(&mut cells, home.x, home.y);
                sheet.open(home.size, world.rule.planes())?;
                sheet.write(home.size.region(), &cells, [0, 0]);
                Ok(())
            },
        );
        self.store.sheets = sheets;
        let grid = self.store.grid;
        (0..grid.blocks()).for_each(|block| self.sleep.disturb(block, grid.tiles(block)));
        sown
    }

    /// Makes the kernels, and has the system supply the other copy's memory where there is life.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        self.abandon_pass();
        let mut other = std::mem::take(&mut self.other);
        let Store { world, grid, sheets, .. } = &self.store;
        (0..self.kernels.len()).for_each(|phase| _ = kernel(&self.kernels, world, phase));
        let missing: Vec<_> = (other.iter_mut().enumerate())
            .filter(|(block, other)| other.cells().is_none() && sheets[*block].cells().is_some())
            .collect();
        let opened =
            self.share(missing.len() as u64 * tiles::BLOCK.area(), missing, |(block, sheet)| {
                let cells = sheet.open(grid.region(block).size, world.rule.planes())?;
                std::hint::black_box(cells.words_mut()).fill(0);
                Ok(())
            });
        self.other = other;
        opened
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let first = self.generation;
        self.step(first.saturating_add(limit), Instant::now().checked_add(budget), false)?;
        Ok(self.generation - first)
    }

    fn spares_empty_space(&self) -> bool {
        self.sleeps
    }

    fn population(&self) -> Result<u64> {
        let uncounted: Vec<_> = self.store.sheets.iter().filter(|s| !s.is_counted()).collect();
        self.share(uncounted.len() as u64 * tiles::BLOCK.area() / 4, uncounted, |sheet| {
            sheet.population(self.path);
            Ok(())
        })?;
        Ok(self.store.sheets.iter().map(|sheet| u64::from(sheet.population(self.path))).sum())
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let mut picture = memory::zeroed(blocks.size.area(), || "a picture".into())?;
        let (Region { x, y, size }, store) = (blocks, &self.store);
        let cells = Region::new(x << level, y << level, size.width << level, size.height << level);
        if let Some(region) = cells.intersection(store.world.size.region()) {
            let density =
                Density { store, path: self.path, level, region, width: size.width as usize };
            self.share(region.size.area(), density.bands(&mut picture), |(band, picture)| {
                density.fill(band, picture);
                Ok(())
            })?;
        }
        Ok(picture)
    }
}

/// False only if `region` is all dead.
fn may_have_life(cells: &Cells, region: Region) -> bool {
    let words = (region.x / 64) as usize..region.right().div_ceil(64) as usize;
    (region.y..region.bottom()).any(|y| {
        (0..cells.planes())
            .any(|plane| cells.row(plane, y)[words.clone()].iter().fold(0, |a, b| a | b) != 0)
    })
}

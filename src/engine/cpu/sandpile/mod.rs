//! Sandpiles on the processor: tiles of bit planes, stepped many generations at a time within the
//! cache. Only the tiles that topple, and those around them, are looked at.

mod kernel;
mod scratch;
mod tile;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use kernel::HALO;
use rayon::prelude::*;
use scratch::Scratch;
use tile::{PileTile, PileTiles};

use super::Threads;
use super::vector::Path;
use crate::engine::{Engine, debug_assert_alike, occupancy};
use crate::error::Result;
use crate::space::{Arena, Cells, Region, Source};

/// A tile's part in a pass.
#[derive(Default)]
struct PileJob {
    index: usize,
    /// Whether `next` is to replace the tile. It is kept for its memory either way.
    stepped: bool,
    next: PileTile,
}

/// Some generations of the board. Nothing shows of them until all the jobs are done.
#[derive(Clone, Copy)]
struct Pass {
    generations: u32,
    jobs_done: usize,
}

pub struct SandpileEngine {
    board: PileTiles,
    generation: u64,
    sleep: bool,
    /// The tiles that topple.
    awake: Vec<usize>,
    /// For each tile, false except while a pass is planned.
    planned: Vec<bool>,
    jobs: Vec<PileJob>,
    unfinished: Option<Pass>,
    path: Path,
    threads: Threads,
    scratches: Vec<Scratch>,
}

impl SandpileEngine {
    pub fn new(threads: Threads, path: Path, sleep: bool, arena: Arena) -> Result<Self> {
        let board = PileTiles::new(arena)?;
        Ok(Self {
            planned: vec![false; board.tiles.len()],
            board,
            generation: 0,
            sleep,
            awake: Vec::new(),
            jobs: Vec::new(),
            unfinished: None,
            path,
            threads,
            scratches: Vec::new(),
        })
    }

    /// An engine for each instruction set that this processor has.
    #[cfg(test)]
    pub fn on_every_path(sleep: bool, arena: &Arena) -> Vec<Self> {
        let threads = Threads::new(Some(std::num::NonZeroUsize::MIN));
        Path::available()
            .map(|path| Self::new(threads.clone(), path, sleep, arena.clone()).unwrap())
            .collect()
    }

    /// Lists the tiles that can change in `generations`.
    fn plan(&mut self, generations: u32) -> Pass {
        let board = &self.board;
        let indices: Vec<usize> = if self.sleep {
            (self.awake.iter())
                .flat_map(|&index| board.near(board.region(index), generations))
                .filter(|&index| !std::mem::replace(&mut self.planned[index], true))
                .collect()
        } else {
            (0..board.tiles.len()).collect()
        };
        self.jobs.resize_with(indices.len(), PileJob::default);
        for (job, index) in self.jobs.iter_mut().zip(indices) {
            job.index = index;
            self.planned[index] = false;
        }
        Pass { generations, jobs_done: 0 }
    }

    /// Does at least one more job of `pass`, and carries on until `is_late`.
    fn work(&mut self, pass: Pass, is_late: impl Fn() -> bool + Sync) -> Result<Pass> {
        let workers = self.workers();
        let (board, path, sleep) = (&self.board, self.path, self.sleep);
        let queue = Mutex::new(self.jobs[pass.jobs_done..].iter_mut());
        let next_job = || queue.lock().expect("no holder panics").next();
        let drain = |scratch: &mut Scratch| -> Result<()> {
            while let Some(PileJob { index, stepped, next }) = next_job() {
                *stepped = scratch.step(path, board, *index, pass.generations, sleep, next)?;
                if is_late() {
                    break;
                }
            }
            Ok(())
        };
        self.scratches.resize_with(workers, Scratch::default);
        match &mut self.scratches[..] {
            [only] => drain(only)?,
            all => all.par_iter_mut().try_for_each(drain)?,
        }
        let left = queue.into_inner().expect("no holder panics").len();
        Ok(Pass { jobs_done: self.jobs.len() - left, ..pass })
    }

    fn workers(&self) -> usize {
        self.threads.count().min(self.board.tiles.len())
    }

    fn finish(&mut self, pass: Pass) {
        self.awake.clear();
        for job in self.jobs.iter_mut().filter(|job| job.stepped) {
            self.awake.extend(job.next.topples().then_some(job.index));
            std::mem::swap(&mut self.board.tiles[job.index], &mut job.next);
        }
        self.generation += u64::from(pass.generations);
    }

    fn run_until(&mut self, end: u64, is_late: impl Fn() -> bool + Sync) -> Result<()> {
        while self.generation < end {
            if self.sleep && self.awake.is_empty() {
                self.generation = end;
                break;
            }
            let most = (end - self.generation).min(HALO.into()) as u32;
            let pass = match self.unfinished.take() {
                Some(pass) if pass.generations <= most => pass,
                _ => self.plan(most),
            };
            match self.work(pass, &is_late)? {
                pass if pass.jobs_done == self.jobs.len() => self.finish(pass),
                pass => self.unfinished = Some(pass),
            }
            if is_late() {
                break;
            }
        }
        Ok(())
    }
}

impl Source for SandpileEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.board.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        Ok(self.board.bounding_box_in(region))
    }
}

impl Engine for SandpileEngine {
    fn arena(&self) -> &Arena {
        &self.board.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        let tiles = &mut self.board.tiles;
        tiles.iter_mut().for_each(|tile| tile.seal(arena.rule.lattice()));
        self.awake = (0..tiles.len()).filter(|&index| tiles[index].topples()).collect();
        self.board.arena = arena;
        self.unfinished = None;
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let (board, region) = (&mut self.board, Region { x, y, size: cells.size() });
        self.awake.extend(board.near(region, 0).filter(|&index| !board.tiles[index].topples()));
        self.unfinished = None;
        let written = board.write(region, cells);
        self.awake.retain(|&index| board.tiles[index].topples());
        written
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        Ok(occupancy::regions(self.board.occupied(), self.board.arena.size))
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        let (end, is_late) = (first.saturating_add(limit), || start.elapsed() >= budget);
        match self.workers() {
            1 => self.run_until(end, is_late)?,
            _ => self.threads.clone().run(|| self.run_until(end, is_late))??,
        }
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.board.tiles.iter().map(|tile| u64::from(tile.population())).sum())
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let mut samples = Vec::with_capacity(blocks.size.area() as usize);
        for y in blocks.y..blocks.bottom() {
            let grains = |x: u32| self.board.grains(x << level, y << level);
            samples.extend((blocks.x..blocks.right()).map(grains));
        }
        Ok(samples)
    }
}

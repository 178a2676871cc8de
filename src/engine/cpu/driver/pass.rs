//! A pass steps every waking tile by a few generations, from the board into its other copy.
//! It can stop between blocks, and meanwhile the board is whole.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;

use super::job::PassJob;
use super::phases::PassKernels;
use super::sheets::Sheets;
use super::sleep::Sleep;
use super::store::SheetStore;
use super::task::Task;
use super::tiles::{BLOCK, CpuTileGrid, STRIPS};
use super::window::step_windows;
use crate::engine::cpu::kernel::MOST_SPREAD;
use crate::engine::cpu::vector::{Aligned, Path};
use crate::error::Result;

/// A thread takes several blocks at a time, so that the runs of quiet ones fill the lanes together
/// and a busy one is fetched while the one before it is stepped. Tasks shrink as the pass ends.
const TASK_TILES: RangeInclusive<usize> = BLOCK_TILES..=16 * BLOCK_TILES;
const BLOCK_TILES: usize = STRIPS * u32::BITS as usize;

pub struct Pass {
    pub depth: u32,
    /// Whether to find what has changed.
    surveys: bool,
    jobs: Vec<PassJob>,
    /// How many of them are done.
    done: usize,
    pub tiles: usize,
}

impl Pass {
    #[inline(always)]
    pub fn new(
        depth: u32,
        surveys: bool,
        grid: CpuTileGrid,
        sleep: &mut Sleep,
        other: &mut Sheets,
    ) -> Self {
        let mut jobs = Vec::with_capacity(sleep.blocks_awake());
        for (block, awake) in sleep.in_order() {
            let target = std::mem::take(other.entry(block));
            jobs.push(PassJob::new(block, *awake, grid.tiles(block), target));
        }
        sleep.clear();
        let tiles = jobs.iter().map(|job| job.tiles).sum();
        Self { depth, surveys, jobs, done: 0, tiles }
    }

    /// How many sheets the rest of the pass must allocate.
    pub fn new_sheets(&self) -> usize {
        self.jobs[self.done..].iter().filter(|job| job.target.cells().is_none()).count()
    }

    pub fn is_done(&self) -> bool {
        self.done == self.jobs.len()
    }

    /// Works until the pass is done or the deadline has passed, on a thread for each scratch.
    /// After an error the pass must be abandoned.
    pub fn work(
        &mut self,
        path: Path,
        store: &SheetStore,
        kernels: &PassKernels,
        scratches: &mut [Aligned],
        deadline: Option<Instant>,
    ) -> Result<()> {
        let (surveys, total, threads) = (self.surveys, self.jobs.len(), scratches.len());
        let (rule, typical) = (&store.arena.rule, self.tiles / total.max(1));
        let most = TASK_TILES.end() / kernels.cost(rule).div_ceil(MOST_SPREAD as usize);
        let mut least = *TASK_TILES.start();
        if let PassKernels::Runs(_) = kernels {
            // A window must be tall to repay its halo, so blocks go by columns and several at a time.
            let columns = store.grid.columns as usize;
            self.jobs[self.done..].sort_by_key(|job| job.block % columns);
            let blocks = (8 * rule.reach()).div_ceil(BLOCK.height).min(8) as usize;
            least = (blocks * BLOCK_TILES).min(self.tiles / (2 * threads - 1)).max(least);
        }
        let queue = Mutex::new(&mut self.jobs[self.done..]);
        let next_task = || {
            let mut queue = queue.lock().expect("no holder panics");
            let wanted = (queue.len() * typical / (2 * threads - 1)).min(most).max(least);
            let mut tiles = 0;
            let last = queue.iter().position(|job| {
                tiles += job.tiles;
                tiles >= wanted
            });
            let length = last.map_or(queue.len(), |last| last + 1);
            queue.split_off_mut(..length).filter(|task| !task.is_empty())
        };
        let work = |scratch: &mut Aligned| -> Result<()> {
            while let Some(jobs) = next_task() {
                match kernels {
                    PassKernels::Columns(kernels) => {
                        path.run(Task { store, kernels, draws: &[], surveys, jobs, scratch })?;
                    }
                    PassKernels::Chance(kernel, draws) => {
                        path.run(Task {
                            store,
                            kernels: &[kernel],
                            draws,
                            surveys,
                            jobs,
                            scratch,
                        })?;
                    }
                    PassKernels::Runs(counter) => {
                        step_windows(store, (counter, path), surveys, jobs, scratch)?;
                    }
                }
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
            }
            Ok(())
        };
        match scratches {
            [scratch] => work(scratch)?,
            _ => scratches.par_iter_mut().with_max_len(1).try_for_each(work)?,
        }
        self.done = total - queue.lock().expect("no holder panics").len();
        Ok(())
    }

    /// Gives the sheets back, wakes what the next pass must step, and frees deserted blocks.
    #[inline(always)]
    pub fn finish(mut self, sleep: &mut Sleep, sheets: &mut Sheets, other: &mut Sheets) {
        for &mut PassJob { block, ref awake, ref mut target, ref found, .. } in &mut self.jobs {
            std::mem::swap(other.entry(block), target);
            if self.surveys {
                sleep.spread(block, &found.changes);
                // The other copy will hold the pass's first generation. That is the one before
                // its last, or else the same as it wherever no change could reach.
                if self.depth > 1 {
                    sleep.mark_stale(block, awake.reached);
                }
                sleep.trust(block, awake.trusted);
            }
        }
        for &PassJob { block, .. } in self.jobs.iter().filter(|e| !sleep.is_awake(e.block)) {
            if (sheets[block].occupied | other[block].occupied).is_empty() {
                sheets.free(block);
                other.free(block);
            }
        }
    }

    /// Gives the sheets back, whatever has been written to them.
    pub fn abandon(self, sleep: &mut Sleep, other: &mut Sheets) {
        for PassJob { block, awake, stepped, mut target, .. } in self.jobs {
            target.occupied = target.occupied | stepped;
            *other.entry(block) = target;
            sleep.mark_reached(block, awake.reached);
            sleep.mark_stale(block, awake.tiles());
        }
    }
}

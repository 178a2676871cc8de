//! The GPU's driver: it owns textures, tiles, halos, edges, sleep and queueing, for any rule that
//! brings a kernel. `docs/internals/gpu.md` is the overview.

mod bands;
mod bindings;
mod draws;
pub(super) mod fit;
mod interleave;
mod layout;
mod plan;
mod program;
mod programs;
mod runs;
mod shape;
mod sleep;
mod source;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod tiles;
pub mod tune;
mod watch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bands::{Dispatch, Recorder};
use layout::Layout;
pub use layout::TextureLimits;
use program::Program;
use programs::Programs;
pub use programs::finish_compiling;
pub use shape::Shape;
use sleep::{Order, Sleep};
use store::BoardTextures;
use tune::Tuner;
use watch::{Watch, Watcher};

use super::Options;
use super::pacer::{self, Pace, Paced, Submission};
use super::survey::Resident;
use crate::engine::{Engine, MAX_LEVEL, debug_assert_alike, occupancy, write_soup};
use crate::error::Result;
use crate::gpu::{Gpu, Lap, Later, Stopwatch};
use crate::rule::Rule;
use crate::rule::kernel::Turns;
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, MAX_SIDE, Rect, Region, Size, Soup, Source};

/// Fewer cells than this are read back sooner than the device says which parts of them are empty.
const WORTH_SURVEYING: u64 = 1 << 22;

/// The side of the largest square two-state board that `adapter` holds, in whole multiples of
/// 1024. A discrete GPU does not say how much memory it has, so it may hold less.
pub fn largest_square(adapter: &wgpu::Adapter) -> u32 {
    let limits = TextureLimits::of(adapter);
    let fits =
        |&side: &u32| Layout::fit(Size::new(side, side), &Rule::life(), adapter, limits).is_ok();
    let sides: Vec<u32> = (1024..=MAX_SIDE).step_by(1024).collect();
    1024 * sides.partition_point(fits) as u32
}

/// Work that takes a dispatch for each band.
enum BandedJob {
    Step(Arc<Program>, Arc<[Dispatch]>),
    Watch(Watch),
}

/// What one submission holds.
#[derive(Clone, Copy, Default)]
struct Load {
    /// Its cost, in cell updates.
    updates: u64,
    has_steps: bool,
}

pub struct GpuDriver {
    options: Options,
    store: BoardTextures,
    stopwatch: Stopwatch,
    programs: Programs,
    generation: u64,
    /// `None` where every pass steps every tile.
    sleep: Option<Sleep>,
    /// The dispatches of the last step that left some tiles asleep.
    leased: Arc<[Dispatch]>,
    /// What the last watch saw, until sleep asks for it.
    report: Option<Later<Vec<Region>>>,
    /// A job with bands still to go, or a watch whose report has not been sent for; and its next band.
    unfinished: Option<(BandedJob, usize)>,
    /// For a cell update.
    pace: Pace,
}

impl GpuDriver {
    pub fn new(gpu: Gpu, options: Options, arena: Arena) -> Result<Self> {
        let limits = options.limits.unwrap_or_else(|| TextureLimits::of(&gpu.adapter));
        let layout = Layout::fit(arena.size, &arena.rule, &gpu.adapter, limits)?;
        let store = BoardTextures::new(gpu, arena, layout)?;
        let mut driver = Self {
            programs: Programs::new(&store.arena.rule, Self::best_shape(options, &store)),
            options,
            stopwatch: Stopwatch::new(&store.gpu),
            store,
            generation: 0,
            sleep: None,
            leased: Arc::default(),
            report: None,
            unfinished: None,
            pace: Pace::UNKNOWN,
        };
        driver.wake_all();
        Ok(driver)
    }

    fn best_shape(options: Options, store: &BoardTextures) -> Shape {
        let (gpu, size) = (&store.gpu, store.arena.size);
        let mut shape = (options.shape)
            .or_else(|| options.tuner?.tuned(&gpu.adapter, size))
            .unwrap_or_else(|| Shape::untuned(gpu.kind(), size));
        // No frame can come between the parts of a dispatch.
        if gpu.is_for_window {
            shape.dispatch_updates /= if gpu.is_software() { 16 } else { 8 };
        }
        shape
    }

    fn reshape(&mut self, shape: Shape) {
        let programs = Programs::new(&self.store.arena.rule, shape);
        if programs.shape != self.programs.shape {
            tracing::debug!(shape = %programs.shape, "the board takes another shape of kernel");
        }
        self.programs = programs;
        self.pace = Pace::UNKNOWN;
        self.wake_all();
    }

    fn wake_all(&mut self) {
        self.sleep =
            Sleep::new(&self.store.arena, self.programs.shape).filter(|_| self.options.sleep);
        self.unfinished = None;
    }

    /// Gives up a pass that has filled only some bands of the back textures.
    fn abandon_step(&mut self) {
        let step = self.unfinished.take_if(|(job, _)| matches!(job, BandedJob::Step(..)));
        if let (Some(_), Some(sleep)) = (step, &mut self.sleep) {
            sleep.abandon();
        }
    }

    /// The job to work on with at most `limit` generations to go, and its next band.
    fn next_job(&mut self, limit: u64) -> Result<(BandedJob, usize)> {
        if matches!(&self.unfinished, Some((BandedJob::Step(program, _), _)) if u64::from(program.generations) > limit)
        {
            self.abandon_step();
        }
        match (self.unfinished.take(), &self.sleep) {
            (Some((BandedJob::Watch(watch), band)), Some(sleep))
                if band == watch.dispatches.len() =>
            {
                self.report = Some(watch.changes(&self.store, sleep.grid));
            }
            (Some(job), _) => return Ok(job),
            (None, _) => {}
        }

        let store = &self.store;
        let pass = plan::next_pass(
            &self.programs.turns,
            self.programs.shape.depth,
            self.generation,
            limit,
        );
        let (number, program) = if self.options.interactive {
            self.programs.get_or_stand_in(store, &pass)?
        } else {
            self.programs.get(store, &pass)?
        };
        let mut bands = program.everywhere.clone();
        if let Some(sleep) = &mut self.sleep {
            let grid = sleep.grid;
            match sleep.next(number, program.generations) {
                Order::Watch(tiles) => {
                    self.report = None;
                    let watcher = Watcher::new(store, self.programs.shape)?;
                    return Ok((BandedJob::Watch(watcher.watch(store, &grid, tiles)), 0));
                }
                Order::Report => {
                    // If the watch could not be made or read, nothing is known of any tile.
                    match self.report.take().map(Later::wait) {
                        Some(Ok(changes)) => sleep.report(&changes),
                        failed => {
                            self.wake_all();
                            failed.transpose()?;
                        }
                    }
                    return self.next_job(limit);
                }
                Order::Step { tiles: Some(tiles), is_new } => {
                    if is_new {
                        self.leased = program.cutter.listed(store, &grid, tiles).into();
                    }
                    bands = self.leased.clone();
                }
                Order::Step { tiles: None, .. } => {}
            }
        }
        Ok((BandedJob::Step(program, bands), 0))
    }

    /// Records one band of `job`, if it has any. Returns whether more can follow at once.
    fn record(
        &mut self,
        recorder: &mut Recorder,
        (job, band): (BandedJob, usize),
        load: &mut Load,
    ) -> bool {
        /// About how many generations of a tile cost as much as watching it.
        const WATCH_COST: u64 = 4;
        let store = &self.store;
        match &job {
            BandedJob::Step(program, bands) => {
                if let Some(dispatch) = bands.get(band) {
                    if band == 0 {
                        recorder.fill_aprons(store);
                    }
                    program.record(recorder, store, dispatch, self.generation);
                    load.updates += dispatch.cells * u64::from(program.generations);
                    load.has_steps = true;
                }
                if band + 1 < bands.len() {
                    self.unfinished = Some((job, band + 1));
                } else {
                    self.store.flip();
                    self.generation += u64::from(program.generations);
                }
                // The device should have this to work on while the report is waited for.
                self.unfinished.is_some() || !self.sleep.as_ref().is_some_and(Sleep::needs_report)
            }
            BandedJob::Watch(watch) => {
                let bands = watch.dispatches.len();
                if let Some(dispatch) = watch.dispatches.get(band) {
                    watch.record(recorder, store, dispatch);
                    load.updates += dispatch.cells * WATCH_COST;
                }
                self.unfinished = Some((job, bands.min(band + 1)));
                // The report can be read only once the watch has been submitted.
                band + 1 < bands || load.updates == 0
            }
        }
    }

    fn tuner(&self) -> Option<&'static Tuner> {
        let is_tunable = !Shape::is_too_small_to_tune(self.store.arena.size);
        self.options.tuner.filter(|_| is_tunable && self.options.shape.is_none())
    }
}

impl Paced for GpuDriver {
    type Running = Lap;

    fn pace(&mut self) -> &mut Pace {
        &mut self.pace
    }

    fn submit(
        &mut self,
        end: u64,
        allowance: u64,
        _: Option<&Lap>,
    ) -> Result<Option<Submission<Lap>>> {
        const MOST_BANDS: u32 = 1024;
        if let Some(tuner) = self.tuner() {
            tuner.wait_for_trial();
        }
        let (mut recorder, mut load) =
            (Recorder::new(self.stopwatch.start("board passes")), Load::default());
        for _ in 0..MOST_BANDS {
            let job = match self.next_job(end - self.generation) {
                Ok(job) => job,
                // What is recorded has been counted, so it must run. The error comes again.
                Err(_) if load.updates > 0 => break,
                Err(error) => return Err(error),
            };
            let can_follow = self.record(&mut recorder, job, &mut load);
            if !can_follow || self.generation == end || load.updates >= allowance {
                break;
            }
        }
        let running = self.stopwatch.submit(recorder.into_encoder());
        // A watch leaves a lively tile early.
        Ok(Some(Submission { running, cost: load.updates, is_typical: load.has_steps }))
    }

    fn finish(&mut self, lap: Lap, since: Instant) -> Result<Duration> {
        lap.wait(since)
    }
}

impl Source for GpuDriver {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.store.resident().bounding_box_in(region)
    }
}

impl Engine for GpuDriver {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        // A new probability or seed needs no new kernel.
        let keeps_kernels = arena.edges == self.store.arena.edges
            && arena.rule.has_chance() == self.store.arena.rule.has_chance()
            && Turns::of(&arena.rule) == self.programs.turns;
        self.store.set_arena(arena);
        if keeps_kernels { self.wake_all() } else { self.reshape(self.programs.shape_for_life) }
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.abandon_step();
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.abandon_step();
        if let Some(sleep) = &mut self.sleep {
            sleep.edit(Region { x, y, size: cells.size() });
        }
        self.store.write(x, y, cells)
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.wake_all();
        if let Some(sleep) = &mut self.sleep {
            sleep.back_off();
        }
        if soup.is_mixed() {
            return write_soup(self, soup);
        }
        survey::fill_with_soup(&mut self.store, soup)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        let store = &self.store;
        for pass in plan::passes(
            &self.programs.turns,
            self.programs.shape.depth,
            self.generation,
            generations,
        ) {
            self.programs.get(store, &pass)?.1.warm_up(store)?;
        }
        if self.sleep.is_some() {
            Watcher::new(store, self.programs.shape)?.warm_up(store)?;
        }
        Ok(())
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        let size = self.store.arena.size;
        if size.area() < WORTH_SURVEYING {
            return Ok(vec![size.region()]);
        }
        let side = 1 << MAX_LEVEL;
        let [across, down] = size.sides().map(|cells: u32| cells.div_ceil(side));
        let shares = self.density(Region::new(0, 0, across, down), MAX_LEVEL)?;
        let block = |n: u32| Region::new(n % across * side, n / across * side, side, side);
        let populated = (0..).zip(shares).filter(|&(_, share)| share > 0);
        let blocks = populated.filter_map(|(n, _)| block(n).intersection(size.region()));
        Ok(occupancy::regions(blocks, size))
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (tuner, shape) = (self.tuner(), Self::best_shape(self.options, &self.store));
        if shape != self.programs.shape_for_life {
            self.reshape(shape);
        }
        let (start, longest) = (Instant::now(), self.store.gpu.longest_submission());
        let done = pacer::advance(self, limit, budget, longest)?;
        if let Some(tuner) = tuner {
            tuner.note_stepping(&self.store.gpu, start.elapsed());
        }
        Ok(done)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.store.resident().measure(Rect::EVERYWHERE)?.wait()?.population)
    }

    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        survey::tile_hashes(&self.store, tiles)
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.store.resident().density(blocks, level)
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.store.resident().sample(blocks, level)
    }

    fn resident(&self) -> Option<Resident> {
        Some(self.store.resident())
    }
}

//! Life-like and Generations rules: bit-sliced kernels over textures of packed cells.
//! `docs/engines/life-gpu.md` is the overview.

mod bands;
mod bindings;
mod interleave;
mod kernels;
mod layout;
mod plan;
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
pub use kernels::finish_compiling;
use kernels::{Kernel, Kernels};
use layout::Layout;
pub use layout::TextureLimits;
pub use shape::Shape;
use sleep::{Order, Sleep};
use store::Store;
use survey::Survey;
use tune::Tuner;
use watch::{Watch, Watcher};

use super::Options;
use super::survey::Resident;
use crate::engine::{Engine, MAX_LEVEL, debug_assert_alike, occupancy};
use crate::error::Result;
use crate::gpu::{Gpu, Lap, Later, Stopwatch};
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, MAX_SIDE, Rect, Region, Size, Soup, Source};

/// Fewer cells than this are read back sooner than the device says which parts of them are empty.
const WORTH_SURVEYING: u64 = 1 << 22;

/// The side of the largest square two-state board that `adapter` holds, in whole multiples of
/// 1024. A discrete GPU does not say how much memory it has, so it may hold less.
pub fn largest_square(adapter: &wgpu::Adapter) -> u32 {
    let limits = TextureLimits::of(adapter);
    let fits = |&side: &u32| Layout::fit(Size::new(side, side), 1, adapter, limits).is_ok();
    let sides: Vec<u32> = (1024..=MAX_SIDE).step_by(1024).collect();
    1024 * sides.partition_point(fits) as u32
}

/// Work that takes a dispatch for each band.
enum Job {
    Step(Arc<Kernel>, Arc<[Dispatch]>),
    Watch(Watch),
}

/// What one submission holds.
#[derive(Clone, Copy, Default)]
struct Load {
    /// Its cost, in cell updates.
    updates: u64,
    has_steps: bool,
}

pub struct LifeEngine {
    options: Options,
    store: Store,
    survey: Survey,
    stopwatch: Stopwatch,
    kernels: Kernels,
    generation: u64,
    /// `None` where every pass steps every tile.
    sleep: Option<Sleep>,
    watcher: Option<Watcher>,
    /// The dispatches of the last step that left some tiles asleep.
    leased: Arc<[Dispatch]>,
    /// What the last watch saw, until sleep asks for it.
    report: Option<Later<Vec<Region>>>,
    /// A job with bands still to go, or a watch whose report has not been sent for; and its next band.
    unfinished: Option<(Job, usize)>,
    /// The seconds that a cell update took lately.
    pace: f64,
}

impl LifeEngine {
    const UNKNOWN_PACE: f64 = 1.0;

    pub fn new(gpu: Gpu, options: Options, arena: Arena) -> Result<Self> {
        let limits = options.limits.unwrap_or_else(|| TextureLimits::of(&gpu.adapter));
        let layout = Layout::fit(arena.size, arena.rule.planes(), &gpu.adapter, limits)?;
        let store = Store::new(gpu, arena, layout)?;
        let mut life = Self {
            kernels: Kernels::new(&store.schedule, Self::best_shape(options, &store)),
            options,
            stopwatch: Stopwatch::new(&store.gpu),
            store,
            survey: Survey::new(),
            generation: 0,
            sleep: None,
            watcher: None,
            leased: Arc::default(),
            report: None,
            unfinished: None,
            pace: Self::UNKNOWN_PACE,
        };
        life.wake_all();
        Ok(life)
    }

    fn best_shape(options: Options, store: &Store) -> Shape {
        let (gpu, size) = (&store.gpu, store.arena.size);
        let mut shape = (options.shape)
            .or_else(|| options.tuner?.tuned(&gpu.adapter, size))
            .unwrap_or_else(|| Shape::untuned(gpu.kind(), size));
        // No frame can come between the parts of a dispatch.
        if gpu.is_for_window {
            shape.dispatch_updates /= if gpu.is_software() { 16 } else { 8 };
        }
        shape.for_planes(store.layout.planes)
    }

    fn reshape(&mut self, shape: Shape) {
        if shape != self.kernels.shape {
            tracing::debug!(%shape, "the board takes another shape of kernel");
            self.watcher = None;
        }
        self.kernels = Kernels::new(&self.store.schedule, shape);
        self.pace = Self::UNKNOWN_PACE;
        self.wake_all();
    }

    fn wake_all(&mut self) {
        self.sleep =
            Sleep::new(&self.store.arena, self.kernels.shape).filter(|_| self.options.sleep);
        self.unfinished = None;
    }

    /// Gives up a pass that has filled only some bands of the back textures.
    fn abandon_step(&mut self) {
        let step = self.unfinished.take_if(|(job, _)| matches!(job, Job::Step(..)));
        if let (Some(_), Some(sleep)) = (step, &mut self.sleep) {
            sleep.abandon();
        }
    }

    fn watcher<'a>(
        slot: &'a mut Option<Watcher>,
        store: &Store,
        shape: Shape,
    ) -> Result<&'a Watcher> {
        match slot {
            Some(watcher) => Ok(watcher),
            None => Ok(slot.insert(Watcher::new(store, shape)?)),
        }
    }

    /// The job to work on with at most `limit` generations to go, and its next band.
    fn next_job(&mut self, limit: u64) -> Result<(Job, usize)> {
        if matches!(&self.unfinished, Some((Job::Step(kernel, _), _)) if u64::from(kernel.generations) > limit)
        {
            self.abandon_step();
        }
        match (self.unfinished.take(), &self.sleep) {
            (Some((Job::Watch(watch), band)), Some(sleep)) if band == watch.dispatches.len() => {
                self.report = Some(watch.changes(&self.store, sleep.grid));
            }
            (Some(job), _) => return Ok(job),
            (None, _) => {}
        }

        let store = &self.store;
        let pass = plan::next_pass(&store.schedule, self.kernels.depth, self.generation, limit);
        let kernel = if self.options.interactive {
            self.kernels.get_or_stand_in(store, &pass)?
        } else {
            self.kernels.get(store, &pass)?
        };
        let mut bands = kernel.everywhere.clone();
        if let Some(sleep) = &mut self.sleep {
            let grid = sleep.grid;
            match sleep.next(kernel.number, kernel.generations) {
                Order::Watch(tiles) => {
                    self.report = None;
                    let watcher = Self::watcher(&mut self.watcher, store, self.kernels.shape)?;
                    return Ok((Job::Watch(watcher.watch(store, &grid, tiles)), 0));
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
                        self.leased = kernel.cutter.listed(store, &grid, tiles).into();
                    }
                    bands = self.leased.clone();
                }
                Order::Step { tiles: None, .. } => {}
            }
        }
        Ok((Job::Step(kernel, bands), 0))
    }

    /// Records one band of `job`, if it has any. Returns whether more can follow at once.
    fn record(
        &mut self,
        recorder: &mut Recorder,
        (job, band): (Job, usize),
        load: &mut Load,
    ) -> bool {
        /// About how many generations of a tile cost as much as watching it.
        const WATCH_COST: u64 = 4;
        let store = &self.store;
        match &job {
            Job::Step(kernel, bands) => {
                if let Some(dispatch) = bands.get(band) {
                    if band == 0 {
                        recorder.fill_aprons(store);
                    }
                    kernel.record(recorder, store, dispatch);
                    load.updates += dispatch.cells * u64::from(kernel.generations);
                    load.has_steps = true;
                }
                if band + 1 < bands.len() {
                    self.unfinished = Some((job, band + 1));
                } else {
                    self.store.flip();
                    self.generation += u64::from(kernel.generations);
                }
                // The device should have this to work on while the report is waited for.
                self.unfinished.is_some() || !self.sleep.as_ref().is_some_and(Sleep::needs_report)
            }
            Job::Watch(watch) => {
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

    /// Submits about `time` of work towards generation `end`.
    fn submit(&mut self, end: u64, time: Duration) -> Result<(Lap, Load)> {
        const MOST_BANDS: u32 = 1024;
        let (mut recorder, mut load) = (Recorder::timed(&self.stopwatch), Load::default());
        for _ in 0..MOST_BANDS {
            let job = match self.next_job(end - self.generation) {
                Ok(job) => job,
                // What is recorded has been counted, so it must run. The error comes again.
                Err(_) if load.updates > 0 => break,
                Err(error) => return Err(error),
            };
            let can_follow = self.record(&mut recorder, job, &mut load);
            if !can_follow || self.generation == end || self.estimate(load) >= time {
                break;
            }
        }
        Ok((self.stopwatch.submit(recorder.into_encoder()), load))
    }

    fn estimate(&self, load: Load) -> Duration {
        Duration::from_secs_f64(self.pace * load.updates as f64)
    }

    /// The pace may rise at once, but fall only by steps: a wait can end early by luck.
    /// So can a watch, which therefore says nothing of how fast the device is.
    fn learn_pace(&mut self, load: Load, took: Duration, slice: Duration) {
        let each = |time: Duration| time.as_secs_f64() / load.updates as f64;
        if load.has_steps {
            self.pace = each(took).max(self.pace.min(each(slice)) / 4.0);
        }
    }

    fn tuner(&self) -> Option<&'static Tuner> {
        let is_tunable = !Shape::is_too_small_to_tune(self.store.arena.size);
        self.options.tuner.filter(|_| is_tunable && self.options.shape.is_none())
    }
}

impl Source for LifeEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.store.resident().bounding_box_in(region)
    }
}

impl Engine for LifeEngine {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        self.store.set_arena(arena);
        self.reshape(self.kernels.shape);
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
        self.survey.fill_with_soup(&mut self.store, soup)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        let store = &self.store;
        for pass in plan::passes(&store.schedule, self.kernels.depth, self.generation, generations)
        {
            self.kernels.get(store, &pass)?.warm_up(store)?;
        }
        if self.sleep.is_some() {
            Self::watcher(&mut self.watcher, store, self.kernels.shape)?.warm_up(store)?;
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
        if shape != self.kernels.shape {
            self.reshape(shape);
        }
        let (start, first) = (Instant::now(), self.generation);
        let (slice, end) = ((budget / 2).min(self.store.gpu.longest_submission()), first + limit);
        let submit = |life: &mut Self| {
            if let Some(tuner) = tuner {
                tuner.wait_for_trial();
            }
            life.submit(end, slice)
        };
        let mut running = (limit > 0).then(|| submit(self)).transpose()?;
        let mut since = start;
        while let Some((lap, load)) = running {
            // The next submission is queued behind the running one, so the device never idles.
            let ahead = self.estimate(load).min(Duration::from_secs(1));
            let more = self.generation < end && start.elapsed() + ahead < budget;
            running = more.then(|| submit(self)).transpose()?;
            self.learn_pace(load, lap.wait(since)?, slice);
            since = Instant::now();
        }
        if let Some(tuner) = tuner {
            tuner.note_stepping(&self.store.gpu, start.elapsed());
        }
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.store.resident().measure(Rect::EVERYWHERE)?.wait()?.population)
    }

    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        self.survey.tile_hashes(&self.store, tiles)
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.store.resident().density(blocks, level)
    }

    fn resident(&self) -> Option<Resident> {
        Some(self.store.resident())
    }
}

//! Entropy of Life in blocks of 32 cells, each stepped as masks of bits, with atomics for what
//! groups share.

mod kernels;
mod store;
mod survey;

use std::cell::Cell;
use std::time::{Duration, Instant};

use kernels::{Dispatch, Kernels, Task};
use store::EntropyBuffers;
use wgpu::ComputePipeline;

use super::pacer::{self, Pace, Paced, Submission};
use super::survey::Resident;
use crate::engine::{Engine, Groups, Tally, Unit, debug_assert_alike};
use crate::error::Result;
use crate::gpu::{Gpu, Lap, Later, Stopwatch};
use crate::rule::Lattice;
use crate::rule::entropy::PLANES;
use crate::space::{Arena, Cells, Region, Source, groups};

/// The flags in a word of `units`.
const ALIVE: u32 = 1;
const GROUPED: u32 = 2;
const OUTSIDE: u32 = 4;

/// What is known of the board until it next changes.
#[derive(Clone, Copy, Default)]
struct Known {
    /// Whether `by_head` holds the groups' numbers.
    is_numbered: bool,
    population: Option<u64>,
}

pub struct EntropyEngine {
    store: EntropyBuffers,
    stopwatch: Stopwatch,
    generation: u64,
    /// The bands of blocks: for a generation that does not cool, and for one that does.
    bands: [Vec<Dispatch>; 2],
    /// How many dispatches of the next generation have been submitted.
    progress: Cell<usize>,
    /// Whether a write may have left a group with a head that is not one of its cells.
    is_headless: Cell<bool>,
    known: Cell<Known>,
    /// For a dispatch.
    pace: Pace,
}

impl EntropyEngine {
    pub fn new(gpu: Gpu, arena: Arena) -> Result<Self> {
        let store = EntropyBuffers::new(Kernels::new(gpu)?, arena)?;
        // A band is some milliseconds of work, so that a generation can be interrupted.
        let band = if store.gpu().is_software() { 1 << 14 } else { 1 << 19 };
        let task = |cools| Task { end: store.blocks(), cools, ..Task::default() };
        let bands = [0, 1].map(|cools| store.kernels.bands(task(cools), band));
        if store.arena.edges.is_masked() {
            store.fence();
        }
        store.gpu().check()?;
        Ok(Self {
            stopwatch: Stopwatch::new(store.gpu()),
            store,
            generation: 0,
            bands,
            progress: Cell::new(0),
            is_headless: Cell::new(false),
            known: Cell::default(),
            pace: Pace::UNKNOWN,
        })
    }

    fn learn(&self, change: impl FnOnce(&mut Known)) {
        let mut known = self.known.get();
        change(&mut known);
        self.known.set(known);
    }

    fn number_groups(&self) -> Result<()> {
        if !self.known.get().is_numbered {
            self.store.number_groups()?;
            self.learn(|known| known.is_numbered = true);
        }
        Ok(())
    }

    fn appoint_heads(&self) {
        if self.is_headless.take() {
            self.store.appoint_heads();
            self.learn(|known| known.is_numbered = false);
        }
    }

    /// Forgets the work towards the next generation.
    fn start_over(&mut self) {
        if self.progress.take() > 0 {
            let mut encoder = self.store.gpu().commands("entropy: clear the counts");
            for buffer in self.store.pairs.iter().chain([&self.store.counts]) {
                encoder.clear_buffer(buffer, 0, None);
            }
            self.store.gpu().submit(encoder);
        }
    }

    /// Submits what `encode` dispatches with the kernels of a generation, in one compute pass.
    fn submit_pass(&self, encode: impl FnOnce(&mut wgpu::ComputePass<'_>)) -> Lap {
        let mut encoder = self.stopwatch.start("entropy step");
        let mut pass = encoder.compute_pass("entropy step");
        pass.set_bind_group(0, &self.store.for_step, &[]);
        encode(&mut pass);
        drop(pass);
        self.stopwatch.submit(encoder)
    }

    /// The kernels that come before `settle`. None of them changes what the board shows.
    fn stages(&self) -> Vec<&ComputePipeline> {
        let step = &self.store.kernels.step;
        let warm = (self.store.rule().divorce > 0).then_some(step.named("warm"));
        [step.named("count"), step.named("live")].into_iter().chain(warm).collect()
    }
}

impl Paced for EntropyEngine {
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
        const MOST_DISPATCHES: u64 = 2048;
        let (rule, stages, mut generation) = (self.store.rule(), self.stages(), self.generation);
        let mut work = 0;
        let lap = self.submit_pass(|pass| {
            while generation < end && work < allowance.clamp(1, MOST_DISPATCHES) {
                let bands = &self.bands[usize::from(rule.cools(generation + 1))];
                let done = self.progress.take();
                if let Some(kernel) = stages.get(done / bands.len()) {
                    bands[done % bands.len()].run(pass, kernel);
                    self.progress.set(done + 1);
                    work += 1;
                } else {
                    bands
                        .iter()
                        .for_each(|band| band.run(pass, self.store.kernels.step.named("settle")));
                    self.known.take();
                    generation += 1;
                    work += bands.len() as u64;
                }
            }
        });
        self.generation = generation;
        Ok(Some(Submission { running: lap, cost: work, is_typical: true }))
    }

    fn finish(&mut self, lap: Lap, since: Instant) -> Result<Duration> {
        lap.wait(since)
    }
}

impl Source for EntropyEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.number_groups()?;
        let (mut cells, mut y) = (Cells::new(region.size, PLANES)?, 0);
        self.store.gather(region, 0, |states| {
            cells.pack_wide_row(y, states);
            y += 1;
        })?;
        Ok(cells)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.store.resident().bounding_box_in(region)
    }
}

impl Engine for EntropyEngine {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        self.start_over();
        let old = std::mem::replace(&mut self.store.arena, arena);
        self.store.upload_arena();
        if old.edges.is_masked() || self.store.arena.edges.is_masked() {
            self.store.fence();
        }
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.start_over();
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.start_over();
        if groups::any(cells) {
            self.number_groups()?;
            self.store.name_by_number();
        }
        self.known.take();
        self.is_headless.set(true);
        self.store.scatter(x, y, cells)
    }

    fn prepare(&mut self, _generations: u64) -> Result<()> {
        self.appoint_heads();
        // Some drivers compile a kernel only when it first runs.
        let nothing = self.store.kernels.dispatch(Task::default());
        let kernels = self.stages().into_iter().chain([self.store.kernels.step.named("settle")]);
        self.submit_pass(|pass| kernels.for_each(|k| nothing.run(pass, k)))
            .wait(Instant::now())
            .map(drop)
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if limit == 0 {
            return Ok(0);
        }
        self.appoint_heads();
        let done = pacer::advance(self, limit, budget, self.store.gpu().longest_submission())?;
        self.store.check_fault()?;
        Ok(done)
    }

    fn population(&self) -> Result<u64> {
        let known = self.known.get().population;
        let population = known.map_or_else(|| self.store.count_cells(ALIVE, ALIVE), Ok)?;
        self.learn(|known| known.population = Some(population));
        Ok(population)
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.number_groups()?;
        let mut samples = Vec::with_capacity(blocks.size.area() as usize);
        self.store.gather(blocks, level, |states| samples.extend_from_slice(states))?;
        Ok(samples)
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.store.resident().density(blocks, level)
    }

    fn resident(&self) -> Option<Resident> {
        Some(self.store.resident())
    }

    fn groups(&self) -> Option<&dyn Groups> {
        Some(self)
    }
}

impl Groups for EntropyEngine {
    fn tally(&self) -> Result<Later<Tally>> {
        self.learn(|known| known.is_numbered = false);
        Ok(self.store.tally())
    }

    /// Reads the count for the next generation, which is kept for that generation too.
    fn unit(&self, x: u32, y: u32) -> Result<Unit> {
        let (store, done) = (&self.store, self.progress.get());
        self.appoint_heads();
        let around = store.units_around(x, y)?;
        let unit = around[4];
        if unit & GROUPED == 0 {
            return Ok(lone_unit(&around, store.rule().lattice));
        }
        if let Some(rest @ [_, ..]) = self.bands[0].get(done..) {
            self.submit_pass(|pass| {
                rest.iter().for_each(|b| b.run(pass, store.kernels.step.named("count")))
            });
            self.progress.set(done + rest.len());
            store.check_fault()?;
        }
        let [dead, live] = store.fetch(&store.counts, 2 * (unit >> 2), 2, |c| [c[0], c[1]])?;
        let cells = store.count_cells(u32::MAX, unit)?;
        Ok(Unit { cells, neighbours: (dead + live).into(), live_neighbours: live.into() })
    }
}

/// The cell in the middle of the 3 × 3 units `around`, which is in no group.
fn lone_unit(around: &[u32], lattice: Lattice) -> Unit {
    let mut distinct: Vec<u32> = Vec::new();
    for &[dx, dy] in lattice.neighbours().iter().filter(|_| around[4] != OUTSIDE) {
        let other = around[(4 + 3 * dy + dx) as usize];
        if other & GROUPED == 0 || !distinct.contains(&other) {
            distinct.push(other);
        }
    }
    let live_neighbours = distinct.iter().map(|other| u64::from(other & ALIVE)).sum();
    Unit { cells: 1, neighbours: distinct.len() as u64, live_neighbours }
}

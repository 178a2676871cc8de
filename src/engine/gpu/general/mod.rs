//! The GPU engine of rule tables, Larger than Life and rules with marks: a generation a dispatch,
//! over bit planes in two buffers. A family brings a [`Program`].

mod program;
mod store;

use std::time::{Duration, Instant};

use bytemuck::{bytes_of, cast_slice};
use program::Program;
use store::{LABEL, Store, Task, storage};
use wgpu::{BindGroup, BindingType, Buffer, BufferUsages, ComputePipeline};

use super::survey::Resident;
use crate::engine::{Engine, debug_assert_alike};
use crate::error::{Error, Result};
use crate::gpu::layout::{self, RESULTS, TABLE, UNIFORM};
use crate::gpu::{Gpu, compute_pass};
use crate::space::{Arena, Cells, Rect, Region, Source};

const BINDINGS: &[BindingType] = &[UNIFORM, TABLE, RESULTS, TABLE, TABLE, RESULTS];
const WORKGROUP: [u32; 2] = [16, 8];
const LONGEST_SUBMISSION: Duration = Duration::from_millis(20);
const MOST_GENERATIONS: u64 = 1024;
/// This keeps within 65,535 workgroups.
const MOST_ROWS: u32 = 1 << 18;
/// Mesa's software driver silently ends an invocation's loops after 65,535 rounds.
const MOST_SOFTWARE_ROUNDS: u64 = 60_000;

/// What steps one rule on one kind of edge.
struct Kernels {
    step: ComputePipeline,
    /// With its number of workgroups.
    pad: Option<(ComputePipeline, [u32; 2])>,
    /// The rows that a workgroup makes.
    rows: u32,
    /// For stepping from each of the two boards.
    tasks: [Buffer; 2],
    groups: [BindGroup; 2],
}

impl Kernels {
    fn new(store: &Store) -> Result<Self> {
        let Store { gpu, arena, .. } = store;
        let program = Program::of(&arena.rule);
        if gpu.is_software() && program.rounds > MOST_SOFTWARE_ROUNDS {
            let cause = "cannot run loops as long as this neighbourhood needs; use --engine cpu";
            return Err(Error::Device(format!("{} {cause}", gpu.name())));
        }
        let pipeline_layout = layout::pipeline(gpu, LABEL, &[BINDINGS]);
        let compile = |source: &str| gpu.compute_pipeline(LABEL, source, &pipeline_layout);
        // As `pitch` and `pad` have them in the shader.
        let reach = arena.rule.reach();
        let (pitch, rows) =
            (Task::whole(arena).stride + 2 * reach.div_ceil(32) + 2, arena.size.height + 2 * reach);
        let (pad, padded_bytes) = match &program.pad {
            Some((source, planes)) => {
                let groups = [pitch.div_ceil(WORKGROUP[0]), rows.div_ceil(4 * WORKGROUP[1])];
                (Some((compile(source)?, groups)), 4 * u64::from(pitch * planes) * u64::from(rows))
            }
            None => (None, 4),
        };
        let padded = storage(gpu, arena, padded_bytes)?;
        let spans: Vec<[u32; 2]> = arena.spans().map(|span| [span.start, span.end]).collect();
        let spans = gpu.buffer_of(LABEL, cast_slice(&spans), BufferUsages::STORAGE);
        let rule = gpu.buffer_of(LABEL, cast_slice(&program.numbers), BufferUsages::STORAGE);
        let tasks = [0, 1]
            .map(|_| gpu.buffer_of(LABEL, bytes_of(&Task::whole(arena)), BufferUsages::UNIFORM));
        let groups = [0, 1].map(|from: usize| {
            let buffers = [
                &tasks[from],
                &store.boards[from],
                &store.boards[1 - from],
                &spans,
                &rule,
                &padded,
            ];
            gpu.bind(
                LABEL,
                &layout::group(gpu, LABEL, BINDINGS),
                &buffers.map(Buffer::as_entire_binding),
            )
        });
        let step = compile(&program.step)?;
        Ok(Self { step, pad, rows: program.rows * WORKGROUP[1], tasks, groups })
    }
}

pub struct GeneralEngine {
    store: Store,
    /// `None` after the arena has changed, until the next step.
    kernels: Option<Kernels>,
    generation: u64,
    /// How much of the next generation is made.
    rows_done: u32,
    /// The seconds that a row took lately.
    pace: f64,
}

impl GeneralEngine {
    pub fn new(gpu: Gpu, arena: Arena) -> Result<Self> {
        let store = Store::new(gpu, arena)?;
        let kernels = Some(Kernels::new(&store)?);
        Ok(Self { store, kernels, generation: 0, rows_done: 0, pace: 1e-3 })
    }

    /// Makes the next `rows` rows, of each of `generations`, in one submission. More than one
    /// generation must be whole ones.
    fn run(&mut self, rows: u32, generations: u64) -> Result<()> {
        let kernels = match self.kernels.take() {
            Some(kernels) => kernels,
            None => Kernels::new(&self.store)?,
        };
        let kernels = self.kernels.insert(kernels);
        let Store { gpu, arena, front, .. } = &self.store;
        let (top, bottom) = (self.rows_done, (self.rows_done + rows).min(arena.size.height));
        let submission = gpu.guarded(|| {
            // A rule has one turn or two, so each board always meets the same one.
            for ahead in 0..2 {
                let turn =
                    (self.generation.wrapping_add(ahead as u64) % arena.rule.period()) as u32;
                let task = Task { top, bottom, turn, ..Task::whole(arena) };
                gpu.queue.write_buffer(&kernels.tasks[front ^ ahead], 0, bytes_of(&task));
            }
            let mut encoder = gpu.encoder(LABEL);
            let mut pass = compute_pass(LABEL, &mut encoder);
            for ahead in 0..generations as usize {
                pass.set_bind_group(0, &kernels.groups[front ^ (ahead % 2)], &[]);
                if let Some((pad, [across, down])) = kernels.pad.as_ref().filter(|_| top == 0) {
                    pass.set_pipeline(pad);
                    pass.dispatch_workgroups(*across, *down, 1);
                }
                pass.set_pipeline(&kernels.step);
                let across = arena.size.width.div_ceil(32 * WORKGROUP[0]);
                pass.dispatch_workgroups(across, (bottom - top).div_ceil(kernels.rows), 1);
            }
            drop(pass);
            gpu.submit(encoder)
        })?;
        gpu.wait(submission)?;
        self.rows_done = bottom % arena.size.height;
        if self.rows_done == 0 {
            self.generation += generations;
            self.store.front ^= (generations % 2) as usize;
        }
        Ok(())
    }
}

impl Source for GeneralEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.store.resident().bounding_box_in(region)
    }
}

impl Engine for GeneralEngine {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        if arena != self.store.arena {
            self.store.arena = arena;
            self.kernels = None;
            self.rows_done = 0;
            self.pace = 1e-3;
        }
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
        self.rows_done = 0;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.rows_done = 0;
        self.store.write(Region { x, y, size: cells.size() }, cells)
    }

    /// A software driver compiles a kernel when it first runs, so it makes a row that never shows.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        self.rows_done = 0;
        if self.store.arena.size.height > 1 {
            self.run(1, 1)?;
            self.rows_done = 0;
        }
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        let (end, height) = (first.saturating_add(limit), self.store.arena.size.height);
        while self.generation < end {
            // A sliver of the budget would be all overhead, and spoil the pace.
            let time =
                budget.saturating_sub(start.elapsed()).max(budget / 4).min(LONGEST_SUBMISSION);
            let least = self.kernels.as_ref().map_or(1, |kernels| kernels.rows);
            let allowed = ((time.as_secs_f64() / self.pace) as u64).max(least.into());
            let rows = allowed.min((height - self.rows_done).min(MOST_ROWS).into()) as u32;
            let whole =
                (allowed / u64::from(height)).min(MOST_GENERATIONS).min(end - self.generation);
            let generations = if rows == height { whole } else { 1 };
            let began = Instant::now();
            self.run(rows, generations)?;
            // The pace may rise at once, but fall only by steps: a submission can be short by luck.
            let made = f64::from(rows) * generations as f64;
            self.pace = (began.elapsed().as_secs_f64() / made).max(self.pace / 4.0);
            if start.elapsed() >= budget {
                break;
            }
        }
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.store.resident().measure(Rect::EVERYWHERE)?.wait()?.population)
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

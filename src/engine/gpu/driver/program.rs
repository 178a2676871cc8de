//! The pipelines that make one pass, and what they read beside the board.

use std::sync::Arc;

use bytemuck::cast_slice;
use wgpu::{BindingType, Buffer, BufferUsages, ComputePipeline};

use super::bands::{Cutter, Dispatch, Recorder};
use super::bindings::{self, BAND, BOARD, RESULTS, TABLE, UNIFORMS};
use super::fit::budget;
use super::runs::RunSums;
use super::shape::Shape;
use super::source::{Rim, for_piles, source};
use super::store::BoardTextures;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, WorkgroupMemory, check_memory};
use crate::rule::circuit::Effort;
use crate::rule::kernel::{Kernel, Turn};
use crate::space::Arena;

/// No invocation may go round its loops more often. Mesa's software driver silently ends them after
/// 65,535 rounds, and on a real GPU the system's watchdog would come near.
const MOST_ROUNDS: u64 = 60_000;

/// A table that has no diagram gets a circuit of any size, which a driver could compile for hours.
const MOST_OPERATIONS: usize = 20_000;

/// All that it takes to compile a pass, on any thread.
pub struct Recipe {
    pass: Vec<Turn>,
    arena: Arena,
    effort: Effort,
    shape: Shape,
}

/// A compiled pass: one pipeline, or three for sums of runs.
#[derive(Clone)]
pub struct Compiled {
    pipelines: Vec<ComputePipeline>,
    /// What makes its first generation.
    kernel: Arc<Kernel>,
    generations: u32,
}

/// Group 2, which has what `kernel` reads beside the board.
fn own_bindings(kernel: &Kernel) -> &'static [BindingType] {
    match kernel {
        Kernel::Circuit(circuit) if circuit.draws.is_empty() => &[],
        Kernel::Circuit(_) => &[UNIFORMS],
        Kernel::Piles(_) => &[],
        Kernel::Diagram(_) => &[TABLE],
        Kernel::Runs(..) => &[TABLE, RESULTS, RESULTS],
    }
}

impl Recipe {
    /// `shape` has been fitted to the turns of `pass`.
    pub fn new(arena: &Arena, shape: Shape, pass: Vec<Turn>) -> Self {
        // The window waits for the kernel of a single generation.
        let is_hurried = pass.len() == 1 || Shape::is_too_small_to_tune(arena.size);
        let effort = if is_hurried { Effort::Quick } else { Effort::Thorough };
        Self { pass, arena: arena.clone(), effort, shape }
    }

    fn kernel(&self, turn: &Turn) -> Arc<Kernel> {
        // The shape was fitted to the quick kernel, so another must be of the same kind.
        let quick = Kernel::of(turn, budget(Effort::Quick));
        let best = Kernel::of(turn, budget(self.effort));
        if matches!(*best, Kernel::Circuit(_)) { best } else { quick }
    }

    /// The text of each pipeline, and the first generation's kernel.
    pub fn sources(&self, gpu_name: &str) -> Result<(Vec<String>, Arc<Kernel>)> {
        let stages: Vec<Arc<Kernel>> = self.pass.iter().map(|turn| self.kernel(turn)).collect();
        let Arena { rule, edges, .. } = &self.arena;
        let refuse = |what: &str| {
            Err(Error::Device(format!("{gpu_name} cannot step {what}; use --engine cpu")))
        };
        let sources = match &*stages[0] {
            Kernel::Circuit(circuit) if circuit.operations() > MOST_OPERATIONS => {
                return refuse("a table that is both so long and so intricate");
            }
            Kernel::Diagram(diagram) if 128 * diagram.roots.len() as u64 > MOST_ROUNDS => {
                return refuse("a table that is both so long and so intricate");
            }
            Kernel::Circuit(_) | Kernel::Diagram(_) => {
                vec![source(&stages, rule, Rim::of(&self.arena, self.shape), self.shape)]
            }
            Kernel::Piles(lattice) => vec![for_piles(*lattice, edges.wraps(), self.shape)],
            Kernel::Runs(ranged, turn) => {
                let sums = RunSums::new(ranged, *turn);
                if sums.rounds() > MOST_ROUNDS {
                    return refuse("a neighbourhood that is both so wide and so irregular");
                }
                sums.sources(rule.planes(), edges.wraps(), self.shape).into()
            }
        };
        Ok((sources, stages[0].clone()))
    }

    pub fn compile(&self, gpu: &Gpu) -> Result<Compiled> {
        let (sources, kernel) = self.sources(&gpu.name())?;
        let mut groups = vec![BOARD, BAND];
        groups.extend(Some(own_bindings(&kernel)).filter(|own| !own.is_empty()));
        let layout = bindings::pipeline(gpu, "step", &groups);
        let label = format!("board step of {} generations, {}", self.pass.len(), self.shape);
        let compile = |source: &String| {
            // A sandpile has few kernels, and comes back to them whenever grains are poured.
            if self.arena.rule.kind().topples() {
                return gpu.kept_pipeline_with(
                    &label,
                    source.clone(),
                    &groups,
                    WorkgroupMemory::Undefined,
                );
            }
            gpu.compute_pipeline_with(&label, source, &layout, WorkgroupMemory::Undefined)
        };
        let pipelines = sources.iter().map(compile).collect::<Result<_>>()?;
        Ok(Compiled { pipelines, kernel, generations: self.pass.len() as u32 })
    }
}

/// A compiled pass, ready to go over one board.
pub struct Program {
    pub generations: u32,
    pipelines: Vec<ComputePipeline>,
    own_group: Option<wgpu::BindGroup>,
    has_draws: bool,
    sums: Option<RunSums>,
    workgroup: u32,
    pub cutter: Cutter,
    /// A pass over every tile.
    pub everywhere: Arc<[Dispatch]>,
}

impl Program {
    /// `compiled` must come from a [`Recipe`] for `shape`.
    pub fn new(compiled: Compiled, store: &BoardTextures, shape: Shape) -> Result<Self> {
        let (Compiled { pipelines, kernel, generations }, gpu) = (compiled, &store.gpu);
        let spread = generations * store.arena.rule.reach();
        let (mut cutter, mut sums) = (Cutter::for_stepping(shape, generations), None);
        let table = |numbers: &[u8]| gpu.buffer_of("rule", numbers, BufferUsages::STORAGE);
        let buffers: Vec<Buffer> = match &*kernel {
            Kernel::Circuit(_) | Kernel::Piles(_) => Vec::new(),
            Kernel::Diagram(diagram) => {
                vec![table(cast_slice(&[&diagram.entries[..], &diagram.roots].concat()))]
            }
            Kernel::Runs(rule, turn) => {
                let sums = sums.insert(RunSums::new(rule, *turn));
                cutter = cutter.with_low_bands(&store.layout);
                let rows = cutter.tallest_band(&store.layout, shape.rows);
                let padded = sums.digits() * sums.padded_texels(store.layout.texels);
                let padded = scratch(gpu, 16 * u64::from(padded) * u64::from(rows + 2 * spread))?;
                let verdicts = scratch(gpu, 32 * u64::from(store.layout.texels) * u64::from(rows))?;
                vec![table(cast_slice(&sums.numbers())), padded, verdicts]
            }
        };
        let own_group = (!buffers.is_empty()).then(|| {
            let resources: Vec<_> = buffers.iter().map(Buffer::as_entire_binding).collect();
            gpu.bind("rule", &bindings::group(gpu, "rule", own_bindings(&kernel)), &resources)
        });
        let tile_rows = |rows: u32| match sums {
            Some(_) => shape.rows.min(rows),
            None => shape.tile_rows(store.layout.texels, rows, spread),
        };
        let everywhere = cutter.all(store, tile_rows).into();
        Ok(Self {
            generations,
            pipelines,
            has_draws: own_group.is_none() && !own_bindings(&kernel).is_empty(),
            own_group,
            sums,
            workgroup: shape.workgroup,
            cutter,
            everywhere,
        })
    }

    /// For the pass that starts from `generation`.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        store: &BoardTextures,
        dispatch: &Dispatch,
        generation: u64,
    ) {
        let mut groups = vec![store.group(dispatch.slab), &dispatch.group];
        groups.extend(&self.own_group);
        let (table, offset) = self.has_draws.then(|| store.draws(generation)).unzip();
        groups.extend(&table);
        let Some(sums) = &self.sums else {
            return recorder.dispatch(
                &self.pipelines[0],
                &groups,
                offset.as_slice(),
                [dispatch.workgroups, 1],
            );
        };
        let band = dispatch.band;
        let invocations = [
            [
                sums.padded_texels(store.layout.texels),
                band.end_row - band.first_row + 2 * sums.reach(),
            ],
            [4 * band.tiles, if sums.is_square() { 1 } else { band.tile_rows }],
            [band.tiles, band.tile_rows],
        ];
        for (pipeline, [across, down]) in self.pipelines.iter().zip(invocations) {
            recorder.dispatch(pipeline, &groups, &[], [across.div_ceil(self.workgroup), down]);
        }
    }

    /// Some drivers finish compiling only at the first dispatch.
    pub fn warm_up(&self, store: &BoardTextures) -> Result<()> {
        let mut recorder = Recorder::new(store.gpu.commands("board passes"));
        self.cutter.idle(store).iter().for_each(|band| self.record(&mut recorder, store, band, 0));
        recorder.run(store)
    }
}

/// Room to work in, unless the device cannot bind or hold so many `bytes`.
fn scratch(gpu: &Gpu, bytes: u64) -> Result<Buffer> {
    let (what, limits) = (|| "a band of the board".to_string(), gpu.device.limits());
    let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    if bytes > most {
        let holder = format!("one buffer of {}", gpu.name());
        return Err(Error::Memory { what: what(), needed: bytes, holder, available: most });
    }
    check_memory(&gpu.adapter.get_info(), bytes, what)?;
    gpu.attempt_board(&what(), bytes, || {
        gpu.zeroed_buffer("sums of runs", bytes, BufferUsages::STORAGE)
    })
}

//! Compiles stepping kernels when they are first needed, and keeps them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::bands::{Cutter, Dispatch, Recorder};
use super::bindings::{self, BAND, BOARD};
use super::layout::Layout;
use super::shape::Shape;
use super::source::{Rim, source};
use super::store::Store;
use crate::error::Result;
use crate::gpu::{Gpu, WorkgroupMemory};
use crate::rule::circuit::{Circuit, Effort, Target};
use crate::rule::{Rule, Schedule, Transition};
use crate::space::{Arena, Edges};

/// What makes one pass.
pub struct Kernel {
    /// Its place among its [`Kernels`].
    pub number: usize,
    pub generations: u32,
    pipeline: wgpu::ComputePipeline,
    pub cutter: Cutter,
    /// A pass over every tile.
    pub everywhere: Arc<[Dispatch]>,
}

impl Kernel {
    /// `pipeline` must come from a [`Recipe`] of `generations` stages for `shape`.
    pub fn new(
        pipeline: wgpu::ComputePipeline,
        store: &Store,
        shape: Shape,
        generations: u32,
    ) -> Self {
        let cutter = Cutter::for_stepping(shape, generations);
        let tile_rows = |rows: u32| shape.tile_rows(store.layout.texels, rows, generations);
        Self {
            number: 0,
            generations,
            pipeline,
            cutter,
            everywhere: cutter.all(store, tile_rows).into(),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, store: &Store, band: &Dispatch) {
        recorder.dispatch(&self.pipeline, &[store.group(band.slab), &band.group], band.workgroups);
    }

    /// Some drivers finish compiling only at the first dispatch.
    pub fn warm_up(&self, store: &Store) -> Result<()> {
        let mut recorder = Recorder::new(store);
        self.cutter.idle(store).iter().for_each(|band| self.record(&mut recorder, store, band));
        recorder.run(store)
    }
}

/// All that it takes to compile a kernel, on any thread.
pub struct Recipe {
    pass: Vec<Transition>,
    states: u16,
    effort: Effort,
    rim: Rim,
    shape: Shape,
}

/// A circuit for each generation of `pass`. Those of one transition are the same one.
pub fn stages(pass: &[Transition], states: u16, effort: Effort) -> Vec<Arc<Circuit>> {
    let mut circuits: HashMap<Transition, Arc<Circuit>> = HashMap::new();
    let stage = |transition: &Transition| {
        let make = || Arc::new(Circuit::of(transition, states, Target::TwoInputs, effort));
        circuits.entry(*transition).or_insert_with(make).clone()
    };
    pass.iter().map(stage).collect()
}

impl Recipe {
    pub fn new(arena: &Arena, shape: Shape, pass: &[Transition]) -> Self {
        // The window waits for the kernel of a single generation.
        let is_hurried = pass.len() == 1 || Shape::is_too_small_to_tune(arena.size);
        let effort = if is_hurried { Effort::Quick } else { Effort::Thorough };
        let (states, rim) = (arena.rule.states(), Rim::of(arena, shape));
        Self { pass: pass.to_vec(), states, effort, rim, shape }
    }

    pub fn compile(&self, gpu: &Gpu) -> Result<wgpu::ComputePipeline> {
        let layout = bindings::pipeline(gpu, "life step", &[BOARD, BAND]);
        let label = format!("life step of {} generations, {}", self.pass.len(), self.shape);
        let stages = stages(&self.pass, self.states, self.effort);
        let source = source(&stages, self.rim, self.shape);
        gpu.compute_pipeline_with(&label, &source, &layout, WorkgroupMemory::Undefined)
    }

    /// Mesa's software driver compiles on the queue, which would hold up the board or the frames.
    /// Running the kernel on a device of its own leaves the result in the driver's disk cache.
    fn rehearse(&self, gpu: &Gpu, miniature: Layout) -> Result<()> {
        let gpu = Gpu::open(&gpu.adapter)?;
        let arena = Arena { size: miniature.size, rule: Rule::life(), edges: Edges::Dead };
        let store = Store::new(gpu.clone(), arena, miniature)?;
        Kernel::new(self.compile(&gpu)?, &store, self.shape, self.pass.len() as u32).warm_up(&store)
    }
}

/// Held while a kernel compiles in the background: one at a time leaves cores for the board.
static BACKGROUND: Mutex<()> = Mutex::new(());

/// Waits for the background compiler. A process that exits under it can crash in the driver.
pub fn finish_compiling() {
    drop(BACKGROUND.lock());
}

/// Where a background compilation leaves its pipeline, or `None` if it failed.
type Slot = Arc<OnceLock<Option<wgpu::ComputePipeline>>>;

/// The kernels for one rule and kind of edges. A pass is named by its transitions.
pub struct Kernels {
    pub shape: Shape,
    /// The most generations in one pass.
    pub depth: u32,
    ready: HashMap<Vec<Transition>, Arc<Kernel>>,
    compiling: Option<(Vec<Transition>, Slot)>,
}

impl Kernels {
    pub fn new(schedule: &Schedule, shape: Shape) -> Self {
        let transitions: Vec<Transition> =
            schedule.phases().iter().map(|phase| phase.transition).collect();
        let circuits = stages(&transitions, schedule.states(), Effort::Quick).into_iter();
        let depth = circuits.map(|circuit| shape.depth_for(&circuit)).min().unwrap_or(1);
        Self { shape, depth, ready: HashMap::new(), compiling: None }
    }

    fn keep(
        &mut self,
        store: &Store,
        pass: &[Transition],
        pipeline: wgpu::ComputePipeline,
    ) -> Arc<Kernel> {
        let number = self.ready.len();
        let kernel =
            || Kernel { number, ..Kernel::new(pipeline, store, self.shape, pass.len() as u32) };
        self.ready.entry(pass.to_vec()).or_insert_with(|| Arc::new(kernel())).clone()
    }

    /// The kernel for `pass`, compiled now if need be.
    pub fn get(&mut self, store: &Store, pass: &[Transition]) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.ready.get(pass) {
            return Ok(kernel.clone());
        }
        let recipe = Recipe::new(&store.arena, self.shape, pass);
        if store.gpu.is_software() && store.gpu.is_for_window {
            recipe.rehearse(&store.gpu, store.layout.miniature())?;
        }
        let pipeline = recipe.compile(&store.gpu)?;
        Ok(self.keep(store, pass, pipeline))
    }

    /// The kernel for `pass` if it is ready. Otherwise it compiles in the background, and this
    /// gives the kernel for the pass's first generation, which compiles in a moment.
    pub fn get_or_stand_in(&mut self, store: &Store, pass: &[Transition]) -> Result<Arc<Kernel>> {
        if let Some((done, slot)) = self.compiling.take_if(|(_, slot)| slot.get().is_some()) {
            match slot.get().cloned().flatten() {
                Some(pipeline) => drop(self.keep(store, &done, pipeline)),
                // Trying again here brings the error to the caller.
                None => drop(self.get(store, &done)?),
            }
        }
        if pass.len() == 1 || self.ready.contains_key(pass) {
            return self.get(store, pass);
        }
        if self.compiling.is_none() {
            let recipe = Recipe::new(&store.arena, self.shape, pass);
            let (gpu, miniature) = (store.gpu.clone(), store.layout.miniature());
            let slot = Slot::default();
            let wanted = Arc::downgrade(&slot);
            std::thread::spawn(move || {
                let _turn = BACKGROUND.lock();
                if let Some(slot) = wanted.upgrade() {
                    let rehearsed =
                        if gpu.is_software() { recipe.rehearse(&gpu, miniature) } else { Ok(()) };
                    slot.get_or_init(|| rehearsed.and_then(|()| recipe.compile(&gpu)).ok());
                }
                drop(gpu);
            });
            self.compiling = Some((pass.to_vec(), slot));
        }
        self.get(store, &pass[..1])
    }
}

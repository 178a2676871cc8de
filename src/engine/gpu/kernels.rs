//! Compiles stepping kernels when they are first needed, and keeps them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferBindingType, BufferUsages};

use super::life::{self, Rim};
use super::shape::Shape;
use super::store::{Layout, Store, buffer_binding, layouts};
use crate::board::{Edges, Size, World};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::rule::circuit::Circuit;
use crate::rule::{Rule, Transition};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Band {
    pub first_row: u32,
    pub end_row: u32,
    pub tile_rows: u32,
    pub unused: u32,
}

/// One pass over the board, as a dispatch for each band.
pub struct Kernel {
    pub generations: u64,
    pipeline: wgpu::ComputePipeline,
    /// Group 1 and the number of workgroups, for each band.
    bands: Vec<(wgpu::BindGroup, u32)>,
}

impl Kernel {
    pub fn bands(&self) -> usize {
        self.bands.len()
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, board: &wgpu::BindGroup, band: usize) {
        let (group, workgroups) = &self.bands[band];
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, board, &[]);
        pass.set_bind_group(1, group, &[]);
        pass.dispatch_workgroups(*workgroups, 1, 1);
    }

    /// Some drivers finish compiling only at the first dispatch. This one spoils the back
    /// texture, and changes nothing else.
    pub fn warm_up(&self, store: &Store) -> Result<()> {
        let mut encoder = store.gpu.encoder();
        self.dispatch(&mut encoder.begin_compute_pass(&Default::default()), store.group(), 0);
        store.gpu.wait(store.gpu.submit(encoder))
    }
}

/// All that it takes to compile a kernel, on any thread.
#[derive(Clone)]
struct Recipe {
    stages: Vec<Arc<Circuit>>,
    rim: Rim,
    shape: Shape,
    tiles_across: u32,
    height: u32,
}

impl Recipe {
    fn compile(&self, gpu: &Gpu) -> Result<Kernel> {
        let (group, layout) = layouts(gpu, &[buffer_binding(0, BufferBindingType::Uniform, false)]);
        let source = life::source(&self.stages, self.rim, self.shape);
        let pipeline = gpu.compute_pipeline("life", &source, &layout)?;
        let bands = (self.bands().into_iter())
            .map(|band| {
                let uniform = gpu.buffer_of(bytemuck::bytes_of(&band), BufferUsages::UNIFORM);
                let tiles =
                    (band.end_row - band.first_row).div_ceil(band.tile_rows) * self.tiles_across;
                (
                    gpu.bind(&group, &[uniform.as_entire_binding()]),
                    tiles.div_ceil(self.shape.workgroup),
                )
            })
            .collect();
        Ok(Kernel { generations: self.stages.len() as u64, pipeline, bands })
    }

    /// Mesa's software driver compiles on the queue, which would hold up the board for seconds.
    /// Running the kernel on a device of its own leaves the result in the driver's disk cache.
    fn rehearse(&self, gpu: &Gpu, layout: Layout) -> Result<()> {
        let gpu = Gpu::open(&gpu.adapter)?;
        let world = World { size: Size::new(1, 1), rule: Rule::life(), edges: Edges::Dead };
        let store = Store::new(gpu.clone(), world, layout.miniature())?;
        Self { tiles_across: 1, height: 1, ..self.clone() }.compile(&gpu)?.warm_up(&store)
    }

    fn bands(&self) -> Vec<Band> {
        const MAX_WORKGROUPS: u64 = 65_535;
        let (shape, depth) = (self.shape, self.stages.len() as u32);
        // Below 4 × depth rows, warming up would be more than a third of the work.
        let tiles_down = shape.tiles_wanted.div_ceil(self.tiles_across);
        let tile_rows = self.height.div_ceil(tiles_down).max(4 * depth).min(shape.rows);
        let tile_updates = u64::from(shape.texels * 128 * tile_rows * depth);
        let tiles = (shape.dispatch_updates / tile_updates)
            .min(MAX_WORKGROUPS * u64::from(shape.workgroup));
        let band_rows = ((tiles / u64::from(self.tiles_across)).max(1) * u64::from(tile_rows))
            .min(self.height.into()) as u32;
        (0..self.height)
            .step_by(band_rows as usize)
            .map(|first_row| Band {
                first_row,
                end_row: self.height.min(first_row + band_rows),
                tile_rows,
                unused: 0,
            })
            .collect()
    }
}

/// Held while a kernel compiles in the background: one at a time leaves cores for the board.
static BACKGROUND: Mutex<()> = Mutex::new(());

/// Waits for the background compiler. A process that exits under it can crash in the driver.
pub fn finish_compiling() {
    drop(BACKGROUND.lock());
}

/// Where a background compilation leaves its kernel, or `None` if it failed.
type Slot = Arc<OnceLock<Option<Arc<Kernel>>>>;

/// The kernels of one world. A pass is named by its transitions.
pub struct Kernels {
    shape: Shape,
    /// The most generations in one pass.
    pub depth: u32,
    ready: HashMap<Vec<Transition>, Arc<Kernel>>,
    compiling: Option<(Vec<Transition>, Slot)>,
}

impl Kernels {
    pub fn new(rule: &Rule, shape: Shape) -> Self {
        let circuits =
            rule.phases().iter().map(|phase| Circuit::of(&phase.transition, rule.states()));
        let depth = circuits.map(|circuit| shape.depth_for(&circuit)).min().unwrap_or(1);
        Self { shape, depth, ready: HashMap::new(), compiling: None }
    }

    fn recipe(&self, store: &Store, pass: &[Transition]) -> Recipe {
        Recipe {
            stages: pass
                .iter()
                .map(|transition| Circuit::of(transition, store.world.rule.states()))
                .collect(),
            rim: Rim::of(&store.world, &store.layout),
            shape: self.shape,
            tiles_across: store.layout.texels / self.shape.texels,
            height: store.world.size.height,
        }
    }

    /// The kernel for `pass`, compiled now if need be.
    pub fn get(&mut self, store: &Store, pass: &[Transition]) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.ready.get(pass) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(self.recipe(store, pass).compile(&store.gpu)?);
        self.ready.insert(pass.to_vec(), kernel.clone());
        Ok(kernel)
    }

    /// The kernel for `pass` if it is ready. Otherwise it compiles in the background, and this
    /// gives the kernel for the pass's first generation, which compiles in a moment.
    pub fn get_or_stand_in(&mut self, store: &Store, pass: &[Transition]) -> Result<Arc<Kernel>> {
        if let Some((done, slot)) = self.compiling.take_if(|(_, slot)| slot.get().is_some()) {
            match slot.get().cloned().flatten() {
                Some(kernel) => drop(self.ready.insert(done, kernel)),
                // Trying again here brings the error to the caller.
                None => drop(self.get(store, &done)?),
            }
        }
        if pass.len() == 1 || self.ready.contains_key(pass) {
            return self.get(store, pass);
        }
        if self.compiling.is_none() {
            let (recipe, gpu, layout) = (self.recipe(store, pass), store.gpu.clone(), store.layout);
            let slot = Slot::default();
            let wanted = Arc::downgrade(&slot);
            std::thread::spawn(move || {
                let _turn = BACKGROUND.lock();
                if let Some(slot) = wanted.upgrade() {
                    let rehearsed =
                        if gpu.is_software() { recipe.rehearse(&gpu, layout) } else { Ok(()) };
                    slot.get_or_init(|| {
                        rehearsed.and_then(|()| recipe.compile(&gpu)).ok().map(Arc::new)
                    });
                }
                drop(gpu);
            });
            self.compiling = Some((pass.to_vec(), slot));
        }
        self.get(store, &pass[..1])
    }
}

//! The tiles on the device, the shaders that work on them, and moving cells in and out.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingType, BufferUsages};

use super::grid::{HALO, PileGrid, State, TILE, tiles_of};
use super::textures::Textures;
use crate::engine::gpu::TextureLimits;
use crate::engine::gpu::survey::{Part, Resident};
use crate::error::Result;
use crate::gpu::layout::{self, RESULTS, TABLE, UNIFORM};
use crate::gpu::{Commands, Gpu, Lap, Later, Stopwatch, WorkgroupMemory};
use crate::rule::{Lattice, sandpile::PLANES};
use crate::space::{Arena, Cells, Region};

/// The most workgroups along an axis.
pub const MOST_GROUPS: u32 = 65_535;
/// The most words that go to or from the device at once. They span fewer than [`MOST_GROUPS`] tiles.
const MOST_WORDS: u32 = (crate::gpu::MOST_TRANSFER_BYTES / 4) as u32;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Task {
    size: [u32; 2],
    grid: [u32; 2],
    corner: [u32; 2],
    extent: [u32; 2],
    wraps: u32,
    sleeps: u32,
    generations: u32,
    planes: u32,
    stride: u32,
    unused: u32,
}

#[derive(Clone, Copy)]
pub enum Kernel {
    /// For boards whose shares have at most `bits`. Those of 1 and 2 bits get leaner kernels.
    Step {
        lattice: Lattice,
        bits: u32,
    },
    Write,
    Read,
}

fn low_bits(bits: u32) -> usize {
    if bits <= 2 { bits.max(1) as usize } else { 0 }
}

impl Kernel {
    fn label(self) -> &'static str {
        match self {
            Self::Step { .. } => "sandpile step",
            Self::Write => "sandpile write",
            Self::Read => "sandpile read",
        }
    }

    /// What follows the [`board_source`].
    fn source(self) -> String {
        match self {
            Self::Step { lattice, bits } => format!(
                "const HEX = {};\nconst LOW_BITS = {}u;\n{}",
                lattice == Lattice::Hex,
                low_bits(bits),
                include_str!("../../../../shaders/sandpile/step.wgsl")
            ),
            Self::Write => include_str!("../../../../shaders/sandpile/write.wgsl").into(),
            Self::Read => include_str!("../../../../shaders/sandpile/read.wgsl").into(),
        }
    }
}

/// The text that every shader starts with, given that of the `textures`.
fn board_source(textures: &str) -> String {
    let board = include_str!("../../../../shaders/sandpile/board.wgsl");
    format!("const TILE = {TILE}u;\nconst HALO = {HALO}u;\n{textures}{board}")
}

/// One submission's dispatches over a list of tiles.
pub struct Round<'a> {
    pub kernel: Kernel,
    pub tiles: &'a [u32],
    pub passes: u32,
    /// A single pass may be spread over several rounds, and shows only after the one that closes it.
    pub opens: bool,
    pub closes: bool,
}

/// A round that has been submitted.
pub struct Running {
    lap: Lap,
    /// The tiles' states after it, if it closes a pass.
    states: Option<Later<Vec<State>>>,
}

pub struct PileStore {
    pub gpu: Gpu,
    pub grid: PileGrid,
    textures: Textures,
    stopwatch: Stopwatch,
    /// Passes use them in turns. Between rounds the first is the board that shows.
    states: [wgpu::Buffer; 2],
    spans: wgpu::Buffer,
    /// For the shaders that take no data.
    no_data: wgpu::Buffer,
    bindings: Vec<BindingType>,
    layout: wgpu::BindGroupLayout,
    /// For looking at the board that shows.
    shown: OnceCell<wgpu::BindGroup>,
}

/// The textures follow these.
const BUFFERS: &[BindingType] = &[UNIFORM, TABLE, RESULTS, TABLE, TABLE, RESULTS];

fn spans_of(gpu: &Gpu, arena: &Arena) -> wgpu::Buffer {
    let spans: Vec<[u32; 2]> = arena.spans().map(|span| [span.start, span.end]).collect();
    gpu.buffer_of("sandpile spans", bytemuck::cast_slice(&spans), BufferUsages::STORAGE)
}

/// `region` in bands that can each be moved at once, at `row_words` for a row.
fn bands(region: Region, row_words: u32) -> impl Iterator<Item = Region> {
    region.cut((MOST_WORDS / row_words).min(MOST_GROUPS))
}

impl PileStore {
    pub fn new(gpu: Gpu, arena: Arena, limits: Option<TextureLimits>) -> Result<Self> {
        let limits = limits.unwrap_or_else(|| TextureLimits::of(&gpu.adapter));
        let textures = Textures::new(&gpu, arena.size, limits)?;
        let bindings: Vec<BindingType> =
            BUFFERS.iter().copied().chain(textures.bindings()).collect();
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self {
            textures,
            stopwatch: Stopwatch::new(&gpu),
            states: ["sandpile states 0", "sandpile states 1"]
                .map(|label| gpu.zeroed_buffer(label, 4 * tiles_of(arena.size).area(), usage)),
            spans: spans_of(&gpu, &arena),
            no_data: gpu.zeroed_buffer("sandpile: no data", 4, BufferUsages::STORAGE),
            layout: layout::group(&gpu, "sandpile", &bindings),
            bindings,
            shown: OnceCell::new(),
            grid: PileGrid::new(arena),
            gpu,
        })
    }

    pub fn set_arena(&mut self, arena: Arena) {
        self.spans = spans_of(&self.gpu, &arena);
        self.grid.arena = arena;
    }

    fn pipeline(&self, kernel: Kernel) -> Result<wgpu::ComputePipeline> {
        let source = board_source(&self.textures.source()) + &kernel.source();
        let memory = match kernel {
            Kernel::Step { .. } => WorkgroupMemory::Undefined,
            Kernel::Write | Kernel::Read => WorkgroupMemory::Zeroed,
        };
        self.gpu.kept_pipeline_with(kernel.label(), source, &[&self.bindings], memory)
    }

    /// The bindings for even and odd passes. What `task` says of the board is filled in here.
    fn bind(&self, task: Task, tiles: &[u32], data: &wgpu::Buffer) -> [wgpu::BindGroup; 2] {
        let Arena { size, edges, .. } = self.grid.arena;
        let wraps = edges.wraps().into();
        let task = Task { size: size.sides(), grid: tiles_of(size).sides(), wraps, ..task };
        let task =
            self.gpu.buffer_of("sandpile task", bytemuck::bytes_of(&task), BufferUsages::UNIFORM);
        let listed = self.gpu.buffer_of(
            "sandpile tile list",
            bytemuck::cast_slice(tiles),
            BufferUsages::STORAGE,
        );
        [0, 1].map(|turn| {
            let mut resources = vec![
                task.as_entire_binding(),
                self.states[turn].as_entire_binding(),
                self.states[1 - turn].as_entire_binding(),
                listed.as_entire_binding(),
                self.spans.as_entire_binding(),
                data.as_entire_binding(),
            ];
            resources.extend(self.textures.views.iter().map(wgpu::BindingResource::TextureView));
            self.gpu.bind("sandpile", &self.layout, &resources)
        })
    }

    fn submit(&self, round: Round<'_>, task: Task, data: &wgpu::Buffer) -> Result<Running> {
        let (pipeline, groups) = (self.pipeline(round.kernel)?, self.bind(task, round.tiles, data));
        let ([shown, other], label) = (&self.states, round.kernel.label());
        let mut encoder = self.stopwatch.start(label);
        // The tiles that are not listed must read the same in both.
        if round.opens {
            encoder.copy_buffer_to_buffer(shown, 0, other, 0, None);
        }
        let mut pass = encoder.compute_pass(label);
        pass.set_pipeline(&pipeline);
        for group in groups.iter().cycle().take(round.passes as usize) {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(round.tiles.len() as u32, 1, 1);
        }
        drop(pass);
        if round.closes && round.passes % 2 == 1 {
            encoder.copy_buffer_to_buffer(other, 0, shown, 0, None);
        }
        let lap = self.stopwatch.submit(encoder);
        let read = || {
            let encoder = self.gpu.commands(label);
            self.gpu.read_later(encoder, shown, shown.size(), bytemuck::pod_collect_to_vec)
        };
        Ok(Running { lap, states: round.closes.then(read) })
    }

    /// Starts to step `generations` in each of the round's passes.
    pub fn step(&self, round: Round<'_>, generations: u32, sleep: bool) -> Result<Running> {
        let task = Task { generations, sleeps: sleep.into(), ..Task::default() };
        self.submit(round, task, &self.no_data)
    }

    /// Waits for the oldest round under way, brings the grid up to it, and says how long it took.
    /// The one before it ended at `since`.
    pub fn finish(&mut self, running: Running, since: Instant) -> Result<Duration> {
        if let Some(states) = running.states {
            self.grid.states = states.wait()?;
        }
        running.lap.wait(since)
    }

    pub fn write(&mut self, region: Region, cells: &Cells) -> Result<()> {
        let planes = cells.highest_used(0..cells.planes().min(PLANES)).unwrap_or(0) + 1;
        let stride = 2 * cells.stride() as u32;
        for band in bands(region, planes * stride) {
            let mut words = Vec::new();
            for y in band.y - region.y..band.bottom() - region.y {
                (0..planes).for_each(|plane| words.extend_from_slice(cells.row(plane, y)));
            }
            let data = self.gpu.buffer_of(
                "sandpile upload",
                bytemuck::cast_slice(&words),
                BufferUsages::STORAGE,
            );
            let tiles = &self.grid.touching(band).collect::<Vec<_>>();
            let round =
                Round { kernel: Kernel::Write, tiles, passes: 1, opens: true, closes: true };
            let running = self.submit(round, Task { planes, stride, ..Task::over(band) }, &data)?;
            self.finish(running, Instant::now())?;
        }
        Ok(())
    }

    /// Runs `kernel` over the task's rows of `stride` invocations, and shows `take` its data.
    fn fetch(&self, kernel: Kernel, task: Task, take: impl FnOnce(&[u8])) -> Result<()> {
        let (pipeline, rows) = (self.pipeline(kernel)?, task.extent[1]);
        let bytes = 4 * u64::from(rows * task.planes * task.stride);
        let data = self.gpu.zeroed_buffer(
            "sandpile download",
            bytes,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        let [group, _] = self.bind(task, &[0], &data);
        let fill = |encoder: &mut Commands, copy: &wgpu::Buffer| {
            let mut pass = encoder.compute_pass(kernel.label());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(task.stride.div_ceil(32), rows.div_ceil(2), 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&data, 0, copy, 0, None);
        };
        self.gpu.read_back(kernel.label(), bytes, fill, take)
    }

    /// A region in `planes` planes, of which only those in use are fetched.
    pub fn read(&self, region: Region, planes: u32) -> Result<Cells> {
        let mut cells = Cells::new(region.size, planes)?;
        let (planes, stride) = (self.grid.depth(region).min(planes), 2 * cells.stride() as u32);
        if planes == 0 {
            return Ok(cells);
        }
        for band in bands(region, planes * stride) {
            self.fetch(Kernel::Read, Task { planes, stride, ..Task::over(band) }, |bytes| {
                for (index, line) in (0..).zip(bytes.chunks(4 * stride as usize)) {
                    let row = cells.row_mut(index % planes, band.y - region.y + index / planes);
                    bytemuck::cast_slice_mut(row).copy_from_slice(line);
                }
            })?;
        }
        Ok(cells)
    }

    pub fn resident(&self) -> Resident {
        let size = self.grid.arena.size;
        let shown = self.shown.get_or_init(|| {
            let [group, _] = self.bind(Task::default(), &[0], &self.no_data);
            group
        });
        let cells = include_str!("../../../../shaders/sandpile/cells.wgsl");
        Resident {
            gpu: self.gpu.clone(),
            source: board_source(&self.textures.source()) + cells,
            bindings: self.bindings.clone(),
            slabs: vec![(0..size.height, shown.clone())],
            planes: self.grid.depth(size.region()).max(1),
            parts: Part::whole(size),
        }
    }
}

impl Task {
    fn over(region: Region) -> Self {
        Self { corner: region.corner(), extent: region.size.sides(), ..Self::default() }
    }
}

#[test]
fn the_task_is_laid_out_as_in_the_shaders() {
    crate::gpu::testing::assert_layout!(
        &board_source(&Textures::source_for(1, 1)),
        Task { size, grid, corner, extent, wraps, sleeps, generations, planes, stride, unused }
    );
}

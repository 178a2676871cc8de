//! The tiles on the device, the shaders that work on them, and moving cells in and out.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingType, BufferUsages};

use super::grid::{Grid, HALO, TILE, tiles_of};
use crate::error::{Error, Result};
use crate::gpu::layout::{self, RESULTS, TABLE, UNIFORM};
use crate::gpu::{Gpu, check_memory, compute_pass};
use crate::rule::{Lattice, sandpile::PLANES};
use crate::space::{Arena, Cells, Region, Size};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
/// The tiles across and down a layer of the texture.
const LAYER: Size = Size::new(64, 8);
/// The texels of a tile: a column for each of its rows, holding the words of both its sides.
const SLOT: Size = Size::new(TILE, 2 * PLANES * TILE / 32);
/// The most workgroups along an axis.
pub const MOST_GROUPS: u32 = 65_535;
/// The most words that go to or from the device at once. They span fewer than [`MOST_GROUPS`] tiles.
const MOST_WORDS: u32 = 1 << 22;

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
    level: u32,
    planes: u32,
    stride: u32,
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
    Sample,
}

fn low_bits(bits: u32) -> usize {
    if bits <= 2 { bits.max(1) as usize } else { 0 }
}

impl Kernel {
    const COUNT: usize = 9;

    fn index(self) -> usize {
        match self {
            Self::Step { lattice, bits } => 3 * lattice as usize + low_bits(bits),
            Self::Write => 6,
            Self::Read => 7,
            Self::Sample => 8,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Step { .. } => "sandpile step",
            Self::Write => "sandpile write",
            Self::Read => "sandpile read",
            Self::Sample => "sandpile sample",
        }
    }

    fn source(self) -> String {
        let own = match self {
            Self::Step { lattice, bits } => &format!(
                "const HEX = {};\nconst LOW_BITS = {}u;\n{}",
                lattice == Lattice::Hex,
                low_bits(bits),
                include_str!("../../../../shaders/sandpile.wgsl")
            ),
            Self::Write => include_str!("../../../../shaders/sandpile_write.wgsl"),
            Self::Read => include_str!("../../../../shaders/sandpile_read.wgsl"),
            Self::Sample => include_str!("../../../../shaders/sandpile_sample.wgsl"),
        };
        let Size { width, height } = LAYER;
        format!(
            "const TILE = {TILE}u;\nconst HALO = {HALO}u;\n\
             const LAYER_COLUMNS = {width}u;\nconst LAYER_ROWS = {height}u;\n{}{own}",
            include_str!("../../../../shaders/sandpile_board.wgsl")
        )
    }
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

pub struct Store {
    pub gpu: Gpu,
    pub grid: Grid,
    tiles: wgpu::TextureView,
    /// Passes use them in turns. Between rounds the first is the board that shows.
    states: [wgpu::Buffer; 2],
    spans: wgpu::Buffer,
    /// For the shaders that take no data.
    no_data: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    pipelines: [OnceCell<wgpu::ComputePipeline>; Kernel::COUNT],
}

/// The texture for a board. Refuses one that the adapter, or the memory behind it, cannot hold.
fn extent_for(size: Size, gpu: &Gpu) -> Result<(wgpu::Extent3d, u64)> {
    let (tiles, limits) = (tiles_of(size).area() as u32, gpu.device.limits());
    let extent = gpu.array_extent(wgpu::Extent3d {
        width: SLOT.width * tiles.min(LAYER.width),
        height: SLOT.height * tiles.div_ceil(LAYER.width).min(LAYER.height),
        depth_or_array_layers: tiles.div_ceil(LAYER.area() as u32),
    });
    let layer_bytes = 4 * u64::from(extent.width * extent.height);
    let needed = layer_bytes * u64::from(extent.depth_or_array_layers);
    let mut available = layer_bytes * u64::from(limits.max_texture_array_layers);
    // A software driver addresses a texture as it does a buffer.
    if gpu.is_software() {
        available = available.min(limits.max_buffer_size);
    }
    let what = || format!("a {size} sandpile");
    if needed > available {
        return Err(Error::Memory { what: what(), needed, holder: gpu.name(), available });
    }
    check_memory(&gpu.adapter.get_info(), needed, what)?;
    Ok((extent, needed))
}

const TILES: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::ReadWrite,
    format: FORMAT,
    view_dimension: wgpu::TextureViewDimension::D2Array,
};
const BINDINGS: &[BindingType] = &[UNIFORM, TILES, TABLE, RESULTS, TABLE, TABLE, RESULTS];

fn spans_of(gpu: &Gpu, arena: &Arena) -> wgpu::Buffer {
    let spans: Vec<[u32; 2]> = arena.spans().map(|span| [span.start, span.end]).collect();
    gpu.buffer_of("sandpile spans", bytemuck::cast_slice(&spans), BufferUsages::STORAGE)
}

/// `region` in bands that can each be moved at once, at `row_words` for a row.
fn bands(region: Region, row_words: u32) -> impl Iterator<Item = Region> {
    region.cut((MOST_WORDS / row_words).min(MOST_GROUPS))
}

impl Store {
    pub fn new(gpu: Gpu, arena: Arena) -> Result<Self> {
        let (size, needed) = extent_for(arena.size, &gpu)?;
        let texture = gpu.attempt(|device| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("sandpile tiles"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::STORAGE_BINDING,
                view_formats: &[],
            })
        });
        let texture = texture.map_err(|error| {
            Error::Device(format!(
                "a {} sandpile needs {}, which {} refused ({error}); use a smaller board",
                arena.size,
                indicatif::HumanBytes(needed),
                gpu.name()
            ))
        })?;
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self {
            tiles: texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("sandpile tiles"),
                dimension,
                ..Default::default()
            }),
            states: ["sandpile states 0", "sandpile states 1"]
                .map(|label| gpu.zeroed_buffer(label, 4 * tiles_of(arena.size).area(), usage)),
            spans: spans_of(&gpu, &arena),
            no_data: gpu.zeroed_buffer("sandpile: no data", 4, BufferUsages::STORAGE),
            layout: layout::group(&gpu, "sandpile", BINDINGS),
            pipelines: Default::default(),
            grid: Grid::new(arena),
            gpu,
        })
    }

    pub fn set_arena(&mut self, arena: Arena) {
        self.spans = spans_of(&self.gpu, &arena);
        self.grid.arena = arena;
    }

    fn pipeline(&self, kernel: Kernel) -> Result<&wgpu::ComputePipeline> {
        let slot = &self.pipelines[kernel.index()];
        if let Some(pipeline) = slot.get() {
            return Ok(pipeline);
        }
        let layout = layout::pipeline(&self.gpu, "sandpile", &[BINDINGS]);
        let pipeline = self.gpu.compute_pipeline(kernel.label(), &kernel.source(), &layout)?;
        Ok(slot.get_or_init(|| pipeline))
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
            let resources = [
                task.as_entire_binding(),
                wgpu::BindingResource::TextureView(&self.tiles),
                self.states[turn].as_entire_binding(),
                self.states[1 - turn].as_entire_binding(),
                listed.as_entire_binding(),
                self.spans.as_entire_binding(),
                data.as_entire_binding(),
            ];
            self.gpu.bind("sandpile", &self.layout, &resources)
        })
    }

    /// Runs a round and waits for it.
    fn run(&mut self, round: Round<'_>, task: Task, data: &wgpu::Buffer) -> Result<()> {
        let (pipeline, groups) = (self.pipeline(round.kernel)?, self.bind(task, round.tiles, data));
        let ([shown, other], label) = (&self.states, round.kernel.label());
        let encode = |encoder: &mut wgpu::CommandEncoder| {
            // The tiles that are not listed must read the same in both.
            if round.opens {
                encoder.copy_buffer_to_buffer(shown, 0, other, 0, None);
            }
            let mut pass = compute_pass(label, encoder);
            pass.set_pipeline(pipeline);
            for group in groups.iter().cycle().take(round.passes as usize) {
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(round.tiles.len() as u32, 1, 1);
            }
        };
        if !round.closes {
            let mut encoder = self.gpu.encoder(label);
            encode(&mut encoder);
            return self.gpu.wait(self.gpu.submit(encoder));
        }
        let fill = |encoder: &mut wgpu::CommandEncoder, copy: &wgpu::Buffer| {
            encode(encoder);
            if round.passes % 2 == 1 {
                encoder.copy_buffer_to_buffer(other, 0, shown, 0, None);
            }
            encoder.copy_buffer_to_buffer(shown, 0, copy, 0, None);
        };
        self.grid.states =
            self.gpu.read_back(label, shown.size(), fill, bytemuck::pod_collect_to_vec)?;
        Ok(())
    }

    /// Steps `generations` in each of the round's passes.
    pub fn step(&mut self, round: Round<'_>, generations: u32, sleep: bool) -> Result<()> {
        let task = Task { generations, sleeps: sleep.into(), ..Task::default() };
        self.run(round, task, &self.no_data.clone())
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
            self.run(round, Task { planes, stride, ..Task::over(band) }, &data)?;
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
        let fill = |encoder: &mut wgpu::CommandEncoder, copy: &wgpu::Buffer| {
            let mut pass = compute_pass(kernel.label(), encoder);
            pass.set_pipeline(pipeline);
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

    pub fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let (mut samples, stride) = (Vec::new(), blocks.size.width);
        for band in bands(blocks, stride) {
            let task = Task { level, planes: 1, stride, ..Task::over(band) };
            self.fetch(Kernel::Sample, task, |bytes| {
                let grains = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
                samples.extend(grains.map(u64::from));
            })?;
        }
        Ok(samples)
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
        &Kernel::Read.source(),
        Task { size, grid, corner, extent, wraps, sleeps, generations, level, planes, stride }
    );
}

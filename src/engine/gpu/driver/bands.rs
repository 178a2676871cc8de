//! Cuts a pass over some tiles into dispatches. `shaders/board/tiles.wgsl` is the other side.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::bindings;
use super::layout::Layout;
use super::shape::{Halo, Shape};
use super::store::BoardTextures;
use super::tiles::{GpuTileGrid, TileSet};
use crate::error::Result;
use crate::gpu::{Commands, CountedPass};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Band {
    pub first_row: u32,
    pub end_row: u32,
    pub tile_rows: u32,
    pub tiles_across: u32,
    pub ghosts: u32,
    pub tiles: u32,
    pub is_listed: u32,
    pub tiles_before: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tile {
    pub column: i32,
    pub top: u32,
    pub rows: u32,
}

pub struct Dispatch {
    pub slab: usize,
    /// Group 1.
    pub group: wgpu::BindGroup,
    pub band: Band,
    pub workgroups: u32,
    /// In its tiles.
    pub cells: u64,
}

/// How a shader takes its tiles.
#[derive(Clone, Copy)]
pub struct Cutter {
    texels: u32,
    ghosts: u32,
    /// If each tile has one invocation.
    workgroup_tiles: u32,
    /// For a stack, the rows that an invocation keeps, and the extra rows of a tile.
    stack: Option<[u32; 2]>,
    /// In a dispatch.
    most_cells: u64,
    /// Whether the tiles of a list must lie within as few rows as those of any other dispatch.
    has_low_bands: bool,
}

impl Cutter {
    pub fn for_stepping(shape: Shape, depth: u32) -> Self {
        Self {
            texels: shape.texels(),
            ghosts: shape.ghosts(),
            workgroup_tiles: shape.workgroup_tiles(),
            stack: (shape.halo == Halo::Stack).then_some([shape.unroll, 2 * depth]),
            most_cells: shape.dispatch_updates / u64::from(depth),
            has_low_bands: false,
        }
    }

    /// For a shader with an invocation to a tile.
    pub fn for_watching(shape: Shape) -> Self {
        Self {
            ghosts: 0,
            workgroup_tiles: shape.workgroup,
            stack: None,
            ..Self::for_stepping(shape, shape.depth)
        }
    }

    /// For kernels that take memory for each row of a dispatch. That is then little beside the board,
    /// but enough to keep a GPU busy.
    pub fn with_low_bands(self, layout: &Layout) -> Self {
        const MOST_ROWS: u64 = 1 << 15;
        let row = 128 * u64::from(layout.texels);
        let cells = (row * u64::from(layout.size.height) / 32).max(1 << 26).min(row * MOST_ROWS);
        // Four invocations count a tile.
        let workgroup_tiles = (self.workgroup_tiles / 4).max(1);
        Self {
            most_cells: self.most_cells.min(cells),
            workgroup_tiles,
            has_low_bands: true,
            ..self
        }
    }

    fn most_rows(self, layout: &Layout) -> u64 {
        let across = layout.texels.div_ceil(self.texels);
        (self.most_cells / (self.tile_cells(1) * u64::from(across))).max(1)
    }

    /// The most rows that a dispatch spans, [with low bands](Self::with_low_bands).
    pub fn tallest_band(self, layout: &Layout, tile_rows: u32) -> u32 {
        (self.most_rows(layout) + 2 * u64::from(tile_rows)).min(layout.size.height.into()) as u32
    }

    fn workgroup_tiles(self, tile_rows: u32) -> u32 {
        let invocations = self.stack.map_or(1, |[kept, extra]| (tile_rows + extra).div_ceil(kept));
        self.workgroup_tiles / invocations
    }

    fn tile_cells(self, tile_rows: u32) -> u64 {
        u64::from(128 * self.texels * tile_rows)
    }

    fn most_tiles(self, tile_rows: u32) -> u32 {
        const MAX_WORKGROUPS: u32 = 65_535;
        let tiles = self.most_cells / self.tile_cells(tile_rows);
        tiles.clamp(1, (MAX_WORKGROUPS * self.workgroup_tiles(tile_rows)).into()) as u32
    }

    /// Every tile of the board, row by row. `tile_rows` gives their height for a band's.
    pub fn all(self, store: &BoardTextures, tile_rows: impl Fn(u32) -> u32) -> Vec<Dispatch> {
        let across = store.layout.texels.div_ceil(self.texels);
        let most_rows = self.most_rows(&store.layout);
        let (tiles_across, mut bands) = (across + 2 * self.ghosts, Vec::new());
        for (slab, &Range { start, end }) in store.layout.slabs.iter().enumerate() {
            let count = u64::from(end - start).div_ceil(most_rows) as u32;
            let tile_rows = tile_rows((end - start).div_ceil(count));
            let down = (end - start).div_ceil(tile_rows);
            let most_down =
                (Self { most_cells: u64::MAX, ..self }.most_tiles(tile_rows) / tiles_across).max(1);
            // Where one row of tiles is more than a dispatch should be, it is still one dispatch.
            let band_rows = down.div_ceil(count).min(most_down) * tile_rows;
            for first_row in (start..end).step_by(band_rows as usize) {
                let end_row = end.min(first_row + band_rows);
                let tiles = (end_row - first_row).div_ceil(tile_rows) * tiles_across;
                let band =
                    Band { first_row, end_row, tile_rows, tiles_across, tiles, ..Band::zeroed() };
                bands.push((slab, band, Vec::new()));
            }
        }
        self.dispatches(store, bands)
    }

    /// `tiles` in their order, with ghosts around each run of them.
    pub fn listed(
        self,
        store: &BoardTextures,
        grid: &GpuTileGrid,
        tiles: &TileSet,
    ) -> Vec<Dispatch> {
        let (tile_rows, step) = (grid.tile[1], self.texels as i32);
        let mut bands: Vec<(usize, Band, Vec<Tile>)> = Vec::new();
        // A tile may bring two ghosts.
        let most = self.most_tiles(tile_rows).saturating_sub(2) as usize;
        for region in tiles.iter().map(|tile| grid.region(tile)) {
            let slab = store.layout.slabs.partition_point(|rows| rows.end <= region.y);
            let is_full = |(last, band, list): &(usize, Band, Vec<Tile>)| {
                let is_tall =
                    region.bottom() - band.first_row > self.tallest_band(&store.layout, tile_rows);
                *last != slab || list.len() >= most || self.has_low_bands && is_tall
            };
            if bands.last().is_none_or(is_full) {
                let band = Band { first_row: region.y, tile_rows, is_listed: 1, ..Band::zeroed() };
                bands.push((slab, band, Vec::new()));
            }
            let (_, band, list) = bands.last_mut().expect("it has just been pushed");
            band.end_row = region.bottom();
            let tile =
                Tile { column: region.x as i32 / 128, top: region.y, rows: region.size.height };
            let ghost = |side: i32| Tile { column: tile.column + side * step, rows: 0, ..tile };
            if self.ghosts == 0 {
                list.push(tile);
            } else {
                if list.pop_if(|last| (last.column, last.top) == (tile.column, tile.top)).is_none()
                {
                    list.push(ghost(-1));
                }
                list.extend([tile, ghost(1)]);
            }
            band.tiles = list.len() as u32;
        }
        self.dispatches(store, bands)
    }

    /// A dispatch to each slab that writes nothing, for a driver that compiles at the first one.
    pub fn idle(self, store: &BoardTextures) -> Vec<Dispatch> {
        let band = Band { tile_rows: 1, tiles: 1, is_listed: 1, ..Band::zeroed() };
        let ghost = |(slab, rows): (usize, &Range<u32>)| {
            (slab, band, vec![Tile { column: 0, top: rows.start, rows: 0 }])
        };
        self.dispatches(store, store.layout.slabs.iter().enumerate().map(ghost).collect())
    }

    fn dispatches(
        self,
        store: &BoardTextures,
        bands: Vec<(usize, Band, Vec<Tile>)>,
    ) -> Vec<Dispatch> {
        let (gpu, mut tiles_before) = (&store.gpu, 0);
        let layout = bindings::group(gpu, "board band", bindings::BAND);
        let dispatch = |(slab, band, mut list): (usize, Band, Vec<Tile>)| {
            let band = Band { ghosts: self.ghosts, tiles_before, ..band };
            tiles_before += band.tiles;
            // A binding cannot be empty.
            list.resize(list.len().max(1), Tile::zeroed());
            let uniform =
                gpu.buffer_of("board band", bytemuck::bytes_of(&band), BufferUsages::UNIFORM);
            let list = gpu.buffer_of(
                "board tile list",
                bytemuck::cast_slice(&list),
                BufferUsages::STORAGE,
            );
            Dispatch {
                slab,
                band,
                group: gpu.bind(
                    "board band",
                    &layout,
                    &[uniform.as_entire_binding(), list.as_entire_binding()],
                ),
                workgroups: band.tiles.div_ceil(self.workgroup_tiles(band.tile_rows)),
                cells: u64::from(band.tiles) * self.tile_cells(band.tile_rows),
            }
        };
        bands.into_iter().map(dispatch).collect()
    }
}

/// Records dispatches in as few compute passes as it can, since each costs as much as dozens of them.
pub struct Recorder {
    pass: Option<CountedPass>,
    encoder: Commands,
}

impl Recorder {
    pub fn new(encoder: Commands) -> Self {
        Self { pass: None, encoder }
    }

    /// Call before each pass over the board.
    pub fn fill_aprons(&mut self, store: &BoardTextures) {
        if store.layout.apron > 0 {
            self.pass = None;
            store.fill_aprons(&mut self.encoder);
        }
    }

    /// `offsets` are for group 2.
    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        groups: &[&wgpu::BindGroup],
        offsets: &[u32],
        [across, down]: [u32; 2],
    ) {
        let begin = || self.encoder.compute_pass("board passes");
        let pass = self.pass.get_or_insert_with(begin);
        pass.set_pipeline(pipeline);
        for (index, &group) in (0..).zip(groups) {
            pass.set_bind_group(index, group, if index == 2 { offsets } else { &[] });
        }
        pass.dispatch_workgroups(across, down, 1);
    }

    pub fn into_encoder(self) -> Commands {
        drop(self.pass);
        self.encoder
    }

    /// Submits, and waits.
    pub fn run(self, store: &BoardTextures) -> Result<()> {
        store.gpu.wait(store.gpu.submit(self.into_encoder()))
    }
}

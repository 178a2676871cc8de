//! Finds what the last pass changed, with `shaders/board/watch.wgsl`.

use wgpu::{BindingResource, BindingType, BufferUsages};

use super::bands::{Cutter, Dispatch, Recorder};
use super::bindings::{self, BAND, BOARD, READ_TEXTURE, RESULTS, with_tiles};
use super::shape::Shape;
use super::store::BoardTextures;
use super::tiles::{GpuTileGrid, TileSet};
use crate::error::Result;
use crate::gpu::Later;
use crate::space::Region;

const LABEL: &str = "board watch";
const OWN: &[BindingType] = &[READ_TEXTURE, RESULTS];

pub struct Watcher {
    pipeline: wgpu::ComputePipeline,
    cutter: Cutter,
}

impl Watcher {
    pub fn new(store: &BoardTextures, shape: Shape) -> Result<Self> {
        let source = include_str!("../../../../shaders/board/watch.wgsl");
        let source = with_tiles(store.layout.planes, shape.texels(), shape.workgroup, source);
        let pipeline = store.gpu.kept_pipeline(LABEL, source, &[BOARD, BAND, OWN])?;
        Ok(Self { pipeline, cutter: Cutter::for_watching(shape) })
    }

    /// Some drivers finish compiling only at the first dispatch.
    pub fn warm_up(&self, store: &BoardTextures) -> Result<()> {
        let tiles = vec![0; store.layout.slabs.len()];
        let (watch, mut recorder) = (
            self.over(store, self.cutter.idle(store), tiles),
            Recorder::new(store.gpu.commands("board passes")),
        );
        watch.dispatches.iter().for_each(|band| watch.record(&mut recorder, store, band));
        recorder.run(store)
    }

    /// A watch of `tiles`, or of all.
    pub fn watch(
        &self,
        store: &BoardTextures,
        grid: &GpuTileGrid,
        tiles: Option<&TileSet>,
    ) -> Watch {
        match tiles {
            Some(set) => {
                self.over(store, self.cutter.listed(store, grid, set), set.iter().collect())
            }
            None => self.over(
                store,
                self.cutter.all(store, |_| grid.tile[1]),
                (0..grid.len()).collect(),
            ),
        }
    }

    fn over(&self, store: &BoardTextures, dispatches: Vec<Dispatch>, tiles: Vec<u32>) -> Watch {
        let (gpu, usage) = (&store.gpu, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let reports =
            gpu.zeroed_buffer("board watch reports", 4 * tiles.len().max(1) as u64, usage);
        let layout = bindings::group(gpu, LABEL, OWN);
        let group = |slab: usize| {
            let back = BindingResource::TextureView(store.back(slab));
            gpu.bind(LABEL, &layout, &[back, reports.as_entire_binding()])
        };
        let groups = (0..store.layout.slabs.len()).map(group).collect();
        Watch { pipeline: self.pipeline.clone(), dispatches, groups, tiles, reports }
    }
}

pub struct Watch {
    pipeline: wgpu::ComputePipeline,
    pub dispatches: Vec<Dispatch>,
    /// Group 2, for each slab.
    groups: Vec<wgpu::BindGroup>,
    tiles: Vec<u32>,
    /// A word for each of `tiles`.
    reports: wgpu::Buffer,
}

impl Watch {
    pub fn record(&self, recorder: &mut Recorder, store: &BoardTextures, band: &Dispatch) {
        let groups = [store.reading_group(band.slab), &band.group, &self.groups[band.slab]];
        recorder.dispatch(&self.pipeline, &groups, &[], [band.workgroups, 1]);
    }

    /// A box around the changes in each tile that has any. Every dispatch must have been submitted.
    pub fn changes(self, store: &BoardTextures, grid: GpuTileGrid) -> Later<Vec<Region>> {
        if self.tiles.is_empty() {
            return Later::known(Vec::new());
        }
        let decode = move |(tile, report): (u32, &[u8])| {
            let report: u32 = bytemuck::pod_read_unaligned(report);
            let (words, tile) = (report & 0xff, grid.region(tile));
            let right = 32 * (words.checked_ilog2()? + 1);
            Region::between(
                [tile.x + 32 * words.trailing_zeros(), tile.y + (report >> 8 & 0xfff)],
                [tile.right().min(tile.x + right), tile.y + (report >> 20) + 1],
            )
        };
        let Self { tiles, reports, .. } = self;
        store.gpu.read_later(store.gpu.commands(LABEL), &reports, reports.size(), move |bytes| {
            tiles.into_iter().zip(bytes.chunks(4)).filter_map(decode).collect()
        })
    }
}

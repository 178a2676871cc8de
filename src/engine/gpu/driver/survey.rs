//! The small shaders that go over the board without stepping it: soup and hashes.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingType, BufferUsages};

use super::bindings::{self, BOARD, RESULTS, UNIFORM, with_board};
use super::store::BoardTextures;
use crate::error::Result;
use crate::gpu::Commands;
use crate::space::tile_hash::{SIDE, TileHash};
use crate::space::{Region, Soup, cut};

pub const SOUP: &str = include_str!("../../../../shaders/board/soup.wgsl");
pub const TILE_HASH: &str = include_str!("../../../../shaders/board/tile_hash.wgsl");

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SoupTask {
    pub keys: [u32; 2],
    pub threshold: u32,
    pub first_row: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct HashTask {
    pub origin: [u32; 2],
    pub count: [u32; 2],
}

/// A shader whose group 1 is a uniform and a buffer of results. It is compiled when first run.
struct Shader {
    name: &'static str,
    source: &'static str,
    compiled: OnceCell<(wgpu::BindGroupLayout, wgpu::ComputePipeline)>,
}

impl Shader {
    fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, source, compiled: OnceCell::new() }
    }

    fn compiled(
        &self,
        store: &BoardTextures,
    ) -> Result<&(wgpu::BindGroupLayout, wgpu::ComputePipeline)> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        const OWN: &[BindingType] = &[UNIFORM, RESULTS];
        let group = bindings::group(&store.gpu, self.name, OWN);
        let layout = bindings::pipeline(&store.gpu, self.name, &[BOARD, OWN]);
        let source = with_board(store.layout.planes, self.source);
        let pipeline = store.gpu.compute_pipeline(self.name, &source, &layout)?;
        Ok(self.compiled.get_or_init(|| (group, pipeline)))
    }

    /// Dispatches `groups` workgroups over one slab, and returns the `words` that they put out.
    fn run(
        &self,
        store: &BoardTextures,
        slab: usize,
        uniform: &impl Pod,
        groups: [u32; 2],
        words: u32,
    ) -> Result<Vec<u32>> {
        let (gpu, (layout, pipeline)) = (&store.gpu, self.compiled(store)?);
        let uniform = gpu.buffer_of(self.name, bytemuck::bytes_of(uniform), BufferUsages::UNIFORM);
        let results = gpu.zeroed_buffer(
            self.name,
            4 * u64::from(words),
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        let group = gpu.bind(
            self.name,
            layout,
            &[uniform.as_entire_binding(), results.as_entire_binding()],
        );
        let encode = |encoder: &mut Commands, readable: &wgpu::Buffer| {
            let mut pass = encoder.compute_pass(self.name);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, store.group(slab), &[]);
            pass.set_bind_group(1, &group, &[]);
            pass.dispatch_workgroups(groups[0], groups[1], 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&results, 0, readable, 0, None);
        };
        gpu.read_back(self.name, results.size(), encode, bytemuck::pod_collect_to_vec)
    }
}

pub struct Survey {
    soup: Shader,
    tile_hash: Shader,
}

impl Survey {
    pub fn new() -> Self {
        Self {
            soup: Shader::new("board soup", SOUP),
            tile_hash: Shader::new("board tile hash", TILE_HASH),
        }
    }

    pub fn fill_with_soup(&self, store: &mut BoardTextures, soup: Soup) -> Result<()> {
        // A band is short work for any device, and well within 65,535 workgroups.
        let texels = store.layout.texels;
        let band_rows = ((1 << 22) / texels).min(1 << 16).next_multiple_of(8);
        for (slab, rows) in store.layout.slabs.iter().enumerate() {
            for band in cut(rows.clone(), band_rows) {
                let (keys, threshold) = (soup.keys(), soup.threshold());
                let groups = [texels, band.len() as u32].map(|n| n.div_ceil(8));
                self.soup.run(
                    store,
                    slab,
                    &SoupTask { keys, threshold, first_row: band.start },
                    groups,
                    1,
                )?;
            }
        }
        store.flip();
        Ok(())
    }

    pub fn tile_hashes(&self, store: &BoardTextures, tiles: Region) -> Result<Vec<TileHash>> {
        /// As in the shader.
        const STRIP_ROWS: u32 = 64;
        const { assert!(super::layout::SLAB_STEP.is_multiple_of(SIDE)) };
        let (across, planes) = (tiles.size.width.div_ceil(SIDE), store.layout.planes);
        let mut hashes = Vec::new();
        for (slab, rows) in store.layout.owners(tiles.y..tiles.bottom()) {
            let count = [across, (rows.len() as u32).div_ceil(SIDE)];
            let task = HashTask { origin: [tiles.x / SIDE, rows.start / SIDE], count };
            let texels = tiles.size.width.div_ceil(128);
            let groups = [texels.div_ceil(32), (rows.len() as u32).div_ceil(STRIP_ROWS)];
            let words = 2 * planes * count[0] * count[1];
            let sums = self.tile_hash.run(store, slab, &task, groups, words)?;
            for (index, &hash) in (0..).zip(sums.as_chunks::<2>().0) {
                let (tile, plane) = (index / planes, index % planes);
                let (x, y) = (tiles.x + tile % across * SIDE, rows.start + tile / across * SIDE);
                if hash != [0; 2] {
                    hashes.push(TileHash { y, x, plane, hash });
                }
            }
        }
        Ok(hashes)
    }
}

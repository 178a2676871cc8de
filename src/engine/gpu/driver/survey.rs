//! The small shaders that go over the board without stepping it: soup and hashes.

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

/// Dispatches `groups` workgroups of a shader over one slab, and returns the `words` that they put
/// out. Its group 1 is a uniform and a buffer of results.
fn run(
    (label, source): (&str, &str),
    store: &BoardTextures,
    slab: usize,
    uniform: &impl Pod,
    groups: [u32; 2],
    words: u32,
) -> Result<Vec<u32>> {
    const OWN: &[BindingType] = &[UNIFORM, RESULTS];
    let (gpu, usage) = (&store.gpu, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let source = with_board(store.layout.planes, source);
    let pipeline = gpu.kept_pipeline(label, source, &[BOARD, OWN])?;
    let uniform = gpu.buffer_of(label, bytemuck::bytes_of(uniform), BufferUsages::UNIFORM);
    let results = gpu.zeroed_buffer(label, 4 * u64::from(words), usage);
    let buffers = [uniform.as_entire_binding(), results.as_entire_binding()];
    let group = gpu.bind(label, &bindings::group(gpu, label, OWN), &buffers);
    let encode = |encoder: &mut Commands, readable: &wgpu::Buffer| {
        let mut pass = encoder.compute_pass(label);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, store.group(slab), &[]);
        pass.set_bind_group(1, &group, &[]);
        pass.dispatch_workgroups(groups[0], groups[1], 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&results, 0, readable, 0, None);
    };
    gpu.read_back(label, results.size(), encode, bytemuck::pod_collect_to_vec)
}

pub fn fill_with_soup(store: &mut BoardTextures, soup: Soup) -> Result<()> {
    // A band is short work for any device, and well within 65,535 workgroups.
    let texels = store.layout.texels;
    let band_rows = ((1 << 22) / texels).min(1 << 16).next_multiple_of(8);
    for (slab, rows) in store.layout.slabs.iter().enumerate() {
        for band in cut(rows.clone(), band_rows) {
            let (keys, threshold) = (soup.keys(), soup.threshold());
            let groups = [texels, band.len() as u32].map(|n| n.div_ceil(8));
            let task = SoupTask { keys, threshold, first_row: band.start };
            run(("board soup", SOUP), store, slab, &task, groups, 1)?;
        }
    }
    store.flip();
    Ok(())
}

pub fn tile_hashes(store: &BoardTextures, tiles: Region) -> Result<Vec<TileHash>> {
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
        let sums = run(("board tile hash", TILE_HASH), store, slab, &task, groups, words)?;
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

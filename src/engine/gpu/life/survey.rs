//! The small shaders that go over the board without stepping it: soup, population and density.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingType, BufferUsages};

use super::bindings::{self, BOARD, RESULTS, UNIFORM, with_board};
use super::store::Store;
use crate::error::Result;
use crate::space::{Region, Soup, cut};

pub const SOUP: &str = include_str!("../../../../shaders/soup.wgsl");
pub const POPULATION: &str = include_str!("../../../../shaders/population.wgsl");
pub const DENSITY: &str = include_str!("../../../../shaders/density.wgsl");

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Sowing {
    pub keys: [u32; 2],
    pub threshold: u32,
    pub first_row: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Census {
    pub first_row: u32,
    pub band_rows: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Blocks {
    pub origin: [u32; 2],
    pub count: [u32; 2],
    pub level: u32,
    pub unused: u32,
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

    fn compiled(&self, store: &Store) -> Result<&(wgpu::BindGroupLayout, wgpu::ComputePipeline)> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        const OWN: &[BindingType] = &[UNIFORM, RESULTS];
        let group = bindings::group(&store.gpu, OWN);
        let layout = bindings::pipeline(&store.gpu, &[BOARD, OWN]);
        let source = with_board(store.layout.planes, self.source);
        let pipeline = store.gpu.compute_pipeline(self.name, &source, &layout)?;
        Ok(self.compiled.get_or_init(|| (group, pipeline)))
    }

    /// Dispatches `groups` workgroups over one slab, and returns the `words` that they put out.
    fn run(
        &self,
        store: &Store,
        slab: usize,
        uniform: &impl Pod,
        groups: [u32; 2],
        words: u32,
    ) -> Result<Vec<u32>> {
        let (gpu, (layout, pipeline)) = (&store.gpu, self.compiled(store)?);
        let uniform = gpu.buffer_of(bytemuck::bytes_of(uniform), BufferUsages::UNIFORM);
        let results =
            gpu.zeroed_buffer(4 * u64::from(words), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let group = gpu.bind(layout, &[uniform.as_entire_binding(), results.as_entire_binding()]);
        let encode = |encoder: &mut wgpu::CommandEncoder, readable: &wgpu::Buffer| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, store.group(slab), &[]);
            pass.set_bind_group(1, &group, &[]);
            pass.dispatch_workgroups(groups[0], groups[1], 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&results, 0, readable, 0, None);
        };
        gpu.read_back(results.size(), encode, bytemuck::pod_collect_to_vec)
    }
}

pub struct Survey {
    soup: Shader,
    population: Shader,
    density: Shader,
}

impl Survey {
    pub fn new() -> Self {
        Self {
            soup: Shader::new("soup", SOUP),
            population: Shader::new("population", POPULATION),
            density: Shader::new("density", DENSITY),
        }
    }

    pub fn fill_with_soup(&self, store: &mut Store, soup: Soup) -> Result<()> {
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
                    &Sowing { keys, threshold, first_row: band.start },
                    groups,
                    1,
                )?;
            }
        }
        store.flip();
        Ok(())
    }

    pub fn population(&self, store: &Store) -> Result<u64> {
        let mut population = 0;
        for (slab, rows) in store.layout.slabs.iter().enumerate() {
            let census = Census { first_row: rows.start, band_rows: 64 };
            let bands = (rows.len() as u32).div_ceil(census.band_rows);
            let groups = [store.layout.texels.div_ceil(32), bands];
            let totals = self.population.run(store, slab, &census, groups, bands)?;
            population += totals.into_iter().map(u64::from).sum::<u64>();
        }
        Ok(population)
    }

    pub fn density(&self, store: &Store, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let first = blocks.x / 4;
        let mut shares = Vec::with_capacity(blocks.size.area() as usize);
        for (slab, rows) in store.layout.owners(blocks.y << level..blocks.bottom() << level) {
            let top = rows.start >> level;
            let count = [blocks.right().div_ceil(4) - first, rows.end.div_ceil(1 << level) - top];
            let uniform = Blocks { origin: [first, top], count, level, unused: 0 };
            let groups = count.map(|n| n.div_ceil(8));
            let words = self.density.run(store, slab, &uniform, groups, count[0] * count[1])?;
            for row in words.chunks(count[0] as usize).map(bytemuck::cast_slice::<u32, u8>) {
                shares.extend(&row[blocks.x as usize % 4..][..blocks.size.width as usize]);
            }
        }
        Ok(shares)
    }
}

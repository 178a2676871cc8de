//! The small shaders that go over the board without stepping it: soup, population and density.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferBindingType, BufferUsages};

use super::store::{Store, buffer_binding, layouts};
use crate::board::{Region, Soup};
use crate::error::Result;

pub const SOUP: &str = include_str!("../../../shaders/soup.wgsl");
pub const POPULATION: &str = include_str!("../../../shaders/population.wgsl");
pub const DENSITY: &str = include_str!("../../../shaders/density.wgsl");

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
        let (group, layout) = layouts(
            &store.gpu,
            &[
                buffer_binding(0, BufferBindingType::Uniform, false),
                buffer_binding(1, BufferBindingType::Storage { read_only: false }, false),
            ],
        );
        let source = super::with_board(store.world.rule.planes(), self.source);
        let pipeline = store.gpu.compute_pipeline(self.name, &source, &layout)?;
        Ok(self.compiled.get_or_init(|| (group, pipeline)))
    }

    /// Dispatches `groups` workgroups, and returns the `words` that they put out.
    fn run(
        &self,
        store: &Store,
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
            pass.set_bind_group(0, store.group(), &[]);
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

    pub fn sow(&self, store: &mut Store, soup: Soup) -> Result<()> {
        // A band is short work for any device, and well within 65,535 workgroups.
        let (texels, height) = (store.layout.texels, store.world.size.height);
        let band_rows = ((1 << 22) / texels).min(1 << 16).next_multiple_of(8);
        for first_row in (0..height).step_by(band_rows as usize) {
            let sowing = Sowing { keys: soup.keys(), threshold: soup.threshold(), first_row };
            let rows = band_rows.min(height - first_row);
            self.soup.run(store, &sowing, [texels.div_ceil(8), rows.div_ceil(8)], 1)?;
        }
        store.flip();
        Ok(())
    }

    pub fn population(&self, store: &Store) -> Result<u64> {
        let census = Census { band_rows: 64 };
        let bands = store.world.size.height.div_ceil(census.band_rows);
        let totals = self.population.run(
            store,
            &census,
            [store.layout.texels.div_ceil(32), bands],
            bands,
        )?;
        Ok(totals.into_iter().map(u64::from).sum())
    }

    pub fn density(&self, store: &Store, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let first = blocks.x / 4;
        let count = [blocks.right().div_ceil(4) - first, blocks.size.height];
        let uniform = Blocks { origin: [first, blocks.y], count, level, unused: 0 };
        let words =
            self.density.run(store, &uniform, count.map(|n| n.div_ceil(8)), count[0] * count[1])?;
        let rows = words.chunks(count[0] as usize).map(bytemuck::cast_slice::<u32, u8>);
        let rows: Vec<&[u8]> =
            rows.map(|row| &row[blocks.x as usize % 4..][..blocks.size.width as usize]).collect();
        Ok(rows.concat())
    }
}

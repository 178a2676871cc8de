//! The keys and thresholds of a rule with chance, as `shaders/step/chance.wgsl` reads them. A pass
//! makes one generation, and picks that generation's by an offset.

use std::ops::Range;

use wgpu::{BufferBinding, BufferUsages};

use super::bindings;
use crate::gpu::Gpu;
use crate::rule::Program;

/// Those of some generations in a row.
pub struct DrawTable {
    pub generations: Range<u64>,
    /// From one generation's to the next, in bytes.
    stride: u32,
    pub group: wgpu::BindGroup,
}

impl DrawTable {
    pub fn new(gpu: &Gpu, program: &Program, first: u64) -> Self {
        const GENERATIONS: u64 = 256;
        let most = program.circuits().map(|circuit| circuit.draws.len()).max().unwrap_or(0);
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment;
        let stride = (16 * most.max(1) as u32).next_multiple_of(alignment);
        let (generations, mut words) = (first..first.saturating_add(GENERATIONS), Vec::new());
        for generation in generations.clone() {
            let end = words.len() + stride as usize / 4;
            let draws = program.draws(generation).into_iter();
            words.extend(draws.flat_map(|draw| draw.keys.into_iter().chain([draw.threshold])));
            words.resize(end, 0);
        }
        let buffer = gpu.buffer_of("draws", bytemuck::cast_slice(&words), BufferUsages::UNIFORM);
        let one = BufferBinding {
            buffer: &buffer,
            offset: 0,
            size: wgpu::BufferSize::new(stride.into()),
        };
        let layout = bindings::group(gpu, "draws", &[bindings::UNIFORMS]);
        let group = gpu.bind("draws", &layout, &[wgpu::BindingResource::Buffer(one)]);
        Self { generations, stride, group }
    }

    /// Where the draws of one of its generations are.
    pub fn offset(&self, generation: u64) -> u32 {
        (generation - self.generations.start) as u32 * self.stride
    }
}

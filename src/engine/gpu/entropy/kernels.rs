//! The compiled shaders, which serve every board and rule, and their uniforms.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindGroupLayout, BindingType, BufferUsages, ComputePipeline};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::layout::{self, RESULTS, UNIFORM};

pub const WORKGROUP: u32 = 64;
/// The cells in a row of the reading order that one invocation numbers.
pub const CHUNK_CELLS: u32 = 128;

pub const BOARD: &str = include_str!("../../../../shaders/entropy/board.wgsl");
const TASK: &str = include_str!("../../../../shaders/entropy/task.wgsl");
const STEP: &str = concat!(
    include_str!("../../../../shaders/entropy/block.wgsl"),
    include_str!("../../../../shaders/entropy/lone.wgsl"),
    include_str!("../../../../shaders/entropy/pairs.wgsl"),
    include_str!("../../../../shaders/entropy/marriages.wgsl"),
    include_str!("../../../../shaders/entropy/step.wgsl"),
);
const SURVEY: &str = include_str!("../../../../shaders/entropy/survey.wgsl");
const STEP_KERNELS: &str = "count live warm settle";
const SURVEY_KERNELS: &str = "gather scatter units_around fence find_firsts count_firsts \
    number_groups appoint_heads name_by_number count_cells find_sizes tally";
const STEP_BUFFERS: u32 = 7;
const SURVEY_BUFFERS: u32 = 3;

const UNITS: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::ReadWrite,
    format: wgpu::TextureFormat::R32Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    pub across: u32,
    pub texture_shift: u32,
    pub wraps: u32,
    pub is_hex: u32,
    pub birth_low: u32,
    pub birth_high: u32,
    pub survival_low: u32,
    pub survival_high: u32,
    pub marriage: u32,
    pub divorce: u32,
    pub part_slots: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Task {
    pub first: u32,
    pub end: u32,
    pub cools: u32,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub level: u32,
    pub mask: u32,
    pub pattern: u32,
}

/// A [`Task`] on the device.
pub struct Dispatch {
    task: BindGroup,
    workgroups: u32,
}

impl Dispatch {
    pub fn run(&self, pass: &mut wgpu::ComputePass<'_>, kernel: &ComputePipeline) {
        pass.set_pipeline(kernel);
        pass.set_bind_group(1, &self.task, &[]);
        pass.dispatch_workgroups(self.workgroups, 1, 1);
    }
}

/// A shader's full text, whose entry point calls the function `kernel` of `source`.
fn shader(source: &str, kernel: &str) -> String {
    format!(
        "const WORKGROUP: u32 = {WORKGROUP}u;\n\
         const CHUNK_CELLS: u32 = {CHUNK_CELLS}u;\n\
         {BOARD}{TASK}{source}fn kernel(index: u32) {{ {kernel}(index); }}\n"
    )
}

/// The functions of one shader, each compiled as a kernel.
pub struct Pipelines {
    pub layout: BindGroupLayout,
    by_name: HashMap<&'static str, ComputePipeline>,
}

impl Pipelines {
    /// Group 0 is the board's uniform and its units, and then so many `buffers`.
    fn new(gpu: &Gpu, source: &str, names: &'static str, buffers: u32) -> Result<Self> {
        let types: Vec<BindingType> =
            [UNIFORM, UNITS].into_iter().chain((0..buffers).map(|_| RESULTS)).collect();
        let mut by_name = HashMap::new();
        for name in names.split(' ') {
            let (label, source) = (format!("entropy {name}"), shader(source, name));
            by_name.insert(name, gpu.kept_pipeline(&label, source, &[&types, &[UNIFORM]])?);
        }
        Ok(Self { layout: layout::group(gpu, "entropy", &types), by_name })
    }

    pub fn named(&self, name: &str) -> &ComputePipeline {
        &self.by_name[name]
    }
}

pub struct Kernels {
    pub gpu: Gpu,
    pub step: Pipelines,
    pub survey: Pipelines,
    task_layout: BindGroupLayout,
}

impl Kernels {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let available = gpu.device.limits().max_storage_buffers_per_shader_stage;
        if available < STEP_BUFFERS {
            return Err(Error::Device(format!(
                "Entropy needs {STEP_BUFFERS} storage buffers in a shader, but {} has \
                 {available}; use --engine cpu",
                gpu.name()
            )));
        }
        Ok(Self {
            step: Pipelines::new(&gpu, STEP, STEP_KERNELS, STEP_BUFFERS)?,
            survey: Pipelines::new(&gpu, SURVEY, SURVEY_KERNELS, SURVEY_BUFFERS)?,
            task_layout: layout::group(&gpu, "entropy task", &[UNIFORM]),
            gpu,
        })
    }

    pub fn dispatch(&self, task: Task) -> Dispatch {
        let buffer =
            self.gpu.buffer_of("entropy task", bytemuck::bytes_of(&task), BufferUsages::UNIFORM);
        Dispatch {
            task: self.gpu.bind("entropy task", &self.task_layout, &[buffer.as_entire_binding()]),
            workgroups: (task.end - task.first).div_ceil(WORKGROUP).max(1),
        }
    }

    /// `task`, in dispatches of at most `most` invocations.
    pub fn bands(&self, task: Task, most: u32) -> Vec<Dispatch> {
        let band =
            |first: u32| self.dispatch(Task { first, end: task.end.min(first + most), ..task });
        (task.first..task.end).step_by(most as usize).map(band).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::assert_layout;

    #[test]
    fn uniforms_match_the_shader() {
        let source = shader(STEP, "count");
        assert_layout!(&source, Task { first, end, cools, x, y, width, level, mask, pattern });
        assert_layout!(
            &source,
            Board {
                width,
                height,
                across,
                texture_shift,
                wraps,
                is_hex,
                birth_low,
                birth_high,
                survival_low,
                survival_high,
                marriage,
                divorce,
                part_slots
            }
        );
    }
}

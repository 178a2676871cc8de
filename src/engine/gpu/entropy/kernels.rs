//! The compiled shaders, which serve every board and rule, and their uniforms.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindGroupLayout, BindingType, BufferUsages, ComputePipeline};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::layout::{self, RESULTS, UNIFORM};

pub const WORKGROUP: u32 = 64;
pub const STRIP_ROWS: u32 = 8;
/// The cells in a row of the reading order that one invocation numbers.
pub const CHUNK_CELLS: u32 = 128;

const STEP: &str = include_str!("../../../../shaders/entropy_step.wgsl");
const SURVEY: &str = include_str!("../../../../shaders/entropy_survey.wgsl");
const STEP_BUFFERS: u32 = 8;
const SURVEY_BUFFERS: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    pub wraps: u32,
    pub is_hex: u32,
    pub birth_low: u32,
    pub birth_high: u32,
    pub survival_low: u32,
    pub survival_high: u32,
    pub marriage: u32,
    pub divorce: u32,
    pub part_slots: u32,
    pub unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Job {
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

/// A [`Job`] on the device.
pub struct Dispatch {
    job: BindGroup,
    workgroups: u32,
}

impl Dispatch {
    pub fn run(&self, pass: &mut wgpu::ComputePass<'_>, kernel: &ComputePipeline) {
        pass.set_pipeline(kernel);
        pass.set_bind_group(1, &self.job, &[]);
        pass.dispatch_workgroups(self.workgroups, 1, 1);
    }
}

/// A shader's full text, whose entry point calls the function `kernel` of `source`.
fn shader(source: &str, kernel: &str) -> String {
    format!(
        "const WORKGROUP: u32 = {WORKGROUP}u;\n\
         const STRIP_ROWS: u32 = {STRIP_ROWS}u;\n\
         const CHUNK_CELLS: u32 = {CHUNK_CELLS}u;\n\
         {}{source}fn kernel(index: u32) {{ {kernel}(index); }}\n",
        include_str!("../../../../shaders/entropy.wgsl")
    )
}

/// One uniform buffer, then `storage` buffers.
fn layout(gpu: &Gpu, label: &str, storage: u32) -> BindGroupLayout {
    let types: Vec<BindingType> =
        [UNIFORM].into_iter().chain((0..storage).map(|_| RESULTS)).collect();
    layout::group(gpu, label, &types)
}

/// Declares a struct with a pipeline for each of these functions of a shader.
macro_rules! pipelines {
    ($name:ident, $source:expr, $($kernel:ident),*) => {
        pub struct $name {
            pub layout: BindGroupLayout,
            $(pub $kernel: ComputePipeline,)*
        }

        impl $name {
            fn new(gpu: &Gpu, layout: BindGroupLayout, job: &BindGroupLayout) -> Result<Self> {
                let both = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label: Some("entropy"),
                    bind_group_layouts: &[Some(&layout), Some(job)],
                    ..Default::default()
                });
                let compile = |name: &str| {
                    gpu.compute_pipeline(&format!("entropy {name}"), &shader($source, name), &both)
                };
                Ok(Self { layout, $($kernel: compile(stringify!($kernel))?,)* })
            }
        }
    };
}
pipelines!(Step, STEP, count, live, warm, settle);
pipelines!(
    Survey,
    SURVEY,
    gather,
    scatter,
    fence,
    find_firsts,
    count_firsts,
    number_groups,
    appoint_heads,
    name_by_number,
    count_cells,
    find_sizes,
    tally
);

pub struct Kernels {
    pub gpu: Gpu,
    pub step: Step,
    pub survey: Survey,
    job_layout: BindGroupLayout,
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
        let job_layout = layout(&gpu, "entropy job", 0);
        Ok(Self {
            step: Step::new(&gpu, layout(&gpu, "entropy step", STEP_BUFFERS), &job_layout)?,
            survey: Survey::new(&gpu, layout(&gpu, "entropy survey", SURVEY_BUFFERS), &job_layout)?,
            job_layout,
            gpu,
        })
    }

    pub fn dispatch(&self, job: Job) -> Dispatch {
        let buffer =
            self.gpu.buffer_of("entropy job", bytemuck::bytes_of(&job), BufferUsages::UNIFORM);
        Dispatch {
            job: self.gpu.bind("entropy job", &self.job_layout, &[buffer.as_entire_binding()]),
            workgroups: (job.end - job.first).div_ceil(WORKGROUP).max(1),
        }
    }

    /// `job`, in dispatches of at most `most` invocations.
    pub fn bands(&self, job: Job, most: u32) -> Vec<Dispatch> {
        let band = |first: u32| self.dispatch(Job { first, end: job.end.min(first + most), ..job });
        (job.first..job.end).step_by(most as usize).map(band).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::assert_layout;

    #[test]
    fn uniforms_match_the_shader() {
        let source = shader(STEP, "count");
        assert_layout!(&source, Job { first, end, cools, x, y, width, level, mask, pattern });
        assert_layout!(
            &source,
            Board {
                width,
                height,
                wraps,
                is_hex,
                birth_low,
                birth_high,
                survival_low,
                survival_high,
                marriage,
                divorce,
                part_slots,
                unused
            }
        );
    }
}

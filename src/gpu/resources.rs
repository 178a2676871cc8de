//! Making buffers, textures, pipelines and passes.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Instant;

use wgpu::{BindingType, Buffer, BufferUsages, CommandEncoder, ComputePipeline};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::driver::compiling;
use super::pool::Lease;
use super::{Gpu, layout, sabotage};
use crate::error::Result;
use crate::space::Size;

/// What a compute shader finds in its workgroup's memory.
#[derive(Clone, Copy, PartialEq)]
pub enum WorkgroupMemory {
    /// On Metal and DirectX one invocation does all of the zeroing, while the others wait.
    Zeroed,
    /// For a shader that writes each word before it reads it.
    Undefined,
}

/// How a shader draws.
pub struct Triangles<'a> {
    /// For corners, and for fragments.
    pub entry_points: [&'a str; 2],
    /// `None` if the shader works the corners out.
    pub corners: Option<wgpu::VertexBufferLayout<'a>>,
    pub targets: &'a [TextureFormat],
    pub blend: Option<wgpu::BlendState>,
}

impl<'a> Triangles<'a> {
    /// Those that the shader makes up, and that replace what they cover.
    pub fn opaque(entry_points: [&'a str; 2], targets: &'a [TextureFormat]) -> Self {
        Self { entry_points, corners: None, targets, blend: None }
    }
}

impl Gpu {
    /// Compiles a shader whose entry point is `main`.
    pub fn compute_pipeline(
        &self,
        label: &str,
        source: &str,
        layout: &wgpu::PipelineLayout,
    ) -> Result<ComputePipeline> {
        self.compute_pipeline_with(label, source, layout, WorkgroupMemory::Zeroed)
    }

    pub fn compute_pipeline_with(
        &self,
        label: &str,
        source: &str,
        layout: &wgpu::PipelineLayout,
        memory: WorkgroupMemory,
    ) -> Result<ComputePipeline> {
        #[cfg(test)]
        super::translation::note(label, source);
        let start = Instant::now();
        let compile = |device: &wgpu::Device| {
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(label),
                source: wgpu::ShaderSource::Wgsl(
                    sabotage::shader(&self.adapter, label, source).into(),
                ),
            });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(layout),
                module: &module,
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: memory == WorkgroupMemory::Zeroed,
                    ..Default::default()
                },
                cache: None,
            })
        };
        compiling(|| self.attempt(compile))
            .inspect(|_| tracing::debug!(label, took = ?start.elapsed(), "compiled a kernel"))
            .inspect_err(|_| self.note_bad_kernel())
            .map_err(|error| self.failure(error))
    }

    /// The same, but compiled only once for the device. It is for shaders of which there are only
    /// a few, as they are never freed.
    pub fn kept_pipeline(
        &self,
        label: &str,
        source: String,
        groups: &[&[BindingType]],
    ) -> Result<ComputePipeline> {
        self.kept_pipeline_with(label, source, groups, WorkgroupMemory::Zeroed)
    }

    pub fn kept_pipeline_with(
        &self,
        label: &str,
        source: String,
        groups: &[&[BindingType]],
        memory: WorkgroupMemory,
    ) -> Result<ComputePipeline> {
        let kept = || self.shared.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pipeline) = kept().get(&source) {
            return Ok(pipeline.clone());
        }
        let layout = layout::pipeline(self, label, groups);
        let pipeline = self.compute_pipeline_with(label, &source, &layout, memory)?;
        kept().insert(source, pipeline.clone());
        Ok(pipeline)
    }

    pub fn render_pipeline(
        &self,
        label: &str,
        source: &str,
        group: &wgpu::BindGroupLayout,
        Triangles { entry_points: [vertex, fragment], corners, targets, blend }: Triangles<'_>,
    ) -> wgpu::RenderPipeline {
        #[cfg(test)]
        super::translation::note(label, source);
        let source = sabotage::shader(&self.adapter, label, source);
        let (device, label) = (&self.device, Some(label));
        let targets: Vec<Option<wgpu::ColorTargetState>> = targets
            .iter()
            .map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() }))
            .collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(group)],
            immediate_size: 0,
        });
        compiling(|| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let module =
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if corners.is_some() { std::slice::from_ref(&corners) } else { &[] },
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub fn buffer_of(&self, label: &str, contents: &[u8], usage: BufferUsages) -> Buffer {
        // Mapping at creation would panic on a lost device.
        let buffer =
            self.zeroed_buffer(label, contents.len() as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub fn zeroed_buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Buffer {
        self.shared.made.fetch_add(1, Ordering::Relaxed);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer of at least `size` bytes, for a short while.
    pub fn lease(&self, label: &str, size: u64, usage: BufferUsages) -> Lease {
        self.shared.pool.lease(size, usage, |size: u64| self.zeroed_buffer(label, size, usage))
    }

    /// A plain texture, by its only view.
    pub fn texture(
        &self,
        label: &str,
        Size { width, height }: Size,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> TextureView {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.view_of(label, size, format, usage, wgpu::TextureViewDimension::D2)
    }

    /// The same for an array of layers.
    pub fn array_texture(
        &self,
        label: &str,
        mut size: wgpu::Extent3d,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> TextureView {
        // On OpenGL one layer would make a plain texture, and square layers in sixes a cube map.
        let layers = size.depth_or_array_layers;
        let is_no_array = layers == 1 || size.width == size.height && layers.is_multiple_of(6);
        size.depth_or_array_layers += u32::from(self.is_opengl() && is_no_array);
        self.view_of(label, size, format, usage, wgpu::TextureViewDimension::D2Array)
    }

    fn view_of(
        &self,
        label: &str,
        size: wgpu::Extent3d,
        format: TextureFormat,
        usage: TextureUsages,
        dimension: wgpu::TextureViewDimension,
    ) -> TextureView {
        self.shared.made.fetch_add(1, Ordering::Relaxed);
        let (label, dimension) = (Some(label), Some(dimension));
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor { label, dimension, ..Default::default() })
    }

    pub fn sampler(&self, label: &str, filter: wgpu::FilterMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some(label),
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        })
    }

    /// Binds `resources` to bindings 0, 1, 2…
    pub fn bind(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<wgpu::BindGroupEntry<'_>> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }

    pub fn encoder(&self, label: &str) -> CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }
}

pub fn compute_pass<'a>(label: &str, encoder: &'a mut CommandEncoder) -> wgpu::ComputePass<'a> {
    let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
    encoder.begin_compute_pass(&descriptor)
}

/// A render pass that starts by clearing `targets`, if it is given a colour.
pub fn render_pass(
    label: &str,
    encoder: &mut CommandEncoder,
    targets: &[&TextureView],
    colour: Option<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let load = colour.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = |view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    let attachments: Vec<Option<wgpu::RenderPassColorAttachment<'_>>> =
        targets.iter().copied().map(attachment).collect();
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &attachments,
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

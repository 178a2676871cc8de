//! Layouts of shaders' bindings.

use wgpu::{BindGroupLayout, BindingType, BufferBindingType};

use super::Gpu;

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub const TABLE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
pub const RESULTS: BindingType = buffer(BufferBindingType::Storage { read_only: false });

/// One of many in a buffer, picked by an offset.
pub const UNIFORMS: BindingType = BindingType::Buffer {
    ty: BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

const fn texture(sample_type: wgpu::TextureSampleType) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub const COLOURS: BindingType = texture(wgpu::TextureSampleType::Float { filterable: true });
pub const WORDS: BindingType = texture(wgpu::TextureSampleType::Uint);
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// The layout of a compute shader's bindings 0, 1, 2…
pub fn group(gpu: &Gpu, label: &str, types: &[BindingType]) -> BindGroupLayout {
    group_for(wgpu::ShaderStages::COMPUTE, gpu, label, types)
}

/// The same for a shader that draws.
pub fn drawing_group(gpu: &Gpu, label: &str, types: &[BindingType]) -> BindGroupLayout {
    group_for(wgpu::ShaderStages::VERTEX_FRAGMENT, gpu, label, types)
}

fn group_for(
    visibility: wgpu::ShaderStages,
    gpu: &Gpu,
    label: &str,
    types: &[BindingType],
) -> BindGroupLayout {
    let entries: Vec<wgpu::BindGroupLayoutEntry> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries };
    gpu.device.create_bind_group_layout(&descriptor)
}

/// The layout of groups 0, 1, 2…
pub fn pipeline(gpu: &Gpu, label: &str, groups: &[&[BindingType]]) -> wgpu::PipelineLayout {
    let groups: Vec<BindGroupLayout> =
        groups.iter().map(|types| group(gpu, label, types)).collect();
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
        immediate_size: 0,
    })
}

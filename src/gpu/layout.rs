//! Layouts for compute shaders.

use wgpu::{BindGroupLayout, BindingType, BufferBindingType};

use super::Gpu;

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub const TABLE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
pub const RESULTS: BindingType = buffer(BufferBindingType::Storage { read_only: false });

/// The layout of bindings 0, 1, 2…
pub fn group(gpu: &Gpu, label: &str, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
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

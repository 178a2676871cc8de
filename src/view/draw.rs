//! Draws pictures into a render pass, with `shaders/view.wgsl`.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::BindingResource;

pub use super::layer::Layer;
use super::layer::{SWITCHES, Variant};
use super::picture::Picture;
use crate::gpu::Gpu;
use crate::space::Size;

pub fn source(variant: Variant) -> String {
    let switches = SWITCHES.iter().zip(variant).map(|(name, on)| format!("const {name} = {on};\n"));
    switches.collect::<String>() + include_str!("../../shaders/view.wgsl")
}

pub struct Painter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    sampler: wgpu::Sampler,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
    /// The last frame's pictures, which need no second upload.
    uploaded: Vec<(Arc<Picture>, wgpu::Texture)>,
}

impl Painter {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("picture"),
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        Self { gpu, format, sampler, pipelines: HashMap::new(), uploaded: Vec::new() }
    }

    /// Draws `layers` in order, into a pass whose target has `size`.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, size: [u32; 2], layers: &[Layer]) {
        let earlier = std::mem::take(&mut self.uploaded);
        for layer in layers {
            let [left, top, width, height] = layer.rectangle;
            let [x, right] = [left, left + width].map(|edge| (edge.round() as u32).min(size[0]));
            let [y, bottom] = [top, top + height].map(|edge| (edge.round() as u32).min(size[1]));
            if x >= right || y >= bottom {
                continue;
            }
            pass.set_scissor_rect(x, y, right - x, bottom - y);
            for (depth, picture) in layer.pictures().enumerate() {
                let known = earlier.iter().find(|(known, _)| Arc::ptr_eq(known, picture));
                let samples = known.map_or_else(
                    || self.texture("picture", picture.look.blocks.size, &picture.samples),
                    |(_, texture)| texture.clone(),
                );
                self.draw_picture(pass, layer, picture, &samples, depth == 0);
                self.uploaded.push((picture.clone(), samples));
            }
        }
    }

    fn draw_picture(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        layer: &Layer,
        picture: &Picture,
        samples: &wgpu::Texture,
        is_lowest: bool,
    ) {
        let colours = layer.theme.palette(&picture.look, &picture.rule);
        let palette = self.texture("palette", Size::new(256, 1), &colours);
        let view = layer.view(picture, is_lowest);
        let view =
            self.gpu.buffer_of("view", bytemuck::bytes_of(&view), wgpu::BufferUsages::UNIFORM);
        let pipeline = self.pipeline(layer.variant(picture, self.format.is_srgb()));
        let group = self.gpu.bind(
            "view",
            &pipeline.get_bind_group_layout(0),
            &[
                view.as_entire_binding(),
                BindingResource::TextureView(&samples.create_view(&Default::default())),
                BindingResource::TextureView(&palette.create_view(&Default::default())),
                BindingResource::Sampler(&self.sampler),
            ],
        );
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }

    fn texture(&self, label: &str, size: Size, texels: &[[u8; 4]]) -> wgpu::Texture {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: size.width,
                height: size.height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        wgpu::util::DeviceExt::create_texture_with_data(
            &self.gpu.device,
            &self.gpu.queue,
            &descriptor,
            Default::default(),
            texels.as_flattened(),
        )
    }

    fn pipeline(&mut self, variant: Variant) -> wgpu::RenderPipeline {
        let device = &self.gpu.device;
        let compile = || {
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("view"),
                source: wgpu::ShaderSource::Wgsl(source(variant).into()),
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("view"),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(self.format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        self.pipelines.entry(variant).or_insert_with(|| crate::gpu::compiling(compile)).clone()
    }
}

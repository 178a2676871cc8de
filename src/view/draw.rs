//! Draws pictures into a render pass, with `shaders/view.wgsl`.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource;

use super::camera::{self, Camera};
use super::theme::{Rgb, Theme, mix};
use crate::gpu::Gpu;
use crate::rule::{Lattice, Rule};
use crate::space::{Edges, Size, World};
use crate::view::picture::Look;
use crate::view::picture::Picture;

/// One picture, in one rectangle of the target.
#[derive(Clone)]
pub struct Layer {
    pub picture: Arc<Picture>,
    pub world: World,
    pub camera: Camera,
    /// Left, top, width and height, in pixels.
    pub rectangle: [f32; 4],
    pub pixels_per_point: f32,
    pub theme: Theme,
    pub tiled: bool,
    pub grid: bool,
    /// From 0, where cells have their last colour, to 1.
    pub blend: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    pub centre_pixel: [f32; 2],
    pub centre_fraction: [f32; 2],
    pub centre_cell: [i32; 2],
    pub board: [u32; 2],
    pub extent: [u32; 2],
    pub corner: [u32; 2],
    pub samples: [u32; 2],
    pub to_dish: [f32; 2],
    pub outside: [f32; 4],
    pub ink: [f32; 4],
    pub grid: [f32; 4],
    pub dish_radius: f32,
    pub scale: f32,
    pub level: u32,
    pub blend: f32,
}

const SWITCHES: [&str; 8] = ["FAR", "SMOOTH", "DETAILED", "GROUPS", "HEX", "DISH", "TILED", "SRGB"];
type Variant = [bool; SWITCHES.len()];

pub fn source(variant: Variant) -> String {
    let switches = SWITCHES.iter().zip(variant).map(|(name, on)| format!("const {name} = {on};\n"));
    switches.collect::<String>() + include_str!("../../shaders/view.wgsl")
}

impl Layer {
    /// Lines fade in as cells grow from 4 to 10 pixels.
    fn line_strength(&self) -> f32 {
        ((self.camera.scale as f32 * self.pixels_per_point - 4.0) / 6.0).clamp(0.0, 1.0)
    }

    fn grid_strength(&self) -> f32 {
        if self.grid { self.line_strength() } else { 0.0 }
    }

    fn variant(&self, target_is_srgb: bool) -> Variant {
        let (far, rule) = (self.picture.look.level > 0, &self.picture.rule);
        let groups = !far && matches!(rule, Rule::Entropy(_)) && self.line_strength() > 0.0;
        let detailed = !far && (self.blend < 1.0 || self.grid_strength() > 0.0 || groups);
        [
            far,
            far && rule.is_life_family(),
            detailed,
            groups,
            self.world.rule.lattice() == Lattice::Hex,
            self.world.edges == Edges::Dish,
            self.tiled,
            target_is_srgb,
        ]
    }

    fn view(&self) -> View {
        let ([left, top, width, height], look) = (self.rectangle, self.picture.look);
        let camera =
            Camera { scale: self.camera.scale * f64::from(self.pixels_per_point), ..self.camera };
        let (dish_centre, dish_radius) = camera::dish(&self.world);
        let unit = |[r, g, b]: Rgb| [r, g, b, u8::MAX].map(|channel| f32::from(channel) / 255.0);
        let ink = [if self.theme.is_light() { 0 } else { 255 }; 3];
        let [r, g, b, _] = unit(mix(self.theme.background, ink, 0.09));
        // On a tiled torus the camera may have gone round many times.
        let centre = [0, 1].map(|axis| match self.tiled {
            true => camera.centre[axis].rem_euclid(self.world.size.sides()[axis].into()),
            false => camera.centre[axis],
        });
        View {
            centre_pixel: [left + width / 2.0, top + height / 2.0],
            centre_fraction: centre.map(|at| (at - at.floor()) as f32),
            centre_cell: centre.map(|at| at.floor() as i32),
            board: self.world.size.sides(),
            extent: Look::extent(look.level, self.world.size).sides(),
            corner: look.samples.corner(),
            to_dish: camera
                .to_offset(dish_centre, self.world.rule.lattice())
                .map(|pixels| pixels as f32),
            dish_radius: (dish_radius * camera.scale) as f32,
            scale: camera.scale as f32,
            outside: unit(self.theme.outside),
            ink: {
                let [r, g, b, _] = unit(ink);
                [r, g, b, self.line_strength()]
            },
            grid: [r, g, b, self.grid_strength()],
            samples: look.samples.size.sides(),
            level: look.level,
            blend: self.blend,
        }
    }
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
            let picture = &layer.picture;
            let known = earlier.iter().find(|(known, _)| Arc::ptr_eq(known, picture));
            let samples = known.map_or_else(
                || self.texture(picture.look.samples.size, &picture.samples),
                |(_, texture)| texture.clone(),
            );
            let palette =
                self.texture(Size::new(256, 1), &layer.theme.palette(&picture.look, &picture.rule));
            let view =
                self.gpu.buffer_of(bytemuck::bytes_of(&layer.view()), wgpu::BufferUsages::UNIFORM);
            let pipeline = self.pipeline(layer.variant(self.format.is_srgb()));
            let group = self.gpu.bind(
                &pipeline.get_bind_group_layout(0),
                &[
                    view.as_entire_binding(),
                    BindingResource::TextureView(&samples.create_view(&Default::default())),
                    BindingResource::TextureView(&palette.create_view(&Default::default())),
                    BindingResource::Sampler(&self.sampler),
                ],
            );
            pass.set_scissor_rect(x, y, right - x, bottom - y);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
            self.uploaded.push((picture.clone(), samples));
        }
    }

    fn texture(&self, size: Size, texels: &[[u8; 4]]) -> wgpu::Texture {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("picture"),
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
        self.pipelines.entry(variant).or_insert_with(compile).clone()
    }
}

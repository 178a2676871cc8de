//! Draws what egui has laid out, with `shaders/view/controls.wgsl`.
//!
//! egui's own renderer has one shader for several ways of filtering. A software driver runs every
//! arm of it, which makes a frame a fifth longer there. `docs/performance.md` has the figures.

use std::collections::HashMap;

use egui::epaint::{ImageData, ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, TextureFilter, TextureId};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat, TextureUsages};

use crate::gpu::layout::{self, COLOURS, SAMPLER, UNIFORM};
use crate::gpu::{Gpu, Lease, Triangles};
use crate::space::Size;
use crate::view::draw::Draw;

const LABEL: &str = "controls";
const BINDINGS: &[BindingType] = &[UNIFORM, COLOURS, SAMPLER];
const CORNERS: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
};

fn source(target_is_srgb: bool) -> String {
    format!(
        "const SRGB = {target_is_srgb};\n{}",
        include_str!("../../../shaders/view/controls.wgsl")
    )
}

pub struct Controls {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    scale: wgpu::Buffer,
    textures: HashMap<TextureId, (wgpu::TextureView, wgpu::BindGroup)>,
}

impl Controls {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let layout = layout::drawing_group(gpu, LABEL, BINDINGS);
        let triangles = Triangles {
            entry_points: ["corners", "tint"],
            corners: Some(CORNERS),
            targets: &[format],
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        Self {
            gpu: gpu.clone(),
            pipeline: gpu.render_pipeline(LABEL, &source(format.is_srgb()), &layout, triangles),
            layout,
            scale: gpu.zeroed_buffer(LABEL, 16, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            textures: HashMap::new(),
        }
    }

    /// Makes a texture, or changes a part of one.
    pub fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let (gpu, ImageData::Color(image)) = (&self.gpu, &delta.image);
        let (width, height) = (image.width() as u32, image.height() as u32);
        if delta.is_whole() {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let view =
                gpu.texture(LABEL, Size::new(width, height), TextureFormat::Rgba8Unorm, usage);
            let filter = match delta.options.magnification {
                TextureFilter::Nearest => wgpu::FilterMode::Nearest,
                TextureFilter::Linear => wgpu::FilterMode::Linear,
            };
            let sampler = gpu.sampler(LABEL, filter);
            let resources = [
                self.scale.as_entire_binding(),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&sampler),
            ];
            let group = gpu.bind(LABEL, &self.layout, &resources);
            self.textures.insert(id, (view, group));
        }
        let Some((view, _)) = self.textures.get(&id) else { return };
        let [x, y] = delta.pos.unwrap_or_default().map(|at: usize| at as u32);
        let to = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..view.texture().as_image_copy()
        };
        let rows =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        gpu.queue.write_texture(
            to,
            image.as_raw(),
            rows,
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    fn upload(&self, bytes: &[u8], usage: BufferUsages) -> Lease {
        let buffer = self.gpu.lease(LABEL, bytes.len() as u64, usage | BufferUsages::COPY_DST);
        self.gpu.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Draws into a target of `size` pixels. The `map` goes where the shapes have a callback. What
    /// is returned must live until the pass is submitted.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        shapes: &[ClippedPrimitive],
        size: [u32; 2],
        pixels_per_point: f32,
        map: &[Draw],
    ) -> [Lease; 2] {
        // One index to a corner of the whole frame, as OpenGL ES 3.0 cannot add a first one.
        let (mut corners, mut indices): (Vec<Vertex>, Vec<u32>) = Default::default();
        for shape in shapes {
            if let Primitive::Mesh(mesh) = &shape.primitive {
                indices.extend(mesh.indices.iter().map(|index: &u32| index + corners.len() as u32));
                corners.extend_from_slice(&mesh.vertices);
            }
        }
        let corners = self.upload(bytemuck::cast_slice(&corners), BufferUsages::VERTEX);
        let indices = self.upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX);
        let [across, down] = size.map(|pixels: u32| 2.0 * pixels_per_point / pixels as f32);
        self.gpu.queue.write_buffer(&self.scale, 0, bytemuck::bytes_of(&[across, -down, 0.0, 0.0]));
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);

        let mut end: u32 = 0;
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            if let Primitive::Callback(_) = primitive {
                for draw in map {
                    draw.record(pass);
                }
            }
            let Primitive::Mesh(mesh) = primitive else { continue };
            let start = end;
            end += mesh.indices.len() as u32;
            let clip = *clip_rect * pixels_per_point;
            let [left, right] =
                [clip.left(), clip.right()].map(|at: f32| (at.round() as u32).min(size[0]));
            let [top, bottom] =
                [clip.top(), clip.bottom()].map(|at: f32| (at.round() as u32).min(size[1]));
            if let Some((_, group)) =
                self.textures.get(&mesh.texture_id).filter(|_| left < right && top < bottom)
            {
                pass.set_pipeline(&self.pipeline);
                pass.set_scissor_rect(left, top, right - left, bottom - top);
                pass.set_bind_group(0, group, &[]);
                pass.draw_indexed(start..end, 0, 0..1);
            }
        }
        [corners, indices]
    }
}

#[test]
fn the_shader_translates() {
    for is_srgb in [false, true] {
        crate::gpu::translation::assert_translates(LABEL, &source(is_srgb), false);
    }
}

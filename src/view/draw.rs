//! Draws pictures into a render pass, with `shaders/view/draw.wgsl`.

use std::collections::HashMap;

use wgpu::{BindingResource, BindingType, BufferUsages, TextureView};

use super::icon_sheet::IconSheet;
pub use super::layer::Layer;
use super::layer::{SWITCHES, Variant, View};
use super::picture::Picture;
use super::shading;
#[cfg(feature = "window")]
pub use super::shading::RampReader;
pub use super::shading::SharedShading;
use super::theme::Palette;
use crate::error::Result;
use crate::gpu::layout::{self, COLOURS, SAMPLER, UNIFORM};
use crate::gpu::{Gpu, Triangles};

const LABEL: &str = "view";
const BINDINGS: &[BindingType] = &[UNIFORM, COLOURS, COLOURS, SAMPLER, COLOURS];

pub fn source(variant: Variant) -> String {
    let switches = SWITCHES.iter().zip(variant).map(|(name, on)| format!("const {name} = {on};\n"));
    switches.collect::<String>() + include_str!("../../shaders/view/draw.wgsl")
}

/// One picture of a layer, ready to be drawn.
pub struct Draw {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    /// Left, top, width and height.
    scissor: [u32; 4],
    /// As its layer.
    pub is_map: bool,
}

impl Draw {
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        let [x, y, width, height] = self.scissor;
        pass.set_scissor_rect(x, y, width, height);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// What one of a frame's draws needs to itself.
struct Slot {
    view: wgpu::Buffer,
    palette: TextureView,
    colours: Option<Palette>,
    icons: IconSheet,
}

pub struct Painter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pub shading: SharedShading,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
    slots: Vec<Slot>,
}

impl Painter {
    pub fn new(shading: SharedShading, format: wgpu::TextureFormat) -> Self {
        let gpu = shading.gpu().clone();
        let sampler = gpu.sampler(LABEL, wgpu::FilterMode::Linear);
        Self {
            format,
            shading,
            layout: layout::drawing_group(&gpu, LABEL, BINDINGS),
            sampler,
            pipelines: HashMap::new(),
            slots: Vec::new(),
            gpu,
        }
    }

    /// Shades the pictures that are new, and says how to draw `layers` in order into a target of
    /// `size`. That must be submitted before the next call.
    pub fn prepare(&mut self, size: [u32; 2], layers: &[Layer]) -> Result<Vec<Draw>> {
        let mut draws: Vec<Draw> = Vec::new();
        for layer in layers {
            let [left, top, width, height] = layer.rectangle;
            let [x, right] = [left, left + width].map(|edge| (edge.round() as u32).min(size[0]));
            let [y, bottom] = [top, top + height].map(|edge| (edge.round() as u32).min(size[1]));
            if x >= right || y >= bottom {
                continue;
            }
            if let Some(skipped) = &layer.skipped {
                self.shading.tones(skipped)?;
            }
            let first = draws.len();
            for picture in layer.pictures() {
                let Some(tones) = self.shading.tones(picture)? else { continue };
                let view = layer.view(picture, shading::texture_size(&tones), draws.len() == first);
                draws.push(Draw {
                    pipeline: self.pipeline(layer.variant(picture, self.format.is_srgb())),
                    group: self.group(draws.len(), layer, picture, &view, &tones),
                    scissor: [x, y, right - x, bottom - y],
                    is_map: layer.is_map,
                });
            }
        }
        Ok(draws)
    }

    /// The bindings of the frame's draw number `index`.
    fn group(
        &mut self,
        index: usize,
        layer: &Layer,
        picture: &Picture,
        view: &View,
        tones: &TextureView,
    ) -> wgpu::BindGroup {
        let gpu = &self.gpu;
        if index == self.slots.len() {
            let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let view = gpu.zeroed_buffer(LABEL, size_of::<View>() as u64, usage);
            let palette = shading::table(gpu, "palette");
            self.slots.push(Slot { view, palette, colours: None, icons: IconSheet::default() });
        }
        let slot = &mut self.slots[index];
        let colours = layer.theme.palette(&picture.look, &picture.rule);
        if slot.colours.replace(colours) != Some(colours) {
            shading::write_table(gpu, &slot.palette, &colours);
        }
        gpu.queue.write_buffer(&slot.view, 0, bytemuck::bytes_of(view));
        let icons = layer.icons_for(picture).map(|icons| slot.icons.of(gpu, icons, &colours));
        let resources = [
            slot.view.as_entire_binding(),
            BindingResource::TextureView(tones),
            BindingResource::TextureView(&slot.palette),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(icons.as_ref().unwrap_or(&slot.palette)),
        ];
        gpu.bind(LABEL, &self.layout, &resources)
    }

    fn pipeline(&mut self, variant: Variant) -> wgpu::RenderPipeline {
        let triangles = Triangles::opaque(["cover", "shade"], std::slice::from_ref(&self.format));
        let compile = || self.gpu.render_pipeline(LABEL, &source(variant), &self.layout, triangles);
        self.pipelines.entry(variant).or_insert_with(compile).clone()
    }
}

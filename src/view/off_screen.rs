//! A texture in place of a window.

use super::draw::{Layer, Painter, SharedShading};
use crate::error::Result;
use crate::gpu::{Gpu, render_pass};
use crate::space::Size;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct OffScreen {
    gpu: Gpu,
    size: Size,
    target: wgpu::TextureView,
    painter: Painter,
}

impl OffScreen {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        Self::sharing(SharedShading::new(gpu), size)
    }

    pub fn sharing(shading: SharedShading, size: Size) -> Self {
        let gpu = shading.gpu().clone();
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.texture("screen", size, FORMAT, usage);
        Self { gpu, size, target, painter: Painter::new(shading, FORMAT) }
    }

    /// Waits until the device has finished.
    pub fn draw(&mut self, layers: &[Layer]) -> Result<()> {
        let draws = self.painter.prepare(self.size.sides(), layers)?;
        let mut encoder = self.gpu.encoder("frame");
        let mut pass =
            render_pass("frame", &mut encoder, &[&self.target], Some(wgpu::Color::BLACK));
        for draw in &draws {
            draw.record(&mut pass);
        }
        drop(pass);
        self.gpu.wait(self.gpu.submit_uncounted(encoder.finish()))
    }

    /// Row by row.
    pub fn pixels(&self) -> Result<Vec<[u8; 4]>> {
        self.gpu.read_texels(&self.target, self.size)
    }
}

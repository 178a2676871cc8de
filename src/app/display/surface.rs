//! Putting a frame on the screen.

use std::sync::Arc;

use egui::epaint::{ImageDelta, TextureId};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::controls::Controls;
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};
use crate::view::draw::{Draw, Layer, Painter, SharedShading};

pub struct Surface {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    display: OwnedDisplayHandle,
    /// The adapter that the user named.
    wanted: Option<String>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before its next frame.
    stale: bool,
    board: Painter,
    controls: Controls,
    /// What makes up each of egui's textures, which it sends only once.
    textures: Vec<(TextureId, ImageDelta)>,
}

impl Surface {
    /// Unless it `may_share`, no board is stepped on its device.
    pub fn new(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        wanted: Option<String>,
        may_share: bool,
    ) -> Result<Self> {
        let (instance, surface, gpu) =
            gpu::window::open(&window, Box::new(display.clone()), wanted.as_deref(), may_share)?;
        let adapter = gpu.adapter.clone();
        let mut configuration = (surface.get_default_config(&adapter, 1, 1))
            .ok_or_else(|| Error::Device(format!("{} cannot draw to this window", gpu.name())))?;
        // egui blends in gamma space.
        let formats = surface.get_capabilities(&adapter).formats;
        let is_plain = |format: &TextureFormat| {
            matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
        };
        configuration.format = formats.into_iter().find(is_plain).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let format = configuration.format;
        Ok(Self {
            board: Painter::new(SharedShading::new(&gpu), format),
            controls: Controls::new(&gpu, format),
            wanted,
            gpu,
            instance,
            window,
            display,
            textures: Vec::new(),
            surface,
            configuration,
            stale: true,
        })
    }

    pub fn shading(&self) -> SharedShading {
        self.board.shading.clone()
    }

    /// The same on a new device.
    pub fn renewed(mut self, may_share: bool) -> Result<Self> {
        let (window, display) = (self.window.clone(), self.display.clone());
        let textures = std::mem::take(&mut self.textures);
        let wanted = self.wanted.take();
        // A window has one swap chain at a time.
        drop(self);
        let mut renewed = Self::new(window, display, wanted, may_share)?;
        for (id, delta) in textures {
            renewed.upload(id, delta);
        }
        Ok(renewed)
    }

    fn upload(&mut self, id: TextureId, delta: ImageDelta) {
        self.controls.update_texture(id, &delta);
        self.textures.retain(|(known, _)| *known != id || !delta.is_whole());
        self.textures.push((id, delta));
    }

    /// The next frame's texture, unless the window is hidden or has no area.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let (size, largest) =
            (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = (size.width.min(largest), size.height.min(largest));
        if size.0 == 0 || size.1 == 0 {
            return Ok(None);
        }
        if std::mem::take(&mut self.stale)
            || size != (self.configuration.width, self.configuration.height)
        {
            self.configuration.width = size.0;
            self.configuration.height = size.1;
            // Configuring waits for the device to be idle, and fails if it is given more work.
            let _held = self.gpu.hold_queue();
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let current = self.surface.get_current_texture();
        self.stale = matches!(
            current,
            CurrentSurfaceTexture::Suboptimal(_)
                | CurrentSurfaceTexture::Outdated
                | CurrentSurfaceTexture::Lost
        );
        match current {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Lost => {
                self.surface = gpu::window::surface(&self.instance, &self.window)?
            }
            _ => {}
        }
        if self.stale {
            self.window.request_redraw();
        }
        self.gpu.probe().map(|()| None)
    }

    pub fn present(
        &mut self,
        background: egui::Color32,
        layers: &[Layer],
        shapes: &[egui::ClippedPrimitive],
        textures: &mut egui::TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<()> {
        for (id, deltas) in textures.set.drain() {
            for delta in deltas {
                self.upload(id, delta);
            }
        }
        let drawn =
            self.gpu.clone().guarded(|| self.draw(background, layers, shapes, pixels_per_point));
        for id in std::mem::take(&mut textures.free) {
            self.controls.free_texture(id);
            self.textures.retain(|(known, _)| *known != id);
        }
        drawn?
    }

    fn draw(
        &mut self,
        background: egui::Color32,
        layers: &[Layer],
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) -> Result<()> {
        if let Some(frame) = self.acquire()? {
            let size_in_pixels = [self.configuration.width, self.configuration.height];
            let draws = self.board.prepare(size_in_pixels, layers)?;
            let (map, board): (Vec<Draw>, Vec<Draw>) =
                draws.into_iter().partition(|draw| draw.is_map);
            let mut encoder = self.gpu.encoder("window");
            let channels = if self.configuration.format.is_srgb() {
                egui::Rgba::from(background).to_array()
            } else {
                background.to_normalized_gamma_f32()
            };
            let [r, g, b, a] = channels.map(f64::from);
            let target = frame.texture.create_view(&Default::default());
            let mut pass = gpu::render_pass(
                "window",
                &mut encoder,
                &[&target],
                Some(wgpu::Color { r, g, b, a }),
            );
            for draw in &board {
                draw.record(&mut pass);
            }
            let _buffers =
                self.controls.draw(&mut pass, shapes, size_in_pixels, pixels_per_point, &map);
            drop(pass);
            self.gpu.submit_uncounted(encoder.finish());
            self.window.pre_present_notify();
            self.gpu.queue.present(frame);
        } else {
            // Sends the textures on their way, so that they do not pile up while nothing is shown.
            self.gpu.submit_uncounted(self.gpu.encoder("textures").finish());
        }
        Ok(())
    }
}

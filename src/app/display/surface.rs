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

/// What a surface is made from. It outlasts any one device, and holds none.
#[derive(Clone)]
pub struct Blueprint {
    window: Arc<Window>,
    display: OwnedDisplayHandle,
    /// The adapter that the user named.
    wanted: Option<String>,
    /// Whether boards may be stepped on the same device.
    pub may_share: bool,
    /// The adapters that have been given up.
    pub shunned: Vec<wgpu::AdapterInfo>,
    /// What makes up each of egui's textures, which it sends only once.
    textures: Vec<(TextureId, ImageDelta)>,
}

impl Blueprint {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle, wanted: Option<String>) -> Self {
        Self { window, display, wanted, may_share: true, shunned: Vec::new(), textures: Vec::new() }
    }

    /// A surface on the first adapter that works. The device's notice tells of any before it. If
    /// none works, the error is the first one's.
    pub fn build(&self) -> Result<Surface> {
        let display = Box::new(self.display.clone());
        let mut first_failure: Option<Error> = None;
        for (instance, adapter) in
            gpu::window::candidates(&self.window, display, self.wanted.as_deref())
        {
            if self.shunned.contains(&adapter.get_info()) {
                continue;
            }
            match Surface::new(self.clone(), instance, &adapter) {
                Ok(surface) => {
                    if let Some(failure) = first_failure {
                        surface.gpu.note_taking_over(&failure);
                    }
                    return Ok(surface);
                }
                Err(error) => {
                    tracing::warn!(%error, "the window cannot draw with an adapter");
                    first_failure.get_or_insert(error);
                }
            }
        }
        Err(first_failure.unwrap_or(Error::NoAdapter))
    }
}

pub struct Surface {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before its next frame.
    stale: bool,
    board: Painter,
    controls: Controls,
    blueprint: Blueprint,
}

impl Surface {
    fn new(
        blueprint: Blueprint,
        instance: wgpu::Instance,
        adapter: &wgpu::Adapter,
    ) -> Result<Self> {
        let gpu = if blueprint.may_share { Gpu::for_window(adapter) } else { Gpu::open(adapter) }?;
        let surface = gpu::window::surface(&instance, &blueprint.window)?;
        let mut configuration = (surface.get_default_config(adapter, 1, 1))
            .ok_or_else(|| Error::Device(format!("{} cannot draw to this window", gpu.name())))?;
        // egui blends in gamma space.
        let formats = surface.get_capabilities(adapter).formats;
        let is_plain = |format: &TextureFormat| {
            matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
        };
        configuration.format = formats.into_iter().find(is_plain).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let format = configuration.format;
        let (board, mut controls) = gpu.guarded(|| {
            (Painter::new(SharedShading::new(&gpu), format), Controls::new(&gpu, format))
        })?;
        for (id, delta) in &blueprint.textures {
            controls.update_texture(*id, delta);
        }
        Ok(Self { gpu, instance, surface, configuration, stale: true, board, controls, blueprint })
    }

    pub fn shading(&self) -> SharedShading {
        self.board.shading.clone()
    }

    /// Drops all that is on the device, and the swap chain, of which a window has one at a time.
    pub fn into_blueprint(self) -> Blueprint {
        self.blueprint
    }

    fn upload(&mut self, id: TextureId, delta: ImageDelta) {
        self.controls.update_texture(id, &delta);
        self.blueprint.textures.retain(|(known, _)| *known != id || !delta.is_whole());
        self.blueprint.textures.push((id, delta));
    }

    /// The next frame's texture, unless the window is hidden or has no area.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let (size, largest) =
            (self.blueprint.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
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
                self.surface = gpu::window::surface(&self.instance, &self.blueprint.window)?
            }
            _ => {}
        }
        if self.stale {
            self.blueprint.window.request_redraw();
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
            self.blueprint.textures.retain(|(known, _)| *known != id);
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
            self.blueprint.window.pre_present_notify();
            self.gpu.queue.present(frame);
        } else {
            // Sends the textures on their way, so that they do not pile up while nothing is shown.
            self.gpu.submit_uncounted(self.gpu.encoder("textures").finish());
        }
        Ok(())
    }
}

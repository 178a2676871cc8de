//! The device that a window draws with.
//!
//! It is also the one that the window's boards are stepped on, so that their cells reach the screen
//! without leaving it. Only on OpenGL has the window its own, since there one thread at a time has
//! the whole context, and a frame would wait for seconds while a kernel compiles.

use std::sync::{Mutex, PoisonError};

use wgpu::{Adapter, Backend, DeviceType, Instance, Surface};

use super::Gpu;
use super::adapter;
use crate::error::{Error, Result};

/// The devices that windows and their boards share, one for an adapter.
static SHARED: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

impl Gpu {
    /// The adapter's device for the window and its boards. One that has failed is replaced.
    pub fn for_window(adapter: &Adapter) -> Result<Self> {
        let info = adapter.get_info();
        if info.backend == Backend::Gl {
            return Self::open(adapter);
        }
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.retain(|gpu: &Gpu| gpu.probe().is_ok());
        if let Some(gpu) = shared.iter().find(|gpu| gpu.adapter.get_info() == info) {
            return Ok(gpu.clone());
        }
        let gpu = Self { is_for_window: true, ..Self::open(adapter)? };
        shared.push(gpu.clone());
        Ok(gpu)
    }
}

/// A window, as wgpu needs it.
pub trait Window: Clone + Into<wgpu::SurfaceTarget<'static>> {}
impl<T: Clone + Into<wgpu::SurfaceTarget<'static>>> Window for T {}

/// Those of an instance's `adapters` that can draw to `window`.
fn candidates(
    instance: &Instance,
    adapters: &[Adapter],
    window: &impl Window,
) -> Vec<(Instance, Adapter)> {
    let Ok(surface) = instance.create_surface(window.clone()) else { return Vec::new() };
    let able = adapters.iter().filter(|it| it.is_surface_supported(&surface));
    able.map(|adapter: &Adapter| (instance.clone(), adapter.clone())).collect()
}

/// Opens the adapter that boards are stepped on if it can draw to `window`, and else the likely
/// fastest that does. Unless it `may_share`, no board gets the device. If no adapter opens, the
/// error is the first one's.
pub fn open(
    window: &impl Window,
    display: Box<dyn wgpu::wgt::WgpuHasDisplayHandle>,
    wanted: Option<&str>,
    may_share: bool,
) -> Result<(Instance, Surface<'static>, Gpu)> {
    let chosen = adapter::choose(wanted).ok().map(|adapter| adapter.get_info());
    let (instance, adapters) = adapter::shared();
    let mut found = candidates(instance, adapters, window);
    found.retain(|(_, adapter)| adapter.get_info().backend != Backend::Gl);
    let opengl = adapter::opengl_instance(display);
    found.extend(candidates(&opengl, &adapter::ranked(&opengl), window));
    found.sort_by_key(|(_, adapter)| {
        let info = adapter.get_info();
        (Some(&info) != chosen.as_ref(), info.device_type == DeviceType::Cpu)
    });
    let mut refusal: Option<Error> = None;
    for (instance, adapter) in found {
        match if may_share { Gpu::for_window(&adapter) } else { Gpu::open(&adapter) } {
            Ok(gpu) => return Ok((instance.clone(), surface(&instance, window)?, gpu)),
            Err(error) => {
                tracing::warn!(%error, "the window cannot draw with an adapter");
                refusal.get_or_insert(error);
            }
        }
    }
    Err(refusal.unwrap_or(Error::NoAdapter))
}

pub fn surface(instance: &Instance, window: &impl Window) -> Result<Surface<'static>> {
    instance.create_surface(window.clone()).map_err(|_| Error::NoAdapter)
}

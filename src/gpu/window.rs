//! The device that a window draws with.
//!
//! It is also the one that the window's boards are stepped on, so that their cells reach the screen
//! without leaving it. Only on OpenGL has the window its own, since there one thread at a time has
//! the whole context, and a frame would wait for seconds while a kernel compiles.

use std::sync::{Mutex, PoisonError};

use wgpu::{Adapter, Backend, Backends, DeviceType, Instance, Surface};

use super::Gpu;
use super::adapter;
use crate::error::{Error, Result};

/// The devices that windows and their boards share, one for an adapter.
static SHARED: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

pub(super) fn forget_failed_devices() {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner).retain(|gpu: &Gpu| gpu.probe().is_ok());
}

impl Gpu {
    /// The adapter's device for the window and its boards. One that has failed is replaced.
    pub fn for_window(adapter: &Adapter) -> Result<Self> {
        let info = adapter.get_info();
        if info.backend == Backend::Gl {
            return Self::open(adapter);
        }
        forget_failed_devices();
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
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
fn able_to_draw(
    instance: &Instance,
    adapters: &[Adapter],
    window: &impl Window,
) -> Vec<(Instance, Adapter)> {
    let Ok(surface) = instance.create_surface(window.clone()) else { return Vec::new() };
    let able = adapters.iter().filter(|it| it.is_surface_supported(&surface));
    able.map(|adapter: &Adapter| (instance.clone(), adapter.clone())).collect()
}

/// The adapters that can draw to `window`, in the order in which to try them: the one that boards
/// would be stepped on, the other hardware, and then software. One that the user has named stands
/// alone, if it can draw.
pub fn candidates(
    window: &impl Window,
    display: Box<dyn wgpu::wgt::WgpuHasDisplayHandle>,
    wanted: Option<&str>,
) -> Vec<(Instance, Adapter)> {
    let chosen = adapter::choose(wanted).ok().map(|adapter| adapter.get_info());
    let is_chosen = |(_, adapter): &(Instance, Adapter)| Some(adapter.get_info()) == chosen;
    let mut found = able_to_draw(adapter::instance(), &adapter::ranked(), window);
    found.retain(|(_, adapter)| adapter.get_info().backend != Backend::Gl);
    let opengl = adapter::opengl_instance(display);
    found.extend(able_to_draw(&opengl, &adapter::list(&opengl, Backends::GL), window));
    if adapter::is_named(wanted) && found.iter().any(is_chosen) {
        found.retain(is_chosen);
    }
    found.sort_by_key(|it| (!is_chosen(it), it.1.get_info().device_type == DeviceType::Cpu));
    found
}

pub fn surface(instance: &Instance, window: &impl Window) -> Result<Surface<'static>> {
    instance.create_surface(window.clone()).map_err(|_| Error::NoAdapter)
}

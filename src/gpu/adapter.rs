//! Finding adapters, and choosing one.

use std::fs::{self, DirEntry};
use std::ops::RangeInclusive;
use std::sync::{Mutex, OnceLock, PoisonError};

use indicatif::HumanBytes;
use wgpu::{
    Adapter, AdapterInfo, Backend, Backends, DeviceType, DownlevelFlags, Instance,
    InstanceDescriptor,
};

use super::driver::opening;
use super::sabotage::Fault;
use crate::error::{Error, Result};
use crate::space::memory;

/// It honours `WGPU_BACKEND` and wgpu's other environment variables.
fn descriptor() -> InstanceDescriptor {
    /// The percentage of video memory past which a board is refused. Left to themselves, drivers
    /// promise more than they have.
    const BUDGET: u8 = 95;
    let descriptor = InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
            for_resource_creation: Some(BUDGET),
            for_device_loss: None,
        },
        ..InstanceDescriptor::new_without_display_handle()
    };
    descriptor.with_env()
}

pub(super) fn instance() -> &'static Instance {
    static INSTANCE: OnceLock<Instance> = OnceLock::new();
    INSTANCE.get_or_init(|| opening(|| Instance::new(descriptor())))
}

/// These adapters hold their devices, so they are listed again after one is lost.
static DIRECTX: Mutex<Option<Vec<Adapter>>> = Mutex::new(None);

pub(super) fn forget_directx() {
    *DIRECTX.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Every adapter of the process's one [`instance`], with the likely fastest first.
pub(super) fn ranked() -> Vec<Adapter> {
    // These are listed only once: on OpenGL, listing takes the context, and panics if a board's
    // thread has it.
    static OTHERS: OnceLock<Vec<Adapter>> = OnceLock::new();
    let mut adapters = OTHERS.get_or_init(|| list(instance(), !Backends::DX12)).clone();
    if cfg!(windows) {
        let mut directx = DIRECTX.lock().unwrap_or_else(PoisonError::into_inner);
        adapters.extend_from_slice(directx.get_or_insert_with(|| list(instance(), Backends::DX12)));
    }
    let low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_key(|adapter: &Adapter| {
        let info = adapter.get_info();
        rank(info.device_type, info.backend, low_power)
    });
    adapters
}

pub(super) fn list(instance: &Instance, backends: Backends) -> Vec<Adapter> {
    opening(|| pollster::block_on(instance.enumerate_adapters(backends)))
}

/// The lowest is tried first.
fn rank(kind: DeviceType, backend: Backend, low_power: bool) -> (u8, u8) {
    let by_kind = match kind {
        DeviceType::IntegratedGpu if low_power => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::VirtualGpu | DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    };
    let by_backend = match backend {
        // Unless the user has DXC, its shaders go through FXC, which is slow and has no subgroups.
        Backend::Dx12 => 1,
        Backend::Gl => 2,
        _ => 0,
    };
    (by_kind, by_backend)
}

/// The adapter with this description, unless it has gone.
pub(super) fn find(info: &AdapterInfo) -> Result<Adapter> {
    let found = ranked().into_iter().find(|adapter: &Adapter| adapter.get_info() == *info);
    found.ok_or_else(|| Error::Device(format!("cannot open {}: it is no longer there", info.name)))
}

/// OpenGL can draw to a window only through an instance that is tied to its display.
#[cfg(feature = "window")]
pub(super) fn opengl_instance(display: Box<dyn wgpu::wgt::WgpuHasDisplayHandle>) -> Instance {
    let mut descriptor = InstanceDescriptor { display: Some(display), ..descriptor() };
    descriptor.backends &= Backends::GL;
    opening(|| Instance::new(descriptor))
}

fn is_apple(info: &AdapterInfo) -> bool {
    info.backend == Backend::Metal && info.name.starts_with("Apple")
}

/// The kind of adapter whose kernels suit this one. Apple's GPUs count as integrated, but are
/// built as discrete ones are.
pub fn class(info: &AdapterInfo) -> DeviceType {
    if is_apple(info) { DeviceType::DiscreteGpu } else { info.device_type }
}

/// The sizes of subgroup that a kernel may meet. Apple's GPUs report 4 to 64, and use 32.
pub fn subgroup_sizes(info: &AdapterInfo) -> RangeInclusive<u32> {
    if is_apple(info) { 32..=32 } else { info.subgroup_min_size..=info.subgroup_max_size }
}

/// Refuses `needed` bytes for `what`, where the adapter's memory is the machine's own and too
/// little of that is free.
pub fn check_memory(info: &AdapterInfo, needed: u64, what: impl Fn() -> String) -> Result<()> {
    if Fault::NoMemory.is_planted() {
        return Err(Error::Memory {
            what: what(),
            needed,
            holder: info.name.clone(),
            available: 0,
        });
    }
    match info.device_type {
        // macOS lets its GPU have about two thirds of the memory, and wgpu checks no budget there.
        _ if is_apple(info) => {
            memory::check(needed / 2 * 3, || format!("{}, with the system's share,", what()))
        }
        DeviceType::Cpu | DeviceType::IntegratedGpu => memory::check(needed, what),
        DeviceType::DiscreteGpu | DeviceType::VirtualGpu | DeviceType::Other => Ok(()),
    }
}

pub fn kind_name(kind: DeviceType) -> &'static str {
    match kind {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    }
}

/// The adapters that run compute shaders, with the likely fastest first.
pub fn adapters() -> Vec<Adapter> {
    let mut adapters = ranked();
    adapters
        .retain(|a| a.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS));
    for info in adapters.iter().map(Adapter::get_info) {
        let (name, kind) = (info.name, kind_name(info.device_type));
        tracing::debug!(name, kind, backend = %info.backend, "found an adapter");
    }
    adapters
}

/// Whether this machine may have a hardware GPU, as far as can be told with no driver loaded.
/// On Linux a driver reaches one through a file in `/dev`.
pub fn may_have_hardware() -> bool {
    const DEVICES: [&str; 8] =
        ["dri", "nvidia", "nvgpu", "nvhost", "dxg", "kgsl", "mali", "galcore"];
    let is_gpu = |entry: DirEntry| {
        DEVICES.iter().any(|device| entry.file_name().to_string_lossy().starts_with(device))
    };
    !cfg!(target_os = "linux") || fs::read_dir("/dev").map_or(true, |all| all.flatten().any(is_gpu))
}

/// Refuses to load the drivers where the process's memory limit leaves them too little, as they
/// crash when they run out.
pub fn check_room_for_drivers() -> Result<()> {
    const NEEDED: u64 = 256 << 20;
    static HAD_ROOM: OnceLock<bool> = OnceLock::new();
    if *HAD_ROOM.get_or_init(|| memory::has_headroom(NEEDED)) {
        return Ok(());
    }
    Err(Error::Device(format!(
        "a graphics driver needs about {}, which is past this process's memory limit; use --engine cpu",
        HumanBytes(NEEDED)
    )))
}

const NAME_VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// Whether the user has named an adapter, in which case no other takes its place.
pub fn is_named(wanted: Option<&str>) -> bool {
    wanted.is_some() || std::env::var(NAME_VARIABLE).is_ok()
}

/// The adapter that `wanted` or `WGPU_ADAPTER_NAME` names, by number or part of its name,
/// or else the first.
pub fn choose(wanted: Option<&str>) -> Result<Adapter> {
    check_room_for_drivers()?;
    let adapters = adapters();
    let first = adapters.first().ok_or(Error::NoAdapter)?;
    let from_environment = std::env::var(NAME_VARIABLE).ok();
    let Some(wanted) = wanted.or(from_environment.as_deref()) else {
        return Ok(first.clone());
    };
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    // "4090" is part of a name, but "1" is always a place in the list.
    let index = match wanted.parse::<usize>() {
        Ok(number) if number < adapters.len().max(100) => Some(number),
        _ => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    index.and_then(|index| adapters.get(index).cloned()).ok_or_else(|| {
        let listed: Vec<String> =
            names.iter().enumerate().map(|(i, name)| format!("{i}: {name}")).collect();
        Error::Usage(format!("no adapter matches \"{wanted}\"; choose from {}", listed.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vulkan_comes_before_directx_but_hardware_before_software() {
        let order = [
            (DeviceType::DiscreteGpu, Backend::Vulkan),
            (DeviceType::DiscreteGpu, Backend::Dx12),
            (DeviceType::DiscreteGpu, Backend::Gl),
            (DeviceType::IntegratedGpu, Backend::Dx12),
            (DeviceType::Cpu, Backend::Vulkan),
        ];
        assert!(order.map(|(kind, backend)| rank(kind, backend, false)).is_sorted_by(|a, b| a < b));
    }
}
